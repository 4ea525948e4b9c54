//! The schema of a table: its format, its header, and the role of every column.
//!
//! Inference is a pure function of a sample of the rows, and parsers take its result. Known formats and column names
//! are declared as data, in `catalog` and `vocabulary`. A column that could change the result and has no certain role
//! is an error whose hint gives the option for each reading.

pub(crate) mod catalog;
pub(crate) mod endpoints;
mod header;
mod interactions;
pub(crate) mod matrix;
mod positional;
pub(crate) mod proteins;
mod sample;
pub(crate) mod vocabulary;

pub use proteins::Find;
pub(crate) use sample::{MAX_HEADER_ROW, Record, Sample, label_column};

use crate::options::{Format, Options};
use crate::text::{Error, Row, Rows};
use crate::{Diagnostic, Identifier};
use catalog::Kind;

/// One of the two proteins of an interaction. In a pull-down, A is the bait and B the prey.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[expect(missing_docs, reason = "the enum's comment describes both")]
pub enum End {
    A,
    B,
}

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    /// A protein, by a kind of identifier if the column's name states one. The first such column is the key.
    Protein(End, Option<Identifier>),
    /// Further names of a protein.
    Aliases(End),
    /// The NCBI taxid of a protein.
    Taxid(End),
    /// The name of a protein's species.
    Organism(End),
    /// Cytoscape's `SOURCE (TYPE) TARGET`.
    EdgeName,
    /// The type of interaction.
    InteractionType,
    /// The detection method.
    Assay,
    /// The publication that reports the row.
    Publication,
    /// The scale of the experiment.
    Throughput,
    /// The row's identifier in its database.
    RowId,
    /// The interaction's weight.
    Weight,
    /// A false discovery rate. Rows above the cut-off are dropped.
    Fdr,
    /// A p-value or other error rate without a cut-off. A row that is not significant is an error.
    ErrorRate,
    /// The probability that the row is a true interaction.
    Probability,
    /// A spectral count or intensity, where 0 means not detected.
    Count,
    /// The purification that the row is from.
    Purification,
    /// The experimental condition.
    Condition,
    /// The row label of a matrix.
    RowLabel,
    /// Nothing that affects the result.
    Unused,
}

impl std::fmt::Display for Role {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let name: &str = self.into();
        match self {
            Self::Protein(end, _) | Self::Aliases(end) | Self::Taxid(end) | Self::Organism(end) => {
                write!(formatter, "{name}_{end}")
            }
            _ => formatter.write_str(name),
        }
    }
}

/// A column and its role.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Column {
    /// Its name in the header, or else its number from 1.
    pub name: String,
    /// What it holds.
    #[serde(serialize_with = "serialize_role")]
    pub role: Role,
}

fn serialize_role<S: serde::Serializer>(role: &Role, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(role)
}

/// How to parse a table.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Schema {
    /// The name of the format.
    pub format: &'static str,
    /// The number of non-blank rows above the data: comments, captions and the header.
    pub skipped_rows: usize,
    /// The fields of the header.
    #[serde(skip)]
    pub(crate) header: Option<Vec<String>>,
    /// Every column. Empty for a format without fixed columns, and without the entries of a matrix.
    pub columns: Vec<Column>,
    /// The largest number of fields in a valid row, if the format limits it.
    #[serde(skip)]
    pub(crate) max_width: Option<usize>,
    /// The index of a matrix's column of row labels.
    #[serde(skip)]
    pub(crate) label_index: usize,
    /// Whether an option or the column's name declares the weights, so that their distribution is not checked.
    #[serde(skip)]
    pub(crate) is_weight_declared: bool,
    /// The inferences that the user should check.
    #[serde(skip)]
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Schema {
    /// The index of the first column with `role`.
    pub fn find_column(&self, role: Role) -> Option<usize> {
        self.columns.iter().position(|column| column.role == role)
    }

    /// The indices and identifier kinds of the columns that name the protein at `end`.
    pub(crate) fn list_protein_columns(&self, end: End) -> Vec<(usize, Option<Identifier>)> {
        let kind = |(index, column): (usize, &Column)| match column.role {
            Role::Protein(own, kind) if own == end => Some((index, kind)),
            _ => None,
        };
        self.columns.iter().enumerate().filter_map(kind).collect()
    }

    /// Consumes the rows above the data.
    pub(crate) fn skip_preamble(&self, rows: &mut Rows) -> Result<(), Error> {
        (0..self.skipped_rows).try_for_each(|_| rows.next_row().map(drop))
    }

    /// Whether `row` is neither a comment nor a repeat of the header.
    #[inline]
    pub(crate) fn is_data(&self, row: &Row) -> bool {
        let is_repeat = |header: &Vec<String>| header[0] == row.get(0) && row.iter().eq(header);
        !row.is_comment() && !self.header.as_ref().is_some_and(is_repeat)
    }

    /// A schema of the rows of `sample` below the header at `header_index`, with a column for each of `roles`.
    fn new(format: &'static str, sample: &Sample, header_index: Option<usize>, roles: Vec<Role>) -> Self {
        let names = sample.list_column_names(header_index);
        let column = |(index, role)| Column { name: label_column(&names, index), role };
        Self {
            format,
            skipped_rows: header_index.map_or(0, |index| index + 1),
            header: header_index.map(|index| sample.records[index].fields.clone()),
            columns: roles.into_iter().enumerate().map(column).collect(),
            ..Self::default()
        }
    }
}

/// The parser and the schema of the network that `sample` is from.
pub(crate) fn infer_network(sample: &Sample, options: &Options) -> Result<(Format, Schema), Error> {
    // Named columns override a guess, but not a format whose filters they would disable.
    let known = catalog::identify(sample).filter(|known| {
        options.columns.is_none()
            || matches!(
                known.kind,
                Kind::Network(Format::Biogrid | Format::Mitab | Format::Leda | Format::Edges)
            )
    });
    let name = known.filter(|known| known.kind == Kind::Network(Format::Edges)).map(|known| known.name);
    let (format, schema) = match options.format.map(Kind::Network).or(known.map(|known| known.kind)) {
        Some(Kind::Network(format @ Format::Biogrid)) => (format, positional::infer_biogrid(sample)?),
        Some(Kind::Network(format @ Format::Mitab)) => (format, positional::infer_mitab(sample)?),
        Some(Kind::Network(format @ Format::Sif)) => (format, positional::infer_sif(sample, options)),
        Some(Kind::Network(format @ Format::Matrix)) => (format, matrix::infer(sample)?),
        Some(Kind::Network(format @ Format::Leda)) => (format, Schema::new("LEDA", sample, None, vec![])),
        Some(Kind::Network(format @ Format::Networkx)) => (format, positional::infer_networkx(sample)),
        Some(Kind::Network(Format::Edges | Format::PullDowns)) | None => {
            interactions::infer(sample, options, name)?
        }
        Some(kind) => {
            let name = known.map_or("", |known| known.name);
            return Err(sample
                .error(format!("is {name}, not an interaction network"))
                .with_hint(kind.hint()));
        }
    };
    if format == Format::Matrix && options.header.is_some_and(|given| given != schema.header.is_some()) {
        let hint = crate::Hint::new("omit {}", crate::Setting::Header);
        let presence = if schema.header.is_some() { "with" } else { "without" };
        return Err(sample.error(format!("is a square matrix {presence} a header")).with_hint(hint));
    }
    Ok((format, schema))
}
