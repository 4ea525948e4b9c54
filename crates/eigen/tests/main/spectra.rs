//! Difficult spectra, each with every solver.

use asmodel_eigen::{End, Options, Solver};
use faer::Mat;

use crate::matrices::{
    assert_all_solvers_match_dense, assert_matches_dense, graph, loose_options, matrix_with_eigenvalues,
};

fn linspace(count: usize, low: f64, high: f64) -> impl Iterator<Item = f64> {
    (0..count).map(move |i| low + (high - low) * i as f64 / count as f64)
}

#[test]
fn an_eigenvalue_repeated_more_often_than_the_block_is_wide() {
    let values: Vec<f64> = [1.0, 0.9].into_iter().chain([0.8; 70]).chain(linspace(330, -1.0, 0.78)).collect();
    for k in [20, 72, 90] {
        assert_all_solvers_match_dense(&matrix_with_eigenvalues(&values, 1), k);
    }
}

/// At these k, Lanczos infers completeness from its start block.
#[test]
fn repeats_that_fit_in_one_block() {
    for (seed, copies) in [2, 6, 9, 10, 14, 17].into_iter().enumerate() {
        let values: Vec<f64> = std::iter::repeat_n(1.0, copies).chain(linspace(500, -1.0, 0.99)).collect();
        for k in [2, 10] {
            assert_matches_dense::<f32>(
                &matrix_with_eigenvalues(&values, 7),
                k,
                &Options { seed: seed as u64, ..loose_options() },
            );
        }
    }
}

#[test]
fn a_dense_edge_below_one_outlier() {
    let values: Vec<f64> = [1.0].into_iter().chain(linspace(900, -0.3, 0.3)).collect();
    for tolerance in [0.1, 1e-3, 1e-5] {
        assert_matches_dense::<f32>(
            &matrix_with_eigenvalues(&values, 8),
            120,
            &Options { tolerance, ..loose_options() },
        );
    }
}

#[test]
fn tails_on_a_hub() {
    let ring = (0..200).flat_map(|node| [(node, (node + 1) % 200), (node, (7 * node + 3) % 200)]);
    let tails = (0..60).flat_map(|tail| [(0, 200 + 2 * tail), (200 + 2 * tail, 201 + 2 * tail)]);
    assert_all_solvers_match_dense(&graph(ring.chain(tails)), 100);
}

#[test]
fn tight_clusters() {
    let clusters = [(1.0, 1e-12), (0.9, 1e-8), (0.8, 1e-4)]
        .into_iter()
        .flat_map(|(top, width)| linspace(25, top - width, top));
    let values: Vec<f64> = clusters.chain(linspace(225, -0.5, 0.7)).collect();
    for k in [10, 40, 60] {
        assert_all_solvers_match_dense(&matrix_with_eigenvalues(&values, 2), k);
    }
}

#[test]
fn rank_one() {
    let matrix = Mat::from_fn(200, 200, |i, j| (1.0 + i as f64).sin() * (1.0 + j as f64).sin());
    for k in [1, 2, 30] {
        assert_all_solvers_match_dense(&matrix, k);
    }
}

/// https://github.com/yixuan/spectra/issues/159
#[test]
fn blocks_of_equal_entries() {
    for (order, period) in [(40, 1), (100, 2), (128, 3), (150, 7), (160, 1), (300, 3)] {
        let options = Options { solver: Solver::Dense, ..loose_options() };
        for rank in [1, period] {
            let matrix =
                Mat::from_fn(order, order, |i, j| f64::from(i % period == j % period && i % period < rank));
            assert_matches_dense::<f32>(&matrix, 9, &options);
            assert_matches_dense::<f64>(
                &matrix,
                9,
                &Options { solver: Solver::Dense, tolerance: 1e-13, ..loose_options() },
            );
        }
    }
}

#[test]
fn the_zero_matrix() {
    assert_all_solvers_match_dense(&Mat::zeros(200, 200), 30);
}

#[test]
fn the_identity() {
    assert_all_solvers_match_dense(&Mat::identity(200, 200), 30);
}

#[test]
fn bipartite_graphs() {
    assert_all_solvers_match_dense(&graph((0..600).map(|edge| (edge % 100, 100 + edge * edge % 151))), 20);
    assert_all_solvers_match_dense(&graph((1..300).map(|leaf| (0, leaf))), 12);
}

#[test]
fn disconnected_graphs() {
    let triangles = (0..120).map(|node| (node, node / 3 * 3 + (node + 1) % 3));
    let matrix = graph(triangles.chain((120..260).map(|node| (node, node + 1))));
    for k in [10, 50] {
        assert_all_solvers_match_dense(&matrix, k);
    }
}

#[test]
fn a_long_path() {
    assert_all_solvers_match_dense(&graph((0..700).map(|node| (node, node + 1))), 6);
}

#[test]
fn one_eigenpair_and_all_of_them() {
    for order in [1, 2, 3, 9, 50, 170] {
        let matrix = matrix_with_eigenvalues(&linspace(order, -0.7, 1.3).collect::<Vec<_>>(), 3);
        assert_all_solvers_match_dense(&matrix, 1);
        assert_all_solvers_match_dense(&matrix, order);
    }
}

#[test]
fn entries_scaled_by_a_trillion_either_way() {
    for scale in [1e-12, 1e12] {
        assert_all_solvers_match_dense(
            &matrix_with_eigenvalues(&linspace(250, -scale, 2.0 * scale).collect::<Vec<_>>(), 4),
            15,
        );
    }
}

#[test]
fn a_few_eigenvalues_far_above_the_rest() {
    let values: Vec<f64> = [1e4, 3e3, 50.0].into_iter().chain(linspace(300, 0.0, 10.0)).collect();
    assert_all_solvers_match_dense(&matrix_with_eigenvalues(&values, 5), 12);
}

#[test]
fn a_narrow_spectrum_far_from_zero() {
    assert_all_solvers_match_dense(
        &matrix_with_eigenvalues(&linspace(300, 1000.0, 1001.0).collect::<Vec<_>>(), 6),
        12,
    );
}

/// https://github.com/yixuan/spectra/issues/144
#[test]
fn the_laplacian_of_a_cycle_has_its_eigenvalues_twice() {
    let laplacian = Mat::<f64>::identity(20, 20) - graph((0..20).map(|node| (node, (node + 1) % 20)));
    for solver in Solver::ALL {
        let options = Options::<f64> { solver, end: End::Smallest, tolerance: 1e-10, ..loose_options() };
        let actual = assert_matches_dense(&laplacian, 5, &options);
        for (value, expected) in actual.values.iter().zip([0.0, 0.048943, 0.048943, 0.190983, 0.190983]) {
            assert!((value - expected).abs() < 1e-6);
        }
    }
}
