//! `asmodel._native`, the compiled part of the Python package.
//!
//! It only translates: Python's keywords and arrays into the libraries' requests, and their tables and errors back.
//! Every call that computes goes through [`call::Call`], which gives it Python's habits.

mod call;
mod comparison;
mod data;
mod eigsh;
mod errors;
mod evaluation;
mod files;
mod keywords;
mod labels;
mod lists;
mod result;
mod tables;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        comparison::Comparison,
        data::Data,
        eigsh::eigsh,
        evaluation::{enrich, matches, read_network, score},
        labels::spectral_labels,
        result::Clustering,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `asmodel` command, which takes over the process's signals, and returns its exit code.
    #[pyfunction]
    fn command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| asmodel::main(arguments))
    }
}
