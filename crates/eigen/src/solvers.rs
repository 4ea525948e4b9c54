//! The algorithms. Each runs as it is told: [`crate::strategy`] decides which to run, and what follows a failure.

pub mod band_pass;
pub mod dense;
mod lanczos;
mod lobpcg;
pub mod plan;
pub mod restarted;
pub mod shift_invert;
mod single_vector;
mod subspace;
pub mod user_inverse;

use asmodel_kernels::Real;

use self::plan::BasisPlan;
pub(crate) use self::single_vector::is_applicable as is_single_vector_applicable;
use crate::error::Failure;
use crate::krylov::context::{RitzPairs, SolverContext};
use crate::krylov::orthonormal::estimate_orthogonality_error;
use crate::{Eigenpairs, Error, Phase, Solver, SpectralDensity, Statistics};

/// How one method ended.
pub(crate) enum Outcome<T> {
    /// All requested pairs converged and passed the completeness check.
    Converged(Eigenpairs<T>),
    /// The method reached its limit or stagnated, with these leading pairs converged.
    Unconverged(Eigenpairs<T>),
    /// The method stopped because shift-invert is estimated to be faster.
    Switched(Statistics),
    /// No stable factorisation was found.
    Unstable(Statistics),
}

impl<T: Real> Eigenpairs<T> {
    /// Converged if no residual exceeds `tolerance`. Otherwise the leading pairs that meet it are kept.
    pub(crate) fn into_outcome(mut self, tolerance: f64) -> Outcome<T> {
        let Some(count) =
            self.residuals.iter().position(|&residual| residual.is_nan() || residual > tolerance)
        else {
            return Outcome::Converged(self);
        };
        self.truncate(count);
        Outcome::Unconverged(self)
    }
}

impl<T: Real> Outcome<T> {
    /// The result of the last method for `requested` pairs.
    pub fn into_result(self, requested: usize) -> Result<Eigenpairs<T>, Error<T>> {
        match self {
            Self::Converged(pairs) => Ok(pairs),
            Self::Unconverged(partial) => Err(Error::Unconverged { requested, partial: Box::new(partial) }),
            Self::Unstable(_) => Err(Error::Unstable),
            Self::Switched(_) => unreachable!("shift-invert follows every method that may switch"),
        }
    }

    /// The number of pairs that converged or are listed as unconverged.
    pub fn pair_count(&self) -> usize {
        let (Self::Converged(pairs) | Self::Unconverged(pairs)) = self else { return 0 };
        pairs.values.len() + pairs.statistics.unconverged.len()
    }

    /// The same outcome with vectors in another precision.
    pub fn cast<To: Real>(self) -> Outcome<To> {
        match self {
            Self::Converged(pairs) => Outcome::Converged(pairs.cast()),
            Self::Unconverged(pairs) => Outcome::Unconverged(pairs.cast()),
            Self::Switched(statistics) => Outcome::Switched(statistics),
            Self::Unstable(statistics) => Outcome::Unstable(statistics),
        }
    }

    pub fn statistics_mut(&mut self) -> &mut Statistics {
        match self {
            Self::Converged(pairs) | Self::Unconverged(pairs) => &mut pairs.statistics,
            Self::Switched(statistics) | Self::Unstable(statistics) => statistics,
        }
    }
}

/// Computes the largest eigenpair of the context's operator by the scalar Lanczos recurrence.
pub(crate) fn run_single_vector<T: Real>(
    context: &mut SolverContext<T>,
    solver: Solver,
) -> Result<Outcome<T>, Failure> {
    context.statistics.solver = solver;
    let ritz = single_vector::run(context)?;
    build_outcome(context, ritz)
}

/// Computes the largest eigenpairs of the context's operator with the solver of `plan`.
pub(crate) fn run_block<T: Real>(
    context: &mut SolverContext<T>,
    plan: BasisPlan,
) -> Result<Outcome<T>, Failure> {
    context.statistics.solver = plan.solver;
    let k = context.requested_count;
    let ritz = if plan.solver == Solver::Dense { dense::run(context, k) } else { iterate(context, k, plan) }?;
    build_outcome(context, ritz)
}

fn iterate<T: Real>(
    context: &mut SolverContext<T>,
    k: usize,
    plan: BasisPlan,
) -> Result<RitzPairs<T>, Failure> {
    let mut density = SpectralDensity::estimate(context, k + plan.block)?;
    density.rescale(context.normalise(density.norm()));
    context.switch_test = context.switch_test.filter(|_| density.is_near_spectrum_end(k));
    context.update_tolerance(&[density.eigenvalue(k as f64)]);
    if plan.solver != Solver::Lobpcg
        && let Some(ritz) = subspace::refine_warm_start(context, &density, k, plan)?
    {
        return Ok(ritz);
    }
    match plan.solver {
        _ if context.should_switch_method => Ok(RitzPairs::empty(context.order)),
        Solver::Lobpcg => lobpcg::run(context, &density, k, plan),
        Solver::Chebyshev => subspace::run(context, &density, k, plan),
        _ => lanczos::run(context, &density, k, plan),
    }
}

/// Keeps the leading pairs that meet the tolerance, sorted and in the scale of the caller's operator.
fn build_outcome<T: Real>(
    context: &mut SolverContext<T>,
    mut ritz: RitzPairs<T>,
) -> Result<Outcome<T>, Failure> {
    context.check_cancelled()?;
    context.enter_phase(Phase::Check);
    if context.should_switch_method && !ritz.is_complete {
        return Ok(Outcome::Switched(std::mem::take(&mut context.statistics)));
    }
    let k = context.requested_count;
    let count = ritz.residuals.iter().take(k).take_while(|&&residual| residual <= context.tolerance).count();
    // Selection sort, since few pairs are out of order and each swap moves two vectors.
    for first in 0..count {
        let larger =
            |best: usize, index: usize| if ritz.values[index] > ritz.values[best] { index } else { best };
        ritz.swap(first, (first..count).fold(first, larger));
    }
    let RitzPairs { mut values, mut residuals, basis: mut vectors, is_complete } = ritz;
    values.iter_mut().for_each(|value| *value /= context.gain);
    let unconverged = values.iter().zip(&residuals).take(k).skip(count);
    context.statistics.unconverged = unconverged.map(|(&value, &residual)| [value, residual]).collect();
    context.statistics.tolerance = context.tolerance;
    values.truncate(count);
    residuals.truncate(count);
    vectors.truncate(count);
    context.statistics.orthogonality = estimate_orthogonality_error(context, vectors.view());
    context.enter_phase(Phase::Check);
    context.report_progress(count);

    let pairs =
        Eigenpairs { values, vectors, residuals, statistics: std::mem::take(&mut context.statistics) };
    Ok(if is_complete && count == k { Outcome::Converged(pairs) } else { Outcome::Unconverged(pairs) })
}
