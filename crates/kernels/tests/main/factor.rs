//! Sparse factors of grids, large enough to be cut into branches, against products and known spectra.

use std::f64::consts::PI;

use asmodel_kernels::Buffer;
use asmodel_kernels::factor::{Factor, Ordering, Part, Structure};
use asmodel_sparse::{Csr, from_rows};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

/// Separate grids with these sides, as the entries on and below the diagonal of their Laplacian minus `shift`.
fn grids(sides: &[[usize; 2]], shift: f64) -> Vec<Vec<(u32, f64)>> {
    let mut rows = Vec::new();
    for &[width, height] in sides {
        for index in 0..width * height {
            let before = [(index >= width, width), (index % width > 0, 1)].into_iter().filter(|link| link.0);
            let links = before.map(|(_, step)| ((rows.len() - step) as u32, -1.0));
            rows.push(links.chain([(rows.len() as u32, 4.0 - shift)]).collect());
        }
    }
    rows
}

fn analyze(rows: &[Vec<(u32, f64)>]) -> (Csr, Ordering, Structure) {
    let lower = from_rows(rows.len(), rows.iter().cloned(), |a, b| a + b);
    let ordering = Ordering::new(lower.view()).unwrap();
    let structure = Structure::new(&ordering).unwrap();
    (lower, ordering, structure)
}

fn factor(rows: &[Vec<(u32, f64)>]) -> Factor {
    let (lower, _, structure) = analyze(rows);
    let factor = structure.factor(lower.data()).unwrap();
    assert_eq!(structure.count_negatives(lower.data()), Some(factor.negatives()));
    factor
}

/// The largest error left by solving with each of `parts` in turn, for a right side with a known solution.
fn error(rows: &[Vec<(u32, f64)>], factor: &Factor, parts: &[Part], width: usize) -> f64 {
    let known: Vec<f64> = (0..rows.len() * width).map(|index| ((index * index) as f64).sin()).collect();
    let mut panel = vec![0.0; known.len()];
    for (i, row) in rows.iter().enumerate() {
        for (&(j, entry), vector) in
            row.iter().flat_map(|entry| (0..width).map(move |vector| (entry, vector)))
        {
            let (own, other) = (i * width + vector, j as usize * width + vector);
            panel[own] += entry * known[other];
            panel[other] += if own == other { 0.0 } else { entry * known[own] };
        }
    }
    parts.iter().for_each(|&part| factor.solve(part, &mut panel, width, &mut Buffer::default()));
    assert!(panel.iter().all(|entry| entry.is_finite()));
    panel.iter().zip(&known).map(|(found, known)| (found - known).abs()).fold(0.0, f64::max)
}

const SHAPES: [&[[usize; 2]]; 4] =
    [&[[100, 90]], &[[3, 9000]], &[[70, 60], [1, 1], [50, 80], [1, 500]], &[[1, 1]]];

#[test]
fn a_definite_matrix_is_solved_whole_or_by_its_two_roots() {
    for shape in SHAPES {
        let rows = grids(shape, 0.0);
        let factor = factor(&rows);
        for width in [1, 4, 16] {
            assert!(error(&rows, &factor, &[Part::Whole], width) < 1e-11, "{shape:?}, {width}");
            assert!(error(&rows, &factor, &[Part::Left, Part::Right], width) < 1e-11, "{shape:?}, {width}");
        }
    }
}

#[test]
fn an_indefinite_matrix_is_solved_and_its_negative_eigenvalues_counted() {
    const SHIFT: f64 = 3.21;
    let line =
        |len: usize| (1..=len).map(move |mode| 2.0 - 2.0 * (PI * mode as f64 / (len + 1) as f64).cos());
    for shape in SHAPES {
        let rows = grids(shape, SHIFT);
        let factor = factor(&rows);
        let spectrum =
            shape.iter().flat_map(|&[a, b]| line(a).flat_map(move |x| line(b).map(move |y| x + y)));
        assert_eq!(factor.negatives(), spectrum.filter(|&value| value < SHIFT).count(), "{shape:?}");
        assert!(error(&rows, &factor, &[Part::Whole], 8) < 1e-6, "{shape:?}");
    }
}

