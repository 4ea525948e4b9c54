//! Networks that hold no complex.

use std::ops::Range;

use asmodel_complexes::Options;
use asmodel_complexes::result::EmptyReason;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::{Edges, build_clique, build_network, list_members, run_search};

/// A uniform, a heavy-tailed, a branching or a bait-prey network, by turns, of any density and a size within `sizes`.
fn generate_noise(seed: u64, sizes: Range<f64>) -> Edges {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut spread = |range: Range<f64>| random.random_range(range.start.ln()..range.end.ln()).exp();
    let size = spread(sizes);
    let (degree, weighted) = (spread(2.0..(size / 3.0).min(40.0)), seed.is_multiple_of(3));
    let (order, baits) = (size as u32, (size / spread(3.0..30.0)).max(2.0) as u32);
    let count = if seed % 4 == 2 { order - 1 } else { (size * degree / 2.0) as u32 };
    let edge = |index: u32| {
        let mut popular = || (size * random.random::<f64>().powf(2.5)) as u32;
        let (u, v) = match seed % 8 {
            0 | 4 => (random.random_range(0..order), random.random_range(0..order)),
            1 | 5 => (popular(), popular()),
            2 | 6 => (index + 1, random.random_range(0..=index)),
            3 => (index % baits, random.random_range(0..order)),
            _ => (order - 1 - index % baits, popular()),
        };
        (u, v, if weighted { random.random_range(0.05..1.0) } else { 1.0 })
    };
    (0..count).map(edge).collect()
}

fn list_seeds_with_complexes(seeds: Range<u64>, sizes: Range<f64>) -> Vec<u64> {
    seeds
        .filter(|&seed| {
            !run_search(&build_network(generate_noise(seed, sizes.clone())), &Options::default())
                .complexes
                .is_empty()
        })
        .collect()
}

fn find_empty_reason(edges: Edges) -> Option<EmptyReason> {
    let result = run_search(&build_network(edges), &Options::default());
    assert_eq!(result.complexes.is_empty(), result.merges[0].empty_reason.is_some());
    result.merges[0].empty_reason
}

#[test]
fn small_random_networks_seldom_give_a_complex() {
    let seeds = list_seeds_with_complexes(0..40, 30.0..300.0);
    assert!(seeds.len() <= 4, "{seeds:?}");
}

#[test]
#[ignore = "slow without optimisation"]
fn random_networks_of_any_size_seldom_give_a_complex() {
    let seeds = list_seeds_with_complexes(1000..1200, 30.0..20_000.0);
    println!("{} of 200 give a complex", seeds.len());
    assert!(seeds.len() <= 20, "{seeds:?}");
}

#[test]
fn a_few_cliques_of_different_sizes_are_all_found() {
    let spans = [0..4, 4..9, 9..15, 15..22, 22..34];
    let mut result = list_members(
        &run_search(
            &build_network(spans.iter().cloned().flat_map(build_clique).collect()),
            &Options::default(),
        ),
        0,
    );
    result.sort();
    assert_eq!(result, spans.map(Vec::from_iter));
}

#[test]
fn a_path_and_a_single_pull_down_have_no_cycle() {
    assert_eq!(
        find_empty_reason((0..3).map(|node| (node, node + 1, 1.0)).collect()),
        Some(EmptyReason::NoCycles)
    );
    assert_eq!(find_empty_reason((1..=40).map(|prey| (0, prey, 1.0)).collect()), Some(EmptyReason::NoCycles));
}

#[test]
fn lattices_and_rings_give_none() {
    let steps = [(0, 1), (1, 0), (1, 1), (1, -1)];
    for (side, directions) in [7, 12, 30].into_iter().flat_map(|side| (2..=4).map(move |count| (side, count)))
    {
        let cells =
            (0..side * side).flat_map(|cell| steps[..directions].iter().map(move |step| (cell, step)));
        let edges = cells.filter_map(|(cell, (down, right))| {
            let (row, column): (i32, i32) = (cell / side + down, cell % side + right);
            (row < side && (0..side).contains(&column)).then_some((
                cell as u32,
                (row * side + column) as u32,
                1.0,
            ))
        });
        assert!(find_empty_reason(edges.collect()).is_some(), "side {side}, {directions} directions");
    }
    for (size, reach) in [(12, 1), (500, 1), (30, 2), (60, 3), (100, 5), (500, 2), (300, 10)] {
        let edges = (0..size).flat_map(|node| (1..=reach).map(move |step| (node, (node + step) % size, 1.0)));
        assert!(find_empty_reason(edges.collect()).is_some(), "size {size}, reach {reach}");
    }
}

