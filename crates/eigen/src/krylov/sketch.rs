//! Partial reorthogonalisation (Simon 1984), with measured instead of modelled loss of orthogonality.
//!
//! A new block's overlap with the old ones starts at rounding level and grows with each step. For most of the basis
//! it becomes significant only after two steps. The overlap is measured against a few random linear combinations of
//! each segment of the basis, and only the segments that exceed the limit are projected out.

use asmodel_kernels::{Matrix, Real, dense};
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, Mat, MatMut, MatRef};

use crate::krylov::context::SolverContext;

/// The number of basis columns that are tested together.
const SEGMENT_WIDTH: usize = 192;
/// The number of random linear combinations per segment.
const SUMS_PER_SEGMENT: usize = 4;
/// The maximum root mean square of the inner products that are not removed, in units of ε.
const MAX_OVERLAP_ULPS: f64 = 2.0;
/// The maximum contribution of those inner products to a residual, as a fraction of the tolerance.
const MAX_TOLERANCE_FRACTION: f64 = 0.05;

pub(crate) struct OrthogonalitySketch<T> {
    sums: Matrix<T>,
    segments: usize,
    /// The largest inner product that is not removed.
    max_overlap: f64,
}

/// The number of sketch columns for a basis of `capacity` columns.
pub(crate) fn column_count(capacity: usize) -> usize {
    capacity / SEGMENT_WIDTH * SUMS_PER_SEGMENT
}

impl<T: Real> OrthogonalitySketch<T> {
    pub fn new(order: usize, capacity: usize) -> Self {
        Self { sums: Matrix::zeros(order, column_count(capacity)), segments: 0, max_overlap: 0.0 }
    }

    /// Discards the sketch when the basis is replaced.
    pub fn clear(&mut self) {
        self.segments = 0;
    }

    /// Adds the complete segments of `basis` that are not yet sketched.
    pub fn extend(&mut self, context: &mut SolverContext<T>, basis: MatRef<T>) {
        let residual_limit = MAX_TOLERANCE_FRACTION * context.tolerance / (basis.ncols() as f64).sqrt();
        self.max_overlap = (MAX_OVERLAP_ULPS * T::EPSILON).min(residual_limit);
        while (self.segments + 1) * SEGMENT_WIDTH <= basis.ncols() {
            let mut weights = Mat::zeros(SEGMENT_WIDTH, SUMS_PER_SEGMENT);
            context.randomise(weights.as_mut());
            let sums = self.sums.view_mut().subcols_mut(self.segments * SUMS_PER_SEGMENT, SUMS_PER_SEGMENT);
            let segment = basis.subcols(self.segments * SEGMENT_WIDTH, SEGMENT_WIDTH);
            // The weights have variance 1/3.
            dense::multiply(
                sums,
                Accum::Replace,
                segment,
                weights.as_ref(),
                (3.0 / SEGMENT_WIDTH as f64).sqrt(),
            );
            self.segments += 1;
        }
    }

    /// Removes the significant components along `basis` from `block`, whose columns have about unit norm.
    pub fn project(&self, basis: MatRef<T>, mut block: MatMut<T>) {
        let overlaps =
            dense::inner(self.sums.view().subcols(0, self.segments * SUMS_PER_SEGMENT), block.rb());
        let bound = self.max_overlap * ((SUMS_PER_SEGMENT * block.ncols()) as f64).sqrt();
        let mut first = 0;
        for segment in 0..self.segments {
            if overlaps.view().subrows(segment * SUMS_PER_SEGMENT, SUMS_PER_SEGMENT).norm_l2().wide() <= bound
            {
                dense::project(basis.subcols(first, segment * SEGMENT_WIDTH - first), block.rb_mut());
                first = (segment + 1) * SEGMENT_WIDTH;
            }
        }
        dense::project(basis.subcols(first, basis.ncols() - first), block);
    }
}
