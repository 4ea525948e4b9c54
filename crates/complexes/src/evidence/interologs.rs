//! Orthologs between species, and the interactions that are transferred through them (interologs).

use asmodel_graph::{Joint, row};
use rayon::prelude::*;

use super::agreement::EdgeOverlap;
use super::merge::MergedNetworks;
use crate::graph::{Graph, Neighbor, merge_duplicates};
use crate::parameters::Parameters;

/// The closest homologs between two merged networks of different species.
pub struct OrthologMap {
    /// The two merged networks, ascending.
    pub networks: [usize; 2],
    /// From each one's proteins to the other's. The weight is 1 between one-to-one orthologs, and lower among
    /// co-orthologs, which would otherwise multiply an interaction.
    pub orthologs: [Graph; 2],
    /// From each one's proteins to those of the other onto which complexes are projected. Empty unless the other has a
    /// proteome.
    pub closest_homologs: [Graph; 2],
    /// The interologs that both networks observe.
    pub overlap: EdgeOverlap,
    /// The agreement weight of the two networks.
    pub agreement: f64,
}

/// The other network of an [`OrthologMap`], as a source of interologs for a target network.
#[derive(Clone, Copy)]
pub struct SourceNetwork<'a> {
    /// The index of the merged network.
    pub index: usize,
    pub agreement: f32,
    to_source: &'a Graph,
    to_target: &'a Graph,
    observed: &'a Graph,
}

/// An ortholog map for each two merged networks of different species, unless neither has an edge or no similarity links them.
pub fn map_orthologs(joint: &Joint, merged: &MergedNetworks, parameters: &Parameters) -> Vec<OrthologMap> {
    let pairs = (0..merged.list.len()).flat_map(|b| (0..b).map(move |a| [a, b]));
    let is_needed = |pair: &[usize; 2]| {
        let [a, b] = pair.map(|index| &merged.list[index]);
        a.species != b.species && (a.has_edges || b.has_edges)
    };
    let pairs: Vec<_> = pairs.filter(is_needed).collect();
    pairs
        .into_par_iter()
        .filter_map(|networks| OrthologMap::new(joint, merged, networks, parameters))
        .collect()
}

impl OrthologMap {
    fn new(
        joint: &Joint,
        merged: &MergedNetworks,
        networks: [usize; 2],
        parameters: &Parameters,
    ) -> Option<Self> {
        // Proteomes come last, and their proteins have the fewest links to search.
        let backward = collect_similarities(joint, merged, networks[1], networks[0]);
        if backward.is_empty() {
            return None;
        }
        let mut orthologs = [backward.transpose(merged.list[networks[0]].copies.len()), backward];
        let best = orthologs.each_ref().map(Graph::max_weights);
        let closest_homologs = [0, 1].map(|side| {
            if !merged.list[networks[1 - side]].has_proteome || !merged.list[networks[side]].has_edges {
                return Graph::default();
            }
            let mut closest = orthologs[side].filter_edges(|u, (v, similarity)| {
                similarity >= parameters.min_projected_similarity * best[side][u as usize]
                    && similarity >= parameters.min_reverse_similarity * best[1 - side][v as usize]
            });
            let counts = closest.map_rows(<[Neighbor]>::len);
            closest.update_weights(|u, (_, similarity)| {
                (counts[u as usize] <= parameters.max_co_orthologs).then_some(similarity)
            });
            closest
        });
        for side in 0..2 {
            orthologs[side].update_weights(|u, (v, similarity)| {
                let best = best[side][u as usize].max(best[1 - side][v as usize]);
                (similarity >= parameters.min_relative_similarity * best).then_some(1.0)
            });
        }
        let counts = orthologs.each_ref().map(|graph| graph.map_rows(<[Neighbor]>::len));
        for side in 0..2 {
            orthologs[side].update_weights(|u, (v, _)| {
                let (forward, backward) = (counts[side][u as usize], counts[1 - side][v as usize]);
                (forward.max(backward) <= parameters.max_co_orthologs)
                    .then(|| 1.0 / ((forward * backward) as f32).sqrt())
            });
        }
        let mut map =
            Self { networks, orthologs, closest_homologs, overlap: EdgeOverlap::default(), agreement: 0.0 };
        let [first, second] = networks.map(|target| {
            let source = map.as_source(merged, target).expect("target is one of the map's networks");
            let list_interologs =
                |node| source.iter_interologs(node).map(|(other, factor, _)| (other, factor));
            EdgeOverlap::count(&merged.list[target].observed, list_interologs)
        });
        map.overlap = EdgeOverlap { shared: first.shared, expected: first.expected.max(second.expected) };
        map.agreement = map.overlap.agreement(parameters);
        Some(map)
    }

