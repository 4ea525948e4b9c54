//! The choice of vector instructions, made once at run time.
//!
//! The widest set that the processor has is used: AVX-512, AVX2 or NEON. `ASMODEL_SIMD=avx2` or
//! `ASMODEL_SIMD=baseline` sets a ceiling. Kernels are plain loops over fixed-size arrays, compiled once per
//! instruction set. Only dense products and substitution use fused multiply-adds, so each set but the baseline gives
//! the same bits.

use std::sync::LazyLock;

use pulp::{Arch, WithSimd};

use crate::Real;

/// Independent partial sums in a reduction: four AVX2 registers of `f32`, which hides the latency of addition.
pub const LANES: usize = 32;

pub(crate) const CACHE_LINE: usize = 64;

static ARCH: LazyLock<Arch> =
    LazyLock::new(|| match std::env::var("ASMODEL_SIMD").unwrap_or_default().to_lowercase().as_str() {
        "baseline" => Arch::Scalar,
        #[cfg(target_arch = "x86_64")]
        "avx2" => pulp::x86::V3::try_new().map_or(Arch::Scalar, Arch::V3),
        _ => Arch::new(),
    });

/// The name of the instruction set in use.
pub fn instruction_set() -> &'static str {
    match *ARCH {
        #[cfg(target_arch = "x86_64")]
        Arch::V4(_) => "avx512",
        #[cfg(target_arch = "x86_64")]
        Arch::V3(_) => "avx2",
        #[cfg(target_arch = "aarch64")]
        Arch::Neon(_) => "neon",
        _ => "baseline",
    }
}

/// Runs `kernel` as compiled for the chosen instruction set.
///
/// The closure and all that it calls must be `#[inline(always)]`, or they stay baseline code. Inner loops use indices,
/// since a build without link-time optimisation, as for the tests, makes a call of each `zip`.
#[inline(always)]
pub fn vectorised<R>(kernel: impl FnOnce() -> R) -> R {
    ARCH.dispatch(kernel)
}

/// As [`vectorised`], for a kernel that names its vectors.
pub(crate) fn dispatch(kernel: impl WithSimd<Output = ()>) {
    ARCH.dispatch(kernel);
}

/// The widest instruction set allowed whose vectors make up `bytes` exactly.
pub(crate) fn dividing(bytes: usize) -> Option<Arch> {
    match *ARCH {
        #[cfg(target_arch = "x86_64")]
        Arch::V4(_) if bytes.is_multiple_of(64) => Some(*ARCH),
        #[cfg(target_arch = "x86_64")]
        Arch::V4(wide) if bytes.is_multiple_of(32) => Some(Arch::V3(*wide)),
        #[cfg(target_arch = "x86_64")]
        Arch::V3(_) if bytes.is_multiple_of(32) => Some(*ARCH),
        #[cfg(target_arch = "aarch64")]
        Arch::Neon(_) if bytes.is_multiple_of(16) => Some(*ARCH),
        _ => None,
    }
}

/// Lane `l` holds the sum of `term(x[i], y[i])` over all `i` that leave `l` when divided by the lane count.
#[inline(never)]
pub fn lane_sums<T: Real>(x: &[T], y: &[T], term: impl Fn(T, T) -> T) -> [T; LANES] {
    assert_eq!(x.len(), y.len());
    let ((x, x_rest), (y, y_rest)) = (x.as_chunks::<LANES>(), y.as_chunks::<LANES>());
    let mut sums = vectorised(
        #[inline(always)]
        || {
            let mut sums = [T::ZERO; LANES];
            for (place, x) in x.iter().enumerate() {
                let y = &y[place];
                for lane in 0..LANES {
                    sums[lane] += term(x[lane], y[lane]);
                }
            }
            sums
        },
    );
    for ((sum, &x), &y) in sums.iter_mut().zip(x_rest).zip(y_rest) {
        *sum += term(x, y);
    }
    sums
}

/// The sum of `term(x[i], y[i])`, in a fixed order.
#[inline]
pub fn sum_pairs<T: Real>(x: &[T], y: &[T], term: impl Fn(T, T) -> T) -> f64 {
    let sums = lane_sums(x, y, term);
    let folded: [T; LANES / 4] = std::array::from_fn(|lane| {
        (sums[lane] + sums[lane + LANES / 4]) + (sums[lane + LANES / 2] + sums[lane + 3 * LANES / 4])
    });
    folded.iter().map(|sum| sum.wide()).sum()
}

/// The inner product of `x` and `y`.
#[inline]
pub fn dot<T: Real>(x: &[T], y: &[T]) -> f64 {
    sum_pairs(x, y, |x, y| x * y)
}

/// `y = keep · y + add · x`.
#[inline]
pub fn blend<T: Real>(y: &mut [T], keep: f64, x: &[T], add: f64) {
    let (keep, add) = (T::of(keep), T::of(add));
    vectorised(
        #[inline(always)]
        || {
            let x = &x[..y.len()];
            for place in 0..y.len() {
                y[place] = keep * y[place] + add * x[place];
            }
        },
    );
}

/// `x = factor · x`.
#[inline]
pub fn scale<T: Real>(x: &mut [T], factor: f64) {
    let factor = T::of(factor);
    for x in x {
        *x *= factor;
    }
}

/// `sums += weight · x`, within a [`vectorised`] kernel.
#[inline(always)]
pub(crate) fn add_scaled<T: Real, const W: usize>(sums: &mut [T; W], weight: T, x: &[T; W]) {
    // Copies tell the compiler that the two cannot overlap.
    let (mut next, x) = (*sums, *x);
    for lane in 0..W {
        next[lane] += weight * x[lane];
    }
    *sums = next;
}

/// Asks for the cache line at `address`, which need not be valid.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint that never faults, and SSE is part of x86-64.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// The same for all of a value that starts on a cache line.
#[inline(always)]
pub(crate) fn prefetch_whole<T>(value: *const T) {
    for line in 0..size_of::<T>().div_ceil(CACHE_LINE) {
        prefetch(value.wrapping_byte_add(line * CACHE_LINE));
    }
}
