//! Users keep their runs, so each version's file must stay readable.

use std::fs;
use std::path::Path;

use asmodel_core::{Clustering, Complex, Description, Finding, Known, Module, Term, View};
use asmodel_graph::{Joint, Member, Protein, symmetric};
use asmodel_pipeline::store::{ReadError, read, write};
use asmodel_pipeline::{Table, open_run, tables};

/// What `version-1.bin` holds.
fn first_sample() -> Clustering {
    let network = |name: &str, species: usize| Member {
        name: name.into(),
        nodes: 3 * species..3 * (species + 1),
        taxid: Some(9606),
        species,
        has_proteome: false,
    };
    let protein = |name| Protein { aliases: vec!["alias".into()], ..Protein::named(name) };
    let joint = Joint::new(
        vec![network("one", 0), network("two", 1)],
        ["a", "b", "c", "a", "b", "c"].map(protein).into(),
        symmetric(6, [0, 1, 3, 4].map(|u| (u, u + 1, 1.0))),
        symmetric(6, [(0, 3, 0.5)]),
    );
    let mut result = Clustering::empty(joint.unwrap());
    result.symbols[0] = "A1".into();
    result.terms.push(Term { id: "GO:1".into(), name: "term".into() });
    result.complexes.push(Complex {
        networks: vec![0],
        members: vec![0, 1, 2],
        observed: 2,
        borrowed: vec![(0, 2)],
        homologues: vec![(0, 3)],
        score: 1.5,
        fdr: 0.01,
        module: Some(0),
        description: Description {
            name: "known".into(),
            known: vec![Known {
                network: 0,
                name: "known".into(),
                number: 7,
                affinity: 0.75,
                shared: 3,
                size: 4,
            }],
            findings: vec![Finding { network: 0, term: 0, count: 3, log_q: -2.5 }],
            terms: vec![0],
        },
        ..Complex::default()
    });
    result.views[0].push(View { cluster: 0, members: vec![0, 1, 2] });
    result.modules.push(Module { members: (0..6).collect(), ..Module::default() });
    result
}

fn written(result: &Clustering) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(result, &mut bytes).unwrap();
    bytes
}

#[test]
fn version_1_is_read_whole_and_can_be_written_again() {
    assert_eq!(read(include_bytes!("version-1.bin")), Ok(first_sample()));
    assert_eq!(read(&written(&first_sample())), Ok(first_sample()));
}

/// Each folder holds part of a run by the program of its version, on generated networks with a reference and GO.
#[test]
fn every_version_gives_back_the_tables_of_its_run() {
    type Make = fn(&Clustering) -> Table;
    let cases: [(&str, &str, Make); 8] = [
        ("run-1", "complexes.tsv", tables::complexes),
        ("run-1", "conserved.tsv", tables::conserved),
        ("run-1", "modules.tsv", tables::modules),
        ("run-2", "complexes.tsv", tables::complexes),
        ("run-2", "conserved.tsv", tables::conserved),
        ("run-2", "members.tsv", tables::members),
        ("run-3", "complexes.tsv", tables::complexes),
        ("run-3", "conservation.tsv", tables::conservation),
    ];
    for (run, name, make) in cases {
        let (folder, mut table) =
            (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/main").join(run), Vec::new());
        make(&open_run(&folder).unwrap()).write_tsv(&mut table).unwrap();
        let (table, original) =
            (String::from_utf8(table).unwrap(), fs::read_to_string(folder.join(name)).unwrap());
        assert!(
            table.lines().count() == original.lines().count() && table.lines().count() > 2,
            "{run}/{name}"
        );
        // Later versions add columns at the end.
        for (line, original) in table.lines().zip(original.lines()) {
            assert!(format!("{line}\t").starts_with(&format!("{original}\t")), "{line}\n{original}");
        }
    }
}

#[test]
fn any_cut_or_changed_byte_is_noticed() {
    for stored in [include_bytes!("version-1.bin").to_vec(), written(&first_sample())] {
        for place in 0..stored.len() {
            let mut changed = stored.clone();
            changed[place] ^= 0x10;
            assert!(read(&changed).is_err() && read(&stored[..place]).is_err());
        }
    }
    assert_eq!(read(b"asmodel clusters 9\n...."), Err(ReadError::Foreign));
}
