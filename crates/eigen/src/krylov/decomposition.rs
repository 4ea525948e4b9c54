//! A block Krylov decomposition, p(M) Q = Q T + (pending block) · coupling, and the steps that change it.

use asmodel_kernels::{Buffer, Matrix, Real, dense};
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{ColMut, Mat, MatRef};

use super::projection::Projection;
use super::sketch::OrthogonalitySketch;
use crate::Phase;
use crate::error::Failure;
use crate::krylov::completeness::MIN_WEIGHT_DIVISOR;
use crate::krylov::context::SolverContext;
use crate::krylov::filter::Filter;
use crate::krylov::orthonormal::{extend, fill_random_orthonormal, orthonormalise};
use crate::krylov::vector::{orthonormalise_vector, project_vector};

/// With this many start vectors beyond k, an eigenvector's weight in them is below 1 / ([`MIN_WEIGHT_DIVISOR`] ·
/// order) with a probability under 1e-4 if all k eigenvalues are equal, and a negligible one otherwise.
const MIN_EXTRA_START_VECTORS: usize = 6;

/// An eigenvector's weight in this many random vectors is below 1 / (divisor · order) with a probability of about 1e-5.
const SPARE_WEIGHT_DIVISORS: [(usize, f64); 2] = [(3, 1e3), (2, 5e4)];

/// Trailing coefficients of a Ritz vector are set to zero while their norm is below this multiple of ε.
const NEGLIGIBLE_TAIL_ULPS: f64 = 4.0;

pub(crate) struct KrylovDecomposition<T> {
    /// Q, then the pending block.
    pub basis: Matrix<T>,
    pub projection: Projection,
    pub filter: Filter,
    sketch: OrthogonalitySketch<T>,
    scratch: Buffer<T>,
    dimension: usize,
}

/// The leading eigenpairs of a [`Projection`].
pub(crate) struct RitzEstimates<T> {
    /// Values of the filter.
    pub values: Vec<f64>,
    pub vectors: Mat<T>,
    /// The expected residuals under M.
    pub residuals: Vec<f64>,
    coupling: Mat<f64>,
}

impl<T: Real> RitzEstimates<T> {
    /// The indices of the pairs, in descending order of magnitude.
    pub fn indices_by_magnitude(&self) -> Vec<usize> {
        let mut indices: Vec<usize> = (0..self.values.len()).collect();
        indices.sort_by(|&a, &b| self.values[b].abs().total_cmp(&self.values[a].abs()));
        indices
    }

    /// ‖Σ cⱼ sⱼᵀ / (`threshold` − θⱼ)‖² over the pairs with these `indices`, for a start block of `width`.
    fn bound_start_weight(&self, width: usize, indices: &[usize], threshold: f64) -> f64 {
        let term = |row, column, j: usize| {
            self.coupling[(row, j)] * self.vectors[(column, j)].wide() / (threshold - self.values[j])
        };
        let sum = |row, column| indices.iter().map(|&j| term(row, column, j)).sum::<f64>();
        Mat::from_fn(width, width, sum).squared_norm_l2()
    }

    /// The pairs with these indices.
    pub fn select(&self, indices: &[usize]) -> Self {
        let gather = |all: &[f64]| indices.iter().map(|&index| all[index]).collect();
        Self {
            values: gather(&self.values),
            vectors: Mat::from_fn(self.vectors.nrows(), indices.len(), |i, j| self.vectors[(i, indices[j])]),
            residuals: gather(&self.residuals),
            coupling: Mat::from_fn(self.coupling.nrows(), indices.len(), |i, j| {
                self.coupling[(i, indices[j])]
            }),
        }
    }
}

impl<T: Real> KrylovDecomposition<T> {
    pub fn new(context: &SolverContext<T>, capacity: usize, filter: Filter) -> Self {
        let (order, dimension) = (context.order, context.dimension);
        let (basis, sketch) = (Matrix::zeros(order, capacity), OrthogonalitySketch::new(order, capacity));
        Self {
            basis,
            projection: Projection::default(),
            filter,
            sketch,
            scratch: Buffer::default(),
            dimension,
        }
    }

