//! The errors of a solve.

use asmodel_kernels::{NoConvergence, Real};

use crate::{Eigenpairs, Solver};

/// The error of a solve.
#[derive(Debug, thiserror::Error)]
pub enum Error<T: Real> {
    /// `k` is zero or more than the order.
    #[error("k must be from 1 to the order of the matrix, {order}, but it is {k}")]
    Count {
        /// The number of pairs asked for.
        k: usize,
        /// The order of the operator.
        order: usize,
    },
    /// The tolerance is outside the range that this precision supports.
    #[error(
        "the tolerance must be from {min_tolerance:.0e} to below 1 in {}, but it is {tolerance:e}",
        T::NAME
    )]
    Tolerance {
        /// The tolerance asked for.
        tolerance: f64,
        /// The smallest valid tolerance.
        min_tolerance: f64,
    },
    /// The solver's minimum memory exceeds the budget.
    #[error("the {solver} solver needs {} MB, but the budget is {} MB", needed.div_ceil(1_000_000), budget / 1_000_000)]
    Memory {
        /// The solver.
        solver: Solver,
        /// Bytes needed.
        needed: u64,
        /// Bytes allowed.
        budget: u64,
    },
    /// The operator returned an infinity or NaN.
    #[error("the operator gave a number that is not finite")]
    NotFinite,
    /// The caller's product callback failed.
    #[error("the product with the matrix failed: {0}")]
    Product(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// An input array is invalid.
    #[error(transparent)]
    Input(#[from] InvalidInput),
    /// [`Solver::ShiftInvert`] was asked of an operator.
    #[error("the shift-invert solver needs the entries of a matrix, not only its products")]
    NeedsEntries,
    /// A solver that finds only the ends of a spectrum was asked for its interior.
    #[error("the {0} solver finds only the ends of a spectrum; use auto, shift-invert or dense")]
    Interior(Solver),
    /// Every factorisation near the shift was numerically unstable.
    #[error(
        "the shifted matrix has no stable factorisation; another shift, or the dense solver, may succeed"
    )]
    Unstable,
    /// The solver cannot compute the eigenvalues to the requested relative error in this precision.
    #[error(
        "the eigenvalues are too small relative to the norm, {norm:e}, for this solver to give their digits in {}",
        T::NAME
    )]
    Precision {
        /// The estimate of ‖M‖.
        norm: f64,
    },
    /// The caller cancelled the solve.
    #[error("cancelled")]
    Cancelled,
    /// The limit on products was reached, or the residuals stagnated.
    #[error(
        "the {} solver stopped after {} products, {}", partial.statistics.solver, partial.statistics.applications,
        match partial.values.len() {
            count if count < *requested => format!("with {count} of {requested} eigenpairs converged"),
            _ => "without showing that no eigenvalue was missed".into(),
        }
    )]
    Unconverged {
        /// The number of pairs asked for.
        requested: usize,
        /// The leading pairs that did converge. They were not checked for missed eigenvalues.
        partial: Box<Eigenpairs<T>>,
    },
}

/// The reason why an input array is invalid.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum InvalidInput {
    /// The matrix is not square.
    #[error("the matrix is not square: it has {rows} rows and {columns} columns")]
    Shape {
        /// The number of rows.
        rows: usize,
        /// The number of columns.
        columns: usize,
    },
    /// The length of a dense matrix is not a square number.
    #[error("a dense matrix must have order² entries, but it has {0}")]
    DenseLength(usize),
    /// An entry is infinite or undefined.
    #[error("the {0} holds a number that is not finite")]
    NotFinite(&'static str),
    /// A row of a stored matrix differs from its column.
    #[error(
        "the {name} is not symmetric: row {row} (counted from 0) differs from column {row}; if only one triangle is stored, add the other"
    )]
    Asymmetric {
        /// Which matrix it is.
        name: &'static str,
        /// The first such row.
        row: usize,
    },
    /// An operator has about this ‖M − Mᵀ‖ / ‖M‖.
    #[error("the operator is not symmetric: it differs from its transpose by about {0:.0e} of its norm")]
    AsymmetricOperator(f64),
    /// Another matrix differs in size from A.
    #[error("the {name} has order {actual}, but the matrix has order {expected}")]
    Order {
        /// Which matrix it is.
        name: &'static str,
        /// Its order.
        actual: usize,
        /// The order of A.
        expected: usize,
    },
    /// The mass matrix has a negative eigenvalue.
    #[error("the mass matrix is not symmetric and positive definite or semidefinite")]
    MassIndefinite,
    /// The mass matrix is singular, and the request or the solver involves the infinite eigenvalues.
    #[error(
        "the mass matrix has rank {rank} and order {order}, so at most {rank} eigenvalues are finite; request at most \
         that many, the smallest or those near a shift, with the auto or shift-invert solver"
    )]
    MassSingular {
        /// The rank of the mass matrix.
        rank: usize,
        /// Its order.
        order: usize,
    },
    /// The inverse is a stored matrix.
    #[error("the inverse must be an operator or a callback")]
    StoredInverse,
    /// The eigenpairs from the caller's inverse have this residual on the pencil.
    #[error(
        "the given inverse does not match the matrices and the shift: its eigenpairs have a relative residual of {0:.0e}"
    )]
    WrongInverse(f64),
    /// The ends of an interval are undefined or in descending order.
    #[error("the interval must have its lower end first, but it is [{0}, {1}]")]
    Interval(f64, f64),
    /// Both ends of the spectrum of a complex matrix were requested.
    #[error("both ends of the spectrum cannot be requested of a complex matrix")]
    ComplexBothEnds,
    /// The starting vectors have the wrong length.
    #[error("the starting vectors hold {len} numbers, which is no multiple of the order, {order}")]
    Start {
        /// The numbers given.
        len: usize,
        /// The order of the matrix.
        order: usize,
    },
}

/// An error that no other method can recover from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Failure {
    NotFinite,
    Cancelled,
    Input(InvalidInput),
    Memory { solver: Solver, needed: u64, budget: u64 },
}

impl From<InvalidInput> for Failure {
    fn from(error: InvalidInput) -> Self {
        Self::Input(error)
    }
}

impl From<NoConvergence> for Failure {
    fn from(_: NoConvergence) -> Self {
        Self::NotFinite
    }
}

impl<T: Real> From<Failure> for Error<T> {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::NotFinite => Self::NotFinite,
            Failure::Cancelled => Self::Cancelled,
            Failure::Input(error) => Self::Input(error),
            Failure::Memory { solver, needed, budget } => Self::Memory { solver, needed, budget },
        }
    }
}
