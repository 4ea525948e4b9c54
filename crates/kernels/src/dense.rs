//! Products of tall matrices, cut into pieces for the threads.

use std::sync::Mutex;

use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, ColRef, Mat, MatMut, MatRef};
use rayon::prelude::*;

use crate::simd::vectorised;
use crate::{Buffer, Real, precompiled, thin};

/// Rows per piece of a product with few columns. Multiples of 96 fill faer's register tiles, which are 24 rows
/// of `f32` under AVX2 and 96 under AVX-512.
const TALL_PIECE: usize = 288;
/// Rows per piece of a product with a thin factor. Each column of the piece is then one long run of memory.
const THIN_PIECE: usize = 512;
/// Rows per piece of a copy, or of a product whose left factor has long rows.
const SHORT_PIECE: usize = 96;
/// Bytes of each column in a piece of a large rotation.
const ROTATED_BYTES: usize = 768;
/// About the most tasks of one inner product.
const MAX_TASKS: usize = 32;
/// Columns of the left factor per task of an inner product.
const BAND: usize = 192;
/// Columns of the right factor per sweep of an inner product, which bounds the memory of its partial sums.
const STRIP: usize = 96;

/// `leftᵀ · right`, stored row by row. It is fastest with `left` stored by columns and `right` by rows.
pub fn inner<T: Real>(left: MatRef<T>, right: MatRef<T>) -> Small<T> {
    precompiled!(inner_by_pieces as fn(MatRef<T>, MatRef<T>) -> Small<T>)(left, right)
}

fn inner_by_pieces<T: Real>(left: MatRef<T>, right: MatRef<T>) -> Small<T> {
    let mut total = Small::zeros(left.ncols(), right.ncols());
    let pieces = MAX_TASKS.div_ceil(left.ncols().div_ceil(BAND).max(1));
    let piece = left.nrows().div_ceil(pieces).max(1).next_multiple_of(THIN_PIECE);
    for first in (0..right.ncols()).step_by(STRIP) {
        let strip = right.subcols(first, STRIP.min(right.ncols() - first));
        let partials: Vec<Small<T>> = (left.par_row_chunks(piece).zip(strip.par_row_chunks(piece)))
            .map(|(left, strip)| {
                let mut partial = Small::zeros(left.ncols(), strip.ncols());
                (partial.view_mut().par_row_chunks_mut(BAND).zip(left.transpose().par_row_chunks(BAND)))
                    .for_each(|(sums, band)| thin::product(sums, Accum::Replace, band, strip, 1.0));
                partial
            })
            .collect();
        let columns = total.columns;
        total.values.par_chunks_mut(columns).enumerate().with_min_len(64).for_each(|(row, sums)| {
            for partial in &partials {
                let terms = &partial.values[row * strip.ncols()..][..strip.ncols()];
                sums[first..].iter_mut().zip(terms).for_each(|(sum, &term)| *sum += term);
            }
        });
    }
    total
}

/// Writes or adds `factor · tall · small` to `out`.
pub fn multiply<T: Real>(out: MatMut<T>, mode: Accum, tall: MatRef<T>, small: MatRef<T>, factor: f64) {
    precompiled!(multiply_by_pieces as fn(MatMut<T>, Accum, MatRef<T>, MatRef<T>, f64))(
        out, mode, tall, small, factor,
    )
}

fn multiply_by_pieces<T: Real>(out: MatMut<T>, mode: Accum, tall: MatRef<T>, small: MatRef<T>, factor: f64) {
    if thin::suits(out.rb(), small) {
        let piece = match tall.row_stride() {
            1 => THIN_PIECE,
            _ if tall.ncols() > THIN_PIECE => SHORT_PIECE,
            _ => TALL_PIECE,
        };
        let pieces = out.par_row_chunks_mut(piece).zip(tall.par_row_chunks(piece));
        return pieces.for_each(|(out, tall)| thin::product(out, mode, tall, small, factor));
    }
    let direct = out.row_stride() == 1 || tall.ncols() <= STRIP;
    let pieces = out.par_row_chunks_mut(TALL_PIECE).zip(tall.par_row_chunks(TALL_PIECE));
    if direct {
        return pieces.for_each(|(out, tall)| T::product(out, mode, tall, small, factor));
    }
    // Into rows, faer reads a long `tall` a few bytes at a time and reaches half its rate.
    pieces.for_each_init(
        || Mat::zeros(TALL_PIECE, small.ncols()),
        |scratch, (mut out, tall)| {
            let mut scratch = scratch.subrows_mut(0, tall.nrows());
            T::product(scratch.rb_mut(), Accum::Replace, tall, small, factor);
            if mode == Accum::Add { out += scratch.rb() } else { out.copy_from(scratch.rb()) }
        },
    );
}

