//! The generators keep their promises.

use std::collections::BTreeSet;

use asmodel_synthetic::{Sample, Scale, ScaleError, benchmark, interactomes};
use proptest::prelude::*;

fn interactions(sample: &Sample) -> Vec<(u32, u32)> {
    sample
        .networks
        .iter()
        .flat_map(|network| &network.interactions)
        .map(|&(u, v)| (u.min(v), u.max(v)))
        .collect()
}

fn links(sample: &Sample) -> Vec<(u32, u32)> {
    sample.links.iter().map(|&(u, v, _)| (u, v)).collect()
}

fn degrees(sample: &Sample, pairs: &[(u32, u32)]) -> Vec<usize> {
    let mut degrees = vec![0; sample.proteins.len()];
    pairs.iter().flat_map(|&(u, v)| [u, v]).for_each(|node| degrees[node as usize] += 1);
    degrees
}

fn is_sound(sample: &Sample) -> bool {
    let network = |node: u32| sample.networks.iter().position(|network| network.nodes.contains(&node));
    let (edges, links) = (interactions(sample), links(sample));
    edges.iter().all(|&(u, v)| u != v && network(u) == network(v))
        && links.iter().all(|&(u, v)| network(u) < network(v))
        && edges.iter().chain(&links).collect::<BTreeSet<_>>().len() == edges.len() + links.len()
        && sample.proteins.iter().collect::<BTreeSet<_>>().len() == sample.proteins.len()
}

#[test]
fn the_benchmark_has_the_papers_sizes_and_densities() {
    let sample = benchmark(1);
    assert!(is_sound(&sample));
    let sizes: Vec<_> = sample.networks.iter().flat_map(|n| &n.modules).map(|m| m.members.len()).collect();
    assert_eq!(sizes, [24, 24, 24, 24, 36, 36, 36, 36]);
    assert!((interactions(&sample).len() as f64 / f64::from(4 * (276 + 630)) - 0.5).abs() < 0.03);
    assert!((sample.links.len() as f64 / f64::from(4 * 24 * 36) - 0.2).abs() < 0.03);
}

#[test]
fn interactomes_have_the_size_asked_for_and_heavy_tails() {
    let scale = Scale { proteins: vec![1000, 3000, 2000], interactions: 60_000, links: 9000 };
    let sample = interactomes(&scale, 1).unwrap();
    assert!(is_sound(&sample));
    assert_eq!(
        (sample.proteins.len(), interactions(&sample).len(), sample.links.len()),
        (6000, 60_000, 9000)
    );
    let mut degrees = degrees(&sample, &interactions(&sample));
    degrees.sort_unstable();
    assert!(degrees[0] >= 1 && degrees[5999] > 20 * degrees[3000]);
    assert_eq!(sample, interactomes(&scale, 1).unwrap());
    assert_ne!(sample, interactomes(&scale, 2).unwrap());
}

#[test]
fn impossible_scales_are_refused() {
    let error = |proteins: &[usize], interactions, links| {
        interactomes(&Scale { proteins: proteins.to_vec(), interactions, links }, 0).unwrap_err()
    };
    assert_eq!(error(&[], 0, 0), ScaleError::Networks(0));
    assert_eq!(error(&[100, 3], 0, 0), ScaleError::Proteins { found: 3 });
    assert!(matches!(error(&[100], 4000, 0), ScaleError::TooDense { what: "interactions", .. }));
    assert!(matches!(error(&[100], 0, 1), ScaleError::TooDense { what: "links", .. }));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn rewiring_moves_the_given_share_and_keeps_degrees(share in 0.0..0.95f64, seed: u64) {
        let clean = benchmark(seed);
        let mut noisy = clean.clone();
        noisy.rewire(share, seed);
        prop_assert!(is_sound(&noisy));
        for pairs in [interactions, links] {
            let (before, after) = (pairs(&clean), pairs(&noisy));
            prop_assert_eq!(degrees(&clean, &before), degrees(&noisy, &after));
            let kept: BTreeSet<_> = before.iter().collect();
            let moved = after.iter().filter(|pair| !kept.contains(pair)).count();
            prop_assert!((moved as f64 - share * before.len() as f64).abs() <= 2.0);
        }
    }

    #[test]
    fn the_smallest_and_densest_scales_finish(first in 50..150usize, second in 50..150usize, seed: u64) {
        let interactions = (first + second) * first.min(second) / 10;
        let scale = Scale { proteins: vec![first, second], interactions, links: first * second / 25 };
        prop_assert!(is_sound(&interactomes(&scale, seed).unwrap()));
    }
}
