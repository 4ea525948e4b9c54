//! k-means for k in the thousands.
//!
//! With many small clusters the start decides the result, and Lloyd's iteration barely moves: a point pulls its own
//! centre towards itself. So the start is a greedy k-means++ that scores its candidates by matrix products, and the
//! refinement is Hartigan's, which counts that pull. In many dimensions, the products that only choose
//! candidates take the points rounded to bytes; every move is checked on the points themselves. No cluster is ever empty. Results depend on the seed, and never
//! on the number of threads.
//!
//! ```
//! use asmodel_kmeans::{Points, cluster};
//!
//! let coordinates = [0.0, 0.0, 0.0, 1.0, 9.0, 9.0, 9.0, 10.0];
//! let found = cluster(&Points::new(&coordinates, 2)?, 2, 0)?;
//!
//! assert_eq!(found.labels[0], found.labels[1]);
//! assert_ne!(found.labels[1], found.labels[2]);
//! assert_eq!(found.inertia, 1.0);
//! # Ok::<(), asmodel_kmeans::Error>(())
//! ```

mod codes;
mod hartigan;
mod points;
mod seeding;

pub use asmodel_control::{Cancelled, Control};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;

use crate::hartigan::Clusters;
pub use crate::points::Points;
use crate::seeding::Cover;

/// Multiplications that extra starts may cost: a few milliseconds.
const SPARE_WORK: usize = 40_000_000;
/// What a point costs a start besides its distances, in multiplications.
const WORK_PER_POINT: usize = 4000;
const MAX_STARTS: usize = 10;

/// A partition of the points.
#[derive(Clone, Debug, PartialEq)]
pub struct Clustering {
    /// Each point's cluster. Every number below k is used.
    pub labels: Vec<u32>,
    /// The clusters' means, one after another.
    pub centres: Vec<f32>,
    /// The sum of squared distances from points to their clusters' means.
    pub inertia: f64,
}

/// Why there is no partition.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The coordinates do not make whole points.
    #[error("{coordinates} coordinates do not make points of {dimensions} dimensions")]
    Shape {
        /// The number of coordinates.
        coordinates: usize,
        /// The number of dimensions.
        dimensions: usize,
    },
    /// A coordinate is infinite or undefined, or its square is.
    #[error("the points have a coordinate that is not finite, or too large to square")]
    NotFinite,
    /// `k` is zero or more than the number of points.
    #[error("k must be from 1 to the number of points, {points}, but it is {k}")]
    Count {
        /// The number of clusters asked for.
        k: usize,
        /// The number of points.
        points: usize,
    },
    /// The labels to start from do not fit the points.
    #[error("there must be one label for each point, and at most k different labels")]
    Labels,
    /// The caller cancelled it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Divides `points` into `k` clusters. A small problem gets the best of several starts.
///
/// # Errors
///
/// [`Error::Count`].
pub fn cluster(points: &Points, k: usize, seed: u64) -> Result<Clustering, Error> {
    cluster_with(points, k, seed, &Control::default())
}

/// As [`cluster`], with progress and cancellation.
///
/// # Errors
///
/// [`Error::Count`] and [`Error::Cancelled`].
pub fn cluster_with(points: &Points, k: usize, seed: u64, control: &Control) -> Result<Clustering, Error> {
    check_count(points, k)?;
    let work = points.count() * (k * points.dimensions() + WORK_PER_POINT);
    let starts = if k == 1 { 1 } else { (SPARE_WORK / work).clamp(1, MAX_STARTS) };
    let start = |index: usize| {
        let seed = seed.wrapping_mul(MAX_STARTS as u64).wrapping_add(index as u64);
        finish(
            points,
            Cover::empty(points),
            k,
            seed,
            &if index == 0 { control.clone() } else { control.silent() },
        )
    };
    let results: Vec<Clustering> =
        rayon::scope(|_| (0..starts).into_par_iter().map(start).collect::<Result<_, _>>())?;
    Ok(results.into_iter().min_by(|a, b| a.inertia.total_cmp(&b.inertia)).expect("there is a start"))
}

/// Adds clusters to those of `labels` until there are `k`, and refines them all.
///
/// This is cheaper than [`cluster`] when few are added. The labels can be any numbers.
///
/// # Errors
///
/// [`Error::Count`], [`Error::Labels`] and [`Error::Cancelled`].
pub fn grow(
    points: &Points,
    labels: &[u32],
    k: usize,
    seed: u64,
    control: &Control,
) -> Result<Clustering, Error> {
    check_count(points, k)?;
    let mut used = labels.to_vec();
    used.sort_unstable();
    used.dedup();
    if labels.len() != points.count() || used.len() > k {
        return Err(Error::Labels);
    }
    let labels = labels.iter().map(|label| used.partition_point(|other| other < label) as u32).collect();
    Ok(rayon::scope(|_| {
        finish(points, Clusters::new(points, labels, used.len()).into_cover(), k, seed, control)
    })?)
}

fn check_count(points: &Points, k: usize) -> Result<(), Error> {
    if (1..=points.count()).contains(&k) { Ok(()) } else { Err(Error::Count { k, points: points.count() }) }
}

fn finish(
    points: &Points,
    cover: Cover,
    k: usize,
    seed: u64,
    control: &Control,
) -> Result<Clustering, Cancelled> {
    let labels = cover.extend(points, k, &mut Xoshiro256PlusPlus::seed_from_u64(seed), control)?;
    let refined = Clusters::new(points, labels, k).refine(control);
    control.report("k-means", k, k);
    refined
}
