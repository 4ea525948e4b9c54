//! The largest eigenpairs of a walk, gathered from its components.

use asmodel_control::Control;
use asmodel_eigen::{
    Eigenpairs, Matrix, Options, Problem, Real, Solver, Symmetric, Which, eigenpairs, estimate_density, solve,
};
use asmodel_graph::{Adjacency, row};
use asmodel_walk::Reversible;
use rayon::prelude::*;

use super::memory_estimate::{MemoryEstimate, Others};
use super::{Error, Statistics};

/// A component up to this order is solved in full, which costs less than finding out how much of it is needed.
const MAX_DENSE_ORDER: usize = 64;
/// Components above this order keep all threads busy by themselves, and are solved one at a time.
const MAX_CONCURRENT_ORDER: usize = 2000;

/// The residual that suffices for estimating how many eigenpairs each component contributes.
const ESTIMATE_TOLERANCE: f64 = 1e-3;

/// The error that π and rounding in double precision can leave in an eigenvalue.
const MIN_ERROR: f64 = 1e-9;

/// The `k` largest eigenpairs of M.
pub struct Spectrum<T> {
    /// The eigenvalues, descending.
    pub values: Vec<f64>,
    /// For each, ‖Mx − λx‖. It is 0 for a component's √π, if nothing more of it was solved for.
    pub residuals: Vec<f64>,
    /// For each, its component and its rank there.
    pub(super) sources: Vec<(usize, usize)>,
    /// Each component's eigenvectors; none where only √π is needed.
    pub(super) vectors: Vec<Option<Matrix<T>>>,
    /// The work done.
    pub statistics: Statistics,
}

/// An estimate of how many of the largest k eigenvalues belong to each component.
pub(super) struct EigenvalueCountEstimate {
    /// The eigenpairs to ask of each component.
    pub counts: Vec<usize>,
    /// The k-th eigenvalue.
    pub last: f64,
}

impl<T: Real> Spectrum<T> {
    /// Solves for the largest eigenvalues, whatever `options.end` says. The budget in `options` is for the whole
    /// process, and its solver is for the largest component and any other that is not tiny.
    ///
    /// # Errors
    ///
    /// An impossible `k`, too little memory, or a solver's failure.
    pub fn new(walk: &Reversible, k: usize, options: &Options<T>) -> Result<Self, Error> {
        check_count(walk.order(), k)?;
        let counts = if walk.components().get(1).is_none_or(|second| second.len() <= MAX_DENSE_ORDER) {
            compute_count_limits(walk, k)
        } else {
            EigenvalueCountEstimate::new(
                walk,
                k,
                options.seed,
                options.max_memory,
                &options.control.cloned().unwrap_or_default(),
            )?
            .counts
        };
        Self::from_counts(walk, None, k, options, counts, Others::default())
    }

