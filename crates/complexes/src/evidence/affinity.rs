//! Edge affinities: the evidence of an edge, weighted by the common neighbors of its endpoints and scaled locally.

use crate::MAX_MEMBERS;
use crate::graph::{Graph, Neighbor, map_nodes, to_sort_key};
use crate::options::{Ingredient, Options};
use crate::parameters::Parameters;

/// Common neighbors are counted on a strided sample of at most this many, which keeps dense networks linear.
const MAX_SAMPLE_SIZE: usize = 128;

/// The edge affinities of a merged network.
pub struct Affinities {
    /// The observed interactions and the interologs.
    pub evidence: Graph,
    /// The affinity of each edge of `evidence`, with the same sparsity pattern.
    pub all: Graph,
    /// The affinities that candidates follow: at most [`MAX_MEMBERS`] per protein.
    pub strong: Graph,
    /// Each protein's weighted degree in `all`.
    pub affinity_degrees: Vec<f32>,
    /// Each protein's weighted degree in `evidence`.
    pub evidence_degrees: Vec<f32>,
}

impl Affinities {
    pub fn new(evidence: Graph, options: &Options) -> Self {
        let Parameters { local_scaling_exponent, min_relative_affinity, .. } = options.parameters;
        let mut all = match options.is_enabled(Ingredient::Partners) {
            true => weight_by_common_neighbors(&evidence, &options.parameters),
            false => evidence.clone(),
        };
        let largest = all.max_weights();
        all.update_weights(|u, (v, affinity)| {
            let scale = (largest[u as usize] * largest[v as usize]).sqrt();
            Some(affinity * (affinity / scale).powf(local_scaling_exponent))
        });

        let largest = all.max_weights();
        let mut strong = all.filter_edges(|u, (v, affinity)| {
            affinity >= min_relative_affinity * largest[u as usize].max(largest[v as usize])
        });
        let max_keys = strong.map_rows(|row| select_sort_key(row, MAX_MEMBERS));
        strong.update_weights(|u, (v, affinity)| {
            let is_kept_by =
                |node: u32, other: u32| to_sort_key((other, affinity)) <= max_keys[node as usize];
            (is_kept_by(u, v) && is_kept_by(v, u)).then_some(affinity)
        });
        let (affinity_degrees, evidence_degrees) = (all.weighted_degrees(), evidence.weighted_degrees());
        Self { evidence, all, strong, affinity_degrees, evidence_degrees }
    }
}

/// Removes from `evidence` each edge whose endpoints both have `max_neighbors` heavier edges.
pub fn sparsify(mut evidence: Graph, max_neighbors: usize) -> Graph {
    let min_weights =
        evidence.map_rows(|row| f32::from_bits(!(select_sort_key(row, max_neighbors) >> 32) as u32));
    evidence.update_weights(|u, (v, weight)| {
        (weight >= min_weights[u as usize].min(min_weights[v as usize])).then_some(weight)
    });
    evidence
}

/// The sort key of the neighbor of `row` with this `rank`, from 1, or `u64::MAX` if `row` is shorter.
fn select_sort_key(row: &[Neighbor], rank: usize) -> u64 {
    if row.len() < rank {
        return u64::MAX;
    }
    *row.iter().copied().map(to_sort_key).collect::<Vec<_>>().select_nth_unstable(rank - 1).1
}

/// The square root of each edge's evidence, times the regularized cosine between its endpoints' rows of `evidence`.
fn weight_by_common_neighbors(evidence: &Graph, parameters: &Parameters) -> Graph {
    let Parameters { direct_edge_weight, neighbor_pseudocount, .. } = *parameters;
    let norms =
        evidence.map_rows(|row| (neighbor_pseudocount + row.iter().map(|&(_, x)| x * x).sum::<f32>()).sqrt());
    let degrees = evidence.map_rows(|row| row.len() as u32);
    // The samples of long rows are stored contiguously, since each is read for most of the row's edges.
    let stride = |row: &[Neighbor]| row.len().div_ceil(MAX_SAMPLE_SIZE);
    let samples = evidence
        .map_rows(|row| (stride(row) > 1).then(|| Box::from_iter(row.iter().copied().step_by(stride(row)))));
    // The endpoint of higher degree computes an edge, by a pass over the shorter row, so a hub costs O(degree).
    let is_owner = |u: u32, v: u32| (degrees[u as usize], u) > (degrees[v as usize], v);
    let compute_row = |dense_row: &mut Vec<f32>, u: u32| -> Vec<Neighbor> {
        evidence.row(u).iter().for_each(|&(v, weight)| dense_row[v as usize] = weight);
        let compute_affinity = |v: u32, weight: f32| {
            let sample = samples[v as usize].as_deref().unwrap_or(evidence.row(v));
            let dot = sample.iter().map(|&(x, weight)| dense_row[x as usize] * weight).sum::<f32>();
            let dot = stride(evidence.row(v)) as f32 * dot;
            weight.sqrt() * (dot + direct_edge_weight * weight) / (norms[u as usize] * norms[v as usize])
        };
        let row = evidence.row(u).iter();
        let row = row
            .map(|&(v, weight)| (v, if is_owner(u, v) { compute_affinity(v, weight) } else { 0.0 }))
            .collect();
        evidence.row(u).iter().for_each(|&(v, _)| dense_row[v as usize] = 0.0);
        row
    };
    let mut affinities =
        Graph::from_rows(map_nodes(evidence.order(), || vec![0.0; evidence.order()], compute_row));
    affinities.add_transpose();
    affinities
}
