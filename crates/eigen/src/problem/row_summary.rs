//! One pass over a stored matrix, for its Gershgorin discs and its symmetry.

use asmodel_kernels::{Real, simd};
use asmodel_sparse::CsrView;
use rayon::prelude::*;

/// The largest accepted difference between a row and its column, relative to their off-diagonal entries.
pub(crate) const MAX_ASYMMETRY: f64 = 1e-4;
/// The rounding errors of the diagonal entry that may be added to that, in units of the machine epsilon.
const ROUNDING_ULPS: f64 = 100.0;
/// The maximum number of tasks of a dense pass. Each has its own vector of column sums.
const MAX_TASKS: usize = 8;

/// The diagonal and the off-diagonal size of each row, and a comparison of A x with Aᵀ x.
pub(crate) struct RowSummary {
    pub diagonal: Vec<f64>,
    /// The sum of the off-diagonal magnitudes in each row.
    pub radii: Vec<f64>,
    /// (A − Aᵀ) x for a fixed pseudo-random x.
    differences: Vec<f64>,
}

/// An entry of x: a magnitude from 0.5 to 1 and a sign, both from a hash of `index`.
pub(crate) fn probe_entry(index: usize) -> f64 {
    let hash = (index as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let uniform = ((hash ^ (hash >> 29)).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32) as i32;
    0.5 * (f64::from(uniform) / f64::from(i32::MAX) + f64::from(uniform).signum())
}

impl RowSummary {
    fn zeros(order: usize) -> Self {
        Self { diagonal: vec![0.0; order], radii: vec![0.0; order], differences: vec![0.0; order] }
    }

    pub fn from_sparse(matrix: CsrView) -> Self {
        let mut summary = Self::zeros(matrix.rows());
        let x: Vec<f64> = (0..matrix.rows()).map(probe_entry).collect();
        for row in 0..matrix.rows() {
            let ((columns, values), mut radius, mut product) = (asmodel_sparse::row(matrix, row), 0.0, 0.0);
            for (&column, &value) in columns.iter().zip(values) {
                if column as usize == row {
                    summary.diagonal[row] = value;
                } else {
                    (radius, product) = (radius + value.abs(), product + value * x[column as usize]);
                    summary.differences[column as usize] -= value * x[row];
                }
            }
            summary.radii[row] = radius;
            summary.differences[row] += product;
        }
        summary
    }

    pub fn from_dense<T: Real>(entries: &[T], order: usize) -> Self {
        let x: Vec<T> = (0..order).map(|index| T::of(probe_entry(index))).collect();
        let rows_per_task = order.div_ceil(MAX_TASKS).max(256);
        let summarise = |(task, rows): (usize, &[T])| {
            let (mut summaries, mut column_sums) = (Vec::new(), vec![T::ZERO; order]);
            for (row, values) in (task * rows_per_task..).zip(rows.chunks(order)) {
                let (mut radius, mut product) = (0.0, 0.0);
                for range in [0..row, row + 1..order] {
                    let values = &values[range.clone()];
                    radius += simd::sum_pairs(
                        values,
                        values,
                        #[inline(always)]
                        |value, _| T::of(value.wide().abs()),
                    );
                    product += simd::dot(values, &x[range.clone()]);
                    simd::blend(&mut column_sums[range], 1.0, values, x[row].wide());
                }
                summaries.push([values[row].wide(), radius, product]);
            }
            (summaries, column_sums)
        };
        let tasks: Vec<_> =
            entries.par_chunks(rows_per_task * order.max(1)).enumerate().map(summarise).collect();
        let mut summary = Self::zeros(order);
        for (row, &[diagonal, radius, product]) in tasks.iter().flat_map(|task| &task.0).enumerate() {
            (summary.diagonal[row], summary.radii[row]) = (diagonal, radius);
            summary.differences[row] = product - tasks.iter().map(|task| task.1[row].wide()).sum::<f64>();
        }
        summary
    }

    pub fn row_norm(&self, row: usize) -> f64 {
        self.diagonal[row].abs() + self.radii[row]
    }

    pub fn scale(&mut self, factor: f64) {
        for values in [&mut self.diagonal, &mut self.radii, &mut self.differences] {
            simd::scale(values, factor);
        }
    }

    /// The first row that differs from its column, given the median radius and the entries' machine `epsilon`.
    ///
    /// Each row is compared with its own off-diagonal entries, so that neither a large diagonal nor a few large rows
    /// hide a missing triangle.
    pub fn find_asymmetric_row(&self, median_radius: f64, epsilon: f64) -> Option<usize> {
        let limit = |row: usize| {
            MAX_ASYMMETRY * self.radii[row].max(median_radius)
                + ROUNDING_ULPS * epsilon * self.diagonal[row].abs()
        };
        (0..self.radii.len()).find(|&row| self.differences[row].abs() > limit(row))
    }

    /// An estimate of ‖A − Aᵀ‖ / ‖A‖. The entries must be scaled to at most about 1.
    pub fn asymmetry(&self) -> f64 {
        let squared_norm: f64 = (0..self.radii.len()).map(|row| self.row_norm(row).powi(2)).sum();
        (simd::dot(&self.differences, &self.differences) / squared_norm.max(f64::MIN_POSITIVE)).sqrt()
    }
}
