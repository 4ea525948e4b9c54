//! The walk with its stationary distribution, and what follows from the two (equations 8 to 10).

use std::cmp::Reverse;
use std::collections::BTreeMap;

use asmodel_control::Control;
use asmodel_graph::components;

use crate::joint::{LAYERS, Term};
use crate::{Error, JointWalk, Unsettled, stationary};

/// The reversible walk whose flows are P̄ = (ΠP + PᵀΠ) / 2.
pub struct Reversible<'a> {
    pub(crate) walk: JointWalk<'a>,
    /// √π, and then its value at the first member of each group.
    root: Vec<f64>,
    components: Vec<Vec<u32>>,
    /// Each node's place in its component.
    pub(crate) position: Vec<u32>,
}

impl<'a> JointWalk<'a> {
    /// Finds the components and the stationary distribution of each.
    ///
    /// # Errors
    ///
    /// A node without an edge, or a distribution beyond the range of `f64`.
    pub fn reversible(self) -> Result<Reversible<'a>, Unsettled> {
        self.reversible_with(&Control::default()).map_err(|_| Unsettled)
    }

    /// As [`Self::reversible`], for a caller who may cancel.
    ///
    /// # Errors
    ///
    /// The same, and [`Error::Cancelled`].
    pub fn reversible_with(self, control: &Control) -> Result<Reversible<'a>, Error> {
        let (mass, mut components) = rayon::scope(|_| {
            rayon::join(
                || stationary::solve(&self, control),
                || components(&[&self.layers[0], &self.layers[1]]),
            )
        });
        components.sort_by_key(|nodes| Reverse(nodes.len()));
        let (mut root, mut position) = (mass?, vec![0; self.order()]);
        for nodes in &components {
            let total = nodes.iter().map(|&node| root[node as usize]).sum::<f64>().sqrt();
            for (place, &node) in nodes.iter().enumerate() {
                root[node as usize] = root[node as usize].sqrt() / total;
                position[node as usize] = place as u32;
            }
        }
        self.groups().iter().for_each(|members| root.push(root[members[0] as usize]));
        Ok(Reversible { walk: self, root, components, position })
    }
}

impl Reversible<'_> {
    /// The number of nodes.
    pub fn order(&self) -> usize {
        self.walk.order()
    }

    /// The number of entries of A and S.
    pub fn entries(&self) -> usize {
        self.walk.layers.iter().map(|layer| layer.nnz()).sum()
    }

    /// The nodes of each component, from the largest component to the smallest.
    pub fn components(&self) -> &[Vec<u32>] {
        &self.components
    }

    /// The place of `node` in its component's list, which is its row in that component's operator.
    pub fn position(&self, node: usize) -> usize {
        self.position[node] as usize
    }

    /// √π. On each component it has length 1, and is M's eigenvector for the eigenvalue 1.
    pub fn root(&self) -> &[f64] {
        &self.root[..self.order()]
    }

    /// The factors of Π^½ P Π^-½ on an edge of `layer`: for a second step from `middle` to the column of
    /// `term`, and for a first step back. As ratios between neighbours, they fit `f32` whatever the range of π.
    pub(crate) fn factors(&self, layer: usize, middle: usize, term: Term) -> [f64; 2] {
        let ratio = self.root[middle] / self.root[term.column];
        let first = self.walk.first_step(term.column, layer, term.weight) / ratio;
        [self.walk.second_step(middle, layer, term.closed_weight) * ratio, first]
    }

    /// The entries of one row of M, by ascending column.
    pub fn row(&self, node: usize) -> impl Iterator<Item = (usize, f64)> + use<> {
        let mut entries = BTreeMap::new();
        let get_factors = |layer, middle, end, closed_weight| {
            let weight = if middle == end { 0.0 } else { closed_weight };
            self.factors(layer, middle, Term { column: end, weight, closed_weight })
        };
        for layer in LAYERS {
            for (middle, weight) in self.walk.closed_edges(node, layer) {
                let near = get_factors(layer, middle, node, weight);
                for (end, weight) in self.walk.closed_edges(middle, 1 - layer) {
                    let far = get_factors(1 - layer, middle, end, weight);
                    *entries.entry(end).or_insert(0.0) += (near[1] * far[0] + near[0] * far[1]) / 2.0;
                }
            }
        }
        entries.into_iter().filter(|&(_, value)| value > 0.0)
    }

    /// For each of `count` modules, the chance that a move from inside it ends outside (equation 8).
    pub fn conductances(&self, labels: &[u32], count: usize) -> Vec<f64> {
        let module = |node: usize| labels[node] as usize;
        let [mut volume, mut inside, mut inflow] = [(); 3].map(|()| vec![0.0; count]);
        self.root().iter().enumerate().for_each(|(node, root)| volume[module(node)] += root * root);
        for middle in 0..2 * self.order() {
            self.walk.enter(middle).for_each(|(from, p)| inflow[module(from)] += self.root[from].powi(2) * p);
            self.walk.finish(middle).for_each(|(to, p)| inside[module(to)] += inflow[module(to)] * p);
            self.walk.enter(middle).for_each(|(from, _)| inflow[module(from)] = 0.0);
        }
        inside.iter().zip(&volume).map(|(inside, volume)| (1.0 - inside / volume).max(0.0)).collect()
    }
}
