//! Lists of genes on the command line, for `query` and `export`.

use std::path::Path;

use asmodel_core::Clustering;
use asmodel_pipeline::query::{self, List, QueryOptions};
use asmodel_query::Finder;

use crate::WrongCall;

pub fn check_score_options(options: &QueryOptions) -> Result<(), WrongCall> {
    match (&options.correlation, &options.score_column) {
        (Some(_), None) => Err(WrongCall("--correlation needs --score-column".into())),
        _ => Ok(()),
    }
}

pub fn create_finder<'a>(options: &QueryOptions, result: &'a Clustering) -> Result<Finder<'a>, WrongCall> {
    options.create_finder(result).map_err(|error| WrongCall(error.to_string()))
}

/// The genes of the file called `argument` or, if there is no such file, those that it names itself.
pub fn read_argument(argument: &Path, finder: &Finder, options: &QueryOptions) -> anyhow::Result<List> {
    let typed = argument.to_str().map(|text| finder.split(text)).unwrap_or_default();
    let is_file = argument == Path::new("-") || argument.metadata().is_ok_and(|metadata| !metadata.is_dir());
    let looks_like_file = argument.extension().is_some() || argument.components().count() > 1;
    if !is_file && (!looks_like_file || !finder.resolve(&typed).proteins.is_empty()) {
        return Ok(List { names: typed, ..List::default() });
    }
    Ok(query::read_list(argument, finder, &options.for_hits())?)
}
