//! Each sequence's score against itself, from whichever file has it.

use std::collections::BTreeMap;

use asmodel_graph::Scale;
use rayon::prelude::*;

use crate::table::{Candidate, Table, find_majority, is_multi_species};

/// A score that some file gives a protein against itself.
struct SelfScore<'a> {
    node: u32,
    name: &'a str,
    score: f64,
    /// Whether the two sequences were identical. Masking can hide that.
    is_exact: bool,
    file_species: FileSpecies,
    is_from_search: bool,
}

/// The species of a file, relative to that of a protein. The most reliable comes last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FileSpecies {
    Other,
    Mixed,
    Same,
}

/// Sets the self score of every candidate of every table of bit scores.
pub(crate) fn assign_self_scores(tables: &[Table], candidates: &mut [Vec<Vec<Candidate>>]) {
    let mut scores: Vec<_> = tables
        .par_iter()
        .zip(&*candidates)
        .flat_map_iter(|(table, all)| collect_self_scores(table, all))
        .collect();
    scores.par_sort_by_key(|score| score.node);
    for (table, all) in tables.iter().zip(candidates).filter(|(table, _)| !table.is_sequence_list()) {
        let names: Vec<_> = table.hits.names().collect();
        all.par_iter_mut().zip(names).for_each(|(candidates, name)| {
            let is_ambiguous = is_multi_species(candidates);
            // The search's own score is on the scale of its hits, unless it may be that of a protein of the same
            // name in another species.
            let rank = |score: &SelfScore| {
                let SelfScore { is_exact, file_species, is_from_search, .. } = *score;
                (
                    is_exact,
                    score.name == name,
                    is_ambiguous.then_some(file_species),
                    is_from_search,
                    file_species,
                )
            };
            for candidate in candidates {
                let start = scores.partition_point(|score| score.node < candidate.node);
                let own = scores[start..].iter().take_while(|score| score.node == candidate.node);
                let best = own.max_by(|a, b| rank(a).cmp(&rank(b)).then(a.score.total_cmp(&b.score)));
                candidate.self_score = best.map_or(0.0, |best| best.score);
            }
        });
    }
}

fn collect_self_scores<'a>(table: &'a Table, all: &[Vec<Candidate>]) -> Vec<SelfScore<'a>> {
    if table.hits.scale == Scale::Unit {
        return Vec::new();
    }
    let mut votes = BTreeMap::new();
    for candidates in all.iter().filter(|candidates| !candidates.is_empty() && !is_multi_species(candidates))
    {
        *votes.entry(candidates[0].species).or_default() += 1;
    }
    let majority = find_majority(votes.iter().map(|(&species, &count)| (species, count)));
    let mut scores = Vec::new();
    for (sequence, (name, candidates)) in table.hits.names().zip(all).enumerate() {
        let is_exact = table.hits.self_scores()[sequence] > 0.0;
        let exact = is_exact.then(|| table.hits.self_scores()[sequence]);
        let Some(score) = exact.or_else(|| table.hits.namesake_score(sequence)) else { continue };
        scores.extend(candidates.iter().map(|candidate| {
            let file_species = match majority {
                Some(species) if species == candidate.species => FileSpecies::Same,
                Some(_) => FileSpecies::Other,
                None => FileSpecies::Mixed,
            };
            SelfScore {
                node: candidate.node,
                name,
                score,
                is_exact,
                file_species,
                is_from_search: !table.is_sequence_list(),
            }
        }));
    }
    scores
}
