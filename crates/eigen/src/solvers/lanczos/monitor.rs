//! Convergence monitoring: when to stop extending the Lanczos basis.

use asmodel_kernels::Real;

use crate::krylov::accuracy;
use crate::krylov::context::SolverContext;
use crate::krylov::decomposition::KrylovDecomposition;
use crate::krylov::projection::{Factor, Projection};
use crate::{Phase, SpectralDensity};

/// The fraction of the tolerance that the k-th pair must reach, since adjacent pairs may converge slightly later.
const READY_FRACTION: f64 = 0.8;
/// Steps without a new Ritz value above the damped interval after which none is expected.
const MAX_IDLE_STEPS: usize = 4;
/// Shifts tried in search of the k-th Ritz value. The first few are interpolated, and the rest halve the interval.
const MAX_BISECTION_STEPS: usize = 28;
const INTERPOLATION_STEPS: usize = 4;
/// The fewest steps of inverse iteration, which single out the Ritz vectors nearest a shift.
const MIN_INVERSE_STEPS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ConvergenceStatus {
    Continue,
    /// The k-th pair, the slowest, seems to have converged, or the limit on work is reached.
    Ready,
    /// Fewer than k Ritz values are undamped, and no more are coming.
    Stalled,
}

/// Decides after each step, from a band factorisation, whether to solve the projected eigenproblem.
pub(super) struct ConvergenceMonitor {
    /// The number of steps to skip.
    steps_until_check: usize,
    /// A lower bound on the k-th Ritz value, which never decreases.
    lower_bound: f64,
    undamped: usize,
    idle_steps: usize,
    /// True until the first projected eigenproblem has determined the tolerance.
    updates_tolerance: bool,
}

impl ConvergenceMonitor {
    pub fn new(steps_until_check: usize) -> Self {
        Self {
            steps_until_check,
            lower_bound: f64::NEG_INFINITY,
            undamped: 0,
            idle_steps: 0,
            updates_tolerance: false,
        }
    }

    pub fn first() -> Self {
        Self { updates_tolerance: true, ..Self::new(0) }
    }

    pub fn check_progress<T: Real>(
        &mut self,
        context: &mut SolverContext<T>,
        krylov: &KrylovDecomposition<T>,
        density: &SpectralDensity,
        k: usize,
    ) -> ConvergenceStatus {
        let (projection, filter) = (&krylov.projection, &krylov.filter);
        context.enter_phase(Phase::Project);
        context.report_progress(k * projection.order() / (projection.order() + k / 2).max(2 * k));
        self.steps_until_check = self.steps_until_check.saturating_sub(1);
        if context.should_stop() {
            return ConvergenceStatus::Ready;
        }
        if self.steps_until_check > 0 || projection.order() < k {
            return ConvergenceStatus::Continue;
        }

        let margin = context.tolerance;
        let low = self.lower_bound.max(filter.floor()).max(filter.value(density.lower - margin) - 1.0);
        let factor = projection.factor(low);
        if factor.above() < k {
            self.idle_steps = if factor.above() > self.undamped { 0 } else { self.idle_steps + 1 };
            self.undamped = factor.above();
            // A step raises at most a block of Ritz values past the shift.
            self.steps_until_check = if self.idle_steps == 0 {
                (k - factor.above()) / projection.pending_width().max(1)
            } else {
                0
            };
            return if self.idle_steps < MAX_IDLE_STEPS {
                ConvergenceStatus::Continue
            } else {
                ConvergenceStatus::Stalled
            };
        }
        let (high, is_tight) =
            (filter.value(density.upper + margin), context.tolerance < accuracy::TIGHT_TOLERANCE);
        let (low, factor) = self.bracket_kth_value(projection, k, [low, high], factor, is_tight);
        if self.updates_tolerance {
            context.update_tolerance(&[filter.eigenvalue(low)]);
        }
        let steps = MIN_INVERSE_STEPS.max((2.0 - context.tolerance.max(f64::EPSILON).log10()) as usize);
        let residual = filter.residual(low, projection.residual_near(&factor, steps));
        context.record_residual(residual.min(1.0));
        if residual > READY_FRACTION * context.tolerance {
            ConvergenceStatus::Continue
        } else {
            ConvergenceStatus::Ready
        }
    }

    /// A shift just below the k-th Ritz value and its factor, given bounds on that value and the factor at the lower.
    ///
    /// Inverse iteration leaves components of other Ritz vectors, which can exceed a tight tolerance. If
    /// `is_tight`, the shift is therefore moved into the last tenth of the gap, where each iteration gains a digit.
    fn bracket_kth_value(
        &mut self,
        projection: &Projection,
        k: usize,
        [mut low, mut high]: [f64; 2],
        mut factor: Factor,
        is_tight: bool,
    ) -> (f64, Factor) {
        let (mut above_high, mut in_gap) = (0, None);
        for trials in 0..MAX_BISECTION_STEPS {
            if factor.above() <= k + k / 256 {
                let first = *in_gap.get_or_insert(low);
                if !is_tight || 10.0 * (high - low) <= low - first {
                    break;
                }
            }
            let fraction = match trials < INTERPOLATION_STEPS && in_gap.is_none() {
                true => (factor.above() - k - k / 512) as f64 / (factor.above() - above_high) as f64,
                false => 0.5,
            };
            let middle = (low.asinh() + fraction * (high.asinh() - low.asinh())).sinh();
            let trial = projection.factor(middle);
            if trial.above() >= k {
                (low, factor) = (middle, trial);
            } else {
                (high, above_high) = (middle, trial.above());
            }
        }
        self.lower_bound = in_gap.unwrap_or(low);
        (low, factor)
    }
}
