//! Whether a table of hits was made from the sequences of a proteome.
//!
//! A species with no network has no interactions to test its homologs against. But no hit scores more than either
//! protein does against itself, so a table whose names were mixed up contradicts the sequences.

use asmodel_formats::text::excerpt;
use asmodel_graph::Scale;

use crate::Role;
use crate::table::{Candidate, Table, is_multi_species};

/// Search tools differ from our self scores by less than this factor.
const MAX_SCORE_RATIO: f64 = 1.1;
/// Fewer impossible scores than this can come from a few revised sequences.
const MIN_IMPOSSIBLE_COUNT: usize = 20;
/// A table is refused if it has this fraction of the impossible scores that it would have with its proteins
/// permuted. A table of another release of the proteome has them only among the revised sequences.
const MIN_FRACTION_OF_PERMUTED: f64 = 0.5;

/// Each species with a FASTA proteome among `tables` whose sequences contradict `table`, with a warning.
pub(super) fn find_inconsistent_species(
    table: &Table,
    candidates: &[Vec<Candidate>],
    tables: &[Table],
) -> Vec<(u32, String)> {
    // Our own searches are of the sequences.
    if table.hits.scale != Scale::Bits || table.species.is_some() {
        return Vec::new();
    }
    let has_sequences = |table: &&Table| {
        table.file.role == Role::Proteome && table.hits.self_scores().iter().any(|&score| score > 0.0)
    };
    let check_proteome = |proteome: &Table| {
        let species = proteome.species?[0];
        if table.matched_counts[species] == 0 {
            return None;
        }
        let find_candidate = |sequence: u32| {
            let own = &candidates[sequence as usize];
            own.first().filter(|first| first.self_score > 0.0 && !is_multi_species(own))
        };
        // Each hit's score, its two self scores, and its sequences.
        let to_row = |(query, subject, score): (u32, u32, f64)| {
            let ends = [find_candidate(query)?, find_candidate(subject)?];
            ends.iter()
                .any(|end| end.species as usize == species)
                .then(|| (score, ends.map(|end| end.self_score), [query, subject]))
        };
        let rows: Vec<_> = table.hits.pairs().filter_map(to_row).collect();
        let is_impossible = |score: f64, [a, b]: [f64; 2]| score > MAX_SCORE_RATIO * a.min(b);
        let impossible: Vec<_> = rows.iter().filter(|row| is_impossible(row.0, row.1)).collect();
        let rotated = rows.iter().cycle().skip(rows.len() / 2);
        let permuted_count = rows
            .iter()
            .zip(rotated)
            .filter(|(row, other)| is_impossible(row.0, [row.1[0], other.1[1]]))
            .count();
        if impossible.len() < MIN_IMPOSSIBLE_COUNT
            || (impossible.len() as f64) < MIN_FRACTION_OF_PERMUTED * permuted_count as f64
        {
            return None;
        }
        let (score, [a, b], sequences) = *impossible[0];
        let [query, subject] =
            sequences.map(|sequence| excerpt(table.hits.names().nth(sequence as usize).unwrap_or_default()));
        let warning = format!(
            "{} was not used for {}, since it is not a search of those sequences: {} hits score more than a protein does \
             against itself, such as {query} with {subject} ({score} bits, against a self score of {:.0})",
            table.file.path,
            proteome.file.path,
            impossible.len(),
            a.min(b)
        );
        Some((species as u32, warning))
    };
    tables.iter().filter(has_sequences).filter_map(check_proteome).collect()
}
