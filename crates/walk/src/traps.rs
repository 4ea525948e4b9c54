//! Groups of nodes that the walk almost never leaves, as weights of wildly different sizes make them.
//!
//! Each gives M an eigenvalue that is as good as 1. Where they outnumber the eigenvectors sought, a solver spends
//! hundreds of times its usual work on telling those apart, and the modules then say nothing but which links are weakest.

use rayon::prelude::*;

use crate::{Error, JointWalk, Reversible};

/// A group is a trap if no flow out of it reaches this share of the largest flow within it.
const LEAK: f64 = 1e-5;
/// A component of this order is solved promptly, as a dense matrix, however its eigenvalues crowd.
const SMALL: usize = 2000;

impl JointWalk<'_> {
    /// The orders of magnitude that the weights span, if they are enough to make traps.
    pub(crate) fn wide_span(&self) -> Option<u32> {
        let weights = self.layers.iter().flat_map(|layer| layer.data());
        let (least, most) =
            weights.fold((f64::INFINITY, 0.0), |(least, most), weight| (weight.min(least), weight.max(most)));
        (least < LEAK * most).then(|| (most.log10() - least.log10()).round() as u32)
    }
}

impl Reversible<'_> {
    /// Checks that `k` eigenvectors can be told from the rest, as clustering needs.
    ///
    /// # Errors
    ///
    /// [`Error::Trapped`], if the weights cut a large component into more groups than that.
    pub fn check_separable(&self, k: usize) -> Result<(), Error> {
        let components = self.components();
        let iterates = components.len() < k && components[0].len() > SMALL;
        match self.walk.wide_span().filter(|_| iterates).map(|span| (span, components.len() + self.traps())) {
            Some((span, groups)) if groups > k => Err(Error::Trapped { span, groups, k }),
            _ => Ok(()),
        }
    }

    /// Joins nodes and middles along their flows, the largest first, and counts the joins that are mere leaks.
    fn traps(&self) -> usize {
        let (walk, order) = (&self.walk, self.order());
        let mut flows: Vec<(f32, u32, u32)> = Vec::new();
        for middle in 0..2 * order {
            let inflows = || walk.enter(middle).map(|(node, p)| (node, self.root()[node].powi(2) * p));
            let mass: f64 = inflows().map(|(_, flow)| flow).sum();
            let both = inflows().chain(walk.finish(middle).map(|(node, p)| (node, mass * p)));
            let real = both.filter(|&(_, flow)| flow > 0.0);
            flows.extend(real.map(|(node, flow)| (flow.ln() as f32, node as u32, (order + middle) as u32)));
        }
        flows.par_sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let mut parents: Vec<u32> = (0..3 * order as u32).collect();
        let (mut peaks, mut traps) = (vec![f32::NEG_INFINITY; 3 * order], 0);
        for (flow, node, middle) in flows {
            let [a, b] = [node, middle].map(|state| root(&mut parents, state as usize));
            if a != b {
                traps += usize::from(flow < peaks[a].min(peaks[b]) + LEAK.ln() as f32);
                (parents[b], peaks[a]) = (a as u32, peaks[a].max(peaks[b]).max(flow));
            }
        }
        traps
    }
}

fn root(parents: &mut [u32], mut state: usize) -> usize {
    while parents[state] as usize != state {
        parents[state] = parents[parents[state] as usize];
        state = parents[state] as usize;
    }
    state
}
