//! The work of `compare`, and of its result's methods.

use std::path::PathBuf;

use asmodel_core::MAX_Q;
use asmodel_pipeline::comparison::{self, Compared, Measured, MeasuredSource, store};
use asmodel_pipeline::export::Finished;
use asmodel_pipeline::{Inputs, Job};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::call::Call;
use crate::errors::{of_comparison, of_pipeline, of_value};
use crate::files::{self, Files, Sources};
use crate::keywords::{Keywords, Networks};
use crate::lists::{self, ExportRequest};
use crate::tables::Columns;

/// A finished comparison.
#[pyclass(frozen, module = "asmodel._native")]
pub struct Comparison(State);

/// A list of measured proteins, as `asmodel._compare` passes it.
#[derive(FromPyObject)]
enum MeasuredList {
    File(PathBuf),
    Names(Vec<String>),
}

enum State {
    Computed(Box<Compared>, Sources),
    /// From a pickle or a directory.
    Restored(Box<asmodel_compare::Comparison>, Files),
}

impl Comparison {
    fn result(&self) -> &asmodel_compare::Comparison {
        match &self.0 {
            State::Computed(compared, _) => &compared.comparison,
            State::Restored(result, _) => result,
        }
    }
}

#[pymethods]
impl Comparison {
    #[new]
    fn new(call: Call, networks: Networks, keywords: Keywords) -> PyResult<Self> {
        let (mut job, max_q) = (keywords.job(networks)?, keywords.get("max_q")?.unwrap_or(MAX_Q));
        let max_q = asmodel_core::SignificanceLevel::new(max_q).map_err(|error| {
            pyo3::exceptions::PyValueError::new_err(format!("max_q cannot be {max_q}: {error}"))
        })?;
        comparison::prepare_request(&mut job.inputs);
        let convert = |(side, list)| {
            let source = match list {
                MeasuredList::File(path) => MeasuredSource::File(path),
                MeasuredList::Names(names) => MeasuredSource::Names(names),
            };
            Measured { side, source }
        };
        let measured: Vec<(Option<String>, MeasuredList)> = keywords.get("measured")?.unwrap_or_default();
        let measured: Vec<_> = measured.into_iter().map(convert).collect();
        call.run(|caller| {
            let inputs = Inputs::read(&job, None, &caller.control).map_err(of_pipeline)?;
            let mut compared =
                Compared::new(inputs, max_q, &measured, &caller.control).map_err(of_comparison)?;
            comparison::warnings(&compared.comparison).iter().for_each(|warning| tracing::warn!("{warning}"));
            compared.warnings = caller.warnings();
            Ok(Self(State::Computed(compared.into(), Sources::new(&job))))
        })
    }

    fn files(&self, call: Call) -> PyResult<Files> {
        match &self.0 {
            State::Computed(compared, _) => {
                call.run(|caller| compared.render(&caller.control).map_err(of_comparison))
            }
            State::Restored(_, files) => Ok(files.clone()),
        }
    }

    /// From a pickle's files. That of release 0.2.0 has the two `parts` of the stored result beside them.
    #[staticmethod]
    fn from_files(call: Call, files: Files, parts: Vec<Vec<u8>>) -> PyResult<Self> {
        let result = call.run(|_| {
            let result = match &parts[..] {
                [clustering, findings] => store::read_parts(clustering, findings),
                _ => store::read(files::contents(&files, store::COMPARISON)),
            };
            result.ok_or_else(|| {
                PyValueError::new_err("the stored comparison is damaged or of a later version")
            })
        })?;
        Ok(Self(State::Restored(result.into(), files)))
    }

    /// The comparison in `directory`, or `None` if it holds a run.
    #[staticmethod]
    fn from_directory(call: Call, directory: PathBuf) -> PyResult<Option<Self>> {
        call.run(|_| {
            if !Finished::is_comparison(&directory) {
                return Ok(None);
            }
            let Finished::Comparison(result) = Finished::open(&directory).map_err(of_value)? else {
                return Ok(None);
            };
            Ok(Some(Self(State::Restored(result, files::read(&directory)?))))
        })
    }

    fn changes(&self, call: Call) -> PyResult<Columns> {
        call.run(|_| {
            Ok(comparison::build_change_table(&self.result().clustering, &self.result().changes).into())
        })
    }

    fn tally(&self) -> String {
        comparison::tally(self.result())
    }

    fn export(&self, call: Call, keywords: Keywords, request: ExportRequest) -> PyResult<Vec<u8>> {
        lists::run_export(&self.result().clustering, Some(&self.result().changes), call, keywords, request)
    }

    fn write(&self, call: Call, directory: PathBuf) -> PyResult<()> {
        call.run(|caller| {
            let directory =
                comparison::open_directory(&Job { output_directory: directory, ..Job::default() })
                    .map_err(of_comparison)?;
            match &self.0 {
                State::Computed(compared, sources) => {
                    directory.check(&[], sources.paths()).map_err(of_pipeline)?;
                    compared.write(&directory, &caller.control).map_err(of_comparison)
                }
                State::Restored(_, files) => files::write(files, &directory).map_err(of_pipeline),
            }
        })
    }
}
