//! Products with a dense symmetric matrix.

use std::borrow::Cow;

use asmodel_kernels::{Operator, Real, dense, simd};
use faer::{Accum, MatMut, MatRef};
use rayon::prelude::*;

/// A dense product does about this many multiplications in the time of one sparse one.
const DENSE_SPEEDUP: usize = 3;
/// The minimum number of matrix entries per task of a product with one vector.
const MIN_TASK_ENTRIES: usize = 1 << 18;
/// The maximum number of those tasks. Each has its own vector of partial sums.
const MAX_TASKS: usize = 32;

/// `factor` times the symmetric matrix of `entries`.
pub(super) struct DenseOperator<'a, T: Clone> {
    pub entries: Cow<'a, [T]>,
    pub order: usize,
    pub factor: f64,
}

impl<T: Real> DenseOperator<'_, T> {
    /// `y ← M x`. The product is bound by memory, so it reads only the lower triangle.
    fn multiply_vector(&self, x: &[T], y: &mut [T]) {
        let task_count = (self.entries.len() / MIN_TASK_ENTRIES).clamp(1, MAX_TASKS);
        // Tasks get equal areas of the triangle.
        let first_row = |task: usize| (self.entries.len() * task / task_count).isqrt();
        let multiply_rows = |task: usize| {
            let mut sums = vec![T::ZERO; first_row(task + 1)];
            for row in first_row(task)..sums.len() {
                let entries = &self.entries[row * self.order..][..=row];
                sums[row] = T::of(simd::dot(entries, &x[..=row]));
                simd::blend(&mut sums[..row], 1.0, entries, x[row].wide());
            }
            sums
        };
        let partial_sums: Vec<_> = (0..task_count).into_par_iter().map(multiply_rows).collect();
        y.fill(T::ZERO);
        partial_sums.iter().for_each(|sums| simd::blend(&mut y[..sums.len()], 1.0, sums, self.factor));
    }
}

impl<T: Real> Operator<T> for DenseOperator<'_, T> {
    fn order(&self) -> usize {
        self.order
    }

    fn apply(&self, x: &[T], y: &mut [T], width: usize) {
        if width == 1 {
            return self.multiply_vector(x, y);
        }
        let matrix = MatRef::from_row_major_slice(&self.entries, self.order, self.order);
        let (x, y) = (
            MatRef::from_row_major_slice(x, self.order, width),
            MatMut::from_row_major_slice_mut(y, self.order, width),
        );
        dense::multiply(y, Accum::Replace, matrix, x, self.factor);
    }

    fn cost(&self) -> usize {
        self.entries.len() / DENSE_SPEEDUP
    }

    fn takes_single_vectors(&self) -> bool {
        true
    }
}
