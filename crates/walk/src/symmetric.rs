//! M = Π^-½ P̄ Π^-½ as an operator for the eigensolvers.

use asmodel_kernels::sparse::{Rows, Step};
use asmodel_kernels::{Buffer, Operator, Real};
use rayon::prelude::*;

use crate::Reversible;
use crate::joint::{LAYERS, Term};

/// Values per task when a panel is copied.
const COPY_CHUNK_LEN: usize = 1 << 15;

/// M on one component, or on all.
///
/// M is the mean of Π^½ P Π^-½ and its transpose: eight sparse products. Those on one layer share their pattern,
/// so they are paired, and one sweep to the middles and one back do all eight. A move through a protein without a
/// homologue is a single interaction, so that part of M is as sparse as the graph and is stored as it is.
pub struct Symmetric<T> {
    direct: Rows<T, 1>,
    to_middles: Rows<T, 2>,
    to_nodes: Rows<T, 2>,
    /// Two sums over each group, one for each product of a pair. They are appended to the inputs of the two sweeps.
    input_sums: Rows<T, 2>,
    middle_sums: Rows<T, 1>,
}

impl Reversible<'_> {
    /// M on the component with this index, in the order of that component's nodes.
    pub fn operator<T: Real>(&self, component: usize) -> Symmetric<T> {
        self.build_operator(&self.components()[component], &self.position)
    }

    /// M on all nodes, in their own order.
    pub fn whole_operator<T: Real>(&self) -> Symmetric<T> {
        let nodes: Vec<u32> = (0..self.order() as u32).collect();
        self.build_operator(&nodes, &nodes)
    }

    fn build_operator<T: Real>(&self, nodes: &[u32], position: &[u32]) -> Symmetric<T> {
        let (walk, order) = (&self.walk, self.order());
        // The proteins with a homologue, the index among them of each position, and the groups of these nodes.
        let (mut linked, mut linked_indices, mut groups) = (Vec::new(), vec![None; nodes.len()], Vec::new());
        for (index, &node) in linked_indices.iter_mut().zip(nodes) {
            if walk.edges(node as usize, 1).next().is_some() {
                *index = Some(linked.len() as u32);
                linked.push(node as usize);
                groups.extend(walk.groups().binary_search_by_key(&node, |members| members[0]).ok());
            }
        }
        let (count, get_linked_index) = (linked.len(), |node: usize| linked_indices[position[node] as usize]);
        let get_group_index = |column: usize| {
            let group = column.checked_sub(order)?;
            Some(groups.partition_point(|&other| other < group) as u32)
        };

        let direct = Rows::new(nodes.len(), |index| {
            let node = nodes[index] as usize;
            let half = |middle, end, weight| {
                get_linked_index(middle)
                    .is_none()
                    .then(|| self.factors(0, middle, Term::new(end, weight))[1] / 2.0)
            };
            walk.edges(node, 0).filter_map(move |(other, weight)| {
                let halves = half(node, other, weight).into_iter().chain(half(other, node, weight));
                Some((position[other], [halves.reduce(|a, b| a + b)?]))
            })
        });
        let to_middles = Rows::new(2 * count, |index| {
            let (middle, layer) = (linked[index % count], index / count);
            walk.terms(middle, layer).flat_map(move |term| {
                let [second, first] = self.factors(layer, middle, term);
                let sums = get_group_index(term.column).map(|group| nodes.len() as u32 + 2 * group);
                let entry =
                    sums.map_or_else(|| (position[term.column], [second, first]), |sum| (sum, [second, 0.0]));
                std::iter::once(entry).chain(sums.map(|sum| (sum + 1, [0.0, first])))
            })
        });
        let to_nodes = Rows::new(if count > 0 { nodes.len() } else { 0 }, |index| {
            let node = nodes[index] as usize;
            let [a, s] = LAYERS.map(move |layer| {
                walk.terms(node, layer).filter_map(move |term| {
                    let column = match get_group_index(term.column) {
                        Some(group) => 2 * count as u32 + group,
                        None => get_linked_index(term.column)? + ((1 - layer) * count) as u32,
                    };
                    let [second, first] = self.factors(layer, term.column, Term { column: node, ..term });
                    Some((column, [first / 2.0, second / 2.0]))
                })
            });
            a.chain(s)
        });
        let list_members = |index: usize| {
            let group = groups[index];
            walk.groups()[group].iter().map(move |&member| (order + group, member as usize))
        };
        let input_sums = Rows::new(groups.len(), |index| {
            list_members(index)
                .map(|(group, member)| (position[member], self.factors(1, group, Term::new(member, 1.0))))
        });
        let middle_sums = Rows::new(2 * groups.len(), |index| {
            list_members(index / 2).filter_map(move |(group, member)| {
                let weight = self.factors(1, member, Term::new(group, 1.0))[1 - index % 2];
                Some((2 * get_linked_index(member)? + index as u32 % 2, [weight]))
            })
        });
        Symmetric { direct, to_middles, to_nodes, input_sums, middle_sums }
    }
}

impl<T: Real> Operator<T> for Symmetric<T> {
    fn order(&self) -> usize {
        self.direct.rows()
    }

    fn apply(&self, x: &[T], y: &mut [T], width: usize) {
        y.fill(T::ZERO);
        self.step(Step::PLAIN, x, y, width, &mut Buffer::default());
    }

    fn step(&self, step: Step, x: &[T], y: &mut [T], width: usize, scratch: &mut Buffer<T>) {
        let (middles_len, sums_len) = (2 * self.to_middles.rows() * width, self.middle_sums.rows() * width);
        let inputs_len = if sums_len > 0 { x.len() + sums_len } else { 0 };
        let (middles, inputs) =
            scratch.at_least(middles_len + sums_len + inputs_len).split_at_mut(middles_len + sums_len);
        let compute_middles = || {
            let (middles, middle_sums) = middles.split_at_mut(middles_len);
            if sums_len == 0 {
                return self.to_middles.spread(x, middles, width);
            }
            let (copy, input_sums) = inputs.split_at_mut(x.len());
            let chunks = copy.par_chunks_mut(COPY_CHUNK_LEN).zip(x.par_chunks(COPY_CHUNK_LEN));
            chunks.for_each(|(copy, x)| copy.copy_from_slice(x));
            self.input_sums.spread(x, input_sums, width);
            self.to_middles.spread(inputs, middles, width);
            self.middle_sums.spread(middles, middle_sums, width);
        };
        rayon::join(|| self.direct.collect(x, step, x, y, width), compute_middles);
        if !middles.is_empty() {
            self.to_nodes.collect(middles, Step { input: 0.0, output: 1.0, ..step }, x, y, width);
        }
    }

    fn cost(&self) -> usize {
        let group_weights = self.input_sums.weights() + self.middle_sums.weights();
        self.direct.weights() + self.to_middles.weights() + self.to_nodes.weights() + group_weights
    }

    fn bounds(&self) -> Option<[f64; 2]> {
        Some([-1.0, 1.0])
    }
}
