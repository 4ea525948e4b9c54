//! `asmodel bench`.

mod external;
mod measure;
mod plot;
mod reference;
mod row;
mod table;

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use asmodel_eigen::Solver;
use asmodel_options::{MemoryBudget, one_of};

use self::external::ExternalSolver;
use self::measure::Bench;
use self::reference::References;
use self::row::{Competitor, Configuration, Row};
use super::Global;
use crate::input_args::InputArgs;
use crate::problem::{self, GoalArgs, Matrix, Source};
use crate::{WrongCall, output};

/// Seconds after which a solve of a matrix is stopped, since most solvers would take hours over a stiff one.
const MATRIX_TIME_LIMIT: Duration = Duration::from_secs(60);

/// Time several eigensolvers on some matrices, or on a walk
///
/// Each matrix file is a problem; networks make one, the largest component of
/// their walk. Every answer is checked in double precision for residuals, orthogonality and missed eigenvalues, and
/// one that fails gets no time. Reading the files and checking are not timed.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  asmodel bench matrix.mtx -k 10,100 --tol 1e-3,1e-10 --plot convergence.svg\n  \
                  asmodel bench *.tar.gz -k 10 --smallest --time-limit 5 --profile profile.svg"
)]
pub struct Args {
    #[command(flatten)]
    inputs: InputArgs,
    /// Numbers of eigenpairs
    #[arg(short, value_name = "K,...", value_delimiter = ',', required = true)]
    k: Vec<NonZero<usize>>,
    /// Solvers [default: all that iterate; for a matrix also auto and shift-invert]
    #[arg(
        long,
        visible_alias = "solvers",
        value_name = "NAME,...",
        value_delimiter = ',',
        ignore_case = true
    )]
    #[arg(value_parser = one_of(Solver::FOR_MATRICES, Solver::name))]
    solver: Vec<Solver>,
    /// Also time another program, which reads the problem from a directory that it gets as its last argument
    #[arg(long, value_name = "NAME=COMMAND")]
    external: Vec<ExternalSolver>,
    /// Time only the external solvers
    #[arg(long, requires = "external", conflicts_with = "solver")]
    no_built_in: bool,
    /// Bounds on ‖Mx − λx‖ / ‖M‖ [default: 1e-3 for a walk; for a matrix, what gives each eigenvalue six digits]
    #[arg(long, value_name = "T,...", value_delimiter = ',', value_parser = problem::tolerance)]
    tol: Vec<f64>,
    /// Numbers of threads [default: that of --threads]
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    thread_counts: Vec<NonZero<usize>>,
    /// Timed runs of each setting
    #[arg(long, value_name = "N", default_value = "3")]
    repeats: NonZero<usize>,
    #[command(flatten)]
    memory_budget: MemoryBudget,
    /// Stop a solve after this many seconds [default: 60 for a matrix]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// The true eigenvalues, one a line; give it once for each matrix [default: from an independent, tighter solve]
    #[arg(long, value_name = "FILE")]
    reference: Vec<PathBuf>,
    /// Print tab-separated values, with seconds per phase
    #[arg(long, conflicts_with = "json")]
    tsv: bool,
    /// Print JSON, with eigenvalues and convergence histories too
    #[arg(long)]
    json: bool,
    /// Write to this file, not standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Draw the convergence histories
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Draw the share of problems that each solver finishes within a factor of the fastest
    #[arg(long, value_name = "FILE.svg")]
    profile: Option<PathBuf>,
    #[command(flatten)]
    goal: GoalArgs,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a positive number of seconds")
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<()> {
    let args = Args { memory_budget: args.memory_budget.resolve(), ..args };
    let outputs = [&args.output, &args.plot, &args.profile].into_iter().flatten();
    output::guard(args.goal.inputs(&args.inputs).chain(&args.reference), outputs)?;
    let mut problems: Vec<Option<&Path>> = problem::matrices(&args.inputs)?.into_iter().map(Some).collect();
    problems.resize(problems.len().max(1), None);
    if ![0, problems.len()].contains(&args.reference.len()) {
        let (given, problems) = (args.reference.len(), problems.len());
        return Err(WrongCall(format!("--reference is given {given} times, for {problems} problems")).into());
    }
    let references = args.reference.iter().map(|path| reference::read(path, &args.goal));
    let mut references = references.collect::<anyhow::Result<Vec<_>>>()?.into_iter();
    let mut rows = Vec::new();
    output::write(args.output.as_deref(), |out| {
        for &matrix in &problems {
            match measure_all(matrix, references.next(), &args, global.seed) {
                Ok(measured) => rows.extend(measured),
                Err(error) if problems.len() == 1 => return Err(error),
                Err(error) => {
                    let failed = |configuration| Row {
                        fault: Some(format!("{error:#}")),
                        ..Row::new(matrix, configuration)
                    };
                    rows.extend(args.list_configurations(true).into_iter().map(failed));
                }
            }
        }
        if args.json {
            return Ok(writeln!(out, "{}", serde_json::json!({ "order": rows[0].order, "runs": rows }))?);
        }
        Ok(if args.tsv { table::write_tsv(out, &rows) } else { table::write_aligned(out, &rows) }?)
    })?;
    for (path, draw) in [(&args.plot, plot::convergence as fn(&[Row]) -> _), (&args.profile, plot::profile)] {
        if let Some(path) = path {
            output::write(Some(path), |out| Ok(out.write_all(draw(&rows)?.as_bytes())?))?;
        }
    }
    let failed = rows.iter().filter(|row| row.fault.is_some()).count();
    anyhow::ensure!(failed == 0, "{failed} of {} settings gave no verified answer", rows.len());
    Ok(())
}

