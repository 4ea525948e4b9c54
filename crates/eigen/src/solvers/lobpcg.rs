//! LOBPCG (Knyazev 2001) on a window that slides down the spectrum as pairs are locked.
//!
//! The basis is `[locked | X | P | W]` and always orthonormal. The search directions P are orthonormalised in
//! coefficient space (Duersch, Shao, Yang & Gu 2018), which keeps the method stable near convergence.

use asmodel_kernels::{Buffer, Matrix, Real, dense, simd};
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, ColMut, Mat, MatRef};
use rayon::prelude::*;

use crate::error::Failure;
use crate::krylov::context::{RitzPairs, SolverContext};
use crate::krylov::orthonormal::extend;
use crate::solvers::plan::{BasisPlan, guard_vector_count};
use crate::solvers::subspace::{self, project_operator};
use crate::{Phase, SpectralDensity};

/// Pairs lock at this fraction of the tolerance, since the closing Rayleigh-Ritz step mixes their residuals.
const LOCKING_FRACTION: f64 = 0.85;
/// A pair is about to be locked when its residual is within this factor of the locking tolerance.
const NEAR_LOCKING_FACTOR: f64 = 3.0;
/// Iterations between recomputations of the products that the recurrence updates, which accumulate rounding errors.
const REFRESH_INTERVAL: u64 = 16;

pub(crate) fn run<T: Real>(
    context: &mut SolverContext<T>,
    density: &SpectralDensity,
    k: usize,
    plan: BasisPlan,
) -> Result<RitzPairs<T>, Failure> {
    let order = context.order;
    let (mut basis, mut panel) = (Matrix::zeros(order, plan.capacity), Buffer::default());
    context.fill_start_block(basis.view_mut().subcols_mut(0, plan.block));
    extend(context, basis.view_mut().subcols_mut(0, plan.block), 0, &mut panel)?;
    // Columns locked; columns of X; of X, P and W; and the projection of M on X and P.
    let (mut locked, mut window, mut span, mut known_projection) =
        (0, plan.block, plan.block, Mat::<T>::zeros(0, 0));
    // M times X, P and W, preceded by the products of the `newly_locked` vectors.
    let (mut operator_products, mut newly_locked) = (Matrix::zeros(order, 3 * plan.block), 0);
    let mut scratch = Matrix::zeros(order, plan.block);
    context.statistics.basis = plan.capacity;
    loop {
        let (decomposition, rest) = basis.view_mut().split_at_col_mut(locked);
        let mut search = rest.subcols_mut(0, span);
        let mut projected = Mat::zeros(span, span);
        projected
            .submatrix_mut(0, 0, known_projection.nrows(), known_projection.nrows())
            .copy_from(&known_projection);
        let products = operator_products.view_mut().subcols_mut(newly_locked, span);
        project_operator(
            context,
            search.rb(),
            known_projection.nrows(),
            projected.as_mut(),
            Some(products),
            &mut panel,
        );
        context.check_cancelled()?;
        let next_window = plan.block.min(span).min(k + guard_vector_count(k) - locked);
        let (coefficients, next_projection) = compute_next_directions(projected, window, next_window)?;
        context.enter_phase(Phase::Rotate);
        dense::rotate(search.rb_mut(), coefficients.as_ref());
        let shifted = Mat::from_fn(newly_locked + span, coefficients.ncols(), |row, column| {
            row.checked_sub(newly_locked).map_or(T::ZERO, |row| coefficients[(row, column)])
        });
        dense::rotate(operator_products.view_mut().subcols_mut(0, newly_locked + span), shifted.as_ref());
        window = next_window;
        context.update_tolerance(
            &(0..window.min(k - locked)).map(|i| next_projection[(i, i)].wide()).collect::<Vec<_>>(),
        );
        let tolerance = LOCKING_FRACTION * context.tolerance;

        context.enter_phase(Phase::Check);
        let mut residuals = scratch.view_mut().subcols_mut(0, window);
        let residual = |(i, column): (usize, ColMut<T>)| {
            let column = column.try_as_col_major_mut().expect("stored by columns").as_slice_mut();
            column.copy_from_slice(operator_products.column(i));
            let vector = search.rb().col(i).try_as_col_major().expect("stored by columns");
            simd::blend(column, 1.0, vector.as_slice(), -next_projection[(i, i)].wide());
            simd::dot(column, column).sqrt()
        };
        let mut norms: Vec<f64> = residuals.rb_mut().par_col_iter_mut().enumerate().map(residual).collect();
        // A residual's components along the locked vectors come from their errors, which only the final
        // Rayleigh-Ritz step removes. They are subtracted for the pairs that are about to be locked.
        context.enter_phase(Phase::Orthogonalise);
        let near_locking_count =
            norms.iter().take_while(|&&norm| norm <= NEAR_LOCKING_FACTOR * tolerance).count().max(1);
        let locked_components =
            dense::project(decomposition.rb(), residuals.rb_mut().subcols_mut(0, near_locking_count));
        for (norm, locked_components) in norms.iter_mut().zip(locked_components.view().col_iter()) {
            *norm = (norm.powi(2) - locked_components.squared_norm_l2().wide()).max(0.0).sqrt();
        }
        let requested_norms = &norms[..window.min(k - locked)];
        context.record_residual(requested_norms.iter().copied().fold(0.0, f64::max));
        let converged = requested_norms.iter().take_while(|&&norm| norm <= tolerance).count();
        let basis_size = locked + next_projection.nrows();
        if locked + converged == k || context.should_stop() {
            return subspace::refine(context, density, k, basis, locked + window);
        }

        let active: Vec<usize> =
            (0..window).filter(|&i| norms[i] > tolerance).take(plan.capacity - basis_size).collect();
        let end = plan.capacity.min(basis_size + active.len() + converged);
        let mut directions = basis.view_mut().subcols_mut(basis_size, end - basis_size);
        let (mut preconditioned, random_columns) = directions.rb_mut().split_at_col_mut(active.len());
        for (mut column, &source) in preconditioned.rb_mut().col_iter_mut().zip(&active) {
            column.copy_from(residuals.rb().col(source));
        }
        context.enter_phase(Phase::Operator);
        context.precondition(preconditioned);
        // One random vector per locked pair introduces further copies of a repeated eigenvalue.
        context.randomise(random_columns);
        context.statistics.iterations += 1;
        (locked, window, newly_locked) = (locked + converged, window - converged, converged);
        let reused_count = if context.statistics.iterations.is_multiple_of(REFRESH_INTERVAL) {
            0
        } else {
            basis_size - locked
        };
        extend(context, basis.view_mut().subcols_mut(0, end), locked + reused_count, &mut panel)?;
        (span, known_projection) = (
            end - locked,
            next_projection.submatrix(converged, converged, reused_count, reused_count).to_owned(),
        );
        context.report_progress(locked);
    }
}

