//! Choosing the clusters to write.

use std::collections::HashSet;

use asmodel_compare::Change;
use asmodel_core::{Cluster, Clustering, Kind};

use crate::figure::Overlay;

/// Which clusters to choose. With no criterion, the whole result is chosen.
#[derive(Clone, Debug, Default)]
pub struct Criteria {
    /// The identifiers of clusters, such as C3.
    pub identifiers: Vec<String>,
    /// The kind of cluster. Without one, a protein brings its complexes, or else its modules.
    pub kind: Option<Kind>,
    /// Keeps only the complexes that have at least this confidence, to the three decimals of the tables.
    pub min_confidence: Option<f64>,
}

/// The part of a result that is written.
#[derive(Clone, Debug)]
pub struct Selection<'a> {
    /// The whole result.
    pub result: &'a Clustering,
    /// The verdict on each of its complexes, if it is a comparison.
    pub changes: Option<&'a [Change]>,
    /// The clusters, each once.
    pub clusters: Vec<Cluster<'a>>,
    /// What figures show of the user's data.
    pub overlay: Overlay,
    pub(super) is_whole: bool,
}

/// No cluster meets the criteria.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the run has no {requested}; it has {available}")]
pub struct NoSuchCluster {
    requested: String,
    available: String,
}

impl<'a> Selection<'a> {
    /// The clusters with the identifiers of `criteria`, and those of its kind that hold any hit of `overlay`.
    pub fn new(
        result: &'a Clustering,
        changes: Option<&'a [Change]>,
        criteria: &Criteria,
        overlay: Overlay,
    ) -> Result<Self, NoSuchCluster> {
        let &Criteria { ref identifiers, kind, min_confidence } = criteria;
        let make_error = |requested: String| NoSuchCluster { requested, available: ranges(result) };
        let mut clusters = Vec::new();
        for id in identifiers.iter().map(|id| id.trim()) {
            let cluster = id.get(1..).and_then(|number| {
                let index = number.parse::<usize>().ok()?.checked_sub(1)?;
                let fits =
                    |&kind: &Kind| index < result.count(kind) && kind.id(index).eq_ignore_ascii_case(id);
                Kind::ALL.into_iter().find(fits).map(|kind| result.cluster(kind, index))
            });
            clusters.push(cluster.ok_or_else(|| make_error(format!("cluster {id:?}")))?);
        }
        if !overlay.hits.is_empty() {
            clusters.extend(holding(result, &overlay.hits, kind));
        } else if identifiers.is_empty() {
            clusters.extend(result.clusters().filter(|cluster| kind.is_none_or(|kind| kind == cluster.kind)));
        }
        if let Some(min_confidence) = min_confidence {
            let passes = |confidence: f64| (confidence * 1000.0).round() / 1000.0 >= min_confidence;
            clusters.retain(|cluster| {
                cluster.kind == Kind::Complex
                    && result.complexes[cluster.index].confidence.is_some_and(passes)
            });
        }
        let is_whole =
            identifiers.is_empty() && overlay.hits.is_empty() && kind.is_none() && min_confidence.is_none();
        if clusters.is_empty() && !is_whole {
            let threshold =
                min_confidence.map(|value| format!("such complex with a confidence of {value} or more"));
            return Err(make_error(threshold.unwrap_or("such cluster".into())));
        }
        let mut seen = HashSet::new();
        clusters.retain(|cluster| seen.insert((cluster.kind, cluster.index)));
        Ok(Self { result, changes, clusters, overlay, is_whole })
    }

    /// The clusters of a figure or a table. Those of a whole result are its complexes, or its modules if it has none.
    pub fn get_primary_clusters(&self) -> Vec<Cluster<'a>> {
        let kind = if self.result.complexes.is_empty() { Kind::Module } else { Kind::Complex };
        self.clusters.iter().copied().filter(|cluster| !self.is_whole || cluster.kind == kind).collect()
    }
}

/// The clusters of `kind` that hold any of `proteins`. Without a kind, their complexes, or else their modules.
fn holding<'a>(result: &'a Clustering, proteins: &[u32], kind: Option<Kind>) -> Vec<Cluster<'a>> {
    let mut is_sought = vec![false; result.joint.order()];
    proteins.iter().for_each(|&protein| is_sought[protein as usize] = true);
    let among = |kind, is_sought: &[bool]| -> Vec<Cluster<'a>> {
        let holds = |cluster: &Cluster| {
            cluster.members.iter().any(|&node| is_sought[result.representative(node) as usize])
        };
        result.of_kind(kind).filter(holds).collect()
    };
    let mut clusters = among(kind.unwrap_or(Kind::Complex), &is_sought);
    if kind.is_none() {
        clusters
            .iter()
            .flat_map(|complex| complex.members)
            .for_each(|&member| is_sought[member as usize] = false);
        clusters.extend(among(Kind::Module, &is_sought));
    }
    clusters
}

/// Such as "C1 to C48, M1 to M20".
fn ranges(result: &Clustering) -> String {
    let range = |kind: Kind| Some(format!("{} to {}", kind.id(0), result.of_kind(kind).next_back()?.id()));
    Kind::ALL.into_iter().filter_map(range).collect::<Vec<_>>().join(", ")
}
