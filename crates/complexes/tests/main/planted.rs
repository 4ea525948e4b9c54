//! Networks whose complexes are known.

use asmodel_complexes::result::Complex;
use asmodel_complexes::{Ingredient, NonNegative, Options, PositiveFraction, choose_k};
use asmodel_graph::Joint;
use asmodel_synthetic::{Sample, Scale, interactomes};

use crate::{build_clique, build_joint, build_network, compute_overlap_score, list_members, run_search};

fn generate_sample(proteins: &[usize]) -> Sample {
    let total: usize = proteins.iter().sum();
    let scale = Scale { interactions: 5 * total, ..Scale::usual(proteins.to_vec()) };
    interactomes(&scale, 1).unwrap()
}

fn to_joint(sample: &Sample) -> Joint {
    let sizes: Vec<_> = sample.networks.iter().map(|network| network.nodes.len()).collect();
    let interactions = sample.networks.iter().flat_map(|network| &network.interactions);
    let links = sample.links.iter().map(|&(u, v, similarity)| (u, v, f64::from(similarity)));
    build_joint(&sizes, interactions.map(|&(u, v)| (u, v, 1.0)).collect(), links.collect())
}

/// The fraction of `sets` that match one of `others`.
fn compute_matched_fraction(sets: &[Vec<u32>], others: &[Vec<u32>]) -> f64 {
    let matches = |set: &&Vec<u32>| others.iter().any(|other| compute_overlap_score(set, other) > 0.25);
    sets.iter().filter(matches).count() as f64 / sets.len() as f64
}

#[test]
fn planted_complexes_are_found_in_one_two_or_three_networks() {
    for sizes in [&[600][..], &[500, 700], &[400, 500, 600]] {
        let sample = generate_sample(sizes);
        let result = run_search(&to_joint(&sample), &Options::default());
        for (index, network) in sample.networks.iter().enumerate() {
            let planted: Vec<_> = network.modules.iter().map(|module| module.members.clone()).collect();
            let predicted = list_members(&result, index);
            // Among ten partners a protein, the smallest are often no denser than chance.
            let large: Vec<_> = planted.iter().filter(|members| members.len() >= 5).cloned().collect();
            let (precision, recall) = (
                compute_matched_fraction(&predicted, &planted),
                compute_matched_fraction(&large, &predicted),
            );
            assert!(precision > 0.9 && recall > 0.6, "{sizes:?}: {precision}, {recall}");
        }
        assert_eq!(result.conserved.iter().map(|set| set.sides.len()).max().unwrap_or(1), sizes.len());
    }
}

#[test]
fn separate_cliques_of_any_size_are_found_whole_and_once() {
    let sizes = [0..3, 3..7, 7..12, 12..22, 22..42];
    let copy = |index: u32| sizes.clone().map(|span| 42 * index + span.start..42 * index + span.end);
    let spans: Vec<_> = (0..30).flat_map(copy).collect();
    let joint = build_joint(&[42 * 30], spans.iter().cloned().flat_map(build_clique).collect(), vec![]);
    let result = run_search(&joint, &Options::default());
    let predicted = list_members(&result, 0);
    for span in spans {
        let touching: Vec<_> =
            predicted.iter().filter(|set| set.iter().any(|node| span.contains(node))).collect();
        assert_eq!(touching, [&Vec::from_iter(span)]);
    }
}

#[test]
fn a_separate_clique_leaves_the_other_complexes() {
    let edges: Vec<_> =
        generate_sample(&[1000]).networks[0].interactions.iter().map(|&(u, v)| (u, v, 1.0)).collect();
    let before = list_members(&run_search(&build_network(edges.clone()), &Options::default()), 0);
    for size in [20, 140] {
        let added = 1000..1000 + size;
        let after = list_members(
            &run_search(
                &build_network([edges.clone(), build_clique(added.clone())].concat()),
                &Options::default(),
            ),
            0,
        );
        assert!(after.contains(&Vec::from_iter(added)));
        let kept = before.iter().filter(|set| after.contains(set)).count();
        assert!(kept * 10 >= 9 * before.len().max(after.len() - 1), "{kept} of {}", before.len());
    }
}

#[test]
fn a_hub_subunit_belongs_to_each_of_its_complexes() {
    let mut edges: Vec<_> = (0..30).flat_map(|index| build_clique(8 * index..8 * index + 8)).collect();
    // Protein 240 is in the first two, and has ten more partners. Protein 241 meets one member of each.
    edges.extend((0..16).chain((2..12).map(|index| 8 * index)).map(|node| (node, 240, 1.0)));
    edges.extend((0..30).map(|index| (8 * index + 1, 241, 1.0)));
    let result = run_search(&build_network(edges), &Options::default());
    let holding = |node: u32| result.complexes.iter().filter(move |complex| complex.members.contains(&node));
    assert_eq!(holding(240).filter(|complex| complex.members.len() == 9).count(), 2);
    assert_eq!(holding(241).count(), 0);
    assert!(holding(240).all(|complex| complex.subunits[0].support > complex.subunits[8].support));
}

#[test]
fn subcomplexes_have_their_superset_as_parent() {
    let others = (0..20).flat_map(|index| build_clique(24 + 5 * index..29 + 5 * index));
    let between =
        (0..12).flat_map(|u| (12..24).map(move |v| (u, v, 1.0))).filter(|&(u, v, _)| (u + v) % 3 == 0);
    let edges = build_clique(0..12).into_iter().chain(build_clique(12..24));
    let result = run_search(
        &build_network(edges.chain(between).chain(others).collect()),
        &Options { min_score: NonNegative::literal(0.02), ..Options::default() },
    );
    let index = |span| {
        result.complexes.iter().position(|complex| complex.members == Vec::from_iter(Clone::clone(&span)))
    };
    let [whole, one, other] = [0..24, 0..12, 12..24]
        .map(|span| index(span).unwrap_or_else(|| panic!("{:?}", list_members(&result, 0))));
    assert_eq!(
        [whole, one, other].map(|index| result.complexes[index].parent),
        [None, Some(whole), Some(whole)]
    );
}

