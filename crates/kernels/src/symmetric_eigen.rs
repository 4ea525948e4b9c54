//! The dense symmetric eigenproblem, assembled from faer's steps so that only wanted vectors are transformed.

use faer::diag::Diag;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::{evd, householder};
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Col, Conj, Mat, MatMut, MatRef, Par};
use rayon::prelude::*;

use crate::inverse_iteration::Tridiagonal;
use crate::{Decomposition, NoConvergence, Real, band};

/// Below this order a band is not worth telling from a full matrix.
const MIN_BAND_ORDER: usize = 200;
/// Reflectors applied at once in the back-transformation.
const REFLECTORS: usize = 48;
/// Eigenvectors transformed by one task.
const STRIP: usize = 64;
/// Rows per share of a tridiagonalisation step. faer splits its sums by the number of shares, so that number
/// follows the order of the matrix and never the size of the pool.
const ROWS_PER_SHARE: usize = 400;
/// From this order on, inverse iteration is faster than divide and conquer.
const MIN_ITERATED_ORDER: usize = 100;
/// The order at which divide and conquer hands over to the QR iteration, whose rotations are slow.
const SMALLEST_SPLIT: usize = 24;

pub(crate) fn largest<T: Real>(matrix: MatMut<T>, count: usize) -> Result<Decomposition<T>, NoConvergence> {
    // Block Lanczos gives bands as wide as its blocks.
    let order = matrix.nrows();
    match (band::width(matrix.rb()), order >= MIN_BAND_ORDER) {
        (0..=1, _) => {
            let (diagonal, below) = get_tridiagonal_part(matrix.rb());
            tridiagonal(&diagonal, &below, count)
        }
        (2..=16, true) => of_band::<T, 16>(matrix, count),
        (17..=32, true) => of_band::<T, 32>(matrix, count),
        (33..=48, true) => of_band::<T, 48>(matrix, count),
        _ => of_full(matrix, count),
    }
}

/// The diagonal and the subdiagonal.
fn get_tridiagonal_part<T: Real>(matrix: MatRef<T>) -> (Vec<T>, Vec<T>) {
    let order = matrix.nrows();
    ((0..order).map(|i| matrix[(i, i)]).collect(), (1..order).map(|i| matrix[(i, i - 1)]).collect())
}

fn of_band<T: Real, const B: usize>(
    mut matrix: MatMut<T>,
    count: usize,
) -> Result<Decomposition<T>, NoConvergence> {
    let (diagonal, below) = band::reduce::<T, B>(matrix.rb_mut());
    let mut found = tridiagonal(&diagonal, &below, count)?;
    band::restore::<T, B>(matrix.rb(), found.vectors.as_mut());
    Ok(found)
}

fn of_full<T: Real>(mut matrix: MatMut<T>, count: usize) -> Result<Decomposition<T>, NoConvergence> {
    let order = matrix.nrows();
    fill_rank(matrix.rb_mut());
    let par = shares(order);
    let mut factors = Mat::<T>::zeros(REFLECTORS.min(order), order - 1);
    let scratch = evd::tridiag::tridiag_in_place_scratch::<T>(order, par, Default::default());
    evd::tridiag::tridiag_in_place(
        matrix.rb_mut(),
        factors.as_mut(),
        par,
        MemStack::new(&mut MemBuffer::new(scratch)),
        Default::default(),
    );
    let (diagonal, below) = get_tridiagonal_part(matrix.rb());
    let mut found = tridiagonal(&diagonal, &below, count)?;

    let reflectors = matrix.rb().submatrix(1, 0, order - 1, order - 1);
    found.vectors.as_mut().subrows_mut(1, order - 1).par_col_chunks_mut(STRIP).for_each(|strip| {
        let scratch = householder::apply_block_householder_sequence_on_the_left_in_place_scratch::<T>(
            order - 1,
            factors.nrows(),
            strip.ncols(),
        );
        householder::apply_block_householder_sequence_on_the_left_in_place_with_conj(
            reflectors,
            factors.as_ref(),
            Conj::No,
            strip,
            Par::Seq,
            MemStack::new(&mut MemBuffer::new(scratch)),
        );
    });
    Ok(found)
}

