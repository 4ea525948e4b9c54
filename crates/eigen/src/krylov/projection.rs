//! The projection of the filtered operator on the Lanczos basis: a band, with an arrow after a restart.
//!
//! Its eigendecomposition costs as much as many Lanczos steps. An LDLᵀ factorisation of the band is much cheaper,
//! and gives the number of Ritz values above a shift and the residuals of those nearest it.

use asmodel_kernels::{Matrix, Real, simd};
use faer::{Mat, MatRef};

/// One row of the lower triangle, from its first entry that can be nonzero.
#[derive(Clone)]
struct Row {
    start: usize,
    entries: Vec<f64>,
}

/// The first `order` rows are the projection. The others couple it to the pending block.
#[derive(Default)]
pub(crate) struct Projection {
    rows: Vec<Row>,
    order: usize,
}

impl Projection {
    /// The projection on Ritz vectors with these values.
    pub fn diagonal(values: &[f64]) -> Self {
        let rows =
            values.iter().enumerate().map(|(start, &value)| Row { start, entries: vec![value] }).collect();
        Self { rows, order: values.len() }
    }

    pub fn order(&self) -> usize {
        self.order
    }

    /// The width of the pending block.
    pub fn pending_width(&self) -> usize {
        self.rows.len() - self.order
    }

    /// The first column that the pending block is coupled to.
    pub fn first_coupled_column(&self) -> usize {
        self.rows[self.order..].iter().map(|row| row.start).min().unwrap_or(self.order)
    }

    /// Adds a pending block, given its coupling to the last columns.
    pub fn append_coupling(&mut self, coupling: MatRef<f64>) {
        for row in coupling.row_iter() {
            let entries: Vec<f64> = row.iter().copied().skip_while(|&entry| entry == 0.0).collect();
            self.rows.push(Row { start: self.order - entries.len(), entries });
        }
    }

    /// Extends the projection by the pending block, given its diagonal `block`.
    pub fn append_diagonal_block<T: Real>(&mut self, block: MatRef<T>) {
        for (i, row) in self.rows[self.order..].iter_mut().enumerate() {
            row.entries.extend((0..=i).map(|j| (block[(i, j)].wide() + block[(j, i)].wide()) / 2.0));
        }
        self.order = self.rows.len();
    }

    /// The lower triangle in full.
    pub fn to_dense<T: Real>(&self) -> Matrix<T> {
        let mut matrix = Matrix::zeros(self.order, self.order);
        for (i, row) in self.rows[..self.order].iter().enumerate() {
            row.entries
                .iter()
                .enumerate()
                .for_each(|(j, &entry)| matrix.column_mut(row.start + j)[i] = T::of(entry));
        }
        matrix
    }

    /// The coupling of the pending block to each of `vectors`. A column's norm is that Ritz pair's residual.
    pub fn coupling_to<T: Real>(&self, vectors: MatRef<T>) -> Mat<f64> {
        Mat::from_fn(self.pending_width(), vectors.ncols(), |i, column| {
            let row = &self.rows[self.order + i];
            row.entries
                .iter()
                .zip(vectors.col(column).iter().skip(row.start))
                .map(|(a, b)| a * b.wide())
                .sum()
        })
    }

    /// Factors the projection minus `shift`. There is no pivoting, so the result is used only for estimates.
    pub fn factor(&self, shift: f64) -> Factor {
        let mut factor =
            Factor { rows: Vec::with_capacity(self.order), pivots: Vec::with_capacity(self.order) };
        for row in &self.rows[..self.order] {
            let Row { start, mut entries } = row.clone();
            let mut pivot = entries.pop().unwrap_or(0.0) - shift;
            for (offset, above) in factor.rows[start..].iter().enumerate() {
                let overlap_start = above.start.max(start);
                let (row_entries, pivot_row_entries) =
                    (&entries[overlap_start - start..offset], &above.entries[overlap_start - above.start..]);
                entries[offset] -= short_dot(row_entries, pivot_row_entries);
            }
            for (entry, preceding) in entries.iter_mut().zip(&factor.pivots[start..]) {
                pivot -= *entry * *entry / preceding;
                *entry /= preceding;
            }
            let min_pivot = f64::EPSILON * (1.0 + shift.abs());
            factor.pivots.push(if pivot.abs() < min_pivot { -min_pivot } else { pivot });
            factor.rows.push(Row { start, entries });
        }
        factor
    }

    /// The residual of the Ritz pairs nearest the shift of `factor`, after so many `steps` of inverse iteration.
    pub fn residual_near(&self, factor: &Factor, steps: usize) -> f64 {
        // A deterministic start vector that is uncorrelated with the band.
        let mut vector: Vec<f64> = (0..self.order).map(|i| ((i * i) as f64).cos()).collect();
        for _ in 0..steps {
            factor.solve(&mut vector);
            let norm = simd::dot(&vector, &vector).sqrt();
            simd::scale(&mut vector, norm.recip());
        }
        self.coupling_to(MatRef::from_column_major_slice(&vector, self.order, 1)).norm_l2()
    }
}

/// L and D of a shifted [`Projection`].
pub(crate) struct Factor {
    rows: Vec<Row>,
    pivots: Vec<f64>,
}

impl Factor {
    /// The number of Ritz values above the shift, by Sylvester's law of inertia.
    pub fn above(&self) -> usize {
        self.pivots.iter().filter(|&&pivot| pivot > 0.0).count()
    }

    fn solve(&self, vector: &mut [f64]) {
        for (i, row) in self.rows.iter().enumerate() {
            vector[i] -= short_dot(&row.entries, &vector[row.start..i]);
        }
        vector.iter_mut().zip(&self.pivots).for_each(|(entry, pivot)| *entry /= pivot);
        for (i, row) in self.rows.iter().enumerate().rev() {
            let solved = vector[i];
            vector[row.start..i].iter_mut().zip(&row.entries).for_each(|(entry, l)| *entry -= l * solved);
        }
    }
}

/// An inner product too short to amortise the dispatch of [`simd::dot`].
#[inline(always)]
fn short_dot(x: &[f64], y: &[f64]) -> f64 {
    let ((x, x_rest), (y, y_rest)) = (x.as_chunks::<4>(), y.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (index, x) in x.iter().enumerate() {
        for lane in 0..4 {
            sums[lane] += x[lane] * y[index][lane];
        }
    }
    for (lane, x) in x_rest.iter().enumerate() {
        sums[0] += x * y_rest[lane];
    }
    (sums[0] + sums[2]) + (sums[1] + sums[3])
}
