//! Which complexes differ between two conditions of one species.
//!
//! Each side is clustered alone, so neither can fill the other's gaps. A complex of one side is then tested on the
//! other, which had no part in choosing it. The other side misses some interactions of every complex, more so if it is
//! the shallower, and often all of one protein's at once. How often is learnt from the two networks themselves, and a
//! complex has changed if it lacks far more than that. An interaction that the other side did not look for, because
//! it did not measure a protein or try a bait, is no evidence either way.
//!
//! ```
//! use asmodel_compare::{Options, Status, compare};
//! use asmodel_core::{Control, Joint};
//!
//! // Twenty cliques of six on a ring. After treatment the first clique is gone, but its proteins are still seen.
//! let cliques = || (0..120).flat_map(|u| (u / 6 * 6..u).map(move |v| (u, v)));
//! let ring = || (0..120).map(|u| (u, (u + 37) % 120));
//! let named = |(u, v)| (format!("P{u}"), format!("P{v}"), 1.0);
//! let joint = Joint::builder()
//!     .network("control", cliques().chain(ring()).map(named))?
//!     .network("treated", cliques().filter(|&(u, _)| u >= 6).chain(ring()).map(named))?
//!     .same_species(["control", "treated"])?
//!     .build()?;
//!
//! let comparison = compare(joint, &Options::default(), &Control::default())?;
//!
//! assert_eq!(comparison.changes[0].status, Status::Specific(0));
//! assert!(comparison.changes[1..].iter().all(|change| change.status == Status::Shared));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod candidates;
mod changes;
mod comparison;
mod distribution;
mod evidence;
mod loss;
mod null_model;
mod side;
mod verdict;

pub use changes::find_changes;
pub use comparison::{Comparison, Coverage, Error, Options, compare};
pub use side::Side;
pub use verdict::{Change, Depth, Reason, Status};
