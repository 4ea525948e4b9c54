//! Products with A and B, and the residuals of eigenpairs on that pencil.

use asmodel_kernels::{Buffer, Operator, Real, dense, simd};
use faer::MatRef;
use faer::reborrow::{Reborrow, ReborrowMut};

use super::row_summary::MAX_ASYMMETRY;
use crate::error::Failure;
use crate::krylov::context::SolverContext;
use crate::krylov::filter::Filter;
use crate::krylov::inner_product::{InnerProduct, Scratch};
use crate::krylov::orthonormal::estimate_orthogonality_error;
use crate::{Eigenpairs, InvalidInput, Options, Phase, SpectralDensity};

/// The number of residuals that are computed together.
const WIDTH: usize = 16;

/// A, and the inner product of B.
#[derive(Clone, Copy)]
pub(crate) struct Operators<'a, T> {
    pub matrix: &'a dyn Operator<T>,
    pub inner_product: InnerProduct<'a, T>,
}

impl<'a, T: Real> Operators<'a, T> {
    /// A solver context for A, with the inner product of B.
    pub fn new_context(self, k: usize, options: &'a Options<'a, T>) -> SolverContext<'a, T> {
        let mut context = SolverContext::new(self.matrix, k, options);
        (context.gain, context.inner_product) = (1.0, self.inner_product);
        context
    }

    /// Lower estimates of ‖A‖ and ‖B‖.
    pub fn estimate_norms(self, options: &Options<T>) -> Result<[f64; 2], Failure> {
        let norm =
            |operator| SpectralDensity::estimate_extremes(&mut SolverContext::new(operator, 1, options));
        let mass = self.inner_product.0.map(|mass| norm(mass.operator)).transpose()?;
        Ok([norm(self.matrix)?.norm(), mass.map_or(1.0, |density| density.norm())])
    }

    /// The backward error of each pair, given estimates of ‖A‖ and ‖B‖: ‖A x − λ B x‖ / ((‖A‖ + |λ| ‖B‖) ‖x‖), or
    /// ‖A x − λ x‖ / ‖A‖ without a mass matrix.
    pub fn compute_residuals(
        self,
        context: &mut SolverContext<T>,
        values: &[f64],
        vectors: MatRef<T>,
        [matrix_norm, mass_norm]: [f64; 2],
    ) -> Vec<f64> {
        let matrix_norm = matrix_norm.max(f64::MIN_POSITIVE);
        if self.inner_product.is_euclidean() {
            // The residual of the Rayleigh quotient is orthogonal to the vector.
            let (quotients, residuals) = context.compute_residuals(vectors);
            let residual =
                |index: usize| residuals[index].hypot(quotients[index] - values[index]) / matrix_norm;
            return (0..values.len()).map(residual).collect();
        }
        let (mut residuals, mut buffer) = (Vec::new(), Buffer::default());
        for (first, values) in (0..).step_by(WIDTH).zip(values.chunks(WIDTH)) {
            let (x, mut products) =
                (vectors.subcols(first, values.len()), buffer.by_rows(context.order, values.len()));
            context.filter(&Filter::NONE, x, products.rb_mut());
            let mut squares = vec![0.0; values.len()];
            self.inner_product.with_weighted(x, |weighted| {
                for (ax, bx) in products.rb().row_iter().zip(weighted.row_iter()) {
                    for (index, (ax, bx)) in ax.iter().zip(bx.iter()).enumerate() {
                        squares[index] += (ax.wide() - values[index] * bx.wide()).powi(2);
                    }
                }
            });
            let scale = |index: usize| {
                (matrix_norm + values[index].abs() * mass_norm) * x.col(index).norm_l2().wide()
            };
            residuals.extend(squares.iter().enumerate().map(|(index, square)| square.sqrt() / scale(index)));
        }
        residuals
    }

    /// Sets the residuals, the norm and the loss of orthogonality of `pairs` from its values and vectors.
    pub fn update_residuals(
        self,
        pairs: &mut Eigenpairs<T>,
        mut norms: [f64; 2],
        options: &Options<T>,
    ) -> Result<(), Failure> {
        if self.inner_product.is_euclidean() {
            norms[0] = pairs.values.iter().fold(norms[0], |norm, value| value.abs().max(norm));
        }
        let mut context = self.new_context(pairs.values.len(), options);
        context.enter_phase(Phase::Check);
        pairs.residuals = self.compute_residuals(&mut context, &pairs.values, pairs.vectors.view(), norms);
        pairs.statistics.orthogonality = estimate_orthogonality_error(&mut context, pairs.vectors.view());
        pairs.statistics.norm = norms[0] / norms[1].max(f64::MIN_POSITIVE);
        context.enter_phase(Phase::Check);
        pairs.statistics.add_counters(&context.statistics);
        context.check_cancelled()
    }
}

