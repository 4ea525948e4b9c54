//! The term that describes a complex: most members have it, and few other proteins do.
//!
//! The most significant term is often a larger assembly or a compartment, such as the 48S preinitiation complex for
//! eIF3. So terms are ranked as reference complexes are, by affinity: count² / (members × proteins with the term).

use asmodel_evaluation::{Annotations, Finding, MATCH_AFFINITY};

use super::MIN_SHARED;

/// A term that denotes a complex must cover this fraction of the members, or it names only a subcomplex.
const MIN_COVERAGE: f64 = 0.4;
/// With this coverage, a complex that is too small to match such a term is a part of it.
const MIN_PART_COVERAGE: f64 = 0.85;
/// A process, function or compartment says less of a complex, so it must fit this many times as well.
const OTHER_TERM_FACTOR: f64 = 2.0;

/// Fits within this fraction of the best are ties: the terms have nearly the same proteins.
const TIE_FRACTION: f64 = 0.95;

/// A term, and how well it fits a complex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TermFit {
    /// The term, for [`Annotations::term`].
    pub term: u32,
    /// The affinity, divided by [`OTHER_TERM_FACTOR`] unless the term denotes a complex.
    pub weight: f64,
    /// Whether the complex is only a small part of what the term denotes.
    pub is_part: bool,
}

/// The best fit among the significant `findings` of a complex of these `members`, if any is good enough for a name.
pub(super) fn find_best_fit(
    annotations: &Annotations,
    findings: &[Finding],
    members: &[u32],
) -> Option<TermFit> {
    let to_fit = |&Finding { term, count, .. }: &Finding| {
        let coverage = f64::from(count) / members.len() as f64;
        let affinity = coverage * f64::from(count) / annotations.count_proteins(term) as f64;
        // A user's own gene sets have no aspect, and are taken to be what the user wants complexes called.
        let is_complex = annotations.is_complex(term) || annotations.term(term).aspect.is_empty();
        let weight = if is_complex { affinity } else { affinity / OTHER_TERM_FACTOR };
        let is_match = weight > MATCH_AFFINITY && coverage >= MIN_COVERAGE;
        let is_part = !is_match && is_complex && coverage >= MIN_PART_COVERAGE;
        (count as usize >= MIN_SHARED && (is_match || is_part)).then_some(TermFit { term, weight, is_part })
    };
    let fits: Vec<_> = findings.iter().filter_map(to_fit).collect();
    let best_weight = fits.iter().map(|fit| fit.weight).fold(0.0, f64::max);
    // Among ties, the term with most annotations is the one that curators know the proteins by. Then comes the
    // better fit, and then the first, which is the deeper term.
    let ties = fits.into_iter().rev().filter(|fit| fit.weight >= TIE_FRACTION * best_weight);
    ties.max_by_key(|fit| (annotations.count_annotations(fit.term, members), fit.weight.to_bits()))
}
