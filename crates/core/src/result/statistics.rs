//! The work behind a result, and how it does against curated knowledge.

use asmodel_complexes::result::{MergeSummary, TransferSummary};
use asmodel_evaluation::{EnrichedTerm, EnrichmentSummary, Score};
use serde::Serialize;

use super::cluster::Kind;
use crate::clock::Clock;
use crate::spectral;

/// The work behind a result.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Statistics {
    /// k or the inflation, with its default filled in.
    pub resolution: Resolution,
    /// The eigensolves: one, or one per network for NCut, or none for a flow method.
    pub solves: Vec<Solve>,
    /// `agreement[a][b]`, from 0 to 1, is how far network `a` trusts an interaction of network `b`.
    pub agreement: Vec<Vec<f64>>,
    /// The groups of networks that were searched as one, with each network's reliability.
    pub merges: Vec<MergeSummary>,
    /// The sources of complexes for each species with a proteome.
    pub transfers: Vec<TransferSummary>,
    /// The time of each phase.
    pub seconds: Clock,
}

/// The setting that decided how fine the modules are.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Resolution {
    /// For a spectral method.
    Count {
        /// The number of eigenvectors and of modules.
        k: usize,
        /// Why it is that number, unless the user gave it.
        k_reason: Option<String>,
    },
    /// For a flow method.
    Inflation {
        /// The power applied to the flow at each step.
        inflation: f64,
        /// The number of steps taken.
        flow_steps: usize,
        /// Whether the flow had stopped changing by then.
        flow_settled: bool,
    },
}

impl Default for Resolution {
    fn default() -> Self {
        Self::Count { k: 0, k_reason: None }
    }
}

/// One eigensolve and its k-means.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Solve {
    /// The eigensolver's work.
    #[serde(flatten)]
    pub statistics: spectral::Statistics,
    /// The connected components of the walk.
    pub components: usize,
    /// The k-means objective.
    pub inertia: f64,
    /// The walk's largest eigenvalues, descending.
    pub eigenvalues: Vec<f32>,
}

/// How one network's share of the clusters of one kind does against its reference and annotations.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    /// The index of the network.
    pub network: usize,
    /// Complexes or modules.
    pub kind: Kind,
    /// Their score, if the network has a reference.
    pub score: Option<Score>,
    /// The counts of enriched clusters and terms, if it has annotations.
    pub enrichment: Option<EnrichmentSummary>,
    /// Every significant term of every cluster, which is given by its index among those of its kind.
    pub terms: Vec<EnrichedTerm>,
}
