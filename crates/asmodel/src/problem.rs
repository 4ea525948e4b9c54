//! The eigenproblem that `eigs` and `bench` work on: the user's own matrix, or that of the walk on some networks.

use std::io::Write;
use std::path::{Path, PathBuf};

use asmodel_core::spectral::Statistics;
use asmodel_eigen::{
    Control, Eigenpairs, Error, Operator, Options, Real, SINGLE_PRECISION_LIMIT, Solver, Symmetric, Which,
};
use asmodel_formats::{matrix, matrix_market, npy};
use asmodel_graph::Joint;
use asmodel_options::MemoryBudget;
use asmodel_walk::{JointWalk, Reversible};

use crate::WrongCall;
use crate::input_args::InputArgs;

/// The tightest tolerance that `f64` can be held to.
const MIN_TOLERANCE: f64 = 1e-14;
/// A walk's norm is 1 and its requested eigenvalues are near that, so this leaves them about six digits.
const WALK_TOLERANCE: f64 = 1e-3;

/// The memory of the program itself, and of each stored entry and row with its copies for the solver.
const BASE_BYTES: u64 = 30_000_000;
const ENTRY_BYTES: u64 = 28;
const ROW_BYTES: u64 = 64;

/// What was read.
pub enum Source {
    Matrix(matrix::Matrix),
    Networks(Box<Joint>),
}

/// A matrix, and what is asked of it.
pub struct Problem<'a> {
    pub matrix: Matrix<'a>,
    mass: Option<matrix::Matrix>,
    start: Vec<f64>,
    pub goal: &'a GoalArgs,
}

pub enum Matrix<'a> {
    Stored(&'a matrix::Matrix),
    Walk(Box<Reversible<'a>>, &'a Joint),
}

/// Options of every solve.
#[derive(clap::Args)]
#[command(next_help_heading = "Eigensolver", about = None, long_about = None)]
pub struct GoalArgs {
    /// Seek the smallest eigenvalues, ascending
    #[arg(long, group = "part")]
    smallest: bool,
    /// Seek the eigenvalues of largest magnitude, whatever their sign
    #[arg(long, group = "part")]
    largest_magnitude: bool,
    /// Seek the eigenvalues nearest S, the nearest first
    #[arg(long, value_name = "S", group = "part", allow_hyphen_values = true, value_parser = finite)]
    pub sigma: Option<f64>,
    /// Solve A x = λ B x, with the positive definite or semidefinite B in this file
    #[arg(long, value_name = "FILE.mtx")]
    mass: Option<PathBuf>,
    /// Start from these guesses at the eigenvectors, one a column
    #[arg(long, value_name = "FILE.npy")]
    start: Option<PathBuf>,
    /// Give up after this many products with single vectors [default: 50,000 · (k + 32)]
    #[arg(long, value_name = "N")]
    pub max_applications: Option<u64>,
    /// Let shift-invert prove by an inertia count that no eigenvalue was missed, even where a probabilistic check is cheaper
    #[arg(long)]
    prove: bool,
}

impl GoalArgs {
    /// All the files that a command reads for its problem.
    pub fn inputs<'a>(&'a self, inputs: &'a InputArgs) -> impl Iterator<Item = &'a PathBuf> {
        let networks = inputs.request.networks.iter().map(|source| &source.path);
        networks
            .chain(&inputs.request.similarity)
            .chain(&inputs.request.fasta)
            .chain(&self.mass)
            .chain(&self.start)
    }

    /// Whether only the largest eigenvalues are sought, from scratch.
    pub fn is_plain(&self) -> bool {
        self.which() == Which::Largest && self.mass.is_none() && self.start.is_none()
    }

    pub fn is_interior(&self) -> bool {
        self.sigma.is_some()
    }

    /// A number that is smallest for the first requested eigenvalue.
    pub fn rank(&self, value: f64) -> f64 {
        match (self.which(), self.sigma) {
            (_, Some(sigma)) => (value - sigma).abs(),
            (Which::Smallest, _) => value,
            (Which::LargestMagnitude, _) => -value.abs(),
            _ => -value,
        }
    }

