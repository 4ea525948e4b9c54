//! The rounds at one shift, and the pairs that they lock.

use asmodel_kernels::{Buffer, Matrix, dense};

use super::Target;
use super::inertia::{Inertia, InertiaCheck, InertiaResult, LockedValues};
use super::inverse::{DeflatedInverse, Inverse, System};
use super::round::{Round, RoundOutcome};
use crate::error::Failure;
use crate::krylov::accuracy;
use crate::krylov::context::SolverContext;
use crate::krylov::orthonormal::extend;
use crate::solvers::Outcome;
use crate::{Eigenpairs, Options, Phase, Solver, Statistics};

/// The maximum block width, which only multiple eigenvalues need.
const MAX_BLOCK_WIDTH: usize = 48;
/// The backward error of a solve may be this fraction of the eigenvalues' allowed error.
const BACKWARD_ERROR_FRACTION: f64 = 1e-5;
/// If iterative refinement needs more steps, another shift is cheaper.
const MAX_REFINEMENT_STEPS: usize = 3;
/// Below this many multiplications per factorisation, the inertia is counted even if a probabilistic check has passed.
const MAX_ROUTINE_COUNT_WORK: f64 = 2e6;
/// Beyond this k, blocks orthogonalise fast enough to repay their larger basis.
const MAX_SINGLE_VECTOR_K: usize = 24;

/// The locked pairs and their copy, a restarted basis, and the panels of the solves.
pub(super) fn min_vector_count(k: usize) -> usize {
    3 * k + 16 * initial_block_width(k)
}

/// Wider blocks need more solves in total, but each costs less.
fn initial_block_width(k: usize) -> usize {
    match k {
        0..=24 => 4,
        25..=120 => 8,
        _ => 16,
    }
}

pub(super) struct Search<'a, 'c> {
    system: System<'a>,
    /// The context of A itself, which holds the statistics.
    context: &'c mut SolverContext<'a, f64>,
    max_vector_count: usize,
    /// The shift is outside the spectrum, and may be moved towards it.
    is_shift_movable: bool,
    locked: LockedValues,
    vectors: Matrix<f64>,
    check: InertiaCheck,
}

impl<'a, 'c> Search<'a, 'c> {
    pub fn new(
        system: System<'a>,
        context: &'c mut SolverContext<'a, f64>,
        target: Target,
        inertia: Option<Inertia>,
        max_vector_count: usize,
    ) -> Self {
        let k = context.requested_count;
        Self {
            vectors: Matrix::zeros(context.order, k),
            system,
            context,
            max_vector_count,
            is_shift_movable: false,
            locked: LockedValues { target, k, values: Vec::new(), newest: 0, next: None },
            check: InertiaCheck::new(inertia),
        }
    }

