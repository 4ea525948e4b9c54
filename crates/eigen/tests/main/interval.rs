//! All eigenvalues in an interval, and their number.

use asmodel_eigen::{
    Error, InvalidInput, Options, Problem, Solver, Symmetric, Which, count_eigenvalues,
    eigenpairs_in_interval,
};
use faer::Mat;

use crate::general::{CsrArrays, assert_solves, lattice};
use crate::matrices::{eigenvalues, operator};

/// The lattice has zero twenty times, and the intervals include it at an end, inside, or not at all.
#[test]
fn every_method_finds_the_eigenvalues_of_a_dense_solve() {
    let matrix = lattice(20);
    let (rows, products, all) = (CsrArrays::new(&matrix), operator::<f64>(&matrix), eigenvalues(&matrix));
    for interval in [[0.0, 0.3], [-1.5, 1.7], [f64::NEG_INFINITY, -3.5], [3.7, 9.0], [1e-3, 2e-3], [7.0, 8.0]]
    {
        let is_inside = |value: &f64| (interval[0] - 1e-12..=interval[1] + 1e-12).contains(value);
        let expected: Vec<f64> = all.iter().copied().filter(is_inside).collect();
        let methods = [
            (rows.view(), Solver::Auto),
            (rows.view(), Solver::Dense),
            (Symmetric::Operator(&products), Solver::Lanczos),
        ];
        for (given, solver) in methods {
            let (problem, options) =
                (Problem::new(given, Which::Largest), Options { solver, ..Options::default() });
            let case = format!("{solver} {interval:?}");
            let actual = eigenpairs_in_interval(&problem, interval, &options).expect(&case);
            assert!(actual.values.is_sorted_by(|a, b| a <= &(b + 1e-12)), "{case}");
            assert_solves(&actual, [&matrix, &Mat::identity(400, 400)], &expected, 1e-12, &case);
            let counted = count_eigenvalues(&problem, interval, &options).expect(&case);
            assert_eq!(
                (counted.count, counted.proven),
                (expected.len(), solver != Solver::Lanczos),
                "{case}"
            );
        }
    }
}

#[test]
fn a_descending_or_undefined_interval_is_rejected() {
    let problem = Problem::<f64>::new(Symmetric::Dense(&[1.0]), Which::Largest);
    for interval in [[2.0, 1.0], [f64::NAN, 1.0]] {
        let result = count_eigenvalues(&problem, interval, &Options::default());
        assert!(matches!(result, Err(Error::Input(InvalidInput::Interval(..)))));
    }
}
