//! `asmodel eigs`.

use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;

use asmodel_core::spectral::{self, Spectrum, Statistics};
use asmodel_eigen::{
    Eigenpairs, Error, Options, Real, Solver, count_eigenvalues, eigenpairs, eigenpairs_in_interval,
};
use asmodel_formats::{matrix_market, npy};
use asmodel_options::{MemoryBudget, one_of};
use asmodel_walk::Reversible;
use serde::Serialize;

use super::Global;
use crate::input_args::InputArgs;
use crate::problem::{self, GoalArgs, Matrix, Problem, Source};
use crate::{WrongCall, logging, output};

/// Print eigenvalues of the walk on some networks, or of a matrix
///
/// In place of networks, give one symmetric or Hermitian matrix: a Matrix Market file, a .tar.gz of the SuiteSparse
/// collection, SciPy's .npz or NumPy's .npy.
/// The largest eigenvalues are sought unless an option says otherwise.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  asmodel eigs yeast.tsv human.tsv --similarity hits.m8 -k 100\n  \
                        asmodel eigs stiffness.mtx --mass mass.mtx -k 20 --smallest --vectors modes.npy")]
pub struct Args {
    #[command(flatten)]
    inputs: InputArgs,
    /// The number of eigenvalues
    #[arg(short, required_unless_present_any = ["export_matrix", "interval"], group = "amount")]
    k: Option<NonZero<usize>>,
    /// Find every eigenvalue from A to B, ascending, in place of -k
    #[arg(long, value_name = "A,B", allow_hyphen_values = true, value_parser = parse_interval, group = "amount")]
    #[arg(conflicts_with_all = ["part", "start"])]
    interval: Option<[f64; 2]>,
    /// Print only the number of eigenvalues in the interval
    #[arg(long, requires = "interval", conflicts_with_all = ["k", "vectors"])]
    count: bool,
    /// The bound on ‖Mx − λx‖ / ‖M‖ [default: 1e-3 for a walk; for a matrix, what gives each eigenvalue six digits]
    #[arg(long, value_name = "T", value_parser = problem::tolerance)]
    tol: Option<f64>,
    /// Write the eigenvectors, one a column, for NumPy
    #[arg(long, value_name = "FILE.npy", requires = "amount")]
    vectors: Option<PathBuf>,
    /// Write the walk's matrix M in Matrix Market form
    #[arg(long, value_name = "FILE.mtx")]
    export_matrix: Option<PathBuf>,
    /// Write the network and protein of each row of the vectors and of M
    #[arg(long, value_name = "FILE.tsv")]
    rows: Option<PathBuf>,
    /// Print the eigenvalues and the solver's statistics as JSON
    #[arg(long)]
    json: bool,
    /// The algorithm
    #[arg(long, default_value = "auto", ignore_case = true, help_heading = "Eigensolver")]
    #[arg(value_parser = one_of(Solver::FOR_MATRICES, Solver::name))]
    solver: Solver,
    #[command(flatten)]
    memory_budget: MemoryBudget,
    #[command(flatten)]
    goal: GoalArgs,
}

fn parse_interval(text: &str) -> Result<[f64; 2], &'static str> {
    let ends =
        text.split_once(',').and_then(|(a, b)| Some([a.trim().parse::<f64>().ok()?, b.trim().parse().ok()?]));
    ends.filter(|[lower, upper]| lower <= upper).ok_or("expected two numbers, the lower first, such as 0.5,2")
}

/// A solution, or the part of one that converged.
#[derive(Default, Serialize)]
struct Solution {
    converged: bool,
    eigenvalues: Vec<f64>,
    /// ‖Mx − λx‖ / ‖M‖ of each.
    residuals: Vec<f64>,
    norm: f64,
    /// Where the further pairs stood when the solver stopped.
    unconverged: Vec<Estimate>,
    factorisations: u64,
    /// An inertia count or a dense solve proved that no eigenvalue was missed.
    proven: bool,
    statistics: Option<Statistics>,
}

