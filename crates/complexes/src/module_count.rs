//! The default number of modules.

use asmodel_graph::{Joint, components, row};

use crate::count_pairs;
use crate::parameters::Parameters;

/// The proteins of one network in an average module: about the mean size of a curated complex. F is constant from 8 to
/// 11, and lower at 16.
const PROTEINS_PER_MODULE: usize = 8;
/// The maximum number of computed eigenvectors, since the time is quadratic in it. Each component's first is known and
/// does not count. F on the largest real networks is no higher at 1,500.
const MAX_EIGENVECTORS: usize = 1000;

/// A number of modules and the reason for it.
#[derive(Clone, Debug, PartialEq)]
pub struct ModuleCount {
    /// At least 1, and at most the number of proteins.
    pub k: usize,
    /// One sentence for the user.
    pub reason: String,
}

/// Chooses the number of modules from the graph alone, so that a module is about the size of a complex.
///
/// Homologs share a module, so a component needs as many modules as its largest part in one network does.
pub fn choose_k(joint: &Joint) -> ModuleCount {
    let components = components(&[joint.interactions(), joint.similarity()]);
    let max_density = Parameters::default().quasi_clique_density;
    let count_extra_modules = |members: &Vec<u32>| {
        let parts = members.chunk_by(|&u, &v| joint.network_of(u as usize) == joint.network_of(v as usize));
        let is_divisible = |part: &&[u32]| {
            let weights = || part.iter().flat_map(|&node| row(joint.interactions(), node as usize).1);
            // Kish's effective sample size, so that the light edges of a complete graph do not make it one module.
            let edge_count =
                weights().sum::<f64>().powi(2) / weights().map(|weight| weight * weight).sum::<f64>() / 2.0;
            (edge_count as f32) < max_density * count_pairs(part.len())
        };
        // Rounded up from six proteins, which can be two complexes.
        (parts.filter(is_divisible).map(<[u32]>::len).max().unwrap_or(0) + 2) / PROTEINS_PER_MODULE
    };
    let extra_count: usize = components.iter().map(count_extra_modules).sum();
    let rule = match extra_count {
        ..=MAX_EIGENVECTORS => {
            format!("one more for every {PROTEINS_PER_MODULE} proteins of its largest network")
        }
        _ => format!("{MAX_EIGENVECTORS} more, the limit for speed"),
    };
    ModuleCount {
        k: (components.len() + extra_count.min(MAX_EIGENVECTORS)).max(1),
        reason: format!("one module for each connected component ({}), and {rule}", components.len()),
    }
}