    /// Whether there is a pending block, and capacity for the block after it.
    pub fn can_advance(&self) -> bool {
        let (order, pending_width) = (self.projection.order(), self.projection.pending_width());
        pending_width > 0 && (order + 2 * pending_width).min(self.dimension) <= self.basis.columns()
    }

    /// Makes the first block, from the caller's starting vectors if there are any.
    pub fn initialise_block(&mut self, context: &mut SolverContext<T>, width: usize) -> Result<(), Failure> {
        context.fill_start_block(self.basis.view_mut().subcols_mut(0, width));
        extend(context, self.basis.view_mut().subcols_mut(0, width), 0, &mut self.scratch)?;
        self.projection.append_coupling(Mat::zeros(width, 0).as_ref());
        Ok(())
    }

    /// Makes `width` random vectors the pending block.
    pub fn append_random_block(
        &mut self,
        context: &mut SolverContext<T>,
        width: usize,
    ) -> Result<(), Failure> {
        let order = self.projection.order();
        if context.uses_vector_kernels(width) {
            // A zero vector is replaced by a random one.
            self.scratch.at_least(context.order).fill(T::ZERO);
            self.append_vector(context, order)?;
        } else {
            fill_random_orthonormal(
                context,
                self.basis.view_mut().subcols_mut(0, order + width),
                order,
                &mut self.scratch,
            )?;
        }
        self.projection.append_coupling(Mat::zeros(width, 0).as_ref());
        Ok(())
    }

    /// Orthonormalises the scratch vector into the column `index`, and returns its norm outside the preceding ones.
    fn append_vector(&mut self, context: &mut SolverContext<T>, index: usize) -> Result<f64, Failure> {
        let vector = self.scratch.at_least(context.order);
        let norm = orthonormalise_vector(context, self.basis.view().subcols(0, index), vector)?;
        self.basis.column_mut(index).copy_from_slice(vector);
        Ok(norm)
    }

    /// [`Self::advance`] for a block of one vector.
    fn advance_vector(&mut self, context: &mut SolverContext<T>) -> Result<(), Failure> {
        let (index, first_coupled) = (self.projection.order(), self.projection.first_coupled_column());
        let (vector, step) =
            (self.scratch.at_least(context.order), self.filter.steps().next().expect("the degree is 1"));
        context.enter_phase(Phase::Operator);
        context.step(step, self.basis.column(index), vector, 1);
        context.check_cancelled()?;
        context.enter_phase(Phase::Orthogonalise);
        let components = project_vector(
            self.basis.view().subcols(first_coupled, index + 1 - first_coupled),
            vector,
            false,
            0.0,
        );
        self.projection.append_diagonal_block(Mat::full(1, 1, components[index - first_coupled]).as_ref());
        if index + 1 < self.dimension {
            let norm = self.append_vector(context, index + 1)?;
            self.projection.append_coupling(Mat::full(1, 1, norm).as_ref());
        }
        context.statistics.iterations += 1;
        context.statistics.basis = context.statistics.basis.max(index + 2);
        Ok(())
    }

