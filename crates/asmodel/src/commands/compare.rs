//! `asmodel compare`.

use std::path::PathBuf;

use asmodel_core::{Config, MAX_Q, SolverOptions};
use asmodel_inputs::{Request, Source, curated};
use asmodel_options::SignificanceLevel;
use asmodel_pipeline::comparison::{self, Compared, Measured, MeasuredSource};
use asmodel_pipeline::{Inputs, Job, REPORT};
use asmodel_report::counted;

use crate::input_args::ReadingArgs;
use crate::{WrongCall, logging};

/// Tells which complexes are shared, rewired or specific between two conditions of one species
#[derive(clap::Args)]
#[command(after_help = "Examples:
  asmodel compare control.tsv treated.tsv -o changes
  asmodel compare saint.txt --condition DMSO,rapamycin -o changes
  asmodel compare wt.tsv ko.tsv --measured ko=proteome.txt -o changes
  asmodel compare 293T=bioplex-293t.tsv HCT116=bioplex-hct116.tsv --reference corum.txt -o lines")]
pub struct Args {
    /// The first condition's network, in any supported format; NAME=PATH names it
    #[arg(value_name = "A", value_parser = Source::parser())]
    first: Source,
    /// The second condition's. Subunits are gained or lost in B, as compared with A. Leave it out if A has both --condition words
    #[arg(value_name = "B", value_parser = Source::parser())]
    second: Option<Source>,
    /// The folder for the results; an earlier comparison in it is replaced
    #[arg(short, long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    output: PathBuf,
    /// Call a complex changed up to this q-value
    #[arg(long, value_name = "Q", default_value_t = SignificanceLevel::literal(MAX_Q))]
    max_q: SignificanceLevel,
    /// A list of the proteins that were looked for in the network NAME, or without NAME= in both, so that their absence counts
    #[arg(long, value_name = "NAME=FILE", value_parser = Source::parser())]
    measured: Vec<Source>,
    #[command(flatten)]
    reading: ReadingArgs,
    #[command(flatten)]
    curated: curated::Request,
    #[command(flatten)]
    solver: SolverOptions,
}

pub fn run(args: Args, global: &super::Global) -> anyhow::Result<()> {
    let (networks, reading) =
        (Vec::from_iter([args.first].into_iter().chain(args.second)), args.reading.reading());
    let mut job = Job {
        inputs: Request { networks, reading, ..Request::default() },
        standards: args.curated,
        config: Config { solver: args.solver, seed: global.seed, ..Config::default() },
        output_directory: args.output,
    };
    comparison::prepare_request(&mut job.inputs);
    if job.inputs.networks.len() < 2 {
        return Err(
            WrongCall("give two networks, or one table of pull-downs with --condition A,B".into()).into()
        );
    }
    let to_measured = |Source { name, path }| Measured { side: name, source: MeasuredSource::File(path) };
    let measured: Vec<_> = args.measured.into_iter().map(to_measured).collect();
    let (output_directory, control) = (comparison::open_directory(&job)?, logging::control());
    let mut compared = Compared::new(Inputs::read(&job, None, &control)?, args.max_q, &measured, &control)?;
    comparison::warnings(&compared.comparison).iter().for_each(|warning| tracing::warn!("{warning}"));
    compared.warnings = logging::warnings();
    compared.write(&output_directory, &control)?;

    let result = &compared.comparison;
    let [first, second] = [0, 1].map(|side| &result.clustering.joint.networks()[side].name);
    let [forward, backward] = result.depths.map(|depth| 100.0 * depth.recaptured);
    tracing::info!("\nCompared {}: {}", counted(result.changes.len(), "complex"), comparison::tally(result));
    tracing::info!(
        "In unchanged ones, {second} has {forward:.0}% of the interactions of {first}, and {first} has {backward:.0}% of those of {second}"
    );
    tracing::info!("Open {}", job.output_directory.join(REPORT).display());
    Ok(())
}
