//! The squared cosine, in the walk's embedding, between the endpoints of each edge.

use asmodel_graph::{Joint, Member, restrict, row};
use rayon::prelude::*;

use super::merge::MergedNetwork;
use crate::graph::Graph;

/// Returns the cosine between the two nodes of each pair in a walk's embedding: that of the whole joint graph for
/// `None`, and otherwise that of the given graph, in its own node indices.
pub type CosineFn<'a, E> = dyn FnMut(Option<&Joint>, &[(u32, u32)]) -> Result<Vec<f32>, E> + 'a;

/// The available result of the walk. It visits only the nodes with an interaction, and indexes them as
/// [`Joint::networked`] does.
pub enum Walk<'a, E> {
    /// Each node's module. The cosine is 1 within a module and 0 between two.
    Modules(&'a [u32]),
    /// The embedding. It is called for the whole graph first and at most once, so the caller can then free it.
    ///
    /// The joint walk follows every similarity, so networks that do not agree distort each other's embedding. Each
    /// group of agreeing networks then requests an embedding of its own.
    Embedding(&'a mut CosineFn<'a, E>),
}

/// Merged networks that are connected by agreement, each with its evidence.
pub type AgreementGroup<'a> = Vec<(&'a MergedNetwork, &'a Graph)>;

impl<E> Walk<'_, E> {
    /// For each network of each of `groups`, the squared cosine of every edge of its evidence, or 0 for a negative one.
    pub(crate) fn compute_squared_cosines(
        self,
        joint: &Joint,
        groups: &[AgreementGroup],
    ) -> Result<Vec<Graph>, E> {
        let walked_nodes = |networks: &[usize]| -> Vec<u32> {
            let nodes = networks.iter().flat_map(|&network| joint.networks()[network].nodes.clone());
            nodes.filter(|&node| joint.is_networked(node)).map(|node| node as u32).collect()
        };
        let all_nodes = walked_nodes(&Vec::from_iter(0..joint.networks().len()));
        let mut cosines = vec![Vec::new(); groups.len()];
        match self {
            Self::Modules(labels) => {
                let cosine = |(u, v): (u32, u32)| f32::from(labels[u as usize] == labels[v as usize]);
                cosines = groups
                    .iter()
                    .map(|group| list_node_pairs(joint, group, &all_nodes).into_iter().map(cosine).collect())
                    .collect();
            }
            Self::Embedding(compute_cosines) => {
                let networks: Vec<_> = groups.iter().map(list_networks).collect();
                let (open, closed): (Vec<usize>, Vec<usize>) =
                    (0..groups.len()).partition(|&group| is_open(joint, &networks[group]));
                let pairs: Vec<_> =
                    closed.iter().map(|&group| list_node_pairs(joint, &groups[group], &all_nodes)).collect();
                let mut all = compute_cosines(None, &pairs.concat())?;
                for (&group, pairs) in closed.iter().zip(&pairs).rev() {
                    cosines[group] = all.split_off(all.len() - pairs.len());
                }
                for group in open {
                    let nodes = walked_nodes(&networks[group]);
                    let subgraph = extract_subgraph(joint, &networks[group], &nodes);
                    cosines[group] =
                        compute_cosines(Some(&subgraph), &list_node_pairs(joint, &groups[group], &nodes))?;
                }
            }
        }
        let mut squares = cosines.into_iter().flatten().map(|cosine| cosine.max(0.0).powi(2));
        let to_graph = |&(_, evidence): &(_, &Graph)| {
            Graph::from_edges(
                evidence,
                evidence.edges().zip(&mut squares).map(|((u, v, _), square)| (u, v, square)),
            )
        };
        Ok(groups.iter().flatten().map(to_graph).collect())
    }
}

/// Each edge of the evidence once, as indices into the ascending `nodes`. A protein is represented by its node of highest
/// degree.
fn list_node_pairs(joint: &Joint, group: &AgreementGroup, nodes: &[u32]) -> Vec<(u32, u32)> {
    let mut pairs = Vec::new();
    for (network, evidence) in group {
        let find_index = |copies: &Vec<u32>| {
            let merged = copies
                .iter()
                .filter(|&&node| network.distinct_networks.contains(&joint.network_of(node as usize)));
            let node = merged.max_by_key(|&&node| row(joint.interactions(), node as usize).0.len());
            node.map_or(0, |node| nodes.partition_point(|other| other < node) as u32)
        };
        let indices: Vec<u32> = network.copies.par_iter().map(find_index).collect();
        pairs.extend(evidence.edges().map(|(u, v, _)| (indices[u as usize], indices[v as usize])));
    }
    pairs
}

fn list_networks(group: &AgreementGroup) -> Vec<usize> {
    let mut networks: Vec<usize> =
        group.iter().flat_map(|(merged, _)| &merged.distinct_networks).copied().collect();
    networks.sort_unstable();
    networks
}

/// Whether the walk follows a similarity from `networks` to another network.
fn is_open(joint: &Joint, networks: &[usize]) -> bool {
    let nodes = networks.iter().flat_map(|&network| joint.networks()[network].nodes.clone());
    let mut others =
        nodes.filter(|&node| joint.is_networked(node)).flat_map(|node| row(joint.similarity(), node).0);
    networks.len() < joint.networks().len()
        && others.any(|&other| {
            joint.is_networked(other as usize) && !networks.contains(&joint.network_of(other as usize))
        })
}

/// The joint graph of the ascending `networks`, which have these `nodes`.
fn extract_subgraph(joint: &Joint, networks: &[usize], nodes: &[u32]) -> Joint {
    let mut members: Vec<Member> = Vec::new();
    for member in networks.iter().map(|&network| &joint.networks()[network]) {
        let start = members.last().map_or(0, |last| last.nodes.end);
        let is_conspecific = |&other: &usize| joint.networks()[other].species == member.species;
        let species = networks.iter().position(is_conspecific).expect("networks contains this network");
        let end = nodes.partition_point(|&node| (node as usize) < member.nodes.end);
        members.push(Member { nodes: start..end, species, ..member.clone() });
    }
    let proteins = nodes.iter().map(|&node| joint.proteins()[node as usize].clone()).collect();
    Joint::new(members, proteins, restrict(joint.interactions(), nodes), restrict(joint.similarity(), nodes))
        .expect("whole networks of a valid joint graph form a valid joint graph")
}
