//! Points rounded to one byte a coordinate, whose products x86 processors form about four times as fast.
//!
//! The products are whole numbers below 2²⁴, which single precision holds exactly. So a processor without such
//! instructions gets the very same ones from an ordinary matrix product.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod vnni;

use std::ops::Range;

use asmodel_kernels::{Real, simd};
use faer::{Accum, Mat, MatMut, MatRef};
use rayon::prelude::*;

/// The code of zero, and the largest magnitude of a coordinate in steps. Two products of an unsigned code and a signed
/// one then sum to at most 2 · 180 · 90, which does not saturate 16 bits.
const ZERO: u8 = 90;
/// The possible lengths of a segment: consecutive coordinates whose products are summed in 16 bits. Longer is faster.
const SEGMENT_LENS: [usize; 6] = [4, 8, 16, 32, 64, 128];
/// The factor by which a longer segment may raise the squared rounding error.
const MAX_ERROR_GROWTH: f32 = 1.3;
/// The largest norm of a segment, in steps. Rounding leaves it under 181, and so a product of two segments under 2¹⁵.
const MAX_SEGMENT_STEPS: f32 = 175.0;
/// The most steps in a point's length. Rounding leaves it under 2¹², and so any product under 2²⁴.
const MAX_STEPS: f32 = 4000.0;
/// Adding this to a small number leaves the nearest whole number, plus [`ZERO`], in the last byte.
const ROUNDER: f32 = (3 << 22) as f32 + ZERO as f32;
/// Coordinates that are multiplied as one group. Points are padded with zeros to whole groups.
const GROUP: usize = 4;
/// Targets are padded with zeros to whole blocks of this many.
pub(crate) const BLOCK: usize = 64;

/// Rounded points, measured from an origin.
pub(crate) struct Codes {
    width: usize,
    pub segment_len: usize,
    bytes: Vec<u8>,
    /// Each point's distance between two codes.
    pub steps: Vec<f32>,
    /// Each rounded point's squared length.
    pub squares: Vec<f32>,
}

impl Codes {
    pub fn new(coordinates: &[f32], origin: &[f32], segment_len: usize) -> Self {
        let width = origin.len().next_multiple_of(GROUP);
        let mut bytes = vec![0; coordinates.len() / origin.len() * width];
        let rows = coordinates.par_chunks(origin.len()).zip(bytes.par_chunks_mut(width)).with_min_len(16);
        let (steps, squares) = rows
            .map_init(
                || vec![0.0; width],
                |centred, (point, codes)| {
                    centred[..point.len()].copy_from_slice(point);
                    simd::blend(&mut centred[..point.len()], 1.0, origin, -1.0);
                    encode(centred, segment_len, codes)
                },
            )
            .unzip();
        Self { width, segment_len, bytes, steps, squares }
    }

    /// The squared distance by which rounding is expected to move `point`.
    pub fn error(&self, point: usize) -> f32 {
        self.steps[point].powi(2) * self.width as f32 / 12.0
    }

    fn rows(&self, points: Range<usize>) -> &[u8] {
        &self.bytes[points.start * self.width..points.end * self.width]
    }
}

/// The longest of [`SEGMENT_LENS`] that adds little to the rounding error of `sample`. Points with a few large
/// coordinates, as in a spectral embedding, allow the longest.
pub(crate) fn choose_segment_len<'a>(sample: impl Iterator<Item = &'a [f32]>, origin: &[f32]) -> usize {
    let mut errors = [0.0; SEGMENT_LENS.len()];
    for point in sample {
        let centred: Vec<f32> = point.iter().zip(origin).map(|(x, origin)| x - origin).collect();
        errors
            .iter_mut()
            .zip(SEGMENT_LENS)
            .for_each(|(error, len)| *error += compute_step(&centred, len).powi(2));
    }
    SEGMENT_LENS[errors.iter().rposition(|&error| error <= MAX_ERROR_GROWTH * errors[0]).unwrap_or(0)]
}

/// The smallest step that keeps the coordinates, the segments and the length of `point` within their bounds.
fn compute_step(point: &[f32], segment_len: usize) -> f32 {
    let squares = point.chunks(segment_len).map(|segment| simd::dot(segment, segment));
    let (total, max) = squares.fold((0.0, 0.0), |(total, max), square| (total + square, square.max(max)));
    // Non-negative floats order as their bits do, and integers are compared many at once.
    let largest = simd::vectorised(
        #[inline(always)]
        || f32::from_bits(point.iter().map(|x| x.abs().to_bits()).max().unwrap_or(0)),
    );
    let steps =
        [largest / f32::from(ZERO), max.sqrt() as f32 / MAX_SEGMENT_STEPS, total.sqrt() as f32 / MAX_STEPS];
    steps.into_iter().fold(f32::MIN_POSITIVE, f32::max)
}

