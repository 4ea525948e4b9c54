//! Weighting a pair by the independent studies that report it.

use rayon::prelude::*;

/// A partner among this many counts about 0.7 of a sole partner. Chosen on yeast's iRefIndex and purifications,
/// where the complexes found are much the same from 20 to 200.
const HALVING_PARTNERS: f64 = 50.0;
/// Weights are multiples of the inverse of this, so their sums are exact and do not depend on the order of rows.
const STEPS: f64 = 1024.0;

/// A study, which is a publication or a purification, and two proteins that it pairs.
pub(super) type Observation = (u32, u32, u32);
/// Two proteins and a weight.
pub(super) type Edge = (u32, u32, f64);

/// What each of a protein's `partners` in one study counts for: 1 if it is alone, 0.96 of five, 0.38 of 300.
pub(super) fn specificity(partners: u32) -> f64 {
    (HALVING_PARTNERS / (HALVING_PARTNERS - 1.0 + f64::from(partners))).sqrt()
}

/// The nearest weight that sums exactly.
pub(super) fn rounded(weight: f64) -> f64 {
    (weight * STEPS).round().max(1.0) / STEPS
}

/// Each pair that `citations` state among `order` proteins, once for each of its publications.
///
/// Files disagree on which end was the bait, so the one with more partners in the publication is taken for it.
pub(super) fn by_publication(mut citations: Vec<Observation>, order: usize) -> Vec<Edge> {
    // Rows mostly come publication by publication, which is the order in which those are numbered.
    citations.par_sort_by_key(|citation| citation.0);
    citations
        .par_chunk_by_mut(|a, b| a.0 == b.0)
        .for_each(|own| own.sort_unstable_by_key(|&(_, u, v)| pair_key(u, v)));
    citations.dedup();
    let (mut partners, mut edges) = (vec![0; order], Vec::with_capacity(citations.len()));
    for own in citations.chunk_by(|a, b| a.0 == b.0) {
        let ends = || own.iter().flat_map(|&(_, u, v)| [u as usize, v as usize]);
        ends().for_each(|end| partners[end] += 1);
        let weight =
            |u: u32, v: u32| rounded(specificity(u32::max(partners[u as usize], partners[v as usize])));
        edges.extend(own.iter().map(|&(_, u, v)| (u, v, weight(u, v))));
        ends().for_each(|end| partners[end] = 0);
    }
    edges
}

/// One number that sorts as the pair does.
pub(super) fn pair_key(u: u32, v: u32) -> u64 {
    u64::from(u) << u32::BITS | u64::from(v)
}
