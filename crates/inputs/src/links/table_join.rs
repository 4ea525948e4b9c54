//! The join of one table's pairs to the nodes.

use asmodel_graph::{MIN_WEIGHT, Scale, row};
use foldhash::HashMap;
use rayon::prelude::*;
use strum::{EnumCount, IntoStaticStr};

use super::Links;
use crate::indexed::Link;
use crate::table::{Candidate, Table, find_majority, is_multi_species};

/// What became of an ordered pair of sequences. The names of those that give no link are keys in `run.json`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, EnumCount, IntoStaticStr)]
pub(super) enum Outcome {
    #[strum(serialize = "not in the networks")]
    Unmatched,
    #[strum(serialize = "within one network")]
    WithinNetwork,
    #[strum(serialize = "between species without a network")]
    WithoutNetwork,
    #[strum(serialize = "species unclear")]
    SpeciesUnclear,
    #[strum(serialize = "table does not fit the sequences")]
    Inconsistent,
    #[strum(serialize = "no self score")]
    NoSelfScore,
    Linked,
    Capped,
}

pub(super) const DROPPED: [Outcome; 6] = [
    Outcome::Unmatched,
    Outcome::WithinNetwork,
    Outcome::WithoutNetwork,
    Outcome::SpeciesUnclear,
    Outcome::Inconsistent,
    Outcome::NoSelfScore,
];

pub(super) type OutcomeCounts = [u64; Outcome::COUNT];

/// What some rows of a table give.
#[derive(Default)]
pub(super) struct JoinedRows {
    pub links: Vec<Link>,
    pub paralogs: Vec<Link>,
    pub counts: OutcomeCounts,
}

pub(super) struct TableJoin<'a> {
    graph: &'a Links<'a>,
    table: &'a Table,
    candidates: &'a [Vec<Candidate>],
    /// The species of each sequence, if its name determines that.
    species: Vec<Option<u32>>,
    /// The number of unambiguous pairs for each species of query and of subject.
    direction_counts: HashMap<[u32; 2], u64>,
    /// Whether the table pairs proteins with themselves, so that a pair of equal names is no evidence of orthology.
    has_self_pairs: bool,
    /// The species whose sequences contradict the table's scores.
    inconsistent_species: &'a [u32],
}

impl<'a> TableJoin<'a> {
    pub fn new(
        graph: &'a Links,
        table: &'a Table,
        candidates: &'a [Vec<Candidate>],
        inconsistent_species: &'a [u32],
    ) -> Self {
        let find_species =
            |own: &Vec<Candidate>| own.first().filter(|_| !is_multi_species(own)).map(|first| first.species);
        let species: Vec<_> = candidates.iter().map(find_species).collect();
        let mut direction_counts = HashMap::default();
        if table.species.is_none() && candidates.iter().any(|own| is_multi_species(own)) {
            for (query, subject, _) in table.hits.pairs().filter(|(query, subject, _)| query != subject) {
                if let (Some(from), Some(to)) = (species[query as usize], species[subject as usize]) {
                    *direction_counts.entry([from, to]).or_default() += 1;
                }
            }
        }
        let has_self_pairs =
            species.iter().zip(table.hits.self_scores()).any(|(one, &own)| one.is_some() && own > 0.0);
        Self { graph, table, candidates, species, direction_counts, has_self_pairs, inconsistent_species }
    }

    pub fn join_rows(&self) -> Vec<JoinedRows> {
        let hits = &self.table.hits;
        let join_row = |mut joined: JoinedRows, query: usize| {
            let (subjects, scores) = hits.row(query);
            for (&subject, &score) in subjects.iter().zip(scores) {
                let outcome = self.join_pair(query, subject as usize, score, &mut joined);
                joined.counts[outcome as usize] += 1;
            }
            // A pair of equal names was read as a self score, but may be of two species.
            let self_score = hits.self_scores()[query];
            let is_across_species = self.table.species.is_some()
                || (hits.scale == Scale::Unit && (self_score < 1.0 || !self.has_self_pairs));
            if self_score > 0.0 && is_across_species && is_multi_species(&self.candidates[query]) {
                let outcome = self.join_pair(query, query, self_score, &mut joined);
                joined.counts[outcome as usize] += 1;
            }
            joined
        };
        (0..self.table.len()).into_par_iter().fold(Default::default, join_row).collect()
    }

