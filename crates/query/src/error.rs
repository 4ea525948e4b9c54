//! Why a list has no answer.

/// Why a list has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The list has no name at all.
    #[error("the list is empty")]
    Empty,
    /// No name of the list is a protein of the result.
    #[error(
        "no name of the list is a protein of this run; the list begins {given}, and the run has names like {known}"
    )]
    NoneKnown {
        /// The list's first names.
        given: String,
        /// Some of the result's.
        known: String,
    },
    /// The background has no protein, beyond those listed, of a species that the list has.
    #[error(
        "the background has no protein of {0} but those of the list; it should hold all that could have been listed"
    )]
    Background(String),
    /// No complex can be ranked. It holds the number of scored proteins.
    #[error(
        "no complex has two scored members and other scored proteins to compare them with; {0} proteins of the run have a score"
    )]
    TooFewScores(usize),
    /// The given correlation is out of range.
    #[error("the correlation must be from 0 to 1, but it is {0}")]
    Correlation(String),
    /// A network was asked for that the result lacks.
    #[error("the run has no network {given:?}; it has {known}")]
    Network {
        /// The name asked for.
        given: String,
        /// The result's networks.
        known: String,
    },
}
