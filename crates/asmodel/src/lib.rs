//! The `asmodel` command: arguments, progress and exit codes.
//!
//! It is a library only so that the Python package can install the same command.

mod cluster_args;
mod commands;
mod input_args;
#[cfg(unix)]
mod interrupt;
mod lists;
mod logging;
mod output;
mod problem;

use std::ffi::OsString;
use std::num::NonZero;

use clap::Parser;

/// Finds functional modules and protein complexes by clustering interaction networks jointly.
#[derive(Parser)]
#[command(
    version,
    help_template = commands::format_help_template(),
    after_help = "Example:\n  asmodel cluster yeast.tsv human.tsv --similarity hits.m8 -o out"
)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    global: commands::Global,
}

/// A fault in the arguments that clap cannot see. It exits with 2, as clap's own do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct WrongCall(String);

/// Runs the command with `arguments`, the first of which is its name, and returns its exit code.
///
/// It takes over the process's signals, logging and thread pool, so a process calls it once.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = Cli::parse_from(arguments);
    let console = logging::Console::install(cli.global.quiet, cli.global.verbose);
    let outcome = run(cli);
    console.clear_progress();
    match outcome {
        Ok(()) => 0,
        Err(error) => {
            tracing::error!("{error:#}");
            if is_wrong_call(&error) { 2 } else { 1 }
        }
    }
}

fn is_wrong_call(error: &anyhow::Error) -> bool {
    error.is::<WrongCall>()
        || error.downcast_ref().is_some_and(asmodel_inputs::Error::is_wrong_request)
        || error.downcast_ref().is_some_and(asmodel_core::Error::is_wrong_call)
        || error.downcast_ref().is_some_and(asmodel_pipeline::Error::is_wrong_call)
}

/// glibc reserves 64 MB of address space for each thread's heap, which would use up a limit of `ulimit -v`.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn share_one_heap_if_limited() {
    if asmodel_options::process::is_address_space_limited() {
        // SAFETY: this sets a parameter of the allocator, before there is a second thread.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}

fn run(cli: Cli) -> anyhow::Result<()> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    share_one_heap_if_limited();
    #[cfg(unix)]
    interrupt::watch()?;
    let threads = asmodel_options::process::limit_thread_count(cli.global.threads.map_or(0, NonZero::get));
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
    cli.command.run(&cli.global)
}