    fn join_pair(&self, query: usize, subject: usize, score: f64, joined: &mut JoinedRows) -> Outcome {
        let (queries, subjects) = (&self.candidates[query], &self.candidates[subject]);
        if queries.is_empty() || subjects.is_empty() {
            return Outcome::Unmatched;
        }
        let Some(direction) = self.find_direction(query, subject) else { return Outcome::SpeciesUnclear };
        if direction.iter().all(|&species| !self.graph.has_network[species as usize]) {
            return Outcome::WithoutNetwork;
        }
        if direction.iter().any(|species| self.inconsistent_species.contains(species)) {
            return Outcome::Inconsistent;
        }
        // A species with several networks has its paralogs among the links between them.
        if direction[0] == direction[1] && self.graph.is_only_network[direction[0] as usize] {
            let [from, to] =
                [queries, subjects].map(|own| own.iter().find(|own| own.species == direction[0]));
            joined.paralogs.extend(from.zip(to).map(|(from, to)| (from.node, to.node, 1.0)));
        }
        // Within one species a link serves only the walk, which needs interactions at both endpoints.
        let is_linkable = |candidate: &&Candidate| {
            direction[0] != direction[1]
                || !row(self.graph.interactions, candidate.node as usize).0.is_empty()
        };
        let mut outcome = Outcome::WithinNetwork;
        for from in queries.iter().filter(|from| from.species == direction[0]).filter(is_linkable) {
            for to in subjects
                .iter()
                .filter(|to| to.species == direction[1] && to.network != from.network)
                .filter(is_linkable)
            {
                let is_self_score = self.table.species.is_none()
                    && query == subject
                    && [from, to].iter().all(|end| end.self_score == score);
                let similarity = match self.table.hits.scale {
                    Scale::Unit => score,
                    Scale::Bits if from.self_score == 0.0 || to.self_score == 0.0 => {
                        outcome = outcome.max(Outcome::NoSelfScore);
                        continue;
                    }
                    // The hit served as the self score, so it is no evidence that the two proteins are similar.
                    Scale::Bits if is_self_score => continue,
                    Scale::Bits => score / (from.self_score * to.self_score).sqrt(),
                };
                joined.links.push((from.node, to.node, similarity.clamp(MIN_WEIGHT, 1.0)));
                outcome = outcome.max(if similarity > 1.0 { Outcome::Capped } else { Outcome::Linked });
            }
        }
        outcome
    }

    /// The species of a pair's query and subject. Where the names are ambiguous, the rest of the table decides.
    fn find_direction(&self, query: usize, subject: usize) -> Option<[u32; 2]> {
        if let Some(species) = self.table.species {
            return Some(species.map(|species| species as u32));
        }
        if let (Some(from), Some(to)) = (self.species[query], self.species[subject]) {
            return Some([from, to]);
        }
        let species = |sequence: usize| self.candidates[sequence].iter().map(|candidate| candidate.species);
        let mut choices: Vec<_> =
            species(query).flat_map(|from| species(subject).map(move |to| [from, to])).collect();
        choices.sort_unstable();
        choices.dedup();
        let votes =
            choices.iter().map(|choice| (*choice, self.direction_counts.get(choice).copied().unwrap_or(0)));
        find_majority(votes.clone()).or_else(|| {
            // Between equal names both directions give one link. Without votes, a table is between species, and
            // its queries are the earlier network's.
            let mut across = choices.iter().copied().filter(|[from, to]| from != to);
            let is_symmetric = query == subject || votes.clone().all(|(_, votes)| votes == 0);
            across.next().filter(|&[from, to]| is_symmetric && across.all(|other| other == [to, from]))
        })
    }
}
