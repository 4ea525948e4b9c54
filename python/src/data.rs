//! Frames and graphs, in the form in which the readers take them in place of files.

use std::path::PathBuf;

use asmodel_formats::text::{Frame, FrameColumn};
use asmodel_inputs::{Pairs, Reading};
use numpy::{PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;

/// What takes a file's place.
#[pyclass(frozen, from_py_object, module = "asmodel._native")]
#[derive(Clone)]
pub struct Data(pub asmodel_inputs::Data);

/// One input of a call.
#[derive(FromPyObject)]
pub enum Input {
    Memory(Data),
    File(PathBuf),
}

impl Input {
    /// The path under which `reading` finds it. Messages call data in memory `name`.
    pub fn path(self, name: &str, reading: &mut Reading) -> PathBuf {
        match self {
            Self::Memory(Data(data)) => reading.hold(name, data),
            Self::File(path) => path,
        }
    }
}

/// A column of a frame.
#[derive(FromPyObject)]
enum Column<'py> {
    /// The distinct values, and each row's index among them, or -1 if it is missing.
    Categorical(Vec<String>, PyReadonlyArray1<'py, i64>),
    /// NaN is a missing value.
    Real(PyReadonlyArray1<'py, f64>),
}

#[pymethods]
impl Data {
    /// A typed table. `titles` is `None` if the columns are only numbered.
    #[staticmethod]
    fn table(titles: Option<Vec<String>>, columns: Vec<Column>, rows: usize) -> PyResult<Self> {
        let convert = |column| {
            Ok(match column {
                Column::Categorical(values, codes) => FrameColumn::Categorical(values, codes.to_vec()?),
                Column::Real(numbers) => FrameColumn::Real(numbers.to_vec()?),
            })
        };
        let columns = columns.into_iter().map(convert).collect::<PyResult<_>>()?;
        Ok(Self(asmodel_inputs::Data::Frame(Frame { header: titles, columns, row_count: rows }.into())))
    }

    /// Weighted pairs of positions in `names`.
    #[staticmethod]
    fn pairs(
        names: Vec<String>,
        first: PyReadonlyArray1<u32>,
        second: PyReadonlyArray1<u32>,
        weights: PyReadonlyArray1<f64>,
    ) -> PyResult<Self> {
        let ends = first.as_slice()?.iter().zip(second.as_slice()?);
        let pairs = ends.zip(weights.as_slice()?).map(|((&u, &v), &weight)| (u, v, weight)).collect();
        Ok(Self(asmodel_inputs::Data::Pairs(Pairs { names, pairs }.into())))
    }
}
