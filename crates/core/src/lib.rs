//! Modules, complexes and conserved sets of protein interaction networks: data in, result out.
//!
//! Nothing here reads a file or prints. A [`Joint`] graph, a [`Config`] and a [`Control`] go into [`cluster`], and
//! one [`Clustering`] comes out, with its statistics and warnings as data. Every front end makes this one call.
//!
//! ```
//! use asmodel_core::{Config, Control, Joint, cluster};
//!
//! // Four cliques of six proteins, each joined to the next by one interaction.
//! let cliques = (0..24).flat_map(|u| (u / 6 * 6..u).map(move |v| (u, v)));
//! let pairs = cliques.chain([(5, 6), (11, 12), (17, 18)]);
//! let edges = pairs.map(|(u, v)| (format!("P{u}"), format!("P{v}"), 1.0));
//! let joint = Joint::builder().network("screen", edges)?.build()?;
//!
//! let result = cluster(joint, &Config::default(), &Control::default())?;
//!
//! assert_eq!(result.complexes.len(), 4);
//! for complex in &result.complexes {
//!     let names: Vec<_> = complex.members.iter().map(|&protein| result.label(protein)).collect();
//!     println!("{} (score {:.2})", names.join(" "), complex.score);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assemble;
mod clock;
mod config;
mod error;
mod evaluate;
pub mod flow;
mod memory;
mod method;
mod result;
mod solve;
pub mod spectral;
pub mod sweep;
mod warning;

pub use asmodel_complexes::{Ingredient, Options as ComplexOptions};
pub use asmodel_control::{Cancelled, Control, Progress};
pub use asmodel_evaluation::{Annotations, Curated, Reference};
pub use asmodel_graph::Joint;
pub use asmodel_options::{Count, Inflation, MemoryBudget, SignificanceLevel, available_memory};

pub use clock::Clock;
pub use config::{Config, SolverOptions};
pub use error::Error;
pub use evaluate::{MAX_Q, evaluate as describe};
pub use memory::Shortage;
pub use method::Method;
pub use result::*;
pub use warning::Warning;

/// Finds the modules, complexes and conserved sets of `joint`, and describes them by any curated knowledge.
///
/// The result depends on the graph, the configuration and the seed, and not on the number of threads.
pub fn cluster(mut joint: Joint, config: &Config, control: &Control) -> Result<Clustering, Error> {
    config.check(&joint)?;
    joint.round_weights();
    let solution = solve::solve(&joint, config, control)?;
    // Only the search needs them, and a result does not store them.
    joint.set_paralogs(None);
    let mut result = assemble::assemble(joint, solution);
    evaluate::evaluate(&mut result, &config.curated, control)?;
    let is_annotated = |curated: &Curated| curated.reference.is_some() || curated.annotations.is_some();
    result.inherit_family_names(|network| config.curated.get(network).is_some_and(is_annotated));
    result.statistics.seconds.lap("evaluate");
    Ok(result)
}