    /// The part of the spectrum, as the protocol for external solvers names it.
    pub fn name(&self) -> &'static str {
        match (self.which(), self.sigma) {
            (_, Some(_)) => "nearest",
            (Which::Smallest, _) => "smallest",
            (Which::LargestMagnitude, _) => "largest-magnitude",
            _ => "largest",
        }
    }

    fn which(&self) -> Which {
        match (self.smallest, self.largest_magnitude || self.sigma.is_some()) {
            (true, _) => Which::Smallest,
            (_, true) => Which::LargestMagnitude,
            _ => Which::Largest,
        }
    }
}

pub fn tolerance(text: &str) -> Result<f64, String> {
    (text.parse().ok().filter(|tolerance| (MIN_TOLERANCE..1.0).contains(tolerance)))
        .ok_or_else(|| format!("expected a number from {MIN_TOLERANCE:e} to below 1"))
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("expected a number")
}

/// Whether a solve with this tolerance, or with none, works in `f64`.
pub fn needs_f64(tolerance: Option<f64>) -> bool {
    tolerance.is_none_or(|tolerance| tolerance < SINGLE_PRECISION_LIMIT)
}

/// The paths of the inputs if they are matrices, and none if they are networks.
pub fn matrices(inputs: &InputArgs) -> anyhow::Result<Vec<&Path>> {
    let paths = inputs.request.networks.iter().map(|source| source.path.as_path());
    let matrices: Vec<&Path> = paths.filter(|path| matrix::is_matrix_file(path)).collect();
    match matrices.first() {
        Some(first)
            if inputs.request.networks.len()
                + inputs.request.similarity.len()
                + inputs.request.fasta.len()
                > matrices.len() =>
        {
            Err(WrongCall(format!("the matrix {} cannot be given with networks", first.display())).into())
        }
        _ => Ok(matrices),
    }
}

impl Source {
    /// Reads `matrix`, or without one the networks.
    pub fn read(
        matrix: Option<&Path>,
        inputs: &InputArgs,
        memory_budget: MemoryBudget,
    ) -> anyhow::Result<Self> {
        Ok(match matrix {
            Some(path) => Self::Matrix(matrix::open(path)?),
            None => Self::Networks(Box::new(asmodel_inputs::load(&inputs.to_request(memory_budget))?.joint)),
        })
    }

    pub fn problem<'a>(&'a mut self, goal: &'a GoalArgs) -> anyhow::Result<Problem<'a>> {
        let mut mass = goal.mass.as_deref().map(matrix::open).transpose()?;
        let has_complex_mass = mass.as_ref().is_some_and(|mass| mass.is_complex);
        let matrix = match self {
            Self::Matrix(matrix) => {
                if has_complex_mass || matrix.is_complex {
                    matrix.make_complex();
                    mass.iter_mut().for_each(matrix::Matrix::make_complex);
                }
                Matrix::Stored(matrix)
            }
            Self::Networks(_) if has_complex_mass => anyhow::bail!("the mass matrix of a walk must be real"),
            Self::Networks(joint) => {
                let walk = JointWalk::new(joint.interactions(), joint.similarity());
                Matrix::Walk(Box::new(walk.reversible_with(&Control::default())?), joint)
            }
        };
        let mut problem = Problem { matrix, mass, start: Vec::new(), goal };
        if let Some(path) = &goal.start {
            problem.start = npy::read(path, problem.order(), problem.is_complex())?;
        }
        Ok(problem)
    }
}

