//! Normalised mutual information.

use hashbrown::HashMap;

/// The NMI of `clusters` and `truth` over the proteins of `truth`, or `None` if either has overlapping sets.
///
/// A protein in no cluster is a cluster of its own. The mutual information is divided by the mean of the two
/// entropies (Danon et al. 2005), as in scikit-learn.
pub fn nmi(clusters: &[Vec<u32>], truth: &[Vec<u32>]) -> Option<f64> {
    let (found, known) = (labels(clusters)?, labels(truth)?);
    let label = |node: u32| found.get(&node).copied().unwrap_or(clusters.len() + node as usize);
    let pairs: Vec<(usize, usize)> = known.iter().map(|(&node, &set)| (label(node), set)).collect();
    let apart = entropy(pairs.iter().map(|pair| pair.0)) + entropy(pairs.iter().map(|pair| pair.1));
    let together = entropy(pairs.iter());
    Some(if apart > 0.0 { (2.0 * (apart - together) / apart).clamp(0.0, 1.0) } else { 1.0 })
}

fn labels(sets: &[Vec<u32>]) -> Option<HashMap<u32, usize>> {
    let members = sets.iter().enumerate().flat_map(|(label, set)| set.iter().map(move |&node| (node, label)));
    let labels: HashMap<_, _> = members.collect();
    (labels.len() == sets.iter().map(Vec::len).sum()).then_some(labels)
}

fn entropy<T: Ord>(labels: impl Iterator<Item = T>) -> f64 {
    let mut labels: Vec<T> = labels.collect();
    labels.sort_unstable();
    let shares = labels.chunk_by(T::eq).map(|run| run.len() as f64 / labels.len() as f64);
    shares.map(|share| -share * share.ln()).sum()
}