    /// Solves each component for at least its entry of `counts`. If `graph` is given, `walk` is the plain walk on it,
    /// and the solver gets the explicit Laplacian, which it may factor.
    pub(super) fn from_counts(
        walk: &Reversible,
        graph: Option<&Adjacency>,
        k: usize,
        options: &Options<T>,
        mut counts: Vec<usize>,
        others: Others,
    ) -> Result<Self, Error> {
        let memory_estimate =
            MemoryEstimate::new(walk.components(), walk.entries(), options.solver, options.max_memory)
                .with_others(others);
        let max_memory = memory_estimate.solver_budget::<T>(k)?;
        let limits = compute_count_limits(walk, k);
        let mut statistics = Statistics::new::<T>(options.tolerance);
        let mut values = vec![vec![1.0]; counts.len()];
        let mut residuals = vec![Vec::new(); counts.len()];
        let mut vectors: Vec<_> = counts.iter().map(|_| None).collect();
        let silent = options.control.map(Control::silent);
        loop {
            let solve_one = |&component: &usize| -> Result<(Eigenpairs<T>, bool), Error> {
                let is_small = component > 0 && walk.components()[component].len() <= MAX_DENSE_ORDER;
                let options = Options {
                    solver: if is_small { Solver::Dense } else { options.solver },
                    end: asmodel_eigen::End::Largest,
                    // One bar stands for all components: that of the largest.
                    control: if component == 0 { options.control } else { silent.as_ref() },
                    max_memory,
                    ..*options
                };
                let result = match graph {
                    Some(graph) => solve_laplacian(walk, graph, component, counts[component], &options),
                    None => solve(&walk.operator(component), counts[component], &options),
                };
                let (mut pairs, converged) = match result {
                    Err(asmodel_eigen::Error::Unconverged { partial, .. }) => (*partial, false),
                    result => (result?, true),
                };
                if graph.is_some() {
                    pairs.values.iter_mut().for_each(|value| *value = 1.0 - *value);
                }
                Ok((pairs, converged))
            };
            let incomplete: Vec<usize> = (0..counts.len()).filter(|&c| values[c].len() < counts[c]).collect();
            let (large, others) = incomplete
                .split_at(incomplete.partition_point(|&c| walk.components()[c].len() > MAX_CONCURRENT_ORDER));
            let mut solved = large.iter().map(solve_one).collect::<Result<Vec<_>, _>>()?;
            solved.extend(others.par_iter().map(solve_one).collect::<Result<Vec<_>, _>>()?);
            // The value down to which the spectrum is known, if a solver stopped short.
            let (mut converged_bound, mut unconverged) = (None, Vec::new());
            for (component, (mut pairs, converged)) in incomplete.into_iter().zip(solved) {
                statistics.add(&pairs);
                clamp_eigenvalues(&mut pairs.values, options.tolerance)?;
                if !converged {
                    converged_bound =
                        pairs.values.last().map(|last| last.max(converged_bound.unwrap_or(-1.0)));
                    unconverged.append(&mut pairs.statistics.unconverged);
                }
                residuals[component] = pairs.residuals;
                (values[component], vectors[component]) = (pairs.values, Some(pairs.vectors));
            }

            let sources = rank_eigenvalues(&values, k);
            let top: Vec<f64> = sources.iter().map(|&(component, rank)| values[component][rank]).collect();
            let residual = |&(component, rank): &(usize, usize)| residuals[component].get(rank).copied();
            let mut residuals: Vec<f64> =
                sources.iter().map(|source| residual(source).unwrap_or(0.0)).collect();
            if let Some(converged_bound) = converged_bound {
                let count = top.partition_point(|&value| value >= converged_bound);
                unconverged.extend(top[count..].iter().zip(residuals.drain(count..)).map(|(&a, b)| [a, b]));
                unconverged.sort_by(|a, b| b[0].total_cmp(&a[0]));
                unconverged.truncate(k - count);
                return Err(Error::Unconverged { k, converged: top[..count].into(), residuals, unconverged });
            }
            // A component whose every computed eigenvalue made the cut may have more that would.
            let last = top.get(k - 1).copied().unwrap_or(f64::NEG_INFINITY);
            let mut is_complete = true;
            for (component, count) in counts.iter_mut().enumerate() {
                if *count < limits[component] && values[component][*count - 1] > last {
                    *count = (2 * *count).min(limits[component]);
                    is_complete = false;
                }
            }
            if is_complete {
                options.control.inspect(|control| control.report("eigenpairs", k, k));
                return Ok(Self { values: top, residuals, sources, vectors, statistics });
            }
        }
    }

    /// The eigenvector with this index, over all nodes of `walk`.
    pub fn vector(&self, walk: &Reversible, index: usize) -> Vec<T> {
        let (component, rank) = self.sources[index];
        let mut vector = vec![T::ZERO; walk.order()];
        for (position, &node) in walk.components()[component].iter().enumerate() {
            vector[node as usize] = match &self.vectors[component] {
                Some(vectors) => vectors.column(rank)[position],
                None => T::of(walk.root()[node as usize]),
            };
        }
        vector
    }
}

impl EigenvalueCountEstimate {
    pub fn new(
        walk: &Reversible,
        k: usize,
        seed: u64,
        budget: Option<u64>,
        control: &Control,
    ) -> Result<Self, Error> {
        let limits = compute_count_limits(walk, k);
        let control = control.silent();
        let options = Options {
            seed,
            tolerance: ESTIMATE_TOLERANCE,
            control: Some(&control),
            // A clustered spectrum needs a long density estimate, while the graph and the walk are also in memory.
            max_memory: budget.map(|bytes| bytes / 8),
            ..Options::<f32>::default()
        };
        let estimate = |(component, &limit): (usize, &usize)| -> Result<Vec<f64>, Error> {
            let order = walk.components()[component].len();
            let mut values = if limit == 1 {
                vec![1.0]
            } else if order <= MAX_DENSE_ORDER {
                solve(&walk.operator(component), limit, &options)?.values
            } else {
                let count = (k * order / walk.order()).clamp(1, limit);
                let density = estimate_density(&walk.operator(component), count, &options)?;
                (0..limit).map(|rank| density.eigenvalue(rank as f64 + 0.5)).collect()
            };
            // These are only estimates, and the first is known.
            values[0] = 1.0;
            Ok(values)
        };
        let values = limits.par_iter().enumerate().map(estimate).collect::<Result<Vec<_>, _>>()?;
        let (mut selected_counts, mut last) = (vec![0; limits.len()], 1.0);
        for (component, rank) in rank_eigenvalues(&values, k) {
            selected_counts[component] += 1;
            last = values[component][rank];
        }
        // The estimated counts are accurate to about 10%. One further eigenvalue shows that none is missing.
        let counts = selected_counts
            .iter()
            .zip(&limits)
            .map(|(count, &limit)| limit.min(count + count / 6 + 8))
            .collect();
        Ok(Self { counts, last })
    }
}

