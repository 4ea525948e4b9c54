//! Estimates of the memory that each phase needs, and their check against the budget.

use asmodel_evaluation::Curated;
use asmodel_graph::Joint;
use asmodel_options::available_memory;

/// The program itself, its threads' stacks and what the allocator keeps for them.
const BASE_BYTES: u64 = 28_000_000;
/// The packing buffers and other scratch of an eigensolve or a flow.
pub(crate) const SCRATCH_BYTES: u64 = 12_000_000;
/// A node's names and its places in lists.
const NODE_BYTES: u64 = 256;
/// A stored entry of a sparse matrix.
const ENTRY_BYTES: u64 = 12;

/// A term of an ontology, with its names and links, and what reading it left with the allocator.
const TERM_BYTES: u64 = 800;
/// A protein's term, among the direct and the propagated ones.
const ANNOTATION_BYTES: u64 = 16;
/// The same in the tests of its clusters, and in the rows of those that are significant.
const TEST_BYTES: u64 = 64;

/// A phase that needs more memory than it may take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{phase} needs about {} MB of memory, but {}", needed.div_ceil(1_000_000),
    if *is_budget {
        format!("the budget is {} MB", available / 1_000_000)
    } else {
        format!("only {} MB are free; under a memory budget it can run with less", available / 1_000_000)
    }
)]
pub struct Shortage {
    /// What needs it.
    pub phase: &'static str,
    /// The bytes needed by the whole process.
    pub needed: u64,
    /// The bytes that it may take.
    pub available: u64,
    /// Whether that is a budget, rather than what is free.
    pub is_budget: bool,
}

/// The bytes that the process holds through all phases, for a graph of this `order` with so many stored `entries`.
pub(crate) fn baseline(order: usize, entries: usize) -> u64 {
    BASE_BYTES + NODE_BYTES * order as u64 + ENTRY_BYTES * entries as u64
}

/// The [`baseline`] of `joint`.
pub(crate) fn held_for(joint: &Joint) -> u64 {
    baseline(joint.order(), joint.interactions().nnz() + joint.similarity().nnz())
}

/// The part of that which is the graph's.
pub(crate) fn graph_bytes(joint: &Joint) -> u64 {
    held_for(joint) - BASE_BYTES
}

/// The bytes that `curated` holds through all phases, and those that evaluating clusters by it takes.
pub(crate) fn for_curated(curated: &[Curated]) -> (u64, u64) {
    let sizes = || curated.iter().filter_map(|curated| Some(curated.annotations.as_ref()?.size()));
    // The networks share one ontology.
    let terms = sizes().map(|(terms, _)| terms as u64).max().unwrap_or(0);
    let annotations: u64 = sizes().map(|(_, annotations)| annotations as u64).sum();
    (TERM_BYTES * terms + ANNOTATION_BYTES * annotations, TEST_BYTES * annotations)
}

/// Checks that `phase` can take `extra` bytes beside the `held` ones, within `budget` or else within what is free.
pub(crate) fn require(
    phase: &'static str,
    held: u64,
    extra: u64,
    budget: Option<u64>,
) -> Result<(), Shortage> {
    let (needed, available) =
        (held + extra, budget.unwrap_or_else(|| available_memory().saturating_add(held)));
    if needed <= available {
        Ok(())
    } else {
        Err(Shortage { phase, needed, available, is_budget: budget.is_some() })
    }
}
