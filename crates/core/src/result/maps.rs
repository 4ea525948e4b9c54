//! A result's distinct proteins, numbered species by species.

use std::ops::Range;

use super::Clustering;

/// The networks that share one list of complexes.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    /// Their [label](asmodel_graph::Joint::map_label).
    pub name: String,
    /// Their indices, ascending.
    pub networks: Vec<usize>,
    /// The numbers of their distinct proteins.
    pub proteins: Range<usize>,
}

/// A numbering in which each protein occurs once, however many networks hold it.
#[derive(Clone, Debug, PartialEq)]
pub struct Maps {
    /// The maps, in the order of their first networks.
    pub maps: Vec<Map>,
    /// Each protein's representative node.
    pub nodes: Vec<u32>,
    /// Each node's protein.
    pub proteins: Vec<u32>,
}

impl Maps {
    /// The index of the map that holds `protein`.
    pub fn map_of(&self, protein: u32) -> usize {
        self.maps.partition_point(|map| map.proteins.end <= protein as usize)
    }

    /// The distinct proteins of `nodes`, ascending.
    pub fn distinct(&self, nodes: &[u32]) -> Vec<u32> {
        let mut proteins: Vec<u32> = nodes.iter().map(|&node| self.proteins[node as usize]).collect();
        proteins.sort_unstable();
        proteins.dedup();
        proteins
    }
}

impl Clustering {
    /// One map for each species. A result stored by version 0.1 has a list of complexes, and so a map, for each network.
    pub fn maps(&self) -> Maps {
        let is_merged = self.complexes.iter().any(|complex| complex.networks.len() > 1)
            || (0..self.joint.order() as u32).any(|node| self.representative(node) != node);
        if !is_merged {
            return self.separate_maps();
        }
        let networks = self.joint.networks();
        let mut by_species: Vec<usize> = (0..networks.len()).collect();
        by_species.sort_by_key(|&network| networks[network].species);
        let groups = by_species.chunk_by(|&a, &b| networks[a].species == networks[b].species);
        self.number(groups.map(<[usize]>::to_vec), |node| self.representative(node))
    }

    /// Each network as a map of its own, so that proteins are numbered as nodes are.
    pub fn separate_maps(&self) -> Maps {
        self.number((0..self.joint.networks().len()).map(|network| vec![network]), |node| node)
    }

    fn number(&self, groups: impl Iterator<Item = Vec<usize>>, representative: impl Fn(u32) -> u32) -> Maps {
        let mut all = Maps { maps: Vec::new(), nodes: Vec::new(), proteins: vec![0; self.joint.order()] };
        for networks in groups {
            let (first, members) =
                (all.nodes.len(), || networks.iter().map(|&at| &self.joint.networks()[at]));
            for node in members().flat_map(|network| network.nodes.clone()) {
                all.proteins[node] = match representative(node as u32) as usize {
                    earlier if earlier < node => all.proteins[earlier],
                    _ => {
                        all.nodes.push(node as u32);
                        all.nodes.len() as u32 - 1
                    }
                };
            }
            let name = self.joint.map_label(&networks);
            all.maps.push(Map { name, networks, proteins: first..all.nodes.len() });
        }
        all
    }
}