/// Removes from `block` its components along the orthonormal `basis`, and returns them.
pub fn project<T: Real>(basis: MatRef<T>, block: MatMut<T>) -> Small<T> {
    if basis.ncols() == 0 {
        return Small::zeros(0, block.ncols());
    }
    let components = inner(basis, block.rb());
    multiply(block, Accum::Add, basis, components.view(), -1.0);
    components
}

/// Replaces the first columns of `tall` by `tall · small`.
pub fn rotate<T: Real>(tall: MatMut<T>, small: MatRef<T>) {
    precompiled!(rotate_by_pieces as fn(MatMut<T>, MatRef<T>))(tall, small)
}

fn rotate_by_pieces<T: Real>(tall: MatMut<T>, small: MatRef<T>) {
    let by_rows = tall.col_stride() == 1;
    if !by_rows && small.ncols() > STRIP {
        return rotate_many(tall, small);
    }
    let (rows, columns) = if by_rows { (small.ncols(), TALL_PIECE) } else { (TALL_PIECE, small.ncols()) };
    tall.par_row_chunks_mut(TALL_PIECE).for_each_init(
        || Mat::zeros(rows, columns),
        |scratch, tall| {
            let scratch = if by_rows { scratch.as_mut().transpose_mut() } else { scratch.as_mut() };
            let mut scratch = scratch.subrows_mut(0, tall.nrows());
            thin::product(scratch.rb_mut(), Accum::Replace, tall.rb(), small, 1.0);
            copy_piece(tall.subcols_mut(0, small.ncols()), scratch.rb());
        },
    );
}

