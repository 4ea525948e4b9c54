//! What holds of any input.

use asmodel_complexes::result::Complex;
use asmodel_complexes::{NonNegative, Options, PositiveFraction, SearchResult, Walk};
use asmodel_control::Cancelled;
use asmodel_graph::Joint;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{build_joint, compute_overlap_score};

const SIZE: u32 = 40;

/// Two weighted networks that share a part of their interactions, linked one to one and at random.
fn generate_joints() -> impl Strategy<Value = Joint> {
    let edges = |max_count| vec((0..SIZE, 1..6u32, 1e-3..1.0), 0..max_count);
    (edges(120), edges(40), edges(40), edges(20)).prop_map(|(shared, first, second, families)| {
        let offset_edges = |edges: &[(u32, u32, f64)], from: u32, to: u32| -> Vec<_> {
            edges.iter().map(|&(u, step, weight)| (from + u, to + (u + step) % SIZE, weight)).collect()
        };
        let matching: Vec<_> = (0..SIZE / 2).map(|half| (2 * half, 1, 0.5)).collect();
        let parts =
            [(&shared, 0), (&matching, 0), (&first, 0), (&shared, SIZE), (&matching, SIZE), (&second, SIZE)];
        let interactions =
            parts.iter().flat_map(|&(edges, start)| offset_edges(edges, start, start)).collect();
        let links =
            (0..SIZE).map(|node| (node, node + SIZE, 0.7)).chain(offset_edges(&families, 0, SIZE)).collect();
        build_joint(&[SIZE as usize; 2], interactions, links)
    })
}

fn run_search(joint: &Joint, min_score: f64, max_fdr: f64) -> SearchResult {
    let labels: Vec<_> = (0..2 * SIZE).map(|node| node % SIZE / 8).collect();
    let (min_score, max_fdr) = (NonNegative::literal(min_score), PositiveFraction::literal(max_fdr));
    let options = Options { min_score, max_fdr, ..Options::default() };
    asmodel_complexes::find_complexes::<Cancelled>(
        joint,
        &options,
        Walk::Modules(&labels),
        &Default::default(),
    )
    .unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(0), ..ProptestConfig::default() })]

    #[test]
    fn complexes_are_ranked_distinct_and_true_to_the_networks(joint in generate_joints()) {
        let interact = |(u, v): (u32, u32)| joint.interactions().get(u as usize, v as usize).is_some();
        let similar = |u: u32, v: u32| joint.similarity().get(u as usize, v as usize).is_some();
        let result = run_search(&joint, 0.0, 1.0);
        for (index, complex) in result.complexes.iter().enumerate() {
            let members = &complex.members;
            prop_assert!(members.len() >= 3 && members.is_sorted_by(|a, b| a < b));
            prop_assert!(members.iter().all(|&node| complex.networks == [joint.network_of(node as usize)]));
            prop_assert!(complex.score.is_finite() && (0.0..=1.0).contains(&complex.fdr));
            prop_assert!((0.0..=1.0).contains(&complex.confidence.unwrap()) && complex.subunits.len() == members.len());
            prop_assert!(complex.subunits.iter().all(|member| (0.0..=1.0).contains(&member.support)));
            if let Some(whole) = complex.parent.map(|parent| &result.complexes[parent].members) {
                let within = members.iter().filter(|node| whole.contains(node)).count();
                prop_assert!(whole.len() > members.len() && 5 * within >= 4 * members.len());
            }
            let ends = members.iter().flat_map(|&u| members.iter().filter(move |&&v| interact((u, v))));
            prop_assert_eq!(2 * complex.observed, ends.count());
            prop_assert!(complex.homologues.iter().all(|&(u, v)| members.contains(&u) && similar(u, v)));
            let homologs = |u: u32| complex.homologues.iter().filter(move |pair| pair.0 == u).map(|pair| pair.1);
            for &(u, v) in &complex.borrowed {
                prop_assert!(!interact((u, v)) && homologs(u).any(|x| homologs(v).any(|y| interact((x, y)))));
            }
            for better in result.complexes[..index].iter().filter(|other| other.networks == complex.networks) {
                prop_assert!(better.score >= complex.score && better.fdr <= complex.fdr);
                prop_assert!(compute_overlap_score(&better.members, members) <= 0.5);
            }
        }
    }

    #[test]
    fn a_stricter_cut_only_shortens_the_list(joint in generate_joints(), score in 0.0..2.0, fdr in 0.001..0.2) {
        // The parent and the conserved sets, with their homologs, refer to other complexes of the list.
        let list = |score, fdr| {
            let complexes = run_search(&joint, score, fdr).complexes.into_iter();
            let unlink = |complex| Complex { parent: None, conserved: Vec::new(), homologues: Vec::new(), ..complex };
            complexes.map(unlink).collect::<Vec<_>>()
        };
        let mut all = list(0.0, 1.0);
        all.retain(|complex| complex.score >= score && complex.fdr <= fdr);
        prop_assert_eq!(list(score, fdr), all);
    }

    #[test]
    fn conserved_sets_pair_homologues_one_to_one(joint in generate_joints()) {
        let result = run_search(&joint, 0.0, 1.0);
        let mut used = std::collections::HashSet::new();
        for set in &result.conserved {
            let sides: Vec<_> = set.sides.iter().map(|side| &result.complexes[side.complex].members).collect();
            prop_assert!(set.sides.iter().all(|side| used.insert(side.complex) && side.observed >= 2));
            prop_assert!(set.score >= 0.5 && set.pairs.len() >= 3 && set.sides.iter().all(|side| side.paired == set.pairs.len()));
            for (&(u, v), similarity) in set.pairs.iter().zip(&set.similarities) {
                prop_assert!(sides[0].contains(&u) && sides[1].contains(&v));
                prop_assert_eq!(joint.similarity().get(u as usize, v as usize), Some(similarity));
            }
        }
    }
}
