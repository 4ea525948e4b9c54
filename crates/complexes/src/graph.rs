//! Adjacency lists in single precision. Each stage builds and filters its rows in place and in parallel, which CSR
//! storage does not allow.

use rayon::prelude::*;

/// The minimum number of rows per parallel task, which amortizes its scratch space.
pub const MIN_ROWS_PER_TASK: usize = 64;

/// The number of row entries that can be scanned in the time of one binary search.
const ENTRIES_PER_SEARCH: usize = 24;

/// A set of nodes, as an ascending list and as a dense map from node to list position.
#[derive(Clone, Copy)]
pub struct NodeSet<'a> {
    pub members: &'a [u32],
    /// A member's position in `members` plus one, and 0 for any other node.
    positions: &'a [u8],
}

impl NodeSet<'_> {
    /// The position of `member` in `members`.
    pub fn position(self, member: u32) -> usize {
        usize::from(self.positions[member as usize]) - 1
    }
}

/// Calls `callback` with at most 255 `members` as a set. `positions` is all 0 before and after the call.
pub fn with_node_set<T>(positions: &mut [u8], members: &[u32], callback: impl FnOnce(NodeSet) -> T) -> T {
    members.iter().zip(1..=u8::MAX).for_each(|(&node, position)| positions[node as usize] = position);
    let result = callback(NodeSet { members, positions });
    members.iter().for_each(|&node| positions[node as usize] = 0);
    result
}

/// An adjacent node, and the weight of the edge to it.
pub type Neighbor = (u32, f32);

/// A weighted graph, symmetric unless it maps one network to another. Each row is sorted by node.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Graph(Vec<Vec<Neighbor>>);

impl Graph {
    /// The graph of `order` nodes whose sorted rows `build_row` returns.
    pub fn from_fn(order: usize, build_row: impl Fn(u32) -> Vec<Neighbor> + Sync) -> Self {
        Self(map_nodes(order, || (), |(), node| build_row(node)))
    }

    /// The graph of `rows`, which need not be sorted.
    pub fn from_rows(mut rows: Vec<Vec<Neighbor>>) -> Self {
        let each = rows.par_iter_mut().with_min_len(MIN_ROWS_PER_TASK);
        each.for_each(|row| row.sort_unstable_by_key(|neighbor| neighbor.0));
        Self(rows)
    }

    /// The graph of distinct undirected `edges`, whose degrees are at most those of `pattern`.
    pub fn from_edges(pattern: &Self, edges: impl IntoIterator<Item = (u32, u32, f32)>) -> Self {
        let mut rows = pattern.map_rows(|row| Vec::with_capacity(row.len()));
        for (u, v, weight) in edges {
            rows[u as usize].push((v, weight));
            rows[v as usize].push((u, weight));
        }
        Self::from_rows(rows)
    }

    /// The map in the other direction, to whose `order` nodes this one leads.
    pub fn transpose(&self, order: usize) -> Self {
        let mut degrees = vec![0; order];
        self.0.iter().flatten().for_each(|neighbor| degrees[neighbor.0 as usize] += 1);
        let mut rows: Vec<Vec<Neighbor>> = degrees.into_iter().map(Vec::with_capacity).collect();
        for (u, row) in (0..).zip(&self.0) {
            row.iter().for_each(|&(v, weight)| rows[v as usize].push((u, weight)));
        }
        Self(rows)
    }

    pub fn order(&self) -> usize {
        self.0.len()
    }

