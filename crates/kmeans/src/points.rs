//! Points, and their distances to many targets by matrix products.

use std::ops::Range;

use asmodel_control::{Cancelled, Control};
use asmodel_kernels::{Real, dense, simd};
use faer::{Accum, Mat, MatRef};
use rayon::prelude::*;

use crate::Error;
use crate::codes::{BLOCK, Codes, Targets, choose_segment_len};

/// Points per matrix product: enough to repay packing the targets, few enough to share among many threads.
const ROWS: usize = 240;
/// Targets are padded with zeros to whole vectors of this many. faer would fill the last with stale memory, whose
/// subnormal numbers slow a product severalfold.
const VECTOR: usize = 16;
/// Points that the origin is averaged from.
const SAMPLE: usize = 64;
/// With fewer dimensions, the products are too small a part of the work to repay rounding the points.
const MIN_ROUNDED: usize = 128;
/// Rounded points serve while their squared error is under this share of the squared distances that matter.
const MAX_ERROR: f64 = 0.02;

/// Points stored one after another.
pub struct Points<'a> {
    coordinates: &'a [f32],
    dimensions: usize,
    /// A place among the points. Products measured from it keep their digits when the data are far from zero.
    origin: Vec<f32>,
    /// Each point's squared distance from the origin.
    squares: Vec<f32>,
    rounded: Option<Codes>,
    /// The inertia from which [`Self::scan`] uses the rounded points.
    pub(crate) min_rounded_inertia: f64,
}

impl<'a> Points<'a> {
    /// Points of `dimensions` coordinates each.
    ///
    /// # Errors
    ///
    /// [`Error::Shape`] and [`Error::NotFinite`].
    pub fn new(coordinates: &'a [f32], dimensions: usize) -> Result<Self, Error> {
        if dimensions == 0 || !coordinates.len().is_multiple_of(dimensions) {
            return Err(Error::Shape { coordinates: coordinates.len(), dimensions });
        }
        let mut origin = vec![0.0; dimensions];
        let sample = coordinates.chunks(dimensions).step_by(coordinates.len() / dimensions / SAMPLE + 1);
        let share = (sample.len() as f64).recip();
        sample.clone().for_each(|point| simd::blend(&mut origin, 1.0, point, share));
        let squares: Vec<f32> =
            coordinates.par_chunks(dimensions).map(|point| distance(point, &origin)).collect();
        if !squares.iter().all(|square| (4.0 * square).is_finite()) {
            return Err(Error::NotFinite);
        }
        let rounded = (dimensions >= MIN_ROUNDED)
            .then(|| Codes::new(coordinates, &origin, choose_segment_len(sample, &origin)));
        let sum_errors = |codes: &Codes| (0..squares.len()).map(|point| f64::from(codes.error(point))).sum();
        let min_rounded_inertia = rounded.as_ref().map_or(f64::INFINITY, sum_errors) / MAX_ERROR;
        Ok(Self { coordinates, dimensions, origin, squares, rounded, min_rounded_inertia })
    }

    /// The number of points.
    pub fn count(&self) -> usize {
        self.squares.len()
    }

    /// The number of coordinates of each.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    pub(crate) fn point(&self, index: usize) -> &[f32] {
        &self.coordinates[index * self.dimensions..][..self.dimensions]
    }

    /// Calls `visit` with each point's index and its squared distances to `targets`, which need only be accurate
    /// beside the mean that `inertia` gives. Runs of points share a state, and the states are returned in order.
    pub(crate) fn scan<S: Default + Send>(
        &self,
        targets: Vec<f32>,
        inertia: f64,
        control: &Control,
        visit: impl Fn(&mut S, usize, &mut [f32]) + Sync,
    ) -> Result<Vec<S>, Cancelled> {
        let count = targets.len() / self.dimensions;
        let (padded, measure) = match self.rounded.as_ref().filter(|_| inertia >= self.min_rounded_inertia) {
            Some(codes) => (count.next_multiple_of(BLOCK), self.roughly(codes, &targets)),
            None => (count.next_multiple_of(VECTOR), self.exactly(targets)),
        };
        let run = |distances: &mut Mat<f32>, first: usize| {
            control.check()?;
            let (points, mut state) = (first..self.count().min(first + ROWS), S::default());
            measure(points.clone(), distances);
            for (column, point) in points.enumerate() {
                visit(&mut state, point, &mut distances.col_as_slice_mut(column)[..count]);
            }
            Ok(state)
        };
        let firsts = (0..self.count()).into_par_iter().step_by(ROWS);
        firsts.map_init(|| Mat::zeros(padded, ROWS.min(self.count())), run).collect()
    }

    fn exactly(&self, mut targets: Vec<f32>) -> Measure<'_> {
        let offsets: Vec<f32> = (targets.par_chunks_mut(self.dimensions))
            .map(|target| {
                simd::blend(target, 1.0, &self.origin, -1.0);
                (simd::dot(target, target) + 2.0 * simd::dot(target, &self.origin)) as f32
            })
            .collect();
        let mut by_columns = Mat::zeros(offsets.len().next_multiple_of(VECTOR), self.dimensions);
        dense::copy(
            by_columns.subrows_mut(0, offsets.len()),
            MatRef::from_row_major_slice(&targets, offsets.len(), self.dimensions),
        );
        Box::new(move |points, distances| {
            let rows = &self.coordinates[points.start * self.dimensions..points.end * self.dimensions];
            let rows = MatRef::from_column_major_slice(rows, self.dimensions, points.len());
            f32::product(
                distances.subcols_mut(0, points.len()),
                Accum::Replace,
                by_columns.as_ref(),
                rows,
                -2.0,
            );
            for (column, square) in self.squares[points].iter().enumerate() {
                let entries = distances.col_as_slice_mut(column).iter_mut();
                entries.zip(&offsets).for_each(|(entry, offset)| *entry += offset + square);
            }
        })
    }

    /// The distances between the rounded points and the rounded targets. Each point's error is added, so that near
    /// points which round alike do not pass for copies.
    fn roughly<'s>(&self, codes: &'s Codes, targets: &[f32]) -> Measure<'s> {
        let rounded = Codes::new(targets, &self.origin, codes.segment_len);
        let targets = Targets::new(&rounded);
        Box::new(move |points, distances| {
            targets.multiply(codes, points.clone(), distances.subcols_mut(0, points.len()));
            for (column, point) in points.enumerate() {
                let (factor, own) = (-2.0 * codes.steps[point], codes.squares[point] + codes.error(point));
                let entries = distances.col_as_slice_mut(column).iter_mut();
                for (entry, (step, square)) in entries.zip(rounded.steps.iter().zip(&rounded.squares)) {
                    *entry = *entry * step * factor + (square + own);
                }
            }
        })
    }
}

/// Fills a column for each of some points with its squared distances to the targets.
type Measure<'a> = Box<dyn Fn(Range<usize>, &mut Mat<f32>) + Sync + 'a>;

/// The squared distance between two points.
#[inline]
pub(crate) fn distance(x: &[f32], y: &[f32]) -> f32 {
    simd::sum_pairs(x, y, |x, y| (x - y) * (x - y)) as f32
}
