//! `asmodel info`.

use std::io::{self, Write};
use std::path::PathBuf;

use asmodel_formats::network::{Species, species_table};
use asmodel_formats::schema::Role;
use asmodel_graph::packed::Content;
use asmodel_graph::{Network, Provenance};
use asmodel_inputs::{FileSummary, Inspection};

use crate::input_args::ReadingArgs;
use crate::output;

/// Names shown, so that the user sees what kind of identifier a file has.
const EXAMPLES: usize = 5;

/// Show what a network file or a table of hits holds
#[derive(clap::Args)]
#[command(after_help = "Example:\n  asmodel info BIOGRID-ALL.tab3.zip")]
pub struct Args {
    /// A network or a table of hits, in any supported format or packed
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print the interactions instead, as a tab-separated edge list
    #[arg(long, conflicts_with = "json")]
    edges: bool,
    #[command(flatten)]
    reading: ReadingArgs,
}

/// Counts are totals where the file has several networks.
#[derive(serde::Serialize)]
struct Description<'a> {
    proteins: usize,
    #[serde(flatten)]
    pairs: Pairs,
    examples: Vec<&'a str>,
    #[serde(flatten)]
    file: &'a FileSummary,
    species: &'a [Species],
}

#[derive(serde::Serialize)]
#[serde(untagged)]
enum Pairs {
    Network { interactions: usize, weighted: bool, taxids: Vec<u32> },
    Hits { pairs: usize, self_scores: usize },
}

pub fn run(args: Args, _global: &super::Global) -> anyhow::Result<()> {
    let reading = args.reading.reading();
    if args.edges {
        let network = asmodel_inputs::read_network(&args.file, &reading)?;
        return output::write(None, |out| Ok(write_edges(&network, out)?));
    }
    let inspection = asmodel_inputs::inspect(&args.file, &reading)?;
    for warning in &inspection.file.diagnostics {
        tracing::warn!("{}: {warning}", inspection.file.path);
    }
    let description = describe(&inspection);
    output::write(None, |out| {
        if args.json {
            serde_json::to_writer_pretty(&mut *out, &description)?;
            Ok(writeln!(out)?)
        } else {
            Ok(write_text(&description, out)?)
        }
    })
}

fn describe(Inspection { content, species, file }: &Inspection) -> Description<'_> {
    let (proteins, examples, pairs) = match content {
        Content::Networks(networks) => (
            networks.iter().map(Network::order).sum(),
            networks.iter().flat_map(Network::names).take(EXAMPLES).collect(),
            Pairs::Network {
                interactions: networks.iter().map(Network::size).sum(),
                weighted: networks.iter().any(Network::is_weighted),
                taxids: networks.iter().filter_map(|network| network.taxid).collect(),
            },
        ),
        Content::Hits(hits) => {
            let self_scores = hits.self_scores().iter().filter(|&&score| score > 0.0).count();
            let pairs = Pairs::Hits { pairs: hits.size(), self_scores };
            (hits.self_scores().len(), hits.names().take(EXAMPLES).collect(), pairs)
        }
    };
    Description { proteins, pairs, examples, file, species }
}

fn write_text(description: &Description, out: &mut dyn Write) -> io::Result<()> {
    let Description { proteins, pairs, examples, file, species } = description;
    let Provenance { format, rows, filters, dropped, isolated_proteins, sha256, .. } = &file.provenance;
    let mut lines = vec![("format", format.clone())];
    lines.extend(file.packed_sha256.as_ref().map(|_| ("packed from", file.provenance.file.clone())));
    lines.extend([("sha256", sha256.clone()), ("rows", rows.to_string())]);
    let columns = file.schema.iter().flat_map(|schema| &schema.columns);
    let (unused, used): (Vec<_>, Vec<_>) = columns.partition(|column| column.role == Role::Unused);
    lines.extend(used.iter().map(|column| ("column", format!("{}: {}", column.name, column.role))));
    if !unused.is_empty() {
        lines.push(("unused", Vec::from_iter(unused.iter().map(|column| &*column.name)).join(", ")));
    }
    lines.extend(filters.iter().map(|(option, value)| ("filter", format!("{option}: {value}"))));
    lines.extend(dropped.iter().map(|(reason, rows)| ("dropped", format!("{rows} rows: {reason}"))));
    if *isolated_proteins > 0 {
        lines.push(("dropped", format!("{isolated_proteins} proteins: no interaction")));
    }
    lines.push(("proteins", proteins.to_string()));
    match pairs {
        Pairs::Network { interactions, weighted, taxids } => {
            lines.push((
                "interactions",
                format!("{interactions}{}", if *weighted { ", weighted" } else { "" }),
            ));
            match taxids[..] {
                [] => {}
                [taxid] => lines.push(("taxid", taxid.to_string())),
                _ => lines
                    .push(("networks", format!("{}, one a species; the counts are totals", taxids.len()))),
            }
        }
        Pairs::Hits { pairs, self_scores } => {
            lines.extend([("pairs", pairs.to_string()), ("self scores", self_scores.to_string())]);
        }
    }
    lines.push(("first names", examples.join(", ")));
    for (label, value) in lines {
        // A packed file's header can hold any text, and a terminal obeys control characters.
        writeln!(out, "{label:<14}{}", value.replace(char::is_control, "\u{fffd}"))?;
    }
    if species.len() > 1 { writeln!(out, "\n{}", species_table(species)) } else { Ok(()) }
}

fn write_edges(network: &Network, out: &mut dyn Write) -> io::Result<()> {
    let quoted = |name: &str| {
        // An unquoted name that starts so would be read back as a comment.
        if name.contains('"') || name.starts_with(['#', '%', '!']) {
            format!("\"{}\"", name.replace('"', "\"\""))
        } else {
            name.into()
        }
    };
    let names: Vec<_> = network.names().map(quoted).collect();
    network.edges().try_for_each(|(u, v, weight)| {
        write!(out, "{}\t{}", names[u as usize], names[v as usize])?;
        if network.is_weighted() { writeln!(out, "\t{weight}") } else { writeln!(out) }
    })
}
