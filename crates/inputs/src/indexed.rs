//! The networks on the joint graph's numbering, with an index of their proteins' names.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::ops::Range;

use asmodel_graph::{Lookup, Network, Protein, spelling};
use foldhash::HashMap;
use rayon::prelude::*;

/// Up to this many networks, searching each for a name is faster than building an inverted index.
const MAX_UNINDEXED_NETWORKS: usize = 3;

/// Two nodes of the joint graph, and their similarity.
pub(crate) type Link = (u32, u32, f64);

/// A network's proteins, with a lookup by name.
pub(crate) struct IndexedNetwork {
    /// The joint graph's node for its first protein.
    pub first_node: u32,
    pub taxid: Option<u32>,
    pub proteins: Vec<Protein>,
    pub lookup: Lookup,
}

/// All networks of a run. The cost of finding a name does not grow with the number of networks that lack it.
pub(crate) struct NetworkIndex {
    pub networks: Vec<IndexedNetwork>,
    /// For the hash of each upper-case name, the range of `postings` that lists the networks which have it.
    ranges: HashMap<u64, Range<u32>>,
    postings: Vec<u32>,
}

impl NetworkIndex {
    /// The lookups are left empty unless `is_searched`.
    pub fn new(networks: &[Network], is_searched: bool) -> Self {
        let first_nodes = networks
            .iter()
            .scan(0, |next, network| Some(std::mem::replace(next, *next + network.order() as u32)));
        let index_network = |(network, first_node): (&Network, u32)| {
            let proteins: Vec<_> = network.proteins().collect();
            let lookup = if is_searched { Lookup::new(&proteins) } else { Lookup::default() };
            IndexedNetwork { first_node, taxid: network.taxid, proteins, lookup }
        };
        let networks: Vec<_> =
            Vec::from_iter(networks.iter().zip(first_nodes)).into_par_iter().map(index_network).collect();
        let mut entries = Vec::new();
        if networks.len() > MAX_UNINDEXED_NETWORKS {
            entries.par_extend(networks.par_iter().enumerate().flat_map_iter(|(index, network)| {
                network.lookup.names().map(move |name| (hash_name(name), index as u32))
            }));
            entries.par_sort_unstable();
            entries.dedup();
        }
        let mut ranges =
            HashMap::<u64, Range<u32>>::with_capacity_and_hasher(entries.len(), Default::default());
        for (offset, &(hash, _)) in (0..).zip(&entries) {
            ranges.entry(hash).or_insert(offset..offset).end += 1;
        }
        Self { networks, ranges, postings: entries.into_iter().map(|(_, network)| network).collect() }
    }

    /// The networks in which any of `names` may match a protein, ascending.
    pub fn find_networks<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Vec<u32> {
        if self.networks.len() <= MAX_UNINDEXED_NETWORKS {
            return (0..self.networks.len() as u32).collect();
        }
        let forms = names.into_iter().flat_map(|name| spelling::shorter(name).into_iter().chain([name]));
        let ranges = forms.filter_map(|form| self.ranges.get(&hash_name(form)));
        let mut networks: Vec<_> = ranges
            .flat_map(|range| &self.postings[range.start as usize..range.end as usize])
            .copied()
            .collect();
        networks.sort_unstable();
        networks.dedup();
        networks
    }

    /// Gives a protein that has no symbol that of its copy in another network. `copies` link a protein's copies.
    pub fn share_symbols(&mut self, copies: &[Link]) {
        let proteins = self.networks.iter_mut().flat_map(|network| &mut network.proteins);
        let mut symbols: Vec<_> = proteins.map(|protein| &mut protein.symbol).collect();
        let mut has_symbol: Vec<bool> = symbols.iter().map(|symbol| !symbol.is_empty()).collect();
        for (from, to) in copies.iter().flat_map(|&(u, v, _)| [(u, v), (v, u)]) {
            if has_symbol[from as usize] && !std::mem::replace(&mut has_symbol[to as usize], true) {
                *symbols[to as usize] = symbols[from as usize].clone();
            }
        }
    }
}

/// A collision only adds a network to search, so it cannot change a result.
fn hash_name(name: &str) -> u64 {
    let is_upper = name.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_lowercase());
    let upper = if is_upper { Cow::Borrowed(name) } else { Cow::Owned(name.to_uppercase()) };
    foldhash::quality::FixedState::default().hash_one(upper)
}
