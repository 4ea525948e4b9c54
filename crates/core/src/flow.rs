//! Markov clustering, plain and regularised.
//!
//! Both methods keep a column-stochastic matrix whose column `j` says where the flow out of node `j` ends up,
//! and repeat one step: mix columns, prune, and raise the entries to a power. They differ in the mixture.
//! MCL (van Dongen 2000) mixes by the flow itself, which squares the matrix. Regularised MCL (Satuluri &
//! Parthasarathy 2009) mixes the columns of a node's neighbours, and its balanced form (Satuluri, Parthasarathy &
//! Ucar 2010) discounts neighbours whose flow goes to crowded attractors.
//!
//! Each column is computed on its own in a fixed order, so the result does not depend on the thread count.

mod attractors;
mod column;

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use asmodel_control::Control;
use asmodel_graph::{Adjacency, row};
use asmodel_options::available_memory;
use rayon::prelude::*;

use column::{Column, Entry, Mixer};

use crate::error::Error;
use crate::memory::Shortage;

/// The inflations that [`cluster`] takes. The range is that of `mcl -I`, less the values that never converge.
pub const INFLATION: RangeInclusive<f64> = 1.1..=30.0;

/// MCL has converged when no column's chaos exceeds this, the limit that `mcl` uses.
const CHAOS_LIMIT: f32 = 1e-4;
/// MCL converges quadratically in the end, and needs under 200 steps at the smallest inflation.
const MAX_PLAIN_STEPS: usize = 1000;
/// Regularised flow need not converge: a few nodes can swap attractors for ever.
const MAX_REGULARISED_STEPS: usize = 100;
/// Regularised flow has settled when no node has changed its attractor for this many steps.
const CALM_STEPS: usize = 5;
/// The fewest columns worth a task, since each task allocates an accumulator as long as a column.
const COLUMNS_PER_TASK: usize = 32;

/// A column pruned to fewer entries than this no longer spreads over a complex.
const MIN_ENTRIES: usize = 32;
/// An entry is in the flow before a step and in that after it, and the allocator wastes a quarter as much again.
const BYTES_PER_ENTRY: u64 = 20;

/// How a step mixes the columns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variant {
    /// By the flow itself.
    Plain,
    /// By the graph's own transition matrix.
    Regularised {
        /// How hard large clusters are penalised; 0 is not at all.
        balance: f64,
    },
}

/// The settings of one flow simulation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The power applied to each entry, within [`INFLATION`]. A larger one gives smaller clusters.
    pub inflation: f64,
    /// MCL or regularised MCL.
    pub variant: Variant,
    /// The most bytes that the process may use. A flow that would outgrow it is pruned harder.
    pub max_memory: Option<u64>,
    /// The bytes of that which the process holds already.
    pub held: u64,
}

impl Settings {
    /// The defaults of `mcl`.
    pub const MCL: Self = Self { inflation: 2.0, variant: Variant::Plain, max_memory: None, held: 0 };
    /// The defaults of Satuluri and Parthasarathy's `mlrmcl`, without its coarsening.
    pub const RMCL: Self =
        Self { inflation: 2.0, variant: Variant::Regularised { balance: 0.5 }, ..Self::MCL };
}

/// Where a flow simulation ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// Each node's cluster, numbered from 0 by descending size.
    pub labels: Vec<u32>,
    /// The number of steps taken.
    pub steps: usize,
    /// Whether the flow had stopped changing. If not, the simulation reached its limit of steps.
    pub settled: bool,
    /// The most entries of a column, if the memory budget lowered that.
    pub pruned_to: Option<usize>,
}

/// Clusters `graph`.
///
/// # Panics
///
/// If the inflation is outside [`INFLATION`].
pub fn cluster(graph: &Adjacency, settings: &Settings, control: &Control) -> Result<Outcome, Error> {
    assert!(INFLATION.contains(&settings.inflation), "inflation {} is out of range", settings.inflation);
    let mut step = Step::new(graph, settings, control)?;
    let transitions = transitions(graph, settings.variant);
    let mut flow = transitions.clone();
    let mut targets = attractors::targets(&flow);
    let (mut calm, mut steps) = (0, 0);
    loop {
        steps += 1;
        match settings.variant {
            Variant::Plain => flow = step.advance(&flow, &flow)?,
            Variant::Regularised { balance } => {
                flow = step.advance(&flow, &balanced(&transitions, &flow, balance as f32))?;
                flow.par_iter_mut().for_each(column::sharpen);
            }
        }
        let previous = std::mem::replace(&mut targets, attractors::targets(&flow));
        calm = if previous == targets { calm + 1 } else { 0 };
        tracing::debug!("flow step {steps}: {} entries", flow.iter().map(Vec::len).sum::<usize>());
        let (settled, most_steps) = match settings.variant {
            Variant::Plain => {
                (flow.par_iter().all(|column| column::chaos(column) < CHAOS_LIMIT), MAX_PLAIN_STEPS)
            }
            Variant::Regularised { .. } => (calm == CALM_STEPS, MAX_REGULARISED_STEPS),
        };
        if settled || steps == most_steps {
            return Ok(Outcome {
                labels: attractors::clusters(&flow),
                steps,
                settled,
                pruned_to: step.pruned_to,
            });
        }
    }
}

