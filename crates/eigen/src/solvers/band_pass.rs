//! The eigenpairs in an interval, from products alone (Li, Xi, Vecharynski, Yang & Saad 2016).
//!
//! A polynomial p that peaks in the interval makes them the largest eigenpairs of p(C). Lanczos computes those, with its
//! completeness check, and a Rayleigh-Ritz step with C separates the eigenvalues that p maps to the same value.

use std::f64::consts::PI;

use asmodel_kernels::sparse::Step;
use asmodel_kernels::{Buffer, Operator, Real, simd};
use faer::Mat;

use super::plan::BasisPlan;
use super::{Outcome, run_block, subspace};
use crate::error::Failure;
use crate::krylov::accuracy;
use crate::krylov::context::SolverContext;
use crate::krylov::filter::Filter;
use crate::krylov::inner_product::Scratch;
use crate::krylov::vector::blend;
use crate::{Eigenpairs, Options, Phase, Solver, SpectralDensity, Statistics};

/// The degree times the interval's half-width in arccos(x). It leaves p at about 0.6 of its peak at the ends.
const DEGREE_PER_INVERSE_WIDTH: f64 = 2.6;
const MAX_DEGREE: f64 = 10_000.0;
/// The filter is wide enough for this many eigenvalues, if they are evenly spaced in arccos(x).
const MIN_PASSED_COUNT: f64 = 30.0;
/// The spectrum's estimated bounds are widened by this fraction, since p grows exponentially outside them.
const BOUND_MARGIN: f64 = 0.01;
/// The random vectors of the estimate of the trace of p(C).
const PROBE_COUNT: usize = 16;
/// The tolerance on p(C) without a given tolerance, and otherwise its fraction of that.
const DEFAULT_TOLERANCE: f64 = 1e-11;
const TOLERANCE_FRACTION: f64 = 0.05;

/// A Chebyshev series in `(C − centre) / radius`: a delta function with Lanczos' σ damping.
struct BandPass<'a, T> {
    operator: &'a dyn Operator<T>,
    centre: f64,
    radius: f64,
    coefficients: Vec<f64>,
    scratch: Scratch<T, 3>,
}

impl<'a, T: Real> BandPass<'a, T> {
    /// The filter for `interval` within the spectral `bounds`, and its minimum on the interval.
    fn design(operator: &'a dyn Operator<T>, interval: [f64; 2], [lower, upper]: [f64; 2]) -> (Self, f64) {
        let (centre, radius) =
            (lower.midpoint(upper), ((upper - lower) / 2.0).max(1e-6 * upper.abs()).max(1e-30));
        let [last, first] = interval.map(|end| ((end - centre) / radius).clamp(-1.0, 1.0).acos());
        // A narrower filter would cost more products, and leave the last computed pairs in its flat side lobes.
        let half_width = ((last - first) / 2.0).max(PI / 2.0 * MIN_PASSED_COUNT / operator.order() as f64);
        let [first, last] =
            [-half_width, half_width].map(|offset| (first.midpoint(last) + offset).clamp(0.0, PI));
        let degree = (2.0 * DEGREE_PER_INVERSE_WIDTH / (last - first)).clamp(2.0, MAX_DEGREE) as usize;
        let coefficient = |j: usize| {
            let damping = PI * j as f64 / (degree + 1) as f64;
            if j == 0 { 0.5 } else { (j as f64 * first.midpoint(last)).cos() * damping.sin() / damping }
        };
        let mut coefficients: Vec<f64> = (0..=degree).map(coefficient).collect();
        let value =
            |angle: f64| (0..).zip(&coefficients).map(|(j, c)| c * (f64::from(j) * angle).cos()).sum::<f64>();
        let samples: Vec<f64> =
            (0..=32).map(|index| value(first + (last - first) * f64::from(index) / 32.0)).collect();
        let peak = samples.iter().copied().fold(0.0, f64::max);
        simd::scale(&mut coefficients, peak.recip());
        let minimum = samples.iter().copied().fold(peak, f64::min) / peak;
        (Self { operator, centre, radius, coefficients, scratch: Scratch::new() }, minimum)
    }
}

impl<T: Real> Operator<T> for BandPass<'_, T> {
    fn order(&self) -> usize {
        self.operator.order()
    }

    fn apply(&self, x: &[T], y: &mut [T], width: usize) {
        self.scratch.with(|[current, previous, scratch]| {
            let (mut current, mut previous) = (current.at_least(x.len()), previous.at_least(x.len()));
            current.copy_from_slice(x);
            y.copy_from_slice(x);
            simd::scale(y, self.coefficients[0]);
            for (index, &coefficient) in self.coefficients[1..].iter().enumerate() {
                let (product, output) =
                    if index == 0 { (1.0 / self.radius, 0.0) } else { (2.0 / self.radius, -1.0) };
                self.operator.step(
                    Step { product, input: -product * self.centre, output },
                    current,
                    previous,
                    width,
                    scratch,
                );
                std::mem::swap(&mut current, &mut previous);
                blend(y, 1.0, current, coefficient);
            }
        });
    }

    fn cost(&self) -> usize {
        self.coefficients.len() * self.operator.cost()
    }
}

