//! Symbolic factorisation: the choice of ordering, relaxed supernodes (Ashcraft & Grimes 1989) and their rows.

use std::ops::Range;
use std::sync::Arc;

use asmodel_sparse::{Csr, row};

use super::branch::{Branch, Supernode};
use super::dissection::dissect;
use super::elimination_tree::{EliminationTree, NONE};
use super::ordering::Ordering;

/// Nested dissection is tried from this many predicted multiplications for each entry and each row of the matrix.
const DISSECTION_THRESHOLD: [f64; 2] = [2000.0, 30_000.0];

/// The part of the structure that solves need.
pub(super) struct Layout {
    pub supernodes: Vec<Supernode>,
    pub root: Branch,
    /// The row of K of each column of L, before pivoting.
    pub sources: Vec<u32>,
    /// The index of each row of K in the root's slice.
    pub positions: Vec<u32>,
}

/// The part of the structure that only factorisations need.
pub(super) struct Assembly {
    /// [`Ordering::graph`].
    pub graph: Arc<Csr<u32>>,
    /// The index of each entry of the lower triangle among the values of L.
    pub value_indices: Vec<u32>,
    /// The parent of each supernode.
    pub parents: Vec<u32>,
    /// The rows of each supernode, as its branch numbers them.
    pub rows: Vec<u32>,
    /// For each of `rows` below the pivot block, its index among the rows of the parent.
    pub parent_rows: Vec<u32>,
}

pub(super) fn analyze(ordering: &Ordering) -> Option<(Layout, Assembly)> {
    let tree = choose_tree(ordering);
    let supernodes = find_supernodes(&tree)?;
    let mut assembly = build_assembly(ordering, &tree, &supernodes);
    let (root, positions) = Branch::new(&supernodes, &mut assembly.rows);
    let positions = tree.inverse.iter().map(|&column| positions[column as usize]).collect();
    Some((Layout { supernodes, root, sources: tree.permutation, positions }, assembly))
}

fn choose_tree(ordering: &Ordering) -> EliminationTree {
    let graph = &*ordering.graph;
    let threshold =
        DISSECTION_THRESHOLD[0] * graph.nnz() as f64 + DISSECTION_THRESHOLD[1] * graph.rows() as f64;
    let dissected = (ordering.work > threshold).then(|| dissect(graph)).flatten();
    (dissected.map(|permutation| EliminationTree::new(graph, &permutation)))
        .filter(|tree| tree.work() < ordering.work)
        .unwrap_or_else(|| EliminationTree::new(graph, &ordering.permutation))
}

/// The supernodes in postorder, unless their values overflow 32-bit indices.
fn find_supernodes(
    EliminationTree { parents, column_counts, .. }: &EliminationTree,
) -> Option<Vec<Supernode>> {
    // The columns of each supernode, and its number of explicit zeros.
    let (mut groups, mut run_start) = (Vec::<(Range<usize>, usize)>::new(), 0);
    for (last, &count) in column_counts.iter().enumerate() {
        if parents[last] as usize == last + 1 && column_counts[last + 1] + 1 == count {
            continue;
        }
        let (mut first, mut zero_count) = (std::mem::replace(&mut run_start, last + 1), 0);
        while let Some((child, child_zeros)) =
            groups.last().filter(|(child, _)| parents[child.end - 1] as usize <= last)
        {
            let (update_order, height) = (column_counts[child.end - 1] - 1, (last - first) as u32 + count);
            let merged_zeros = child_zeros + child.len() * (height - update_order) as usize;
            if !should_merge(merged_zeros, update_order, height) {
                break;
            }
            (first, zero_count) = (child.start, zero_count + merged_zeros);
            groups.pop();
        }
        groups.push((first..last + 1, zero_count));
    }
    let (mut row_count, mut value_count) = (0u32, 0u32);
    let build_supernode = |(group, _): (Range<usize>, usize)| {
        let (columns, height) = (group.len() as u32, group.len() as u32 + column_counts[group.end - 1] - 1);
        let node =
            Supernode { first: group.start as u32, columns, rows: row_count, height, values: value_count };
        value_count = value_count.checked_add(columns.checked_mul(height)?)?;
        row_count += height;
        Some(node)
    };
    groups.into_iter().map(build_supernode).collect()
}

/// Whether a child's update matrix costs more time than the explicit zeros that its columns would hold in its parent.
fn should_merge(zero_count: usize, update_order: u32, parent_height: u32) -> bool {
    // Nanoseconds, for two factorisations and fifteen solves.
    const PER_SUPERNODE: f64 = 600.0;
    const PER_UPDATE_ENTRY: f64 = 1.2;
    const PER_ZERO: f64 = 10.0;
    const PER_MULTIPLICATION: f64 = 0.05;
    zero_count as f64 * (PER_ZERO + PER_MULTIPLICATION * f64::from(parent_height))
        < PER_SUPERNODE + PER_UPDATE_ENTRY * f64::from(update_order).powi(2)
}

/// Appends each row to the supernodes of its row subtree, so that every supernode's rows ascend.
fn build_assembly(ordering: &Ordering, tree: &EliminationTree, supernodes: &[Supernode]) -> Assembly {
    let owners: Vec<u32> = (0..)
        .zip(supernodes)
        .flat_map(|(index, node)| std::iter::repeat_n(index, node.columns as usize))
        .collect();
    let find_parent =
        |node: &Supernode| owners.get(tree.parents[node.columns().end - 1] as usize).copied().unwrap_or(NONE);
    let parents: Vec<u32> = supernodes.iter().map(find_parent).collect();
    let row_count = supernodes.last().map_or(0, |node| node.rows().end);
    let (mut rows, mut parent_rows) = (vec![0; row_count], vec![0; row_count]);
    let mut value_indices = vec![0; ordering.lower_entry_count];
    // For each supernode, the last row appended and its index among the supernode's rows.
    let mut last_rows = vec![(NONE, NONE); supernodes.len()];
    for (row_index, &source) in (0..).zip(&tree.permutation) {
        // Returns the index of the row in the supernode, and whether it was appended now.
        let mut append = |owner: usize| {
            let last = &mut last_rows[owner];
            if last.0 == row_index {
                return (last.1, false);
            }
            *last = (row_index, last.1.wrapping_add(1));
            rows[(supernodes[owner].rows + last.1) as usize] = row_index;
            (last.1, true)
        };
        append(owners[row_index as usize] as usize);
        let (neighbors, entry_indices) = row(ordering.graph.view(), source as usize);
        for (&neighbor, &entry_index) in neighbors.iter().zip(entry_indices) {
            let column = tree.inverse[neighbor as usize];
            if column > row_index {
                continue;
            }
            let mut owner = owners[column as usize] as usize;
            let (node, (mut index, mut is_new)) = (&supernodes[owner], append(owner));
            value_indices[entry_index as usize] = node.values + (column - node.first) * node.height + index;
            while is_new {
                let slot = (supernodes[owner].rows + index) as usize;
                owner = parents[owner] as usize;
                (index, is_new) = append(owner);
                parent_rows[slot] = index;
            }
        }
    }
    Assembly { graph: ordering.graph.clone(), value_indices, parents, rows, parent_rows }
}
