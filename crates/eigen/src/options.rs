//! The options of a solve.

use asmodel_control::Control;
use asmodel_kernels::Operator;

/// The smallest tolerance for `f32`: about a hundred times its machine epsilon.
pub const SINGLE_PRECISION_LIMIT: f64 = 1e-5;

/// The relative error that corresponds to six correct digits.
pub const SIX_DIGITS: f64 = 5e-7;

/// The algorithm.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Solver {
    /// [`Self::Dense`] for a small matrix or a large fraction of the spectrum. Otherwise [`Self::Lanczos`], with a
    /// switch to [`Self::ShiftInvert`] or [`Self::Dense`] if that is estimated to be faster.
    #[default]
    Auto,
    /// Thick-restart block Lanczos on a Chebyshev polynomial of the operator.
    Lanczos,
    /// Thick-restart block Lanczos on the operator itself: the fewest products, but much more dense work.
    PlainLanczos,
    /// LOBPCG with locking. The only solver that uses a preconditioner, and slow without one.
    Lobpcg,
    /// Chebyshev subspace iteration. It stores the fewest vectors, and multiplicities do not affect it.
    Chebyshev,
    /// The whole spectrum of the explicit matrix: cubic time, quadratic memory.
    Dense,
    /// Block Lanczos on the inverse of the shifted matrix, through a sparse factorisation. It needs the entries,
    /// so only [`eigenpairs`](crate::eigenpairs) runs it.
    ShiftInvert,
}

impl Solver {
    /// The choices that need only products.
    pub const ALL: [Self; 6] =
        [Self::Auto, Self::Lanczos, Self::PlainLanczos, Self::Lobpcg, Self::Chebyshev, Self::Dense];

    /// Every solver, including the one that needs entries.
    pub const FOR_MATRICES: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// The name that [`str::parse`] accepts.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Which end of the spectrum is requested, by algebraic value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum End {
    /// The largest eigenvalues, descending.
    #[default]
    Largest,
    /// The smallest eigenvalues, ascending.
    Smallest,
}

/// The settings of one solve.
#[derive(Clone, Copy)]
pub struct Options<'a, T> {
    /// The algorithm.
    pub solver: Solver,
    /// The end of the spectrum.
    pub end: End,
    /// The bound on [`Eigenpairs::residuals`](crate::Eigenpairs::residuals). Below [`SINGLE_PRECISION_LIMIT`], use `f64`.
    ///
    /// The default, 0, leaves the solver to choose one that meets [`Self::relative_error`].
    pub tolerance: f64,
    /// Without a tolerance, the bound on each eigenvalue's error, as a fraction of that eigenvalue. No residual is asked
    /// to be under 400 ε ‖M‖ in `f64` or 84 ε ‖M‖ in `f32`, so 0 means as far as the precision allows.
    pub relative_error: f64,
    /// Any number of approximate eigenvectors, concatenated. Their quality affects only the running time.
    pub start: &'a [T],
    /// The seed of the starting vectors.
    pub seed: u64,
    /// The memory limit in bytes, excluding the operator. Lanczos restarts more often to stay within it.
    pub max_memory: Option<u64>,
    /// The limit on products with single vectors. The default is 50,000 · (k + 32).
    pub max_applications: Option<u64>,
    /// Shift-invert always checks completeness by an inertia count, even where a probabilistic check is cheaper.
    pub prove: bool,
    /// For LOBPCG: a positive definite approximation to the inverse of ±(M − σI), for σ just beyond the requested end.
    pub preconditioner: Option<&'a dyn Operator<T>>,
    /// Cancels the solve, and is told how many `eigenpairs` have been found.
    pub control: Option<&'a Control>,
}

impl<T> Default for Options<'_, T> {
    fn default() -> Self {
        Self {
            solver: Solver::Auto,
            end: End::Largest,
            tolerance: 0.0,
            relative_error: SIX_DIGITS,
            start: &[],
            seed: 0,
            max_memory: None,
            max_applications: None,
            prove: false,
            preconditioner: None,
            control: None,
        }
    }
}

impl<T> Options<'_, T> {
    pub(crate) fn memory_limit(&self) -> u64 {
        self.max_memory.unwrap_or(u64::MAX)
    }

    pub(crate) fn product_limit(&self, k: usize) -> u64 {
        self.max_applications.unwrap_or(50_000 * (k as u64 + 32))
    }
}
