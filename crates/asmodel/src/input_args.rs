//! The arguments that say which files to read, and how.

mod flags;

use asmodel_inputs::{Reading, Request, Source};
use asmodel_options::MemoryBudget;

pub use flags::FLAGS;

/// The library's options for networks and similarities, as flags.
#[derive(clap::Args)]
// A protein with no interaction is not in the walk, so these commands refuse a proteome.
#[command(about = None, long_about = None)]
#[command(mut_arg("proteomes", |arg| arg.hide(true).value_parser(refuse_proteome)))]
pub struct InputArgs {
    #[command(flatten)]
    pub request: Request,
}

fn refuse_proteome(_: &str) -> Result<Source, &'static str> {
    Err("only `cluster` takes a proteome; give its sequences with --fasta")
}

impl InputArgs {
    /// The request, with the command's flag syntax and a resolved `memory_budget`.
    pub fn to_request(&self, memory_budget: MemoryBudget) -> Request {
        let reading = Reading { memory_budget, option_formatter: FLAGS, ..self.request.reading.clone() };
        Request { reading, ..self.request.clone() }
    }
}

/// The library's reading options, as flags.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct ReadingArgs {
    #[command(flatten)]
    reading: Reading,
}

impl ReadingArgs {
    /// The options, with the command's memory budget and flag syntax.
    pub fn reading(&self) -> Reading {
        let memory_budget = MemoryBudget::default().resolve();
        Reading { memory_budget, option_formatter: FLAGS, ..self.reading.clone() }
    }
}