/// The indices of the descending `values` in the closed `interval`, widened by their rounding error or by
/// `tolerance`, in ascending order of value.
pub(crate) fn select_in_interval<T: Real>(values: &[f64], [lower, upper]: [f64; 2], norm: f64) -> Vec<usize> {
    let margin =
        accuracy::min_tolerance::<T>() * values.iter().fold(norm, |norm, value| value.abs().max(norm));
    (0..values.len())
        .rev()
        .filter(|&index| (lower - margin..=upper + margin).contains(&values[index]))
        .collect()
}

/// The eigenpairs of the context's operator in `interval`. The spectrum is known to lie within `bounds`.
pub(crate) fn run<T: Real>(
    context: &mut SolverContext<T>,
    interval: [f64; 2],
    bounds: [f64; 2],
    choose_plan: &dyn Fn(usize) -> Result<BasisPlan, Failure>,
) -> Result<Outcome<T>, Failure> {
    let (order, density) = (context.order, SpectralDensity::estimate(context, 2500)?);
    let margin = BOUND_MARGIN * (density.upper - density.lower);
    let bounds = [bounds[0].max(density.lower - margin), bounds[1].min(density.upper + margin)];
    let (filter, threshold) = BandPass::design(context.operator, interval, bounds);
    let degree = filter.coefficients.len() - 1;
    let requested = if context.options.tolerance > 0.0 {
        TOLERANCE_FRACTION * context.options.tolerance
    } else {
        DEFAULT_TOLERANCE
    };
    // The errors of a product are relative to the norm, which an offset makes larger than the spectrum's radius.
    let amplification = (density.norm() / filter.radius).max(1.0);
    let noise = context.noise_floor.max(4.0 * T::EPSILON * degree as f64);
    let tolerance = requested.clamp(accuracy::min_tolerance::<T>(), 1e-4).max(amplification * noise);
    let max_applications = context.options.max_applications.map(|limit| limit / degree as u64);
    let options = Options { tolerance, start: &[], max_applications, ..*context.options };

    let mut k = (estimate_trace(&filter, &options) as usize + 16).min(order);
    let mut pairs = loop {
        let mut outcome = run_block(&mut SolverContext::new(&filter, k, &options), choose_plan(k)?)?;
        let statistics = outcome.statistics_mut();
        statistics.applications *= degree as u64;
        context.statistics.add_counters(statistics);
        context.restore_statistics(context.statistics.clone());
        match outcome {
            Outcome::Converged(pairs) if k == order || pairs.values[k - 1] < threshold - 0.05 => break pairs,
            Outcome::Converged(_) => k = (k * 3 / 2).min(order),
            mut outcome => {
                // The values are those of the filter, so none of them is a result.
                if let Outcome::Unconverged(partial) = &mut outcome {
                    partial.truncate(0);
                    partial.statistics.unconverged.clear();
                }
                return Ok(outcome);
            }
        }
    };
    // Only at a gap in the filter's values do the vectors span an invariant subspace of C.
    let first_outside = pairs.values.partition_point(|&value| value >= threshold - 0.01);
    let gap =
        |&count: &usize| if count == 0 { threshold } else { pairs.values[count - 1] } - pairs.values[count];
    let count =
        (first_outside..k).max_by(|a, b| gap(a).total_cmp(&gap(b))).filter(|_| k < order).unwrap_or(k);
    pairs.vectors.truncate(count);
    if count > 0 {
        subspace::rayleigh_ritz(context, pairs.vectors.view_mut(), &mut Buffer::default())?;
    }
    context.enter_phase(Phase::Check);
    let (values, residuals) = context.compute_residuals(pairs.vectors.view());
    let norm = density.norm().max(f64::MIN_POSITIVE);
    (pairs.values, pairs.residuals) = (values, residuals.iter().map(|residual| residual / norm).collect());
    context.check_cancelled()?;
    context.enter_phase(Phase::Check);
    let tolerance = if context.options.tolerance > 0.0 {
        context.options.tolerance
    } else {
        (tolerance / amplification).max(accuracy::min_tolerance::<T>()) / TOLERANCE_FRACTION
    };
    let orthogonality = pairs.statistics.orthogonality;
    let statistics = Statistics {
        solver: Solver::Lanczos,
        degree,
        norm,
        tolerance,
        orthogonality,
        ..context.statistics.clone()
    };
    let selected = select_in_interval::<T>(&pairs.values, interval, norm);
    Ok(Eigenpairs::gather(order, selected.into_iter().map(|index| (&pairs, index)), statistics)
        .into_outcome(tolerance))
}

/// A stochastic estimate of the trace of `filter`, which is somewhat more than the count in its interval.
fn estimate_trace<T: Real>(filter: &BandPass<T>, options: &Options<T>) -> f64 {
    let (order, mut context) = (filter.order(), SolverContext::new(filter, 1, options));
    let [mut probes, mut products] = [(); 2].map(|()| Mat::<T>::zeros(order, PROBE_COUNT));
    context.randomise(probes.as_mut());
    context.filter(&Filter::NONE, probes.as_ref(), products.as_mut());
    let sum: f64 = (0..PROBE_COUNT)
        .map(|column| simd::dot(probes.col_as_slice(column), products.col_as_slice(column)))
        .sum();
    // The probes' entries have variance 1/3.
    3.0 * sum / PROBE_COUNT as f64
}
