//! Partitions of graphs whose best cut is known.

use asmodel_core::Control;
use asmodel_core::spectral::Error;
use asmodel_core::spectral::ncut::{normalised_cut, partition};
use asmodel_graph::{Adjacency, symmetric};

fn graph(order: usize, pairs: impl IntoIterator<Item = (u32, u32)>) -> Adjacency {
    symmetric(order, pairs.into_iter().map(|(u, v)| (u, v, 1.0)))
}

fn labels(graph: &Adjacency, k: usize) -> Vec<u32> {
    partition(graph, k, 0, &Control::default()).unwrap()
}

#[test]
fn a_ring_of_cliques_is_cut_between_them() {
    let cliques = (0..600).flat_map(|u| (u / 10 * 10..u).map(move |v| (u, v)));
    let ring = graph(600, cliques.chain((0..60).map(|clique| (10 * clique + 9, (10 * clique + 10) % 600))));
    let actual = labels(&ring, 60);
    assert_eq!(actual, (0..600).map(|node| node / 10).collect::<Vec<_>>());
    assert!((normalised_cut(&ring, &actual) - 60.0 * 2.0 / 92.0).abs() < 1e-12);
}

#[test]
fn a_long_chain_is_cut_into_intervals() {
    let actual = labels(&graph(5000, (1..5000).map(|node| (node - 1, node))), 4);
    assert!(actual.is_sorted() && actual[4999] == 3);
}

#[test]
fn no_single_move_lowers_the_cut() {
    let random = graph(200, (0..800).map(|edge| (edge % 200, (edge * edge * 31 + edge / 7) % 200)));
    let actual = labels(&random, 5);
    let cut = normalised_cut(&random, &actual);
    for (u, v, _) in asmodel_graph::edges(&random) {
        let mut moved = actual.clone();
        moved[u as usize] = actual[v as usize];
        assert!(normalised_cut(&random, &moved) > cut - 1e-9);
    }
}

#[test]
fn there_are_exactly_k_clusters_whatever_the_components() {
    let disconnected = graph(9, [(0, 1), (1, 2), (3, 4), (6, 7)]);
    assert_eq!(labels(&disconnected, 2), [0, 0, 0, 1, 1, 1, 1, 1, 1]);
    for k in 1..=9 {
        assert_eq!(labels(&disconnected, k).into_iter().max(), Some(k as u32 - 1));
        assert_eq!(labels(&graph(9, []), k).into_iter().max(), Some(k as u32 - 1));
    }
    for k in [0, 10] {
        assert!(matches!(partition(&disconnected, k, 0, &Control::default()), Err(Error::Count { .. })));
    }
}
