//! `run.json`: what went in, what was done, and what came of it.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use asmodel_core::{
    Clock, Clustering, Complex, Config, Curated, Evaluation, Ingredient, Kind, Map, MergeSummary, Method,
    Resolution, Solve, Status, TransferSummary,
};
use asmodel_evaluation::{AnnotationSummary, EnrichmentSummary, ReferenceSummary, Score, distinct};
use asmodel_formats::text::Input;
use serde::Serialize;

use crate::job::Job;
use crate::listing::PROGRAM;

/// The account of a finished run.
#[derive(Clone, Debug, Serialize)]
pub struct Record {
    /// Always `asmodel`.
    pub program: &'static str,
    /// Its version.
    pub version: &'static str,
    /// The seed of every random choice.
    pub seed: u64,
    /// The other settings.
    pub parameters: Parameters,
    /// The number of modules.
    pub modules: usize,
    /// The number of conserved sets.
    pub conserved: usize,
    /// The number of families of complexes across species.
    pub families: usize,
    /// The sources of complexes for each species with a proteome.
    pub transfers: Vec<TransferSummary>,
    /// The number of complexes.
    pub(crate) complexes: usize,
    /// What was found in each species.
    pub species: Vec<SpeciesOutcome>,
    /// What was found in each network.
    pub networks: Vec<Outcome>,
    /// What the user should know.
    pub warnings: Vec<String>,
    /// The time of each phase.
    pub seconds: Clock,
    /// The most memory that the process held, where the system tells.
    pub peak_bytes: Option<u64>,
    /// Checksums, dropped rows and match rates.
    pub inputs: asmodel_inputs::Summary,
    /// The references, annotations and ontology.
    pub standards: Vec<CuratedFile>,
    /// The files written, which the next run into the folder removes.
    pub outputs: Vec<String>,
    /// The eigensolves: one, or one per network for NCut, or none for a flow method.
    pub solver: Vec<Solve>,
}

impl Record {
    pub(crate) fn new(
        job: &Job,
        result: &Clustering,
        config: &Config,
        inputs: asmodel_inputs::Summary,
        standards: Vec<CuratedFile>,
        seconds: Clock,
    ) -> Self {
        let networks = 0..result.joint.networks().len();
        let warnings = inputs.warnings.iter().map(ToString::to_string);
        Self {
            program: PROGRAM,
            version: env!("CARGO_PKG_VERSION"),
            seed: config.seed,
            parameters: Parameters::new(job, config, result.statistics.resolution.clone()),
            modules: result.modules.len(),
            conserved: result.conserved.len(),
            families: result.families.len(),
            transfers: result.statistics.transfers.clone(),
            complexes: result.complexes.len(),
            species: result.maps().maps.iter().map(|map| SpeciesOutcome::new(result, map)).collect(),
            networks: networks
                .map(|network| Outcome::new(result, network, config.curated.get(network)))
                .collect(),
            warnings: warnings.chain(result.warnings.iter().map(ToString::to_string)).collect(),
            seconds,
            peak_bytes: asmodel_options::process::read_peak_memory(),
            inputs,
            standards,
            outputs: Vec::new(),
            solver: result.statistics.solves.clone(),
        }
    }

    /// The number of complexes of all species.
    pub fn complexes(&self) -> usize {
        self.complexes
    }

    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut *out, self)?;
        writeln!(out)
    }
}

/// The settings of a [`Job`], with defaults filled in.
#[derive(Clone, Debug, Serialize)]
pub struct Parameters {
    /// How modules were found.
    pub method: Method,
    /// k, or the inflation.
    #[serde(flatten)]
    pub resolution: Resolution,
    /// The eigensolver asked for.
    pub solver: &'static str,
    /// The budget in bytes, if one was given.
    pub max_memory: Option<u64>,
    /// The worker threads.
    pub threads: usize,
    /// The least score of a complex.
    pub min_score: f64,
    /// The largest false discovery rate of a complex.
    pub max_fdr: f64,
    /// The ingredients that their search left out.
    pub without: Vec<Ingredient>,
    /// The smallest set that was scored.
    pub min_size: usize,
    /// Whether annotations were read with an ontology, rather than as plain gene sets.
    pub has_ontology: bool,
    /// The least information content of a tested term.
    pub min_ic: f64,
    /// The evidence codes left out.
    pub excluded_evidence: Vec<String>,
}

impl Parameters {
    pub(crate) fn new(
        Job { standards, .. }: &Job,
        Config { method, solver, complexes, .. }: &Config,
        resolution: Resolution,
    ) -> Self {
        Self {
            method: *method,
            resolution,
            solver: solver.solver.name(),
            max_memory: solver.memory_budget.limit(),
            threads: rayon::current_num_threads(),
            min_score: complexes.min_score.get(),
            max_fdr: complexes.max_fdr.get(),
            without: complexes.without.clone(),
            min_size: standards.scoring.min_size.get(),
            has_ontology: standards.enrichment.ontology.is_some(),
            min_ic: standards.enrichment.min_information_content(),
            excluded_evidence: standards.enrichment.excluded_codes(),
        }
    }
}

