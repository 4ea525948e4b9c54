//! The estimate of a solve's memory.

use std::ops::RangeInclusive;

use asmodel_eigen::{Real, Solver, estimate_memory};

use super::Error;
use crate::memory::{SCRATCH_BYTES, baseline, require};

/// The bytes that the caller needs for other things than the walk and its eigenvectors.
#[derive(Clone, Copy, Debug, Default)]
pub struct Others {
    /// Those that it holds all the while.
    pub held: u64,
    /// Those that it will take beside the finished embedding.
    pub later: u64,
}

/// The sizes that determine the memory of a solve.
pub(super) struct MemoryEstimate<'a> {
    components: &'a [Vec<u32>],
    order: usize,
    entries: usize,
    solver: Solver,
    budget: Option<u64>,
    others: Others,
}

impl<'a> MemoryEstimate<'a> {
    pub fn new(components: &'a [Vec<u32>], entries: usize, solver: Solver, budget: Option<u64>) -> Self {
        let order = components.iter().map(Vec::len).sum();
        Self { components, order, entries, solver, budget, others: Others::default() }
    }

    pub fn with_others(self, others: Others) -> Self {
        Self { others, ..self }
    }

    /// The minimum bytes for `k` eigenpairs, and how many of them the solver of the largest component takes.
    fn min_bytes<T: Real>(&self, k: usize) -> (u64, u64) {
        self.total::<T>(k, RangeInclusive::start)
    }

    /// The maximum bytes that `k` eigenpairs will take.
    pub fn max_bytes<T: Real>(&self, k: usize) -> u64 {
        self.total::<T>(k, RangeInclusive::end).0.min(self.budget.unwrap_or(u64::MAX))
    }

    fn total<T: Real>(&self, k: usize, select_bound: fn(&RangeInclusive<u64>) -> &u64) -> (u64, u64) {
        let element_size = size_of::<T>() as u64;
        // The operator holds each entry twice, as an index and two weights.
        let operator = (self.entries + 2 * self.order) as u64 * 2 * 3 * element_size;
        let (mut rows, mut held, mut solver) = (0, 0, 0);
        for order in self.components.iter().map(Vec::len) {
            let pair_count = (2 * k * order / self.order + 8).min(k).min(order);
            let solver_bytes = *select_bound(&estimate_memory::<T>(self.solver, order, pair_count));
            rows += (order * pair_count) as u64;
            if solver_bytes > solver {
                (solver, held) = (solver_bytes, (order * pair_count) as u64);
            }
        }
        // The largest solve runs beside the other eigenvectors. Once it is over, all are copied into rows of `f32`.
        let solving = SCRATCH_BYTES + (solver + element_size * (rows - held)).max((element_size + 4) * rows);
        let vectors = solving.max(4 * rows + self.others.later);
        (self.held() + operator + vectors, solver)
    }

    fn held(&self) -> u64 {
        baseline(self.order, self.entries + 2 * self.order) + self.others.held
    }

    /// The largest k within the budget, or 0 if none is.
    pub fn largest_k<T: Real>(&self) -> usize {
        let (mut fits, mut exceeds) = (0, self.order + 1);
        while fits + 1 < exceeds {
            let middle = fits.midpoint(exceeds);
            if self.min_bytes::<T>(middle).0 <= self.budget.unwrap_or(u64::MAX) {
                fits = middle
            } else {
                exceeds = middle
            }
        }
        fits
    }

    /// The bytes that one solver may take. Without a budget it takes what suits it, if that much is free.
    pub fn solver_budget<T: Real>(&self, k: usize) -> Result<Option<u64>, Error> {
        let Some(budget) = self.budget else {
            require("the eigensolve", self.held(), self.max_bytes::<T>(k) - self.held(), None)?;
            return Ok(None);
        };
        let (needed, solver) = self.min_bytes::<T>(k);
        match budget.checked_sub(needed) {
            Some(spare) => Ok(Some(solver + spare)),
            None => Err(Error::Memory { k, needed, budget, fits: self.largest_k::<T>() }),
        }
    }
}
