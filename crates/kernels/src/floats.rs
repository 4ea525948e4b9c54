//! [`Real`] for `f32` and `f64`.

use faer::{Accum, Mat, MatMut, MatRef, Par};
use pulp::Simd;

use crate::real::{Decomposition, NoConvergence, Real};
use crate::symmetric_eigen;

macro_rules! real {
    ($type:ty, $vector:ident, $splat:ident, $fused:ident) => {
        impl Real for $type {
            const EPSILON: f64 = <$type>::EPSILON as f64;
            const ZERO: Self = 0.0;
            const NAME: &'static str = stringify!($type);

            type Vector<S: Simd> = S::$vector;

            #[inline(always)]
            fn splat<S: Simd>(simd: S, value: Self) -> S::$vector {
                simd.$splat(value)
            }

            #[inline(always)]
            fn fused<S: Simd>(simd: S, a: S::$vector, b: S::$vector, c: S::$vector) -> S::$vector {
                simd.$fused(a, b, c)
            }

            #[inline(always)]
            fn of(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn wide(self) -> f64 {
                self.into()
            }

            fn product(out: MatMut<Self>, mode: Accum, left: MatRef<Self>, right: MatRef<Self>, factor: f64) {
                faer::linalg::matmul::matmul(out, mode, left, right, Self::of(factor), Par::Seq);
            }

            fn symmetric_eigen(
                matrix: MatMut<Self>,
                count: usize,
            ) -> Result<Decomposition<Self>, NoConvergence> {
                symmetric_eigen::largest(matrix, count)
            }

            fn orthonormal_columns(matrix: MatRef<Self>) -> Mat<Self> {
                crate::qr::thin_q(matrix)
            }
        }
    };
}

real!(f32, f32s, splat_f32s, mul_add_e_f32s);
real!(f64, f64s, splat_f64s, mul_add_e_f64s);
