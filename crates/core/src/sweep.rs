//! The modules at many values of k from one eigensolve, or at many inflations.

use std::ops::Range;
use std::time::Instant;

use asmodel_control::Control;
use asmodel_graph::Joint;
use asmodel_options::Inflation;

use crate::config::Config;
use crate::error::Error;
use crate::flow;
use crate::spectral::{Partition, check_count};
use crate::warning::Warning;

/// The paper tries this many k, this far apart.
const PAPER_STEPS: usize = 30;
const PAPER_STEP: usize = 100;
/// The paper tries these inflations, in tenths.
const PAPER_INFLATIONS: Range<u8> = 12..51;
/// From this k on, k-means costs enough to start from the modules of the k before. That halves its time, and the
/// sum of conductances comes within half a percent if few modules are added. With few modules it can double.
const MIN_REFINED: usize = 1000;
/// The most modules that are added to the ones before, as a share of those.
const MAX_ADDED: f64 = 0.1;

/// The values to try. An empty list stands for the paper's.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    /// The numbers of modules, for a spectral method.
    pub counts: Vec<usize>,
    /// The inflations, for a flow method.
    pub inflations: Vec<Inflation>,
    /// Whether every k-means starts afresh. Otherwise, small steps at a large k start from the modules before.
    pub independent: bool,
}

/// The modules at one value.
#[derive(Clone, Debug)]
pub struct Step<'a> {
    /// What is varied, `k` or `inflation`, and its value.
    pub setting: (&'static str, f64),
    /// The nodes that were divided: all, or one network's for NCut.
    pub nodes: Range<usize>,
    /// The module of each of them.
    pub labels: &'a [u32],
    /// The sum of the modules' conductances, for a spectral method.
    pub conductance: Option<f64>,
}

/// Divides `joint` by the method and solver of `config` at each value of `grid`, in ascending order, and passes
/// each outcome to `visit`.
pub fn sweep<E: From<Error>>(
    joint: &Joint,
    config: &Config,
    grid: &Grid,
    control: &Control,
    visit: impl FnMut(Step) -> Result<(), E>,
) -> Result<Vec<Warning>, E> {
    let mut joint = joint.clone();
    joint.round_weights();
    match config.flow(&joint) {
        Some(settings) => by_flow(&joint, settings, grid, control, visit),
        None => by_spectrum(&joint, config, grid, control, visit),
    }
}

fn by_spectrum<E: From<Error>>(
    joint: &Joint,
    config: &Config,
    grid: &Grid,
    control: &Control,
    mut visit: impl FnMut(Step) -> Result<(), E>,
) -> Result<Vec<Warning>, E> {
    let (parts, options) = (config.method.parts(joint), &config.spectral(joint, 0));
    let proteins = parts.iter().map(|part| part.nodes.len()).max().unwrap_or(0);
    let mut counts = if grid.counts.is_empty() { usual_counts(proteins) } else { grid.counts.clone() };
    counts.sort_unstable();
    counts.iter().rev().try_for_each(|&k| check_count(proteins, k)).map_err(Error::from)?;
    let mut warnings = Vec::new();
    for part in &parts {
        let counts = &counts[..counts.partition_point(|&k| k <= part.nodes.len())];
        let Some(&largest) = counts.last() else { continue };
        let started = Instant::now();
        let embedding = part.embed(largest, options, control).map_err(Error::from)?;
        tracing::debug!("eigensolve: {:.3} s", started.elapsed().as_secs_f64());
        let components = embedding.components();
        warnings.extend((largest < components).then_some(Warning::ManyComponents { k: largest, components }));
        let mut last: Option<Partition> = None;
        for (done, &k) in counts.iter().enumerate() {
            control.report("sweep", done, counts.len());
            let started = Instant::now();
            let partition = match last.filter(|last| !grid.independent && is_good_start(last.count, k)) {
                Some(coarser) => embedding.refine(&coarser, k, options.seed, &control.silent()),
                None => embedding.partition(k, options.seed, &control.silent()),
            }
            .map_err(Error::from)?;
            tracing::debug!("kmeans at k = {k}: {:.3} s", started.elapsed().as_secs_f64());
            visit(Step {
                setting: ("k", k as f64),
                nodes: part.nodes.clone(),
                labels: &partition.labels,
                conductance: Some(embedding.conductance(&partition)),
            })?;
            last = Some(partition);
        }
    }
    Ok(warnings)
}

fn by_flow<E: From<Error>>(
    joint: &Joint,
    settings: flow::Settings,
    grid: &Grid,
    control: &Control,
    mut visit: impl FnMut(Step) -> Result<(), E>,
) -> Result<Vec<Warning>, E> {
    let mut inflations: Vec<_> = grid.inflations.iter().map(|inflation| inflation.get()).collect();
    if inflations.is_empty() {
        inflations.extend(PAPER_INFLATIONS.map(|tenths| f64::from(tenths) / 10.0));
    }
    inflations.sort_by(f64::total_cmp);
    let mut warnings = Vec::new();
    for (done, &inflation) in inflations.iter().enumerate() {
        control.report("sweep", done, inflations.len());
        let outcome =
            flow::cluster(joint.interactions(), &flow::Settings { inflation, ..settings }, control)?;
        warnings.extend(Warning::of_flow(&outcome, inflation));
        let (setting, nodes) = (("inflation", inflation), 0..joint.order());
        visit(Step { setting, nodes, labels: &outcome.labels, conductance: None })?;
    }
    Ok(warnings)
}

fn is_good_start(before: usize, k: usize) -> bool {
    before >= MIN_REFINED && k.saturating_sub(before) as f64 <= MAX_ADDED * before as f64
}

/// The paper's values or, where they exceed the proteins, as many up to modules of two.
fn usual_counts(proteins: usize) -> Vec<usize> {
    let most = if proteins < PAPER_STEPS * PAPER_STEP { proteins / 2 } else { PAPER_STEPS * PAPER_STEP };
    let step = most.div_ceil(PAPER_STEPS).max(1);
    (step..=most).step_by(step).collect()
}
