//! The results of the search, which the core's `Clustering` holds as they are.
//!
//! Proteins are node indices of the joint graph. A protein in several networks of one species has several nodes, and
//! is identified by the first, its representative.

mod description;
mod family;

use serde::Serialize;

pub use description::{Description, Finding, Known, Novelty, Prediction, Status, Term};
pub use family::{ConservationState, Family, FamilyEntry};

/// A predicted complex of one species.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Complex {
    /// The networks of its species, ascending.
    pub networks: Vec<usize>,
    /// Its proteins, ascending. There are at least three.
    pub members: Vec<u32>,
    /// The evidence for each member, in the same order. Empty in a result stored by version 0.1.
    pub subunits: Vec<Subunit>,
    /// The index of the smallest complex that contains it.
    pub parent: Option<usize>,
    /// The strength of its evidence, on a scale that follows the best complexes of its species.
    pub score: f64,
    /// The estimated false discovery rate of the shortest list that includes it.
    pub fdr: f64,
    /// Its estimated probability of matching a curated complex. A result stored by version 0.1 has none.
    pub confidence: Option<f64>,
    /// The number of member pairs that interact in its own species.
    pub observed: usize,
    /// The member pairs that interact only in another species, ascending.
    pub borrowed: Vec<(u32, u32)>,
    /// Whether the interactions of its own species connect fewer than three of its members.
    pub only_borrowed: bool,
    /// Whether it is `only_borrowed`, or its own species observes fewer than half of its members with another member.
    pub is_inferred: bool,
    /// The fraction of member pairs that are homologous to each other, if any similarity can tell.
    pub paralog_fraction: Option<f64>,
    /// The homologs behind its evidence, most important first. The first of each pair is a member.
    pub homologues: Vec<(u32, u32)>,
    /// The module that holds most of its members, unless none of them has an interaction.
    pub module: Option<usize>,
    /// The index of its family, if the run has several species.
    pub family: Option<usize>,
    /// The conserved sets that contain it.
    pub conserved: Vec<usize>,
    /// How it differs from the reference, if its species has one.
    pub novelty: Option<Novelty>,
    /// Its name and annotations.
    pub description: Description,
}

/// The evidence for one member of a complex.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Subunit {
    /// Whether it belongs to the core.
    pub role: Role,
    /// The estimated probability that a curated complex which matches this one lists it too.
    pub support: f64,
}

/// Whether a member is central to its complex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    /// Its internal degree is near that of the other members.
    Core,
    /// Its internal degree is much lower.
    Attachment,
}

impl Role {
    /// Its name in tables.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A cluster restricted to the nodes of one network.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct View {
    /// The cluster's index among those of its kind.
    pub cluster: usize,
    /// The nodes, ascending.
    pub members: Vec<u32>,
}

/// Complexes of different species that correspond member by member.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ConservedSet {
    /// Two or more complexes, at most one per species, in the order of the species.
    pub sides: Vec<Side>,
    /// The members of all of them, ascending.
    pub members: Vec<u32>,
    /// The homologs, matched one to one between each two sides, ascending.
    pub pairs: Vec<(u32, u32)>,
    /// The similarity of each pair.
    pub similarities: Vec<f64>,
    /// The number of interactions between paired members that two sides both observe.
    pub observed: usize,
    /// The borrowed interactions of all sides.
    pub borrowed: Vec<(u32, u32)>,
    /// The fraction of all members that are paired.
    pub score: f64,
    /// The names and annotations of its complexes.
    pub description: Description,
}

/// One complex of a conserved set.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Side {
    /// Its index among the complexes.
    pub complex: usize,
    /// The number of its members that are in one of the set's pairs.
    pub paired: usize,
    /// The number of interactions among those members in its own species.
    pub observed: usize,
}

/// Why a merged network has no complex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EmptyReason {
    /// No small set of proteins contains a cycle, as in a tree or among unrelated pull-downs.
    NoCycles,
    /// Random geometric graphs contain equally good sets, as for a lattice or for correlations of noise.
    Geometric,
    /// Random graphs contain equally good sets: the network is random, or too small for a test.
    NotSignificant,
    /// Some sets are significant, but none reaches the minimum score.
    BelowCut,
    /// It has no interaction, and no complex of another species was transferred to it.
    NoTransfer,
}

/// Networks of one species that agree, and were merged for the search.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MergeSummary {
    /// Their indices, ascending.
    pub networks: Vec<usize>,
    /// The weight of each, in (0, 1], from the fraction of its edges that the others confirm.
    pub reliability: Vec<f64>,
    /// Why there is no complex, if there is none.
    pub empty_reason: Option<EmptyReason>,
}

/// The result of testing the homology between a source of complexes and a species with a proteome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SourceStatus {
    /// The species' own interactions, or another source, agree with it.
    Confirmed,
    /// Nothing has enough in common with it for a test. Its complexes are transferred.
    Untested,
    /// It agrees with them no more than random homologs would. Its complexes are not transferred.
    Contradicted,
}

impl SourceStatus {
    /// Whether the source's complexes are transferred.
    pub fn is_accepted(self) -> bool {
        self != Self::Contradicted
    }
}

/// One source of complexes for a species with a proteome.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TransferSummary {
    /// The index of the first network of the species with the proteome.
    pub species: usize,
    /// The networks of the source, ascending.
    pub source_networks: Vec<usize>,
    /// Whether its complexes were transferred, and why.
    pub status: SourceStatus,
}
