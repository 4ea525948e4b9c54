//! The schema of a list of genes, which may be one column, wrapped over lines, or a table of results.

use foldhash::HashSet;

use super::{Lexicon, ListOptions};
use crate::schema::endpoints::{Profile, ValueType};
use crate::schema::vocabulary::{Meaning, matches_any};
use crate::schema::{Record, Sample, label_column};
use crate::text::{Error, excerpt, is_number, normalize_header};

/// The names of columns of genes. The last ones are the defaults of R and pandas.
const GENE_COLUMNS: &str = "*gene* *symbol* protein* *protein *proteins name* *name *names *accession* *uniprot* \
                            *entrez* *ensembl* id ids orf orfs hit hits prey preys list hgnc x v1 0";
/// In fewer rows, a column without a known name may just be a few misspelt ones.
const MIN_EVIDENCE_ROWS: usize = 4;
const SAMPLE_ROWS: usize = 2000;

pub(super) struct GeneSchema {
    pub header_index: Option<usize>,
    pub genes: Vec<usize>,
    pub score: Option<usize>,
    /// The labels of `genes`, if the table has other columns.
    pub gene_labels: Vec<String>,
    pub numeric_labels: Vec<String>,
}

fn is_gene_column(name: &str) -> bool {
    matches_any(GENE_COLUMNS, &normalize_header(name))
}

pub(super) fn infer_genes(
    sample: &Sample,
    lexicon: &Lexicon,
    options: &ListOptions,
) -> Result<GeneSchema, Error> {
    let find_name = |names: &[&str], given: &str| {
        let exact = names.iter().position(|name| name.eq_ignore_ascii_case(given));
        exact.or_else(|| names.iter().position(|name| normalize_header(name) == normalize_header(given)))
    };
    let mut given = options.column.iter().chain(&options.score_column);
    let given = given.find(|given| given.parse::<usize>().is_err());
    let find_row = |given: &String| {
        let has_name = |index| find_name(&sample.list_column_names(Some(index)), given).is_some();
        sample.list_header_candidates().position(|(index, _)| has_name(index))
    };
    let declared = (sample.has_header == Some(true)).then_some(0).or(given.and_then(find_row));
    let header_index = declared.or_else(|| find_header(sample, lexicon));
    let names = sample.list_column_names(header_index);
    let data: Vec<_> = sample.list_data(header_index).take(SAMPLE_ROWS).collect();
    let width = sample.list_data(header_index).map(|row| row.fields.len()).max().unwrap_or(0);
    let columns: Vec<_> =
        (0..width).map(|index| Profile::new(names.get(index).copied(), &data, index)).collect();
    let label = |index: usize| label_column(&names, index);
    let numeric = || {
        (0..width).filter(|&index| columns[index].is_numeric() && columns[index].meaning != Meaning::Index)
    };
    let resolve = |given: &String, candidates: Vec<String>| {
        let by_number =
            given.parse().ok().filter(|number| (1..=width).contains(number)).map(|number: usize| number - 1);
        let message = || format!("has no column {}; it has {}", excerpt(given), candidates.join(", "));
        by_number.or_else(|| find_name(&names, given)).ok_or_else(|| sample.error(message()))
    };
    let score = options.score_column.as_ref().map(|given| resolve(given, numeric().map(label).collect()));
    let score = score.transpose()?;
    let genes = match &options.column {
        Some(given) => vec![resolve(given, (0..width).map(label).collect())?],
        None => find_gene_columns(&columns, lexicon, names.len() > 1, score),
    };
    let gene_labels = genes.iter().filter(|_| genes.len() < width).map(|&index| label(index)).collect();
    let numeric_labels = numeric().filter(|index| !genes.contains(index)).map(label).collect();
    Ok(GeneSchema { header_index, genes, score, gene_labels, numeric_labels })
}

