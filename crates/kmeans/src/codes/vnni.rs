//! Products of bytes by AVX-512's vector neural network instructions, which add 64 products at once.

use std::arch::x86_64::{
    __m512i, _mm512_cvtepi32_ps, _mm512_dpbusd_epi32, _mm512_load_si512, _mm512_set1_epi32, _mm512_storeu_ps,
};

use asmodel_kernels::simd;
use faer::MatMut;

use super::{BLOCK, GROUP, ZERO, signed};

/// Sums in one register.
const LANES: usize = 16;
/// Registers that hold one point's sums for a block of targets.
const REGISTERS: usize = BLOCK / LANES;
/// Points multiplied at once. Their sums take 24 of the 32 registers.
const POINTS: usize = 6;

/// A number for each lane, or a group of signed bytes in its place.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([i32; LANES]);

/// Targets as the instruction takes them. There is one only on a processor that has it.
pub(crate) struct Packed {
    width: usize,
    /// Block by block, each group of coordinates of its targets.
    groups: Vec<[Lanes; REGISTERS]>,
    /// What each block's sums start from. The instruction takes the points unsigned, and this undoes their offset.
    starts: Vec<[Lanes; REGISTERS]>,
}

impl Packed {
    pub fn new(targets: &[u8], width: usize) -> Option<Self> {
        if simd::instruction_set() != "avx512" || !is_x86_feature_detected!("avx512vnni") {
            return None;
        }
        let (blocks, length) = ((targets.len() / width).div_ceil(BLOCK), width / GROUP);
        let empty = [Lanes([0; LANES]); REGISTERS];
        let (mut groups, mut starts) = (vec![empty; blocks * length], vec![empty; blocks]);
        for (index, target) in targets.chunks(width).enumerate() {
            let (block, register, lane) = (index / BLOCK, index % BLOCK / LANES, index % LANES);
            for (group, codes) in groups[block * length..].iter_mut().zip(target.as_chunks::<GROUP>().0) {
                group[register].0[lane] = i32::from_le_bytes(codes.map(|code| code.wrapping_sub(ZERO)));
            }
            let sum: i32 = target.iter().map(|&code| signed(code)).sum();
            starts[block][register].0[lane] = -i32::from(ZERO) * sum;
        }
        Some(Self { width, groups, starts })
    }

    /// Fills a column of `products` for each of `points`.
    pub fn multiply(&self, points: &[u8], products: MatMut<f32>) {
        // SAFETY: `new` found that the processor has these instructions.
        unsafe { self.multiply_blocks(points, products) }
    }

    #[target_feature(enable = "avx512f,avx512vnni")]
    fn multiply_blocks(&self, points: &[u8], mut products: MatMut<f32>) {
        let (count, length) = (points.len() / self.width, self.width / GROUP);
        for (block, (groups, start)) in self.groups.chunks(length).zip(&self.starts).enumerate() {
            for first in (0..count).step_by(POINTS) {
                // The last point fills any spare places, and their sums are dropped.
                let point = |place: usize| &points[(first + place).min(count - 1) * self.width..];
                let rows = std::array::from_fn(|place| point(place).as_chunks().0);
                for (column, sums) in (first..count).zip(sum(groups, start, rows)) {
                    let column = products.as_mut().col_mut(column).try_as_col_major_mut();
                    let entries =
                        &mut column.expect("a column is contiguous").as_slice_mut()[block * BLOCK..];
                    for (entries, sums) in entries.as_chunks_mut::<LANES>().0.iter_mut().zip(sums) {
                        // SAFETY: the array is as long as the register, and needs no alignment.
                        unsafe { _mm512_storeu_ps(entries.as_mut_ptr(), _mm512_cvtepi32_ps(sums)) };
                    }
                }
            }
        }
    }
}

#[target_feature(enable = "avx512f,avx512vnni")]
fn sum(
    groups: &[[Lanes; REGISTERS]],
    start: &[Lanes; REGISTERS],
    rows: [&[[u8; GROUP]]; POINTS],
) -> [[__m512i; REGISTERS]; POINTS] {
    assert!(rows.iter().all(|row| row.len() >= groups.len()));
    let mut sums = [load(start); POINTS];
    for (place, group) in groups.iter().enumerate() {
        let targets = load(group);
        for point in 0..POINTS {
            let codes = _mm512_set1_epi32(i32::from_le_bytes(rows[point][place]));
            for register in 0..REGISTERS {
                sums[point][register] = _mm512_dpbusd_epi32(sums[point][register], codes, targets[register]);
            }
        }
    }
    sums
}

#[inline]
#[target_feature(enable = "avx512f")]
fn load([a, b, c, d]: &[Lanes; REGISTERS]) -> [__m512i; REGISTERS] {
    // SAFETY: `Lanes` has the size and the alignment of a register.
    let one = |lanes: &Lanes| unsafe { _mm512_load_si512(lanes.0.as_ptr().cast()) };
    [one(a), one(b), one(c), one(d)]
}
