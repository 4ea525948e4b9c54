//! The similarities as constant blocks between groups of nodes, plus a sparse residual: S = E K Eᵀ + R.
//!
//! The copies of a protein in many networks, or the members of an orthogroup, form a clique of S. E sums over each
//! group, so a product costs a few operations for each member, and not one for each pair. R holds the exceptions:
//! other links, and negative entries for the pairs of a block that S lacks, such as a node with itself.

use asmodel_graph::{Adjacency, row};
use asmodel_sparse::{Csr, connected_components, from_rows};
use rayon::prelude::*;

/// Applying a block costs about this many entries of S for each member of its two groups.
const BLOCK_COST: usize = 2;
/// The smallest clique whose block can repay [`BLOCK_COST`].
const MIN_GROUP_SIZE: usize = 2 * BLOCK_COST + 3;
/// Products with groups copy their input, so the blocks must save this many entries for each node of the graph.
const MIN_SAVING_PER_NODE: usize = 2;

pub(crate) struct Groups {
    /// The nodes of each group, in ascending order.
    pub members: Vec<Vec<u32>>,
    /// The rows of [R, E K]: column `order + g` stands for the sum over group `g`.
    pub terms: Csr,
}

impl Groups {
    /// The decomposition of `similarity`, unless it would save too little.
    ///
    /// Any partition gives an exact one. This takes the components of the links that are the heaviest at both endpoints.
    pub fn find(similarity: &Adjacency) -> Option<Self> {
        let order = similarity.rows();
        if similarity.nnz() <= MIN_SAVING_PER_NODE * order {
            return None;
        }
        let entries = |node: usize| {
            let (columns, weights) = row(similarity, node);
            columns.iter().copied().zip(weights.iter().copied())
        };
        let find_max = |node| entries(node).fold(0.0, |max, (_, weight)| weight.max(max));
        let max_weights: Vec<f64> = (0..order).into_par_iter().map(find_max).collect();
        let mut members = connected_components(order, |node| {
            let (own_max, max_weights) = (max_weights[node], &max_weights);
            let heaviest =
                entries(node).filter(move |&(other, w)| w == own_max && w == max_weights[other as usize]);
            heaviest.map(|(other, _)| other)
        });
        members.retain(|nodes| nodes.len() >= MIN_GROUP_SIZE);
        let mut group_indices = vec![None; order];
        for (group, nodes) in (0..).zip(&members) {
            nodes.iter().for_each(|&node| group_indices[node as usize] = Some(group));
        }
        let blocks: Vec<_> = members
            .par_iter()
            .map(|nodes| find_blocks(similarity, nodes, &members, &group_indices))
            .collect();
        if blocks.iter().all(Vec::is_empty) {
            return None;
        }

        let list_terms = |node: usize| {
            let mut terms: Vec<_> = entries(node).collect();
            for &(group, weight) in group_indices[node].map_or(&[][..], |own| &blocks[own as usize]) {
                terms.extend(members[group as usize].iter().map(|&member| (member, -weight)));
                terms.push((order as u32 + group, weight));
            }
            terms.sort_by_key(|term| term.0);
            let sums =
                terms.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0, run.iter().map(|term| term.1).sum()));
            sums.filter(|&(_, weight)| weight != 0.0).collect()
        };
        let rows: Vec<Vec<(u32, f64)>> = (0..order).into_par_iter().map(list_terms).collect();
        let terms = from_rows(order + members.len(), rows, |a, b| a + b);
        (terms.nnz() + MIN_SAVING_PER_NODE * order < similarity.nnz()).then_some(Self { members, terms })
    }
}

/// The row of K for the group of `nodes`: each group to which one weight links most pairs, with that weight.
fn find_blocks(
    similarity: &Adjacency,
    nodes: &[u32],
    members: &[Vec<u32>],
    group_indices: &[Option<u32>],
) -> Vec<(u32, f64)> {
    // For each linked group, ascending: the first weight seen, the entries with that weight, and all entries.
    let mut counts: Vec<(u32, f64, usize, usize)> = Vec::new();
    let (first_columns, first_weights) = row(similarity, nodes[0] as usize);
    let linked = first_columns.iter().zip(first_weights);
    counts
        .extend(linked.filter_map(|(&other, &weight)| Some((group_indices[other as usize]?, weight, 0, 0))));
    counts.sort_by_key(|count| count.0);
    counts.dedup_by_key(|count| count.0);
    for &node in nodes {
        let (columns, weights) = row(similarity, node as usize);
        for (&other, &weight) in columns.iter().zip(weights) {
            if let Some(group) = group_indices[other as usize]
                && let Ok(index) = counts.binary_search_by_key(&group, |count| count.0)
            {
                counts[index].2 += usize::from(weight == counts[index].1);
                counts[index].3 += 1;
            }
        }
    }
    counts.retain(|&(group, _, equal_count, entry_count)| {
        let (height, width) = (nodes.len(), members[group as usize].len());
        height * width - equal_count + BLOCK_COST * (height + width) < entry_count
    });
    counts.into_iter().map(|(group, weight, ..)| (group, weight)).collect()
}
