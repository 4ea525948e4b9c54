//! Eigenpairs and the statistics of their computation.

use std::fmt;

use asmodel_kernels::{Matrix, Real};

use crate::Solver;

/// Converged eigenpairs, from the requested end inwards.
pub struct Eigenpairs<T> {
    /// The eigenvalues.
    pub values: Vec<f64>,
    /// Their orthonormal eigenvectors, one a column.
    pub vectors: Matrix<T>,
    /// ‖Ax − λx‖ / ‖A‖ of each pair, or with a mass matrix ‖Ax − λBx‖ / ((‖A‖ + |λ| ‖B‖) ‖x‖).
    pub residuals: Vec<f64>,
    /// The work done.
    pub statistics: Statistics,
}

impl<T: Real> Eigenpairs<T> {
    /// Copies the pair with each index from its source.
    pub(crate) fn gather<'a>(
        order: usize,
        sources: impl ExactSizeIterator<Item = (&'a Self, usize)>,
        statistics: Statistics,
    ) -> Self {
        let vectors = Matrix::zeros(order, sources.len());
        let mut pairs = Self { values: Vec::new(), vectors, residuals: Vec::new(), statistics };
        for (column, (source, index)) in sources.enumerate() {
            pairs.values.push(source.values[index]);
            pairs.residuals.push(source.residuals[index]);
            pairs.vectors.column_mut(column).copy_from_slice(source.vectors.column(index));
        }
        pairs
    }

    pub(crate) fn sort_ascending(&mut self) {
        let mut indices: Vec<usize> = (0..self.values.len()).collect();
        indices.sort_by(|&a, &b| self.values[a].total_cmp(&self.values[b]));
        let (order, statistics) = (self.vectors.view().nrows(), std::mem::take(&mut self.statistics));
        *self = Self::gather(order, indices.into_iter().map(|index| (&*self, index)), statistics);
    }

    /// Keeps the first `count` pairs, and lists the others as unconverged.
    pub(crate) fn truncate(&mut self, count: usize) {
        let removed = self.values.drain(count..).zip(self.residuals.drain(count..));
        self.statistics.unconverged.splice(..0, removed.map(|(value, residual)| [value, residual]));
        self.vectors.truncate(count);
    }

    /// The same pairs with vectors in another precision.
    pub(crate) fn cast<To: Real>(self) -> Eigenpairs<To> {
        let Self { values, vectors, residuals, statistics } = self;
        Eigenpairs { values, vectors: vectors.cast(), residuals, statistics }
    }
}

impl<T> Eigenpairs<T> {
    /// The largest of [`Self::residuals`].
    pub fn worst_residual(&self) -> f64 {
        self.residuals.iter().copied().fold(0.0, f64::max)
    }
}

impl<T> fmt::Debug for Eigenpairs<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Eigenpairs").field("values", &self.values).finish_non_exhaustive()
    }
}

/// The number of eigenvalues in an interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EigenvalueCount {
    /// The number, with multiplicities.
    pub count: usize,
    /// It comes from the inertia or from a dense solve, not from Lanczos with a probabilistic completeness check.
    pub proven: bool,
}

/// A separately timed phase of a solve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Phase {
    /// Estimating the bounds and density of the spectrum.
    #[strum(serialize = "survey")]
    Setup,
    /// Applying the operator and its filter, or factoring it and solving.
    Operator,
    /// Keeping the basis orthonormal.
    Orthogonalise,
    /// Forming and solving the small projected problem.
    Project,
    /// Combining basis vectors into Ritz vectors.
    Rotate,
    /// Measuring residuals and orthogonality, and searching for missed eigenvalues.
    Check,
}

impl Phase {
    /// Every phase, in the order of [`Statistics::seconds`].
    pub const ALL: [Self; 6] =
        *<Self as strum::VariantArray>::VARIANTS.as_array().expect("there are six phases");

    /// A one-word name.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The statistics of a solve.
#[derive(Clone, Debug, Default)]
pub struct Statistics {
    /// The solver that ran; never [`Solver::Auto`].
    pub solver: Solver,
    /// Products of the operator with single vectors.
    pub applications: u64,
    /// Block steps or outer iterations.
    pub iterations: u64,
    /// Thick restarts, and searches resumed after a missed eigenvalue.
    pub restarts: u64,
    /// The degree of the last filter; 1 without one.
    pub degree: usize,
    /// The maximum number of vectors held at once.
    pub basis: usize,
    /// A lower estimate of ‖A‖, divided by one of ‖B‖ if there is a mass matrix.
    pub norm: f64,
    /// ‖XᵀX − I‖ in the Frobenius norm, estimated from eight random vectors.
    pub orthogonality: f64,
    /// The bound that the residuals were held to, whether given or chosen.
    pub tolerance: f64,
    /// Sparse factorisations.
    pub factorisations: u64,
    /// An inertia count or a dense solve proved that no eigenvalue was missed.
    pub proven: bool,
    /// After a failure, the estimated value and relative residual of each further pair that was being sought.
    pub unconverged: Vec<[f64; 2]>,
    /// Seconds in each of [`Phase::ALL`].
    pub seconds: [f64; 6],
    /// How the solve converged.
    pub history: Vec<HistorySample>,
}

impl Statistics {
    /// Adds the counters and times of `preceding`, which ran before this solve.
    pub(crate) fn add_preceding(&mut self, preceding: &Self) {
        let elapsed: f64 = preceding.seconds.iter().sum();
        for sample in &mut self.history {
            sample.seconds += elapsed;
            sample.applications += preceding.applications;
        }
        self.history.splice(..0, preceding.history.iter().copied());
        self.add_counters(preceding);
    }

    /// Adds the counters and times of `other`, without its history.
    pub(crate) fn add_counters(&mut self, other: &Self) {
        self.seconds.iter_mut().zip(other.seconds).for_each(|(sum, seconds)| *sum += seconds);
        self.applications += other.applications;
        self.iterations += other.iterations;
        self.restarts += other.restarts;
        self.factorisations += other.factorisations;
        self.basis = self.basis.max(other.basis);
    }
}

/// One point of a convergence history.
#[derive(Clone, Copy, Debug)]
pub struct HistorySample {
    /// Seconds since the start.
    pub seconds: f64,
    /// Products with single vectors so far.
    pub applications: u64,
    /// The worst relative residual among the pairs being sought, or an estimate of it.
    pub residual: f64,
}
