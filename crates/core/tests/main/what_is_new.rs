//! What a reference and annotations say of four cliques, p00 to p05, p06 to p11, p12 to p17 and p18 to p23.

use asmodel_core::{Annotations, Clustering, Complex, Config, Control, Curated, Reference, Status, cluster};

use crate::in_memory::one_network;

type Sets<'a> = &'a [(&'a str, &'a [u32])];

fn described(reference: Sets, annotations: Sets) -> Clustering {
    let joint = &one_network(1.0);
    let [reference, annotations] = [reference, annotations].map(|sets| {
        let names = |nodes: &[u32]| nodes.iter().map(|&node| joint.name(node as usize)).collect();
        sets.iter().map(|&(name, nodes)| (name, names(nodes))).collect::<Vec<_>>()
    });
    let curated = Curated {
        reference: (!reference.is_empty()).then(|| Reference::from_names(joint, 0, &reference, 3)),
        annotations: (!annotations.is_empty()).then(|| Annotations::from_names(joint, 0, &annotations, 0.0)),
    };
    cluster(joint.clone(), &Config { curated: vec![curated], ..Config::default() }, &Control::default())
        .unwrap()
}

fn holding(result: &Clustering, protein: u32) -> &Complex {
    result.complexes.iter().find(|complex| complex.members.contains(&protein)).unwrap()
}

#[test]
fn a_complex_is_known_extended_or_novel() {
    let result = described(
        &[("whole", &[0, 1, 2, 3, 4, 5, 23]), ("short", &[6, 7, 8, 9, 0]), ("far", &[10, 12, 19])],
        &[],
    );
    let said = |protein| {
        let novelty = holding(&result, protein).novelty.clone().unwrap();
        (novelty.status, novelty.reference, novelty.added, novelty.missing, novelty.uncurated)
    };
    assert_eq!(said(0), (Status::Known, "whole".into(), vec![], vec![23], vec![]));
    assert_eq!(said(6), (Status::Extended, "short".into(), vec![10, 11], vec![0], vec![11]));
    assert_eq!(said(12), (Status::Novel, String::new(), vec![], vec![], vec![13, 14, 15, 16, 17]));
    assert!(described(&[], &[]).complexes.iter().all(|complex| complex.novelty.is_none()));
}

#[test]
fn a_piece_of_a_large_complex_is_not_novel() {
    // Each clique has an affinity of exactly a quarter, which is no match.
    let result = described(&[("large", &Vec::from_iter(0..24))], &[]);
    assert_eq!((result.complexes.len(), result.scores[0].1.matched), (4, 0));
    assert!(result.complexes.iter().all(|complex| complex.novelty.as_ref().unwrap().status == Status::Known));
}

#[test]
fn the_best_match_bears_a_name_and_its_namesakes_are_told_apart() {
    let result = described(&[("double", &[0, 1, 2, 3, 4, 6, 7, 8, 9, 10, 11])], &[]);
    assert_eq!(holding(&result, 6).description.name, "double");
    let other = &holding(&result, 0).description.name;
    assert!((0..6).any(|member| *other == format!("double, with p0{member}")), "{other}");
}

#[test]
fn only_a_member_without_a_function_gets_that_of_most_others() {
    let sets: Sets =
        &[("repair", &[0, 1, 2, 3]), ("export", &[4]), ("one", &[6, 7, 8]), ("another", &[9, 10])];
    let result = described(&[], sets);
    let predicted: Vec<_> = (result.predictions.iter())
        .map(|one| (one.protein, &*result.terms[one.term as usize].name, one.count, one.annotated))
        .collect();
    assert_eq!(predicted, [(5, "repair", 4, 5), (11, "one", 3, 5)]);
    assert_eq!(&result.complexes[result.predictions[0].complex], holding(&result, 5));
    assert_eq!(described(&[], &[("one", &[0, 1, 2]), ("other", &[3, 4, 5])]).predictions, []);
}

#[test]
fn a_complex_is_named_after_the_term_that_fits_on_both_sides_or_else_its_members() {
    let sets: Sets =
        &[("assembly", &[0, 1, 2, 3, 4, 5, 12, 13]), ("factor", &[0, 1, 2, 3, 4]), ("subcomplex", &[6, 7])];
    let result = described(&[], sets);
    assert_eq!(holding(&result, 0).description.name, "factor");
    let by_members = &holding(&result, 6).description.name;
    let members: Vec<_> = by_members.strip_suffix(" complex").unwrap().split('-').collect();
    assert!(
        members.len() == 3 && members.iter().all(|member| ("p06"..="p11").contains(member)),
        "{by_members}"
    );
    assert!(described(&[], &[]).complexes.iter().all(|complex| complex.description.name.is_empty()));
}
