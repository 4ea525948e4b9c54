//! Runs the lists of approaches and methods that the strategy chooses.

mod selection;

use asmodel_kernels::Real;

use self::selection::Selection;
use super::digits::{Accuracy, assess_accuracy};
use super::{
    Approach, Condition, Method, Request, Step, choose_approaches, choose_methods, choose_plan,
    is_factorisation_cheaper, should_refine,
};
use crate::error::Failure;
use crate::krylov::accuracy;
use crate::krylov::context::SolverContext;
use crate::problem::scaled::ScaledProblem;
use crate::solvers::shift_invert::{self, Target};
use crate::solvers::{self, Outcome, dense, restarted, user_inverse};
use crate::{Eigenpairs, End, Error, Options, Solver, Which};

pub(crate) type Solution<T> = Result<Eigenpairs<T>, Error<T>>;

/// Computes the `k` eigenpairs of `request`.
pub(crate) fn solve_request<T: Real>(
    problem: &ScaledProblem<T>,
    request: Request,
    k: usize,
    options: &Options<T>,
) -> Solution<T> {
    try_in_order(choose_approaches(problem, request, k, options)?, |approach| match approach {
        Approach::UserInverse => {
            user_inverse::run(problem, request.which, request.sigma, k, options)?.into_result(k)
        }
        Approach::Restarted(max_applications) => {
            let outcome =
                run_on_standard_form(problem, k, &Options { max_applications, ..*options }, |context| {
                    restarted::run_and_verify(context, request.which, is_complex_in_standard_form(problem))
                })?;
            require_accuracy(outcome, k)
        }
        Approach::FullSpectrum => {
            solve_full_spectrum(problem, options, |values| select_indices(values, request, k))
        }
        Approach::ByTarget(solver) => {
            Selection { problem, options: &Options { solver, ..*options }, request }.solve(k)
        }
    })
}

/// The result of the first of `alternatives` that converges accurately, or else a precision error or the last error.
pub(super) fn try_in_order<T: Real, A, R>(
    alternatives: Vec<A>,
    mut run: impl FnMut(A) -> Result<R, Error<T>>,
) -> Result<R, Error<T>> {
    let mut last_error = None;
    for alternative in alternatives {
        match run(alternative) {
            Err(error @ (Error::Unconverged { .. } | Error::Unstable | Error::Precision { .. })) => {
                last_error =
                    last_error.filter(|last| matches!(last, Error::Precision { .. })).or(Some(error));
            }
            result => return result,
        }
    }
    Err(last_error.expect("the strategy lists at least one alternative"))
}

/// The pairs of a dense eigendecomposition that `select` chooses from its descending eigenvalues.
pub(super) fn solve_full_spectrum<T: Real>(
    problem: &ScaledProblem<T>,
    options: &Options<T>,
    select: impl Fn(&[f64]) -> Vec<usize>,
) -> Solution<T> {
    let order = problem.order();
    choose_plan::<T>(Solver::Dense, order, order, options.memory_limit())?;
    require_accuracy(
        run_on_standard_form(problem, order, options, |context| dense::run_selected(context, &select))?,
        order,
    )
}

/// The indices of the `k` of all `values` that `request` selects, in its order.
fn select_indices(values: &[f64], Request { which, sigma }: Request, k: usize) -> Vec<usize> {
    let transformed = |index: usize| sigma.map_or(values[index], |sigma| (values[index] - sigma).recip());
    let key = |index: usize| match which {
        Which::Largest | Which::BothEnds => -transformed(index),
        Which::Smallest => transformed(index),
        Which::LargestMagnitude => -transformed(index).abs(),
        Which::SmallestMagnitude => transformed(index).abs(),
    };
    let mut indices: Vec<usize> = (0..values.len()).collect();
    indices.sort_by(|&a, &b| key(a).total_cmp(&key(b)));
    if which == Which::BothEnds {
        indices[k - k / 2..].reverse();
    }
    indices.truncate(k);
    indices
}

/// Computes the `k` eigenpairs at `target`.
pub(super) fn solve_target<T: Real>(
    problem: &ScaledProblem<T>,
    target: Target,
    k: usize,
    options: &Options<T>,
) -> Solution<T> {
    let (mut state, mut product_count, mut last) = (Condition::Start, 0, None::<(Outcome<T>, Accuracy)>);
    for Step { condition, method, max_products } in choose_methods(problem, target, k, options)? {
        if condition != state {
            continue;
        }
        if last.is_some() && max_products.is_some_and(|limit| product_count >= limit) {
            state = Condition::Unconverged;
            continue;
        }
        // The partial result is dropped first, so that the next method has the whole memory budget.
        let preceding = last.take().map(|(mut outcome, _)| std::mem::take(outcome.statistics_mut()));
        let options =
            Options { max_applications: max_products.map(|limit| limit - product_count), ..*options };
        let (outcome, _) = last.insert(run_method(problem, method, target, k, &options)?);
        product_count +=
            if let Method::ShiftInvert = method { 0 } else { outcome.statistics_mut().applications };
        preceding.inspect(|preceding| outcome.statistics_mut().add_preceding(preceding));
        state = match (outcome, method) {
            (Outcome::Converged(_), _) => break,
            (Outcome::Switched(_), _) => Condition::Switched,
            (_, Method::ShiftInvert) => Condition::ShiftInvertFailed,
            _ => Condition::Unconverged,
        };
    }
    let (mut outcome, accuracy) = last.expect("the first method always runs");
    if should_refine(problem, accuracy, product_count, k, options)
        && let Outcome::Converged(mut refined) = shift_invert::run(problem, target, k, None, options)?
    {
        refined.statistics.add_preceding(outcome.statistics_mut());
        return Ok(refined);
    }
    require_accuracy((outcome, accuracy), k)
}

