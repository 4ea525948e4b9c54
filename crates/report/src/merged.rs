//! The graph that is drawn: one node for each distinct protein, and one edge for each interaction, whoever saw it.

use std::borrow::Cow;
use std::ops::Range;

use asmodel_core::{Cluster, Clustering, Maps};
use asmodel_graph::{Adjacency, row};
use rayon::prelude::*;

/// A result's graph, on the numbering of `maps`.
pub struct Merged<'a> {
    pub result: &'a Clustering,
    pub maps: Maps,
    /// The largest weight that any network gives each interaction.
    pub interactions: Cow<'a, Adjacency>,
    /// Between proteins of different maps.
    pub similarity: Cow<'a, Adjacency>,
    /// Each protein's partners, each with a network that saw the two together, ascending. Empty if no map has several.
    sightings: Vec<Vec<(u32, u32)>>,
}

/// A cluster, on the numbering of a [`Merged`] graph.
pub struct Set<'a> {
    pub cluster: Cluster<'a>,
    /// Ascending.
    pub members: Vec<u32>,
    pub borrowed: Vec<(u32, u32)>,
    pub pairs: Vec<(u32, u32)>,
}

impl Set<'_> {
    /// The members that lie in `proteins`, which is one map's range.
    pub fn share(&self, proteins: &Range<usize>) -> &[u32] {
        let before = |bound| self.members.partition_point(|&member| (member as usize) < bound);
        &self.members[before(proteins.start)..before(proteins.end)]
    }
}

impl<'a> Merged<'a> {
    /// One map for each species.
    pub fn new(result: &'a Clustering) -> Self {
        let maps = result.maps();
        if maps.maps.len() == result.joint.networks().len() {
            return Self::separate(result);
        }
        // The entries of all copies of a protein: each partner, with the copy's network and the value.
        let gather = |layer: &Adjacency, protein: usize| {
            let of_copy = |copy: u32| {
                let (network, (others, values)) =
                    (result.joint.network_of(copy as usize) as u32, row(layer, copy as usize));
                others.iter().zip(values).map(move |(&other, &value)| (other, network, value))
            };
            let entries = result.copies(maps.nodes[protein]).flat_map(of_copy);
            let mut entries: Vec<_> = entries
                .map(|(other, network, value)| (maps.proteins[other as usize], network, value))
                .collect();
            entries.sort_by_key(|entry| entry.0);
            entries
        };
        let proteins = || (0..maps.nodes.len()).into_par_iter();
        let interactions: Vec<_> =
            proteins().map(|protein| gather(result.joint.interactions(), protein)).collect();
        let homologues = |protein: usize| {
            let (own, mut entries) = (
                &maps.maps[maps.map_of(protein as u32)].proteins,
                gather(result.joint.similarity(), protein),
            );
            entries.retain(|entry| !own.contains(&(entry.0 as usize)));
            entries
        };
        let similarity = if maps.maps.len() > 1 {
            proteins().map(homologues).collect()
        } else {
            vec![Vec::new(); maps.nodes.len()]
        };
        let seen = |entries: &Vec<(u32, u32, f64)>| {
            entries.iter().map(|&(other, network, _)| (other, network)).collect()
        };
        Self {
            result,
            sightings: interactions.par_iter().map(seen).collect(),
            interactions: Cow::Owned(largest(&interactions)),
            similarity: Cow::Owned(largest(&similarity)),
            maps,
        }
    }

    /// The joint graph itself, in which each network is a map.
    pub fn separate(result: &'a Clustering) -> Self {
        let [interactions, similarity] =
            [result.joint.interactions(), result.joint.similarity()].map(Cow::Borrowed);
        Self { result, maps: result.separate_maps(), interactions, similarity, sightings: Vec::new() }
    }

