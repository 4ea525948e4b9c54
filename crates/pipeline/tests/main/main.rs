//! The library calls of the manual, and the stored result.

mod comparison;
mod directory;
mod store;

use std::path::Path;

use asmodel_core::Clustering;
use asmodel_pipeline::{Control, Inputs, Job, RECORD, REPORT, Run, open_run, run};

/// The fixtures' two networks, with their references and annotations.
fn job(directory: &Path) -> Job {
    let fixture = |name: &str| Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(name);
    let mut job = Job { output_directory: directory.to_owned(), ..Job::default() };
    job.inputs.networks = ["alpha.tsv", "beta.tsv"].map(|name| fixture(name).into()).into();
    job.inputs.similarity.push(fixture("hits.m8"));
    job.standards.scoring.references.push(fixture("alpha-reference.gmt"));
    job.standards.enrichment.annotations.push(fixture("beta.gaf"));
    job.standards.enrichment.ontology = Some(fixture("go.obo"));
    job
}

#[test]
fn a_run_into_a_folder_stores_what_a_run_in_memory_finds() {
    let directory = tempfile::tempdir().unwrap();
    let (job, control) = (job(directory.path()), Control::default());
    let record = run(&job, Vec::new).unwrap();
    let stored = open_run(directory.path()).unwrap();
    assert_eq!((record.complexes(), record.modules), (stored.complexes.len(), stored.modules.len()));

    let in_memory = Run::new(Inputs::read(&job, None, &control).unwrap(), &job, &control).unwrap();
    let files = in_memory.render(&control).unwrap();
    assert!(files.iter().map(|(name, _)| name).eq(&record.outputs));
    // The page and the record hold times.
    for (name, bytes) in files.iter().filter(|(name, _)| ![REPORT, RECORD].contains(&&**name)) {
        assert!(std::fs::read(directory.path().join(name)).unwrap() == *bytes, "{name}");
    }
    let found = in_memory.clustering;
    assert_eq!(found.joint.proteins(), stored.joint.proteins());
    assert_eq!(found.joint.interactions(), stored.joint.interactions());
    // Similarities are stored in single precision, and the rest of these is in the record.
    let Clustering { joint, evaluations, scores, statistics, warnings, .. } = stored.clone();
    assert_eq!(Clustering { joint, evaluations, scores, statistics, warnings, ..found }, stored);
}