pub(super) fn require_accuracy<T: Real>(
    (outcome, accuracy): (Outcome<T>, Accuracy),
    k: usize,
) -> Solution<T> {
    let pairs = outcome.into_result(k)?;
    if accuracy == Accuracy::Insufficient {
        Err(Error::Precision { norm: pairs.statistics.norm })
    } else {
        Ok(pairs)
    }
}

/// The factor of a mass matrix does not preserve the block structure of a complex matrix.
fn is_complex_in_standard_form<T>(problem: &ScaledProblem<T>) -> bool {
    problem.is_complex && problem.mass.is_none()
}

fn run_method<T: Real>(
    problem: &ScaledProblem<T>,
    method: Method,
    target: Target,
    k: usize,
    options: &Options<T>,
) -> Result<(Outcome<T>, Accuracy), Failure> {
    if let Method::Restarted = method {
        let which = if target.side() > 0.0 { Which::Smallest } else { Which::Largest };
        return run_on_standard_form(problem, k, options, |context| {
            restarted::run_and_verify(context, which, is_complex_in_standard_form(problem))
        });
    }
    let (Method::SingleVector { may_switch } | Method::Block { may_switch, .. }) = method else {
        return Ok((shift_invert::run(problem, target, k, None, options)?, Accuracy::Sufficient));
    };
    let switch_test = |products: f64| is_factorisation_cheaper(problem, products, k, options);
    let end = if target.side() > 0.0 { End::Smallest } else { End::Largest };
    run_on_standard_form(problem, k, options, |context| {
        let options = Options { end, ..*context.options };
        let mut context = SolverContext::new(context.operator, k, &options);
        context.noise_floor = problem.noise_floor;
        context.switch_test = if may_switch { Some(&switch_test) } else { None };
        match method {
            Method::Block { plan, .. } => solvers::run_block(&mut context, plan),
            _ if options.solver == Solver::PlainLanczos => {
                solvers::run_single_vector(&mut context, options.solver)
            }
            _ => solvers::run_single_vector(&mut context, Solver::Lanczos),
        }
    })
}

/// Runs `solver` on the standard form, transforms its result to the pencil, and assesses the accuracy there.
///
/// The residual on the pencil can exceed that on the standard form by the condition number of B. If it misses its
/// bound, the solver runs once more with a proportionally smaller tolerance.
pub(super) fn run_on_standard_form<T: Real>(
    problem: &ScaledProblem<T>,
    k: usize,
    options: &Options<T>,
    solver: impl Fn(&mut SolverContext<T>) -> Result<Outcome<T>, Failure>,
) -> Result<(Outcome<T>, Accuracy), Failure> {
    let run = |tolerance: f64| {
        let mut outcome = problem.with_standard_form(
            &Options { tolerance, end: End::Largest, ..*options },
            |operator, options| {
                let mut context = SolverContext::new(operator, k, options);
                context.noise_floor = problem.noise_floor;
                solver(&mut context)
            },
        )?;
        let is_converged = matches!(outcome, Outcome::Converged(_));
        let (Outcome::Converged(pairs) | Outcome::Unconverged(pairs)) = &mut outcome else {
            return Ok((outcome, Accuracy::Sufficient, None));
        };
        let worst_residual = pairs.worst_residual();
        let errors: Vec<f64> =
            pairs.residuals.iter().map(|residual| residual * pairs.statistics.norm).collect();
        problem.restore_from_standard_form(pairs, options)?;
        let accuracy = if is_converged {
            assess_accuracy(problem, pairs, &errors, options)
        } else {
            Accuracy::Sufficient
        };
        let bound = accuracy::max_pencil_residual(options);
        let tighter = worst_residual * bound / pairs.worst_residual() / 4.0;
        let may_help = problem.mass.is_some()
            && pairs.worst_residual() > bound
            && tighter >= accuracy::min_tolerance::<T>();
        if problem.mass.is_some() {
            pairs.statistics.tolerance = bound.max(pairs.worst_residual());
        }
        Ok::<_, Failure>((
            outcome,
            accuracy,
            (may_help && accuracy == Accuracy::Insufficient).then_some(tighter),
        ))
    };
    let (mut outcome, accuracy, tighter) = run(options.tolerance)?;
    let Some(tighter) = tighter else { return Ok((outcome, accuracy)) };
    let preceding = std::mem::take(outcome.statistics_mut());
    drop(outcome);
    let (mut outcome, accuracy, _) = run(tighter)?;
    outcome.statistics_mut().add_preceding(&preceding);
    Ok((outcome, accuracy))
}
