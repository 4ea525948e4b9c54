//! One eigenpair by the three-term Lanczos recurrence on one vector.
//!
//! Orthogonality is lost only when a pair converges (Paige 1980), and the first pair to converge is the result. So
//! no density estimate, filter or reorthogonalisation is needed, and the number of products is minimal.

use asmodel_kernels::{Buffer, Matrix, Real};
use faer::{Mat, MatRef};

use crate::error::Failure;
use crate::krylov::context::{RitzPairs, SolverContext};
use crate::krylov::filter::Filter;
use crate::krylov::recurrence::Recurrence;
use crate::krylov::vector::{blend, normalise};
use crate::{Operator, Options, Phase};

/// With residual r, the probability of a missed larger eigenvalue at distance d is at most r / d. Converging to
/// this fraction of the tolerance therefore replaces the completeness check.
const TOLERANCE_SAFETY_FACTOR: f64 = 1e-3;
/// The residual estimate stagnates near this multiple of the machine epsilon.
const MIN_RESIDUAL_ULPS: f64 = 30.0;
/// Beyond this many Lanczos vectors, the recurrence is run a second time instead of storing them.
const MAX_STORED_VECTORS: usize = 256;
/// The cost of a product with a single vector, in panel columns, for the comparison with shift-invert.
const SINGLE_PRODUCT_COST: f64 = 8.0;

/// Whether the precision allows [`TOLERANCE_SAFETY_FACTOR`], and the start vector is random.
pub(crate) fn is_applicable<T: Real>(operator: &dyn Operator<T>, options: &Options<T>) -> bool {
    let has_precision =
        T::EPSILON <= f64::EPSILON || options.tolerance * TOLERANCE_SAFETY_FACTOR >= 3.0 * T::EPSILON;
    has_precision && operator.takes_single_vectors() && options.start.is_empty()
}

pub(crate) fn run<T: Real>(context: &mut SolverContext<T>) -> Result<RitzPairs<T>, Failure> {
    let (order, no_vectors) = (context.order, Mat::zeros(context.order, 0));
    let max_vectors =
        context.options.max_memory.map_or(usize::MAX, |bytes| bytes as usize / (2 * order * size_of::<T>()));
    let mut stored = Matrix::zeros(order, max_vectors.clamp(1, MAX_STORED_VECTORS));
    let mut recurrence = Recurrence::<T, 1>::start(context, Filter::NONE, no_vectors.as_ref());
    let mut next_check = 0;
    let (weights, norm, is_complete) = loop {
        let step = recurrence.alphas.len();
        context.enter_phase(Phase::Operator);
        if step < stored.columns() {
            stored.column_mut(step).copy_from_slice(recurrence.current());
        }
        let can_continue = recurrence.advance(context)?;
        context.update_cost_estimate(SINGLE_PRODUCT_COST * step as f64);
        let should_stop = context.should_stop();
        if can_continue && step < next_check && !should_stop {
            continue;
        }
        context.enter_phase(Phase::Project);
        let (value, weights, norm) = compute_largest_pair(&recurrence.alphas, &recurrence.betas)?;
        let residual = (recurrence.betas[step] * weights[step]).abs() / norm.max(f64::MIN_POSITIVE);
        context.update_tolerance(&[value / norm.max(f64::MIN_POSITIVE)]);
        context.record_residual(residual.min(1.0));
        let converged = !can_continue
            || residual <= (TOLERANCE_SAFETY_FACTOR * context.tolerance).max(MIN_RESIDUAL_ULPS * T::EPSILON);
        if converged || should_stop {
            break (weights, norm, converged);
        }
        next_check = step + 1 + step / 40;
    };
    (context.statistics.iterations, context.statistics.basis) =
        (weights.len() as u64, stored.columns().min(weights.len()));
    if !is_complete && context.should_switch_method {
        return Ok(RitzPairs::empty(order));
    }

    context.enter_phase(Phase::Rotate);
    let mut sum = Buffer::zeros(order);
    if weights.len() <= stored.columns() {
        weights
            .iter()
            .enumerate()
            .for_each(|(step, &weight)| blend(&mut sum, 1.0, stored.column(step), weight));
    } else {
        recurrence.rewind(stored.column(0));
        for &weight in &weights {
            blend(&mut sum, 1.0, recurrence.current(), weight);
            recurrence.advance(context)?;
        }
    }
    normalise(&mut sum);
    context.normalise(norm);
    context.enter_phase(Phase::Check);
    let (values, residuals) = context.compute_residuals(MatRef::from_column_major_slice(&sum, order, 1));
    let mut basis = Matrix::zeros(order, 1);
    basis.column_mut(0).copy_from_slice(&sum);
    Ok(RitzPairs { is_complete: is_complete && residuals[0] <= context.tolerance, values, residuals, basis })
}

/// The largest eigenvalue of a tridiagonal matrix, its eigenvector, and the matrix's norm, in linear time.
fn compute_largest_pair(alphas: &[f64], betas: &[f64]) -> Result<(f64, Vec<f64>, f64), Failure> {
    let betas = &betas[..alphas.len() - 1];
    let norm_bound =
        4.0 * alphas.iter().chain(betas).map(|entry| entry.abs()).max_by(f64::total_cmp).unwrap_or(0.0);
    if !norm_bound.is_finite() {
        return Err(Failure::NotFinite);
    }
    if norm_bound == 0.0 {
        return Ok((0.0, vec![1.0], 0.0));
    }
    // The pivots of shift − sign · T, while they are positive.
    let pivots = |shift: f64, sign: f64| {
        let steps = alphas.iter().zip([0.0].iter().chain(betas));
        steps.scan(1.0, move |pivot, (alpha, beta)| {
            *pivot = shift - sign * alpha - beta * (beta / *pivot);
            (*pivot > 0.0).then_some(*pivot)
        })
    };
    let bracket = |sign: f64, bisection_steps: usize| {
        (0..bisection_steps).fold([-norm_bound, norm_bound], |[low, high], _| match low.midpoint(high) {
            middle if pivots(middle, sign).count() == alphas.len() => [low, middle],
            middle => [middle, high],
        })
    };
    let ([value, shift], [negated_smallest, _]) = (bracket(1.0, 54), bracket(-1.0, 16));
    let pivots: Vec<f64> = pivots(shift, 1.0).collect();
    // With positive betas the eigenvector is positive, so ones are a good start for inverse iteration.
    let mut vector = vec![1.0; alphas.len()];
    for _ in 0..3 {
        (1..vector.len()).for_each(|i| vector[i] += betas[i - 1] / pivots[i - 1] * vector[i - 1]);
        vector.iter_mut().zip(&pivots).for_each(|(entry, pivot)| *entry *= norm_bound / pivot);
        (1..vector.len()).rev().for_each(|i| vector[i - 1] += betas[i - 1] / pivots[i - 1] * vector[i]);
        normalise(&mut vector);
    }
    Ok((value, vector, value.max(negated_smallest)))
}