    /// The inverse at the first of `shifts` that has a stable factor, and is outside the spectrum if an end is sought.
    pub fn invert(&mut self, shifts: &mut dyn Iterator<Item = f64>) -> Result<Option<Inverse<'a>>, Failure> {
        self.context.enter_phase(Phase::Operator);
        for shift in shifts {
            self.context.check_cancelled()?;
            self.context.statistics.factorisations += 1;
            let Some(factor) = self.system.pencil.factor(shift) else { continue };
            let ends = [(0, 1.0), (self.context.order, -1.0)];
            let inward = ends.into_iter().find(|end| end.0 == factor.negatives()).map(|end| end.1);
            match (self.locked.target, inward) {
                (Target::End(side), _) if inward != Some(side) => continue,
                (Target::Around(centre), Some(side)) if self.is_at(centre, shift) => {
                    self.locked.target = Target::End(side)
                }
                _ => {}
            }
            self.is_shift_movable = matches!(self.locked.target, Target::End(_));
            let allowed_error = BACKWARD_ERROR_FRACTION * self.context.options.relative_error * shift.abs();
            if let Some(inverse) =
                Inverse::new(self.system, shift, factor, allowed_error, MAX_REFINEMENT_STEPS)
            {
                return Ok(Some(inverse));
            }
        }
        Ok(None)
    }

    /// Whether `shift` differs from `centre` by no more than the minimum offset.
    fn is_at(&self, centre: f64, shift: f64) -> bool {
        (centre - shift).abs() <= 2.0 * self.system.min_shift_offset(centre)
    }

    /// Runs rounds until k pairs are locked and the completeness check passes. `norms` are those of A and B.
    pub fn run(mut self, mut inverse: Inverse<'a>, norms: [f64; 2]) -> Result<Outcome<f64>, Failure> {
        let k = self.locked.k;
        let (mut count, mut block_width) =
            (k, if self.prefers_single_vectors() { 1 } else { initial_block_width(k) });
        loop {
            let (is_first, previous_rank) = (self.locked.values.is_empty(), self.locked.kth_rank());
            let excludes_missed = match self.run_round(&inverse, count, block_width)? {
                RoundOutcome::Converged { values, vectors, next, excludes_missed } => {
                    self.lock(values, &vectors, next)?;
                    excludes_missed && is_first && self.can_skip_inertia(&inverse)
                }
                RoundOutcome::MoveShift { value, distance } => {
                    inverse = self.move_shift(inverse, value, distance)?;
                    continue;
                }
                RoundOutcome::Stopped(estimates) => return self.finish(Some(estimates), norms),
            };
            let unlocked_count = self.count_unlocked(&inverse);
            count = k.saturating_sub(self.locked.ranked().len()).min(unlocked_count);
            if count > 0 {
                continue;
            }
            if unlocked_count == 0 || excludes_missed {
                self.context.statistics.proven = unlocked_count == 0;
                return self.finish(None, norms);
            }
            self.context.enter_phase(Phase::Check);
            let factor_bytes = self.system.pencil.factor_bytes().unwrap_or(0);
            self.check.may_run_concurrently =
                self.max_vector_count as u64 * 4 * self.context.order as u64 > factor_bytes;
            match self.check.run(self.system, self.context, &inverse, &self.locked, previous_rank)? {
                InertiaResult::Complete => return self.finish(None, norms),
                InertiaResult::Inconsistent => return self.finish(Some(Vec::new()), norms),
                InertiaResult::Missed(missed) => {
                    self.context.statistics.restarts += 1;
                    block_width = (2 * block_width).min(missed.next_multiple_of(4)).clamp(4, MAX_BLOCK_WIDTH);
                    count = missed.min(block_width);
                }
            }
        }
    }

    /// Single vectors take fewer solves and a much smaller basis, but always need the inertia count, and find a double
    /// eigenvalue, such as each of a complex matrix, only in a second round.
    fn prefers_single_vectors(&self) -> bool {
        self.system.mass.is_none()
            && !self.system.is_complex
            && self.locked.k <= MAX_SINGLE_VECTOR_K
            && self.is_count_routine()
    }

    fn is_count_routine(&self) -> bool {
        self.system.pencil.ordering().is_none_or(|ordering| ordering.work <= MAX_ROUTINE_COUNT_WORK)
    }

    /// Whether a round's own bound on missed eigenvalues may replace the inertia count.
    fn can_skip_inertia(&self, inverse: &Inverse) -> bool {
        let is_centred = match self.locked.target {
            Target::End(_) => true,
            Target::Around(centre) | Target::Beside(centre, _) => self.is_at(centre, inverse.shift),
        };
        // The start block is isotropic in the B inner product only if B is well conditioned.
        is_centred
            && !self.context.options.prove
            && !self.check.has_count()
            && self.system.mass.is_none_or(|mass| mass.is_well_conditioned)
            && !self.is_count_routine()
    }

    /// Moves the shift to `distance` outside `value`, or as near as is still outside the spectrum.
    fn move_shift(&mut self, old: Inverse<'a>, value: f64, distance: f64) -> Result<Inverse<'a>, Failure> {
        let (nearest, inward) =
            (distance.max(self.system.min_shift_offset(value)), self.locked.target.side());
        let distances = std::iter::successors(Some(nearest), |distance| Some(6.0 * distance));
        let distances = distances.take_while(|&distance| distance < (value - old.shift).abs() / 2.0);
        let new = self.invert(&mut distances.map(|distance| value - inward * distance))?;
        self.is_shift_movable = new.is_some();
        Ok(new.unwrap_or(old))
    }

    fn run_round(
        &mut self,
        inverse: &Inverse,
        count: usize,
        block_width: usize,
    ) -> Result<RoundOutcome, Failure> {
        let (k, dimension, locked_count) = (self.locked.k, self.system.dimension(), self.locked.values.len());
        let (count, block_width) = (count.min(self.count_unlocked(inverse)), block_width.min(dimension));
        let krylov_dimension =
            if self.system.definite_mass.is_some() { self.context.order } else { dimension };
        if count == 0 {
            let vectors = Matrix::zeros(self.context.order, 0);
            return Ok(RoundOutcome::Converged {
                values: Vec::new(),
                vectors,
                next: None,
                excludes_missed: false,
            });
        }
        let available =
            self.max_vector_count.saturating_sub(2 * k.max(locked_count) + 10 * initial_block_width(k));
        let round = Round {
            target: self.locked.target,
            shift: inverse.shift,
            is_shift_movable: self.is_shift_movable && locked_count == 0,
            needs_purification: self.system.mass.is_some_and(|mass| !mass.is_well_conditioned),
            count,
            block_width,
            capacity: (3 * count + 24 * block_width.max(2))
                .min(available)
                .max(count + 6 * block_width.max(4))
                .min(krylov_dimension),
            unlocked_dimension: dimension - locked_count,
        };

        let operator = DeflatedInverse { inverse, locked: self.vectors.view().subcols(0, locked_count) };
        let outer = &mut *self.context;
        let options = Options {
            seed: outer.options.seed.wrapping_add(outer.statistics.applications),
            start: if locked_count < k { outer.options.start } else { &[] },
            max_applications: Some(outer.max_products.saturating_sub(outer.statistics.applications)),
            ..*outer.options
        };
        let mut context = SolverContext::new(&operator, count, &options);
        (context.inner_product, context.dimension) = (self.system.krylov_inner_product(), krylov_dimension);
        context.enter_phase(Phase::Orthogonalise);
        outer.enter_phase(Phase::Operator);
        let outcome = round.run(&mut context)?;
        context.enter_phase(Phase::Operator);
        context.statistics.add_preceding(&outer.statistics);
        outer.restore_statistics(context.statistics);
        Ok(outcome)
    }

    fn lock(&mut self, values: Vec<f64>, vectors: &Matrix<f64>, next: Option<f64>) -> Result<(), Failure> {
        let (first, end) = (self.locked.values.len(), self.locked.values.len() + values.len());
        if end > self.vectors.columns() {
            let old = std::mem::replace(&mut self.vectors, Matrix::zeros(self.context.order, 2 * end));
            dense::copy(self.vectors.view_mut().subcols_mut(0, first), old.view().subcols(0, first));
        }
        dense::copy(self.vectors.view_mut().subcols_mut(first, values.len()), vectors.view());
        if first > 0 || self.system.definite_mass.is_some() {
            extend(self.context, self.vectors.view_mut().subcols_mut(0, end), first, &mut Buffer::default())?;
        }
        self.locked.values.extend(values);
        (self.locked.newest, self.locked.next) = (first, next);
        self.context.report_progress(end.min(self.locked.k));
        Ok(())
    }

    /// The number of eigenvalues on the target's side of the shift that are not yet locked.
    fn count_unlocked(&self, inverse: &Inverse) -> usize {
        let (values, dimension) = (&self.locked.values, self.system.dimension());
        let Target::Beside(_, side) = self.locked.target else { return dimension - values.len() };
        let total =
            if side > 0.0 { dimension.saturating_sub(inverse.count_below()) } else { inverse.count_below() };
        let locked_count = values.iter().filter(|&&value| side * (value - inverse.shift) > 0.0).count();
        total.saturating_sub(locked_count).min(dimension - values.len())
    }

    /// The best locked pairs with their residuals on the pencil. `unconverged` is given if the search has failed.
    fn finish(self, unconverged: Option<Vec<[f64; 2]>>, norms: [f64; 2]) -> Result<Outcome<f64>, Failure> {
        let (mut selected, context) = (self.locked.ranked(), self.context);
        selected.truncate(self.locked.k);
        let mut vectors = self.vectors;
        if !selected.iter().copied().eq(0..selected.len()) {
            let locked = std::mem::replace(&mut vectors, Matrix::zeros(context.order, selected.len()));
            for (column, &index) in selected.iter().enumerate() {
                vectors.column_mut(column).copy_from_slice(locked.column(index));
            }
        }
        vectors.truncate(selected.len());
        context.enter_phase(Phase::Check);

        // A Rayleigh quotient has a rounding error of ε ‖A‖, so the values come from the inverse.
        let values = selected.iter().map(|&index| self.locked.values[index]).collect();
        let (tolerance, has_failed) = (accuracy::max_pencil_residual(context.options), unconverged.is_some());
        let statistics = Statistics {
            solver: Solver::ShiftInvert,
            tolerance,
            unconverged: unconverged.unwrap_or_default(),
            ..context.statistics.clone()
        };
        let mut pairs = Eigenpairs { values, vectors, residuals: Vec::new(), statistics };
        self.system.operators.update_residuals(&mut pairs, norms, context.options)?;
        Ok(match pairs.into_outcome(tolerance) {
            Outcome::Converged(pairs) if has_failed => Outcome::Unconverged(pairs),
            outcome => outcome,
        })
    }
}
