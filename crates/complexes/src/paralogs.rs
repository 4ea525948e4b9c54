//! Which complexes are families of paralogs, whose members share partners by descent and need not bind each other.

use asmodel_graph::{Joint, row};
use rayon::prelude::*;

use crate::assembly::Entry;
use crate::evidence::merge::MergedNetworks;
use crate::graph::iter_pairs;
use crate::result::Complex;

/// Sets the `paralog_fraction` of `complexes`, which are those of `entries`, in each species with any similarity.
///
/// Two members are paralogs if they are similar to each other, or to one protein of any species.
pub fn mark_paralogs(joint: &Joint, merged: &MergedNetworks, entries: &[Entry], complexes: &mut [Complex]) {
    let list_homologs = |network: usize, protein: usize| {
        let copies = merged.list[network].copies[protein].iter();
        let layers = || joint.paralogs().into_iter().chain([joint.similarity()]);
        let homologs = copies.flat_map(|&node| layers().flat_map(move |layer| row(layer, node as usize).0));
        let mut nodes: Vec<u32> = homologs.map(|&node| merged.representatives[node as usize]).collect();
        nodes.push(merged.to_node(network, protein as u32));
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    };
    let has_similarity = |index: usize| {
        (0..merged.list[index].copies.len()).any(|protein| list_homologs(index, protein).len() > 1)
    };
    let has_similarity: Vec<bool> = (0..merged.list.len()).into_par_iter().map(has_similarity).collect();
    complexes.par_iter_mut().zip(entries).filter(|(_, entry)| has_similarity[entry.0]).for_each(
        |(complex, (network, set))| {
            let homologs: Vec<_> =
                set.members.iter().map(|&protein| list_homologs(*network, protein as usize)).collect();
            let homologs: Vec<&[u32]> = homologs.iter().map(Vec::as_slice).collect();
            let paralogs =
                iter_pairs(&homologs).filter(|(a, b)| a.iter().any(|node| b.binary_search(node).is_ok()));
            complex.paralog_fraction =
                Some(paralogs.count() as f64 / f64::from(crate::count_pairs(homologs.len())));
        },
    );
}
