//! Flow clustering against known answers and a dense simulation.

use asmodel_core::Control;
use asmodel_core::flow::{self, Settings};
use asmodel_graph::{Adjacency, components, edges, symmetric};
use proptest::prelude::*;

fn cluster(graph: &Adjacency, settings: &Settings) -> Vec<u32> {
    flow::cluster(graph, settings, &Control::default()).unwrap().labels
}

#[test]
fn a_flow_that_is_cut_short_says_so() {
    let ring = symmetric(60, (0..60).flat_map(|node| [1, 2, 7].map(|step| (node, (node + step) % 60, 1.0))));
    let outcome = |settings| flow::cluster(&ring, &settings, &Control::default()).unwrap();
    assert!(outcome(Settings::MCL).settled);
    let path = symmetric(200, (1..200).map(|node| (node - 1, node, 1.0)));
    let capped = flow::cluster(&path, &Settings::RMCL, &Control::default()).unwrap();
    assert_eq!((capped.settled, capped.steps), (false, 100));
}

#[test]
fn a_budget_prunes_the_flow_and_keeps_plain_clusters() {
    let bridges = (0..300).map(|node| (node, (node * 7 + 11) % 300, 0.5));
    let graph = symmetric(300, cliques(30, 10).into_iter().chain(bridges));
    let within =
        |bytes| flow::cluster(&graph, &Settings { max_memory: bytes, ..Settings::MCL }, &Control::default());
    let (free, lean) = (within(None).unwrap(), within(Some(350_000)).unwrap());
    assert!(free.pruned_to.is_none() && lean.pruned_to.is_some());
    assert_eq!(free.labels, lean.labels);
    assert!(matches!(within(Some(200_000)), Err(asmodel_core::Error::Memory(_))));
}

fn cliques(count: u32, size: u32) -> Vec<(u32, u32, f64)> {
    let pairs =
        move |first: u32| (0..size).flat_map(move |u| (0..u).map(move |v| (first + u, first + v, 1.0)));
    (0..count).flat_map(|clique| pairs(clique * size)).collect()
}

/// MCL by its definition, in f64 and without pruning. Returns the limit's columns.
fn dense_flow(graph: &Adjacency, inflation: f64) -> Vec<Vec<f64>> {
    let order = graph.rows();
    let mut flow = vec![vec![0.0; order]; order];
    for (u, v, weight) in edges(graph) {
        flow[u as usize][v as usize] = weight;
        flow[v as usize][u as usize] = weight;
    }
    let stochastic = |column: Vec<f64>| column.iter().map(|x| x / column.iter().sum::<f64>()).collect();
    for (node, column) in flow.iter_mut().enumerate() {
        column[node] = column.iter().copied().fold(1e-9, f64::max);
        *column = stochastic(column.clone());
    }
    for _ in 0..100 {
        let entry =
            |i: usize, j: usize| (0..order).map(|k| flow[k][i] * flow[j][k]).sum::<f64>().powf(inflation);
        flow = (0..order).map(|j| stochastic((0..order).map(|i| entry(i, j)).collect())).collect();
    }
    flow
}

#[test]
fn a_ring_of_cliques_splits_into_its_cliques() {
    let bridges = (0..6).map(|clique| (clique * 5, (clique * 5 + 6) % 30, 1.0));
    let graph = symmetric(30, cliques(6, 5).into_iter().chain(bridges));
    for settings in [Settings::MCL, Settings::RMCL] {
        assert_eq!(cluster(&graph, &settings), (0..30).map(|node| node / 5).collect::<Vec<_>>());
    }
}

#[test]
fn the_middle_of_a_path_joins_one_side() {
    let labels = cluster(&symmetric(5, (0..4).map(|node| (node, node + 1, 1.0))), &Settings::MCL);
    assert_eq!((labels[0], labels[3]), (labels[1], labels[4]));
    assert_ne!(labels[0], labels[4]);
    assert_eq!(labels[2], 0);
}

#[test]
fn a_star_wider_than_the_pruning_limit_is_one_cluster() {
    let graph = symmetric(2000, (0..1999).map(|leaf| (leaf, 1999, 1.0)));
    assert_eq!(cluster(&graph, &Settings::MCL).into_iter().max(), Some(0));
}

fn graphs() -> impl Strategy<Value = Adjacency> {
    prop::collection::vec((0..20u32, 0..20u32, 0.1..1.0f64), 0..60).prop_map(|edges| symmetric(20, edges))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn mcl_groups_the_nodes_that_share_an_attractor(graph in graphs(), inflation in 1.6..4.0f64) {
        let labels = cluster(&graph, &Settings { inflation, ..Settings::MCL });
        let flow = dense_flow(&graph, inflation);
        for (u, v) in (0..20).flat_map(|u| (0..u).map(move |v| (u, v))) {
            let shared: f64 = flow[u].iter().zip(&flow[v]).map(|(x, y)| x.min(*y)).sum();
            prop_assert_eq!(labels[u] == labels[v], shared > 0.5);
        }
    }

    #[test]
    fn clusters_stay_within_components_on_any_thread_count(graph in graphs()) {
        for settings in [Settings::MCL, Settings::RMCL] {
            let on = |threads| {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                pool.install(|| cluster(&graph, &settings))
            };
            let labels = on(1);
            prop_assert_eq!(&labels, &on(3));
            for component in components(&[&graph]) {
                let label = labels[component[0] as usize];
                prop_assert!((0..20).all(|node| labels[node as usize] != label || component.contains(&node)));
            }
        }
    }
}
