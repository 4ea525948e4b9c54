//! The matrix-free walk against the dense formulas of the paper.

use asmodel_eigen::Operator;
use asmodel_graph::{Adjacency, symmetric};
use asmodel_walk::{Error, JointWalk, Reversible};
use faer::{Mat, MatRef};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn stochastic(matrix: Mat<f64>) -> Mat<f64> {
    Mat::from_fn(matrix.nrows(), matrix.ncols(), |i, j| matrix[(i, j)] / matrix.row(i).sum().max(1e-300))
}

fn dense_walk(a: &Adjacency, s: &Adjacency) -> Mat<f64> {
    let [a, s] = [a, s].map(|m| Mat::from_fn(m.rows(), m.rows(), |i, j| m.get(i, j).copied().unwrap_or(0.0)));
    let identity = Mat::<f64>::identity(a.nrows(), a.nrows());
    stochastic(stochastic(a.clone()) * stochastic(&s + &identity) + stochastic(s) * stochastic(a + identity))
}

/// The matrix of a product with panels of four vectors.
fn explicit(order: usize, mut apply: impl FnMut(&[f64], &mut [f64])) -> Mat<f64> {
    let mut matrix = Mat::zeros(order, order + 3);
    for first in (0..order).step_by(4) {
        let units: Vec<f64> = (0..4 * order).map(|entry| f64::from(entry / 4 == first + entry % 4)).collect();
        let mut products = vec![f64::NAN; 4 * order];
        apply(&units, &mut products);
        matrix.subcols_mut(first, 4).copy_from(MatRef::from_row_major_slice(&products, order, 4));
    }
    matrix.subcols(0, order).to_owned()
}

/// The largest |(Pᵀπ)ᵢ / πᵢ − 1|.
fn imbalance(a: &Adjacency, s: &Adjacency) -> f64 {
    let walk = JointWalk::new(a, s);
    let mut transposed = walk.transposed();
    let mass: Vec<f64> = walk.reversible().unwrap().root().iter().map(|root| root * root).collect();
    let mut pushed = vec![0.0; mass.len()];
    transposed.apply(&mass, &mut pushed, 1);
    pushed.iter().zip(&mass).map(|(pushed, mass)| (pushed / mass - 1.0).abs()).max_by(f64::total_cmp).unwrap()
}

fn check_symmetric(walk: &Reversible, p: &Mat<f64>) {
    let root = walk.root();
    let m = |i: usize, j: usize| (root[i] * p[(i, j)] / root[j] + root[j] * p[(j, i)] / root[i]) / 2.0;
    for (index, nodes) in walk.components().iter().enumerate() {
        let operator = walk.operator::<f64>(index);
        let expected = Mat::from_fn(nodes.len(), nodes.len(), |i, j| m(nodes[i] as usize, nodes[j] as usize));
        assert!((explicit(nodes.len(), |x, y| operator.apply(x, y, 4)) - expected).norm_max() < 1e-13);
        assert!((nodes.iter().map(|&node| root[node as usize].powi(2)).sum::<f64>() - 1.0).abs() < 1e-13);
    }
    for i in 0..walk.order() {
        let mut row = vec![0.0; walk.order()];
        walk.row(i).for_each(|(j, value)| row[j] = value);
        assert!(row.iter().enumerate().all(|(j, value)| (value - m(i, j)).abs() < 1e-13));
    }
}

/// Two networks of `half` nodes each, in which every node has an interaction.
fn pair() -> impl Strategy<Value = (Adjacency, Adjacency)> {
    (2..14u32).prop_flat_map(|half| {
        let weight = || prop_oneof![Just(1.0), 1e-3..1.0f64];
        let steps = prop::collection::vec((1..half, weight()), 2 * half as usize..5 * half as usize);
        let links = prop::collection::vec((0..half, half..2 * half, weight()), 0..2 * half as usize);
        (steps, links).prop_map(move |(steps, links)| {
            let edges = (0..2 * half)
                .cycle()
                .zip(steps)
                .map(|(u, (step, w))| (u, u / half * half + (u + step) % half, w));
            (symmetric(2 * half as usize, edges), symmetric(2 * half as usize, links))
        })
    })
}

/// Twelve networks of three nodes, in which the nodes of each rank are copies, with other links that break the blocks.
fn grouped() -> impl Strategy<Value = (Adjacency, Adjacency)> {
    let exceptions = prop::collection::vec((0..36u32, 0..36u32, 0.1..1.0f64), 0..12);
    (exceptions, 0.1..1.0f64, prop_oneof![Just(1.0), Just(0.0), Just(0.05)]).prop_map(
        |(exceptions, copy_weight, paralog_ratio)| {
            let edges = (0..36).map(|u| (u, u / 3 * 3 + (u + 1) % 3, uneven(u)));
            let pairs = (0..36).flat_map(|u| (0..u).map(move |v| (u, v)));
            let weigh = |u: u32, v: u32| match (u % 3, v % 3) {
                (a, b) if a == b => copy_weight,
                (0, 1) | (1, 0) => paralog_ratio * copy_weight,
                _ => 0.0,
            };
            let is_exception = |u, v| exceptions.iter().any(|&(a, b, _)| (a, b) == (u, v));
            let links = pairs.filter(|&(u, v)| !is_exception(u, v)).map(|(u, v)| (u, v, weigh(u, v)));
            let links =
                links.chain(exceptions.iter().step_by(2).map(|&(u, v, ratio)| (u, v, ratio * copy_weight)));
            (
                symmetric(36, edges),
                symmetric(36, links.filter(|&(u, v, weight)| u / 3 != v / 3 && weight > 0.0)),
            )
        },
    )
}

