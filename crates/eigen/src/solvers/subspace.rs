//! Chebyshev-filtered subspace iteration (Zhou & Saad 2007). It also refines the other solvers' results.

use asmodel_kernels::{Buffer, Matrix, Real, dense};
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Mat, MatMut, MatRef};

use crate::error::Failure;
use crate::krylov::completeness::{self, CompletenessResult};
use crate::krylov::context::{RitzPairs, SolverContext};
use crate::krylov::filter::Filter;
use crate::krylov::orthonormal::{BLOCK_WIDTH, extend, fill_random_orthonormal};
use crate::solvers::plan::{BasisPlan, guard_vector_count};
use crate::{Phase, SpectralDensity};

/// The maximum amplification of the k-th eigenvalue by one filter.
const MAX_GAIN: f64 = 1e3;
/// The dynamic range of a filtered block, as a fraction of 1 / ε.
const DYNAMIC_RANGE_FRACTION: f64 = 0.01;
/// The solve stops after this many iterations without a smaller residual.
const MAX_STALLED_ITERATIONS: usize = 40;
/// After this many consecutive slow iterations, the number of guard vectors is doubled.
const MAX_SLOW_ITERATIONS: usize = 3;

pub(crate) fn run<T: Real>(
    context: &mut SolverContext<T>,
    density: &SpectralDensity,
    k: usize,
    plan: BasisPlan,
) -> Result<RitzPairs<T>, Failure> {
    let mut basis = Matrix::zeros(context.order, plan.capacity);
    let mut scratch = Buffer::default();
    let size = plan.capacity.min(k + guard_vector_count(k));
    let mut vectors = basis.view_mut().subcols_mut(0, size);
    context.fill_start_block(vectors.rb_mut());
    let points = [density.lower, density.cutoff(size as f64, k), density.eigenvalue(k as f64), density.upper];
    filter_and_orthonormalise(
        context,
        &Filter::design(points, MAX_GAIN, DYNAMIC_RANGE_FRACTION / T::EPSILON),
        vectors,
        0,
        &mut scratch,
    )?;
    refine(context, density, k, basis, size)
}

/// Refines the caller's start vectors, if `k` of them have a residual below the square root of the tolerance.
pub(crate) fn refine_warm_start<T: Real>(
    context: &mut SolverContext<T>,
    density: &SpectralDensity,
    k: usize,
    plan: BasisPlan,
) -> Result<Option<RitzPairs<T>>, Failure> {
    let start_count = context.start_vectors().ncols().min(k + guard_vector_count(k)).min(plan.capacity);
    if start_count < k {
        return Ok(None);
    }
    let (mut basis, mut scratch) = (Matrix::zeros(context.order, plan.capacity), Buffer::default());
    let mut vectors = basis.view_mut().subcols_mut(0, start_count);
    dense::copy(vectors.rb_mut(), context.start_vectors().subcols(0, start_count));
    extend(context, vectors.rb_mut(), 0, &mut scratch)?;
    rayleigh_ritz(context, vectors.rb_mut(), &mut scratch)?;
    let residuals = context.compute_residuals(vectors.rb().subcols(0, k)).1;
    let is_close = residuals.iter().all(|&residual| residual * residual <= context.tolerance);
    is_close.then(|| refine(context, density, k, basis, start_count)).transpose()
}

