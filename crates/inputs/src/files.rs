//! Reading one input, be it text, packed or in memory, while its checksum is computed.

use std::path::Path;

use asmodel_control::Control;
use asmodel_formats::fasta::{self, Proteome};
use asmodel_formats::mapping::{self, Mapping};
use asmodel_formats::network::{self, Columns, Contents, Options, Species, pick_taxids};
use asmodel_formats::text::{self, Input, Lines};
use asmodel_formats::{Diagnostic, Hint, Pairs, Setting, similarity};
use asmodel_graph::packed::{self, Content, Packed};
use asmodel_graph::{Hits, Network, Provenance};

use crate::error::Error;
use crate::proteome_file::read_proteome;
use crate::request::{Data, Reading};
use crate::summary::{FileSummary, Role};

/// What a file holds, and the account of it.
pub(crate) type Read<T> = (T, FileSummary);

/// The networks of one file.
pub(crate) struct Networks {
    pub networks: Vec<Network>,
    /// Every species that the file names, the largest first.
    pub species: Vec<Species>,
    /// Whether the file has several species, and neither the user nor the file says which is meant.
    pub undecided: bool,
    /// For pull-downs, every bait that was tried.
    pub baits: Vec<String>,
}

/// An input that is ready to be read.
pub(crate) enum Opened<'a> {
    Bytes(Input),
    /// A frame, and the memory budget in bytes.
    Frame(&'a Path, &'a Data, Option<u64>),
    Pairs(&'a Path, &'a Pairs),
    Network(&'a Path, &'a Network),
}

/// What an input holds, before it is parsed.
#[expect(clippy::large_enum_variant, reason = "there is only one for each input file")]
enum Raw<'a> {
    Text(Lines),
    Pairs(&'a Pairs),
    Ready(Packed),
}