/// The graph's transition matrix. As in `mcl`, each node gets a loop as heavy as its heaviest edge.
///
/// Regularised MCL first scales the edge between `u` and `v` by 1 / degree(u) + 1 / degree(v), which keeps hubs
/// from drawing in the whole network.
fn transitions(graph: &Adjacency, variant: Variant) -> Vec<Column> {
    let edges = |node: usize| {
        let (neighbours, weights) = row(graph, node);
        let heaviest = weights.iter().copied().reduce(f64::max).unwrap_or(1.0);
        neighbours.iter().copied().zip(weights.iter().copied()).chain([(node as u32, heaviest)])
    };
    let degrees: Vec<f64> =
        (0..graph.rows()).into_par_iter().map(|u| edges(u).map(|edge| edge.1).sum()).collect();
    let column = |u: usize| {
        let entry = |(node, weight): (u32, f64)| {
            let far_end = if variant == Variant::Plain { 0.0 } else { weight / degrees[node as usize] };
            Entry { node, share: (weight / degrees[u] + far_end) as f32 }
        };
        column::stochastic(edges(u).map(entry).collect())
    };
    (0..graph.rows()).into_par_iter().map(column).collect()
}

/// The transition matrix, with each neighbour discounted by the mass of the attractors that it flows to.
fn balanced(transitions: &[Column], flow: &[Column], balance: f32) -> Vec<Column> {
    let mut mass = vec![0.0f32; flow.len()];
    for entry in flow.iter().flatten() {
        mass[entry.node as usize] += entry.share;
    }
    let propensity = |column: &Column| column.iter().map(|e| e.share * mass[e.node as usize]).sum::<f32>();
    let discount: Vec<f32> = flow.par_iter().map(|column| propensity(column).powf(-balance)).collect();
    let discounted = |entry: &Entry| Entry { share: entry.share * discount[entry.node as usize], ..*entry };
    transitions.par_iter().map(|column| column::stochastic(column.iter().map(discounted).collect())).collect()
}

/// One step, and the memory that it may take.
struct Step<'a> {
    settings: &'a Settings,
    control: &'a Control,
    /// The bytes held beside the flow.
    held: u64,
    /// The most entries of the flow.
    room: usize,
    pruned_to: Option<usize>,
}

impl<'a> Step<'a> {
    fn new(graph: &Adjacency, settings: &'a Settings, control: &'a Control) -> Result<Self, Shortage> {
        // The transition matrix is held up to three times, and a column costs as much as a few entries.
        let held = settings.held + 3 * (size_of::<Entry>() * (graph.nnz() + 8 * graph.rows())) as u64;
        let available =
            settings.max_memory.unwrap_or_else(|| available_memory().saturating_add(settings.held));
        let room = (available.saturating_sub(held) / BYTES_PER_ENTRY) as usize;
        let step = Self { settings, control, held, room, pruned_to: None };
        let least = MIN_ENTRIES * graph.rows();
        if room < least { Err(step.shortage(least)) } else { Ok(step) }
    }

    fn shortage(&self, entries: usize) -> Shortage {
        let budget = self.settings.max_memory;
        let bytes = |entries: usize| self.held + BYTES_PER_ENTRY * entries as u64;
        let (needed, available) = (bytes(entries), budget.unwrap_or(bytes(self.room)));
        Shortage { phase: "Markov clustering", needed, available, is_budget: budget.is_some() }
    }

    /// `flow` times `mixture`, pruned and inflated.
    fn advance(&mut self, flow: &[Column], mixture: &[Column]) -> Result<Vec<Column>, Error> {
        loop {
            let (entries, most) = (AtomicUsize::new(0), self.pruned_to.unwrap_or(usize::MAX));
            let next = |mixer: &mut Mixer, weights| {
                if self.control.is_cancelled() || entries.load(Relaxed) > self.room {
                    return Column::new();
                }
                let column = mixer.next_column(flow, weights, most);
                entries.fetch_add(column.len(), Relaxed);
                column
            };
            let mixer = || Mixer::new(flow.len(), self.settings.inflation as f32);
            let columns = mixture.par_iter().with_min_len(COLUMNS_PER_TASK).map_init(mixer, next).collect();
            self.control.check()?;
            // Whether all columns fit does not depend on the order in which they were made.
            if entries.into_inner() <= self.room {
                return Ok(columns);
            }
            if self.settings.max_memory.is_none() {
                return Err(self.shortage(column::RECOVERY * flow.len()).into());
            }
            self.pruned_to = Some(self.room / flow.len());
        }
    }
}
