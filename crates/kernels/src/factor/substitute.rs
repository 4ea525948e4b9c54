//! Forward and back substitution on a panel. faer's own takes one vector at a time through a thin factor.

use pulp::{Simd, WithSimd};
use rayon::prelude::*;

use super::Factor;
use super::branch::{Branch, Supernode};
use crate::Buffer;
use crate::simd::{self, add_scaled, prefetch};

/// Rows per task when a panel is put back in order.
const CHUNK_ROWS: usize = 4096;
/// Columns of a supernode that are taken together.
const STRIP: usize = 4;
/// How many values past a strip the next are requested from memory. Columns are too short for the processor to learn.
const PREFETCH_DISTANCE: usize = 256;

/// The matrix to solve with. For a positive definite K, G = Pᵀ L D^½ P has G Gᵀ = K.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// K.
    Whole,
    /// G.
    Left,
    /// Gᵀ.
    Right,
}

impl Factor {
    /// Replaces `panel`, `width` vectors stored row by row, by its product with the inverse of `part`.
    pub fn solve(&self, part: Part, panel: &mut [f64], width: usize, scratch: &mut Buffer<f64>) {
        let work = scratch.at_least(self.layout.root.len * width);
        match width {
            _ if width.is_multiple_of(8) => self.by_groups::<8>(part, panel, width, work),
            _ if width.is_multiple_of(4) => self.by_groups::<4>(part, panel, width, work),
            _ => self.by_groups::<1>(part, panel, width, work),
        }
    }

    /// Solves for each group of `W` vectors in a task of its own.
    fn by_groups<const W: usize>(&self, part: Part, panel: &mut [f64], width: usize, work: &mut [f64]) {
        let (root, groups) = (&self.layout.root, width / W);
        let (panel, work) = (panel.as_chunks_mut::<W>().0, work.as_chunks_mut::<W>().0);
        work.par_chunks_mut(root.len).enumerate().for_each(|(group, x)| {
            self.ascend(root, part, &panel[group..], groups, x);
            if part != Part::Left {
                self.descend(root, x);
            }
        });
        let pieces =
            panel.par_chunks_mut(CHUNK_ROWS * groups).zip(self.layout.positions.par_chunks(CHUNK_ROWS));
        pieces.for_each(|(rows, positions)| {
            for (group, x) in work.chunks(root.len).enumerate() {
                for (row, &position) in positions.iter().enumerate() {
                    rows[row * groups + group] = x[position as usize];
                }
            }
        });
    }

    /// Reads the branch's rows of `panel`, which are `step` apart, and solves with L and D.
    fn ascend<const W: usize>(
        &self,
        branch: &Branch,
        part: Part,
        panel: &[[f64; W]],
        step: usize,
        x: &mut [[f64; W]],
    ) {
        let (below, x) = x.split_at_mut(branch.len - branch.columns.len() - branch.links.len());
        for (x, &source) in x.iter_mut().zip(&self.layout.sources[branch.columns.clone()]) {
            *x = panel[source as usize * step];
        }
        x[branch.columns.len()..].fill([0.0; W]);
        if let Some([left, right]) = branch.forks.as_deref() {
            let (first, second) = below.split_at_mut(left.len);
            let ascend = |fork, x: &mut _| self.ascend(fork, part, panel, step, x);
            rayon::join(|| ascend(left, first), || ascend(right, second));
            for (fork, sums) in [(left, first), (right, second)] {
                for (&row, sum) in fork.links.iter().zip(&sums[fork.len - fork.links.len()..]) {
                    add_scaled(&mut x[row as usize], 1.0, sum);
                }
            }
        }
        Sweep::<W, true> { factor: self, branch, part, x }.run();
    }

    /// Solves with Lᵀ, given the later rows.
    fn descend<const W: usize>(&self, branch: &Branch, x: &mut [[f64; W]]) {
        let (below, x) = x.split_at_mut(branch.len - branch.columns.len() - branch.links.len());
        Sweep::<W, false> { factor: self, branch, part: Part::Whole, x }.run();
        if let Some([left, right]) = branch.forks.as_deref() {
            let (first, second) = below.split_at_mut(left.len);
            let descend = |fork: &Branch, own: &mut [[f64; W]]| {
                for (known, &row) in own[fork.len - fork.links.len()..].iter_mut().zip(&fork.links) {
                    *known = x[row as usize];
                }
                self.descend(fork, own);
            };
            rayon::join(|| descend(left, first), || descend(right, second));
        }
    }
}

/// One pass through the supernodes of a branch.
struct Sweep<'a, const W: usize, const FORWARD: bool> {
    factor: &'a Factor,
    branch: &'a Branch,
    part: Part,
    x: &'a mut [[f64; W]],
}

