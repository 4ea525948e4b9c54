//! The residual tolerance that a given relative error of the eigenvalues requires.

use asmodel_kernels::Real;

use crate::{Options, SINGLE_PRECISION_LIMIT};

/// Below this tolerance, most iterations reduce the residuals of pairs that are already located.
pub(crate) const TIGHT_TOLERANCE: f64 = 1e-4;

/// The smallest tolerance that a solver chooses by default. Every solver attains it on any operator.
pub(crate) fn min_tolerance<T: Real>() -> f64 {
    (400.0 * T::EPSILON).min(SINGLE_PRECISION_LIMIT)
}

/// The largest residual that leaves each of `values`, the leading Ritz values of an operator of norm 1, within
/// `relative_error` of an eigenvalue.
///
/// The error of a Ritz value is at most its residual r, and at most r² / g, where g is its distance from the
/// eigenvalues not among `values` (Parlett 1980, section 11.7). The second bound keeps a zero eigenvalue at the end
/// of the spectrum from determining the tolerance.
pub(crate) fn required_tolerance<T: Real>(values: &[f64], relative_error: f64) -> f64 {
    let smallest = values.iter().copied().fold(f64::INFINITY, f64::min);
    let max_residual = |value: &f64| {
        let error = (relative_error * value.abs()).max(T::EPSILON);
        error.max((error * (value - smallest)).sqrt())
    };
    values.iter().map(max_residual).fold(relative_error, f64::min)
}

/// The bound on residuals that are measured on the pencil, after a solve of a transformed problem.
pub(crate) fn max_pencil_residual<T>(options: &Options<T>) -> f64 {
    /// The residual that rounding errors in a factor and in deflation may leave.
    const MIN_BOUND: f64 = 1e-11;
    if options.tolerance > 0.0 { options.tolerance } else { (4.0 * options.relative_error).max(MIN_BOUND) }
}
