//! Each protein as a point on the unit sphere: its row of the leading eigenvectors.

use std::borrow::Cow;
use std::time::Instant;

use asmodel_control::Control;
use asmodel_eigen::{Buffer, Matrix, Real, SINGLE_PRECISION_LIMIT, Solver};
use asmodel_graph::Adjacency;
use asmodel_kernels::simd;
use asmodel_walk::{JointWalk, Reversible};
use rayon::prelude::*;

use super::memory_estimate::MemoryEstimate;
use super::spectrum::{EigenvalueCountEstimate, check_count, compute_count_limits};
use super::{Error, Options, Spectrum, Statistics, Walk};

/// Clustering needs only the subspace, for which this residual is enough.
const MAX_TOLERANCE: f64 = 2e-2;
/// If the top k eigenvalues cluster near 1, as on a chain, every smooth vector has a small residual. The tolerance is
/// then this fraction of 1 − λ_k.
const TOLERANCE_PER_SPREAD: f64 = 0.01;
/// In a widely spread spectrum, the residual is mostly far from the top k, so this multiple of (1 − λ_k)² suffices.
const TOLERANCE_PER_SQUARED_SPREAD: f64 = 0.1;
/// Lanczos converges from the top down, so only the last few of many pairs come near the tolerance. It is therefore
/// multiplied by k divided by this, up to [`MAX_RELAXATION`].
const PAIRS_PER_RELAXATION: f64 = 150.0;
const MAX_RELAXATION: f64 = 7.0;
/// The accuracy of π allows no less.
const MIN_TOLERANCE: f64 = 1e-10;
/// The assumed k-th eigenvalue if there is no estimate, which gives a first tolerance of 1e-3.
const TYPICAL_LAST_EIGENVALUE: f64 = 0.9;
/// A solve is repeated if its tolerance turns out to be looser than the rule by this factor.
const MAX_TOLERANCE_RATIO: f64 = 3.0;
/// Rows transposed by one task.
const TILE_ROWS: usize = 32;

/// The proteins' coordinates for every k up to the one solved for.
pub struct Embedding<'a> {
    pub(super) walk: Reversible<'a>,
    values: Vec<f64>,
    /// Each eigenvalue's component.
    eigenvalue_components: Vec<usize>,
    /// Each node's component.
    component_of: Vec<u32>,
    /// Each component's unit rows; empty where it has one eigenvalue.
    rows: Vec<Buffer<f32>>,
    /// The norms that those rows had.
    row_norms: Vec<Vec<f32>>,
    statistics: Statistics,
}

/// Solves for the top `k` eigenvectors of the walk on a joint graph.
///
/// # Errors
///
/// An impossible `k` and too little memory are refused before the solve. A solve that fails to converge is an error.
pub fn embed<'a>(
    interactions: &'a Adjacency,
    similarity: &'a Adjacency,
    k: usize,
    options: &Options,
    control: &Control,
) -> Result<Embedding<'a>, Error> {
    check_count(interactions.rows(), k)?;
    let started = Instant::now();
    let walk = match options.walk {
        Walk::Alternating => JointWalk::new(interactions, similarity),
        Walk::Plain => JointWalk::plain(interactions, similarity),
    }
    .reversible_with(control)?;
    walk.check_separable(k)?;
    let stationary = started.elapsed().as_secs_f64();
    let memory_estimate =
        MemoryEstimate::new(walk.components(), walk.entries(), options.solver, options.max_memory)
            .with_others(options.others);
    let mut solver_budget = memory_estimate.solver_budget::<f32>(k);
    // The k that is said to fit must do so in the precision that it would need.
    if let Err(Error::Memory { fits: fits @ 1.., .. }) = &mut solver_budget
        && choose_tolerance(
            EigenvalueCountEstimate::new(&walk, *fits, options.seed, options.max_memory, control)?.last,
            *fits,
            options.solver,
        ) < SINGLE_PRECISION_LIMIT
    {
        *fits = memory_estimate.largest_k::<f64>();
    }
    solver_budget?;
    tracing::info!(
        "solving for {k} eigenpairs, in at most {} MB of memory",
        memory_estimate.max_bytes::<f32>(k) / 1_000_000
    );

    let estimate = EigenvalueCountEstimate::new(&walk, k, options.seed, options.max_memory, control)?;
    let mut embedding = Embedding::empty(walk);
    embedding.solve(None, k, &estimate, options, control)?;
    embedding.statistics.seconds.insert("stationary", stationary);
    Ok(embedding)
}