impl<const W: usize, const FORWARD: bool> WithSimd for Sweep<'_, W, FORWARD> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        if const { !size_of::<[f64; W]>().is_multiple_of(size_of::<S::f64s>()) } {
            unreachable!("the instruction set is chosen to divide a row");
        }
        let nodes = &self.factor.layout.supernodes[self.branch.supernodes.clone()];
        let in_turn = |step: usize, count: usize| if FORWARD { step } else { count - 1 - step };
        for step in 0..nodes.len() {
            let node = &nodes[in_turn(step, nodes.len())];
            let strips = if self.part == Part::Right { 0 } else { (node.columns as usize).div_ceil(STRIP) };
            for strip in 0..strips {
                let first = STRIP * in_turn(strip, strips);
                match node.columns as usize - first {
                    1 => self.strip::<S, 1>(simd, node, first),
                    2 => self.strip::<S, 2>(simd, node, first),
                    3 => self.strip::<S, 3>(simd, node, first),
                    _ => self.strip::<S, STRIP>(simd, node, first),
                }
            }
            if FORWARD {
                self.divide(node);
            }
        }
    }
}

impl<const W: usize, const FORWARD: bool> Sweep<'_, W, FORWARD> {
    fn run(self) {
        simd::dividing(size_of::<[f64; W]>()).unwrap_or(pulp::Arch::Scalar).dispatch(self);
    }

    /// Substitutes through `C` columns of `node`, from the `first` on.
    #[inline(always)]
    fn strip<S: Simd, const C: usize>(&mut self, simd: S, node: &Supernode, first: usize) {
        let (rows, height) = (&self.factor.rows[node.rows()][first..], node.height as usize);
        let values = &self.factor.values[node.values as usize + first * (height + 1)..];
        let mut columns = [values; C];
        for (offset, column) in columns.iter_mut().enumerate() {
            *column = &values[offset * height..][..rows.len()];
        }
        if FORWARD {
            eliminate(
                simd,
                rows,
                columns,
                values.as_ptr().wrapping_add(C * height + PREFETCH_DISTANCE),
                self.x,
            );
        } else {
            gather(simd, rows, columns, values.as_ptr().wrapping_sub(PREFETCH_DISTANCE), self.x);
        }
    }

    #[inline(always)]
    fn divide(&mut self, node: &Supernode) {
        let Self { factor, part, x, .. } = self;
        let (rows, mut carried) = (&factor.rows[node.rows()], [0.0; W]);
        for (position, column) in node.columns().enumerate() {
            let (old, pivot, below) =
                (x[rows[position] as usize], factor.diagonal[column], factor.below[column]);
            let mut new = std::mem::replace(&mut carried, [0.0; W]);
            add_scaled(&mut new, if *part == Part::Whole { pivot } else { pivot.sqrt() }, &old);
            if below != 0.0 {
                add_scaled(&mut new, below, &x[rows[position + 1] as usize]);
                add_scaled(&mut carried, below, &old);
            }
            x[rows[position] as usize] = new;
        }
    }
}

/// `sums += weight · x`. Left to itself, the compiler vectorises [`gather`] across the columns, at a third of the rate.
#[inline(always)]
fn fuse<S: Simd, const W: usize>(simd: S, sums: &mut [f64; W], weight: f64, x: [f64; W]) {
    let (sums, x): (&mut [S::f64s], &[S::f64s]) = (bytemuck::cast_slice_mut(sums), bytemuck::cast_slice(&x));
    for position in 0..sums.len() {
        sums[position] = simd.mul_add_e_f64s(simd.splat_f64s(weight), x[position], sums[position]);
    }
}

/// Solves for the first `C` of `rows`, and takes their multiples from the others.
#[inline(always)]
fn eliminate<S: Simd, const W: usize, const C: usize>(
    simd: S,
    rows: &[u32],
    columns: [&[f64]; C],
    prefetch_address: *const f64,
    x: &mut [[f64; W]],
) {
    let mut negated = [[0.0; W]; C];
    for i in 0..C {
        for j in 0..i {
            fuse(simd, &mut x[rows[i] as usize], columns[j][i], negated[j]);
        }
        fuse(simd, &mut negated[i], -1.0, x[rows[i] as usize]);
    }
    for i in C..rows.len() {
        prefetch(prefetch_address.wrapping_add(C * i));
        let mut sums = x[rows[i] as usize];
        for j in 0..C {
            fuse(simd, &mut sums, columns[j][i], negated[j]);
        }
        x[rows[i] as usize] = sums;
    }
}

/// The transpose of [`eliminate`].
#[inline(always)]
fn gather<S: Simd, const W: usize, const C: usize>(
    simd: S,
    rows: &[u32],
    columns: [&[f64]; C],
    prefetch_address: *const f64,
    x: &mut [[f64; W]],
) {
    let mut sums = [[0.0; W]; C];
    for i in C..rows.len() {
        prefetch(prefetch_address.wrapping_sub(C * i));
        let known = x[rows[i] as usize];
        for j in 0..C {
            fuse(simd, &mut sums[j], columns[j][i], known);
        }
    }
    for i in (0..C).rev() {
        fuse(simd, &mut x[rows[i] as usize], -1.0, sums[i]);
        for j in 0..i {
            fuse(simd, &mut sums[j], columns[j][i], x[rows[i] as usize]);
        }
    }
}
