//! Every kind of problem and of input, against dense solves.

use std::sync::atomic::{AtomicUsize, Ordering};

use asmodel_eigen::{
    CsrView, Eigenpairs, End, Error, InvalidInput, Operator, Options, Problem, Real, Solver, Symmetric,
    Which, eigenpairs, solve,
};
use faer::Mat;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::matrices::{eigenvalues, graph, matrix_with_eigenvalues, operator};

const ALL: [Which; 5] =
    [Which::Largest, Which::Smallest, Which::LargestMagnitude, Which::SmallestMagnitude, Which::BothEnds];

pub struct CsrArrays(Vec<u32>, Vec<u32>, Vec<f64>);

impl CsrArrays {
    pub fn new(matrix: &Mat<f64>) -> Self {
        let mut rows = Self(vec![0], Vec::new(), Vec::new());
        for row in 0..matrix.nrows() {
            for (column, &value) in (0..).zip(matrix.col_as_slice(row)).filter(|entry| *entry.1 != 0.0) {
                rows.1.push(column);
                rows.2.push(value);
            }
            rows.0.push(rows.1.len() as u32);
        }
        rows
    }

    pub fn view<T>(&self) -> Symmetric<'_, T> {
        Symmetric::Sparse(CsrView::new((self.0.len() - 1, self.0.len() - 1), &self.0, &self.1, &self.2))
    }
}

pub fn banded(order: usize, band: &[f64]) -> Mat<f64> {
    Mat::from_fn(order, order, |i, j| band.get(i.abs_diff(j)).copied().unwrap_or(0.0))
}

/// A square lattice without a diagonal, whose spectrum is symmetric and holds zero `side` times.
pub fn lattice(side: usize) -> Mat<f64> {
    let distance = |i: usize, j: usize| (i / side).abs_diff(j / side) + (i % side).abs_diff(j % side);
    Mat::from_fn(side * side, side * side, |i, j| f64::from(distance(i, j) == 1))
}

/// SciPy's selection from the whole spectrum, ascending.
fn select(mut all: Vec<f64>, which: Which, sigma: Option<f64>, k: usize) -> Vec<f64> {
    let transformed = |value: f64| sigma.map_or(value, |sigma| (value - sigma).recip());
    let by_size = matches!(which, Which::LargestMagnitude | Which::SmallestMagnitude);
    let key = |&value: &f64| if by_size { transformed(value).abs() } else { transformed(value) };
    all.sort_by(|a, b| key(a).total_cmp(&key(b)));
    let low = match which {
        Which::Smallest | Which::SmallestMagnitude => k,
        Which::BothEnds => k / 2,
        _ => 0,
    };
    all.drain(low..all.len() - (k - low));
    all.sort_by(f64::total_cmp);
    all
}

/// Checks six digits of each value, or `noise` where that is more, and that the vectors are orthonormal eigenvectors.
#[track_caller]
pub fn assert_solves<T: Real>(
    actual: &Eigenpairs<T>,
    [a, b]: [&Mat<f64>; 2],
    expected: &[f64],
    noise: f64,
    case: &str,
) {
    let mut values = actual.values.clone();
    values.sort_by(f64::total_cmp);
    assert_eq!(values.len(), expected.len(), "{case}");
    for (value, expected) in values.iter().zip(expected) {
        assert!(
            (value - expected).abs() <= noise.max(5e-7 * expected.abs()),
            "{case}: {value:e} is not {expected:e}"
        );
    }
    let x = Mat::from_fn(a.nrows(), values.len(), |row, column| actual.vectors.column(column)[row].wide());
    let (ax, bx) = (a * &x, b * &x);
    for (j, &value) in actual.values.iter().enumerate() {
        let residual = (ax.col(j) - bx.col(j) * value).norm_l2() / x.col(j).norm_l2();
        assert!(residual <= 1e-5 * a.norm_l2(), "{case}: residual {j} is {residual:e}");
    }
    let loss = (x.transpose() * bx - Mat::<f64>::identity(values.len(), values.len())).norm_max();
    assert!(loss <= 1e4 * T::EPSILON, "{case}: orthogonality is lost by {loss:e}");
}

