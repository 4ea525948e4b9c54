//! One configuration: solved, verified, then timed.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use asmodel_eigen::{Matrix, Options, Real, SIX_DIGITS, Solver, verify_problem};
use cpu_time::ProcessTime;

use super::Args;
use super::external::{ExternalSolver, Workspace};
use super::reference::{self, References, solve_within};
use super::row::{Competitor, Configuration, Point, Row, SIXTH_DIGIT};
use crate::problem::{self, Problem};

/// What rounding may add to a residual, to an entry of XᵀX and to an eigenvalue, in units of the machine epsilon.
const ROUNDING_ULPS: [f64; 3] = [20.0, 1000.0, 400.0];

/// The wall and CPU seconds of each repeat.
type Times = [Vec<f64>; 2];

/// A result to verify.
struct Candidate<'a, T> {
    values: &'a [f64],
    vectors: &'a Matrix<T>,
    /// The built-in solver that computed it.
    solver: Option<Solver>,
    /// Its own lower estimate of the norm, or 0.
    norm: f64,
    max_residual: f64,
}

/// A problem with its reference eigenvalues.
pub struct Bench<'a> {
    problem: &'a Problem<'a>,
    args: &'a Args,
    seed: u64,
    time_limit: Option<Duration>,
    references: Mutex<References<'a>>,
    workspace: Option<Workspace<'a>>,
}

impl<'a> Bench<'a> {
    pub fn new(
        problem: &'a Problem,
        args: &'a Args,
        seed: u64,
        time_limit: Option<Duration>,
        references: References<'a>,
    ) -> anyhow::Result<Self> {
        let workspace = (!args.external.is_empty()).then(|| Workspace::new(problem)).transpose()?;
        Ok(Self { problem, args, seed, time_limit, references: Mutex::new(references), workspace })
    }

    pub fn measure(&self, configuration: Configuration, mut row: Row) -> anyhow::Result<Row> {
        let Configuration { competitor, k, tolerance, threads } = configuration;
        tracing::info!(
            "{}: k = {k}, tolerance {}, {}, threads: {threads}",
            row.matrix,
            row.accuracy(),
            row.solver
        );
        row.order = self.problem.benchmark_order();
        let times = match competitor {
            Competitor::BuiltIn(solver) => {
                let time = if problem::needs_f64(tolerance) {
                    Self::time_built_in::<f64>
                } else {
                    Self::time_built_in::<f32>
                };
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
                pool.install(|| time(self, solver, configuration, &mut row))
            }
            Competitor::External(solver) => self.time_external(solver, configuration, &mut row),
        };
        match times {
            Ok([mut wall, mut cpu]) => {
                (row.seconds, row.cpu_seconds) = (compute_median(&mut wall), compute_median(&mut cpu));
                row.times = wall;
            }
            Err(error) => row.fault = Some(error),
        }
        Ok(row)
    }

    fn time_built_in<T: Real>(
        &self,
        solver: Solver,
        configuration: Configuration,
        row: &mut Row,
    ) -> Result<Times, String> {
        self.problem.with_eigenproblem(true, |eigenproblem, options| {
            let options = Options::<T> {
                solver,
                tolerance: configuration.tolerance.unwrap_or_default(),
                seed: self.seed,
                max_memory: Some(self.problem.solver_memory(self.args.memory_budget)),
                ..options
            };
            let (mut wall, mut cpu, mut verified) = (Vec::new(), Vec::new(), Vec::new());
            for _ in 0..self.args.repeats.get() {
                let started = (Instant::now(), ProcessTime::now());
                let pairs = solve_within(self.time_limit, eigenproblem, configuration.k, options)?;
                wall.push(started.0.elapsed().as_secs_f64());
                cpu.push(started.1.elapsed().as_secs_f64());
                (row.statistics, row.eigenvalues) = (problem::statistics(&pairs), pairs.values.clone());
                row.history = (pairs.statistics.history.iter())
                    .map(|sample| Point {
                        seconds: sample.seconds,
                        applications: sample.applications,
                        residual: sample.residual,
                    })
                    .collect();
                // Solves are deterministic, so a repeat with the same bits needs no second check.
                let signature = [&pairs.values[..], &pairs.residuals].concat();
                if signature != verified {
                    let (values, vectors, statistics) = (&pairs.values, &pairs.vectors, &pairs.statistics);
                    let (solver, norm, max_residual) =
                        (Some(statistics.solver), statistics.norm, statistics.tolerance);
                    self.verify(&Candidate { values, vectors, solver, norm, max_residual }, row)?;
                    verified = signature;
                }
            }
            Ok([wall, cpu])
        })
    }

