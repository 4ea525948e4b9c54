//! From the ranked lists of the merged networks to one list per species, in the node indices of the joint graph.

use asmodel_graph::Joint;
use rayon::prelude::*;

use crate::MIN_MEMBERS;
use crate::evidence::interologs::SourceNetwork;
use crate::evidence::merge::MergedNetworks;
use crate::filters::{SetIndex, find_parents};
use crate::graph::iter_pairs;
use crate::parameters::Parameters;
use crate::result::{Complex, View};
use crate::scoring::RankedSet;

/// The index of a merged network, and one of its complexes.
pub type Entry = (usize, RankedSet);

/// Sorts `entries` by species and descending score, and removes each near duplicate of a better one.
pub fn sort_and_deduplicate(merged: &MergedNetworks, entries: &mut Vec<Entry>) {
    let species = |entry: &Entry| merged.list[entry.0].species;
    entries.sort_by(|a, b| species(a).cmp(&species(b)).then(b.1.score.total_cmp(&a.1.score)));
    let mut index = SetIndex::new(merged.local_indices.len());
    entries.retain(|(network, set)| {
        let nodes: Vec<u32> = set.members.iter().map(|&protein| merged.to_node(*network, protein)).collect();
        index.try_push(&nodes, |_, overlap| overlap.is_near_duplicate())
    });
}

/// The complex of `entry`, without its parent and conserved sets. `sources` are those of its merged network.
pub fn build_complex(
    joint: &Joint,
    merged: &MergedNetworks,
    sources: &[SourceNetwork],
    (index, set): &Entry,
) -> Complex {
    let (network, to_node) = (&merged.list[*index], |protein: u32| merged.to_node(*index, protein));
    let mut members: Vec<_> = set.members.iter().copied().zip(set.subunits.iter().copied()).collect();
    members.sort_unstable_by_key(|member| to_node(member.0));
    let (proteins, subunits): (Vec<u32>, _) = members.into_iter().unzip();
    let (observed, unobserved): (Vec<_>, Vec<_>) =
        iter_pairs(&proteins).partition(|&pair| network.observed.has_edge(pair));
    let mut homologs: Vec<_> =
        set.homologs.iter().map(|&(protein, homolog)| (to_node(protein), homolog)).collect();
    let mut borrowed = Vec::new();
    for (u, v) in unobserved {
        let edges =
            sources.iter().filter_map(|source| Some((source.index, source.find_source_edge((u, v))?)));
        if let Some((source, ((x, y), _))) = edges.max_by(|a, b| a.1.1.total_cmp(&b.1.1)) {
            borrowed.push((to_node(u), to_node(v)));
            homologs
                .extend([(u, x), (v, y)].map(|(own, other)| (to_node(own), merged.to_node(source, other))));
        }
    }
    let Inference { only_borrowed, is_inferred } =
        classify_evidence(observed.iter().copied(), proteins.len());
    let networks = joint.networks();
    Complex {
        networks: (0..networks.len()).filter(|&other| networks[other].species == network.species).collect(),
        subunits,
        score: set.score,
        fdr: set.fdr,
        confidence: Some(set.confidence),
        observed: observed.len(),
        borrowed,
        only_borrowed,
        is_inferred,
        homologues: sort_by_frequency(homologs),
        members: proteins.into_iter().map(to_node).collect(),
        ..Complex::default()
    }
}

/// The fields of [`Complex`] that say how little of it was observed.
pub struct Inference {
    pub only_borrowed: bool,
    pub is_inferred: bool,
}

/// Classifies a set of `size` proteins with these observed `edges`.
pub fn classify_evidence(edges: impl Iterator<Item = (u32, u32)>, size: usize) -> Inference {
    let mut endpoints: Vec<u32> = edges.flat_map(|(u, v)| [u, v]).collect();
    endpoints.sort_unstable();
    let degrees = endpoints.chunk_by(u32::eq).map(<[u32]>::len);
    // Three members are connected exactly if some member has two edges.
    let only_borrowed = degrees.clone().all(|degree| degree + 1 < MIN_MEMBERS);
    Inference { only_borrowed, is_inferred: only_borrowed || 2 * degrees.count() < size }
}