/// Changes the lower triangle by less than its rounding error, so that it has full rank.
///
/// Past the rank of a matrix such as one of ones, each reflector leaves a remainder ε times the last. That soon
/// underflows, and the reflectors are then undefined or not orthogonal.
fn fill_rank<T: Real>(mut matrix: MatMut<T>) {
    let order = matrix.nrows();
    let largest =
        |j: usize| matrix.rb().col(j).iter().skip(j).fold(0.0, |most, entry| entry.wide().abs().max(most));
    let noise = T::EPSILON * (0..order).map(largest).fold(0.0, f64::max);
    for j in 0..order {
        for entry in matrix.rb_mut().col_mut(j).iter_mut().skip(j) {
            *entry = if entry.wide().abs() < T::EPSILON * noise { T::ZERO } else { *entry };
        }
        matrix[(j, j)] += T::of(noise * ((j * j) as f64).cos());
    }
}

/// All eigenpairs of the symmetric tridiagonal matrix with the given diagonal and the entries `below` it.
pub fn tridiagonal_eigen(diagonal: &[f64], below: &[f64]) -> Result<Decomposition<f64>, NoConvergence> {
    tridiagonal(diagonal, below, diagonal.len())
}

fn tridiagonal<T: Real>(
    diagonal: &[T],
    below: &[T],
    count: usize,
) -> Result<Decomposition<T>, NoConvergence> {
    let order = diagonal.len();
    if !diagonal.iter().chain(below).all(|entry| entry.wide().is_finite()) {
        return Err(NoConvergence);
    }
    // faer's deflation test has an absolute floor, so the norm must be near 1.
    let norm =
        diagonal.iter().chain(below).fold(f64::MIN_POSITIVE, |norm, entry| entry.wide().abs().max(norm));
    if T::EPSILON > f64::EPSILON && order >= MIN_ITERATED_ORDER && norm > f64::MIN_POSITIVE {
        let scale = |entry: &T| entry.wide() / norm;
        let diagonal: Vec<f64> = diagonal.iter().map(scale).collect();
        let beside: Vec<f64> = std::iter::once(0.0).chain(below.iter().map(scale)).collect();
        if let Some(mut found) = (Tridiagonal { diagonal: &diagonal, beside: &beside }).largest(count) {
            found.values.iter_mut().chain([&mut found.norm]).for_each(|value| *value *= norm);
            return Ok(found);
        }
    }
    let scaled = |entries: &[T]| {
        Col::from_fn(order, |i| entries.get(i).map_or(T::ZERO, |entry| T::of(entry.wide() / norm)))
    };
    let par = shares(order);
    let params = evd::SelfAdjointEvdParams { recursion_threshold: SMALLEST_SPLIT, ..faer::auto!(T) }.into();
    let scratch = evd::self_adjoint_evd_scratch::<T>(order, evd::ComputeEigenvectors::Yes, par, params);
    let (mut values, mut vectors) = (Diag::<T>::zeros(order), Mat::<T>::zeros(order, order));
    evd::tridiagonal_self_adjoint_evd(
        scaled(diagonal).as_diagonal(),
        scaled(below).as_diagonal(),
        values.as_mut(),
        Some(vectors.as_mut()),
        par,
        MemStack::new(&mut MemBuffer::new(scratch)),
        params,
    )
    .map_err(|_| NoConvergence)?;
    Ok(Decomposition {
        values: values.column_vector().iter().rev().take(count).map(|value| value.wide() * norm).collect(),
        norm: values.column_vector().norm_max().wide() * norm,
        vectors: vectors.as_ref().reverse_cols().subcols(0, count).to_owned(),
    })
}

fn shares(order: usize) -> Par {
    match order / ROWS_PER_SHARE {
        0 => Par::Seq,
        shares => Par::rayon((shares + 1).next_power_of_two()),
    }
}
