//! Dense kernels on one frontal matrix: blocked LDLᵀ of its pivot columns, and its Schur complement.

use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::reborrow::ReborrowMut;
use faer::{Accum, MatMut, MatRef, Par};
use rayon::prelude::*;

use crate::Real;
use crate::simd::vectorised;

/// Bunch and Kaufman's (1 + √17) / 8, which minimises the bound on element growth.
const ALPHA: f64 = 0.640_388_203_202_207_6;
/// Columns that are factored with matrix-vector products before a matrix product updates the rest.
const PANEL_WIDTH: usize = 24;
/// Columns per task of a large update.
const TASK_WIDTH: usize = 144;
/// An update is split into tasks from this many multiplications, about 0.2 ms.
const MIN_PARALLEL_WORK: usize = 4_000_000;

/// The pivot columns of a front, stored by columns. Only entries on and below the diagonal are used.
pub(super) struct Front<'a> {
    pub height: usize,
    /// The assembled columns, which become those of L.
    pub values: &'a mut [f64],
    /// Receives L D, in the same layout.
    pub scaled: &'a mut [f64],
    /// The rows of the pivot block, which are permuted along with it.
    pub rows: &'a mut [u32],
    /// Receive the diagonal and the subdiagonal of D⁻¹.
    pub diagonal: &'a mut [f64],
    pub below: &'a mut [f64],
}

impl Front<'_> {
    /// Factors the columns and returns the number of negative eigenvalues of D, unless a pivot is zero.
    ///
    /// This is Bunch-Kaufman pivoting within the pivot block, blocked as in LAPACK's `dlasyf`. A definite block has
    /// only pivots of order 1, and so costs what a Cholesky factorisation does.
    pub fn factor(&mut self) -> Option<usize> {
        let (height, width) = (self.height, self.rows.len());
        let (mut column, mut negatives) = (0, 0);
        while column < width {
            let start = column;
            while column < width.min(start + PANEL_WIDTH) {
                let pivot_order = self.choose_pivot(start, column);
                negatives +=
                    if pivot_order == 1 { self.eliminate_one(column) } else { self.eliminate_two(column) }?;
                column += pivot_order;
            }
            if column < width {
                let (factored, trailing) =
                    MatMut::from_column_major_slice_mut(self.values, height, width).split_at_col_mut(column);
                let scaled = MatRef::from_column_major_slice(self.scaled, height, width);
                let (left, right) =
                    (factored.as_ref().get(column.., start..), scaled.get(column..width, start..column));
                subtract_lower(trailing.get_mut(column.., ..), Accum::Add, left, right, &|_, _| {});
            }
        }
        Some(negatives)
    }

    /// Writes −L₂₁ D L₂₁ᵀ to the lower triangle of `update`, and passes each block of columns to `finish`.
    pub fn compute_update(&self, update: MatMut<f64>, finish: &FinishBlock) {
        let width = self.rows.len();
        let [left, right] = [&*self.values, &*self.scaled]
            .map(|values| MatRef::from_column_major_slice(values, self.height, width).get(width.., ..));
        subtract_lower(update, Accum::Replace, left, right, finish);
    }

    /// Moves the next pivot to `column`, leaves its updated columns in `scaled`, and returns its order.
    fn choose_pivot(&mut self, start: usize, column: usize) -> usize {
        let (height, width) = (self.height, self.rows.len());
        self.load_column(start, column, column, column);
        let first = &self.scaled[column * height..][..width];
        let (mut candidate, mut column_max) = (column, 0.0);
        for (index, entry) in first.iter().enumerate().skip(column + 1) {
            if entry.abs() > column_max {
                (candidate, column_max) = (index, entry.abs());
            }
        }
        let pivot = first[column].abs();
        if candidate == column || pivot >= ALPHA * column_max {
            return 1;
        }
        self.load_column(start, column, candidate, column + 1);
        let second = &self.scaled[(column + 1) * height..][..width];
        let off_diagonal = second[column..candidate].iter().chain(&second[candidate + 1..]);
        let row_max = off_diagonal.fold(0.0, |max, entry| entry.abs().max(max));
        if pivot >= ALPHA * column_max * (column_max / row_max) {
            return 1;
        }
        let pivot_order = if second[candidate].abs() >= ALPHA * row_max { 1 } else { 2 };
        if pivot_order == 1 {
            self.scaled
                .copy_within((column + 1) * height + column..(column + 2) * height, column * (height + 1));
        }
        self.interchange(start, column, column + pivot_order - 1, candidate);
        pivot_order
    }

    /// Writes column `source` from row `top` on, less the contribution of columns `start..top`, to `scaled[target]`.
    fn load_column(&mut self, start: usize, top: usize, source: usize, target: usize) {
        let (height, values) = (self.height, &*self.values);
        let (earlier, later) = self.scaled.split_at_mut(target * height);
        (top..source).for_each(|index| later[index] = values[index * height + source]);
        later[source..height].copy_from_slice(&values[source * height..][source..height]);
        let output = &mut later[top..height];
        vectorised(
            #[inline(always)]
            || {
                let mut column = start;
                while column + 4 <= top {
                    subtract_columns::<4>(
                        output,
                        &values[column * height + top..],
                        &earlier[column * height + source..],
                        height,
                    );
                    column += 4;
                }
                while column < top {
                    subtract_columns::<1>(
                        output,
                        &values[column * height + top..],
                        &earlier[column * height + source..],
                        height,
                    );
                    column += 1;
                }
            },
        );
    }

    /// Swaps rows and columns `first` and `second`. Column `first` is then read from `scaled` alone.
    fn interchange(&mut self, start: usize, column: usize, first: usize, second: usize) {
        if first == second {
            return;
        }
        let (height, values) = (self.height, &mut *self.values);
        values[second * (height + 1)] = values[first * (height + 1)];
        (first + 1..second)
            .for_each(|index| values[index * height + second] = values[first * height + index]);
        values.copy_within(first * height + second + 1..(first + 1) * height, second * (height + 1) + 1);
        (0..column).for_each(|index| values.swap(index * height + first, index * height + second));
        (start..=first).for_each(|index| self.scaled.swap(index * height + first, index * height + second));
        self.rows.swap(first, second);
    }

    fn eliminate_one(&mut self, column: usize) -> Option<usize> {
        let range = column * (self.height + 1)..(column + 1) * self.height;
        let (values, scaled) = (&mut self.values[range.clone()], &self.scaled[range]);
        let inverse = scaled[0].is_normal().then(|| scaled[0].recip())?;
        values.iter_mut().zip(scaled).for_each(|(value, entry)| *value = entry * inverse);
        (self.diagonal[column], self.below[column]) = (inverse, 0.0);
        Some(usize::from(inverse < 0.0))
    }

    /// A Bunch-Kaufman pivot of order 2 has one eigenvalue of each sign.
    fn eliminate_two(&mut self, column: usize) -> Option<usize> {
        let (first, second) = (column * self.height, (column + 1) * self.height);
        let [a, b, c] =
            [first + column, first + column + 1, second + column + 1].map(|index| self.scaled[index]);
        // The determinant over b, which cannot underflow where b² would.
        let reduced = Some(a / b * c - b).filter(|reduced| reduced.is_normal())?;
        let [p, q, r] = [c / b / reduced, -reduced.recip(), a / b / reduced];
        for row in column + 2..self.height {
            let (x, y) = (self.scaled[first + row], self.scaled[second + row]);
            (self.values[first + row], self.values[second + row]) = (p * x + q * y, q * x + r * y);
        }
        self.values[first + column + 1] = 0.0;
        self.diagonal[column..column + 2].copy_from_slice(&[p, r]);
        self.below[column..column + 2].copy_from_slice(&[q, 0.0]);
        Some(1)
    }
}

