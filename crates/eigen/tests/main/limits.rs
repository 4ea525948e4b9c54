//! Memory budgets, invalid requests, cancellation and statistics.

use std::sync::atomic::{AtomicUsize, Ordering};

use asmodel_eigen::{Control, End, Error, Operator, Options, Solver, Sparse, estimate_memory, solve, verify};
use faer::Mat;

use crate::matrices::{assert_matches_dense, graph, loose_options, matrix_with_eigenvalues, operator};

fn expander(order: usize) -> Mat<f64> {
    graph((0..order).flat_map(|node| [(node, (node + 1) % order), (node, (node * node + 2) % order)]))
}

#[test]
fn impossible_requests_are_refused() {
    let small = operator::<f32>(&expander(10));
    for k in [0, 11] {
        assert!(matches!(solve(&small, k, &loose_options()), Err(Error::Count { .. })));
    }
    for tolerance in [1e-10, -1.0, 1.0, f64::NAN] {
        assert!(matches!(
            solve(&small, 2, &Options { tolerance, ..loose_options() }),
            Err(Error::Tolerance { .. })
        ));
    }
    let options = Options { max_memory: Some(10), ..loose_options() };
    assert!(matches!(solve(&small, 2, &options), Err(Error::Memory { .. })));
}

#[test]
fn an_undefined_entry_is_an_error() {
    let mut matrix = expander(300);
    matrix[(5, 5)] = f64::NAN;
    for solver in Solver::ALL {
        let outcome = solve(&operator::<f64>(&matrix), 4, &Options { solver, ..loose_options() });
        assert!(matches!(outcome, Err(Error::NotFinite)), "{solver}");
    }
}

#[test]
fn a_spectrum_that_crowds_towards_its_end_is_solved() {
    let matrix = matrix_with_eigenvalues(&(0..700).map(|i| 0.94_f64.powi(i)).collect::<Vec<_>>(), 1);
    let end = End::Smallest;
    assert_matches_dense::<f32>(&matrix, 5, &Options { solver: Solver::Lanczos, end, ..loose_options() });
    let actual =
        assert_matches_dense::<f64>(&matrix, 5, &Options { end, tolerance: 1e-12, ..loose_options() });
    assert_eq!(actual.statistics.solver, Solver::Dense);
}

#[test]
fn a_tight_solve_of_well_parted_eigenvalues_stops_before_its_basis_is_full() {
    let top = (0..40).map(|rank| 1.0 - 0.02 * f64::from(rank));
    let values: Vec<f64> = top.chain((0..760).map(|rank| 0.2 - 0.001 * f64::from(rank))).collect();
    for (k, seed) in [(4, 0), (5, 1), (10, 2), (12, 3)] {
        let options = Options { solver: Solver::Lanczos, tolerance: 1e-11, seed, ..loose_options() };
        let statistics =
            assert_matches_dense::<f64>(&matrix_with_eigenvalues(&values, seed), k, &options).statistics;
        assert!(statistics.iterations <= 10, "{k}: {statistics:?}");
    }
}

#[test]
fn the_least_memory_is_met_by_restarting() {
    let matrix = expander(700);
    for solver in [Solver::Lanczos, Solver::PlainLanczos] {
        let max_memory = Some(*estimate_memory::<f64>(solver, 700, 60).start());
        let restarted = assert_matches_dense::<f64>(
            &matrix,
            60,
            &Options { solver, max_memory, tolerance: 1e-10, ..loose_options() },
        );
        assert!(
            restarted.statistics.restarts > 0 && restarted.statistics.basis < 120,
            "{:?}",
            restarted.statistics
        );
    }
}

#[test]
fn a_run_at_its_limit_keeps_what_converged() {
    let values: Vec<f64> =
        [9.0, 7.0].into_iter().chain((0..600).map(|i| (f64::from(i) / 400.0).cos())).collect();
    let matrix = operator::<f64>(&matrix_with_eigenvalues(&values, 1));
    for solver in [Solver::Lanczos, Solver::PlainLanczos, Solver::Lobpcg, Solver::Chebyshev] {
        let options = Options { solver, tolerance: 1e-8, max_applications: Some(1500), ..loose_options() };
        let Err(Error::Unconverged { partial, .. }) = solve(&matrix, 10, &options) else {
            panic!("{solver}")
        };
        assert!((2..10).contains(&partial.values.len()), "{solver}: {partial:?}");
        assert!((partial.values[1] - 7.0).abs() < 1e-8);
        assert!(verify(&matrix, &partial.values, &partial.vectors).residual < 9e-8);
    }
}

#[test]
fn a_preconditioner_speeds_up_lobpcg() {
    let diagonal = |i: usize| 1.0 + (i * i) as f64;
    let matrix =
        Mat::from_fn(400, 400, |i, j| if i == j { diagonal(i) } else { f64::from(i.abs_diff(j) == 1) / 4.0 });
    let jacobi = Sparse::from_rows(400, |row| [(row as u32, diagonal(row).recip())].into_iter());
    let plain =
        Options::<f64> { solver: Solver::Lobpcg, end: End::Smallest, tolerance: 1e-9, ..loose_options() };
    let [slow, fast] = [plain, Options { preconditioner: Some(&jacobi), ..plain }]
        .map(|options| assert_matches_dense(&matrix, 4, &options).statistics.iterations);
    assert!(5 * fast < slow, "{fast} against {slow}");
}

#[test]
fn reported_defects_are_the_true_ones() {
    let matrix = expander(500);
    let mut actual = assert_matches_dense::<f32>(&matrix, 30, &loose_options());
    let errors = verify(&operator(&matrix), &actual.values, &actual.vectors);
    assert!((errors.residual - actual.worst_residual() * actual.statistics.norm).abs() < 1e-6);
    assert!(
        (errors.orthogonality / 2.0..100.0 * errors.orthogonality).contains(&actual.statistics.orthogonality)
    );
    actual.values[3] += 0.5;
    assert!((verify(&operator(&matrix), &actual.values, &actual.vectors).residual - 0.5).abs() < 1e-4);
}

#[test]
fn the_thread_count_changes_no_bit() {
    let matrix = operator::<f32>(&expander(1500));
    for solver in [Solver::Lanczos, Solver::Lobpcg, Solver::Chebyshev, Solver::Dense] {
        let [one, many] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| solve(&matrix, 250, &Options { solver, ..loose_options() })).unwrap()
        });
        assert!(one.values == many.values && one.vectors.view() == many.vectors.view(), "{solver}");
    }
}

#[test]
fn every_solver_stops_when_it_is_cancelled() {
    /// Cancels at its product with this number, and counts the products.
    struct Cancelling(Sparse<f64>, Control, usize, AtomicUsize);

    impl Operator<f64> for Cancelling {
        fn order(&self) -> usize {
            self.0.order()
        }

        fn apply(&self, x: &[f64], y: &mut [f64], width: usize) {
            if self.3.fetch_add(1, Ordering::Relaxed) == self.2 {
                self.1.cancel();
            }
            self.0.apply(x, y, width);
        }
    }

    for (solver, last) in Solver::ALL.into_iter().flat_map(|solver| [(solver, 2), (solver, 24)]) {
        let matrix = Cancelling(operator(&expander(500)), Control::default(), last, AtomicUsize::new(0));
        let options = Options { solver, tolerance: 1e-9, control: Some(&matrix.1), ..loose_options() };
        assert!(matches!(solve(&matrix, 20, &options), Err(Error::Cancelled)), "{solver}");
        assert_eq!(matrix.3.load(Ordering::Relaxed), last + 1, "{solver}");
    }
}
