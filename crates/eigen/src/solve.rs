//! The entry points. They validate the request and pass it to [`crate::strategy`].

use asmodel_kernels::{Real, precompiled};

use crate::krylov::context::SolverContext;
use crate::problem::hermitian::extract_complex_pairs;
use crate::problem::scaled::{Extraction, ScaledProblem, with_scaled_problem};
use crate::strategy::interval::{count_interval, solve_interval};
use crate::strategy::runner::{Solution, solve_request};
use crate::strategy::{Request, choose_extraction};
use crate::{
    Eigenpairs, EigenvalueCount, End, Error, InvalidInput, Operator, Options, Problem, Solver,
    SpectralDensity, Statistics, Symmetric, Which,
};

/// The smallest tolerance, in units of the machine epsilon.
const MIN_TOLERANCE_ULPS: f64 = 40.0;
/// Eigenvalues below this multiple of the tolerance have fewer than two certain digits.
const MIN_RESOLVED_RATIO: f64 = 100.0;

/// The `k` eigenpairs at one end of the spectrum of `operator`.
///
/// # Errors
///
/// An invalid request is rejected before any product. A solve that does not converge is [`Error::Unconverged`], which
/// holds the pairs that did.
pub fn solve<T: Real>(
    operator: &dyn Operator<T>,
    k: usize,
    options: &Options<T>,
) -> Result<Eigenpairs<T>, Error<T>> {
    precompiled!(solve_operator as fn(&dyn Operator<T>, usize, &Options<T>) -> Solution<T>)(
        operator, k, options,
    )
}

fn solve_operator<T: Real>(operator: &dyn Operator<T>, k: usize, options: &Options<T>) -> Solution<T> {
    validate_request(operator.order(), k, options)?;
    let which = if options.end == End::Largest { Which::Largest } else { Which::Smallest };
    let problem = &ScaledProblem::from_operator(operator);
    // On a thread of the pool, each of the many small parallel steps starts without a thread handoff.
    check_precision(
        rayon::scope(|_| solve_request(problem, Request { which, sigma: None }, k, options))?,
        options,
    )
}

/// The `k` eigenpairs that `problem` requests, in the order of its `which`. `options.end` is ignored.
///
/// Products are in `T`, and so are the vectors returned; shift-invert works in `f64` whatever `T` is. With a mass
/// matrix B, the vectors are orthonormal under B.
///
/// ```
/// use asmodel_eigen::{CsrView, Options, Problem, Symmetric, Which, eigenpairs};
///
/// let stiffness = Symmetric::Dense(&[2.0, -1.0, 0.0, -1.0, 2.0, -1.0, 0.0, -1.0, 2.0]);
/// let mass = Symmetric::Sparse(CsrView::new((3, 3), &[0, 1, 2, 3], &[0, 1, 2], &[4.0; 3]));
/// let nearest = Problem { mass: Some(mass), sigma: Some(0.4), ..Problem::new(stiffness, Which::LargestMagnitude) };
/// let pairs = eigenpairs::<f64>(&nearest, 1, &Options::default())?;
/// assert!((pairs.values[0] - 0.5).abs() < 1e-12);
/// # Ok::<(), asmodel_eigen::Error<f64>>(())
/// ```
///
/// # Errors
///
/// As for [`solve`]; and invalid arrays, or an error of the caller's product.
pub fn eigenpairs<T: Real>(
    problem: &Problem<T>,
    k: usize,
    options: &Options<T>,
) -> Result<Eigenpairs<T>, Error<T>> {
    precompiled!(solve_problem as fn(&Problem<T>, usize, &Options<T>) -> Solution<T>)(problem, k, options)
}

