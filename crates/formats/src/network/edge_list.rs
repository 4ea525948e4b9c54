//! Tables with one interaction a row: edge lists, STRING, BioPlex, HPRD and Cytoscape's edge table.

use super::builder::NameRole;
use super::collector::Collector;
use super::dropped::Dropped;
use super::filters::RowFilter;
use super::weights::Weights;
use crate::identifier::is_missing;
use crate::schema::vocabulary::find_column;
use crate::schema::{End, Role, Sample, Schema, catalog};
use crate::text::{Error, Numbers, Row, Rows, excerpt, is_number};
use crate::{Hint, Identifier, Setting};

/// STRING's files give scores in thousandths, and its website gives them from 0 to 1.
const STRING_SCALE: f64 = 1000.0;

/// The index and identifier kind of each column that names a protein, for each end. The first non-missing is the key.
type ProteinColumns = [Vec<(usize, Option<Identifier>)>; 2];

pub(super) fn read(
    rows: &mut Rows,
    schema: &Schema,
    sample: &Sample,
    collector: &mut Collector,
) -> Result<(), Error> {
    collector.shown = vec![Identifier::Symbol];
    let (is_string, header) =
        (schema.format == catalog::STRING, schema.header.as_deref().unwrap_or_default());
    let mut weights = schema
        .find_column(Role::Weight)
        .map(|index| (index, Weights::new(schema.is_weight_declared, collector)));
    if let Some((index, Weights { min_score: Some(min_score), .. })) = &mut weights
        && (is_string || find_column(header, "combinedscore").is_some())
    {
        *min_score = convert_string_cut_off(*min_score, sample.list_data(None).map(|row| row.get(*index)));
    }
    if is_string && find_column(header, "neighborhood").is_some() {
        collector.warn(
            "these STRING links include functional associations; its physical links suit complexes better",
        );
    }
    let mut weights = weights.filter(|(_, weights)| !weights.are_ignored());
    let mut numbers = Numbers::new("weight", rows.separator()).allow_negative(true);
    let add_hint =
        |error: Error| error.with_hint(Hint::new("if the column is no weight, give {}", Setting::Unweighted));
    let mut filter = RowFilter::new(schema, rows.separator(), collector);
    let mut proteins: ProteinColumns = [End::A, End::B].map(|end| schema.list_protein_columns(end));
    // The key must be of one kind at both ends, in any order of columns. HPRD's is its own identifier.
    proteins.iter_mut().for_each(|columns| columns.sort_by_key(|&(_, kind)| rank_as_key(kind)));
    let has_aliases = proteins.iter().any(|columns| !matches!(columns[..], [] | [(_, None)]));
    let edge_name = schema.find_column(Role::EdgeName).zip(schema.find_column(Role::InteractionType));
    let first_taxid = schema.find_column(Role::Taxid(End::A));
    let taxid_columns =
        first_taxid.map(|first| [first, schema.find_column(Role::Taxid(End::B)).unwrap_or(first)]);

    schema.skip_preamble(rows)?;
    while let Some(row) = rows.next_row()? {
        collector.require_one_member(&row)?;
        if !schema.is_data(&row) {
            continue;
        }
        if let Some(width) = schema.max_width.filter(|&width| row.width() > width) {
            let message =
                format!("{} has {} columns where the table has {width}", excerpt(row.line.text), row.width());
            return Err(row.error(message).with_hint(Hint::new("{} names those to read", Setting::Columns)));
        }
        let keys =
            edge_name.map_or_else(|| find_keys(&proteins, &row), |columns| split_edge_name(columns, &row))?;
        if keys.iter().any(|key| is_missing(key)) {
            collector.reject(Dropped::NoInteractor);
            continue;
        }
        let weight = match (filter.apply(&row)?.1, &mut weights) {
            (Some(reason), _) => Err(reason),
            (None, Some((index, weights))) => weights
                .read_score(numbers.read(&row, *index).map_err(add_hint)?, &row)?
                .ok_or(Dropped::LowScore),
            (None, None) => Ok(1.0),
        };
        let taxids = match taxid_columns {
            Some(columns) => columns.map(|index| row.get(index).parse().ok()),
            None if is_string => keys.map(parse_taxid_prefix),
            None => [None; 2],
        };
        collector.count_species(taxids, &row, |_| String::new())?;
        let (builder, weight) = match collector.builder(taxids).and_then(|builder| Ok((builder, weight?))) {
            Ok(kept) => kept,
            Err(reason) => {
                collector.reject(reason);
                continue;
            }
        };
        let ends = [builder.protein(keys[0], &row)?, builder.protein(keys[1], &row)?];
        builder.edge(ends, weight, &row)?;
        for (protein, columns) in ends.into_iter().zip(&proteins).filter(|_| has_aliases) {
            for (name, kind) in columns.iter().map(|&(index, kind)| (row.get(index), kind)) {
                // A bare number would be mistaken for an Entrez gene.
                if builder.is_new_description(protein, name) && !(kind.is_none() && is_number(name)) {
                    builder.name(protein, kind.map_or(NameRole::Other, NameRole::Official), name);
                }
            }
        }
    }
    filter.finish().and(numbers.finish())?;
    weights.map_or(Ok(()), |(_, weights)| weights.finish(rows))
}

