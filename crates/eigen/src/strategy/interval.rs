//! All eigenvalues in an interval, and their number.

use asmodel_kernels::{Buffer, Matrix, Real, dense};

use super::runner::{Solution, require_accuracy, run_on_standard_form, solve_full_spectrum, try_in_order};
use super::{IntervalMethod, choose_interval_methods, choose_plan};
use crate::error::Failure;
use crate::krylov::accuracy;
use crate::krylov::orthonormal::extend;
use crate::problem::pencil::Pencil;
use crate::problem::scaled::ScaledProblem;
use crate::solvers::band_pass;
use crate::solvers::shift_invert::{self, Inertia, Target};
use crate::{Eigenpairs, EigenvalueCount, Error, InvalidInput, Options, Solver, Statistics};

/// The maximum number of eigenvalues in a slice. Larger slices spend more time orthogonalising than a factorisation takes.
pub(super) const MAX_SLICE_COUNT: usize = 120;
/// Up to this many eigenvalues are computed from the lower end of their slice, without searching for a centre.
const MAX_UNCENTRED_COUNT: usize = 8;
/// A slice narrower than this fraction of its position holds a cluster, and is not split.
const MIN_RELATIVE_WIDTH: f64 = 1e-5;

/// A value, and the number of eigenvalues below it.
#[derive(Clone, Copy)]
struct Boundary {
    value: f64,
    count_below: usize,
}

/// The eigenpairs in the closed `interval`, ascending.
pub(crate) fn solve_interval<T: Real>(
    problem: &ScaledProblem<T>,
    interval: [f64; 2],
    options: &Options<T>,
) -> Solution<T> {
    try_in_order(choose_interval_methods(problem, options)?, |method| {
        run_method(problem, method, interval, options)
    })
}

/// The number of eigenvalues in the closed `interval`.
pub(crate) fn count_interval<T: Real>(
    problem: &ScaledProblem<T>,
    interval: [f64; 2],
    options: &Options<T>,
) -> Result<EigenvalueCount, Error<T>> {
    try_in_order(choose_interval_methods(problem, options)?, |method| {
        if method == IntervalMethod::Slicing {
            let [lower, upper] = Slicer::new(problem, options)?.count_at_ends(interval)?;
            return Ok(EigenvalueCount { count: upper.count_below - lower.count_below, proven: true });
        }
        let pairs = run_method(problem, method, interval, options)?;
        Ok(EigenvalueCount { count: pairs.values.len(), proven: pairs.statistics.proven })
    })
}

fn run_method<T: Real>(
    problem: &ScaledProblem<T>,
    method: IntervalMethod,
    interval: [f64; 2],
    options: &Options<T>,
) -> Solution<T> {
    match method {
        IntervalMethod::Slicing => Slicer::new(problem, options)?.solve(interval),
        IntervalMethod::FullSpectrum => solve_full_spectrum(problem, options, |values| {
            band_pass::select_in_interval::<T>(values, interval, 0.0)
        }),
        IntervalMethod::Filtered => {
            let bounds = problem.pencil.map_or([f64::NEG_INFINITY, f64::INFINITY], Pencil::bounds);
            let plan = |k| choose_plan::<T>(Solver::PlainLanczos, problem.order(), k, options.memory_limit());
            let (outcome, accuracy) = run_on_standard_form(problem, 1, options, |context| {
                band_pass::run(context, interval, bounds, &plan)
            })?;
            let count = outcome.pair_count();
            require_accuracy((outcome, accuracy), count)
        }
    }
}

/// Splits an interval by inertia counts, and solves each slice by shift-invert.
struct Slicer<'a, T> {
    problem: &'a ScaledProblem<'a, T>,
    pencil: &'a Pencil<'a>,
    options: &'a Options<'a, T>,
    statistics: Statistics,
}

impl<'a, T: Real> Slicer<'a, T> {
    fn new(problem: &'a ScaledProblem<'a, T>, options: &'a Options<'a, T>) -> Result<Self, Error<T>> {
        let pencil = problem.pencil.ok_or(Error::NeedsEntries)?;
        shift_invert::check_memory(pencil, 1, options.memory_limit())?;
        let statistics =
            Statistics { solver: Solver::ShiftInvert, degree: 1, proven: true, ..Statistics::default() };
        Ok(Self { problem, pencil, options, statistics })
    }

    /// The count at `value`, or slightly beyond it in `direction`.
    fn count_at(&mut self, value: f64, direction: f64) -> Result<Boundary, Error<T>> {
        let [lower, upper] = self.pencil.bounds();
        let (width, order) = (upper - lower, self.problem.order());
        match value {
            _ if value < lower - 1e-6 * width => {
                return Ok(Boundary { value: lower - 1e-6 * width, count_below: 0 });
            }
            _ if value > upper + 1e-6 * width => {
                return Ok(Boundary { value: upper + 1e-6 * width, count_below: order });
            }
            _ if !value.is_finite() => return Err(InvalidInput::NotFinite("interval").into()),
            _ => {}
        }
        let count = shift_invert::count_below(
            self.problem,
            self.pencil,
            value,
            direction,
            self.options,
            &mut self.statistics,
        )?;
        count.map(|(value, count_below)| Boundary { value, count_below }).ok_or(Error::Unstable)
    }

