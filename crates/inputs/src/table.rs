//! A similarity table or FASTA file, with the proteins that its names identify.

use std::collections::BTreeMap;

use asmodel_formats::text::examples;
use asmodel_graph::{Hits, Match, Member, Tier};
use foldhash::HashSet;
use rayon::prelude::*;

use crate::files::Read;
use crate::indexed::NetworkIndex;
use crate::summary::share;
use crate::{FileSummary, Role, Summary, TableSummary};

/// With more networks than this, a table's log line omits those in which it matches nothing.
const MAX_LOGGED_NETWORKS: usize = 5;

pub(crate) struct Table {
    pub file: FileSummary,
    pub hits: Hits,
    /// The species of its queries and of its subjects, if they are known without its names.
    pub species: Option<[usize; 2]>,
    /// Each `(sequence, network, match)` other than [`Match::None`], ascending.
    matches: Vec<(u32, u32, Match)>,
    /// Where each sequence's matches start.
    match_offsets: Vec<usize>,
    /// For each network, the number of its proteins that are matched.
    pub matched_counts: Vec<usize>,
}

/// A protein that a sequence may be.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub node: u32,
    pub network: u32,
    pub species: u32,
    /// The sequence's score against itself if it is this protein, or 0 if that is unknown.
    pub self_score: f64,
}

/// Whether `candidates` are of several species, so that the name alone does not identify the protein.
pub(crate) fn is_multi_species(candidates: &[Candidate]) -> bool {
    candidates.iter().any(|other| other.species != candidates[0].species)
}

/// The choice that has at least four times the votes of all others together.
///
/// A name that two species share, but only one network has, votes for the wrong one. Such votes stay well under
/// a fifth, since few symbols are shared.
pub(crate) fn find_majority<T>(votes: impl Iterator<Item = (T, u64)> + Clone) -> Option<T> {
    const MIN_RATIO: u64 = 4;
    let total: u64 = votes.clone().map(|(_, votes)| votes).sum();
    votes
        .into_iter()
        .find(|&(_, votes)| votes > 0 && votes >= MIN_RATIO * (total - votes))
        .map(|(choice, _)| choice)
}

impl Table {
    /// A table that is not yet matched to any network.
    pub fn new((hits, file): Read<Hits>, species: Option<[usize; 2]>) -> Self {
        Self {
            file,
            hits,
            species,
            matches: Vec::new(),
            match_offsets: Vec::new(),
            matched_counts: Vec::new(),
        }
    }

    /// Matches the names of all `tables` to the networks of `index`, whose species `members` gives.
    pub fn match_all(tables: &mut [Self], index: &NetworkIndex, members: &[Member]) {
        tables.par_iter_mut().with_max_len(1).for_each(|table| table.match_names(index, members));
    }

    fn match_names(&mut self, index: &NetworkIndex, members: &[Member]) {
        let names: Vec<_> = self.hits.names().collect();
        let is_admitted =
            |&network: &u32| self.species.is_none_or(|own| own.contains(&members[network as usize].species));
        let find_matches = |(sequence, name): (usize, &&str)| {
            let mut networks = index.find_networks([*name]);
            networks.retain(is_admitted);
            let find =
                |network: u32| (sequence as u32, network, index.networks[network as usize].lookup.find(name));
            networks.into_iter().map(find).collect::<Vec<_>>()
        };
        let mut matches: Vec<_> = names.par_iter().enumerate().flat_map_iter(find_matches).collect();
        matches.retain(|&(.., found)| found != Match::None);

        let mut by_network = BTreeMap::<u32, Vec<&mut Match>>::new();
        matches
            .iter_mut()
            .for_each(|(_, network, found)| by_network.entry(*network).or_default().push(found));
        self.matched_counts = vec![0; index.networks.len()];
        for (network, slots) in by_network {
            let lookup = &index.networks[network as usize].lookup;
            let settled = lookup.withdraw_unsure(slots.iter().map(|found| **found).collect());
            self.matched_counts[network as usize] =
                HashSet::from_iter(settled.iter().filter_map(|found| found.protein())).len();
            slots.into_iter().zip(settled).for_each(|(slot, found)| *slot = found);
        }
        matches.retain(|&(.., found)| found != Match::None);
        self.match_offsets = vec![0; names.len() + 1];
        matches.iter().for_each(|&(sequence, ..)| self.match_offsets[sequence as usize + 1] += 1);
        (0..names.len())
            .for_each(|sequence| self.match_offsets[sequence + 1] += self.match_offsets[sequence]);
        self.matches = matches;
    }

