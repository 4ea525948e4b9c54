//! `asmodel cluster`.

use std::path::{Path, PathBuf};

use asmodel_core::Status;
use asmodel_evaluation::{ENRICHED_P_VALUE, Score};
use asmodel_pipeline::{Job, Outcome, REPORT, Record, SpeciesOutcome};
use asmodel_report::{counted, grouped};

use crate::input_args::FLAGS;
use crate::logging;

/// Finds the modules and complexes of one, two or more networks
#[derive(clap::Args)]
#[command(after_help = "Examples:
  asmodel cluster yeast.tsv human.tsv --similarity hits.m8 -o out
  asmodel cluster yeast.tsv -k 500 --reference known.gmt --annotations YEAST-mod.gaf.gz \
    --ontology go.obo -o out")]
pub struct Args {
    /// The folder for the results; an earlier run in it is replaced
    #[arg(short, long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    output: PathBuf,
    #[command(flatten)]
    job: Job,
}

pub fn run(args: Args, global: &super::Global) -> anyhow::Result<()> {
    let mut job = Job { output_directory: args.output, ..args.job };
    job.config.seed = global.seed;
    job.inputs.reading.option_formatter = FLAGS;
    let record = asmodel_pipeline::run_with(&job, &logging::control(), logging::warnings)?;
    print_ending(&record, &job.output_directory);
    Ok(())
}

fn print_ending(record: &Record, folder: &Path) {
    let mut found = counted(record.complexes(), "complex");
    if record.species.len() > 1 {
        found += &format!(", {}", counted(record.conserved, "conserved set"));
        found += &format!(
            ", {} {}",
            grouped(record.families),
            if record.families == 1 { "family" } else { "families" }
        );
    }
    tracing::info!(
        "\nFound {found} and {} in {:.2} s",
        counted(record.modules, "module"),
        record.seconds.total()
    );
    for list in &record.species {
        let networks: Vec<_> = list.networks.iter().map(|&index| &record.networks[index]).collect();
        if let [only] = networks[..] {
            tracing::info!("  {}{}", summary(list), enriched(only));
        } else {
            tracing::info!("  {}", summary(list));
            for network in networks {
                let score = network.reference.as_ref().map(|reference| &reference.complexes);
                let (name, complexes) = (&network.name, grouped(network.complexes));
                tracing::info!("    {name} holds {complexes} of them{}{}", matched(score), enriched(network));
            }
        }
        print_sources(record, list);
        print_news(list);
    }
    let warnings = match record.warnings.len() {
        0 => String::new(),
        count => format!(", which also lists the {} above", counted(count, "warning")),
    };
    tracing::info!("Open {}{warnings}", folder.join(REPORT).display());
}

fn summary(list: &SpeciesOutcome) -> String {
    format!("{}: {}{}", list.name, counted(list.complexes, "complex"), matched(list.reference.as_ref()))
}

fn matched(score: Option<&Score>) -> String {
    let said = score.map(|score| {
        let (matched, known) = (grouped(score.matched), grouped(score.reference));
        format!("; they match {matched} of {known} known ones, F = {:.3}", score.f)
    });
    said.unwrap_or_default()
}

fn enriched(network: &Outcome) -> String {
    let count = network.annotations.as_ref().map(|found| grouped(found.complexes.enriched_clusters));
    count.map(|count| format!("; {count} have a GO term at p < {ENRICHED_P_VALUE}")).unwrap_or_default()
}

fn print_sources(record: &Record, list: &SpeciesOutcome) {
    let transfers = record
        .transfers
        .iter()
        .filter(|transfer| transfer.species == list.networks[0] && transfer.status.is_accepted());
    let sources = transfers.filter_map(|transfer| {
        record.species.iter().find(|source| source.networks.contains(&transfer.source_networks[0]))
    });
    let sources = Vec::from_iter(sources.map(|source| &*source.name)).join(", ");
    if list.inferred > 0 && !sources.is_empty() {
        tracing::info!("    {} of them inferred from {sources}", grouped(list.inferred));
    }
}

fn print_news(list: &SpeciesOutcome) {
    let count =
        |status: Status| Some(format!("{} {}", grouped(*list.status.get(status.name())?), status.name()));
    let statuses: Vec<_> = Status::ALL.into_iter().filter_map(count).collect();
    if !statuses.is_empty() && list.complexes > 0 {
        tracing::info!("    by the reference: {}", statuses.join(", "));
    }
    if list.predicted_proteins > 0 {
        let proteins = counted(list.predicted_proteins, "poorly annotated protein");
        tracing::info!("    predictions.tsv proposes functions for {proteins}");
    }
}
