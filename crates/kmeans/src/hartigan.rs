//! Hartigan's method (1975): move one point whenever that lowers the inertia.
//!
//! A matrix product gives each point a shortlist of clusters. All points are then screened against their lists in
//! parallel, and the few promising moves are checked again and made in order.

use asmodel_control::{Cancelled, Control};
use asmodel_kernels::simd;
use rayon::prelude::*;

use crate::points::distance;
use crate::seeding::Cover;
use crate::{Clustering, Points};

/// Clusters on a shortlist, which starts with the point's own among them.
const SHORTLIST: usize = 6;
/// Sweeps end when one gains less than this share of the inertia.
const SWEEP_GAIN: f64 = 2e-5;
/// Shortlists are drawn up again while the last ones gained more than this share.
const LIST_GAIN: f64 = 0.01;
/// A move must gain this share of the point's cost, or rounding could undo and redo it for ever.
const MIN_GAIN: f32 = 1e-5;
/// A bound that only a slow drift of boundaries along a curve reaches.
const MAX_SWEEPS: usize = 100;
const MAX_LISTS: usize = 8;

/// The clusters that a point is compared with. Unused places repeat its own.
type Shortlist = [Sighting; SHORTLIST];

/// A point's distance from a centre, as last measured.
#[derive(Clone, Copy)]
struct Sighting {
    cluster: u32,
    distance: f32,
    /// How far the centre had travelled by then. The distance has changed by no more than it has travelled since.
    travelled: f32,
}

pub(crate) struct Clusters<'a> {
    points: &'a Points<'a>,
    labels: Vec<u32>,
    sizes: Vec<u32>,
    centres: Vec<f32>,
}

impl<'a> Clusters<'a> {
    /// The clusters of `labels`, which use every number below `k`.
    pub fn new(points: &'a Points<'a>, labels: Vec<u32>, k: usize) -> Self {
        let mut members = vec![Vec::new(); k];
        labels.iter().enumerate().for_each(|(point, &label)| members[label as usize].push(point));
        let mut centres = vec![0.0; k * points.dimensions()];
        centres.par_chunks_mut(points.dimensions()).zip(&members).for_each(|(centre, members)| {
            let mut sums = vec![0.0; centre.len()];
            for &point in members {
                sums.iter_mut().zip(points.point(point)).for_each(|(sum, &x)| *sum += f64::from(x));
            }
            centre.iter_mut().zip(sums).for_each(|(mean, sum)| *mean = (sum / members.len() as f64) as f32);
        });
        Self { points, labels, sizes: members.iter().map(|members| members.len() as u32).collect(), centres }
    }

    /// Stands each cluster on its most central point. A mean between two groups would lose both to new centres.
    pub fn into_cover(self) -> Cover {
        let mut central = vec![(f32::INFINITY, 0); self.sizes.len()];
        for (point, (distance, &label)) in self.distances().into_iter().zip(&self.labels).enumerate() {
            if distance < central[label as usize].0 {
                central[label as usize] = (distance, point);
            }
        }
        let centres = central.into_iter().map(|(_, point)| point).collect();
        Cover { distances: Vec::new(), labels: self.labels, sizes: self.sizes, centres }
    }

    pub fn refine(mut self, control: &Control) -> Result<Clustering, Cancelled> {
        let mut inertia = self.inertia();
        for _ in 0..MAX_LISTS {
            let (mut lists, mut travelled) =
                (self.shortlists(inertia, control)?, vec![0.0; self.sizes.len()]);
            let mut gained = 0.0;
            for _ in 0..MAX_SWEEPS {
                control.check()?;
                let gain = self.sweep(&mut lists, &mut travelled);
                gained += gain;
                if gain <= SWEEP_GAIN * inertia {
                    break;
                }
            }
            self = Self::new(self.points, self.labels, self.sizes.len());
            inertia = self.inertia();
            if gained <= LIST_GAIN * inertia {
                break;
            }
        }
        Ok(Clustering { labels: self.labels, centres: self.centres, inertia })
    }

    fn distance(&self, point: usize, cluster: u32) -> f32 {
        let dimensions = self.points.dimensions();
        distance(self.points.point(point), &self.centres[cluster as usize * dimensions..][..dimensions])
    }

    fn distances(&self) -> Vec<f32> {
        let own = |(point, &label)| self.distance(point, label);
        self.labels.par_iter().enumerate().with_min_len(64).map(own).collect()
    }

    fn inertia(&self) -> f64 {
        self.distances().into_iter().map(f64::from).sum()
    }

    /// The rise in inertia, per unit of squared distance, when a point joins `cluster`.
    fn joining(&self, cluster: u32) -> f32 {
        let size = self.sizes[cluster as usize] as f32;
        size / (size + 1.0)
    }

