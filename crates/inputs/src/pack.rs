//! Reading one file of either kind, to pack it or to describe it.

use std::path::Path;

use asmodel_control::Control;
use asmodel_formats::network::Species;
use asmodel_graph::packed::{Content, Packed};

use crate::files::Opened;
use crate::networks;
use crate::{Error, FileSummary, Reading, Source, Summary};

/// What a file holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Inspection {
    /// Its networks, which may be empty, or its similarities.
    pub content: Content,
    /// Every species that it names, the largest first.
    pub species: Vec<Species>,
    /// Its checksum, format, filters and dropped rows.
    pub file: FileSummary,
}

/// The networks or similarities in the file at `path`, ready to be written.
pub fn pack(path: &Path, reading: &Reading) -> Result<Packed, Error> {
    pack_with(path, reading, &Control::default())
}

/// As [`pack`], but ends with [`Error::Cancelled`] soon after `control` is cancelled.
pub fn pack_with(path: &Path, reading: &Reading, control: &Control) -> Result<Packed, Error> {
    let packed = read(path, reading, control);
    control.check()?;
    packed.map_err(|error| error.with_formatter(reading.option_formatter))
}

fn read(path: &Path, reading: &Reading, control: &Control) -> Result<Packed, Error> {
    let (input, mut summary) = (Opened::new(path, reading, control)?, Summary::new(reading.option_formatter));
    let content = if input.holds_similarities(reading)? {
        let (hits, file) = input.hits(reading.similarity_columns.as_ref())?;
        summary.add_file(file);
        if hits.names().next().is_none() {
            return Err(Error::in_file(path, "has no similarities"));
        }
        Content::Hits(hits)
    } else {
        let files = networks::read_opened(&[input], reading, control)?;
        let sources = [Source { name: None, path: path.into() }];
        Content::Networks(networks::prepare(files, &sources, reading, &mut summary)?)
    };
    let mut provenance = summary.files.swap_remove(0).provenance;
    provenance.filters.extend(reading.network.identifier.map(|kind| ("id".into(), kind.to_string())));
    Ok(Packed { content, provenance })
}

/// Describes the file at `path`. A file of several species, or with no usable row, is no error here.
pub fn inspect(path: &Path, reading: &Reading) -> Result<Inspection, Error> {
    let mut inspection =
        describe(path, reading).map_err(|error| error.with_formatter(reading.option_formatter))?;
    inspection
        .file
        .diagnostics
        .iter_mut()
        .for_each(|diagnostic| diagnostic.set_formatter(reading.option_formatter));
    Ok(inspection)
}

fn describe(path: &Path, reading: &Reading) -> Result<Inspection, Error> {
    let input = Opened::new(path, reading, &Control::default())?;
    if input.holds_similarities(reading)? {
        let (hits, file) = input.hits(reading.similarity_columns.as_ref())?;
        return Ok(Inspection { content: Content::Hits(hits), species: Vec::new(), file });
    }
    let mut files = networks::read_opened(&[input], reading, &Control::default())?.networks;
    networks::check_options(&files, false, reading, &mut Summary::default())?;
    let (contents, file) = files.swap_remove(0);
    if let (Some(taxid), []) = (reading.network.taxids.first(), &contents.networks[..]) {
        let problem = format!("has no interactions within taxid {taxid}");
        return Err(Error::species(path, problem, contents.species));
    }
    Ok(Inspection { content: Content::Networks(contents.networks), species: contents.species, file })
}
