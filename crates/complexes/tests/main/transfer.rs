//! Complexes that are transferred to a proteome, and families across species.

use asmodel_complexes::Options;
use asmodel_core::{Clustering, Config, ConservationState, SourceStatus, Warning, cluster};
use asmodel_graph::{Builder, Joint};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::build_clique;

const COMPLEX_COUNT: u32 = 30;
const SIZE: u32 = 6;
const ORDER: u32 = COMPLEX_COUNT * SIZE;

fn format_name(species: &str, protein: u32) -> String {
    format!("{species}{protein:03}")
}

fn list_clique_edges(complexes: impl Iterator<Item = u32>) -> Vec<(u32, u32, f64)> {
    complexes.flat_map(|index| build_clique(SIZE * index..SIZE * (index + 1))).collect()
}

fn add_network(builder: Builder, species: &str, edges: Vec<(u32, u32, f64)>) -> Builder {
    let named =
        edges.into_iter().map(|(u, v, weight)| (format_name(species, u), format_name(species, v), weight));
    builder.network(species, named).unwrap()
}

fn add_proteome(builder: Builder, species: &str) -> Builder {
    builder.proteome(species, (0..ORDER + 5).map(|protein| format_name(species, protein))).unwrap()
}

fn add_orthologs(builder: Builder, [a, b]: [&str; 2], pairs: impl Iterator<Item = (u32, u32)>) -> Builder {
    builder.similarities([a, b], pairs.map(|(u, v)| (format_name(a, u), format_name(b, v), 0.6))).unwrap()
}

fn list_identity_pairs() -> impl Iterator<Item = (u32, u32)> {
    (0..ORDER).map(|protein| (protein, protein))
}

fn list_shuffled_pairs(seed: u64) -> impl Iterator<Item = (u32, u32)> {
    let mut proteins = Vec::from_iter(0..ORDER);
    proteins.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
    (0..).zip(proteins)
}

/// The networks "a" and "b", which have every complex and are linked one to one.
fn build_sources() -> Builder {
    let add_source = |builder, species| add_network(builder, species, list_clique_edges(0..COMPLEX_COUNT));
    add_orthologs(
        ["a", "b"].into_iter().fold(Joint::builder(), add_source),
        ["a", "b"],
        list_identity_pairs(),
    )
}

fn run_clustering(builder: Builder) -> Clustering {
    cluster(builder.build().unwrap(), &Config::default(), &Default::default()).unwrap()
}

/// The complexes of the species "t", each as its proteins' numbers and whether it is inferred, sorted.
fn list_target_complexes(result: &Clustering) -> Vec<(Vec<u32>, bool)> {
    let parse_number = |&node: &u32| result.joint.name(node as usize).strip_prefix('t')?.parse().ok();
    let parse_members = |members: &[u32]| members.iter().map(parse_number).collect::<Option<Vec<u32>>>();
    let mut complexes: Vec<_> =
        result.complexes.iter().filter_map(|x| Some((parse_members(&x.members)?, x.is_inferred))).collect();
    complexes.sort();
    complexes
}

#[test]
fn a_proteome_without_a_network_gets_the_complexes_that_it_has_orthologs_of() {
    // Complex 0 has no ortholog, complex 1 has two, and complex 2 has four.
    let pairs = || list_identity_pairs().filter(|pair| matches!(pair.0, 6..8 | 12..16 | 18..));
    let builder = add_orthologs(add_proteome(build_sources(), "t"), ["a", "t"], pairs());
    let result = run_clustering(add_orthologs(builder, ["b", "t"], pairs()));

    let whole = (3..COMPLEX_COUNT).map(|index| SIZE * index..SIZE * (index + 1));
    let expected: Vec<_> =
        std::iter::once(12..16).chain(whole).map(|members| (Vec::from_iter(members), true)).collect();
    assert_eq!(list_target_complexes(&result), expected);
    for complex in result.complexes.iter().filter(|complex| complex.is_inferred) {
        assert_eq!((complex.module, result.source_species(complex)), (None, vec![0, 1]));
        assert!(
            result.observed(complex).iter().all(|member| member.partners == 0 && member.sources == [0, 1])
        );
    }
    assert_eq!(result.modules.iter().map(|module| module.members.len()).sum::<usize>(), 2 * ORDER as usize);

    let describe_family = |protein: u32| {
        let family = result
            .complexes
            .iter()
            .find(|complex| complex.members.contains(&protein))
            .unwrap()
            .family
            .unwrap();
        let entries = &result.families[family].entries;
        assert!(entries[..2].iter().all(|entry| entry.state == Some(ConservationState::Observed)));
        (entries[2].state.unwrap(), entries[2].proteins.len(), entries[2].missing.len())
    };
    let expected = [
        (ConservationState::Absent, 0, 6),
        (ConservationState::Partial, 2, 4),
        (ConservationState::Inferred, 4, 2),
    ];
    assert_eq!((result.families.len(), [0, 6, 12].map(describe_family)), (COMPLEX_COUNT as usize, expected));
}

