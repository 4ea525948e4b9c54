//! What each side of a comparison looked for: the baits of its table, and the user's list of measured proteins.

use std::path::PathBuf;

use asmodel_compare::Coverage;
use asmodel_core::Clustering;
use asmodel_graph::Joint;
use asmodel_inputs::{Request, Source, SpeciesChoice, Summary};
use asmodel_query::Finder;
use asmodel_report::{counted, grouped};

use super::Error;
use crate::query::{QueryOptions, read_list};

/// The proteins that were looked for.
#[derive(Clone, Debug, PartialEq)]
pub struct Measured {
    /// The name of the side. Without one, the list is for both.
    pub side: Option<String>,
    /// The list.
    pub source: MeasuredSource,
}

/// A list of measured proteins.
#[derive(Clone, Debug, PartialEq)]
pub enum MeasuredSource {
    /// A file in any form that `query` reads.
    File(PathBuf),
    /// The names.
    Names(Vec<String>),
}

/// Makes `request` that of a comparison. One file with two conditions gives two networks, named after them.
pub fn prepare_request(request: &mut Request) {
    request.species = SpeciesChoice::Same;
    let conditions = &request.reading.network.conditions;
    if conditions.len() != 2 {
        return;
    } else if let [only] = &request.networks[..] {
        request.networks = vec![Source { name: None, ..only.clone() }; 2];
    }
    if request.networks.iter().all(|source| source.path == request.networks[0].path) {
        for (source, condition) in request.networks.iter_mut().zip(conditions) {
            source.name.get_or_insert_with(|| condition.clone());
        }
    }
}

pub(super) fn read_coverage(
    joint: &Joint,
    summary: &Summary,
    measured: &[Measured],
) -> Result<[Coverage; 2], Error> {
    let mut coverage = <[Coverage; 2]>::default();
    for (side, network) in coverage.iter_mut().zip(&summary.networks) {
        side.baits = (!network.baits.is_empty()).then(|| network.baits.clone());
    }
    if measured.is_empty() {
        return Ok(coverage);
    }
    let proteins = Clustering::empty(joint.clone());
    let (finder, networks) = (Finder::new(&proteins), || joint.networks().iter());
    for Measured { side, source } in measured {
        let is_chosen = |name: &str| side.as_ref().is_none_or(|side| side.eq_ignore_ascii_case(name));
        if !networks().any(|network| is_chosen(&network.name)) {
            let sides = Vec::from_iter(networks().map(|network| &*network.name)).join(" and ");
            return Err(Error::UnknownSide { given: side.clone().unwrap_or_default(), sides });
        }
        let names = match source {
            MeasuredSource::File(path) => read_list(path, &finder, &QueryOptions::for_background())?.names,
            MeasuredSource::Names(names) => names.clone(),
        };
        finder.resolve_some(&names).map_err(Error::Measured)?;
        for (coverage, _) in
            coverage.iter_mut().zip(networks()).filter(|(_, network)| is_chosen(&network.name))
        {
            coverage.measured.get_or_insert_default().extend_from_slice(&names);
        }
    }
    for (names, network) in
        coverage.iter().zip(networks()).filter_map(|(side, network)| Some((side.measured.as_ref()?, network)))
    {
        let own = Finder::new(&proteins).within(&network.name).map_err(Error::Measured)?;
        let unlisted_count = network.nodes.len().saturating_sub(own.resolve(names).proteins.len());
        if unlisted_count > 0 {
            tracing::warn!(
                "the measured proteins of {} lack {} of its {}; no loss of their interactions is tested there",
                network.name,
                grouped(unlisted_count),
                counted(network.nodes.len(), "protein")
            );
        }
    }
    Ok(coverage)
}
