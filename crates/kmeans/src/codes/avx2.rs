//! Products of bytes by AVX2's `vpmaddubsw`, which forms 32 products at once.
//!
//! Sums stay in 16-bit lanes for a whole segment. They wrap, and the bounds of [`super::compute_step`] make the result exact.

use std::arch::x86_64::{
    __m256i, _mm256_add_epi16, _mm256_add_epi32, _mm256_cvtepi32_ps, _mm256_madd_epi16, _mm256_maddubs_epi16,
    _mm256_set1_epi16, _mm256_set1_epi32, _mm256_setzero_si256,
};

use asmodel_kernels::simd;
use bytemuck::{cast, cast_slice_mut};
use faer::MatMut;

use super::{BLOCK, Codes, GROUP, ZERO, signed};

/// Targets that are multiplied at once, in two registers.
const TILE_TARGETS: usize = 16;
/// Points that are multiplied at once. Their sums take 12 of the 16 registers.
const TILE_POINTS: usize = 6;

/// Four bytes for each target of a tile.
type Tile = [__m256i; 2];

/// Targets in the instruction's layout. A value exists only on a processor with AVX2.
pub(crate) struct Packed {
    width: usize,
    segment_len: usize,
    /// For each tile, each group of signed coordinates.
    groups: Vec<Tile>,
    /// For each tile, each segment's initial sums. They cancel the offset of the points, which are unsigned.
    initial_sums: Vec<Tile>,
}

impl Packed {
    pub fn new(&Codes { width, segment_len, bytes: ref targets, .. }: &Codes) -> Option<Self> {
        if simd::instruction_set() == "baseline" || !is_x86_feature_detected!("avx2") {
            return None;
        }
        let tile_count = (targets.len() / width).next_multiple_of(BLOCK) / TILE_TARGETS;
        let (group_count, segment_count) = (width / GROUP, width.div_ceil(segment_len));
        let [mut groups, mut initial_sums]: [Vec<Tile>; 2] =
            [group_count, segment_count].map(|count| bytemuck::zeroed_vec(tile_count * count));
        let group_lanes: &mut [[[u8; GROUP]; TILE_TARGETS]] = cast_slice_mut(&mut groups);
        let sum_lanes: &mut [[[i16; 2]; TILE_TARGETS]] = cast_slice_mut(&mut initial_sums);
        for (index, target) in targets.chunks(width).enumerate() {
            let (tile, lane) = (index / TILE_TARGETS, index % TILE_TARGETS);
            for (group, &[a, b, c, d]) in target.as_chunks::<GROUP>().0.iter().enumerate() {
                group_lanes[tile * group_count + group][lane] =
                    [a, b, c, d].map(|code| code.wrapping_sub(ZERO));
                let sums = &mut sum_lanes[tile * segment_count + group * GROUP / segment_len][lane];
                sums[0] = sums[0].wrapping_sub(i16::from(ZERO) * (signed(a) + signed(b)) as i16);
                sums[1] = sums[1].wrapping_sub(i16::from(ZERO) * (signed(c) + signed(d)) as i16);
            }
        }
        Some(Self { width, segment_len, groups, initial_sums })
    }

    /// Fills a column of `products` for each of `points`.
    pub fn multiply(&self, points: &[u8], products: MatMut<f32>) {
        // SAFETY: `new` detected AVX2.
        unsafe { self.multiply_tiles(points, products) }
    }

    #[target_feature(enable = "avx2")]
    fn multiply_tiles(&self, points: &[u8], mut products: MatMut<f32>) {
        let point_count = points.len() / self.width;
        let tiles = self
            .groups
            .chunks(self.width / GROUP)
            .zip(self.initial_sums.chunks(self.width.div_ceil(self.segment_len)));
        for (tile, (groups, initial_sums)) in tiles.enumerate() {
            for first in (0..point_count).step_by(TILE_POINTS) {
                let mut totals = [[_mm256_setzero_si256(); 2]; TILE_POINTS];
                for (segment, groups) in groups.chunks(self.segment_len / GROUP).enumerate() {
                    let mut rows: [&[[u8; GROUP]]; TILE_POINTS] = [&[]; TILE_POINTS];
                    for (index, row) in rows.iter_mut().enumerate() {
                        // The last point fills an incomplete tile, and its extra sums are discarded.
                        let offset =
                            (first + index).min(point_count - 1) * self.width + segment * self.segment_len;
                        *row = &points[offset..].as_chunks().0[..groups.len()];
                    }
                    add_segment(&mut totals, groups, initial_sums[segment], rows);
                }
                for (column, [low, high]) in (first..point_count).zip(totals) {
                    let column = products.as_mut().col_mut(column).try_as_col_major_mut();
                    let entries = column.expect("a column is contiguous").as_slice_mut();
                    entries.as_chunks_mut::<TILE_TARGETS>().0[tile] =
                        cast([_mm256_cvtepi32_ps(low), _mm256_cvtepi32_ps(high)]);
                }
            }
        }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn add_segment(
    totals: &mut [Tile; TILE_POINTS],
    groups: &[Tile],
    initial_sums: Tile,
    rows: [&[[u8; GROUP]]; TILE_POINTS],
) {
    let mut sums = [initial_sums; TILE_POINTS];
    for (index, targets) in groups.iter().enumerate() {
        for point in 0..TILE_POINTS {
            let codes = _mm256_set1_epi32(i32::from_le_bytes(rows[point][index]));
            for half in 0..2 {
                sums[point][half] =
                    _mm256_add_epi16(sums[point][half], _mm256_maddubs_epi16(codes, targets[half]));
            }
        }
    }
    for point in 0..TILE_POINTS {
        for half in 0..2 {
            let widened = _mm256_madd_epi16(sums[point][half], _mm256_set1_epi16(1));
            totals[point][half] = _mm256_add_epi32(totals[point][half], widened);
        }
    }
}
