//! Modules of a joint graph: the leading eigenvectors of its walk, then k-means on their rows.
//!
//! Each component is solved alone. It gets as many modules as it has eigenvalues among the top k, so no module
//! spans two components, and a solver never has to find one copy of the eigenvalue 1 per component.

mod embedding;
mod error;
mod memory_estimate;
pub mod ncut;
mod partition;
mod spectrum;
mod statistics;

pub use asmodel_eigen::Solver;
pub use embedding::{Embedding, embed};
pub use error::Error;
pub use memory_estimate::Others;
pub use partition::Partition;
pub use spectrum::Spectrum;
pub(crate) use spectrum::check_count;
pub use statistics::Statistics;

/// Which random walk to take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Walk {
    /// Interactions and similarity by turns. Without similarities this is the normalised cut.
    #[default]
    Alternating,
    /// The plain walk on their sum.
    Plain,
}

/// The settings of [`embed`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The walk.
    pub walk: Walk,
    /// The eigensolver of the large components.
    pub solver: Solver,
    /// The seed of its starting vectors.
    pub seed: u64,
    /// The most bytes that the process may use. Without a budget, a run that does not fit in free memory is refused.
    pub max_memory: Option<u64>,
    /// What else the budget must hold.
    pub others: Others,
}
