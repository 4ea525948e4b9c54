//! Reduces each `which` and `sigma` to solves at the ends of the spectrum and next to a shift.

use asmodel_kernels::{Buffer, Matrix, Real};

use super::{Solution, solve_target};
use crate::error::Failure;
use crate::krylov::accuracy;
use crate::krylov::completeness::{CompletenessResult, search_complement};
use crate::krylov::context::SolverContext;
use crate::krylov::filter::Filter;
use crate::krylov::orthonormal::extend;
use crate::problem::scaled::ScaledProblem;
use crate::solvers::shift_invert::Target;
use crate::strategy::{Request, should_try_smallest_first};
use crate::{Eigenpairs, End, Options, Phase, SpectralDensity, Statistics, Which};

/// With a mass matrix, a shift beyond this multiple of the largest diagonal ratio is outside the spectrum.
const MAX_SHIFT_RATIO: f64 = 1e3;
const ENDS: [End; 2] = [End::Largest, End::Smallest];

/// A request on a problem.
pub(super) struct Selection<'a, T> {
    pub problem: &'a ScaledProblem<'a, T>,
    pub options: &'a Options<'a, T>,
    pub request: Request,
}

impl<T: Real> Selection<'_, T> {
    pub fn solve(&self, k: usize) -> Solution<T> {
        let centre = self.request.sigma.unwrap_or(0.0);
        match (self.request.which, self.request.sigma) {
            (Which::LargestMagnitude, None) | (Which::SmallestMagnitude, Some(_)) => {
                self.solve_furthest(centre, k)
            }
            (Which::SmallestMagnitude | Which::LargestMagnitude, _) => match self.find_adjacent_end(centre) {
                Some(end) => self.solve_end(end, k, 0),
                None => self.solve_nearest(centre, k),
            },
            (Which::Smallest, _) => self.solve_side(End::Smallest, k, 0),
            (Which::BothEnds, _) if k > 1 => {
                let halves =
                    [self.solve_side(End::Largest, k - k / 2, 0)?, self.solve_side(End::Smallest, k / 2, 2)?];
                self.merge(halves, &[vec![0; k - k / 2], vec![1; k / 2]].concat())
            }
            (Which::Largest | Which::BothEnds, _) => self.solve_side(End::Largest, k, 0),
        }
    }

    /// The options of one subproblem. Seeds differ, or two subproblems in one eigenspace could return the same vectors.
    fn subproblem_options(&self, end: End, seed_offset: u64) -> Options<'_, T> {
        let start = if seed_offset == 0 { self.options.start } else { &[] };
        Options { end, seed: self.options.seed.wrapping_add(seed_offset), start, ..*self.options }
    }

    fn solve_at(&self, target: Target, k: usize, seed_offset: u64) -> Solution<T> {
        solve_target(self.problem, target, k, &self.subproblem_options(End::Largest, seed_offset))
    }

    fn solve_end(&self, end: End, k: usize, seed_offset: u64) -> Solution<T> {
        self.solve_at(Target::End(if end == End::Smallest { 1.0 } else { -1.0 }), k, seed_offset)
    }

    /// The end of the spectrum that is next to `centre`, if `centre` is certainly outside the spectrum.
    fn find_adjacent_end(&self, centre: f64) -> Option<End> {
        let bounds = self.problem.pencil?.matrix.bounds;
        let [lower, upper] = match self.problem.mass {
            None => bounds.spectrum,
            Some(mass) if mass.is_well_conditioned => [-1.0, 1.0]
                .map(|sign| sign * MAX_SHIFT_RATIO * bounds.row_norms[1] / mass.stored.bounds.diagonal[0]),
            Some(_) => return None,
        };
        // A Gershgorin bound has the rounding error of its row's sum.
        let rounding = 16.0 * f64::EPSILON * bounds.row_norms[1].min(1e3 * bounds.row_norms[0]);
        (centre <= lower + rounding)
            .then_some(End::Smallest)
            .or((centre >= upper - rounding).then_some(End::Largest))
    }

    /// The `k` nearest `centre`, which are the smallest if no eigenvalue lies further below it than the k-th above it.
    fn solve_nearest(&self, centre: f64, k: usize) -> Solution<T> {
        if should_try_smallest_first(self.problem, centre, self.options)?
            && let pairs = self.solve_end(End::Smallest, k, 0)?
            && centre - pairs.values[0]
                <= (pairs.values[k - 1] - centre).max(pairs.worst_residual() * pairs.statistics.norm)
        {
            return Ok(pairs);
        }
        self.solve_at(Target::Around(centre), k, 0)
    }

    /// One end of the spectrum of λ, or with a shift that of 1 / (λ − σ). The latter leads away from the shift, and
    /// continues from the opposite end of the spectrum.
    fn solve_side(&self, end: End, k: usize, seed_offset: u64) -> Solution<T> {
        let Some(centre) = self.request.sigma else { return self.solve_end(end, k, seed_offset) };
        let (side, opposite) = if end == End::Largest { (1.0, End::Smallest) } else { (-1.0, End::Largest) };
        if self.find_adjacent_end(centre).is_some() {
            return self.solve_end(opposite, k, seed_offset);
        }
        let adjacent = self.solve_at(Target::Beside(centre, side), k, seed_offset)?;
        match adjacent.values.len() {
            count if count == k => Ok(adjacent),
            count => {
                let wrapped = self.solve_end(opposite, k - count, seed_offset + 1)?;
                self.merge([adjacent, wrapped], &[vec![0; count], vec![1; k - count]].concat())
            }
        }
    }

    /// The `k` furthest from `centre`. Each end is solved for its estimated count, and again if it has more.
    fn solve_furthest(&self, centre: f64, k: usize) -> Solution<T> {
        let mut preceding = Statistics::default();
        let estimates = self.with_context(End::Largest, 0, &mut preceding, |context| {
            Ok(SpectralDensity::estimate_bounds(context)?.count_furthest_by_side(centre, k))
        })?;
        let main_side = usize::from(estimates[1] > estimates[0]);
        let mut counts =
            estimates.map(|count| if count < 0.5 { 0 } else { k.min((1.3 * count) as usize + 4) });
        counts[main_side] = counts[main_side].max(k - counts[1 - main_side]);
        let mut solutions = [(); 2].map(|()| self.empty_pairs());
        let distance = |side: usize, value: f64| if side == 0 { value - centre } else { centre - value };
        loop {
            for side in 0..2 {
                if solutions[side].values.len() < counts[side] {
                    preceding.add_preceding(
                        &std::mem::replace(&mut solutions[side], self.empty_pairs()).statistics,
                    );
                    solutions[side] =
                        self.solve_end(ENDS[side], counts[side], u64::from(side != main_side))?;
                }
            }
            let distances =
                |side: usize| solutions[side].values.iter().map(move |&value| (distance(side, value), side));
            let mut ranked: Vec<(f64, usize)> = (0..2).flat_map(distances).collect();
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            let threshold = ranked[k - 1].0
                + self.tie_distance(ranked[k - 1].0, centre, solutions[main_side].statistics.norm);
            let previous_counts = counts;
            for side in 0..2 {
                let needs_more = match solutions[side].values.last() {
                    Some(&last) => counts[side] < k && distance(side, last) > threshold,
                    None => self.with_context(ENDS[side], 4, &mut preceding, |context| {
                        // Vectors of the pencil are not those of the standard form, so they cannot be deflated.
                        let vectors = solutions[main_side].vectors.view();
                        let deflated =
                            vectors.subcols(0, if self.problem.mass.is_some() { 0 } else { vectors.ncols() });
                        let result = search_complement(
                            context,
                            Filter::NONE,
                            deflated,
                            threshold - distance(side, 0.0),
                        )?;
                        Ok(result != CompletenessResult::Complete)
                    })?,
                };
                counts[side] = if needs_more { k.min(2 * counts[side] + 4) } else { counts[side] };
            }
            if counts == previous_counts {
                let mut pairs =
                    self.merge(solutions, &ranked[..k].iter().map(|pair| pair.1).collect::<Vec<_>>())?;
                pairs.statistics.add_preceding(&preceding);
                return Ok(pairs);
            }
        }
    }

    /// Calls `callback` with a context for `end` of the standard form, and adds its work to `statistics`.
    fn with_context<R>(
        &self,
        end: End,
        seed_offset: u64,
        statistics: &mut Statistics,
        callback: impl FnOnce(&mut SolverContext<T>) -> Result<R, Failure>,
    ) -> Result<R, Failure> {
        self.problem.with_standard_form(&self.subproblem_options(end, seed_offset), |operator, options| {
            let mut context = SolverContext::new(operator, 1, options);
            let result = callback(&mut context);
            context.enter_phase(Phase::Check);
            statistics.add_preceding(&context.statistics);
            result
        })
    }

    /// The distance within which an eigenvalue ties with one that is `distance` from `centre`.
    fn tie_distance(&self, distance: f64, centre: f64, norm: f64) -> f64 {
        let Options { tolerance, relative_error, .. } = *self.options;
        let magnitude = (distance - centre.abs()).abs();
        let minimum = accuracy::min_tolerance::<T>().max(self.problem.noise_floor) * norm.max(magnitude);
        if tolerance > 0.0 { tolerance * norm } else { (relative_error * magnitude).max(minimum) }
    }

    fn empty_pairs(&self) -> Eigenpairs<T> {
        let vectors = Matrix::zeros(self.problem.order(), 0);
        Eigenpairs { values: Vec::new(), vectors, residuals: Vec::new(), statistics: Statistics::default() }
    }

    /// Takes the next pair from each of `sources` in the order of `sides`, and makes the vectors orthonormal.
    fn merge(&self, sources: [Eigenpairs<T>; 2], sides: &[usize]) -> Solution<T> {
        let (main_side, mut next_indices) = (sides[0], [0; 2]);
        let (mut statistics, other) =
            (sources[main_side].statistics.clone(), &sources[1 - main_side].statistics);
        statistics.add_preceding(other);
        statistics.norm = statistics.norm.max(other.norm);
        statistics.tolerance = statistics.tolerance.max(other.tolerance);
        statistics.proven &= other.proven;
        let next_pair = |&side: &usize| {
            next_indices[side] += 1;
            (&sources[side], next_indices[side] - 1)
        };
        let mut pairs = Eigenpairs::gather(self.problem.order(), sides.iter().map(next_pair), statistics);
        let Some(first) = sides.iter().position(|&side| side != main_side) else { return Ok(pairs) };
        let options = self.subproblem_options(End::Largest, 5);
        let mut context = self.problem.operators.new_context(sides.len(), &options);
        extend(&mut context, pairs.vectors.view_mut(), first, &mut Buffer::default())?;
        self.problem.update_residuals(&mut pairs, &options)?;
        // The two ends can share an eigenspace. Their vectors are then independent only if the solves differ.
        let bound = 10.0 * pairs.statistics.tolerance.max(accuracy::min_tolerance::<T>());
        pairs.into_outcome(bound).into_result(sides.len())
    }
}
