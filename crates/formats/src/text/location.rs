//! Where a name or a number stands, for an error to point at.

use std::fmt::Display;

use asmodel_graph::limits::MAX_PAIRS;

use super::{Error, excerpt};

/// The longest name accepted. Titles of FASTA records, the longest in use, take a few hundred bytes.
const MAX_NAME_BYTES: usize = 1000;

/// A row of a file, or an item of a list in memory.
pub(crate) trait Location {
    fn error(&self, message: impl Display) -> Error;

    /// The most pairs that may be kept from its file.
    fn max_pairs(&self) -> usize {
        MAX_PAIRS
    }

    /// Refuses what a spreadsheet left of a protein's `name`, or would run as a formula.
    fn check_protein(&self, name: &str) -> Result<(), Error> {
        let message = if asmodel_graph::spelling::starts_formula(name) {
            "would start a spreadsheet formula"
        } else if ["#NAME?", "#REF!", "#VALUE!", "#DIV/0!"].contains(&name) {
            "is a spreadsheet's error"
        } else {
            return Ok(());
        };
        Err(self.error(format!("the name {} {message}; the file is probably damaged", excerpt(name))))
    }

    /// Refuses a `name` from here that could not be written back faithfully.
    fn check_name(&self, name: &str) -> Result<(), Error> {
        let message = if name.len() > MAX_NAME_BYTES {
            format!("is over the limit of {MAX_NAME_BYTES} bytes")
        } else if name.contains(char::REPLACEMENT_CHARACTER) {
            "is not valid UTF-8; save the file as UTF-8".into()
        } else if name.contains(char::is_control) {
            "holds a tab, line break or other control character".into()
        } else {
            return Ok(());
        };
        Err(self.error(format!("the name {} {message}", excerpt(name))))
    }
}

/// Something that has no line to be found by.
pub(crate) struct WholeInput<'a> {
    pub origin: &'a str,
}

impl Location for WholeInput<'_> {
    fn error(&self, message: impl Display) -> Error {
        Error::new(self.origin, message)
    }
}
