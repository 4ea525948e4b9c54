//! Thick-restart Lanczos on single vectors (Wu & Simon 2000), which takes the fewest products.
//!
//! It serves operators whose products dominate the time: callbacks and the caller's own inverses. It is also the
//! fastest for a few pairs at full precision, and finds both ends of the spectrum in one run. One start vector gives
//! one copy of each eigenvalue, so a search of the complement follows, and each eigenvalue that it detects starts
//! another run.

use asmodel_kernels::Real;

use crate::error::Failure;
use crate::krylov::accuracy;
use crate::krylov::completeness::{CompletenessResult, search_complement_with_one_probe};
use crate::krylov::context::SolverContext;
use crate::krylov::decomposition::{KrylovDecomposition, RitzEstimates};
use crate::krylov::filter::Filter;
use crate::krylov::projection::Projection;
use crate::krylov::vector::expand_complex_vectors;
use crate::problem::operators::Operators;
use crate::solvers::Outcome;
use crate::{Eigenpairs, Options, Phase, Solver, Statistics, Which};

/// The basis holds 2 k vectors plus this many.
const EXTRA_VECTORS: usize = 30;
/// The estimated residuals must reach this fraction of the tolerance, since they exclude rounding errors.
const TOLERANCE_SAFETY_FACTOR: f64 = 0.25;

/// The number of vectors that a solve for `k` pairs holds.
pub(crate) fn vector_count(k: usize) -> usize {
    2 * k + EXTRA_VECTORS
}

/// As [`run`], with residuals that are measured on the vectors.
///
/// If the operator `is_complex`, half of the requested pairs are computed as complex ones, and each gives two real pairs.
pub(crate) fn run_and_verify<T: Real>(
    context: &mut SolverContext<T>,
    which: Which,
    is_complex: bool,
) -> Result<Outcome<T>, Failure> {
    if is_complex && context.uses_vector_kernels(1) && context.requested_count.is_multiple_of(2) {
        (context.is_complex, context.dimension, context.requested_count) =
            (true, context.order / 2, context.requested_count / 2);
    }
    let mut outcome = run_and_measure(context, which)?;
    if context.is_complex
        && let Outcome::Converged(pairs) | Outcome::Unconverged(pairs) = &mut outcome
    {
        pairs.vectors = expand_complex_vectors(&pairs.vectors, &Vec::from_iter(0..pairs.values.len()));
        for array in [&mut pairs.values, &mut pairs.residuals] {
            *array = array.iter().flat_map(|&value| [value; 2]).collect();
        }
    }
    Ok(outcome)
}

fn run_and_measure<T: Real>(context: &mut SolverContext<T>, which: Which) -> Result<Outcome<T>, Failure> {
    let outcome = run(context, which, accuracy::min_tolerance::<T>().max(context.noise_floor))?;
    let Outcome::Converged(mut pairs) = outcome else { return Ok(outcome) };
    if which == Which::BothEnds {
        let count = pairs.values.len();
        let indices: Vec<usize> = (0..count).step_by(2).chain((1..count).step_by(2)).collect();
        pairs = Eigenpairs::gather(
            context.order,
            indices.iter().map(|&index| (&pairs, index)),
            pairs.statistics.clone(),
        );
    }
    let (norm, tolerance) = (pairs.statistics.norm, pairs.statistics.tolerance);
    let operators = Operators { matrix: context.operator, inner_product: context.inner_product };
    operators.update_residuals(&mut pairs, [norm, 1.0], context.options)?;
    Ok(pairs.into_outcome(tolerance))
}

