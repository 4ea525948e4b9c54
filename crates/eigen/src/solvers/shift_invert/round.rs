//! One run of block Lanczos on the inverse, from a new start block until it has pairs to lock.

use asmodel_kernels::{Buffer, Matrix};

use super::target::Target;
use crate::Options;
use crate::error::Failure;
use crate::krylov::accuracy;
use crate::krylov::context::SolverContext;
use crate::krylov::decomposition::{KrylovDecomposition, RitzEstimates};
use crate::krylov::filter::Filter;
use crate::solvers::subspace::filter_and_orthonormalise;

/// Pairs within this factor of the largest θ can be computed to full precision in the same round.
const MAX_THETA_RATIO: f64 = 400.0;
/// An eigenvalue below this fraction of its distance from the shift cancels digits in σ + 1 / θ.
const CANCELLATION_THRESHOLD: f64 = 1e-3;
/// The error of each θ relative to the largest. faer's divide and conquer merges values that are closer.
const PROJECTED_ERROR: f64 = 8.0 * f64::EPSILON;
/// The shift is moved if the requested eigenvalues span less than this fraction of their distance from it.
const MIN_RELATIVE_SPAN: f64 = 0.25;
/// The shift is not moved once the residuals are within this factor of their tolerance.
const MIN_EXCESS_TO_MOVE: f64 = 1e3;
/// The smallest residual relative to θ. It limits the digits of an eigenvalue far from the shift.
const MIN_RELATIVE_RESIDUAL: f64 = 80.0 * f64::EPSILON;
/// Few rounds converge before the basis holds this many vectors for each requested pair, plus [`ONSET_BLOCKS`] blocks.
const ONSET_PER_PAIR: f64 = 2.4;
const ONSET_BLOCKS: usize = 6;
/// Convergence accelerates, so the next test comes after this fraction of the extrapolated number of steps.
const EXTRAPOLATION_FRACTION: f64 = 0.6;

/// The parameters of a round.
pub(super) struct Round {
    pub target: Target,
    pub shift: f64,
    /// The shift is outside the spectrum, and may be moved towards it.
    pub is_shift_movable: bool,
    /// B is singular or ill-conditioned, so its inner product does not bound every component of a Ritz vector.
    pub needs_purification: bool,
    pub count: usize,
    pub block_width: usize,
    pub capacity: usize,
    pub unlocked_dimension: usize,
}

pub(super) enum RoundOutcome {
    Converged {
        values: Vec<f64>,
        vectors: Matrix<f64>,
        /// An estimate of the next eigenvalue in rank.
        next: Option<f64>,
        /// The recurrence shows that, with high probability, no better eigenvalue was missed.
        excludes_missed: bool,
    },
    /// The first eigenvalue is about `value`, and a shift at `distance` from it would converge faster.
    MoveShift { value: f64, distance: f64 },
    /// The limit on products was reached, with these estimates of values and relative residuals.
    Stopped(Vec<[f64; 2]>),
}

/// The residual under the inverse, relative to θ = 1 / (`value` − `shift`), that makes `value` accurate.
///
/// It also bounds the residual on the pencil, relative to the norm of the shifted matrix.
pub(super) fn required_tolerance(options: &Options<f64>, value: f64, shift: f64) -> f64 {
    if options.tolerance > 0.0 {
        return (options.tolerance / 4.0).min(1e-4);
    }
    (options.relative_error * (value / (value - shift)).abs().min(1.0)).max(MIN_RELATIVE_RESIDUAL)
}

