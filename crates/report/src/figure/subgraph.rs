//! The proteins that a drawing shows, and the links among them.

use std::cmp::Reverse;

use asmodel_core::Kind;
use asmodel_graph::{Adjacency, row};

use crate::merged::{Merged, Set, neighbours_among};

/// Above this many proteins a panel's labels are too small to read at the width of a page.
const MAX_PER_PANEL: usize = 60;
/// More panels than this do not fit side by side.
const MAX_PANELS: usize = 5;
/// In a run of more species than that, a complex is drawn beside only this many, which keeps the page small.
const MAX_SOURCE_PANELS: usize = 2;

/// In the order of the layers, the bottom one first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum LinkKind {
    Homology,
    Borrowed,
    Observed,
}

impl LinkKind {
    /// The two matrices of `graph`, and the kind of link that each holds.
    pub fn layers<'a>(graph: &'a Merged) -> [(&'a Adjacency, Self); 2] {
        [(&graph.interactions, Self::Observed), (&graph.similarity, Self::Homology)]
    }
}

/// An edge between two places in a list of proteins, the smaller first.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub ends: (usize, usize),
    pub kind: LinkKind,
    /// The interaction's weight or the similarity. A borrowed interaction has none.
    pub weight: Option<f32>,
}

/// The members that fit a figure and, for a complex, their homologues in the other maps. Ascending.
/// Where not all fit, the `requested` ones, which ascend, come before the best connected.
pub fn legible(graph: &Merged, set: &Set, requested: &[u32]) -> Vec<u32> {
    let mut panels: Vec<&[u32]> =
        set.members.chunk_by(|&a, &b| graph.maps.map_of(a) == graph.maps.map_of(b)).collect();
    panels.sort_by_key(|members| !members.iter().any(|member| requested.binary_search(member).is_ok()));
    panels.truncate(MAX_PANELS);
    let mut shown: Vec<u32> =
        panels.iter().flat_map(|members| best_connected(&graph.interactions, members, requested)).collect();
    if set.cluster.kind == Kind::Complex {
        shown.extend(homologues(graph, set, &shown));
    }
    shown.sort_unstable();
    shown.dedup();
    shown
}

fn best_connected(interactions: &Adjacency, share: &[u32], requested: &[u32]) -> Vec<u32> {
    let mut kept = share.to_vec();
    if kept.len() > MAX_PER_PANEL {
        let is_requested = |protein: &u32| requested.binary_search(protein).is_ok();
        kept.sort_by_cached_key(|protein| {
            Reverse((is_requested(protein), neighbours_among(interactions, *protein, share).count()))
        });
        kept.truncate(MAX_PER_PANEL.max(kept.partition_point(is_requested)));
        kept.sort_unstable();
    }
    kept
}

/// For each of `members` and each other map that has a network, one homologue: the one the complex rests on, or the
/// closest. Of too many maps, those that it rests on come first.
fn homologues(graph: &Merged, set: &Set, members: &[u32]) -> Vec<u32> {
    let map_of = |protein: u32| graph.maps.map_of(protein);
    let mut found = Vec::new();
    for &member in members {
        let (others, similarities) = row(&graph.similarity, member as usize);
        let mut start = 0;
        for run in others.chunk_by(|&a, &b| map_of(a) == map_of(b)) {
            let used = set.pairs.iter().find(|pair| pair.0 == member && run.binary_search(&pair.1).is_ok());
            let closest = run.iter().zip(&similarities[start..]).max_by(|a, b| a.1.total_cmp(b.1));
            found.extend(used.map(|pair| pair.1).or(closest.map(|(&other, _)| other)));
            start += run.len();
        }
    }
    let mut maps: Vec<usize> =
        found.iter().map(|&protein| map_of(protein)).filter(|&map| graph.has_network(map)).collect();
    maps.sort_unstable();
    maps.dedup();
    maps.sort_by_cached_key(|&map| Reverse(set.pairs.iter().filter(|pair| map_of(pair.1) == map).count()));
    maps.truncate(if graph.maps.maps.len() > MAX_PANELS { MAX_SOURCE_PANELS } else { MAX_PANELS });
    found.retain(|&protein| maps.contains(&map_of(protein)));
    found
}

/// Every link among `proteins`, which ascend.
pub fn links(graph: &Merged, set: &Set, proteins: &[u32]) -> Vec<Link> {
    let mut links = Vec::new();
    for (layer, kind) in LinkKind::layers(graph) {
        for (place, &protein) in proteins.iter().enumerate() {
            links.extend(neighbours_among(layer, protein, &proteins[place..]).map(|(offset, weight)| Link {
                ends: (place, place + offset),
                kind,
                weight: Some(weight as f32),
            }));
        }
    }
    let borrowed = set.borrowed.iter().filter_map(|&pair| places(proteins, pair));
    links.extend(borrowed.map(|ends| Link { ends, kind: LinkKind::Borrowed, weight: None }));
    links
}

/// The places of both of `pair` in `proteins`, the smaller first.
pub fn places(proteins: &[u32], (u, v): (u32, u32)) -> Option<(usize, usize)> {
    Some((proteins.binary_search(&u.min(v)).ok()?, proteins.binary_search(&u.max(v)).ok()?))
}
