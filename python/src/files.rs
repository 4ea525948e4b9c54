//! A result's files in memory, which are what a pickle holds. They outlast any change to the types behind them.

use std::path::{Path, PathBuf};

use asmodel_pipeline::{Error, Job, OutputDirectory};
use pyo3::PyResult;
use pyo3::exceptions::PyValueError;

/// Each file's name and contents, the record last.
pub type Files = Vec<(String, Vec<u8>)>;

/// The contents of the file called `name`, or nothing.
pub fn contents<'a>(files: &'a Files, name: &str) -> &'a [u8] {
    files.iter().find(|file| file.0 == name).map_or(&[], |file| &file.1)
}

/// The files that the record in `directory` lists.
pub fn read(directory: &Path) -> PyResult<Files> {
    let read_file = |name: String| std::fs::read(directory.join(&name)).map(|contents| (name, contents));
    let files =
        asmodel_pipeline::files_of_run(directory).into_iter().map(read_file).collect::<Result<Files, _>>()?;
    if files.is_empty() {
        return Err(PyValueError::new_err(format!(
            "{} lacks its {}",
            directory.display(),
            asmodel_pipeline::RECORD
        )));
    }
    Ok(files)
}

/// Replaces the earlier run in `directory` by `files`.
pub fn write(files: &Files, directory: &OutputDirectory) -> Result<(), Error> {
    let names: Vec<_> = files.iter().map(|file| file.0.clone()).collect();
    directory.check(&names, [])?;
    let temporary_files =
        files.iter().map(|(name, contents)| directory.write_file(name, |out| out.write_all(contents)));
    directory.publish(&temporary_files.collect::<Result<Vec<_>, _>>()?, &names)
}

/// The files that a result was read from, which writing it must not replace.
#[derive(Default)]
pub struct Sources(Vec<PathBuf>);

impl Sources {
    /// The working folder may have changed by the time of writing.
    pub fn new(job: &Job) -> Self {
        Self(job.paths().filter_map(|path| std::path::absolute(path).ok()).collect())
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(PathBuf::as_path)
    }
}
