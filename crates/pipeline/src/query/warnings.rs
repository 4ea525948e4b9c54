//! What the user should know of the names of a list.

use asmodel_query::Resolved;
use asmodel_report::{counted, grouped};

/// The months that the names of genes begin like.
const MONTHS: [&str; 5] = ["mar", "sep", "oct", "nov", "dec"];
/// The names that a message lists, unless debug messages are enabled.
const MAX_NAMES: usize = 200;

pub(super) fn get_name_limit() -> usize {
    if tracing::enabled!(tracing::Level::DEBUG) { usize::MAX } else { MAX_NAMES }
}

/// "A, B, C", or "A, B and 7 more" if there are more than `limit`.
pub(super) fn format_names<'a>(names: impl ExactSizeIterator<Item = &'a str>, limit: usize) -> String {
    let rest = names.len().saturating_sub(limit);
    let first = names.take(limit).map(|name| name.escape_debug().to_string()).collect::<Vec<_>>().join(", ");
    if rest == 0 { first } else { format!("{first} and {} more", grouped(rest)) }
}

fn is_date(name: &str) -> bool {
    let parts = || name.split('-');
    parts().any(|part| MONTHS.iter().any(|month| part.eq_ignore_ascii_case(month)))
        && parts().any(|part| part.parse::<u8>().is_ok())
}

pub(super) fn find_date_warning(unknown: &[String]) -> Option<String> {
    let date = unknown.iter().find(|name| is_date(name))?.escape_debug();
    Some(format!(
        "{date} looks like a date that a spreadsheet made of a gene's name, such as SEPT2 or MARCH1"
    ))
}

/// A message on the names that stand for no protein, and one on those that stand for several, where there are any.
pub(super) fn describe_unused_names(resolved: &Resolved, limit: usize) -> impl Iterator<Item = String> {
    let outcomes = [
        (&resolved.unknown, "unknown in this run"),
        (&resolved.ambiguous, "left out for fitting several proteins"),
    ];
    outcomes.into_iter().filter(|(names, _)| !names.is_empty()).map(move |(names, outcome)| {
        format!(
            "{} {outcome}: {}",
            counted(names.len(), "name"),
            format_names(names.iter().map(String::as_str), limit)
        )
    })
}

pub(crate) fn log_unused_names(resolved: &Resolved) {
    let warnings =
        describe_unused_names(resolved, get_name_limit()).chain(find_date_warning(&resolved.unknown));
    warnings.for_each(|warning| tracing::warn!("{warning}"));
}
