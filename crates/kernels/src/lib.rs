//! Threaded, vectorised dense and sparse products, from one source for `f32` and `f64`.
//!
//! Work is cut into pieces by the shape of the problem alone, and partial sums are added in a fixed order. So
//! every result has the same bits whatever the size of the rayon pool.

mod band;
mod buffer;
pub mod dense;
pub mod factor;
mod floats;
mod inverse_iteration;
mod map_cache;
mod operator;
mod precompiled;
mod qr;
mod real;
pub mod simd;
pub mod sparse;
mod symmetric_eigen;
mod thin;

pub use buffer::{Buffer, Matrix};
pub use map_cache::clear_buffer_cache;
pub use operator::{Operator, Sparse};
pub use precompiled::pick;
pub use real::{Decomposition, NoConvergence, Real};
pub use symmetric_eigen::tridiagonal_eigen;
