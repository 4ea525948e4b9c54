//! `asmodel enrich`.

use std::f64::consts::LN_10;
use std::path::PathBuf;

use anyhow::Context;
use asmodel_evaluation::{AnnotationSummary, Annotations, ENRICHED_P_VALUE, Enrichment, EnrichmentSummary};
use asmodel_inputs::curated::{Clusters, EnrichmentOptions, Request};
use asmodel_pipeline::{TermSelection, tables};
use rayon::prelude::*;
use serde::Serialize;

use crate::cluster_args::ClusterArgs;
use crate::output;

/// Clusters whose rows are made at a time, which bounds the memory that they take.
const CLUSTERS_PER_WRITE: usize = 64;

/// Test any tool's clusters for enriched GO terms
///
/// Writes a TSV with a row for each cluster and each term that one of its proteins has, best first. The p-value
/// is the hypergeometric tail against all proteins of the network. The q-value corrects it for the terms tested.
#[derive(clap::Args)]
#[command(
    mut_arg("annotations", |arg| arg.required(true)),
    mut_arg("network", |arg| arg.required(true)),
    after_help = "Example:\n  asmodel enrich out/yeast.complexes.txt --network yeast.tsv \\\n    \
                  --annotations YEAST-mod.gaf.gz --ontology go-basic.obo --max-q 0.05 --top 3"
)]
pub struct Args {
    #[command(flatten)]
    selection: TermSelection,
    /// Print the paper's summary as JSON: the count of enriched terms, and each cluster's best
    #[arg(long, conflicts_with_all = ["max_q", "top"])]
    json: bool,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    clusters: ClusterArgs,
    #[command(flatten)]
    enrichment: EnrichmentOptions,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    summary: &'a EnrichmentSummary,
    standard: &'a AnnotationSummary,
    best: Vec<Best<'a>>,
}

/// A cluster's best term.
#[derive(Serialize)]
struct Best<'a> {
    cluster: &'a str,
    size: usize,
    term: &'a str,
    name: &'a str,
    p_value: f64,
    q_value: f64,
    /// Still exact where the p-value is too small for a float.
    log10_p: f64,
}

pub fn run(args: Args, _global: &super::Global) -> anyhow::Result<()> {
    let standards = Request { enrichment: args.enrichment, ..Request::default() };
    output::write(args.output.as_deref(), |out| {
        let (joint, clusters, curated) = args.clusters.load(&standards, args.output.as_deref())?;
        let annotations = &curated.annotations.context("no annotations fit the network")?;
        let enrichment = &annotations.enrich(&clusters.members);
        if args.json {
            serde_json::to_writer_pretty(&mut *out, &json(annotations, &clusters, enrichment))?;
            writeln!(out)?;
        } else {
            let explain = |index: usize| {
                annotations.explain(index, &clusters.members[index], args.selection.select(enrichment, index))
            };
            let (label, total) = (|index: usize| clusters.labels[index].clone(), clusters.members.len());
            tables::terms(&joint, &[], label).write_tsv(out)?;
            for first in (0..total).step_by(CLUSTERS_PER_WRITE) {
                let batch = (first..total.min(first + CLUSTERS_PER_WRITE)).into_par_iter();
                tables::terms(&joint, &batch.flat_map_iter(explain).collect::<Vec<_>>(), label)
                    .write_rows(out)?;
            }
        }
        out.flush()?;
        let EnrichmentSummary { clusters, enriched_clusters, enriched_terms } = enrichment.summary;
        tracing::info!(
            "{enriched_terms} terms have p < {ENRICHED_P_VALUE}, in {enriched_clusters} of the {clusters} clusters \
             of two or more proteins"
        );
        Ok(())
    })
}

fn json<'a>(annotations: &'a Annotations, clusters: &'a Clusters, enrichment: &'a Enrichment) -> Json<'a> {
    let best = |index: usize| {
        let finding = enrichment.clusters[index].first()?;
        let term = annotations.term(finding.term);
        Some(Best {
            cluster: &clusters.labels[index],
            size: clusters.members[index].len(),
            term: &term.id,
            name: &term.name,
            p_value: finding.p_value(),
            q_value: finding.q_value(),
            log10_p: finding.ln_p / LN_10,
        })
    };
    let best = (0..clusters.members.len()).filter_map(best).collect();
    Json { summary: &enrichment.summary, standard: annotations.summary(), best }
}
