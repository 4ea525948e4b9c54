//! Several networks of one species, which give one list of complexes.

use asmodel_core::{
    Annotations, Config, Control, Curated, EmptyReason, Joint, Observed, Reference, Status, Warning, cluster,
};

use crate::in_memory::cliques;

/// Two screens of four cliques. The first lacks the protein p00; the second lacks p01 and the pair p02-p03.
fn screens() -> Joint {
    let without = |lacks: &dyn Fn(&str, &str) -> bool| -> Vec<_> {
        cliques("p", 1.0).into_iter().filter(|(u, v, _)| !lacks(u, v) && !lacks(v, u)).collect()
    };
    let builder = Joint::builder().network("one", without(&|u, _| u == "p00")).unwrap();
    let builder = builder.network("two", without(&|u, v| u == "p01" || (u, v) == ("p02", "p03"))).unwrap();
    builder.same_species(["one", "two"]).unwrap().build().unwrap()
}

#[test]
fn a_complex_spans_the_screens_and_each_sees_its_own_share() {
    let result = cluster(screens(), &Config::default(), &Control::default()).unwrap();
    assert_eq!((result.complexes.len(), result.conserved.len()), (4, 0));
    let index = result.complexes.iter().position(|complex| complex.members.contains(&0)).unwrap();
    let names = |nodes: &[u32]| nodes.iter().map(|&node| result.label(node)).collect::<Vec<_>>().join(" ");
    let complex = &result.complexes[index];
    assert_eq!((&*complex.networks, &*names(&complex.members)), (&[0, 1][..], "p01 p02 p03 p04 p05 p00"));
    let view = |network: usize| {
        names(&result.views[network].iter().find(|view| view.cluster == index).unwrap().members)
    };
    assert_eq!([view(0), view(1)], ["p01 p02 p03 p04 p05", "p00 p02 p03 p04 p05"]);

    let observed = result.observed(complex);
    assert_eq!(observed[0], Observed { partners: 4, borrowed: 0, networks: vec![(0, 4)], sources: vec![] });
    assert_eq!(
        observed[1],
        Observed { partners: 5, borrowed: 0, networks: vec![(0, 4), (1, 3)], sources: vec![] }
    );
    assert_eq!(observed.iter().map(|member| member.partners).sum::<usize>(), 2 * complex.observed);
}

#[test]
fn curated_knowledge_covers_the_proteins_of_all_screens() {
    let (joint, known) = (screens(), [("first", vec!["p00", "p01", "p02", "p03", "p04", "p05"])]);
    let function = [("repair", vec!["p00", "p01", "p02", "p03", "p04"])];
    let curated = |network| Curated {
        reference: Some(Reference::from_names(&joint, network, &known, 3)),
        annotations: Some(Annotations::from_names(&joint, network, &function, 0.0)),
    };
    let config = Config { curated: vec![curated(0), curated(1)], ..Config::default() };
    let result = cluster(joint, &config, &Control::default()).unwrap();
    let complex = result.complexes.iter().find(|complex| complex.description.name == "first").unwrap();
    assert_eq!(complex.novelty.as_ref().unwrap().status, Status::Known);
    assert_eq!((complex.description.known[0].affinity, result.scores[0].1.recall), (1.0, 1.0));
    let [prediction] = &result.predictions[..] else { panic!("{:?}", result.predictions) };
    assert_eq!((result.label(prediction.protein), prediction.count), ("p05", 5));
    // Five of the 24 distinct proteins have the term, and all five are among these six.
    assert!((f64::from(prediction.log_q) - (19.0 / 134_596.0f64).log10()).abs() < 1e-5);
}

#[test]
fn a_network_without_complexes_is_told_why() {
    let star = (0..40).map(|prey| ("bait".to_owned(), format!("prey{prey}"), 1.0));
    let builder = Joint::builder().network("cliques", cliques("p", 1.0)).unwrap().network("star", star);
    let result = cluster(builder.unwrap().build().unwrap(), &Config::default(), &Control::default()).unwrap();
    assert_eq!(result.warnings, [Warning::NoComplex { networks: "star".into(), why: EmptyReason::NoCycles }]);
    assert!(result.warnings[0].to_string().starts_with("star: no complex"));
}