/// The eigenpairs of the context's operator that `which` selects. The residuals are the recurrence's estimates, and
/// need not be below `min_tolerance` times the norm.
pub(crate) fn run<T: Real>(
    context: &mut SolverContext<T>,
    which: Which,
    min_tolerance: f64,
) -> Result<Outcome<T>, Failure> {
    let k = context.requested_count;
    let capacity = vector_count(k).min(context.dimension);
    let mut krylov = KrylovDecomposition::new(context, capacity, Filter::NONE);
    krylov.initialise_block(context, 1)?;
    let (mut steps_until_test, mut norm) = (k, 0.0);
    loop {
        krylov.advance(context)?;
        steps_until_test = steps_until_test.saturating_sub(1);
        let should_stop = context.should_stop();
        if steps_until_test > 0 && krylov.can_advance() && !should_stop {
            continue;
        }
        let all = krylov.estimates(context, usize::MAX)?;
        let ranked = rank_pairs(&all, which);
        norm = all.values.iter().fold(norm, |norm: f64, value| value.abs().max(norm));
        let requested = all.select(&ranked[..k.min(ranked.len())]);
        let tolerances: Vec<f64> = requested
            .values
            .iter()
            .map(|&value| choose_tolerance(context.options, value, norm).max(min_tolerance * norm))
            .collect();
        let ratios = || {
            requested
                .residuals
                .iter()
                .zip(&tolerances)
                .map(|(residual, tolerance)| residual / (TOLERANCE_SAFETY_FACTOR * tolerance))
        };
        let converged_count = ratios().take_while(|&ratio| ratio <= 1.0).count();
        let unit = norm.max(f64::MIN_POSITIVE);
        context.record_residual(requested.residuals.iter().copied().fold(0.0, f64::max) / unit);
        context.report_progress(converged_count);

        let mut completeness = CompletenessResult::Undecided;
        let is_converged = converged_count == k && steps_until_test == 0;
        if is_converged || krylov.projection.pending_width() == 0 || should_stop {
            let limits = compute_limits(&requested.values, &tolerances, which);
            let deflated = select_for_deflation(&all, &ranked, &tolerances, limits);
            krylov.lock(context, &all.select(&deflated), deflated.len());
            if is_converged || !should_stop {
                let vectors = krylov.basis.view().subcols(0, deflated.len());
                completeness = search_complement_with_one_probe(context, vectors, limits)?;
            }
        }
        if completeness == CompletenessResult::Complete || context.should_stop() {
            let is_complete = completeness == CompletenessResult::Complete;
            krylov.basis.truncate(requested.values.len());
            context.enter_phase(Phase::Check);
            let statistics = Statistics {
                solver: Solver::PlainLanczos,
                norm,
                tolerance: tolerances.iter().copied().fold(0.0, f64::max) / unit,
                ..std::mem::take(&mut context.statistics)
            };
            let residuals = requested.residuals.iter().map(|residual| residual / unit).collect();
            let mut pairs =
                Eigenpairs { values: requested.values, vectors: krylov.basis, residuals, statistics };
            pairs.truncate(converged_count);
            return Ok(if is_complete { Outcome::Converged(pairs) } else { Outcome::Unconverged(pairs) });
        }
        if let CompletenessResult::Missed(steps) = completeness {
            krylov.projection = Projection::diagonal(&requested.values);
            krylov.append_random_block(context, 1)?;
            context.statistics.restarts += 1;
            // The missed eigenvalue needs about as many steps to appear among the Ritz values.
            steps_until_test = 2 * steps + 2;
            continue;
        }
        // A test costs a dense eigendecomposition, so tests are rare while the residuals are large.
        let digits_left = ratios().fold(1.0, f64::max).log10();
        steps_until_test = steps_until_test.max(1 + (digits_left * (ranked.len() as f64 / 40.0)) as usize);
        if !krylov.can_advance() {
            let retained_count = (k + (capacity - k) * 2 / 5).min(capacity - 2);
            krylov.restart(context, &all.select(&ranked[..retained_count]));
        }
    }
}

/// The requested pairs, which have the `tolerances`, and then the others that the search of the complement may exclude.
///
/// Excluding a Ritz pair with residual r, at distance d inside `limits`, moves a missed eigenvalue inwards by at most
/// r² / d. An unconverged pair could therefore hide a copy that rounding errors have begun to bring into the basis.
fn select_for_deflation<T: Real>(
    all: &RitzEstimates<T>,
    ranked: &[usize],
    tolerances: &[f64],
    [lower, upper]: [f64; 2],
) -> Vec<usize> {
    let (requested, others) = ranked.split_at(tolerances.len());
    let is_safe = |&&index: &&usize| {
        let distance = (all.values[index] - lower).min(upper - all.values[index]);
        all.residuals[index].powi(2) <= tolerances[tolerances.len() - 1] * distance
    };
    requested.iter().chain(others.iter().filter(is_safe)).copied().collect()
}

/// The absolute residual for the eigenvalue `value` of an operator of this `norm`.
fn choose_tolerance<T: Real>(options: &Options<T>, value: f64, norm: f64) -> f64 {
    let tolerance = match options.tolerance {
        0.0 => options.relative_error.max(accuracy::min_tolerance::<T>()) * value.abs(),
        tolerance => tolerance * norm,
    };
    tolerance.max(f64::MIN_POSITIVE.sqrt())
}

/// The indices of the pairs in the order of `which`. For both ends they alternate, from the largest.
fn rank_pairs<T: Real>(all: &RitzEstimates<T>, which: Which) -> Vec<usize> {
    let count = all.values.len();
    match which {
        Which::Largest => (0..count).collect(),
        Which::Smallest => (0..count).rev().collect(),
        Which::BothEnds => {
            (0..count).map(|rank| if rank % 2 == 0 { rank / 2 } else { count - 1 - rank / 2 }).collect()
        }
        _ => all.indices_by_magnitude(),
    }
}

/// The interval that contains all other eigenvalues, if the ranked `values` are the requested ones.
fn compute_limits(values: &[f64], tolerances: &[f64], which: Which) -> [f64; 2] {
    let last = values.len() - 1;
    let (lower, upper) =
        (|index: usize| values[index] - tolerances[index], |index: usize| values[index] + tolerances[index]);
    match which {
        Which::Smallest => [lower(last), f64::INFINITY],
        Which::BothEnds if last > 0 => [lower((last - 1) | 1), upper(last & !1)],
        Which::Largest | Which::BothEnds => [f64::NEG_INFINITY, upper(last)],
        _ => [-1.0, 1.0].map(|sign| sign * (values[last].abs() + tolerances[last])),
    }
}
