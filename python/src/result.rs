//! The work of `cluster`, and of its result's methods.

use std::borrow::Cow;
use std::path::PathBuf;

use asmodel_pipeline::{CLUSTERS, Inputs, OutputDirectory, RECORD, Run, store, tables};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;

use crate::call::Call;
use crate::errors::{of_pipeline, of_value};
use crate::files::{self, Files, Sources};
use crate::keywords::{Keywords, Networks};
use crate::lists::{self, ExportRequest, Genes};
use crate::tables::Columns;

/// A finished clustering.
#[pyclass(frozen, module = "asmodel._native")]
pub struct Clustering(State);

enum State {
    Computed(Box<Run>, Sources),
    /// From a pickle or a folder.
    Restored(Box<asmodel_core::Clustering>, Files),
}

impl Clustering {
    fn result(&self) -> &asmodel_core::Clustering {
        match &self.0 {
            State::Computed(run, _) => &run.clustering,
            State::Restored(result, _) => result,
        }
    }
}

#[pymethods]
impl Clustering {
    #[new]
    fn new(call: Call, networks: Networks, keywords: Keywords) -> PyResult<Self> {
        let job = keywords.job(networks)?;
        call.run(|caller| {
            let inputs = Inputs::read(&job, job.inputs.search_directory.as_deref(), &caller.control);
            let mut run =
                inputs.and_then(|inputs| Run::new(inputs, &job, &caller.control)).map_err(of_pipeline)?;
            run.clustering.warnings.iter().for_each(asmodel_pipeline::log);
            run.record.warnings = caller.warnings();
            Ok(Self(State::Computed(run.into(), Sources::new(&job))))
        })
    }

    #[staticmethod]
    fn from_files(call: Call, files: Files) -> PyResult<Self> {
        let result = call.run(|_| store::read(files::contents(&files, CLUSTERS)).map_err(of_value))?;
        Ok(Self(State::Restored(result.into(), files)))
    }

    #[staticmethod]
    fn from_directory(call: Call, directory: PathBuf) -> PyResult<Self> {
        call.run(|_| {
            let result = store::open_run(&directory).map_err(of_value)?;
            Ok(Self(State::Restored(result.into(), files::read(&directory)?)))
        })
    }

    fn files(&self, call: Call) -> PyResult<Files> {
        match &self.0 {
            State::Computed(run, _) => call.run(|caller| run.render(&caller.control).map_err(of_pipeline)),
            State::Restored(_, files) => Ok(files.clone()),
        }
    }

    fn record(&self) -> PyResult<Cow<'_, [u8]>> {
        Ok(match &self.0 {
            State::Computed(run, _) => serde_json::to_vec(&run.record).map_err(of_value)?.into(),
            State::Restored(_, files) => files::contents(files, RECORD).into(),
        })
    }

    fn table(&self, call: Call, name: &str) -> PyResult<Columns> {
        let table = match name {
            "complexes" => tables::complexes,
            "members" => tables::members,
            "modules" => tables::modules,
            "conserved" => tables::conserved,
            "conservation" => tables::conservation,
            "interactions" => asmodel_pipeline::export::build_interaction_table,
            "predictions" => tables::predictions,
            _ => return Err(PyKeyError::new_err(name.to_owned())),
        };
        call.run(|_| Ok(table(self.result()).into()))
    }

    fn query(
        &self,
        call: Call,
        keywords: Keywords,
        genes: Genes,
        background: Option<Genes>,
    ) -> PyResult<Columns> {
        lists::run_query(self.result(), call, keywords, genes, background)
    }

    fn dot_plot(&self, call: Call, keywords: Keywords, table: Genes) -> PyResult<Vec<u8>> {
        lists::draw_dot_plot(self.result(), call, keywords, table)
    }

    fn export(&self, call: Call, keywords: Keywords, request: ExportRequest) -> PyResult<Vec<u8>> {
        lists::run_export(self.result(), None, call, keywords, request)
    }

    fn write(&self, call: Call, directory: PathBuf) -> PyResult<()> {
        call.run(|caller| {
            let write = |directory: OutputDirectory| match &self.0 {
                State::Computed(run, sources) => {
                    directory.check(&run.file_names(), sources.paths())?;
                    run.write(&directory, &caller.control).map(drop)
                }
                State::Restored(_, files) => files::write(files, &directory),
            };
            OutputDirectory::open(&directory).and_then(write).map_err(of_pipeline)
        })
    }
}
