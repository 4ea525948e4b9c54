//! Candidate sets and their statistics. These use no embedding, so the null model can compute them in a random graph.

mod cores;
mod linkage;

use asmodel_control::{Cancelled, Control};
use asmodel_sparse::{connected_components, from_triplets, row};
use rayon::prelude::*;

use crate::evidence::affinity::Affinities;
use crate::graph::{MIN_ROWS_PER_TASK, NodeSet, with_node_set};
use crate::options::{Ingredient, Options};
use crate::parameters::Parameters;
use crate::{MIN_MEMBERS, count_pairs};

/// A set of proteins of one merged network.
#[derive(Clone)]
pub struct Candidate {
    /// Ascending.
    pub members: Vec<u32>,
    /// Whether it is a subtree of the dendrogram, and not only a core.
    pub is_subtree: bool,
    /// The number of member pairs with evidence.
    pub edge_count: usize,
    /// The sum of their evidence.
    pub internal_evidence: f32,
    /// The sum of their affinities.
    pub internal_affinity: f32,
    /// The sum of the members' weighted degrees in the affinities.
    pub volume: f32,
    /// The geometric over the arithmetic mean of the members' internal weighted degrees. Low when a few members have
    /// most of the internal edge weight.
    pub evenness: f32,
}

impl Candidate {
    /// The candidate of `set`, unless `set` has no cycle, as any sparse graph has many subtrees, or is two sets that
    /// share one member.
    fn new(affinities: &Affinities, set: NodeSet, is_subtree: bool) -> Option<Self> {
        let (size, mut internal_evidence, mut internal_affinity) = (set.members.len(), 0.0, 0.0);
        let (mut internal_degrees, mut edges) = (vec![0.0; size], Vec::new());
        affinities.all.visit_internal_edges(set, |node, position| {
            let (other, affinity) = affinities.all.row(node)[position];
            internal_evidence += affinities.evidence.row(node)[position].1;
            internal_affinity += affinity;
            let endpoints = [node, other].map(|endpoint| set.position(endpoint));
            endpoints.iter().for_each(|&endpoint| internal_degrees[endpoint] += affinity);
            edges.push(endpoints);
        });
        let geometric_mean = (internal_degrees.into_iter().map(f32::ln).sum::<f32>() / size as f32).exp();
        (edges.len() >= size && !has_articulation_point(size, &edges)).then(|| Self {
            members: set.members.to_vec(),
            is_subtree,
            edge_count: edges.len(),
            internal_evidence,
            internal_affinity,
            volume: set.members.iter().map(|&node| affinities.affinity_degrees[node as usize]).sum(),
            evenness: geometric_mean * size as f32 / (2.0 * internal_affinity),
        })
    }

    /// The mean affinity over all member pairs.
    pub fn mean_affinity(&self) -> f32 {
        self.internal_affinity / count_pairs(self.members.len())
    }

    /// The fraction of `volume` that is internal, with `pseudocount` more external affinity for each member.
    pub fn isolation(&self, pseudocount: f32) -> f32 {
        2.0 * self.internal_affinity / (self.volume + pseudocount * self.members.len() as f32)
    }

    /// Whether it is a large quasi-clique that is nearly disconnected from the rest of `order` proteins.
    ///
    /// Such a set can hold most of a network's edges and outscore all others, so it is excluded from the rewiring and
    /// from the reference level of the threshold.
    pub fn is_isolated_quasi_clique(&self, order: usize, parameters: &Parameters) -> bool {
        let size = self.members.len();
        (parameters.large_size..=order / 2).contains(&size)
            && self.edge_count as f32 >= parameters.quasi_clique_density * count_pairs(size)
            && self.isolation(0.0) >= parameters.quasi_clique_density
    }

    /// The statistic that is compared with the null model. It grows with the size, as large dense sets are rarely random.
    pub fn test_statistic(&self, parameters: &Parameters) -> f32 {
        let size = self.members.len();
        self.mean_affinity() * self.internal_evidence / count_pairs(size)
            * self.isolation(parameters.external_pseudocount)
            * (size - 2) as f32
    }
}

/// Whether removing the node of highest degree splits the graph of `edges` on `0..size` into two or more components of
/// at least [`MIN_MEMBERS`] nodes.
fn has_articulation_point(size: usize, edges: &[[usize; 2]]) -> bool {
    if size <= 2 * MIN_MEMBERS {
        return false;
    }
    let mut degrees = vec![0; size];
    edges.iter().flatten().for_each(|&endpoint| degrees[endpoint] += 1);
    // Two nodes whose degrees sum to more than `size` have a common neighbor besides the removed node.
    if degrees.iter().all(|&degree| 2 * degree > size) {
        return false;
    }
    let hub = (0..size).max_by_key(|&node| degrees[node]).expect("a candidate has members");
    let remaining = edges.iter().filter(|endpoints| !endpoints.contains(&hub));
    let graph = from_triplets(
        size,
        remaining.flat_map(|&[u, v]| [(u as u32, v as u32, ()), (v as u32, u as u32, ())]),
        |_, _| (),
    );
    let components = connected_components(size, |node| row(graph.view(), node).0.iter().copied());
    components.iter().filter(|component| component.len() >= MIN_MEMBERS).count() > 1
}

/// The distinct cores and subtrees of `affinities`.
pub fn generate_candidates(
    affinities: &Affinities,
    options: &Options,
    control: &Control,
) -> Result<Vec<Candidate>, Cancelled> {
    let (subtrees, cores) = rayon::join(
        || linkage::list_subtrees(&affinities.strong),
        || match options.is_enabled(Ingredient::Cores) {
            true => cores::grow_cores(&affinities.strong, &options.parameters, control),
            false => Vec::new(),
        },
    );
    control.check()?;
    let tag = |sets: Vec<Vec<u32>>, is_core: bool| sets.into_iter().map(move |members| (members, is_core));
    let mut sets: Vec<_> = tag(subtrees, false).chain(tag(cores, true)).collect();
    sets.par_sort_unstable();
    sets.dedup_by(|next, kept| next.0 == kept.0);
    let measure_set = |positions: &mut Vec<u8>, (members, is_core): (Vec<u32>, bool)| {
        control.check().ok()?;
        with_node_set(positions, &members, |set| Candidate::new(affinities, set, !is_core))
    };
    let sets = sets.into_par_iter().with_min_len(MIN_ROWS_PER_TASK);
    let candidates = sets.map_init(|| vec![0; affinities.all.order()], measure_set).flatten().collect();
    control.check().map(|()| candidates)
}
