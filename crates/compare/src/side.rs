//! One condition's network, and what its experiment could have detected.

use asmodel_graph::{Adjacency, row};

/// One side of a comparison. Both sides number their proteins alike.
#[derive(Clone, Copy, Debug)]
pub struct Side<'a> {
    /// Its interactions.
    pub interactions: &'a Adjacency,
    /// For a pull-down experiment, the baits that were tried, ascending.
    pub baits: Option<&'a [u32]>,
    /// The proteins that were looked for, ascending, if they are known.
    pub measured: Option<&'a [u32]>,
}

impl<'a> From<&'a Adjacency> for Side<'a> {
    fn from(interactions: &'a Adjacency) -> Self {
        Self { interactions, baits: None, measured: None }
    }
}

impl Side<'_> {
    pub(crate) fn get_partners(&self, protein: u32) -> &[u32] {
        row(self.interactions, protein as usize).0
    }

    pub(crate) fn has_interaction(&self, u: u32, v: u32) -> bool {
        self.get_partners(u).binary_search(&v).is_ok()
    }

    /// Whether `protein` has any interaction.
    pub(crate) fn is_detected(&self, protein: u32) -> bool {
        !self.get_partners(protein).is_empty()
    }

    pub(crate) fn is_bait(&self, protein: u32) -> bool {
        self.baits.is_some_and(|baits| baits.binary_search(&protein).is_ok())
    }

    /// Whether `protein` was looked for. A pull-down looks for every prey. A plain network shows only what it detected.
    pub(crate) fn is_measured(&self, protein: u32) -> bool {
        match self.measured {
            Some(measured) => measured.binary_search(&protein).is_ok(),
            None => self.baits.is_some() || self.is_detected(protein),
        }
    }

    /// The baits that can account for the interaction of `u` and `v`: its endpoints, then their common partners.
    pub(crate) fn find_source_baits(&self, u: u32, v: u32) -> impl Iterator<Item = u32> {
        let partners = if self.baits.is_some() { self.get_partners(u) } else { &[] };
        let common = partners.iter().copied().filter(move |&partner| self.has_interaction(v, partner));
        [u, v].into_iter().chain(common).filter(|&protein| self.is_bait(protein))
    }

    /// The interactions among `proteins`, which ascend, as pairs of indices with their weights.
    pub(crate) fn list_internal_edges(&self, proteins: &[u32]) -> Vec<([usize; 2], f64)> {
        let list_from = |(index, &protein): (usize, &u32)| {
            let (partners, weights) = row(self.interactions, protein as usize);
            let later = partners.iter().zip(weights).filter(move |&(&partner, _)| partner > protein);
            later.filter_map(move |(partner, &weight)| {
                Some(([index, proteins.binary_search(partner).ok()?], weight))
            })
        };
        proteins.iter().enumerate().flat_map(list_from).collect()
    }
}
