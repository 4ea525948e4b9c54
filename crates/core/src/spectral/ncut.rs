//! Spectral clustering of any weighted graph, such as the nearest neighbours of a set of points.
//!
//! Without similarities, the walk's embedding is that of the normalised cut (Ng, Jordan & Weiss 2001), so this uses
//! the [`Embedding`] and the k-means of [`Method::Ncut`](crate::Method::Ncut). It adds what general graphs need:
//! isolated nodes, exactly k clusters, a sparse factorisation, and a local search on the cut itself.

mod refinement;

use std::cmp::Reverse;

use asmodel_control::Control;
use asmodel_graph::{Adjacency, edges, row, symmetric};
use asmodel_sparse::Traversal;

pub use self::refinement::normalised_cut;
use super::embedding::embed_laplacian;
use super::{Embedding, Error, check_count};

/// The nodes that have an edge, renumbered breadth first so that neighbours are close in memory.
struct Subgraph {
    graph: Adjacency,
    no_similarity: Adjacency,
    /// The original index of each node.
    nodes: Vec<u32>,
}

impl Subgraph {
    fn new(graph: &Adjacency, components: &[Vec<u32>]) -> Self {
        let (nodes, mut indices) = (components.concat(), vec![0; graph.rows()]);
        nodes.iter().zip(0..).for_each(|(&node, index)| indices[node as usize] = index);
        let renumbered =
            edges(graph).map(|(u, v, weight)| (indices[u as usize], indices[v as usize], weight));
        Self { graph: symmetric(nodes.len(), renumbered), no_similarity: symmetric(nodes.len(), []), nodes }
    }

    fn embed(&self, k: usize, seed: u64, control: &Control) -> Result<Embedding<'_>, Error> {
        embed_laplacian(&self.graph, &self.no_similarity, k, seed, control)
    }

    /// Runs k-means on the unit rows and on the unscaled rows, refines both results, and keeps the smaller cut.
    /// Unscaled rows separate small, weakly connected groups better.
    fn partition(&self, k: usize, seed: u64, control: &Control) -> Result<Vec<u32>, Error> {
        let cluster = |embedding: &Embedding| -> Result<_, Error> {
            let mut labels = embedding.partition(k, seed, control)?.labels;
            refinement::refine_labels(&self.graph, &mut labels, k, control)?;
            Ok((normalised_cut(&self.graph, &labels), labels))
        };
        let mut embedding = self.embed(k, seed, control)?;
        let normalised = cluster(&embedding)?;
        embedding.restore_row_norms();
        let unscaled = cluster(&embedding)?;
        Ok(if unscaled.0 < normalised.0 { unscaled.1 } else { normalised.1 })
    }
}

/// The components with an edge, in descending order of size, and the isolated nodes.
fn split_components(graph: &Adjacency) -> (Vec<Vec<u32>>, Vec<Vec<u32>>) {
    let traversal = Traversal::new(graph.rows(), |node| row(graph, node).0.iter().copied());
    let mut components: Vec<_> = traversal.components().map(Vec::from).collect();
    components.sort_by_key(|nodes| Reverse(nodes.len()));
    let isolated = components.split_off(components.partition_point(|nodes| nodes.len() > 1));
    (components, isolated)
}

/// The cluster of each node. There are exactly `k` clusters, numbered in the order of their first nodes.
///
/// With `k` components or more, the largest k − 1 are clusters and the others form one. Isolated nodes add nothing to
/// any cut, and join the smallest cluster.
///
/// # Errors
///
/// A `k` of 0 or above the number of nodes, too little memory, or a failure of the eigensolver.
pub fn partition(graph: &Adjacency, k: usize, seed: u64, control: &Control) -> Result<Vec<u32>, Error> {
    check_count(graph.rows(), k)?;
    let (mut clusters, isolated) = split_components(graph);
    if graph.rows() - isolated.len() <= k {
        clusters = clusters.concat().into_iter().map(|node| vec![node]).collect();
    } else if clusters.len() < k {
        let subgraph = Subgraph::new(graph, &clusters);
        clusters = vec![Vec::new(); k];
        for (label, &node) in subgraph.partition(k, seed, control)?.into_iter().zip(&subgraph.nodes) {
            clusters[label as usize].push(node);
        }
        clusters.sort_by_key(|nodes| Reverse(nodes.len()));
    }
    clusters.extend(isolated);
    let last = clusters.split_off(k - 1).concat();
    clusters.push(last);
    clusters.sort_by_cached_key(|nodes| nodes.iter().min().copied());
    let mut labels = vec![0; graph.rows()];
    for (nodes, label) in clusters.iter().zip(0..) {
        nodes.iter().for_each(|&node| labels[node as usize] = label);
    }
    Ok(labels)
}

/// The `k` lowest eigenvectors of the normalised Laplacian, as `k` coordinates per node. Isolated nodes get zeros.
///
/// # Errors
///
/// As for [`partition`].
pub fn compute_coordinates(
    graph: &Adjacency,
    k: usize,
    seed: u64,
    control: &Control,
) -> Result<Vec<f32>, Error> {
    check_count(graph.rows(), k)?;
    let (subgraph, mut coordinates) =
        (Subgraph::new(graph, &split_components(graph).0), vec![0.0; graph.rows() * k]);
    if !subgraph.nodes.is_empty() {
        let mut embedding = subgraph.embed(k.min(subgraph.nodes.len()), seed, control)?;
        embedding.restore_row_norms();
        embedding.for_each_entry(|node, column, value| {
            coordinates[subgraph.nodes[node] as usize * k + column] = value
        });
    }
    Ok(coordinates)
}
