//! Tables that say which identifiers name one protein.

use asmodel_graph::spelling;

pub use crate::records::{Mapping, Record};

use crate::Identifier;
use crate::identifier::{is_integer, is_missing};
use crate::interner::Interner;
use crate::records::list;
use crate::schema::{MAX_HEADER_ROW, Sample, catalog};
use crate::text::{Error, Lines, Row, Rows, Separator, excerpt, normalize_header};

/// Rows looked at to tell the layout.
const SAMPLE_ROWS: usize = 200;

/// Types in UniProt's `idmapping.dat` that name a protein, besides those that are an [`Identifier`]. The rest
/// name clusters, structures or papers, which many proteins share.
const UNIPROT_TYPES: [&str; 9] =
    ["UniProtKB-ID", "STRING", "SGD", "HGNC", "MGI", "FlyBase", "WormBase", "PomBase", "DIP"];

/// Parts of the titles of columns that hold no identifiers.
const NOT_NAMES: [&str; 17] = [
    "description",
    "annotation",
    "size",
    "length",
    "organism",
    "species",
    "tax",
    "reviewed",
    "status",
    "type",
    "proteinname",
    "chromosome",
    "location",
    "source",
    "date",
    "fullname",
    "approvedname",
];

enum Column {
    Official(Option<Identifier>),
    Synonyms,
    /// UniProt's "Gene Names": the symbol, then synonyms and systematic names, divided by spaces.
    GeneNames,
    Reviewed,
    Taxid,
    Ignored,
}

enum Layout {
    UniprotDat,
    UniprotSelected,
    StringAliases,
    Hprd,
    SequenceIds,
    Gaf,
    /// The column that identifies a record, and what each column holds.
    Table(usize, Vec<Column>),
}

/// Reads a mapping file to its end.
pub fn read(lines: Lines) -> Result<Mapping, Error> {
    if lines.peek().find(|line| !line.trim().is_empty()).is_some_and(|line| line.starts_with('>')) {
        return Ok(crate::fasta::read(lines)?.0.names);
    }
    let is_numbered = lines.peek().next().is_some_and(catalog::is_sequence_id);
    let mut rows = if is_numbered { Rows::new(lines, Separator::Spaces) } else { Rows::detect(lines)? };
    let (skipped, format, layout) = layout(&rows.peek(SAMPLE_ROWS));
    catalog::require_table(&Sample::peek(&rows), "a table of identifiers")?;
    for _ in 0..skipped {
        rows.next_row()?;
    }
    let (mut keys, mut records) = (Interner::default(), Vec::<Record>::new());
    while let Some(row) = rows.next_row()? {
        let key_column = match layout {
            Layout::Table(key, _) => key,
            Layout::Gaf => 1,
            _ => 0,
        };
        let Some(key) = [row.get(key_column), row.line.text].into_iter().find(|key| !is_missing(key)) else {
            continue;
        };
        if row.get(0).starts_with(['#', '!']) {
            continue;
        }
        // A row without its key stands alone, under a key that no other row has.
        let key = if key == row.get(key_column) {
            spelling::parent(key).into()
        } else {
            format!("\u{a0}{}", records.len())
        };
        let number = keys.number(&key, &row)? as usize;
        if number == records.len() {
            records.push(Record::default());
        }
        fill(&mut records[number], &layout, &row);
    }
    for record in &mut records {
        // The order stays, since the first name of a kind is the primary one.
        let mut seen = foldhash::HashSet::default();
        record.official.retain(|name| seen.insert(name.clone()));
    }
    if !records.iter().any(|record| record.official.len() + record.synonyms.len() > 1) {
        let first = records.iter().find_map(|record| record.official.first()).map_or("", |(_, name)| name);
        return Err(
            rows.error(format!("gives no second name for {} or any other identifier", excerpt(first)))
        );
    }
    Ok(Mapping { format, records })
}

/// How many rows precede the data, the format's name, and its layout.
fn layout(sample: &[Vec<String>]) -> (usize, &'static str, Layout) {
    let first = sample.iter().position(|row| row.len() > 1).unwrap_or(0);
    let Some(row) = sample.get(first) else { return (0, "table", Layout::Table(0, Vec::new())) };
    if let Some(first) = sample.iter().position(|row| catalog::is_gaf(row)) {
        return (first, "GAF", Layout::Gaf);
    } else if sample.iter().any(|row| catalog::is_uniprot_dat(row)) {
        return (first, "UniProt idmapping.dat", Layout::UniprotDat);
    } else if catalog::is_uniprot_selected(row) {
        return (first, "UniProt idmapping_selected.tab", Layout::UniprotSelected);
    } else if catalog::is_hprd_mapping(row) {
        return (first, "HPRD identifier mapping", Layout::Hprd);
    } else if catalog::is_sequence_id(&row[0]) {
        return (first, "OrthoFinder sequence numbers", Layout::SequenceIds);
    }
    let is_title = |title: &String| {
        let plain = ["from", "to", "entry", "stringproteinid", "id", "name", "alias", "gene", "protein"];
        (Identifier::of_title(title).is_some() && !title.contains(|c: char| c.is_ascii_digit() || c == ':'))
            || plain.contains(&&*normalize_header(title))
    };
    let is_header = |row: &Vec<String>| row.len() > 1 && row.iter().any(is_title);
    let Some(at) = sample.iter().take(MAX_HEADER_ROW.min(first + 2)).position(is_header) else {
        let width = sample.iter().map(Vec::len).max().unwrap_or(0);
        let numbers = |at: usize| sample.iter().filter_map(|row| row.get(at)).all(|cell| is_integer(cell));
        let column = |at: usize| Column::Official(numbers(at).then_some(Identifier::Entrez));
        return (first, "table of identifiers", Layout::Table(0, (0..width).map(column).collect()));
    };
    let keys: Vec<_> = sample[at].iter().map(|title| normalize_header(title)).collect();
    if keys == ["stringproteinid", "alias", "source"] {
        return (at + 1, "STRING aliases", Layout::StringAliases);
    }
    let columns: Vec<_> = keys.iter().map(|key| column(key)).collect();
    let entry = keys.iter().position(|key| key == "entry");
    let key = entry.or_else(|| columns.iter().position(|column| matches!(column, Column::Official(_))));
    let format = match (entry, &*keys[0]) {
        (Some(_), _) => "UniProt table",
        (_, "stringproteinid") => "STRING protein info",
        _ => "table of identifiers",
    };
    (at + 1, format, Layout::Table(key.unwrap_or(0), columns))
}