    fn count_at_ends(&mut self, [lower, upper]: [f64; 2]) -> Result<[Boundary; 2], Error<T>> {
        let ends = [self.count_at(lower, -1.0)?, self.count_at(upper, 1.0)?];
        if ends[0].count_below <= ends[1].count_below { Ok(ends) } else { Err(Error::Unstable) }
    }

    fn solve(mut self, interval: [f64; 2]) -> Solution<T> {
        let [lower, upper] = self.count_at_ends(interval)?;
        let (order, total) = (self.problem.order(), upper.count_below - lower.count_below);
        let (result_bytes, budget) = ((order * total * size_of::<T>()) as u64, self.options.memory_limit());
        let needed =
            result_bytes + shift_invert::check_memory(self.pencil, total.min(MAX_SLICE_COUNT), budget)?;
        if needed > budget {
            return Err(Failure::Memory { solver: Solver::ShiftInvert, needed, budget }.into());
        }
        let (mut values, mut vectors, mut slices) =
            (Vec::new(), Matrix::zeros(order, total), vec![[lower, upper]]);
        let silent = self.options.control.map(|control| control.silent());
        while let Some(slice) = slices.pop() {
            let count = slice[1].count_below - slice[0].count_below;
            let Some(target) = self.choose_target(slice, count, &mut slices)? else { continue };
            let interval = slice.map(|boundary| boundary.value);
            let inertia = Inertia { interval, count: Some(count), rank: f64::NEG_INFINITY };
            let seed = self.options.seed.wrapping_add(values.len() as u64);
            let options = Options {
                seed,
                start: &[],
                max_memory: Some(budget - result_bytes),
                control: silent.as_ref(),
                ..*self.options
            };
            let mut pairs = shift_invert::run(self.problem, target, count, Some(inertia), &options)?
                .into_result(count)?;
            if pairs.values.len() < count {
                return Err(Error::Unconverged { requested: count, partial: Box::new(pairs) });
            }
            pairs.sort_ascending();
            dense::copy(vectors.view_mut().subcols_mut(values.len(), count), pairs.vectors.view());
            values.extend(pairs.values);
            self.statistics.add_preceding(&pairs.statistics);
            self.statistics.proven &= pairs.statistics.proven;
            self.statistics.norm = self.statistics.norm.max(pairs.statistics.norm);
            self.options.control.inspect(|control| control.report("eigenpairs", values.len(), total));
        }
        // Vectors of different slices are orthogonal only to within their residuals.
        extend(
            &mut self.problem.operators.new_context(total, self.options),
            vectors.view_mut(),
            0,
            &mut Buffer::default(),
        )?;
        let tolerance = accuracy::max_pencil_residual(self.options).max(4.0 * T::EPSILON);
        let statistics = Statistics { tolerance, history: Vec::new(), ..self.statistics };
        let mut pairs = Eigenpairs { values, vectors, residuals: Vec::new(), statistics };
        self.problem.update_residuals(&mut pairs, self.options)?;
        pairs.into_outcome(tolerance.max(accuracy::min_tolerance::<T>())).into_result(total)
    }

    /// The target for the `count` eigenvalues of a slice, or `None` if it is empty or has been split into `slices`.
    fn choose_target(
        &mut self,
        [lower, upper]: [Boundary; 2],
        count: usize,
        slices: &mut Vec<[Boundary; 2]>,
    ) -> Result<Option<Target>, Error<T>> {
        let scale =
            lower.value.abs().max(upper.value.abs()).max(1e-4 * self.pencil.matrix.bounds.row_norms[0]);
        let from_lower_end =
            if lower.count_below == 0 { Target::End(1.0) } else { Target::Beside(lower.value, 1.0) };
        if count == 0 {
            return Ok(None);
        }
        if count <= MAX_UNCENTRED_COUNT
            || lower.count_below == 0 && count <= MAX_SLICE_COUNT
            || upper.value - lower.value < MIN_RELATIVE_WIDTH * scale
        {
            return Ok(Some(from_lower_end));
        }
        let centre = lower.value.midpoint(upper.value);
        let middle = self.count_at(centre, 1.0)?;
        if middle.value >= upper.value
            || !(lower.count_below..=upper.count_below).contains(&middle.count_below)
        {
            return Ok(Some(from_lower_end));
        }
        // Lanczos converges slowly if nearly all eigenvalues are far from the centre, on one side of it.
        let smaller_half =
            (middle.count_below - lower.count_below).min(upper.count_below - middle.count_below);
        if count <= MAX_SLICE_COUNT && 8 * smaller_half >= count {
            return Ok(Some(Target::Around(centre)));
        }
        slices.extend([[middle, upper], [lower, middle]]);
        Ok(None)
    }
}