    /// The fall when one leaves. A last member gains nothing, so it stays.
    fn leaving(&self, cluster: u32) -> f32 {
        let size = self.sizes[cluster as usize] as f32;
        if size > 1.0 { size / (size - 1.0) } else { 0.0 }
    }

    fn shortlists(&self, inertia: f64, control: &Control) -> Result<Vec<Shortlist>, Cancelled> {
        let factors: Vec<f32> = (0..self.sizes.len() as u32).map(|cluster| self.joining(cluster)).collect();
        let runs = self.points.scan(
            self.centres.clone(),
            inertia,
            control,
            |lists: &mut Vec<_>, point, distances| {
                let own = self.labels[point];
                let sight = |cluster, square: f32| Sighting {
                    cluster,
                    distance: square.max(0.0).sqrt(),
                    travelled: 0.0,
                };
                let mut list = [sight(own, distances[own as usize]); SHORTLIST];
                let mut costs = [f32::INFINITY; SHORTLIST];
                distances[own as usize] = f32::INFINITY;
                for (cluster, (&distance, factor)) in distances.iter().zip(&factors).enumerate() {
                    let cost = distance * factor;
                    if cost < costs[SHORTLIST - 1] {
                        let place = 1 + costs[1..].partition_point(|&other| other <= cost);
                        costs[place..].rotate_right(1);
                        list[place..].rotate_right(1);
                        (costs[place], list[place]) = (cost, sight(cluster as u32, distance));
                    }
                }
                lists.push(list);
            },
        )?;
        Ok(runs.concat())
    }

    /// The cluster on its list that `point` would gain most by joining. Only distances that could matter are
    /// measured again (Elkan 2003).
    fn screen(&self, point: usize, list: &mut Shortlist, travelled: &[f32]) -> Option<u32> {
        let own = self.labels[point];
        let doubt = |seen: &Sighting| travelled[seen.cluster as usize] - seen.travelled;
        let measure = |seen: &mut Sighting| {
            if doubt(seen) > 0.0 {
                seen.distance = self.distance(point, seen.cluster).sqrt();
                seen.travelled = travelled[seen.cluster as usize];
            }
            seen.distance.powi(2)
        };
        let home = list.iter().position(|seen| seen.cluster == own)?;
        let mut best = ((list[home].distance + doubt(&list[home])).powi(2) * self.leaving(own), None);
        for place in 0..SHORTLIST {
            let seen = list[place];
            let least = (seen.distance - doubt(&seen)).max(0.0).powi(2) * self.joining(seen.cluster);
            if seen.cluster == own || least >= best.0 {
                continue;
            }
            best.0 = best.0.min(measure(&mut list[home]) * self.leaving(own));
            if least < best.0 {
                let cost = measure(&mut list[place]) * self.joining(seen.cluster);
                if cost < best.0 {
                    best = (cost, Some(seen.cluster));
                }
            }
        }
        best.1
    }

    /// One pass over the points, which returns its gain, and adds to the distance that each centre has `travelled`.
    fn sweep(&mut self, lists: &mut [Shortlist], travelled: &mut [f32]) -> f64 {
        let screen = |(point, list)| Some((point, self.screen(point, list, travelled)?));
        let promising: Vec<_> =
            lists.par_iter_mut().enumerate().with_min_len(64).filter_map(screen).collect();
        let mut starts: Vec<Option<Vec<f32>>> = vec![None; self.sizes.len()];
        let mut gained = 0.0;
        for (point, to) in promising {
            let from = self.labels[point];
            let saving = self.distance(point, from) * self.leaving(from);
            let gain = saving - self.distance(point, to) * self.joining(to);
            if gain > MIN_GAIN * saving {
                gained += f64::from(gain);
                self.labels[point] = to;
                for (cluster, change) in [(from as usize, -1), (to as usize, 1)] {
                    self.sizes[cluster] = self.sizes[cluster].strict_add_signed(change);
                    let share = f64::from(change) / f64::from(self.sizes[cluster]);
                    let dimensions = self.points.dimensions();
                    let centre = &mut self.centres[cluster * dimensions..][..dimensions];
                    starts[cluster].get_or_insert_with(|| centre.to_vec());
                    simd::blend(centre, 1.0 - share, self.points.point(point), share);
                }
            }
        }
        let centres = self.centres.chunks(self.points.dimensions());
        for ((travelled, start), centre) in travelled.iter_mut().zip(starts).zip(centres) {
            *travelled += start.map_or(0.0, |start| distance(&start, centre).sqrt());
        }
        gained
    }
}
