//! The choice of method. Every decision is made here, as an ordered list.
//!
//! [`choose_approaches`] lists the ways to solve a whole request. One of them reduces the request to
//! targets, and [`choose_methods`] lists the methods for each target, with the outcome that triggers each. [`runner`]
//! runs both lists. [`cost`] holds the time estimates, and [`digits`] decides whether a result is accurate enough.

mod cost;
mod digits;
pub mod interval;
pub mod runner;

use std::ops::RangeInclusive;

use asmodel_kernels::Real;

use crate::error::Failure;
use crate::problem::scaled::{Extraction, ProductKind, ScaledProblem};
use crate::solvers::plan::BasisPlan;
use crate::solvers::shift_invert::{self, Target};
use crate::solvers::{self, restarted};
use crate::{Error, InvalidInput, Options, Problem, Solver, SpectralDensity, Which};

/// Below this k, a callback gets single vectors even if it takes blocks, since they need several times fewer products.
const MIN_BLOCK_CALLBACK_K: usize = 100;
/// Up to this k, single-vector Lanczos is faster on a stored matrix than a block method, if the requested relative error
/// is below [`MAX_RESTARTED_ERROR`]. A block of 8 then takes about ten times as many products.
const MAX_RESTARTED_K: usize = 16;
const MAX_RESTARTED_ERROR: f64 = 1e-9;
/// Its limit on products for each of k + 8 pairs, if a factorisation may be cheap and if not.
const RESTARTED_PRODUCTS_PER_PAIR: [u64; 2] = [60, 400];
/// Up to this order, a dense solve follows a failure of shift-invert.
const MAX_DENSE_FALLBACK_ORDER: usize = 4000;
/// Refinement by shift-invert may cost this multiple of the products so far, or [`MIN_REFINEMENT_PRODUCTS`].
const REFINEMENT_COST_RATIO: f64 = 20.0;
const MIN_REFINEMENT_PRODUCTS: f64 = 1e5;
/// An interval is counted by inertia up to this many multiplications per factorisation, which take about a minute.
const MAX_INTERVAL_FACTOR_WORK: f64 = 2e12;

/// The part of the spectrum that is requested, as in [`Problem`].
#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub which: Which,
    pub sigma: Option<f64>,
}

impl Request {
    /// Whether the requested eigenvalues can lie inside the spectrum.
    pub fn is_interior(self) -> bool {
        self.sigma.is_some() != (self.which == Which::SmallestMagnitude)
    }

    fn is_one_end(self) -> bool {
        self.sigma.is_none() && matches!(self.which, Which::Largest | Which::Smallest)
    }
}

/// A way to solve a whole request. The next one in the list runs if it fails to converge or is inaccurate.
#[derive(Clone, Copy)]
enum Approach {
    /// Single-vector Lanczos on the caller's inverse.
    UserInverse,
    /// Single-vector Lanczos on the operator, with this limit on products.
    Restarted(Option<u64>),
    /// A selection from the dense eigendecomposition.
    FullSpectrum,
    /// One solve for each target, with this solver.
    ByTarget(Solver),
}

/// A way to solve for one target.
#[derive(Clone, Copy)]
enum Method {
    /// The scalar Lanczos recurrence, for k = 1.
    SingleVector {
        may_switch: bool,
    },
    /// Thick-restart Lanczos on single vectors.
    Restarted,
    /// A solver that needs only products with blocks of vectors, the dense one included.
    Block {
        plan: BasisPlan,
        may_switch: bool,
    },
    ShiftInvert,
}

/// The state after the preceding methods, in which an entry of the list applies.
#[derive(Clone, Copy, PartialEq)]
enum Condition {
    Start,
    /// An iterative method estimated that shift-invert is faster.
    Switched,
    /// An iterative method did not converge.
    Unconverged,
    /// Shift-invert did not converge, or found no stable factorisation.
    ShiftInvertFailed,
}

struct Step {
    condition: Condition,
    method: Method,
    /// The limit on the products of this and the preceding iterative methods, or `None` for the method's default.
    max_products: Option<u64>,
}

/// A way to find the eigenvalues in an interval.
#[derive(Clone, Copy, PartialEq)]
enum IntervalMethod {
    FullSpectrum,
    /// Inertia counts, and shift-invert on each slice.
    Slicing,
    /// Lanczos on a band-pass polynomial.
    Filtered,
}

