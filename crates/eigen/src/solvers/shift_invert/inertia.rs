//! The completeness check by Sylvester's law of inertia.

use super::inverse::{Inverse, System};
use super::{Target, round};
use crate::SIX_DIGITS;
use crate::error::Failure;
use crate::krylov::context::SolverContext;

/// A count does not separate eigenvalues closer than this fraction of their size, or of the smallest row norm.
const RESOLUTION: f64 = 50.0 * f64::EPSILON;
/// For the first count and each recount: the fraction of the gap beyond the k-th eigenvalue at which the interval ends.
const GAP_FRACTIONS: [f64; 3] = [1.0 / 16.0, 0.2, 0.45];
/// Each recount moves this many times further from a cluster, as far as six digits allow.
const MARGIN_GROWTH: f64 = 300.0;

/// The eigenvalues that have converged.
pub(super) struct LockedValues {
    pub target: Target,
    pub k: usize,
    pub values: Vec<f64>,
    /// The index of the first value of the last round.
    pub newest: usize,
    /// An estimate of the best eigenvalue that is not locked.
    pub next: Option<f64>,
}

impl LockedValues {
    /// The indices of the values on the target's side, in ascending order of rank.
    pub fn ranked(&self) -> Vec<usize> {
        let rank = |index: usize| self.target.rank(self.values[index]);
        let mut ranked: Vec<usize> =
            (0..self.values.len()).filter(|&index| rank(index).is_finite()).collect();
        ranked.sort_by(|&a, &b| rank(a).total_cmp(&rank(b)));
        ranked
    }

    fn kth_value(&self) -> Option<f64> {
        self.ranked().get(self.k - 1).map(|&index| self.values[index])
    }

    pub fn kth_rank(&self) -> Option<f64> {
        self.kth_value().map(|value| self.target.rank(value))
    }
}

/// The number of eigenvalues in an interval.
#[derive(Clone, Copy)]
pub(crate) struct Inertia {
    pub interval: [f64; 2],
    /// `None` if a pivot was zero.
    pub count: Option<usize>,
    /// The rank of the k-th eigenvalue when the interval was chosen.
    pub rank: f64,
}

pub(super) enum InertiaResult {
    Complete,
    /// This many eigenvalues may still belong among the best k.
    Missed(usize),
    /// Every count shows missed eigenvalues, but further rounds find none.
    Inconsistent,
}

pub(super) struct InertiaCheck {
    inertia: Option<Inertia>,
    recount_index: usize,
    /// The memory budget allows two factorisations at once.
    pub may_run_concurrently: bool,
}

impl InertiaCheck {
    pub fn new(inertia: Option<Inertia>) -> Self {
        Self { inertia, recount_index: 0, may_run_concurrently: false }
    }

    pub fn has_count(&self) -> bool {
        self.inertia.is_some()
    }

    /// Compares the `locked` values with the inertia. `previous_rank` is that of the k-th before the last round.
    pub fn run(
        &mut self,
        system: System,
        context: &mut SolverContext<f64>,
        inverse: &Inverse,
        locked: &LockedValues,
        previous_rank: Option<f64>,
    ) -> Result<InertiaResult, Failure> {
        let value = locked.kth_value().expect("k pairs are locked");
        let (rank, distance) = (locked.target.rank(value), (value - inverse.shift).abs());
        let size = value.abs().max(system.pencil.matrix.bounds.row_norms[0]);
        let min_margin = (round::required_tolerance(context.options, value, inverse.shift) * distance)
            .max(RESOLUTION * size);
        let max_margin =
            (SIX_DIGITS * distance.min(value.abs())).max(MARGIN_GROWTH * RESOLUTION * size).max(min_margin);
        let has_improved = previous_rank.is_none_or(|previous| rank < previous - min_margin);
        loop {
            let is_new = self.inertia.is_none();
            let margin = (min_margin * MARGIN_GROWTH.powi(self.recount_index as i32)).min(max_margin);
            let inertia = match self.inertia {
                Some(inertia) => inertia,
                None => *self.inertia.insert(self.count(system, context, inverse, locked, rank, margin)?),
            };
            let [lower, upper] = inertia.interval;
            let locked_count = locked.values.iter().filter(|value| (lower..upper).contains(value)).count();
            // A round finds the eigenvalues nearest the shift, which need not be at the centre of the interval.
            let radius = (lower - inverse.shift).abs().max((upper - inverse.shift).abs());
            let is_within_radius = |value: &f64| (value - inverse.shift).abs() < radius;
            let has_progressed = locked.values[locked.newest..].iter().any(is_within_radius);
            let is_outdated = !has_improved && inertia.rank > rank + min_margin;
            match inertia.count {
                Some(count) if count == locked_count => {
                    context.statistics.proven = true;
                    return Ok(InertiaResult::Complete);
                }
                _ if is_outdated => self.inertia = None,
                Some(count) if count > locked_count && (is_new || has_progressed) => {
                    return Ok(InertiaResult::Missed(count - locked_count));
                }
                _ if self.recount_index + 1 < GAP_FRACTIONS.len() => {
                    (self.inertia, self.recount_index) = (None, self.recount_index + 1);
                }
                Some(count) if count > locked_count => return Ok(InertiaResult::Inconsistent),
                // No count was usable. A round from a new random block that finds nothing better is then the check.
                _ if has_progressed || locked.newest == 0 => return Ok(InertiaResult::Missed(1)),
                _ => return Ok(InertiaResult::Complete),
            }
        }
    }

    /// Counts the eigenvalues up to just beyond `rank`, or up to just before it if others are within `margin`.
    fn count(
        &self,
        system: System,
        context: &mut SolverContext<f64>,
        inverse: &Inverse,
        locked: &LockedValues,
        rank: f64,
        margin: f64,
    ) -> Result<Inertia, Failure> {
        let mut ranks: Vec<f64> =
            locked.values.iter().chain(&locked.next).map(|&value| locked.target.rank(value)).collect();
        ranks.sort_by(f64::total_cmp);
        let gap = ranks.get(locked.k).filter(|next| next.is_finite()).map_or(0.0, |next| next - rank);
        let bound = if gap > 4.0 * margin {
            rank + (gap * GAP_FRACTIONS[self.recount_index]).max(2.0 * margin)
        } else {
            let avoid =
                |bound: f64, other: &f64| if (other - bound).abs() < margin { other - margin } else { bound };
            ranks.iter().rev().fold(rank - margin, avoid)
        };
        let interval = locked.target.interval(bound, inverse.shift);
        if interval[0] >= interval[1] {
            return Ok(Inertia { interval, count: Some(0), rank });
        }
        context.check_cancelled()?;
        context.statistics.factorisations +=
            interval.iter().filter(|&&end| end != inverse.shift).count() as u64;
        let count_below = |end: f64| {
            if end == inverse.shift { Some(inverse.count_below()) } else { system.pencil.count_below(end) }
        };
        let (lower, upper) = if self.may_run_concurrently {
            rayon::join(|| count_below(interval[0]), || count_below(interval[1]))
        } else {
            (count_below(interval[0]), count_below(interval[1]))
        };
        Ok(Inertia {
            interval,
            count: lower.zip(upper).and_then(|(lower, upper)| upper.checked_sub(lower)),
            rank,
        })
    }
}
