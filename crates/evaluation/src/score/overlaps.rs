//! The overlaps of clusters with reference complexes, without a pair for each two sets that share a frequent protein.
//!
//! A protein in n clusters and n complexes would give n² pairs. Sets with the same frequent proteins and the same
//! size form a class, and all pairs between two classes overlap alike unless they also share another protein. So
//! those pairs are one block, and only the exceptions are listed.

use hashbrown::HashMap;
use rayon::prelude::*;

use super::{Overlap, Reference};
use crate::matching::find_max_weight_matching;

/// A protein is frequent if it gives more than this many pairs for each set that has it.
const MAX_PAIRS_PER_SET: usize = 32;
/// A reduced cost under this is rounding error.
const TOLERANCE: f64 = 1e-12;

pub(super) struct OverlapGraph {
    /// For each cluster, the complexes with which it shares a protein that is not frequent.
    pairs: Vec<Vec<Overlap>>,
    /// The clusters of each class, ascending. A set without a frequent protein is in no class.
    cluster_classes: Vec<Vec<usize>>,
    complex_classes: Vec<Vec<usize>>,
    /// For each class of clusters, its overlap in frequent proteins with each class of complexes.
    blocks: Vec<Vec<Overlap>>,
    complex_count: usize,
}

impl OverlapGraph {
    /// `clusters` hold distinct nodes.
    pub fn new(reference: &Reference, clusters: &[Vec<u32>]) -> Self {
        let mut cluster_counts = HashMap::<u32, usize>::new();
        clusters.iter().flatten().for_each(|&node| *cluster_counts.entry(node).or_default() += 1);
        let is_frequent = |node: &u32, count: usize| {
            reference
                .sets_of
                .get(node)
                .is_some_and(|sets| sets.len() * count > MAX_PAIRS_PER_SET * (sets.len() + count))
        };
        cluster_counts.retain(|node, count| is_frequent(node, *count));
        let select_frequent = |set: &[u32]| {
            crate::distinct(set.iter().copied().filter(|node| cluster_counts.contains_key(node)).collect())
        };
        let classify = |sets: &[Vec<u32>], min_size: usize| {
            let mut classes = std::collections::BTreeMap::<_, Vec<usize>>::new();
            for (index, set) in sets.iter().enumerate().filter(|(_, set)| set.len() >= min_size) {
                classes.entry((select_frequent(set), set.len())).or_default().push(index);
            }
            classes
                .into_iter()
                .filter(|((frequent, _), _)| !frequent.is_empty())
                .unzip::<_, _, Vec<_>, Vec<_>>()
        };
        let (cluster_keys, cluster_classes) = classify(clusters, 0);
        let (complex_keys, complex_classes) = classify(&reference.sets, reference.summary.min_size);
        let mut classes_of = HashMap::<u32, Vec<usize>>::new();
        for (class, (frequent, _)) in complex_keys.iter().enumerate() {
            frequent.iter().for_each(|&node| classes_of.entry(node).or_default().push(class));
        }
        let find_blocks = |(frequent, size): &(Vec<u32>, usize)| {
            let counts = count_sets(frequent.iter(), &classes_of).into_iter();
            counts.map(|(class, shared)| Overlap::new(class, shared, size * complex_keys[class].1)).collect()
        };
        let find_pairs = |cluster: &Vec<u32>| {
            let frequent = select_frequent(cluster);
            let others = cluster.iter().filter(|node| frequent.binary_search(node).is_err());
            let to_overlap = |(complex, shared): (usize, usize)| {
                let set = &reference.sets[complex];
                let shared = shared + frequent.iter().filter(|node| set.binary_search(node).is_ok()).count();
                Overlap::new(complex, shared, cluster.len() * set.len())
            };
            count_sets(others, &reference.sets_of).into_iter().map(to_overlap).collect()
        };
        let (pairs, blocks) = (
            clusters.par_iter().map(find_pairs).collect(),
            cluster_keys.par_iter().map(find_blocks).collect(),
        );
        Self { pairs, cluster_classes, complex_classes, blocks, complex_count: reference.sets.len() }
    }

    /// For each cluster, its overlap of largest `key`. Among equals, that with the last complex.
    pub fn find_best_of_clusters(&self, key: impl Fn(&Overlap) -> f64) -> Vec<Option<Overlap>> {
        let compare = |a: &Overlap, b: &Overlap| key(a).total_cmp(&key(b)).then(a.complex.cmp(&b.complex));
        let mut best: Vec<_> = self.pairs.iter().map(|pairs| pairs.iter().copied().max_by(compare)).collect();
        for (clusters, blocks) in self.cluster_classes.iter().zip(&self.blocks) {
            let with_last = |block: &Overlap| {
                Some(Overlap { complex: *self.complex_classes[block.complex].last()?, ..*block })
            };
            let of_class = blocks.iter().filter_map(with_last).max_by(compare);
            clusters.iter().for_each(|&cluster| {
                best[cluster] = best[cluster].into_iter().chain(of_class).max_by(compare)
            });
        }
        best
    }

