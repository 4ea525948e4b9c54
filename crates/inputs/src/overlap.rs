//! The proteins that two networks name alike.

use asmodel_graph::{Match, Member, Tier};
use rayon::prelude::*;

use crate::indexed::{Link, NetworkIndex};

/// Two networks, and the proteins that they name alike.
pub(crate) struct Overlap {
    pub networks: [usize; 2],
    /// Indices in the two networks, and how exactly their names agree.
    pub pairs: Vec<([u32; 2], Tier)>,
    /// The number of proteins with an official name in common.
    pub shared_count: usize,
    /// The number of proteins of the smaller network.
    pub smaller_order: usize,
}

/// The overlap of every pair of networks that `is_requested`, ascending.
pub(crate) fn find_overlaps(
    index: &NetworkIndex,
    is_requested: impl Fn([usize; 2]) -> bool + Sync,
) -> Vec<Overlap> {
    let count = index.networks.len();
    let is_paired = |a: usize, b: usize| a != b && is_requested([a.min(b), a.max(b)]);
    // For each network and each other one, the proteins of the first that the second may have.
    let find_candidates = |from: usize| {
        let mut candidates = vec![Vec::new(); count];
        if (0..count).any(|to| is_paired(from, to)) {
            for (node, protein) in (0..).zip(&index.networks[from].proteins) {
                let networks =
                    index.find_networks(protein.official_names()).into_iter().map(|to| to as usize);
                networks.filter(|&to| is_paired(from, to)).for_each(|to| candidates[to].push(node));
            }
        }
        candidates
    };
    let candidates: Vec<Vec<Vec<u32>>> = (0..count).into_par_iter().map(find_candidates).collect();
    let match_proteins = |from: usize, to: usize| -> Vec<(u32, Match)> {
        let nodes = &candidates[from][to];
        if nodes.is_empty() {
            return Vec::new();
        }
        let proteins = nodes.iter().map(|&node| &index.networks[from].proteins[node as usize]);
        nodes.iter().copied().zip(index.networks[to].lookup.join_proteins(proteins)).collect()
    };
    let to_overlap = |[a, b]: [usize; 2]| {
        let (forward, backward) = rayon::join(|| match_proteins(a, b), || match_proteins(b, a));
        let count_official =
            |matches: &[(u32, Match)]| matches.iter().filter(|(_, found)| found.is_official()).count();
        let shared_count = count_official(&forward).min(count_official(&backward));
        let to_pair = |(node, found): (u32, Match)| Some(([node, found.protein()?], found.tier()?));
        let backward = backward.into_iter().filter_map(to_pair).map(|([v, u], tier)| ([u, v], tier));
        let mut pairs: Vec<_> = forward.into_iter().filter_map(to_pair).chain(backward).collect();
        pairs.sort();
        pairs.dedup_by_key(|pair| pair.0);
        // Two genes with symbols of their own are distinct, even if one's symbol is a synonym of the other.
        let has_symbol =
            |network: usize, node: u32| !index.networks[network].proteins[node as usize].symbol.is_empty();
        pairs.retain(|&([u, v], tier)| tier != Tier::Synonym || !(has_symbol(a, u) && has_symbol(b, v)));
        pairs.shrink_to_fit();
        let smaller_order = index.networks[a].proteins.len().min(index.networks[b].proteins.len());
        Overlap { networks: [a, b], pairs, shared_count, smaller_order }
    };
    let pairs =
        (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b])).filter(|&pair| is_requested(pair));
    Vec::from_iter(pairs).into_par_iter().map(to_overlap).collect()
}

/// The links between the copies of a protein in the networks of one species.
pub(crate) fn link_copies(overlaps: Vec<Overlap>, members: &[Member]) -> Vec<Link> {
    let to_links = |overlap: Overlap| {
        let [a, b] = overlap.networks.map(|network| members[network].nodes.start as u32);
        overlap.pairs.into_iter().map(move |([u, v], _)| (a + u, b + v, 1.0))
    };
    let is_one_species =
        |overlap: &Overlap| members[overlap.networks[0]].species == members[overlap.networks[1]].species;
    overlaps.into_iter().filter(is_one_species).flat_map(to_links).collect()
}

impl Overlap {
    /// The fraction of the smaller network's proteins that are shared.
    pub fn fraction(&self) -> f64 {
        self.shared_count as f64 / self.smaller_order as f64
    }
}