#[test]
fn the_cost_of_copies_is_linear_in_the_network_count() {
    let compute_cost = |network_count: u32| {
        let order = 20 * network_count;
        let a = symmetric(order as usize, (0..order).map(|u| (u, u / 20 * 20 + (u + 1) % 20, 1.0)));
        let s = symmetric(
            order as usize,
            (0..order).flat_map(|u| (u % 20..u).step_by(20).map(move |v| (u, v, 1.0))),
        );
        JointWalk::new(&a, &s).reversible().unwrap().whole_operator::<f32>().cost()
    };
    assert_eq!(compute_cost(100), 10 * compute_cost(10));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn products_match_the_dense_formulas((a, s) in prop_oneof![7 => pair(), 1 => grouped()]) {
        let (walk, p) = (JointWalk::new(&a, &s), dense_walk(&a, &s));
        let (mut forward, mut backward) = (walk.transition(), walk.transposed());
        prop_assert!((explicit(a.rows(), |x, y| forward.apply(x, y, 4)) - &p).norm_max() < 1e-14);
        prop_assert!((explicit(a.rows(), |x, y| backward.apply(x, y, 4)) - p.transpose()).norm_max() < 1e-14);
        prop_assert!(imbalance(&a, &s) < 1e-10);
        check_symmetric(&walk.reversible().unwrap(), &p);
        check_symmetric(&JointWalk::plain(&a, &s).reversible().unwrap(), &dense_walk(&(&a + &s), &Adjacency::zero(a.shape())));
    }

    #[test]
    fn conductance_is_the_share_of_flow_that_leaves((a, s) in pair()) {
        let (walk, p) = (JointWalk::new(&a, &s).reversible().unwrap(), dense_walk(&a, &s));
        let labels: Vec<u32> = (0..a.rows() as u32).map(|node| node % 3).collect();
        for (module, found) in walk.conductances(&labels, 3).into_iter().enumerate() {
            let members = || (module..a.rows()).step_by(3).map(|i| (i, walk.root()[i].powi(2)));
            let leaving = |i| (0..a.rows()).filter(|j| j % 3 != module).map(|j| p[(i, j)]).sum::<f64>();
            let flow: f64 = members().map(|(i, mass)| mass * leaving(i)).sum();
            prop_assert!((found - flow / members().map(|(_, mass)| mass).sum::<f64>()).abs() < 1e-12);
        }
    }
}

fn uneven(index: u32) -> f64 {
    0.6 + 0.4 * f64::from(index * 37 % 101).sin()
}

#[test]
fn two_long_chains_balance() {
    let a =
        symmetric(8000, (0..7999).filter(|&node| node != 3999).map(|node| (node, node + 1, uneven(node))));
    let s = symmetric(
        8000,
        (0..4000).filter(|node| node % 5 > 0).map(|node| (node, node + 4000, uneven(3 * node))),
    );
    assert!(imbalance(&a, &s) < 1e-10);
}

#[test]
fn a_dense_core_with_a_long_tail_balances() {
    let core =
        (0..1200u32).flat_map(|u| (1..25).map(move |j| (u, u / 600 * 600 + (u * u + j * j * 7) % 600, 1.0)));
    let a = symmetric(5000, core.chain((1199..4999).map(|node| (node, node + 1, 1.0))));
    let s = symmetric(5000, (0..500).map(|node| (node, 600 + node * 7 % 600, uneven(node))));
    assert!(imbalance(&a, &s) < 1e-10);
}

#[test]
fn weakly_joined_cliques_balance() {
    let cliques = (0..200).flat_map(|u| (u / 5 * 5..u).map(move |v| (u, v, 1.0)));
    let bridges = (1..40).filter(|&clique| clique != 20).map(|clique| (5 * clique - 1, 5 * clique, 1e-9));
    let s = symmetric(200, (0..100).step_by(2).map(|node| (node, node + 100, uneven(node))));
    assert!(imbalance(&symmetric(200, cliques.chain(bridges)), &s) < 1e-10);
}

#[test]
fn weights_that_leave_more_groups_than_modules_are_refused() {
    let none = symmetric(3000, []);
    let check = |bridge: f64, k| {
        let ring = (0..3000)
            .map(|node| (node, (node + 1) % 3000, if node % 10 == 0 { bridge } else { uneven(node) }));
        JointWalk::new(&symmetric(3000, ring), &none).reversible().unwrap().check_separable(k)
    };
    assert!(matches!(check(1e-100, 299), Err(Error::Trapped { span: 100, groups: 300, k: 299 })));
    assert!(check(1e-100, 300).is_ok() && check(1e-4, 2).is_ok());
}

/// https://github.com/scikit-learn/scikit-learn/issues/8129
#[test]
fn the_first_eigenvector_of_a_path_follows_the_root_of_the_degree() {
    let (a, s) = (symmetric(3, [(0, 1, 1.0), (1, 2, 1.0)]), symmetric(3, []));
    let walk = JointWalk::new(&a, &s).reversible().unwrap();
    let found = asmodel_eigen::solve(&walk.operator::<f64>(0), 1, &Default::default()).unwrap();
    for (entry, expected) in found.vectors.column(0).iter().zip([0.5, 0.5f64.sqrt(), 0.5]) {
        assert!((entry.abs() - expected).abs() < 1e-12);
    }
}
