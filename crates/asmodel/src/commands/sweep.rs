//! `asmodel sweep`.

mod grid;
mod table;

use std::path::PathBuf;

use asmodel_core::{Config, Count, Inflation, Method, SolverOptions, sweep};
use asmodel_inputs::curated;

use crate::input_args::InputArgs;
use crate::{WrongCall, logging, output};
use grid::Grid;
use table::Table;

/// Try many k from one eigensolve
///
/// Writes a TSV with a row for each k and network: the sum of conductances, the modules' sizes and, given a
/// reference or annotations, their scores. For mcl and rmcl it tries inflations instead.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  asmodel sweep yeast.tsv human.tsv --similarity hits.m8 -k 100:1000:100 \
                        --reference CYC2008.tab")]
pub struct Args {
    /// Numbers of modules: values and FIRST:LAST:STEP ranges, separated by commas [default: 100:3000:100, scaled
    /// down below 3,000 proteins]
    #[arg(short, value_name = "LIST")]
    k: Option<Grid<Count>>,
    /// Inflations for mcl and rmcl, likewise [default: 1.2:5:0.1]
    #[arg(long, value_name = "LIST", conflicts_with = "k")]
    inflation: Option<Grid<Inflation>>,
    /// How to find the modules
    #[arg(long, default_value = "asmodel", ignore_case = true, value_parser = Method::parser())]
    method: Method,
    /// Start every k-means afresh, as `cluster` does; by default, small steps past k = 1000 start from the last
    #[arg(long)]
    independent: bool,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write each row's modules into this folder, as NAME.k300.txt or NAME.inflation2.txt
    #[arg(long, value_name = "DIR")]
    modules: Option<PathBuf>,
    #[command(flatten)]
    inputs: InputArgs,
    #[command(flatten)]
    curated: curated::Request,
    #[command(flatten)]
    solver: SolverOptions,
}

pub fn run(args: Args, global: &super::Global) -> anyhow::Result<()> {
    let flow = args.method.flow();
    let (varied, other) =
        if flow.is_some() { ("--inflation", args.k.is_some()) } else { ("-k", args.inflation.is_some()) };
    if other {
        return Err(WrongCall(format!("a sweep of {} varies {varied}", args.method.name())).into());
    }
    let solver = SolverOptions { memory_budget: args.solver.memory_budget.resolve(), ..args.solver };
    let (inputs, curated) = (args.inputs.to_request(solver.memory_budget), args.curated);
    let paths: Vec<_> = inputs.paths().chain(curated.paths()).collect();
    output::guard(&paths, &args.output)?;
    let config = Config { method: args.method, solver, seed: global.seed, ..Config::default() };
    let grid = sweep::Grid {
        counts: args.k.into_iter().flat_map(|grid| grid.0).map(Count::get).collect(),
        inflations: args.inflation.map(|grid| grid.0).unwrap_or_default(),
        independent: args.independent,
    };
    output::write(args.output.as_deref(), |out| {
        let joint = asmodel_inputs::load(&inputs)?.joint;
        let curated = asmodel_inputs::curated::load(&joint, &curated, &inputs.reading)?;
        let mut table = Table::new(&joint, &curated, args.modules.as_deref(), &paths, out)?;
        let warnings = sweep::sweep(&joint, &config, &grid, &logging::control(), |step| table.add(&step))?;
        warnings.iter().for_each(asmodel_pipeline::log);
        table.log_best();
        Ok(())
    })
}
