//! Random networks with the degrees of a given one.

use asmodel_control::{Cancelled, Control};
use hashbrown::HashSet;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::graph::Graph;

/// The number of attempted swaps, clamped to between 1 and [`MAX_SWAPS_PER_EDGE`] per edge. Unswapped edges make the
/// random graph more like the original, which is conservative.
const SWAP_COUNT: usize = 200_000;
const MAX_SWAPS_PER_EDGE: usize = 10;
/// An edge is asymmetric if the degrees of its endpoints differ by this factor.
const ASYMMETRIC_DEGREE_RATIO: u32 = 4;

/// Randomizes `graph` by double edge swaps. No swap creates a self-loop or a duplicate, so every degree is preserved.
///
/// If most edges are asymmetric, as from baits to preys, each protein also keeps its number of higher-degree neighbors.
/// Edges between baits then do not become more frequent.
pub fn rewire_edges(graph: &Graph, seed: u64, control: &Control) -> Result<Graph, Cancelled> {
    // Names sort subunits together, so proteins of equal degree are ordered by a hash of their index.
    let keys = (0..graph.order() as u32).scan(0u32, |index, node| {
        *index += u32::from(!graph.row(node).is_empty());
        Some((graph.row(node).len() as u32, index.wrapping_mul(0x9E37_79B9)))
    });
    let ranks: Vec<(u32, u32)> = keys.collect();
    let rank = |node: u32| ranks[node as usize];
    let mut edges = Vec::with_capacity(graph.edge_count());
    for u in 0..graph.order() as u32 {
        edges.extend(
            graph
                .row(u)
                .iter()
                .filter(|neighbor| rank(neighbor.0) < rank(u))
                .map(|&(v, weight)| (u, v, weight)),
        );
    }
    let is_asymmetric = |&&(u, v, _): &&(u32, u32, f32)| rank(u).0 >= ASYMMETRIC_DEGREE_RATIO * rank(v).0;
    let has_baits = 2 * edges.iter().filter(is_asymmetric).count() > edges.len();
    let is_allowed = |u: u32, v: u32| if has_baits { rank(v) < rank(u) } else { u != v };
    let key = |u: u32, v: u32| u64::from(u.min(v)) << 32 | u64::from(u.max(v));
    let mut edge_keys: HashSet<u64> = edges.iter().map(|&(u, v, _)| key(u, v)).collect();
    let (mut random, count) = (Xoshiro256PlusPlus::seed_from_u64(seed), edges.len());
    for current in (0..count).cycle().take(SWAP_COUNT.clamp(count, MAX_SWAPS_PER_EDGE * count)) {
        control.check()?;
        let other = random.random_range(0..count);
        if !has_baits && random.random() {
            (edges[other].0, edges[other].1) = (edges[other].1, edges[other].0);
        }
        let ((u, v, _), (x, y, _)) = (edges[current], edges[other]);
        if is_allowed(u, y)
            && is_allowed(x, v)
            && !edge_keys.contains(&key(u, y))
            && !edge_keys.contains(&key(x, v))
        {
            edge_keys.remove(&key(u, v));
            edge_keys.remove(&key(x, y));
            edge_keys.extend([key(u, y), key(x, v)]);
            (edges[current].1, edges[other].1) = (y, v);
        }
    }
    drop(edge_keys);
    Ok(Graph::from_edges(graph, edges))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn degrees_are_preserved_and_preys_stay_nonadjacent() {
        let preys = |bait: u32| (0..20).map(move |prey| 10 + (7 * bait + prey) % 60);
        let graph = Graph::from_fn(70, |node| match node {
            ..10 => crate::graph::merge_duplicates(preys(node).map(|prey| (prey, 1.0)).collect(), f32::max),
            _ => {
                (0..10).filter(|&bait| preys(bait).any(|prey| prey == node)).map(|bait| (bait, 1.0)).collect()
            }
        });
        let copy = rewire_edges(&graph, 0, &Control::default()).unwrap();
        assert_ne!(copy, graph);
        for node in 0..70 {
            assert_eq!(copy.row(node).len(), graph.row(node).len());
            assert!(copy.row(node).is_sorted_by(|a, b| a.0 < b.0));
            assert!(copy.row(node).iter().all(|neighbor| (neighbor.0 < 10) != (node < 10)));
        }
    }
}
