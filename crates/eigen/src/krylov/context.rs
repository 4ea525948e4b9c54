//! The state that all solvers share: the scaled operator, the tolerance, the random generator and the statistics.

use std::time::Instant;

use asmodel_kernels::sparse::Step;
use asmodel_kernels::{Buffer, Matrix, Real, dense, simd};
use faer::{MatMut, MatRef};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::error::Failure;
use crate::krylov::accuracy;
use crate::krylov::filter::Filter;
use crate::krylov::inner_product::{InnerProduct, PANEL_BYTES, pack_panel, view_panel};
use crate::{End, HistorySample, Operator, Options, Phase, Statistics};

/// Rows per partial sum over a panel.
const ROWS_PER_SUM: usize = 256;

/// Ritz pairs. If `is_complete` is false, they are in descending order of value.
pub(crate) struct RitzPairs<T> {
    pub values: Vec<f64>,
    pub residuals: Vec<f64>,
    /// The vectors are its first columns.
    pub basis: Matrix<T>,
    /// The requested pairs have converged and passed the completeness check.
    pub is_complete: bool,
}

impl<T: Real> RitzPairs<T> {
    /// The empty result of a solver that stopped for a change of method.
    pub fn empty(order: usize) -> Self {
        Self { values: Vec::new(), residuals: Vec::new(), basis: Matrix::zeros(order, 0), is_complete: false }
    }

    pub fn swap(&mut self, a: usize, b: usize) {
        self.values.swap(a, b);
        self.residuals.swap(a, b);
        faer::perm::swap_cols_idx(self.basis.view_mut(), a, b);
    }
}

/// The operator is scaled to norm 1, with the sign that makes the requested eigenvalues the largest.
pub(crate) struct SolverContext<'a, T> {
    pub operator: &'a dyn Operator<T>,
    pub options: &'a Options<'a, T>,
    pub order: usize,
    pub inner_product: InnerProduct<'a, T>,
    /// The rank of the inner product, which limits the size of a basis.
    pub dimension: usize,
    /// Single vectors are orthogonalised as complex ones.
    pub is_complex: bool,
    /// The number of eigenpairs to compute.
    pub requested_count: usize,
    /// The bound on their residuals.
    pub tolerance: f64,
    /// The factor by which the caller's operator is scaled.
    pub gain: f64,
    pub statistics: Statistics,
    /// The limit on products with single vectors.
    pub max_products: u64,
    /// Whether shift-invert is estimated to be faster than this many products.
    pub switch_test: Option<&'a (dyn Fn(f64) -> bool + Sync)>,
    /// The smallest relative residual that the operator's own errors allow.
    pub noise_floor: f64,
    /// Shift-invert is estimated to be faster than finishing this solve.
    pub should_switch_method: bool,
    rng: Xoshiro256PlusPlus,
    panels: [Buffer<T>; 2],
    scratch: Buffer<T>,
    started: Instant,
    phase: (Phase, Instant),
}

impl<'a, T: Real> SolverContext<'a, T> {
    pub fn new(operator: &'a dyn Operator<T>, k: usize, options: &'a Options<'a, T>) -> Self {
        Self {
            operator,
            options,
            order: operator.order(),
            inner_product: InnerProduct(None),
            dimension: operator.order(),
            is_complex: false,
            requested_count: k,
            tolerance: options.tolerance,
            gain: if options.end == End::Largest { 1.0 } else { -1.0 },
            statistics: Statistics { degree: 1, ..Statistics::default() },
            max_products: options.product_limit(k),
            switch_test: None,
            noise_floor: 0.0,
            should_switch_method: false,
            rng: Xoshiro256PlusPlus::seed_from_u64(options.seed),
            panels: Default::default(),
            scratch: Buffer::default(),
            started: Instant::now(),
            phase: (Phase::Setup, Instant::now()),
        }
    }

    /// Whether blocks of `width` take the path for single vectors.
    pub fn uses_vector_kernels(&self, width: usize) -> bool {
        width == 1 && self.inner_product.is_euclidean() && self.operator.takes_single_vectors()
    }