    /// One block Lanczos step.
    pub fn advance(&mut self, context: &mut SolverContext<T>) -> Result<(), Failure> {
        let (first, width, first_coupled_column) = (
            self.projection.order(),
            self.projection.pending_width(),
            self.projection.first_coupled_column(),
        );
        if self.filter.degree == 1 && context.uses_vector_kernels(width) {
            return self.advance_vector(context);
        }
        let end = first + width;
        let mut block = self.scratch.by_rows(context.order, width);
        context.enter_phase(Phase::Operator);
        context.filter(&self.filter, self.basis.view().subcols(first, width), block.rb_mut());

        context.check_cancelled()?;
        context.enter_phase(Phase::Orthogonalise);
        let inner_product = context.inner_product;
        let local = inner_product.project(
            self.basis.view().subcols(first_coupled_column, end - first_coupled_column),
            block.rb_mut(),
        );
        self.projection.append_diagonal_block(local.view().subrows(first - first_coupled_column, width));
        let remaining = self.dimension - end;
        let coupling = if remaining >= width {
            let basis = self.basis.view().subcols(0, end);
            let coupling = if inner_product.is_euclidean() {
                self.sketch.extend(context, basis.subcols(0, first_coupled_column));
                orthonormalise(context, block.rb_mut(), |block| self.sketch.project(basis, block))
            } else {
                orthonormalise(context, block.rb_mut(), |block| drop(inner_product.project(basis, block)))
            }?;
            dense::copy(self.basis.view_mut().subcols_mut(end, width), block.rb());
            coupling
        } else {
            // The last block spans the rest of the space.
            fill_random_orthonormal(context, self.basis.view_mut(), end, &mut Buffer::default())?;
            dense::cast(inner_product.inner(self.basis.view().subcols(end, remaining), block.rb()).view())
        };
        self.projection.append_coupling(coupling.as_ref());
        context.statistics.iterations += 1;
        context.statistics.basis = context.statistics.basis.max(end + coupling.nrows());
        Ok(())
    }

    /// The first `count` Ritz pairs, in the coordinates of the basis.
    pub fn estimates(
        &self,
        context: &mut SolverContext<T>,
        count: usize,
    ) -> Result<RitzEstimates<T>, Failure> {
        context.enter_phase(Phase::Project);
        let count = count.min(self.projection.order());
        let mut decomposition = T::symmetric_eigen(self.projection.to_dense().view_mut(), count)?;
        context.check_cancelled()?;
        decomposition.vectors.col_iter_mut().for_each(zero_negligible_tail);
        let coupling = self.projection.coupling_to(decomposition.vectors.as_ref());
        let residuals = (decomposition.values.iter().zip(coupling.col_iter()))
            .map(|(&value, column)| self.filter.residual(value, column.norm_l2()))
            .collect();
        Ok(RitzEstimates {
            values: decomposition.values,
            vectors: decomposition.vectors,
            residuals,
            coupling,
        })
    }

    /// Keeps the first `count` Ritz vectors and drops the pending block, which leaves no coupling.
    pub fn lock(&mut self, context: &mut SolverContext<T>, estimates: &RitzEstimates<T>, count: usize) {
        context.enter_phase(Phase::Rotate);
        let basis = self.basis.view_mut().subcols_mut(0, self.projection.order());
        dense::rotate(basis, estimates.vectors.subcols(0, count));
        self.projection = Projection::diagonal(&estimates.values[..count]);
        self.sketch.clear();
    }

    /// Makes the locked vectors orthonormal again, `width` at a time so that no more memory is taken.
    pub fn reorthonormalise(&mut self, context: &mut SolverContext<T>, width: usize) -> Result<(), Failure> {
        let count = self.projection.order();
        (0..count).step_by(width).try_for_each(|first| {
            extend(
                context,
                self.basis.view_mut().subcols_mut(0, count.min(first + width)),
                first,
                &mut self.scratch,
            )
        })
    }

    /// The thick restart of Wu & Simon (2000): keeps the Ritz vectors of `estimates` and the pending block.
    pub fn restart(&mut self, context: &mut SolverContext<T>, estimates: &RitzEstimates<T>) {
        let (first, width, count) =
            (self.projection.order(), self.projection.pending_width(), estimates.values.len());
        let mut pending = std::mem::take(&mut self.scratch);
        dense::copy(pending.by_rows(context.order, width), self.basis.view().subcols(first, width));
        self.lock(context, estimates, count);
        dense::copy(
            self.basis.view_mut().subcols_mut(count, width),
            pending.by_rows(context.order, width).rb(),
        );
        self.projection.append_coupling(estimates.coupling.as_ref());
        self.scratch = pending;
        context.statistics.restarts += 1;
    }

