//! The names that a table or a FASTA file gives each protein.

use asmodel_graph::spelling;

use crate::Identifier;
use crate::identifier::{is_integer, is_missing};

/// A mapping file's format and records.
#[derive(Clone, Debug, PartialEq)]
pub struct Mapping {
    /// The format that it was recognised as.
    pub format: &'static str,
    /// One for each distinct first identifier.
    pub records: Vec<Record>,
}

/// What is known of one protein or gene.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// Its official names, each with its kind where that is known.
    pub official: Vec<(Option<Identifier>, String)>,
    /// Its informal names.
    pub synonyms: Vec<String>,
    /// Its species, where the table says.
    pub taxid: Option<u32>,
    /// Whether it is a reviewed (Swiss-Prot) entry, which outranks others that bear the same name.
    pub reviewed: bool,
}

impl Record {
    pub(crate) fn add(&mut self, kind: Option<Identifier>, name: &str) {
        // A bare number of no known kind would pass for an Entrez gene.
        let misleads = kind.is_none() && is_integer(name) && !self.official.is_empty();
        if !is_missing(name) && !misleads && !spelling::starts_formula(name) {
            self.official.push((kind, name.into()));
        }
    }

    pub(crate) fn add_list(&mut self, kind: Option<Identifier>, cell: &str) {
        list(cell).for_each(|name| self.add(kind, name));
    }

    /// Adds one of a gene's further names. A yeast ORF is official wherever it is listed.
    pub(crate) fn add_synonym(&mut self, name: &str) {
        if spelling::is_yeast_orf(name) {
            self.add(Some(Identifier::Systematic), name);
        } else if !is_missing(name) {
            self.synonyms.push(name.into());
        }
    }

    /// A Swiss-Prot entry has a mnemonic name, where TrEMBL's repeats the accession.
    pub(crate) fn add_entry_name(&mut self, accession: &str, name: &str) {
        self.add(None, name);
        self.reviewed |= !name.starts_with(accession);
    }
}

/// The names in a cell. A comma between digits is part of a name, as in `ADE5,7`.
pub(crate) fn list(cell: &str) -> impl Iterator<Item = &str> {
    let is_title = cell.starts_with("sp|") || cell.starts_with("tr|") || cell.starts_with("gi|");
    let parts = cell.split(move |c| c == ';' || (c == '|' && !is_title)).flat_map(|part| part.split(", "));
    parts
        .flat_map(|part| part.split(move |c| c == ',' && part.split(',').all(spelling::is_species_specific)))
        .map(str::trim)
}