#[track_caller]
fn assert_matches_dense(
    matrix: &Mat<f64>,
    all: &[f64],
    which: Which,
    sigma: Option<f64>,
    k: usize,
    options: &Options<f64>,
) -> Eigenpairs<f64> {
    let case = format!("{which:?} {sigma:?} k={k} {} seed {}", options.solver, options.seed);
    let rows = CsrArrays::new(matrix);
    let actual = eigenpairs(&Problem { sigma, ..Problem::new(rows.view(), which) }, k, options);
    let actual = actual.unwrap_or_else(|error| panic!("{case}: {error}"));
    let noise = 1e-13 * all.iter().fold(0.0, |norm: f64, value| norm.max(value.abs()));
    let identity = Mat::identity(all.len(), all.len());
    assert_solves(&actual, [matrix, &identity], &select(all.to_vec(), which, sigma, k), noise, &case);
    actual
}

#[test]
fn random_stiff_graded_low_rank_and_indefinite_matrices_have_six_digits() {
    let seeds = std::env::var("PROPTEST_CASES").map_or(48, |cases| cases.parse().unwrap());
    for seed in 0..seeds {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (order, k) = (rng.random_range(30..420), 1 + (30.0 * rng.random::<f64>().powi(2)) as usize);
        let (decades, rank) = (rng.random_range(2.0..14.0), rng.random_range(1..20));
        let values: Vec<f64> = (0..order)
            .map(|i| match (seed % 6, rng.random::<f64>()) {
                (0, u) => (u * u) * if i % 9 == 0 { 10f64.powf(decades) } else { 1.0 },
                (1, u) => 10f64.powf(-decades * u),
                (2, u) => f64::from(i < rank) * (u - 0.3),
                (3, u) => 2.0 * u - 1.1,
                (4, u) => 10f64.powf(-decades * u) * if i % 3 == 0 { -1.0 } else { 1.0 },
                (_, u) => (u * 12.0).floor() - 2.3 + 1e-4 * f64::from(i < rank),
            })
            .collect();
        let matrix = matrix_with_eigenvalues(&values, seed);
        for which in ALL {
            let solver = if rng.random_bool(0.3) && which == Which::Smallest {
                Solver::ShiftInvert
            } else {
                Solver::Auto
            };
            let relative_error = if rng.random_bool(0.3) { 0.0 } else { 5e-7 };
            let options = Options { solver, seed, relative_error, ..Options::default() };
            assert_matches_dense(&matrix, &values, which, None, k, &options);
            assert_matches_dense(&matrix, &values, which, Some(values[0] * 0.77 + 1e-3), k, &options);
        }
    }
}

#[test]
fn products_alone_give_six_digits_by_default() {
    let values: Vec<f64> = (0..400).map(|i| 1e-3 * f64::from(i + 1).powf(1.5)).collect();
    let (matrix, identity) = (matrix_with_eigenvalues(&values, 1), Mat::identity(400, 400));
    for (solver, k) in Solver::ALL.into_iter().flat_map(|solver| [(solver, 1), (solver, 7)]) {
        let actual = solve(
            &operator::<f64>(&matrix),
            k,
            &Options { solver, end: End::Smallest, ..Options::default() },
        );
        assert_solves(&actual.unwrap(), [&matrix, &identity], &values[..k], 0.0, solver.name());
    }
    let single = solve(&operator::<f32>(&matrix), 2, &Options { end: End::Smallest, ..Options::default() });
    assert!(matches!(single, Err(Error::Precision { .. })), "{single:?}");
}

