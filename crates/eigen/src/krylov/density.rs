//! The bounds and density of a spectrum, by stochastic Lanczos quadrature (Lin, Saad & Yang 2016).

use asmodel_kernels::{Real, tridiagonal_eigen};
use faer::Mat;

use crate::error::Failure;
use crate::krylov::context::SolverContext;
use crate::krylov::filter::Filter;
use crate::krylov::recurrence::Recurrence;

/// The number of random vectors. An estimated count c has a variance of 2 c divided by this.
const PROBE_COUNT: usize = 4;
/// The first evaluation comes after this many steps plus √count. Twelve steps locate both ends of most spectra to a
/// few per cent.
const BASE_STEPS: usize = 7;
/// The step limit. Evaluating the quadrature takes cubic time.
const MAX_STEPS: usize = 1200;
/// The quadrature allocates four square `f64` matrices, and the step count can exceed its limit by a third.
const BYTES_PER_SQUARED_STEP: u64 = 57;
/// This many steps fit in the scratch memory of any solve.
const ALWAYS_ALLOWED_STEPS: usize = 400;
/// The count for which the first evaluation comes after twelve steps.
const BOUNDS_ONLY_COUNT: usize = 25;
/// Shift-invert is considered only if the requested eigenvalues lie within this fraction of the spectrum's width
/// from its end.
const MAX_END_DISTANCE: f64 = 0.1;
/// A filtered solve takes about `steps · (PRODUCTS_PER_STEP[0] · k + PRODUCTS_PER_STEP[1])` products.
const PRODUCTS_PER_STEP: [f64; 2] = [1.5, 100.0];
/// The requested part of the spectrum is resolved when it contains this many quadrature nodes.
const RESOLVING_NODES: usize = 3;

/// An approximate spectral density: quadrature nodes, each weighted by a number of eigenvalues.
///
/// Values are in descending order; for [`crate::End::Smallest`] they are those of −M.
#[derive(Clone, Debug)]
pub struct SpectralDensity {
    nodes: Vec<QuadratureNode>,
    pub(crate) lower: f64,
    pub(crate) upper: f64,
}

#[derive(Clone, Copy, Debug)]
struct QuadratureNode {
    value: f64,
    /// The estimated number of eigenvalues that the node represents.
    count: f64,
    /// The sum of `count` over this node and all larger ones.
    cumulative_count: f64,
    /// An eigenvalue lies within this distance.
    error: f64,
}

impl QuadratureNode {
    fn mid_rank(&self) -> f64 {
        self.cumulative_count - self.count / 2.0
    }
}

impl SpectralDensity {
    /// Iterates until the largest `count` eigenvalues are resolved from the rest.
    pub(crate) fn estimate<T: Real>(context: &mut SolverContext<T>, count: usize) -> Result<Self, Failure> {
        Self::estimate_within_steps::<T, PROBE_COUNT>(context, count, MAX_STEPS)
    }

    /// Takes only enough steps to estimate the bounds of the spectrum.
    pub(crate) fn estimate_bounds<T: Real>(context: &mut SolverContext<T>) -> Result<Self, Failure> {
        Self::estimate_within_steps::<T, PROBE_COUNT>(context, BOUNDS_ONLY_COUNT, 0)
    }

    /// As [`Self::estimate_bounds`], from one vector if the operator allows it. The counts are then only rough.
    pub(crate) fn estimate_extremes<T: Real>(context: &mut SolverContext<T>) -> Result<Self, Failure> {
        match context.operator.takes_single_vectors() {
            true => Self::estimate_within_steps::<T, 1>(context, BOUNDS_ONLY_COUNT, 0),
            false => Self::estimate_bounds(context),
        }
    }

