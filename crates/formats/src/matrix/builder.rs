//! A symmetric or Hermitian matrix, assembled from its entries.

use asmodel_sparse::{Csr, from_rows, from_triplets, row};

/// The largest order read. One eigenvector of this length takes 400 MB.
pub const MAX_ORDER: usize = 50_000_000;
/// The largest number of entries read, which take 50 GB to sort.
pub const MAX_ENTRIES: usize = 1_000_000_000;
/// An entry may differ from its transpose by this fraction, as when it was computed in single precision.
const MAX_ASYMMETRY: f64 = 1e-6;

/// A matrix with both triangles stored.
#[derive(Debug, PartialEq)]
pub struct Matrix {
    /// The entries. If `is_complex`, each entry a + b i is the real block [[a, −b], [b, a]].
    pub entries: Csr,
    /// Whether `entries` is the real form of a complex matrix.
    pub is_complex: bool,
}

impl Matrix {
    /// The number of rows, each complex one counted once.
    pub fn order(&self) -> usize {
        self.entries.rows() / (1 + usize::from(self.is_complex))
    }

    /// Converts a real matrix to a complex one.
    pub fn make_complex(&mut self) {
        if self.is_complex {
            return;
        }
        let rows = (0..2 * self.order()).map(|index| {
            let (columns, values) = row(self.entries.view(), index / 2);
            columns.iter().zip(values).map(move |(&column, &value)| (2 * column + index as u32 % 2, value))
        });
        *self = Self { entries: from_rows(2 * self.order(), rows, |sum, term| sum + term), is_complex: true };
    }
}

/// Collects entries in any order. Duplicates are added.
pub(crate) struct MatrixBuilder {
    order: usize,
    is_complex: bool,
    triplets: Vec<(u32, u32, f64)>,
}

impl MatrixBuilder {
    /// A builder for about `entry_count` entries, if the shape is square and within the limits.
    pub fn new([rows, columns]: [usize; 2], entry_count: usize, is_complex: bool) -> Result<Self, String> {
        let blocks = 1 + usize::from(is_complex);
        if rows != columns {
            Err(format!("the matrix is {rows} by {columns}, not square"))
        } else if rows == 0 {
            Err("the matrix is empty".into())
        } else if rows > MAX_ORDER / blocks || entry_count > MAX_ENTRIES / (blocks * blocks) {
            Err(format!("the matrix is over the limit of {MAX_ORDER} rows or {MAX_ENTRIES} entries"))
        } else {
            Ok(Self { order: blocks * rows, is_complex, triplets: Vec::new() })
        }
    }

    /// Adds the entry with this real and imaginary part. The indices must be below the order.
    pub fn push(&mut self, row: usize, column: usize, [real, imaginary]: [f64; 2]) {
        let (i, j) = (row as u32, column as u32);
        if self.is_complex {
            let block = [(0, 0, real), (0, 1, -imaginary), (1, 0, imaginary), (1, 1, real)];
            let nonzero = block.into_iter().filter(|entry| entry.2 != 0.0);
            self.triplets.extend(nonzero.map(|(row, column, value)| (2 * i + row, 2 * j + column, value)));
        } else if real != 0.0 {
            self.triplets.push((i, j, real));
        }
    }

    /// The mean of the matrix and its conjugate transpose, if they differ only by rounding.
    pub fn finish(self) -> Result<Matrix, String> {
        let Self { order, is_complex, triplets } = self;
        let entries = from_triplets(order, triplets.iter().copied(), |sum, term| sum + term);
        drop(triplets);
        let transpose = entries.transpose_view().to_other_storage();
        if transpose == entries {
            return Ok(Matrix { entries, is_complex });
        }
        // Rounding errors scale with an entry's own row and column, or with a typical row, but not with the largest.
        let row_maximum = |index| {
            row(entries.view(), index).1.iter().fold(0.0, |largest, value: &f64| value.abs().max(largest))
        };
        let maxima: Vec<f64> = (0..order).map(row_maximum).collect();
        let median = *maxima.clone().select_nth_unstable_by(order / 2, f64::total_cmp).1;
        for (&value, (i, j)) in &entries {
            let (i, j) = (i as usize, j as usize);
            let other = transpose.get(i, j).copied().unwrap_or(0.0);
            let rounding = 100.0 * f64::EPSILON * maxima[i].min(maxima[j]).max(median);
            if (value - other).abs() > MAX_ASYMMETRY * value.abs() + rounding {
                let [i, j] = [i, j].map(|index| index / (1 + usize::from(is_complex)) + 1);
                return Err(match is_complex {
                    true => format!(
                        "the matrix is not Hermitian: entry ({i}, {j}) is not the conjugate of ({j}, {i})"
                    ),
                    false => format!(
                        "the matrix is not symmetric: entry ({i}, {j}) is {value:?} but ({j}, {i}) is {other:?}"
                    ),
                });
            }
        }
        Ok(Matrix {
            entries: sprs::binop::csmat_binop(entries.view(), transpose.view(), |a, b| a.midpoint(*b)),
            is_complex,
        })
    }
}
