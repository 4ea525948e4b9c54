//! Verification of eigenpairs, independent of the solver's own estimates.

use asmodel_kernels::{Matrix, Real, simd};

use crate::error::Failure;
use crate::krylov::orthonormal::BLOCK_WIDTH;
use crate::krylov::vector::expand_complex_vectors;
use crate::problem::scaled::{Extraction, ScaledProblem, with_scaled_problem};
use crate::{Error, Operator, Options, Problem};

/// The errors of a set of approximate orthonormal eigenpairs.
#[derive(Clone, Copy, Debug, Default)]
pub struct VerificationErrors {
    /// The largest ‖Ax − λx‖. With a mass matrix, it is the largest of
    /// [`Eigenpairs::residuals`](crate::Eigenpairs::residuals) times `norm`.
    pub residual: f64,
    /// The largest entry of |XᵀBX − I|.
    pub orthogonality: f64,
    /// A lower estimate of ‖A‖, divided by one of ‖B‖ if there is a mass matrix.
    pub norm: f64,
}

/// Measures `values` and the columns of `vectors` against `operator`, all in `f64`.
pub fn verify<T: Real>(
    operator: &dyn Operator<f64>,
    values: &[f64],
    vectors: &Matrix<T>,
) -> VerificationErrors {
    verify_operator(operator, values, &vectors.cast())
}

fn verify_operator(
    operator: &dyn Operator<f64>,
    values: &[f64],
    vectors: &Matrix<f64>,
) -> VerificationErrors {
    let undefined = VerificationErrors { residual: f64::NAN, orthogonality: f64::NAN, norm: f64::NAN };
    compute_errors(&ScaledProblem::from_operator(operator), values, vectors).unwrap_or(undefined)
}

/// As [`verify`], for any problem.
///
/// # Errors
///
/// Those of [`eigenpairs`](crate::eigenpairs) that come before the solve.
pub fn verify_problem<T: Real>(
    problem: &Problem<f64>,
    values: &[f64],
    vectors: &Matrix<T>,
) -> Result<VerificationErrors, Error<f64>> {
    verify_f64(problem, values, vectors.cast())
}

fn verify_f64(
    problem: &Problem<f64>,
    values: &[f64],
    mut vectors: Matrix<f64>,
) -> Result<VerificationErrors, Error<f64>> {
    with_scaled_problem(
        &Problem { inverse: None, ..*problem },
        Extraction::None,
        &Options::default(),
        |scaled| {
            (0..values.len())
                .for_each(|column| simd::scale(vectors.column_mut(column), scaled.scales[1].sqrt()));
            let scale = scaled.eigenvalue_scale();
            let values = values
                .iter()
                .flat_map(|value| std::iter::repeat_n(value / scale, 1 + usize::from(problem.is_complex)));
            if problem.is_complex {
                vectors = expand_complex_vectors(&vectors, &Vec::from_iter(0..vectors.columns()));
            }
            let errors = compute_errors(scaled, &values.collect::<Vec<_>>(), &vectors)?;
            Ok(VerificationErrors { residual: errors.residual * scale, norm: errors.norm * scale, ..errors })
        },
    )
}

fn compute_errors(
    problem: &ScaledProblem<f64>,
    values: &[f64],
    vectors: &Matrix<f64>,
) -> Result<VerificationErrors, Failure> {
    let (operators, options, vectors) = (problem.operators, Options::default(), vectors.view());
    let norms = operators.estimate_norms(&options)?.map(|norm| norm.max(f64::MIN_POSITIVE));
    let residuals =
        operators.compute_residuals(&mut operators.new_context(1, &options), values, vectors, norms);
    let errors = (0..vectors.ncols()).step_by(BLOCK_WIDTH).map(|first| {
        let end = vectors.ncols().min(first + BLOCK_WIDTH);
        let gram =
            operators.inner_product.inner(vectors.subcols(0, end), vectors.subcols(first, end - first));
        let mut gram = gram.view().to_owned();
        (first..end).for_each(|column| gram[(column, column - first)] -= 1.0);
        gram.norm_max()
    });
    let norm = norms[0] / norms[1];
    Ok(VerificationErrors {
        residual: norm * residuals.into_iter().map(f64::abs).max_by(f64::total_cmp).unwrap_or(0.0),
        orthogonality: errors.max_by(f64::total_cmp).unwrap_or(0.0),
        norm,
    })
}
