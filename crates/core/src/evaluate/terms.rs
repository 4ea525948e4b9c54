//! The GO terms that a result refers to.

use std::collections::BTreeMap;
use std::f64::consts::LN_10;

use super::{Judged, MIN_SHARED};
use crate::result::{Clustering, Finding, Term};

/// The aspect of the terms that name complexes and other parts of the cell.
pub(super) const COMPONENT: &str = "cellular_component";
/// The terms that a description lists for each network's share of a cluster, beside its best cellular component.
/// The rest can still be searched.
const LISTED_TERMS: usize = 5;

/// The terms that are in the result so far.
#[derive(Default)]
pub(super) struct Terms<'a> {
    /// The result's number for each identifier.
    numbers: BTreeMap<&'a str, u32>,
    /// Whether each is a cellular component.
    pub is_component: Vec<bool>,
}

impl<'a> Terms<'a> {
    /// Enters the significant terms of `judged` in the descriptions of its clusters.
    pub fn enter(&mut self, result: &mut Clustering, judged: &Judged<'a>) {
        let Some(annotations) = &judged.curated.annotations else { return };
        for (set_index, &index) in judged.indices.iter().enumerate() {
            let mut lacks_component = true;
            let shared =
                judged.significant(set_index).iter().filter(|found| found.count as usize >= MIN_SHARED);
            for (rank, found) in shared.enumerate() {
                let term = self.number(annotations.term(found.term), result);
                let description = result.description_mut(judged.kind, index);
                description.terms.push(term);
                let is_best_component =
                    self.is_component[term as usize] && std::mem::take(&mut lacks_component);
                if rank < LISTED_TERMS || is_best_component {
                    let (count, log_q) = (found.count, (found.ln_q / LN_10) as f32);
                    description.findings.push(Finding { network: judged.network, term, count, log_q });
                }
            }
        }
    }

    /// The index of `term` in the result's terms, to which it is added if need be.
    pub fn number(&mut self, term: &'a asmodel_evaluation::Term, result: &mut Clustering) -> u32 {
        *self.numbers.entry(&term.id).or_insert_with(|| {
            result.terms.push(Term { id: term.id.clone(), name: term.name.clone() });
            self.is_component.push(term.aspect == COMPONENT);
            result.terms.len() as u32 - 1
        })
    }
}
