//! Nested dissection (George 1973) with multilevel vertex separators (Karypis & Kumar 1998).
//!
//! The bisection is feral-metis'. Its own recursion is serial, and quadratic in the number of components.

use asmodel_sparse::{Csr, from_rows, row};
use feral_metis::MetisOptions;
use feral_metis::internals::coarsen::coarsen;
use feral_metis::internals::fm_refine::{refine_bisection, refine_separator_fm};
use feral_metis::internals::graph::Graph;
use feral_metis::internals::initial_partition::{PART_A, PART_B, initial_bisect_ggp};
use feral_metis::internals::rng::SplitMix;
use feral_metis::internals::separator::construct_separator;

use super::ordering::{get_pattern, order_by_minimum_degree};

/// Subgraphs of up to this many nodes are ordered by minimum degree.
const MAX_LEAF_ORDER: usize = 300;
/// Bounds the recursion on graphs without balanced separators.
const MAX_DEPTH: usize = 24;
/// Initial bisections of the coarsest graph, of which the best is kept.
const INITIAL_TRIALS: usize = 3;
/// Fiduccia-Mattheyses passes at each level.
const REFINEMENT_PASSES: u32 = 4;

/// The elimination order of the symmetric `graph`, whose diagonal is ignored.
pub(super) fn dissect(graph: &Csr<u32>) -> Option<Vec<u32>> {
    let rows = (0..graph.rows()).map(|node| {
        let neighbors = row(graph.view(), node).0.iter().filter(move |&&other| other as usize != node);
        neighbors.map(|&other| (other, ()))
    });
    order_subgraph(&from_rows(graph.rows(), rows, |(), ()| ()), 0)
}

fn order_subgraph(graph: &Csr<()>, depth: usize) -> Option<Vec<u32>> {
    let order_leaf = || Some(order_by_minimum_degree(get_pattern(graph.view()))?.0);
    if graph.rows() <= MAX_LEAF_ORDER || depth == MAX_DEPTH {
        return order_leaf();
    }
    let labels = find_separator(graph);
    let (mut parts, mut local_indices) = ([const { Vec::new() }; 3], Vec::with_capacity(labels.len()));
    for (node, &label) in (0u32..).zip(&labels) {
        local_indices.push(parts[usize::from(label)].len() as u32);
        parts[usize::from(label)].push(node);
    }
    if parts[..2].iter().any(Vec::is_empty) {
        return order_leaf();
    }
    let order_part = |label: u8| {
        let nodes = &parts[usize::from(label)];
        let rows = nodes.iter().map(|&node| {
            let neighbors = row(graph.view(), node as usize).0.iter().map(|&other| other as usize);
            neighbors.filter(|&other| labels[other] == label).map(|other| (local_indices[other], ()))
        });
        let permutation = order_subgraph(&from_rows(nodes.len(), rows, |(), ()| ()), depth + 1)?;
        Some(permutation.into_iter().map(|index| nodes[index as usize]))
    };
    let (first, second) = rayon::join(|| order_part(PART_A), || order_part(PART_B));
    Some(first?.chain(second?).chain(parts[2].iter().copied()).collect())
}

/// Labels each node [`PART_A`], [`PART_B`], or 2 for the separator.
fn find_separator(graph: &Csr<()>) -> Vec<u8> {
    let (row_offsets, columns) = get_pattern(graph.view());
    let finest = Graph {
        nvtxs: graph.rows() as i32,
        xadj: bytemuck::cast_slice(row_offsets).to_vec(),
        adjncy: bytemuck::cast_slice(columns).to_vec(),
        vwgt: vec![1; graph.rows()],
        adjwgt: vec![1; columns.len()],
    };
    let (options, mut rng) = (MetisOptions::default(), SplitMix::new(1));
    let levels = coarsen(&finest, &options, &mut rng, &mut Default::default());
    let graph_at = |level: usize| level.checked_sub(1).map_or(&finest, |index| &levels[index].graph);
    let coarsest = graph_at(levels.len());
    let trials = (0..INITIAL_TRIALS).map(|_| {
        let mut labels = initial_bisect_ggp(coarsest, &mut rng, graph.rows() as i64 / 2);
        (refine_bisection(coarsest, &mut labels, options.max_imbalance, REFINEMENT_PASSES), labels)
    });
    let (_, mut labels) = trials.min().expect("INITIAL_TRIALS is positive");
    construct_separator(coarsest, &mut labels);
    for level in (0..=levels.len()).rev() {
        if let Some(coarser) = levels.get(level) {
            labels = coarser.cmap.iter().map(|&node| labels[node as usize]).collect();
        }
        refine_separator_fm(graph_at(level), &mut labels, options.max_imbalance, REFINEMENT_PASSES);
    }
    labels
}
