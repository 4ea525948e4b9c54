//! k-means against planted clusters and plain arithmetic.

use asmodel_kmeans::{Clustering, Error, Points, cluster, grow};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// Point `i` lies near centre `i % k`.
fn blobs(count: usize, k: usize, dimensions: usize, noise: f32) -> Vec<f32> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let centres: Vec<f32> = (0..k * dimensions).map(|_| rng.random()).collect();
    centres
        .iter()
        .cycle()
        .take(count * dimensions)
        .map(|centre| centre + noise * rng.random::<f32>())
        .collect()
}

fn assert_planted(found: &Clustering, k: usize) {
    assert!(found.labels.iter().zip(&found.labels[k..]).all(|(a, b)| a == b));
}

/// The inertia of `labels`, or `None` if a cluster is empty.
fn inertia(coordinates: &[f32], labels: &[u32], k: usize) -> Option<f64> {
    let dimensions = coordinates.len() / labels.len();
    let scatter = |cell: usize| {
        let members = labels.iter().enumerate().filter(|(_, label)| **label as usize == cell / dimensions);
        let values: Vec<f64> =
            members.map(|(i, _)| coordinates[i * dimensions + cell % dimensions].into()).collect();
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        (!values.is_empty()).then(|| values.iter().map(|value| (value - mean).powi(2)).sum::<f64>())
    };
    (0..k * dimensions).map(scatter).sum()
}

#[test]
fn hundreds_of_planted_clusters_are_all_found() {
    let coordinates = blobs(3000, 400, 40, 0.1);
    assert_planted(&cluster(&Points::new(&coordinates, 40).unwrap(), 400, 0).unwrap(), 400);
}

#[test]
fn in_many_dimensions_clusters_are_found_even_if_rounding_would_merge_them() {
    const DIMENSIONS: usize = 130;
    let (fine, coarse) = (blobs(600, 60, DIMENSIONS, 0.1), blobs(600, 3, DIMENSIONS, 0.0));
    let nested: Vec<f32> = fine.iter().zip(&coarse).map(|(fine, coarse)| coarse + 0.005 * fine).collect();
    for coordinates in [fine, nested] {
        assert_planted(&cluster(&Points::new(&coordinates, DIMENSIONS).unwrap(), 60, 0).unwrap(), 60);
    }
}

#[test]
fn data_far_from_zero_keep_their_clusters() {
    let coordinates: Vec<f32> = blobs(600, 30, 20, 0.1).iter().map(|x| x + 3000.0).collect();
    assert_planted(&cluster(&Points::new(&coordinates, 20).unwrap(), 30, 0).unwrap(), 30);
}

#[test]
fn growing_reaches_the_planted_clusters() {
    let coordinates = blobs(1000, 100, 30, 0.05);
    let points = Points::new(&coordinates, 30).unwrap();
    let coarse: Vec<u32> = cluster(&points, 60, 0).unwrap().labels.iter().map(|label| 7 * label).collect();
    assert_planted(&grow(&points, &coarse, 100, 0, &Default::default()).unwrap(), 100);
    assert_eq!(grow(&points, &coarse, 59, 0, &Default::default()), Err(Error::Labels));
}

#[test]
fn the_thread_count_changes_nothing() {
    let coordinates = blobs(4000, 50, 24, 1.5);
    let [one, many] = [1, 7].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| cluster(&Points::new(&coordinates, 24).unwrap(), 300, 5).unwrap())
    });
    assert_eq!(one, many);
}

#[test]
fn impossible_requests_are_refused() {
    assert!(matches!(Points::new(&[1.0; 5], 2), Err(Error::Shape { .. })));
    assert!(matches!(Points::new(&[1.0, f32::NAN], 1), Err(Error::NotFinite)));
    for k in [0, 3] {
        assert_eq!(cluster(&Points::new(&[1.0, 2.0], 1).unwrap(), k, 0), Err(Error::Count { k, points: 2 }));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// The grid is coarse, so that many points coincide.
    #[test]
    fn no_cluster_is_empty_and_no_single_move_helps(
        grid in prop::collection::vec([0..4u8, 0..3u8], 1..30),
        share in 0.0..1.0f64,
        seed in 0..100u64,
    ) {
        let coordinates: Vec<f32> = grid.as_flattened().iter().map(|&x| f32::from(x) / 3.0).collect();
        let k = 1 + (share * grid.len() as f64) as usize;
        let found = cluster(&Points::new(&coordinates, 2).unwrap(), k, seed).unwrap();
        let truth = inertia(&coordinates, &found.labels, k).expect("no cluster is empty");
        prop_assert!((found.inertia - truth).abs() < 1e-5);
        for (point, label) in (0..grid.len()).flat_map(|point| (0..k as u32).map(move |label| (point, label))) {
            let mut labels = found.labels.clone();
            labels[point] = label;
            prop_assert!(inertia(&coordinates, &labels, k).is_none_or(|moved| moved > truth - 1e-4));
        }
    }
}
