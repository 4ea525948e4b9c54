//! A query of a finished run: reading the user's list, testing it, and the table of the answer.

mod hits;
mod options;
mod pull_down;
mod scores;
mod warnings;

use std::path::Path;

use asmodel_formats::gene_list::{self, Lexicon};
use asmodel_formats::text::{self, Lines};
use asmodel_query::Finder;
use asmodel_report::counted;

pub use asmodel_formats::gene_list::{GeneList as List, ListOptions};
pub use hits::test_hits;
pub use options::QueryOptions;
pub use pull_down::build_dot_plot;
pub use scores::test_scores;

pub(crate) use scores::{rank_complexes, resolve_scores};
pub(crate) use warnings::log_unused_names;

/// Why a list has no answer.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The list, or an option, does not fit the run.
    #[error(transparent)]
    Query(#[from] asmodel_query::Error),
    /// A table with a score for most genes was given as a list of hits. A front end appends its name for the option.
    #[error(
        "the table has {list_size} of the {background_size} proteins, so it is no list of hits; keep only its hits, or \
         test one of the columns {columns}"
    )]
    ScoreTable {
        /// The number of the species' proteins in the table.
        list_size: usize,
        /// The number in the background.
        background_size: usize,
        /// The table's numeric columns.
        columns: String,
    },
    /// There is nothing to put into a dot plot.
    #[error("a dot plot needs a table of baits and preys, such as SAINT's, with a prey that is in a complex")]
    NoPullDown,
}

/// Reads a bare list, a table with a column of genes, or the preys of pull-downs. `-` is standard input.
pub fn read_list(path: &Path, finder: &Finder, options: &ListOptions) -> Result<List, text::Error> {
    let list = read_lines(text::open(path)?, finder, options)?;
    if !list.baits.is_empty() {
        let (preys, baits) = (counted(list.names.len(), "prey"), counted(list.baits.len(), "bait"));
        tracing::info!("{}: SAINT, {preys} of {baits} pass the cut-off", path.display());
    } else if !list.columns.is_empty() {
        tracing::info!("{}: the genes are taken from column {}", path.display(), list.columns.join(" and "));
    }
    Ok(list)
}

/// As [`read_list`], for text or a frame that is already open.
pub fn read_lines(lines: Lines, finder: &Finder, options: &ListOptions) -> Result<List, text::Error> {
    let lexicon = Lexicon { is_known: &|name| finder.knows(name), split: &|field| finder.split(field) };
    gene_list::read(lines, &lexicon, options)
}
