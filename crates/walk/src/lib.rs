//! The random walk of Wang & Qian (2014), which alternates between interactions and similarity.
//!
//! With A the interactions, S the similarities, X̄ = X + I and P_X the matrix X with each row divided by its sum,
//! the walk is P = ½ (P_A P_S̄ + P_S P_Ā). A protein without a homologue takes the first product alone.
//!
//! Neither P nor its symmetric form M is ever stored: a hub with d neighbours and h homologues would give them
//! d · h entries. Each is applied as two sparse sweeps, from a walk's start to its middle node and on to its end.

mod elimination;
mod groups;
mod joint;
mod reversible;
mod stationary;
mod symmetric;
mod transition;
mod traps;

pub use joint::JointWalk;
pub use reversible::Reversible;
pub use stationary::{Error, Unsettled};
pub use symmetric::Symmetric;
pub use transition::Transition;
