//! `asmodel export`.

use std::path::PathBuf;

use asmodel_core::Clustering;
use asmodel_pipeline::export::{self, ExportOptions, Finished, Format, UserLists};
use asmodel_pipeline::query::{self, QueryOptions};

use crate::{WrongCall, lists, output};

/// Writes a finished run or comparison, or some of its clusters, for Cytoscape, as gene sets, as a table or as a figure
#[derive(clap::Args)]
#[command(after_help = "Examples:
  asmodel export out -o run.cx2
  asmodel export out --cluster C3,S1 -o figure.svg
  asmodel export out --protein RPB1 -o rpb1.graphml
  asmodel export out --protein hits.txt -o hits.svg
  asmodel export out --scores deseq2.csv --score-column stat -o shifts.svg
  asmodel export out --min-confidence 0.8 -o confident.tsv
  asmodel export out --kind complex -o complexes.gmt")]
pub struct Args {
    /// The folder that `cluster` or `compare` wrote
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    run: PathBuf,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    selection: ExportOptions,
    /// Only the complexes that hold these proteins, or their modules if none does: a name, a list, or a file as for `query`
    #[arg(short, long, value_name = "LIST")]
    protein: Vec<PathBuf>,
    /// Colour the proteins by this table's --score-column; by itself, it chooses the complexes that shift
    #[arg(long, value_name = "TABLE", requires = "score_column")]
    scores: Option<PathBuf>,
    #[command(flatten)]
    options: QueryOptions,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let format = Format::choose(args.selection.format, args.output.as_deref())
        .map_err(|error| WrongCall(format!("give --format or -o: {error}")))?;
    lists::check_score_options(&args.options)?;
    let stored = args.run.join(asmodel_pipeline::CLUSTERS);
    output::guard([&stored].into_iter().chain(&args.protein).chain(&args.scores), &args.output)?;
    let finished = Finished::open(&args.run)?;
    let result = finished.clustering();
    let selection = args.selection.select(result, finished.changes(), args.read_lists(result)?)?;
    output::write(args.output.as_deref(), |out| Ok(export::write(&selection, format, out)?))
}

impl Args {
    fn read_lists<'a>(&'a self, result: &'a Clustering) -> anyhow::Result<Option<UserLists<'a>>> {
        let options = &self.options;
        // As in `query`, the score column makes the one list a table of scores.
        let (score_path, hit_paths) = match (&self.scores, &self.protein[..]) {
            (None, [table]) if options.score_column.is_some() => (Some(table), &[][..]),
            (None, _) if options.score_column.is_some() => {
                Err(WrongCall("--score-column needs --scores".into()))?
            }
            (scores, hits) => (scores.as_ref(), hits),
        };
        if score_path.is_none() && hit_paths.is_empty() {
            return Ok(None);
        }
        let finder = lists::create_finder(options, result)?;
        let hits = hit_paths.iter().map(|argument| lists::read_argument(argument, &finder, options));
        let hits = hits.collect::<Result<_, _>>()?;
        let scores =
            score_path.map(|path| query::read_list(path, &finder, &options.for_scores())).transpose()?;
        Ok(Some(UserLists { finder, options, hits, scores }))
    }
}
