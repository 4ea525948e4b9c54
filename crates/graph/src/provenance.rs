//! Where a network or a table came from.

use std::collections::BTreeMap;

/// The text file that was read, how, and what was left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Provenance {
    /// The file's name, without its folder.
    pub file: String,
    /// Its size as stored.
    pub bytes: u64,
    /// Its SHA-256 as stored, in hexadecimal.
    pub sha256: String,
    /// The format that it was recognised as.
    pub format: String,
    /// Its rows of data. Each was either kept or is counted in `dropped`.
    pub rows: u64,
    /// The filters and choices that applied, by option name.
    pub filters: BTreeMap<String, String>,
    /// The rows left out, by reason.
    pub dropped: BTreeMap<String, u64>,
    /// Proteins that the kept rows left without an interaction.
    pub isolated_proteins: u64,
    /// What the user should know about the file.
    pub warnings: Vec<String>,
}