/// The last row before the genes that has the name of a gene column, or words where the next row has numbers.
fn find_header(sample: &Sample, lexicon: &Lexicon) -> Option<usize> {
    let count_known = |row: &Record| row.fields.iter().filter(|field| (lexicon.is_known)(field)).count();
    let is_header = |index: usize| {
        let (row, next) = (&sample.records[index], sample.records.get(index + 1));
        let next = next.map_or(&[][..], |next| &next.fields);
        // R writes no name above its row names.
        let below = next.iter().skip(next.len().saturating_sub(row.fields.len()));
        let is_word = |name: &String| !is_number(name) && !name.is_empty() && name != "NA";
        let is_above_numbers =
            row.fields.iter().zip(below).any(|(name, value)| is_word(name) && is_number(value));
        let has_numbers = row.fields.iter().any(|name| is_number(name));
        let is_name = |name: &&String| !(lexicon.is_known)(name) && (index == 0 || is_word(name));
        let has_gene_column = row.fields.iter().filter(is_name).any(|name| is_gene_column(name));
        match (has_gene_column, is_above_numbers) {
            _ if row.is_comment && next.len() != row.fields.len() => false,
            // A name such as FC or P can be a protein's alias too.
            (_, true) => 2 * count_known(row) < row.fields.len() && (has_gene_column || !has_numbers),
            _ => has_gene_column && (row.fields.len() == 1 || (count_known(row) == 0 && !has_numbers)),
        }
    };
    let mut rows = sample.records.iter().take(SAMPLE_ROWS).enumerate();
    let first_gene =
        rows.position(|(index, row)| !row.is_comment && count_known(row) > 0 && !is_header(index));
    (0..first_gene.unwrap_or(sample.records.len().min(1))).rev().find(|&index| is_header(index))
}

/// Under a header, the column with the most known names. Without one, every column of names that is about as good.
/// Ranks and counts look like Entrez identifiers, so numbers are taken only if no text is known.
fn find_gene_columns(
    columns: &[Profile],
    lexicon: &Lexicon,
    has_header: bool,
    score: Option<usize>,
) -> Vec<usize> {
    let count_known = |column: &Profile| {
        // In a description such as "MYC binding protein", most words are no names.
        let is_known = |value: &&str| {
            let names = (lexicon.split)(value.trim_end_matches(".0"));
            let known_count = names.iter().filter(|name| (lexicon.is_known)(name)).count();
            known_count > 0 && (!value.contains(' ') || value.contains(';') || 2 * known_count > names.len())
        };
        HashSet::from_iter(column.values.iter().copied()).into_iter().filter(is_known).count()
    };
    let known: Vec<_> = columns.iter().map(count_known).collect();
    let all = || (0..columns.len()).filter(|&index| Some(index) != score);
    let mut candidates: Vec<_> = all().filter(|&index| !columns[index].is_numeric()).collect();
    if candidates.iter().all(|&index| known[index] == 0) {
        let is_identifier = |&index: &usize| {
            known[index] > 0
                && columns[index].value_type == ValueType::Integer
                && (is_gene_column(columns[index].name) || candidates.is_empty())
        };
        let numeric: Vec<_> = all().filter(is_identifier).collect();
        candidates = if numeric.is_empty() { candidates } else { numeric };
    }
    let rank = |&index: &usize| {
        (columns[index].meaning != Meaning::Index, known[index], is_gene_column(columns[index].name))
    };
    let Some(best) = candidates.iter().copied().rev().max_by_key(rank) else { return all().collect() };
    let fraction = |index: usize| known[index] as f64 / columns[index].values.len().max(1) as f64;
    let is_comparable = |&index: &usize| {
        let values = &columns[index].values;
        let is_description = 2 * values.iter().filter(|value| value.contains(' ')).count() >= values.len();
        !is_description && (values.len() < MIN_EVIDENCE_ROWS || 3.0 * fraction(index) >= fraction(best))
    };
    candidates.retain(|index| *index == best || (!has_header && score.is_none() && is_comparable(index)));
    candidates
}
