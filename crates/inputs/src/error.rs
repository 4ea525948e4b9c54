//! Why the inputs cannot be used.

use std::path::PathBuf;

use asmodel_control::Cancelled;
use asmodel_formats::network::{Species, species_table};
use asmodel_formats::{Diagnostic, Hint, OptionFormatter, Setting, text};
use asmodel_graph::limits::MAX_PAIRS;

/// Why the inputs cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file is unreadable, malformed or of the wrong kind.
    #[error(transparent)]
    File(#[from] text::Error),
    /// A file has several species, or lacks the one asked for.
    #[error("{}: {problem}\n{}", path.display(), species_table(species))]
    Species {
        /// The file.
        path: PathBuf,
        /// What stands in the way.
        problem: Box<Diagnostic>,
        /// The species that it has.
        species: Vec<Species>,
    },
    /// The request contradicts itself, or asks for what no file can give.
    #[error("{0}")]
    Request(Diagnostic),
    /// The similarities join no two networks.
    #[error("{0}")]
    NoLinks(Diagnostic),
    /// DIAMOND is needed, and is not installed.
    #[error("{0}")]
    NoDiamond(Diagnostic),
    /// DIAMOND failed.
    #[error("{0}")]
    Search(Diagnostic),
    /// The networks or their links are too many together.
    #[error("the inputs are over the limit of {MAX_PAIRS} {0}")]
    TooMany(&'static str),
    /// The caller cancelled the reading.
    #[error("cancelled")]
    Cancelled,
}

impl From<Cancelled> for Error {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

impl Error {
    /// Whether the fault is in what was asked for, and not in a file.
    pub fn is_wrong_request(&self) -> bool {
        matches!(self, Self::Request(_))
    }

    /// The same error, with its settings written as a front end writes them.
    pub fn with_formatter(mut self, option_formatter: OptionFormatter) -> Self {
        match &mut self {
            Self::File(error) => {
                error.hint.iter_mut().for_each(|hint| hint.option_formatter = option_formatter)
            }
            Self::Species { problem, .. } => problem.set_formatter(option_formatter),
            Self::Request(diagnostic)
            | Self::NoLinks(diagnostic)
            | Self::NoDiamond(diagnostic)
            | Self::Search(diagnostic) => diagnostic.set_formatter(option_formatter),
            _ => {}
        }
        self
    }

    pub(crate) fn in_file(path: &std::path::Path, message: impl std::fmt::Display) -> Self {
        Self::File(text::Error::new(path.display(), message))
    }

    pub(crate) fn species(path: &std::path::Path, problem: String, species: Vec<Species>) -> Self {
        let problem =
            Diagnostic::new(problem, Hint::new("choose among these with {}", Setting::Taxid)).into();
        Self::Species { path: path.into(), problem, species }
    }
}
