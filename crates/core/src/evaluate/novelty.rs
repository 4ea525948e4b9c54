//! What is new in a complex, by the reference and by the complexes of GO.

use asmodel_evaluation::{Difference, Reference, Score, Term};

use super::Judged;
use crate::result::{Clustering, Novelty, Status};

/// Scores the whole list of one species' complexes, and says of each how it differs from the reference.
pub(super) fn enter(result: &mut Clustering, judged: &Judged) {
    let Some(reference) = &judged.curated.reference else { return };
    let matches_by_cluster = reference.list_matches(&judged.members);
    result.scores.push((judged.network, Score { matches_by_cluster, ..reference.score(&judged.members) }));
    for (index, (&complex, members)) in judged.indices.iter().zip(&judged.members).enumerate() {
        let mut novelty = compare_with_reference(reference, members);
        // A reference has only some of the textbook's complexes, and GO has others.
        if let (Status::Novel, Some(annotations), Some(fit)) =
            (novelty.status, &judged.curated.annotations, judged.find_best_fit(index))
            && annotations.is_complex(fit.term)
        {
            let has_term = |node: &u32| annotations.terms_of(*node).contains(&fit.term);
            let others = annotations
                .nodes()
                .map(|node| node as u32)
                .filter(|node| members.binary_search(node).is_err());
            novelty.added = members.iter().copied().filter(|member| !has_term(member)).collect();
            novelty.missing = others.filter(has_term).collect();
            novelty.uncurated.retain(|member| !has_term(member));
            novelty.status = if novelty.added.is_empty() { Status::Known } else { Status::Extended };
            let Term { id, name, .. } = annotations.term(fit.term);
            novelty.reference = format!("{name} ({id})");
        }
        result.complexes[complex].novelty = Some(novelty);
    }
}

fn compare_with_reference(reference: &Reference, members: &[u32]) -> Novelty {
    let uncurated = members.iter().copied().filter(|&member| !reference.lists(member)).collect();
    let Some(Difference { complex, added, missing }) = reference.difference(members) else {
        let (reference, added, missing) = Default::default();
        return Novelty { status: Status::Novel, reference, uncurated, added, missing };
    };
    let name = complex.name.filter(|name| !name.is_empty());
    Novelty {
        status: if added.is_empty() { Status::Known } else { Status::Extended },
        reference: name.unwrap_or_else(|| format!("#{}", complex.number)),
        uncurated,
        added,
        missing,
    }
}