/// The values are those of the same matrix without its penalised rows, to a part in 1e12.
#[test]
fn a_penalty_on_the_diagonal_costs_no_digit() {
    for order in [60, 600] {
        let mut matrix = banded(order, &[2.0, -1.0]);
        (matrix[(0, 0)], matrix[(order - 1, order - 1)]) = (1e15, 1e18);
        let rows = CsrArrays::new(&matrix);
        let actual =
            eigenpairs::<f64>(&Problem::new(rows.view(), Which::Smallest), 4, &Options::default()).unwrap();
        let expected =
            [1.0, 2.0, 3.0, 4.0].map(|j| 2.0 - 2.0 * (j * std::f64::consts::PI / (order - 1) as f64).cos());
        assert_solves(&actual, [&matrix, &Mat::identity(order, order)], &expected, 0.0, "penalty");
        assert!(actual.statistics.solver == Solver::ShiftInvert && actual.statistics.proven);
    }
}

#[test]
fn inertia_finds_every_copy_of_a_repeated_eigenvalue() {
    let triangles = (0..120).map(|node| (node, node / 3 * 3 + (node + 1) % 3));
    let laplacian =
        Mat::<f64>::identity(321, 321) - graph(triangles.chain((120..320).map(|node| (node, node + 1))));
    let (all, options) =
        (eigenvalues(&laplacian), Options { solver: Solver::ShiftInvert, ..Options::default() });
    for k in [3, 41, 50] {
        assert!(assert_matches_dense(&laplacian, &all, Which::Smallest, None, k, &options).statistics.proven);
        assert_matches_dense(&laplacian, &all, Which::LargestMagnitude, Some(1.5), k, &options);
        assert_matches_dense(&laplacian, &all, Which::Largest, None, k, &options);
    }
}

#[test]
fn a_shift_on_an_eigenvalue_of_a_matrix_without_a_diagonal() {
    let matrix = lattice(20);
    let all = eigenvalues(&matrix);
    for k in [5, 20, 24] {
        assert_matches_dense(&matrix, &all, Which::SmallestMagnitude, None, k, &Options::default());
    }
}

#[test]
fn every_form_of_input_solves_the_generalised_problem() {
    let order = 220;
    let (a, b) = (banded(order, &[0.7, -1.0]) * 1e9, banded(order, &[4e-3, 1e-3]));
    let cosines = (1..=order).map(|j| 2.0 * (j as f64 * std::f64::consts::PI / (order + 1) as f64).cos());
    let all: Vec<f64> = cosines.map(|cosine| 1e12 * (0.7 - cosine) / (4.0 + cosine)).collect();
    let (rows, weights, products) = (CsrArrays::new(&a), CsrArrays::new(&b), operator::<f64>(&a));
    let entries: Vec<f64> = (0..order).flat_map(|j| a.col_as_slice(j).to_vec()).collect();
    let multiply = |x: &[f64], y: &mut [f64], width| {
        products.apply(x, y, width);
        Ok(())
    };
    let forms = [
        rows.view(),
        Symmetric::Dense(&entries),
        Symmetric::Callback { order, multiply: &multiply, takes_blocks: true },
    ];
    for (matrix, which) in forms.into_iter().flat_map(|form| ALL.map(|which| (form, which))) {
        for sigma in [None, Some(2e11), Some(-3e12)] {
            let actual = eigenpairs(
                &Problem { mass: Some(weights.view()), sigma, ..Problem::new(matrix, which) },
                5,
                &Options::default(),
            );
            let case = format!("{which:?} {sigma:?}");
            assert_solves(&actual.expect(&case), [&a, &b], &select(all.clone(), which, sigma, 5), 0.0, &case);
        }
    }
    let problem = Problem { mass: Some(weights.view()), ..Problem::new(rows.view(), Which::BothEnds) };
    let single = eigenpairs::<f32>(&problem, 4, &Options::default()).unwrap();
    assert_solves(&single, [&a, &b], &select(all, Which::BothEnds, None, 4), 1e7, "f32");
}