fn solve_problem<T: Real>(problem: &Problem<T>, k: usize, options: &Options<T>) -> Solution<T> {
    let multiplicity = 1 + usize::from(problem.is_complex);
    validate_request(problem.matrix.order(), 1, options)?;
    validate_request(problem.matrix.order() / multiplicity, k, &Options { start: &[], ..*options })?;
    if problem.is_complex && problem.which == Which::BothEnds {
        return Err(InvalidInput::ComplexBothEnds.into());
    }
    if let Some(pairs) = try_as_semidefinite(problem, k, options)? {
        return Ok(pairs);
    }
    let pairs =
        with_scaled_problem(problem, choose_extraction(problem, options.solver), options, |scaled| {
            let request = Request {
                which: problem.which,
                sigma: problem.sigma.map(|sigma| sigma / scaled.eigenvalue_scale()),
            };
            restore_result(
                problem,
                scaled,
                solve_request(scaled, request, multiplicity * k, options),
                options,
            )
        })?;
    check_precision(pairs, options)
}

/// The smallest magnitudes of an operator without entries are its smallest eigenvalues if it is semidefinite, as a
/// Laplacian or a Gram matrix is. This tries that with as many products as extracting the entries would take.
fn try_as_semidefinite<T: Real>(
    problem: &Problem<T>,
    k: usize,
    options: &Options<T>,
) -> Result<Option<Eigenpairs<T>>, Error<T>> {
    const MIN_ORDER: usize = 2000;
    let order = problem.matrix.order();
    let applies = matches!(problem.matrix, Symmetric::Callback { .. } | Symmetric::Operator(_))
        && (problem.which, problem.sigma, options.solver) == (Which::SmallestMagnitude, None, Solver::Auto)
        && order >= MIN_ORDER;
    if !applies {
        return Ok(None);
    }
    let max_applications = Some(options.product_limit(k).min(order as u64));
    match solve_problem(
        &Problem { which: Which::Smallest, ..*problem },
        k,
        &Options { max_applications, ..*options },
    ) {
        Ok(pairs) => {
            let rounding = pairs.statistics.tolerance * pairs.statistics.norm;
            Ok((pairs.values[0] >= -rounding).then_some(pairs))
        }
        Err(Error::Unconverged { .. } | Error::Precision { .. }) => Ok(None),
        Err(error) => Err(error),
    }
}

/// Transforms a complete or partial `result` of the `scaled` problem to one of `problem`.
fn restore_result<T: Real>(
    problem: &Problem<T>,
    scaled: &ScaledProblem<T>,
    mut result: Solution<T>,
    options: &Options<T>,
) -> Solution<T> {
    match &mut result {
        Ok(pairs) if problem.is_complex => extract_complex_pairs(scaled, pairs, options)?,
        Err(Error::Unconverged { requested, partial }) if problem.is_complex => {
            *requested /= 2;
            extract_complex_pairs(scaled, partial, options)?;
        }
        _ => {}
    }
    scaled.unscale(result)
}

/// All eigenpairs of `problem` in the closed `interval`, ascending. Its `which`, `sigma` and `inverse` are ignored.
///
/// If a sparse factorisation fits, inertia counts split the interval and prove that the result is complete. Otherwise,
/// and with [`Solver::Lanczos`], Lanczos runs on a polynomial that peaks in the interval.
///
/// # Errors
///
/// As for [`eigenpairs`], and an interval whose ends are not in ascending order.
pub fn eigenpairs_in_interval<T: Real>(
    problem: &Problem<T>,
    interval: [f64; 2],
    options: &Options<T>,
) -> Result<Eigenpairs<T>, Error<T>> {
    fn solve<T: Real>(problem: &Problem<T>, interval: [f64; 2], options: &Options<T>) -> Solution<T> {
        with_scaled_interval(problem, interval, options, |scaled, interval| {
            restore_result(problem, scaled, solve_interval(scaled, interval, options), options)
        })
    }
    precompiled!(solve as fn(&Problem<T>, [f64; 2], &Options<T>) -> Solution<T>)(problem, interval, options)
}