/// Transposed, a piece of `tall` is a thin right factor. The zeros at the foot of `small` are skipped.
fn rotate_many<T: Real>(tall: MatMut<T>, small: MatRef<T>) {
    let (piece, block) = (ROTATED_BYTES / size_of::<T>(), thin::BLOCK_BYTES / ROTATED_BYTES);
    let (count, heights) = (small.ncols(), heights(small));
    let spare: Vec<Mutex<[Buffer<T>; 2]>> =
        (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
    tall.par_row_chunks_mut(piece).with_max_len(1).for_each(|tall| {
        let mut buffers = spare[rayon::current_thread_index().unwrap_or(0) % spare.len()]
            .lock()
            .expect("no product panics");
        let ([packed, sums], rows) = (&mut *buffers, tall.nrows());
        let mut sums = sums.by_rows(count, piece);
        for first in (0..heights[count - 1].max(1)).step_by(block) {
            let steps = block.min(heights[count - 1].max(1) - first);
            let mut packed = packed.by_rows(block, piece).subrows_mut(0, steps);
            packed.rb_mut().subcols_mut(0, rows).copy_from(tall.rb().subcols(first, steps).transpose());
            let (done, mode) = match first {
                0 => (0, Accum::Replace),
                _ => (heights.partition_point(|&height| height <= first), Accum::Add),
            };
            let weights = small.submatrix(first, done, steps, count - done).transpose();
            thin::product(sums.rb_mut().subrows_mut(done, count - done), mode, weights, packed.rb(), 1.0);
        }
        tall.subcols_mut(0, count).copy_from(sums.rb().subcols(0, rows).transpose());
    });
}

/// For each column, the row from which it and all columns before it are zero.
pub(crate) fn heights<T: Real>(matrix: MatRef<T>) -> Vec<usize> {
    let grow = |height: &mut usize, column: ColRef<T>| {
        *height += column
            .subrows(*height, column.nrows() - *height)
            .iter()
            .rposition(|&entry| entry != T::ZERO)
            .map_or(0, |last| last + 1);
        Some(*height)
    };
    matrix.col_iter().scan(0, grow).collect()
}

/// Copies between matrices of any two layouts.
pub fn copy<T: Real>(to: MatMut<T>, from: MatRef<T>) {
    precompiled!(copy_by_pieces as fn(MatMut<T>, MatRef<T>))(to, from)
}

fn copy_by_pieces<T: Real>(to: MatMut<T>, from: MatRef<T>) {
    to.par_row_chunks_mut(SHORT_PIECE)
        .zip(from.par_row_chunks(SHORT_PIECE))
        .with_min_len(4)
        .for_each(|(to, from)| copy_piece(to, from));
}

/// As [`copy`], on one thread. Between the two layouts it goes by square tiles, which are turned in registers.
pub(crate) fn copy_piece<T: Real>(to: MatMut<T>, from: MatRef<T>) {
    const TILE: usize = 8;
    if to.nrows().min(to.ncols()) < TILE {
        by_tiles::<T, { TILE / 2 }>(to, from)
    } else {
        by_tiles::<T, TILE>(to, from)
    }
}

fn by_tiles<T: Real, const TILE: usize>(mut to: MatMut<T>, from: MatRef<T>) {
    if to.col_stride() == 1 && from.col_stride() != 1 && from.row_stride() == 1 {
        return by_tiles::<T, TILE>(to.transpose_mut(), from.transpose());
    }
    if to.col_stride() == 1 && from.col_stride() == 1 && from.ncols() == TILE {
        return copy_rows::<T, TILE>(to, from);
    }
    if to.row_stride() != 1 || from.row_stride() == 1 || from.col_stride() != 1 {
        return to.copy_from(from);
    }
    let [rows, columns] = [from.nrows(), from.ncols()].map(|count| count / TILE * TILE);
    vectorised(
        #[inline(always)]
        || {
            for left in 0..columns / TILE {
                for top in 0..rows / TILE {
                    let from = from.submatrix(top * TILE, left * TILE, TILE, TILE);
                    let mut to = to.rb_mut().submatrix_mut(top * TILE, left * TILE, TILE, TILE);
                    let mut tile = [[T::ZERO; TILE]; TILE];
                    for (i, row) in tile.iter_mut().enumerate() {
                        row.copy_from_slice(
                            from.row(i).try_as_row_major().expect("stored by rows").as_slice(),
                        );
                    }
                    for j in 0..TILE {
                        let column =
                            to.rb_mut().col_mut(j).try_as_col_major_mut().expect("stored by columns");
                        column.as_slice_mut()[..TILE]
                            .iter_mut()
                            .zip(&tile)
                            .for_each(|(entry, row)| *entry = row[j]);
                    }
                }
            }
        },
    );
    let ((_, right, foot, corner), rest) = (to.split_at_mut(rows, columns), from.split_at(rows, columns));
    for (mut to, from) in [(right, rest.1), (foot, rest.2), (corner, rest.3)] {
        to.copy_from(from);
    }
}

/// Copies short rows, each of which would otherwise be a call.
fn copy_rows<T: Real, const WIDTH: usize>(mut to: MatMut<T>, from: MatRef<T>) {
    for row in 0..from.nrows() {
        let to = to.rb_mut().row_mut(row).try_as_row_major_mut().expect("stored by rows").as_slice_mut();
        let from = from.row(row).try_as_row_major().expect("stored by rows").as_slice();
        to[..WIDTH].copy_from_slice(&from[..WIDTH]);
    }
}

/// A small matrix stored row by row.
pub struct Small<T> {
    values: Buffer<T>,
    rows: usize,
    columns: usize,
}

impl<T: Real> Small<T> {
    fn zeros(rows: usize, columns: usize) -> Self {
        Self { values: Buffer::zeros(rows * columns), rows, columns }
    }

    /// The matrix as faer sees it.
    pub fn view(&self) -> MatRef<'_, T> {
        MatRef::from_row_major_slice(&self.values, self.rows, self.columns)
    }

    fn view_mut(&mut self) -> MatMut<'_, T> {
        MatMut::from_row_major_slice_mut(&mut self.values, self.rows, self.columns)
    }
}

/// The entries of `matrix` in another precision.
pub fn cast<From: Real, To: Real>(matrix: MatRef<From>) -> Mat<To> {
    Mat::from_fn(matrix.nrows(), matrix.ncols(), |row, column| To::of(matrix[(row, column)].wide()))
}
