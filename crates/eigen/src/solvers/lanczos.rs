//! Thick-restart block Lanczos on a polynomial of the operator (Fang & Saad 2012).

mod design;
mod monitor;

use asmodel_kernels::{Buffer, Real};

use self::design::design_filter;
use self::monitor::{ConvergenceMonitor, ConvergenceStatus};
use super::subspace;
use crate::error::Failure;
use crate::krylov::completeness::{self, CompletenessResult};
use crate::krylov::context::{RitzPairs, SolverContext};
use crate::krylov::decomposition::{KrylovDecomposition, RitzEstimates};
use crate::krylov::filter::Filter;
use crate::krylov::projection::Projection;
use crate::solvers::plan::BasisPlan;
use crate::{Phase, SpectralDensity};

/// The filter leaves this many times k eigenvalues undamped, and two blocks more.
const UNDAMPED_FACTOR: f64 = 1.3;
/// Pairs within this multiple of the tolerance go to [`refilter_unconverged`], which is cheaper than another
/// projected eigenproblem.
const MAX_REFILTER_RATIO: f64 = 2.0;
/// Each restart loses a few ulps of orthogonality. After this many restarts, the result is reorthonormalised.
const REORTHONORMALISE_RESTARTS: u64 = 8;

pub(crate) fn run<T: Real>(
    context: &mut SolverContext<T>,
    density: &SpectralDensity,
    k: usize,
    plan: BasisPlan,
) -> Result<RitzPairs<T>, Failure> {
    let mut lanczos = Lanczos::start(context, density, k, plan)?;
    loop {
        let status = lanczos.expand()?;
        let solution = lanczos.solve_projection(status)?;
        if lanczos.context.should_stop() {
            return lanczos.finish(&solution, false);
        }
        if solution.converged < k && !solution.is_stalled {
            if lanczos.restart_if_full(&solution) {
                return lanczos.refine();
            }
            continue;
        }
        match lanczos.search_complement(&solution)? {
            CompletenessResult::Complete if solution.converged == k => {
                return lanczos.finish(&solution, true);
            }
            CompletenessResult::Complete => lanczos.resume(&solution, None)?,
            CompletenessResult::Missed(steps) => lanczos.resume(&solution, Some(steps))?,
            CompletenessResult::Undecided => return lanczos.finish(&solution, false),
        }
    }
}

struct Lanczos<'a, 'e, T> {
    context: &'a mut SolverContext<'e, T>,
    density: &'a SpectralDensity,
    k: usize,
    plan: BasisPlan,
    /// The upper end of the interval that the filter was asked to damp.
    cutoff: f64,
    krylov: KrylovDecomposition<T>,
    monitor: ConvergenceMonitor,
}

/// The solution of the projected eigenproblem.
struct ProjectedSolution<T> {
    estimates: RitzEstimates<T>,
    /// All Ritz pairs, if they may replace the search of the complement.
    all: Option<RitzEstimates<T>>,
    /// The number of leading pairs that have converged.
    converged: usize,
    /// No further pair will converge with the current filter and block.
    is_stalled: bool,
}

impl<'a, 'e, T: Real> Lanczos<'a, 'e, T> {
    fn start(
        context: &'a mut SolverContext<'e, T>,
        density: &'a SpectralDensity,
        k: usize,
        plan: BasisPlan,
    ) -> Result<Self, Failure> {
        let cutoff = density.cutoff(UNDAMPED_FACTOR * k as f64 + 2.0 * plan.block as f64, k);
        let filter = design_filter(context, density, k, plan, cutoff, density.eigenvalue(k as f64));
        let mut krylov = KrylovDecomposition::new(context, plan.capacity, filter);
        krylov.initialise_block(context, plan.block)?;
        Ok(Self { context, density, k, plan, cutoff, krylov, monitor: ConvergenceMonitor::first() })
    }