/// Rounds `point` into `codes`, and returns its step and its squared length.
fn encode(point: &[f32], segment_len: usize, codes: &mut [u8]) -> (f32, f32) {
    let step = compute_step(point, segment_len);
    simd::vectorised(
        #[inline(always)]
        || {
            let (scale, mut square) = (step.recip(), 0);
            for (code, x) in codes.iter_mut().zip(point) {
                *code = (x * scale + ROUNDER).to_bits() as u8;
                square += signed(*code) * signed(*code);
            }
            (step, square as f32 * step * step)
        },
    )
}

#[inline(always)]
fn signed(code: u8) -> i32 {
    i32::from(code) - i32::from(ZERO)
}

/// Rounded points, laid out to be multiplied with many others.
pub(crate) enum Targets {
    #[cfg(target_arch = "x86_64")]
    Vnni(vnni::Packed),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Packed),
    /// A row for each target.
    Floats(Mat<f32>),
}

impl Targets {
    pub fn new(targets: &Codes) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(packed) = vnni::Packed::new(&targets.bytes, targets.width) {
            return Self::Vnni(packed);
        } else if let Some(packed) = avx2::Packed::new(targets) {
            return Self::Avx2(packed);
        }
        Self::floats(targets)
    }

    fn floats(Codes { width, bytes, steps, .. }: &Codes) -> Self {
        let entry =
            |target, index| bytes.get(target * width + index).map_or(0.0, |&code| signed(code) as f32);
        Self::Floats(Mat::from_fn(steps.len().next_multiple_of(BLOCK), *width, entry))
    }

    /// Fills a column of `products` for each of `points`, with a row for each target and for their padding.
    pub fn multiply(&self, codes: &Codes, points: Range<usize>, products: MatMut<f32>) {
        let (count, rows) = (points.len(), codes.rows(points));
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Vnni(packed) => packed.multiply(rows, products),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(packed) => packed.multiply(rows, products),
            Self::Floats(targets) => {
                let rows: Vec<_> = rows.iter().map(|&code| signed(code) as f32).collect();
                let rows = MatRef::from_column_major_slice(&rows, codes.width, count);
                f32::product(products, Accum::Replace, targets.as_ref(), rows, 1.0);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_product_is_exact_and_near_that_of_the_points() {
        const DIMENSIONS: usize = 1501;
        // Coordinates of nearly one size give the longest codes.
        let coordinate =
            |index: usize| if index * index % 7 < 3 { -1.0 } else { 1.0 } - (index % 97) as f32 / 500.0;
        let coordinates: Vec<f32> = (0..70 * DIMENSIONS).map(coordinate).collect();
        let origin = [0.0; DIMENSIONS];
        let chosen_len = choose_segment_len(coordinates.chunks(DIMENSIONS), &origin);
        let codes_by_len = [chosen_len, 128].map(|len| Codes::new(&coordinates, &origin, len));
        let point = |index: usize| &coordinates[index * DIMENSIONS..][..DIMENSIONS];
        let list_kernels = |codes| {
            let kernels = [Targets::new(codes), Targets::floats(codes)].into_iter();
            #[cfg(target_arch = "x86_64")]
            let kernels = kernels.chain(avx2::Packed::new(codes).map(Targets::Avx2));
            kernels.map(move |targets| (codes, targets))
        };
        for (codes, targets) in codes_by_len.iter().flat_map(list_kernels) {
            let mut products = Mat::zeros(2 * BLOCK, 8);
            targets.multiply(codes, 3..11, products.as_mut());
            for (a, b) in (0..70).flat_map(|a| (3..11).map(move |b| (a, b))) {
                let pairs = codes.rows(a..a + 1).iter().zip(codes.rows(b..b + 1));
                let exact: i32 = pairs.map(|(&x, &y)| signed(x) * signed(y)).sum();
                assert_eq!(f64::from(products[(a, b - 3)]), f64::from(exact));
                let rounded = f64::from(exact) * f64::from(codes.steps[a] * codes.steps[b]);
                let error = (rounded - simd::dot(point(a), point(b))).abs();
                assert!(codes.segment_len != chosen_len || error < 1e-3 * DIMENSIONS as f64);
            }
        }
    }
}