/// The range of bytes that `solver` can use for `k` eigenpairs, excluding the operator. More memory is faster.
pub fn estimate_memory<T: Real>(solver: Solver, order: usize, k: usize) -> RangeInclusive<u64> {
    let bytes = || list_plans::<T>(solver, order, k).map(|plan| plan.bytes::<T>(order));
    bytes().min().unwrap_or(0)..=bytes().next().unwrap_or(0)
}

/// The plans for `solver`, in descending order of speed and memory.
fn list_plans<T>(solver: Solver, order: usize, k: usize) -> impl Iterator<Item = BasisPlan> {
    let solvers = match solver {
        Solver::Auto if cost::is_dense_faster(order, k) => vec![Solver::Dense, Solver::Lanczos],
        Solver::Auto | Solver::ShiftInvert => vec![Solver::Lanczos],
        solver => vec![solver],
    };
    solvers.into_iter().flat_map(move |solver| BasisPlan::candidates::<T>(solver, order, k))
}

/// The fastest plan for `solver` within the memory budget.
fn choose_plan<T: Real>(solver: Solver, order: usize, k: usize, budget: u64) -> Result<BasisPlan, Failure> {
    let needed = || *estimate_memory::<T>(solver, order, k).start();
    (list_plans::<T>(solver, order, k).find(|plan| plan.bytes::<T>(order) <= budget))
        .ok_or_else(|| Failure::Memory { solver, needed: needed(), budget })
}

/// Which operators of `problem` must be converted to stored matrices.
pub(crate) fn choose_extraction<T>(problem: &Problem<T>, solver: Solver) -> Extraction {
    let request = Request { which: problem.which, sigma: problem.sigma };
    // The smallest magnitudes are inside the spectrum of the caller's inverse, where Lanczos converges slowly.
    if problem.inverse.is_some() && solver == Solver::Auto && problem.which != Which::SmallestMagnitude {
        Extraction::None
    } else if solver == Solver::ShiftInvert || request.is_interior() {
        Extraction::Both
    } else {
        Extraction::Mass
    }
}

/// The approaches to `request`, in the order in which they are tried.
fn choose_approaches<T: Real>(
    problem: &ScaledProblem<T>,
    request: Request,
    k: usize,
    options: &Options<T>,
) -> Result<Vec<Approach>, Error<T>> {
    let (order, budget, is_auto) = (problem.order(), options.memory_limit(), options.solver == Solver::Auto);
    if problem.inverse.is_some() {
        return Ok(vec![Approach::UserInverse]);
    }
    if problem.dimension() < order {
        if k > problem.dimension() || !(request.is_interior() || request.which == Which::Smallest) {
            return Err(InvalidInput::MassSingular { rank: problem.dimension(), order }.into());
        }
        return Ok(vec![Approach::ByTarget(if is_auto { Solver::ShiftInvert } else { options.solver })]);
    }
    let mut approaches = Vec::new();
    let is_dense = options.solver != Solver::ShiftInvert
        && choose_plan::<T>(options.solver, order, k, budget)?.solver == Solver::Dense
        && !(is_auto
            && request.is_interior()
            && problem.pencil.is_some_and(|pencil| cost::is_small_factor_faster(pencil, k)));
    // A request for one end gets the same method from `choose_methods`.
    let is_two_sided = !request.is_one_end() && !request.is_interior() && request.sigma.is_none();
    approaches.extend(
        choose_restarted_limit(problem, k, options)
            .filter(|_| is_two_sided)
            .map(|limit| Approach::Restarted(Some(limit))),
    );
    if is_dense && !request.is_one_end() {
        approaches.push(Approach::FullSpectrum);
        approaches
            .extend((is_auto && problem.pencil.is_some()).then_some(Approach::ByTarget(Solver::ShiftInvert)));
        return Ok(approaches);
    }
    let is_dense_possible = is_auto
        && options.max_applications.is_none()
        && choose_plan::<T>(Solver::Dense, order, k, budget).is_ok();
    let minimises_products = match problem.product_kind {
        ProductKind::Native => false,
        ProductKind::BlockCallback => k < MIN_BLOCK_CALLBACK_K,
        ProductKind::VectorCallback => true,
    };
    let fits = ((restarted::vector_count(k) + 8) * order * size_of::<T>()) as u64 <= budget;
    if is_auto && !is_dense && minimises_products && fits && request.sigma.is_none() && !request.is_interior()
    {
        let dense_cost = order as u64 + cost::dense_solve_in_products(order, problem.product_cost());
        let max_products =
            options.max_applications.or(is_dense_possible.then(|| dense_cost.min(options.product_limit(k))));
        approaches.push(Approach::Restarted(max_products));
        approaches.extend(
            (is_dense_possible && dense_cost < options.product_limit(k)).then_some(Approach::FullSpectrum),
        );
        return Ok(approaches);
    }
    approaches.push(Approach::ByTarget(options.solver));
    approaches.extend(
        (is_dense_possible && request.is_interior() && order <= MAX_DENSE_FALLBACK_ORDER)
            .then_some(Approach::FullSpectrum),
    );
    Ok(approaches)
}

