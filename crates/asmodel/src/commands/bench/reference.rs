//! Reference eigenvalues, from a file or from a solve that is independent of the solver under test.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use asmodel_eigen::{Control, Eigenpairs, Error, Options, Real, Solver, count_eigenvalues, eigenpairs};
use asmodel_formats::text;
use asmodel_options::MemoryBudget;

use super::row::{Configuration, SIXTH_DIGIT};
use crate::problem::{GoalArgs, Matrix, Problem};

/// The accuracy of a reference, unless a configuration's is tighter: a tolerance for a walk, and a relative error for a matrix.
const REFERENCE_ACCURACY: [f64; 2] = [1e-6, 1e-8];
/// A reference may take this multiple of the time limit.
const TIME_LIMIT_FACTOR: u32 = 5;
/// Up to this order, the reference is a dense solve.
const MAX_DENSE_ORDER: usize = 1200;

/// An eigenvalue under this fraction of the norm is zero, as far as `f64` can tell.
const ZERO: f64 = 20.0 * f64::EPSILON;

/// The numbers in a file, in any order there, with the first requested first.
pub fn read(path: &Path, goal: &GoalArgs) -> anyhow::Result<Vec<f64>> {
    let (mut lines, mut values) = (text::open(path)?, Vec::new());
    while let Some(line) = lines.next_line()? {
        for word in line.text.split('#').next().unwrap_or_default().split_whitespace() {
            let value = word.parse().ok().filter(|value: &f64| value.is_finite());
            values.push(value.ok_or_else(|| line.error(format!("{} is not a number", text::excerpt(word))))?);
        }
    }
    anyhow::ensure!(!values.is_empty(), lines.error("holds no eigenvalues"));
    values.sort_by(|&a, &b| goal.rank(a).total_cmp(&goal.rank(b)));
    Ok(values)
}

/// Each eigenvalue's error, and the size that it is relative to. Ranks are compared, since λ and −λ can tie.
///
/// A zero has no size of its own. If it was computed as zero it takes the norm's, and if not the largest requested value's.
pub fn compute_errors(actual: &[f64], expected: &[f64], norm: f64, goal: &GoalArgs) -> Vec<[f64; 2]> {
    let zero = ZERO * norm;
    let largest = expected.iter().take(actual.len()).fold(zero, |largest, value| value.abs().max(largest));
    let error = |(&value, &expected): (&f64, &f64)| match (goal.rank(value) - goal.rank(expected)).abs() {
        error if expected.abs() > zero => [error, expected.abs()],
        error if error <= zero => [error, norm],
        error => [error, largest],
    };
    actual.iter().zip(expected).map(error).collect()
}

/// Reference eigenvalues. There are none if no independent solve succeeded.
#[derive(Clone, Default)]
pub struct Reference {
    pub values: Vec<f64>,
    /// The largest relative residual, and the estimate of the norm.
    pub residual: f64,
    pub norm: f64,
    /// The solver whose errors it could share. `None` for a file, and after an inertia count has confirmed it.
    solver: Option<Solver>,
}

/// The references of one problem, each computed when it is first needed.
pub struct References<'a> {
    problem: &'a Problem<'a>,
    given: Option<Vec<f64>>,
    k: usize,
    options: Options<'static, f64>,
    time_limit: Option<Duration>,
    computed: Vec<(Solver, Result<Reference, String>)>,
}

impl<'a> References<'a> {
    pub fn new(
        problem: &'a Problem,
        given: Option<Vec<f64>>,
        configurations: &[Configuration],
        seed: u64,
        time_limit: Option<Duration>,
        budget: MemoryBudget,
    ) -> Self {
        let tightest =
            configurations.iter().filter_map(|configuration| configuration.tolerance).fold(1.0, f64::min);
        let [tolerance, relative_error] = REFERENCE_ACCURACY.map(|accuracy| accuracy.min(tightest));
        let tolerance = if matches!(problem.matrix, Matrix::Walk(..)) { tolerance } else { 0.0 };
        let counts = configurations.iter().map(|configuration| configuration.k);
        let k = counts.filter(|&k| k <= problem.benchmark_order()).max().unwrap_or(1);
        let max_memory = Some(problem.solver_memory(budget));
        let options =
            Options { tolerance, relative_error, seed: !seed, max_memory, prove: true, ..Options::default() };
        let time_limit = time_limit.map(|limit| limit.saturating_mul(TIME_LIMIT_FACTOR));
        Self { problem, given, k, options, time_limit, computed: Vec::new() }
    }

