//! Interaction networks, recognised by their content.

mod assays;
mod baits;
mod biogrid;
mod builder;
mod collector;
mod copurification;
mod dropped;
mod edge_list;
mod evidence;
mod filters;
mod leda;
mod listed;
mod matrix;
mod mitab;
mod names;
mod networkx;
mod pull_downs;
mod sif;
mod species;
mod vocabulary;
mod weights;

use asmodel_graph::{Network, Provenance};

pub use crate::options::{ALL_TAXA, Columns, Format, Options, Throughput};
pub(crate) use baits::has_word;
pub use pull_downs::Observation;
pub(crate) use pull_downs::read_observations;
pub use species::{Species, pick_taxids, same_species, species_of, species_table};

use crate::Diagnostic;
use crate::pairs::Pairs;
use crate::schema::{Sample, Schema, infer_network};
use crate::text::{Error, Lines, Rows};
use collector::Collector;

/// What a network file holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Contents {
    /// One network for each species chosen, or the file's only network. They may be empty.
    pub networks: Vec<Network>,
    /// Every species that the file names, by descending number of rows.
    pub species: Vec<Species>,
    /// Whether the file has several species, none owns it and none was asked for. `networks` then has them all.
    pub undecided: bool,
    /// How it was read. The file's name, size and checksum are left for the caller.
    pub provenance: Provenance,
    /// The warnings of `provenance`, with their hints.
    pub warnings: Vec<Diagnostic>,
    /// The schema that it was parsed by, if it is a table.
    pub schema: Option<Schema>,
    /// For pull-downs, every bait that was tried.
    pub baits: Vec<String>,
}

/// Reads a network file to its end.
pub fn read(lines: Lines, options: &Options) -> Result<Contents, Error> {
    let mut rows = Rows::detect(lines)?;
    let sample = Sample::peek(&rows);
    let (format, schema) = infer_network(&sample, options)?;
    let (mut collector, mut baits) = (Collector::new(format, options), Vec::new());
    collector.provenance.format = schema.format.into();
    schema.warnings.iter().for_each(|warning| collector.warn(warning.clone()));
    if matches!(format, Format::Edges | Format::PullDowns) {
        collector.record_options(&[crate::Setting::Columns]);
    }
    match format {
        Format::Biogrid => biogrid::read(&mut rows, &schema, &mut collector)?,
        Format::Mitab => mitab::read(&mut rows, &schema, &mut collector)?,
        Format::PullDowns => baits = pull_downs::read(&mut rows, &schema, &mut collector)?,
        Format::Matrix => matrix::read(&mut rows, &schema, &mut collector)?,
        Format::Networkx => networkx::read(&mut rows, &schema, &mut collector)?,
        Format::Sif => sif::read(&mut rows, &schema, &mut collector)?,
        Format::Leda => leda::read(&mut rows, &mut collector)?,
        Format::Edges => edge_list::read(&mut rows, &schema, &sample, &mut collector)?,
    }
    Ok(Contents { schema: Some(schema), baits, ..collector.finish(&sample.origin)? })
}

/// Reads a graph in memory as the edge list that would state it. Errors name `origin`.
pub fn from_pairs(origin: &str, pairs: &Pairs, options: &Options) -> Result<Contents, Error> {
    let mut collector = Collector::new(Format::Edges, options);
    listed::read(origin, pairs, &mut collector)?;
    collector.finish(origin)
}
