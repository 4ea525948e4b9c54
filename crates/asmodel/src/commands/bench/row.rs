//! A configuration, and what was measured of it.

use std::path::Path;

use asmodel_core::spectral::Statistics;
use asmodel_eigen::Solver;
use serde::Serialize;

use super::external::ExternalSolver;

/// An eigenvalue that met a loose tolerance may still be off by more than this share of itself.
const ROUGH: f64 = 1e-2;
/// The relative error that six digits allow.
pub const SIXTH_DIGIT: f64 = 1e-6;

#[derive(Clone, Copy)]
pub enum Competitor<'a> {
    BuiltIn(Solver),
    External(&'a ExternalSolver),
}

#[derive(Clone, Copy)]
pub struct Configuration<'a> {
    pub competitor: Competitor<'a>,
    pub k: usize,
    /// Without one, each eigenvalue is to have six digits.
    pub tolerance: Option<f64>,
    pub threads: usize,
}

/// The outcome of a [`Configuration`].
#[derive(Default, Serialize)]
pub struct Row {
    pub matrix: String,
    pub order: usize,
    pub solver: String,
    pub k: usize,
    /// Without one, each eigenvalue is to have six digits.
    pub tolerance: Option<f64>,
    pub threads: usize,
    /// Why there is no time.
    pub fault: Option<String>,
    /// The median of `times`.
    pub seconds: Option<f64>,
    /// The median time on all threads together.
    pub cpu_seconds: Option<f64>,
    /// Seconds of each repeat, ascending.
    pub times: Vec<f64>,
    /// The largest residual, as verified, relative to the norm.
    pub residual: f64,
    /// The largest entry of |XᵀX − I|.
    pub orthogonality: f64,
    /// The largest distance from the reference's eigenvalue of the same rank, relative to the norm.
    pub eigenvalue_error: Option<f64>,
    /// The same relative to each eigenvalue, or to the norm for one that is zero to within rounding.
    pub relative_error: Option<f64>,
    pub norm: f64,
    pub statistics: Statistics,
    pub eigenvalues: Vec<f64>,
    pub history: Vec<Point>,
}

#[derive(Serialize)]
pub struct Point {
    pub seconds: f64,
    pub applications: u64,
    pub residual: f64,
}

impl Row {
    pub fn new(
        matrix: Option<&Path>,
        Configuration { competitor, k, tolerance, threads }: Configuration,
    ) -> Self {
        let matrix =
            matrix.map_or("walk".into(), |path| path.display().to_string().escape_debug().to_string());
        let solver = match competitor {
            Competitor::BuiltIn(solver) => solver.name().into(),
            Competitor::External(solver) => solver.name.clone(),
        };
        Self { matrix, solver, k, tolerance, threads, ..Self::default() }
    }

    pub fn accuracy(&self) -> String {
        self.tolerance.map_or("auto".into(), |tolerance| format!("{tolerance:e}"))
    }

    pub fn status(&self) -> String {
        let expected = self.tolerance.map_or(SIXTH_DIGIT, |tolerance| ROUGH.max(10.0 * tolerance));
        match (&self.fault, self.relative_error) {
            (Some(fault), _) => fault.clone(),
            (_, None) => "no reference to check the eigenvalues against".into(),
            (_, Some(error)) if error > expected => {
                format!("converged, with only {} digits", -error.log10() as usize)
            }
            _ => "verified".into(),
        }
    }
}