    fn estimate_within_steps<T: Real, const WIDTH: usize>(
        context: &mut SolverContext<T>,
        count: usize,
        max_steps: usize,
    ) -> Result<Self, Failure> {
        let no_vectors = Mat::zeros(context.order, 0);
        let mut recurrence = Recurrence::<T, WIDTH>::start(context, Filter::NONE, no_vectors.as_ref());
        let steps_within_budget =
            |bytes: u64| ((bytes / BYTES_PER_SQUARED_STEP).isqrt() as usize).max(ALWAYS_ALLOWED_STEPS);
        let max_steps = max_steps.min(context.options.max_memory.map_or(usize::MAX, steps_within_budget));
        let mut steps = BASE_STEPS + count.isqrt();
        loop {
            let mut can_continue = true;
            while can_continue && recurrence.alphas.len() < steps {
                can_continue = recurrence.advance(context)?;
            }
            let mut density = Self::from_tridiagonal(&recurrence.alphas, &recurrence.betas, context.order)?;
            if can_continue {
                context.update_cost_estimate(density.estimate_product_count(
                    count,
                    context.requested_count,
                    context.options.tolerance,
                ));
            }
            if !can_continue
                || steps >= max_steps.min(context.order)
                || context.should_stop()
                || density.is_resolved(count)
            {
                if let Some([a, b]) = context.operator.bounds().map(|ends| ends.map(|end| end * context.gain))
                {
                    (density.lower, density.upper) =
                        (density.lower.max(a.min(b)), density.upper.min(a.max(b)));
                }
                return Ok(density);
            }
            steps += steps / 3;
        }
    }

    fn from_tridiagonal(alphas: &[f64], betas: &[f64], order: usize) -> Result<Self, Failure> {
        let last = alphas.len() - 1;
        if !betas[last].is_finite() {
            return Err(Failure::NotFinite);
        }
        let quadrature = tridiagonal_eigen(alphas, &betas[..last])?;
        let mut cumulative_count = 0.0;
        let nodes: Vec<QuadratureNode> = (quadrature.values.iter().zip(quadrature.vectors.col_iter()))
            .map(|(&value, vector)| {
                let count = order as f64 * vector[0].powi(2);
                cumulative_count += count;
                QuadratureNode { value, count, cumulative_count, error: (betas[last] * vector[last]).abs() }
            })
            .collect();
        // In a dense spectrum, the residual overestimates an extreme node's distance from the end. The distance to
        // the adjacent node is then the better bound.
        let margin =
            |end: usize, next: usize| nodes[end].error.min((nodes[end].value - nodes[next].value).abs());
        let (upper, lower) = (
            nodes[0].value + margin(0, last.min(1)),
            nodes[last].value - margin(last, last.saturating_sub(1)),
        );
        Ok(Self { nodes, lower, upper })
    }

    /// Whether the largest `count` eigenvalues are close enough to the end for a shift outside it to separate them.
    pub(crate) fn is_near_spectrum_end(&self, count: usize) -> bool {
        self.upper - self.nodes[self.node_index(count as f64)].value
            <= MAX_END_DISTANCE * (self.upper - self.lower)
    }

    /// A lower estimate of the products of a filtered solve for `k` pairs, or 0 if shift-invert would not reduce
    /// them.
    ///
    /// The step count of this estimate and the filter's degree both grow as the inverse square root of the gap.
    fn estimate_product_count(&self, count: usize, k: usize, tolerance: f64) -> f64 {
        let (node, width) = (self.nodes[self.node_index(count as f64)], self.upper - self.lower);
        if !self.is_near_spectrum_end(count) {
            return 0.0;
        }
        // An isolated node can represent a whole cluster, whose width is then about the node's error.
        let is_unresolved_cluster =
            node.count > 4.0 * count as f64 && node.error > tolerance.max(1e-13) * width;
        let steps = (self.nodes.len() as f64).max(if is_unresolved_cluster {
            (width / node.error).sqrt()
        } else {
            0.0
        });
        steps * (PRODUCTS_PER_STEP[0] * k as f64 + PRODUCTS_PER_STEP[1])
    }

