//! The choice of the polynomial.

use asmodel_kernels::Real;

use crate::krylov::accuracy;
use crate::krylov::context::SolverContext;
use crate::krylov::filter::Filter;
use crate::solvers::plan::BasisPlan;
use crate::{Solver, SpectralDensity};

/// Rounding errors, relative to the k-th value, may reach this multiple of the tolerance; a last filtering removes them.
const MAX_ROUNDING_RATIO: f64 = 1.25;
/// A tolerance derived from the density estimate may shrink to this fraction once the eigenvalues are known.
const TOLERANCE_SAFETY_FACTOR: f64 = 0.1;
/// The limit on rounding errors at any tolerance. Larger ones would make the Ritz values inaccurate.
const MAX_ROUNDING_ERROR: f64 = 1e-3;
/// No filter resolves a gap narrower than this fraction of the tolerance.
const MIN_GAP_FRACTION: f64 = 0.02;
/// The minimum gain at the k-th eigenvalue, if the degree is limited.
const MIN_GAIN: f64 = 10.0;

/// The filter that balances products with the operator against the dense work that they save.
pub(super) fn design_filter<T: Real>(
    context: &SolverContext<T>,
    density: &SpectralDensity,
    k: usize,
    plan: BasisPlan,
    cutoff: f64,
    target: f64,
) -> Filter {
    if plan.solver == Solver::PlainLanczos {
        return Filter::shift(density.lower);
    }
    let dense_cost_ratio =
        (context.order * (k + 8 * plan.block)) as f64 / context.operator.cost().max(1) as f64;
    // A fit to the fastest gains measured on interaction networks; the optimum is broad.
    let gain = 4.0 + 3.0 * dense_cost_ratio.sqrt();
    // At a tight tolerance, a larger gain saves blocks. For a small k, those blocks are most of the basis.
    let extra_exponent = plan.block as f64 / (plan.block + k / 4) as f64;
    let gain =
        if context.tolerance < accuracy::TIGHT_TOLERANCE { gain.powf(1.0 + extra_exponent) } else { gain };
    let tolerance = if context.options.tolerance > 0.0 {
        context.tolerance
    } else {
        context.tolerance * TOLERANCE_SAFETY_FACTOR
    };
    Filter::design_with_min_gain(
        [density.lower, cutoff.min(target - MIN_GAP_FRACTION * context.tolerance), target, density.upper],
        [MIN_GAIN.min(gain), gain],
        MAX_ROUNDING_RATIO * tolerance.min(MAX_ROUNDING_ERROR) / T::EPSILON,
    )
}
