//! The columns that name known proteins, and the proteins that one field lists.

use super::Record;
use crate::identifier::is_integer;
use crate::text::Separator;

/// Gives the index of the protein that a name stands for, if the networks have it.
pub type Find<'a> = &'a dyn Fn(&str) -> Option<u32>;

/// Rows and columns looked at to tell which columns name proteins.
pub(crate) const SAMPLE_ROWS: usize = 400;
const SAMPLE_COLUMNS: usize = 64;
/// A column of proteins has at least this much of the best column's share of known names. A column of labels
/// such as "MCM2 complex" reaches a half.
const MIN_DENSITY: f64 = 0.6;
/// And it has this much of the best column's count of them, unlike a column of occasional remarks.
const MIN_COUNT: f64 = 0.05;
/// What divides a list, by preference.
const SEPARATORS: [&str; 6] = [";", ", ", " ", ",", "|", "/"];

/// A column that names proteins.
pub(crate) struct ProteinColumn {
    pub column: usize,
    /// Whether some fields list several.
    pub has_lists: bool,
    pub are_numbers: bool,
}

/// The columns of `rows` that name proteins. Numbers count only if no other names do, since small ones are genes too.
pub(crate) fn find_protein_columns(rows: &[&Record], find: Find) -> Vec<ProteinColumn> {
    let sample = || rows.iter().step_by(rows.len().div_ceil(SAMPLE_ROWS).max(1));
    let width = sample().map(|row| row.fields.len()).max().unwrap_or(0).min(SAMPLE_COLUMNS);
    let measure = |column: usize| {
        let fields: Vec<_> =
            sample().map(|row| split(row.get(column), find)).filter(|ids| !ids.is_empty()).collect();
        let counts: Vec<_> = fields.iter().map(|names| count_known(names, find)).collect();
        let is_named = |name: &String| !is_integer(name) && find(name).is_some();
        let (has_lists, are_numbers) =
            (counts.iter().any(|&count| count > 1), !fields.iter().flatten().any(is_named));
        let known = counts.iter().sum::<usize>() as f64;
        // The 1 keeps a column of one field from being the best.
        let density = known / (1 + fields.iter().map(Vec::len).sum::<usize>()) as f64;
        (ProteinColumn { column, has_lists, are_numbers }, known, density)
    };
    let mut columns: Vec<_> = (0..width).map(measure).filter(|&(_, known, _)| known > 0.0).collect();
    let max_known = columns.iter().map(|&(_, known, _)| known).fold(0.0, f64::max);
    columns.retain(|&(_, known, _)| known >= MIN_COUNT * max_known);
    if columns.iter().any(|(own, known, _)| !own.are_numbers && 2.0 * known >= max_known) {
        columns.retain(|(own, ..)| !own.are_numbers);
    }
    let densest = columns
        .iter()
        .filter(|column| 2.0 * column.1 >= max_known)
        .map(|column| column.2)
        .fold(0.0, f64::max);
    columns.into_iter().filter(|column| column.2 >= MIN_DENSITY * densest).map(|(own, ..)| own).collect()
}

pub(crate) fn is_given(field: &str) -> bool {
    !matches!(field, "" | "-" | "None")
}

/// `name` without the brackets and quotes of a list that Python or R printed.
pub(crate) fn strip_brackets<'a>(name: &'a str, find: Find) -> &'a str {
    let inner = name.strip_prefix("c(").unwrap_or(name).trim_matches(|letter| "[]{}()'\",".contains(letter));
    let is_wrapped = inner.len() < name.len() && find(name).is_none();
    if is_wrapped && (name.contains(['\'', '"', '[', ']']) || find(inner).is_some()) { inner } else { name }
}

/// How many different proteins `names` are.
pub(crate) fn count_known(names: &[String], find: Find) -> usize {
    asmodel_evaluation::distinct(names.iter().filter_map(|name| find(name)).collect()).len()
}

/// Splits CORUM's `A;B`, ClusterONE's `A B` and the like. A protein's name stays whole, as `ADE5,7` does.
pub(crate) fn split(field: &str, find: Find) -> Vec<String> {
    if let Some(members) = split_stoichiometric(field) {
        return members;
    }
    // `A|B` is found as A, since that is how FASTA column names are.
    let is_protein = find(field).is_some();
    if !is_given(field) || (is_protein && !field.contains('|')) {
        return Vec::from_iter(is_protein.then(|| field.into()));
    }
    let divide = |separator: &str| {
        let parts = match separator {
            " " => rejoin_names(Separator::Spaces.split(field), find),
            _ => field.split(separator).map(|part| part.trim().into()).collect(),
        };
        let parts = parts.iter().map(|part| strip_brackets(part, find)).filter(|part| is_given(part));
        let parts: Vec<String> = parts.map(String::from).collect();
        (count_known(&parts, find), parts)
    };
    let ways = SEPARATORS.into_iter().rev().filter(|separator| field.contains(separator)).map(divide);
    match ways.max_by_key(|(known, _)| *known) {
        Some((known, parts)) if known > 1 || !is_protein => parts,
        _ => vec![strip_brackets(field, find).into()],
    }
}

/// `words`, with those joined again that are one protein's name only together.
fn rejoin_names(words: Vec<String>, find: Find) -> Vec<String> {
    /// Longer names are quoted by whoever lists them.
    const MAX_WORDS: usize = 4;
    let (mut names, mut rest) = (Vec::new(), &words[..]);
    while !rest.is_empty() {
        let is_name = |&count: &usize| {
            rest[..count].iter().any(|word| find(word).is_none()) && find(&rest[..count].join(" ")).is_some()
        };
        let count = (2..=MAX_WORDS.min(rest.len())).rfind(is_name).unwrap_or(1);
        names.push(rest[..count].join(" "));
        rest = &rest[count..];
    }
    names
}

/// Complex Portal's `A(1)|[B,C](2)`, where the numbers are stoichiometries and the brackets hold paralogues that
/// take the same place.
fn split_stoichiometric(field: &str) -> Option<Vec<String>> {
    fn counted(part: &str) -> Option<&str> {
        let (member, count) = part.strip_suffix(')')?.rsplit_once('(')?;
        count.parse::<u32>().ok().map(|_| member.trim_matches(['[', ']']))
    }
    let parts = field.split('|').map(counted).collect::<Option<Vec<_>>>()?;
    let is_protein = |id: &&str| !["CHEBI:", "URS", "CPX-", "EBI-"].iter().any(|other| id.starts_with(other));
    Some(parts.iter().flat_map(|part| part.split(',')).filter(is_protein).map(String::from).collect())
}