/// As [`embed`] for the plain walk on `graph`, but the solver gets the explicit Laplacian and may factor it.
pub(super) fn embed_laplacian<'a>(
    graph: &'a Adjacency,
    no_similarity: &'a Adjacency,
    k: usize,
    seed: u64,
    control: &Control,
) -> Result<Embedding<'a>, Error> {
    let walk = JointWalk::plain(graph, no_similarity).reversible_with(control)?;
    // Estimating the density of a mesh-like graph takes longer than factoring it.
    let estimate =
        EigenvalueCountEstimate { counts: compute_count_limits(&walk, k), last: TYPICAL_LAST_EIGENVALUE };
    let mut embedding = Embedding::empty(walk);
    embedding.solve(Some(graph), k, &estimate, &Options { seed, ..Options::default() }, control)?;
    Ok(embedding)
}

/// The tolerance that suits a spectrum whose k-th eigenvalue is `last`.
fn choose_tolerance(last: f64, k: usize, solver: Solver) -> f64 {
    let spread = 1.0 - last;
    let relaxation = match solver {
        Solver::Auto | Solver::Lanczos => (k as f64 / PAIRS_PER_RELAXATION).clamp(1.0, MAX_RELAXATION),
        _ => 1.0,
    };
    let relaxed = relaxation * (TOLERANCE_PER_SQUARED_SPREAD * spread * spread).min(MAX_TOLERANCE);
    relaxed.max(TOLERANCE_PER_SPREAD * spread).max(MIN_TOLERANCE)
}

impl<'a> Embedding<'a> {
    fn empty(walk: Reversible<'a>) -> Self {
        let mut component_of = vec![0; walk.order()];
        for (component, nodes) in walk.components().iter().enumerate() {
            nodes.iter().for_each(|&node| component_of[node as usize] = component as u32);
        }
        let statistics = Statistics::default();
        Self {
            walk,
            values: Vec::new(),
            eigenvalue_components: Vec::new(),
            component_of,
            rows: Vec::new(),
            row_norms: Vec::new(),
            statistics,
        }
    }

    /// Solves, and again with a smaller tolerance if the k-th eigenvalue turns out to require one.
    fn solve(
        &mut self,
        graph: Option<&Adjacency>,
        k: usize,
        estimate: &EigenvalueCountEstimate,
        options: &Options,
        control: &Control,
    ) -> Result<(), Error> {
        let mut tolerance = choose_tolerance(estimate.last, k, options.solver);
        loop {
            let solve = if tolerance < SINGLE_PRECISION_LIMIT {
                Self::solve_to::<f64>
            } else {
                Self::solve_to::<f32>
            };
            solve(self, graph, k, tolerance, options, &estimate.counts, control)?;
            let required = choose_tolerance(self.values[k - 1], k, options.solver);
            // The tolerance of shift-invert is relative to each eigenvalue's distance from 1.
            if tolerance <= MAX_TOLERANCE_RATIO * required
                || self.statistics.solver == Solver::ShiftInvert.name()
            {
                return Ok(());
            }
            tolerance = required;
        }
    }

    fn solve_to<T: Real>(
        &mut self,
        graph: Option<&Adjacency>,
        k: usize,
        tolerance: f64,
        options: &Options,
        counts: &[usize],
        control: &Control,
    ) -> Result<(), Error> {
        self.rows.clear();
        let Options { solver, seed, max_memory, others, .. } = *options;
        let options = asmodel_eigen::Options {
            solver,
            seed,
            max_memory,
            tolerance,
            control: Some(control),
            ..Default::default()
        };
        let Spectrum::<T> { values, sources, vectors, statistics, .. } =
            Spectrum::from_counts(&self.walk, graph, k, &options, counts.to_vec(), others)?;
        (self.values, self.statistics) = (values, statistics);
        self.eigenvalue_components = sources.into_iter().map(|(component, _)| component).collect();
        (self.rows, self.row_norms) = (vectors.into_par_iter().zip(self.module_counts(k)))
            .map(|(vectors, module_count)| {
                vectors
                    .filter(|_| module_count > 1)
                    .map(|v| transpose_to_unit_rows(&v, module_count))
                    .unwrap_or_default()
            })
            .unzip();
        asmodel_kernels::clear_buffer_cache();
        Ok(())
    }

    /// Undoes the normalisation of the rows.
    pub(super) fn restore_row_norms(&mut self) {
        for (rows, norms) in self.rows.iter_mut().zip(&self.row_norms).filter(|(_, norms)| !norms.is_empty())
        {
            let width = rows.len() / norms.len();
            rows.par_chunks_mut(width).zip(norms).for_each(|(row, &norm)| simd::scale(row, norm.into()));
        }
    }

