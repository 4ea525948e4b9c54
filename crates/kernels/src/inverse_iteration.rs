//! Eigenpairs of a tridiagonal matrix that are good to `f32`, by bisection and inverse iteration in `f64`.
//!
//! Inverse iteration takes linear time for each vector, but leaves two vectors as far from orthogonal as its rounding
//! error over their gap. With nine digits to spare, that matters only for the few that nearly coincide.

use faer::{Mat, MatMut};
use rayon::prelude::*;

use crate::simd::{self, vectorised};
use crate::{Decomposition, Real};

/// Shifts worked on together: enough to hide the latency of a division.
const LANES: usize = 16;
type Lanes = [f64; LANES];

/// Halvings of [-3, 3], which end within 1e-13.
const HALVINGS: usize = 46;
/// The distance of a shift from its eigenvalue. Copies of one are then magnified alike, and stay independent.
const OFFSET: f64 = 1e-12;
/// Vectors whose eigenvalues are closer than this are orthogonalised.
const CLUSTER: f64 = 1e-8;
/// Each iteration gains at least [`CLUSTER`] / [`OFFSET`].
const ITERATIONS: usize = 3;
/// A unit vector that the last solve magnifies this much has a residual far below [`CLUSTER`].
const MIN_GROWTH: f64 = 1e10;
/// Orthogonalising a larger cluster would cost more than divide and conquer does.
const LARGEST_CLUSTER: usize = 400;
/// Vectors per task, unless a cluster is larger.
const TASK: usize = 2 * LANES;
/// Smaller entries of a unit vector are made zero, which later steps skip.
const NEGLIGIBLE: f64 = 1e-11;
/// No pivot is nearer zero than this.
const MIN_PIVOT: f64 = 1e-17;

/// A symmetric tridiagonal matrix with entries up to 1 in size.
pub(crate) struct Tridiagonal<'a> {
    pub diagonal: &'a [f64],
    /// The entry to the left of each of those, and so 0 first.
    pub beside: &'a [f64],
}

