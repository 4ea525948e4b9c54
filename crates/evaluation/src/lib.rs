//! Scores against reference complexes, and GO enrichment.
//!
//! A [`Reference`] and [`Annotations`] are joined to one network's proteins once, and then evaluate any number of
//! clusterings. A cluster is a list of the joint graph's nodes, all from that network. No file is read here.

mod annotations;
mod enrich;
pub mod hypergeometric;
mod matching;
mod nmi;
mod ontology;
mod score;

use asmodel_graph::{Joint, Member};

pub use annotations::{AnnotationSummary, Annotations};
pub use enrich::{ENRICHED_P_VALUE, EnrichedTerm, Enrichment, EnrichmentSummary, Finding};
pub use ontology::{Ontology, Stanza, Term};
pub use score::{Difference, MATCH_AFFINITY, Match, Reference, ReferenceSummary, Score};

/// The smallest set that counts by default. Pairs are left out, as any interaction is one.
pub const MIN_SIZE: usize = 3;
/// The paper's least information content (equation 12).
pub const MIN_IC: f64 = 2.0;

/// What curators know of one network's proteins.
#[derive(Clone, Debug, Default)]
pub struct Curated {
    /// Its reference complexes.
    pub reference: Option<Reference>,
    /// Its GO annotations, or other gene sets.
    pub annotations: Option<Annotations>,
}

/// The distinct proteins of several networks.
#[derive(Clone, Copy, Debug)]
pub struct Species<'a> {
    /// For each node of the joint graph, the node that stands for its protein.
    pub representatives: &'a [u32],
    /// The number of the species' distinct proteins.
    pub proteins: usize,
}

impl Curated {
    /// What is known of a whole species, from what is known of each of its networks. Its nodes are representatives.
    pub fn pooled(networks: &[&Self], species: &Species) -> Self {
        let references: Vec<_> = networks.iter().filter_map(|known| known.reference.as_ref()).collect();
        let annotations: Vec<_> = networks.iter().filter_map(|known| known.annotations.as_ref()).collect();
        Self {
            reference: Reference::pooled(&references, species),
            annotations: Annotations::pooled(&annotations, species),
        }
    }

    /// Whether it speaks of the nodes of `network`.
    pub fn fits(&self, network: &Member) -> bool {
        self.reference.iter().all(|reference| reference.fits(network))
            && self.annotations.iter().all(|annotations| annotations.nodes() == network.nodes)
    }
}

/// The distinct nodes of each of `sets` in one network, and the number of names that it lacks.
fn find_members(joint: &Joint, network: usize, sets: &[(&str, Vec<&str>)]) -> (Vec<Vec<u32>>, usize) {
    let names = distinct(sets.iter().flat_map(|(_, members)| members).copied().collect());
    let matches = joint.lookup(network).join(names.iter().copied());
    let first = joint.networks()[network].nodes.start as u32;
    let find = |name: &&str| Some(first + matches[names.partition_point(|other| other < name)].protein()?);
    let nodes = sets.iter().map(|(_, members)| distinct(members.iter().filter_map(find).collect()));
    (nodes.collect(), matches.iter().filter(|found| found.protein().is_none()).count())
}

/// Sorted, without repeats.
pub fn distinct<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}
