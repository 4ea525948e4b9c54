//! The rows and columns of every table of a run. Files, workbooks and data frames all come from here.

mod complexes;
mod conservation;
mod conserved;
mod matches;
mod members;
mod predictions;

use std::io::{self, Write};

use asmodel_core::{Clustering, Kind, Map};
use asmodel_evaluation::EnrichedTerm;
use asmodel_graph::Joint;

use crate::cell::{item, quoted};
use crate::table::Table;

pub use complexes::complexes;
pub use conservation::{conservation, conservation_matrix};
pub use conserved::conserved;
pub use matches::matches;
pub use members::members;
pub use predictions::predictions;

pub(crate) fn names(joint: &Joint, proteins: &[u32], separator: &str) -> String {
    proteins.iter().map(|&protein| item(joint.name(protein as usize))).collect::<Vec<_>>().join(separator)
}

/// The gene symbols of `proteins`, or their names where they have none.
pub(crate) fn symbols(result: &Clustering, proteins: &[u32]) -> String {
    proteins.iter().map(|&protein| item(result.label(protein))).collect::<Vec<_>>().join(" ")
}

/// The value of an `evidence` column.
fn format_evidence(is_inferred: bool) -> &'static str {
    if is_inferred { "inferred" } else { "observed" }
}

/// The names of the `species`, each given by its first network, as `maps` has them.
fn format_species(maps: &[Map], species: &[usize]) -> String {
    spaced(maps.iter().filter(|map| species.contains(&map.networks[0])).map(|map| item(&map.name).into()))
}

fn spaced(words: impl Iterator<Item = String>) -> String {
    words.collect::<Vec<_>>().join(" ")
}

/// Writes one set a line, as `mcl` does.
pub fn write_sets<'a>(
    joint: &Joint,
    mut sets: impl Iterator<Item = &'a [u32]>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let cells =
        |set: &[u32]| set.iter().map(|&protein| quoted(joint.name(protein as usize))).collect::<Vec<_>>();
    sets.try_for_each(|set| writeln!(out, "{}", cells(set).join("\t")))
}

/// `modules.tsv`: every protein with an interaction once, network by network, in the order of their names.
pub fn modules(result: &Clustering) -> Table<'_> {
    let (joint, labels) = (&result.joint, result.labels());
    let nodes = || (0..joint.order()).filter(|&node| labels[node].is_some());
    Table::default()
        .text("network", nodes().map(|node| &joint.networks()[joint.network_of(node)].name))
        .names("protein", nodes().map(|node| joint.name(node)))
        .integers("module", labels.iter().flatten().map(|&label| label as usize + 1))
}

/// The table of `enrich`: a row for each cluster and term. `label` gives a cluster's name from its index.
pub fn terms<'a>(joint: &Joint, rows: &'a [EnrichedTerm], label: impl Fn(usize) -> String) -> Table<'a> {
    Table::default()
        .text("cluster", rows.iter().map(|row| label(row.cluster)))
        .text("term", rows.iter().map(|row| &row.term.id))
        .text("name", rows.iter().map(|row| &row.term.name))
        .text("aspect", rows.iter().map(|row| &row.term.aspect))
        .probabilities("p_value", rows.iter().map(|row| row.ln_p))
        .probabilities("q_value", rows.iter().map(|row| row.ln_q))
        .integers("count", rows.iter().map(|row| row.proteins.len()))
        .integers("cluster_size", rows.iter().map(|row| row.cluster_size))
        .integers("network_count", rows.iter().map(|row| row.network_count))
        .integers("network_size", rows.iter().map(|row| row.network_size))
        .names("proteins", rows.iter().map(|row| names(joint, &row.proteins, " ")))
}

/// `NAME.complexes.go.tsv` or `NAME.modules.go.tsv`: the significant terms of one network's clusters of `kind`.
pub fn terms_of_run(result: &Clustering, network: usize, kind: Kind) -> Table<'_> {
    let rows = result.evaluation(network, kind).map_or(&[][..], |evaluation| &evaluation.terms);
    terms(&result.joint, rows, |index| kind.id(index))
}
