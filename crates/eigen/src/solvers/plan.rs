//! Block width and basis size of each solver, within a memory budget.

use asmodel_kernels::Real;

use crate::Solver;
use crate::krylov::inner_product::PANEL_BYTES;
use crate::krylov::orthonormal::BLOCK_WIDTH;
use crate::krylov::sketch;

/// Square matrices allocated by a dense eigendecomposition: the input, all vectors, the requested ones, and two of
/// scratch.
const DENSE_MATRIX_COUNT: u64 = 5;
/// Panels allocated by the solver context, the completeness check and a two-stage operator.
const PANEL_COUNT: u64 = 6;
/// The minimum number of blocks beyond k with which restarted Lanczos makes progress.
const MIN_SPARE_BLOCKS: usize = 6;
const MIN_BLOCK_WIDTH: usize = 8;
/// Below this k, `f64` uses the minimum block width, which already fills a cache line.
const SMALL_K: usize = 32;
/// From this k on, wide blocks make the orthogonalisation faster.
const LARGE_K: usize = 400;
/// From this k on, reading the basis from memory dominates, so a block wider than a panel is faster.
const VERY_LARGE_K: usize = 2000;

/// The sizes of one solve.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BasisPlan {
    pub solver: Solver,
    /// The block width.
    pub block: usize,
    /// The maximum number of vectors held.
    pub capacity: usize,
}

/// The vectors that subspace solvers iterate on beyond `k`. They determine the gap, and so the convergence rate.
pub(crate) fn guard_vector_count(k: usize) -> usize {
    k / 5 + 8
}

impl BasisPlan {
    /// Plans in descending order of speed and memory.
    pub fn candidates<T>(solver: Solver, order: usize, k: usize) -> Vec<Self> {
        let plan = move |solver, block: usize, capacity: usize| Self {
            solver,
            block: block.min(order),
            capacity: capacity.min(order),
        };

        let lanczos = move |solver| {
            let block = match k {
                0..3 => MIN_BLOCK_WIDTH,
                3..SMALL_K if size_of::<T>() == size_of::<f64>() => MIN_BLOCK_WIDTH,
                3..LARGE_K => 16,
                LARGE_K..VERY_LARGE_K => 32,
                _ => 48,
            };
            let (max_spare, min_spare) =
                (k + 16 * block, guard_vector_count(k).max(MIN_SPARE_BLOCKS * MIN_BLOCK_WIDTH));
            (0..=16).rev().map(move |step| {
                let spare_count = min_spare + (max_spare - min_spare) * step / 16;
                plan(
                    solver,
                    block.min(spare_count / MIN_SPARE_BLOCKS / MIN_BLOCK_WIDTH * MIN_BLOCK_WIDTH),
                    k + spare_count,
                )
            })
        };
        let window = (k + guard_vector_count(k)).min(if k < LARGE_K { BLOCK_WIDTH / 2 } else { BLOCK_WIDTH });
        match solver {
            Solver::Lobpcg => vec![plan(solver, window, k + guard_vector_count(k) + 3 * window)],
            Solver::Chebyshev => [k + 4 * BLOCK_WIDTH, guard_vector_count(k)]
                .map(|spare_count| plan(solver, BLOCK_WIDTH, k + spare_count))
                .into(),
            Solver::Dense => vec![plan(solver, 0, order)],
            _ => lanczos(solver).collect(),
        }
    }

    pub fn bytes<T: Real>(&self, order: usize) -> u64 {
        let [order, block, capacity] = [order, self.block, self.capacity].map(|count| count as u64);
        // LOBPCG also holds the products of three blocks, and their residuals.
        let blocks = if self.solver == Solver::Lobpcg { 5 } else { 1 };
        let element_count = order * (capacity + blocks * block + sketch::column_count(self.capacity) as u64)
            + DENSE_MATRIX_COUNT * capacity * capacity;
        element_count * size_of::<T>() as u64 + PANEL_COUNT * order * PANEL_BYTES as u64
    }
}
