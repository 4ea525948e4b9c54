//! The native side of `eigsh`: SciPy's arguments, and SciPy's order of results.

use std::sync::Arc;

use asmodel_core::MemoryBudget;
use asmodel_eigen::{
    CsrView, Eigenpairs, Error, Multiply, Operator, Options, Problem, Real, Solver, Symmetric, Which,
    count_eigenvalues, eigenpairs, eigenpairs_in_interval,
};
use numpy::{Element, IntoPyArray, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::call::{Call, Caller};
use crate::errors;

/// The products that one of ARPACK's iterations allows for each vector of a block iteration. The polynomial filter takes
/// more products than ARPACK does, so a `maxiter` that suits ARPACK must allow more.
const PRODUCTS_PER_ITERATION: u64 = 10;
/// The vectors that are iterated on besides the k requested.
const EXTRA_VECTORS: u64 = 32;
/// Up to this order a solve takes under 20 MB, and reading the system's memory limits would take as long as the solve.
const MAX_UNBUDGETED_ORDER: usize = 500;
/// The tolerance of the last attempt, if no solver reaches the requested relative error.
const FALLBACK_TOLERANCE: f64 = 1e-12;

/// A matrix as `asmodel._matrices` passes it.
#[derive(FromPyObject)]
enum MatrixArgument<'py> {
    Sparse(PyReadonlyArray1<'py, u32>, PyReadonlyArray1<'py, u32>, PyReadonlyArray1<'py, f64>),
    Dense(PyReadonlyArray1<'py, f64>),
    DenseF32(PyReadonlyArray1<'py, f32>),
    /// Its order, its product with a block, and whether that is cheaper than products with single vectors.
    Operator(usize, Py<PyAny>, bool),
}

/// The same, for use without the GIL.
enum Matrix<'a> {
    Sparse(CsrView<'a>),
    Dense(&'a [f64]),
    DenseF32(&'a [f32]),
    Operator(usize, Arc<Py<PyAny>>, bool),
}

/// An `asmodel._eigsh.Request`.
#[derive(FromPyObject)]
pub struct Request<'py> {
    matrix: MatrixArgument<'py>,
    mass: Option<MatrixArgument<'py>>,
    inverse: Option<MatrixArgument<'py>>,
    preconditioner: Option<MatrixArgument<'py>>,
    start: PyReadonlyArray1<'py, f64>,
    settings: Settings,
}

#[derive(FromPyObject)]
struct Settings {
    k: usize,
    which: String,
    sigma: Option<f64>,
    interval: Option<[f64; 2]>,
    count_only: bool,
    solver: String,
    prove: bool,
    tol: f64,
    maxiter: Option<u64>,
    seed: u64,
    is_single: bool,
    is_complex: bool,
    with_vectors: bool,
}

/// What `asmodel._eigsh` gets besides the vectors.
#[derive(Default, IntoPyObject)]
pub struct Summary {
    count: usize,
    values: Vec<f64>,
    residuals: Vec<f64>,
    proven: bool,
    solver: &'static str,
    applications: u64,
    factorisations: u64,
    norm: f64,
    /// Why there are fewer pairs than requested.
    failure: Option<String>,
}

/// The summary, and the vectors concatenated.
type Response<'py> = (Summary, Bound<'py, PyAny>);

#[pyfunction]
pub fn eigsh<'py>(call: Call<'py>, request: Request<'py>) -> PyResult<Response<'py>> {
    if request.settings.is_single
        && let Some(response) = solve::<f32>(&call, &request, 0.0)?
    {
        return Ok(response);
    }
    match solve::<f64>(&call, &request, 0.0)? {
        Some(response) => Ok(response),
        None => {
            Ok(solve::<f64>(&call, &request, FALLBACK_TOLERANCE)?
                .expect("with a tolerance, it raises instead"))
        }
    }
}

/// `None` if there is no `tolerance` and the eigenvalues do not have the requested digits in `T`.
fn solve<'py, T: Real + Element>(
    call: &Call<'py>,
    request: &Request,
    tolerance: f64,
) -> PyResult<Option<Response<'py>>> {
    let (settings, matrix) = (&request.settings, request.matrix.borrow(call.py())?);
    let [mass, inverse, preconditioner] = [&request.mass, &request.inverse, &request.preconditioner]
        .map(|argument| argument.as_ref().map(|matrix| matrix.borrow(call.py())).transpose());
    let (mass, inverse, preconditioner, which) =
        (mass?, inverse?, preconditioner?, parse_which(&settings.which)?);
    let solver: Solver = settings.solver.parse().map_err(|_| {
        let names: Vec<_> = Solver::FOR_MATRICES.iter().map(|solver| solver.name()).collect();
        PyValueError::new_err(format!(
            "solver must be one of {}, but it is {:?}",
            names.join(", "),
            settings.solver
        ))
    })?;
    let start: Vec<T> = request.start.as_slice()?.iter().map(|&entry| T::of(entry)).collect();
    let response = call.run(|caller| {
        let [mut matrix_slot, mut mass_slot, mut inverse_slot, mut preconditioner_slot] = [const { None }; 4];
        let problem = Problem {
            matrix: matrix.to_symmetric(caller, &mut matrix_slot),
            mass: mass.as_ref().map(|mass| mass.to_symmetric(caller, &mut mass_slot)),
            inverse: inverse.as_ref().map(|inverse| inverse.to_symmetric(caller, &mut inverse_slot)),
            which,
            sigma: settings.sigma,
            is_complex: settings.is_complex,
        };
        let preconditioner = preconditioner.as_ref().map(|matrix| Preconditioner(matrix.to_symmetric(caller, &mut preconditioner_slot)));
        let products_per_iteration = PRODUCTS_PER_ITERATION * (settings.k as u64 + EXTRA_VECTORS);
        let options = Options {
            solver,
            tolerance,
            relative_error: settings.tol,
            start: &start,
            seed: settings.seed,
            max_memory: (problem.matrix.order() > MAX_UNBUDGETED_ORDER).then(|| MemoryBudget::default().resolve().limit_or_available()),
            max_applications: settings.maxiter.map(|maxiter| maxiter.saturating_mul(products_per_iteration)),
            prove: settings.prove,
            preconditioner: preconditioner.as_ref().map(|preconditioner| preconditioner as &dyn Operator<T>),
            control: Some(&caller.control),
            ..Options::default()
        };
        let result = match settings.interval {
            Some(interval) if settings.count_only => count_eigenvalues(&problem, interval, &options)
                .map(|counted| (Summary { count: counted.count, proven: counted.proven, ..Summary::default() }, Vec::new())),
            Some(interval) => eigenpairs_in_interval(&problem, interval, &options).map(|pairs| summarise(&pairs, which, settings)),
            None => eigenpairs(&problem, settings.k, &options).map(|pairs| summarise(&pairs, which, settings)),
        };
        match result {
            Ok(response) if tolerance > 0.0 => {
                tracing::warn!(
                    "some eigenvalues are too small relative to the norm of the matrix to have their digits; their absolute error is up to {:.0e}",
                    tolerance * response.0.norm
                );
                Ok(Some(response))
            }
            Ok(response) => Ok(Some(response)),
            Err(ref error @ Error::Unconverged { ref partial, .. }) => {
                let (summary, vectors) = summarise(partial, which, settings);
                Ok(Some((Summary { failure: Some(error.to_string()), ..summary }, vectors)))
            }
            // A solver that the caller chose must deliver the digits or fail.
            Err(Error::Precision { .. }) if tolerance == 0.0 && (solver == Solver::Auto || T::EPSILON > f64::EPSILON) => Ok(None),
            Err(error @ (Error::Interior(_) | Error::NeedsEntries)) => Err(errors::of_value(error)),
            Err(error) => Err(errors::of_eigen(error)),
        }
    })?;
    Ok(response.map(|(summary, vectors)| (summary, vectors.into_pyarray(call.py()).into_any())))
}

fn parse_which(name: &str) -> PyResult<Which> {
    Ok(match name {
        "LM" => Which::LargestMagnitude,
        "SM" => Which::SmallestMagnitude,
        "LA" => Which::Largest,
        "SA" => Which::Smallest,
        "BE" => Which::BothEnds,
        _ => {
            return Err(PyValueError::new_err(format!(
                "which must be LM, SM, LA, SA or BE, but it is {name:?}"
            )));
        }
    })
}

/// SciPy's values ascend, except that with no vectors, no shift and one end, the first requested comes last.
fn summarise<T: Real>(pairs: &Eigenpairs<T>, which: Which, settings: &Settings) -> (Summary, Vec<T>) {
    let Eigenpairs { values, vectors, residuals, statistics } = pairs;
    let mut indices: Vec<_> = (0..values.len()).rev().collect();
    if settings.with_vectors
        || settings.sigma.is_some()
        || settings.interval.is_some()
        || which == Which::BothEnds
    {
        indices.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    }
    let order = vectors.view().nrows().max(1);
    let mut columns = vec![T::ZERO; if settings.with_vectors { order * indices.len() } else { 0 }];
    columns
        .par_chunks_mut(order)
        .zip(&indices)
        .for_each(|(column, &index)| column.copy_from_slice(vectors.column(index)));
    let summary = Summary {
        count: indices.len(),
        values: indices.iter().map(|&index| values[index]).collect(),
        residuals: indices.iter().map(|&index| residuals[index]).collect(),
        proven: statistics.proven,
        solver: statistics.solver.name(),
        applications: statistics.applications,
        factorisations: statistics.factorisations,
        norm: statistics.norm,
        failure: None,
    };
    (summary, columns)
}

impl MatrixArgument<'_> {
    fn borrow(&self, py: Python) -> PyResult<Matrix<'_>> {
        Ok(match self {
            Self::Sparse(row_offsets, columns, values) => {
                let (row_offsets, columns, values) =
                    (row_offsets.as_slice()?, columns.as_slice()?, values.as_slice()?);
                let order = row_offsets.len().saturating_sub(1);
                let view = CsrView::try_new((order, order), row_offsets, columns, values);
                Matrix::Sparse(
                    view.map_err(|(.., error)| {
                        PyValueError::new_err(format!("invalid CSR matrix: {error}"))
                    })?,
                )
            }
            Self::Dense(entries) => Matrix::Dense(entries.as_slice()?),
            Self::DenseF32(entries) => Matrix::DenseF32(entries.as_slice()?),
            Self::Operator(order, product, takes_blocks) => {
                Matrix::Operator(*order, product.clone_ref(py).into(), *takes_blocks)
            }
        })
    }
}