/// Measures every configuration on `matrix`, or without one on the networks.
fn measure_all(
    matrix: Option<&Path>,
    reference: Option<Vec<f64>>,
    args: &Args,
    seed: u64,
) -> anyhow::Result<Vec<Row>> {
    let mut source = Source::read(matrix, &args.inputs, args.memory_budget)?;
    let problem = source.problem(&args.goal)?;
    let stored = matches!(problem.matrix, Matrix::Stored(_));
    let mut configurations = args.list_configurations(stored);
    configurations
        .iter_mut()
        .for_each(|configuration| configuration.tolerance = problem.tolerance(configuration.tolerance));
    let time_limit = args.time_limit.or(stored.then_some(MATRIX_TIME_LIMIT));
    let references =
        References::new(&problem, reference, &configurations, seed, time_limit, args.memory_budget);
    let bench = Bench::new(&problem, args, seed, time_limit, references)?;
    configurations
        .into_iter()
        .map(|configuration| bench.measure(configuration, Row::new(matrix, configuration)))
        .collect()
}

impl Args {
    /// Every combination asked for.
    fn list_configurations(&self, of_matrix: bool) -> Vec<Configuration<'_>> {
        fn or<T>(given: impl Iterator<Item = T>, default: Vec<T>) -> Vec<T> {
            Some(given.collect::<Vec<T>>()).filter(|given| !given.is_empty()).unwrap_or(default)
        }
        let is_applicable = |solver: &Solver| match solver {
            _ if self.no_built_in => false,
            Solver::Dense => false,
            Solver::Auto | Solver::ShiftInvert => of_matrix || self.goal.is_interior(),
            _ => !self.goal.is_interior(),
        };
        let solvers = or(
            self.solver.iter().copied(),
            Solver::FOR_MATRICES.iter().copied().filter(is_applicable).collect(),
        );
        let tolerances = or(self.tol.iter().copied().map(Some), vec![None]);
        let threads =
            or(self.thread_counts.iter().map(|count| count.get()), vec![rayon::current_num_threads()]);
        let mut configurations = Vec::new();
        for (k, &tolerance) in
            self.k.iter().flat_map(|k| tolerances.iter().map(|tolerance| (k.get(), tolerance)))
        {
            let external = self.external.iter().map(Competitor::External);
            for competitor in solvers.iter().copied().map(Competitor::BuiltIn).chain(external) {
                configurations.extend(threads.iter().map(|&threads| Configuration {
                    competitor,
                    k,
                    tolerance,
                    threads,
                }));
            }
        }
        configurations
    }
}
