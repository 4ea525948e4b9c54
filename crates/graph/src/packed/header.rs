//! The header of versions 1 and 2. These types are frozen: files in users' hands encode them.
//!
//! Fields and arrays are found by name, so that later releases can add some without a new version.

use std::collections::BTreeMap;

use bincode::config::{Configuration, Fixint, Limit, LittleEndian};
use bincode::{Decode, Encode};

use crate::Provenance;

/// Bounds what decoding a damaged header can allocate. A header takes about 300 bytes for each network.
pub(super) const MAX_BYTES: usize = 16 << 20;

pub(super) const ENCODING: Configuration<LittleEndian, Fixint, Limit<MAX_BYTES>> =
    bincode::config::standard().with_fixed_int_encoding().with_limit();

#[derive(Encode, Decode)]
pub(super) struct Header {
    /// The keys are `file`, `sha256` and `format`.
    pub texts: BTreeMap<String, String>,
    /// The keys are `bytes`, `rows` and `isolated proteins`.
    pub counts: BTreeMap<String, u64>,
    pub filters: BTreeMap<String, String>,
    pub dropped: BTreeMap<String, u64>,
    pub warnings: Vec<String>,
    pub tables: Vec<Table>,
}

#[derive(Encode, Decode)]
pub(super) struct Table {
    /// [`NETWORK`], [`BIT_SCORES`] or [`SIMILARITIES`].
    pub kind: String,
    pub taxid: Option<u32>,
    /// Each array's offset from the first array, and its length, in bytes.
    pub arrays: BTreeMap<String, (u64, u64)>,
}

pub(super) const NETWORK: &str = "network";
pub(super) const BIT_SCORES: &str = "bit scores";
pub(super) const SIMILARITIES: &str = "similarities";

impl Header {
    pub fn new(provenance: &Provenance, tables: Vec<Table>) -> Self {
        let Provenance { file, bytes, sha256, format, rows, filters, dropped, isolated_proteins, warnings } =
            provenance.clone();
        let texts = [("file", file), ("sha256", sha256), ("format", format)];
        let counts = [("bytes", bytes), ("rows", rows), ("isolated proteins", isolated_proteins)];
        Self {
            texts: texts.map(|(key, text)| (key.into(), text)).into(),
            counts: counts.map(|(key, count)| (key.into(), count)).into(),
            filters,
            dropped,
            warnings,
            tables,
        }
    }

    pub fn into_provenance(mut self) -> Provenance {
        let [file, sha256, format] =
            ["file", "sha256", "format"].map(|key| self.texts.remove(key).unwrap_or_default());
        let [bytes, rows, isolated_proteins] =
            ["bytes", "rows", "isolated proteins"].map(|key| self.counts.remove(key).unwrap_or_default());
        let Self { filters, dropped, warnings, .. } = self;
        Provenance { file, bytes, sha256, format, rows, filters, dropped, isolated_proteins, warnings }
    }
}
