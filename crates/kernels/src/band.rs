//! A symmetric band reduced to tridiagonal form by chasing bulges (Lang 1993).
//!
//! A band of width b takes 6 b n² operations within the cache, where a full matrix takes 4 n³ / 3 from memory.
//! Sweep j clears column j with one reflector, and then each bulge that this raises further down with another.

use faer::{MatMut, MatRef};
use pulp::{Simd, WithSimd};
use rayon::prelude::*;

use crate::simd::{self, add_scaled, prefetch_whole, vectorised};
use crate::{Buffer, Real, dense};

/// Eigenvectors transformed by one task.
const STRIP: usize = 64;
/// Registers that hold one row of the eigenvectors being transformed.
const VECTORS: usize = 4;
/// Sweeps whose reflectors are applied together, so that the rows they share stay in the first-level cache.
const GROUP: usize = 24;

/// The distance from the diagonal of the furthest entry of the lower triangle.
pub(crate) fn width<T: Real>(matrix: MatRef<T>) -> usize {
    let reach = |j: usize| matrix.col(j).iter().skip(j).rposition(|&entry| entry != T::ZERO).unwrap_or(0);
    (0..matrix.ncols()).into_par_iter().map(reach).max().unwrap_or(0)
}

/// The entries within `B` above the diagonal and `2 B` below it, by columns. Zeros pad the matrix to whole blocks.
struct Band<T, const B: usize>(Vec<T>);

impl<T: Real, const B: usize> Band<T, B> {
    #[inline(always)]
    fn at(&mut self, row: usize, column: usize) -> &mut T {
        &mut self.0[column * 3 * B + B + row - column]
    }

    /// `B` entries of a column, from `row` down.
    #[inline(always)]
    fn run(&mut self, row: usize, column: usize) -> &mut [T; B] {
        self.0[column * 3 * B + B + row - column..].first_chunk_mut().expect("the band is padded")
    }

    /// The product of the block that starts at `row` and `first` with `vector`.
    #[inline(always)]
    fn times(&mut self, row: usize, first: usize, vector: &[T; B]) -> [T; B] {
        let mut sums = [T::ZERO; B];
        for (offset, &entry) in vector.iter().enumerate() {
            add_scaled(&mut sums, entry, self.run(row, first + offset));
        }
        sums
    }

    /// Applies I − v vᵀ to both sides of the diagonal block at `first`.
    #[inline(always)]
    fn reflect(&mut self, first: usize, v: &[T; B]) {
        // The last row comes from a block below the diagonal, of which no mirror image was kept.
        for column in first..first + B - 1 {
            *self.at(column, first + B - 1) = *self.at(first + B - 1, column);
        }
        let mut w = self.times(first, first, v);
        let half = T::of(-0.5) * dot(v, &w);
        add_scaled(&mut w, half, v);
        for offset in 0..B {
            let mut column = *self.run(first, first + offset);
            add_scaled(&mut column, -w[offset], v);
            add_scaled(&mut column, -v[offset], &w);
            *self.run(first, first + offset) = column;
        }
    }

    /// Applies I − v vᵀ to the right of the block below that at `first`, and to its left the reflector that then
    /// clears its first column, which is returned.
    #[inline(always)]
    fn chase(&mut self, first: usize, v: &[T; B]) -> [T; B] {
        let product = self.times(first + B, first, v);
        add_scaled(self.run(first + B, first), -v[0], &product);
        let next = reflector(self.run(first + B, first));
        for (offset, &entry) in v.iter().enumerate().skip(1) {
            let mut column = *self.run(first + B, first + offset);
            add_scaled(&mut column, -entry, &product);
            let along = dot(&next, &column);
            add_scaled(&mut column, -along, &next);
            *self.run(first + B, first + offset) = column;
        }
        next
    }
}

/// The diagonal and the entries below it of a tridiagonal matrix similar to `matrix`, whose lower triangle is a band
/// at most `B` wide. The reflectors of sweep j replace column j below the diagonal.
pub(crate) fn reduce<T: Real, const B: usize>(mut matrix: MatMut<T>) -> (Vec<T>, Vec<T>) {
    let order = matrix.nrows();
    let mut band = Band::<T, B>(vec![T::ZERO; (order + 2 * B) * 3 * B]);
    for column in 0..order {
        for row in column..order.min(column + B + 1) {
            (*band.at(row, column), *band.at(column, row)) = (matrix[(row, column)], matrix[(row, column)]);
        }
    }
    vectorised(
        #[inline(always)]
        || {
            for sweep in 0..order {
                let mut v = reflector(band.run(sweep + 1, sweep));
                for first in (sweep + 1..order).step_by(B) {
                    let rows = B.min(order - first);
                    let stored =
                        matrix.as_mut().col_mut(sweep).try_as_col_major_mut().expect("stored by columns");
                    stored.as_slice_mut()[first..][..rows].copy_from_slice(&v[..rows]);
                    band.reflect(first, &v);
                    v = band.chase(first, &v);
                }
            }
        },
    );
    ((0..order).map(|i| *band.at(i, i)).collect(), (1..order).map(|i| *band.at(i, i - 1)).collect())
}

/// Turns eigenvectors of the tridiagonal matrix into those of the band, given what [`reduce`] left in its place.
pub(crate) fn restore<T: Real, const B: usize>(reflectors: MatRef<T>, vectors: MatMut<T>) {
    vectors.par_col_chunks_mut(STRIP).for_each_init(Buffer::default, |strip, vectors| {
        simd::dispatch(Restore::<T, B> { reflectors, vectors, strip });
    });
}

