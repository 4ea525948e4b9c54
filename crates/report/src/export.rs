//! Clusters in the formats of other programs.

mod cx2;
mod elements;
mod graph;
mod graphml;
mod selection;

use std::io::{self, Write};

use asmodel_core::Kind;
use asmodel_graph::spelling::starts_formula;
use rayon::prelude::*;

use crate::figure::{Figure, write_sheet};
use crate::merged::Merged;
use graph::Graph;

pub use selection::{Criteria, NoSuchCluster, Selection};

/// Writes CX2, for Cytoscape and NDEx, with positions and a style.
pub fn write_cx2(selection: &Selection, out: &mut dyn Write) -> io::Result<()> {
    write_graph(selection, cx2::write, out)
}

/// Writes GraphML, for networkx, igraph and Gephi, with positions as attributes.
pub fn write_graphml(selection: &Selection, out: &mut dyn Write) -> io::Result<()> {
    write_graph(selection, graphml::write, out)
}

/// The whole of a run is every node and edge of the joint graph once, arranged by module.
fn write_graph(
    selection: &Selection,
    write: fn(&Graph, &mut dyn Write) -> io::Result<()>,
    out: &mut dyn Write,
) -> io::Result<()> {
    if selection.is_whole && selection.changes.is_none() {
        return write(&Graph::of_run(&Merged::separate(selection.result)), out);
    }
    let merged = Merged::new(selection.result);
    let mut graph = Graph::of_clusters(&merged, &selection.clusters);
    (graph.changes, graph.scores) = (selection.changes, selection.overlay.scores.as_ref());
    write(&graph, out)
}

/// Writes the report's figures on one sheet.
pub fn write_svg(selection: &Selection, mut out: &mut dyn Write) -> io::Result<()> {
    let (graph, clusters) = (Merged::new(selection.result), selection.get_primary_clusters());
    let draw = |&cluster| Figure::draw(&graph, cluster, selection.changes, &selection.overlay);
    write_sheet(&clusters.par_iter().map(draw).collect::<Vec<_>>(), &mut out)
}

/// Writes gene sets. A set holds one species' names, so a cluster gets a line for each map that it reaches. Modules
/// partition the nodes of each network, so they get one for each network.
pub fn write_gmt(&Selection { result, ref clusters, .. }: &Selection, out: &mut dyn Write) -> io::Result<()> {
    let (merged, separate) = (result.maps(), result.separate_maps());
    for cluster in clusters {
        let maps = if cluster.kind == Kind::Module { &separate } else { &merged };
        // The format's word for a missing description.
        let description =
            if cluster.name().is_empty() { "na" } else { cluster.name() }.replace(char::is_control, " ");
        let escape = if starts_formula(description.trim_start()) { "'" } else { "" };
        for proteins in maps.distinct(cluster.members).chunk_by(|&a, &b| maps.map_of(a) == maps.map_of(b)) {
            write!(
                out,
                "{}_{}\t{escape}{description}",
                cluster.id(),
                maps.maps[maps.map_of(proteins[0])].name
            )?;
            for &protein in proteins {
                write!(out, "\t{}", result.joint.name(maps.nodes[protein as usize] as usize))?;
            }
            writeln!(out)?;
        }
    }
    Ok(())
}
