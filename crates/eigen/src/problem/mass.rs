//! The mass matrix B: its definiteness and rank, and the reduction of A x = λ B x to standard form.

use asmodel_kernels::factor::{Factor, Part};
use asmodel_kernels::{Buffer, Operator, Real};
use faer::{Mat, MatMut};

use super::pencil::Pencil;
use super::stored::StoredMatrix;
use crate::error::Failure;
use crate::krylov::completeness::{CompletenessResult, search_complement};
use crate::krylov::context::SolverContext;
use crate::krylov::filter::Filter;
use crate::krylov::inner_product::Scratch;
use crate::{End, InvalidInput, Options, Solver};

/// The number of vectors that are transformed together.
const WIDTH: usize = 16;
/// B is well conditioned if its diagonal entries are within this factor of each other, and the smallest eigenvalue
/// after scaling to a unit diagonal is at least the reciprocal.
const MAX_CONDITION: f64 = 1e3;
/// The limit on products of the Lanczos test of that eigenvalue. Finite-element mass matrices need about 200.
const MAX_TEST_PRODUCTS: u64 = 400;
/// After scaling to a unit diagonal, eigenvalues of at most this magnitude count as zero.
const NULL_THRESHOLD: f64 = 1e-12;

/// A positive semidefinite B.
pub(crate) struct Mass<'a> {
    pub stored: &'a StoredMatrix<'a>,
    pub rank: usize,
    pub is_well_conditioned: bool,
}

impl<'a> Mass<'a> {
    /// Checks that `stored` is positive semidefinite. It is factored only if cheaper tests are inconclusive.
    pub fn new(stored: &'a StoredMatrix<'a>, budget: u64) -> Result<Self, Failure> {
        let (order, diagonal, radii) = (stored.order, &stored.summary.diagonal, &stored.summary.radii);
        let indefinite = Failure::Input(InvalidInput::MassIndefinite);
        if (0..order).any(|row| diagonal[row] < 0.0 || diagonal[row] == 0.0 && radii[row] > 0.0) {
            return Err(indefinite);
        }
        let mut rank = diagonal.iter().filter(|&&entry| entry > 0.0).count();
        let mut is_definite_when_scaled =
            (0..order).all(|row| radii[row] <= (1.0 - 1.0 / MAX_CONDITION) * diagonal[row]);
        if !is_definite_when_scaled {
            let scaled = stored.with_unit_diagonal().map_err(|_| indefinite)?;
            is_definite_when_scaled = has_no_eigenvalue_below(&scaled, 1.0 / MAX_CONDITION)?;
            if !is_definite_when_scaled {
                let pencil = Pencil::new(&scaled, None);
                check_factor_fits(&pencil, budget)?;
                let nullity = pencil.count_below(NULL_THRESHOLD / scaled.scale).ok_or(indefinite)?;
                if nullity > 0 && pencil.count_below(-NULL_THRESHOLD / scaled.scale) != Some(0) {
                    return Err(indefinite);
                }
                rank -= nullity;
            }
        }
        let [smallest, largest] = stored.bounds.diagonal;
        Ok(Self {
            stored,
            rank,
            is_well_conditioned: is_definite_when_scaled && largest < MAX_CONDITION * smallest,
        })
    }

    pub fn is_singular(&self) -> bool {
        self.rank < self.stored.order
    }

    /// Whether B is singular, or so graded that the standard form loses the small eigenvalues.
    pub fn is_nearly_singular(&self) -> bool {
        let [smallest, largest] = self.stored.bounds.diagonal;
        self.is_singular() || largest > MAX_CONDITION * MAX_CONDITION * smallest
    }

    /// The Cholesky factor of B. `pencil` is that of A and B, if A has entries.
    pub fn factor(&self, pencil: Option<&Pencil>, budget: u64) -> Result<MassFactor, Failure> {
        if self.is_singular() {
            return Err(Failure::Input(InvalidInput::MassSingular {
                rank: self.rank,
                order: self.stored.order,
            }));
        }
        let (alone, shared) =
            (Pencil::new(self.stored, None), pencil.filter(|pencil| pencil.has_full_mass()));
        let bytes = check_factor_fits(shared.unwrap_or(&alone), budget)?;
        let factor = shared.map_or_else(|| alone.factor(0.0), Pencil::factor_mass);
        let factor = factor
            .filter(|factor| factor.negatives() == 0)
            .ok_or(Failure::Input(InvalidInput::MassIndefinite))?;
        Ok(MassFactor { factor, bytes })
    }
}

