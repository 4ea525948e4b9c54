//! The numeric factorisation: a postorder traversal that assembles each front from its children's updates.

use std::ops::Range;
use std::sync::Mutex;

use asmodel_sparse::row;
use faer::MatMut;
use faer::reborrow::ReborrowMut;

use super::branch::{Branch, Supernode};
use super::front::Front;
use super::symbolic::{Assembly, Layout};
use crate::Buffer;

/// Buffers of at least this many values are recycled, since the allocator would return their pages to the system.
const MIN_POOLED_LEN: usize = 4096;

/// The parts of the factor's arrays that belong to a range of supernodes.
pub(super) struct Output<'a> {
    pub values: &'a mut [f64],
    pub rows: &'a mut [u32],
    pub diagonal: &'a mut [f64],
    pub below: &'a mut [f64],
}

impl Output<'_> {
    /// Removes and returns the part of `supernodes`, which come first.
    fn split_off(&mut self, supernodes: &[Supernode]) -> Option<Self> {
        let (first, last) = (supernodes.first()?, supernodes.last()?);
        let column_count = last.columns().end - first.columns().start;
        Some(Self {
            values: self.values.split_off_mut(..last.values().end - first.values().start)?,
            rows: self.rows.split_off_mut(..last.rows().end - first.rows().start)?,
            diagonal: self.diagonal.split_off_mut(..column_count)?,
            below: self.below.split_off_mut(..column_count)?,
        })
    }
}

/// A Schur complement that its parent has yet to assemble: the lower triangle of a square, stored by columns.
struct Update {
    supernode: usize,
    values: Buffer<f64>,
}

struct Factorization<'a> {
    layout: &'a Layout,
    assembly: &'a Assembly,
    entries: &'a [f64],
    /// Free buffers, whose lengths are powers of two.
    pool: Mutex<Vec<Buffer<f64>>>,
}

/// Factors the matrix of `entries` into `output`, if there is one, and returns its number of negative eigenvalues.
pub(super) fn factor(
    layout: &Layout,
    assembly: &Assembly,
    entries: &[f64],
    output: Option<Output>,
) -> Option<usize> {
    assert_eq!(
        entries.len(),
        assembly.value_indices.len(),
        "entries must match the lower triangle's pattern"
    );
    let factorization = Factorization { layout, assembly, entries, pool: Mutex::default() };
    Some(factorization.factor_branch(&layout.root, 0, output)?.0)
}

