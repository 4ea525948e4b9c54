//! Operations on a single vector, for which matrix products have too much overhead.
//!
//! If the context `is_complex`, each basis vector v also stands for i v, as in [`crate::problem::hermitian`].

use asmodel_kernels::{Matrix, Real, simd};
use faer::{MatMut, MatRef};
use rayon::prelude::*;

use super::context::SolverContext;
use super::orthonormal::{MAX_PASSES, MIN_RETAINED_NORM};

use crate::error::Failure;

/// The rows per task. It is even, and a chunk of the vector stays in the first-level cache.
const CHUNK_LEN: usize = 2048;

/// The entries per task of an elementwise pass.
const ELEMENTWISE_CHUNK_LEN: usize = 1 << 13;

/// `to ← i · from`.
pub(crate) fn multiply_by_i<T: Real>(from: &[T], to: &mut [T]) {
    for (&[real, imaginary], to) in from.as_chunks().0.iter().zip(to.as_chunks_mut().0) {
        *to = [-imaginary, real];
    }
}

/// Removes from `vector` its Euclidean components along the columns of `basis`, except those of at most `negligible` in
/// magnitude, and returns the real parts of all.
pub(crate) fn project_vector<T: Real>(
    basis: MatRef<T>,
    vector: &mut [T],
    is_complex: bool,
    negligible: f64,
) -> Vec<f64> {
    let columns: Vec<&[T]> = basis
        .col_iter()
        .map(|column| column.try_as_col_major().expect("the basis is stored by columns").as_slice())
        .collect();
    let scratch = |len: usize| vec![T::ZERO; if is_complex { len } else { 0 }];
    let partial_sums = |(index, chunk): (usize, &[T])| -> Vec<[f64; 2]> {
        let mut rotated = scratch(chunk.len());
        multiply_by_i(chunk, &mut rotated);
        let dot = |column: &[T], other: &[T]| simd::dot(&column[index * CHUNK_LEN..][..other.len()], other);
        columns
            .iter()
            .map(|column| [dot(column, chunk), if is_complex { -dot(column, &rotated) } else { 0.0 }])
            .collect()
    };
    let partials: Vec<_> =
        vector.par_chunks(CHUNK_LEN).enumerate().with_min_len(4).map(partial_sums).collect();
    let [real, imaginary]: [Vec<f64>; 2] = [0, 1]
        .map(|part| (0..columns.len()).map(|j| partials.iter().map(|sums| sums[j][part]).sum()).collect());
    let is_negligible = |j: usize| real[j].hypot(imaginary[j]) <= negligible;
    let removed: Vec<usize> = (0..columns.len()).filter(|&j| !is_negligible(j)).collect();
    if removed.is_empty() {
        return real;
    }
    vector.par_chunks_mut(CHUNK_LEN).enumerate().with_min_len(4).for_each(|(index, chunk)| {
        let (len, mut sum) = (chunk.len(), scratch(chunk.len()));
        for &j in &removed {
            let column = &columns[j][index * CHUNK_LEN..][..len];
            simd::blend(chunk, 1.0, column, -real[j]);
            if is_complex {
                simd::blend(&mut sum, 1.0, column, -imaginary[j]);
            }
        }
        if is_complex {
            let mut rotated = scratch(len);
            multiply_by_i(&sum, &mut rotated);
            simd::blend(chunk, 1.0, &rotated, 1.0);
        }
    });
    real
}

/// Makes `vector` a unit vector orthogonal to `basis`, and returns the norm of its part outside `basis`. If that is
/// zero to within rounding, the vector is replaced by a random one and the norm is 0.
pub(crate) fn orthonormalise_vector<T: Real>(
    context: &mut SolverContext<T>,
    basis: MatRef<T>,
    vector: &mut [T],
) -> Result<f64, Failure> {
    let mut norm = normalise(vector);
    let mut retained = f64::from(norm > 0.0);
    for _ in 0..MAX_PASSES {
        if !norm.is_finite() {
            break;
        }
        if retained <= T::EPSILON {
            context.randomise(MatMut::from_column_major_slice_mut(vector, context.order, 1));
            normalise(vector);
            (norm, retained) = (0.0, 1.0);
        }
        // Most overlaps of a new Lanczos vector are below the rounding error of a unit vector.
        project_vector(basis, vector, context.is_complex, T::EPSILON / 2.0);
        let fraction = normalise(vector);
        (norm, retained) = (norm * fraction, retained * fraction);
        if fraction > MIN_RETAINED_NORM {
            return Ok(norm);
        }
    }
    Err(Failure::NotFinite)
}

/// The columns x and i x, for each x with one of these `indices`.
pub(crate) fn expand_complex_vectors<T: Real>(vectors: &Matrix<T>, indices: &[usize]) -> Matrix<T> {
    let mut expanded = Matrix::zeros(vectors.view().nrows(), 2 * indices.len());
    for (rank, &index) in indices.iter().enumerate() {
        expanded.column_mut(2 * rank).copy_from_slice(vectors.column(index));
        multiply_by_i(vectors.column(index), expanded.column_mut(2 * rank + 1));
    }
    expanded
}

pub(crate) fn dot<T: Real>(x: &[T], y: &[T]) -> f64 {
    let parts: Vec<f64> = x
        .par_chunks(ELEMENTWISE_CHUNK_LEN)
        .zip(y.par_chunks(ELEMENTWISE_CHUNK_LEN))
        .map(|(x, y)| simd::dot(x, y))
        .collect();
    parts.iter().sum()
}

pub(crate) fn blend<T: Real>(y: &mut [T], keep: f64, x: &[T], add: f64) {
    y.par_chunks_mut(ELEMENTWISE_CHUNK_LEN)
        .zip(x.par_chunks(ELEMENTWISE_CHUNK_LEN))
        .for_each(|(y, x)| simd::blend(y, keep, x, add));
}

pub(crate) fn normalise<T: Real>(panel: &mut [T]) -> f64 {
    divide_by_norm(dot(panel, panel).sqrt(), panel)
}

pub(crate) fn divide_by_norm<T: Real>(norm: f64, panel: &mut [T]) -> f64 {
    if norm > 0.0 {
        panel.par_chunks_mut(ELEMENTWISE_CHUNK_LEN).for_each(|chunk| simd::scale(chunk, norm.recip()));
    }
    norm
}
