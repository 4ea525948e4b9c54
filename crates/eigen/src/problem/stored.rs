//! A matrix with explicit entries.

use asmodel_kernels::{Buffer, Operator, Real, Sparse};
use asmodel_sparse::{Csr, CsrView};
use rayon::iter::Either;
use rayon::prelude::*;

use super::dense_operator::DenseOperator;
use super::row_summary::RowSummary;
use crate::error::Failure;
use crate::{InvalidInput, Options, Solver, Symmetric};

/// A sparse matrix with more than this fraction of its entries is multiplied faster as a dense one.
const MIN_DENSE_FILL: f64 = 0.4;
/// Bytes per entry extracted from an operator: the entry, its copy for products, and its copy in the pencil.
const ENTRY_BYTES: u64 = 48;

enum Entries<'a> {
    Sparse(CsrView<'a>),
    /// Extracted from an operator.
    Owned(Csr),
    Dense(&'a [f64]),
    DenseF32(&'a [f32]),
}

/// A symmetric matrix divided by a power of two that brings its largest row near 1, so that squares fit `f32`.
pub(crate) struct StoredMatrix<'a> {
    entries: Entries<'a>,
    pub order: usize,
    /// The divisor.
    pub scale: f64,
    pub summary: RowSummary,
    pub bounds: RowBounds,
}

/// Bounds that one pass over the rows gives.
#[derive(Clone, Copy)]
pub(crate) struct RowBounds {
    /// Gershgorin's bounds.
    pub spectrum: [f64; 2],
    /// The smallest and largest entries of the diagonal.
    pub diagonal: [f64; 2],
    /// The smallest and largest sums of magnitudes in a row that is not empty.
    pub row_norms: [f64; 2],
    /// The median sum of off-diagonal magnitudes, among the rows that have any.
    pub median_radius: f64,
}

impl<'a> StoredMatrix<'a> {
    /// The matrix called `name`, which comes with its entries.
    pub fn new<T: Real>(matrix: Symmetric<'a, T>, name: &'static str) -> Result<Self, InvalidInput> {
        let order = matrix.order();
        let entries = match matrix {
            Symmetric::Sparse(matrix) if matrix.cols() == order => Entries::Sparse(matrix),
            Symmetric::Sparse(matrix) => {
                return Err(InvalidInput::Shape { rows: order, columns: matrix.cols() });
            }
            Symmetric::Dense(entries) if entries.len() == order * order => Entries::Dense(entries),
            Symmetric::DenseF32(entries) if entries.len() == order * order => Entries::DenseF32(entries),
            Symmetric::DenseF32(entries) => return Err(InvalidInput::DenseLength(entries.len())),
            Symmetric::Dense(entries) => return Err(InvalidInput::DenseLength(entries.len())),
            _ => unreachable!("operators go to `from_operator`"),
        };
        Self::from_entries(entries, order, name, T::EPSILON)
    }

    /// Reads the entries of `operator` from its products with the unit vectors.
    pub fn from_operator<T: Real>(
        operator: &dyn Operator<T>,
        name: &'static str,
        options: &Options<T>,
    ) -> Result<Self, Failure> {
        const WIDTH: usize = 16;
        let (order, budget) = (operator.order(), options.memory_limit());
        let [mut unit_vectors, mut products] = [(); 2].map(|()| Buffer::<T>::zeros(order * WIDTH));
        let (mut row_offsets, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
        for first in (0..order).step_by(WIDTH) {
            options.control.map_or(Ok(()), |control| control.check().map_err(|_| Failure::Cancelled))?;
            let ones = (first..order.min(first + WIDTH)).map(|row| row * WIDTH + row - first);
            ones.clone().for_each(|index| unit_vectors[index] = T::of(1.0));
            operator.apply(&unit_vectors, &mut products, WIDTH);
            ones.clone().for_each(|index| unit_vectors[index] = T::ZERO);
            let mut rows: [Vec<(u32, f64)>; WIDTH] = Default::default();
            for (index, entry) in products.iter().enumerate().filter(|(_, entry)| **entry != T::ZERO) {
                rows[index % WIDTH].push(((index / WIDTH) as u32, entry.wide()));
            }
            for row in &rows[..ones.len()] {
                columns.extend(row.iter().map(|entry| entry.0));
                values.extend(row.iter().map(|entry| entry.1));
                row_offsets.push(columns.len() as u32);
            }
            let needed = ENTRY_BYTES * columns.len() as u64;
            if needed > budget || columns.len() > i32::MAX as usize {
                return Err(Failure::Memory { solver: Solver::ShiftInvert, needed, budget });
            }
            if products.first().is_some_and(|entry| entry.wide().is_nan()) {
                return Err(Failure::NotFinite);
            }
        }
        let entries = Entries::Owned(Csr::new((order, order), row_offsets, columns, values));
        Self::from_entries(entries, order, name, T::EPSILON).map_err(Failure::Input)
    }

    /// D^(−½) M D^(−½), where D is the diagonal. A zero diagonal entry becomes 1.
    pub fn with_unit_diagonal(&self) -> Result<StoredMatrix<'static>, InvalidInput> {
        let roots: Vec<f64> = self.summary.diagonal.iter().map(|entry| entry.sqrt()).collect();
        let rows = (0..self.order).map(|row| {
            let (roots, off_diagonal) =
                (&roots, self.row(row).filter(move |entry| entry.0 as usize != row && entry.1 != 0.0));
            let (left, right): (Vec<_>, Vec<_>) = off_diagonal
                .map(|(column, value)| (column, value / roots[row] / roots[column as usize]))
                .partition(|entry| (entry.0 as usize) < row);
            left.into_iter().chain([(row as u32, 1.0)]).chain(right)
        });
        let matrix = asmodel_sparse::from_rows(self.order, rows, |sum, term| sum + term);
        StoredMatrix::from_entries(Entries::Owned(matrix), self.order, "mass matrix", 1.0)
    }

    /// Checks that the entries are finite, and symmetric to within their machine `epsilon`.
    fn from_entries(
        entries: Entries<'a>,
        order: usize,
        name: &'static str,
        epsilon: f64,
    ) -> Result<Self, InvalidInput> {
        let (mut summary, epsilon) = match &entries {
            Entries::Sparse(matrix) => (RowSummary::from_sparse(matrix.view()), epsilon),
            Entries::Owned(matrix) => (RowSummary::from_sparse(matrix.view()), epsilon),
            Entries::Dense(values) => (RowSummary::from_dense(values, order), epsilon),
            Entries::DenseF32(values) => (RowSummary::from_dense(values, order), <f32 as Real>::EPSILON),
        };
        // The bit patterns of magnitudes sort as their values do, with NaN last.
        let largest =
            f64::from_bits((0..order).map(|row| summary.row_norm(row).abs().to_bits()).max().unwrap_or(0));
        if !largest.is_finite() {
            return Err(InvalidInput::NotFinite(name));
        }
        let scale = if largest.is_normal() { power_of_two(largest) } else { 1.0 };
        summary.scale(scale.recip());
        let bounds = RowBounds::new(&summary);
        if let Some(row) = summary.find_asymmetric_row(bounds.median_radius, epsilon) {
            return Err(InvalidInput::Asymmetric { name, row });
        }
        Ok(Self { entries, order, scale, summary, bounds })
    }

    /// The number of stored entries.
    pub fn len(&self) -> usize {
        match &self.entries {
            Entries::Sparse(matrix) => matrix.nnz(),
            Entries::Owned(matrix) => matrix.nnz(),
            Entries::Dense(_) | Entries::DenseF32(_) => self.order * self.order,
        }
    }

    /// |x|ᵀ |M| |x|, the sensitivity of x's eigenvalue to relative errors in the entries.
    pub fn absolute_quadratic_form<T: Real>(&self, x: &[T]) -> f64 {
        let row_sum = |row: usize| {
            self.row(row).map(|(column, value)| (value * x[column as usize].wide()).abs()).sum::<f64>()
        };
        let terms: Vec<f64> = (0..self.order)
            .into_par_iter()
            .with_min_len(256)
            .map(|row| x[row].wide().abs() * row_sum(row))
            .collect();
        terms.iter().sum()
    }

    /// The columns and values of one row.
    pub fn row(&self, index: usize) -> impl Iterator<Item = (u32, f64)> {
        let sparse_row = |matrix| {
            let (columns, values) = asmodel_sparse::row(matrix, index);
            Either::Left(columns.iter().copied().zip(values.iter().copied()))
        };
        let entries = match &self.entries {
            Entries::Sparse(matrix) => sparse_row(matrix.view()),
            Entries::Owned(matrix) => sparse_row(matrix.view()),
            Entries::Dense(values) => Either::Right(Either::Left(dense_row(values, index, self.order))),
            Entries::DenseF32(values) => Either::Right(Either::Right(dense_row(values, index, self.order))),
        };
        let factor = self.scale.recip();
        entries.map(move |(column, value)| (column, value * factor))
    }

    pub fn operator<T: Real>(&self) -> Box<dyn Operator<T> + '_> {
        let order = self.order;
        let borrowed: Option<&[T]> = match &self.entries {
            Entries::Dense(values) if size_of::<T>() == size_of::<f64>() => {
                Some(bytemuck::cast_slice(values))
            }
            Entries::DenseF32(values) if size_of::<T>() == size_of::<f32>() => {
                Some(bytemuck::cast_slice(values))
            }
            _ => None,
        };
        if let Some(entries) = borrowed {
            return Box::new(DenseOperator { entries: entries.into(), order, factor: self.scale.recip() });
        }
        if (self.len() as f64) < MIN_DENSE_FILL * (order as f64).powi(2) {
            return Box::new(Sparse::from_rows(order, |index| self.row(index)));
        }
        let mut entries = vec![T::ZERO; order * order];
        entries.par_chunks_mut(order).enumerate().for_each(|(index, row)| {
            self.row(index).for_each(|(column, value)| row[column as usize] += T::of(value));
        });
        Box::new(DenseOperator { entries: entries.into(), order, factor: 1.0 })
    }
}

