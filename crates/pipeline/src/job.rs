//! The options of a run.

use std::path::{Path, PathBuf};

use asmodel_core::Config;
use asmodel_evaluation::{Enrichment, Finding};
use asmodel_options::{Count, Fraction};

/// The inputs and options of one run.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
#[group(skip)]
pub struct Job {
    /// The networks, proteomes and similarities.
    #[command(flatten)]
    pub inputs: asmodel_inputs::Request,
    /// How modules and complexes are found. Its `curated` is replaced by the contents of [`Self::standards`].
    #[command(flatten)]
    pub config: Config,
    /// The files of reference complexes and GO annotations, if any.
    #[command(flatten)]
    pub standards: asmodel_inputs::curated::Request,
    /// The directory for the results and for the tables of a DIAMOND search. It is created if it is missing.
    #[arg(skip)]
    pub output_directory: PathBuf,
}

impl Job {
    /// Every file that it reads.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.inputs.paths().chain(self.standards.paths())
    }
}

/// The rows that `enrich` writes.
#[derive(Clone, Copy, Debug, clap::Args)]
#[command(about = None, long_about = None)]
#[group(skip)]
pub struct TermSelection {
    /// Write only rows with at most this q-value
    #[arg(long, value_name = "Q", default_value = "1")]
    pub max_q: Fraction,
    /// Write only each cluster's N best terms
    #[arg(long, value_name = "N")]
    pub top: Option<Count>,
}

impl TermSelection {
    /// The selected terms of the cluster at `index`, best first.
    pub fn select(self, enrichment: &Enrichment, index: usize) -> &[Finding] {
        enrichment.best(index, self.max_q.get(), self.top.map_or(usize::MAX, Count::get))
    }
}
