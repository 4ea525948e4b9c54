//! The work of `SpectralClustering`.

use asmodel_core::spectral::{Error, ncut};
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::call::Call;

/// The two ends and the positive weight of each edge.
type Edges<'py> = (PyReadonlyArray1<'py, u32>, PyReadonlyArray1<'py, u32>, PyReadonlyArray1<'py, f64>);

/// The label of each of `order` nodes among `k` clusters, or with `as_embedding` its `k` coordinates.
#[pyfunction]
pub fn spectral_labels<'py>(
    call: Call<'py>,
    order: usize,
    edges: Edges,
    k: usize,
    seed: u64,
    as_embedding: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let (first, second, weights) = (edges.0.as_slice()?, edges.1.as_slice()?, edges.2.as_slice()?);
    let build_graph = || {
        asmodel_graph::symmetric(
            order,
            first.iter().zip(second).zip(weights).map(|((&u, &v), &weight)| (u, v, weight)),
        )
    };
    Ok(if as_embedding {
        let coordinates = call.run(|caller| {
            ncut::compute_coordinates(&build_graph(), k, seed, &caller.control).map_err(convert_error)
        })?;
        coordinates.into_pyarray(call.py()).into_any()
    } else {
        let labels = call
            .run(|caller| ncut::partition(&build_graph(), k, seed, &caller.control).map_err(convert_error))?;
        labels.into_pyarray(call.py()).into_any()
    })
}

fn convert_error(error: Error) -> PyErr {
    match error {
        Error::Count { k, proteins } => PyValueError::new_err(format!(
            "the number of clusters must be from 1 to the number of points, {proteins}, but it is {k}"
        )),
        Error::Memory { .. } | Error::Shortage(_) => PyMemoryError::new_err(error.to_string()),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}