/// ‖M − Mᵀ‖ / ‖M‖ in the Frobenius norm, estimated from `probe_count` products. It includes their rounding errors.
///
/// # Errors
///
/// An asymmetry that is large relative to M minus the mean of its diagonal, so that an offset cannot hide it.
pub(crate) fn estimate_asymmetry<T: Real>(
    operator: &dyn Operator<T>,
    probe_count: usize,
    options: &Options<T>,
) -> Result<f64, Failure> {
    /// The rounding error of a product, in units of the machine epsilon.
    const ROUNDING_ULPS: f64 = 100.0;
    let (order, mut context) = (operator.order(), SolverContext::new(operator, 1, options));
    let [mut x, mut y] = [(); 2].map(|()| Buffer::<T>::zeros(order * probe_count));
    context.randomise(x.by_rows(order, probe_count));
    context.filter(&Filter::NONE, x.by_rows(order, probe_count).rb(), y.by_rows(order, probe_count));
    context.check_cancelled()?;
    let norm_of = |panel: &mut Buffer<T>| panel.by_rows(order, probe_count).norm_l2().wide();
    let (norm, mean) = (norm_of(&mut y), simd::dot(&x, &y) / simd::dot(&x, &x));
    simd::blend(&mut y, 1.0, &x, -mean);
    let products = dense::inner(x.by_rows(order, probe_count).rb(), y.by_rows(order, probe_count).rb());
    let difference = (products.view() - products.view().transpose()).norm_l2().wide();
    if !(difference + norm).is_finite() {
        Err(Failure::NotFinite)
    } else if difference > MAX_ASYMMETRY * norm_of(&mut y) + ROUNDING_ULPS * T::EPSILON * norm {
        Err(Failure::Input(InvalidInput::AsymmetricOperator(difference / norm)))
    } else {
        Ok(difference / norm.max(f64::MIN_POSITIVE))
    }
}

/// `scale · second · first`.
pub(crate) struct Composition<'a, T> {
    first: Option<&'a dyn Operator<T>>,
    second: &'a dyn Operator<T>,
    scale: f64,
    scratch: Scratch<T, 1>,
}

impl<'a, T: Real> Composition<'a, T> {
    pub fn new(scale: f64, second: &'a dyn Operator<T>, first: Option<&'a dyn Operator<T>>) -> Self {
        Self { first, second, scale, scratch: Scratch::new() }
    }
}

impl<T: Real> Operator<T> for Composition<'_, T> {
    fn order(&self) -> usize {
        self.second.order()
    }

    fn apply(&self, x: &[T], y: &mut [T], width: usize) {
        self.scratch.with(|[product]| {
            let product = product.at_least(x.len());
            self.first.inspect(|first| first.apply(x, product, width));
            self.second.apply(if self.first.is_some() { product } else { x }, y, width);
        });
        simd::scale(y, self.scale);
    }

    fn takes_single_vectors(&self) -> bool {
        self.second.takes_single_vectors() && self.first.is_none_or(|first| first.takes_single_vectors())
    }
}
