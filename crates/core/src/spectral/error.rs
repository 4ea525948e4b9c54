//! Why there is no spectrum.

use asmodel_control::Cancelled;
use asmodel_eigen::Real;

/// Why there is no spectrum.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// `k` is zero or more than the number of proteins.
    #[error("k must be from 1 to the number of proteins, {proteins}, but it is {k}")]
    Count {
        /// The number asked for.
        k: usize,
        /// The number of proteins.
        proteins: usize,
    },
    /// The leanest setting exceeds the budget.
    #[error(
        "k = {k} needs about {} MB of memory, but the budget is {} MB; {}",
        needed.div_ceil(1_000_000), budget / 1_000_000,
        if *fits > 0 { format!("k = {fits} would fit") } else { "no k would fit".into() }
    )]
    Memory {
        /// The number asked for.
        k: usize,
        /// Bytes needed.
        needed: u64,
        /// Bytes allowed.
        budget: u64,
        /// The largest k within the budget, or 0.
        fits: usize,
    },
    /// There is no budget, and too little memory is free.
    #[error(transparent)]
    Shortage(#[from] crate::memory::Shortage),
    /// The solver gave an eigenvalue that no walk has.
    #[error(
        "the eigensolver gave {value} as eigenvalue {rank} of a walk, whose first is 1 and whose others lie from -1 \
         to 1; another solver or seed may succeed"
    )]
    Impossible {
        /// Its rank in its component, from 1.
        rank: usize,
        /// The value.
        value: f64,
    },
    /// The walk has no usable stationary distribution.
    #[error(transparent)]
    Walk(asmodel_walk::Error),
    /// The eigensolver reached its limit.
    #[error("the eigensolver reached its limit with {} of {k} eigenpairs converged", converged.len())]
    Unconverged {
        /// The number asked for.
        k: usize,
        /// The leading eigenvalues that did converge.
        converged: Vec<f64>,
        /// Their residuals.
        residuals: Vec<f64>,
        /// Where the further pairs stood: an estimate of each eigenvalue, and its residual.
        unconverged: Vec<[f64; 2]>,
    },
    /// The caller cancelled it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    /// The eigensolver refused the problem. This is an [`asmodel_eigen::Error`] in the precision of the solve.
    #[error(transparent)]
    Solver(Box<dyn std::error::Error + Send + Sync>),
}

impl<T: Real> From<asmodel_eigen::Error<T>> for Error {
    fn from(error: asmodel_eigen::Error<T>) -> Self {
        match error {
            asmodel_eigen::Error::Cancelled => Self::Cancelled(Cancelled),
            other => Self::Solver(Box::new(other)),
        }
    }
}

impl From<asmodel_walk::Error> for Error {
    fn from(error: asmodel_walk::Error) -> Self {
        match error {
            asmodel_walk::Error::Cancelled(cancelled) => Self::Cancelled(cancelled),
            other => Self::Walk(other),
        }
    }
}
