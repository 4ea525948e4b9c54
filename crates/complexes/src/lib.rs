//! Ranked, overlapping protein complexes from a joint graph and its walk.
//!
//! A partition assigns every protein, so most modules are not complexes. [`find_complexes`] instead runs these stages:
//!
//! | module | stage |
//! |---|---|
//! | `evidence` | merges the networks of each species, adds interologs, and computes edge affinities |
//! | `candidates` | grows dense cores, and takes the subtrees of an average-linkage dendrogram |
//! | `null_model` | repeats that search in random graphs, to estimate false discovery rates |
//! | `scoring` | scores the candidates and their members, and applies the thresholds |
//! | `filters` | removes redundant sets, and nests subcomplexes under their parents |
//! | `transfer` | projects the complexes of other species onto a proteome, and merges them with its own |
//! | `conservation` | matches the complexes of different species into conserved sets and families |
//!
//! Every number that affects the result is a field of [`Parameters`]. `docs/complexes.md` gives the formulas.

mod assembly;
mod candidate_set;
mod candidates;
mod conservation;
mod evidence;
mod filters;
mod graph;
mod module_count;
mod null_model;
mod options;
mod paralogs;
mod parameters;
pub mod result;
mod scoring;
mod search;
mod transfer;

pub use asmodel_options::{NonNegative, PositiveFraction};
pub use assembly::sort_by_frequency;
pub use evidence::embedding::{CosineFn, Walk};
pub use evidence::identity::find_representatives;
pub use module_count::{ModuleCount, choose_k};
pub use options::{Ingredient, Options};
pub use parameters::Parameters;
pub use search::{Search, SearchResult, estimate_memory, find_complexes};

/// Two proteins are an interaction, which the network already lists.
const MIN_MEMBERS: usize = 3;
/// The largest complexes in CORUM, the spliceosomes, have about 140 subunits. The limit bounds the work per protein.
const MAX_MEMBERS: usize = 150;

/// The number of unordered pairs among `size` proteins.
fn count_pairs(size: usize) -> f32 {
    (size * (size - 1) / 2) as f32
}

/// The probability that has the given `log_odds`.
fn logistic(log_odds: f32) -> f64 {
    1.0 / (1.0 + f64::from(-log_odds).exp())
}
