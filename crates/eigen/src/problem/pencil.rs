//! The pencil A − σ B: its sparse factorisations and their estimated cost.

use std::sync::OnceLock;

use asmodel_kernels::factor::{Factor, Ordering, Structure};
use asmodel_sparse::{Csr, Traversal, from_rows};

use crate::problem::stored::StoredMatrix;

/// Bytes per entry of a factor: its value, its row at worst twice, and the padding of supernodes.
const ENTRY_BYTES: f64 = 16.0;
/// Bytes per row: the pivots, the permutations, and the explicit zeros of the narrowest supernodes.
const ROW_BYTES: u64 = 100;

/// About √ε, which balances the perturbation against the growth of rounding errors. A has a norm near 1.
const STATIC_PIVOT: f64 = 1e-8;

/// The pattern, ordering and symbolic factorisation are computed on first use and cached.
pub(crate) struct Pencil<'a> {
    pub matrix: &'a StoredMatrix<'a>,
    pub mass: Option<&'a StoredMatrix<'a>>,

    max_level_width: OnceLock<usize>,
    /// The lower triangles of both matrices, on the union of their patterns and the diagonal.
    merged: OnceLock<Csr<[f64; 2]>>,
    ordering: OnceLock<Option<Ordering>>,
    structure: OnceLock<Option<Structure>>,
}

impl<'a> Pencil<'a> {
    pub fn new(matrix: &'a StoredMatrix<'a>, mass: Option<&'a StoredMatrix<'a>>) -> Self {
        Self {
            matrix,
            mass,

            max_level_width: OnceLock::new(),
            merged: OnceLock::new(),
            ordering: OnceLock::new(),
            structure: OnceLock::new(),
        }
    }

    /// An interval that certainly contains the spectrum.
    pub fn bounds(&self) -> [f64; 2] {
        if self.mass.is_some() { [f64::NEG_INFINITY, f64::INFINITY] } else { self.matrix.bounds.spectrum }
    }

    /// The bytes of one factor and its workspace, unless it is too large to index.
    pub fn factor_bytes(&self) -> Option<u64> {
        let Ordering { entries, work, .. } = *self.ordering().filter(|ordering| ordering.entries < 1e9)?;
        // A dense front of order f takes f³ / 6 multiplications, and has a square of workspace.
        let max_front_entries = (6.0 * work).cbrt().powi(2).min(2.0 * entries);
        Some((ENTRY_BYTES * entries + 8.0 * max_front_entries) as u64 + ROW_BYTES * self.matrix.order as u64)
    }

    /// The size of the largest breadth-first level of A, which estimates the size of a separator.
    pub fn max_level_width(&self) -> usize {
        let neighbors = |index| self.matrix.row(index).map(|(column, _)| column);
        *self.max_level_width.get_or_init(|| Traversal::new(self.matrix.order, neighbors).max_level_width)
    }

    /// The factor of A − `shift` B, unless a pivot is zero.
    pub fn factor(&self, shift: f64) -> Option<Factor> {
        self.factor_of(|[a, b]| a - shift * b)
    }

    /// The number of eigenvalues below `shift`, unless a pivot is zero. No factor is stored.
    pub fn count_below(&self, shift: f64) -> Option<usize> {
        let entries: Vec<f64> = self.merged().data().iter().map(|[a, b]| a - shift * b).collect();
        self.structure()?.count_negatives(&entries)
    }

    /// The factor of B, unless a pivot is zero. It has the fill of both matrices.
    pub fn factor_mass(&self) -> Option<Factor> {
        self.factor_of(|[_, b]| b)
    }

    fn factor_of(&self, entry: impl Fn([f64; 2]) -> f64) -> Option<Factor> {
        self.structure()?.factor(&self.merged().data().iter().copied().map(entry).collect::<Vec<_>>())
    }

    /// Whether B has about as many entries as A, as it does for finite elements. One structure then serves both,
    /// and a product in standard form costs as much as a solve.
    pub fn has_full_mass(&self) -> bool {
        self.mass.is_some_and(|mass| mass.len() > self.matrix.order && 2 * mass.len() > self.matrix.len())
    }

    /// The positions of the entries of every factor, unless they are too many to index.
    pub fn structure(&self) -> Option<&Structure> {
        get_or_compute(&self.structure, || Structure::new(self.ordering()?)).as_ref()
    }

    pub fn ordering(&self) -> Option<&Ordering> {
        get_or_compute(&self.ordering, || Ordering::new(self.merged().view())).as_ref()
    }

    /// The perturbation of a row that is zero on both diagonals, as that of a Lagrange multiplier is. No shift gives it a
    /// pivot. Iterative refinement removes the perturbation from the solutions.
    fn compute_static_pivot(&self, row: usize) -> f64 {
        let is_massless = self.mass.is_some_and(|mass| mass.summary.diagonal[row] == 0.0);
        let summary = &self.matrix.summary;
        if is_massless && summary.diagonal[row] == 0.0 {
            -STATIC_PIVOT * summary.radii[row].powi(2)
        } else {
            0.0
        }
    }

    fn merged(&self) -> &Csr<[f64; 2]> {
        self.merged.get_or_init(|| {
            let rows = (0..self.matrix.order).map(|index| {
                let lower_row = move |matrix: &'a StoredMatrix<'a>| {
                    matrix.row(index).take_while(move |entry| (entry.0 as usize) < index)
                };
                let matrix_row = lower_row(self.matrix).map(|(column, a)| (column, [a, 0.0]));
                let mass_row =
                    self.mass.into_iter().flat_map(lower_row).map(|(column, b)| (column, [0.0, b]));
                let diagonal = [
                    self.matrix.summary.diagonal[index] + self.compute_static_pivot(index),
                    self.mass.map_or(1.0, |mass| mass.summary.diagonal[index]),
                ];
                matrix_row.chain(mass_row).chain([(index as u32, diagonal)])
            });
            from_rows(self.matrix.order, rows, |[a, b], [c, d]| [a + c, b + d])
        })
    }
}

/// As [`OnceLock::get_or_init`] for a parallel `compute`, whose thread may steal a task that reads the same `cell`.
fn get_or_compute<T>(cell: &OnceLock<T>, compute: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = compute();
        cell.get_or_init(|| value)
    })
}
