//! Functions for poorly annotated proteins, from the complexes that they are in.

use std::collections::BTreeMap;
use std::f64::consts::LN_10;

use asmodel_evaluation::{Annotations, Finding};

use super::terms::{COMPONENT, Terms};
use super::{Judged, MIN_SHARED};
use crate::result::{Clustering, Prediction, Role};

/// What a protein does is told by a biological process or, in plain gene sets, by terms of no aspect.
const FUNCTIONS: [&str; 2] = ["biological_process", ""];

/// Predicts a function and a place for each core member that has no informative function of its own. A member of
/// several complexes takes each from the complex in which the term is most significant.
pub(super) fn enter<'a>(result: &mut Clustering, judged: &Judged<'a>, terms: &mut Terms<'a>) {
    let Some(annotations) = &judged.curated.annotations else { return };
    let mut best = BTreeMap::<(u32, usize), Prediction>::new();
    for (place, (&complex, members)) in judged.indices.iter().zip(&judged.members).enumerate() {
        let subunits = &result.complexes[complex].subunits;
        let is_core = |place: usize| subunits.get(place).is_none_or(|subunit| subunit.role == Role::Core);
        let core = members.iter().enumerate().filter(|&(place, _)| is_core(place)).map(|(_, member)| member);
        let poor: Vec<_> = core.filter(|&&member| !has_any(annotations, member, &FUNCTIONS)).collect();
        if poor.is_empty() {
            continue;
        }
        for (which, aspects) in [&FUNCTIONS[..], &[COMPONENT]].into_iter().enumerate() {
            let annotated = members.iter().filter(|&&member| has_any(annotations, member, aspects)).count();
            let is_of_most = |found: &&Finding| {
                let count = found.count as usize;
                aspects.contains(&&*annotations.term(found.term).aspect)
                    && count >= MIN_SHARED
                    && 2 * count > annotated
            };
            let Some(found) = judged.significant(place).iter().find(is_of_most) else { continue };
            let (count, annotated, log_q) = (found.count, annotated as u32, (found.ln_q / LN_10) as f32);
            for &&protein in
                poor.iter().filter(|&&&protein| !annotations.terms_of(protein).contains(&found.term))
            {
                if best.get(&(protein, which)).is_none_or(|earlier| log_q < earlier.log_q) {
                    let term = terms.number(annotations.term(found.term), result);
                    best.insert(
                        (protein, which),
                        Prediction { protein, complex, term, count, annotated, log_q },
                    );
                }
            }
        }
    }
    result.predictions.extend(best.into_values());
}

/// Whether `protein` has a term of one of `aspects` that is specific enough to be tested.
fn has_any(annotations: &Annotations, protein: u32, aspects: &[&str]) -> bool {
    annotations.terms_of(protein).iter().any(|&term| aspects.contains(&&*annotations.term(term).aspect))
}
