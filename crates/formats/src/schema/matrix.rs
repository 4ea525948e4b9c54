//! The schema of a square adjacency matrix, as NumPy, pandas and R write it, with or without names.

use foldhash::HashSet;

use super::{Record, Role, Sample, Schema};
use crate::identifier::is_missing;
use crate::text::{Error, is_number, normalize_header, number};

/// Fewer columns of numbers are an edge list.
const MIN_ORDER: usize = 3;
/// Up to this many columns may be a short edge list of numbered proteins.
pub(crate) const MAX_EDGE_LIST_WIDTH: usize = 4;
/// More columns of numbers than this are a matrix even if the sample has fewer rows.
const CERTAIN_ORDER: usize = 50;

/// Whether `field` is an entry of the omitted half of a triangular matrix.
pub(crate) fn is_blank(field: &str) -> bool {
    is_missing(field) || field.eq_ignore_ascii_case("na") || field.eq_ignore_ascii_case("nan")
}

/// The forms in which a column name can equal a row label. R writes `HLA.A` for `HLA-A`, and `X1` for `1`.
pub(crate) fn list_label_forms(name: &str) -> [String; 3] {
    [name.into(), normalize_header(name), normalize_header(name.strip_prefix('X').unwrap_or(name))]
}

pub(super) fn is_matrix(sample: &Sample) -> bool {
    find_layout(sample, false).is_some()
}

/// The schema's `max_width` is the number of fields in a row, and its `header` has one name for each entry.
pub(super) fn infer(sample: &Sample) -> Result<Schema, Error> {
    find_layout(sample, true).ok_or_else(|| sample.error("is no square matrix of numbers"))
}

/// A small matrix without names must be symmetric, unless it `is_declared` to be a matrix.
fn find_layout(sample: &Sample, is_declared: bool) -> Option<Schema> {
    let start = sample.records.iter().position(|row| row.fields.len() >= MIN_ORDER && !row.is_comment)?;
    let rows = &sample.records[start..];
    // The row labels may be in any column. They are moved to the front for the inference.
    let label_index = rows.get(1)?.fields.iter().position(|field| !is_entry(field)).unwrap_or(0);
    if label_index == 0 {
        return find_leading_layout(sample, start, rows, is_declared);
    }
    let move_label = |row: &Record| {
        let mut fields = row.fields.clone();
        fields.resize(fields.len().max(label_index + 1), String::new());
        fields[..=label_index].rotate_right(1);
        Record { fields, ..*row }
    };
    let rows = Vec::from_iter(rows.iter().take(rows[0].fields.len() + 2).map(move_label));
    let mut schema = find_leading_layout(sample, start, &rows, is_declared)?;
    schema.columns.first_mut()?.name = (label_index + 1).to_string();
    schema.header.is_some().then_some(Schema { label_index, ..schema })
}

fn is_entry(field: &str) -> bool {
    is_blank(field) || is_number(field)
}

/// The schema of `rows`, which follow `start` others and have any labels in their first column.
fn find_leading_layout(sample: &Sample, start: usize, rows: &[Record], is_declared: bool) -> Option<Schema> {
    let (first, below, width) = (&rows[0].fields, &rows[1..], rows[0].fields.len());
    let are_entries = |fields: &[String]| fields.iter().all(|field| is_entry(field));
    // The parser reports a malformed row with its line number.
    let is_mostly = |predicate: &dyn Fn(&Record) -> bool| {
        2 * below.iter().filter(|row| predicate(row)).count() > below.len()
    };
    if below.len() > width || !is_mostly(&|row| are_entries(&row.fields[1..])) {
        return None;
    }
    let schema = |names: Option<&[String]>, has_labels: bool, order: usize| Schema {
        skipped_rows: start + usize::from(names.is_some()),
        header: names.map(Vec::from),
        max_width: Some(order + usize::from(has_labels)),
        ..Schema::new("adjacency matrix", sample, None, Vec::from_iter(has_labels.then_some(Role::RowLabel)))
    };
    // R omits the corner above the row labels.
    let has_corner =
        below.iter().all(|row| row.fields.len() <= width) && !below.iter().any(|row| row.get(0) == first[0]);
    let names = &first[usize::from(has_corner)..];
    let forms: HashSet<_> = names.iter().flat_map(|name| list_label_forms(name)).collect();
    let labels: HashSet<_> = below.iter().map(|row| row.get(0)).collect();
    if names.len() >= MIN_ORDER.max(below.len())
        && HashSet::from_iter(names).len() == names.len()
        && !(has_corner && is_number(&first[0]))
        && (!are_entries(names)
            || (labels.len() == below.len() && below.iter().all(|row| row.fields.len() > names.len())))
        && is_mostly(&|row| forms.contains(&normalize_header(row.get(0))))
    {
        return Some(schema(Some(names), true, names.len()));
    }
    let is_symmetric = |rows: &[Record], offset: usize| {
        (0..rows.len())
            .all(|i| (0..i).all(|j| number(rows[i].get(j + offset)) == number(rows[j].get(i + offset))))
    };
    let is_square = |rows: &[Record]| {
        // An edge list's first two columns are integers that vary, and its length is not its width.
        let starts_small =
            |row: &Record| (0..2).all(|j| number(row.get(j)).is_some_and(|value| value <= 1.0));
        let has_unit_diagonal = || {
            (0..rows.len()).all(|i| {
                matches!(number(rows[i].get(i)), Some(0.0 | 1.0)) && rows[i].get(i) == rows[0].get(0)
            })
        };
        let is_wide = width > MAX_EDGE_LIST_WIDTH;
        rows.len() <= width
            && rows.iter().all(|row| row.fields.len() == width && are_entries(&row.fields))
            && (is_declared
                || (is_wide
                    && (rows.len() == width || width > CERTAIN_ORDER || rows.iter().all(starts_small)))
                || (rows.len() > 1 && (is_wide || has_unit_diagonal()) && is_symmetric(rows, 0)))
    };
    let is_numbered = first.iter().zip(0..).all(|(name, index)| *name == index.to_string());
    let has_only_labels = width > MAX_EDGE_LIST_WIDTH + 1
        && (MAX_EDGE_LIST_WIDTH..width).contains(&rows.len())
        && labels.len() == below.len()
        && rows.iter().all(|row| row.fields.len() == width && are_entries(&row.fields[1..]));
    if has_only_labels && is_symmetric(rows, 1) {
        Some(schema(None, true, width - 1))
    } else if (!are_entries(first) || (is_numbered && rows.len() != width)) && is_square(below) {
        Some(schema(Some(first), false, width))
    } else {
        is_square(rows).then(|| schema(None, false, width))
    }
}
