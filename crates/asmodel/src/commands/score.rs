//! `asmodel score`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use asmodel_evaluation::{ReferenceSummary, Score};
use asmodel_inputs::curated::{Request, ScoringOptions};
use asmodel_pipeline::tables;
use serde::Serialize;

use crate::cluster_args::ClusterArgs;
use crate::output;

/// Score any tool's clusters against known complexes
///
/// A cluster matches a complex when shared² / (size × size) is above 0.25. With --network, both are first
/// cut down to its proteins; without, the whole reference counts. A set that is listed twice counts once.
#[derive(clap::Args)]
#[command(
    mut_arg("references", |arg| arg.required(true)),
    after_help = "Example:\n  asmodel score out/yeast.complexes.txt --reference CYC2008.tab --network yeast.tsv"
)]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print each cluster's closest complex, as a TSV
    #[arg(long, conflicts_with = "json")]
    matches: bool,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    clusters: ClusterArgs,
    #[command(flatten)]
    scoring: ScoringOptions,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    score: Score,
    standard: &'a ReferenceSummary,
}

pub fn run(args: Args, _global: &super::Global) -> anyhow::Result<()> {
    let standards = Request { scoring: args.scoring, ..Request::default() };
    output::write(args.output.as_deref(), |out| {
        let (_, clusters, curated) = args.clusters.load(&standards, args.output.as_deref())?;
        let reference = curated.reference.context("no reference fits the network")?;
        if args.matches {
            return Ok(tables::matches(&reference, &clusters).write_tsv(out)?);
        }
        let score = reference.score(&clusters.members);
        if args.json {
            serde_json::to_writer_pretty(&mut *out, &Json { score, standard: reference.summary() })?;
            return Ok(writeln!(out)?);
        }
        Ok(write_score(out, &score, reference.summary())?)
    })
}

fn write_score(out: &mut dyn Write, score: &Score, summary: &ReferenceSummary) -> io::Result<()> {
    let Score { predicted, reference, matched, covered, .. } = score;
    let ReferenceSummary { min_size, proteins, proteins_in_network, .. } = summary;
    writeln!(out, "clusters        {predicted} with {min_size} or more proteins")?;
    writeln!(
        out,
        "reference       {reference} complexes; {proteins_in_network} of {proteins} proteins are in the network"
    )?;
    writeln!(out, "matched         {matched} complexes")?;
    writeln!(out, "precision       {:.3}\nrecall          {:.3}", score.precision, score.recall)?;
    writeln!(out, "F               {:.3}\none-to-one F    {:.3}", score.f, score.one_to_one_f)?;
    writeln!(out, "matching ratio  {:.3}", score.matching_ratio)?;
    writeln!(out, "accuracy        {:.3}", score.accuracy)?;
    writeln!(out, "coverage        {:.3} ({covered} proteins)", score.coverage)?;
    score.nmi.map_or(Ok(()), |nmi| writeln!(out, "NMI             {nmi:.3}"))
}
