//! The calls that take a list of genes or of scores: `query`, `dot_plot`, and all that export clusters.

use std::io::Write;
use std::path::{Path, PathBuf};

use asmodel_compare::Change;
use asmodel_core::Clustering;
use asmodel_pipeline::atomic::TemporaryFile;
use asmodel_pipeline::export::{self, ExportOptions, Format, UserLists};
use asmodel_pipeline::query::{self, List, ListOptions, QueryOptions};
use asmodel_query::Finder;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::call::Call;
use crate::data::Data;
use crate::errors::{of_pipeline, of_value};
use crate::keywords::Keywords;
use crate::tables::Columns;

/// A list of genes or of scores, as `asmodel._export.convert_genes` passes it.
#[derive(FromPyObject)]
pub enum Genes {
    Names {
        #[pyo3(item)]
        names: Vec<String>,
    },
    Scores {
        #[pyo3(item)]
        scores: Vec<(String, f64)>,
    },
    Text {
        #[pyo3(item)]
        text: String,
    },
    Frame {
        #[pyo3(item)]
        frame: Data,
    },
    File {
        #[pyo3(item)]
        file: PathBuf,
    },
}

impl Genes {
    fn read(self, finder: &Finder, options: &ListOptions) -> PyResult<List> {
        let is_table = matches!(self, Self::Frame { .. } | Self::File { .. });
        if !is_table
            && (!options.baits.is_empty()
                || options.score_column.is_some() && !matches!(self, Self::Scores { .. }))
        {
            return Err(PyValueError::new_err("`bait` and `score_column` need a DataFrame or a file"));
        }
        Ok(match self {
            Self::Names { names } => List { names, ..List::default() },
            Self::Scores { scores } => List {
                names: scores.iter().map(|(name, _)| name.clone()).collect(),
                scores,
                ..List::default()
            },
            Self::Text { text } => List { names: finder.split(&text), ..List::default() },
            Self::Frame { frame } => {
                let lines = frame.0.open("<genes>".as_ref()).map_err(of_value)?;
                query::read_lines(lines, finder, options).map_err(of_value)?
            }
            Self::File { file } => query::read_list(&file, finder, options).map_err(of_value)?,
        })
    }

    fn get_path(&self) -> Option<&Path> {
        if let Self::File { file } = self { Some(file) } else { None }
    }
}

fn convert_error(error: query::Error) -> PyErr {
    match error {
        query::Error::ScoreTable { .. } => PyValueError::new_err(format!("{error} with `score_column`")),
        _ => of_value(error),
    }
}

/// The table of `query`.
pub fn run_query(
    result: &Clustering,
    call: Call,
    keywords: Keywords,
    genes: Genes,
    background: Option<Genes>,
) -> PyResult<Columns> {
    let options: QueryOptions = keywords.parse()?;
    let has_scores = options.score_column.is_some() || matches!(genes, Genes::Scores { .. });
    if has_scores && background.is_some() {
        return Err(PyValueError::new_err("scores take no `background`: it is all scored genes"));
    } else if !has_scores && options.correlation.is_some() {
        return Err(PyValueError::new_err("`correlation` needs scores"));
    }
    call.run(|_| {
        let finder = options.create_finder(result).map_err(of_value)?;
        let table = if has_scores {
            query::test_scores(result, &finder, &genes.read(&finder, &options.for_scores())?, &options)
        } else {
            let list = genes.read(&finder, &options.for_hits())?;
            let background =
                background.map(|genes| genes.read(&finder, &QueryOptions::for_background())).transpose()?;
            query::test_hits(result, &finder, &list, background.as_ref()).map(|(table, _)| table)
        };
        Ok(table.map_err(convert_error)?.into())
    })
}

/// The dot plot of a table of pull-downs, as SVG.
pub fn draw_dot_plot(result: &Clustering, call: Call, keywords: Keywords, genes: Genes) -> PyResult<Vec<u8>> {
    let options: QueryOptions = keywords.parse()?;
    call.run(|_| {
        let (finder, mut svg) = (options.create_finder(result).map_err(of_value)?, Vec::new());
        let list = genes.read(&finder, &options.for_hits())?;
        let (_, answer) = query::test_hits(result, &finder, &list, None).map_err(convert_error)?;
        query::build_dot_plot(result, &finder, &list, &answer, &options)
            .map_err(of_value)?
            .write_svg(&mut svg)?;
        Ok(svg)
    })
}

/// The hits and the scores of an export, and the file to write. Without a file, the contents are returned.
#[derive(FromPyObject)]
pub struct ExportRequest(Option<Genes>, Option<Genes>, Option<PathBuf>);

pub fn run_export(
    result: &Clustering,
    changes: Option<&[Change]>,
    call: Call,
    keywords: Keywords,
    ExportRequest(hits, scores, path): ExportRequest,
) -> PyResult<Vec<u8>> {
    let (options, export_options): (QueryOptions, ExportOptions) = (keywords.parse()?, keywords.parse()?);
    let format = Format::choose(export_options.format, path.as_deref()).map_err(of_value)?;
    if options.score_column.is_none()
        && scores.as_ref().is_some_and(|scores| !matches!(scores, Genes::Scores { .. }))
    {
        return Err(PyValueError::new_err(
            "`scores` must be a Series of numbers indexed by gene, or a table with its `score_column`",
        ));
    } else if options.score_column.is_some() && scores.is_none() {
        return Err(PyValueError::new_err("`score_column` needs `scores`"));
    }
    let inputs = hits.iter().chain(&scores).filter_map(Genes::get_path);
    asmodel_pipeline::guard::check(inputs, &path).map_err(of_pipeline)?;
    call.run(|_| {
        let mut lists = None;
        if hits.is_some() || scores.is_some() {
            let finder = options.create_finder(result).map_err(of_value)?;
            let hits =
                Vec::from_iter(hits.map(|genes| genes.read(&finder, &options.for_hits())).transpose()?);
            let scores = scores.map(|genes| genes.read(&finder, &options.for_scores())).transpose()?;
            lists = Some(UserLists { finder, options: &options, hits, scores });
        }
        let (selection, mut contents) =
            (export_options.select(result, changes, lists).map_err(of_value)?, Vec::new());
        export::write(&selection, format, &mut contents).map_err(of_value)?;
        let Some(path) = &path else { return Ok(contents) };
        let file = TemporaryFile::new(path)?;
        file.file().write_all(&contents)?;
        file.publish()?;
        Ok(Vec::new())
    })
}
