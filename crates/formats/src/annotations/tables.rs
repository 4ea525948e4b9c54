//! Annotations in any table: a gene with its GO terms in each row, as eggNOG-mapper, InterProScan, BioMart, QuickGO
//! and UniProt write them, or else sets of genes, as in GMT.

use super::{Annotation, is_negation};
use crate::identifier::{is_integer, is_missing};
use crate::schema::proteins::find_protein_columns;
use crate::schema::vocabulary::{find_column, matches_any};
use crate::schema::{Find, Record, Sample};
use crate::sets;
use crate::text::{Error, Lines, normalize_header};

/// The Gene Ontology's evidence codes.
const EVIDENCE_CODES: &str = "EXP IDA IPI IMP IGI IEP HTP HDA HMP HGI HEP IBA IBD IKR IRD ISS ISO ISA ISM IGC RCA \
                              TAS NAS IC ND IEA";
/// Columns whose GO identifiers are no annotations of the row's gene.
const REFERRING_COLUMNS: &str =
    "with* *withfrom* *extension* *definition* *description* *comment* *child* *offspring*";

/// The roles of the columns of a table with one gene a row.
struct GeneTable {
    gene: usize,
    /// Whether the gene column is UniProt's "Gene Names": the symbol, then synonyms, separated by spaces.
    has_synonyms: bool,
    terms: Vec<usize>,
    evidence: Option<usize>,
    qualifier: Option<usize>,
}

/// The schema of `sample`, whose `rows` have GO terms, unless its rows are sets of genes.
fn infer_schema(sample: &Sample, rows: &[&Record], find: Find) -> Option<GeneTable> {
    let preamble = sample.list_header_candidates().take_while(|(_, row)| find_term_column(row).is_none());
    let is_header = |row: &Record| {
        row.fields.len() > 1 && find_column(&row.fields, "go* *goid* *ontology* *term*").is_some()
    };
    let names =
        sample.list_column_names(preamble.filter(|(_, row)| is_header(row)).map(|(index, _)| index).next());
    let is_named = |column: usize, patterns| {
        names.get(column).is_some_and(|name| matches_any(patterns, &normalize_header(name)))
    };
    let first_term = rows.iter().filter_map(|row| find_term_column(row)).min()?;
    let proteins = find_protein_columns(rows, find);
    // With no protein known, the first column gives the names that the error shows.
    let gene = proteins.first().map_or(0, |column| column.column);
    let has_synonyms = is_named(gene, "genenames");
    if gene >= first_term && !has_synonyms && (names.is_empty() || proteins.len() != 1)
        || proteins.first().is_some_and(|column| column.has_lists && !has_synonyms)
    {
        return None;
    }
    let columns = || {
        (0..rows.iter().map(|row| row.fields.len()).max().unwrap_or(0)).filter(move |&column| column != gene)
    };
    let has_codes = |&column: &usize| {
        2 * rows.iter().filter(|row| matches_any(EVIDENCE_CODES, row.get(column))).count() > rows.len()
    };
    let has_negation = |&column: &usize| {
        rows.iter().any(|row| row.get(column).starts_with("NOT") && is_negation(row.get(column)))
    };
    Some(GeneTable {
        gene,
        has_synonyms,
        terms: columns().filter(|&column| !is_named(column, REFERRING_COLUMNS)).collect(),
        evidence: columns()
            .find(has_codes)
            .or(find_column(&names, "*evidencecode* *evidence* *linkagetype*")),
        qualifier: find_column(&names, "*qualifier*").or_else(|| columns().find(has_negation)),
    })
}

pub(super) fn read(lines: Lines, find: Find, mut visit: impl FnMut(&Annotation)) -> Result<(), Error> {
    let sample = sets::read_sample(lines)?;
    let rows: Vec<_> = sample.list_data(None).filter(|row| find_term_column(row).is_some()).collect();
    let Some(table) = infer_schema(&sample, &rows, find) else { return read_sets(&sample, find, visit) };
    for row in rows.into_iter().filter(|row| !is_missing(row.get(table.gene))) {
        let get = |column: Option<usize>| column.map_or("", |column| row.get(column));
        let (id, evidence, negated) =
            (row.get(table.gene), get(table.evidence), is_negation(get(table.qualifier)));
        let (id, synonyms) = id.split_once(' ').filter(|_| table.has_synonyms).unwrap_or((id, ""));
        let (id, synonyms) = (id.trim_end_matches(';'), &synonyms.replace(';', "").replace(' ', "|"));
        // A definition or a remark may mention other terms.
        let fields = table
            .terms
            .iter()
            .map(|&column| row.get(column))
            .filter(|field| !field.contains(' ') || is_term_list(field));
        for term in fields.flat_map(list_terms) {
            visit(&Annotation { id, synonyms, term, evidence, negated, ..Annotation::default() });
        }
    }
    Ok(())
}

fn find_term_column(row: &Record) -> Option<usize> {
    row.fields.iter().position(|field| list_terms(field).next().is_some())
}

/// The GO identifiers in `field`.
fn list_terms(field: &str) -> impl Iterator<Item = &str> {
    let id = |(offset, prefix): (usize, &str)| {
        field.get(offset..offset + "GO:0000000".len()).filter(|id| is_integer(&id[prefix.len()..]))
    };
    field.match_indices("GO:").filter_map(id)
}

/// Whether `field` is a list such as `GO:0005634, GO:0005737`, or UniProt's `nucleus [GO:0005634]; …`.
fn is_term_list(field: &str) -> bool {
    field.starts_with("GO:")
        || field.get(1..).is_some_and(|rest| rest.starts_with(":GO:"))
        || field.contains("[GO:")
}

fn read_sets(sample: &Sample, find: Find, mut visit: impl FnMut(&Annotation)) -> Result<(), Error> {
    let sets = sets::parse_sample(sample, find)?;
    let is_known = |id: &&String| find(id).is_some();
    let count_known =
        |&kind: &usize| sets.iter().flat_map(|set| &set.spellings[kind]).filter(is_known).count();
    let kind_count = sets.first().map_or(0, |set| set.spellings.len());
    let kind = if kind_count > 1 { (0..kind_count).rev().max_by_key(count_known).unwrap_or(0) } else { 0 };
    let mut members: Vec<_> =
        sets.iter().flat_map(|set| set.spellings[kind].iter().map(move |id| (id, set))).collect();
    if members.iter().any(|(id, set)| set.name.is_none() && is_known(id)) || members.is_empty() {
        let expected = "expected GAF, gene2go, GMT, or a table of genes and their terms";
        return Err(sample.error(format!("names no terms or gene sets; {expected}")));
    }
    members.sort_by_key(|&(id, _)| id);
    for (id, set) in members {
        let [term, term_name] = [&set.name, &set.description].map(|text| text.as_deref().unwrap_or_default());
        visit(&Annotation { taxid: set.taxid, id, term, term_name, ..Annotation::default() });
    }
    Ok(())
}
