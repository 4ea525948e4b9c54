//! The options of a clustering.

use asmodel_evaluation::Curated;
use asmodel_graph::Joint;
use asmodel_options::{Count, Inflation, MemoryBudget, one_of};

use crate::error::Error;
use crate::memory::{SCRATCH_BYTES, for_curated, graph_bytes, held_for};
use crate::method::Method;
use crate::spectral::{Others, Solver};
use crate::{flow, spectral};

/// The options of a clustering. The default suits any networks.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
#[group(skip)]
pub struct Config {
    /// The number of modules in modules.tsv. It does not set the number of complexes: see --cut and --max-fdr
    /// [default: chosen from the networks]
    #[arg(short, value_name = "K", allow_negative_numbers = true)]
    pub k: Option<Count>,
    /// How complexes are found. Its seed is replaced by [`Self::seed`].
    #[command(flatten)]
    pub complexes: asmodel_complexes::Options,
    /// How modules are found: the joint walk, or one of the paper's baselines
    #[arg(long, default_value = "asmodel", ignore_case = true, value_parser = Method::parser())]
    pub method: Method,
    /// For mcl and rmcl: a larger value gives smaller modules [default: 2]
    #[arg(long, value_name = "X")]
    pub inflation: Option<Inflation>,
    /// The eigensolver and the memory budget.
    #[command(flatten)]
    pub solver: SolverOptions,
    /// The seed of every random choice.
    #[arg(skip)]
    pub seed: u64,
    /// Each network's reference complexes and annotations, in the order of the networks, or none at all. They
    /// score and name the clusters, and never change what is found.
    #[arg(skip)]
    pub curated: Vec<Curated>,
}

/// The eigensolver and the memory budget.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
#[group(skip)]
pub struct SolverOptions {
    /// The algorithm
    #[arg(long, default_value = "auto", ignore_case = true, help_heading = "Eigensolver")]
    #[arg(value_parser = one_of(&Solver::ALL, Solver::name))]
    pub solver: Solver,
    /// The memory that every phase stays within.
    #[command(flatten)]
    pub memory_budget: MemoryBudget,
}

impl Config {
    /// The options of the search for complexes.
    pub(crate) fn complex_options(&self) -> asmodel_complexes::Options {
        asmodel_complexes::Options { seed: self.seed, ..self.complexes.clone() }
    }

    /// The options of the method on `joint`, if it is a flow method.
    pub(crate) fn flow(&self, joint: &Joint) -> Option<flow::Settings> {
        let defaults = self.method.flow()?;
        Some(flow::Settings {
            inflation: self.inflation.map_or(defaults.inflation, Inflation::get),
            max_memory: self.solver.memory_budget.limit(),
            held: SCRATCH_BYTES + held_for(joint) + for_curated(&self.curated).0,
            ..defaults
        })
    }

    /// The options of a spectral method on `joint`, reserving `later` bytes beside the embedding.
    pub(crate) fn spectral(&self, joint: &Joint, later: u64) -> spectral::Options {
        let curated = for_curated(&self.curated).0;
        // A solve counts only the graph that it is given, which for NCut is a copy of one network.
        let others = match self.method {
            Method::Ncut => Others { held: curated + 2 * graph_bytes(joint), later: 0 },
            _ => Others { held: curated, later },
        };
        let (solver, max_memory) = (self.solver.solver, self.solver.memory_budget.limit());
        spectral::Options { solver, seed: self.seed, max_memory, others, ..Default::default() }
    }

    /// Checks that `joint` has interactions, and that [`Self::curated`] was joined to its networks.
    pub(crate) fn check(&self, joint: &Joint) -> Result<(), Error> {
        if joint.interactions().nnz() == 0 {
            return Err(Error::NoInteractions);
        }
        let networks = joint.networks();
        let fits = self.curated.len() == networks.len()
            && self.curated.iter().zip(networks).all(|(curated, network)| curated.fits(network));
        if fits || self.curated.is_empty() { Ok(()) } else { Err(Error::Curated) }
    }
}