/// The methods for the `k` eigenpairs at `target`, in the order in which they are tried.
fn choose_methods<T: Real>(
    problem: &ScaledProblem<T>,
    target: Target,
    k: usize,
    options: &Options<T>,
) -> Result<Vec<Step>, Error<T>> {
    let (order, budget) = (problem.order(), options.memory_limit());
    let step = |condition, method| Step { condition, method, max_products: options.max_applications };
    match (options.solver, target) {
        (Solver::ShiftInvert, _) | (Solver::Auto, Target::Around(_) | Target::Beside(..)) => {
            problem.pencil.ok_or(Error::NeedsEntries)?;
            return Ok(vec![step(Condition::Start, Method::ShiftInvert)]);
        }
        (_, Target::End(_)) => {}
        (solver, _) => return Err(Error::Interior(solver)),
    }
    let plan = choose_plan::<T>(options.solver, order, k, budget)?;
    let is_automatic =
        options.solver == Solver::Auto && options.max_applications.is_none() && plan.solver != Solver::Dense;
    // A dense solve handles any spectrum, so iteration continues only while it is cheaper.
    let dense_cost = cost::dense_solve_in_products(order, problem.product_cost());
    let dense_plan = choose_plan::<T>(Solver::Dense, order, k, budget)
        .ok()
        .filter(|_| is_automatic && dense_cost < options.product_limit(k));
    let max_products = dense_plan.map(|_| dense_cost).or(options.max_applications);
    let iterate = |condition, method| Step { condition, method, max_products };
    let may_switch = is_automatic && problem.pencil.is_some();
    let is_lanczos = matches!(plan.solver, Solver::Lanczos | Solver::PlainLanczos);

    let is_small_factor = options.solver == Solver::Auto
        && problem
            .pencil
            .is_some_and(|pencil| plan.solver == Solver::Dense && cost::is_small_factor_faster(pencil, k));

    let mut steps = if (may_switch || is_small_factor)
        && target == Target::End(1.0)
        && should_factor_first(problem, k, options)
    {
        vec![step(Condition::Start, Method::ShiftInvert)]
    } else if let Some(limit) = choose_restarted_limit(problem, k, options).filter(|_| k > 1 || !is_lanczos) {
        vec![
            Step { condition: Condition::Start, method: Method::Restarted, max_products: Some(limit) },
            iterate(Condition::Unconverged, Method::Block { plan, may_switch }),
        ]
    } else if k == 1 && is_lanczos && solvers::is_single_vector_applicable(problem.operators.matrix, options)
    {
        vec![
            iterate(Condition::Start, Method::SingleVector { may_switch }),
            iterate(Condition::Unconverged, Method::Block { plan, may_switch }),
        ]
    } else {
        vec![iterate(Condition::Start, Method::Block { plan, may_switch })]
    };
    steps.push(step(Condition::Switched, Method::ShiftInvert));
    steps.push(iterate(Condition::ShiftInvertFailed, Method::Block { plan, may_switch: false }));
    steps.extend(
        dense_plan.map(|plan| step(Condition::Unconverged, Method::Block { plan, may_switch: false })),
    );
    Ok(steps)
}

/// The limit on products of a first attempt by single-vector Lanczos on a stored matrix, if one is made.
fn choose_restarted_limit<T: Real>(
    problem: &ScaledProblem<T>,
    k: usize,
    options: &Options<T>,
) -> Option<u64> {
    let (pencil, order, k) =
        (problem.pencil?, problem.order(), k.div_ceil(1 + usize::from(problem.is_complex)));
    let applies = options.solver == Solver::Auto
        && (options.tolerance, options.max_applications, options.prove) == (0.0, None, false)
        && options.relative_error < MAX_RESTARTED_ERROR
        && problem.mass.is_none()
        && k <= MAX_RESTARTED_K
        && 3 * restarted::vector_count(k) <= order
        && ((restarted::vector_count(k) + 8) * order * size_of::<T>()) as u64 <= options.memory_limit();
    let is_factor_large = || {
        order > MAX_DENSE_FALLBACK_ORDER
            && pencil.matrix.len() < order * order
            && cost::has_large_separators(pencil)
    };
    applies.then(|| {
        (RESTARTED_PRODUCTS_PER_PAIR[usize::from(is_factor_large())] * (k as u64 + 8)).min(order as u64)
    })
}

