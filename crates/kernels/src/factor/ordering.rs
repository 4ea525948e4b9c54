//! Approximate minimum degree ordering (Amestoy, Davis & Duff 1996), by faer.

use std::sync::Arc;

use asmodel_sparse::{Csr, CsrView, from_triplets};
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::sparse::SymbolicSparseColMatRef;
use faer::sparse::linalg::amd;

/// The row offsets and column indices of a square matrix.
pub(super) type Pattern<'a> = (&'a [u32], &'a [u32]);

pub(super) fn get_pattern<T>(matrix: CsrView<'_, T>) -> Pattern<'_> {
    let (row_offsets, columns, _) = matrix.into_raw_storage();
    (row_offsets, columns)
}

/// A minimum degree elimination order, with upper bounds on the cost of a factor.
pub struct Ordering {
    /// The row that is eliminated at each step.
    pub(super) permutation: Vec<u32>,
    /// Both triangles of the matrix. Each value is the index of the entry in the lower triangle.
    pub(super) graph: Arc<Csr<u32>>,
    /// The number of entries in the lower triangle.
    pub(super) lower_entry_count: usize,
    /// About the number of entries of L.
    pub entries: f64,
    /// About the number of multiplications in a factorisation.
    pub work: f64,
}

impl Ordering {
    /// The ordering of the symmetric matrix with the lower triangle `lower`, unless 32-bit indices overflow.
    pub fn new<T>(lower: CsrView<T>) -> Option<Self> {
        let (lower_entry_count, pattern) = (lower.nnz(), get_pattern(lower));
        i32::try_from(2 * lower_entry_count).ok()?;
        let (ordered, graph) = rayon::join(|| order_by_minimum_degree(pattern), || mirror_triangle(pattern));
        let (permutation, count) = ordered?;
        let (entries, work) = (count.n_div + permutation.len() as f64, count.n_mult_subs_ldl);
        Some(Self { permutation, graph: Arc::new(graph), lower_entry_count, entries, work })
    }
}

/// The row that is eliminated at each step, and the operation counts of the factorisation.
pub(super) fn order_by_minimum_degree((row_offsets, columns): Pattern) -> Option<(Vec<u32>, amd::FlopCount)> {
    let order = row_offsets.len() - 1;
    let pattern = SymbolicSparseColMatRef::new_checked(order, order, row_offsets, None, columns);
    let (mut permutation, mut inverse) = (vec![0; order], vec![0; order]);
    let mut memory = MemBuffer::try_new(amd::order_scratch::<u32>(order, columns.len())).ok()?;
    let stack = MemStack::new(&mut memory);
    let count = amd::order(&mut permutation, &mut inverse, pattern, Default::default(), stack).ok()?;
    Some((permutation, count))
}

fn mirror_triangle((row_offsets, columns): Pattern) -> Csr<u32> {
    let entries = (0..).zip(row_offsets.array_windows()).flat_map(|(row, &[start, end])| {
        (start..end).map(move |index| (row, columns[index as usize], index))
    });
    let mirrored = entries
        .flat_map(|(i, j, index)| [(i, j, index), (j, i, index)].into_iter().take(1 + usize::from(i != j)));
    from_triplets(row_offsets.len() - 1, mirrored, |index, _| index)
}
