//! Where the data of a table of interactions starts: below any comments, captions and header.

use asmodel_graph::spelling;
use foldhash::HashSet;

use super::sample::{Record, Sample};
use super::vocabulary::{Meaning, classify_name, find_column, find_protein_pairs, is_protein_name};
use crate::identifier::{is_integer, is_missing};
use crate::text::{Separator, is_number, normalize_header};

/// The most frequent number of fields among `records` that have several.
pub(super) fn find_modal_width<'a>(records: impl Iterator<Item = &'a Record>) -> usize {
    let mut widths: Vec<_> = records.map(|record| record.fields.len()).filter(|&width| width > 1).collect();
    widths.sort_unstable();
    widths.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or(2, |run| run[0])
}

/// Whether one of the first two of `fields` is also among the first two of a different row of `others`.
fn recurs_in(fields: &[String], others: &[Record]) -> bool {
    let is_shared = |name: &String| !name.is_empty() && fields.iter().take(2).any(|own| own == name);
    others
        .iter()
        .any(|row| row.fields != fields && !row.is_comment && row.fields.iter().take(2).any(is_shared))
}

/// Whether `field` reads as words rather than as an identifier.
fn is_prose(field: &str) -> bool {
    field.chars().filter(|c| c.is_lowercase()).count() > 2 && !field.contains(|c: char| c.is_ascii_digit())
}

/// The index of the first row that is neither a comment nor a caption.
pub(super) fn find_first_row(sample: &Sample) -> Option<usize> {
    let width = find_modal_width(sample.list_data(None));
    let is_caption = |fields: &[String]| match fields {
        // A lone field may be a row with another separator, which the parser reports.
        [only] => {
            let words = Separator::Spaces.split(only);
            !(words.len() == 3 && is_number(&words[2]) && recurs_in(&words, &sample.records))
        }
        // A caption splits at its spaces and commas.
        _ => {
            matches!(sample.separator, Separator::Spaces | Separator::Comma)
                && fields.len() != width
                && (fields.len() > 3 || fields.iter().any(|field| is_prose(field)))
                && !recurs_in(fields, &sample.records)
        }
    };
    sample.records.iter().position(|row| !row.is_comment && !is_caption(&row.fields))
}

/// Whether `names` are words for a protein and for a protein or an attribute. Short words may be genes.
fn are_column_names(names: [&str; 2]) -> bool {
    let is_attribute =
        |name: &str| is_prose(name) && !matches!(classify_name(name), Meaning::Unknown | Meaning::Id);
    names.into_iter().any(is_protein_name)
        && names.into_iter().all(|name| is_protein_name(name) || is_attribute(name))
}

/// The index of the row whose names state that two of its columns hold proteins.
pub(super) fn find_by_names(sample: &Sample) -> Option<usize> {
    let (records, width) = (&sample.records, find_modal_width(sample.list_data(None)));
    let (index, columns) = sample.list_header_candidates().find_map(|(index, row)| {
        let find_both =
            |first, second| Some([find_column(&row.fields, first)?, find_column(&row.fields, second)?]);
        let columns = (find_protein_pairs(&row.fields).first().map(|pair| pair.0))
            .or_else(|| find_both("bait*", "prey*"))
            .or_else(|| are_column_names([row.get(0), row.get(1)]).then_some([0, 1]))
            .or_else(|| find_both("name sharedname", "interaction sharedinteraction"))?;
        // A comment in words may mention proteins. A commented header may end in columns that are empty below.
        let extra =
            if sample.separator == Separator::Spaces { usize::from(row.get(0) == "#") } else { width };
        let has_table_width = !row.is_comment || (width..=width + extra).contains(&row.fields.len());
        let is_data = |above: &Record| !above.is_comment && recurs_in(&above.fields, &records[index + 1..]);
        (has_table_width && !records[..index].iter().any(is_data)).then_some((index, columns))
    })?;
    // Examples call their proteins `gene1`, `gene2`, `gene3` and so on.
    let stem = |name: &str| {
        normalize_header(name.trim_end_matches(|c: char| c.is_ascii_digit() || c.is_uppercase()))
    };
    let is_protein = |&column: &usize| {
        let (name, own_stem) = (records[index].get(column), stem(records[index].get(column)));
        let is_numbered = !own_stem.is_empty() && own_stem != normalize_header(name);
        let mut below = sample.list_data(Some(index)).flat_map(|row| columns.map(|column| row.get(column)));
        below.any(|other| other == name || (is_numbered && stem(other) == own_stem))
    };
    (!columns.iter().any(is_protein)).then_some(index)
}

/// Whether the first row is what pandas and R write above an index or above unnamed columns.
pub(super) fn has_default_names(sample: &Sample) -> bool {
    let (Some(first), mut data) = (sample.records.first(), sample.list_data(None).skip(1)) else {
        return false;
    };
    let is_numbered = first.fields.iter().zip(0..).all(|(name, index)| *name == index.to_string());
    match is_numbered {
        true => sample.records.len() > 1 && !data.any(|row| is_integer(row.get(0))),
        false => {
            first.fields.len() > 2
                && first.get(0).is_empty()
                && data.all(|row| !row.get(0).is_empty() || row.fields == first.fields)
        }
    }
}

/// Whether the row at `index` has words above numbers, or names of another form than all below.
pub(super) fn differs_from_data(sample: &Sample, index: usize) -> bool {
    /// The distinct names needed for a strong and for a weak difference. Small examples mix styles of name.
    const MIN_NAMES: [usize; 2] = [4, 50];
    let (row, data) = (&sample.records[index], || sample.list_data(Some(index)));
    let is_above_numbers = |(column, name): (usize, &String)| {
        !is_number(name)
            && !is_missing(name)
            && name != "NA"
            && 2 * data().filter(|row| is_number(row.get(column))).count() > data().count()
            && (classify_name(name) != Meaning::Unknown
                || (column > 1 && !recurs_in(&row.fields, &sample.records[index + 1..])))
    };
    let names: HashSet<_> =
        data().flat_map(|row| row.fields.iter().take(2)).filter(|name| !is_missing(name)).collect();
    let only_data_is = |strength: usize, predicate: &dyn Fn(&str) -> bool| {
        names.len() >= MIN_NAMES[strength]
            && !row.fields.iter().take(2).any(|name| predicate(name))
            && names.iter().all(|name| predicate(name))
    };
    let is_placeholder = |name: &str| {
        let stem = normalize_header(name.trim_end_matches(|c: char| c.is_ascii_digit()));
        name.len() == 1 || super::vocabulary::matches_any("v x p col column var field level", &stem)
    };
    row.fields.iter().enumerate().any(is_above_numbers)
        || only_data_is(0, &|name| !is_prose(name) && !name.contains(' '))
        || only_data_is(0, &|name| is_integer(name) || spelling::is_species_specific(name))
        || only_data_is(1, &|name| name.contains(|c: char| c.is_ascii_digit()))
        || only_data_is(1, &|name| !is_placeholder(name))
}