    /// The largest and smallest Ritz values, which lie within the spectrum.
    pub(crate) fn extremes(&self) -> [f64; 2] {
        [self.nodes[0].value, self.nodes[self.nodes.len() - 1].value]
    }

    /// About how many of the `k` eigenvalues furthest from `centre` lie above it, and how many below.
    pub(crate) fn count_furthest_by_side(&self, centre: f64, k: usize) -> [f64; 2] {
        let (mut nodes, mut counts) = (self.nodes.clone(), [0.0; 2]);
        nodes.sort_by(|a, b| (b.value - centre).abs().total_cmp(&(a.value - centre).abs()));
        for node in nodes {
            counts[usize::from(node.value < centre)] += node.count.min(k as f64 - counts[0] - counts[1]);
        }
        counts
    }

    fn is_resolved(&self, count: usize) -> bool {
        let index = self.node_index(count as f64);
        let is_isolated =
            |next: &QuadratureNode| self.nodes[index].error < 0.01 * (self.nodes[index].value - next.value);
        index >= RESOLVING_NODES || self.nodes.get(index + 1).is_none_or(is_isolated)
    }

    fn node_index(&self, rank: f64) -> usize {
        self.nodes.partition_point(|node| node.cumulative_count < rank).min(self.nodes.len() - 1)
    }

    /// A lower bound on the norm.
    pub(crate) fn norm(&self) -> f64 {
        self.nodes.iter().fold(0.0, |norm, node| node.value.abs().max(norm))
    }

    pub(crate) fn rescale(&mut self, factor: f64) {
        (self.lower, self.upper) = (self.lower * factor, self.upper * factor);
        for node in &mut self.nodes {
            (node.value, node.error) = (node.value * factor, node.error * factor);
        }
    }

    /// An estimate of the eigenvalue with `rank` eigenvalues above it.
    pub fn eigenvalue(&self, rank: f64) -> f64 {
        let next = self.nodes.partition_point(|node| node.mid_rank() < rank);
        let (above, below) = (self.nodes[next.saturating_sub(1)], self.nodes[next.min(self.nodes.len() - 1)]);
        if below.mid_rank() <= above.mid_rank() {
            return below.value;
        }
        // Counts grow about exponentially from the end of a spectrum inwards.
        let position = |count: f64| count.ln_1p();
        let fraction = (position(rank) - position(above.mid_rank()))
            / (position(below.mid_rank()) - position(above.mid_rank()));
        let estimate = above.value + fraction * (below.value - above.value);
        // A converged node is a single eigenvalue, whatever its multiplicity.
        let node = self.nodes[self.node_index(rank)];
        estimate.clamp(node.value - node.error, node.value + node.error)
    }

    /// A value with about `rank` eigenvalues above it, and with at least `min_count` with high probability.
    ///
    /// By the Chebyshev-Markov-Stieltjes inequalities, the weight above a node is at least that of the nodes above.
    pub(crate) fn cutoff(&self, rank: f64, min_count: usize) -> f64 {
        let min_count = min_count as f64 + 3.0 * (2.0 * min_count as f64 / PROBE_COUNT as f64).sqrt();
        let index = self.node_index(min_count);
        let node = self.nodes[index];
        let certain_bound = self.nodes.get(index + 1).map_or(self.lower, |node| node.value);
        let is_repeated = node.error < 0.1 * (node.value - certain_bound);
        if is_repeated || index + 1 == self.nodes.len() {
            certain_bound.min(self.eigenvalue(rank))
        } else {
            // The density between two nodes is only interpolated.
            let margin = node.error.min(node.value - certain_bound) / 4.0;
            self.eigenvalue(rank.max(min_count)).min(self.eigenvalue(min_count) - margin)
        }
    }

    /// The first node clearly below `value`, or the lower bound.
    pub(crate) fn next_lower_cutoff(&self, value: f64) -> f64 {
        let below = value - (self.upper - value) / 4.0;
        self.nodes.iter().map(|node| node.value).find(|&node| node < below).unwrap_or(self.lower)
    }
}
