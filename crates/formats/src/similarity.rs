//! Tables of similarity: BLAST, DIAMOND and MMseqs2 hits, three-column scores and OrthoFinder orthologues.

mod orthologues;
mod statistics;
mod table;

use asmodel_graph::{Hits, Provenance, Scale};

use crate::magnitudes::Magnitudes;
use crate::network::Columns;
use crate::pairs::{Pairs, check_score};
use crate::schema::{MAX_HEADER_ROW, Sample, catalog};
use crate::text::{
    Error, Lines, Numbers, Row, Rows, WholeInput, excerpt, is_number, normalize_header, number,
};
use crate::{Hint, Setting};
use statistics::has_bit_scores;
use table::Table;

/// Rows looked at to tell the layout.
const SAMPLE_ROWS: usize = 100;

/// Titles in BLAST's `# Fields:` and in the `--outfmt` of BLAST, DIAMOND and MMseqs2, by preference.
const QUERY: [&str; 7] = ["queryid", "qseqid", "queryaccver", "qaccver", "queryacc", "qacc", "query"];
const SUBJECT: [&str; 8] =
    ["subjectid", "sseqid", "subjectaccver", "saccver", "subjectacc", "sacc", "subject", "target"];
const BITS: [&str; 2] = ["bitscore", "bits"];
const IDENTITY: [&str; 3] = ["identity", "pident", "fident"];

const NOT_SIMILARITIES: &str =
    "has e-values or distances, where the smallest is the best; expected bit scores, or similarities up to 1";

#[derive(Clone, Copy)]
struct Layout {
    ends: [usize; 2],
    score: usize,
    identity: Option<usize>,
    /// Whether the scores are known to be bit scores.
    is_search: bool,
    /// What the scores are divided by.
    unit: f64,
}

impl Layout {
    const SEARCH: Self = Self { ends: [0, 1], score: 11, identity: Some(2), is_search: true, unit: 1.0 };
    const SCORES: Self = Self { ends: [0, 1], score: 2, identity: None, is_search: false, unit: 1.0 };

    fn from_titles<'a>(titles: impl Iterator<Item = &'a str>) -> Option<Self> {
        let keys: Vec<_> = titles.map(normalize_header).collect();
        let find = |titles: &[&str]| titles.iter().find_map(|title| keys.iter().position(|key| key == title));
        let (ends, score) = ([find(&QUERY)?, find(&SUBJECT)?], find(&BITS)?);
        Some(Self { ends, score, identity: find(&IDENTITY), is_search: true, unit: 1.0 })
    }
}

/// Whether `lines` are plainly similarities. Two names and a score could as well be a network.
pub fn recognise(lines: Lines) -> Result<bool, Error> {
    let known = catalog::identify(&Sample::peek(&Rows::detect(lines)?));
    Ok(known.is_some_and(|known| known.kind == catalog::Kind::Similarity))
}

/// Reads a similarity table to its end. `columns` names the query, subject and score where no header does.
pub fn read(lines: Lines, columns: Option<&Columns>) -> Result<(Hits, Provenance), Error> {
    let mut rows = Rows::detect(lines)?;
    let sample = rows.peek(SAMPLE_ROWS);
    catalog::require_table(&Sample::peek(&rows), "a table of similarities")?;
    let mut table = Table::default();
    if let Some(layout) = orthologues::Layout::find(&sample).filter(|_| columns.is_none()) {
        orthologues::read(&mut rows, &layout, &mut table)?;
        return Ok(table.finish("OrthoFinder orthologues", Scale::Unit));
    }
    let (skipped, layout) = layout(&rows, &sample, columns)?;
    let is_search = read_scores(&mut rows, skipped, layout, columns.is_none(), &mut table)?;
    Ok(if is_search { table.finish("sequence-search hits", Scale::Bits) } else { table.finish_scores() })
}

/// Reads similarities in memory as the table of two names and a score that would state them.
pub fn from_pairs(origin: &str, pairs: &Pairs) -> Result<(Hits, Provenance), Error> {
    let (mut table, mut magnitudes) = (Table::default(), Magnitudes::default());
    for pair in pairs.named(origin) {
        let (names, score) = pair?;
        magnitudes.add(score);
        table.add(names, check_score(origin, names, score)?, || true, &WholeInput { origin })?;
    }
    if magnitudes.are_error_rates() {
        Err(Error::new(origin, NOT_SIMILARITIES))
    } else {
        Ok(table.finish_scores())
    }
}

