//! Generic functions compiled once.
//!
//! Rust compiles a generic function anew in every crate that calls it, at that crate's level of optimisation. For
//! the solvers that is most of a build, and it leaves them unoptimised in a caller's tests.

use std::any::Any;

/// The copy of a function, generic over `T`, that is compiled in the calling crate for `f32` and `f64`.
///
/// ```
/// use asmodel_kernels::{Real, precompiled};
///
/// fn sum<T: Real>(terms: &[T]) -> f64 {
///     terms.iter().map(|term| term.wide()).sum()
/// }
///
/// pub fn total<T: Real>(terms: &[T]) -> f64 {
///     precompiled!(sum as fn(&[T]) -> f64)(terms)
/// }
///
/// assert_eq!(total(&[1f32, 2.0]), 3.0);
/// ```
#[macro_export]
macro_rules! precompiled {
    ($function:ident as $pointer:ty) => {{
        type Pointer<T> = $pointer;
        static COPIES: (Pointer<f32>, Pointer<f64>) = ($function::<f32>, $function::<f64>);
        $crate::pick::<Pointer<T>>(&[&COPIES.0, &COPIES.1])
    }};
}

/// The one of `copies` that has the type `F`.
#[doc(hidden)]
pub fn pick<F: Copy + 'static>(copies: &[&dyn Any]) -> F {
    *copies.iter().find_map(|copy| copy.downcast_ref()).expect("a copy is compiled for every `Real`")
}
