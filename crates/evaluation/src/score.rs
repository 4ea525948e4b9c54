//! Scores of clusters against reference complexes.

mod difference;
mod overlaps;
mod pooled;

use asmodel_graph::{Joint, Member};
use hashbrown::HashMap;
use serde::Serialize;

use crate::nmi::nmi;
use overlaps::{OverlapGraph, count_sets};

pub use difference::Difference;

/// A cluster matches a complex when their affinity is strictly above this (equations 13 and 14).
pub const MATCH_AFFINITY: f64 = 0.25;

/// How well clusters agree with reference complexes.
///
/// Both are cut down to the network's proteins, and only distinct sets of the minimum size count.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Score {
    /// The clusters that count.
    pub predicted: usize,
    /// The reference complexes that count.
    pub reference: usize,
    /// The reference complexes that some cluster matches.
    pub matched: usize,
    /// The fraction of clusters that match a complex.
    pub precision: f64,
    /// The fraction of complexes that a cluster matches.
    pub recall: f64,
    /// The harmonic mean of precision and recall.
    pub f: f64,
    /// F when each cluster and each complex counts in at most one match, so that near repeats cannot raise it.
    pub one_to_one_f: f64,
    /// The affinity of the best one-to-one pairing, per complex (Nepusz et al. 2012).
    pub matching_ratio: f64,
    /// The geometric mean of sensitivity and positive predictive value (Brohée & van Helden 2006).
    pub accuracy: f64,
    /// The proteins in the clusters that count.
    pub covered: usize,
    /// Their fraction of the network.
    pub coverage: f64,
    /// Normalised mutual information over the reference's proteins, with sets of every size. `None` if either
    /// side has overlapping sets.
    pub nmi: Option<f64>,
    /// [`Reference::list_matches`] of a ranked list. [`Reference::score`] leaves it empty.
    #[serde(skip)]
    pub matches_by_cluster: Vec<Option<Vec<usize>>>,
}

/// The reference complex that a cluster resembles most.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Match {
    /// The complex's name, where the file gives one.
    pub name: Option<String>,
    /// Its position among the complexes listed for the species, from 1.
    pub number: usize,
    /// shared² / (cluster's size × complex's size).
    pub affinity: f64,
    /// The proteins in both.
    pub shared: usize,
    /// The complex's proteins in the network.
    pub size: usize,
}

/// How much of a reference the network holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ReferenceSummary {
    /// The files that fit the network.
    pub files: Vec<String>,
    /// The complexes listed for the network's species.
    pub listed: usize,
    /// The complexes of other species, which were left out.
    pub other_species: usize,
    /// The complexes that count.
    pub complexes: usize,
    /// The fewest proteins of the network in a set that counts.
    pub min_size: usize,
    /// The distinct proteins of the listed complexes.
    pub proteins: usize,
    /// Those of them in the network. The others are left out of their complexes.
    pub proteins_in_network: usize,
}

/// Reference complexes, joined to one network.
#[derive(Clone, Debug)]
pub struct Reference {
    /// The complexes as they were given.
    listing: Vec<(Vec<u32>, Option<String>)>,
    /// Distinct sets of every size.
    sets: Vec<Vec<u32>>,
    /// Each set's position in the listing, and its name.
    origins: Vec<(usize, Option<String>)>,
    /// Each protein's sets, among those that count.
    sets_of: HashMap<u32, Vec<usize>>,
    network_size: usize,
    summary: ReferenceSummary,
}

/// What a cluster and one complex share.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Overlap {
    complex: usize,
    shared: usize,
    affinity: f64,
}

impl Overlap {
    fn new(complex: usize, shared: usize, size_product: usize) -> Self {
        Self { complex, shared, affinity: fraction(shared.pow(2), size_product) }
    }

    fn is_match(&self) -> bool {
        self.affinity > MATCH_AFFINITY
    }
}

impl Reference {
    /// `complexes` hold ascending nodes. Of equal sets, the first gives the name.
    pub fn new(
        complexes: Vec<(Vec<u32>, Option<String>)>,
        network_size: usize,
        mut summary: ReferenceSummary,
    ) -> Self {
        let listing = complexes.clone();
        let mut complexes: Vec<_> =
            (1..).zip(complexes).map(|(number, (set, name))| (set, (number, name))).collect();
        complexes.sort_by(|a, b| a.0.cmp(&b.0));
        complexes.dedup_by(|a, b| a.0 == b.0);
        let (sets, origins): (Vec<_>, _) = complexes.into_iter().unzip();
        let mut sets_of = HashMap::<u32, Vec<usize>>::new();
        for (index, set) in sets.iter().enumerate().filter(|(_, set)| set.len() >= summary.min_size) {
            summary.complexes += 1;
            set.iter().for_each(|&node| sets_of.entry(node).or_default().push(index));
        }
        Self { listing, sets, origins, sets_of, network_size, summary }
    }

