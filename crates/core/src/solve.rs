//! From a joint graph to its modules and complexes.

use asmodel_complexes::{ModuleCount, SearchResult, Walk};
use asmodel_control::Control;
use asmodel_graph::Joint;
use asmodel_options::Count;

use crate::config::Config;
use crate::error::Error;
use crate::flow;
use crate::memory::{SCRATCH_BYTES, for_curated, held_for, require};
use crate::method::{Method, Part, merged};
use crate::result::{Resolution, Solve, Statistics};
use crate::spectral::{self, Embedding};
use crate::warning::Warning;

pub(crate) struct Solution {
    /// Each node's module, numbered from 0 by descending size, if it has an interaction.
    pub labels: Vec<Option<u32>>,
    pub search: SearchResult,
    pub statistics: Statistics,
    pub warnings: Vec<Warning>,
}

/// One clustering under way.
struct Solver<'a> {
    /// With the proteins that have no interaction, which the modules omit.
    full_joint: &'a Joint,
    config: &'a Config,
    /// Those of the configuration, with room for the search beside the embedding.
    options: spectral::Options,
    control: &'a Control,
    statistics: Statistics,
    warnings: Vec<Warning>,
}

pub(crate) fn solve(joint: &Joint, config: &Config, control: &Control) -> Result<Solution, Error> {
    let (curated, evaluation) = for_curated(&config.curated);
    // Evaluating and writing take the place of the search, and writing takes less.
    let later = asmodel_complexes::estimate_memory(joint).max(evaluation);
    // The search runs beside a joint walk's embedding, whose own estimate then covers both.
    if !matches!(config.method, Method::Asmodel | Method::Walk) {
        // The scratch buffers of the preceding eigensolve or flow remain resident during the search.
        require(
            "the search for complexes",
            held_for(joint) + curated + SCRATCH_BYTES,
            later,
            config.solver.memory_budget.limit(),
        )?;
    }
    let options = config.spectral(joint, later);
    let mut solver = Solver {
        full_joint: joint,
        config,
        options,
        control,
        statistics: Statistics::default(),
        warnings: Vec::new(),
    };
    let (networked, nodes) = joint.networked();
    let (modules, search) = match config.flow(joint) {
        Some(settings) => solver.by_flow(&networked, settings)?,
        None => solver.by_spectrum(&networked)?,
    };
    let mut labels = vec![None; joint.order()];
    nodes.iter().zip(modules).for_each(|(&node, module)| labels[node as usize] = Some(module));
    let Solver { mut statistics, mut warnings, .. } = solver;
    statistics.seconds.lap("complexes");
    statistics.agreement.clone_from(&search.agreement);
    statistics.merges.clone_from(&search.merges);
    for merge in &search.merges {
        let networks = joint.joined_names(&merge.networks);
        warnings.extend(merge.empty_reason.map(|why| Warning::NoComplex { networks, why }));
    }
    statistics.transfers.clone_from(&search.transfers);
    warnings.extend(search.transfers.iter().filter(|transfer| !transfer.status.is_accepted()).map(
        |transfer| {
            let (species, source_name) =
                (joint.joined_names(&[transfer.species]), joint.joined_names(&transfer.source_networks));
            Warning::ContradictedSource { species, source_name }
        },
    ));
    Ok(Solution { labels, search, statistics, warnings })
}