/// How many rows precede the data, and the data's layout.
fn layout(rows: &Rows, sample: &[Vec<String>], columns: Option<&Columns>) -> Result<(usize, Layout), Error> {
    let head = || sample.iter().take(MAX_HEADER_ROW);
    let has_number = |row: &Vec<String>, column: usize| row.get(column).is_some_and(|cell| is_number(cell));
    let is_data = |row: &Vec<String>, score: usize| !row[0].starts_with('#') && has_number(row, score);
    // A row above the data that shares a name with it is no title, but a row with a faulty score.
    let preamble = |score: usize| {
        let first = head().position(|row| is_data(row, score)).unwrap_or(0);
        let is_named =
            |name: &String| sample[first..].iter().any(|row| row.iter().take(2).any(|cell| cell == name));
        sample[..first].iter().position(|row| row.len() > 1 && row[..2].iter().any(is_named)).unwrap_or(first)
    };
    if let Some(columns) = columns {
        let found = head().find_map(|row| columns.positions(row)).or_else(|| columns.positions(&[]));
        let Some(&[query, subject, score]) = found.as_deref() else {
            return Err(rows
                .error("lacks the query, subject and score")
                .with_hint(Hint::new("{} must name all three", Setting::SimilarityColumns)));
        };
        return Ok((preamble(score), Layout { ends: [query, subject], score, ..Layout::SCORES }));
    }
    let titled = |(at, row): (usize, &Vec<String>)| {
        Layout::from_titles(row.iter().map(String::as_str))
            .filter(|_| !row.join(" ").contains("Fields:"))
            .map(|l| (at + 1, l))
    };
    if let Some(found) = head().enumerate().find_map(titled) {
        return Ok(found);
    }
    let data: Vec<_> = sample.iter().filter(|row| !row[0].starts_with('#')).collect();
    let is_commented = rows.lines().peek().take(SAMPLE_ROWS).any(|line| line.starts_with("# Fields:"));
    if is_commented || data.is_empty() {
        return Ok((0, Layout::SEARCH));
    }
    if data.iter().any(|row| catalog::is_search_hit(row)) {
        if !has_bit_scores(&data, Layout::SEARCH.score) {
            let width = data.iter().map(|row| row.len()).max().unwrap_or(0);
            let likely = (3..width).find(|&column| {
                has_bit_scores(&data, column)
                    && data
                        .iter()
                        .any(|row| row.get(column - 1).is_some_and(|cell| cell.contains(['e', 'E'])))
            });
            let likely = likely
                .map(|column| format!(", as columns {column} and {} do", column + 1))
                .unwrap_or_default();
            let fault = format!(
                "has {width} columns, and columns 11 and 12 do not behave like an e-value and a bit score{likely}"
            );
            return Err(rows.error(fault).with_hint(Hint::new(
                "name the query, subject and bit score with {}",
                Setting::SimilarityColumns,
            )));
        }
        return Ok((preamble(Layout::SEARCH.score), Layout::SEARCH));
    }
    if data.iter().any(|row| row.len() == 3) && !data.iter().any(|row| row.len() > 3 && has_number(row, 3)) {
        let skipped = preamble(Layout::SCORES.score);
        let title =
            sample[..skipped].last().and_then(|header| header.get(2)).map(|title| normalize_header(title));
        let is_titled = |words: &[&str]| {
            title.as_ref().is_some_and(|title| words.iter().any(|word| title.contains(word)))
        };
        if is_titled(&["eval", "expect", "pval", "qval", "fdr", "dist"]) {
            return Err(rows.error(NOT_SIMILARITIES));
        }
        let is_percent = is_titled(&["ident", "percent"])
            && data
                .iter()
                .any(|row| row.get(2).and_then(|cell| number(cell)).is_some_and(|score| score > 1.0));
        return Ok((skipped, Layout { unit: if is_percent { 100.0 } else { 1.0 }, ..Layout::SCORES }));
    }
    let last = data[data.len() - 1];
    Err(rows
        .error(format!(
            "has {} columns, as in {}; expected the 12 of BLAST's -outfmt 6, or two names and a score",
            last.len(),
            excerpt(&last.join(" "))
        ))
        .with_hint(Hint::with_value("name other layouts as in {}", Setting::SimilarityColumns, "1,2,4")))
}

/// Returns whether the scores are known to be bit scores.
fn read_scores(
    rows: &mut Rows,
    skipped: usize,
    mut layout: Layout,
    follow_fields: bool,
    table: &mut Table,
) -> Result<bool, Error> {
    let mut header = Vec::new();
    for _ in 0..skipped {
        header = rows.next_row()?.iter().flat_map(Row::iter).map(String::from).collect();
    }
    let mut scores = Numbers::new("score", rows.separator());
    let mut magnitudes = Magnitudes::default();
    while let Some(row) = rows.next_row()? {
        if row.is_comment() {
            if let Some((_, fields)) = row.line.text.split_once("# Fields:").filter(|_| follow_fields) {
                layout = Layout::from_titles(fields.split(','))
                    .ok_or_else(|| row.error("the fields lack the query, the subject or the bit score"))?;
            }
            continue;
        }
        let names = layout.ends.map(|column| row.get(column));
        if header.first().is_some_and(|first| first == row.get(0)) && row.iter().eq(&header) {
            continue;
        }
        let score = scores.read(&row, layout.score)? / layout.unit;
        magnitudes.add(score);
        table.add(
            names,
            score,
            || layout.identity.is_none_or(|column| is_identical(row.get(column))),
            &row,
        )?;
    }
    if magnitudes.are_error_rates() {
        return Err(rows.error(NOT_SIMILARITIES));
    }
    scores.finish().map(|()| layout.is_search)
}

/// BLAST and DIAMOND give identity in per cent, and MMseqs2 as a fraction.
fn is_identical(identity: &str) -> bool {
    identity.replace(',', ".").parse::<f64>().is_ok_and(|identity| identity == 100.0 || identity == 1.0)
}
