//! Modules of graphs whose answer is known.

use std::collections::BTreeSet;

use asmodel_core::Control;
use asmodel_core::spectral::{Error, Options, Spectrum, embed};
use asmodel_graph::{Adjacency, components, symmetric};
use asmodel_walk::JointWalk;
use faer::{Mat, Side};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn network(edges: impl IntoIterator<Item = (u32, u32)>) -> (Adjacency, Adjacency) {
    let edges: Vec<_> = edges.into_iter().map(|(u, v)| (u, v, 1.0)).collect();
    let order = edges.iter().map(|&(u, v, _)| u.max(v) + 1).max().unwrap() as usize;
    (symmetric(order, edges), symmetric(order, []))
}

fn ring(first: u32, count: u32, reach: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..count)
        .flat_map(move |node| (1..=reach).map(move |step| (first + node, first + (node + step) % count)))
}

#[test]
fn cliques_in_a_ring_are_the_modules_at_every_prefix() {
    let cliques = (0..240).flat_map(|u| (u / 8 * 8..u).map(move |v| (u, v)));
    let (a, s) = network(cliques.chain((0..30).map(|clique| (8 * clique, (8 * clique + 9) % 240))));
    let embedding = embed(&a, &s, 50, &Options::default(), &Control::default()).unwrap();
    let partition = embedding.partition(30, 0, &Control::default()).unwrap();
    assert_eq!(partition.labels, (0..240).map(|node| node / 8).collect::<Vec<u32>>());
    assert_eq!(
        embedding
            .refine(&embedding.partition(10, 0, &Control::default()).unwrap(), 30, 0, &Control::default())
            .unwrap()
            .count,
        30
    );
    assert!((embedding.conductance(&partition) - 30.0 * 2.0 / 58.0).abs() < 1e-9);
    let cosines = embedding.cosines(30, &[(2, 3), (2, 100)]);
    assert!(cosines[0] > 0.999 && cosines[1].abs() < 0.01, "{cosines:?}");
}

#[test]
fn each_module_of_a_long_ring_is_one_arc() {
    let (a, s) = network(ring(0, 5000, 2));
    let embedding = embed(&a, &s, 25, &Options::default(), &Control::default()).unwrap();
    let labels = embedding.partition(25, 0, &Control::default()).unwrap().labels;
    assert_eq!((0..5000).filter(|&node| labels[node] != labels[(node + 1) % 5000]).count(), 25);
    assert_eq!(embedding.statistics().precision, "f64");
}

#[test]
fn components_of_very_different_spectra_share_the_top() {
    let expander = (0..400).flat_map(|node| [(node, (node + 1) % 400), (node, (node * node + 2) % 400)]);
    let (a, s) = network(expander.chain(ring(400, 150, 1)).chain(ring(550, 200, 30)).chain(ring(750, 9, 1)));
    let walk = JointWalk::new(&a, &s).reversible_with(&Control::default()).unwrap();
    let mut matrix = Mat::<f64>::zeros(759, 759);
    (0..759).for_each(|i| walk.row(i).for_each(|(j, value)| matrix[(i, j)] = value));
    let truth = matrix.self_adjoint_eigenvalues(Side::Lower).unwrap();
    for k in [1, 4, 5, 40, 300, 759] {
        let options = asmodel_eigen::Options::<f64> { tolerance: 1e-9, ..Default::default() };
        let spectrum = Spectrum::new(&walk, k, &options).unwrap();
        assert_eq!(spectrum.values.len(), k);
        for (index, (&value, truth)) in spectrum.values.iter().zip(truth.iter().rev()).enumerate() {
            assert!((value - truth).abs() < 1e-9, "k = {k}: {value} is not {truth}");
            let vector = faer::Col::from_iter(spectrum.vector(&walk, index));
            assert!((&matrix * &vector - &vector * value).norm_l2() < 2e-9);
        }
    }
}

#[test]
fn too_little_memory_is_refused_with_the_k_that_fits() {
    let (a, s) =
        network((0..3000).flat_map(|node| [(node, (node + 1) % 3000), (node, (node * node + 2) % 3000)]));
    let options = Options { max_memory: Some(50_000_000), ..Options::default() };
    let Err(Error::Memory { fits, .. }) = embed(&a, &s, 1000, &options, &Control::default()) else {
        panic!("k = 1000 fits")
    };
    assert!(embed(&a, &s, fits + 1, &options, &Control::default()).is_err());
    assert_eq!(embed(&a, &s, fits, &options, &Control::default()).unwrap().eigenvalues().len(), fits);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_k_gives_that_many_modules_within_components(
        steps in prop::collection::vec(1..8u32, 16..28),
        links in prop::collection::vec((0..8u32, 8..16u32, 0.1..1.0f64), 0..5),
    ) {
        let (a, _) = network((0..16).cycle().zip(steps).map(|(node, step)| (node, node ^ step)));
        let s = symmetric(16, links);
        let components = components(&[&a, &s]);
        for k in 1..=16 {
            let partition = embed(&a, &s, k, &Options::default(), &Control::default()).unwrap().partition(k, 0, &Control::default()).unwrap();
            let modules_of = |nodes: &Vec<u32>| nodes.iter().map(|&node| partition.labels[node as usize]).collect::<BTreeSet<_>>();
            let used: Vec<u32> = components.iter().flat_map(modules_of).collect();
            prop_assert_eq!(partition.count, k.max(components.len()));
            prop_assert_eq!(used.len(), partition.count);
            prop_assert_eq!(used.into_iter().collect::<BTreeSet<_>>().len(), partition.count);
        }
        for k in [0, 17] {
            let refused = matches!(embed(&a, &s, k, &Options::default(), &Control::default()), Err(Error::Count { .. }));
            prop_assert!(refused);
        }
    }
}