struct Restore<'a, T, const B: usize> {
    reflectors: MatRef<'a, T>,
    vectors: MatMut<'a, T>,
    strip: &'a mut Buffer<T>,
}

type Row<T, S> = [<T as Real>::Vector<S>; VECTORS];

impl<T: Real, const B: usize> WithSimd for Restore<'_, T, B> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { reflectors, mut vectors, strip } = self;
        let (order, width) = (reflectors.nrows(), VECTORS * T::lanes::<S>());
        for first in (0..vectors.ncols()).step_by(width) {
            let count = width.min(vectors.ncols() - first);
            let mut vectors = vectors.as_mut().subcols_mut(first, count);
            dense::copy_piece(strip.by_rows(order, width).subcols_mut(0, count), vectors.as_ref());
            let rows: &mut [Row<T, S>] = bytemuck::cast_slice_mut(strip.at_least(order * width));
            // A sweep changes only the rows below its own, so it leaves alone vectors that are zero there.
            let sweeps = dense::heights(vectors.as_ref())[count - 1].min(order - 1);
            for group in (0..sweeps).step_by(GROUP).rev() {
                for shift in (1..order - group).step_by(B) {
                    let members = group..(group + GROUP).min(sweeps).min(order - shift);
                    apply::<T, S, B>(simd, reflectors, members, shift, rows);
                }
            }
            dense::copy_piece(vectors.as_mut(), strip.by_rows(order, width).subcols(0, count).as_ref());
        }
    }
}

/// Applies I − v vᵀ to `rows` for the v of each of `sweeps`, last first, that starts `shift` below the diagonal.
///
/// Each v starts one row above the last, so the pass that applies one also takes the inner products with the next.
#[inline(always)]
fn apply<T: Real, S: Simd, const B: usize>(
    simd: S,
    reflectors: MatRef<T>,
    sweeps: std::ops::Range<usize>,
    shift: usize,
    rows: &mut [Row<T, S>],
) {
    let zero = [T::splat(simd, T::ZERO); VECTORS];
    let (mut pending, mut along): (&[T], _) = (&[], zero);
    for sweep in sweeps.clone().rev() {
        let column = reflectors.col(sweep).try_as_col_major().expect("stored by columns").as_slice();
        let (start, end) = (sweep + shift, column.len().min(sweep + shift + B));
        prefetch_whole(column.as_ptr().wrapping_add(start + 2 * B).cast::<[T; B]>());
        prefetch_whole(
            rows.as_ptr().wrapping_add(2 * start - shift - sweeps.start + 2 * B).cast::<[Row<T, S>; 2]>(),
        );
        let (v, mut sums) = (&column[start..end], zero);
        add::<T, S>(simd, &mut sums, v[0], rows[start]);
        let (rest, below) = (&v[1..], &mut rows[start + 1..]);
        if pending.is_empty() {
            for place in 0..rest.len() {
                add::<T, S>(simd, &mut sums, rest[place], below[place]);
            }
        } else {
            let (shared, earlier) = (&mut below[..rest.len()], &pending[..rest.len()]);
            for place in 0..rest.len() {
                let mut row = shared[place];
                add::<T, S>(simd, &mut row, earlier[place], along);
                add::<T, S>(simd, &mut sums, rest[place], row);
                shared[place] = row;
            }
            if let Some(&last) = pending.get(rest.len()) {
                add::<T, S>(simd, &mut below[rest.len()], last, along);
            }
        }
        (pending, along) = (v, zero);
        add::<T, S>(simd, &mut along, T::of(-1.0), sums);
    }
    for (place, &entry) in pending.iter().enumerate() {
        add::<T, S>(simd, &mut rows[sweeps.start + shift + place], entry, along);
    }
}

/// `sums += weight · row`.
#[inline(always)]
fn add<T: Real, S: Simd>(simd: S, sums: &mut Row<T, S>, weight: T, row: Row<T, S>) {
    let weight = T::splat(simd, weight);
    for vector in 0..VECTORS {
        sums[vector] = T::fused(simd, weight, row[vector], sums[vector]);
    }
}

/// Clears all of `x` but its first entry, and returns the v for which I − v vᵀ does so.
#[inline(always)]
fn reflector<T: Real, const B: usize>(x: &mut [T; B]) -> [T; B] {
    let mut v = x.map(T::wide);
    let length = dot(&v, &v).sqrt().copysign(v[0]);
    // The caller's norm is far above numbers whose squares lose digits.
    let scale = if length.abs() > 1e-140 { (length * (length + v[0])).sqrt().recip() } else { 0.0 };
    v[0] += length;
    *x = [T::ZERO; B];
    x[0] = T::of(-length);
    v.map(|entry| T::of(scale * entry))
}

#[inline(always)]
fn dot<T: Real, const B: usize>(x: &[T; B], y: &[T; B]) -> T {
    let mut sums = [T::ZERO; 16];
    for chunk in 0..B / 16 {
        for lane in 0..16 {
            sums[lane] += x[16 * chunk + lane] * y[16 * chunk + lane];
        }
    }
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            let upper = sums[lane + half];
            sums[lane] += upper;
        }
    }
    sums[0]
}
