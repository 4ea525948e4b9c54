//! A validated [`Problem`], with each stored matrix scaled to a norm near 1.

use std::sync::OnceLock;

use asmodel_kernels::factor::Part;
use asmodel_kernels::{Operator, Real, dense};
use faer::{MatMut, MatRef};

use super::callback::{CallbackError, OperatorAdapter};
use super::mass::{Mass, MassFactor, ReducedOperator};
use super::operators::{Composition, Operators, estimate_asymmetry};
use super::pencil::Pencil;
use super::stored::StoredMatrix;
use crate::error::Failure;
use crate::krylov::inner_product::{InnerProduct, MassOperator};
use crate::{Eigenpairs, Error, InvalidInput, Options, Problem, Symmetric};

/// Residuals stagnate at about this multiple of the asymmetry.
const NOISE_PER_ASYMMETRY: f64 = 20.0;

/// How the products with A are computed, which determines whether their number must be minimised.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ProductKind {
    Native,
    BlockCallback,
    VectorCallback,
}

/// A x = λ B x, where A and B are the caller's matrices divided by `scales`.
pub(crate) struct ScaledProblem<'a, T> {
    pub operators: Operators<'a, T>,
    pub product_kind: ProductKind,
    /// The entries of A and B, if A has any.
    pub pencil: Option<&'a Pencil<'a>>,
    /// B, unless it is the identity or only its products are used.
    pub mass: Option<&'a Mass<'a>>,
    /// The caller's inverse, unscaled.
    pub inverse: Option<&'a dyn Operator<T>>,
    /// The smallest relative residual that the operator's own errors allow.
    pub noise_floor: f64,
    pub scales: [f64; 2],
    /// The matrices are the real forms of complex ones.
    pub is_complex: bool,
    mass_factor: OnceLock<MassFactor>,
}

impl<'a, T: Real> ScaledProblem<'a, T> {
    pub fn from_operator(matrix: &'a dyn Operator<T>) -> Self {
        Self {
            operators: Operators { matrix, inner_product: InnerProduct(None) },
            product_kind: ProductKind::Native,
            pencil: None,
            mass: None,
            inverse: None,
            noise_floor: 0.0,
            scales: [1.0; 2],
            is_complex: false,
            mass_factor: OnceLock::new(),
        }
    }

    pub fn order(&self) -> usize {
        self.operators.matrix.order()
    }

    /// The maximum number of finite eigenvalues.
    pub fn dimension(&self) -> usize {
        self.mass.map_or(self.order(), |mass| mass.rank)
    }

    /// The factor from these eigenvalues to the caller's.
    pub fn eigenvalue_scale(&self) -> f64 {
        self.scales[0] / self.scales[1]
    }

    /// About the multiplications in a product with the standard form.
    pub fn product_cost(&self) -> usize {
        self.operators.matrix.cost() + self.mass.map_or(0, |mass| 4 * mass.stored.len() + 40 * self.order())
    }

    /// Calls `callback` with the standard form C = G⁻¹ A G⁻ᵀ, where B = G Gᵀ, and with `options` whose start vectors
    /// are transformed to it.
    pub fn with_standard_form<R>(
        &self,
        options: &Options<T>,
        callback: impl FnOnce(&dyn Operator<T>, &Options<T>) -> Result<R, Failure>,
    ) -> Result<R, Failure> {
        let Some(mass) = self.mass else { return callback(self.operators.matrix, options) };
        let factor = match self.mass_factor.get() {
            Some(factor) => factor,
            None => mass
                .factor(self.pencil, options.memory_limit())
                .map(|factor| self.mass_factor.get_or_init(|| factor))?,
        };
        let (order, count, mut start) =
            (self.order(), options.start.len() / self.order(), options.start.to_vec());
        let mut reduced = MatMut::from_column_major_slice_mut(&mut start, order, count);
        let original = MatRef::from_column_major_slice(options.start, order, count);
        self.operators
            .inner_product
            .with_weighted(original, |weighted| dense::copy(reduced.as_mut(), weighted));
        factor.solve_columns(Part::Left, reduced);
        // A preconditioner P for A becomes Gᵀ P G, which is G⁻¹ B P B G⁻ᵀ.
        let mass = self.operators.inner_product.0.expect("there is a mass matrix").operator;
        let right =
            options.preconditioner.map(|preconditioner| Composition::new(1.0, preconditioner, Some(mass)));
        let both = right.as_ref().map(|right| Composition::new(1.0, mass, Some(right)));
        let preconditioner = both.as_ref().map(|both| ReducedOperator::new(both, factor));
        let preconditioner = preconditioner.as_ref().map(|preconditioner| preconditioner as &dyn Operator<T>);
        callback(
            &ReducedOperator::new(self.operators.matrix, factor),
            &Options { start: &start, preconditioner, ..*options },
        )
    }

