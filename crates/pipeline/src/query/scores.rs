//! The rank test of a table of scores, with its table and messages.

use asmodel_core::{Clustering, Kind, MAX_Q};
use asmodel_options::Fraction;
use asmodel_query::{Finder, ProteinScores, Ranking};
use asmodel_report::{counted, grouped};

use super::hits::start_table;
use super::warnings::{describe_unused_names, find_date_warning};
use super::{Error, List, QueryOptions};
use crate::table::Table;
use crate::tables;

/// A genome-wide table has thousands of genes that a network lacks, so a message names only this many.
const EXAMPLE_COUNT: usize = 5;

/// Joins the scores of `list` to the proteins, and logs what became of its rows.
pub(crate) fn resolve_scores(finder: &Finder, list: &List) -> Result<ProteinScores, Error> {
    let scores = finder.resolve_scores(&list.scores)?;
    describe_unused_names(&scores.names, EXAMPLE_COUNT).for_each(|message| tracing::info!("{message}"));
    if list.missing_score_count > 0 {
        tracing::info!("{} left out for having no score", counted(list.missing_score_count, "row"));
    }
    find_date_warning(&scores.names.unknown).into_iter().for_each(|warning| tracing::warn!("{warning}"));
    if scores.repeated_count > 0 {
        tracing::warn!(
            "{} had several rows, and got the median of their scores",
            counted(scores.repeated_count, "protein")
        );
    }
    Ok(scores)
}

/// Tests every complex for a shift of its `scores`, and logs the outcome.
pub(crate) fn rank_complexes(
    finder: &Finder,
    scores: &ProteinScores,
    options: &QueryOptions,
) -> Result<Ranking, Error> {
    let ranking = finder.rank_complexes(scores, options.correlation.map(Fraction::get))?;
    let significant = || ranking.complexes.iter().filter(|shift| shift.ln_q <= MAX_Q.ln());
    let up_count = significant().filter(|shift| shift.effect > 0.0).count();
    tracing::info!(
        "Ranked {}, allowing for a correlation of {:.2} between subunits. Of {}, {} shift up and {} down at q ≤ {MAX_Q}, in {}",
        counted(scores.values.len(), "protein"),
        ranking.correlation,
        counted(ranking.complexes.len(), "complex"),
        grouped(up_count),
        grouped(significant().count() - up_count),
        counted(significant().filter(|shift| shift.group == shift.complex).count(), "group"),
    );
    Ok(ranking)
}

/// The table of the rank test of the scores in `list`: a row for each complex, the most significant first.
pub fn test_scores<'a>(
    result: &'a Clustering,
    finder: &Finder,
    list: &List,
    options: &QueryOptions,
) -> Result<Table<'a>, Error> {
    let scores = resolve_scores(finder, list)?;
    let ranking = rank_complexes(finder, &scores, options)?;
    let shifts = || ranking.complexes.iter();
    // In brackets, since a spreadsheet would take a leading minus for a formula.
    let format_scores = |members: &[u32]| {
        format!(
            "{:?}",
            Vec::from_iter(members.iter().filter_map(|&member| scores.get(member)).map(|score| score as f32))
        )
    };
    Ok(start_table(result, shifts().map(|shift| shift.complex))
        .reals("effect", shifts().map(|shift| shift.effect))
        .probabilities("p_value", shifts().map(|shift| shift.ln_p))
        .probabilities("q_value", shifts().map(|shift| shift.ln_q))
        .text("group", shifts().map(|shift| Kind::Complex.id(shift.group)))
        .integers("size", shifts().map(|shift| shift.members.len()))
        .integers("background_size", shifts().map(|shift| shift.background_size))
        .reals("median_score", shifts().map(|shift| shift.median_score))
        .reals("confidence", shifts().map(|shift| result.complexes[shift.complex].confidence))
        .names("proteins", shifts().map(|shift| tables::names(&result.joint, &shift.members, " ")))
        .text("symbols", shifts().map(|shift| tables::symbols(result, &shift.members)))
        .text("scores", shifts().map(|shift| format_scores(&shift.members))))
}