#[test]
fn a_warm_start_saves_work_and_a_wrong_one_misleads_nothing() {
    let matrix = lattice(24) + Mat::from_fn(576, 576, |i, j| f64::from(i == j) * (i as f64).cos());
    let (all, options) = (eigenvalues(&matrix), Options { solver: Solver::Lanczos, ..Options::default() });
    let cold = assert_matches_dense(&matrix, &all, Which::Largest, None, 24, &options);
    let start: Vec<f64> = (0..24).flat_map(|j| cold.vectors.column(j).to_vec()).collect();
    let warm =
        assert_matches_dense(&matrix, &all, Which::Largest, None, 24, &Options { start: &start, ..options });
    assert!(warm.statistics.iterations == 1 && warm.statistics.applications < cold.statistics.applications);
    for (solver, k) in Solver::FOR_MATRICES.iter().copied().flat_map(|solver| [(solver, 1), (solver, 4)]) {
        assert_matches_dense(
            &matrix,
            &all,
            Which::Largest,
            None,
            k,
            &Options { solver, start: &start[20 * 576..], ..options },
        );
    }
}

#[test]
fn a_failing_product_ends_the_solve_with_its_error() {
    let (products, calls) = (operator::<f64>(&lattice(20)), AtomicUsize::new(0));
    for which in ALL {
        calls.store(0, Ordering::Relaxed);
        let multiply = |x: &[f64], y: &mut [f64], width| {
            products.apply(x, y, width);
            if calls.fetch_add(1, Ordering::Relaxed) < 20 { Ok(()) } else { Err("broken".into()) }
        };
        let problem =
            Problem::new(Symmetric::Callback { order: 400, multiply: &multiply, takes_blocks: true }, which);
        let outcome = eigenpairs(&problem, 6, &Options::default());
        assert!(matches!(outcome, Err(Error::Product(error)) if error.to_string() == "broken"));
        assert_eq!(calls.load(Ordering::Relaxed), 21);
    }
}

#[test]
fn malformed_problems_are_refused_by_cause() {
    let error = |matrix: Symmetric<f64>, mass: Option<Symmetric<f64>>| match eigenpairs(
        &Problem { mass, ..Problem::new(matrix, Which::Largest) },
        1,
        &Options::default(),
    ) {
        Err(Error::Input(error)) => error,
        other => panic!("{other:?}"),
    };
    let valid = Symmetric::Dense(&[2.0, 1.0, 1.0, 2.0]);
    assert_eq!(error(Symmetric::Dense(&[1.0; 5]), None), InvalidInput::DenseLength(5));
    assert_eq!(
        error(Symmetric::Sparse(CsrView::new((1, 2), &[0, 1], &[1], &[1.0])), None),
        InvalidInput::Shape { rows: 1, columns: 2 }
    );
    assert_eq!(error(Symmetric::Dense(&[f64::NAN]), None), InvalidInput::NotFinite("matrix"));
    assert!(matches!(error(Symmetric::Dense(&[1.0, 2.0, 0.0, 1.0]), None), InvalidInput::Asymmetric { .. }));
    assert_eq!(
        error(valid, Some(Symmetric::Dense(&[1.0]))),
        InvalidInput::Order { name: "mass matrix", actual: 1, expected: 2 }
    );
    assert_eq!(error(valid, Some(Symmetric::Dense(&[1.0, 2.0, 2.0, 1.0]))), InvalidInput::MassIndefinite);
}

#[test]
fn the_thread_count_changes_no_bit_of_shift_invert() {
    let rows = CsrArrays::new(&lattice(52));
    let problem = Problem { sigma: Some(1.234), ..Problem::new(rows.view(), Which::LargestMagnitude) };
    let [one, many] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| eigenpairs::<f64>(&problem, 8, &Options::default())).unwrap()
    });
    assert!(one.values == many.values && one.vectors.view() == many.vectors.view());
}
