//! The test of a list of hits, with its table and messages.

use asmodel_core::{Clustering, Kind, MAX_Q};
use asmodel_query::{Answer, Finder, Hit};
use asmodel_report::{counted, grouped};

use super::warnings::{format_names, get_name_limit, log_unused_names};
use super::{Error, List, pull_down};
use crate::table::Table;
use crate::tables;

/// A table of fewer genes is a list of hits, however small the run is.
const MIN_SCORE_TABLE_SIZE: usize = 100;
/// A table with numbers and more genes may be all that an experiment measured, even if the run has many more.
const MAX_PLAUSIBLE_HITS: usize = 1000;

/// Tests every complex of `result` for the genes of `list`, and logs what became of them.
pub fn test_hits<'a>(
    result: &'a Clustering,
    finder: &Finder,
    list: &List,
    background: Option<&List>,
) -> Result<(Table<'a>, Answer), Error> {
    let answer = finder.query(&list.names, background.map(|background| &background.names[..]))?;
    check_list_size(list, &answer)?;
    log_answer(result, &answer);
    let table = build_table(result, &answer);
    let table =
        if list.baits.is_empty() { table } else { pull_down::add_columns(table, finder, list, &answer) };
    let table = table.text("group", answer.complexes.iter().map(|hit| Kind::Complex.id(hit.group)));
    Ok((table, answer))
}

fn check_list_size(list: &List, answer: &Answer) -> Result<(), Error> {
    let Some(&Hit { list_size, background_size, .. }) =
        answer.complexes.iter().max_by_key(|hit| hit.list_size)
    else {
        return Ok(());
    };
    let (is_majority, columns) = (2 * list_size > background_size, list.numeric_columns.join(", "));
    if is_majority && list_size >= MIN_SCORE_TABLE_SIZE && !columns.is_empty() {
        return Err(Error::ScoreTable { list_size, background_size, columns });
    } else if is_majority {
        tracing::warn!(
            "the list has over half of all proteins; if it is a whole table of results, keep only its hits"
        );
    } else if list_size > MAX_PLAUSIBLE_HITS && !columns.is_empty() {
        tracing::warn!(
            "all {} of the table were tested as hits; if it is a whole table of results, keep only its hits, or choose a \
             score column among {columns}",
            counted(list_size, "protein")
        );
    }
    Ok(())
}

fn log_answer(result: &Clustering, Answer { complexes, list, in_no_complex, tests, background }: &Answer) {
    let format_labels =
        |nodes: &[u32]| format_names(nodes.iter().map(|&node| result.label(node)), get_name_limit());
    log_unused_names(list);
    if let Some(background) = background {
        if !background.added.is_empty() {
            let count = counted(background.added.len(), "listed protein");
            tracing::warn!(
                "{count} added to the background, which lacked them: {}",
                format_labels(&background.added)
            );
        }
        if background.unknown > 0 {
            tracing::info!(
                "Left out of the background, as unknown in this run: {}",
                counted(background.unknown, "name")
            );
        }
    }
    if !in_no_complex.is_empty() {
        tracing::info!(
            "{} in no complex: {}",
            counted(in_no_complex.len(), "protein"),
            format_labels(in_no_complex)
        );
    }
    let significant = &complexes[..complexes.partition_point(|hit| hit.ln_q <= MAX_Q.ln())];
    tracing::info!(
        "Found {} of {}. They hit {} of {}, {} at q ≤ {MAX_Q}, in {}",
        grouped(list.names - list.unknown.len() - list.ambiguous.len()),
        counted(list.names, "name"),
        grouped(complexes.len()),
        counted(*tests, "complex"),
        grouped(significant.len()),
        counted(significant.iter().filter(|hit| hit.group == hit.complex).count(), "group"),
    );
}

/// The columns that begin both tables of `query`, for the complexes at `indices`.
pub(super) fn start_table(result: &Clustering, indices: impl Iterator<Item = usize> + Clone) -> Table<'_> {
    let (maps, complexes) = (result.maps(), indices.clone().map(|index| &result.complexes[index]));
    let get_map_name = |node: u32| maps.maps[maps.map_of(maps.proteins[node as usize])].name.clone();
    Table::default()
        .text("complex", indices.map(|index| Kind::Complex.id(index)))
        .text("network", complexes.clone().map(|complex| get_map_name(complex.members[0])))
        .text("name", complexes.map(|complex| &complex.description.name))
}

fn build_table<'a>(result: &'a Clustering, answer: &Answer) -> Table<'a> {
    let hits = || answer.complexes.iter();
    let join_names = |nodes: &[u32]| tables::names(&result.joint, nodes, " ");
    start_table(result, hits().map(|hit| hit.complex))
        .probabilities("p_value", hits().map(|hit| hit.ln_p))
        .probabilities("q_value", hits().map(|hit| hit.ln_q))
        .integers("count", hits().map(|hit| hit.hits.len()))
        .integers("size", hits().map(|hit| hit.tested_size))
        .integers("list_size", hits().map(|hit| hit.list_size))
        .integers("background_size", hits().map(|hit| hit.background_size))
        .reals("confidence", hits().map(|hit| result.complexes[hit.complex].confidence))
        .names("hits", hits().map(|hit| join_names(&hit.hits)))
        .names("others", hits().map(|hit| join_names(&hit.others)))
        .text("hit_symbols", hits().map(|hit| tables::symbols(result, &hit.hits)))
        .text("other_symbols", hits().map(|hit| tables::symbols(result, &hit.others)))
}
