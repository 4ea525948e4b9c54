//! The kernels against plain loops and faer's own products.

mod factor;

use asmodel_kernels::sparse::{Rows, Step, WIDTHS};
use asmodel_kernels::{Real, dense};
use faer::{Mat, MatMut, MatRef};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn filled(rows: usize, columns: usize) -> Mat<f64> {
    Mat::from_fn(rows, columns, |i, j| ((i * 31 + j * j * 17 + rows) as f64).sin())
}

fn by_rows(matrix: &Mat<f64>) -> Vec<f64> {
    matrix.row_iter().flat_map(|row| row.iter().copied()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn sparse_products_match_dense_ones(
        rows in prop::collection::vec(prop::collection::vec((0..50u32, [-1.0..1.0f64, -1.0..1.0]), 0..600), 1..50),
        width in prop::sample::select(&WIDTHS),
    ) {
        let (count, matrix) = (rows.len(), Rows::<f64, 2>::new(rows.len(), |row| rows[row].iter().copied()));
        let (mut tall, mut wide) = (Mat::<f64>::zeros(2 * count, 50), Mat::<f64>::zeros(count, 100));
        for (i, row) in rows.iter().enumerate() {
            for (&(j, weights), part) in row.iter().flat_map(|entry| [(entry, 0), (entry, 1)]) {
                tall[(2 * i + part, j as usize)] += weights[part];
                wide[(i, 2 * j as usize + part)] += weights[part];
            }
        }
        let mut spread = vec![f64::NAN; 2 * count * width];
        matrix.spread(&by_rows(&filled(50, width)), &mut spread, width);
        prop_assert!((MatRef::from_row_major_slice(&spread, 2 * count, width) - tall * filled(50, width)).norm_max() < 1e-11);

        let (source, x) = (filled(100, width), filled(count, width));
        let mut y = vec![1.0; count * width];
        matrix.collect(&by_rows(&source), Step { product: 2.0, input: 3.0, output: 5.0 }, &by_rows(&x), &mut y, width);
        let expected = wide * source * 2.0 + x * 3.0 + Mat::<f64>::full(count, width, 5.0);
        prop_assert!((MatRef::from_row_major_slice(&y, count, width) - expected).norm_max() < 1e-11);
    }

    #[test]
    fn tall_products_match_whole_ones(rows in 1..1500usize, left in 1..130usize, right in 1..130usize) {
        let (a, b) = (filled(rows, left), filled(rows, right));
        prop_assert!((dense::inner(a.as_ref(), b.as_ref()).view() - a.transpose() * &b).norm_max() < 1e-10);
        let (weights, mut updated) = (filled(left, right), b.transpose().to_owned());
        dense::multiply(updated.as_mut().transpose_mut(), faer::Accum::Add, a.as_ref(), weights.as_ref(), -1.0);
        prop_assert!((updated.transpose() - (&b - &a * weights)).norm_max() < 1e-10);
        let (small, mut rotated) = (filled(left, right.min(left)), a.clone());
        dense::rotate(rotated.as_mut(), small.as_ref());
        prop_assert!((rotated.subcols(0, small.ncols()) - a * small).norm_max() < 1e-10);
    }

    #[test]
    fn thin_products_match_whole_ones(rows in 1..2600usize, left in 1..420usize, width in 1..14usize) {
        let (basis, block) = (filled(rows, left), filled(rows, 4 * width));
        let (mut entries, components) = (by_rows(&block), basis.transpose() * &block);
        let found = dense::project(basis.as_ref(), MatMut::from_row_major_slice_mut(&mut entries, rows, 4 * width));
        prop_assert!((found.view() - &components).norm_max() < 1e-10);
        let expected = block - basis * components;
        prop_assert!((MatRef::from_row_major_slice(&entries, rows, 4 * width) - expected).norm_max() < 1e-8);
    }

    #[test]
    fn a_rotation_skips_only_zeros(rows in 1..300usize, left in 100..600usize, step in 0..7usize) {
        let (tall, full) = (filled(rows, left), filled(left, 100));
        let small = Mat::from_fn(left, 100, |i, j| full[(i, j)] * f64::from(i < j * step + j % 5 * 20));
        let mut rotated = tall.clone();
        dense::rotate(rotated.as_mut(), small.as_ref());
        prop_assert!((rotated.subcols(0, 100) - tall * small).norm_max() < 1e-10);
    }

    /// Copies of one graded band, joined by links of any weakness, have clusters of every width.
    #[test]
    fn single_precision_keeps_clustered_vectors_orthogonal(
        period in 1..130usize,
        width in 1..20usize,
        link in 0..16i32,
        grade in 0.0..0.1f64,
    ) {
        let (order, count, full) = (260, 200, filled(period, period) + filled(period, period).transpose());
        let band = Mat::from_fn(order, order, |i, j| match i.abs_diff(j) {
            1 if i / period != j / period => 0.1f32.powi(link),
            distance if distance > width || i / period != j / period => 0.0,
            _ => (full[(i % period, j % period)] * (-grade * (i % period + j % period) as f64).exp()) as f32,
        });
        let found = f32::symmetric_eigen(band.clone().as_mut(), count).unwrap();
        let [band, vectors] = [band, found.vectors].map(|matrix| dense::cast::<f32, f64>(matrix.as_ref()));
        let truth = band.self_adjoint_eigenvalues(faer::Side::Lower).unwrap();
        let bound = 1e-5 * truth[0].abs().max(truth[order - 1]);
        prop_assert!(found.values.iter().zip(truth.iter().rev()).all(|(value, truth)| (value - truth).abs() <= bound));
        prop_assert!((1e-5 * found.norm - bound).abs() <= 1e-4 * bound);
        let values = Mat::from_fn(count, count, |i, j| found.values[i] * f64::from(i == j));
        prop_assert!((&band * &vectors - &vectors * values).norm_max() <= bound);
        prop_assert!((vectors.transpose() * &vectors - Mat::<f64>::identity(count, count)).norm_max() < 1e-5);
    }

    #[test]
    fn bands_have_the_eigenpairs_of_full_matrices(order in 190..330usize, width in 0..52usize, gap in 2..400usize) {
        let full = filled(order, order) + filled(order, order).transpose();
        let band = Mat::from_fn(order, order, |i, j| full[(i, j)] * f64::from(i.abs_diff(j) <= width && i / gap == j / gap));
        let found = f64::symmetric_eigen(band.clone().as_mut(), order / 2).unwrap();
        let truth = band.self_adjoint_eigenvalues(faer::Side::Lower).unwrap();
        prop_assert!(found.values.iter().zip(truth.iter().rev()).all(|(value, truth)| (value - truth).abs() < 1e-11));
        let values = Mat::from_fn(order / 2, order / 2, |i, j| found.values[i] * f64::from(i == j));
        prop_assert!((&band * &found.vectors - &found.vectors * values).norm_max() < 1e-11);
        prop_assert!((found.vectors.transpose() * &found.vectors - Mat::<f64>::identity(order / 2, order / 2)).norm_max() < 1e-12);
    }

    #[test]
    fn leading_eigenpairs_satisfy_their_equation(order in 1..120usize, share in 0.0..1.0f64) {
        let (matrix, count) = (filled(order, order) + filled(order, order).transpose(), 1 + (share * order as f64) as usize);
        let found = f64::symmetric_eigen(matrix.clone().as_mut(), count).unwrap();
        prop_assert!(found.values.is_sorted_by(|a, b| a >= b));
        for (vector, &value) in found.vectors.col_iter().zip(&found.values) {
            prop_assert!((&matrix * vector - vector * value).norm_l2() < 1e-11 && (vector.norm_l2() - 1.0).abs() < 1e-12);
        }
    }
}

#[test]
fn a_truncated_matrix_keeps_its_first_columns() {
    let mut matrix = asmodel_kernels::Matrix::<f64>::zeros(5000, 200);
    matrix.view_mut().copy_from(filled(5000, 200));
    for columns in [200, 53, 1] {
        matrix.truncate(columns);
        assert!(matrix.view() == filled(5000, 200).subcols(0, columns));
    }
}

#[test]
fn orthonormal_columns_hold_a_matrix_of_low_rank() {
    let matrix = Mat::from_fn(40, 12, |i, j| if j % 3 == 0 { 0.0 } else { ((i * (j % 5 + 1)) as f64).cos() });
    let q = f64::orthonormal_columns(matrix.as_ref());
    assert!((q.transpose() * &q - Mat::<f64>::identity(12, 12)).norm_max() < 1e-13);
    assert!((&q * (q.transpose() * &matrix) - &matrix).norm_max() < 1e-12);
}

#[test]
fn a_reused_buffer_is_zeroed() {
    for len in [200_000, 100_000, 250_000] {
        let mut buffer = asmodel_kernels::Buffer::<f64>::zeros(len);
        assert!(buffer.iter().all(|&entry| entry == 0.0));
        buffer.fill(1.0);
    }
}
