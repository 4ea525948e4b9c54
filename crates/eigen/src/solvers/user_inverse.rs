//! Lanczos on an operator built from the caller's inverse: (A − σ B)⁻¹ B with a shift, and B⁻¹ A without one.
//!
//! Both are self-adjoint in the B inner product. No entries are needed, and nothing is factored.

use asmodel_kernels::{Buffer, Real};

use super::subspace::filter_and_orthonormalise;
use super::{Outcome, restarted};
use crate::error::Failure;
use crate::krylov::accuracy;
use crate::krylov::context::SolverContext;
use crate::krylov::filter::Filter;
use crate::problem::operators::Composition;
use crate::problem::scaled::ScaledProblem;
use crate::{End, InvalidInput, Options, Which};

/// The inverse is often an iterative solver, whose own error limits the residuals. Up to this, they are accepted.
const MAX_INEXACT_RESIDUAL: f64 = 1e-4;

/// The `k` eigenpairs that `which` and `sigma` select.
pub(crate) fn run<T: Real>(
    problem: &ScaledProblem<T>,
    which: Which,
    sigma: Option<f64>,
    k: usize,
    options: &Options<T>,
) -> Result<Outcome<T>, Failure> {
    let (inverse, operators) = (problem.inverse.expect("the strategy has checked it"), problem.operators);
    let mass = operators.inner_product.0.map(|mass| mass.operator);
    let (first, scale) =
        if sigma.is_some() { (mass, problem.scales[0]) } else { (Some(operators.matrix), problem.scales[1]) };
    let operator = Composition::new(scale, inverse, first);
    let options = Options { end: End::Largest, ..*options };
    let mut context = SolverContext::new(&operator, k, &options);
    context.inner_product = operators.inner_product;
    // With a shift next to an eigenvalue, the other values are far below the norm of the operator.
    let min_tolerance = if sigma.is_some() { 4.0 * T::EPSILON } else { accuracy::min_tolerance::<T>() };
    let mut outcome = restarted::run(&mut context, which, min_tolerance)?;
    let is_converged = matches!(outcome, Outcome::Converged(_));
    let (Outcome::Converged(pairs) | Outcome::Unconverged(pairs)) = &mut outcome else { return Ok(outcome) };
    if let Some(sigma) = sigma {
        let estimates = pairs.statistics.unconverged.iter_mut().map(|[value, _]| value);
        pairs.values.iter_mut().chain(estimates).for_each(|value| *value = sigma + value.recip());
        if mass.is_some() {
            // One more product removes the components in the null space of B.
            filter_and_orthonormalise(
                &mut context,
                &Filter::NONE,
                pairs.vectors.view_mut(),
                0,
                &mut Buffer::default(),
            )?;
        }
    }
    operators.update_residuals(pairs, operators.estimate_norms(&options)?, &options)?;
    let residual = pairs.worst_residual();
    if is_converged
        && (residual.is_nan() || residual > accuracy::max_pencil_residual(&options).max(MAX_INEXACT_RESIDUAL))
    {
        return Err(Failure::Input(InvalidInput::WrongInverse(residual)));
    }
    pairs.statistics.tolerance = pairs.statistics.tolerance.max(residual);
    Ok(outcome)
}
