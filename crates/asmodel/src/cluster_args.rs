//! The arguments of `score` and `enrich` that name the clusters to evaluate.

use std::path::{Path, PathBuf};

use asmodel_evaluation::Curated;
use asmodel_graph::Joint;
use asmodel_inputs::curated::{self, Clusters};
use asmodel_inputs::{Request, Source};

use crate::input_args::ReadingArgs;
use crate::{logging, output};

#[derive(clap::Args)]
pub struct ClusterArgs {
    /// Clusters of any tool: one a line, GMT, or a table such as modules.tsv
    clusters: PathBuf,
    /// The network that was clustered; NAME=PATH says which of those in a modules.tsv it is
    #[arg(long, value_parser = Source::parser())]
    network: Option<Source>,
    #[command(flatten)]
    reading: ReadingArgs,
}

impl ClusterArgs {
    /// Reads the network, its clusters and the files of `standards`, none of which may be `output`.
    pub fn load(
        &self,
        standards: &curated::Request,
        output: Option<&Path>,
    ) -> anyhow::Result<(Joint, Clusters, Curated)> {
        let inputs = Request {
            networks: Vec::from_iter(self.network.clone()),
            reading: self.reading.reading(),
            ..Request::default()
        };
        output::guard(inputs.paths().chain(standards.paths()).chain([&*self.clusters]), output)?;
        Ok(asmodel_inputs::load_clusters(&self.clusters, &inputs, standards, &logging::control())?)
    }
}
