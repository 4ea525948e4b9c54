//! Several networks and the similarities between them, on one numbering of their proteins.

mod builder;
mod check;

use std::borrow::Cow;
use std::ops::Range;

pub use builder::{BuildError, Builder, MIN_WEIGHT, block_diagonal};
pub use check::{Fault, Invalid};

use crate::{Adjacency, Lookup, Protein, restrict, row};

/// One network of a [`Joint`] graph, or the proteome of a species that has no network.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Member {
    /// The name under which its results are written.
    pub name: String,
    /// Its proteins' node numbers.
    pub nodes: Range<usize>,
    /// Its NCBI taxonomy identifier, where known.
    pub taxid: Option<u32>,
    /// Networks of one species share this number: the index of the first of them.
    pub species: usize,
    /// Whether its species' proteome was given. The first member of the species then also holds the proteins that
    /// none of the species' networks has, as nodes without an interaction.
    pub has_proteome: bool,
}

/// The integrated network of Wang & Qian (2014), equations 3 and 4.
///
/// Nodes are numbered network by network, and by name within a network, so the numbering does not depend on
/// the order of a file's rows. A node has at least one interaction, unless [`Member::has_proteome`].
#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    networks: Vec<Member>,
    proteins: Vec<Protein>,
    interactions: Adjacency,
    similarity: Adjacency,
    paralogs: Option<Adjacency>,
}

impl Joint {
    /// Starts a graph from named interactions.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// The graph of these parts, if they fit each other and are as the accessors below describe.
    pub fn new(
        networks: Vec<Member>,
        proteins: Vec<Protein>,
        interactions: Adjacency,
        similarity: Adjacency,
    ) -> Result<Self, Invalid> {
        let joint = Self { networks, proteins, interactions, similarity, paralogs: None };
        check::check(&joint)?;
        Ok(joint)
    }

    /// The networks, in the order given.
    pub fn networks(&self) -> &[Member] {
        &self.networks
    }

    /// Each node's protein, with all its names.
    pub fn proteins(&self) -> &[Protein] {
        &self.proteins
    }

    /// The name of `node`, spelled as given.
    pub fn name(&self, node: usize) -> &str {
        &self.proteins[node].name
    }

    /// A: one diagonal block per network, scaled so that the block's largest weight is 1.
    pub fn interactions(&self) -> &Adjacency {
        &self.interactions
    }

    /// S: similarities in (0, 1] between proteins of different networks.
    pub fn similarity(&self) -> &Adjacency {
        &self.similarity
    }

    /// The pairs within one network whose sequences are similar, if any are known. The walk does not use them.
    pub fn paralogs(&self) -> Option<&Adjacency> {
        self.paralogs.as_ref()
    }

    /// Replaces [`Self::paralogs`]. Panics unless the matrix has the order of this graph.
    pub fn set_paralogs(&mut self, paralogs: Option<Adjacency>) {
        assert!(
            paralogs.iter().all(|paralogs| paralogs.shape() == self.similarity.shape()),
            "one row for each node"
        );
        self.paralogs = paralogs;
    }

    /// The number of nodes.
    pub fn order(&self) -> usize {
        self.proteins.len()
    }

    /// Whether `node` has an interaction.
    pub fn is_networked(&self, node: usize) -> bool {
        !row(&self.interactions, node).0.is_empty()
    }

    /// The subgraph of the nodes that have an interaction, and each of its nodes' index in this graph, ascending.
    ///
    /// Members without an interaction are left out. Without proteomes it is this graph, borrowed.
    pub fn networked(&self) -> (Cow<'_, Self>, Vec<u32>) {
        let nodes: Vec<_> =
            (0..self.order() as u32).filter(|&node| self.is_networked(node as usize)).collect();
        if self.networks.iter().all(|network| !network.has_proteome) {
            return (Cow::Borrowed(self), nodes);
        }
        let to_subgraph = |node: usize| nodes.partition_point(|&other| (other as usize) < node);
        let (mut networks, mut first_of_species) = (Vec::new(), vec![None; self.networks.len()]);
        for network in &self.networks {
            let nodes = to_subgraph(network.nodes.start)..to_subgraph(network.nodes.end);
            if !nodes.is_empty() {
                let species = *first_of_species[network.species].get_or_insert(networks.len());
                networks.push(Member { nodes, species, has_proteome: false, ..network.clone() });
            }
        }
        let proteins = nodes.iter().map(|&node| self.proteins[node as usize].clone()).collect();
        let (interactions, similarity) =
            rayon::join(|| restrict(&self.interactions, &nodes), || restrict(&self.similarity, &nodes));
        (Cow::Owned(Self { networks, proteins, interactions, similarity, paralogs: None }), nodes)
    }

    /// The index in [`Self::networks`] of the network that holds `node`.
    pub fn network_of(&self, node: usize) -> usize {
        self.networks.partition_point(|network| network.nodes.end <= node)
    }

    /// The label of the map of complexes that `networks` share: [`Self::joined_names`] if that is short or there are
    /// only two, and else the first name and the number of others, as in `bioplex+4`.
    pub fn map_label(&self, networks: &[usize]) -> String {
        const MAX_LABEL_BYTES: usize = 24;
        let joined = self.joined_names(networks);
        if networks.len() <= 2 || joined.len() <= MAX_LABEL_BYTES {
            return joined;
        }
        format!("{}+{}", self.networks[networks[0]].name, networks.len() - 1)
    }

    /// The names of some networks, joined by `+`.
    pub fn joined_names(&self, networks: &[usize]) -> String {
        networks.iter().map(|&network| &*self.networks[network].name).collect::<Vec<_>>().join("+")
    }

    /// The proteins of one network by any of their names. Its matches count from the network's first node.
    pub fn lookup(&self, network: usize) -> Lookup {
        Lookup::new(&self.proteins[self.networks[network].nodes.clone()])
    }

    /// Rounds interaction weights to single precision.
    ///
    /// Dividing by the largest weight leaves last-bit differences between units; this removes them, so that
    /// no tie in a later step is broken by the unit.
    pub fn round_weights(&mut self) {
        self.interactions.map_inplace(|&weight| f64::from((weight as f32).max(f32::MIN_POSITIVE)));
    }
}