#[derive(Serialize)]
struct Estimate {
    eigenvalue: f64,
    residual: f64,
}

fn estimates(pairs: &[[f64; 2]]) -> Vec<Estimate> {
    pairs.iter().map(|&[eigenvalue, residual]| Estimate { eigenvalue, residual }).collect()
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<()> {
    let args = Args { memory_budget: args.memory_budget.resolve(), ..args };
    output::guard(
        args.goal.inputs(&args.inputs),
        [&args.vectors, &args.export_matrix, &args.rows].into_iter().flatten(),
    )?;
    let matrices = problem::matrices(&args.inputs)?;
    if matrices.len() > 1 {
        return Err(WrongCall("eigs takes one matrix; give a mass matrix with --mass".into()).into());
    }
    let mut source = Source::read(matrices.first().copied(), &args.inputs, args.memory_budget)?;
    let (problem, k) = (source.problem(&args.goal)?, args.k.map_or(0, NonZero::get));
    anyhow::ensure!(k <= problem.order(), Error::<f64>::Count { k, order: problem.order() }.to_string());
    if args.export_matrix.is_some() || args.rows.is_some() {
        export(&problem, &args)?;
    }
    if k == 0 && args.interval.is_none() {
        return Ok(());
    }
    let solve = if problem::needs_f64(problem.tolerance(args.tol)) { solve::<f64> } else { solve::<f32> };
    match &args.vectors {
        Some(path) => output::write(Some(path), |out| solve(&problem, k, &args, global, Some(out))),
        None => solve(&problem, k, &args, global, None),
    }
}

fn export(problem: &Problem, args: &Args) -> anyhow::Result<()> {
    let Matrix::Walk(walk, joint) = &problem.matrix else {
        return Err(WrongCall("--export-matrix and --rows need networks, not a matrix".into()).into());
    };
    if let Some(path) = &args.export_matrix {
        output::write(Some(path), |out| Ok(matrix_market::write(out, walk.order(), |node| walk.row(node))?))?;
    }
    if let Some(path) = &args.rows {
        output::write(Some(path), |out| {
            writeln!(out, "network\tprotein")?;
            let mut rows = joint
                .networks()
                .iter()
                .flat_map(|network| network.nodes.clone().map(move |node| (network, node)));
            Ok(rows.try_for_each(|(network, node)| writeln!(out, "{}\t{}", network.name, joint.name(node)))?)
        })?;
    }
    Ok(())
}

fn solve<T: Real>(
    problem: &Problem,
    k: usize,
    args: &Args,
    global: &Global,
    vectors: Option<&mut dyn Write>,
) -> anyhow::Result<()> {
    let control = logging::control();
    let options = Options::<T> {
        solver: args.solver,
        tolerance: problem.tolerance(args.tol).unwrap_or_default(),
        seed: global.seed,
        max_memory: Some(args.memory_budget.limit_or_available()),
        max_applications: args.goal.max_applications,
        control: Some(&control),
        ..Options::default()
    };
    if let (Matrix::Walk(walk, _), true) = (
        &problem.matrix,
        args.interval.is_none() && args.goal.is_plain() && args.solver != Solver::ShiftInvert,
    ) {
        return solve_by_components(walk, k, &options, args.json, vectors);
    }
    let options = Options { max_memory: Some(problem.solver_memory(args.memory_budget)), ..options };
    if let Some(interval) = args.interval.filter(|_| args.count) {
        let counted = problem
            .with_eigenproblem(false, |eigenproblem, _| count_eigenvalues(eigenproblem, interval, &options));
        control.report("eigenpairs", 1, 1);
        let counted = counted.map_err(|error| anyhow::anyhow!(problem::explain(&error, &options)))?;
        return output::write(None, |out| {
            let json = serde_json::json!({ "count": counted.count, "proven": counted.proven });
            Ok(if args.json { writeln!(out, "{json:#}") } else { writeln!(out, "{}", counted.count) }?)
        });
    }
    let outcome =
        problem.with_eigenproblem(false, |eigenproblem, Options { start, prove, .. }| match args.interval {
            Some(interval) => eigenpairs_in_interval(eigenproblem, interval, &options),
            None => eigenpairs(eigenproblem, k, &Options { start, prove, ..options }),
        });
    control.report("eigenpairs", k.max(1), k.max(1));
    match &outcome {
        Ok(pairs) => print(&Solution::new(pairs, true), args.json)?,
        Err(Error::Unconverged { partial, .. }) => print(&Solution::new(partial, false), args.json)?,
        Err(_) => {}
    }
    let pairs = outcome.map_err(|error| anyhow::anyhow!(problem::explain(&error, &options)))?;
    let columns = (0..pairs.values.len()).map(|index| pairs.vectors.column(index).to_vec());
    Ok(vectors.map_or(Ok(()), |out| npy::write(out, problem.order(), problem.is_complex(), columns))?)
}

/// The largest eigenpairs of a walk, as clustering finds them.
fn solve_by_components<T: Real>(
    walk: &Reversible,
    k: usize,
    options: &Options<T>,
    as_json: bool,
    vectors: Option<&mut dyn Write>,
) -> anyhow::Result<()> {
    let outcome = Spectrum::<T>::new(walk, k, options);
    options.control.inspect(|control| control.report("eigenpairs", k, k));
    let solution = |values: &[f64], residuals: &[f64], statistics: Option<Statistics>| Solution {
        converged: statistics.is_some(),
        eigenvalues: values.to_vec(),
        residuals: residuals.to_vec(),
        norm: 1.0,
        statistics,
        ..Solution::default()
    };
    match &outcome {
        Ok(pairs) => {
            print(&solution(&pairs.values, &pairs.residuals, Some(pairs.statistics.clone())), as_json)?
        }
        Err(spectral::Error::Unconverged { converged, residuals, unconverged, .. }) => print(
            &Solution { unconverged: estimates(unconverged), ..solution(converged, residuals, None) },
            as_json,
        )?,
        Err(_) => {}
    }
    let pairs = outcome?;
    Ok(vectors.map_or(Ok(()), |out| {
        npy::write(out, walk.order(), false, (0..k).map(|index| pairs.vector(walk, index)))
    })?)
}

impl Solution {
    fn new<T: Real>(pairs: &Eigenpairs<T>, converged: bool) -> Self {
        let statistics = &pairs.statistics;
        Self {
            converged,
            eigenvalues: pairs.values.clone(),
            residuals: pairs.residuals.clone(),
            norm: statistics.norm,
            unconverged: estimates(&statistics.unconverged),
            factorisations: statistics.factorisations,
            proven: statistics.proven,
            statistics: Some(problem::statistics(pairs)),
        }
    }
}

fn print(solution: &Solution, as_json: bool) -> anyhow::Result<()> {
    if let Some(statistics) = solution.statistics.as_ref().filter(|_| solution.converged) {
        tracing::info!(
            "{} in {}: {} products, worst residual {:.1e}, loss of orthogonality {:.1e}",
            statistics.solver,
            statistics.precision,
            statistics.applications,
            statistics.worst_residual,
            statistics.orthogonality
        );
        statistics.seconds.iter().for_each(|(phase, seconds)| tracing::debug!("{phase}: {seconds:.3} s"));
    }
    output::write(None, |out| {
        if as_json {
            return Ok(writeln!(out, "{:#}", serde_json::to_value(solution)?)?);
        }
        for &value in &solution.eigenvalues {
            if value == 0.0 || (0.01..1e6).contains(&value.abs()) {
                writeln!(out, "{:.12}", value + 0.0)?;
            } else {
                writeln!(out, "{value:.12e}")?;
            }
        }
        Ok(())
    })
}
