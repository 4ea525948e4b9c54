//! Merges the networks of one species that agree into one graph over the union of their proteins.

use std::hash::BuildHasher;

use asmodel_graph::{Joint, row};
use foldhash::quality::FixedState;
use rayon::prelude::*;

use super::agreement::{AgreementTable, group_by_agreement};
use super::identity::find_representatives;
use crate::graph::{Graph, map_nodes, merge_duplicates};
use crate::options::{Ingredient, Options};
use crate::parameters::Parameters;

/// Networks that are searched as one. Their proteins are indexed by name, so the order of the networks has no effect.
pub struct MergedNetwork {
    /// The index of the first network of their species.
    pub species: usize,
    /// Their indices, ascending.
    pub networks: Vec<usize>,
    /// Those that repeat no earlier one. Only these count, in the sum and in the walk.
    pub distinct_networks: Vec<usize>,
    /// The weight of each of `networks`.
    pub reliability: Vec<f64>,
    /// The networks whose proteins it has: `networks` or, if the species has a proteome, all of the species' networks.
    pub indexed_networks: Vec<usize>,
    pub has_proteome: bool,
    pub has_edges: bool,
    /// Each protein's nodes in the joint graph, ascending.
    pub copies: Vec<Vec<u32>>,
    /// The weighted sum of their interactions.
    pub observed: Graph,
}

/// All merged networks, and the position of each node of the joint graph in them.
pub struct MergedNetworks {
    /// In the order of their first networks.
    pub list: Vec<MergedNetwork>,
    /// For each node, the same protein's node in the first network of its species that has it.
    pub representatives: Vec<u32>,
    /// Each node's protein index in its merged network.
    pub local_indices: Vec<u32>,
    /// The agreement weight of each two networks. Between species it is 0 until [`Self::set_agreement`].
    pub agreement: Vec<Vec<f64>>,
}

impl MergedNetworks {
    pub fn new(joint: &Joint, options: &Options) -> Self {
        let count = joint.networks().len();
        let mut merged = Self {
            list: Vec::new(),
            representatives: find_representatives(joint),
            local_indices: vec![0; joint.order()],
            agreement: vec![vec![0.0; count]; count],
        };
        let species_of = |network: usize| joint.networks()[network].species;
        let mut networks = Vec::from_iter(0..count);
        networks.sort_by_key(|&network| species_of(network));
        for conspecific in networks.chunk_by(|&a, &b| species_of(a) == species_of(b)) {
            merged.add_species(joint, conspecific, options);
        }
        merged.list.sort_by_key(|network| network.networks[0]);
        merged
    }

    /// The representative node, in the joint graph, of `protein` of the merged network `index`.
    pub fn to_node(&self, index: usize, protein: u32) -> u32 {
        self.representatives[self.list[index].copies[protein as usize][0] as usize]
    }

    /// Sets the agreement between every network of one of the two merged networks and every network of the other.
    pub fn set_agreement(&mut self, indices: [usize; 2], agreement: f64) {
        let [first, second] = indices.map(|index| &self.list[index].networks);
        for (&a, &b) in first.iter().flat_map(|a| second.iter().map(move |b| (a, b))) {
            (self.agreement[a][b], self.agreement[b][a]) = (agreement, agreement);
        }
    }

    fn add_species(&mut self, joint: &Joint, conspecific: &[usize], options: &Options) {
        let copies = self.index_proteins(joint, conspecific);
        let table = AgreementTable::new(joint, conspecific, &copies, &self.local_indices);
        let agreement = |a: usize, b: usize| table.agreement(a, b, &options.parameters);
        for (a, &network) in conspecific.iter().enumerate() {
            for (b, &other) in conspecific.iter().enumerate() {
                self.agreement[network][other] = agreement(a, b);
            }
        }
        let has_proteome = conspecific.iter().any(|&network| joint.networks()[network].has_proteome);
        let originals = self.find_originals(joint, conspecific);
        let is_merging = options.is_enabled(Ingredient::Borrowing);
        for group in group_by_agreement(conspecific.len(), |a, b| is_merging && agreement(a, b) > 0.0) {
            let networks: Vec<usize> = group.iter().map(|&index| conspecific[index as usize]).collect();
            let indexed_networks = if has_proteome { conspecific.to_vec() } else { networks.clone() };
            let copies = self.index_proteins(joint, &indexed_networks);
            let original_of =
                |&index: &u32| Some(originals[index as usize]).filter(|x| group.contains(x)).unwrap_or(index);
            let distinct: Vec<u32> =
                group.iter().copied().filter(|index| original_of(index) == *index).collect();
            let distinct_networks: Vec<usize> =
                distinct.iter().map(|&index| conspecific[index as usize]).collect();
            let weights = table.reliability(&distinct);
            let observed = self.sum_interactions(joint, &distinct_networks, &weights, &copies, options);
            let reliability = group
                .iter()
                .map(|index| weights[distinct.partition_point(|&x| x < original_of(index))])
                .collect();
            let species = joint.networks()[conspecific[0]].species;
            let has_edges = !observed.is_empty();
            self.list.push(MergedNetwork {
                species,
                networks,
                distinct_networks,
                reliability,
                indexed_networks,
                has_proteome,
                has_edges,
                copies,
                observed,
            });
        }
    }