/// The list of complexes of one species.
#[derive(Clone, Debug, Serialize)]
pub struct SpeciesOutcome {
    /// The label of its map, made of the names of its networks.
    pub name: String,
    /// Their indices.
    pub networks: Vec<usize>,
    /// The number of their distinct proteins.
    pub proteins: usize,
    /// The number of its complexes.
    pub complexes: usize,
    /// Those that are a part of another.
    pub parts: usize,
    /// Those that rest on another species' interactions alone.
    pub only_borrowed: usize,
    /// Those that were inferred from other species.
    pub inferred: usize,
    /// The score of the whole list, if a reference fits it.
    pub reference: Option<Score>,
    /// With a reference, the number of complexes that are `known`, `extended` and `novel`.
    pub status: BTreeMap<&'static str, usize>,
    /// The number of its proteins for which a function is predicted.
    pub predicted_proteins: usize,
}

impl SpeciesOutcome {
    fn new(result: &Clustering, map: &Map) -> Self {
        let is_own = |complex: &&Complex| complex.networks == map.networks;
        let own = || result.complexes.iter().filter(is_own);
        let reference = result.scores.iter().find(|&&(first, _)| first == map.networks[0]);
        let count = |status: Status| {
            let has = |complex: &&Complex| complex.novelty.as_ref().is_some_and(|of| of.status == status);
            reference.map(|_| (status.name(), own().filter(has).count()))
        };
        let predicted = result.predictions.iter().filter(|one| is_own(&&result.complexes[one.complex]));
        Self {
            name: map.name.clone(),
            networks: map.networks.clone(),
            proteins: map.proteins.len(),
            complexes: own().count(),
            parts: own().filter(|complex| complex.parent.is_some()).count(),
            only_borrowed: own().filter(|complex| complex.only_borrowed).count(),
            inferred: own().filter(|complex| complex.is_inferred).count(),
            reference: reference.map(|(_, score)| score.clone()),
            status: Status::ALL.into_iter().filter_map(count).collect(),
            predicted_proteins: distinct(predicted.map(|one| one.protein).collect()).len(),
        }
    }
}

/// What was found in one network.
#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    /// The network's name.
    pub name: String,
    /// The number of complexes in its view.
    pub complexes: usize,
    /// The number of modules that reach it.
    pub modules: usize,
    /// How far it trusts an interaction of each network, from 0 to 1.
    pub agreement: Vec<f64>,
    /// The weight, from 0 to 1, that it earns by how often its species' other networks confirm it.
    pub reliability: f64,
    /// Its scores, if a reference fits it.
    pub reference: Option<Evaluated<ReferenceSummary, Score>>,
    /// Its GO enrichment, if annotations fit it.
    pub annotations: Option<Evaluated<AnnotationSummary, EnrichmentSummary>>,
}

/// A reference or annotations, and how one network's clusters do by it.
#[derive(Clone, Debug, Serialize)]
pub struct Evaluated<Summary, Measure> {
    /// How it was joined to the network.
    pub summary: Summary,
    /// The measure of the complexes.
    pub complexes: Measure,
    /// The measure of the modules.
    pub modules: Measure,
}

impl<Summary: Clone, Measure> Evaluated<Summary, Measure> {
    fn new(summary: &Summary, [complexes, modules]: [Option<Measure>; 2]) -> Option<Self> {
        Some(Self { summary: summary.clone(), complexes: complexes?, modules: modules? })
    }
}

impl Outcome {
    fn new(result: &Clustering, network: usize, curated: Option<&Curated>) -> Self {
        const KINDS: [Kind; 2] = [Kind::Complex, Kind::Module];
        let evaluations: [Option<&Evaluation>; 2] = KINDS.map(|kind| result.evaluation(network, kind));
        let [complexes, modules] = KINDS.map(|kind| result.views_of(network, kind).len());
        let scores = evaluations.map(|evaluation| evaluation?.score.clone());
        let enriched = evaluations.map(|evaluation| evaluation?.enrichment.clone());
        let reliability =
            |merge: &MergeSummary| Some(merge.reliability[merge.networks.binary_search(&network).ok()?]);
        Self {
            reliability: result.statistics.merges.iter().find_map(reliability).unwrap_or(1.0),
            name: result.joint.networks()[network].name.clone(),
            complexes,
            modules,
            agreement: result.statistics.agreement.get(network).cloned().unwrap_or_default(),
            reference: curated
                .and_then(|curated| Evaluated::new(curated.reference.as_ref()?.summary(), scores)),
            annotations: curated
                .and_then(|curated| Evaluated::new(curated.annotations.as_ref()?.summary(), enriched)),
        }
    }
}

/// A file that clusters were evaluated against.
#[derive(Clone, Debug, Serialize)]
pub struct CuratedFile {
    /// Its path as given.
    pub path: String,
    /// Its size as stored. A pipe can be read only once, and has none.
    pub bytes: Option<u64>,
    /// Its SHA-256 as stored, unless it is a pipe.
    pub sha256: Option<String>,
}

impl CuratedFile {
    pub(crate) fn new(path: &Path) -> Self {
        let checksum = path.is_file().then(|| Input::new(path)?.checksum());
        let (bytes, sha256) = checksum.and_then(Result::ok).unzip();
        Self { path: path.display().to_string(), bytes, sha256 }
    }
}
