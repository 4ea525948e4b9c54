//! What to read, and how.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use asmodel_formats::network::{Columns, Options};
use asmodel_formats::text::{self, Frame, Input, Lines};
use asmodel_formats::{LAYOUT_HEADING, OptionFormatter, Pairs};
use asmodel_graph::Network;
use asmodel_options::MemoryBudget;
use clap::builder::{PathBufValueParser, TypedValueParser};

/// The inputs of one run.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(about = None, long_about = None)]
#[group(skip)]
pub struct Request {
    /// Network files in any supported format, compressed or packed; NAME=PATH names one
    #[arg(required = true, value_name = "NETWORK", value_parser = Source::parser())]
    pub networks: Vec<Source>,
    /// BLAST, DIAMOND or MMseqs2 hits, three-column scores or OrthoFinder orthologues; repeatable
    #[arg(short, long, value_name = "FILE")]
    pub similarity: Vec<PathBuf>,
    /// Protein sequences, for self scores; without --similarity, DIAMOND is run on them; repeatable
    #[arg(long, value_name = "FILE")]
    pub fasta: Vec<PathBuf>,
    /// All proteins of a species, as FASTA or one name a line; repeatable. If NAME is a network's, it completes
    /// that network's species. Otherwise it is a species with no network
    #[arg(long = "proteome", value_name = "NAME=FILE", value_parser = Source::parser())]
    pub proteomes: Vec<Source>,
    /// Which networks are one species: auto, same, different, or a label each, as in yeast,yeast,human
    #[arg(long, value_name = "WHICH", default_value = "auto")]
    pub species: SpeciesChoice,
    /// How the files are read.
    #[command(flatten)]
    pub reading: Reading,
    /// The directory in which the tables of a DIAMOND search are cached.
    #[arg(skip)]
    pub search_directory: Option<PathBuf>,
    /// Whether a single network's sequences are searched against themselves, for its paralogs.
    #[arg(skip)]
    pub searches_paralogs: bool,
}

impl Request {
    /// Every file that the request names.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let others = self.similarity.iter().chain(&self.fasta).chain(&self.reading.id_maps);
        let paths = self.networks.iter().chain(&self.proteomes).map(|source| &source.path).chain(others);
        paths.map(PathBuf::as_path).filter(|&path| !self.reading.memory.contains_key(path))
    }

    /// Adds the network in `data`, whose results are written under `name`.
    pub fn add_network(&mut self, name: &str, data: Data) {
        let path = self.reading.hold(name, data);
        self.networks.push(Source { name: Some(name.into()), path });
    }

    /// Adds the proteome in `data`: that of the network `name`, or else of a species with no network.
    pub fn add_proteome(&mut self, name: &str, data: Data) {
        let path = self.reading.hold(name, data);
        self.proteomes.push(Source { name: Some(name.into()), path });
    }

    /// Adds the similarities in `data`.
    pub fn add_similarity(&mut self, data: Data) {
        self.similarity.push(self.reading.hold("similarity", data));
    }
}

/// What takes a file's place in memory.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// The bytes of a file in any text format, compressed or not.
    Text(Arc<[u8]>),
    /// A typed table, such as a data frame. Its schema is inferred as a file's is.
    Frame(Arc<Frame>),
    /// Interactions or similarities, which are read as rows of two names and a score are.
    Pairs(Arc<Pairs>),
    /// A network that was read earlier, which is taken as a packed one is.
    Network(Arc<Network>),
}

impl Data {
    /// Opens the text or the frame. Errors name `label`.
    pub fn open(&self, label: &Path) -> Result<Lines, text::Error> {
        match self {
            Self::Text(bytes) => Input::from_bytes(label, bytes.clone()).lines(),
            Self::Frame(frame) => Ok(Lines::from_frame(&label.display().to_string(), frame.clone())),
            _ => Err(text::Error::new(label.display(), "is a graph, not a table")),
        }
    }
}

/// How files are read.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(about = None, long_about = None)]
#[group(skip)]
pub struct Reading {
    /// Filters and layouts of networks. As many taxids as files go to the files in turn.
    #[command(flatten)]
    pub network: Options,
    /// A similarity table's query, subject and score, by number or name
    #[arg(long, value_name = "A,B,SCORE", help_heading = LAYOUT_HEADING)]
    pub similarity_columns: Option<Columns>,
    /// A table of identifiers, from UniProt, STRING, HPRD or your own; repeatable
    #[arg(long = "id-map", value_name = "FILE", help_heading = LAYOUT_HEADING)]
    pub id_maps: Vec<PathBuf>,
    /// What is read from memory, under the labels that [`Self::hold`] gave.
    #[arg(skip)]
    pub memory: BTreeMap<PathBuf, Data>,
    /// A file is refused at the row from which its pairs alone would exceed this budget.
    #[arg(skip)]
    pub memory_budget: MemoryBudget,
    /// How warnings and errors write the settings that they advise.
    #[arg(skip)]
    pub option_formatter: OptionFormatter,
}

impl Reading {
    /// The lines of the text that `path` names, on disk or in memory.
    pub(crate) fn lines(&self, path: &Path) -> Result<Lines, text::Error> {
        match self.memory.get(path) {
            None => text::open(path),
            Some(data) => data.open(path),
        }
    }

    /// Keeps `data`, and returns a label such as `<name>`, which stands for it wherever a path is asked for.
    pub fn hold(&mut self, name: &str, data: Data) -> PathBuf {
        let (mut label, mut copy) = (PathBuf::from(format!("<{name}>")), 1);
        while self.memory.contains_key(&label) {
            copy += 1;
            label = format!("<{name} {copy}>").into();
        }
        self.memory.insert(label.clone(), data);
        label
    }
}

/// A network file, and the name that its results are written under.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Source {
    /// The name, if it is not to be the file's.
    pub name: Option<String>,
    /// The file.
    pub path: PathBuf,
}

impl Source {
    /// The parser of a `NAME=PATH` or `PATH` argument.
    pub fn parser() -> impl TypedValueParser<Value = Self> {
        PathBufValueParser::new().map(Self::from)
    }
}

impl<P: Into<PathBuf>> From<P> for Source {
    /// Reads `NAME=PATH` or `PATH`. An existing file whose name has an equals sign is a path.
    fn from(argument: P) -> Self {
        let path: PathBuf = argument.into();
        match path.to_str().and_then(|text| text.split_once('=')).filter(|_| !path.exists()) {
            Some((name, path)) => Self { name: Some(name.into()), path: path.into() },
            None => Self { name: None, path },
        }
    }
}

/// Which networks are of one species.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum SpeciesChoice {
    /// Their taxids decide, or else their identifiers.
    #[default]
    Auto,
    /// All are.
    Same,
    /// No two are.
    Different,
    /// Those with equal labels are. There is one label for each network.
    Labels(Vec<String>),
}

impl FromStr for SpeciesChoice {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(match &*text.to_lowercase() {
            "auto" => Self::Auto,
            "same" => Self::Same,
            "different" => Self::Different,
            labels => Self::Labels(labels.split(',').map(|label| label.trim().into()).collect()),
        })
    }
}