    /// For each of `networks`, the position of the first that has the same edges with the same weights.
    fn find_originals(&self, joint: &Joint, networks: &[usize]) -> Vec<u32> {
        let hash_edges = |&network: &usize| {
            let hash_row = |node: usize| {
                let (others, weights) = row(joint.interactions(), node);
                let edges = others.iter().zip(weights).map(move |(&other, weight)| {
                    (self.local_indices[node], self.local_indices[other as usize], weight.to_bits())
                });
                edges.map(|edge| FixedState::default().hash_one(edge))
            };
            joint.networks()[network].nodes.clone().flat_map(hash_row).fold(0, u64::wrapping_add)
        };
        let hashes: Vec<u64> = networks.par_iter().map(hash_edges).collect();
        hashes.iter().filter_map(|hash| Some(hashes.iter().position(|other| other == hash)? as u32)).collect()
    }

    /// Indexes the proteins of `networks` by name, and returns the nodes of each.
    fn index_proteins(&mut self, joint: &Joint, networks: &[usize]) -> Vec<Vec<u32>> {
        let ranges = networks.iter().flat_map(|&network| joint.networks()[network].nodes.clone());
        let mut nodes: Vec<u32> = ranges.map(|node| node as u32).collect();
        let representative = |node: u32| self.representatives[node as usize];
        nodes.sort_by_key(|&node| representative(node));
        let mut copies: Vec<Vec<u32>> =
            nodes.chunk_by(|&u, &v| representative(u) == representative(v)).map(Vec::from).collect();
        copies.sort_by_key(|nodes| joint.name(nodes[0] as usize));
        for (index, nodes) in (0..).zip(&copies) {
            nodes.iter().for_each(|&node| self.local_indices[node as usize] = index);
        }
        copies
    }

    /// Sums the interactions of `networks`, each in units of its own median weight.
    fn sum_interactions(
        &self,
        joint: &Joint,
        networks: &[usize],
        reliability: &[f64],
        copies: &[Vec<u32>],
        options: &Options,
    ) -> Graph {
        let parameters = &options.parameters;
        let exponent = if options.is_enabled(Ingredient::Weights) { parameters.weight_exponent } else { 0.0 };
        let limit = if networks.len() > 1 { parameters.max_merged_weight } else { parameters.max_weight };
        let compute_unit = |&network: &usize| {
            let nodes = &joint.networks()[network].nodes;
            let min_weight = compute_background_limit(joint, network, parameters);
            let weights = |node: u32| {
                row(joint.interactions(), nodes.start + node as usize)
                    .1
                    .iter()
                    .copied()
                    .filter(|&x| x >= min_weight)
                    .collect()
            };
            (compute_median_weight(nodes.len(), weights), min_weight)
        };
        let (units, min_weights): (Vec<f64>, Vec<f64>) = networks.par_iter().map(compute_unit).unzip();
        let mut sums = Graph::from_fn(copies.len(), |protein| {
            let mut neighbors = Vec::new();
            for &node in &copies[protein as usize] {
                let Ok(index) = networks.binary_search(&joint.network_of(node as usize)) else { continue };
                let (others, weights) = row(joint.interactions(), node as usize);
                let edges = others.iter().zip(weights).filter(|edge| *edge.1 >= min_weights[index]);
                neighbors.extend(edges.map(|(&other, weight)| {
                    let clamped = ((weight / units[index]) as f32).powf(exponent).clamp(1.0 / limit, limit);
                    (self.local_indices[other as usize], reliability[index] as f32 * clamped)
                }));
            }
            merge_duplicates(neighbors, |sum, weight| sum + weight)
        });
        if networks.len() > 1 {
            let weights = |node: u32| sums.row(node).iter().map(|neighbor| f64::from(neighbor.1)).collect();
            let unit = compute_median_weight(sums.order(), weights);
            sums.update_weights(|_, (_, sum)| Some(sum * parameters.merged_median_weight / unit as f32));
        }
        sums
    }
}

/// The median, over those of `order` proteins that have any `weights`, of each one's median weight. One large complex
/// has many edges but few proteins, and so cannot shift it.
fn compute_median_weight(order: usize, weights: impl Fn(u32) -> Vec<f64> + Sync + Send) -> f64 {
    let medians = map_nodes(order, || (), |(), node| compute_median(weights(node)));
    compute_median(medians.into_iter().flatten().collect()).unwrap_or(1.0)
}

/// The weight below which a pair of `network` is no interaction. It is 0 unless nearly every pair has a weight, as from a
/// classifier. The typical pair then shows what the absence of an interaction scores.
fn compute_background_limit(joint: &Joint, network: usize, parameters: &Parameters) -> f64 {
    /// The standard deviation of a normal distribution over its median absolute deviation.
    const MAD_FACTOR: f64 = 1.4826;
    let rows = joint.networks()[network].nodes.clone().map(|node| row(joint.interactions(), node).1);
    let (order, degree_sum) =
        rows.clone().filter(|row| !row.is_empty()).fold((0, 0), |sum, row| (sum.0 + 1, sum.1 + row.len()));
    if order < parameters.large_size
        || (degree_sum as f32) < parameters.quasi_clique_density * (order * (order - 1)) as f32
    {
        return 0.0;
    }
    let median = compute_median(rows.clone().flatten().copied().collect()).unwrap_or(0.0);
    let deviation =
        compute_median(rows.flatten().map(|weight| (weight - median).abs()).collect()).unwrap_or(0.0);
    median + parameters.min_weight_z_score * MAD_FACTOR * deviation
}

fn compute_median(mut values: Vec<f64>) -> Option<f64> {
    let middle = values.len() / 2;
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(middle, f64::total_cmp).1)
}
