//! The scalar Lanczos recurrence on several random vectors at once.
//!
//! The panel is treated as one long vector. Its coefficients then describe the average of the vectors' spectral
//! measures, in which each eigenvalue has an expected weight of 1 / order.

use asmodel_kernels::{Buffer, Real};
use faer::MatRef;

use crate::error::Failure;
use crate::krylov::context::SolverContext;
use crate::krylov::filter::Filter;
use crate::krylov::vector::{blend, divide_by_norm, dot, project_vector};

/// The recurrence on a panel of `PROBE_COUNT` vectors.
pub(crate) struct Recurrence<'b, T, const PROBE_COUNT: usize> {
    /// The recurrence runs on the orthogonal complement of these columns.
    excluded: MatRef<'b, T>,
    filter: Filter,
    previous: Buffer<T>,
    current: Buffer<T>,
    scratch: Buffer<T>,
    /// The diagonal of the tridiagonal matrix.
    pub alphas: Vec<f64>,
    /// The entries below it; the last couples to the next step.
    pub betas: Vec<f64>,
}

impl<'b, T: Real, const PROBE_COUNT: usize> Recurrence<'b, T, PROBE_COUNT> {
    pub fn start(context: &mut SolverContext<T>, filter: Filter, excluded: MatRef<'b, T>) -> Self {
        let [previous, mut current] = [(); 2].map(|()| Buffer::zeros(context.order * PROBE_COUNT));
        context.randomise(current.by_rows(context.order, PROBE_COUNT));
        Self::project(context, excluded, &mut current);
        Self::normalise(context, &mut current);
        Self {
            excluded,
            filter,
            previous,
            current,
            scratch: Buffer::default(),
            alphas: vec![],
            betas: vec![],
        }
    }

    fn project(context: &SolverContext<T>, excluded: MatRef<T>, panel: &mut Buffer<T>) {
        if excluded.ncols() > 0 && context.uses_vector_kernels(PROBE_COUNT) {
            project_vector(excluded, panel, context.is_complex, 0.0);
        } else {
            context.inner_product.project(excluded, panel.by_rows(context.order, PROBE_COUNT));
        }
    }

    /// The inner product of two panels, each taken as one long vector.
    fn dot(context: &SolverContext<T>, x: &[T], y: &[T]) -> f64 {
        if context.inner_product.is_euclidean() {
            return dot(x, y);
        }
        let [x, y] = [x, y].map(|panel| MatRef::from_row_major_slice(panel, context.order, PROBE_COUNT));
        context.inner_product.inner(x, y).view().diagonal().column_vector().sum().wide()
    }

    fn normalise(context: &SolverContext<T>, panel: &mut [T]) -> f64 {
        divide_by_norm(Self::dot(context, panel, panel).abs().sqrt(), panel)
    }

    /// The panel that the next step multiplies.
    pub fn current(&self) -> &[T] {
        &self.current
    }

    /// Restarts the recurrence from the panel `first`.
    pub fn rewind(&mut self, first: &[T]) {
        self.current.copy_from_slice(first);
        self.alphas.clear();
        self.betas.clear();
    }

    /// Takes one step. Returns false on breakdown, when the Krylov space is invariant.
    pub fn advance(&mut self, context: &mut SolverContext<T>) -> Result<bool, Failure> {
        let Self { previous: next, current, .. } = self;
        let beta = self.betas.last().copied().unwrap_or(0.0);
        if let (1, Some(step)) = (self.filter.degree, self.filter.steps().next()) {
            context.step(crate::Step { output: -beta, ..step }, current, next, PROBE_COUNT);
        } else {
            let [from, to] =
                [&mut *current, &mut self.scratch].map(|panel| panel.by_rows(context.order, PROBE_COUNT));
            context.filter(&self.filter, from.as_ref(), to);
            blend(next, -beta, &self.scratch, 1.0);
        }
        context.check_cancelled()?;
        let alpha = Self::dot(context, current, next);
        blend(next, 1.0, current, -alpha);
        Self::project(context, self.excluded, next);
        let norm = Self::normalise(context, next);
        std::mem::swap(next, current);
        self.alphas.push(alpha);
        self.betas.push(norm);
        Ok(norm > 8.0 * T::EPSILON * alpha.hypot(beta))
    }
}
