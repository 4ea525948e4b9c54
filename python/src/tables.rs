//! The pipeline's tables as the columns of data frames.

use std::borrow::Cow;

use asmodel_pipeline::{Table, Values};
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// A table that borrows nothing. In Python it is a dictionary of lists of text and arrays of numbers.
pub struct Columns(Vec<(String, Cells)>);

enum Cells {
    Text(Vec<String>),
    Integers(Vec<i64>),
    Reals(Vec<f64>),
}

impl From<Table<'_>> for Columns {
    fn from(table: Table) -> Self {
        let cells = |values: &Values| match values {
            Values::Text(cells) => Cells::Text(cells.iter().map(Cow::to_string).collect()),
            Values::Integers(cells) => Cells::Integers(cells.iter().map(|&count| count as i64).collect()),
            Values::Reals(cells) => Cells::Reals(cells.clone()),
            Values::Probabilities(logarithms) => Cells::Reals(logarithms.iter().map(|ln| ln.exp()).collect()),
        };
        Self(table.columns().iter().map(|column| (column.title.clone(), cells(&column.values))).collect())
    }
}

impl<'py> IntoPyObject<'py> for Columns {
    type Target = PyDict;
    type Output = Bound<'py, PyDict>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let columns = PyDict::new(py);
        for (title, cells) in self.0 {
            match cells {
                Cells::Text(cells) => columns.set_item(title, cells),
                Cells::Integers(cells) => columns.set_item(title, cells.into_pyarray(py)),
                Cells::Reals(cells) => columns.set_item(title, cells.into_pyarray(py)),
            }?;
        }
        Ok(columns)
    }
}