    /// Transforms eigenpairs of the standard form to those of the pencil, and measures their residuals there.
    pub fn restore_from_standard_form(
        &self,
        pairs: &mut Eigenpairs<T>,
        options: &Options<T>,
    ) -> Result<(), Failure> {
        let Some(factor) = self.mass_factor.get() else { return Ok(()) };
        factor.solve_columns(Part::Right, pairs.vectors.view_mut());
        self.update_residuals(pairs, options)
    }

    /// Measures the residuals of `pairs` again, after their vectors have changed.
    pub fn update_residuals(&self, pairs: &mut Eigenpairs<T>, options: &Options<T>) -> Result<(), Failure> {
        let is_norm_known = self.operators.inner_product.is_euclidean() && pairs.statistics.norm > 0.0;
        let norms = if is_norm_known {
            [pairs.statistics.norm, 1.0]
        } else {
            self.operators.estimate_norms(options)?
        };
        self.operators.update_residuals(pairs, norms, options)
    }

    /// Calls `callback` with the operators in `f64`. If `T` is not, they are built from the entries of `pencil`.
    pub fn with_operators_f64<R>(&self, pencil: &Pencil, callback: impl FnOnce(Operators<f64>) -> R) -> R {
        type Downcast<T> = for<'b> fn(Operators<'b, T>) -> Option<Operators<'b, f64>>;
        let copies: (Downcast<f32>, Downcast<f64>) = (|_| None, |operators| Some(operators));
        if let Some(operators) = asmodel_kernels::pick::<Downcast<T>>(&[&copies.0, &copies.1])(self.operators)
        {
            return callback(operators);
        }
        let (matrix, mass) = (pencil.matrix.operator(), pencil.mass.map(StoredMatrix::operator));
        let mass = mass.as_deref().map(MassOperator::new);
        callback(Operators { matrix: &*matrix, inner_product: InnerProduct(mass.as_ref()) })
    }

    /// Transforms the result of a solve to the scale of the caller's problem.
    pub fn unscale(&self, mut result: Result<Eigenpairs<T>, Error<T>>) -> Result<Eigenpairs<T>, Error<T>> {
        let pairs = match &mut result {
            Ok(pairs) => pairs,
            Err(Error::Unconverged { partial, .. }) => partial,
            Err(Error::Precision { norm }) => {
                return Err(Error::Precision { norm: *norm * self.eigenvalue_scale() });
            }
            Err(_) => return result,
        };
        let estimates = pairs.statistics.unconverged.iter_mut().map(|[value, _]| value);
        let scaled = pairs.values.iter_mut().chain(estimates).chain([&mut pairs.statistics.norm]);
        scaled.for_each(|value| *value *= self.eigenvalue_scale());
        for column in (0..pairs.values.len()).filter(|_| self.scales[1] != 1.0) {
            asmodel_kernels::simd::scale(pairs.vectors.column_mut(column), self.scales[1].sqrt().recip());
        }
        result
    }
}

/// Which operators are converted to stored matrices, by products with all unit vectors.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Extraction {
    None,
    Mass,
    Both,
}

