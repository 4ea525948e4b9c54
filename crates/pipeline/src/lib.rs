//! From files to an output folder: a whole `asmodel cluster` as one library call, and everything that it writes.
//!
//! [`run`] does whatever can fail cheaply before whatever is slow: it tries the output folder, reads and joins
//! every input, and only then calls the core. It reports through `tracing`, and changes the folder in one last step.
//! A front end that holds its data in memory makes a [`Run`] itself, and takes the [`tables`] from it.

pub mod cell;
mod cluster_tables;
pub mod comparison;
mod directory;
mod error;
pub mod export;
pub mod guard;
mod job;
mod listing;
mod outputs;
mod overview;
mod paragraph;
pub mod query;
mod record;
pub mod store;
mod table;
pub mod tables;
mod whole;
mod workbook;

pub use asmodel_core::{Clock, Control, Method, Resolution, Solve};
pub use asmodel_formats::atomic;

pub use directory::OutputDirectory;
pub use error::Error;
pub use job::{Job, TermSelection};
pub use listing::{RECORD, files_of_run};
pub use outputs::{CLUSTERS, REPORT};
pub use record::{CuratedFile, Evaluated, Outcome, Parameters, Record, SpeciesOutcome};
pub use store::open_run;
pub use table::{Column, Table, Values};
pub use whole::{Inputs, Run, log};

/// Does `job`, and returns what it wrote to `run.json`.
///
/// `warnings` gives those logged so far, for the record and the report. Only the caller's subscriber sees them.
pub fn run(job: &Job, warnings: impl FnOnce() -> Vec<String>) -> Result<Record, Error> {
    run_with(job, &Control::default(), warnings)
}

/// As [`run`], with progress and cancellation.
pub fn run_with(
    job: &Job,
    control: &Control,
    warnings: impl FnOnce() -> Vec<String>,
) -> Result<Record, Error> {
    let directory = OutputDirectory::open(&job.output_directory)?;
    let inputs = Inputs::read(job, Some(&job.output_directory), control)?;
    let annotated = inputs.config.curated.iter().map(|curated| curated.annotations.is_some());
    directory.check(&outputs::names(&inputs.loaded.joint, annotated), job.paths())?;
    let mut run = Run::new(inputs, job, control)?;
    run.clustering.warnings.iter().for_each(log);
    let logged = warnings();
    if !logged.is_empty() {
        run.record.warnings = logged;
    }
    run.write(&directory, control)
}
