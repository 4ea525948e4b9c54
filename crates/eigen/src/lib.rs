//! Hundreds to thousands of eigenpairs of any symmetric operator.
//!
//! With many eigenpairs, a Krylov solver spends its time keeping vectors orthogonal, not applying the operator.
//! The default solver therefore runs block Lanczos on a Chebyshev polynomial of the operator: additional
//! products keep the basis close to k vectors, and all other work is matrix multiplication.
//!
//! A pair (λ, x) is converged when ‖Mx − λx‖ ≤ tolerance · ‖M‖, measured on the vectors returned. Unless it is
//! given, the tolerance is chosen so that each eigenvalue has six digits, or as many as the precision allows. Small
//! residuals cannot reveal a skipped eigenvalue, so every iterative solver also searches the orthogonal
//! complement of its answer. Results depend on the seed, and never on the number of threads.
//!
//! [`solve`] finds one end of the spectrum from products alone. [`eigenpairs`] also takes stored matrices, a mass
//! matrix and any part of the spectrum, and switches to a sparse factorisation where that is faster.
//!
//! The private modules are layered: `problem` validates and reduces the input, `strategy` chooses the methods,
//! `solvers` holds the algorithms, and `krylov` their building blocks.
//!
//! ```
//! use asmodel_eigen::{End, Operator, Options, solve};
//!
//! /// The Laplacian of a ring.
//! struct Ring(usize);
//!
//! impl Operator<f64> for Ring {
//!     fn order(&self) -> usize {
//!         self.0
//!     }
//!
//!     fn apply(&self, x: &[f64], y: &mut [f64], width: usize) {
//!         let len = x.len();
//!         for i in 0..len {
//!             y[i] = 2.0 * x[i] - x[(i + width) % len] - x[(i + len - width) % len];
//!         }
//!     }
//! }
//!
//! let options = Options { end: End::Smallest, tolerance: 1e-9, ..Options::default() };
//! let pairs = solve(&Ring(1000), 5, &options)?;
//!
//! let second = 2.0 - 2.0 * (std::f64::consts::TAU / 1000.0).cos();
//! assert!(pairs.values[0].abs() < 1e-9);
//! assert!((pairs.values[1] - second).abs() < 1e-9 && (pairs.values[2] - second).abs() < 1e-9);
//! assert_eq!(pairs.vectors.column(1).len(), 1000);
//! # Ok::<(), asmodel_eigen::Error<f64>>(())
//! ```

mod error;
mod krylov;
mod options;
mod problem;
mod result;
mod solve;
mod solvers;
mod strategy;
mod verify;

pub use asmodel_control::Control;
pub use asmodel_kernels::sparse::Step;
pub use asmodel_kernels::{Buffer, Matrix, Operator, Real, Sparse};
pub use asmodel_sparse::CsrView;
pub use error::{Error, InvalidInput};
pub use krylov::density::SpectralDensity;
pub use options::{End, Options, SINGLE_PRECISION_LIMIT, SIX_DIGITS, Solver};
pub use problem::{Multiply, Problem, Symmetric, Which};
pub use result::{Eigenpairs, EigenvalueCount, HistorySample, Phase, Statistics};
pub use solve::{count_eigenvalues, eigenpairs, eigenpairs_in_interval, estimate_density, solve};
pub use strategy::estimate_memory;
pub use verify::{VerificationErrors, verify, verify_problem};
