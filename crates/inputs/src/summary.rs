//! An account of what was read, joined and left out.

use std::collections::BTreeMap;
use std::path::Path;

use asmodel_formats::{Diagnostic, OptionFormatter};
use asmodel_graph::Provenance;
use serde::Serialize;

/// What [`load`](crate::load()) read, joined and left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Summary {
    /// Every file read.
    pub files: Vec<FileSummary>,
    /// The networks, in the joint graph's order.
    pub networks: Vec<NetworkSummary>,
    /// For each pair of networks, whether they are of one species.
    pub species: Vec<SpeciesDecision>,
    /// How each similarity table and FASTA file joined the networks.
    pub similarity: Vec<TableSummary>,
    /// The links between networks, those between one protein's copies included.
    pub links: usize,
    /// Pairs of names in different networks that their partners suggest are one gene. They were not joined.
    pub likely_synonyms: Vec<[String; 2]>,
    /// What the user should know.
    pub warnings: Vec<Diagnostic>,
    #[serde(skip)]
    option_formatter: OptionFormatter,
}

/// What a file was read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// One or several networks.
    Network,
    /// A table of similarities.
    Similarity,
    /// Protein sequences.
    Fasta,
    /// All proteins of a species, as sequences or names.
    Proteome,
    /// A table of identifiers.
    IdMap,
}

/// One file.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FileSummary {
    /// What it was read as.
    pub role: Role,
    /// Its path as given.
    pub path: String,
    /// If it is packed, its own SHA-256. The other fields then describe the text that it was packed from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub packed_sha256: Option<String>,
    /// Its checksum, format, filters and dropped rows.
    #[serde(flatten)]
    pub provenance: Provenance,
    /// The schema that it was parsed by, if it is a network in a table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema: Option<asmodel_formats::schema::Schema>,
    /// What reading it warned of, with the hints.
    #[serde(skip)]
    pub diagnostics: Vec<Diagnostic>,
}

/// One network, or a species that has only a proteome.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct NetworkSummary {
    /// The name under which its results are written.
    pub name: String,
    /// The file that it is from.
    pub path: String,
    /// Its NCBI taxonomy identifier, where known.
    pub taxid: Option<u32>,
    /// The number of its proteins.
    pub proteins: usize,
    /// Those of them that come from a proteome and have no interaction.
    pub proteome_only_proteins: usize,
    /// The number of outdated symbols that were replaced.
    pub renamed_proteins: usize,
    /// The number of its interactions.
    pub interactions: usize,
    /// Whether its interactions have weights.
    pub weighted: bool,
    /// For pull-downs, the gene or label of every bait that was tried, as the table spells it.
    #[serde(skip)]
    pub baits: Vec<String>,
    /// The proteins that have a link to another network.
    pub linked_proteins: usize,
}

/// Whether two networks are of one species.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SpeciesDecision {
    /// Their names.
    pub networks: [String; 2],
    /// If so, an identifier that both have is one protein.
    pub same: bool,
    /// What decided it.
    pub reason: String,
    /// The proteins that both name, counted in the network where they are fewer.
    pub shared_identifiers: usize,
}

/// How a similarity table or FASTA file joined the networks.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct TableSummary {
    /// The file.
    pub path: String,
    /// The distinct names in it.
    pub sequences: usize,
    /// For each network, how many of its proteins the file names.
    pub matched_proteins: Vec<usize>,
    /// Names that fit several proteins of one network equally well, and were not used.
    pub ambiguous_names: usize,
    /// Ordered pairs that gave a link.
    pub linking_pairs: u64,
    /// Those of them that scored above their self scores, and count as 1.
    pub capped_pairs: u64,
    /// The other ordered pairs, by reason.
    pub dropped_pairs: BTreeMap<&'static str, u64>,
}

impl Summary {
    pub(crate) fn new(option_formatter: OptionFormatter) -> Self {
        Self { option_formatter, ..Self::default() }
    }

    pub(crate) fn warn(&mut self, warning: impl Into<Diagnostic>) {
        let mut warning = warning.into();
        warning.set_formatter(self.option_formatter);
        tracing::warn!("{warning}");
        self.warnings.push(warning);
    }

    pub(crate) fn add_file(&mut self, file: FileSummary) {
        let Provenance { format, rows, .. } = &file.provenance;
        let packed = if file.packed_sha256.is_some() { "packed " } else { "" };
        tracing::info!("{}: {packed}{format}, {rows} rows{}", file.path, dropped(&file.provenance));
        for warning in &file.diagnostics {
            self.warn(warning.about(&file.path));
        }
        self.files.push(file);
    }
}

impl FileSummary {
    pub(crate) fn path(&self) -> &Path {
        Path::new(&self.path)
    }
}

/// The rows that a file lost, as the end of a sentence.
pub(crate) fn dropped(provenance: &Provenance) -> String {
    let reasons: Vec<_> =
        provenance.dropped.iter().map(|(reason, rows)| format!("{reason} {rows}")).collect();
    match (reasons.is_empty(), provenance.isolated_proteins) {
        (true, _) => String::new(),
        (false, 0) => format!("; dropped: {}", reasons.join(", ")),
        (false, isolated) => {
            format!("; dropped: {}; proteins left without an interaction: {isolated}", reasons.join(", "))
        }
    }
}

/// `part` of `whole`, as in `30 of 40 (75%)`.
pub(crate) fn share(part: usize, whole: usize) -> String {
    format!("{part} of {whole} ({}%)", 100 * part / whole.max(1))
}