/// The number of eigenpairs that [`eigenpairs_in_interval`] returns. If a factorisation fits, it takes two of them.
///
/// # Errors
///
/// The same.
pub fn count_eigenvalues<T: Real>(
    problem: &Problem<T>,
    interval: [f64; 2],
    options: &Options<T>,
) -> Result<EigenvalueCount, Error<T>> {
    type Counted<T> = Result<EigenvalueCount, Error<T>>;
    fn count<T: Real>(problem: &Problem<T>, interval: [f64; 2], options: &Options<T>) -> Counted<T> {
        let real = with_scaled_interval(problem, interval, options, |scaled, interval| {
            count_interval(scaled, interval, options)
        })?;
        Ok(EigenvalueCount { count: real.count / (1 + usize::from(problem.is_complex)), ..real })
    }
    precompiled!(count as fn(&Problem<T>, [f64; 2], &Options<T>) -> Counted<T>)(problem, interval, options)
}

fn with_scaled_interval<T: Real, R: Send>(
    problem: &Problem<T>,
    [lower, upper]: [f64; 2],
    options: &Options<T>,
    callback: impl FnOnce(&ScaledProblem<T>, [f64; 2]) -> Result<R, Error<T>> + Send,
) -> Result<R, Error<T>> {
    validate_request(problem.matrix.order(), 1, options)?;
    if lower.partial_cmp(&upper).is_none_or(|ordering| ordering.is_gt()) {
        return Err(InvalidInput::Interval(lower, upper).into());
    }
    let extraction = if options.solver == Solver::ShiftInvert { Extraction::Both } else { Extraction::Mass };
    with_scaled_problem(problem, extraction, options, |scaled| {
        callback(scaled, [lower, upper].map(|end| end / scaled.eigenvalue_scale()))
    })
}

/// The spectral density of `operator`, resolved near its `k`-th eigenvalue. It takes a few dozen panel products.
///
/// # Errors
///
/// [`Error::Count`] for an empty operator, and [`Error::NotFinite`].
pub fn estimate_density<T: Real>(
    operator: &dyn Operator<T>,
    k: usize,
    options: &Options<T>,
) -> Result<SpectralDensity, Error<T>> {
    fn estimate<T: Real>(
        operator: &dyn Operator<T>,
        k: usize,
        options: &Options<T>,
    ) -> Result<SpectralDensity, Error<T>> {
        if operator.order() == 0 {
            return Err(Error::Count { k, order: 0 });
        }
        Ok(rayon::scope(|_| SpectralDensity::estimate(&mut SolverContext::new(operator, k, options), k))?)
    }
    precompiled!(estimate as fn(&dyn Operator<T>, usize, &Options<T>) -> Result<SpectralDensity, Error<T>>)(
        operator, k, options,
    )
}

fn validate_request<T: Real>(order: usize, k: usize, options: &Options<T>) -> Result<(), Error<T>> {
    let min_tolerance = MIN_TOLERANCE_ULPS * T::EPSILON;
    if !(1..=order).contains(&k) {
        Err(Error::Count { k, order })
    } else if options.tolerance != 0.0 && !(min_tolerance..1.0).contains(&options.tolerance) {
        Err(Error::Tolerance { tolerance: options.tolerance, min_tolerance })
    } else if !(0.0..1.0).contains(&options.relative_error) {
        Err(Error::Tolerance { tolerance: options.relative_error, min_tolerance })
    } else if !options.start.len().is_multiple_of(order) {
        Err(InvalidInput::Start { len: options.start.len(), order }.into())
    } else if !options.start.iter().all(|entry| entry.wide().is_finite()) {
        Err(InvalidInput::NotFinite("start").into())
    } else {
        Ok(())
    }
}

/// Rejects an `f32` result if a relative error was requested and every eigenvalue is near the rounding error.
fn check_precision<T: Real>(pairs: Eigenpairs<T>, options: &Options<T>) -> Solution<T> {
    let Statistics { norm, tolerance, solver, .. } = pairs.statistics;
    let needs_digits = options.tolerance == 0.0 && options.relative_error > 0.0 && T::EPSILON > f64::EPSILON;
    let is_unresolved = pairs.values.iter().all(|value| value.abs() < MIN_RESOLVED_RATIO * tolerance * norm);
    if needs_digits && is_unresolved && solver != Solver::ShiftInvert {
        Err(Error::Precision { norm })
    } else {
        Ok(pairs)
    }
}
