//! The storage of networks and hit tables, whose arrays can be part of a mapped file.

use asmodel_sparse::Csr;
use rayon::slice::ParallelSliceMut;

use crate::array::{Array, Strings};

/// The indices of `names`, sorted by name, and the rank of each index below `count`.
pub(crate) fn rank_names<'a>(
    names: impl Iterator<Item = (usize, &'a str)>,
    count: usize,
) -> (Vec<usize>, Vec<u32>) {
    // The first eight bytes decide nearly every comparison without a pointer dereference.
    let prefix =
        |name: &str| u64::from_be_bytes(std::array::from_fn(|i| *name.as_bytes().get(i).unwrap_or(&0)));
    let mut keyed: Vec<_> = names.map(|(index, name)| (prefix(name), name, index)).collect();
    keyed.par_sort_unstable();
    let mut ranks = vec![0; count];
    for (rank, &(.., index)) in (0..).zip(&keyed) {
        ranks[index] = rank;
    }
    (keyed.into_iter().map(|(.., index)| index).collect(), ranks)
}

/// The arrays of a square CSR matrix, with a name for each row.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NamedMatrix {
    pub names: Strings,
    pub row_offsets: Array<u32>,
    pub columns: Array<u32>,
    /// Empty if every value is 1.
    pub values: Array<f64>,
}

impl NamedMatrix {
    pub fn new(names: Strings, matrix: Csr) -> Self {
        let (row_offsets, columns, values) = matrix.into_raw_storage();
        let [row_offsets, columns] = [row_offsets, columns].map(Array::Owned);
        Self { names, row_offsets, columns, values: Array::Owned(values) }
    }

    pub fn order(&self) -> usize {
        self.row_offsets.len() - 1
    }

    /// Each row's index and columns.
    pub fn rows(&self) -> impl Iterator<Item = (usize, &[u32])> {
        let columns = &*self.columns;
        self.row_offsets
            .array_windows()
            .map(|&[start, end]| &columns[start as usize..end as usize])
            .enumerate()
    }

    /// Every `(row, column, value)`, in ascending order.
    pub fn entries(&self) -> impl Iterator<Item = (u32, u32, f64)> {
        let (columns, values) = (&*self.columns, &*self.values);
        (0..).zip(self.row_offsets.array_windows()).flat_map(move |(row, &[start, end])| {
            (start as usize..end as usize)
                .map(move |index| (row, columns[index], values.get(index).copied().unwrap_or(1.0)))
        })
    }
}
