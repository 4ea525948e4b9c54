//! One set of annotations for all networks of a species.

use std::sync::Arc;

use super::{AnnotationSummary, Annotations};
use crate::Species;

impl Annotations {
    /// Gives each protein of `species` the terms that any of `parts` gives it, and tests against all its proteins.
    pub(crate) fn pooled(parts: &[&Self], species: &Species) -> Option<Self> {
        let first = parts.first()?;
        let numbers_alike = |part: &&&Self| {
            Arc::ptr_eq(&part.ontology, &first.ontology) || part.ontology.terms == first.ontology.terms
        };
        let mut terms = vec![Vec::new(); species.representatives.len()];
        for part in parts.iter().filter(numbers_alike) {
            for (node, own) in part.nodes().zip(&part.direct) {
                terms[species.representatives[node] as usize].extend(own);
            }
        }
        let symbols = vec![String::new(); terms.len()];
        let summary = AnnotationSummary { proteins: species.proteins, ..first.summary.clone() };
        Some(Self::propagated(first.ontology.clone(), 0, terms, symbols, first.min_ic, summary))
    }
}