/// Stable identifiers of genes come first, and symbols, which genes may share, last.
fn rank_as_key(kind: Option<Identifier>) -> (u8, Option<Identifier>) {
    match kind {
        None => (0, kind),
        Some(Identifier::Entrez | Identifier::Biogrid) => (1, kind),
        Some(Identifier::Symbol) => (3, kind),
        Some(_) => (2, kind),
    }
}

#[inline]
fn parse_taxid_prefix(name: &str) -> Option<u32> {
    let mut taxid = 0u32;
    for byte in name.bytes() {
        match byte {
            b'0'..=b'9' => taxid = taxid.checked_mul(10)?.checked_add(u32::from(byte - b'0'))?,
            _ => return (byte == b'.' && taxid > 0).then_some(taxid),
        }
    }
    None
}

/// Converts `cut_off`, given on either of STRING's scales, to the scale of `scores`.
fn convert_string_cut_off<'a>(cut_off: f64, mut scores: impl Iterator<Item = &'a str>) -> f64 {
    /// Rounding to this many parts keeps 0.7 from becoming 700.0000000000001.
    const PARTS: f64 = 1e6;
    match (cut_off <= 1.0, scores.any(|score| score.parse::<f64>().is_ok_and(|score| score > 1.0))) {
        (true, true) => (cut_off * STRING_SCALE * PARTS).round() / PARTS,
        (false, false) => cut_off / STRING_SCALE,
        _ => cut_off,
    }
}

/// The identifiers of the two proteins of `row`. An empty field is an error in text, and a missing value in a frame.
#[inline]
fn find_keys<'a>(proteins: &ProteinColumns, row: &Row<'a>) -> Result<[&'a str; 2], Error> {
    let fields = |end: usize| proteins[end].iter().map(|&(index, _)| row.get(index));
    let keys = [0, 1].map(|end| fields(end).find(|field| !is_missing(field)).unwrap_or(""));
    if keys.contains(&"") && !row.is_typed && (0..2).any(|end| fields(end).all(str::is_empty)) {
        let [a, b] = [0, 1].map(|end| proteins[end].first().map_or(0, |column| column.0 + 1));
        let text = excerpt(row.line.text);
        return Err(row.error(format!("expected two proteins, in columns {a} and {b}, but found {text}")));
    }
    Ok(keys)
}

fn split_edge_name<'a>(
    (name_index, type_index): (usize, usize),
    row: &Row<'a>,
) -> Result<[&'a str; 2], Error> {
    let name = row.get(name_index);
    let ends = name.split_once(&format!(" ({}) ", row.get(type_index))).map(|(a, b)| [a.trim(), b.trim()]);
    ends.ok_or_else(|| row.error(format!("the edge {} is not named SOURCE (TYPE) TARGET", excerpt(name))))
}
