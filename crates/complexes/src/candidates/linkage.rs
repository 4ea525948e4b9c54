//! The subtrees of an average-linkage dendrogram over the affinities.
//!
//! Cores stop growing where the density falls. The dendrogram adds large assemblies above their subcomplexes, and
//! complexes of which few interactions are known.

use crate::graph::Graph;
use crate::{MAX_MEMBERS, MIN_MEMBERS};

/// Affinities are summed in fixed point, so that a sum does not depend on the order of its terms.
const FIXED_POINT_SCALE: f32 = (1 << 24) as f32;

/// Every subtree with the size of a complex. Members ascend.
pub fn list_subtrees(affinities: &Graph) -> Vec<Vec<u32>> {
    let mut all = Forest::new(affinities).merge_all();
    all.iter_mut().for_each(|members| members.sort_unstable());
    all
}

/// The current clusters of the agglomeration. Each is identified by its lowest protein index.
struct Forest {
    /// Each protein's cluster.
    cluster_of: Vec<u32>,
    members: Vec<Vec<u32>>,
    /// Sums of affinities to other clusters, each under any of its proteins.
    edges: Vec<Vec<(u32, u64)>>,
    /// Zero between uses.
    sums: Vec<u64>,
}

impl Forest {
    fn new(affinities: &Graph) -> Self {
        let all = 0..affinities.order() as u32;
        Self {
            members: all.clone().map(|node| vec![node]).collect(),
            cluster_of: all.collect(),
            edges: affinities.map_rows(|row| {
                row.iter().map(|&(v, affinity)| (v, (affinity * FIXED_POINT_SCALE) as u64 + 1)).collect()
            }),
            sums: vec![0; affinities.order()],
        }
    }

    /// Merges clusters that are each other's nearest, found by following chains of nearest neighbours
    /// (Murtagh 1983), and returns the unions.
    fn merge_all(mut self) -> Vec<Vec<u32>> {
        let (mut unions, mut chain) = (Vec::new(), Vec::new());
        for start in 0..self.members.len() as u32 {
            chain.push(start);
            while let Some(top) = chain.pop() {
                match self.find_nearest(top, chain.last().copied()) {
                    Some(next) if chain.pop_if(|last| *last == next).is_some() => {
                        let union = self.merge_clusters(top.min(next), top.max(next));
                        unions.extend((union.len() >= MIN_MEMBERS).then(|| union.to_vec()));
                        chain.extend(chain.is_empty().then_some(top.min(next)));
                    }
                    Some(next) => chain.extend([top, next]),
                    None => {}
                }
            }
        }
        unions
    }

    /// The cluster with the greatest mean affinity to `cluster` whose union with it is within [`MAX_MEMBERS`]. Ties go to
    /// `preferred`, then to the lowest index.
    fn find_nearest(&mut self, cluster: u32, preferred: Option<u32>) -> Option<u32> {
        let Self { cluster_of, members, edges, sums } = self;
        let (edges, size) = (&mut edges[cluster as usize], members[cluster as usize].len());
        edges.retain_mut(|(other, sum)| {
            *other = cluster_of[*other as usize];
            let is_mergeable = *other != cluster && size + members[*other as usize].len() <= MAX_MEMBERS;
            if is_mergeable {
                sums[*other as usize] += *sum;
            }
            is_mergeable && sums[*other as usize] == *sum
        });
        edges.iter_mut().for_each(|(other, sum)| *sum = std::mem::take(&mut sums[*other as usize]));
        let rank = |&&(other, sum): &&(u32, u64)| {
            let mean = sum as f64 / (size * members[other as usize].len()) as f64;
            (mean.to_bits(), Some(other) == preferred, !other)
        };
        edges.iter().max_by_key(rank).map(|edge| edge.0)
    }

    fn merge_clusters(&mut self, kept: u32, removed: u32) -> &[u32] {
        let (members, edges) = (
            std::mem::take(&mut self.members[removed as usize]),
            std::mem::take(&mut self.edges[removed as usize]),
        );
        members.iter().for_each(|&node| self.cluster_of[node as usize] = kept);
        self.members[kept as usize].extend(members);
        self.edges[kept as usize].extend(edges);
        &self.members[kept as usize]
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn nearest_neighbor_chains_equal_naive_average_linkage() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let table: Vec<f32> = (0..40 * 40).map(|_| random.random_range(-2.0..1.0f32).max(0.0)).collect();
        let affinity = |u: u32, v: u32| f32::from(u != v) * table[(u.min(v) * 40 + u.max(v)) as usize];
        let affinities = Graph::from_fn(40, |u| {
            (0..40).map(|v| (v, affinity(u, v))).filter(|edge| edge.1 > 0.0).collect()
        });

        let (mut clusters, mut expected): (Vec<Vec<u32>>, Vec<_>) =
            ((0..40).map(|u| vec![u]).collect(), vec![]);
        while clusters.len() > 1 {
            let mean = |&(a, b): &(usize, usize)| {
                let all = clusters[a].iter().flat_map(|&u| clusters[b].iter().map(move |&v| affinity(u, v)));
                all.sum::<f32>() / (clusters[a].len() * clusters[b].len()) as f32
            };
            let pairs = (0..clusters.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
            let (a, b) = pairs.max_by(|x, y| mean(x).total_cmp(&mean(y))).unwrap();
            let removed = clusters.remove(b);
            clusters[a].extend(removed);
            clusters[a].sort_unstable();
            expected.extend((clusters[a].len() >= 3).then(|| clusters[a].clone()));
        }
        let mut actual = list_subtrees(&affinities);
        actual.sort();
        expected.sort();
        assert_eq!(actual, expected);
    }
}