/// The distinct `items` by descending frequency, and ascending among equally frequent ones.
pub fn sort_by_frequency<T: Copy + Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    let mut runs: Vec<_> = items.chunk_by(T::eq).collect();
    runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
    runs.iter().map(|run| run[0]).collect()
}

/// Sets the parent of each of `complexes`, which are those of `entries`. A superset is no parent if the complex is nearly
/// disconnected from its other members: the superset then joins unrelated complexes.
pub fn assign_parents(
    merged: &MergedNetworks,
    entries: &[Entry],
    complexes: &mut [Complex],
    parameters: &Parameters,
) {
    let is_connected = |child: usize, parent: usize| {
        let (network, set) = &entries[parent];
        let to_node = |protein: u32| merged.to_node(*network, protein);
        let (inner, outer): (Vec<u32>, Vec<u32>) = set
            .members
            .iter()
            .partition(|&&protein| complexes[child].members.binary_search(&to_node(protein)).is_ok());
        let is_edge = |u: u32, v: u32| {
            let pair = (to_node(u).min(to_node(v)), to_node(u).max(to_node(v)));
            merged.list[*network].observed.has_edge((u, v))
                || complexes[parent].borrowed.binary_search(&pair).is_ok()
        };
        let count_cut_edges = |from: &[u32], to: &[u32]| -> Vec<usize> {
            from.iter().map(|&u| to.iter().filter(|&&v| is_edge(u, v)).count()).collect()
        };
        let degrees = [count_cut_edges(&inner, &outer), count_cut_edges(&outer, &inner)].concat();
        // The edges of one protein, such as a bait that pulls down both complexes, do not count.
        let cut_size = degrees.iter().sum::<usize>() / 2 - degrees.iter().max().unwrap_or(&0);
        cut_size as f64 >= parameters.min_parent_cut_density * (inner.len() * outer.len()) as f64
    };
    let sets: Vec<&[u32]> = complexes.iter().map(|complex| &complex.members[..]).collect();
    let parents = find_parents(&sets, merged.local_indices.len(), is_connected);
    complexes.iter_mut().zip(parents).for_each(|(complex, parent)| complex.parent = parent);
}

/// Each network's view of the complexes. A view with a fraction of the members has that fraction of the score, and must
/// reach `min_score`.
pub fn build_views(
    joint: &Joint,
    merged: &MergedNetworks,
    entries: &[Entry],
    min_score: f64,
) -> Vec<Vec<View>> {
    let build_network_views = |network: usize| {
        let nodes = &joint.networks()[network].nodes;
        let build_view = |(cluster, (index, set)): (usize, &Entry)| {
            let owner =
                Some(&merged.list[*index]).filter(|owner| owner.indexed_networks.contains(&network))?;
            let copies = set.members.iter().flat_map(|&protein| &owner.copies[protein as usize]);
            let mut members: Vec<u32> =
                copies.copied().filter(|&node| nodes.contains(&(node as usize))).collect();
            members.sort_unstable();
            let score = set.score * (members.len() as f64 / set.members.len() as f64);
            (members.len() >= MIN_MEMBERS && score >= min_score).then_some(View { cluster, members })
        };
        let mut index = SetIndex::new(nodes.len());
        let is_distinct = |view: &View| {
            let offsets: Vec<u32> = view.members.iter().map(|node| node - nodes.start as u32).collect();
            index.try_push(&offsets, |_, overlap| overlap.exceeds_max_score())
        };
        entries.iter().enumerate().filter_map(build_view).filter(is_distinct).collect()
    };
    (0..joint.networks().len()).into_par_iter().map(build_network_views).collect()
}
