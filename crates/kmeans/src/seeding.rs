//! Greedy k-means++ (Arthur & Vassilvitskii 2007) from a pool of candidates.
//!
//! The usual form draws a few candidates for each centre and throws the losers away. Here a round draws many, one
//! matrix product measures them all, and the losers stay in the pool. A candidate's gain only falls as centres are
//! added, so its last known gain is a bound, and few need a second look (Minoux 1978).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use asmodel_control::{Cancelled, Control};
use rand::{Rng, RngExt};
use rayon::prelude::*;

use crate::Points;

/// Candidates drawn for each centre. Two give a lower inertia than scikit-learn's 2 + ln k, which it discards.
const DRAWS_PER_CENTRE: usize = 2;
/// The fewest candidates of a round; a product with fewer would only wait for memory.
const MIN_DRAWS: usize = 16;
/// The most centres chosen in one round.
const MAX_PICKS: usize = 96;
/// A round chooses at most this share of k, so that later draws know of earlier centres.
const ROUNDS: usize = 10;

/// Some centres, known by the points that each is nearest to.
pub(crate) struct Cover {
    pub labels: Vec<u32>,
    /// Each point's squared distance from its centre. [`Self::extend`] computes them.
    pub distances: Vec<f32>,
    /// The number of points of each centre; never 0.
    pub sizes: Vec<u32>,
    /// The point at each centre.
    pub centres: Vec<usize>,
}

/// A point that could become a centre.
struct Candidate {
    point: usize,
    /// The points that were nearer to it than to their centres at the last look, and their squared distances.
    reach: Vec<(u32, f32)>,
}

impl Candidate {
    /// The fall in inertia that it would bring, as bits that order as the number does.
    fn gain(&mut self, cover: &Cover) -> u64 {
        self.reach.retain(|&(point, distance)| distance < cover.distances[point as usize]);
        if self.reach.capacity() > 4 * self.reach.len() {
            self.reach.shrink_to_fit();
        }
        let falls = self.reach.iter().map(|&(point, distance)| cover.distances[point as usize] - distance);
        falls.fold(0.0, |sum, fall| sum + f64::from(fall)).to_bits()
    }
}

impl Cover {
    pub fn empty(points: &Points) -> Self {
        Self {
            labels: vec![0; points.count()],
            distances: Vec::new(),
            sizes: Vec::new(),
            centres: Vec::new(),
        }
    }

    /// Adds centres until there are `k`, and returns each point's.
    pub fn extend(
        mut self,
        points: &Points,
        k: usize,
        rng: &mut impl Rng,
        control: &Control,
    ) -> Result<Vec<u32>, Cancelled> {
        if self.sizes.is_empty() {
            self.centres.push(rng.random_range(0..points.count()));
            self.sizes.push(points.count() as u32);
        }
        self.compute_distances(points);
        let mut pool: Vec<Option<Candidate>> = Vec::new();
        let mut drawn = vec![false; points.count()];
        while self.sizes.len() < k {
            control.report("k-means", self.sizes.len(), k);
            // The first centres are each near a large share of the points, which makes their candidates costly.
            let picks = (k / ROUNDS).clamp(1, MAX_PICKS).min(8 * self.sizes.len()).min(k - self.sizes.len());
            let draws = self.draw((DRAWS_PER_CENTRE * picks).max(MIN_DRAWS), &mut drawn, rng);
            let inertia = self.sum_distances();
            pool.extend(self.measure(points, &draws, inertia, control)?.map(Some));
            // Distances between rounded points are too coarse to choose centres once the inertia is below this.
            let min_inertia = Some(points.min_rounded_inertia).filter(|&min| inertia >= min);
            let max_gain = min_inertia.map_or(f64::INFINITY, |min| inertia - min);
            if !self.pick(&mut pool, picks, max_gain) && draws.is_empty() {
                self.split_off_copies(k);
            } else if min_inertia.is_some_and(|min| self.sum_distances() < min) {
                pool.clear();
                drawn.fill(false);
                self.compute_distances(points);
            }
        }
        Ok(self.labels)
    }

    fn compute_distances(&mut self, points: &Points) {
        let compute = |(point, &label): (usize, &u32)| {
            crate::points::distance(points.point(point), points.point(self.centres[label as usize]))
        };
        self.distances = self.labels.par_iter().enumerate().with_min_len(64).map(compute).collect();
    }

