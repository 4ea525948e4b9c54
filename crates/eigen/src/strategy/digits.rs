//! Whether a result that was computed from products has the digits that a solve without a tolerance promises.
//!
//! Products leave a residual of about ε ‖C‖. If the matrix or the mass matrix is graded, that can far exceed an
//! eigenvalue which the entries determine well, and only shift-invert resolves it.

use asmodel_kernels::Real;

use crate::krylov::accuracy;
use crate::problem::scaled::ScaledProblem;
use crate::{Eigenpairs, Options, SIX_DIGITS};

/// An error within this multiple of the minimum tolerance, relative to |x|ᵀ |A| |x|, is inherent in the entries.
const MAX_INHERENT_RATIO: f64 = 25.0;
/// An eigenvalue below this multiple of ε · |x|ᵀ |A| |x| is zero.
const ZERO_ULPS: f64 = 100.0;
/// A residual of this fraction of an eigenvalue gives six digits, unless its relative gap is below 1e-3.
const MAX_LIKELY_RESIDUAL: f64 = 3e-5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Accuracy {
    Insufficient,
    /// Sufficient, except in a tight cluster.
    Likely,
    Sufficient,
}

/// The accuracy of the worst of `pairs`. `errors` are their absolute residuals in the standard form.
pub(super) fn assess_accuracy<T: Real>(
    problem: &ScaledProblem<T>,
    pairs: &Eigenpairs<T>,
    errors: &[f64],
    options: &Options<T>,
) -> Accuracy {
    let min_tolerance = accuracy::min_tolerance::<T>().max(problem.noise_floor);
    let max_residual = accuracy::max_pencil_residual(options)
        .max(MAX_INHERENT_RATIO * min_tolerance * f64::from(options.tolerance == 0.0));
    if problem.mass.is_some() && !pairs.residuals.iter().all(|&residual| residual <= max_residual) {
        return Accuracy::Insufficient;
    }
    let Some(pencil) = problem.pencil.filter(|_| options.tolerance == 0.0) else {
        return Accuracy::Sufficient;
    };
    let (values, relative_error) = (&pairs.values, 2.0 * options.relative_error.max(SIX_DIGITS));
    // No method resolves an eigenvalue that is negligible relative to the first one requested.
    let min_scale = pencil.matrix.bounds.row_norms[0].max(values.first().map_or(0.0, |value| value.abs()));
    let assess = |index: usize| {
        let (magnitude, residual) = (values[index].abs(), errors[index]);
        let error = residual.min(residual * residual / (values[index] - values[values.len() - 1]).abs());
        let is_inherent = |scale: f64| {
            error <= MAX_INHERENT_RATIO * min_tolerance * scale || magnitude <= ZERO_ULPS * T::EPSILON * scale
        };
        if error <= relative_error * magnitude
            || is_inherent(min_scale.max(magnitude))
            || is_inherent(pencil.matrix.absolute_quadratic_form(pairs.vectors.column(index)))
        {
            Accuracy::Sufficient
        } else if residual <= MAX_LIKELY_RESIDUAL * magnitude {
            Accuracy::Likely
        } else {
            Accuracy::Insufficient
        }
    };
    (0..values.len()).map(assess).min().unwrap_or(Accuracy::Sufficient)
}
