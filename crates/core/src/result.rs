//! The result of a clustering. Proteins are node numbers of the joint graph.
//!
//! A protein that several networks of one species hold is a node of each. A module lists all such nodes. A complex
//! lists each protein once, by its [representative](Clustering::representative).

mod cluster;
mod families;
mod maps;
mod module;
mod names;
mod observed;
mod statistics;

use asmodel_evaluation::Score;
use asmodel_graph::{Joint, row};

pub use asmodel_complexes::result::*;
pub use cluster::{Cluster, Kind};
pub use maps::{Map, Maps};
pub use module::Module;
pub use names::Names;
pub use observed::Observed;
pub use statistics::{Evaluation, Resolution, Solve, Statistics};

use crate::warning::Warning;

/// The clusters of a joint graph, with all that is known of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Clustering {
    /// The networks and the similarities between them.
    pub joint: Joint,
    /// Each node's gene symbol, or an empty string where none is known.
    pub symbols: Vec<String>,
    /// Which nodes are one protein.
    pub identities: Identities,
    /// The complexes, species by species, and best first within a species.
    pub complexes: Vec<Complex>,
    /// For each network, the complexes as its user needs them: its own proteins only, best first.
    pub views: Vec<Vec<View>>,
    /// The complexes that correspond across species, best first.
    pub conserved: Vec<ConservedSet>,
    /// The families of complexes, if there are several species.
    pub families: Vec<Family>,
    /// The partition of the nodes with an interaction, largest module first.
    pub modules: Vec<Module>,
    /// The GO terms that descriptions and predictions refer to.
    pub terms: Vec<Term>,
    /// Functions proposed for poorly annotated proteins, best first.
    pub predictions: Vec<Prediction>,
    /// The scores and enrichment of each network's complexes and modules. A stored result has none.
    pub evaluations: Vec<Evaluation>,
    /// The score of each species' whole list of complexes, by its first network. A stored result has none.
    pub scores: Vec<(usize, Score)>,
    /// The work done. A stored result has none.
    pub statistics: Statistics,
    /// What the user should know. A stored result has none.
    pub warnings: Vec<Warning>,
}

/// Which nodes of different networks are one protein.
#[derive(Clone, Debug, PartialEq)]
pub struct Identities {
    representatives: Vec<u32>,
    /// The next node of the same protein, or the node itself if it is the last.
    next: Vec<u32>,
}

impl Identities {
    /// From each node's representative, which is the first node of the same protein. `None` if one is not.
    pub fn new(representatives: Vec<u32>) -> Option<Self> {
        let mut next: Vec<u32> = (0..representatives.len() as u32).collect();
        let mut last = next.clone();
        for (node, &first) in (0..).zip(&representatives) {
            if first > node || representatives[first as usize] != first {
                return None;
            }
            next[std::mem::replace(&mut last[first as usize], node) as usize] = node;
        }
        Some(Self { representatives, next })
    }

    /// Each of `order` nodes as a protein of its own.
    pub fn distinct(order: usize) -> Self {
        let nodes: Vec<_> = (0..order as u32).collect();
        Self { next: nodes.clone(), representatives: nodes }
    }

    /// Each node's representative.
    pub fn representatives(&self) -> &[u32] {
        &self.representatives
    }
}

impl Clustering {
    /// A result with no cluster yet, in which every node is a protein of its own.
    pub fn empty(joint: Joint) -> Self {
        Self {
            symbols: joint.proteins().iter().map(|protein| protein.symbol.clone()).collect(),
            identities: Identities::distinct(joint.order()),
            views: vec![Vec::new(); joint.networks().len()],
            joint,
            complexes: Vec::new(),
            conserved: Vec::new(),
            families: Vec::new(),
            modules: Vec::new(),
            terms: Vec::new(),
            predictions: Vec::new(),
            evaluations: Vec::new(),
            scores: Vec::new(),
            statistics: Statistics::default(),
            warnings: Vec::new(),
        }
    }

    /// What a figure calls `protein`: its symbol, or else its name.
    pub fn label(&self, protein: u32) -> &str {
        let symbol = &self.symbols[protein as usize];
        if symbol.is_empty() { self.joint.name(protein as usize) } else { symbol }
    }

    /// The node that stands for the protein of `node` in complexes: that of the first network that holds it.
    pub fn representative(&self, node: u32) -> u32 {
        self.identities.representatives[node as usize]
    }

    /// The nodes of the same protein as `node`, one for each network that holds it, ascending.
    pub fn copies(&self, node: u32) -> impl Iterator<Item = u32> + Clone {
        let next = |&node: &u32| Some(self.identities.next[node as usize]).filter(|&next| next != node);
        std::iter::successors(Some(self.representative(node)), next)
    }

    /// The networks that observe an interaction between the proteins of `u` and `v`, each with its weight.
    pub fn observers(&self, u: u32, v: u32) -> impl Iterator<Item = (usize, f64)> {
        self.copies(u).filter_map(move |u| {
            let (partners, weights) = row(self.joint.interactions(), u as usize);
            let place = self.copies(v).find_map(|v| partners.binary_search(&v).ok())?;
            Some((self.joint.network_of(u as usize), weights[place]))
        })
    }

    /// Each node's module, if it has an interaction.
    pub fn labels(&self) -> Vec<Option<u32>> {
        let mut labels = vec![None; self.joint.order()];
        for (label, module) in (0..).zip(&self.modules) {
            module.members.iter().for_each(|&node| labels[node as usize] = Some(label));
        }
        labels
    }

    /// One network's own nodes in each cluster of `kind` that reaches it.
    pub fn views_of(&self, network: usize, kind: Kind) -> Vec<View> {
        if kind == Kind::Complex {
            return self.views[network].clone();
        }
        let nodes = &self.joint.networks()[network].nodes;
        let to_view =
            |cluster: Cluster| View { cluster: cluster.index, members: cluster.share(nodes).to_vec() };
        self.of_kind(kind).map(to_view).filter(|view| !view.members.is_empty()).collect()
    }

    /// Whether the complexes of any species were compared with a reference.
    pub fn has_reference(&self) -> bool {
        !self.scores.is_empty() || self.complexes.iter().any(|complex| complex.novelty.is_some())
    }

    /// The scores and enrichment of one network's complexes or modules.
    pub fn evaluation(&self, network: usize, kind: Kind) -> Option<&Evaluation> {
        self.evaluations.iter().find(|found| (found.network, found.kind) == (network, kind))
    }
}