    /// Whether it lists sequences or names, and no pairs.
    pub fn is_sequence_list(&self) -> bool {
        self.file.role != Role::Similarity
    }

    /// The number of sequences.
    pub fn len(&self) -> usize {
        self.hits.self_scores().len()
    }

    /// Each network in which `sequence` matches, with the match.
    pub fn matches(&self, sequence: usize) -> impl Iterator<Item = (usize, Match)> + Clone {
        let range = self.match_offsets[sequence]..self.match_offsets[sequence + 1];
        self.matches[range].iter().map(|&(_, network, found)| (network as usize, found))
    }

    /// What `sequence` matches in `network`.
    pub fn find_match(&self, sequence: usize, network: usize) -> Match {
        self.matches(sequence).find(|&(other, _)| other == network).map_or(Match::None, |(_, found)| found)
    }

    /// Logs how well the names match, and adds the file to `summary`.
    pub fn report(&self, summary: &mut Summary) {
        let is_ambiguous = |&(sequence, _): &(usize, &str)| {
            self.matches(sequence).next().is_some()
                && self.matches(sequence).all(|(_, found)| found.protein().is_none())
        };
        let ambiguous: Vec<_> =
            self.hits.names().enumerate().filter(is_ambiguous).map(|(_, name)| name).collect();
        let path = &self.file.path;
        summary.add_file(self.file.clone());
        let rates = summary.networks.iter().zip(&self.matched_counts);
        let rates = rates.filter(|&(_, &count)| count > 0 || summary.networks.len() <= MAX_LOGGED_NETWORKS);
        let rates: Vec<_> =
            rates.map(|(of, &count)| format!("{} in {}", share(count, of.proteins), of.name)).collect();
        tracing::info!("{path}: proteins matched: {}", rates.join(", "));
        if !ambiguous.is_empty() {
            let names = examples(&ambiguous);
            summary.warn(format!("{path}: each of {names} fits several proteins, and was not used"));
        }
        summary.similarity.push(TableSummary {
            path: path.clone(),
            sequences: self.len(),
            matched_proteins: self.matched_counts.clone(),
            ambiguous_names: ambiguous.len(),
            ..TableSummary::default()
        });
    }

    /// The proteins that each sequence may be: those of the species in which its name matches most exactly.
    pub fn find_candidates(&self, members: &[Member]) -> Vec<Vec<Candidate>> {
        let find_best = |sequence: usize| {
            let matches = self.matches(sequence).filter_map(|(network, found)| {
                Some((network, found.protein()?, found.tier()?.max(Tier::Alias)))
            });
            let best_tier = matches.clone().map(|(.., tier)| tier).min();
            let is_best = |species: u32| {
                matches.clone().any(|(network, _, tier)| {
                    members[network].species == species as usize && Some(tier) == best_tier
                })
            };
            let to_candidate = |(network, protein, _): (usize, u32, Tier)| {
                let Member { nodes, species, .. } = &members[network];
                Candidate {
                    node: nodes.start as u32 + protein,
                    network: network as u32,
                    species: *species as u32,
                    self_score: 0.0,
                }
            };
            let mut candidates: Vec<_> =
                matches.clone().map(to_candidate).filter(|candidate| is_best(candidate.species)).collect();
            candidates.shrink_to_fit();
            candidates
        };
        let mut all: Vec<_> = (0..self.len()).into_par_iter().map(find_best).collect();
        if self.species.is_some() || !all.iter().any(|candidates| is_multi_species(candidates)) {
            return all;
        }
        // A file that has YER095W does not mean that yeast protein by RAD51.
        let unambiguous = all.iter().filter(|candidates| !is_multi_species(candidates)).flatten();
        let named: HashSet<_> = unambiguous.map(|candidate| candidate.node).collect();
        for candidates in all.iter_mut().filter(|candidates| is_multi_species(candidates)) {
            if !candidates.iter().all(|candidate| named.contains(&candidate.node)) {
                candidates.retain(|candidate| !named.contains(&candidate.node));
            }
        }
        all
    }
}
