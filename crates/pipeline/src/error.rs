//! Why a run gave no result.

use std::io;
use std::path::{Path, PathBuf};

use asmodel_core::Cancelled;

/// Why a run gave no result.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An input cannot be used.
    #[error(transparent)]
    Inputs(#[from] asmodel_inputs::Error),
    /// The clustering was refused, failed or was cancelled.
    #[error(transparent)]
    Clustering(#[from] asmodel_core::Error),
    /// An input is among the files that would be replaced or removed.
    #[error("{} is an input, and would be replaced; choose another place for the output", .0.display())]
    InputInTheWay(PathBuf),
    /// One file was named for two outputs.
    #[error("{} is named for two outputs; give each a file of its own", .0.display())]
    NamedTwice(PathBuf),
    /// A single output would replace one file of a finished run.
    #[error("{} belongs to the finished run in its folder; choose another name for the output", .0.display())]
    PartOfRun(PathBuf),
    /// A file that no run made is in the place of an output.
    #[error("{} would be replaced, and no earlier run made it; move it, or choose another folder", .0.display())]
    Foreign(PathBuf),
    /// Another run is writing into the folder.
    #[error("another run is using {}; wait for it to end, or choose another folder", .0.display())]
    Busy(PathBuf),
    /// The folder or one of its files cannot be written.
    #[error("cannot write {}", path.display())]
    Write {
        /// The folder or file.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
}

impl Error {
    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Write { path: path.to_owned(), source }
    }

    /// Whether the caller cancelled the run.
    pub fn is_cancelled(&self) -> bool {
        matches!(
            self,
            Self::Inputs(asmodel_inputs::Error::Cancelled)
                | Self::Clustering(asmodel_core::Error::Cancelled(_))
        )
    }

    /// Whether the fault lies in the job's settings, rather than in a file or the machine.
    pub fn is_wrong_call(&self) -> bool {
        match self {
            Self::Inputs(error) => error.is_wrong_request(),
            Self::Clustering(error) => error.is_wrong_call(),
            Self::InputInTheWay(_) | Self::Foreign(_) | Self::NamedTwice(_) | Self::PartOfRun(_) => true,
            Self::Busy(_) | Self::Write { .. } => false,
        }
    }
}

impl From<Cancelled> for Error {
    fn from(cancelled: Cancelled) -> Self {
        Self::Clustering(cancelled.into())
    }
}
