//! Why there is no clustering.

use asmodel_control::Cancelled;

use crate::memory::Shortage;
use crate::spectral;

/// Why there is no clustering.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The graph consists of proteomes alone.
    #[error("there is no interaction to cluster")]
    NoInteractions,
    /// The references or annotations belong to another graph.
    #[error("the references and annotations were joined to other networks than these")]
    Curated,
    /// A phase needs more memory than it may take.
    #[error(transparent)]
    Memory(#[from] Shortage),
    /// The eigensolve was refused, or failed.
    #[error(transparent)]
    Spectral(spectral::Error),
    /// The caller cancelled it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Error {
    /// Whether the fault lies in the configuration, rather than in the graph or the machine.
    pub fn is_wrong_call(&self) -> bool {
        matches!(self, Self::NoInteractions | Self::Curated | Self::Spectral(spectral::Error::Count { .. }))
    }
}

impl From<spectral::Error> for Error {
    fn from(error: spectral::Error) -> Self {
        match error {
            spectral::Error::Cancelled(cancelled) => Self::Cancelled(cancelled),
            spectral::Error::Shortage(shortage) => Self::Memory(shortage),
            other => Self::Spectral(other),
        }
    }
}