    fn sum_distances(&self) -> f64 {
        self.distances.iter().map(|&distance| f64::from(distance)).sum()
    }

    /// Up to `count` points not yet `drawn`, each with a chance in proportion to its squared distance.
    fn draw(&self, count: usize, drawn: &mut [bool], rng: &mut impl Rng) -> Vec<usize> {
        let mut total = 0.0;
        let cumulative: Vec<f64> = (self.distances.iter().zip(&*drawn))
            .map(|(&distance, &drawn)| {
                total += if drawn { 0.0 } else { f64::from(distance) };
                total
            })
            .collect();
        let draws = (0..count).map(|_| {
            let target = rng.random::<f64>() * total;
            cumulative.partition_point(|&sum| sum <= target)
        });
        draws
            .filter(|&point| drawn.get_mut(point).is_some_and(|flag| !std::mem::replace(flag, true)))
            .collect()
    }

    fn measure(
        &self,
        points: &Points,
        draws: &[usize],
        inertia: f64,
        control: &Control,
    ) -> Result<impl Iterator<Item = Candidate> + use<>, Cancelled> {
        let targets = draws.iter().map(|&point| points.point(point)).collect::<Vec<_>>().concat();
        let runs = points.scan(targets, inertia, control, |found: &mut Vec<_>, point, distances| {
            let nearer =
                distances.iter().enumerate().filter(|(_, distance)| **distance < self.distances[point]);
            found.extend(nearer.map(|(draw, distance)| (draw as u32, point as u32, distance.max(0.0))));
        })?;
        let mut candidates: Vec<_> =
            draws.iter().map(|&point| Candidate { point, reach: Vec::new() }).collect();
        for (draw, point, distance) in runs.into_iter().flatten() {
            candidates[draw as usize].reach.push((point, distance));
        }
        Ok(candidates.into_iter())
    }

    /// Makes centres of up to `picks` of the best candidates, until their gains exceed `max_gain`. Returns whether
    /// there was any.
    fn pick(&mut self, pool: &mut Vec<Option<Candidate>>, picks: usize, mut max_gain: f64) -> bool {
        pool.retain(Option::is_some);
        let gain =
            |candidate: &mut Option<Candidate>, cover: &Self| candidate.as_mut().map_or(0, |c| c.gain(cover));
        let gains: Vec<_> = (pool.par_iter_mut().enumerate().with_min_len(16))
            .map(|(index, candidate)| (gain(candidate, self), Reverse(index)))
            .collect();
        let (mut queue, before) = (BinaryHeap::from(gains), self.sizes.len());
        while self.sizes.len() < before + picks
            && max_gain >= 0.0
            && let Some((bound, Reverse(index))) = queue.pop()
        {
            let gain = gain(&mut pool[index], self);
            if gain < bound {
                queue.push((gain, Reverse(index)));
            } else if let Some(candidate) = pool[index].take() {
                max_gain -= if self.add(&candidate) { f64::from_bits(gain) } else { 0.0 };
            }
        }
        self.sizes.len() > before
    }

    /// Returns whether `candidate` became a centre.
    fn add(&mut self, candidate: &Candidate) -> bool {
        let label = self.sizes.len() as u32;
        if self.sizes[self.labels[candidate.point] as usize] == 1 || self.distances[candidate.point] == 0.0 {
            return false;
        }
        self.centres.push(candidate.point);
        self.sizes.push(0);
        self.assign(candidate.point, label, 0.0);
        for &(point, distance) in &candidate.reach {
            if self.labels[point as usize] != label && self.sizes[self.labels[point as usize] as usize] > 1 {
                self.assign(point as usize, label, distance);
            }
        }
        true
    }

    fn assign(&mut self, point: usize, label: u32, distance: f32) {
        self.sizes[self.labels[point] as usize] -= 1;
        self.sizes[label as usize] += 1;
        (self.labels[point], self.distances[point]) = (label, distance);
    }

    /// With fewer than `k` distinct points, copies have to be parted.
    fn split_off_copies(&mut self, k: usize) {
        for point in 0..self.labels.len() {
            if self.sizes.len() < k && self.sizes[self.labels[point] as usize] > 1 {
                self.centres.push(point);
                self.sizes.push(0);
                self.assign(point, self.sizes.len() as u32 - 1, 0.0);
            }
        }
    }
}
