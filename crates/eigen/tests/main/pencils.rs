//! Multiple eigenvalues, shifts on an eigenvalue, graded and singular mass matrices, and callbacks.

use std::sync::atomic::{AtomicUsize, Ordering};

use asmodel_eigen::{Error, InvalidInput, Operator, Options, Problem, Solver, Symmetric, Which, eigenpairs};
use faer::Mat;

use crate::general::{CsrArrays, assert_solves, banded, lattice};
use crate::matrices::{eigenvalues, matrix_with_eigenvalues, operator};

fn diagonal(order: usize, entry: impl Fn(usize) -> f64) -> Mat<f64> {
    Mat::from_fn(order, order, |i, j| if i == j { entry(i) } else { 0.0 })
}

#[test]
fn shift_invert_finds_a_hundred_copies() {
    let chain = banded(8, &[2.0, -1.0]);
    let matrix = Mat::from_fn(800, 800, |i, j| if i / 8 == j / 8 { chain[(i % 8, j % 8)] } else { 0.0 });
    let (rows, options) =
        (CsrArrays::new(&matrix), Options { solver: Solver::ShiftInvert, ..Options::default() });
    for k in [100, 120] {
        let actual = eigenpairs::<f64>(&Problem::new(rows.view(), Which::Smallest), k, &options).unwrap();
        assert_solves(
            &actual,
            [&matrix, &Mat::identity(800, 800)],
            &eigenvalues(&matrix)[..k],
            0.0,
            "copies",
        );
        assert!(actual.statistics.proven);
    }
}

#[test]
fn a_shift_on_an_eigenvalue_takes_few_solves_at_any_offset() {
    for offset in [0.0, 1000.0] {
        let matrix = banded(501, &[2.0 + offset, -1.0]);
        let rows = CsrArrays::new(&matrix);
        let problem =
            Problem { sigma: Some(2.0 + offset), ..Problem::new(rows.view(), Which::LargestMagnitude) };
        let actual = eigenpairs::<f64>(&problem, 5, &Options::default()).unwrap();
        assert_solves(
            &actual,
            [&matrix, &Mat::identity(501, 501)],
            &eigenvalues(&matrix)[248..253],
            0.0,
            "shift",
        );
        assert!(actual.statistics.solver == Solver::ShiftInvert && actual.statistics.applications < 400);
    }
}

/// Condensing the massless unknowns of tridiag(−1, 2, −1) leaves half of that matrix on the others.
#[test]
fn massless_and_nearly_massless_unknowns_give_the_condensed_eigenpairs() {
    for (order, small) in [(61, 0.0), (61, 1e-30), (401, 0.0), (401, 1e-16)] {
        let (a, b) = (banded(order, &[2.0, -1.0]), diagonal(order, |i| if i % 2 == 0 { small } else { 1.0 }));
        let (rows, weights) = (CsrArrays::new(&a), CsrArrays::new(&b));
        let problem = Problem { mass: Some(weights.view()), ..Problem::new(rows.view(), Which::Smallest) };
        let expected = &eigenvalues(&banded(order / 2, &[1.0, -0.5]))[..6];
        assert_solves(
            &eigenpairs::<f64>(&problem, 6, &Options::default()).unwrap(),
            [&a, &b],
            expected,
            0.0,
            "mass",
        );
        let largest =
            eigenpairs::<f64>(&Problem { which: Which::Largest, ..problem }, 1, &Options::default());
        assert_eq!(matches!(largest, Err(Error::Input(InvalidInput::MassSingular { .. }))), small == 0.0);
    }
}

#[test]
fn a_chosen_solver_gives_six_digits_on_a_graded_matrix_or_fails() {
    let mut matrix = banded(200, &[2.0, -1.0]);
    (matrix[(0, 0)], matrix[(199, 199)]) = (1e20, 1e20);
    let (rows, expected) = (CsrArrays::new(&matrix), eigenvalues(&banded(198, &[2.0, -1.0])));
    for solver in Solver::ALL {
        let options = Options { solver, max_applications: Some(20_000), ..Options::default() };
        match eigenpairs::<f64>(&Problem::new(rows.view(), Which::Smallest), 4, &options) {
            Ok(actual) => assert_solves(
                &actual,
                [&matrix, &Mat::identity(200, 200)],
                &expected[..4],
                0.0,
                solver.name(),
            ),
            Err(error) => assert!(
                solver != Solver::Auto
                    && matches!(error, Error::Precision { .. } | Error::Unconverged { .. }),
                "{solver}: {error}"
            ),
        }
    }
}

