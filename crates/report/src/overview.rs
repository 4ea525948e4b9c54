//! What the report says of the run as a whole.

use asmodel_core::Kind;
use serde::Serialize;

/// The part of the report that is not about single clusters.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Overview {
    /// The version of asmodel.
    pub version: String,
    /// What the user should know before trusting the result.
    pub warnings: Vec<String>,
    /// Inputs, dropped rows, match rates, settings and scores.
    pub tables: Vec<Table>,
    /// The largest eigenvalues, descending, of the joint walk or of each network's. Flow methods have none.
    pub spectra: Vec<Vec<f32>>,
    /// Each phase's name and seconds.
    pub phases: Vec<(&'static str, f64)>,
    /// A paragraph for a paper's methods section.
    pub methods: String,
    /// For each kind of cluster, the TSV file that the page saves rows of.
    #[serde(skip)]
    pub downloads: Vec<(Kind, Vec<u8>)>,
}

/// A table of finished text. One without rows is not shown.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Table {
    /// Its heading.
    pub title: &'static str,
    /// A sentence on how to read it, or empty.
    pub note: String,
    /// The columns' headings.
    pub columns: Vec<&'static str>,
    /// The cells, row by row.
    pub rows: Vec<Vec<String>>,
}