impl Factorization<'_> {
    /// Factors `branch` with its forks, whose first supernode is `start`. Returns the negative count and the stack of
    /// updates for later supernodes.
    fn factor_branch(
        &self,
        branch: &Branch,
        start: usize,
        mut output: Option<Output>,
    ) -> Option<(usize, Vec<Update>)> {
        let supernodes = &self.layout.supernodes;
        let mut split_off = |range: Range<usize>| output.as_mut()?.split_off(&supernodes[range]);
        let (mut negatives, mut stack) = (0, Vec::new());
        if let Some([left, right]) = branch.forks.as_deref() {
            let middle = left.supernodes.end;
            let (first, second) = (split_off(start..middle), split_off(middle..right.supernodes.end));
            let results = rayon::join(
                || self.factor_branch(left, start, first),
                || self.factor_branch(right, middle, second),
            );
            for (count, updates) in [results.0?, results.1?] {
                negatives += count;
                stack.extend(updates);
            }
        }
        let mut scaled = Buffer::default();
        let (mut discarded_values, mut discarded_rows) = (Buffer::default(), Vec::new());
        for index in branch.supernodes.clone() {
            let node = &supernodes[index];
            let (width, value_count) = (node.columns as usize, node.values().len());
            let Output { values, rows, diagonal, below } = split_off(index..index + 1).unwrap_or_else(|| {
                let (values, pivots) =
                    self.reserve(&mut discarded_values, value_count + 2 * width).split_at_mut(value_count);
                let (diagonal, below) = pivots.split_at_mut(width);
                values.fill(0.0);
                discarded_rows.resize(width, 0);
                Output { values, rows: &mut discarded_rows, diagonal, below }
            });
            let (height, scaled) = (node.height as usize, self.reserve(&mut scaled, value_count));
            let front = Front { height, values, scaled, rows: &mut rows[..width], diagonal, below };
            negatives += self.factor_supernode(index, front, &mut stack)?;
        }
        [scaled, discarded_values].into_iter().for_each(|buffer| self.release(buffer));
        Some((negatives, stack))
    }

    /// Assembles and factors one front, and replaces its children's updates on `stack` by its own.
    fn factor_supernode(&self, index: usize, mut front: Front, stack: &mut Vec<Update>) -> Option<usize> {
        let (node, Assembly { graph, value_indices, parents, .. }) =
            (&self.layout.supernodes[index], self.assembly);
        for &source in &self.layout.sources[node.columns()] {
            for &entry in row(graph.view(), source as usize).1 {
                // An entry in the column of a descendant falls outside the front.
                let offset = value_indices[entry as usize].wrapping_sub(node.values);
                if let Some(value) = front.values.get_mut(offset as usize) {
                    *value = self.entries[entry as usize];
                }
            }
        }
        let child_count =
            stack.iter().rev().take_while(|update| parents[update.supernode] as usize == index).count();
        let first_child = stack.len() - child_count;
        let (children, width) = (&stack[first_child..], node.columns as usize);
        self.extend_add(
            children,
            0,
            0,
            MatMut::from_column_major_slice_mut(front.values, front.height, width),
        );
        let negatives = front.factor()?;

        let order = front.height - width;
        let update = (order > 0).then(|| {
            let mut values = self.acquire(order * order);
            let matrix = MatMut::from_column_major_slice_mut(&mut values[..order * order], order, order);
            front.compute_update(matrix, &|first, block| {
                self.extend_add(children, width, width + first, block)
            });
            Update { supernode: index, values }
        });
        stack.drain(first_child..).for_each(|child| self.release(child.values));
        stack.extend(update);
        Some(negatives)
    }

    /// Adds the updates of `children` to `block`, which starts at row `top` and column `left` of their parent's front.
    fn extend_add(&self, children: &[Update], top: usize, left: usize, mut block: MatMut<f64>) {
        for Update { supernode, values } in children {
            let (child, values) = (&self.layout.supernodes[*supernode], &**values);
            let targets = &self.assembly.parent_rows[child.rows()][child.columns as usize..];
            let [start, end] = [left, left + block.ncols()]
                .map(|bound| targets.partition_point(|&row| (row as usize) < bound));
            for column in start..end {
                let output = block.rb_mut().col_mut(targets[column] as usize - left).try_as_col_major_mut();
                let output = output.expect("a front is stored by columns").as_slice_mut();
                let (rows, terms) =
                    (&targets[column..], &values[column * targets.len()..][column..targets.len()]);
                for index in 0..rows.len() {
                    output[rows[index] as usize - top] += terms[index];
                }
            }
        }
    }

    /// A buffer of at least `len` unspecified values.
    fn acquire(&self, len: usize) -> Buffer<f64> {
        if len < MIN_POOLED_LEN {
            return Buffer::zeros(len);
        }
        let mut pool = self.pool.lock().expect("the pool's lock is not poisoned");
        let index = pool.iter().rposition(|buffer| buffer.len() == len.next_power_of_two());
        index.map_or_else(|| Buffer::zeros(len.next_power_of_two()), |index| pool.remove(index))
    }

    fn release(&self, buffer: Buffer<f64>) {
        if buffer.len() >= MIN_POOLED_LEN {
            self.pool.lock().expect("the pool's lock is not poisoned").push(buffer);
        }
    }

    /// The first `len` values of `buffer`, which is exchanged for a longer one if necessary.
    fn reserve<'b>(&self, buffer: &'b mut Buffer<f64>, len: usize) -> &'b mut [f64] {
        if buffer.len() < len {
            self.release(std::mem::replace(buffer, self.acquire(len)));
        }
        &mut buffer[..len]
    }
}