    /// A reference that does not depend on the algorithm `tested`, which is `None` for an external solver.
    pub fn get_independent_of(&mut self, tested: Option<Solver>) -> Reference {
        if let Some(values) = self.given.clone() {
            return Reference { values, ..Reference::default() };
        }
        let family = |solver| if solver == Solver::PlainLanczos { Solver::Lanczos } else { solver };
        let is_small = self.problem.benchmark_order() <= MAX_DENSE_ORDER;
        let solvers = [Solver::Dense, Solver::Auto, Solver::Chebyshev, Solver::ShiftInvert];
        let mut last_error = String::new();
        for solver in solvers.into_iter().filter(|&solver| solver != Solver::Dense || is_small) {
            if !self.computed.iter().any(|entry| entry.0 == solver) {
                self.computed.push((solver, self.solve(solver)));
            }
            match &self.computed.iter().find(|entry| entry.0 == solver).expect("it was just added").1 {
                Ok(reference) if tested.is_none() || reference.solver != tested.map(family) => {
                    return reference.clone();
                }
                Ok(_) => {}
                Err(error) => last_error.clone_from(error),
            }
        }
        tracing::warn!("there is no independent reference, so give one with --reference: {last_error}");
        Reference::default()
    }

    fn solve(&self, solver: Solver) -> Result<Reference, String> {
        tracing::info!(
            "solving the matrix of order {} with {solver} for a reference",
            self.problem.benchmark_order()
        );
        let options = Options { solver, ..self.options };
        self.problem.with_eigenproblem(true, |eigenproblem, _| {
            let pairs = solve_within(self.time_limit, eigenproblem, self.k, options)?;
            let (residual, norm, solver) =
                (pairs.worst_residual(), pairs.statistics.norm, pairs.statistics.solver);
            let is_confirmed =
                solver == Solver::ShiftInvert && self.is_confirmed_by_inertia(eigenproblem, &pairs.values);
            Ok(Reference { values: pairs.values, residual, norm, solver: (!is_confirmed).then_some(solver) })
        })
    }

    /// Whether separate inertia counts show that `values` include every eigenvalue that ranks clearly before their last.
    fn is_confirmed_by_inertia(&self, eigenproblem: &asmodel_eigen::Problem<f64>, values: &[f64]) -> bool {
        let (goal, last) = (self.problem.goal, values[values.len() - 1]);
        let options = Options { solver: Solver::ShiftInvert, ..self.options };
        // The count ends in the last gap, so that rounding cannot move an eigenvalue across its end.
        let gap = SIXTH_DIGIT * last.abs().max(values[0].abs());
        let expected = values.partition_point(|&value| goal.rank(value) < goal.rank(last) - gap);
        let bound = values[..expected]
            .last()
            .map_or(goal.rank(last) - gap.max(1e-9), |&value| goal.rank(value).midpoint(goal.rank(last)));
        let far = 1e6 * (bound.abs() + values[0].abs() + 1.0);
        let intervals = match (goal.name(), goal.sigma) {
            (_, Some(_)) if bound <= 0.0 => vec![],
            (_, Some(sigma)) => vec![[sigma - bound, sigma + bound]],
            ("smallest", _) => vec![[-far, bound]],
            ("largest", _) => vec![[-bound, far]],
            _ => vec![[-far, bound], [-bound, far]],
        };
        let counts = intervals
            .into_iter()
            .map(|interval| count_eigenvalues(eigenproblem, interval, &options).map(|counted| counted.count));
        counts.sum::<Result<usize, _>>().is_ok_and(|count| count == expected)
    }
}

/// Solves, while another thread waits to cancel the solve at the `limit`.
pub fn solve_within<T: Real>(
    limit: Option<Duration>,
    problem: &asmodel_eigen::Problem<T>,
    k: usize,
    options: Options<T>,
) -> Result<Eigenpairs<T>, String> {
    let (control, (sender, receiver)) = (Control::default(), mpsc::channel::<()>());
    if let Some(limit) = limit {
        let control = control.clone();
        std::thread::spawn(move || {
            (receiver.recv_timeout(limit) == Err(RecvTimeoutError::Timeout)).then(|| control.cancel())
        });
    }
    let result = eigenpairs(problem, k, &Options { control: Some(&control), ..options });
    drop(sender);
    result.map_err(|error| match error {
        Error::Cancelled => format!("stopped at the time limit of {:?}", limit.unwrap_or_default()),
        error => error.to_string(),
    })
}