#[test]
fn a_solid_is_dissected_and_its_solution_is_independent_of_the_thread_count() {
    const SIDE: usize = 26;
    const SHIFT: f64 = 0.5;
    // The Kronecker cube of the tridiagonal matrix (-1, 2, -1), less the shift.
    let get_coordinates = |node: usize| [node / (SIDE * SIDE), node / SIDE % SIDE, node % SIDE];
    let build_row = |node: usize| {
        let columns = (0..=13).filter_map(|offset| {
            let other = (node + offset / 9 * SIDE * SIDE + offset / 3 % 3 * SIDE + offset % 3)
                .checked_sub(SIDE * SIDE + SIDE + 1)?;
            let pairs = get_coordinates(node).into_iter().zip(get_coordinates(other));
            let value: Option<f64> = pairs.map(|(a, b)| [2.0, -1.0].get(a.abs_diff(b))).product();
            Some((other as u32, value? - if other == node { SHIFT } else { 0.0 }))
        });
        columns.collect()
    };
    let rows: Vec<Vec<_>> = (0..SIDE.pow(3)).map(build_row).collect();
    let (_, ordering, structure) = analyze(&rows);
    assert!((structure.value_count() as f64) < ordering.entries);

    let get_axis_eigenvalue = |mode: usize| 2.0 - 2.0 * (PI * (mode + 1) as f64 / (SIDE + 1) as f64).cos();
    let spectrum =
        (0..rows.len()).map(|mode| get_coordinates(mode).map(get_axis_eigenvalue).iter().product::<f64>());
    let expected_negatives = spectrum.filter(|&value| value < SHIFT).count();
    let errors = [1, 3].map(|thread_count| {
        rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap().install(|| {
            let factor = factor(&rows);
            assert_eq!(factor.negatives(), expected_negatives);
            error(&rows, &factor, &[Part::Whole], 1)
        })
    });
    assert!(errors[0] < 1e-6 && errors[0] == errors[1], "{errors:?}");
}

#[test]
fn a_zero_diagonal_takes_pivots_of_order_two_and_a_singular_matrix_has_no_factor() {
    // The matrix of ones less the identity has the eigenvalue -1, 69 times.
    let build_rows = |diagonal: f64| -> Vec<Vec<_>> {
        (0..70).map(|i| (0..i).map(|j| (j, 1.0)).chain([(i, diagonal)]).collect()).collect()
    };
    let rows = build_rows(0.0);
    let factor = factor(&rows);
    assert_eq!(factor.negatives(), 69);
    assert!(error(&rows, &factor, &[Part::Whole], 4) < 1e-12);
    let (lower, _, structure) = analyze(&build_rows(1.0));
    assert!(structure.factor(lower.data()).is_none() && structure.count_negatives(lower.data()).is_none());
}

#[test]
fn random_indefinite_matrices_have_the_inertia_of_a_dense_solve() {
    let mut rng = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    for order in (1..150).step_by(7) {
        let density = rng.random_range(0.0..1.0f64).powi(3);
        let mut build_row = |i: u32| -> Vec<_> {
            (0..=i)
                .filter_map(|j| {
                    let is_stored = i == j || rng.random_bool(density);
                    if is_stored { Some((j, rng.random_range(-1.0..1.0))) } else { None }
                })
                .collect()
        };
        let rows: Vec<_> = (0..order).map(&mut build_row).collect();
        let mut dense = faer::Mat::zeros(rows.len(), rows.len());
        for (i, row) in rows.iter().enumerate() {
            row.iter().for_each(|&(j, value)| dense[(i, j as usize)] = value);
        }
        let spectrum = dense.self_adjoint_eigenvalues(faer::Side::Lower).unwrap();
        let factor = factor(&rows);
        assert_eq!(factor.negatives(), spectrum.iter().filter(|&&value: &&f64| value < 0.0).count());
        assert!(error(&rows, &factor, &[Part::Whole], 4) < 1e-8, "order {order}");
    }
}
