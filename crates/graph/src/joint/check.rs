//! What must hold of the parts of a joint graph.

use std::hash::BuildHasher;
use std::num::Wrapping;

use foldhash::quality::FixedState;
use rayon::prelude::*;

use super::Joint;
use crate::limits::MAX_PAIRS;
use crate::row;

/// Why some parts make no joint graph.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Invalid {
    /// There is nothing to cluster.
    #[error("there is no network, or one has no interaction")]
    Empty,
    /// The networks do not cover the proteins in order, or a matrix is of another order.
    #[error("the networks and both matrices must cover exactly the {0} proteins")]
    Size(usize),
    /// A matrix is past the limit.
    #[error("there are more than {MAX_PAIRS} interactions or similarities")]
    TooLarge,
    /// A network's species is not the index of the first network of that species.
    #[error("the species of {0} must be the index of the first network of that species")]
    Species(String),
    /// A protein has no interaction, and is not from a proteome.
    #[error("{0} has no interaction")]
    Isolated(String),
    /// One entry of a matrix is wrong.
    #[error("the entry {value} between {} and {} {fault}", .proteins.0, .proteins.1)]
    Entry {
        /// Its row and its column.
        proteins: (String, String),
        /// Its value.
        value: f64,
        /// What is wrong with it.
        fault: Fault,
    },
}

/// What is wrong with an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// The entry across the diagonal is missing or different.
    #[error("differs from the one in the other direction")]
    Asymmetric,
    /// It is out of range, or not a number.
    #[error("must be above 0 and at most 1")]
    Range,
    /// It is on the diagonal, or in the wrong block.
    #[error("is misplaced: an interaction joins two proteins of one network, a similarity those of two")]
    Misplaced,
}

pub(super) fn check(joint: &Joint) -> Result<(), Invalid> {
    let Joint { networks, interactions, similarity, .. } = joint;
    if networks.is_empty() || networks.iter().any(|network| network.nodes.is_empty()) {
        return Err(Invalid::Empty);
    }
    let order = joint.order();
    let end = networks
        .iter()
        .try_fold(0, |next, network| (network.nodes.start == next).then_some(network.nodes.end));
    if end != Some(order) || [interactions, similarity].iter().any(|layer| layer.shape() != (order, order)) {
        return Err(Invalid::Size(order));
    }
    if interactions.nnz().max(similarity.nnz()) > 2 * MAX_PAIRS {
        return Err(Invalid::TooLarge);
    }
    for (index, network) in networks.iter().enumerate() {
        if network.species > index || networks[network.species].species != network.species {
            return Err(Invalid::Species(network.name.clone()));
        }
    }
    let (within, across) = rayon::join(|| check_layer(joint, true), || check_layer(joint, false));
    within.and(across)?;
    let mut nodes =
        networks.iter().filter(|network| !network.has_proteome).flat_map(|network| network.nodes.clone());
    let isolated = nodes.find(|&node| !joint.is_networked(node));
    isolated.map_or(Ok(()), |node| Err(Invalid::Isolated(joint.name(node).into())))
}

/// Looking up each entry's mirror would miss the cache, so that is done only if a checksum shows an asymmetry.
fn check_layer(joint: &Joint, is_within: bool) -> Result<(), Invalid> {
    let layer = if is_within { &joint.interactions } else { &joint.similarity };
    let list_entries = |u: usize| {
        let (others, values) = row(layer, u);
        others.iter().zip(values).map(move |(&v, &value)| (u, v as usize, value))
    };
    let hash_entry = |(u, v, value): (usize, usize, f64)| {
        let hash = FixedState::default().hash_one((u.min(v), u.max(v), value.to_bits()));
        Wrapping(if u < v { hash } else { hash.wrapping_neg() })
    };
    let checksum: Wrapping<u64> =
        (0..joint.order()).into_par_iter().flat_map_iter(list_entries).map(hash_entry).sum();
    for network in &joint.networks {
        let find_fault = |(u, v, value): (usize, usize, f64)| {
            let fault = if !(value > 0.0 && value <= 1.0) {
                Fault::Range
            } else if u == v || network.nodes.contains(&v) != is_within {
                Fault::Misplaced
            } else if checksum.0 != 0 && layer.get(v, u) != Some(&value) {
                Fault::Asymmetric
            } else {
                return None;
            };
            Some(Invalid::Entry { proteins: (joint.name(u).into(), joint.name(v).into()), value, fault })
        };
        network.nodes.clone().flat_map(list_entries).find_map(find_fault).map_or(Ok(()), Err)?;
    }
    Ok(())
}
