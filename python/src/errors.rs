//! The libraries' errors as Python's own exceptions.

use std::any::Any;
use std::error::Error;
use std::{io, iter};

use asmodel_core::spectral;
use asmodel_eigen::Real;
use asmodel_pipeline::comparison;
use pyo3::PyErr;
use pyo3::exceptions::{PyFileExistsError, PyMemoryError, PyOSError, PyRuntimeError, PyValueError};

/// The error with its causes, as the command prints it.
fn message(error: &dyn Error) -> String {
    let chain = iter::successors(Some(error), |&error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

/// A fault in an argument, or in what a file holds.
pub fn of_value(error: impl Error) -> PyErr {
    PyValueError::new_err(message(&error))
}

pub fn of_inputs(error: asmodel_inputs::Error) -> PyErr {
    match error {
        asmodel_inputs::Error::NoDiamond(_) | asmodel_inputs::Error::Search(_) => {
            PyRuntimeError::new_err(message(&error))
        }
        _ => of_value(error),
    }
}

fn of_core(error: asmodel_core::Error) -> PyErr {
    use asmodel_core::Error::{Memory, Spectral};
    match error {
        Memory(_) | Spectral(spectral::Error::Memory { .. }) => PyMemoryError::new_err(message(&error)),
        _ if error.is_wrong_call() => of_value(error),
        _ => PyRuntimeError::new_err(message(&error)),
    }
}

pub fn of_pipeline(error: asmodel_pipeline::Error) -> PyErr {
    use asmodel_pipeline::Error::{Clustering, Foreign, InputInTheWay, Inputs, Write};
    match error {
        Inputs(error) => of_inputs(error),
        Clustering(error) => of_core(error),
        Write { ref source, .. } => io::Error::new(source.kind(), message(&error)).into(),
        Foreign(_) | InputInTheWay(_) => PyFileExistsError::new_err(message(&error)),
        _ => PyOSError::new_err(message(&error)),
    }
}

pub fn of_comparison(error: comparison::Error) -> PyErr {
    match error {
        comparison::Error::Files(error) => of_pipeline(error),
        comparison::Error::Comparison(asmodel_compare::Error::Clustering(error)) => of_core(error),
        comparison::Error::Comparison(error) => of_value(error),
        comparison::Error::HoldsRun(_) => PyFileExistsError::new_err(message(&error)),
        _ => of_value(error),
    }
}

pub fn of_eigen<T: Real>(error: asmodel_eigen::Error<T>) -> PyErr {
    use asmodel_eigen::Error::{Count, Input, Memory, NotFinite, Tolerance};
    match error {
        Count { .. } | Tolerance { .. } | Input(_) | NotFinite => of_value(error),
        Memory { .. } => PyMemoryError::new_err(message(&error)),
        _ => PyRuntimeError::new_err(message(&error)),
    }
}

/// PyO3's own exception for a panic would pass through `except Exception`.
pub fn of_panic(panic: &(dyn Any + Send)) -> PyErr {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
    PyRuntimeError::new_err(format!("a fault in asmodel itself: {}", text.unwrap_or("no message")))
}
