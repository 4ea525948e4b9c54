//! Random geometric graphs: the null model of a network that is transitive by construction.
//!
//! Thresholded correlations of independent profiles join points that are close on a sphere, so two neighbors of a
//! protein are often adjacent, and any rewired graph has fewer dense sets. Lattices behave alike. Such a network is
//! compared with uniform points on a sphere of the dimension that gives the same local redundancy.

use std::f32::consts::TAU;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::graph::{Graph, map_nodes};
use crate::parameters::Parameters;

/// The dimensions of the ambient space that are tried. In the first, the redundancy is near that of a random graph.
const DIMENSIONS: [usize; 13] = [96, 64, 45, 32, 23, 16, 12, 9, 7, 5, 4, 3, 2];
/// A sample is a disjoint union of spheres with about this many points, which keeps its cost linear.
const POINTS_PER_SPHERE: usize = 1000;
/// The redundancy is computed from at most this many nodes.
const MAX_SAMPLED_NODES: usize = 1000;

/// A model that is fitted to one graph.
pub struct GeometricModel {
    /// Includes the points that have no edge, and so would not be in the graph.
    point_count: usize,
    dimension: usize,
    /// The graph's edge weights, descending. Closer points get heavier edges.
    weights: Vec<f32>,
}

impl GeometricModel {
    /// The model of `graph`, unless its degrees vary more than those of uniform points, as an interactome's do, or it is
    /// more redundant than any of their graphs.
    pub fn fit(graph: &Graph, seed: u64, parameters: &Parameters) -> Option<Self> {
        let degrees: Vec<f64> =
            graph.map_rows(|row| row.len() as f64).into_iter().filter(|&x| x > 0.0).collect();
        let degree_sum: f64 = degrees.iter().sum();
        // The mean of a Poisson distribution, from that of its positive values, by fixed-point iteration.
        let mean = degree_sum / degrees.len() as f64;
        let rate = (0..100).fold(mean, |rate, _| mean * -(-rate).exp_m1());
        let excess_degree = degrees.iter().map(|degree| degree * (degree - 1.0)).sum::<f64>() / degree_sum;
        if degrees.is_empty() || excess_degree > parameters.max_overdispersion * rate {
            return None;
        }
        let mut weights: Vec<f32> = graph.edges().map(|edge| edge.2).collect();
        weights.sort_unstable_by(|a, b| b.total_cmp(a));
        let mut model = Self { point_count: (degree_sum / rate) as usize, dimension: 0, weights };
        let actual = compute_redundancy(graph);
        let index = DIMENSIONS.iter().position(|&dimension| {
            model.dimension = dimension;
            compute_redundancy(&model.sample_spheres(seed, 1)) >= actual
        })?;
        // Both redundancies have a sampling error, and the next lower dimension is the conservative choice.
        model.dimension = DIMENSIONS[(index + 1).min(DIMENSIONS.len() - 1)];
        Some(model)
    }

    /// Whether the fitted graph is clearly more transitive than a random one.
    pub fn is_transitive(&self) -> bool {
        self.dimension < DIMENSIONS[1]
    }

    /// A random graph with as many edges as the fitted one.
    pub fn sample(&self, seed: u64) -> Graph {
        self.sample_spheres(seed, self.sphere_count())
    }

    fn sphere_count(&self) -> usize {
        (self.point_count / POINTS_PER_SPHERE).max(1)
    }

    /// The first `count` spheres of a sample.
    fn sample_spheres(&self, seed: u64, count: usize) -> Graph {
        let size = self.point_count / self.sphere_count();
        let sample_sphere = |sphere: usize| {
            let points = sample_unit_vectors(size, self.dimension, seed.rotate_left(32) ^ sphere as u64);
            let point = |index: usize| &points[index * self.dimension..][..self.dimension];
            let cosine = |u: usize, v: usize| point(u).iter().zip(point(v)).map(|(x, y)| x * y).sum::<f32>();
            let weights = self.weights.iter().skip(sphere).step_by(self.sphere_count());
            let all_pairs = (0..size).flat_map(|u| (0..u).map(move |v| (u, v)));
            let pairs =
                select_closest(all_pairs.map(|(u, v)| (cosine(u, v), u as u32, v as u32)), weights.len());
            let (mut rows, offset) = (vec![Vec::new(); size], (sphere * size) as u32);
            for ((_, u, v), &weight) in pairs.into_iter().zip(weights) {
                rows[u as usize].push((offset + v, weight));
                rows[v as usize].push((offset + u, weight));
            }
            rows
        };
        Graph::from_rows((0..count).into_par_iter().flat_map_iter(sample_sphere).collect())
    }
}

/// The `count` of `pairs` with the largest cosine, descending. At most twice as many are held at a time.
fn select_closest(pairs: impl Iterator<Item = (f32, u32, u32)>, count: usize) -> Vec<(f32, u32, u32)> {
    let by_cosine = |a: &(f32, u32, u32), b: &(f32, u32, u32)| b.0.total_cmp(&a.0);
    let (mut selected, mut min_cosine) = (Vec::with_capacity(2 * count + 1), f32::NEG_INFINITY);
    for pair in pairs {
        if pair.0 > min_cosine {
            selected.push(pair);
        }
        if selected.len() > 2 * count {
            min_cosine = selected.select_nth_unstable_by(count, by_cosine).1.0;
            selected.truncate(count);
        }
    }
    selected.sort_unstable_by(by_cosine);
    selected.truncate(count);
    selected
}

/// `count` uniform points on the unit sphere in `dimension` dimensions, row by row: normalized Box-Muller variates.
fn sample_unit_vectors(count: usize, dimension: usize, seed: u64) -> Vec<f32> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut sample_normal =
        |_| (-2.0 * (1.0 - random.random::<f32>()).ln()).sqrt() * (TAU * random.random::<f32>()).cos();
    let mut points: Vec<f32> = (0..count * dimension).map(&mut sample_normal).collect();
    for point in points.chunks_mut(dimension) {
        let norm = point.iter().map(|x| x * x).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        point.iter_mut().for_each(|x| *x /= norm);
    }
    points
}

/// The fraction of the paths of two edges that end at a node which a shorter or earlier path reaches. Unlike the
/// clustering coefficient, it is positive in a square lattice.
fn compute_redundancy(graph: &Graph) -> f64 {
    let stride = graph.order().div_ceil(MAX_SAMPLED_NODES).max(1);
    let count_paths = |is_reached: &mut Vec<bool>, index: u32| {
        let node = index * stride as u32;
        let neighbors = || graph.row(node).iter().map(|neighbor| neighbor.0);
        let endpoints = || neighbors().flat_map(|v| graph.row(v)).map(|x| x.0).filter(|&x| x != node);
        endpoints().for_each(|endpoint| is_reached[endpoint as usize] = true);
        neighbors().for_each(|neighbor| is_reached[neighbor as usize] = false);
        let distinct =
            endpoints().filter(|&endpoint| std::mem::take(&mut is_reached[endpoint as usize])).count();
        [endpoints().count(), distinct]
    };
    let counts = map_nodes(graph.order().div_ceil(stride), || vec![false; graph.order()], count_paths);
    let [paths, distinct] = [0, 1].map(|field| counts.iter().map(|count| count[field]).sum::<usize>());
    (paths - distinct) as f64 / paths.max(1) as f64
}
