//! Protein networks, the similarities between them, and their packed file.

mod adjacency;
mod array;
mod hits;
mod joint;
pub mod limits;
mod lookup;
mod named_matrix;
mod network;
pub mod packed;
mod provenance;
pub mod spelling;

pub use adjacency::{Adjacency, components, edges, restrict, row, symmetric};
pub use hits::{Hits, Scale};
pub use joint::{BuildError, Builder, Fault, Invalid, Joint, MIN_WEIGHT, Member, block_diagonal};
pub use lookup::{Lookup, Match, Tier};
pub use network::{Network, Protein};
pub use provenance::Provenance;