    /// Takes Lanczos steps until the basis is full or the monitor requests a convergence test.
    fn expand(&mut self) -> Result<ConvergenceStatus, Failure> {
        self.context.statistics.degree = self.krylov.filter.degree;
        let mut status = ConvergenceStatus::Continue;
        while status == ConvergenceStatus::Continue && self.krylov.can_advance() {
            self.krylov.advance(self.context)?;
            status = self.monitor.check_progress(self.context, &self.krylov, self.density, self.k);
        }
        Ok(status)
    }

    /// Solves the projected eigenproblem, with the further pairs that a restart keeps if the basis is full.
    fn solve_projection(&mut self, status: ConvergenceStatus) -> Result<ProjectedSolution<T>, Failure> {
        let (k, filter, block) = (self.k, self.krylov.filter, self.krylov.projection.pending_width());
        let spare_count =
            if self.krylov.can_advance() { 0 } else { self.plan.capacity.saturating_sub(k + 2 * block) };
        let needs_all_pairs = self.krylov.can_bound_missed_weight(self.context, k);
        let estimates = self
            .krylov
            .estimates(self.context, if needs_all_pairs { usize::MAX } else { k + spare_count / 3 })?;
        let (estimates, all) = match needs_all_pairs {
            true => (
                estimates.select(&Vec::from_iter(0..estimates.values.len().min(k + spare_count / 3))),
                Some(estimates),
            ),
            false => (estimates, None),
        };
        let values: Vec<f64> =
            estimates.values.iter().take(k).map(|&value| filter.eigenvalue(value)).collect();
        self.context.update_tolerance(&values);
        let tolerance = self.context.tolerance;
        let target = &estimates.residuals[..k.min(estimates.residuals.len())];
        let worst = target.iter().copied().fold(0.0, f64::max);
        let bound =
            if filter.degree > 1 && worst <= MAX_REFILTER_RATIO * tolerance { worst } else { tolerance };
        let converged = target.iter().take_while(|&&residual| residual <= bound).count();
        let undamped = estimates.values.iter().take(k).take_while(|&&value| value > filter.floor()).count();
        self.context.record_residual(worst);
        let is_stalled = (status == ConvergenceStatus::Stalled || block == 0) && converged == undamped;
        Ok(ProjectedSolution { estimates, all, converged, is_stalled })
    }

    /// Restarts if the basis is full. Returns true if the retained vectors have converged.
    ///
    /// In a cluster narrower than the tolerance, true residuals converge much earlier than the recurrence's
    /// estimates.
    fn restart_if_full(&mut self, solution: &ProjectedSolution<T>) -> bool {
        let Self { context, krylov, k, .. } = self;
        if krylov.can_advance() {
            self.monitor = ConvergenceMonitor::new(
                2 + krylov.projection.order() / krylov.projection.pending_width() / 8,
            );
            return false;
        }
        krylov.restart(context, &solution.estimates);
        self.monitor = ConvergenceMonitor::new(1);
        let measured = context
            .compute_residuals(krylov.basis.view().subcols(0, solution.estimates.values.len().min(*k)))
            .1;
        measured.len() == *k && measured.iter().all(|&residual| residual <= context.tolerance / 2.0)
    }

    /// Searches for a missed eigenvalue above the smallest converged one.
    fn search_complement(&mut self, solution: &ProjectedSolution<T>) -> Result<CompletenessResult, Failure> {
        let (Self { context, krylov, k, .. }, ProjectedSolution { estimates, all, converged, .. }) =
            (self, solution);
        let filter = krylov.filter;
        let threshold = match converged == k {
            true => filter.value(filter.eigenvalue(estimates.values[*k - 1]) + context.tolerance),
            false => 2.0 * filter.floor(),
        };
        if converged == k
            && all.as_ref().is_some_and(|all| krylov.excludes_missed_eigenvalue(all, *k, threshold))
        {
            return Ok(CompletenessResult::Complete);
        }
        completeness::search_complement(
            context,
            filter,
            krylov.deflation_basis(estimates, *converged),
            threshold,
        )
    }