impl Solver<'_> {
    fn by_flow(
        &mut self,
        joint: &Joint,
        settings: flow::Settings,
    ) -> Result<(Vec<u32>, SearchResult), Error> {
        let config = self.config;
        self.warnings.extend(config.k.map(|_| Warning::UnusedK(config.method)));
        let (inflation, outcome) =
            (settings.inflation, flow::cluster(joint.interactions(), &settings, self.control)?);
        self.warnings.extend(Warning::of_flow(&outcome, inflation));
        let flow::Outcome { labels, steps, settled, .. } = outcome;
        self.statistics.resolution =
            Resolution::Inflation { inflation, flow_steps: steps, flow_settled: settled };
        self.statistics.seconds.lap("flow");
        self.search_among(labels)
    }

    /// The search for complexes where there is no joint walk to follow, but only modules.
    fn search_among(&self, labels: Vec<u32>) -> Result<(Vec<u32>, SearchResult), Error> {
        let walk = Walk::<Error>::Modules(&labels);
        let search = asmodel_complexes::find_complexes(
            self.full_joint,
            &self.config.complex_options(),
            walk,
            self.control,
        )?;
        Ok((labels, search))
    }

    /// The embedding, by far the largest thing in a run, lives only in here.
    fn by_spectrum(&mut self, joint: &Joint) -> Result<(Vec<u32>, SearchResult), Error> {
        let Self { full_joint, config, options, control, .. } = *self;
        self.warnings.extend(config.inflation.map(|_| Warning::UnusedInflation(config.method)));
        let parts = config.method.parts(joint);
        let (mut partitions, mut whole, mut chosen) = (Vec::new(), None, None);
        // The largest part needs most memory, so a k that fits it fits all.
        let mut order: Vec<_> = parts.iter().collect();
        order.sort_by_key(|part| std::cmp::Reverse(part.nodes.len()));
        for part in order {
            let (k, embedding) = match chosen {
                Some(k) => (k, part.embed(k, &options, control)?),
                None => {
                    let (k, k_reason, embedding) = self.embed(joint, part, config.k.map(Count::get))?;
                    self.statistics.resolution = Resolution::Count { k, k_reason };
                    (*chosen.insert(k), embedding)
                }
            };
            let components = embedding.components();
            self.warnings.extend((k < components).then_some(Warning::ManyComponents { k, components }));
            self.statistics.seconds.lap("eigensolve");
            let partition = embedding.partition(k.min(part.nodes.len()), config.seed, control)?;
            self.statistics.seconds.lap("kmeans");
            let solve = Solve {
                statistics: embedding.statistics().clone(),
                components,
                inertia: partition.inertia,
                eigenvalues: embedding.eigenvalues().iter().map(|&value| value as f32).collect(),
            };
            partitions.push((part.nodes.start, (partition, solve)));
            whole = (parts.len() == 1).then_some((k, embedding));
        }
        partitions.sort_by_key(|&(first, _)| first);
        let (partitions, solves) = partitions.into_iter().map(|(_, outcome)| outcome).unzip();
        self.statistics.solves = solves;
        let labels = merged(partitions).labels;
        asmodel_kernels::clear_buffer_cache();
        if whole.is_none() {
            // The parts hold copies of the networks, which the search's memory estimate excludes.
            drop(whole);
            drop(parts);
            return self.search_among(labels);
        }
        let mut cosines = |apart: Option<&Joint>, pairs: &[(u32, u32)]| {
            // Taking it frees the run's embedding before any other is made.
            if let (None, Some((k, embedding))) = (apart, whole.take()) {
                return Ok(embedding.cosines(k, pairs));
            }
            let graph = apart.unwrap_or(joint);
            let (parts, given) = (config.method.parts(graph), config.k.map(|k| k.get().min(graph.order())));
            let (k, _, embedding) = self.embed(graph, &parts[0], given)?;
            Ok::<_, Error>(embedding.cosines(k, pairs))
        };
        let search = asmodel_complexes::find_complexes(
            full_joint,
            &config.complex_options(),
            Walk::Embedding(&mut cosines),
            control,
        )?;
        Ok((labels, search))
    }

    /// Solves `part` of `joint` for the k `given`, or for one that is chosen and then returned with its reason.
    fn embed<'p>(
        &mut self,
        joint: &Joint,
        part: &'p Part,
        given: Option<usize>,
    ) -> Result<(usize, Option<String>, Embedding<'p>), Error> {
        let embed = |k| part.embed(k, &self.options, self.control);
        if let Some(k) = given {
            spectral::check_count(part.nodes.len(), k)?;
            return Ok((k, None, embed(k)?));
        }
        let ModuleCount { k, mut reason } = asmodel_complexes::choose_k(joint);
        let wanted = k.min(part.nodes.len());
        let mut k = wanted;
        loop {
            tracing::info!("k = {k}: {reason}");
            match embed(k) {
                Err(spectral::Error::Memory { fits, .. }) if (1..k).contains(&fits) => {
                    (k, reason) = (fits, "the most that fit in the memory budget".into());
                }
                outcome => {
                    self.warnings.extend((k < wanted).then_some(Warning::LoweredK { wanted }));
                    return Ok((k, Some(reason), outcome?));
                }
            }
        }
    }
}