#[test]
fn four_joined_cliques_give_four() {
    let spans = [0..6, 6..12, 12..18, 18..24];
    let bridges = spans.iter().map(|span| (span.end - 1, span.end % 24, 1.0));
    let edges = spans.iter().cloned().flat_map(build_clique).chain(bridges).collect();
    let mut result = list_members(&run_search(&build_network(edges), &Options::default()), 0);
    result.sort();
    assert_eq!(result, spans.map(Vec::from_iter));
}

/// The pairs among `order` random profiles of `length` values whose correlation exceeds `min_correlation`.
fn correlate_noise(seed: u64, order: u32, length: usize, min_correlation: f64) -> Edges {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let sample_profile = |_| {
        let values: Vec<f64> = (0..length).map(|_| (0..4).map(|_| random.random::<f64>()).sum()).collect();
        let mean = values.iter().sum::<f64>() / length as f64;
        let norm = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>().sqrt();
        values.iter().map(|value| (value - mean) / norm).collect::<Vec<f64>>()
    };
    let profiles: Vec<_> = (0..order).map(sample_profile).collect();
    let correlate = |(u, v, _): (u32, u32, f64)| {
        (u, v, profiles[u as usize].iter().zip(&profiles[v as usize]).map(|(x, y)| x * y).sum())
    };
    build_clique(0..order).into_iter().map(correlate).filter(|edge| edge.2 > min_correlation).collect()
}

#[test]
fn correlations_of_random_profiles_seldom_give_a_complex() {
    let settings =
        [(4, 0.98), (5, 0.9), (6, 0.93), (8, 0.75), (8, 0.88), (12, 0.75), (20, 0.55), (30, 0.5), (60, 0.33)];
    let count_complexes = |(seed, (length, min_correlation))| {
        run_search(&build_network(correlate_noise(seed, 400, length, min_correlation)), &Options::default())
            .complexes
            .len()
    };
    let counts: Vec<usize> = (0..).zip(settings).map(count_complexes).collect();
    assert!(counts.iter().sum::<usize>() <= 2, "{counts:?}");
}

#[test]
fn complexes_stand_out_when_every_pair_has_a_score() {
    for (background, signal) in [(0.001..0.02, 0.8..1.0), (0.2..0.4, 0.7..0.9)] {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let score_pair = |(u, v, _)| {
            (u, v, random.random_range(if v < 40 && u / 5 == v / 5 { &signal } else { &background }.clone()))
        };
        let network = build_network(build_clique(0..100).into_iter().map(score_pair).collect());
        let mut actual = list_members(&run_search(&network, &Options::default()), 0);
        actual.sort();
        assert_eq!(actual, Vec::from_iter((0..8).map(|index| Vec::from_iter(5 * index..5 * index + 5))));
    }
}

#[test]
fn incomplete_modules_of_equal_size_are_not_mistaken_for_a_geometric_graph() {
    for (density, noise_count) in [(1.0, 120), (0.7, 0), (0.7, 100), (0.6, 400)] {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut edges: Edges = (0..30).flat_map(|index| build_clique(8 * index..8 * index + 8)).collect();
        edges.retain(|_| random.random_bool(density));
        edges.extend(
            (0..noise_count).map(|_| (random.random_range(0..240), random.random_range(0..240), 1.0)),
        );
        let count = run_search(&build_network(edges), &Options::default()).complexes.len();
        assert!(count >= 30, "density {density}, {noise_count} random edges: {count} complexes");
    }
}
