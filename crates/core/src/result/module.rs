//! A part of the partition.

use asmodel_complexes::result::Description;

/// A part of the partition of all nodes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Module {
    /// Its nodes, ascending.
    pub members: Vec<u32>,
    /// The number of interactions among them.
    pub observed: usize,
    /// The complexes that lie mostly in it.
    pub complexes: Vec<usize>,
    /// Its name and annotations.
    pub description: Description,
}
