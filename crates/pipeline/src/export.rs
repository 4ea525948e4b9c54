//! Opening a finished run or comparison, and writing chosen clusters of it in other programs' formats.

mod selection;

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use asmodel_compare::{Change, Comparison};
use asmodel_core::{Clustering, Kind};
use asmodel_report::export::{self, Selection};
use strum::VariantArray;

use crate::cluster_tables::build_table;
use crate::comparison::{self, COMPARISON};
use crate::store::{self, CLUSTERS};
use crate::table::{Table, Values};

pub use selection::{ExportOptions, UserLists};

/// A format that clusters can be written in. Its name is also its files' extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Format {
    /// Cytoscape's and NDEx's, with positions and a style.
    Cx2,
    /// For networkx, igraph, Gephi and Cytoscape, with positions as attributes.
    GraphMl,
    /// Gene sets, one a line.
    Gmt,
    /// The report's figures, on one sheet.
    Svg,
    /// The clusters' rows of the run's table.
    Tsv,
}

impl Format {
    /// The `given` format, or else the one that the extension of `path` names.
    pub fn choose(given: Option<Self>, path: Option<&Path>) -> Result<Self, Error> {
        given.or_else(|| path?.extension()?.to_str()?.parse().ok()).ok_or(Error::Format)
    }
}

/// Why nothing was opened or exported.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The directory holds no usable run.
    #[error(transparent)]
    Run(#[from] store::OpenError),
    /// The stored comparison cannot be decoded.
    #[error("cannot use {}: it is damaged or of a later version; run `compare` again", .0.display())]
    Damaged(PathBuf),
    /// The comparison was written by a release that stored no result.
    #[error("{} holds a comparison without {COMPARISON}, as release 0.2.0 wrote; run `compare` again", .0.display())]
    NotStored(PathBuf),
    /// No format was named.
    #[error("the format, or the file's extension, must be one of {}", Vec::from_iter(Format::VARIANTS.iter().map(<&str>::from)).join(", "))]
    Format,
    /// Kinds of cluster have different columns.
    #[error("a table holds one kind of cluster, but {0} and {1} are of two; choose one kind")]
    MixedKinds(String, String),
    /// The user's list does not fit the run.
    #[error(transparent)]
    List(#[from] crate::query::Error),
    /// No cluster meets the criteria.
    #[error(transparent)]
    NoSuchCluster(#[from] export::NoSuchCluster),
    /// Writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The result in an output directory.
#[derive(Clone, Debug)]
pub enum Finished {
    /// That of `cluster`.
    Run(Box<Clustering>),
    /// That of `compare`.
    Comparison(Box<Comparison>),
}

impl Finished {
    /// Opens the run or the comparison in `directory`.
    pub fn open(directory: &Path) -> Result<Self, Error> {
        let path = directory.join(COMPARISON);
        if !Self::is_comparison(directory) {
            Ok(Self::Run(store::open_run(directory)?.into()))
        } else if path.exists() {
            let comparison = comparison::store::read(&std::fs::read(&path)?).ok_or(Error::Damaged(path))?;
            Ok(Self::Comparison(comparison.into()))
        } else {
            Err(Error::NotStored(directory.to_owned()))
        }
    }

    /// Whether `directory` holds the files of a comparison, and not those of a run.
    pub fn is_comparison(directory: &Path) -> bool {
        let has_file = |name: &str| directory.join(name).exists();
        !has_file(CLUSTERS) && (has_file(COMPARISON) || has_file(comparison::CHANGES))
    }

    /// Its networks and clusters.
    pub fn clustering(&self) -> &Clustering {
        match self {
            Self::Run(clustering) => clustering,
            Self::Comparison(comparison) => &comparison.clustering,
        }
    }

    /// The verdict on each complex of a comparison.
    pub fn changes(&self) -> Option<&[Change]> {
        match self {
            Self::Run(_) => None,
            Self::Comparison(comparison) => Some(&comparison.changes),
        }
    }
}

/// Writes `selection` in `format`.
pub fn write(selection: &Selection, format: Format, out: &mut dyn Write) -> Result<(), Error> {
    Ok(match format {
        Format::Cx2 => export::write_cx2(selection, out),
        Format::GraphMl => export::write_graphml(selection, out),
        Format::Gmt => export::write_gmt(selection, out),
        Format::Svg => export::write_svg(selection, out),
        Format::Tsv => select_rows(selection)?.write_tsv(out),
    }?)
}

/// A row for each interaction of each network, with its weight as the clustering scaled it.
pub fn build_interaction_table(result: &Clustering) -> Table<'_> {
    let (joint, edges) = (&result.joint, Vec::from_iter(asmodel_graph::edges(result.joint.interactions())));
    let list_endpoints = |side: usize| edges.iter().map(move |&(u, v, _)| [u, v][side]);
    let get_name = |node: u32| joint.name(node as usize);
    Table::default()
        .names(
            "network",
            list_endpoints(0).map(|node| &joint.networks()[joint.network_of(node as usize)].name),
        )
        .names("protein_a", list_endpoints(0).map(get_name))
        .names("protein_b", list_endpoints(1).map(get_name))
        .names("symbol_a", list_endpoints(0).map(|node| result.label(node)))
        .names("symbol_b", list_endpoints(1).map(|node| result.label(node)))
        .reals("weight", edges.iter().map(|&(.., weight)| weight))
}

fn select_rows<'a>(selection: &Selection<'a>) -> Result<Table<'a>, Error> {
    let clusters = selection.get_primary_clusters();
    let kind = clusters.first().map_or(Kind::Complex, |cluster| cluster.kind);
    if let Some(other) = clusters.iter().find(|cluster| cluster.kind != kind) {
        return Err(Error::MixedKinds(clusters[0].id(), other.id()));
    }
    let table = build_table(selection.result, selection.changes, kind);
    let mut rows_by_id = HashMap::<&str, Vec<usize>>::new();
    if let Values::Text(identifiers) = &table.columns()[0].values {
        identifiers.iter().enumerate().for_each(|(row, id)| rows_by_id.entry(id).or_default().push(row));
    }
    let rows = clusters.iter().filter_map(|cluster| rows_by_id.get(&*cluster.id())).flatten();
    Ok(table.select_rows(&rows.copied().collect::<Vec<_>>()))
}
