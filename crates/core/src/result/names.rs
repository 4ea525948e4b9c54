//! Finding a result's proteins by any of their names.

use asmodel_graph::{Lookup, Match, Member, Protein, Tier};
use rayon::prelude::*;

use super::Clustering;

/// The proteins of a result, by name, symbol, alias or synonym.
pub struct Names<'a> {
    networks: &'a [Member],
    lookups: Vec<Lookup>,
}

impl Clustering {
    /// Indexes the names of all proteins, with the symbols that annotations gave them.
    pub fn names(&self) -> Names<'_> {
        let with_symbol = |node: usize| {
            let (mut protein, symbol) = (self.joint.proteins()[node].clone(), &self.symbols[node]);
            protein.aliases.extend((!symbol.is_empty()).then(|| symbol.clone()));
            protein
        };
        let lookup =
            |network: &Member| Lookup::new(&network.nodes.clone().map(with_symbol).collect::<Vec<Protein>>());
        let networks = self.joint.networks();
        Names { networks, lookups: networks.par_iter().map(lookup).collect() }
    }
}

impl Names<'_> {
    /// The lookup of one network. Its matches count from the network's first node.
    pub fn of_network(&self, network: usize) -> &Lookup {
        &self.lookups[network]
    }

    /// The nodes called `name`, at most one a network, ascending. Letter case is ignored, and a synonym counts only
    /// if no network has it as an official name.
    pub fn find(&self, name: &str) -> Vec<u32> {
        let matches: Vec<_> = self.lookups.iter().map(|lookup| lookup.find(name)).collect();
        let is_official = |found: &Match| found.tier().is_some_and(|tier| tier < Tier::Synonym);
        let any_official = matches.iter().any(is_official);
        (matches.iter().zip(self.networks))
            .filter(|(found, _)| is_official(found) == any_official)
            .filter_map(|(found, network)| Some(network.nodes.start as u32 + found.protein()?))
            .collect()
    }
}
