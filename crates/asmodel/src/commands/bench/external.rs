//! Another program as a solver, through files in a temporary directory. The manual defines the protocol.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::str::FromStr;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use asmodel_eigen::{Matrix, SIX_DIGITS};
use asmodel_formats::npy;
use serde::Deserialize;
use tempfile::TempDir;

use crate::problem::Problem;

/// The process is killed after twice the time limit plus this, which allows for starting and for reading the matrix.
const STARTUP_TIME: Duration = Duration::from_secs(5);
const POLL_INTERVAL: Duration = Duration::from_millis(1);
const THREAD_VARIABLES: [&str; 4] =
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"];

/// `NAME=COMMAND`.
#[derive(Clone)]
pub struct ExternalSolver {
    pub name: String,
    command: String,
}

impl FromStr for ExternalSolver {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_name =
            |name: &str| name.starts_with(char::is_alphanumeric) && !name.contains(char::is_control);
        match text.split_once('=') {
            Some((name, command)) if is_name(name) && !command.trim().is_empty() => {
                Ok(Self { name: name.into(), command: command.into() })
            }
            _ => Err("expected NAME=COMMAND, where NAME starts with a letter or a digit"),
        }
    }
}

/// The optional `result.json`.
#[derive(Default, Deserialize)]
pub struct Report {
    pub seconds: Option<f64>,
    pub cpu_seconds: Option<f64>,
    pub applications: Option<u64>,
}

/// The pairs of an external solver, in the order of the request.
pub struct ExternalResult {
    pub values: Vec<f64>,
    pub vectors: Matrix<f64>,
    /// `seconds` is the time of the whole process, unless the solver reported its own.
    pub report: Report,
}

/// A directory with the matrices of one problem.
pub struct Workspace<'a> {
    problem: &'a Problem<'a>,
    directory: TempDir,
}

impl<'a> Workspace<'a> {
    pub fn new(problem: &'a Problem) -> anyhow::Result<Self> {
        let directory = tempfile::Builder::new().prefix("asmodel-bench-").tempdir()?;
        for (name, is_mass) in [("matrix.mtx", false), ("mass.mtx", true)] {
            if !is_mass || problem.has_mass() {
                let mut out = BufWriter::new(File::create(directory.path().join(name))?);
                problem.write_matrix(&mut out, is_mass)?;
                out.flush()?;
            }
        }
        Ok(Self { problem, directory })
    }

    /// Runs `solver` once. `order` and `norm` are those of the problem.
    pub fn solve(
        &self,
        solver: &ExternalSolver,
        (k, tolerance, threads): (usize, Option<f64>, usize),
        (order, norm): (usize, f64),
        seed: u64,
        time_limit: Option<Duration>,
    ) -> anyhow::Result<ExternalResult> {
        let directory = self.directory.path();
        let [values_path, vectors_path, report_path, log_path] =
            ["values.npy", "vectors.npy", "result.json", "log.txt"].map(|name| directory.join(name));
        for path in [&values_path, &vectors_path, &report_path].into_iter().filter(|path| path.exists()) {
            fs::remove_file(path)?;
        }
        let (goal, is_complex) = (self.problem.goal, self.problem.is_complex());
        let request = serde_json::json!({
            "protocol": 1, "matrix": "matrix.mtx", "mass": self.problem.has_mass().then_some("mass.mtx"),
            "order": order, "norm": norm, "k": k, "which": goal.name(), "sigma": goal.sigma, "tolerance": tolerance,
            "relative_error": tolerance.is_none().then_some(SIX_DIGITS), "threads": threads, "seed": seed,
            "time_limit": time_limit.map(|limit| limit.as_secs_f64()),
        });
        fs::write(directory.join("request.json"), format!("{request:#}\n"))?;

        let elapsed = run_command(&solver.command, directory, &log_path, threads, time_limit)?;
        let mut report: Report = match fs::read(&report_path) {
            Ok(bytes) => serde_json::from_slice(&bytes).context("result.json is invalid")?,
            Err(_) => Report::default(),
        };
        let seconds = *report.seconds.get_or_insert(elapsed);
        anyhow::ensure!(
            seconds > 0.0 && seconds <= elapsed,
            "result.json reports {seconds} s, but the process ran for {elapsed:.3} s"
        );
        if let Some(limit) = time_limit.filter(|limit| seconds > limit.as_secs_f64()) {
            bail!("stopped at the time limit of {limit:?}");
        }
        let read = |path: &Path, row_count, as_complex| {
            npy::read(path, row_count, as_complex).map_err(|error| {
                anyhow::anyhow!(error.to_string().replace(&format!("{}/", directory.display()), ""))
            })
        };
        let (values, entries) = (read(&values_path, k, false)?, read(&vectors_path, order, is_complex)?);
        let row_count = order * (1 + usize::from(is_complex));
        anyhow::ensure!(
            values.len() == k && entries.len() == row_count * k,
            "values.npy must have {k} entries and vectors.npy {k} columns"
        );
        let mut indices: Vec<usize> = (0..k).collect();
        indices.sort_by(|&a, &b| goal.rank(values[a]).total_cmp(&goal.rank(values[b])));
        let mut vectors = Matrix::zeros(row_count, k);
        for (column, &index) in indices.iter().enumerate() {
            vectors.column_mut(column).copy_from_slice(&entries[index * row_count..][..row_count]);
        }
        Ok(ExternalResult { values: indices.iter().map(|&index| values[index]).collect(), vectors, report })
    }
}

/// Runs `command` in the shell with `directory` as its last argument, and returns the elapsed seconds.
fn run_command(
    command: &str,
    directory: &Path,
    log_path: &Path,
    threads: usize,
    time_limit: Option<Duration>,
) -> anyhow::Result<f64> {
    let mut process = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    match cfg!(windows) {
        true => process.args(["/C", command]),
        false => process.args(["-c", &format!("{command} \"$1\""), "sh"]),
    };
    let log = File::create(log_path)?;
    process.arg(directory).envs(THREAD_VARIABLES.map(|name| (name, threads.to_string())));
    process.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
    // Its own process group lets a timeout stop the children of the shell too.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut process, 0);
    let (started, mut child) = (Instant::now(), process.spawn().context("cannot start the shell")?);
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if let Some(limit) = time_limit
            .filter(|limit| started.elapsed() > limit.saturating_mul(2).saturating_add(STARTUP_TIME))
        {
            kill_group(&mut child);
            bail!("stopped at the time limit of {limit:?}");
        }
        std::thread::sleep(POLL_INTERVAL);
    };
    let elapsed = started.elapsed().as_secs_f64();
    if !status.success() {
        let log = String::from_utf8_lossy(&fs::read(log_path)?).into_owned();
        tracing::debug!("{log}");
        let last_line: String = log
            .lines()
            .rfind(|line| !line.trim().is_empty())
            .unwrap_or("no output")
            .chars()
            .take(160)
            .collect();
        bail!("the command failed ({status}): {}", last_line.trim().replace(char::is_control, " "));
    }
    Ok(elapsed)
}

fn kill_group(child: &mut Child) {
    #[cfg(unix)]
    // SAFETY: `kill` takes no pointers, and the group's leader has not been reaped, so the id is still ours.
    unsafe {
        libc::kill(-(child.id() as libc::pid_t), libc::SIGKILL);
    }
    // Both fail only if the process has already ended.
    drop((child.kill(), child.wait()));
}
