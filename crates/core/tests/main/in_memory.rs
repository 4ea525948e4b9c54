//! Whole clusterings of graphs, references and annotations that never were in a file.

use std::sync::{Arc, Mutex, OnceLock};

use asmodel_core::{
    Annotations, Config, Control, Count, Curated, Error, Inflation, Joint, Kind, Method, Reference, Warning,
    cluster,
};
use asmodel_graph::{BuildError, Network, Protein};

/// Four cliques of six in a row, with proteins called `prefix` and a number.
pub fn cliques(prefix: &str, unit: f64) -> Vec<(String, String, f64)> {
    let pairs = (0..24).flat_map(|u| (u / 6 * 6..u).map(move |v| (u, v))).chain([(5, 6), (11, 12), (17, 18)]);
    pairs
        .map(|(u, v)| {
            (format!("{prefix}{u:02}"), format!("{prefix}{v:02}"), unit * f64::from(8 + (u + v) % 3))
        })
        .collect()
}

pub fn one_network(unit: f64) -> Joint {
    Joint::builder().network("net", cliques("p", unit)).unwrap().build().unwrap()
}

#[test]
fn homologous_cliques_are_conserved() {
    let homologues = (0..30).map(|protein| (format!("y{protein:02}"), format!("h{protein:02}"), 0.5));
    let builder =
        Joint::builder().network("yeast", cliques("y", 1.0)).unwrap().network("human", cliques("h", 1.0));
    let joint = builder.unwrap().similarities(["yeast", "human"], homologues).unwrap().build().unwrap();
    let result = cluster(joint, &Config::default(), &Control::default()).unwrap();
    assert_eq!((result.complexes.len(), result.conserved.len()), (8, 4));
    assert!(result.conserved.iter().all(|set| set.pairs.len() == 6 && set.observed == 15));
}

#[test]
fn the_unit_of_weights_needs_no_care() {
    let found = |unit| cluster(one_network(unit), &Config::default(), &Control::default()).unwrap();
    let (plain, scaled) = (found(1.0), found(0.037));
    assert_eq!(
        (plain.joint, plain.complexes, plain.modules),
        (scaled.joint, scaled.complexes, scaled.modules)
    );
}

#[test]
fn the_builder_refuses_what_would_make_no_graph() {
    for weight in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(Joint::builder().network("net", [("a", "b", weight)]), Err(BuildError::Value(..))));
    }
    let one = || Joint::builder().network("one", [("a", "b", 5.0)]).unwrap();
    assert!(matches!(one().network("one", [("a", "b", 1.0)]), Err(BuildError::Repeated(_))));
    assert!(matches!(one().same_species(["one", "two"]), Err(BuildError::Unknown(_))));
    assert!(one().similarities(["one", "one"], [("a", "b", 0.5)]).unwrap().build().is_err());
    assert!(Joint::builder().build().is_err());
    assert!(one().network("loop", [("a", "a", 1.0)]).unwrap().build().is_err());

    let two = one().network("two", [("b", "c", 1.0)]).unwrap();
    assert!(two.clone().similarities(["one", "two"], [("a", "c", 1.5)]).is_err());
    let joint = two.same_species(["two", "one"]).unwrap().build().unwrap();
    assert_eq!(asmodel_graph::edges(joint.similarity()).collect::<Vec<_>>(), [(1, 2, 1.0)]);
    assert_eq!(joint.networks()[1].species, 0);
}

#[test]
fn a_protein_is_found_by_alias_and_synonym_in_the_result() {
    let named = Protein {
        aliases: vec!["RPO21".into()],
        synonyms: vec!["RPB1".into(), "b".into()],
        ..Protein::named("a")
    };
    let network = Network::new(&[named, Protein::named("b")], vec![(0, 1, 1.0)], None);
    let joint = Joint::builder().add("net", network).unwrap().build().unwrap();
    let result = cluster(joint, &Config::default(), &Control::default()).unwrap();
    let names = result.names();
    assert_eq!(["rpo21", "RPB1", "b", "c"].map(|name| names.find(name)), [vec![0], vec![0], vec![1], vec![]]);
}

#[test]
fn references_and_gene_sets_from_memory_score_and_name() {
    let joint = one_network(1.0);
    let reference =
        Reference::from_names(&joint, 0, &[("first", vec!["p00", "P01", "p02", "p03", "absent"])], 3);
    let annotations =
        Annotations::from_names(&joint, 0, &[("repair", vec!["p18", "p19", "p20", "p21", "p22"])], 0.0);
    let curated = vec![Curated { reference: Some(reference), annotations: Some(annotations) }];
    let config = Config { curated, ..Config::default() };
    let result = cluster(joint, &config, &Control::default()).unwrap();
    let name_of = |protein| {
        result.of_kind(Kind::Complex).find(|found| found.members.contains(&protein)).unwrap().name()
    };
    assert_eq!([0, 8, 20].map(name_of), ["first", "p07-p08-p09 complex", "repair"]);
    let score = result.evaluation(0, Kind::Complex).unwrap().score.as_ref().unwrap();
    assert_eq!((score.precision, score.recall, score.one_to_one_f), (0.25, 1.0, 0.4));

    let other = Joint::builder().network("net", [("a", "b", 1.0)]).unwrap().build().unwrap();
    assert!(matches!(cluster(other, &config, &Control::default()), Err(Error::Curated)));
}

#[test]
fn wrong_settings_are_errors_and_idle_ones_warnings() {
    let run = |config: Config| cluster(one_network(1.0), &config, &Control::default());
    let mcl = || Config { method: Method::Mcl, ..Config::default() };
    assert!(Inflation::new(f64::NAN).is_err());
    assert!(run(Config { k: Count::new(25).ok(), ..Config::default() }).unwrap_err().is_wrong_call());
    assert_eq!(
        run(Config { k: Count::new(2).ok(), ..mcl() }).unwrap().warnings,
        [Warning::UnusedK(Method::Mcl)]
    );
}

#[test]
fn cancelling_in_any_reported_phase_ends_the_run_there() {
    for task in ["eigenpairs", "k-means"] {
        let (handle, later) = (Arc::new(OnceLock::<Control>::new()), Arc::new(Mutex::new(Vec::new())));
        let (shared, seen) = (handle.clone(), later.clone());
        let control = Control::with_progress(move |progress| {
            let control = shared.get().unwrap();
            if progress.task == task {
                control.cancel();
            } else if control.is_cancelled() {
                seen.lock().unwrap().push(progress.task);
            }
        });
        handle.set(control.silent()).unwrap();
        assert!(matches!(cluster(one_network(1.0), &Config::default(), &control), Err(Error::Cancelled(_))));
        assert_eq!(*later.lock().unwrap(), [""; 0]);
    }
    let control = Control::default();
    control.cancel();
    for &method in Method::ALL {
        let outcome = cluster(one_network(1.0), &Config { method, ..Config::default() }, &control);
        assert!(matches!(outcome, Err(Error::Cancelled(_))), "{method:?}");
    }
}
