//! Annotations: GAF (1.0 to 2.2), NCBI's gene2go, other tables of genes and terms, and plain gene sets.

mod tables;

use crate::sets::Find;
use crate::text::{Error, Lines, Row, Rows, Separator, excerpt};

/// One row: a gene and a term.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Annotation<'a> {
    /// The gene's species, where given.
    pub taxid: Option<u32>,
    /// The gene's identifier in the annotating database: an Entrez gene in gene2go.
    pub id: &'a str,
    /// Its symbol; empty in gene2go.
    pub symbol: &'a str,
    /// Its other names, separated by `|`.
    pub synonyms: &'a str,
    /// The term.
    pub term: &'a str,
    /// The term's name, if a file of gene sets gives one.
    pub term_name: &'a str,
    /// The evidence code.
    pub evidence: &'a str,
    /// Whether the row says that the gene does not have the term.
    pub negated: bool,
}

/// Where a format keeps each field.
struct Layout {
    name: &'static str,
    taxid: usize,
    id: usize,
    names: Option<(usize, usize)>,
    qualifier: usize,
    term: usize,
    evidence: usize,
}

const GAF: Layout =
    Layout { name: "GAF", taxid: 12, id: 1, names: Some((2, 10)), qualifier: 3, term: 4, evidence: 6 };
const GENE2GO: Layout =
    Layout { name: "gene2go", taxid: 0, id: 1, names: None, qualifier: 4, term: 2, evidence: 3 };
/// Rows that may stand above the first annotation, comments aside: a title and a header.
const MAX_CAPTION_ROWS: usize = 10;
/// The same, including comments.
const MAX_PREAMBLE_ROWS: usize = 500;

/// What a file annotates its genes with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An ontology's terms, of which only the most specific are listed: GAF and gene2go.
    Curated,
    /// Any terms or gene sets, which an ontology may or may not have.
    Plain,
}

/// Calls `visit` with each annotation in `lines`. `find` knows the proteins that it should name.
pub fn read(lines: Lines, find: Find, visit: impl FnMut(&Annotation)) -> Result<Kind, Error> {
    let separator =
        Separator::detect(lines.peek().filter(|line| !line.starts_with(['!', '#'])).take(MAX_CAPTION_ROWS));
    let mut is_curated = lines
        .peek()
        .any(|line| ["!gaf-version", "!gpa", "#tax_id"].iter().any(|start| line.starts_with(start)));
    let rows = Rows::new(lines, separator);
    let (mut head, mut row_count) = (rows.preview(MAX_PREAMBLE_ROWS), 0);
    while let Ok(Some(row)) = head.next_row()
        && row_count < MAX_CAPTION_ROWS
    {
        if !row.get(0).starts_with(['!', '#']) {
            row_count += 1;
            // A plain table may have a term and a word in the same columns, but no reference and aspect.
            is_curated |= row.get(GAF.taxid).starts_with("taxon:")
                || (GAF.fits(&row)
                    && row.get(GAF.term + 1).contains([':', '_'])
                    && row.get(GAF.evidence + 2).len() == 1)
                || (GENE2GO.fits(&row) && row.get(GENE2GO.id).parse::<u64>().is_ok());
        }
    }
    if is_curated {
        parse_curated(rows.into_lines(), visit).map(|()| Kind::Curated)
    } else {
        tables::read(rows.into_lines(), find, visit).map(|()| Kind::Plain)
    }
}

fn is_negation(qualifier: &str) -> bool {
    qualifier.split(['|', ' ']).any(|word| word.eq_ignore_ascii_case("NOT"))
}

