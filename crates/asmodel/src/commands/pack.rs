//! `asmodel pack`.

use std::io::IsTerminal;
use std::path::PathBuf;

use asmodel_graph::packed;

use crate::input_args::ReadingArgs;
use crate::{WrongCall, output};

/// Convert a network or a table of hits to the packed form, which opens at once
#[derive(clap::Args)]
#[command(after_help = "Example:\n  asmodel pack BIOGRID-ALL.tab3.zip --taxid 9606 -o human.asn")]
pub struct Args {
    /// A network or a table of hits, in any supported format
    file: PathBuf,
    /// The packed file to write
    #[arg(short, long, value_name = "OUT.asn")]
    output: PathBuf,
    #[command(flatten)]
    reading: ReadingArgs,
}

pub fn run(args: Args, _global: &super::Global) -> anyhow::Result<()> {
    let reading = args.reading.reading();
    output::guard(reading.id_maps.iter().chain([&args.file]).map(PathBuf::as_path), [&*args.output])?;
    if args.output.as_os_str() == "-" && std::io::stdout().is_terminal() {
        return Err(WrongCall("a packed file is binary; name a file with -o".into()).into());
    }
    output::write(Some(&args.output), |out| {
        Ok(packed::write(&asmodel_inputs::pack(&args.file, &reading)?, out)?)
    })?;
    tracing::info!("wrote {}", args.output.display());
    Ok(())
}
