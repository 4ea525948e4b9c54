//! From purifications to weighted pairs: each bait with its preys, and preys that come down together.
//!
//! Pairing all preys of a bait would make a clique, and so a complex, of any random pull-down. Two preys are paired
//! only if different baits bring them down together more often than their frequencies explain.

use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::HashMap;
use rayon::prelude::*;

use super::evidence::{Edge, Observation, rounded, specificity};

/// The share of the pairs of preys that may be paired by chance (Benjamini & Hochberg 1995).
const FALSE_DISCOVERY_RATE: f64 = 0.01;
/// Two preys must share this part of the baits that bring down either. Below it, the pairs that pass the test in
/// yeast's screens mostly join neighbouring complexes, such as the ribosome and its assembly factors.
const MIN_OVERLAP: f64 = 0.3;
/// A bait with more recurring preys is too unspecific to pair them, and the work would grow with their square.
/// The most crowded bait of a BioID screen of 140 has 394 preys.
const MAX_PAIRED_PREYS: usize = 1000;

/// A group of baits, a prey, and the best weight of the purifications that have both.
type Capture = (u32, u32, f64);

/// Observations of `(purification, bait, prey)` among some proteins.
pub(super) struct Purifications {
    /// Each prey of each purification, as a bait, a prey and a weight.
    pub spokes: Vec<Edge>,
    /// Each bait's preys, ascending. Repeats of a bait are one, since they show nothing new about two preys.
    captures: Vec<Capture>,
    /// For each protein, the number of baits that bring it down.
    baits: Vec<u32>,
}

impl Purifications {
    /// `bait_groups` maps each purification to its group of baits.
    ///
    /// A prey counts for less in a crowded purification, and if it comes down with many baits.
    pub fn new(mut observations: Vec<Observation>, bait_groups: &HashMap<u32, u32>, order: usize) -> Self {
        observations.par_sort_unstable();
        observations.dedup();
        let weigh = |own: &[Observation]| {
            let weight = specificity(own.len() as u32);
            Vec::from_iter(own.iter().map(|&(_, bait, prey)| (bait, prey, weight)))
        };
        let mut spokes: Vec<Edge> =
            observations.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).flat_map(weigh).collect();
        let regroup =
            |(observation, spoke): (&Observation, &Edge)| (bait_groups[&observation.0], spoke.1, spoke.2);
        let mut captures: Vec<Capture> = observations.iter().zip(&spokes).map(regroup).collect();
        captures.par_sort_unstable_by(|a, b| (a.0, a.1).cmp(&(b.0, b.1)).then(b.2.total_cmp(&a.2)));
        captures.dedup_by_key(|capture| (capture.0, capture.1));
        let mut baits = vec![0; order];
        captures.iter().for_each(|capture| baits[capture.1 as usize] += 1);
        for (_, prey, weight) in spokes.iter_mut().chain(&mut captures) {
            *weight = rounded(*weight * specificity(baits[*prey as usize]));
        }
        Self { spokes, captures, baits }
    }

    /// The pairs of preys that come down together beyond chance, unless there are over `limit` candidates.
    pub fn find_prey_pairs(&self, limit: usize) -> Option<Vec<Edge>> {
        let mut lists: Vec<Vec<(f64, &[Capture])>> = vec![Vec::new(); self.baits.len()];
        // For each prey, how many preys its baits have in all.
        let mut total_prey_counts = vec![0; self.baits.len()];
        for own in self.captures.chunk_by(|a, b| a.0 == b.0) {
            let is_paired =
                own.iter().filter(|capture| self.baits[capture.1 as usize] > 1).count() <= MAX_PAIRED_PREYS;
            for (index, &(_, prey, weight)) in
                own.iter().enumerate().filter(|(_, capture)| self.baits[capture.1 as usize] > 1)
            {
                total_prey_counts[prey as usize] += own.len();
                lists[prey as usize].extend(is_paired.then(|| (weight, &own[index + 1..])));
            }
        }
        // If baits drew their preys by frequency, this is how likely `other` is to be with `count` of `prey`'s baits.
        let p_value = |prey: usize, other: usize, count: u32| {
            let draws = total_prey_counts[prey] as f64 / f64::from(self.baits[prey]);
            binomial_tail(
                count,
                self.baits[prey],
                draws * f64::from(self.baits[other]) / self.captures.len() as f64,
            )
        };
        let candidate_count = AtomicUsize::new(0);
        let scratch = || (vec![(0, 0.0); self.baits.len()], Vec::new());
        let test = |(shared, touched): &mut (Vec<(u32, f64)>, Vec<u32>),
                    (prey, lists): (usize, &Vec<(f64, &[Capture])>)| {
            for &(own_weight, later) in
                lists.iter().filter(|_| candidate_count.load(Ordering::Relaxed) <= limit)
            {
                for &(_, other, weight) in later {
                    let (count, sum) = &mut shared[other as usize];
                    touched.extend((*count == 0).then_some(other));
                    (*count, *sum) = (*count + 1, *sum + own_weight.min(weight));
                }
            }
            let candidate = |other: u32| {
                let (count, sum) = std::mem::take(&mut shared[other as usize]);
                let (m, n) = (self.baits[prey], self.baits[other as usize]);
                let overlap = f64::from(count) / f64::from(m + n - count);
                (count > 1 && overlap > MIN_OVERLAP).then(|| {
                    let p = p_value(prey, other as usize, count).max(p_value(other as usize, prey, count));
                    (p, (prey as u32, other, rounded(sum * overlap)))
                })
            };
            let pairs = Vec::from_iter(
                touched.drain(..).filter_map(candidate).filter(|&(p, _)| p <= FALSE_DISCOVERY_RATE),
            );
            candidate_count.fetch_add(pairs.len(), Ordering::Relaxed);
            pairs
        };
        let mut tested: Vec<_> =
            lists.par_iter().enumerate().map_init(scratch, test).flatten_iter().collect();
        if tested.len() > limit {
            return None;
        }
        tested.par_sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let recurring = self.baits.iter().filter(|&&baits| baits > 1).count() as f64;
        let step = FALSE_DISCOVERY_RATE / (recurring * (recurring - 1.0) / 2.0);
        let passed = (1..=tested.len()).rfind(|&rank| tested[rank - 1].0 <= step * rank as f64);
        Some(tested[..passed.unwrap_or(0)].iter().map(|&(_, edge)| edge).collect())
    }
}

/// The chance of at least `successes` in `trials`, or 1 if that many are expected.
fn binomial_tail(successes: u32, trials: u32, probability: f64) -> f64 {
    let (minimum, trials_f) = (f64::from(successes), f64::from(trials));
    if minimum <= trials_f * probability {
        return 1.0;
    }
    let ratio = |k: u32| f64::from(trials - k) / f64::from(k + 1) * probability / (1.0 - probability);
    let first = trials_f * (-probability).ln_1p() + (0..successes).map(|k| ratio(k).ln()).sum::<f64>();
    first.exp() * (successes..trials).rfold(1.0, |tail, k| 1.0 + ratio(k) * tail)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_tail_is_the_binomial_sum() {
        // Four or five heads of five, and SciPy's `binom.sf(29, 100, 0.1)`.
        assert!((super::binomial_tail(4, 5, 0.5) - 6.0 / 32.0).abs() < 1e-12);
        assert!((super::binomial_tail(30, 100, 0.1) / 2.44511224e-08 - 1.0).abs() < 1e-6);
    }
}