#[test]
fn own_interactions_confirm_and_extend_transferred_complexes() {
    // Protein 180 has no ortholog, and interacts with all of complex 0.
    let edges = list_clique_edges(0..10).into_iter().chain((0..SIZE).map(|protein| (protein, ORDER, 1.0)));
    let builder = add_proteome(add_network(build_sources(), "t", edges.collect()), "t");
    let complexes =
        list_target_complexes(&run_clustering(add_orthologs(builder, ["a", "t"], list_identity_pairs())));
    assert_eq!(complexes[0].0, [0, 1, 2, 3, 4, 5, ORDER]);
    assert_eq!(
        Vec::from_iter(complexes.iter().map(|x| x.1)),
        Vec::from_iter((0..COMPLEX_COUNT).map(|index| index >= 10))
    );
}

#[test]
fn a_few_own_interactions_do_not_prevent_the_transfer() {
    let builder = add_proteome(add_network(build_sources(), "t", vec![(0, 50, 1.0), (7, 90, 1.0)]), "t");
    let result = run_clustering(add_orthologs(builder, ["a", "t"], list_identity_pairs()));
    assert_eq!(list_target_complexes(&result).len(), COMPLEX_COUNT as usize);
    assert_eq!(result.statistics.transfers[0].status, SourceStatus::Untested);
}

#[test]
fn shuffled_orthologs_give_no_inferred_complex() {
    for seed in 0..5 {
        let without_network =
            add_orthologs(add_proteome(build_sources(), "t"), ["b", "t"], list_shuffled_pairs(seed + 100));
        let with_network = add_proteome(add_network(build_sources(), "t", list_clique_edges(0..25)), "t");
        for builder in [without_network, with_network] {
            let result = run_clustering(add_orthologs(builder, ["a", "t"], list_shuffled_pairs(seed)));
            assert!(result.complexes.iter().all(|complex| !complex.is_inferred), "seed {seed}");
            assert!(
                result.warnings.iter().any(|warning| matches!(warning, Warning::ContradictedSource { .. }))
            );
        }
    }
}

#[test]
fn a_random_source_gives_no_inferred_complex() {
    let has_complex = |&seed: &u64| {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let edges = (0..450).map(|_| (random.random_range(0..ORDER), random.random_range(0..ORDER), 1.0));
        let builder = add_proteome(add_network(Joint::builder(), "a", edges.collect()), "t");
        !list_target_complexes(&run_clustering(add_orthologs(builder, ["a", "t"], list_identity_pairs())))
            .is_empty()
    };
    assert!((0..10).filter(has_complex).count() <= 1);
}

#[test]
fn a_second_source_raises_the_score_and_a_cut_only_shortens_the_list() {
    let builder = add_orthologs(add_proteome(build_sources(), "t"), ["a", "t"], list_identity_pairs());
    let joint =
        add_orthologs(builder, ["b", "t"], list_identity_pairs().take(ORDER as usize / 2)).build().unwrap();
    let list_scores = |min_score: f64| {
        let complexes = Options { min_score: min_score.to_string().parse().unwrap(), ..Options::default() };
        let result =
            cluster(joint.clone(), &Config { complexes, ..Config::default() }, &Default::default()).unwrap();
        result
            .complexes
            .iter()
            .filter(|complex| complex.is_inferred)
            .map(|complex| complex.score)
            .collect::<Vec<_>>()
    };
    let scores = list_scores(0.2);
    assert!(scores[14] > 1.9 * scores[15], "{scores:?}");
    assert_eq!(list_scores(1.5 * scores[15]), scores[..15]);
}

#[test]
fn own_interactions_remove_a_well_studied_protein_that_never_meets_its_complex() {
    // Protein 174 of complex 29 interacts with two members of each of twenty other complexes, and with none of its own.
    let hub_edges = (0..20).flat_map(|index| [(SIZE * index, 174, 1.0), (SIZE * index + 1, 174, 1.0)]);
    let builder =
        add_network(build_sources(), "t", list_clique_edges(0..20).into_iter().chain(hub_edges).collect());
    let result = run_clustering(add_orthologs(add_proteome(builder, "t"), ["a", "t"], list_identity_pairs()));
    assert_eq!(list_target_complexes(&result).last(), Some(&(Vec::from_iter(175..180), true)));
}

#[test]
fn a_family_takes_the_whole_complex_although_few_members_have_orthologs() {
    // Both species have a complex of 24. Only its first five members have orthologs.
    let edges = || list_clique_edges(4..COMPLEX_COUNT).into_iter().chain(build_clique(0..24)).collect();
    let builder = add_proteome(add_network(add_network(Joint::builder(), "a", edges()), "t", edges()), "t");
    let pairs = list_identity_pairs().filter(|pair| !(5..24).contains(&pair.0));
    let result = run_clustering(add_orthologs(builder, ["a", "t"], pairs));
    let family =
        result.complexes.iter().find(|complex| complex.members.contains(&0)).unwrap().family.unwrap();
    assert!(result.families[family].entries.iter().all(|entry| entry.proteins.len() == 24));
    assert_eq!(list_target_complexes(&result).iter().filter(|complex| complex.0[0] == 0).count(), 1);
}
