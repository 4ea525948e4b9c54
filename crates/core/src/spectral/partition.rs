//! From points to numbered modules.

use std::cmp::Reverse;

use asmodel_control::{Cancelled, Control};
use asmodel_kmeans::{Error, Points, cluster_with, grow};
use rayon::prelude::*;

use super::Embedding;

/// Every protein's module.
#[derive(Clone, Debug, PartialEq)]
pub struct Partition {
    /// Each node's module, numbered from 0 by descending size, then by first node.
    pub labels: Vec<u32>,
    /// The number of modules: k, or the number of components if that is more.
    pub count: usize,
    /// The k-means objective.
    pub inertia: f64,
}

impl Partition {
    /// Renumbers `labels`, which use every number below `count`.
    pub fn numbered(mut labels: Vec<u32>, count: usize, inertia: f64) -> Self {
        let mut keys = vec![(Reverse(0), usize::MAX); count];
        for (node, &label) in labels.iter().enumerate() {
            let (Reverse(size), first) = &mut keys[label as usize];
            (*size, *first) = (*size + 1, node.min(*first));
        }
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by_key(|&label| keys[label]);
        let mut numbers = vec![0; count];
        order.into_iter().zip(0..).for_each(|(label, number)| numbers[label] = number);
        labels.iter_mut().for_each(|label| *label = numbers[*label as usize]);
        Self { labels, count, inertia }
    }
}

impl Embedding<'_> {
    /// The modules of the top `k` eigenvectors.
    ///
    /// # Panics
    ///
    /// If `k` is 0 or more than was solved for.
    pub fn partition(&self, k: usize, seed: u64, control: &Control) -> Result<Partition, Cancelled> {
        self.cluster_rows(None, k, seed, control)
    }

    /// As [`Self::partition`], but faster, by starting from this embedding's partition at a smaller k.
    ///
    /// # Panics
    ///
    /// Also if `coarser` has more than `k` modules and one per component.
    pub fn refine(
        &self,
        coarser: &Partition,
        k: usize,
        seed: u64,
        control: &Control,
    ) -> Result<Partition, Cancelled> {
        self.cluster_rows(Some(coarser), k, seed, control)
    }

    /// The paper's objective: the sum of the modules' conductances (equation 8).
    pub fn conductance(&self, partition: &Partition) -> f64 {
        self.walk.conductances(&partition.labels, partition.count).iter().sum()
    }

    fn cluster_rows(
        &self,
        coarser: Option<&Partition>,
        k: usize,
        seed: u64,
        control: &Control,
    ) -> Result<Partition, Cancelled> {
        control.check()?;
        let (components, module_counts) = (self.walk.components(), self.module_counts(k));
        let cluster_component = |(component, nodes): (usize, &Vec<u32>)| {
            let module_count = module_counts[component];
            if module_count == 1 {
                return Ok((vec![0; nodes.len()], 0.0));
            }
            // One bar stands for all components: that of the largest.
            let control = &if component == 0 { control.clone() } else { control.silent() };
            let coordinates = self.points(component, module_count);
            let clustering = Points::new(&coordinates, module_count).and_then(|points| match coarser {
                Some(coarser) => {
                    let labels: Vec<u32> = nodes.iter().map(|&node| coarser.labels[node as usize]).collect();
                    grow(&points, &labels, module_count, seed, control)
                }
                None => cluster_with(&points, module_count, seed, control),
            });
            match clustering {
                Ok(clustering) => Ok((clustering.labels, clustering.inertia)),
                Err(Error::Cancelled(cancelled)) => Err(cancelled),
                Err(error) => unreachable!("the rows are finite, and no fewer than the modules: {error}"),
            }
        };
        let clusterings: Vec<_> =
            components.par_iter().enumerate().map(cluster_component).collect::<Result<_, _>>()?;
        let (mut labels, mut count, mut inertia) = (vec![0; self.walk.order()], 0, 0.0);
        for ((nodes, module_count), (local, part)) in components.iter().zip(&module_counts).zip(clusterings) {
            nodes.iter().zip(local).for_each(|(&node, label)| labels[node as usize] = count as u32 + label);
            (count, inertia) = (count + module_count, inertia + part);
        }
        Ok(Partition::numbered(labels, count, inertia))
    }
}
