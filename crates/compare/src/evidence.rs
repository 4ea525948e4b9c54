//! The interactions that the source side has inside a complex, and those that the target side has of the same proteins.

use std::cmp::Reverse;

use asmodel_graph::edges;

use crate::side::Side;

/// The number of covariates of the probability that the target detects an interaction.
pub(crate) const FEATURE_COUNT: usize = 5;

/// One of the two directions of a comparison: which interactions of `source` does `target` have?
pub(crate) struct Direction<'a> {
    source: Side<'a>,
    target: Side<'a>,
    /// The weights of `source`, ascending.
    weights: Vec<f64>,
    /// The mean of ln(1 + target degree) - ln(1 + source degree), over the proteins that both detected.
    ln_degree_ratio: f64,
}

/// An interaction of the source that the target could have detected.
#[derive(Clone)]
pub(crate) struct Interaction {
    /// Indices into [`Evidence::proteins`].
    pub endpoints: [usize; 2],
    /// The protein whose purification it came from. Without baits, the endpoint of higher degree in the complex.
    pub bait: u32,
    pub features: [f64; FEATURE_COUNT],
    /// Whether the target has it too.
    pub is_recaptured: bool,
}

/// A complex in one direction.
#[derive(Clone)]
pub(crate) struct Evidence {
    /// The members that the source detected.
    pub proteins: Vec<u32>,
    /// The source's testable interactions among the members that it lists, sorted by bait.
    pub interactions: Vec<Interaction>,
    /// The target's interactions among all `proteins`, whether or not the source has them.
    pub target_edges: Vec<[usize; 2]>,
    /// The number of the source's interactions with an endpoint that the target did not measure.
    pub unmeasured_count: usize,
    /// The number of its other interactions whose baits the target did not try.
    pub untried_count: usize,
}

impl Evidence {
    /// The two proteins of `interaction`, ascending.
    pub fn get_proteins(&self, interaction: &Interaction) -> [u32; 2] {
        let [u, v] = interaction.endpoints;
        [self.proteins[u.min(v)], self.proteins[u.max(v)]]
    }
}

impl<'a> Direction<'a> {
    pub fn new(source: Side<'a>, target: Side<'a>) -> Self {
        let mut weights: Vec<f64> = edges(source.interactions).map(|(.., weight)| weight).collect();
        weights.sort_unstable_by(f64::total_cmp);
        let ln_degree = |side: Side, protein| (side.get_partners(protein).len() as f64).ln_1p();
        let ln_ratios: Vec<f64> = (0..source.interactions.rows() as u32)
            .filter(|&protein| source.is_detected(protein) && target.is_detected(protein))
            .map(|protein| ln_degree(target, protein) - ln_degree(source, protein))
            .collect();
        let ln_degree_ratio = ln_ratios.iter().sum::<f64>() / ln_ratios.len().max(1) as f64;
        Self { source, target, weights, ln_degree_ratio }
    }

    fn is_measured(&self, u: u32, v: u32) -> bool {
        self.target.is_measured(u) && self.target.is_measured(v)
    }

    /// Whether the target tried the baits behind the source's interaction of `u` and `v`: each endpoint that is a bait,
    /// and more than half of all baits that can account for it.
    fn is_tried(&self, u: u32, v: u32) -> bool {
        let Self { source, target, .. } = self;
        if target.baits.is_none() {
            return true;
        } else if source.baits.is_none() {
            return target.is_bait(u) || target.is_bait(v);
        }
        let surplus: isize =
            source.find_source_baits(u, v).map(|bait| if target.is_bait(bait) { 1 } else { -1 }).sum();
        surplus > 0
            && [u, v].into_iter().all(|endpoint| target.is_bait(endpoint) || !source.is_bait(endpoint))
    }

    /// The number of the source's testable interactions, and the number of those that the target has.
    pub fn count_recaptured(&self) -> (usize, usize) {
        let testable = edges(self.source.interactions)
            .filter(|&(u, v, _)| self.is_measured(u, v) && self.is_tried(u, v));
        testable.fold((0, 0), |(total, recaptured), (u, v, _)| {
            (total + 1, recaptured + usize::from(self.target.has_interaction(u, v)))
        })
    }

    /// The fraction of the source's interactions that weigh less than `weight`, counting ties as half.
    fn compute_quantile(&self, weight: f64) -> f64 {
        let below = self.weights.partition_point(|&other| other < weight);
        let through = self.weights.partition_point(|&other| other <= weight);
        (below + through) as f64 / (2 * self.weights.len()) as f64
    }

    /// ln(1 + the number of partners outside `members`) of `protein` in the target, and its excess over the source's.
    ///
    /// Only external partners count, so a loss inside the complex does not lower its own expectation. For the same
    /// reason a protein that was measured but not detected gets the mean ratio: its absence is what is tested.
    fn compute_depth(&self, protein: u32, members: &[u32]) -> (f64, f64) {
        let [source, target] = [self.source, self.target].map(|side| {
            let partners = side.get_partners(protein).iter();
            (partners.filter(|partner| members.binary_search(partner).is_err()).count() as f64).ln_1p()
        });
        let target =
            if self.target.is_detected(protein) { target } else { (source + self.ln_degree_ratio).max(0.0) };
        (target, target - source)
    }

    /// The evidence on a complex with these `members`, of which the source lists `listed`.
    pub fn collect_evidence(&self, members: &[u32], listed: &[u32]) -> Evidence {
        let proteins: Vec<u32> =
            members.iter().copied().filter(|&protein| self.source.is_detected(protein)).collect();
        let [mut source_edges, target_edges] =
            [self.source, self.target].map(|side| side.list_internal_edges(&proteins));
        source_edges.retain(|(endpoints, _)| {
            endpoints.iter().all(|&index| listed.binary_search(&proteins[index]).is_ok())
        });
        let listed_count = source_edges.len();
        source_edges.retain(|&([u, v], _)| self.is_measured(proteins[u], proteins[v]));
        let measured_count = source_edges.len();
        let mut degrees = vec![0usize; proteins.len()];
        source_edges.iter().flat_map(|(endpoints, _)| endpoints).for_each(|&index| degrees[index] += 1);
        source_edges.retain(|&([u, v], _)| self.is_tried(proteins[u], proteins[v]));

        let depths: Vec<_> = proteins.iter().map(|&protein| self.compute_depth(protein, members)).collect();
        let make_interaction = |&(mut endpoints, weight): &([usize; 2], f64)| {
            endpoints.sort_by_key(|&index| {
                Reverse((degrees[index], self.source.get_partners(proteins[index]).len()))
            });
            let [u, v] = endpoints;
            Interaction {
                endpoints,
                bait: self.source.find_source_baits(proteins[u], proteins[v]).next().unwrap_or(proteins[u]),
                features: [
                    self.compute_quantile(weight),
                    (degrees[v] as f64).ln(),
                    depths[u].0.max(depths[v].0),
                    depths[u].1.min(depths[v].1),
                    depths[u].1.max(depths[v].1),
                ],
                is_recaptured: self.target.has_interaction(proteins[u], proteins[v]),
            }
        };
        let mut interactions: Vec<_> = source_edges.iter().map(make_interaction).collect();
        interactions.sort_by_key(|interaction| interaction.bait);
        Evidence {
            unmeasured_count: listed_count - measured_count,
            untried_count: measured_count - interactions.len(),
            interactions,
            target_edges: target_edges.into_iter().map(|(endpoints, _)| endpoints).collect(),
            proteins,
        }
    }
}