fn column(key: &str) -> Column {
    match key {
        "entry" => Column::Official(Some(Identifier::Uniprot)),
        "genenames" => Column::GeneNames,
        "reviewed" => Column::Reviewed,
        "taxid" | "taxon" | "organismid" => Column::Taxid,
        // What was asked of UniProt's tool may be a number of any database.
        "from" | "to" => Column::Official(Some(Identifier::Entrez)),
        _ if ["synonym", "aliases", "aliassymbol", "prev"].iter().any(|word| key.contains(word)) => {
            Column::Synonyms
        }
        _ if NOT_NAMES.iter().any(|word| key.contains(word)) => Column::Ignored,
        _ => Column::Official(Identifier::of_title(key)),
    }
}

fn fill(record: &mut Record, layout: &Layout, row: &Row) {
    use Identifier::{Ensembl, Entrez, Refseq, Symbol, Uniprot};
    let first = row.get(0);
    match layout {
        Layout::UniprotDat => {
            let (kind, name) = (row.get(1), row.get(2));
            record.add(Some(Uniprot), spelling::parent(first));
            match (kind, Identifier::of_title(kind)) {
                ("UniProtKB-ID", _) => record.add_entry_name(first, name),
                ("NCBI_TaxID", _) => record.taxid = name.parse().ok(),
                ("Gene_Synonym", _) => record.add_synonym(name),
                ("RefSeq_NT" | "Ensembl_TRS" | "EnsemblGenome_TRS" | "BioGRID-ORCS", _) => {}
                (_, None) if !UNIPROT_TYPES.contains(&kind) => {}
                (_, kind) => record.add(kind, name),
            }
        }
        Layout::UniprotSelected => {
            record.add(Some(Uniprot), first);
            record.add_entry_name(first, row.get(1));
            record.taxid = row.get(12).parse().ok();
            for (column, kind) in [(2, Entrez), (3, Refseq), (18, Ensembl), (20, Ensembl)] {
                record.add_list(Some(kind), row.get(column));
            }
        }
        Layout::StringAliases => {
            let (name, source) = (row.get(1), normalize_header(row.get(2)));
            record.add(None, first);
            // The source decides, since symbols such as H2BC12 are spelled like accessions.
            let is_symbol = ["gnname", "hgncsymbol", "uniprotgn"].iter().any(|end| source.ends_with(end));
            let is_uniprot = source.contains("uniprot")
                && ["ac", "uniprotids", "swissprot"].iter().any(|part| source.contains(part));
            match name {
                _ if name.contains(' ') => {}
                _ if is_symbol => record.add(Some(Symbol), name),
                _ if is_uniprot && spelling::is_accession(name) => {
                    record.add(Some(Uniprot), name);
                    // HGNC gives the reviewed entry, which goes before the others.
                    if source.contains("hgnc") {
                        record.official.rotate_right(1);
                    }
                }
                _ if is_integer(name) && (source.contains("geneid") || source.contains("entrez")) => {
                    record.add(Some(Entrez), name)
                }
                _ if is_integer(name) => {}
                _ if spelling::is_species_specific(name) => record.add(None, name),
                _ => record.synonyms.push(name.into()),
            }
        }
        Layout::Hprd => {
            for (column, kind) in [(1, Symbol), (3, Refseq), (4, Entrez), (6, Uniprot)] {
                record.add_list(Some(kind), row.get(column));
            }
        }
        // Every annotation of a gene repeats its names.
        Layout::Gaf if !record.official.is_empty() => {}
        Layout::Gaf => {
            let id = row.get(1);
            record.add(spelling::is_accession(id).then_some(Uniprot), id);
            record.add(Some(Symbol), row.get(2));
            row.get(10).split('|').for_each(|name| record.add_synonym(name));
            record.taxid = row.get(12).split([':', '|']).nth(1).and_then(|taxid| taxid.parse().ok());
        }
        Layout::SequenceIds => {
            record.add(None, first.trim_end_matches(':'));
            record.add(None, row.get(1));
        }
        Layout::Table(_, columns) => {
            for (column, cell) in columns.iter().zip(row.iter()) {
                match *column {
                    Column::Official(Some(Entrez)) if !list(cell).all(is_integer) => {
                        record.add_list(None, cell)
                    }
                    Column::Official(kind) => record.add_list(kind, cell),
                    Column::Synonyms => list(cell).for_each(|name| record.add_synonym(name)),
                    Column::GeneNames => {
                        let mut names = cell.split([' ', ';']).peekable();
                        if let Some(symbol) = names.next_if(|name| !spelling::is_yeast_orf(name)) {
                            record.add(Some(Symbol), symbol);
                        }
                        names.for_each(|name| record.add_synonym(name));
                    }
                    Column::Reviewed => record.reviewed = cell.eq_ignore_ascii_case("reviewed"),
                    Column::Taxid => record.taxid = cell.parse().ok(),
                    Column::Ignored => {}
                }
            }
        }
    }
}