impl Problem<'_> {
    pub fn order(&self) -> usize {
        match &self.matrix {
            Matrix::Stored(matrix) => matrix.order(),
            Matrix::Walk(walk, _) => walk.order(),
        }
    }

    pub fn is_complex(&self) -> bool {
        matches!(self.matrix, Matrix::Stored(matrix) if matrix.is_complex)
    }

    pub fn has_mass(&self) -> bool {
        self.mass.is_some()
    }

    /// Whether `bench` solves only the largest component of a walk, which is what reaches an iterative solver.
    fn uses_largest_component(&self) -> bool {
        self.mass.is_none() && self.start.is_empty()
    }

    /// The order of the problem that `bench` solves.
    pub fn benchmark_order(&self) -> usize {
        match &self.matrix {
            Matrix::Walk(walk, _) if self.uses_largest_component() => walk.components()[0].len(),
            _ => self.order(),
        }
    }

    /// Writes the matrix or the mass matrix of the problem that `bench` solves.
    pub fn write_matrix(&self, out: &mut dyn Write, is_mass: bool) -> std::io::Result<()> {
        match (&self.matrix, self.mass.as_ref().filter(|_| is_mass)) {
            (_, Some(matrix)) | (&Matrix::Stored(matrix), _) => matrix_market::write_matrix(out, matrix),
            (Matrix::Walk(walk, _), _) if self.uses_largest_component() => {
                let nodes = &walk.components()[0];
                matrix_market::write(out, nodes.len(), |index| {
                    walk.row(nodes[index] as usize).map(|(node, value)| (walk.position(node), value))
                })
            }
            (Matrix::Walk(walk, _), _) => matrix_market::write(out, walk.order(), |node| walk.row(node)),
        }
    }

    /// The bytes that `budget` leaves for the solver, besides the program and the matrices.
    pub fn solver_memory(&self, budget: MemoryBudget) -> u64 {
        let entry_count = self.mass.as_ref().map_or(0, |mass| mass.entries.nnz())
            + match &self.matrix {
                Matrix::Stored(matrix) => matrix.entries.nnz(),
                Matrix::Walk(walk, _) => 2 * walk.entries(),
            };
        let used = BASE_BYTES + ENTRY_BYTES * entry_count as u64 + ROW_BYTES * self.order() as u64;
        budget.limit().map_or_else(|| budget.limit_or_available(), |limit| limit.saturating_sub(used))
    }

    /// The tolerance to work to. A matrix has none by default, and gets six digits of each eigenvalue.
    pub fn tolerance(&self, given: Option<f64>) -> Option<f64> {
        given.or((matches!(self.matrix, Matrix::Walk(..)) && self.mass.is_none()).then_some(WALK_TOLERANCE))
    }

    /// Calls `callback` with the problem as the library takes it, and with the options that the goal sets.
    ///
    /// With `is_benchmark`, a walk may be reduced to its largest component.
    pub fn with_eigenproblem<T: Real, R>(
        &self,
        is_benchmark: bool,
        callback: impl FnOnce(&asmodel_eigen::Problem<T>, Options<T>) -> R,
    ) -> R {
        let operator;
        let matrix = match &self.matrix {
            Matrix::Stored(matrix) => sparse(matrix),
            Matrix::Walk(walk, _) => {
                operator = if is_benchmark && self.uses_largest_component() {
                    walk.operator(0)
                } else {
                    walk.whole_operator()
                };
                Symmetric::Operator(&operator as &dyn Operator<T>)
            }
        };
        let (mass, which, sigma) = (self.mass.as_ref().map(sparse), self.goal.which(), self.goal.sigma);
        let start: Vec<T> = self.start.iter().map(|&entry| T::of(entry)).collect();
        let options = Options {
            start: &start,
            max_applications: self.goal.max_applications,
            prove: self.goal.prove,
            ..Options::default()
        };
        callback(
            &asmodel_eigen::Problem {
                matrix,
                mass,
                which,
                sigma,
                inverse: None,
                is_complex: self.is_complex(),
            },
            options,
        )
    }
}

fn sparse<T>(matrix: &matrix::Matrix) -> Symmetric<'_, T> {
    Symmetric::Sparse(matrix.entries.view())
}

/// The work behind `pairs`, as the JSON gives it.
pub fn statistics<T: Real>(pairs: &Eigenpairs<T>) -> Statistics {
    let mut statistics = Statistics::new::<T>(pairs.statistics.tolerance);
    statistics.add(pairs);
    if pairs.statistics.solver == Solver::ShiftInvert {
        statistics.precision = f64::NAME;
    }
    statistics
}

/// A solver's error, with the options that may help.
pub fn explain<T: Real>(error: &Error<T>, options: &Options<T>) -> String {
    let advice = match error {
        Error::Unconverged { .. } if options.max_applications.is_some() => {
            "raise --max-applications, or loosen --tol"
        }
        Error::Unconverged { partial, .. } if partial.statistics.solver != Solver::ShiftInvert => {
            "try --solver shift-invert, more memory, or a looser --tol"
        }
        Error::Unconverged { .. } => "try another --sigma, --solver dense, or a looser --tol",
        Error::Precision { .. } if options.solver != Solver::Auto => {
            "use --solver auto, or accept fewer digits with --tol"
        }
        Error::Precision { .. } => {
            "try --solver shift-invert with more memory, or accept fewer digits with --tol"
        }
        Error::Memory { .. } => "raise --max-memory, or ask for fewer eigenvalues",
        _ => return error.to_string(),
    };
    format!("{error}; {advice}")
}
