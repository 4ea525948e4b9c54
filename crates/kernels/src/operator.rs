//! What a solver needs of a matrix.

use rayon::prelude::*;

use crate::simd::vectorised;
use crate::sparse::{Rows, Step};
use crate::{Buffer, Real};

/// Entries per task of an elementwise pass.
const PIECE: usize = 1 << 14;

/// A symmetric matrix, known by its product with a panel of vectors.
///
/// A panel holds `width` vectors row by row: entry `i` of vector `v` is at `i * width + v`. The width is 4, 8, 16
/// or 32, and 1 only if [`Self::takes_single_vectors`].
pub trait Operator<T: Real>: Sync {
    /// The number of rows and of columns.
    fn order(&self) -> usize;

    /// `y ← M x`.
    fn apply(&self, x: &[T], y: &mut [T], width: usize);

    /// One step of a three-term recurrence. Override it to save the pass over `scratch`.
    fn step(&self, step: Step, x: &[T], y: &mut [T], width: usize, scratch: &mut Buffer<T>) {
        let products = scratch.at_least(x.len());
        self.apply(x, products, width);
        let [product, input, output] = [step.product, step.input, step.output].map(T::of);
        y.par_chunks_mut(PIECE).enumerate().for_each(|(index, y)| {
            vectorised(
                #[inline(always)]
                || {
                    for ((y, &x), &mx) in
                        y.iter_mut().zip(&x[index * PIECE..]).zip(&products[index * PIECE..])
                    {
                        *y = product * mx + input * x + output * *y;
                    }
                },
            );
        });
    }

    /// Multiplications per vector. A cheap operator is given a filter of higher degree.
    fn cost(&self) -> usize {
        32 * self.order()
    }

    /// An interval known to hold the spectrum. Without one, it is estimated.
    fn bounds(&self) -> Option<[f64; 2]> {
        None
    }

    /// Whether a panel may be one vector wide, which makes a single eigenpair several times cheaper.
    fn takes_single_vectors(&self) -> bool {
        false
    }
}

/// A stored sparse symmetric matrix.
pub struct Sparse<T>(Rows<T, 1>);

impl<T: Real> Sparse<T> {
    /// The matrix whose row `i` has the columns and values of `row(i)`. Both triangles must be given.
    pub fn from_rows<I>(order: usize, row: impl Fn(usize) -> I + Sync) -> Self
    where
        I: Iterator<Item = (u32, f64)>,
    {
        Self(Rows::new(order, |index| row(index).map(|(column, value)| (column, [value]))))
    }
}

impl<T: Real> Operator<T> for Sparse<T> {
    fn order(&self) -> usize {
        self.0.rows()
    }

    fn apply(&self, x: &[T], y: &mut [T], width: usize) {
        y.fill(T::ZERO);
        self.0.collect(x, Step::PLAIN, x, y, width);
    }

    fn step(&self, step: Step, x: &[T], y: &mut [T], width: usize, _: &mut Buffer<T>) {
        self.0.collect(x, step, x, y, width);
    }

    fn cost(&self) -> usize {
        self.0.weights()
    }

    fn takes_single_vectors(&self) -> bool {
        true
    }
}