/// The `k` smallest eigenpairs of I − D^(−½) A D^(−½) on one component of `graph`.
fn solve_laplacian<T: Real>(
    walk: &Reversible,
    graph: &Adjacency,
    component: usize,
    k: usize,
    options: &Options<T>,
) -> Result<Eigenpairs<T>, asmodel_eigen::Error<T>> {
    let nodes = &walk.components()[component];
    let root_degrees: Vec<f64> =
        nodes.iter().map(|&node| row(graph, node as usize).1.iter().sum::<f64>().sqrt()).collect();
    let rows = nodes.iter().enumerate().map(|(index, &node)| {
        let ((neighbors, weights), root_degrees) = (row(graph, node as usize), &root_degrees);
        let columns = neighbors.iter().map(|&neighbor| walk.position(neighbor as usize));
        let entries = columns
            .zip(weights)
            .map(move |(j, weight)| (j as u32, -weight / root_degrees[index] / root_degrees[j]));
        entries.chain([(index as u32, 1.0)])
    });
    let laplacian = asmodel_sparse::from_rows(nodes.len(), rows, |sum, term| sum + term);
    eigenpairs(&Problem::new(Symmetric::Sparse(laplacian.view()), Which::Smallest), k, options)
}

/// A component's largest eigenvalue is 1, and none is below −1. Makes that exact, if the solver agrees with it.
fn clamp_eigenvalues(values: &mut Vec<f64>, tolerance: f64) -> Result<(), Error> {
    // An eigenvalue is within its residual of a true one. As much again allows for rounding in the residual.
    let max_error = 2.0 * tolerance + MIN_ERROR;
    for (rank, value) in values.iter_mut().enumerate() {
        let exact = if rank == 0 { 1.0 } else { value.clamp(-1.0, 1.0) };
        if value.is_nan() || (*value - exact).abs() > max_error {
            return Err(Error::Impossible { rank: rank + 1, value: *value });
        }
        *value = exact;
    }
    values.resize(values.len().max(1), 1.0);
    Ok(())
}

pub(crate) fn check_count(proteins: usize, k: usize) -> Result<(), Error> {
    if (1..=proteins).contains(&k) { Ok(()) } else { Err(Error::Count { k, proteins }) }
}

/// The maximum number of eigenvalues that each component can have among the top `k`, where every other has its 1.
pub(super) fn compute_count_limits(walk: &Reversible, k: usize) -> Vec<usize> {
    let max_count = k.saturating_sub(walk.components().len()) + 1;
    walk.components().iter().map(|nodes| nodes.len().min(max_count)).collect()
}

/// The component and rank of each of the `k` largest `values`. Every component's first comes before any second.
fn rank_eigenvalues(values: &[Vec<f64>], k: usize) -> Vec<(usize, usize)> {
    let indices =
        |(component, values): (usize, &Vec<f64>)| (0..values.len()).map(move |rank| (component, rank));
    let mut all: Vec<(usize, usize)> = values.iter().enumerate().flat_map(indices).collect();
    all.sort_by(|&(a, i), &(b, j)| (j == 0).cmp(&(i == 0)).then(values[b][j].total_cmp(&values[a][i])));
    all.truncate(k);
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_errors_within_the_tolerance_are_corrected() {
        let clamped = |mut values: Vec<f64>| clamp_eigenvalues(&mut values, 1e-3).map(|()| values).ok();
        assert_eq!(clamped(vec![0.9995, 0.5, -1.0005]), Some(vec![1.0, 0.5, -1.0]));
        for invalid in [vec![0.9, 0.5], vec![1.1, 0.5], vec![1.0, -1.1], vec![1.0, f64::NAN]] {
            assert_eq!(clamped(invalid), None);
        }
    }
}