fn check_factor_fits(pencil: &Pencil, budget: u64) -> Result<u64, Failure> {
    let needed = pencil.factor_bytes().unwrap_or(u64::MAX);
    if needed < budget {
        Ok(needed)
    } else {
        Err(Failure::Memory { solver: Solver::ShiftInvert, needed, budget })
    }
}

/// Whether a short Lanczos run shows that no eigenvalue of `matrix` is below `threshold`.
fn has_no_eigenvalue_below(matrix: &StoredMatrix, threshold: f64) -> Result<bool, Failure> {
    let options =
        Options { end: End::Smallest, max_applications: Some(MAX_TEST_PRODUCTS), ..Options::default() };
    let (operator, no_vectors) = (matrix.operator::<f32>(), Mat::zeros(matrix.order, 0));
    let mut context = SolverContext::new(&*operator, 1, &options);
    let result =
        search_complement(&mut context, Filter::NONE, no_vectors.as_ref(), -threshold / matrix.scale)?;
    Ok(result == CompletenessResult::Complete)
}

/// G in B = G Gᵀ. The standard form of A x = λ B x is C y = λ y, with C = G⁻¹ A G⁻ᵀ and y = Gᵀ x.
pub(crate) struct MassFactor {
    factor: Factor,
    bytes: u64,
}

impl MassFactor {
    /// Multiplies each column by G⁻¹ for [`Part::Left`], which takes B x to y, or by G⁻ᵀ, which takes y to x.
    pub fn solve_columns<T: Real>(&self, part: Part, mut vectors: MatMut<T>) {
        let (mut panel, mut scratch) = (Buffer::zeros(vectors.nrows() * WIDTH), Buffer::default());
        for first in (0..vectors.ncols()).step_by(WIDTH) {
            let count = WIDTH.min(vectors.ncols() - first);
            let mut columns = vectors.as_mut().subcols_mut(first, count);
            for (row, entries) in panel.chunks_mut(WIDTH).zip(columns.as_ref().row_iter()) {
                row.iter_mut().zip(entries.iter()).for_each(|(to, from)| *to = from.wide());
            }
            self.factor.solve(part, &mut panel, WIDTH, &mut scratch);
            for (row, entries) in panel.chunks(WIDTH).zip(columns.as_mut().row_iter_mut()) {
                entries.iter_mut().zip(row).for_each(|(to, &from)| *to = T::of(from));
            }
        }
    }
}

/// C.
pub(crate) struct ReducedOperator<'a, T> {
    matrix: &'a dyn Operator<T>,
    mass: &'a MassFactor,
    solve_scratch: Scratch<f64, 2>,
    product_scratch: Scratch<T, 1>,
}

impl<'a, T: Real> ReducedOperator<'a, T> {
    pub fn new(matrix: &'a dyn Operator<T>, mass: &'a MassFactor) -> Self {
        Self { matrix, mass, solve_scratch: Scratch::new(), product_scratch: Scratch::new() }
    }

    fn solve(&self, part: Part, x: &[T], y: &mut [T], width: usize) {
        self.solve_scratch.with(|[panel, scratch]| {
            let panel = panel.at_least(x.len());
            panel.iter_mut().zip(x).for_each(|(to, from)| *to = from.wide());
            self.mass.factor.solve(part, panel, width, scratch);
            y.iter_mut().zip(&*panel).for_each(|(to, &from)| *to = T::of(from));
        });
    }
}

impl<T: Real> Operator<T> for ReducedOperator<'_, T> {
    fn order(&self) -> usize {
        self.matrix.order()
    }

    fn apply(&self, x: &[T], y: &mut [T], width: usize) {
        self.product_scratch.with(|[products]| {
            self.solve(Part::Right, x, y, width);
            self.matrix.apply(y, products.at_least(x.len()), width);
            self.solve(Part::Left, &products[..x.len()], y, width);
        });
    }

    fn cost(&self) -> usize {
        self.matrix.cost() + self.mass.bytes as usize / 8 + 40 * self.order()
    }

    fn takes_single_vectors(&self) -> bool {
        self.matrix.takes_single_vectors()
    }
}
