//! The null distribution of the test statistic, from the same search in random graphs.
//!
//! The non-redundant candidates of the network are the targets, and those of the random graphs are the decoys.

pub mod fdr;
mod geometric;
mod rewire;

use asmodel_control::{Cancelled, Control};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::candidates::{Candidate, generate_candidates};
use crate::count_pairs;
use crate::evidence::affinity::Affinities;
use crate::filters::remove_redundant;
use crate::graph::Graph;
use crate::options::Options;
use crate::parameters::Parameters;
use fdr::{ROUNDING_FACTOR, bound_min_fdr, compute_local_fdr, count_exceeding};
use geometric::GeometricModel;
use rewire::rewire_edges;

/// Sampling stops once the sample count times the number of significant targets reaches this.
const SUFFICIENT_COMPARISONS: usize = 200;
/// The maximum sample count for a small network. Pure noise then gives a complex in under one run of ten.
const MAX_SAMPLES: usize = 100;
/// The maximum sample count for a large network, which still allows a single significant complex.
const MAX_LARGE_SAMPLES: usize = 12;
/// Between those two limits, the maximum number of edges over all samples.
const MAX_SAMPLED_EDGES: usize = 10_000_000;

/// The decoys of one merged network.
pub struct NullModel {
    /// The test statistics of the decoys of all samples, descending.
    decoys: Vec<f32>,
    /// For each target, by descending statistic: the largest decoy statistic below it, and its local rate.
    targets: Vec<(f32, f64)>,
    /// The number of random graphs.
    sample_count: usize,
    /// Whether they are geometric, because the network is transitive by construction.
    pub is_geometric: bool,
}

impl NullModel {
    /// Samples random graphs until the rates of `candidates`, which come from `evidence`, are accurate enough.
    pub fn new(
        evidence: &Graph,
        candidates: &[Candidate],
        options: &Options,
        control: &Control,
    ) -> Result<Self, Cancelled> {
        let (order, parameters) = (evidence.order(), &options.parameters);
        let targets = list_statistics(candidates, order, parameters);
        let evidence = remove_quasi_clique_edges(evidence, candidates, parameters);
        let seed = Xoshiro256PlusPlus::seed_from_u64(options.seed).next_u64();
        let max_samples =
            (MAX_SAMPLED_EDGES / evidence.edge_count().max(1)).clamp(MAX_LARGE_SAMPLES, MAX_SAMPLES);
        let search_sample = |sample: Graph| {
            let (order, affinities) = (sample.order(), Affinities::new(sample, options));
            Ok((generate_candidates(&affinities, options, control)?, order, affinities.evidence))
        };
        let mut geometric = GeometricModel::fit(&evidence, seed, parameters);
        if let Some(model) = &geometric {
            let (decoys, _, sample) = search_sample(model.sample(seed))?;
            let excess = compute_modularity(candidates, &evidence) - compute_modularity(&decoys, &sample);
            geometric.take_if(|_| excess > parameters.max_excess_modularity);
        }
        let (mut decoys, mut sample_count) = (Vec::new(), 0);
        loop {
            let (sets, order, _) = search_sample(match &geometric {
                Some(model) => model.sample(seed ^ sample_count as u64),
                None => rewire_edges(&evidence, seed ^ sample_count as u64, control)?,
            })?;
            decoys.extend(list_statistics(&sets, order, parameters));
            decoys.sort_by(|a: &f32, b| b.total_cmp(a));
            sample_count += 1;

            let counts = count_exceeding(&targets, &decoys);
            let rates = compute_local_fdr(&counts, sample_count);
            let significant_count = rates.partition_point(|&rate| rate <= Options::DEFAULT_MAX_FDR);
            if sample_count == max_samples
                || sample_count * significant_count >= SUFFICIENT_COMPARISONS
                || bound_min_fdr(&counts, sample_count, max_samples) > Options::DEFAULT_MAX_FDR
            {
                let next_decoy = |&count: &usize| decoys.get(count).copied().unwrap_or(0.0);
                let targets = counts.iter().map(next_decoy).zip(rates).collect();
                return Ok(Self {
                    decoys,
                    targets,
                    sample_count,
                    is_geometric: geometric.is_some_and(|model| model.is_transitive()),
                });
            }
        }
    }

    /// The local false discovery rates of non-redundant candidates with these descending `statistics`.
    ///
    /// They need not be the targets, which were selected by the statistic. Each gets the rate of a target that as many
    /// decoys exceed, or the rate estimated from `statistics` alone if that is lower.
    pub fn estimate_local_fdr(&self, statistics: &[f32]) -> Vec<f64> {
        let rates = compute_local_fdr(&count_exceeding(statistics, &self.decoys), self.sample_count);
        statistics.iter().zip(rates).map(|(&statistic, rate)| rate.min(self.look_up_fdr(statistic))).collect()
    }

    /// The smallest local rate of any target.
    pub fn min_fdr(&self) -> f64 {
        self.look_up_fdr(f32::INFINITY)
    }

    fn look_up_fdr(&self, statistic: f32) -> f64 {
        let index = self.targets.partition_point(|target| target.0 >= statistic * ROUNDING_FACTOR);
        self.targets.get(index).map_or(1.0, |target| target.1)
    }
}

/// The mean, over the nodes of `graph` with an edge, of the largest density × isolation⁴ among the
/// `candidates` that contain the node. It is near 1 for separate cliques, and low where dense sets have no boundary.
fn compute_modularity(candidates: &[Candidate], graph: &Graph) -> f32 {
    let mut values = vec![0.0_f32; graph.order()];
    for candidate in candidates {
        let density = candidate.edge_count as f32 / count_pairs(candidate.members.len());
        let value = density * candidate.isolation(0.0).powi(4);
        candidate.members.iter().for_each(|&node| values[node as usize] = value.max(values[node as usize]));
    }
    let connected: Vec<f32> =
        (0..).zip(values).filter(|&(node, _)| graph.degree(node) > 0).map(|entry| entry.1).collect();
    connected.iter().sum::<f32>() / connected.len() as f32
}

/// The edges of `evidence` that lie within no [isolated quasi-clique](Candidate::is_isolated_quasi_clique).
fn remove_quasi_clique_edges(evidence: &Graph, candidates: &[Candidate], parameters: &Parameters) -> Graph {
    let mut cliques_of = vec![Vec::new(); evidence.order()];
    for clique in candidates.iter().filter(|set| set.is_isolated_quasi_clique(evidence.order(), parameters)) {
        clique.members.iter().for_each(|&node| cliques_of[node as usize].push(&clique.members));
    }
    evidence.filter_edges(|u, (v, _)| {
        cliques_of[u as usize].iter().all(|members| members.binary_search(&v).is_err())
    })
}

/// The test statistics of the non-redundant `candidates`, descending.
fn list_statistics(candidates: &[Candidate], order: usize, parameters: &Parameters) -> Vec<f32> {
    let mut ranked: Vec<_> = candidates.iter().map(|set| (set.test_statistic(parameters), set)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    remove_redundant(&mut ranked, order, parameters, |entry| (entry.1, entry.0.ln()));
    ranked.into_iter().map(|entry| entry.0).collect()
}
