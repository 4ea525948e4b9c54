//! Sparse symmetric factorisations, P K Pᵀ = L D Lᵀ, by the multifrontal method (Duff & Reid 1983).
//!
//! There are three steps, each more expensive than the last: an [`Ordering`] predicts the cost of the factor, a
//! [`Structure`] serves every matrix with one pattern, and a [`Factor`] holds the values. Independent subtrees, and
//! the column blocks of large fronts, run in parallel. Both are fixed by the pattern, never by the thread count.

mod branch;
mod dissection;
mod elimination_tree;
mod front;
mod multifrontal;
mod ordering;
mod substitute;
mod symbolic;

use std::sync::Arc;

use self::multifrontal::Output;
pub use self::ordering::Ordering;
pub use self::substitute::Part;
use self::symbolic::{Assembly, Layout};
use crate::Buffer;

/// The sparsity pattern of L, and the index maps that assemble it.
pub struct Structure {
    layout: Arc<Layout>,
    assembly: Assembly,
}

impl Structure {
    /// The structure for the matrix of `ordering`, unless L is too large for 32-bit indices.
    ///
    /// Nested dissection replaces `ordering` if the predicted work repays computing it, and it gives less work.
    pub fn new(ordering: &Ordering) -> Option<Self> {
        let (layout, assembly) = symbolic::analyze(ordering)?;
        Some(Self { layout: Arc::new(layout), assembly })
    }

    /// The number of stored values of L.
    pub fn value_count(&self) -> usize {
        self.layout.supernodes.last().map_or(0, |node| node.values().end)
    }

    /// Factors the matrix whose lower triangle has these `entries`, in CSR order, unless a pivot is zero.
    ///
    /// Pivots are chosen within supernodes only, so the factor of an indefinite matrix may have lost digits.
    pub fn factor(&self, entries: &[f64]) -> Option<Factor> {
        let order = self.layout.sources.len();
        let (mut rows, mut values) = (self.assembly.rows.clone(), Buffer::zeros(self.value_count()));
        let (mut diagonal, mut below) = (vec![0.0; order], vec![0.0; order]);
        let output =
            Output { values: &mut values, rows: &mut rows, diagonal: &mut diagonal, below: &mut below };
        let negatives = multifrontal::factor(&self.layout, &self.assembly, entries, Some(output))?;
        Some(Factor { layout: self.layout.clone(), rows, values, diagonal, below, negatives })
    }

    /// [`Factor::negatives`] of [`Self::factor`], without the time and memory of storing L.
    pub fn count_negatives(&self, entries: &[f64]) -> Option<usize> {
        multifrontal::factor(&self.layout, &self.assembly, entries, None)
    }
}

/// The factors of one matrix K.
pub struct Factor {
    layout: Arc<Layout>,
    /// The rows of each supernode, its own in pivot order.
    rows: Vec<u32>,
    values: Buffer<f64>,
    /// The diagonal of D⁻¹, and its subdiagonal.
    diagonal: Vec<f64>,
    below: Vec<f64>,
    negatives: usize,
}

impl Factor {
    /// The number of negative eigenvalues of K, by Sylvester's law of inertia.
    pub fn negatives(&self) -> usize {
        self.negatives
    }
}
