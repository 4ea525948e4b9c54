//! The probabilistic completeness check: a Lanczos search of the orthogonal complement for a missed eigenvalue.

use asmodel_kernels::Real;
use faer::MatRef;

use crate::Phase;
use crate::error::Failure;
use crate::krylov::context::SolverContext;
use crate::krylov::filter::Filter;
use crate::krylov::recurrence::Recurrence;

/// The number of random start vectors of the search.
pub(crate) const PROBE_COUNT: usize = 8;
/// An eigenvector's weight in eight random vectors is below 1 / (50 · order) with a probability of about 2e-6.
pub(crate) const MIN_WEIGHT_DIVISOR: f64 = 50.0;

/// The result of [`search_complement`].
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CompletenessResult {
    /// No eigenvalue exceeds the threshold.
    Complete,
    /// An eigenvalue exceeds the threshold. Detecting it took this many steps.
    Missed(usize),
    /// The limit on products was reached first.
    Undecided,
}

/// Looks for a value of `filter` above `threshold` in the orthogonal complement of `converged`.
///
/// Let pⱼ be the orthonormal polynomials of the Lanczos recurrence. A sign change in pⱼ(threshold) proves that such
/// a value exists. Until then, the start vectors' weight above the threshold is at most 1 / Σ pⱼ(threshold)², so
/// the search ends when that bound is below the minimum weight of one eigenvector.
pub(crate) fn search_complement<T: Real>(
    context: &mut SolverContext<T>,
    filter: Filter,
    converged: MatRef<T>,
    threshold: f64,
) -> Result<CompletenessResult, Failure> {
    search::<T, PROBE_COUNT>(context, filter, converged, [f64::NEG_INFINITY, threshold], MIN_WEIGHT_DIVISOR)
}

/// As [`search_complement`] with one random vector, for eigenvalues of the operator outside `limits`.
pub(crate) fn search_complement_with_one_probe<T: Real>(
    context: &mut SolverContext<T>,
    converged: MatRef<T>,
    limits: [f64; 2],
) -> Result<CompletenessResult, Failure> {
    /// An eigenvector's weight in one random vector is below 1 / (this · order) with a probability of about 1e-4.
    const DIVISOR: f64 = 1e8;
    match context.operator.takes_single_vectors() {
        true => search::<T, 1>(context, Filter::NONE, converged, limits, DIVISOR),
        false => search::<T, PROBE_COUNT>(context, Filter::NONE, converged, limits, MIN_WEIGHT_DIVISOR),
    }
}

fn search<T: Real, const WIDTH: usize>(
    context: &mut SolverContext<T>,
    filter: Filter,
    converged: MatRef<T>,
    limits: [f64; 2],
    divisor: f64,
) -> Result<CompletenessResult, Failure> {
    context.enter_phase(Phase::Check);
    let dimension = context.dimension - converged.ncols();
    if dimension == 0 {
        return Ok(CompletenessResult::Complete);
    }
    let mut recurrence = Recurrence::<T, WIDTH>::start(context, filter, converged);
    // For each open limit: its sign, the limit, the last two polynomials' values, and the sum of their squares.
    let sides = [-1.0, 1.0].into_iter().zip(limits).filter(|(sign, limit)| sign * limit < f64::INFINITY);
    let mut sides: Vec<_> = sides.map(|(sign, limit)| (sign, limit, [0.0, 1.0], 1.0)).collect();
    while !context.should_stop() {
        let (step, coupling) = (recurrence.alphas.len(), recurrence.betas.last().copied().unwrap_or(0.0));
        let can_continue = recurrence.advance(context)?;
        for (sign, limit, [previous, current], sum_of_squares) in &mut sides {
            let next = *sign * (*limit - recurrence.alphas[step]) * *current - coupling * *previous;
            if next <= 0.0 {
                return Ok(CompletenessResult::Missed(step + 1));
            }
            (*previous, *current) = (*current, next / recurrence.betas[step]);
            *sum_of_squares += *current * *current;
        }
        sides.retain(|side| side.3 <= divisor * dimension as f64);
        if !can_continue || sides.is_empty() {
            return Ok(CompletenessResult::Complete);
        }
    }
    Ok(CompletenessResult::Undecided)
}
