//! The elimination tree (Liu 1990) and the column counts of L (Gilbert, Ng & Peyton 1994), in nearly linear time.

use asmodel_sparse::{Csr, row};

/// The parent of a root.
pub(super) const NONE: u32 = u32::MAX;

/// The columns of L, numbered in postorder.
pub(super) struct EliminationTree {
    /// The row of K of each column, and the column of each row of K.
    pub permutation: Vec<u32>,
    pub inverse: Vec<u32>,
    pub parents: Vec<u32>,
    /// The entries of each column, including the diagonal.
    pub column_counts: Vec<u32>,
}

impl EliminationTree {
    /// The tree of the symmetric `graph`, eliminated in an order equivalent to `permutation`.
    pub fn new(graph: &Csr<u32>, permutation: &[u32]) -> Self {
        let parents = find_parents(graph, permutation);
        let ranks = rank_in_postorder(&parents);
        let postorder = invert(&ranks);
        let permutation: Vec<u32> = postorder.iter().map(|&column| permutation[column as usize]).collect();
        let rank_parent =
            |&column: &u32| ranks.get(parents[column as usize] as usize).copied().unwrap_or(NONE);
        let (inverse, parents) = (invert(&permutation), postorder.iter().map(rank_parent).collect());
        let mut tree = Self { permutation, inverse, parents, column_counts: Vec::new() };
        tree.column_counts = tree.count_columns(graph);
        tree
    }

    /// The multiplications of a factorisation.
    pub fn work(&self) -> f64 {
        self.column_counts.iter().map(|&count| f64::from(count).powi(2) / 2.0).sum()
    }

    /// A column's count is the number of row subtrees that contain it. Each subtree adds 1 at its leaves, and
    /// subtracts 1 at the common ancestor of consecutive leaves and above its root; sums over subtrees give the counts.
    fn count_columns(&self, graph: &Csr<u32>) -> Vec<u32> {
        let order = self.parents.len();
        let mut ancestors: Vec<u32> = (0..order as u32).collect();
        let (mut previous_columns, mut counts) = (vec![NONE; order], vec![0i32; order]);
        for (column, &parent) in self.parents.iter().enumerate() {
            let neighbors = row(graph.view(), self.permutation[column] as usize).0.iter();
            let later_rows =
                neighbors.map(|&other| self.inverse[other as usize] as usize).filter(|&i| i > column);
            for row_index in later_rows.chain([column]) {
                counts[column] += 1;
                let mut node = std::mem::replace(&mut previous_columns[row_index], column as u32) as usize;
                if node != NONE as usize {
                    while ancestors[node] as usize != node {
                        ancestors[node] = ancestors[ancestors[node] as usize];
                        node = ancestors[node] as usize;
                    }
                    counts[node] -= 1;
                }
            }
            if parent != NONE {
                ancestors[column] = parent;
                counts[parent as usize] += counts[column] - 1;
            }
        }
        counts.into_iter().map(i32::cast_unsigned).collect()
    }
}

fn invert(permutation: &[u32]) -> Vec<u32> {
    let mut inverse = vec![0; permutation.len()];
    (0..).zip(permutation).for_each(|(index, &value)| inverse[value as usize] = index);
    inverse
}

fn find_parents(graph: &Csr<u32>, permutation: &[u32]) -> Vec<u32> {
    let inverse = invert(permutation);
    let (mut parents, mut ancestors) = (vec![NONE; inverse.len()], vec![NONE; inverse.len()]);
    for (column, &source) in (0..).zip(permutation) {
        for &other in row(graph.view(), source as usize).0 {
            let mut node = inverse[other as usize];
            while node < column {
                let next = std::mem::replace(&mut ancestors[node as usize], column);
                if next == NONE {
                    parents[node as usize] = column;
                }
                node = next;
            }
        }
    }
    parents
}

/// Each node's index in the postorder that keeps siblings in ascending order. Parents must follow their children.
fn rank_in_postorder(parents: &[u32]) -> Vec<u32> {
    let order = parents.len();
    // Index `order` is the common parent of all roots.
    let get_parent = |node: usize| order.min(parents[node] as usize);
    let mut subtree_sizes = vec![1; order + 1];
    (0..order).for_each(|node| subtree_sizes[get_parent(node)] += subtree_sizes[node]);
    let (mut ranks, mut free_ends) = (vec![0; order], vec![order as u32; order + 1]);
    for node in (0..order).rev() {
        ranks[node] = free_ends[get_parent(node)] - 1;
        free_ends[node] = ranks[node];
        free_ends[get_parent(node)] -= subtree_sizes[node];
    }
    ranks
}
