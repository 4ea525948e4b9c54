//! Tests the homology to each source against independent evidence, before any complex is transferred.

use super::Origin;
use crate::evidence::agreement::EdgeOverlap;
use crate::evidence::interologs::OrthologMap;
use crate::graph::{Graph, iter_pairs, merge_duplicates};
use crate::options::Options;
use crate::parameters::Parameters;
use crate::result::SourceStatus;

/// The status of each source, which has one of `maps` and one of `origins`. The target has `order` proteins.
///
/// The target's own interactions decide, if they are enough for a test. Otherwise the other sources do: independent
/// errors of homology do not project the same pairs of proteins into one complex.
pub fn validate_sources(
    maps: &[&OrthologMap],
    origins: &[Origin],
    order: usize,
    parameters: &Parameters,
) -> Vec<SourceStatus> {
    let own_results: Vec<Option<bool>> =
        maps.iter().map(|map| map.overlap.test_agreement(parameters)).collect();
    let build_graph = |origin: &Origin| {
        let mut rows = vec![Vec::new(); order];
        let listed = origin.projections.iter().filter(|x| x.original.score >= Options::DEFAULT_MIN_SCORE);
        for (u, v) in listed.flat_map(|projection| iter_pairs(&projection.members)) {
            rows[u as usize].push((v, 1.0));
            rows[v as usize].push((u, 1.0));
        }
        Graph::from_rows(rows.into_iter().map(|row| merge_duplicates(row, f32::max)).collect())
    };
    let graphs: Vec<Graph> =
        origins.iter().filter(|_| own_results.contains(&None)).map(build_graph).collect();
    let validate_source = |source: usize| {
        let test_against = |other: usize| {
            let list_edges = |node: u32| graphs[source].row(node).iter().copied();
            EdgeOverlap::count(&graphs[other], list_edges).test_agreement(parameters)
        };
        let others = (0..maps.len()).filter(|&other| other != source && own_results[other] != Some(false));
        match own_results[source].or_else(|| others.filter_map(test_against).max()) {
            Some(true) => SourceStatus::Confirmed,
            Some(false) => SourceStatus::Contradicted,
            None => SourceStatus::Untested,
        }
    };
    (0..maps.len()).map(validate_source).collect()
}
