//! Random spectra made of clusters, repeats and gaps.

use asmodel_eigen::{End, Options, Solver};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::matrices::{assert_matches_dense, matrix_with_eigenvalues};

fn spectrum() -> impl Strategy<Value = Vec<f64>> {
    let width = prop_oneof![Just(0.0), Just(1e-6), Just(0.02), Just(1.0)];
    prop::collection::vec((-1.0..1.0f64, width, 1..70usize), 1..8).prop_map(|clusters| {
        let members = |(top, width, count): (f64, f64, usize)| {
            (0..count).map(move |i| top - width * i as f64 / count as f64)
        };
        clusters.into_iter().flat_map(members).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_solver_matches_a_dense_solve(
        values in spectrum(),
        fraction in 0.0..1.0f64,
        solver in prop::sample::select(&Solver::ALL),
        end in prop::sample::select(&[End::Largest, End::Smallest]),
        seed in 0..1000u64,
    ) {
        let (matrix, k) = (matrix_with_eigenvalues(&values, seed), 1 + (fraction.powi(3) * values.len() as f64) as usize);
        assert_matches_dense::<f32>(&matrix, k, &Options { solver, end, seed, tolerance: 1e-4, ..Options::default() });
        assert_matches_dense::<f64>(&matrix, k, &Options { solver, end, seed, tolerance: 1e-9, ..Options::default() });
    }
}
