//! The inputs of `score` and `enrich`: any tool's clusters, their network, and what is known of its proteins.

mod universe;

use std::path::Path;

use asmodel_control::Control;
use asmodel_evaluation::Curated;
use asmodel_formats::network::ALL_TAXA;
use asmodel_graph::Joint;

use crate::curated::{self, Clusters};
use crate::{Error, Request, load_with};

/// Reads the one network of `inputs`, its clusters at `path`, and the files of `standards`.
///
/// With a reference and no network, the graph holds every protein of the clusters and of the reference.
pub fn load_clusters(
    path: &Path,
    inputs: &Request,
    standards: &curated::Request,
    control: &Control,
) -> Result<(Joint, Clusters, Curated), Error> {
    let mut reading = inputs.reading.clone();
    if inputs.networks.len() > 1
        || reading.network.taxids.contains(&ALL_TAXA)
        || reading.network.taxids.len() > 1
    {
        return Err(Error::Request(
            "clusters are evaluated in one network, so give at most one taxid".into(),
        ));
    }
    let joint = if inputs.networks.is_empty() && !standards.scoring.references.is_empty() {
        let joint = universe::build_universe(path, &standards.scoring.references, &mut reading);
        joint.map_err(|error| Error::from(error).with_formatter(reading.option_formatter))?
    } else {
        load_with(inputs, control)?.joint
    };
    let reading = &reading;
    let (clusters, curated) = rayon::join(
        || curated::read_clusters(path, &joint, 0, reading),
        || curated::load(&joint, standards, reading),
    );
    let min_size = if standards.scoring.references.is_empty() { 0 } else { standards.scoring.min_size.get() };
    let clusters = clusters.and_then(|clusters| clusters.check_size(path, min_size).map(|()| clusters));
    let clusters = clusters.map_err(|error| Error::from(error).with_formatter(reading.option_formatter))?;
    Ok((joint, clusters, curated?.swap_remove(0)))
}
