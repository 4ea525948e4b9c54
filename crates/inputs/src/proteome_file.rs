//! A proteome file: FASTA, or a list with one name a line.

use std::collections::BTreeSet;

use asmodel_formats::fasta::{self, Proteome};
use asmodel_formats::mapping::Mapping;
use asmodel_formats::text::{Error, Lines, excerpt};
use asmodel_graph::limits::MAX_PROTEINS;
use asmodel_graph::{Hits, Provenance, Scale, spelling};

/// The format of a list, in [`Provenance::format`].
pub(crate) const LIST_FORMAT: &str = "list of proteins";

/// Reads a proteome to its end. The names of a list have no self score.
pub(crate) fn read_proteome(mut lines: Lines) -> Result<(Proteome, Provenance), Error> {
    let is_content = |line: &&str| !line.trim().is_empty() && !line.starts_with([';', '#']);
    if lines.peek().find(is_content).is_some_and(|line| line.trim_start().starts_with('>')) {
        let origin = lines.error("");
        let (proteome, provenance) = fasta::read(lines)?;
        if let Some(name) = proteome.self_scores.names().find(|name| spelling::starts_formula(name)) {
            return Err(Error { message: format_formula_error(name), ..origin });
        }
        return Ok((proteome, provenance));
    }
    let (mut names, mut rows) = (BTreeSet::new(), 0);
    while let Some(line) = lines.next_line()? {
        // A spreadsheet quotes fields, and pads rows with separators.
        let name = line
            .text
            .trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '"' | ',' | ';'));
        if name.is_empty() || name.starts_with('#') {
            continue;
        }
        // The comma of `ADE5,7` separates no fields.
        let has_comma_separator =
            name.split(',').skip(1).any(|part| !part.bytes().all(|byte| byte.is_ascii_digit()));
        if has_comma_separator
            || name.contains(|letter: char| letter.is_whitespace() || letter.is_control() || letter == ';')
        {
            return Err(line.error(format!(
                "expected FASTA or one protein name a line, but found {}",
                excerpt(line.text)
            )));
        } else if spelling::starts_formula(name) {
            return Err(line.error(format_formula_error(name)));
        } else if names.len() == MAX_PROTEINS {
            return Err(line.error(format!("the file is over the limit of {MAX_PROTEINS} proteins")));
        }
        names.insert(name.to_owned());
        rows += 1;
    }
    if names.is_empty() {
        return Err(lines.error("has no proteins"));
    }
    let mut provenance = Provenance { format: LIST_FORMAT.into(), rows, ..Provenance::default() };
    let repeated_count = rows - names.len() as u64;
    provenance.dropped.extend((repeated_count > 0).then(|| ("repeated".into(), repeated_count)));
    let self_scores =
        Hits::new(&Vec::from_iter(names.into_iter().map(|name| (name, 0.0))), Vec::new(), Scale::Bits);
    Ok((Proteome { self_scores, names: Mapping { format: LIST_FORMAT, records: Vec::new() } }, provenance))
}

fn format_formula_error(name: &str) -> String {
    format!("the name {} would start a spreadsheet formula", excerpt(name))
}
