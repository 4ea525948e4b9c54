//! Adapts each kind of matrix without entries to the [`Operator`] trait.

use std::error::Error;
use std::sync::Mutex;

use asmodel_kernels::{Operator, Real};

use super::{Multiply, Symmetric};

/// The assumed cost of a callback, in multiplications per row. Callbacks are much slower than the sparse kernels.
const COST_PER_ROW: usize = 400;

/// The first error of any callback of a solve.
pub(crate) type CallbackError = Mutex<Option<Box<dyn Error + Send + Sync>>>;

pub(crate) enum OperatorAdapter<'a, T> {
    Borrowed(&'a dyn Operator<T>),
    Owned(Box<dyn Operator<T> + 'a>),
}

impl<'a, T: Real> OperatorAdapter<'a, T> {
    /// The operator of `matrix`, unless it has entries.
    pub fn new(matrix: Symmetric<'a, T>, error: &'a CallbackError) -> Option<Self> {
        match matrix {
            Symmetric::Operator(operator) => Some(Self::Borrowed(operator)),
            Symmetric::Callback { order, multiply, .. } => {
                Some(Self::Owned(Box::new(Callback { order, multiply, error })))
            }
            _ => None,
        }
    }

    pub fn as_operator(&self) -> &dyn Operator<T> {
        match self {
            Self::Borrowed(operator) => *operator,
            Self::Owned(operator) => &**operator,
        }
    }
}

/// After the first error it outputs NaN, which stops any solver within one step.
struct Callback<'a, T> {
    order: usize,
    multiply: &'a Multiply<'a, T>,
    error: &'a CallbackError,
}

impl<T: Real> Operator<T> for Callback<'_, T> {
    fn order(&self) -> usize {
        self.order
    }

    fn apply(&self, x: &[T], y: &mut [T], width: usize) {
        let mut error = self.error.lock().expect("no product has panicked");
        if error.is_none() {
            *error = (self.multiply)(x, y, width).err();
        }
        if error.is_some() {
            y.fill(T::of(f64::NAN));
        }
    }

    fn cost(&self) -> usize {
        COST_PER_ROW * self.order
    }

    fn takes_single_vectors(&self) -> bool {
        true
    }
}
