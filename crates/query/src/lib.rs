//! The complexes of a result that a list of genes hits.
//!
//! Each complex is tested by the hypergeometric distribution against the proteins of its own species, or against a
//! given background, and the p-values are corrected by Benjamini and Hochberg's method. Every name of the list is
//! accounted for, since a silently dropped name is the usual fault of such tools. A score for every gene gets a
//! rank test instead, through [`Finder::rank_complexes`].
//!
//! ```
//! use asmodel_core::{Config, Control, Joint, cluster};
//! use asmodel_query::Finder;
//!
//! let cliques = (0..24).flat_map(|u| (u / 6 * 6..u).map(move |v| (u, v)));
//! let edges = cliques.chain([(5, 6), (11, 12), (17, 18)]).map(|(u, v)| (format!("P{u}"), format!("P{v}"), 1.0));
//! let joint = Joint::builder().network("screen", edges)?.build()?;
//! let result = cluster(joint, &Config::default(), &Control::default())?;
//!
//! let finder = Finder::new(&result);
//! let answer = finder.query(&finder.split("p0, P1, P2, P3, nobody"), None)?;
//!
//! assert_eq!((answer.complexes[0].hits.len(), answer.complexes[0].others.len()), (4, 2));
//! assert!(answer.complexes[0].ln_q < 0.05f64.ln());
//! assert_eq!(answer.list.unknown, ["nobody"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod enrichment;
mod error;
mod finder;
mod groups;
mod ranked;

pub use enrichment::{Answer, Background, Hit};
pub use error::Error;
pub use finder::{Finder, Resolved};
pub use ranked::{ProteinScores, Ranking, Shift};