impl Round {
    pub fn run(&self, context: &mut SolverContext<f64>) -> Result<RoundOutcome, Failure> {
        let mut krylov = KrylovDecomposition::new(context, self.capacity, Filter::NONE);
        krylov.initialise_block(context, self.block_width)?;
        if self.needs_purification {
            // The recurrence amplifies components in the null space of B, so the start block must have none.
            let block = krylov.basis.view_mut().subcols_mut(0, self.block_width);
            filter_and_orthonormalise(context, &Filter::NONE, block, 0, &mut Buffer::default())?;
        }
        let (mut next_test, mut last_test) = (2 * self.block_width, (0, 0.0));
        loop {
            krylov.advance(context)?;
            let order = krylov.projection.order();
            if order < next_test && krylov.can_advance() {
                continue;
            }
            let all = krylov.estimates(context, order)?;
            let ranked = self.rank_pairs(&all);
            let requested = &ranked[..self.count.min(ranked.len())];
            let excess =
                requested.iter().map(|&index| self.residual_ratio(context, &all, index)).fold(0.0, f64::max);
            next_test =
                self.schedule_test(std::mem::replace(&mut last_test, (order, excess)), (order, excess));
            // Orthogonalising order² / n more vectors of length n costs a fraction of one more test.
            next_test = next_test.max(order + order * order / context.order);
            let estimate = |&index: &usize| {
                [self.eigenvalue(&all, index), all.residuals[index] / all.values[index].abs()]
            };
            context.record_residual(
                requested.iter().map(|index| estimate(index)[1]).fold(0.0, f64::max).min(1.0),
            );

            let is_exhausted = krylov.projection.pending_width() == 0;
            let converged = match self.find_dominant_pairs(context, &all, requested) {
                Some((dominant, has_converged)) => has_converged.then_some(dominant),
                None => (excess <= 1.0 && (requested.len() == self.count || is_exhausted))
                    .then(|| requested.to_vec()),
            };
            if let Some(converged) = converged.filter(|converged| !converged.is_empty()) {
                return self.extract_pairs(context, krylov, &all, &ranked, &converged);
            }
            if context.should_stop() || is_exhausted {
                return Ok(RoundOutcome::Stopped(requested.iter().map(estimate).collect()));
            }
            if let Some(outcome) = self.propose_shift(&all, &ranked).filter(|_| excess > MIN_EXCESS_TO_MOVE) {
                return Ok(outcome);
            }
            if !krylov.can_advance() {
                let spare_count = self.capacity.saturating_sub(self.count + 2 * self.block_width);
                let retained = self.select_for_restart(&all, &ranked, self.count + spare_count / 3);
                krylov.restart(context, &all.select(&retained));
                next_test = retained.len() + 2 * self.block_width;
            }
        }
    }

    fn extract_pairs(
        &self,
        context: &mut SolverContext<f64>,
        mut krylov: KrylovDecomposition<f64>,
        all: &RitzEstimates<f64>,
        ranked: &[usize],
        converged: &[usize],
    ) -> Result<RoundOutcome, Failure> {
        let next =
            ranked.iter().find(|index| !converged.contains(index)).map(|&index| self.eigenvalue(all, index));
        let last = all.values[converged[converged.len() - 1]];
        let thresholds = if let Target::Around(_) = self.target { vec![last, -last] } else { vec![last] };
        let excludes_missed = ranked.starts_with(converged)
            && krylov.excludes_missed_copy(context, all, converged, &thresholds);
        krylov.lock(context, &all.select(converged), converged.len());
        krylov.basis.truncate(converged.len());
        if self.needs_purification {
            // One more product removes the components in or near the null space of B (Nour-Omid et al. 1987).
            filter_and_orthonormalise(
                context,
                &Filter::NONE,
                krylov.basis.view_mut(),
                0,
                &mut Buffer::default(),
            )?;
        }
        let values = converged.iter().map(|&index| self.eigenvalue(all, index)).collect();
        Ok(RoundOutcome::Converged { values, vectors: krylov.basis, next, excludes_missed })
    }

    /// The basis size of the next convergence test, from the size and the residual ratio at the last two. Each test
    /// takes cubic time.
    fn schedule_test(
        &self,
        (previous_order, previous_excess): (usize, f64),
        (order, excess): (usize, f64),
    ) -> usize {
        let onset = (ONSET_PER_PAIR * self.count as f64) as usize + ONSET_BLOCKS * self.block_width;
        let remaining =
            excess.ln() / (previous_excess / excess).ln() * order.saturating_sub(previous_order) as f64;
        let max_step = if order < onset { order.min(onset - order) } else { order / 6 };
        order
            + if remaining > 0.0 {
                max_step.min((EXTRAPOLATION_FRACTION * remaining) as usize)
            } else {
                max_step
            }
    }