impl Matrix<'_> {
    /// The matrix as the solver takes it. An operator's callback is stored in `slot`.
    fn to_symmetric<'a, 'b: 'a, T: Real + Element>(
        &'b self,
        caller: &'b Caller,
        slot: &'a mut Option<Box<Multiply<'b, T>>>,
    ) -> Symmetric<'a, T> {
        match *self {
            Self::Sparse(matrix) => Symmetric::Sparse(matrix),
            Self::Dense(entries) => Symmetric::Dense(entries),
            Self::DenseF32(entries) => Symmetric::DenseF32(entries),
            Self::Operator(order, ref product, takes_blocks) => {
                let multiply = move |x: &[T], y: &mut [T], width: usize| {
                    let (product, block) = (product.clone(), x.to_vec());
                    let result = caller.ask(move |py| {
                        let result =
                            product.bind(py).call1((block.into_pyarray(py).reshape([order, width])?,))?;
                        Ok(result.extract::<PyReadonlyArray2<T>>()?.as_slice()?.to_vec())
                    });
                    y.copy_from_slice(&result.ok_or("it raised an exception")?);
                    Ok(())
                };
                Symmetric::Callback { order, multiply: &**slot.insert(Box::new(multiply)), takes_blocks }
            }
        }
    }
}

/// A callback as an operator. An exception in it cancels the call, which then raises it.
struct Preconditioner<'a, T>(Symmetric<'a, T>);

impl<T: Real> Operator<T> for Preconditioner<'_, T> {
    fn order(&self) -> usize {
        self.0.order()
    }

    fn apply(&self, x: &[T], y: &mut [T], width: usize) {
        if !matches!(self.0, Symmetric::Callback { multiply, .. } if multiply(x, y, width).is_ok()) {
            y.fill(T::of(f64::NAN));
        }
    }

    fn takes_single_vectors(&self) -> bool {
        true
    }
}