    /// Attributes the time from now on to `phase`.
    pub fn enter_phase(&mut self, phase: Phase) {
        let (previous_phase, started_at) = std::mem::replace(&mut self.phase, (phase, Instant::now()));
        self.statistics.seconds[previous_phase as usize] += started_at.elapsed().as_secs_f64();
    }

    /// Replaces the statistics by `statistics`, which include all time up to now.
    pub fn restore_statistics(&mut self, statistics: Statistics) {
        (self.statistics, self.phase.1) = (statistics, Instant::now());
    }

    /// Fails once the caller has cancelled. Products are skipped after that, so later results are invalid.
    pub fn check_cancelled(&self) -> Result<(), Failure> {
        self.options.control.map_or(Ok(()), |control| control.check().map_err(|_| Failure::Cancelled))
    }

    pub fn should_stop(&mut self) -> bool {
        self.update_cost_estimate(self.statistics.applications as f64);
        self.should_switch_method || self.statistics.applications >= self.max_products
    }

    /// Sets `should_switch_method` if shift-invert is cheaper than the estimated total of `products`.
    pub fn update_cost_estimate(&mut self, products: f64) {
        self.should_switch_method =
            self.should_switch_method || self.switch_test.is_some_and(|is_faster| is_faster(products));
    }

    /// Sets the tolerance that the leading Ritz `values` require, unless the caller gave one.
    pub fn update_tolerance(&mut self, values: &[f64]) {
        if self.options.tolerance == 0.0 {
            let required = accuracy::required_tolerance::<T>(values, self.options.relative_error);
            self.tolerance = required.max(accuracy::min_tolerance::<T>()).max(self.noise_floor);
        }
    }

