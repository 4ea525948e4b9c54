//! The stationary distribution, accurate in every entry however small.

use asmodel_control::{Cancelled, Control};
use asmodel_kernels::{Matrix, dense, simd};
use faer::{Accum, MatMut};

use crate::JointWalk;
use crate::elimination::Reduced;

/// The sought bound on |(Pᵀπ)ᵢ / πᵢ − 1|.
const TOLERANCE: f64 = 1e-12;
/// Rounding can stop the iteration short of [`TOLERANCE`]; up to this much is still good for ten digits.
const ACCEPTABLE: f64 = 1e-10;
/// GMRES steps between restarts.
const CYCLE: usize = 24;
/// Cycles without a tenfold gain after which the graph is taken to have long paths.
const PATIENCE: usize = 4;
/// The same once elimination has removed what it can.
const LAST_PATIENCE: usize = 400;
/// The same where the weights span many orders of magnitude. What is slow then is not paths, and never ends.
const UNEVEN_PATIENCE: usize = 20;
/// What to do about such weights.
const ADVICE: &str =
    "if they are p-values or E-values, give −log10 of them; else give their ranks, or no weights";
/// The most that one cycle shrinks an entry, which keeps it positive.
const MIN_FACTOR: f64 = 1e-3;

/// The stationary distribution could not be computed.
#[derive(Debug, thiserror::Error)]
#[error(
    "the walk's stationary distribution did not converge, because the weights differ too much in size; {ADVICE}"
)]
pub struct Unsettled;

/// Why a walk cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Its stationary distribution could not be computed.
    #[error(transparent)]
    Unsettled(#[from] Unsettled),
    /// It has more eigenvalues next to 1 than were to be told from the rest.
    #[error(
        "the weights span {span} orders of magnitude, and so cut the network into {groups} all but unconnected groups, \
         more than the {k} modules sought; {ADVICE}"
    )]
    Trapped {
        /// Orders of magnitude from the least weight to the largest.
        span: u32,
        /// The groups that the walk almost never leaves.
        groups: usize,
        /// The eigenvectors sought.
        k: usize,
    },
    /// The caller cancelled.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// A positive solution of Pᵀπ = π. The scale of each component is arbitrary.
pub(crate) fn solve(walk: &JointWalk, control: &Control) -> Result<Vec<f64>, Error> {
    let degree = |node| walk.edges(node, 0).map(|(_, weight)| weight).sum();
    let mut mass: Vec<f64> = (0..walk.order()).map(degree).collect();
    if !walk.is_plain() {
        mass.iter_mut().for_each(|mass| *mass = (*mass + 1.0).sqrt());
        let mut transposed = walk.transposed();
        if balance(&mut mass, PATIENCE, control, |x, y| transposed.apply(x, y, 1)).is_err() {
            let reduced = Reduced::new(walk, control)?;
            let core = reduced.core();
            let mut kept = vec![1.0; core.rows()];
            let patience = if walk.wide_span().is_some() { UNEVEN_PATIENCE } else { LAST_PATIENCE };
            balance(&mut kept, patience, control, |x, y| core.spread(x, y, 1))?;
            mass = reduced.restore(&kept);
            mass.truncate(walk.order());
        }
    }
    if mass.iter().all(|mass| mass.is_normal()) { Ok(mass) } else { Err(Unsettled.into()) }
}

/// Improves `mass` until `push`, the product with a transposed stochastic matrix, leaves it unchanged.
///
/// Each cycle solves for a *relative* correction, so small entries weigh as much as large ones.
fn balance(
    mass: &mut [f64],
    patience: usize,
    control: &Control,
    mut push: impl FnMut(&[f64], &mut [f64]),
) -> Result<(), Error> {
    let order = mass.len();
    let (mut scaled, mut imbalance) = (vec![0.0; order], vec![0.0; order]);
    let mut basis = Matrix::zeros(order, CYCLE);
    let (mut milestone, mut idle) = (f64::INFINITY, 0);
    loop {
        control.check()?;
        // Lazy steps give entries that the last cycle left far too small their order of magnitude.
        for _ in 0..2 {
            push(mass, &mut scaled);
            mass.iter_mut().zip(&scaled).for_each(|(mass, pushed)| *mass = 0.25 * *mass + 0.75 * pushed);
        }
        push(mass, &mut imbalance);
        imbalance.iter_mut().zip(&*mass).for_each(|(pushed, mass)| *pushed = *pushed / mass - 1.0);
        let worst = imbalance.iter().map(|entry| entry.abs()).max_by(f64::total_cmp).unwrap_or(0.0);
        (milestone, idle) = if worst < milestone / 10.0 { (worst, 0) } else { (milestone, idle + 1) };
        if worst <= TOLERANCE || worst <= ACCEPTABLE && idle > 1 {
            return Ok(());
        }
        if idle >= patience || !worst.is_finite() {
            return Err(Unsettled.into());
        }
        gmres(&mut imbalance, &mut basis, TOLERANCE / 4.0 / worst, |x, y| {
            scaled.iter_mut().zip(x).zip(&*mass).for_each(|((scaled, x), mass)| *scaled = x * mass);
            push(&scaled, y);
            y.iter_mut().zip(x).zip(&*mass).for_each(|((y, x), mass)| *y = x - *y / mass);
        });
        mass.iter_mut().zip(&imbalance).for_each(|(mass, change)| *mass *= (1.0 + change).max(MIN_FACTOR));
    }
}

/// One cycle of GMRES (Saad & Schultz 1986), which replaces the right-hand side `vector` by a solution.
fn gmres(
    vector: &mut [f64],
    basis: &mut Matrix<f64>,
    reduction: f64,
    mut apply: impl FnMut(&[f64], &mut [f64]),
) {
    // A residual at the level of rounding is no longer in the range of the singular matrix.
    let reduction = reduction.max(1e-10);
    let mut length = simd::dot(vector, vector).sqrt();
    let mut target = vec![length];
    let goal = reduction * length;
    let (mut triangle, mut rotations) = (Vec::<Vec<f64>>::new(), Vec::<(f64, f64)>::new());
    for step in 0..basis.columns() {
        simd::scale(vector, length.recip());
        basis.view_mut().subcols_mut(step, 1).copy_from(as_column(vector));
        apply(basis.column(step), vector);
        let components = dense::project(basis.view().subcols(0, step + 1), as_column(vector));
        length = simd::dot(vector, vector).sqrt();

        let mut column: Vec<f64> = components.view().col(0).iter().copied().collect();
        for (i, (cos, sin)) in rotations.iter().enumerate() {
            (column[i], column[i + 1]) =
                (cos * column[i] + sin * column[i + 1], cos * column[i + 1] - sin * column[i]);
        }
        let pivot = column[step].hypot(length);
        if pivot <= f64::EPSILON {
            break;
        }
        let (cos, sin) = (column[step] / pivot, length / pivot);
        column[step] = pivot;
        triangle.push(column);
        rotations.push((cos, sin));
        target.push(-sin * target[step]);
        target[step] *= cos;
        if target[step + 1].abs() <= goal {
            break;
        }
    }
    target.truncate(triangle.len());
    for (step, column) in triangle.iter().enumerate().rev() {
        target[step] /= column[step];
        (0..step).for_each(|i| target[i] -= column[i] * target[step]);
    }
    let used = basis.view().subcols(0, target.len());
    dense::multiply(as_column(vector), Accum::Replace, used, as_column(&mut target).as_ref(), 1.0);
}

fn as_column(vector: &mut [f64]) -> MatMut<'_, f64> {
    let rows = vector.len();
    MatMut::from_column_major_slice_mut(vector, rows, 1)
}
