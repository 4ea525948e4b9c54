//! (A − σ B)⁻¹ B as an operator.

use asmodel_kernels::factor::{Factor, Part};
use asmodel_kernels::sparse::Step;
use asmodel_kernels::{Buffer, Operator, simd};
use faer::{MatMut, MatRef};

use crate::krylov::inner_product::{InnerProduct, MassOperator, Scratch};
use crate::problem::mass::Mass;
use crate::problem::operators::Operators;
use crate::problem::pencil::Pencil;
use crate::problem::row_summary::probe_entry;
use crate::problem::stored::power_of_two;

/// A shift by this fraction of the smallest row norm makes a singular matrix definite, and is added exactly.
const MIN_RELATIVE_OFFSET: f64 = 1e-12;
/// The row-wise backward error that is always accepted.
const MAX_BACKWARD_ERROR: f64 = 1e-14;
/// A row without mass may have this fraction of the backward error of a row with it, relative to its norm.
const MASSLESS_ROW_WEIGHT: f64 = 0.01;

/// A and B, as entries and as operators.
#[derive(Clone, Copy)]
pub(super) struct System<'a> {
    pub pencil: &'a Pencil<'a>,
    pub operators: Operators<'a, f64>,
    pub mass: Option<&'a Mass<'a>>,
    pub is_complex: bool,
    /// B + τ A, if it replaces B as the inner product of the Krylov bases.
    pub definite_mass: Option<&'a MassOperator<'a, f64>>,
}

impl<'a> System<'a> {
    /// The inner product of the Krylov bases.
    pub fn krylov_inner_product(&self) -> InnerProduct<'a, f64> {
        InnerProduct(self.definite_mass.or(self.operators.inner_product.0))
    }

    pub fn order(&self) -> usize {
        self.pencil.matrix.order
    }

    /// The maximum number of finite eigenvalues.
    pub fn dimension(&self) -> usize {
        self.mass.map_or(self.order(), |mass| mass.rank)
    }

    /// An offset from `value` that is negligible, but well above rounding errors.
    pub fn min_shift_offset(&self, value: f64) -> f64 {
        let min_row_norm = self.pencil.matrix.bounds.row_norms[0].max(1e-280);
        power_of_two(MIN_RELATIVE_OFFSET * min_row_norm.max(value.abs()))
    }

    /// B x, in `scratch` unless B is the identity.
    fn apply_mass<'s>(&self, x: &'s [f64], width: usize, scratch: &'s mut Buffer<f64>) -> &'s [f64] {
        let Some(mass) = self.operators.inner_product.0 else { return x };
        mass.operator.apply(x, scratch.at_least(x.len()), width);
        &scratch[..x.len()]
    }

    /// `residual ← rhs − (A − shift · B) x`.
    fn compute_residual(
        &self,
        shift: f64,
        [rhs, x]: [&[f64]; 2],
        residual: &mut [f64],
        width: usize,
        scratch: &mut Buffer<f64>,
    ) {
        self.operators.matrix.apply(x, residual, width);
        simd::blend(residual, -1.0, rhs, 1.0);
        simd::blend(residual, 1.0, self.apply_mass(x, width, scratch), shift);
    }
}

/// B + τ A for a τ that makes it positive definite.
///
/// The inverse is self-adjoint in this inner product too. Unlike a singular or graded B, it bounds the components
/// without mass, which the Lanczos recurrence would otherwise amplify until they swamp the rest.
pub(super) struct DefiniteMass<'a> {
    operators: Operators<'a, f64>,
    tau: f64,
}

impl<'a> DefiniteMass<'a> {
    /// `None` if no τ suits, as when A is indefinite on the null space of B.
    pub fn new(pencil: &Pencil, operators: Operators<'a, f64>) -> Option<Self> {
        // Both matrices are scaled to a norm near 1. Twice τ is tested, so that the sum is safely definite.
        let is_definite = |tau: &f64| pencil.count_below(-0.5 / tau) == Some(0);
        [0.1, 1e-4].into_iter().find(is_definite).map(|tau| Self { operators, tau })
    }
}

impl Operator<f64> for DefiniteMass<'_> {
    fn order(&self) -> usize {
        self.operators.matrix.order()
    }

    fn apply(&self, x: &[f64], y: &mut [f64], width: usize) {
        let mass = self.operators.inner_product.0.expect("there is a mass matrix");
        mass.operator.apply(x, y, width);
        let step = Step { product: self.tau, input: 0.0, output: 1.0 };
        self.operators.matrix.step(step, x, y, width, &mut Buffer::default());
    }

    fn takes_single_vectors(&self) -> bool {
        true
    }
}