impl<'a> Opened<'a> {
    pub fn new(path: &'a Path, reading: &'a Reading, control: &Control) -> Result<Self, Error> {
        let bytes =
            |input: Input| Self::Bytes(input.controlled(control).within(reading.memory_budget.limit()));
        Ok(match reading.memory.get(path) {
            None => bytes(Input::new(path)?),
            Some(Data::Text(held)) => bytes(Input::from_bytes(path, held.clone())),
            Some(frame @ Data::Frame(_)) => Self::Frame(path, frame, reading.memory_budget.limit()),
            Some(Data::Pairs(pairs)) => Self::Pairs(path, pairs),
            Some(Data::Network(network)) => Self::Network(path, network),
        })
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Bytes(input) => input.path(),
            Self::Frame(path, ..) | Self::Pairs(path, _) | Self::Network(path, _) => path,
        }
    }

    fn raw(&self) -> Result<Raw<'a>, Error> {
        Ok(match *self {
            Self::Bytes(ref input) => match input.file()? {
                Some(file) if packed::is_packed(input.bytes()?) => {
                    Raw::Ready(packed::open(&file).map_err(|error| Error::in_file(input.path(), error))?)
                }
                _ => Raw::Text(input.lines()?),
            },
            Self::Frame(path, frame, budget) => Raw::Text(frame.open(path)?.within(budget)),
            Self::Pairs(_, pairs) => Raw::Pairs(pairs),
            Self::Network(_, network) => Raw::Ready(Packed {
                content: Content::Networks(vec![network.clone()]),
                provenance: Provenance {
                    format: "network".into(),
                    rows: network.size() as u64,
                    ..Provenance::default()
                },
            }),
        })
    }

    /// Its lines, which it must have to be `what`.
    pub fn lines(&self, what: &str) -> Result<Lines, Error> {
        self.text(self.raw()?, what)
    }

    fn text(&self, raw: Raw, what: &str) -> Result<Lines, Error> {
        match raw {
            Raw::Text(lines) => Ok(lines),
            _ => Err(Error::in_file(self.path(), format!("is a packed file or a graph, not {what}"))),
        }
    }

    /// Whether it plainly holds similarities. Two names and a score could as well be a network.
    pub fn holds_similarities(&self, reading: &Reading) -> Result<bool, Error> {
        Ok(match self.raw()? {
            Raw::Ready(packed) => matches!(packed.content, Content::Hits(_)),
            _ if reading.similarity_columns.is_some() => true,
            Raw::Text(lines) => similarity::recognise(lines)?,
            Raw::Pairs(_) => false,
        })
    }

    /// `parse` adds to the list the warnings that have hints, or that a packed file does not keep.
    fn read<T: Send>(
        &self,
        role: Role,
        parse: impl FnOnce(Raw, &mut Vec<Diagnostic>) -> Result<(T, Provenance), Error> + Send,
    ) -> Result<Read<T>, Error> {
        let mut diagnostics = Vec::new();
        let content = || {
            let raw = self.raw()?;
            Ok::<_, Error>((
                matches!((self, &raw), (Self::Bytes(_), Raw::Ready(_))),
                parse(raw, &mut diagnostics)?,
            ))
        };
        let checksum =
            || if let Self::Bytes(input) = self { input.checksum() } else { Ok(Default::default()) };
        let (content, checksum) = rayon::join(content, checksum);
        let ((is_packed, (content, mut provenance)), (bytes, sha256)) = (content?, checksum?);
        let packed_sha256 = is_packed.then(|| sha256.clone());
        if !is_packed {
            let file = self.path().file_name().unwrap_or_default().to_string_lossy().into();
            provenance = Provenance { file, bytes, sha256, ..provenance };
        }
        let plain =
            provenance.warnings.iter().filter(|&text| diagnostics.iter().all(|own| own.message != *text));
        let diagnostics =
            Vec::from_iter(plain.map(Diagnostic::from)).into_iter().chain(diagnostics).collect();
        let path = self.path().display().to_string();
        Ok((content, FileSummary { role, path, packed_sha256, provenance, schema: None, diagnostics }))
    }

    pub fn networks(&self, options: &Options) -> Result<Read<Networks>, Error> {
        let origin = self.path().display().to_string();
        let mut inferred_schema = None;
        let (networks, file) = self.read(Role::Network, |raw, diagnostics| {
            let Contents { networks, species, undecided, provenance, warnings, schema, baits } = match raw {
                Raw::Text(lines) => network::read(lines, options)?,
                Raw::Pairs(pairs) => network::from_pairs(&origin, pairs, options)?,
                Raw::Ready(Packed { content: Content::Networks(networks), provenance }) => {
                    return Ok((select(networks, options, diagnostics), provenance));
                }
                Raw::Ready(_) => {
                    let error = text::Error::new(origin, "holds packed similarities, not a network");
                    return Err(error.with_hint(Hint::new("give it with {}", Setting::Similarity)).into());
                }
            };
            *diagnostics = warnings;
            inferred_schema = schema;
            Ok((Networks { networks, species, undecided, baits }, provenance))
        })?;
        Ok((networks, FileSummary { schema: inferred_schema, ..file }))
    }

    pub fn hits(&self, columns: Option<&Columns>) -> Result<Read<Hits>, Error> {
        self.read(Role::Similarity, |raw, _| match raw {
            Raw::Text(lines) => Ok(similarity::read(lines, columns)?),
            Raw::Pairs(pairs) => Ok(similarity::from_pairs(&self.path().display().to_string(), pairs)?),
            Raw::Ready(Packed { content: Content::Hits(hits), provenance }) => Ok((hits, provenance)),
            Raw::Ready(_) => Err(Error::in_file(self.path(), "holds a packed network, not similarities")),
        })
    }

    pub fn proteome(&self) -> Result<Read<Proteome>, Error> {
        self.read(Role::Proteome, |raw, _| Ok(read_proteome(self.text(raw, "a proteome")?)?))
    }

    pub fn fasta(&self) -> Result<Read<Proteome>, Error> {
        self.read(Role::Fasta, |raw, _| Ok(fasta::read(self.text(raw, "FASTA")?)?))
    }

    pub fn mapping(&self) -> Result<Read<Mapping>, Error> {
        self.read(Role::IdMap, |raw, _| {
            let mapping = mapping::read(self.text(raw, "a table of identifiers")?)?;
            let (format, rows) = (mapping.format.into(), mapping.records.len() as u64);
            Ok((mapping, Provenance { format, rows, ..Provenance::default() }))
        })
    }
}

/// Applies to packed networks the options that need no text.
fn select(mut networks: Vec<Network>, options: &Options, warnings: &mut Vec<Diagnostic>) -> Networks {
    let describe = |network: &Network| {
        let (proteins, interactions) = (Some(network.order()), Some(network.size()));
        Some(Species { taxid: network.taxid?, proteins, interactions, ..Species::default() })
    };
    let mut species: Vec<_> = networks.iter().filter_map(describe).collect();
    species.sort_by_key(|species| std::cmp::Reverse(species.interactions));
    if !options.taxids.is_empty() && !species.is_empty() {
        let present: Vec<_> = species.iter().map(|species| species.taxid).collect();
        let find = |taxid| networks.iter().find(|network| network.taxid == Some(taxid)).cloned();
        networks = pick_taxids(&options.taxids, &present, warnings).into_iter().filter_map(find).collect();
    }
    if options.unweighted {
        networks.iter_mut().for_each(Network::drop_weights);
    }
    Networks { networks, species, undecided: false, baits: Vec::new() }
}

/// Reads all `items` at once. The error is the first in their order, whichever came first in time.
pub(crate) fn all<'a, I: Sync, T: Send>(
    items: &'a [I],
    read: impl Fn(&'a I) -> Result<T, Error> + Sync + Send,
) -> Result<Vec<T>, Error> {
    use rayon::prelude::*;
    items.par_iter().with_max_len(1).map(read).collect::<Vec<_>>().into_iter().collect()
}
