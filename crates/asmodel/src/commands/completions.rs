//! `asmodel completions`.

use clap::CommandFactory;
use clap_complete::{Generator, Shell};

/// Prints the script that lets a shell complete commands and options
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  asmodel completions bash > ~/.local/share/bash-completion/completions/asmodel"
)]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut command = crate::Cli::command().bin_name(env!("CARGO_PKG_NAME"));
    command.build();
    // Some generators panic when a write fails, so they write to memory.
    let mut script = Vec::new();
    args.shell.try_generate(&command, &mut script)?;
    crate::output::write(None, |out| Ok(out.write_all(&script)?))
}