/// (A − σ B)⁻¹.
pub(super) struct Inverse<'a> {
    system: System<'a>,
    pub shift: f64,
    factor: Factor,
    refinement_steps: usize,
    scratch: Scratch<f64, 4>,
}

impl<'a> Inverse<'a> {
    /// The inverse, with the iterative refinement that brings its backward error down to rounding or to `allowed_error`
    /// in the eigenvalues. It is `None` if `max_steps` do not.
    pub fn new(
        system: System<'a>,
        shift: f64,
        factor: Factor,
        allowed_error: f64,
        max_steps: usize,
    ) -> Option<Self> {
        let mut inverse = Self { system, shift, factor, refinement_steps: 0, scratch: Scratch::new() };
        let order = system.order();
        if [0, order].contains(&inverse.count_below()) {
            return Some(inverse);
        }
        // The test solution has entries of at most 1, so a nearly singular matrix cannot hide the error.
        let expected: Vec<f64> = (0..order).map(probe_entry).collect();
        let [zero, mut rhs, mut x, mut residual] = [(); 4].map(|()| vec![0.0; order]);
        let mut scratch = [(); 2].map(|()| Buffer::default());
        system.compute_residual(shift, [&zero, &expected], &mut rhs, 1, &mut scratch[0]);
        let min_relative_mass =
            if system.mass.is_some_and(Mass::is_nearly_singular) { MASSLESS_ROW_WEIGHT } else { 0.0 };
        // Each row has its own bound: a few small pivots affect only a few rows, and a few large rows dominate any norm.
        let bound = |row: usize| {
            let mass_norm = system.mass.map_or(1.0, |mass| mass.stored.summary.row_norm(row));
            let row_norm =
                system.pencil.matrix.summary.row_norm(row).max(system.pencil.matrix.bounds.row_norms[0]);
            let effective_mass = mass_norm.max(min_relative_mass * row_norm / (1.0 + shift.abs()));
            MAX_BACKWARD_ERROR * (row_norm + shift.abs() * mass_norm) + allowed_error * effective_mass
        };
        while inverse.refinement_steps <= max_steps {
            inverse.solve(&rhs, &mut x, 1, &mut scratch);
            system.compute_residual(shift, [&rhs, &x], &mut residual, 1, &mut scratch[0]);
            if residual.iter().enumerate().all(|(row, entry)| entry.abs() <= bound(row)) {
                return Some(inverse);
            }
            inverse.refinement_steps += 1;
        }
        None
    }

    /// The number of eigenvalues below the shift.
    pub fn count_below(&self) -> usize {
        self.factor.negatives()
    }

    fn solve(&self, rhs: &[f64], x: &mut [f64], width: usize, [residual, scratch]: &mut [Buffer<f64>; 2]) {
        x.copy_from_slice(rhs);
        self.factor.solve(Part::Whole, x, width, scratch);
        for _ in 0..self.refinement_steps {
            let residual = residual.at_least(x.len());
            self.system.compute_residual(self.shift, [rhs, x], residual, width, scratch);
            self.factor.solve(Part::Whole, residual, width, scratch);
            simd::blend(x, 1.0, residual, 1.0);
        }
    }
}

/// (A − σ B)⁻¹ B on the B-orthogonal complement of the `locked` vectors, and zero on those.
pub(super) struct DeflatedInverse<'a> {
    pub inverse: &'a Inverse<'a>,
    pub locked: MatRef<'a, f64>,
}

impl Operator<f64> for DeflatedInverse<'_> {
    fn order(&self) -> usize {
        self.locked.nrows()
    }

    fn apply(&self, x: &[f64], y: &mut [f64], width: usize) {
        let system = self.inverse.system;
        let deflate = |panel: &mut [f64]| {
            let panel = MatMut::from_row_major_slice_mut(panel, self.order(), width);
            system.operators.inner_product.project(self.locked, panel);
        };
        self.inverse.scratch.with(|[deflated, weighted, scratch @ ..]| {
            let mut x = x;
            if self.locked.ncols() > 0 {
                let deflated = deflated.at_least(x.len());
                deflated.copy_from_slice(x);
                deflate(deflated);
                x = deflated;
            }
            self.inverse.solve(system.apply_mass(x, width, weighted), y, width, scratch);
        });
        deflate(y);
    }

    fn takes_single_vectors(&self) -> bool {
        true
    }
}
