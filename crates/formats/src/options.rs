//! The options for reading a network.
//!
//! This is their only definition. The command's flags and Python's keywords are derived from [`Options`].

use std::collections::BTreeMap;
use std::str::FromStr;

use asmodel_options::{Fraction, NonNegative};
use clap::builder::BoolishValueParser;
use strum::{Display, IntoStaticStr};

use crate::Identifier;

/// The `--help` heading of the options that filter rows.
pub const FILTER_HEADING: &str = "Choosing interactions";
/// The `--help` heading of the options that describe a file.
pub const LAYOUT_HEADING: &str = "Reading files";

/// How to read a network. The default keeps physical protein interactions within one species.
// Each option has its own heading, so that none carries over to a command's later options.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(about = None, long_about = None)]
#[group(skip)]
pub struct Options {
    /// NCBI taxid of a species to extract, or `all`; repeatable. As many as there are files go to the files in turn
    #[arg(long = "taxid", value_name = "N", value_delimiter = ',', value_parser = parse_taxid, help_heading = FILTER_HEADING)]
    pub taxids: Vec<u32>,
    /// Keep only this assay or interaction type, as in Two-hybrid; repeatable [default: all physical ones]
    #[arg(long = "assay", value_name = "NAME", help_heading = FILTER_HEADING)]
    pub assays: Vec<String>,
    /// Drop this assay or interaction type; repeatable
    #[arg(long = "exclude-assay", value_name = "NAME", help_heading = FILTER_HEADING)]
    pub excluded_assays: Vec<String>,
    /// Keep only BioGRID evidence of this throughput
    #[arg(long, value_name = "low|high", ignore_case = true, hide_possible_values = true)]
    #[arg(help_heading = FILTER_HEADING)]
    pub throughput: Option<Throughput>,
    /// Keep only pairs that this many publications report
    #[arg(long, value_name = "N", help_heading = FILTER_HEADING)]
    pub min_publications: Option<u32>,
    /// Keep only rows with at least this score; for STRING, 700 and 0.7 are the same
    #[arg(id = "min_row_score", long = "min-score", value_name = "SCORE", help_heading = FILTER_HEADING)]
    pub min_score: Option<NonNegative>,
    /// Keep only rows with at most this false discovery rate [default: 0.05 for pull-downs]
    #[arg(long, value_name = "RATE", help_heading = FILTER_HEADING)]
    pub max_bfdr: Option<Fraction>,
    /// Keep only pull-downs whose bait label or condition has this word. As many as there are files go to the files in turn
    #[arg(long = "condition", value_name = "WORD", value_delimiter = ',', help_heading = FILTER_HEADING)]
    pub conditions: Vec<String>,
    /// Drop pairs that were inferred from a purified complex, in MITAB or between preys
    #[arg(long, help_heading = FILTER_HEADING)]
    pub no_expanded: bool,
    /// Give every interaction the weight 1, whatever its score or its number of publications
    #[arg(long, help_heading = FILTER_HEADING)]
    pub unweighted: bool,
    /// The name to show: symbol, systematic, uniprot, entrez, biogrid, refseq or ensembl
    #[arg(long = "id", value_name = "KIND", ignore_case = true, hide_possible_values = true)]
    #[arg(help_heading = LAYOUT_HEADING)]
    pub identifier: Option<Identifier>,
    /// Keep UniProt isoforms and chains apart from their parent protein
    #[arg(long, help_heading = LAYOUT_HEADING)]
    pub keep_isoforms: bool,
    /// An edge list's two proteins and any weight, by number or name, as in 1,2,5
    #[arg(long, value_name = "A,B[,WEIGHT]", help_heading = LAYOUT_HEADING)]
    pub columns: Option<Columns>,
    /// Whether an edge list begins with a header [default: by its content]
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    #[arg(help_heading = LAYOUT_HEADING)]
    pub header: Option<bool>,
    /// The networks' format [default: by their content]
    #[arg(long = "network-format", value_name = "FORMAT", ignore_case = true, help_heading = LAYOUT_HEADING)]
    pub format: Option<Format>,
    /// The names in the mapping files, in upper case. A bait's label may be reduced to one of them.
    #[arg(skip)]
    pub known_genes: std::sync::Arc<foldhash::HashSet<String>>,
}