    pub fn set(&self, cluster: Cluster<'a>) -> Set<'a> {
        let pairs =
            |pairs: &[(u32, u32)]| pairs.iter().map(|&(u, v)| (self.protein(u), self.protein(v))).collect();
        let members = self.maps.distinct(cluster.members);
        Set { cluster, members, borrowed: pairs(cluster.borrowed), pairs: pairs(cluster.pairs) }
    }

    pub fn protein(&self, node: u32) -> u32 {
        self.maps.proteins[node as usize]
    }

    pub fn node(&self, protein: u32) -> u32 {
        self.maps.nodes[protein as usize]
    }

    pub fn name(&self, protein: u32) -> &'a str {
        self.result.joint.name(self.node(protein) as usize)
    }

    /// The gene symbol that any network has for `protein`, or an empty string.
    pub fn symbol(&self, protein: u32) -> &'a str {
        let nodes = [self.node(protein)].into_iter().chain(self.result.copies(self.node(protein)));
        nodes
            .map(|node| &*self.result.symbols[node as usize])
            .find(|symbol| !symbol.is_empty())
            .unwrap_or_default()
    }

    pub fn label(&self, protein: u32) -> &'a str {
        Some(self.symbol(protein)).filter(|symbol| !symbol.is_empty()).unwrap_or_else(|| self.name(protein))
    }

    /// Whether the map at this index has any interaction.
    pub fn has_network(&self, map: usize) -> bool {
        let (offsets, proteins) = (self.interactions.indptr(), &self.maps.maps[map].proteins);
        offsets.index(proteins.start) < offsets.index(proteins.end)
    }

    /// The maps of `nodes`, ascending.
    pub fn list_maps(&self, nodes: impl Iterator<Item = u32>) -> Vec<usize> {
        let mut maps: Vec<usize> = nodes.map(|node| self.maps.map_of(self.protein(node))).collect();
        maps.sort_unstable();
        maps.dedup();
        maps
    }

    /// Whether the map of `protein` joins several networks.
    pub fn has_screens(&self, protein: u32) -> bool {
        self.maps.maps[self.maps.map_of(protein)].networks.len() > 1
    }

    /// The networks that saw `u` and `v` interact, ascending. It is for maps of several networks.
    pub fn observers(&self, u: u32, v: u32) -> impl Iterator<Item = usize> + Clone {
        let seen = self.sightings.get(u as usize).map_or(&[][..], Vec::as_slice);
        let from = &seen[seen.partition_point(|sighting| sighting.0 < v)..];
        from.iter().take_while(move |sighting| sighting.0 == v).map(|sighting| sighting.1 as usize)
    }

    /// The networks that saw `protein` interact with any of `members`, ascending. It is for maps of several networks.
    pub fn observers_among(&self, protein: u32, members: &[u32]) -> Vec<usize> {
        let mut networks: Vec<usize> = neighbours_among(&self.interactions, protein, members)
            .flat_map(|(place, _)| self.observers(protein, members[place]))
            .collect();
        networks.sort_unstable();
        networks.dedup();
        networks
    }
}

/// The matrix of these rows, which ascend, with the largest value at each place.
fn largest(rows: &[Vec<(u32, u32, f64)>]) -> Adjacency {
    let to_pair = |&(column, _, value): &(u32, u32, f64)| (column, value);
    asmodel_sparse::from_rows(rows.len(), rows.iter().map(|entries| entries.iter().map(to_pair)), f64::max)
}

/// The places in `set` of the neighbours of `protein`, with the edges' weights.
///
/// It walks the shorter list, so neither a hub in a small cluster nor a leaf in a large one is slow.
pub fn neighbours_among<'a>(
    layer: &'a Adjacency,
    protein: u32,
    set: &'a [u32],
) -> impl Iterator<Item = (usize, f64)> + 'a {
    let (others, weights) = row(layer, protein as usize);
    let walks_set = set.len() < others.len();
    let (short, long) = if walks_set { (set, others) } else { (others, set) };
    short.iter().enumerate().filter_map(move |(in_short, node)| {
        let in_long = long.binary_search(node).ok()?;
        Some(if walks_set { (in_short, weights[in_long]) } else { (in_long, weights[in_short]) })
    })
}
