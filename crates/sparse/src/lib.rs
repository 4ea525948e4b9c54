//! The sparse matrix type that crosses crate boundaries, its builder, and breadth-first search.
//!
//! The types are sprs', so a caller's own sprs matrix is passed without a copy. Each row ascends by column and has no
//! duplicates. The kernels repack a matrix into layouts of their own, which stay private to them.

mod build;
mod traversal;

pub use build::{from_rows, from_triplets};
pub use traversal::{Traversal, connected_components};

/// A CSR matrix with 32-bit indices.
pub type Csr<T = f64> = sprs::CsMatI<T, u32>;

/// A borrowed [`Csr`]. `CsrView::try_new` validates three borrowed arrays.
pub type CsrView<'a, T = f64> = sprs::CsMatViewI<'a, T, u32>;

/// The column indices of row `index`, in ascending order, and their values.
#[inline]
pub fn row<T>(matrix: CsrView<'_, T>, index: usize) -> (&[u32], &[T]) {
    let range = matrix.indptr().outer_inds_sz(index);
    let (_, columns, values) = matrix.into_raw_storage();
    (&columns[range.clone()], &values[range])
}
