//! How far the networks of one species confirm each other's edges.

use asmodel_graph::{Joint, components, row, symmetric};
use rayon::prelude::*;

use crate::graph::{Graph, Neighbor, map_nodes};
use crate::parameters::Parameters;

/// The exponent of the observed-to-expected ratio, high enough that any real partner has an agreement near 1.
const AGREEMENT_EXPONENT: i32 = 4;
/// Proteins per parallel task. A fixed count keeps the sums independent of the thread count.
const PROTEINS_PER_TASK: usize = 512;

/// The edges that two networks share, and the number that their degrees predict.
#[derive(Clone, Copy, Default)]
pub struct EdgeOverlap {
    pub shared: f64,
    pub expected: f64,
}

impl EdgeOverlap {
    /// Counts in `graph` the weighted edges that `list_edges` returns for each node.
    pub fn count<I: Iterator<Item = Neighbor>>(graph: &Graph, list_edges: impl Fn(u32) -> I + Sync) -> Self {
        let degree_sum = 2.0 * graph.edge_count() as f64;
        let count_row = |(): &mut (), node: u32| {
            let mut row = Self::default();
            if graph.degree(node) > 0 {
                for (other, weight) in list_edges(node).filter(|neighbor| neighbor.0 > node) {
                    let degrees = [node, other].map(|endpoint| graph.degree(endpoint) as f64);
                    row.shared += f64::from(weight) * f64::from(graph.has_edge((node, other)));
                    row.expected += f64::from(weight) * compute_edge_probability(degrees, degree_sum);
                }
            }
            row
        };
        let add = |a: Self, b: Self| Self { shared: a.shared + b.shared, expected: a.expected + b.expected };
        map_nodes(graph.order(), || (), count_row).into_iter().fold(Self::default(), add)
    }

    /// The agreement weight, in [0, 1).
    pub fn agreement(self, parameters: &Parameters) -> f64 {
        // The pseudocount of 1 gives a single shared edge no weight.
        let ratio = parameters.min_agreement_ratio * (self.expected + 1.0) / self.shared;
        1.0 - ratio.min(1.0).powi(AGREEMENT_EXPONENT)
    }

    /// Whether the networks agree, or `None` if they have too few comparable edges to show that they do not.
    pub fn test_agreement(self, parameters: &Parameters) -> Option<bool> {
        let is_agreeing = self.agreement(parameters) > 0.0;
        (is_agreeing || self.expected >= parameters.min_expected_shared).then_some(is_agreeing)
    }
}

/// The probability of an edge between nodes of these `degrees` in a random graph with this `degree_sum`: the
/// generalised random graph of Britton, Deijfen & Martin-Löf (2006).
fn compute_edge_probability(degrees: [f64; 2], degree_sum: f64) -> f64 {
    let product = degrees[0] * degrees[1];
    product / (degree_sum + product)
}

/// The edges of one network, counted against a second network.
#[derive(Clone, Copy, Default)]
struct EdgeCounts {
    /// Those whose endpoints both have an edge in the second network.
    testable: f64,
    /// Those that the second network has too.
    shared: f64,
    /// The expectation of `shared` if the second network were rewired.
    expected: f64,
}

/// The [`EdgeCounts`] of each two networks of one species.
pub struct AgreementTable {
    network_count: usize,
    /// The counts of `network` against `other` are at `network * network_count + other`.
    counts: Vec<EdgeCounts>,
}

