//! The search on planted and arbitrary networks, with the real walk.

mod map;
mod null_model;
mod planted;
mod properties;
mod transfer;

use std::ops::Range;

use asmodel_complexes::{Options, SearchResult, Walk, choose_k};
use asmodel_control::Cancelled;
use asmodel_core::spectral::embed;
use asmodel_graph::{Joint, Member, Protein, symmetric};

type Edges = Vec<(u32, u32, f64)>;

/// Networks of the given sizes. Proteins are numbered across all of them.
fn build_joint(sizes: &[usize], interactions: Edges, links: Edges) -> Joint {
    let (mut order, mut networks) = (0, Vec::new());
    for (species, size) in sizes.iter().enumerate() {
        networks.push(Member { nodes: order..order + size, species, ..Member::default() });
        order += size;
    }
    let proteins = (0..order).map(|node| Protein::named(format!("{node:06}"))).collect();
    Joint::new(networks, proteins, symmetric(order, interactions), symmetric(order, links)).unwrap()
}

fn compute_cosines(joint: &Joint, pairs: &[(u32, u32)]) -> Vec<f32> {
    if pairs.is_empty() {
        return Vec::new();
    }
    let k = choose_k(joint).k;
    embed(joint.interactions(), joint.similarity(), k, &Default::default(), &Default::default())
        .unwrap()
        .cosines(k, pairs)
}

fn run_search(joint: &Joint, options: &Options) -> SearchResult {
    let mut walk = |subgraph: Option<&Joint>, pairs: &[(u32, u32)]| {
        Ok(compute_cosines(subgraph.unwrap_or(joint), pairs))
    };
    asmodel_complexes::find_complexes::<Cancelled>(
        joint,
        options,
        Walk::Embedding(&mut walk),
        &Default::default(),
    )
    .unwrap()
}

fn build_clique(nodes: Range<u32>) -> Edges {
    nodes.clone().flat_map(|u| (u + 1..nodes.end).map(move |v| (u, v, 1.0))).collect()
}

/// One network of the proteins that `edges` name, in their order.
fn build_network(edges: Edges) -> Joint {
    let edges: Edges = edges.into_iter().filter(|edge| edge.0 != edge.1).collect();
    let mut nodes: Vec<u32> = edges.iter().flat_map(|edge| [edge.0, edge.1]).collect();
    nodes.sort_unstable();
    nodes.dedup();
    let index = |node| nodes.binary_search(&node).unwrap() as u32;
    build_joint(
        &[nodes.len()],
        edges.iter().map(|&(u, v, weight)| (index(u), index(v), weight)).collect(),
        vec![],
    )
}

fn compute_overlap_score(a: &[u32], b: &[u32]) -> f64 {
    a.iter().filter(|node| b.contains(node)).count().pow(2) as f64 / (a.len() * b.len()) as f64
}

fn list_members(result: &SearchResult, network: usize) -> Vec<Vec<u32>> {
    result.views[network].iter().map(|view| view.members.clone()).collect()
}