    /// Whether `all` the pairs of a decomposition, never restarted, show that only the first `k` exceed `threshold`.
    ///
    /// Let u be a further eigenvector, with value μ. Its components along the starting block are at most
    /// ‖Σ cⱼ sⱼᵀ / (μ − θⱼ)‖, summed over the other Ritz pairs, with cⱼ their coupling and sⱼ their own such
    /// components. A random block well wider than `k` gives u more than that, however often μ is repeated.
    pub fn excludes_missed_eigenvalue(&self, all: &RitzEstimates<T>, k: usize, threshold: f64) -> bool {
        let (width, order) = (self.projection.pending_width(), self.basis.view().nrows());
        // The sum is largest near its poles, all of which lie below the threshold.
        all.bound_start_weight(width, &Vec::from_iter(k..all.values.len()), threshold)
            * MIN_WEIGHT_DIVISOR
            * (order as f64)
            < 1.0
    }

    /// As [`Self::excludes_missed_eigenvalue`] for a block of any width, and eigenvalues beyond any of `thresholds`.
    ///
    /// The `converged` pairs add to the sum only if μ is within their residuals, and then only in the directions of
    /// their own sⱼ. So the bound holds for u's components in the other directions, if no cluster fills the block.
    pub fn excludes_missed_copy(
        &self,
        context: &SolverContext<T>,
        all: &RitzEstimates<T>,
        converged: &[usize],
        thresholds: &[f64],
    ) -> bool {
        let width = self.projection.pending_width();
        if context.statistics.restarts > 0 || !context.options.start.is_empty() {
            return false;
        }
        let others: Vec<usize> = (0..all.values.len()).filter(|index| !converged.contains(index)).collect();
        let weight = thresholds
            .iter()
            .map(|&threshold| all.bound_start_weight(width, &others, threshold))
            .fold(0.0, f64::max);
        SPARE_WEIGHT_DIVISORS.into_iter().any(|(spare_count, divisor)| {
            let overlaps = |i: usize, j: usize| {
                (all.values[i] - all.values[j]).abs()
                    <= (divisor * width as f64).sqrt() * (all.residuals[i] + all.residuals[j])
                        + 100.0 * T::EPSILON * all.values[i].abs()
            };
            let multiplicity =
                converged.iter().map(|&i| converged.iter().filter(|&&j| overlaps(i, j)).count()).max();
            multiplicity.is_some_and(|multiplicity| multiplicity + spare_count <= width)
                && weight * divisor * (context.order as f64) < 1.0
        })
    }

    /// Whether the block is random and wide enough for [`Self::excludes_missed_eigenvalue`].
    pub fn can_bound_missed_weight(&self, context: &SolverContext<T>, k: usize) -> bool {
        let is_random = context.statistics.restarts == 0 && context.options.start.is_empty();
        is_random && self.projection.pending_width() >= k + MIN_EXTRA_START_VECTORS
    }

    /// Basis columns whose span contains the first `count` Ritz vectors, and little of any unconverged eigenvector.
    ///
    /// An unconverged eigenvector lies mostly in the newest block, so that block is excluded if the Ritz vectors
    /// have little weight in it.
    pub fn deflation_basis(&self, estimates: &RitzEstimates<T>, count: usize) -> MatRef<'_, T> {
        let (order, last_block_start) = (self.projection.order(), self.projection.first_coupled_column());
        let fraction = estimates
            .vectors
            .submatrix(last_block_start, 0, order - last_block_start, count)
            .norm_l2()
            .wide();
        self.basis.view().subcols(0, if fraction < 0.1 { last_block_start } else { order })
    }
}

/// A pair that converged early has negligible coefficients in the later blocks. Exact zeros there save a third of
/// the rotation's work.
fn zero_negligible_tail<T: Real>(vector: ColMut<T>) {
    let mut remaining = (NEGLIGIBLE_TAIL_ULPS * T::EPSILON).powi(2);
    for entry in vector.iter_mut().rev() {
        remaining -= entry.wide().powi(2);
        if remaining < 0.0 {
            break;
        }
        *entry = T::ZERO;
    }
}