/// The coefficients of the next X and P, and the projection of M on them.
///
/// P is the part of the old X, the first `old` columns, that lies outside the new X.
fn compute_next_directions<T: Real>(
    mut projected: Mat<T>,
    old: usize,
    new: usize,
) -> Result<(Mat<T>, Mat<T>), Failure> {
    let span = projected.nrows();
    let decomposition = T::symmetric_eigen(projected.as_mut(), span)?;
    let (leading, trailing) = decomposition.vectors.as_ref().split_at_col(new);
    let steps = old.min(span - new);
    let mut coefficients = Mat::zeros(span, new + steps);
    let mut next_projection = Mat::zeros(new + steps, new + steps);
    coefficients.subcols_mut(0, new).copy_from(leading);
    (0..new).for_each(|i| next_projection[(i, i)] = T::of(decomposition.values[i]));
    if steps > 0 {
        let rotation = T::orthonormal_columns(trailing.subrows(0, steps).transpose());
        let rotation: MatRef<T> = rotation.as_ref();
        let scaled =
            Mat::from_fn(span - new, steps, |i, j| T::of(decomposition.values[new + i]) * rotation[(i, j)]);
        T::product(coefficients.subcols_mut(new, steps), Accum::Replace, trailing, rotation, 1.0);
        T::product(
            next_projection.submatrix_mut(new, new, steps, steps),
            Accum::Replace,
            rotation.transpose(),
            scaled.as_ref(),
            1.0,
        );
    }
    Ok((coefficients, next_projection))
}
