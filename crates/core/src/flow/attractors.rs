//! Reading clusters off a flow.

use std::cmp::Reverse;

use asmodel_graph::{components, symmetric};

use super::column::Column;

/// An attractor forms one system with the nodes that get this much of the flow that it keeps. In MCL they get
/// as much or nothing; regularised flow leaves a small bias towards the attractor itself.
const PEER: f32 = 0.75;

/// The node that gets most of each node's flow. Ties go to the lowest node, so that the attractors of one
/// system agree on a target, and a node midway between two clusters joins exactly one.
pub fn targets(flow: &[Column]) -> Vec<u32> {
    flow.iter().map(|column| column[0].node).collect()
}

/// Joins each node to its target and each attractor to its peers, and numbers the groups by descending size.
pub fn clusters(flow: &[Column]) -> Vec<u32> {
    let links = (0..).zip(flow).flat_map(|(node, column)| {
        let is_attractor = column[0].node == node;
        let peers =
            column.iter().take_while(move |entry| is_attractor && entry.share >= PEER * column[0].share);
        peers.chain(&column[..1]).map(move |entry| (node, entry.node, 1.0))
    });
    let mut groups = components(&[&symmetric(flow.len(), links)]);
    groups.sort_by_key(|group| Reverse(group.len()));
    let mut labels = vec![0; flow.len()];
    for (label, group) in (0..).zip(groups) {
        for node in group {
            labels[node as usize] = label;
        }
    }
    labels
}
