//! Symmetric sparse matrices of positive weights.

use asmodel_sparse::{Csr, connected_components, from_rows, from_triplets};

/// A symmetric matrix of positive weights in CSR form, with sorted rows and an empty diagonal.
pub type Adjacency = Csr;

/// Builds the matrix of undirected `edges` on `order` nodes.
///
/// Self-loops are dropped and a repeated edge keeps its largest weight, so the result does not depend on the
/// order of the edges or of their endpoints.
pub fn symmetric(order: usize, edges: impl IntoIterator<Item = (u32, u32, f64)>) -> Adjacency {
    let edges: Vec<_> = edges.into_iter().filter(|(u, v, _)| u != v).collect();
    from_triplets(order, edges.iter().flat_map(|&(u, v, weight)| [(u, v, weight), (v, u, weight)]), f64::max)
}

/// The neighbours of `node` in ascending order, and the weights of the edges to them.
#[inline]
pub fn row(matrix: &Adjacency, node: usize) -> (&[u32], &[f64]) {
    let range = matrix.indptr().outer_inds_sz(node);
    (&matrix.indices()[range.clone()], &matrix.data()[range])
}

/// Every edge once, as `(u, v, weight)` with `u < v`, in ascending order.
pub fn edges(matrix: &Adjacency) -> impl Iterator<Item = (u32, u32, f64)> {
    matrix.iter().filter(|(_, (u, v))| u < v).map(|(&weight, (u, v))| (u, v, weight))
}

/// The subgraph on `nodes`, which must ascend. Node `nodes[i]` becomes node `i`.
pub fn restrict(matrix: &Adjacency, nodes: &[u32]) -> Adjacency {
    let rows = nodes.iter().map(|&node| {
        let (neighbors, weights) = row(matrix, node as usize);
        (neighbors.iter().zip(weights))
            .filter_map(|(neighbor, &weight)| Some((nodes.binary_search(neighbor).ok()? as u32, weight)))
    });
    from_rows(nodes.len(), rows, f64::max)
}

/// The [`connected_components`] of the union of `layers`, which share their nodes.
pub fn components(layers: &[&Adjacency]) -> Vec<Vec<u32>> {
    let order = layers.first().map_or(0, |layer| layer.rows());
    connected_components(order, |node| layers.iter().flat_map(move |layer| row(layer, node).0).copied())
}
