//! The work behind a spectrum, in a form that can be stored.

use std::collections::BTreeMap;

use asmodel_eigen::{Eigenpairs, Phase, Real};
use serde::Serialize;

/// The work behind a spectrum. Counts are summed over components, and settings are the largest component's.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Statistics {
    /// The solver's name.
    pub solver: &'static str,
    /// `f32` or `f64`.
    pub precision: &'static str,
    /// The vector instructions used.
    pub instruction_set: &'static str,
    /// The bound on ‖Mx − λx‖.
    pub tolerance: f64,
    /// The largest such residual.
    pub worst_residual: f64,
    /// The largest loss of orthogonality, ‖XᵀX − I‖.
    pub orthogonality: f64,
    /// Products of the operator with single vectors.
    pub applications: u64,
    /// Block steps or outer iterations.
    pub iterations: u64,
    /// Restarts.
    pub restarts: u64,
    /// The degree of the polynomial filter.
    pub degree: usize,
    /// The most vectors held at once.
    pub basis: usize,
    /// Seconds by phase.
    pub seconds: BTreeMap<&'static str, f64>,
}

impl Statistics {
    /// No work yet.
    pub fn new<T: Real>(tolerance: f64) -> Self {
        let instruction_set = asmodel_kernels::simd::instruction_set();
        Self { solver: "none", precision: T::NAME, instruction_set, tolerance, ..Self::default() }
    }

    /// Counts one solve.
    pub fn add<T>(&mut self, pairs: &Eigenpairs<T>) {
        let work = &pairs.statistics;
        if self.basis == 0 {
            (self.solver, self.degree, self.basis) = (work.solver.name(), work.degree, work.basis);
        }
        self.worst_residual = self.worst_residual.max(pairs.worst_residual());
        self.orthogonality = self.orthogonality.max(work.orthogonality);
        self.applications += work.applications;
        self.iterations += work.iterations;
        self.restarts += work.restarts;
        for (phase, seconds) in Phase::ALL.iter().zip(work.seconds) {
            *self.seconds.entry(phase.name()).or_default() += seconds;
        }
    }
}
