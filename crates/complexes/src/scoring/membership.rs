//! The hub subunits of a complex, and the role and support of each member.

use crate::candidates::Candidate;
use crate::evidence::affinity::Affinities;
use crate::logistic;
use crate::parameters::Parameters;
use crate::result::{Role, Subunit};

/// The members of `candidate` and its hub subunits, ascending.
///
/// A subunit of high degree has low affinities, so no candidate includes it, although it is adjacent to nearly every
/// member. If such nodes outnumber the members, the set is part of a dense region, and none is added.
pub fn add_hub_subunits(affinities: &Affinities, candidate: &Candidate, parameters: &Parameters) -> Vec<u32> {
    let (members, graph) = (&candidate.members, &affinities.all);
    let mut by_degree = members.clone();
    by_degree.sort_by_key(|&node| graph.degree(node));
    let min_degree = parameters.hub_degree_ratio * graph.degree(by_degree[members.len() / 2]) as f32;
    let min_edges = ((parameters.hub_adjacent_fraction * members.len() as f32).ceil() as usize)
        .max(parameters.hub_min_edges);
    // By the pigeonhole principle, a node with `min_edges` edges to members is adjacent to one of these.
    let probes = &by_degree[..(members.len() + 1).saturating_sub(min_edges)];
    let neighbors = probes.iter().flat_map(|&node| graph.row(node)).map(|neighbor| neighbor.0);
    let mut hubs: Vec<u32> = neighbors.filter(|&node| graph.degree(node) as f32 >= min_degree).collect();
    hubs.sort_unstable();
    hubs.dedup();
    hubs.retain(|node| {
        let (degree, weighted_degree) = compute_internal_degrees(affinities, members, *node);
        let min_weighted_degree =
            parameters.hub_relative_affinity * candidate.mean_affinity() * members.len() as f32;
        degree >= min_edges && weighted_degree >= min_weighted_degree && !members.contains(node)
    });
    if hubs.len() > members.len() {
        hubs.clear();
    }
    hubs.extend(members);
    hubs.sort_unstable();
    hubs
}

/// The role and support of each of `members`.
pub fn describe_subunits(affinities: &Affinities, members: &[u32], parameters: &Parameters) -> Vec<Subunit> {
    let degrees: Vec<_> =
        members.iter().map(|&node| compute_internal_degrees(affinities, members, node)).collect();
    let mean =
        |field: fn(&(usize, f32)) -> f32| degrees.iter().map(field).sum::<f32>() / members.len() as f32;
    let (mean_degree, mean_weighted_degree) = (mean(|entry| entry.0 as f32), mean(|entry| entry.1));
    let [intercept, by_fraction, by_weight] = parameters.support;
    let describe_subunit = |&(degree, weighted_degree): &(usize, f32)| {
        let (degree, relative_weight) = (degree as f32, weighted_degree / mean_weighted_degree);
        let is_core = (degree / mean_degree * relative_weight).sqrt() >= parameters.min_core_degree;
        let adjacent_fraction = degree / (members.len() - 1) as f32;
        Subunit {
            role: if is_core { Role::Core } else { Role::Attachment },
            support: logistic(
                intercept + by_fraction * adjacent_fraction.ln() + by_weight * relative_weight.ln(),
            ),
        }
    };
    degrees.iter().map(describe_subunit).collect()
}

/// The number of edges from `node` to `members`, and the sum of their affinities.
fn compute_internal_degrees(affinities: &Affinities, members: &[u32], node: u32) -> (usize, f32) {
    let weights = members.iter().filter_map(|&member| affinities.all.weight(node, member));
    weights.fold((0, 0.0), |(count, sum), affinity| (count + 1, sum + affinity))
}
