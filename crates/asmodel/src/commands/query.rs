//! `asmodel query`.

use std::path::PathBuf;

use anyhow::Context;
use asmodel_pipeline::export::Finished;
use asmodel_pipeline::query::{self, QueryOptions};

use crate::{lists, output};

/// Finds the complexes of a finished run that a list of genes hits, or whose scores shift
#[derive(clap::Args)]
#[command(after_help = "Examples:
  asmodel query out hits.txt
  asmodel query out EXOSC2,EXOSC3,DIS3
  asmodel query out screen.csv --background library.csv -o complexes.tsv
  asmodel query out deseq2.csv --score-column stat
  asmodel query out saint.txt --bait STRN3 --dot-plot dots.svg")]
pub struct Args {
    /// The folder that `cluster` wrote
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    run: PathBuf,
    /// A file of genes, a table with a column of them, or SAINT's output; `-` for standard input; or the names themselves
    #[arg(value_name = "LIST")]
    list: PathBuf,
    /// A file of all genes that could have been listed [default: the run's proteins of the list's species]
    #[arg(short, long, value_name = "FILE", conflicts_with_all = ["score_column", "correlation"])]
    background: Option<PathBuf>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// For a SAINT table, also draw its baits and preys by complex, as SVG
    #[arg(long, value_name = "FILE", conflicts_with = "score_column")]
    dot_plot: Option<PathBuf>,
    #[command(flatten)]
    options: QueryOptions,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (stored, options) = (args.run.join(asmodel_pipeline::CLUSTERS), &args.options);
    output::guard(
        [&stored, &args.list].into_iter().chain(&args.background),
        args.output.iter().chain(&args.dot_plot),
    )?;
    lists::check_score_options(options)?;
    let finished = Finished::open(&args.run)?;
    let result = finished.clustering();
    let finder = lists::create_finder(options, result)?;
    let describe_failure = || format!("cannot query {}", args.list.display());
    let table = if options.score_column.is_some() {
        let list = query::read_list(&args.list, &finder, &options.for_scores())?;
        query::test_scores(result, &finder, &list, options).with_context(describe_failure)?
    } else {
        let list = lists::read_argument(&args.list, &finder, options)?;
        let read_background =
            |path: &PathBuf| query::read_list(path, &finder, &QueryOptions::for_background());
        let background = args.background.as_ref().map(read_background).transpose()?;
        let (table, answer) = query::test_hits(result, &finder, &list, background.as_ref())
            .map_err(|error| match error {
                query::Error::ScoreTable { .. } => anyhow::anyhow!("{error} with --score-column"),
                _ => error.into(),
            })
            .with_context(describe_failure)?;
        if let Some(path) = &args.dot_plot {
            let plot = query::build_dot_plot(result, &finder, &list, &answer, options)
                .with_context(describe_failure)?;
            output::write(Some(path), |out| Ok(plot.write_svg(out)?))?;
        }
        table
    };
    output::write(args.output.as_deref(), |out| Ok(table.write_tsv(out)?))
}
