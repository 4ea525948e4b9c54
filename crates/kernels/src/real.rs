//! What the kernels need of a floating-point type.

use std::ops::{AddAssign, MulAssign, SubAssign};

use faer::{Accum, Mat, MatMut, MatRef};
use pulp::Simd;

/// `f32` or `f64`.
///
/// The calls into faer are methods, so that its large generic routines compile once, in this crate.
pub trait Real: faer::traits::RealField + bytemuck::Pod + AddAssign + SubAssign + MulAssign {
    /// The distance from 1 to the next number.
    const EPSILON: f64;
    /// Zero.
    const ZERO: Self;
    /// The type's name.
    const NAME: &'static str;

    /// As many as fill a register of the instruction set `S`.
    type Vector<S: Simd>: bytemuck::Pod;

    /// The numbers in a [`Self::Vector`].
    #[inline(always)]
    fn lanes<S: Simd>() -> usize {
        size_of::<Self::Vector<S>>() / size_of::<Self>()
    }

    /// `value` in every lane.
    fn splat<S: Simd>(simd: S, value: Self) -> Self::Vector<S>;

    /// `a · b + c` in every lane, rounded once where the processor can.
    fn fused<S: Simd>(simd: S, a: Self::Vector<S>, b: Self::Vector<S>, c: Self::Vector<S>)
    -> Self::Vector<S>;

    /// The nearest number to `value`.
    fn of(value: f64) -> Self;

    /// The same number as an `f64`.
    fn wide(self) -> f64;

    /// Writes or adds `factor · left · right` to `out`, on one thread.
    fn product(out: MatMut<Self>, mode: Accum, left: MatRef<Self>, right: MatRef<Self>, factor: f64);

    /// The largest `count` eigenpairs of the symmetric matrix whose lower triangle is in `matrix`. The matrix is
    /// overwritten.
    fn symmetric_eigen(matrix: MatMut<Self>, count: usize) -> Result<Decomposition<Self>, NoConvergence>;

    /// Orthonormal columns whose span holds those of the small, tall `matrix`, whatever its rank.
    fn orthonormal_columns(matrix: MatRef<Self>) -> Mat<Self>;
}

/// The leading eigenpairs of a matrix.
pub struct Decomposition<T> {
    /// The eigenvalues, descending.
    pub values: Vec<f64>,
    /// Their eigenvectors, one a column.
    pub vectors: Mat<T>,
    /// The largest magnitude of any eigenvalue.
    pub norm: f64,
}

/// The dense iteration failed, which takes a matrix with an infinite or undefined entry.
#[derive(Clone, Copy, Debug)]
pub struct NoConvergence;
