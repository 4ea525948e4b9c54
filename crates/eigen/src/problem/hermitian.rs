//! Complex Hermitian problems, through their real form.
//!
//! Each entry a + b i becomes the block [[a, −b], [b, a]], so a real vector holds the real and imaginary parts of a
//! complex one in turn. Every eigenvalue of the real form is double, with the eigenvectors x and i x.

use asmodel_kernels::{Buffer, Matrix, Real};
use faer::{Mat, c64};

use super::scaled::ScaledProblem;
use crate::error::Failure;
use crate::krylov::orthonormal::extend;
use crate::krylov::vector::{expand_complex_vectors, multiply_by_i};
use crate::{Eigenpairs, Options};

/// Reduces `pairs` of the real form to half as many, whose vectors are orthonormal as complex vectors.
pub(crate) fn extract_complex_pairs<T: Real>(
    problem: &ScaledProblem<T>,
    pairs: &mut Eigenpairs<T>,
    options: &Options<T>,
) -> Result<(), Failure> {
    let (order, real_count) = (problem.order(), pairs.values.len());
    let mut vectors = Matrix::zeros(order, real_count);
    (0..real_count)
        .for_each(|column| multiply_by_i(pairs.vectors.column(column), vectors.column_mut(column)));
    let imaginary = problem.operators.inner_product.inner(vectors.view(), pairs.vectors.view());
    let gram = Mat::from_fn(real_count, real_count, |i, j| {
        c64::new(f64::from(i == j), imaginary.view()[(i, j)].wide())
    });
    let cluster_width = pairs.worst_residual().max(100.0 * T::EPSILON) * pairs.statistics.norm;
    drop(vectors);
    let selected = select_independent(gram, &pairs.values, cluster_width);

    let mut vectors = expand_complex_vectors(&pairs.vectors, &selected);
    let mut context = problem.operators.new_context(real_count, options);
    extend(&mut context, vectors.view_mut(), 0, &mut Buffer::default())?;
    (0..selected.len())
        .for_each(|rank| pairs.vectors.column_mut(rank).copy_from_slice(vectors.column(2 * rank)));
    pairs.vectors.truncate(selected.len());
    pairs.values = selected.iter().map(|&index| pairs.values[index]).collect();
    pairs.statistics.unconverged = pairs.statistics.unconverged.iter().copied().step_by(2).collect();
    problem.update_residuals(pairs, options)
}

/// The indices of half of the vectors, independent over the complex numbers, by pivoted Cholesky on their `gram` matrix.
///
/// Earlier `values` come first, so that the last eigenspace, which may be incomplete, takes no other's place. Within
/// `cluster_width`, the pivot is the most independent vector.
fn select_independent(mut gram: Mat<c64>, values: &[f64], cluster_width: f64) -> Vec<usize> {
    let (count, mut selected) = (values.len(), Vec::new());
    // The squared norms that remain of an eigenspace's m vectors sum to 2 for each missing dimension.
    let threshold = (1.0 / count as f64).min(0.25);
    while selected.len() < count / 2 {
        let remainder = |index: usize| gram[(index, index)].re;
        let Some(first) = (0..count).find(|&index| remainder(index) > threshold) else { break };
        let cluster = (first..count).filter(|&index| (values[index] - values[first]).abs() <= cluster_width);
        let pivot = cluster.rev().max_by(|&a, &b| remainder(a).total_cmp(&remainder(b))).unwrap_or(first);
        let (column, scale) = (gram.col_as_slice(pivot).to_vec(), remainder(pivot).recip());
        for j in (0..count).filter(|&j| column[j].norm_sqr() > f64::EPSILON.powi(2)) {
            let factor = column[j].conj() * scale;
            gram.col_as_slice_mut(j)
                .iter_mut()
                .zip(&column)
                .for_each(|(entry, term)| *entry -= term * factor);
        }
        selected.push(pivot);
    }
    selected
}