/// Whether the eigenvalues nearest `centre` are first sought at the lower end, where products can find them.
///
/// A semidefinite matrix that is not diagonally dominant, such as a normalised Laplacian, has zero within its Gershgorin
/// bounds. If it has no small separators, its factor is nearly dense.
fn should_try_smallest_first<T: Real>(
    problem: &ScaledProblem<T>,
    centre: f64,
    options: &Options<T>,
) -> Result<bool, Failure> {
    let Some(pencil) = problem.pencil.filter(|pencil| pencil.mass.is_none()) else { return Ok(false) };
    let is_plausible = options.solver != Solver::ShiftInvert
        && centre <= 0.0
        && pencil.matrix.bounds.diagonal[0] >= 0.0
        && (options.solver != Solver::Auto || cost::has_large_separators(pencil));
    Ok(is_plausible
        && SpectralDensity::estimate_extremes(&mut problem.operators.new_context(1, options))?.extremes()[1]
            >= centre)
}

/// Whether shift-invert is chosen for the smallest eigenvalues without estimating the spectral density first.
fn should_factor_first<T: Real>(problem: &ScaledProblem<T>, k: usize, options: &Options<T>) -> bool {
    let Some(pencil) = problem.pencil else { return false };
    // With such a mass matrix, a product in standard form costs as much as a solve, or loses the small eigenvalues.
    let products = match problem.mass {
        Some(mass) if pencil.has_full_mass() || !mass.is_well_conditioned => Some(f64::INFINITY),
        _ => cost::estimate_mesh_products(pencil, k),
    };
    products.is_some_and(|products| is_factorisation_cheaper(problem, products, k, options))
}

/// Whether a result of this `accuracy`, which took `products`, is computed again by shift-invert.
fn should_refine<T: Real>(
    problem: &ScaledProblem<T>,
    accuracy: digits::Accuracy,
    products: u64,
    k: usize,
    options: &Options<T>,
) -> bool {
    let max_products = match accuracy {
        digits::Accuracy::Sufficient => return false,
        digits::Accuracy::Likely => (REFINEMENT_COST_RATIO * products as f64).max(MIN_REFINEMENT_PRODUCTS),
        digits::Accuracy::Insufficient => f64::INFINITY,
    };
    options.solver == Solver::Auto && is_factorisation_cheaper(problem, max_products, k, options)
}

/// Whether shift-invert fits the memory budget and is estimated to be faster than `products` products.
fn is_factorisation_cheaper<T: Real>(
    problem: &ScaledProblem<T>,
    products: f64,
    k: usize,
    options: &Options<T>,
) -> bool {
    let fits = |bytes| shift_invert::min_bytes(bytes, problem.order(), k) < options.memory_limit();
    problem.pencil.is_some_and(|pencil| {
        cost::is_shift_invert_faster(pencil, products, problem.product_cost(), k)
            && pencil.factor_bytes().is_some_and(fits)
    })
}

/// The methods for an interval, in the order in which they are tried.
fn choose_interval_methods<T: Real>(
    problem: &ScaledProblem<T>,
    options: &Options<T>,
) -> Result<Vec<IntervalMethod>, Error<T>> {
    let can_factor = || {
        is_factorisation_cheaper(problem, f64::INFINITY, interval::MAX_SLICE_COUNT, options)
            && problem
                .pencil
                .and_then(|pencil| pencil.ordering())
                .is_some_and(|ordering| ordering.work < MAX_INTERVAL_FACTOR_WORK)
    };
    let is_small = problem.order() <= MAX_DENSE_FALLBACK_ORDER && problem.dimension() == problem.order();
    Ok(match options.solver {
        Solver::Dense => vec![IntervalMethod::FullSpectrum],
        Solver::ShiftInvert => vec![IntervalMethod::Slicing],
        Solver::Lanczos => vec![IntervalMethod::Filtered],
        Solver::Auto if can_factor() => [IntervalMethod::Slicing]
            .into_iter()
            .chain(is_small.then_some(IntervalMethod::FullSpectrum))
            .collect(),
        Solver::Auto if cost::is_dense_faster(problem.order(), 1) => vec![IntervalMethod::FullSpectrum],
        Solver::Auto => vec![IntervalMethod::Filtered],
        solver => return Err(Error::Interior(solver)),
    })
}