    /// For each complex, the largest `key` of its overlaps, or 0.
    pub fn find_max_of_complexes(&self, key: impl Fn(&Overlap) -> f64) -> Vec<f64> {
        let find_maxima = |rows: &[Vec<Overlap>], count: usize| {
            let mut maxima = vec![0.0_f64; count];
            rows.iter()
                .flatten()
                .for_each(|overlap| maxima[overlap.complex] = maxima[overlap.complex].max(key(overlap)));
            maxima
        };
        let mut maxima = find_maxima(&self.pairs, self.complex_count);
        for (complexes, of_class) in
            self.complex_classes.iter().zip(find_maxima(&self.blocks, self.complex_classes.len()))
        {
            complexes.iter().for_each(|&complex| maxima[complex] = maxima[complex].max(of_class));
        }
        maxima
    }

    /// The weight of the heaviest one-to-one pairing. `weight` must not decrease with the affinity.
    ///
    /// This is column generation: pairs of a block are added only while the dual solution shows that they would
    /// improve the matching, so the result is exact.
    pub fn find_matching_weight(&self, weight: impl Fn(&Overlap) -> f64) -> f64 {
        let to_edges = |pairs: &Vec<Overlap>| {
            pairs.iter().map(|pair| (pair.complex, weight(pair))).filter(|edge| edge.1 > 0.0).collect()
        };
        let mut edges: Vec<Vec<_>> = self.pairs.iter().map(to_edges).collect();
        loop {
            let matching = find_max_weight_matching(&edges, self.complex_count);
            let sort_by_dual = |classes: &[Vec<usize>], duals: &[f64]| {
                let mut classes = classes.to_vec();
                classes.iter_mut().for_each(|class| class.sort_by(|&a, &b| duals[a].total_cmp(&duals[b])));
                classes
            };
            let complex_classes = sort_by_dual(&self.complex_classes, &matching.column_duals);
            let mut is_optimal = true;
            for (clusters, blocks) in
                sort_by_dual(&self.cluster_classes, &matching.row_duals).iter().zip(&self.blocks)
            {
                for block in blocks {
                    let is_violated = |&(&cluster, &complex): &(&usize, &usize)| {
                        matching.row_duals[cluster] + matching.column_duals[complex]
                            < weight(block) - TOLERANCE
                    };
                    for (&cluster, &complex) in
                        clusters.iter().zip(&complex_classes[block.complex]).take_while(is_violated)
                    {
                        edges[cluster].push((complex, weight(block)));
                        is_optimal = false;
                    }
                }
            }
            if is_optimal {
                return matching.weight;
            }
        }
    }
}

/// Each set that has any of `nodes`, with the number of them that it has, ascending.
pub(super) fn count_sets<'a>(
    nodes: impl Iterator<Item = &'a u32>,
    sets_of: &HashMap<u32, Vec<usize>>,
) -> Vec<(usize, usize)> {
    let mut sets: Vec<usize> = nodes.filter_map(|node| sets_of.get(node)).flatten().copied().collect();
    sets.sort_unstable();
    sets.chunk_by(usize::eq).map(|run| (run[0], run.len())).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::ReferenceSummary;

    /// Sets that mostly have the proteins 0 and 1, which makes those frequent.
    fn sets() -> impl Strategy<Value = Vec<Vec<u32>>> {
        let set = (0..8_u32, prop::collection::vec(2..900_u32, 1..5));
        let with_frequent = |(kind, others): (u32, Vec<u32>)| {
            crate::distinct([0, 1].into_iter().filter(|&node| kind != node).chain(others).collect())
        };
        prop::collection::vec(set.prop_map(with_frequent), 100..130)
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 6, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn blocks_give_the_results_of_all_pairs(clusters in sets(), complexes in sets()) {
            let summary = ReferenceSummary { min_size: 3, ..ReferenceSummary::default() };
            let reference = Reference::new(complexes.into_iter().map(|set| (set, None)).collect(), 900, summary);
            let graph = OverlapGraph::new(&reference, &clusters);
            prop_assert!(!graph.blocks.is_empty());
            let pairs = clusters.iter().map(|cluster| reference.find_overlaps(cluster)).collect();
            let (cluster_classes, complex_classes, blocks) = Default::default();
            let dense = OverlapGraph { pairs, cluster_classes, complex_classes, blocks, complex_count: graph.complex_count };
            let keys: [fn(&Overlap) -> f64; 2] = [|overlap| overlap.affinity, |overlap| f64::from(overlap.is_match())];
            for key in keys {
                prop_assert!((graph.find_matching_weight(key) - dense.find_matching_weight(key)).abs() < 1e-9);
                prop_assert_eq!(graph.find_max_of_complexes(key), dense.find_max_of_complexes(key));
            }
            prop_assert_eq!(graph.find_best_of_clusters(keys[0]), dense.find_best_of_clusters(keys[0]));
        }
    }
}