#[test]
fn a_rewired_partner_has_no_complexes_and_changes_none() {
    let mut sample = generate_sample(&[600, 700]);
    let mut noise = sample.clone();
    noise.rewire(1.0, 1);
    sample.networks[1] = noise.networks.remove(1);
    let together = run_search(&to_joint(&sample), &Options::default());
    assert_eq!(together.agreement, [[1.0, 0.0], [0.0, 1.0]]);

    sample.networks.pop();
    sample.links.clear();
    let alone = run_search(&to_joint(&sample), &Options::default());
    assert!(alone.complexes.len() > 10);
    // Only the run with two species has families and similarities.
    let strip_homology = |complex| Complex { family: None, paralog_fraction: None, ..complex };
    assert_eq!(Vec::from_iter(together.complexes.into_iter().map(strip_homology)), alone.complexes);
}

/// Two networks of forty cliques of five, linked one to one, in which the first has only `edges` among 0..5.
fn build_orthologous_pair(edges: &[(u32, u32)]) -> Joint {
    let cliques = (1..80).flat_map(|index| build_clique(5 * index..5 * index + 5));
    let interactions = cliques.chain(edges.iter().map(|&(u, v)| (u, v, 1.0))).collect();
    build_joint(&[200, 200], interactions, (0..200).map(|node| (node, node + 200, 0.8)).collect())
}

#[test]
fn interologs_complete_a_sparse_complex() {
    let joint = build_orthologous_pair(&[(0, 1), (1, 2), (3, 4), (2, 3)]);
    let options = Options { min_score: NonNegative::literal(0.05), ..Options::default() };
    let result = run_search(&joint, &options);
    let whole = result.complexes.iter().find(|complex| complex.members == [0, 1, 2, 3, 4]).unwrap();
    assert_eq!((whole.observed, whole.borrowed.len(), whole.only_borrowed), (4, 6, false));
    assert!(whole.homologues.len() >= 5 && whole.homologues.iter().all(|&(u, v)| v == u + 200));
    assert_eq!(result.conserved.len(), 40);

    let own = run_search(&joint, &Options { without: vec![Ingredient::Borrowing], ..options });
    assert!(
        own.complexes.iter().all(|complex| complex.borrowed.is_empty() && complex.members != whole.members)
    );
}

#[test]
fn a_complex_that_is_only_borrowed_is_not_conserved() {
    let joint = build_orthologous_pair(&[(0, 10), (1, 20), (2, 30), (3, 40), (4, 50)]);
    let result = run_search(
        &joint,
        &Options {
            min_score: NonNegative::literal(0.0),
            max_fdr: PositiveFraction::literal(1.0),
            ..Options::default()
        },
    );
    let borrowed = result.complexes.iter().position(|complex| complex.members == [0, 1, 2, 3, 4]).unwrap();
    assert!(result.complexes[borrowed].observed == 0 && result.complexes[borrowed].only_borrowed);
    assert!(result.conserved.iter().flat_map(|set| &set.sides).all(|side| side.complex != borrowed));
}

#[test]
fn the_result_does_not_depend_on_the_threads() {
    let joint = to_joint(&generate_sample(&[300, 400]));
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| run_search(&joint, &Options::default()))
    });
    assert!(!one.conserved.is_empty());
    assert_eq!(one, three);
}

#[test]
fn k_follows_the_components_and_their_sizes_up_to_a_limit() {
    let path = |size: u32| {
        build_joint(&[size as usize], (1..size).map(|node| (node - 1, node, 1.0)).collect(), vec![])
    };
    assert_eq!([2, 6, 800, 50_000].map(|size| choose_k(&path(size)).k), [1, 2, 101, 1001]);
    assert_eq!(choose_k(&build_network(build_clique(0..140))).k, 1);
    assert_eq!(choose_k(&build_orthologous_pair(&[(0, 1), (1, 2), (3, 4)])).k, 40);
}

#[test]
fn two_complexes_that_one_bait_joins_have_no_parent() {
    let others = (0..20).flat_map(|index| build_clique(16 + 5 * index..21 + 5 * index));
    let edges = build_clique(0..8).into_iter().chain(build_clique(8..16)).chain([
        (0, 8, 1.0),
        (0, 9, 1.0),
        (1, 10, 1.0),
    ]);
    let options =
        Options { min_score: "0".parse().unwrap(), max_fdr: "1".parse().unwrap(), ..Options::default() };
    let result = run_search(&build_network(edges.chain(others).collect()), &options);
    assert!(list_members(&result, 0).contains(&Vec::from_iter(0..16)));
    assert!(result.complexes.iter().all(|complex| complex.parent.is_none()));
}

#[test]
fn members_with_a_common_homolog_are_paralogs() {
    let cliques = (0..80).flat_map(|index| build_clique(5 * index..5 * index + 5)).collect();
    let links = (0..200).map(|node| (node, node + 200, 0.8)).chain((1..5).map(|node| (node, 200, 0.3)));
    let result = run_search(&build_joint(&[200, 200], cliques, links.collect()), &Options::default());
    for complex in result.complexes.iter().filter(|complex| complex.networks == [0]) {
        assert_eq!(complex.paralog_fraction, Some(f64::from(complex.members[0] == 0)));
    }
}