    /// Calls `callback` with the node, the eigenvalue's index and the value of each entry within a component.
    pub(super) fn for_each_entry(&self, mut callback: impl FnMut(usize, usize, f32)) {
        let mut ranks = vec![0; self.components()];
        for (column, &component) in self.eigenvalue_components.iter().enumerate() {
            for (position, &node) in self.walk.components()[component].iter().enumerate() {
                let value = self.row(component, position).get(ranks[component]).copied();
                callback(node as usize, column, value.unwrap_or(self.walk.root()[node as usize] as f32));
            }
            ranks[component] += 1;
        }
    }

    /// The eigenvalues, descending.
    pub fn eigenvalues(&self) -> &[f64] {
        &self.values
    }

    /// The work behind them.
    pub fn statistics(&self) -> &Statistics {
        &self.statistics
    }

    /// The number of components of the joint graph.
    pub fn components(&self) -> usize {
        self.walk.components().len()
    }

    /// The number of modules of each component, when there are to be `k` in all.
    pub(super) fn module_counts(&self, k: usize) -> Vec<usize> {
        assert!((1..=self.values.len()).contains(&k), "k = {k}, but {} were solved for", self.values.len());
        let mut module_counts = vec![1; self.components()];
        self.eigenvalue_components[..k]
            .iter()
            .skip(self.components())
            .for_each(|&component| module_counts[component] += 1);
        module_counts
    }

    fn row(&self, component: usize, position: usize) -> &[f32] {
        let width = self.rows[component].len() / self.walk.components()[component].len();
        &self.rows[component][position * width..][..width]
    }

    /// The unit rows of the first `width` eigenvectors of a component, for a `width` above 1.
    pub(super) fn points(&self, component: usize, width: usize) -> Cow<'_, [f32]> {
        if self.row(component, 0).len() == width {
            return Cow::Borrowed(&self.rows[component]);
        }
        let mut points = vec![0.0; self.walk.components()[component].len() * width];
        points.par_chunks_mut(width).enumerate().for_each(|(position, point)| {
            point.copy_from_slice(&self.row(component, position)[..width]);
            normalise(point);
        });
        Cow::Owned(points)
    }

    /// The cosine between the two proteins of each pair, in the top `k` eigenvectors.
    ///
    /// # Panics
    ///
    /// If `k` is 0 or more than was solved for.
    pub fn cosines(&self, k: usize, pairs: &[(u32, u32)]) -> Vec<f32> {
        let module_counts = self.module_counts(k);
        let point = |node: u32| {
            let component = self.component_of[node as usize] as usize;
            match module_counts[component] {
                1 => &[1.0],
                width => &self.row(component, self.walk.position(node as usize))[..width],
            }
        };
        let norm = |node| simd::dot(point(node), point(node)).sqrt().max(f64::from(f32::MIN_POSITIVE));
        let norms: Vec<f64> = (0..self.walk.order() as u32).into_par_iter().map(norm).collect();
        let cosine = |&(u, v): &(u32, u32)| {
            if self.component_of[u as usize] != self.component_of[v as usize] {
                return 0.0;
            }
            (simd::dot(point(u), point(v)) / (norms[u as usize] * norms[v as usize])) as f32
        };
        pairs.par_iter().map(cosine).collect()
    }
}

/// The normalised rows of the first `width` columns, and their norms.
fn transpose_to_unit_rows<T: Real>(vectors: &Matrix<T>, width: usize) -> (Buffer<f32>, Vec<f32>) {
    let mut norms = vec![0.0; vectors.view().nrows()];
    let mut rows = Buffer::zeros(vectors.view().nrows() * width);
    rows.par_chunks_mut(TILE_ROWS * width).zip(norms.par_chunks_mut(TILE_ROWS)).enumerate().for_each(
        |(tile, (rows, norms))| {
            for column in 0..width {
                let entries = &vectors.column(column)[tile * TILE_ROWS..];
                rows.chunks_exact_mut(width)
                    .zip(entries)
                    .for_each(|(row, entry)| row[column] = entry.wide() as f32);
            }
            rows.chunks_exact_mut(width).zip(norms).for_each(|(row, norm)| *norm = normalise(row) as f32);
        },
    );
    (rows, norms)
}

fn normalise(point: &mut [f32]) -> f64 {
    let norm = simd::dot(point, point).sqrt();
    if norm > 0.0 {
        simd::scale(point, norm.recip());
    }
    norm
}