    pub fn edge_count(&self) -> usize {
        self.0.iter().map(Vec::len).sum::<usize>() / 2
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Vec::is_empty)
    }

    pub fn row(&self, node: u32) -> &[Neighbor] {
        &self.0[node as usize]
    }

    pub fn degree(&self, node: u32) -> usize {
        self.row(node).len()
    }

    /// Each undirected edge once, as `(u, v, weight)` with `u < v`, ascending.
    pub fn edges(&self) -> impl Iterator<Item = (u32, u32, f32)> {
        (0..).zip(&self.0).flat_map(|(u, row)| {
            row[row.partition_point(|neighbor| neighbor.0 < u)..]
                .iter()
                .map(move |&(v, weight)| (u, v, weight))
        })
    }

    /// The position of `other` in the row of `node`.
    pub fn position(&self, node: u32, other: u32) -> Option<usize> {
        self.row(node).binary_search_by_key(&other, |neighbor| neighbor.0).ok()
    }

    pub fn weight(&self, node: u32, other: u32) -> Option<f32> {
        self.position(node, other).map(|position| self.row(node)[position].1)
    }

    pub fn has_edge(&self, (u, v): (u32, u32)) -> bool {
        self.position(u, v).is_some()
    }

    /// Calls `visit` for each edge within `set`, with its lower endpoint and its position in that endpoint's row. The
    /// cost per member does not grow with the member's degree.
    pub fn visit_internal_edges(&self, set: NodeSet, mut visit: impl FnMut(u32, usize)) {
        for (index, &u) in set.members.iter().enumerate() {
            let (row, higher) = (self.row(u), &set.members[index + 1..]);
            let start = row.partition_point(|neighbor| neighbor.0 < u);
            if row.len() - start <= ENTRIES_PER_SEARCH * higher.len() {
                let is_member = |&position: &usize| set.positions[row[position].0 as usize] > 0;
                (start..row.len()).filter(is_member).for_each(|position| visit(u, position));
            } else {
                higher.iter().filter_map(|&v| self.position(u, v)).for_each(|position| visit(u, position));
            }
        }
    }

    /// The subgraph of the edges for which `predicate(node, neighbor)` holds.
    pub fn filter_edges(&self, predicate: impl Fn(u32, Neighbor) -> bool + Sync) -> Self {
        Self::from_fn(self.order(), |u| self.row(u).iter().copied().filter(|&v| predicate(u, v)).collect())
    }

    /// Replaces each weight by `update(node, neighbor)`, and removes the edge on `None`.
    pub fn update_weights(&mut self, update: impl Fn(u32, Neighbor) -> Option<f32> + Sync) {
        self.0.par_iter_mut().enumerate().with_min_len(MIN_ROWS_PER_TASK).for_each(|(node, row)| {
            row.retain_mut(|neighbor| update(node as u32, *neighbor).map(|new| neighbor.1 = new).is_some());
        });
    }

    /// Replaces the weights W by W + Wᵀ. The sparsity pattern must be symmetric.
    pub fn add_transpose(&mut self) {
        let mut cursors = vec![0; self.order()];
        for u in 0..self.order() {
            // Rows are sorted, so the lower endpoints of a node's edges are visited in the order of its row.
            for position in cursors[u]..self.0[u].len() {
                let (v, weight) = self.0[u][position];
                let transposed = &mut self.0[v as usize][cursors[v as usize]].1;
                *transposed += weight;
                self.0[u][position].1 = *transposed;
                cursors[v as usize] += 1;
            }
        }
    }

    pub fn weighted_degrees(&self) -> Vec<f32> {
        self.map_rows(|row| row.iter().map(|neighbor| neighbor.1).sum())
    }

    /// The largest weight of each row, or 0 for an empty row.
    pub fn max_weights(&self) -> Vec<f32> {
        self.map_rows(|row| row.iter().map(|neighbor| neighbor.1).fold(0.0, f32::max))
    }

    pub fn map_rows<T: Send>(&self, map: impl Fn(&[Neighbor]) -> T + Sync) -> Vec<T> {
        map_nodes(self.order(), || (), |(), node| map(self.row(node)))
    }
}

/// Maps `0..order` in parallel. `map` must restore the scratch space that `init_scratch` creates.
pub fn map_nodes<S, T: Send>(
    order: usize,
    init_scratch: impl Fn() -> S + Sync + Send,
    map: impl Fn(&mut S, u32) -> T + Sync + Send,
) -> Vec<T> {
    (0..order as u32).into_par_iter().with_min_len(MIN_ROWS_PER_TASK).map_init(init_scratch, map).collect()
}

/// Each unordered pair of `items` once, in their order.
pub fn iter_pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = (T, T)> {
    items.iter().enumerate().flat_map(|(index, &u)| items[index + 1..].iter().map(move |&v| (u, v)))
}

/// Sorts `row` by node, and folds the weights of repeated nodes with `combine`, in their given order.
pub fn merge_duplicates(mut row: Vec<Neighbor>, combine: impl Fn(f32, f32) -> f32) -> Vec<Neighbor> {
    row.sort_by_key(|neighbor| neighbor.0);
    row.dedup_by(|next, kept| (next.0 == kept.0).then(|| kept.1 = combine(kept.1, next.1)).is_some());
    row.shrink_to_fit();
    row
}

/// Orders neighbors by descending weight, then by node. Positive floats order as their bits do.
pub fn to_sort_key((node, weight): Neighbor) -> u64 {
    u64::from(!weight.to_bits()) << 32 | u64::from(node)
}