impl RowBounds {
    fn new(summary: &RowSummary) -> Self {
        const EMPTY: [f64; 2] = [f64::INFINITY, f64::NEG_INFINITY];
        let extend = |[low, high]: [f64; 2], [a, b]: [f64; 2]| [low.min(a), high.max(b)];
        let discs = || summary.diagonal.iter().zip(&summary.radii);
        let row_norms =
            discs().map(|(centre, radius)| [centre.abs() + radius; 2]).filter(|norms| norms[0] > 0.0);
        let mut radii: Vec<f64> = summary.radii.iter().copied().filter(|&radius| radius > 0.0).collect();
        let middle = radii.len() / 2;
        Self {
            spectrum: discs().map(|(centre, radius)| [centre - radius, centre + radius]).fold(EMPTY, extend),
            diagonal: summary.diagonal.iter().map(|&centre| [centre; 2]).fold(EMPTY, extend),
            row_norms: row_norms.reduce(extend).unwrap_or([1.0; 2]),
            median_radius: if radii.is_empty() {
                0.0
            } else {
                *radii.select_nth_unstable_by(middle, f64::total_cmp).1
            },
        }
    }
}

/// The nonzero entries of one row of a dense matrix.
fn dense_row<T: Real>(values: &[T], index: usize, order: usize) -> impl Iterator<Item = (u32, f64)> {
    (0..)
        .zip(values[index * order..][..order].iter().map(|value| value.wide()))
        .filter(|entry| entry.1 != 0.0)
}

/// The largest power of two that is at most `value`, a positive normal number.
pub(crate) fn power_of_two(value: f64) -> f64 {
    f64::from_bits(value.to_bits() & f64::INFINITY.to_bits())
}