    /// The reference of one network of `joint`, from each complex's name and members. Members that the network
    /// lacks are left out, and only complexes with at least `min_size` others count.
    pub fn from_names(
        joint: &Joint,
        network: usize,
        complexes: &[(&str, Vec<&str>)],
        min_size: usize,
    ) -> Self {
        let (sets, missing) = crate::find_members(joint, network, complexes);
        let proteins_in_network = crate::distinct(sets.concat()).len();
        let (listed, proteins) = (sets.len(), proteins_in_network + missing);
        let summary =
            ReferenceSummary { listed, min_size, proteins, proteins_in_network, ..Default::default() };
        let names = complexes.iter().map(|(name, _)| Some(name.to_string()));
        Self::new(sets.into_iter().zip(names).collect(), joint.networks()[network].nodes.len(), summary)
    }

    pub(crate) fn fits(&self, network: &Member) -> bool {
        self.network_size == network.nodes.len()
            && self.sets.iter().flatten().all(|&node| network.nodes.contains(&(node as usize)))
    }

    /// How much of the reference the network holds.
    pub fn summary(&self) -> &ReferenceSummary {
        &self.summary
    }

    /// Scores `clusters` of the network's nodes.
    pub fn score(&self, clusters: &[Vec<u32>]) -> Score {
        let mut clusters: Vec<_> = clusters.iter().map(|cluster| crate::distinct(cluster.clone())).collect();
        clusters = crate::distinct(clusters);
        let nmi = nmi(&clusters, &self.sets);
        clusters.retain(|cluster| cluster.len() >= self.summary.min_size);
        let overlaps = OverlapGraph::new(self, &clusters);
        let best_overlaps = overlaps.find_best_of_clusters(|overlap| overlap.affinity);
        let matching_count = best_overlaps.iter().flatten().filter(|best| best.is_match()).count();
        let match_weight = |overlap: &Overlap| f64::from(overlap.is_match());
        let matched = overlaps.find_max_of_complexes(match_weight).iter().sum::<f64>() as usize;
        let (precision, recall) =
            (fraction(matching_count, clusters.len()), fraction(matched, self.summary.complexes));
        let paired = overlaps.find_matching_weight(match_weight);
        let covered = crate::distinct(clusters.concat()).len();
        Score {
            predicted: clusters.len(),
            reference: self.summary.complexes,
            matched,
            precision,
            recall,
            f: if matched > 0 { 2.0 * precision * recall / (precision + recall) } else { 0.0 },
            one_to_one_f: fraction(2 * paired as usize, clusters.len() + self.summary.complexes),
            matching_ratio: overlaps.find_matching_weight(|overlap| overlap.affinity)
                / self.summary.complexes.max(1) as f64,
            accuracy: self.compute_accuracy(&clusters, &overlaps),
            covered,
            coverage: fraction(covered, self.network_size),
            nmi,
            matches_by_cluster: Vec::new(),
        }
    }

    /// For each cluster of distinct nodes, the indices of the complexes that it matches. `None` if it is too small.
    pub fn list_matches(&self, clusters: &[Vec<u32>]) -> Vec<Option<Vec<usize>>> {
        let list = |cluster: &Vec<u32>| {
            self.find_overlaps(cluster)
                .into_iter()
                .filter(Overlap::is_match)
                .map(|overlap| overlap.complex)
                .collect()
        };
        clusters
            .iter()
            .map(|cluster| (cluster.len() >= self.summary.min_size).then(|| list(cluster)))
            .collect()
    }

    /// For each cluster of distinct nodes, the complex of highest affinity, if it shares a protein with any.
    /// It is a match when the affinity is above [`MATCH_AFFINITY`].
    pub fn best_matches(&self, clusters: &[Vec<u32>]) -> Vec<Option<Match>> {
        let best = OverlapGraph::new(self, clusters).find_best_of_clusters(|overlap| overlap.affinity);
        best.iter().map(|overlap| Some(self.to_match(overlap.as_ref()?))).collect()
    }

    fn to_match(&self, &Overlap { complex, shared, affinity }: &Overlap) -> Match {
        let (number, name) = self.origins[complex].clone();
        Match { name, number, affinity, shared, size: self.sets[complex].len() }
    }

    fn find_overlaps(&self, cluster: &[u32]) -> Vec<Overlap> {
        let counts = count_sets(cluster.iter(), &self.sets_of).into_iter();
        counts
            .map(|(complex, shared)| Overlap::new(complex, shared, cluster.len() * self.sets[complex].len()))
            .collect()
    }

    fn compute_accuracy(&self, clusters: &[Vec<u32>], overlaps: &OverlapGraph) -> f64 {
        let shared_count = |overlap: &Overlap| overlap.shared as f64;
        let best_of_complexes = overlaps.find_max_of_complexes(shared_count).iter().sum::<f64>() as usize;
        let sensitivity = fraction(best_of_complexes, self.sets_of.values().map(Vec::len).sum());
        let best_of_clusters =
            overlaps.find_best_of_clusters(shared_count).iter().flatten().map(|best| best.shared).sum();
        let total_shared =
            clusters.iter().flatten().filter_map(|node| self.sets_of.get(node)).map(Vec::len).sum();
        (sensitivity * fraction(best_of_clusters, total_shared)).sqrt()
    }
}

/// `part / whole`, or 0 if both are 0.
fn fraction(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}
