//! The known formats, each with the signature that identifies it.

use asmodel_graph::spelling::is_accession;
use foldhash::HashSet;

use super::sample::{MAX_HEADER_ROW, Record, Sample};
use super::vocabulary::{find_protein_pairs, matches_any};
use crate::identifier::is_integer;
use crate::options::Format::{self, Biogrid, Edges, Leda, Matrix, Mitab, Networkx, Sif};
use crate::text::{is_number, normalize_header};
use crate::{Hint, Setting};
use Kind::{IdMap, Network, NotATable, Other, Similarity};
use Signature::{Content, FirstLine, FirstRow, Header};

/// What a format is read as.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Network(Format),
    Similarity,
    IdMap,
    Other,
    NotATable,
}

impl Kind {
    /// The option that takes files of this kind.
    pub fn hint(self) -> Option<Hint> {
        match self {
            Similarity => Some(Hint::new("give it with {}", Setting::Similarity)),
            IdMap => Some(Hint::new("give it with {}", Setting::IdMap)),
            _ => None,
        }
    }
}

enum Signature {
    /// The first line starts with one of these `|`-separated prefixes.
    FirstLine(&'static str),
    /// A header has a name for each space-separated pattern, and none for a pattern that starts with `!`.
    Header(&'static str),
    /// A predicate on the first row that has several fields.
    FirstRow(fn(&[String]) -> bool),
    Content(fn(&Sample) -> bool),
}

pub(crate) struct KnownFormat {
    pub kind: Kind,
    pub name: &'static str,
    signatures: &'static [Signature],
}

const fn declare(kind: Kind, name: &'static str, signatures: &'static [Signature]) -> KnownFormat {
    KnownFormat { kind, name, signatures }
}

pub(crate) const STRING: &str = "STRING";
pub(crate) const HPRD: &str = "HPRD";

/// The first format that matches decides.
#[rustfmt::skip]
const FORMATS: &[KnownFormat] = &[
    declare(Network(Leda), "LEDA", &[Content(|sample| sample.lines.iter().any(|line| line == "LEDA.GRAPH"))]),
    declare(NotATable, "a Git LFS pointer (fetch the file with `git lfs pull`)", &[FirstLine("version https://git-lfs")]),
    declare(NotATable, "a git-annex pointer", &[FirstLine("/annex/objects/")]),
    declare(NotATable, "a Matrix Market matrix", &[FirstLine("%%MatrixMarket")]),
    declare(NotATable, "a FASTA file", &[FirstLine(">")]),
    declare(NotATable, "an OBO ontology", &[FirstLine("format-version:")]),
    declare(NotATable, "an XML file", &[FirstLine("<?xml|<graphml|<gexf")]),
    declare(NotATable, "a JSON file", &[FirstLine("{\"|{ \"|[{\""), Content(|sample| sample.lines.first().is_some_and(|line| line == "{" || line == "["))]),
    declare(NotATable, "a Pajek file", &[FirstLine("*Vertices|*vertices|*Network")]),
    declare(NotATable, "a GML or DOT file", &[FirstLine("graph [|graph {|digraph |strict graph")]),
    declare(NotATable, "a server's error message", &[FirstLine("404: Not Found|404 Not Found|403 Forbidden")]),
    declare(Other, "a GO annotation file (GAF)", &[FirstLine("!gaf-version"), FirstRow(is_gaf)]),
    declare(Other, "a BioGRID chemical interaction file", &[Header("biogridchemicalinteractionid")]),
    declare(Other, "a BioGRID gene index", &[Header("biogridid interactioncount")]),
    declare(Other, "a BioGRID modification file", &[Header("ptmid biogridid")]),
    declare(Other, "BioGRID's retired TAB 1 format (download TAB 3.0)", &[Header("interactora aliasesfora")]),
    declare(Network(Biogrid), "BioGRID", &[Header("experimentalsystemtype|biogridinteractionid"), FirstRow(is_biogrid)]),
    // Before MITAB, since its fields also carry `psi-mi:` terms.
    declare(Other, "a Complex Portal table of complexes", &[Header("complexac")]),
    declare(Network(Mitab), "PSI-MITAB", &[Header("tax*a|ncbitax*a alt*a alias*a *detectionmethod*|method"), Content(has_mitab_fields)]),
    declare(Network(Edges), "edge list", &[Header("bait* prey*")]),
    declare(Network(Edges), STRING, &[Header("combinedscore protein1|node1"), Header("score nscore escore")]),
    declare(Network(Edges), "BioPlex", &[Header("pint|pinteraction pni|pnoint*")]),
    declare(Network(Edges), "edge list", &[Header("name|sharedname interaction|sharedinteraction")]),
    declare(Network(Edges), HPRD, &[FirstRow(is_hprd)]),
    declare(Network(Networkx), "networkx", &[Content(is_networkx)]),
    declare(Network(Matrix), "adjacency matrix", &[Content(super::matrix::is_matrix)]),
    declare(Network(Sif), "SIF", &[Header("participanta interactiontype participantb")]),
    declare(Other, "a CORUM table of complexes", &[Header("complexid complexname")]),
    declare(Other, "a CYC2008 table of complexes", &[Header("orf complex")]),
    declare(Other, "HPRD's table of complexes", &[FirstRow(|row| row.len() > 3 && row[0].starts_with("COM_") && row[3].starts_with("NP_"))]),
    declare(Other, "NCBI's gene2go table", &[Header("taxid goid"), FirstRow(|row| row.len() > 2 && is_integer(&row[0]) && row[2].starts_with("GO:"))]),
    declare(Other, "a table of GO annotations", &[Header("go type swissprot")]),
    declare(Other, "a Cytoscape node table", &[Header("suid name|sharedname !source*")]),
    declare(Other, "a table of protein or peptide intensities (an elution matrix, for instance)", &[
        Header("proteingroup|majorityproteinids proteinids|genes"),
        Header("protein|proteinid|proteinname peptide*|precursor*|fraction*|filename *intensity|*abundance|*quantity"),
    ]),
    declare(IdMap, "a STRING table of protein names", &[Header("stringproteinid")]),
    declare(IdMap, "a UniProt identifier mapping", &[Header("from entry"), FirstRow(is_uniprot_selected), FirstRow(is_uniprot_dat)]),
    declare(IdMap, "a table of identifiers", &[Header("symbol entrez")]),
    declare(IdMap, "HPRD's identifier mapping", &[FirstRow(is_hprd_mapping)]),
    declare(IdMap, "OrthoFinder's SequenceIDs.txt", &[FirstRow(|row| is_sequence_id(&row[0]))]),
    declare(Similarity, "an OrthoFinder table", &[Header("orthogroup"), Header("hog og"), FirstRow(|row| is_orthogroup(&row[0]))]),
    declare(Similarity, "a table of sequence-search hits", &[Header("qseqid sseqid"), Header("evalue bitscore|bits"), Content(has_search_hits)]),
    declare(Network(Sif), "SIF", &[Content(is_sif)]),
    declare(Other, "a list of clusters or gene sets, one a line", &[Content(is_cluster_list)]),
];

/// The known format of `sample`.
pub(crate) fn identify(sample: &Sample) -> Option<&'static KnownFormat> {
    // Every signature is tested against these, so rows of numbers and tagged values such as `taxid:9606` are left out.
    let is_name = |field: &&String| !is_number(field) && !field.contains([':', '|']);
    let normalize =
        |row: &Record| Vec::from_iter(row.fields.iter().filter(is_name).map(|name| normalize_header(name)));
    let headers =
        sample.list_header_candidates().filter(|(_, row)| !is_number(row.get(0)) && !is_number(row.get(1)));
    let headers: Vec<_> = headers.map(|(_, row)| normalize(row)).collect();
    let first_row = sample.list_data(None).find(|record| record.fields.len() > 1);
    let is_match = |signature: &Signature| match *signature {
        FirstLine(prefixes) => starts_with_any(sample, prefixes),
        Header(patterns) => headers.iter().any(|keys| {
            let has = |pattern: &str| keys.iter().any(|key| matches_any(pattern, key));
            patterns
                .split(' ')
                .all(|pattern| pattern.strip_prefix('!').map_or_else(|| has(pattern), |p| !has(p)))
        }),
        FirstRow(predicate) => first_row.is_some_and(|record| predicate(&record.fields)),
        Content(predicate) => predicate(sample),
    };
    FORMATS.iter().find(|format| format.signatures.iter().any(is_match))
}

/// Fails if `sample` is of a known format that is no table. `expected` describes the table for the message.
pub(crate) fn require_table(sample: &Sample, expected: &str) -> Result<(), crate::text::Error> {
    match identify(sample).filter(|known| known.kind == NotATable) {
        Some(known) => Err(sample.error(format!("is {}, not {expected}", known.name))),
        None => Ok(()),
    }
}

fn starts_with_any(sample: &Sample, prefixes: &str) -> bool {
    sample.lines.first().is_some_and(|line| prefixes.split('|').any(|prefix| line.starts_with(prefix)))
}

fn is_biogrid(row: &[String]) -> bool {
    row.len() >= 24 && matches!(&*row[12], "physical" | "genetic")
}

fn is_hprd(row: &[String]) -> bool {
    row.len() == 8 && is_integer(&row[1]) && is_integer(&row[4]) && row[6].starts_with(['i', 'y'])
}

fn has_mitab_fields(sample: &Sample) -> bool {
    let is_tagged = |field: &String| field.starts_with("taxid:") || field.starts_with("psi-mi:");
    sample.records.iter().any(|record| record.fields.len() > 9 && record.fields.iter().any(is_tagged))
}

fn is_networkx(sample: &Sample) -> bool {
    let first = sample.lines.iter().find(|line| !line.starts_with('#'));
    super::positional::is_adjacency_list(sample) || first.is_some_and(|line| split_attributes(line).is_some())
}

/// The ends and the attributes in networkx's `a b {'weight': 0.5}`.
pub(crate) fn split_attributes(line: &str) -> Option<(&str, &str)> {
    line.trim_end()
        .strip_suffix('}')?
        .split_once('{')
        .filter(|(ends, _)| ends.ends_with([' ', '\t', ',', ';']))
}

/// STRING's full links have the same field types as hits, but a header of twelve or more words.
fn has_search_hits(sample: &Sample) -> bool {
    let is_header = |row: &Record| row.fields.len() >= 12 && !row.fields.iter().any(|field| is_number(field));
    sample.lines.iter().any(|line| line.starts_with("# Fields: "))
        || sample
            .list_data(None)
            .take(MAX_HEADER_ROW)
            .take_while(|row| !is_header(row))
            .any(|row| is_search_hit(&row.fields))
}

/// Whether `row` starts with the twelve columns that BLAST, DIAMOND and MMseqs2 write by default.
pub(crate) fn is_search_hit(row: &[String]) -> bool {
    // pandas writes `120.0` once a column has passed through floating point.
    let is_whole = |field: &String| is_integer(field.strip_suffix(".0").unwrap_or(field));
    row.len() >= 12
        && row[3..10].iter().all(is_whole)
        && [2, 10, 11].iter().all(|&index| is_number(&row[index]))
}

pub(crate) fn is_gaf(row: &[String]) -> bool {
    row.len() > 12 && row[4].starts_with("GO:") && row[12].contains("taxon:")
}

pub(crate) fn is_hprd_mapping(row: &[String]) -> bool {
    row.len() == 8 && is_integer(&row[0]) && row[2].contains("M_") && row[3].contains("P_")
}

pub(crate) fn is_uniprot_selected(row: &[String]) -> bool {
    row.len() > 12 && is_accession(&row[0]) && row[1].contains('_') && is_integer(&row[12])
}

pub(crate) fn is_uniprot_dat(row: &[String]) -> bool {
    row.len() == 3 && row[1] == "UniProtKB-ID"
}

/// Whether `line` starts like those of OrthoFinder's `SequenceIDs.txt`: `0_17:`.
pub(crate) fn is_sequence_id(line: &str) -> bool {
    let number = line.split_once(':').and_then(|(number, _)| number.split_once('_'));
    number.is_some_and(|(species, sequence)| is_integer(species) && is_integer(sequence))
}

/// Whether `field` starts with the name of an OrthoFinder group, such as `OG0000012`.
pub(crate) fn is_orthogroup(field: &str) -> bool {
    field.strip_prefix("OG").and_then(|rest| rest.get(..7)).is_some_and(is_integer)
}

/// In SIF the second field is the type of interaction, so it repeats and is never an endpoint.
fn is_sif(sample: &Sample) -> bool {
    /// The types that Cytoscape's manual lists.
    const STANDARD_TYPES: &str = "pp pd pr rc cr gl pm mp interacts* in-complex-with";
    /// Other types must each be in this many rows on average, or they could be hub proteins.
    const MIN_ROWS_PER_TYPE: usize = 3;
    let is_named_sif = sample.has_extension("sif");
    let is_table_header = |(_, row): (usize, &Record)| {
        !find_protein_pairs(&row.fields).is_empty() && (!is_named_sif || row.fields.len() > 3)
    };
    let rows: Vec<_> = sample.list_data(None).map(|row| &row.fields).filter(|row| row.len() > 2).collect();
    let types: HashSet<_> = rows.iter().map(|row| &row[1]).collect();
    let targets: HashSet<_> = rows.iter().map(|row| &row[2]).collect();
    let endpoints = || rows.iter().flat_map(|row| row.iter().take(1).chain(&row[2..]));
    let is_weighted = !endpoints().all(|name| is_integer(name))
        && 2 * rows.iter().filter(|row| row[2..].iter().any(|field| is_number(field))).count() >= rows.len();
    let do_types_repeat = MIN_ROWS_PER_TYPE * types.len() <= rows.len() && targets.len() > types.len();
    // One row of two fields may be a caption.
    (is_named_sif || !rows.is_empty())
        && sample.list_data(None).filter(|row| row.fields.len() == 2).count() < 2
        && !endpoints().any(|name| types.contains(name))
        && !types.iter().any(|name| name.is_empty() || is_number(name))
        && !sample.list_header_candidates().any(is_table_header)
        && !is_weighted
        && (is_named_sif || do_types_repeat || types.iter().all(|name| matches_any(STANDARD_TYPES, name)))
}

/// Rows of names with three or more lengths, as `mcl` writes. Two lengths could be a header and its table.
fn is_cluster_list(sample: &Sample) -> bool {
    const MIN_LENGTHS: usize = 3;
    let rows = || sample.list_data(None).map(|row| &row.fields);
    let lengths: HashSet<_> = rows().map(Vec::len).filter(|&length| length > 1).collect();
    let long_row_count = rows().filter(|row| row.len() > 2).count();
    // A table with optional annotations is ragged too, but has gaps, numbers or repeated values.
    let thirds: HashSet<_> = rows().filter_map(|row| row.get(2)).filter(|field| !is_number(field)).collect();
    lengths.len().min(long_row_count) >= MIN_LENGTHS
        && 2 * thirds.len() > long_row_count
        && !rows().any(|row| row.iter().skip(2).any(String::is_empty))
}
