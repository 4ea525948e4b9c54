//! Test matrices, and the check that every test shares.

use asmodel_eigen::{Eigenpairs, End, Options, Real, Solver, Sparse, solve};
use faer::{Mat, Side};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub fn operator<T: Real>(matrix: &Mat<f64>) -> Sparse<T> {
    Sparse::from_rows(matrix.nrows(), |row| {
        let entries = matrix.col_as_slice(row).iter().zip(0..).filter(|(value, _)| **value != 0.0);
        entries.map(|(&value, column)| (column, value)).collect::<Vec<_>>().into_iter()
    })
}

/// A sparse matrix with these eigenvalues: a diagonal one after a few rounds of random plane rotations.
pub fn matrix_with_eigenvalues(values: &[f64], seed: u64) -> Mat<f64> {
    let (order, mut rng) = (values.len(), Xoshiro256PlusPlus::seed_from_u64(seed));
    let mut matrix = Mat::from_fn(order, order, |i, j| if i == j { values[i] } else { 0.0 });
    for i in 0..order {
        let (j, (sin, cos)) = (rng.random_range(0..order), rng.random_range(0.0..6.0f64).sin_cos());
        for transposed in [false, true].into_iter().filter(|_| i != j) {
            let mut view = if transposed { matrix.as_mut().transpose_mut() } else { matrix.as_mut() };
            for row in 0..order {
                let (a, b) = (view[(row, i)], view[(row, j)]);
                (view[(row, i)], view[(row, j)]) = (cos * a - sin * b, sin * a + cos * b);
            }
        }
    }
    matrix
}

/// The normalised adjacency matrix of a graph.
pub fn graph(edges: impl IntoIterator<Item = (usize, usize)>) -> Mat<f64> {
    let edges: Vec<_> = edges.into_iter().collect();
    let order = edges.iter().map(|&(u, v)| u.max(v) + 1).max().unwrap();
    let mut matrix = Mat::<f64>::zeros(order, order);
    for (u, v) in edges {
        (matrix[(u, v)], matrix[(v, u)]) = (1.0, 1.0);
    }
    let degrees: Vec<f64> = (0..order).map(|node| matrix.col(node).sum().max(1.0)).collect();
    Mat::from_fn(order, order, |u, v| matrix[(u, v)] / (degrees[u] * degrees[v]).sqrt())
}

/// The whole spectrum by faer's own solver, ascending.
pub fn eigenvalues(matrix: &Mat<f64>) -> Vec<f64> {
    matrix.self_adjoint_eigenvalues(Side::Lower).unwrap()
}

/// The settings that walks are solved with.
pub fn loose_options<T>() -> Options<'static, T> {
    Options { tolerance: 1e-3, ..Options::default() }
}

/// Solves, and compares eigenvalues, residuals and orthogonality with plain dense arithmetic.
#[track_caller]
pub fn assert_matches_dense<T: Real>(matrix: &Mat<f64>, k: usize, options: &Options<T>) -> Eigenpairs<T> {
    let case = format!("{} {} k={k} {:?} seed {}", options.solver, T::NAME, options.end, options.seed);
    let mut expected = eigenvalues(matrix);
    let norm = expected.iter().fold(0.0, |norm: f64, value| norm.max(value.abs()));
    if options.end == End::Largest {
        expected.reverse();
    }
    let actual = solve(&operator::<T>(matrix), k, options).unwrap_or_else(|error| panic!("{case}: {error}"));
    assert_eq!(actual.values.len(), k, "{case}");
    let vectors = Mat::from_fn(matrix.nrows(), k, |row, column| actual.vectors.column(column)[row].wide());
    let (products, bound) = (matrix * &vectors, (options.tolerance + 20.0 * T::EPSILON) * norm);
    for (i, (&value, expected)) in actual.values.iter().zip(expected).enumerate() {
        assert!((value - expected).abs() <= bound, "{case}: eigenvalue {i} is {value}, not {expected}");
        let residual = (products.col(i) - vectors.col(i) * value).norm_l2();
        assert!(residual <= bound, "{case}: residual {i} is {residual}");
    }
    let loss = (vectors.transpose() * &vectors - Mat::<f64>::identity(k, k)).norm_max();
    assert!(loss <= 200.0 * T::EPSILON, "{case}: orthogonality is lost by {loss}");
    actual
}

/// [`assert_matches_dense`] with every solver, in both precisions and at both ends.
#[track_caller]
pub fn assert_all_solvers_match_dense(matrix: &Mat<f64>, k: usize) {
    for solver in Solver::ALL {
        for end in [End::Largest, End::Smallest] {
            assert_matches_dense::<f32>(matrix, k, &Options { solver, end, ..loose_options() });
            assert_matches_dense::<f64>(
                matrix,
                k,
                &Options { solver, end, tolerance: 1e-10, ..Options::default() },
            );
        }
    }
}
