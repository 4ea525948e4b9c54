//! The inner product of a Krylov basis: xᵀ y, or xᵀ B y with a mass matrix B.

use std::sync::Mutex;

use asmodel_kernels::dense::{self, Small};
use asmodel_kernels::sparse::WIDTHS;
use asmodel_kernels::{Buffer, Operator, Real};
use faer::reborrow::Reborrow;
use faer::{Accum, MatMut, MatRef};

/// The size of a row of the widest panel.
pub(crate) const PANEL_BYTES: usize = 128;

/// Reusable panels for an operator's intermediate results.
pub(crate) struct Scratch<T, const N: usize>(Mutex<Option<[Buffer<T>; N]>>);

impl<T: Real, const N: usize> Scratch<T, N> {
    pub fn new() -> Self {
        Self(Mutex::new(None))
    }

    /// The lock is not held during `callback`, which may run parallel tasks.
    pub fn with<R>(&self, callback: impl FnOnce(&mut [Buffer<T>; N]) -> R) -> R {
        let lock = || self.0.lock().expect("nothing panics while it holds the lock");
        let mut panels = lock().take().unwrap_or_else(|| std::array::from_fn(|_| Buffer::default()));
        let result = callback(&mut panels);
        *lock() = Some(panels);
        result
    }
}

/// Copies `columns` to `panel`, padded with zeros to a width that `operator` accepts, and returns that width.
pub(crate) fn pack_panel<T: Real>(
    operator: &dyn Operator<T>,
    columns: MatRef<T>,
    panel: &mut Buffer<T>,
) -> usize {
    let (count, min_width) = (columns.ncols(), if operator.takes_single_vectors() { 1 } else { 4 });
    let width =
        WIDTHS.into_iter().rfind(|&width| width >= count.max(min_width)).expect("the columns fit a panel");
    let (packed, mut padding) = panel.by_rows(columns.nrows(), width).split_at_col_mut(count);
    padding.fill(T::ZERO);
    dense::copy(packed, columns);
    width
}

/// The first `count` columns of a panel of `width`.
pub(crate) fn view_panel<T: Real>(entries: &[T], width: usize, count: usize) -> MatRef<'_, T> {
    MatRef::from_row_major_slice(entries, entries.len() / width, width).subcols(0, count)
}

/// A mass matrix with the scratch space for its products.
pub(crate) struct MassOperator<'a, T> {
    pub operator: &'a dyn Operator<T>,
    scratch: Scratch<T, 3>,
}

impl<'a, T: Real> MassOperator<'a, T> {
    pub fn new(operator: &'a dyn Operator<T>) -> Self {
        Self { operator, scratch: Scratch::new() }
    }
}

/// The B inner product, or the Euclidean one for `None`.
#[derive(Clone, Copy)]
pub(crate) struct InnerProduct<'a, T>(pub Option<&'a MassOperator<'a, T>>);

impl<T: Real> InnerProduct<'_, T> {
    pub fn is_euclidean(self) -> bool {
        self.0.is_none()
    }

    /// Calls `callback` with B · `block`.
    pub fn with_weighted<R>(self, block: MatRef<T>, callback: impl FnOnce(MatRef<T>) -> R) -> R {
        let Some(mass) = self.0 else { return callback(block) };
        let (order, column_count) = block.shape();
        let max_width = PANEL_BYTES / size_of::<T>();
        mass.scratch.with(|[x, y, weighted]| {
            for first in (0..column_count).step_by(max_width) {
                let count = max_width.min(column_count - first);
                let width = pack_panel(mass.operator, block.subcols(first, count), x);
                mass.operator.apply(&x[..order * width], y.at_least(order * width), width);
                let product = view_panel(&y[..order * width], width, count);
                if count == column_count {
                    return callback(product);
                }
                dense::copy(weighted.by_rows(order, column_count).subcols_mut(first, count), product);
            }
            callback(weighted.by_rows(order, column_count).rb())
        })
    }

    /// `leftᵀ · B · right`.
    pub fn inner(self, left: MatRef<T>, right: MatRef<T>) -> Small<T> {
        self.with_weighted(right, |weighted| dense::inner(left, weighted))
    }

    /// Removes from `block` its components along the orthonormal `basis`, and returns them.
    pub fn project(self, basis: MatRef<T>, block: MatMut<T>) -> Small<T> {
        if self.is_euclidean() || basis.ncols() == 0 {
            return dense::project(basis, block);
        }
        let components = self.inner(basis, block.rb());
        dense::multiply(block, Accum::Add, basis, components.view(), -1.0);
        components
    }
}