    /// Locks the converged pairs and continues from a new random block.
    ///
    /// A block finds at most as many copies of an eigenvalue as it has columns, so the new block is wider. If
    /// `missed` is `None`, fewer than k eigenvalues lie above the cutoff, and the cutoff is lowered.
    fn resume(&mut self, solution: &ProjectedSolution<T>, missed: Option<usize>) -> Result<(), Failure> {
        let (plan, block) = (self.plan, self.krylov.projection.pending_width());
        self.krylov.lock(self.context, &solution.estimates, solution.converged);
        if missed.is_none() {
            self.lower_cutoff(&solution.estimates.values[..solution.converged]);
        }
        let width = (2 * block).min((plan.capacity - self.k) / 5).max(plan.block);
        self.krylov.append_random_block(self.context, width.min(plan.capacity - solution.converged))?;
        self.context.statistics.restarts += 1;
        self.monitor = ConvergenceMonitor::new(
            missed.unwrap_or(0) + 1 + self.context.statistics.restarts.min(16) as usize,
        );
        Ok(())
    }

    /// Switches to a filter with a lower cutoff. `locked` holds the old filter's values at the locked pairs.
    fn lower_cutoff(&mut self, locked: &[f64]) {
        let old = self.krylov.filter;
        let target = if old.degree > 1 { old.cutoff() } else { self.cutoff };
        self.cutoff = self.density.next_lower_cutoff(target);
        let new = design_filter(self.context, self.density, self.k, self.plan, self.cutoff, target);
        let values: Vec<f64> = locked.iter().map(|&value| new.value(old.eigenvalue(value))).collect();
        (self.krylov.filter, self.krylov.projection) = (new, Projection::diagonal(&values));
    }

    /// Forms the requested Ritz vectors and computes their true residuals.
    fn finish(mut self, solution: &ProjectedSolution<T>, is_complete: bool) -> Result<RitzPairs<T>, Failure> {
        let context = self.context;
        if context.should_switch_method && !is_complete {
            return Ok(RitzPairs::empty(context.order));
        }
        let count = solution.estimates.values.len().min(self.k);
        self.krylov.lock(context, &solution.estimates, count);
        if context.statistics.restarts >= REORTHONORMALISE_RESTARTS {
            self.krylov.reorthonormalise(context, self.plan.block)?;
        }
        context.enter_phase(Phase::Check);
        let (values, residuals) = context.compute_residuals(self.krylov.basis.view().subcols(0, count));
        context.check_cancelled()?;
        context.update_tolerance(&values);
        let mut ritz = RitzPairs { values, residuals, basis: self.krylov.basis, is_complete };
        if is_complete && !refilter_unconverged(context, &self.krylov.filter, &mut ritz)? {
            // The remaining residual comes from the coupling that locking discarded.
            return subspace::refine(context, self.density, self.k, ritz.basis, self.k);
        }
        Ok(ritz)
    }

    /// Continues with subspace iteration from the first k vectors.
    fn refine(self) -> Result<RitzPairs<T>, Failure> {
        subspace::refine(self.context, self.density, self.k, self.krylov.basis, self.k)
    }
}

/// Moves the vectors that exceed the tolerance to the end and filters them again. Returns true if all now meet it.
///
/// The recurrence's residual estimates exclude rounding errors. Those lie mostly in the damped interval, so the
/// filter removes them.
fn refilter_unconverged<T: Real>(
    context: &mut SolverContext<T>,
    filter: &Filter,
    ritz: &mut RitzPairs<T>,
) -> Result<bool, Failure> {
    let (count, tolerance) = (ritz.values.len(), context.tolerance);
    let mut first = count;
    for index in (0..count).rev() {
        if ritz.residuals[index] > tolerance {
            first -= 1;
            ritz.swap(index, first);
        }
    }
    subspace::filter_and_orthonormalise(
        context,
        filter,
        ritz.basis.view_mut().subcols_mut(0, count),
        first,
        &mut Buffer::default(),
    )?;
    context.enter_phase(Phase::Check);
    let (values, residuals) = context.compute_residuals(ritz.basis.view().subcols(first, count - first));
    ritz.values.splice(first.., values);
    ritz.residuals.splice(first.., residuals);
    Ok(ritz.residuals.iter().all(|&residual| residual <= tolerance))
}