impl Tridiagonal<'_> {
    /// The largest `count` pairs, unless the spectrum does not suit this method.
    pub fn largest<T: Real>(&self, count: usize) -> Option<Decomposition<T>> {
        let order = self.diagonal.len();
        let ranks: Vec<usize> = (0..count).chain([order - 1]).collect();
        let mut values: Vec<f64> =
            ranks.par_chunks(LANES).flat_map_iter(|ranks| self.bisect(ranks)).collect();
        let norm = values[0].abs().max(values[count].abs());
        values.truncate(count);

        let mut spans: Vec<usize> = Vec::new();
        for cluster in clusters(&values) {
            match spans.last_mut() {
                _ if cluster > LARGEST_CLUSTER => return None,
                Some(span) if *span + cluster <= TASK => *span += cluster,
                _ => spans.push(cluster),
            }
        }
        let mut vectors = Mat::zeros(order, count);
        let (mut rest, mut tasks) = (vectors.as_mut(), Vec::new());
        for span in spans {
            let first = count - rest.ncols();
            let own;
            (own, rest) = rest.split_at_col_mut(span);
            tasks.push((first, own));
        }
        let converged = tasks
            .into_par_iter()
            .all(|(first, own)| self.iterate(&values[first..][..own.ncols()], first, own));
        converged.then_some(Decomposition { values, vectors, norm })
    }

    /// The pivots of LDLᵀ in one row, for each shift, from those of the row above.
    #[inline(always)]
    fn pivots(&self, row: usize, shifts: &Lanes, reciprocals: &mut Lanes) {
        let (diagonal, square) = (self.diagonal[row], self.beside[row] * self.beside[row]);
        for lane in 0..LANES {
            let pivot = diagonal - shifts[lane] - square * reciprocals[lane];
            reciprocals[lane] = 1.0 / if pivot.abs() < MIN_PIVOT { MIN_PIVOT } else { pivot };
        }
    }

    /// The eigenvalues that have `ranks` others above them, then some that mean nothing.
    fn bisect(&self, ranks: &[usize]) -> Lanes {
        let ranks: Lanes = std::array::from_fn(|lane| ranks.get(lane).map_or(0.0, |&rank| rank as f64));
        vectorised(
            #[inline(always)]
            || {
                let (mut middles, mut step) = ([0.0; LANES], 3.0);
                for _ in 0..HALVINGS {
                    let (mut reciprocals, mut above) = ([0.0; LANES], [0.0; LANES]);
                    for row in 0..self.diagonal.len() {
                        self.pivots(row, &middles, &mut reciprocals);
                        for lane in 0..LANES {
                            above[lane] += if reciprocals[lane] > 0.0 { 1.0 } else { 0.0 };
                        }
                    }
                    step /= 2.0;
                    for lane in 0..LANES {
                        middles[lane] += if above[lane] > ranks[lane] { step } else { -step };
                    }
                }
                middles
            },
        )
    }

    /// Writes the vectors of `values`, which are whole clusters from rank `first` on, and says whether all converged.
    fn iterate<T: Real>(&self, values: &[f64], first: usize, out: MatMut<T>) -> bool {
        let order = self.diagonal.len();
        let mut vectors: Vec<f64> = (first * order..(first + values.len()) * order).map(noise).collect();
        let [mut panel, mut factor] = [(); 2].map(|()| vec![[0.0; LANES]; order]);
        let mut growth = f64::INFINITY;
        for _ in 0..ITERATIONS {
            for (vectors, values) in vectors.chunks_mut(LANES * order).zip(values.chunks(LANES)) {
                let shifts = std::array::from_fn(|lane| values[lane.min(values.len() - 1)] + OFFSET);
                for (row, lanes) in panel.iter_mut().enumerate() {
                    (0..values.len()).for_each(|lane| lanes[lane] = vectors[lane * order + row]);
                    lanes[values.len()..].fill(0.0);
                }
                self.solve(&shifts, &mut panel, &mut factor);
                for (row, lanes) in panel.iter().enumerate() {
                    (0..values.len()).for_each(|lane| vectors[lane * order + row] = lanes[lane]);
                }
            }
            let mut rest = vectors.as_mut_slice();
            let lengths = clusters(values)
                .map(|size| orthonormalise(rest.split_off_mut(..size * order).unwrap_or_default(), order));
            growth = lengths.fold(f64::INFINITY, f64::min);
        }
        for (to, from) in out.col_iter_mut().zip(vectors.chunks(order)) {
            let rounded = from.iter().map(|&entry| T::of(if entry.abs() < NEGLIGIBLE { 0.0 } else { entry }));
            to.iter_mut().zip(rounded).for_each(|(to, entry)| *to = entry);
        }
        growth > MIN_GROWTH
    }

    #[inline(never)]
    fn solve(&self, shifts: &Lanes, panel: &mut [Lanes], factor: &mut [Lanes]) {
        vectorised(
            #[inline(always)]
            || {
                let (mut reciprocals, mut carried) = ([0.0; LANES], [0.0; LANES]);
                for row in 0..panel.len() {
                    self.pivots(row, shifts, &mut reciprocals);
                    let (given, beside) = (panel[row], self.beside[row]);
                    for lane in 0..LANES {
                        carried[lane] = (given[lane] - beside * carried[lane]) * reciprocals[lane];
                    }
                    (panel[row], factor[row]) = (carried, reciprocals);
                }
                for row in (1..panel.len()).rev() {
                    let (given, reciprocals, beside) = (panel[row - 1], factor[row - 1], self.beside[row]);
                    for lane in 0..LANES {
                        carried[lane] = given[lane] - beside * reciprocals[lane] * carried[lane];
                    }
                    panel[row - 1] = carried;
                }
            },
        );
    }
}

/// The sizes of the runs of descending `values` without a gap of [`CLUSTER`].
fn clusters(values: &[f64]) -> impl Iterator<Item = usize> {
    values.chunk_by(|above, below| above - below < CLUSTER).map(<[f64]>::len)
}

/// Gram-Schmidt on vectors that lie one after another. Returns the least length that it left of one.
fn orthonormalise(vectors: &mut [f64], order: usize) -> f64 {
    let mut least = f64::INFINITY;
    for start in (0..vectors.len()).step_by(order) {
        let (earlier, rest) = vectors.split_at_mut(start);
        let vector = &mut rest[..order];
        for other in earlier.chunks(order) {
            let along = simd::dot(vector, other);
            simd::blend(vector, 1.0, other, -along);
        }
        let length = simd::dot(vector, vector).sqrt();
        simd::scale(vector, length.recip());
        least = if length.is_normal() { least.min(length) } else { 0.0 };
    }
    least
}

/// A number in [-1, 1) that bears no relation to its neighbours': SplitMix64's (Steele, Lea & Flood 2014).
fn noise(index: usize) -> f64 {
    let bits = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    f64::from((bits >> 32) as i32) / -f64::from(i32::MIN)
}
