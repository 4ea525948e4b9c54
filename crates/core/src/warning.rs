//! What the user should know of a result.

use asmodel_complexes::result::EmptyReason;

use crate::flow::Outcome;
use crate::method::Method;

/// Something that the user should know before trusting a result. It displays as one sentence.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Warning {
    /// Some networks gave no complex.
    #[error("{networks}: no complex was found, because {}", explained(*why))]
    NoComplex {
        /// Their names, joined by `+`.
        networks: String,
        /// The cause.
        why: EmptyReason,
    },
    /// The homology between a species with a proteome and a source is no better than random.
    #[error(
        "{species}: no complex was transferred from {source_name}, because their homologues agree with the other \
         evidence no more than random pairs would. Check that the similarities are between these two species"
    )]
    ContradictedSource {
        /// The name of the species with the proteome.
        species: String,
        /// The names of the source's networks, joined by `+`.
        source_name: String,
    },
    /// A number of modules was given to a flow method.
    #[error("k does not apply to {}; the inflation sets the size of its modules", .0.name())]
    UnusedK(Method),
    /// An inflation was given to a spectral method.
    #[error("an inflation does not apply to {}; k sets the number of modules", .0.name())]
    UnusedInflation(Method),
    /// There are more modules than were asked for, since none spans two components.
    #[error("k = {k} is below the number of components, {components}: each component is one module")]
    ManyComponents {
        /// The number asked for.
        k: usize,
        /// The connected components of the graph.
        components: usize,
    },
    /// The k that the program chose was lowered to fit the memory budget.
    #[error("k = {wanted} would suit these networks but does not fit in the memory budget")]
    LoweredK {
        /// The k that it would have taken.
        wanted: usize,
    },
    /// A flow method pruned more than usual, to fit the memory budget.
    #[error(
        "to fit in the memory budget, the flow kept only the {entries} largest entries for each protein, which can change the modules"
    )]
    PrunedFlow {
        /// The most entries of a column.
        entries: usize,
    },
    /// A flow method reached its limit of steps while the flow was still changing.
    #[error(
        "the flow at inflation {inflation} was still changing after {steps} steps, so some proteins' modules are \
         arbitrary; a larger inflation settles sooner"
    )]
    Unsettled {
        /// The inflation.
        inflation: f64,
        /// The limit.
        steps: usize,
    },
}

impl Warning {
    /// Those that a flow simulation at `inflation` calls for.
    pub(crate) fn of_flow(outcome: &Outcome, inflation: f64) -> impl Iterator<Item = Self> + use<> {
        let unsettled = (!outcome.settled).then_some(Self::Unsettled { inflation, steps: outcome.steps });
        outcome.pruned_to.map(|entries| Self::PrunedFlow { entries }).into_iter().chain(unsettled)
    }

    /// The setting that bears on it, as the configuration names it, for a front end to spell in its own way.
    pub fn setting(&self) -> Option<&'static str> {
        match self {
            Self::UnusedK(_) | Self::Unsettled { .. } => Some("inflation"),
            Self::UnusedInflation(_) => Some("k"),
            Self::LoweredK { .. } | Self::PrunedFlow { .. } => Some("max_memory"),
            Self::NoComplex { why: EmptyReason::BelowCut, .. } => Some("cut"),
            Self::ManyComponents { .. } | Self::ContradictedSource { .. } | Self::NoComplex { .. } => None,
        }
    }
}

fn explained(reason: EmptyReason) -> &'static str {
    match reason {
        EmptyReason::NoCycles => {
            "no small set of proteins is joined in a loop. The interactions branch like a tree, as those of \
             unrelated pull-downs do, so nothing can be told from chance. Baits that share preys would close loops"
        }
        EmptyReason::Geometric => {
            "the interactions are those of evenly scattered points that are joined to their nearest neighbours, as in \
             a lattice or among the correlations of random profiles. No set stands apart"
        }
        EmptyReason::NoTransfer => {
            "it has no interaction, and no complex of another species has three homologues in its proteome"
        }
        EmptyReason::NotSignificant => {
            "nothing can be told from chance: randomly rewired copies hold sets that are as dense. The network is \
             like a random one, or too small to show otherwise"
        }
        EmptyReason::BelowCut => "the sets that stand out from chance all score below the cut",
    }
}