    /// The other network, if the merged network `target` is one of the two.
    pub fn as_source<'a>(&'a self, merged: &'a MergedNetworks, target: usize) -> Option<SourceNetwork<'a>> {
        let side = self.networks.iter().position(|&network| network == target)?;
        let index = self.networks[1 - side];
        Some(SourceNetwork {
            index,
            agreement: self.agreement as f32,
            to_source: &self.orthologs[side],
            to_target: &self.orthologs[1 - side],
            observed: &merged.list[index].observed,
        })
    }
}

/// The largest similarity from each protein of the merged network `from` to each of the merged network `to`.
fn collect_similarities(joint: &Joint, merged: &MergedNetworks, from: usize, to: usize) -> Graph {
    Graph::from_fn(merged.list[from].copies.len(), |protein| {
        let mut neighbors = Vec::new();
        for &node in &merged.list[from].copies[protein as usize] {
            let (others, values) = row(joint.similarity(), node as usize);
            for &network in &merged.list[to].indexed_networks {
                let nodes = &joint.networks()[network].nodes;
                let [start, end] =
                    [nodes.start, nodes.end].map(|bound| others.partition_point(|&v| (v as usize) < bound));
                let to_neighbor =
                    |entry: usize| (merged.local_indices[others[entry] as usize], values[entry] as f32);
                neighbors.extend((start..end).map(to_neighbor));
            }
        }
        merge_duplicates(neighbors, f32::max)
    })
}

impl SourceNetwork<'_> {
    /// The interologs of the target's `node`: each neighbor, the product of the two ortholog weights, and the weight of
    /// the source's interaction.
    fn iter_interologs(&self, node: u32) -> impl Iterator<Item = (u32, f32, f32)> {
        self.to_source.row(node).iter().flat_map(move |&(x, forward)| {
            self.observed.row(x).iter().flat_map(move |&(y, weight)| {
                let others = self.to_target.row(y).iter().filter(move |neighbor| neighbor.0 != node);
                others.map(move |&(other, backward)| (other, forward * backward, weight))
            })
        })
    }

    /// The heaviest interaction between orthologs of `u` and `v`: its endpoints, and its weight as an interolog.
    pub fn find_source_edge(&self, (u, v): (u32, u32)) -> Option<((u32, u32), f32)> {
        let edges = self.to_source.row(u).iter().flat_map(|&(x, first)| {
            self.to_source
                .row(v)
                .iter()
                .filter_map(move |&(y, second)| Some(((x, y), first * second * self.observed.weight(x, y)?)))
        });
        edges.max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

/// The sum of the `observed` interactions and the interologs from `sources` between proteins that have any. The other
/// proteins have no embedding, and join complexes by transfer.
pub fn add_interologs(observed: &Graph, sources: &[SourceNetwork]) -> Graph {
    Graph::from_fn(observed.order(), |node| {
        let mut neighbors = Vec::new();
        for source in sources.iter().filter(|_| observed.degree(node) > 0) {
            let interologs =
                source.iter_interologs(node).filter(|interolog| observed.degree(interolog.0) > 0);
            neighbors.extend(
                interologs.map(|(other, factor, weight)| (other, factor * weight * source.agreement)),
            );
        }
        // Repeats are sorted by weight, so both endpoints of an edge add the same terms in the same order.
        neighbors
            .sort_unstable_by_key(|&(other, weight)| u64::from(other) << 32 | u64::from(weight.to_bits()));
        neighbors.extend_from_slice(observed.row(node));
        merge_duplicates(neighbors, |sum, weight| sum + weight)
    })
}