/// Iterates from the first `start_count` columns of `basis`, which are orthonormal, until `k` pairs have converged
/// and none is missing.
pub(crate) fn refine<T: Real>(
    context: &mut SolverContext<T>,
    density: &SpectralDensity,
    k: usize,
    mut basis: Matrix<T>,
    start_count: usize,
) -> Result<RitzPairs<T>, Failure> {
    let mut size = basis.columns().min(k + guard_vector_count(k));
    let mut scratch = Buffer::default();
    fill_random_orthonormal(
        context,
        basis.view_mut().subcols_mut(0, size),
        start_count.min(size),
        &mut scratch,
    )?;
    let (mut best_residual, mut stalled_iterations, mut slow_iterations, mut margin) =
        (f64::INFINITY, 0, 0, (density.upper - density.lower) / 8.0);
    loop {
        context.statistics.basis = context.statistics.basis.max(size);
        let mut vectors = basis.view_mut().subcols_mut(0, size);
        rayleigh_ritz(context, vectors.rb_mut(), &mut scratch)?;
        context.enter_phase(Phase::Check);
        let (values, residuals) = context.compute_residuals(vectors.rb());
        context.update_tolerance(&values[..k]);
        let tolerance = context.tolerance;
        let max_residual = residuals[..k].iter().copied().fold(0.0, f64::max);
        let mut converged_count =
            residuals[..k].iter().take_while(|&&residual| residual <= tolerance).count();
        context.record_residual(max_residual);
        context.report_progress(converged_count);
        context.statistics.iterations += 1;

        // If copies of the k-th eigenvalue fill the block, its last Ritz value gives no gap, and `margin` is used.
        // The margin shrinks after each slow iteration, since the true gap may be small.
        let last = values[k - 1];
        let spread = last - values[size - 1];
        (margin, slow_iterations) = if max_residual > best_residual / 4.0 {
            (margin / 4.0, slow_iterations + 1)
        } else {
            (margin, 0)
        };
        let cutoff = last - if spread > max_residual.max(tolerance) { spread } else { spread.max(margin) };
        let filter = Filter::design(
            [density.lower, cutoff, last, density.upper],
            MAX_GAIN,
            DYNAMIC_RANGE_FRACTION / T::EPSILON,
        );
        (best_residual, stalled_iterations) = if max_residual < 0.99 * best_residual {
            (max_residual, 0)
        } else {
            (best_residual, stalled_iterations + 1)
        };

        let mut is_complete = false;
        if converged_count == k {
            // An unconverged guard vector can contain part of a missed eigenvector, so it is not deflated.
            let converged_guard_count =
                (k..size).take_while(|&i| residuals[i] <= tolerance.max((last - values[i]) / 4.0)).count();
            let solution = vectors.rb().subcols(0, k + converged_guard_count);
            let completeness =
                completeness::search_complement(context, filter, solution, filter.value(last + tolerance))?;
            is_complete = completeness == CompletenessResult::Complete;
            if let CompletenessResult::Missed(_) = completeness {
                context.statistics.restarts += 1;
                fill_random_orthonormal(context, vectors.rb_mut(), k, &mut scratch)?;
                (converged_count, best_residual) = (k, f64::INFINITY);
            }
        }
        if is_complete || context.should_stop() || stalled_iterations > MAX_STALLED_ITERATIONS {
            return Ok(RitzPairs { values, residuals, basis, is_complete });
        }
        // A cluster that extends past the end of the block converges slowly, so the block is enlarged.
        if slow_iterations >= MAX_SLOW_ITERATIONS {
            let new_size = basis.columns().min(2 * size - k);
            fill_random_orthonormal(context, basis.view_mut().subcols_mut(0, new_size), size, &mut scratch)?;
            (size, slow_iterations) = (new_size, 0);
        }
        filter_and_orthonormalise(
            context,
            &filter,
            basis.view_mut().subcols_mut(0, size),
            converged_count,
            &mut scratch,
        )?;
    }
}

/// Filters the columns from `first` on, and makes them orthonormal again.
pub(crate) fn filter_and_orthonormalise<T: Real>(
    context: &mut SolverContext<T>,
    filter: &Filter,
    mut vectors: MatMut<T>,
    first: usize,
    scratch: &mut Buffer<T>,
) -> Result<(), Failure> {
    context.enter_phase(Phase::Operator);
    context.statistics.degree = filter.degree;
    for start in (first..vectors.ncols()).step_by(BLOCK_WIDTH) {
        let width = BLOCK_WIDTH.min(vectors.ncols() - start);
        let (columns, mut filtered) =
            (vectors.rb_mut().subcols_mut(start, width), scratch.by_rows(context.order, width));
        context.filter(filter, columns.rb(), filtered.rb_mut());
        dense::copy(columns, filtered.rb());
    }
    extend(context, vectors, first, scratch)
}

/// Rotates the orthonormal `vectors` to Ritz vectors, in descending order of value.
pub(crate) fn rayleigh_ritz<T: Real>(
    context: &mut SolverContext<T>,
    vectors: MatMut<T>,
    scratch: &mut Buffer<T>,
) -> Result<(), Failure> {
    let size = vectors.ncols();
    let mut projected = Mat::zeros(size, size);
    project_operator(context, vectors.rb(), 0, projected.as_mut(), None, scratch);
    context.check_cancelled()?;
    let solution = T::symmetric_eigen(projected.as_mut(), size)?;
    context.check_cancelled()?;
    context.enter_phase(Phase::Rotate);
    dense::rotate(vectors, solution.vectors.as_ref());
    Ok(())
}

/// Fills the lower triangle of `projected` = `vectors`ᵀ M `vectors` from row `first` on. The same columns of M
/// `vectors` are written to `saved_products`, if given.
pub(crate) fn project_operator<T: Real>(
    context: &mut SolverContext<T>,
    vectors: MatRef<T>,
    first: usize,
    mut projected: MatMut<T>,
    mut saved_products: Option<MatMut<T>>,
    scratch: &mut Buffer<T>,
) {
    for start in (first..vectors.ncols()).step_by(BLOCK_WIDTH) {
        let width = BLOCK_WIDTH.min(vectors.ncols() - start);
        let mut products = scratch.by_rows(context.order, width);
        context.enter_phase(Phase::Operator);
        context.filter(&Filter::NONE, vectors.subcols(start, width), products.rb_mut());
        if let Some(saved_products) = &mut saved_products {
            dense::copy(saved_products.rb_mut().subcols_mut(start, width), products.rb());
        }
        context.enter_phase(Phase::Project);
        let entries = dense::inner(vectors.subcols(0, start + width), products.rb());
        projected
            .rb_mut()
            .submatrix_mut(start, 0, width, start + width)
            .copy_from(entries.view().transpose());
    }
}