    /// The caller's starting vectors.
    pub fn start_vectors(&self) -> MatRef<'a, T> {
        MatRef::from_column_major_slice(self.options.start, self.order, self.options.start.len() / self.order)
    }

    /// Fills `out` with random vectors, or with sums of the caller's start vectors plus a small random
    /// perturbation.
    pub fn fill_start_block(&mut self, mut out: MatMut<T>) {
        self.randomise(out.as_mut());
        let noise_scale = T::of(T::EPSILON.sqrt() / (self.order as f64).sqrt());
        for (index, start_vector) in self.start_vectors().col_iter().enumerate() {
            let (length, width) = (start_vector.norm_l2().wide(), out.ncols());
            let random_weight = if index < width { noise_scale } else { T::of(1.0) };
            if length.is_normal() {
                let terms = out.as_mut().col_mut(index % width).iter_mut().zip(start_vector.iter());
                terms.for_each(|(sum, term)| *sum = random_weight * *sum + T::of(term.wide() / length));
            }
        }
    }

    pub fn record_residual(&mut self, residual: f64) {
        let (seconds, applications) = (self.started.elapsed().as_secs_f64(), self.statistics.applications);
        self.statistics.history.push(HistorySample { seconds, applications, residual });
    }

    pub fn report_progress(&self, converged_count: usize) {
        if let Some(control) = self.options.control {
            control.report("eigenpairs", converged_count, self.requested_count);
        }
    }

    /// Rescales the operator by an estimate of its present norm, and returns the factor applied.
    pub fn normalise(&mut self, norm: f64) -> f64 {
        self.statistics.norm = norm / self.gain.abs();
        let factor = if norm > 0.0 { norm.recip() } else { 1.0 };
        self.gain *= factor;
        factor
    }

    /// Fills `out` with numbers uniform in [-1, 1).
    pub fn randomise(&mut self, out: MatMut<T>) {
        let seed: u64 = self.rng.random();
        out.par_row_chunks_mut(ROWS_PER_SUM).enumerate().for_each(|(index, rows)| {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed.wrapping_add(index as u64));
            for entry in rows.row_iter_mut().flat_map(|row| row.iter_mut()) {
                *entry = T::of(f64::from(rng.random::<i32>()) / -f64::from(i32::MIN));
            }
        });
    }

    /// Applies one recurrence `step` with the scaled operator.
    pub fn step(&mut self, step: Step, x: &[T], y: &mut [T], width: usize) {
        if self.check_cancelled().is_err() {
            return;
        }
        self.statistics.applications += width as u64;
        self.operator.step(
            Step { product: step.product * self.gain, ..step },
            x,
            y,
            width,
            &mut self.scratch,
        );
    }

    /// `to ← filter(M) · from`.
    pub fn filter(&mut self, filter: &Filter, from: MatRef<T>, mut to: MatMut<T>) {
        self.for_each_panel(from, |context, first, count, [x, y], width| {
            let (mut x, mut y) = (x, y);
            for step in filter.steps() {
                context.step(step, x, y, width);
                std::mem::swap(&mut x, &mut y);
            }
            dense::copy(to.as_mut().subcols_mut(first, count), view_panel(x, width, count));
        });
    }

    /// Replaces `vectors` by their products with the preconditioner, if there is one.
    pub fn precondition(&mut self, mut vectors: MatMut<T>) {
        let Some(preconditioner) = self.options.preconditioner else { return };
        let [x, y] = &mut self.panels;
        let max_width = PANEL_BYTES / size_of::<T>();
        for first in (0..vectors.ncols()).step_by(max_width) {
            let count = max_width.min(vectors.ncols() - first);
            let width = pack_panel(preconditioner, vectors.as_ref().subcols(first, count), x);
            let len = self.order * width;
            preconditioner.apply(&x[..len], y.at_least(len), width);
            dense::copy(vectors.as_mut().subcols_mut(first, count), view_panel(&y[..len], width, count));
        }
    }

    /// The Rayleigh quotient and residual norm of each of `vectors`.
    pub fn compute_residuals(&mut self, vectors: MatRef<T>) -> (Vec<f64>, Vec<f64>) {
        let (mut values, mut norms) = (Vec::new(), Vec::new());
        self.for_each_panel(vectors, |context, _, count, [x, y], width| {
            context.step(Step::PLAIN, x, y, width);
            let (squares, products) = (column_dots(x, x, width), column_dots(x, y, width));
            let quotients: Vec<f64> =
                products.iter().zip(&squares).map(|(xy, xx)| xy / xx.max(f64::MIN_POSITIVE)).collect();
            let shifts: Vec<T> =
                quotients.iter().map(|&value| T::of(value)).cycle().take(32 * width).collect();
            y.par_chunks_mut(shifts.len()).zip(x.par_chunks(shifts.len())).with_min_len(32).for_each(
                |(y, x)| {
                    let (x, shifts) = (&x[..y.len()], &shifts[..y.len()]);
                    (0..y.len()).for_each(|index| y[index] -= shifts[index] * x[index]);
                },
            );
            values.extend(&quotients[..count]);
            norms.extend(column_dots(y, y, width)[..count].iter().map(|square| square.sqrt()));
        });
        (values, norms)
    }

    /// Calls `callback` for each chunk of columns, with the first column's index, the column count, a panel that
    /// holds the chunk, a scratch panel, and the panel width.
    fn for_each_panel(
        &mut self,
        from: MatRef<T>,
        mut callback: impl FnMut(&mut Self, usize, usize, [&mut [T]; 2], usize),
    ) {
        let [mut x, mut y] = std::mem::take(&mut self.panels);
        let max_width = PANEL_BYTES / size_of::<T>();
        for first in (0..from.ncols()).step_by(max_width) {
            let count = max_width.min(from.ncols() - first);
            let width = pack_panel(self.operator, from.subcols(first, count), &mut x);
            let len = self.order * width;
            callback(self, first, count, [x.at_least(len), y.at_least(len)], width);
        }
        self.panels = [x, y];
    }
}

/// The inner products of the corresponding columns of the panels `x` and `y`.
fn column_dots<T: Real>(x: &[T], y: &[T], width: usize) -> Vec<f64> {
    let partials: Vec<_> = (x.par_chunks(ROWS_PER_SUM * width).zip(y.par_chunks(ROWS_PER_SUM * width)))
        .with_min_len(8)
        .map(|(x, y)| simd::lane_sums(x, y, |x, y| x * y))
        .collect();
    let mut sums = vec![0.0; width];
    for partial in &partials {
        partial
            .chunks(width)
            .for_each(|row| sums.iter_mut().zip(row).for_each(|(sum, term)| *sum += term.wide()));
    }
    sums
}
