//! Block Gram-Schmidt with Cholesky QR, repeated until a pass has no significant cancellation.

use asmodel_kernels::{Buffer, Real, dense};
use faer::linalg::triangular_inverse::invert_upper_triangular;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, Mat, MatMut, MatRef, Par};

use crate::Phase;
use crate::error::Failure;
use crate::krylov::context::SolverContext;

/// The number of columns that are orthonormalised together.
pub(crate) const BLOCK_WIDTH: usize = 96;
/// The last pass is the one in which every unit column retains this norm ("twice is enough", Parlett 1980).
pub(super) const MIN_RETAINED_NORM: f64 = 0.7;
/// Each pass gains half the digits or replaces a column, so only non-finite input reaches this limit.
pub(super) const MAX_PASSES: usize = 24;

/// Makes `block` orthonormal and orthogonal to the basis whose components `project` removes. Returns the upper
/// triangular R for which the part of the old block outside that basis is the new block times R.
///
/// A column that depends on the others is replaced by a random one, with a zero row in R.
pub(crate) fn orthonormalise<T: Real>(
    context: &mut SolverContext<T>,
    mut block: MatMut<T>,
    project: impl Fn(MatMut<T>),
) -> Result<Mat<f64>, Failure> {
    context.enter_phase(Phase::Orthogonalise);
    let width = block.ncols();
    let mut accumulated_factor = Mat::<f64>::identity(width, width);
    let mut negligible = None;
    let mut projected = false;
    for _ in 0..MAX_PASSES {
        context.check_cancelled()?;
        let gram: Mat<f64> = dense::cast(context.inner_product.inner(block.rb(), block.rb()).view());
        let column_norm = |column: usize| gram[(column, column)].abs().sqrt();
        if !(0..width).all(|column| column_norm(column).is_finite()) {
            break;
        }
        let negligible =
            *negligible.get_or_insert(T::EPSILON * (0..width).map(column_norm).fold(0.0, f64::max));
        let dependent_columns: Vec<usize> = (0..width)
            .filter(|&column| {
                let is_cancelled = projected && column_norm(column) < T::EPSILON.sqrt();
                column_norm(column) == 0.0
                    || is_cancelled
                        && column_norm(column) * accumulated_factor.row(column).norm_l2() <= negligible
            })
            .collect();
        if !dependent_columns.is_empty() {
            for column in dependent_columns {
                context.randomise(block.rb_mut().subcols_mut(column, 1));
                accumulated_factor.row_mut(column).fill(0.0);
            }
            projected = false;
            continue;
        }

        let factor = cholesky(gram.as_ref(), 16.0 * T::EPSILON);
        let mut inverse = Mat::zeros(width, width);
        invert_upper_triangular(inverse.as_mut(), factor.as_ref(), Par::Seq);
        dense::rotate(block.rb_mut(), dense::cast::<f64, T>(inverse.transpose()).transpose());
        let mut product = Mat::zeros(width, width);
        f64::product(product.as_mut(), Accum::Replace, factor.as_ref(), accumulated_factor.as_ref(), 1.0);
        accumulated_factor = product;
        if projected
            && (0..width)
                .all(|column| factor[(column, column)] > MIN_RETAINED_NORM * column_norm(column).max(1.0))
        {
            return Ok(accumulated_factor);
        }
        project(block.rb_mut());
        projected = true;
    }
    Err(Failure::NotFinite)
}

/// Makes the columns of `vectors` from `first` on orthonormal, to each other and to those before.
pub(crate) fn extend<T: Real>(
    context: &mut SolverContext<T>,
    mut vectors: MatMut<T>,
    first: usize,
    scratch: &mut Buffer<T>,
) -> Result<(), Failure> {
    for start in (first..vectors.ncols()).step_by(BLOCK_WIDTH) {
        let width = BLOCK_WIDTH.min(vectors.ncols() - start);
        let mut block = scratch.by_rows(vectors.nrows(), width);
        dense::copy(block.rb_mut(), vectors.rb().subcols(start, width));
        let inner_product = context.inner_product;
        orthonormalise(context, block.rb_mut(), |block| {
            drop(inner_product.project(vectors.rb().subcols(0, start), block))
        })?;
        dense::copy(vectors.rb_mut().subcols_mut(start, width), block.rb());
    }
    Ok(())
}

/// An invertible upper triangular R with RᵀR = `gram`. A column whose relative pivot is below `noise` is only
/// rescaled, so that the next pass can resolve its remainder.
fn cholesky(gram: MatRef<f64>, noise: f64) -> Mat<f64> {
    let width = gram.nrows();
    let mut factor = Mat::<f64>::zeros(width, width);
    let mut is_valid_pivot = vec![false; width];
    for column in 0..width {
        let mut pivot = gram[(column, column)];
        for row in (0..column).filter(|&row| is_valid_pivot[row]) {
            let preceding_entries = factor.col_as_slice(row)[..row].iter().zip(factor.col_as_slice(column));
            let entry = (gram[(row, column)] - preceding_entries.map(|(a, b)| a * b).sum::<f64>())
                / factor[(row, row)];
            factor[(row, column)] = entry;
            pivot -= entry * entry;
        }
        let min_pivot = noise * gram[(column, column)].abs();
        is_valid_pivot[column] = pivot > min_pivot;
        factor[(column, column)] = pivot.abs().max(min_pivot).sqrt();
    }
    factor
}

/// Replaces the columns from `first` on by random orthonormal ones.
pub(crate) fn fill_random_orthonormal<T: Real>(
    context: &mut SolverContext<T>,
    mut vectors: MatMut<T>,
    first: usize,
    scratch: &mut Buffer<T>,
) -> Result<(), Failure> {
    context.randomise(vectors.rb_mut().split_at_col_mut(first).1);
    extend(context, vectors, first, scratch)
}

/// Estimates ‖XᵀX − I‖ from its product with random vectors, in two passes over X.
pub(crate) fn estimate_orthogonality_error<T: Real>(
    context: &mut SolverContext<T>,
    vectors: MatRef<T>,
) -> f64 {
    const PROBE_COUNT: usize = 8;
    let (mut probes, mut combinations) = (Mat::zeros(vectors.ncols(), PROBE_COUNT), Buffer::default());
    let mut combinations = combinations.by_rows(context.order, PROBE_COUNT);
    context.randomise(probes.as_mut());
    dense::multiply(combinations.as_mut(), Accum::Replace, vectors, probes.as_ref(), 1.0);
    let error = context.inner_product.inner(vectors, combinations.as_ref()).view() - &probes;
    // The probes' entries have variance 1/3.
    error.norm_l2().wide() * (3.0 / PROBE_COUNT as f64).sqrt()
}