/// Subtracts from `output` `N` columns of `values` times as many `weights`, both `stride` apart.
#[inline(always)]
fn subtract_columns<const N: usize>(output: &mut [f64], values: &[f64], weights: &[f64], stride: usize) {
    let (mut columns, mut factors) = ([values; N], [0.0; N]);
    for index in 0..N {
        (columns[index], factors[index]) =
            (&values[index * stride..][..output.len()], weights[index * stride]);
    }
    for row in 0..output.len() {
        let mut difference = output[row];
        for index in 0..N {
            difference -= factors[index] * columns[index][row];
        }
        output[row] = difference;
    }
}

/// Receives the index of a block's first column, and all rows of the block.
pub(super) type FinishBlock<'a> = dyn Fn(usize, MatMut<f64>) + Sync + 'a;

/// Writes or adds −`left` · `right`ᵀ to the lower trapezoid of `output`.
fn subtract_lower(
    output: MatMut<f64>,
    mode: Accum,
    left: MatRef<f64>,
    right: MatRef<f64>,
    finish: &FinishBlock,
) {
    let update_block = |first: usize, mut block: MatMut<f64>| {
        let end = first + block.ncols();
        let right = right.get(first..end, ..).transpose();
        let (triangle, rectangle) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
        let (square, square_left) = (block.rb_mut().get_mut(first..end, ..), left.get(first..end, ..));
        triangular::matmul(square, triangle, mode, square_left, rectangle, right, rectangle, -1.0, Par::Seq);
        if end < block.nrows() {
            f64::product(block.rb_mut().get_mut(end.., ..), mode, left.get(end.., ..), right, -1.0);
        }
        finish(first, block);
    };
    // Finishing an entry takes about as long as 16 multiplications.
    if output.nrows() * output.ncols() * (left.ncols() + 16) < MIN_PARALLEL_WORK {
        return update_block(0, output);
    }
    let blocks = output.par_col_chunks_mut(TASK_WIDTH).with_max_len(1).enumerate();
    blocks.for_each(|(index, block)| update_block(index * TASK_WIDTH, block));
}
