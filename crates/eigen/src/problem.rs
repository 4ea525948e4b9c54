//! The definition of an eigenproblem, and its reduction to standard form.

mod callback;
mod dense_operator;
pub(crate) mod hermitian;
pub(crate) mod mass;
pub(crate) mod operators;
pub(crate) mod pencil;
pub(crate) mod row_summary;
pub(crate) mod scaled;
pub(crate) mod stored;

use asmodel_kernels::Operator;
use asmodel_sparse::CsrView;

/// A caller's product `y ← M x` on a panel of `width` vectors stored row by row, which may fail.
pub type Multiply<'a, T> =
    dyn Fn(&[T], &mut [T], usize) -> Result<(), Box<dyn std::error::Error + Send + Sync>> + Sync + 'a;

/// A real symmetric matrix.
///
/// If the entries of an operator are needed, as for a factorisation, they are computed from its products with all
/// unit vectors.
#[derive(Clone, Copy)]
pub enum Symmetric<'a, T> {
    /// Compressed rows, or columns, of both triangles.
    Sparse(CsrView<'a>),
    /// All entries, row by row or column by column.
    Dense(&'a [f64]),
    /// The same in single precision.
    DenseF32(&'a [f32]),
    /// Products that cannot fail.
    Operator(&'a dyn Operator<T>),
    /// Products that can. The first failure ends the solve, and is returned in it.
    Callback {
        /// The number of rows and of columns.
        order: usize,
        /// The product. Calls never overlap, but any thread of the pool may make them.
        multiply: &'a Multiply<'a, T>,
        /// A product with a panel is cheaper than one with each of its vectors. If not, the solver minimises their number.
        takes_blocks: bool,
    },
}

impl<T: asmodel_kernels::Real> Symmetric<'_, T> {
    /// The number of rows and of columns.
    pub fn order(&self) -> usize {
        match self {
            Self::Sparse(matrix) => matrix.rows(),
            Self::Dense(entries) => entries.len().isqrt(),
            Self::DenseF32(entries) => entries.len().isqrt(),
            Self::Operator(operator) => operator.order(),
            Self::Callback { order, .. } => *order,
        }
    }
}

/// The eigenvalues requested. As in SciPy, with a shift σ these describe 1 / (λ − σ), and not λ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Which {
    /// SciPy's `LA`. With a shift, those just above it.
    #[default]
    Largest,
    /// `SA`. With a shift, those just below it.
    Smallest,
    /// `LM`. With a shift, those nearest it.
    LargestMagnitude,
    /// `SM`. With a shift, those furthest from it.
    SmallestMagnitude,
    /// `BE`: half of each of the first two, and the odd one from [`Self::Largest`], which come first.
    BothEnds,
}

/// A x = λ B x, and the part of its spectrum that is requested.
#[derive(Clone, Copy)]
pub struct Problem<'a, T> {
    /// A.
    pub matrix: Symmetric<'a, T>,
    /// B, which is positive semidefinite; the identity by default. If it is singular, only the smallest eigenvalues
    /// and those near a shift can be requested.
    pub mass: Option<Symmetric<'a, T>>,
    /// The eigenvalues requested.
    pub which: Which,
    /// The shift that `which` refers to.
    pub sigma: Option<f64>,
    /// The products of (A − σ B)⁻¹, or of B⁻¹ if there is no shift. With it, nothing is factored and no entries are needed.
    pub inverse: Option<Symmetric<'a, T>>,
    /// The matrices are the real forms of complex Hermitian ones: each entry a + b i is the block [[a, −b], [b, a]].
    /// `k` then counts complex eigenpairs, and each vector holds real and imaginary parts in turn.
    pub is_complex: bool,
}

impl<'a, T> Problem<'a, T> {
    /// The standard problem, without a shift.
    pub fn new(matrix: Symmetric<'a, T>, which: Which) -> Self {
        Self { matrix, mass: None, which, sigma: None, inverse: None, is_complex: false }
    }
}
