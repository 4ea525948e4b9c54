//! Scores and GO enrichment of a result's clusters, and the descriptions that they earn by these.
//!
//! A module, and a network's view of the complexes, are judged among that network's proteins. A complex is judged
//! among all proteins of its species.

mod fit;
mod naming;
mod novelty;
mod predictions;
mod symbols;
mod terms;

use std::borrow::Cow;

use asmodel_control::{Cancelled, Control};
use asmodel_evaluation::{Curated, Enrichment, Match, Species};
use rayon::prelude::*;

use crate::result::{Clustering, Description, Evaluation, Kind, Known, Map, View};
use terms::Terms;

/// The largest q-value of a term that counts as enriched: the usual level of significance.
pub const MAX_Q: f64 = 0.05;
/// One protein in common, or with a rare term, says nothing of a cluster.
const MIN_SHARED: usize = 2;

/// Some clusters of one kind, beside what curators know of their proteins.
struct Judged<'a> {
    network: usize,
    kind: Kind,
    curated: &'a Curated,
    /// Each one's index among those of its kind.
    indices: Vec<usize>,
    members: Vec<Vec<u32>>,
    enrichment: Option<Enrichment>,
}

/// Scores the clusters of `result` against each network's `curated` knowledge, and enters their symbols, names and
/// descriptions, how complexes differ from the reference, and the functions that they predict.
pub fn evaluate(result: &mut Clustering, curated: &[Curated], control: &Control) -> Result<(), Cancelled> {
    symbols::enter(result, curated);
    let maps = if curated.is_empty() { Vec::new() } else { result.maps().maps };
    let pooled: Vec<_> = maps.par_iter().map(|map| pooled(result, map, curated)).collect();
    let judge = |network, kind, curated, shares| {
        control.check().map(|()| Judged::new(network, kind, curated, shares))
    };
    let of_network = |kind| {
        let each = curated.par_iter().enumerate();
        each.map(|(network, curated)| judge(network, kind, curated, result.views_of(network, kind)))
            .collect::<Result<Vec<_>, _>>()
    };
    let (views, modules) = (of_network(Kind::Complex)?, of_network(Kind::Module)?);
    let complexes = (maps.par_iter().zip(&pooled))
        .map(|(map, curated)| judge(map.networks[0], Kind::Complex, curated, complexes_of(result, map)))
        .collect::<Result<Vec<_>, _>>()?;

    let each_network = views.par_iter().zip(&modules).flat_map_iter(|(view, modules)| [view, modules]);
    result.evaluations = each_network.map(Judged::evaluation).collect();
    let mut terms = Terms::default();
    for judged in complexes.iter().chain(&modules) {
        control.check()?;
        judged.enter_matches(result);
        terms.enter(result, judged);
    }
    let mut complex_names = vec![None; result.complexes.len()];
    for judged in &complexes {
        novelty::enter(result, judged);
        naming::choose_complex_names(result, judged, &mut complex_names);
        predictions::enter(result, judged, &mut terms);
    }
    result.predictions.sort_by(|a, b| a.log_q.total_cmp(&b.log_q));
    gather_evidence(result);
    naming::assign_names(result, &complex_names, &terms.is_component);
    control.check()
}

/// What is known of the species of `map`.
fn pooled<'a>(result: &Clustering, map: &Map, curated: &'a [Curated]) -> Cow<'a, Curated> {
    let species =
        Species { representatives: result.identities.representatives(), proteins: map.proteins.len() };
    match map.networks.iter().map(|&network| &curated[network]).collect::<Vec<_>>()[..] {
        [only] => Cow::Borrowed(only),
        ref several => Cow::Owned(Curated::pooled(several, &species)),
    }
}

fn complexes_of(result: &Clustering, map: &Map) -> Vec<View> {
    let own = result.complexes.iter().enumerate().filter(|(_, one)| map.networks.contains(&one.networks[0]));
    own.map(|(cluster, complex)| View { cluster, members: complex.members.clone() }).collect()
}

impl<'a> Judged<'a> {
    fn new(network: usize, kind: Kind, curated: &'a Curated, shares: Vec<View>) -> Self {
        let (indices, members): (_, Vec<_>) =
            shares.into_iter().map(|share| (share.cluster, share.members)).unzip();
        let enrichment = curated.annotations.as_ref().map(|annotations| annotations.enrich(&members));
        Self { network, kind, curated, indices, members, enrichment }
    }

    /// The significant terms of the cluster at `place`, best first.
    fn significant(&self, place: usize) -> &[asmodel_evaluation::Finding] {
        self.enrichment.as_ref().map_or(&[], |enrichment| enrichment.best(place, MAX_Q, usize::MAX))
    }

    /// The term that fits the cluster at `index` best, if any fits.
    fn find_best_fit(&self, index: usize) -> Option<fit::TermFit> {
        fit::find_best_fit(self.curated.annotations.as_ref()?, self.significant(index), &self.members[index])
    }

    fn evaluation(&self) -> Evaluation {
        let Self { network, kind, curated, indices, members, enrichment } = self;
        let explain = |place: usize| match &curated.annotations {
            Some(annotations) => {
                annotations.explain(indices[place], &members[place], self.significant(place))
            }
            None => Vec::new(),
        };
        Evaluation {
            network: *network,
            kind: *kind,
            score: curated.reference.as_ref().map(|reference| reference.score(members)),
            enrichment: enrichment.as_ref().map(|enrichment| enrichment.summary.clone()),
            terms: (0..members.len()).into_par_iter().flat_map_iter(explain).collect(),
        }
    }

    fn enter_matches(&self, result: &mut Clustering) {
        let Some(reference) = &self.curated.reference else { return };
        for (&index, best) in self.indices.iter().zip(reference.best_matches(&self.members)) {
            if let Some(Match { name, number, affinity, shared: shared @ MIN_SHARED.., size }) = best {
                let (network, name) = (self.network, name.unwrap_or_default());
                let known = Known { network, name, number, affinity, shared, size };
                result.description_mut(self.kind, index).known.push(known);
            }
        }
    }
}

/// Gives each conserved set the evidence of its complexes, and puts every cluster's best evidence first.
fn gather_evidence(result: &mut Clustering) {
    for set in &mut result.conserved {
        for side in &set.sides {
            let Description { known, findings, terms, .. } = &result.complexes[side.complex].description;
            set.description.known.extend_from_slice(known);
            set.description.findings.extend_from_slice(findings);
            set.description.terms.extend(terms);
        }
    }
    for kind in Kind::ALL {
        for index in 0..result.count(kind) {
            let description = result.description_mut(kind, index);
            description.known.sort_by(|a, b| b.affinity.total_cmp(&a.affinity));
            description.findings.sort_by(|a, b| a.log_q.total_cmp(&b.log_q));
            description.terms.sort_unstable();
            description.terms.dedup();
        }
    }
}
