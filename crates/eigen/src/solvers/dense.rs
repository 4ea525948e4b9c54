//! Dense eigendecomposition of the explicit matrix. It needs no completeness check.

use asmodel_kernels::{Matrix, Real};
use faer::Mat;

use super::Outcome;
use crate::error::Failure;
use crate::krylov::context::{RitzPairs, SolverContext};
use crate::krylov::filter::Filter;
use crate::krylov::orthonormal::{BLOCK_WIDTH, estimate_orthogonality_error};
use crate::{Eigenpairs, Phase, Solver, Statistics};

/// The `k` largest eigenpairs.
pub(crate) fn run<T: Real>(context: &mut SolverContext<T>, k: usize) -> Result<RitzPairs<T>, Failure> {
    decompose(context, k, |_| (0..k).collect())
}

/// The eigenpairs that `select` chooses from all eigenvalues, which it gets in descending order.
pub(crate) fn run_selected<T: Real>(
    context: &mut SolverContext<T>,
    select: impl Fn(&[f64]) -> Vec<usize>,
) -> Result<Outcome<T>, Failure> {
    let RitzPairs { mut values, residuals, basis: mut vectors, .. } =
        decompose(context, context.order, select)?;
    values.iter_mut().for_each(|value| *value /= context.gain);
    vectors.truncate(values.len());
    let orthogonality = estimate_orthogonality_error(context, vectors.view());
    context.check_cancelled()?;
    context.enter_phase(Phase::Check);
    let tolerance = context.tolerance;
    let statistics = Statistics {
        solver: Solver::Dense,
        orthogonality,
        tolerance,
        ..std::mem::take(&mut context.statistics)
    };
    Ok(Eigenpairs { values, vectors, residuals, statistics }.into_outcome(tolerance))
}

fn decompose<T: Real>(
    context: &mut SolverContext<T>,
    count: usize,
    select: impl Fn(&[f64]) -> Vec<usize>,
) -> Result<RitzPairs<T>, Failure> {
    let order = context.order;
    context.enter_phase(Phase::Operator);
    let mut matrix = Matrix::zeros(order, order);
    for first in (0..order).step_by(BLOCK_WIDTH) {
        let width = BLOCK_WIDTH.min(order - first);
        let unit_vectors = Mat::from_fn(order, width, |row, column| T::of(f64::from(row == first + column)));
        context.filter(&Filter::NONE, unit_vectors.as_ref(), matrix.view_mut().subcols_mut(first, width));
    }

    context.check_cancelled()?;
    context.enter_phase(Phase::Project);
    let decomposition = T::symmetric_eigen(matrix.view_mut(), count)?;
    context.normalise(decomposition.norm);
    let selected = select(&decomposition.values);
    for (column, &index) in selected.iter().enumerate() {
        matrix.column_mut(column).copy_from_slice(decomposition.vectors.col_as_slice(index));
    }

    context.enter_phase(Phase::Check);
    let (values, residuals) = context.compute_residuals(matrix.view().subcols(0, selected.len()));
    context.update_tolerance(&values);
    context.record_residual(residuals.iter().copied().fold(0.0, f64::max));
    (context.statistics.iterations, context.statistics.basis, context.statistics.proven) = (1, order, true);
    Ok(RitzPairs { values, residuals, basis: matrix, is_complete: true })
}