impl AgreementTable {
    /// Compares `networks`, which the other methods identify by position in that list. `copies` holds each protein's
    /// nodes in them, and `local_indices` each node's index in `copies`.
    pub fn new(joint: &Joint, networks: &[usize], copies: &[Vec<u32>], local_indices: &[u32]) -> Self {
        let count = networks.len();
        let network_index =
            |node: u32| networks.partition_point(|&other| other < joint.network_of(node as usize));
        let neighbors = |node: u32| row(joint.interactions(), node as usize).0;
        let (mut degrees, mut degree_sums) = (vec![0.0; copies.len() * count], vec![0.0; count]);
        for &node in copies.iter().flatten() {
            let degree = neighbors(node).len() as f64;
            degrees[local_indices[node as usize] as usize * count + network_index(node)] = degree;
            degree_sums[network_index(node)] += degree;
        }
        let count_chunk = |(chunk, copies): (usize, &[Vec<u32>])| {
            let mut counts = vec![EdgeCounts::default(); count * count];
            let (mut edges, mut edge_counts) = (Vec::new(), vec![EdgeCounts::default(); count]);
            for (u, nodes) in (chunk * PROTEINS_PER_TASK..).zip(copies) {
                edges.clear();
                for &node in nodes {
                    let others = neighbors(node).iter().map(|&other| local_indices[other as usize]);
                    let network = network_index(node) as u32;
                    edges.extend(others.filter(|&v| v as usize > u).map(|v| (v, network)));
                }
                edges.sort_unstable();
                for repeats in edges.chunk_by(|a, b| a.0 == b.0) {
                    for (other, entry) in edge_counts.iter_mut().enumerate() {
                        let degrees =
                            [u, repeats[0].0 as usize].map(|protein| degrees[protein * count + other]);
                        let expected = compute_edge_probability(degrees, degree_sums[other].max(1.0));
                        *entry = EdgeCounts { testable: f64::from(expected > 0.0), shared: 0.0, expected };
                    }
                    repeats.iter().for_each(|edge| edge_counts[edge.1 as usize].shared = 1.0);
                    repeats
                        .iter()
                        .for_each(|edge| add_counts(&mut counts[edge.1 as usize * count..], &edge_counts));
                }
            }
            counts
        };
        let mut counts = vec![EdgeCounts::default(); count * count];
        if count > 1 {
            let sums: Vec<_> = copies.par_chunks(PROTEINS_PER_TASK).enumerate().map(count_chunk).collect();
            sums.iter().for_each(|sum| add_counts(&mut counts, sum));
        }
        Self { network_count: count, counts }
    }

    fn counts(&self, network: usize, other: usize) -> EdgeCounts {
        self.counts[network * self.network_count + other]
    }

    /// The agreement weight of the networks `a` and `b`.
    pub fn agreement(&self, a: usize, b: usize, parameters: &Parameters) -> f64 {
        let (forward, backward) = (self.counts(a, b), self.counts(b, a));
        let overlap =
            EdgeOverlap { shared: forward.shared, expected: forward.expected.max(backward.expected) };
        if a == b { 1.0 } else { overlap.agreement(parameters) }
    }

    /// The weight of each network of `group`: the square root of the fraction of its testable edges that the others
    /// confirm, relative to the largest such fraction.
    pub fn reliability(&self, group: &[u32]) -> Vec<f64> {
        let confirmed_fraction = |&network: &u32| {
            let others = group.iter().filter(|&&other| other != network);
            let counts = others.map(|&other| self.counts(network as usize, other as usize));
            let (shared, testable) =
                counts.fold((0.0, 0.0), |sum, counts| (sum.0 + counts.shared, sum.1 + counts.testable));
            (shared + 1.0) / (testable + 1.0)
        };
        let largest = group.iter().map(confirmed_fraction).fold(0.0, f64::max);
        group.iter().map(|network| (confirmed_fraction(network) / largest).sqrt()).collect()
    }
}

/// The connected components of `0..count` under the symmetric relation `is_agreeing`.
pub fn group_by_agreement(count: usize, is_agreeing: impl Fn(usize, usize) -> bool) -> Vec<Vec<u32>> {
    let pairs = (0..count).flat_map(|a| (0..a).map(move |b| (a, b)));
    let edges = pairs.filter(|&(a, b)| is_agreeing(a, b)).map(|(a, b)| (a as u32, b as u32, 1.0));
    components(&[&symmetric(count, edges)])
}

fn add_counts(sums: &mut [EdgeCounts], terms: &[EdgeCounts]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        sum.testable += term.testable;
        sum.shared += term.shared;
        sum.expected += term.expected;
    }
}
