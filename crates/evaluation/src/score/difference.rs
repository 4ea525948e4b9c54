//! How a cluster differs from the reference complex that it stands for.

use super::{Match, Overlap, Reference};

/// Two proteins in common can be one stray interaction, so they do not make a cluster a piece of a complex.
const MIN_IN_PIECE: usize = 3;

/// A cluster beside its reference complex.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// The reference complex.
    pub complex: Match,
    /// The cluster's proteins that it does not list, ascending.
    pub added: Vec<u32>,
    /// Its proteins that the cluster lacks, ascending.
    pub missing: Vec<u32>,
}

impl Reference {
    /// Compares `cluster`, of ascending nodes, with the closest complex that it matches or is mostly a piece of.
    ///
    /// Five subunits of the ribosome are too few to match it, and yet are nothing new.
    pub fn difference(&self, cluster: &[u32]) -> Option<Difference> {
        let is_piece = |shared| shared >= MIN_IN_PIECE && 2 * shared > cluster.len();
        let corresponds = |overlap: &Overlap| overlap.is_match() || is_piece(overlap.shared);
        let overlaps = self.find_overlaps(cluster).into_iter().filter(corresponds);
        let best = overlaps.max_by(|a, b| a.affinity.total_cmp(&b.affinity))?;
        let only_in = |set: &[u32], other: &[u32]| {
            set.iter().copied().filter(|node| other.binary_search(node).is_err()).collect()
        };
        let listed = &self.sets[best.complex];
        let (added, missing) = (only_in(cluster, listed), only_in(listed, cluster));
        Some(Difference { complex: self.to_match(&best), added, missing })
    }

    /// Whether any complex that counts has `node`.
    pub fn lists(&self, node: u32) -> bool {
        self.sets_of.contains_key(&node)
    }
}
