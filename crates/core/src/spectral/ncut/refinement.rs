//! The normalised cut, and its greedy refinement by moves of single nodes.

use asmodel_control::{Cancelled, Control};
use asmodel_graph::{Adjacency, row};

/// Nearly all of the gain comes in the first few passes.
const MAX_PASSES: usize = 20;
/// A smaller gain may be a rounding error.
const MIN_GAIN: f64 = 1e-12;

/// The size, volume and boundary of a cluster.
#[derive(Clone, Copy, Default)]
struct Cluster {
    node_count: isize,
    /// The sum of their degrees.
    volume: f64,
    /// The weight of the edges that leave it.
    boundary: f64,
}

impl Cluster {
    fn cut(self) -> f64 {
        if self.volume > 0.0 { self.boundary / self.volume } else { 0.0 }
    }

    /// The cluster after a node of this `degree`, with edges of weight `internal_weight` to its other members, has joined it if
    /// `sign` is 1 or left it if `sign` is −1.
    fn with_node(self, sign: isize, degree: f64, internal_weight: f64) -> Self {
        Self {
            node_count: self.node_count + sign,
            volume: self.volume + sign as f64 * degree,
            boundary: self.boundary + sign as f64 * (degree - 2.0 * internal_weight),
        }
    }
}

fn summarise_clusters(graph: &Adjacency, labels: &[u32], k: usize) -> Vec<Cluster> {
    let mut clusters = vec![Cluster::default(); k];
    for (node, &label) in labels.iter().enumerate() {
        let ((neighbors, weights), cluster) = (row(graph, node), &mut clusters[label as usize]);
        cluster.node_count += 1;
        for (&neighbor, weight) in neighbors.iter().zip(weights) {
            cluster.volume += weight;
            cluster.boundary += if labels[neighbor as usize] == label { 0.0 } else { *weight };
        }
    }
    clusters
}

/// The sum, over the clusters that `labels` give, of the fraction of a cluster's edge weight that leaves it.
pub fn normalised_cut(graph: &Adjacency, labels: &[u32]) -> f64 {
    let k = labels.iter().max().map_or(0, |&last| last as usize + 1);
    summarise_clusters(graph, labels, k).into_iter().map(Cluster::cut).sum()
}

/// Moves nodes to their neighbours' clusters while that lowers the cut. No cluster is left empty.
pub fn refine_labels(
    graph: &Adjacency,
    labels: &mut [u32],
    k: usize,
    control: &Control,
) -> Result<(), Cancelled> {
    let mut weight_to = vec![0.0; k];
    for _ in 0..MAX_PASSES {
        control.check()?;
        let (mut clusters, mut has_moved) = (summarise_clusters(graph, labels, k), false);
        for node in 0..labels.len() {
            let ((neighbors, weights), current) = (row(graph, node), labels[node] as usize);
            let neighbor_labels = || neighbors.iter().map(|&neighbor| labels[neighbor as usize] as usize);
            if clusters[current].node_count == 1 || neighbor_labels().all(|label| label == current) {
                continue;
            }
            neighbor_labels().zip(weights).for_each(|(label, weight)| weight_to[label] += weight);
            let degree = weights.iter().sum();
            let without_node = clusters[current].with_node(-1, degree, weight_to[current]);
            let joined = |label: usize| clusters[label].with_node(1, degree, weight_to[label]);
            let gain = |label: usize| {
                clusters[current].cut() + clusters[label].cut() - without_node.cut() - joined(label).cut()
            };
            let gains = neighbor_labels().filter(|&label| label != current).map(|label| (gain(label), label));
            let best = gains.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(gain, _)| gain > MIN_GAIN);
            let best = best.map(|(_, label)| (label, joined(label)));
            neighbor_labels().for_each(|label| weight_to[label] = 0.0);
            if let Some((label, joined)) = best {
                (clusters[current], clusters[label], labels[node], has_moved) =
                    (without_node, joined, label as u32, true);
            }
        }
        if !has_moved {
            break;
        }
    }
    Ok(())
}
