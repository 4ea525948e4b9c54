//! Reading references, annotations and any tool's clusters, and joining them to each network's proteins.
//!
//! The join is where things go wrong, so call [`load`] before any long computation.

mod annotations;
mod clusters;
mod genes;
mod join;
mod reference;
mod request;

use asmodel_evaluation::{Curated, distinct};
use asmodel_graph::Joint;
use asmodel_graph::spelling::is_species_specific;

use crate::error::Error;
use crate::request::Reading;

pub use clusters::{Clusters, read_clusters};
pub use request::{EnrichmentOptions, Request, ScoringOptions};

/// Reads the requested files, and returns what they say of each network. A file that fits no network is an error.
///
/// `reading` may hold references and annotations in memory.
pub fn load(joint: &Joint, request: &Request, reading: &Reading) -> Result<Vec<Curated>, Error> {
    if request.scoring.references.is_empty() && request.enrichment.annotations.is_empty() {
        return Ok(vec![Curated::default(); joint.networks().len()]);
    }
    let with_formatter = |error| Error::File(error).with_formatter(reading.option_formatter);
    let mut networks = join::networks(joint);
    let annotations = annotations::load(&networks, request, reading).map_err(with_formatter)?;
    // A reference has current symbols, which the annotations know for a network's outdated ones.
    for (network, annotations) in networks.iter_mut().zip(&annotations) {
        for (index, protein) in
            (0..).zip(network.proteins).filter(|(_, protein)| !is_species_specific(&protein.name))
        {
            let symbol = annotations.as_ref().and_then(|annotations| annotations.symbol(network.node(index)));
            symbol
                .into_iter()
                .filter(|&symbol| symbol != protein.name)
                .for_each(|symbol| network.lookup.add_synonym(symbol, index));
        }
    }
    let references = reference::load(&networks, request, reading).map_err(with_formatter)?;
    Ok(references
        .into_iter()
        .zip(annotations)
        .map(|(reference, annotations)| Curated { reference, annotations })
        .collect())
}
