//! The allowed overlaps between complexes: small, or as a subcomplex and its parent.

use crate::candidates::Candidate;
use crate::parameters::Parameters;
use crate::{MIN_MEMBERS, count_pairs};

/// The largest overlap score |A ∩ B|² / (|A| |B|) of two complexes (Wang & Qian 2014, equation 13).
const MAX_OVERLAP_SCORE: f64 = 0.5;
/// Two complexes are distinct if they share at most this fraction of the smaller one.
const MAX_DISTINCT_FRACTION: f64 = 0.67;
/// A complex is a subcomplex of a larger one that contains this fraction of it.
const MIN_CONTAINED_FRACTION: f64 = 0.8;
/// A ratio of densities above this is not a rounding error.
const MIN_DENSITY_RATIO: f32 = 1.001;

/// The sizes of two sets and of their intersection.
#[derive(Clone, Copy)]
pub struct Overlap {
    pub size: usize,
    pub other_size: usize,
    pub shared: usize,
}

impl Overlap {
    pub fn score(self) -> f64 {
        self.shared.pow(2) as f64 / (self.size * self.other_size) as f64
    }

    /// The score among the `comparable_sizes` members that the other set could have contained. Two shared members, such as
    /// actin and an actin-related protein, are significant only in small sets, and get the plain score.
    pub fn score_among(self, comparable_sizes: [usize; 2]) -> f64 {
        let [size, other_size] = comparable_sizes.map(|size| size.max(self.shared));
        if self.shared < MIN_MEMBERS { self } else { Self { size, other_size, ..self } }.score()
    }

    pub fn exceeds_max_score(self) -> bool {
        self.score() > MAX_OVERLAP_SCORE
    }

    /// Whether the two are neither distinct, nor a subcomplex and its parent.
    pub fn is_near_duplicate(self) -> bool {
        let fraction = self.shared as f64 / self.size.min(self.other_size) as f64;
        self.exceeds_max_score() || MAX_DISTINCT_FRACTION < fraction && fraction < MIN_CONTAINED_FRACTION
    }

    /// Whether the first set is a subcomplex of the other.
    pub fn is_subcomplex(self) -> bool {
        self.size < self.other_size && self.shared as f64 >= MIN_CONTAINED_FRACTION * self.size as f64
    }
}

/// An inverted index of a list of sets, which finds those that intersect a query.
pub struct SetIndex {
    /// The sets that contain each node.
    postings: Vec<Vec<u32>>,
    sizes: Vec<usize>,
    /// Scratch space for the intersection size of each set; zero between calls.
    shared: Vec<usize>,
}

impl SetIndex {
    pub fn new(order: usize) -> Self {
        Self { postings: vec![Vec::new(); order], sizes: Vec::new(), shared: Vec::new() }
    }

    pub fn push(&mut self, members: &[u32]) {
        members.iter().for_each(|&node| self.postings[node as usize].push(self.sizes.len() as u32));
        self.sizes.push(members.len());
        self.shared.push(0);
    }

    /// The index of each set that intersects `members`, with the overlap.
    pub fn find_overlaps(&mut self, members: &[u32]) -> Vec<(usize, Overlap)> {
        let mut sets = Vec::new();
        for &set in members.iter().flat_map(|&node| &self.postings[node as usize]) {
            sets.extend((self.shared[set as usize] == 0).then_some(set as usize));
            self.shared[set as usize] += 1;
        }
        let take_overlap = |set: usize| {
            let shared = std::mem::take(&mut self.shared[set]);
            (set, Overlap { size: members.len(), other_size: self.sizes[set], shared })
        };
        sets.into_iter().map(take_overlap).collect()
    }

    /// Adds `members` unless `is_conflict` holds for a set of the list. Returns whether it was added.
    pub fn try_push(&mut self, members: &[u32], is_conflict: impl Fn(usize, Overlap) -> bool) -> bool {
        let is_added =
            !self.find_overlaps(members).into_iter().any(|(set, overlap)| is_conflict(set, overlap));
        if is_added {
            self.push(members);
        }
        is_added
    }
}

/// Removes from `ranked` each entry that duplicates a better one, or is a subcomplex of one without being denser.
/// `get_candidate` returns an entry's candidate and the logarithm of the value by which it is ranked.
pub fn remove_redundant<T>(
    ranked: &mut Vec<T>,
    order: usize,
    parameters: &Parameters,
    get_candidate: impl Fn(&T) -> (&Candidate, f32),
) {
    let (mut index, mut kept) = (SetIndex::new(order), Vec::<[f32; 3]>::new());
    ranked.retain(|entry| {
        let (set, log_score) = get_candidate(entry);
        let (affinity, density) =
            (set.mean_affinity(), set.internal_evidence / count_pairs(set.members.len()));
        let is_denser_than = |[parent_affinity, parent_density, parent_log_score]: [f32; 3]| {
            affinity > parameters.subcomplex_affinity_ratio * parent_affinity
                && density > MIN_DENSITY_RATIO * parent_density
                && log_score > parent_log_score - parameters.subcomplex_log_score_range
        };
        let is_added = index.try_push(&set.members, |better, overlap| {
            overlap.exceeds_max_score() || overlap.is_subcomplex() && !is_denser_than(kept[better])
        });
        kept.extend(is_added.then_some([affinity, density, log_score]));
        is_added
    });
}

/// For each of `sets`, the index of the smallest set of which it is a subcomplex and for which
/// `is_connected(child, parent)` holds.
pub fn find_parents(
    sets: &[&[u32]],
    order: usize,
    is_connected: impl Fn(usize, usize) -> bool,
) -> Vec<Option<usize>> {
    let mut index = SetIndex::new(order);
    sets.iter().for_each(|members| index.push(members));
    let find_parent = |(child, members): (usize, &&[u32])| {
        let supersets = index
            .find_overlaps(members)
            .into_iter()
            .filter(|&(set, overlap)| overlap.is_subcomplex() && is_connected(child, set));
        supersets.min_by_key(|&(set, overlap)| (overlap.other_size, set)).map(|parent| parent.0)
    };
    sets.iter().enumerate().map(find_parent).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overlap_score_of_one_half_is_allowed_and_more_is_not() {
        let overlap = |other_size| Overlap { size: 3, other_size, shared: 3 };
        assert!(overlap(5).exceeds_max_score() && !overlap(6).exceeds_max_score());
    }

    #[test]
    fn the_parent_is_the_smallest_superset() {
        let sets = [0..40, 0..14, 20..40, 0..5, 12..16].map(Vec::from_iter);
        let sets: Vec<&[u32]> = sets.iter().map(Vec::as_slice).collect();
        assert_eq!(find_parents(&sets, 40, |_, _| true), [None, Some(0), Some(0), Some(1), Some(0)]);
    }
}