/// Validates `problem` and calls `callback` with its scaled form, on a thread of the pool.
pub(crate) fn with_scaled_problem<T: Real, R: Send>(
    problem: &Problem<T>,
    extraction: Extraction,
    options: &Options<T>,
    callback: impl FnOnce(&ScaledProblem<T>) -> Result<R, Error<T>> + Send,
) -> Result<R, Error<T>> {
    let order = problem.matrix.order();
    for (name, other) in [("mass matrix", problem.mass), ("inverse", problem.inverse)] {
        if let Some(actual) = other.map(|other| other.order()).filter(|&actual| actual != order) {
            return Err(InvalidInput::Order { name, actual, expected: order }.into());
        }
    }
    if problem.sigma.is_some_and(|sigma| !sigma.is_finite()) {
        return Err(InvalidInput::NotFinite("shift").into());
    }
    let error = CallbackError::default();
    let result = rayon::scope(|_| {
        let load = |matrix, name, extract| Input::new(matrix, name, extract, options, &error);

        let mass =
            problem.mass.map(|mass| load(mass, "mass matrix", extraction >= Extraction::Mass)).transpose()?;
        let inverse = problem.inverse.filter(|_| extraction == Extraction::None);
        let inverse =
            inverse.map(|inverse| OperatorAdapter::new(inverse, &error).ok_or(InvalidInput::StoredInverse));
        let inverse = inverse.transpose()?;

        let stored_mass = mass.as_ref().and_then(Input::stored).filter(|_| extraction >= Extraction::Mass);
        let checked_mass = stored_mass.map(|mass| Mass::new(mass, options.memory_limit())).transpose()?;
        // Only shift-invert solves with a singular or nearly singular mass matrix.
        let needs_entries =
            extraction == Extraction::Both || checked_mass.as_ref().is_some_and(Mass::is_nearly_singular);
        let matrix = load(problem.matrix, "matrix", needs_entries)?;
        let pencil = matrix
            .stored()
            .filter(|_| extraction >= Extraction::Mass)
            .map(|matrix| Pencil::new(matrix, stored_mass));
        let (built, built_mass) = (matrix.build(), mass.as_ref().map(Input::build));
        let mass_operator = built_mass.as_ref().map(|mass| MassOperator::new(mass.as_operator()));
        let product_kind = match (&matrix, problem.matrix) {
            (Input::Operator(_), Symmetric::Callback { takes_blocks: true, .. }) => {
                ProductKind::BlockCallback
            }
            (Input::Operator(_), Symmetric::Callback { .. }) => ProductKind::VectorCallback,
            _ => ProductKind::Native,
        };
        let asymmetry = match &matrix {
            Input::Stored(stored) => stored.summary.asymmetry(),
            Input::Operator(adapter) => {
                let probe_count = if product_kind == ProductKind::VectorCallback { 2 } else { 4 };
                estimate_asymmetry(adapter.as_operator(), probe_count, options)?
            }
        };
        callback(&ScaledProblem {
            operators: Operators {
                matrix: built.as_operator(),
                inner_product: InnerProduct(mass_operator.as_ref()),
            },
            product_kind,
            pencil: pencil.as_ref(),
            mass: checked_mass.as_ref(),
            inverse: inverse.as_ref().map(OperatorAdapter::as_operator),
            is_complex: problem.is_complex,
            noise_floor: NOISE_PER_ASYMMETRY * asymmetry,
            scales: [Some(&matrix), mass.as_ref()]
                .map(|input| input.and_then(Input::stored).map_or(1.0, |stored| stored.scale)),
            mass_factor: OnceLock::new(),
        })
    });
    error.into_inner().expect("no product has panicked").map_or(result, |error| Err(Error::Product(error)))
}

enum Input<'a, T> {
    Stored(Box<StoredMatrix<'a>>),
    Operator(OperatorAdapter<'a, T>),
}

impl<'a, T: Real> Input<'a, T> {
    fn new(
        matrix: Symmetric<'a, T>,
        name: &'static str,
        extract: bool,
        options: &Options<T>,
        error: &'a CallbackError,
    ) -> Result<Self, Failure> {
        Ok(match OperatorAdapter::new(matrix, error) {
            Some(adapter) if extract => {
                Self::Stored(Box::new(StoredMatrix::from_operator(adapter.as_operator(), name, options)?))
            }
            Some(adapter) => Self::Operator(adapter),
            None => Self::Stored(Box::new(StoredMatrix::new(matrix, name)?)),
        })
    }

    fn stored(&self) -> Option<&StoredMatrix<'a>> {
        if let Self::Stored(stored) = self { Some(stored) } else { None }
    }

    fn build(&self) -> OperatorAdapter<'_, T> {
        match self {
            Self::Stored(stored) => OperatorAdapter::Owned(stored.operator()),
            Self::Operator(adapter) => OperatorAdapter::Borrowed(adapter.as_operator()),
        }
    }
}
