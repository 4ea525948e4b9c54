//! The building blocks that the iterative solvers share.

pub mod accuracy;
pub mod completeness;
pub mod context;
pub mod decomposition;
pub mod density;
pub mod filter;
pub mod inner_product;
pub mod orthonormal;
pub mod projection;
pub mod recurrence;
pub mod sketch;
pub mod vector;
