//! Chebyshev filters, which map the damped interval into [-1, 1] and amplify the eigenvalues above it.

use asmodel_kernels::sparse::Step;

/// The maximum degree, which is about the optimum for a path graph of 100,000 nodes.
const MAX_DEGREE: f64 = 4001.0;
/// The smallest gap, relative to the damped interval, across which that degree amplifies by a factor of 40.
const MIN_RELATIVE_GAP: f64 = 3e-7;

/// The Chebyshev polynomial of `degree` in `(M − centre) / radius`.
///
/// The degree is odd, so an eigenvalue below the estimated lower bound maps to a negative value and is never
/// selected.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Filter {
    centre: f64,
    radius: f64,
    pub degree: usize,
}

impl Filter {
    /// The operator itself.
    pub const NONE: Self = Self { centre: 0.0, radius: 1.0, degree: 1 };

    /// The operator shifted so that nothing above `lower` is negative.
    pub fn shift(lower: f64) -> Self {
        Self { centre: lower, ..Self::NONE }
    }

    /// The filter that damps `[lower, cutoff]` and amplifies the eigenvalue `target` by about `gain`.
    ///
    /// Rounding errors are proportional to the largest filtered value, so the degree is limited such that `upper`
    /// is amplified at most `max_dynamic_range` times more than `target`. A degree below 3 gives [`Self::shift`].
    pub fn design([lower, cutoff, target, upper]: [f64; 4], gain: f64, max_dynamic_range: f64) -> Self {
        let cutoff = cutoff.min(target - MIN_RELATIVE_GAP * (target - lower));
        let (centre, radius) = ((cutoff + lower) / 2.0, (cutoff - lower) / 2.0);
        let rate = |value: f64| ((value - centre) / radius).max(1.0).acosh();
        let degree_for_gain = gain.acosh() / rate(target) + 1.0;
        let degree_for_range = max_dynamic_range.ln() / (rate(upper) - rate(target)).max(f64::MIN_POSITIVE);
        let degree = degree_for_gain.min(degree_for_range).min(MAX_DEGREE);
        // Subtracting the centre cancels digits if the interval is narrow relative to the norm, which is 1.
        if degree >= 3.0 && radius * max_dynamic_range > 1.0 {
            Self { centre, radius, degree: (degree as usize - 1) | 1 }
        } else {
            Self::shift(lower)
        }
    }

    /// As [`Self::design`], but if `max_dynamic_range` limits the degree, the cutoff is lowered until `target` is
    /// amplified by `min_gain`. A lower cutoff also reduces the dynamic range and the sensitivity to errors in
    /// `target`.
    pub fn design_with_min_gain(
        [lower, cutoff, target, upper]: [f64; 4],
        [min_gain, gain]: [f64; 2],
        max_dynamic_range: f64,
    ) -> Self {
        let max_degree = Self::design([lower, cutoff, target, target], gain, max_dynamic_range).degree;
        let with_degree = |degree: usize| {
            let radius = (target - lower) / (1.0 + (min_gain.acosh() / degree as f64).cosh());
            let radius = radius.min((cutoff - lower) / 2.0);
            Self { centre: lower + radius, radius, degree }
        };
        ((3..=max_degree).rev().step_by(2).map(with_degree))
            .find(|filter| filter.value(upper) <= max_dynamic_range * filter.value(target))
            .unwrap_or(Self::shift(lower))
    }

    /// The upper end of the damped interval.
    pub fn cutoff(&self) -> f64 {
        self.centre + self.radius
    }

    /// The steps of the three-term recurrence. The caller swaps the input and output panels after each.
    pub fn steps(&self) -> impl Iterator<Item = Step> {
        (0..self.degree).map(|index| {
            let (factor, output) = if index == 0 { (1.0, 0.0) } else { (2.0, -1.0) };
            Step { product: factor / self.radius, input: -factor * self.centre / self.radius, output }
        })
    }

    /// The smallest filtered value that certainly belongs to an eigenvalue above the damped interval.
    pub fn floor(&self) -> f64 {
        if self.degree == 1 { f64::NEG_INFINITY } else { 1.25 }
    }

    /// Its value at an eigenvalue above the damped interval.
    pub fn value(&self, eigenvalue: f64) -> f64 {
        let x = (eigenvalue - self.centre) / self.radius;
        if self.degree == 1 { x } else { (self.degree as f64 * x.max(1.0).acosh()).cosh() }
    }

    /// The inverse of [`Self::value`].
    pub fn eigenvalue(&self, value: f64) -> f64 {
        let x = if self.degree == 1 { value } else { (value.max(1.0).acosh() / self.degree as f64).cosh() };
        self.centre + self.radius * x
    }

    /// The expected residual under M of a pair whose residual under the filter is `residual`.
    ///
    /// The factor is about the root mean square of |μ − λ| / |p(μ) − p(λ)| over the damped interval.
    pub fn residual(&self, value: f64, residual: f64) -> f64 {
        if self.degree == 1 {
            residual * self.radius
        } else if value < self.floor() {
            1.0
        } else {
            let square = (self.eigenvalue(value) - self.centre).powi(2) + self.radius.powi(2) / 2.0;
            residual * (square / (value * value - 1.0)).sqrt()
        }
    }
}