    fn time_external(
        &self,
        solver: &ExternalSolver,
        configuration: Configuration,
        row: &mut Row,
    ) -> Result<Times, String> {
        let (workspace, [mut wall, mut cpu]) =
            (self.workspace.as_ref().expect("--external was given"), Times::default());
        if configuration.k > row.order {
            return Err(
                asmodel_eigen::Error::<f64>::Count { k: configuration.k, order: row.order }.to_string()
            );
        }
        let no_vectors = Matrix::<f64>::zeros(row.order * (1 + usize::from(self.problem.is_complex())), 0);
        let errors = self
            .problem
            .with_eigenproblem(true, |eigenproblem, _| verify_problem(eigenproblem, &[], &no_vectors));
        let norm = errors.map_err(|error| error.to_string())?.norm;
        for _ in 0..self.args.repeats.get() {
            let Configuration { k, tolerance, threads, .. } = configuration;
            let result = workspace.solve(
                solver,
                (k, tolerance, threads),
                (row.order, norm),
                self.seed,
                self.time_limit,
            );
            let result = result.map_err(|error| format!("{error:#}"))?;
            wall.extend(result.report.seconds);
            cpu.extend(result.report.cpu_seconds);
            let max_residual = configuration.tolerance.unwrap_or(4.0 * SIX_DIGITS);
            (row.statistics.applications, row.statistics.tolerance) =
                (result.report.applications.unwrap_or(0), max_residual);
            (row.statistics.precision, row.eigenvalues) = ("-", result.values.clone());
            self.verify(
                &Candidate {
                    values: &result.values,
                    vectors: &result.vectors,
                    solver: None,
                    norm,
                    max_residual,
                },
                row,
            )?;
        }
        Ok([wall, cpu])
    }

    /// Checks the residuals, the orthogonality and the eigenvalues of `candidate`, and records them in `row`.
    fn verify<T: Real>(&self, candidate: &Candidate<T>, row: &mut Row) -> Result<(), String> {
        let Candidate { values, vectors, solver, norm, max_residual } = *candidate;
        let errors = self
            .problem
            .with_eigenproblem(true, |eigenproblem, _| verify_problem(eigenproblem, values, vectors));
        let errors = errors.map_err(|error| error.to_string())?;
        let reference = self.references.lock().expect("no solve has panicked").get_independent_of(solver);
        // With a mass matrix, the residual is already relative to the verification's own norms.
        let norm =
            if self.problem.has_mass() { errors.norm } else { errors.norm.max(norm).max(reference.norm) };
        (row.norm, row.residual, row.orthogonality) = (norm, errors.residual / norm, errors.orthogonality);
        let [residual, orthogonality, eigenvalue] = ROUNDING_ULPS.map(|ulps| ulps * T::EPSILON);
        let bound = max_residual + residual;
        // The precision of an external solver is unknown.
        let max_orthogonality = if solver.is_some() { orthogonality } else { orthogonality.max(bound) };
        let mut checks = vec![
            ("a residual is", row.residual, bound),
            ("orthogonality is lost by", row.orthogonality, max_orthogonality),
        ];
        if reference.values.len() >= values.len() {
            let errors = reference::compute_errors(values, &reference.values, norm, &self.args.goal);
            row.eigenvalue_error = errors.iter().map(|[error, _]| error / norm).max_by(f64::total_cmp);
            row.relative_error = errors.iter().map(|[error, size]| error / size).max_by(f64::total_cmp);
            checks.extend(errors.iter().map(|&[error, size]| match row.tolerance {
                Some(_) => ("an eigenvalue is off by", error / norm.max(size), bound + reference.residual),
                None => (
                    "an eigenvalue has a relative error of",
                    error / size,
                    SIXTH_DIGIT.max(eigenvalue * norm / size),
                ),
            }));
        }
        let failed = checks.into_iter().find(|(_, value, bound)| value.is_nan() || value > bound);
        failed.map_or(Ok(()), |(message, value, _)| Err(format!("{message} {value:.1e}")))
    }
}

fn compute_median(times: &mut [f64]) -> Option<f64> {
    times.sort_by(f64::total_cmp);
    Some(times.get(times.len() / 2)?.midpoint(times[(times.len() - 1) / 2]))
}
