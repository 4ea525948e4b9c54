//! The transition probabilities (equations 5 to 7).

use std::borrow::Cow;

use asmodel_graph::{Adjacency, row};
use rayon::prelude::*;

use crate::groups::Groups;

/// Interactions are layer 0 and similarities layer 1.
pub(crate) const LAYERS: [usize; 2] = [0, 1];

/// An entry of a layer X, and of X + I. A column from the node count on stands for the sum over a group.
#[derive(Clone, Copy)]
pub(crate) struct Term {
    pub column: usize,
    pub weight: f64,
    pub closed_weight: f64,
}

impl Term {
    /// An entry off the diagonal.
    pub fn new(column: usize, weight: f64) -> Self {
        Self { column, weight, closed_weight: weight }
    }
}

/// The walk P on a joint graph in which every node has an edge.
///
/// One move is a first step along an edge of either layer, then a second in the other layer, which may stay put.
/// The point between them is a *middle*: a node, and the layer of the step still to take.
pub struct JointWalk<'a> {
    pub(crate) layers: [Cow<'a, Adjacency>; 2],
    groups: Option<Groups>,
    /// By node and layer, the probability of a first step per unit of weight. The groups follow the nodes, with 1.
    first: Vec<[f64; 2]>,
    /// The same for a second step.
    second: Vec<[f64; 2]>,
}

impl<'a> JointWalk<'a> {
    /// The alternating walk. With no similarities it is the plain walk on the interactions.
    pub fn new(interactions: &'a Adjacency, similarity: &'a Adjacency) -> Self {
        Self::on([Cow::Borrowed(interactions), Cow::Borrowed(similarity)])
    }

    /// The plain walk on A + S, which does not tell the layers apart.
    pub fn plain(interactions: &Adjacency, similarity: &Adjacency) -> Self {
        Self::on([interactions + similarity, Adjacency::zero(similarity.shape())].map(Cow::Owned))
    }

    fn on(layers: [Cow<'a, Adjacency>; 2]) -> Self {
        let (first, second) = (0..layers[0].rows())
            .into_par_iter()
            .map(|node| {
                let degrees = LAYERS.map(|layer| row(&layers[layer], node).1.iter().sum::<f64>());
                let choices = degrees.iter().filter(|&&degree| degree > 0.0).count() as f64;
                let first = degrees.map(|degree| if degree > 0.0 { (choices * degree).recip() } else { 0.0 });
                (first, degrees.map(|degree| (degree + 1.0).recip()))
            })
            .unzip();
        let mut walk = Self { layers, groups: None, first, second };
        // The residual has negative entries, which would cancel digits among weights of very different sizes.
        walk.groups = Groups::find(&walk.layers[1]).filter(|_| walk.wide_span().is_none());
        let len = walk.order() + walk.groups().len();
        walk.first.resize(len, [1.0; 2]);
        walk.second.resize(len, [1.0; 2]);
        walk
    }

    /// The number of nodes.
    pub fn order(&self) -> usize {
        self.layers[0].rows()
    }

    /// Whether there is one layer only. The walk is then reversible, with π in proportion to the degrees.
    pub(crate) fn is_plain(&self) -> bool {
        self.layers[1].nnz() == 0
    }

    /// The neighbours of `node` in `layer`, and the weights of the edges to them.
    pub(crate) fn edges(&self, node: usize, layer: usize) -> impl Iterator<Item = (usize, f64)> {
        let (others, weights) = row(&self.layers[layer], node);
        others.iter().zip(weights).map(|(&other, &weight)| (other as usize, weight))
    }

    /// The members of each group that [`Self::terms`] can refer to, ordered by first member.
    pub(crate) fn groups(&self) -> &[Vec<u32>] {
        self.groups.as_ref().map_or(&[], |groups| &groups.members)
    }

    /// The row of `node` in `layer`, in as few terms as the groups allow. The last is on the diagonal.
    pub(crate) fn terms(&self, node: usize, layer: usize) -> impl Iterator<Item = Term> {
        let grouped = self.groups.as_ref().filter(|_| layer == 1);
        let (columns, weights) = row(grouped.map_or(&self.layers[layer], |groups| &groups.terms), node);
        let weight = grouped.and_then(|groups| groups.terms.get(node, node).copied()).unwrap_or(0.0);
        let terms = columns.iter().zip(weights).map(|(&column, &weight)| Term::new(column as usize, weight));
        terms.filter(move |term| term.column != node).chain([Term {
            column: node,
            weight,
            closed_weight: weight + 1.0,
        }])
    }

    /// The edges and the self-loop that a second step may take.
    pub(crate) fn closed_edges(&self, node: usize, layer: usize) -> impl Iterator<Item = (usize, f64)> {
        self.edges(node, layer).chain([(node, 1.0)])
    }

    /// The probability of a first step from `node` along an edge of `layer` with this weight.
    pub(crate) fn first_step(&self, node: usize, layer: usize, weight: f64) -> f64 {
        self.first[node][layer] * weight
    }

    /// The same for a second step.
    pub(crate) fn second_step(&self, node: usize, layer: usize, weight: f64) -> f64 {
        self.second[node][layer] * weight
    }

    /// The middles that a first step from `node` reaches, numbered 2 · node + layer, and its probabilities.
    pub(crate) fn leave(&self, node: usize) -> impl Iterator<Item = (usize, f64)> {
        let [a, s] = LAYERS.map(move |layer| {
            (self.edges(node, layer))
                .map(move |(to, w)| (2 * to + 1 - layer, self.first_step(node, layer, w)))
        });
        a.chain(s)
    }

    /// The nodes that a second step from `middle` reaches, and its probabilities.
    pub(crate) fn finish(&self, middle: usize) -> impl Iterator<Item = (usize, f64)> {
        let (node, layer) = (middle / 2, middle % 2);
        self.closed_edges(node, layer).map(move |(to, w)| (to, self.second_step(node, layer, w)))
    }

    /// The nodes whose first step reaches `middle`, and its probabilities.
    pub(crate) fn enter(&self, middle: usize) -> impl Iterator<Item = (usize, f64)> {
        let layer = 1 - middle % 2;
        self.edges(middle / 2, layer).map(move |(from, w)| (from, self.first_step(from, layer, w)))
    }
}