impl Options {
    /// The filters and choices that were requested, as a [`Provenance`] records those applied.
    ///
    /// [`Provenance`]: asmodel_graph::Provenance
    pub fn requested(&self) -> BTreeMap<Setting, String> {
        let join = |items: &[String]| (!items.is_empty()).then(|| items.join(", "));
        [
            (Setting::Assay, join(&self.assays)),
            (Setting::ExcludeAssay, join(&self.excluded_assays)),
            (Setting::Throughput, self.throughput.map(|throughput| throughput.to_string())),
            (Setting::MinPublications, self.min_publications.map(|count| count.to_string())),
            (Setting::MinScore, self.min_score.map(|score| score.get().to_string())),
            (Setting::MaxBfdr, self.max_bfdr.map(|rate| rate.get().to_string())),
            (Setting::Condition, join(&self.conditions)),
            (Setting::NoExpanded, self.no_expanded.then(|| "yes".into())),
            (Setting::Id, self.identifier.map(|kind| kind.to_string())),
            (Setting::Columns, self.columns.as_ref().map(|columns| columns.0.join(","))),
        ]
        .into_iter()
        .filter_map(|(setting, value)| Some((setting, value?)))
        .collect()
    }
}

/// The root of NCBI's taxonomy. Among [`Options::taxids`] it selects every species.
pub const ALL_TAXA: u32 = 1;

fn parse_taxid(text: &str) -> Result<u32, &'static str> {
    if text.eq_ignore_ascii_case("all") {
        Ok(ALL_TAXA)
    } else {
        text.parse().map_err(|_| "expected an NCBI taxid or `all`")
    }
}

/// An option that a diagnostic or a record of filters refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[expect(missing_docs, reason = "each stands for the option of the same name")]
pub enum Setting {
    Assay,
    Columns,
    Condition,
    ExcludeAssay,
    Fasta,
    Header,
    Id,
    IdMap,
    KeepIsoforms,
    MaxBfdr,
    MinPublications,
    MinScore,
    Network,
    NetworkFormat,
    NoExpanded,
    Ontology,
    Proteome,
    Similarity,
    SimilarityColumns,
    Species,
    Taxid,
    Throughput,
    Unweighted,
}

impl Setting {
    /// The option's long name, such as `min-score`. Runs and packed files record filters under it.
    pub fn key(self) -> &'static str {
        self.into()
    }
}

/// A family of network formats that one parser handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[expect(missing_docs, reason = "the manual describes each, and clap would print doc comments in `--help`")]
pub enum Format {
    Edges,
    Biogrid,
    Mitab,
    PullDowns,
    Matrix,
    Networkx,
    Sif,
    Leda,
}

/// The scale of an experiment, as BioGRID labels it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, clap::ValueEnum)]
#[strum(serialize_all = "lowercase")]
pub enum Throughput {
    /// Small, directed experiments.
    Low,
    /// Screens.
    High,
}

/// Two or three columns, each by its number from 1 or by its name: `1,2` or `bait,prey,score`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns(pub(crate) Vec<String>);

impl FromStr for Columns {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let columns: Vec<_> = text.split(',').map(|column| column.trim().to_owned()).collect();
        let distinct = (1..columns.len()).all(|index| !columns[..index].contains(&columns[index]));
        if matches!(columns.len(), 2 | 3) && distinct && columns.iter().all(|c| !c.is_empty() && c != "0") {
            Ok(Self(columns))
        } else {
            Err("expected two or three different columns, by number from 1 or by name, as in 1,2,5".into())
        }
    }
}

impl Columns {
    /// The columns' indices from 0, with names looked up in `header`.
    pub(crate) fn positions(&self, header: &[String]) -> Option<Vec<usize>> {
        let position = |column: &String| match column.parse::<usize>() {
            Ok(number) => number.checked_sub(1),
            Err(_) => {
                header.iter().position(|name| name.trim_start_matches('#').eq_ignore_ascii_case(column))
            }
        };
        self.0.iter().map(position).collect()
    }
}