#[test]
fn a_large_diagonal_does_not_hide_a_missing_triangle() {
    for (penalty, offset) in [(1e30, 0.0), (0.0, -1e6)] {
        let mut upper =
            Mat::from_fn(300, 300, |i, j| if i == j { 2.0 + offset } else { -f64::from(j == i + 1) });
        upper[(0, 0)] += penalty;
        let (rows, entries) = (
            CsrArrays::new(&upper),
            (0..300).flat_map(|j| upper.col_as_slice(j).to_vec()).collect::<Vec<_>>(),
        );
        for matrix in [rows.view(), Symmetric::Dense(&entries)] {
            let result = eigenpairs::<f64>(&Problem::new(matrix, Which::Smallest), 2, &Options::default());
            assert!(matches!(result, Err(Error::Input(InvalidInput::Asymmetric { .. }))), "{result:?}");
        }
    }
}

/// The order is large enough for the recurrence's own bound to replace the inertia, unless a cluster fills the block.
#[test]
fn the_inertia_is_counted_only_if_the_cheaper_check_does_not_apply() {
    let side = 110;
    let rows = |copies: usize| {
        let entries = (0..copies * side * side).map(move |node| {
            let (x, y) = (node % side, node / side % side);
            let neighbors =
                [(x > 0, -1), (x + 1 < side, 1), (y > 0, -(side as isize)), (y + 1 < side, side as isize)];
            let neighbors = neighbors.into_iter().filter(|neighbor| neighbor.0);
            neighbors
                .map(move |(_, step)| (node.wrapping_add_signed(step) as u32, -1.0))
                .chain([(node as u32, 4.0)])
        });
        asmodel_sparse::from_rows(copies * side * side, entries, |sum, term| sum + term)
    };
    let smallest = 4.0 - 4.0 * (std::f64::consts::PI / (side + 1) as f64).cos();
    for (copies, prove, is_proven) in [(1, false, false), (1, true, true), (5, false, true)] {
        let matrix = rows(copies);
        let problem = Problem::new(Symmetric::Sparse(matrix.view()), Which::Smallest);
        let actual = eigenpairs::<f64>(&problem, 6, &Options { prove, ..Options::default() }).unwrap();
        assert_eq!(actual.statistics.proven, is_proven);
        assert_eq!(
            actual.values.iter().filter(|&&value| (value / smallest - 1.0).abs() < 1e-6).count(),
            copies
        );
    }
}

#[test]
fn a_callback_without_blocks_takes_few_products_and_finds_every_copy() {
    let separated: Vec<f64> =
        [100.0, -50.0].into_iter().chain((0..498).map(|i| f64::from(i) / 498.0)).collect();
    let repeated: Vec<f64> = [3.0; 7].into_iter().chain((0..493).map(|i| f64::from(i) / 498.0)).collect();
    for (values, expected, max_products) in [(separated, &[-50.0, 100.0][..], 30), (repeated, &[3.0; 7], 500)]
    {
        let matrix = matrix_with_eigenvalues(&values, 1);
        let (products, count) = (operator::<f64>(&matrix), AtomicUsize::new(0));
        let multiply = |x: &[f64], y: &mut [f64], width| {
            count.fetch_add(width, Ordering::Relaxed);
            products.apply(x, y, width);
            Ok(())
        };
        let callback = Symmetric::Callback { order: 500, multiply: &multiply, takes_blocks: false };
        let actual =
            eigenpairs(&Problem::new(callback, Which::LargestMagnitude), expected.len(), &Options::default())
                .unwrap();
        assert_solves(&actual, [&matrix, &Mat::identity(500, 500)], expected, 0.0, "callback");
        assert!(count.load(Ordering::Relaxed) <= max_products, "{count:?}");
    }
}

/// A unitary diagonal similarity makes the lattice complex, and keeps its multiple eigenvalues.
#[test]
fn a_hermitian_matrix_gives_each_complex_eigenvector_once() {
    let real = lattice(12);
    let real_form = Mat::from_fn(288, 288, |i, j| {
        let (sin, cos) = ((i / 2) as f64 - (j / 2) as f64).sin_cos();
        real[(i / 2, j / 2)] * [[cos, -sin], [sin, cos]][i % 2][j % 2]
    });
    let (rows, expected) = (CsrArrays::new(&real_form), eigenvalues(&real));
    for k in [1, 2, 9] {
        let problem = Problem { is_complex: true, ..Problem::new(rows.view(), Which::Smallest) };
        let actual = eigenpairs::<f64>(&problem, k, &Options::default()).unwrap();
        assert_solves(&actual, [&real_form, &Mat::identity(288, 288)], &expected[..k], 0.0, "complex");
        assert!(
            asmodel_eigen::verify_problem(&problem, &actual.values, &actual.vectors).unwrap().orthogonality
                < 1e-12
        );
    }
}