    fn eigenvalue(&self, all: &RitzEstimates<f64>, index: usize) -> f64 {
        self.shift + all.values[index].recip()
    }

    /// The pairs on the target's side of the shift, nearest first, without the zeros of the locked vectors.
    fn rank_pairs(&self, all: &RitzEstimates<f64>) -> Vec<usize> {
        let mut ranked = all.indices_by_magnitude();
        ranked.truncate(self.unlocked_dimension);
        let side = self.target.side();
        ranked.retain(|&index| matches!(self.target, Target::End(_)) || side * all.values[index] >= 0.0);
        ranked
    }

    /// A pair's residual divided by its tolerance.
    fn residual_ratio(&self, context: &SolverContext<f64>, all: &RitzEstimates<f64>, index: usize) -> f64 {
        let tolerance = required_tolerance(context.options, self.eigenvalue(all, index), self.shift);
        all.residuals[index] / (tolerance * all.values[index].abs()).max(f64::MIN_POSITIVE)
    }

    /// The pairs next to the shift, if their rounding errors exceed a requested pair's tolerance, and whether they
    /// have converged far enough to be deflated.
    fn find_dominant_pairs(
        &self,
        context: &SolverContext<f64>,
        all: &RitzEstimates<f64>,
        requested: &[usize],
    ) -> Option<(Vec<usize>, bool)> {
        let (mut dominant, magnitude) = (all.indices_by_magnitude(), |index: usize| all.values[index].abs());
        let (largest, last) = (magnitude(dominant[0]), *requested.last()?);
        let resolution =
            required_tolerance(context.options, self.eigenvalue(all, last), self.shift) * magnitude(last);
        let cancels = self.eigenvalue(all, last).abs() * magnitude(last) < CANCELLATION_THRESHOLD;
        let max_ratio = if cancels { MIN_RELATIVE_RESIDUAL / PROJECTED_ERROR } else { MAX_THETA_RATIO };
        if resolution >= PROJECTED_ERROR * largest || magnitude(last) * max_ratio >= largest {
            return None;
        }
        dominant.retain(|&index| magnitude(index) * max_ratio >= largest);
        dominant.truncate(self.count.max(self.block_width).min(self.unlocked_dimension));
        let has_converged = dominant
            .iter()
            .all(|&index| all.residuals[index] <= accuracy::min_tolerance::<f64>() * magnitude(index));
        Some((dominant, has_converged))
    }

    /// Proposes a nearer shift if the requested eigenvalues are clustered relative to their distance from this one.
    fn propose_shift(&self, all: &RitzEstimates<f64>, ranked: &[usize]) -> Option<RoundOutcome> {
        let (&first, &beyond) = (ranked.first()?, ranked.get(self.count + self.block_width / 2)?);
        let (value, distance) = (self.eigenvalue(all, first), all.values[first].abs().recip());
        let span = (self.eigenvalue(all, beyond) - value).abs();
        let error = all.residuals[first] * distance * distance;
        (self.is_shift_movable && span.max(error) < MIN_RELATIVE_SPAN * distance).then_some(
            RoundOutcome::MoveShift { value, distance: error.max(span / 8.0).max(1e-4 * distance) },
        )
    }

    /// The `count` pairs that a restart retains: half a block of the dominant ones on either side, then the best.
    fn select_for_restart(&self, all: &RitzEstimates<f64>, ranked: &[usize], count: usize) -> Vec<usize> {
        let mut retained = all.indices_by_magnitude();
        retained.truncate(self.block_width / 2);
        retained.retain(|index| !ranked.contains(index));
        retained.extend(ranked);
        retained.truncate(count);
        retained
    }
}
