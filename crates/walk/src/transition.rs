//! P and its transpose as operators.

use asmodel_kernels::sparse::Rows;
use asmodel_kernels::{Buffer, Real};

use crate::JointWalk;
use crate::joint::{LAYERS, Term};

/// P or its transpose, as a product of two sparse matrices.
pub struct Transition<T> {
    to_middles: Stage<T>,
    to_nodes: Stage<T>,
    /// The input of each stage, followed by its sums over the groups.
    inputs: Buffer<T>,
    middles: Buffer<T>,
}

/// One step of a move.
struct Stage<T> {
    group_sums: Rows<T, 1>,
    /// Its columns are the stage's inputs, and then their sums over the groups.
    product: Rows<T, 1>,
}

impl<T: Real> Stage<T> {
    /// Fills the end of `x` with the group sums, and writes the product to `y`.
    fn apply(&self, x: &mut [T], y: &mut [T], width: usize) {
        let (inputs, sums) = x.split_at_mut(x.len() - self.group_sums.rows() * width);
        self.group_sums.spread(inputs, sums, width);
        self.product.spread(x, y, width);
    }
}

impl JointWalk<'_> {
    /// P.
    pub fn transition<T: Real>(&self) -> Transition<T> {
        self.build_transition(false)
    }

    /// Pᵀ.
    pub fn transposed<T: Real>(&self) -> Transition<T> {
        self.build_transition(true)
    }

    /// P applies the second step and then the first, each scaled by row. Pᵀ reverses them, and scales by column.
    fn build_transition<T: Real>(&self, is_transposed: bool) -> Transition<T> {
        let order = self.order();
        let probability = |is_second: bool, node: usize, layer: usize, term: Term| {
            let origin = if is_transposed { term.column } else { node };
            match is_second {
                true => self.second_step(origin, layer, term.closed_weight),
                false => self.first_step(origin, layer, term.weight),
            }
        };
        // Node `v` of the stage's input is at `stride * v + offset`, and group `g` at `stride * order + g`.
        let list_entries = |is_second: bool, node: usize, layer: usize, stride: usize, offset: usize| {
            self.terms(node, layer).filter_map(move |term| {
                let column = (term.column.checked_sub(order))
                    .map_or(stride * term.column + offset, |group| stride * order + group);
                let weight = probability(is_second, node, layer, term);
                (weight != 0.0).then_some((column as u32, [weight]))
            })
        };
        let sum_groups = |is_second: bool, stride: usize| {
            Rows::new(self.groups().len(), |group| {
                self.groups()[group].iter().map(move |&member| {
                    let weight = probability(is_second, order + group, 1, Term::new(member as usize, 1.0));
                    (stride as u32 * member, [weight])
                })
            })
        };
        // Row 2 v + l of the middles is the first stage in layer l. The second stage reads it in the other layer.
        let to_middles =
            Rows::new(2 * order, |middle| list_entries(!is_transposed, middle / 2, middle % 2, 1, 0));
        let to_nodes = Rows::new(order, |node| {
            let [a, s] = LAYERS.map(|layer| list_entries(is_transposed, node, layer, 2, 1 - layer));
            a.chain(s)
        });
        Transition {
            to_middles: Stage { group_sums: sum_groups(!is_transposed, 1), product: to_middles },
            to_nodes: Stage { group_sums: sum_groups(is_transposed, 2), product: to_nodes },
            inputs: Buffer::default(),
            middles: Buffer::default(),
        }
    }
}

impl<T: Real> Transition<T> {
    /// Writes the product with `x` to `y`. Both hold `width` vectors row by row; the width is 1, 4, 8, 16 or 32.
    pub fn apply(&mut self, x: &[T], y: &mut [T], width: usize) {
        let sums_len = self.to_middles.group_sums.rows() * width;
        let middles = self.middles.at_least(2 * x.len() + sums_len);
        let inputs = self.inputs.at_least(x.len() + sums_len);
        inputs[..x.len()].copy_from_slice(x);
        self.to_middles.apply(inputs, &mut middles[..2 * x.len()], width);
        self.to_nodes.apply(middles, y, width);
    }
}