/// The file is streamed, since gene2go holds all species.
fn parse_curated(lines: Lines, mut visit: impl FnMut(&Annotation)) -> Result<(), Error> {
    let mut rows = Rows::detect(lines)?;
    if rows.separator() == Separator::Spaces {
        return Err(rows.error("is separated by spaces, which hides empty columns; expected GAF or gene2go"));
    }
    rows.only_first(GAF.taxid + 1);
    let (mut layout, mut caption_count, mut first_error) = (None, 0, None);
    while let Some(row) = rows.next_row()? {
        if row.get(0).starts_with(['!', '#']) {
            continue;
        }
        layout = layout.or_else(|| [&GAF, &GENE2GO].into_iter().find(|layout| layout.fits(&row)));
        match layout {
            Some(layout) => visit(&layout.annotation(&row)?),
            None if caption_count == MAX_CAPTION_ROWS => break,
            None => {
                caption_count += 1;
                first_error.get_or_insert_with(|| {
                    let found = excerpt(row.line.text);
                    row.error(format!(
                        "expected GAF (a term in column 5) or gene2go (in column 3), found {found}"
                    ))
                });
            }
        }
    }
    layout.map(|_| ()).ok_or_else(|| first_error.unwrap_or_else(|| rows.error("holds no annotations")))
}

impl Layout {
    fn fits(&self, row: &Row) -> bool {
        let is_term = row.get(self.term).split_once(':').is_some_and(|(prefix, local)| {
            prefix.bytes().all(|byte| byte.is_ascii_alphabetic()) && !local.is_empty() && !local.contains(' ')
        });
        // GPAD has a reference where GAF has its term, and an ECO identifier for an evidence code.
        let evidence = row.get(self.evidence);
        let is_code = evidence.starts_with(char::is_alphabetic) && !evidence.contains([':', ' ']);
        is_term && is_code && (self.names.is_some() || self.taxid(row).is_some())
    }

    /// Of `taxon:9606|taxon:11676`, the first is the gene's.
    fn taxid(&self, row: &Row) -> Option<u32> {
        row.get(self.taxid).split('|').next()?.rsplit(':').next()?.parse().ok()
    }

    fn annotation<'a>(&self, row: &Row<'a>) -> Result<Annotation<'a>, Error> {
        if !self.fits(row) {
            let (name, found) = (self.name, excerpt(row.line.text));
            let (term, evidence) = (self.term + 1, self.evidence + 1);
            let expected = format!("a term in column {term} and an evidence code in column {evidence}");
            return Err(row.error(format!("a {name} row has {expected}; found {found}")));
        }
        let (symbol, synonyms) =
            self.names.map_or(("", ""), |(symbol, others)| (row.get(symbol), row.get(others)));
        Ok(Annotation {
            taxid: self.taxid(row),
            id: row.get(self.id),
            symbol,
            synonyms,
            term: row.get(self.term),
            term_name: "",
            evidence: row.get(self.evidence),
            negated: is_negation(row.get(self.qualifier)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str) -> Result<Vec<String>, Error> {
        let mut rows = Vec::new();
        read(Lines::from_text("go", text), &|_| None, |a| {
            let taxid = a.taxid.unwrap_or(0);
            rows.push(format!(
                "{taxid} {} {} {} {} {} {}",
                a.id, a.symbol, a.synonyms, a.term, a.evidence, a.negated
            ));
        })?;
        Ok(rows)
    }

    #[test]
    fn both_formats_give_negation_and_species() {
        let gaf = "!gaf-version: 2.2\nDB\tP1\tAB1\tNOT|enables\tGO:1\tREF:1\tIDA\t\tF\t\tY1|Y2\tprotein\ttaxon:7|taxon:8\t2020\n";
        assert_eq!(rows(gaf).unwrap(), ["7 P1 AB1 Y1|Y2 GO:1 IDA true"]);
        let gene2go = "#tax_id\tGeneID\tGO_ID\n7\t12\tGO:1\tIEA\tNOT enables\tx\n8\t13\tGO:2\tIDA\t-\tx\n";
        assert_eq!(rows(gene2go).unwrap(), ["7 12   GO:1 IEA true", "8 13   GO:2 IDA false"]);
    }

    #[test]
    fn other_tables_and_cut_rows_are_refused_with_their_line() {
        assert_eq!(rows("!gpa-version: 1.1\nDB\tP1\tenables\tGO:1\n").unwrap_err().line, Some(2));
        assert_eq!(rows("7\t12\tGO:1\tIEA\t-\n7\t13\n").unwrap_err().line, Some(2));
    }
}
