//! Matrix products whose right factor is a few vectors wide and stored row by row.
//!
//! Each entry of the left factor is then used once, straight from memory. A general routine stalls on those loads and
//! reaches half its rate, so this one asks for the next part of the left factor while it multiplies the present one.

use faer::reborrow::ReborrowMut;
use faer::{Accum, MatMut, MatRef};
use pulp::{Simd, WithSimd};

use crate::Real;
use crate::simd::{self, CACHE_LINE, prefetch};

/// The part of the right factor that is kept in the second-level cache.
pub(crate) const BLOCK_BYTES: usize = 192 << 10;
/// Columns swept together of a left factor that is stored by columns: each is a stream, and a page of its own.
const STREAMS: usize = 64;

/// Whether [`product`] has a kernel of its own for these.
pub(crate) fn suits<T: Real>(out: MatRef<T>, right: MatRef<T>) -> bool {
    out.col_stride() == 1
        && right.col_stride() == 1
        && right.nrows() > 0
        && simd::dividing(right.ncols() * size_of::<T>()).is_some()
}

/// Writes or adds `factor · left · right` to `out`, on one thread.
pub(crate) fn product<T: Real>(out: MatMut<T>, mode: Accum, left: MatRef<T>, right: MatRef<T>, factor: f64) {
    match simd::dividing(right.ncols() * size_of::<T>()).filter(|_| suits(out.as_ref(), right)) {
        Some(arch) => {
            arch.dispatch(Product { out, adds: mode == Accum::Add, left, right, factor: T::of(factor) })
        }
        None => T::product(out, mode, left, right, factor),
    }
}

struct Product<'a, T> {
    out: MatMut<'a, T>,
    adds: bool,
    left: MatRef<'a, T>,
    right: MatRef<'a, T>,
    factor: T,
}

/// The entries that a tile asks for: at its step p, the one at `start + (p mod height) · jump + p · pace`.
#[derive(Clone, Copy)]
struct Ahead<T> {
    start: *const T,
    jump: isize,
    pace: isize,
}

impl<T: Real> WithSimd for Product<'_, T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        if const { S::IS_SCALAR } {
            unreachable!("faer multiplies where there are no vector instructions");
        } else if S::REGISTER_COUNT >= 32 || self.right.ncols() == T::lanes::<S>() {
            self.by_tiles::<S, 8>(simd);
        } else {
            self.by_tiles::<S, 4>(simd);
        }
    }
}

impl<T: Real> Product<'_, T> {
    #[inline(always)]
    fn by_tiles<S: Simd, const HEIGHT: usize>(mut self, simd: S) {
        let ((rows, depth), by_rows) = (self.left.shape(), self.left.col_stride() == 1);
        let block = if by_rows { BLOCK_BYTES.div_ceil(self.right.ncols() * size_of::<T>()) } else { STREAMS };
        let (origin, down, across) = (self.left.as_ptr(), self.left.row_stride(), self.left.col_stride());
        let at = |row: usize, column: usize| {
            origin.wrapping_offset(row as isize * down + column as isize * across)
        };
        for first in (0..depth).step_by(block) {
            let (steps, mut row) = (block.min(depth - first), 0);
            while row < rows {
                // Either way, the requests run along the direction in which the entries are stored. They stay among
                // the stored rows or columns, since a request for a page that was never written is slow.
                let ahead = match (by_rows, row + HEIGHT < rows) {
                    (true, true) => {
                        Ahead { start: at((row + HEIGHT).min(rows - HEIGHT), first), jump: down, pace: 1 }
                    }
                    (true, false) => Ahead { start: at(0, first + steps), jump: down, pace: 1 },
                    (false, _) => {
                        // After the last block comes the first of the rows below.
                        let (top, next) = if first + steps < depth { (0, first + steps) } else { (rows, 0) };
                        let column = (next + row * steps / rows).min(depth - 1);
                        Ahead { start: at(top + row * steps % rows, column), jump: 0, pace: HEIGHT as isize }
                    }
                };
                let height = [HEIGHT, 4].into_iter().find(|height| row + height <= rows).unwrap_or(1);
                let part = Product {
                    out: self.out.rb_mut().subrows_mut(row, height),
                    adds: self.adds || first > 0,
                    left: self.left.submatrix(row, first, height, steps),
                    right: self.right.subrows(first, steps),
                    factor: self.factor,
                };
                match height {
                    1 => part.row::<S, 1>(simd, ahead),
                    4 => part.row::<S, 4>(simd, ahead),
                    _ => part.row::<S, HEIGHT>(simd, ahead),
                }
                row += height;
            }
        }
    }

    /// One row of tiles.
    #[inline(always)]
    fn row<S: Simd, const HEIGHT: usize>(mut self, simd: S, ahead: Ahead<T>) {
        let (lanes, mut done) = (T::lanes::<S>(), 0);
        while done < self.right.ncols() {
            done += match (self.right.ncols() - done) / lanes {
                1 => self.tile::<S, HEIGHT, 1>(simd, done, ahead),
                2 | 4 => self.tile::<S, HEIGHT, 2>(simd, done, ahead),
                _ => self.tile::<S, HEIGHT, 3>(simd, done, ahead),
            };
        }
    }

    /// The sums that fit the registers, from column `first` on. Returns how many columns they are.
    #[inline(always)]
    fn tile<S: Simd, const HEIGHT: usize, const VECTORS: usize>(
        &mut self,
        simd: S,
        first: usize,
        ahead: Ahead<T>,
    ) -> usize {
        let (width, steps) = (VECTORS * T::lanes::<S>(), self.right.nrows());
        let (left, right) = (self.left.submatrix(0, 0, HEIGHT, steps), self.right.subcols(first, width));
        let mut out = self.out.rb_mut().submatrix_mut(0, first, HEIGHT, width);
        for row in 0..HEIGHT {
            for column in (0..width).step_by(CACHE_LINE / size_of::<T>()) {
                prefetch(out.as_ref().ptr_at(row, column));
            }
        }
        let zero = T::splat(simd, T::ZERO);
        let mut sums = [[zero; VECTORS]; HEIGHT];
        for step in 0..steps {
            prefetch(
                ahead
                    .start
                    .wrapping_offset((step % HEIGHT) as isize * ahead.jump + step as isize * ahead.pace),
            );
            let terms = right.row(step).try_as_row_major().expect("stored by rows").as_slice();
            let terms: &[T::Vector<S>] = bytemuck::cast_slice(terms);
            for (row, sums) in sums.iter_mut().enumerate() {
                let weight = T::splat(simd, left[(row, step)]);
                for vector in 0..VECTORS {
                    sums[vector] = T::fused(simd, weight, terms[vector], sums[vector]);
                }
            }
        }
        let factor = T::splat(simd, self.factor);
        for (row, sums) in sums.iter().enumerate() {
            let out =
                out.rb_mut().row_mut(row).try_as_row_major_mut().expect("stored by rows").as_slice_mut();
            let out: &mut [T::Vector<S>] = bytemuck::cast_slice_mut(out);
            for vector in 0..VECTORS {
                out[vector] =
                    T::fused(simd, factor, sums[vector], if self.adds { out[vector] } else { zero });
            }
        }
        width
    }
}
