//! `asmodel generate`.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::Context;
use asmodel_options::Fraction;
use asmodel_synthetic::{Scale, benchmark, check_proteome_sizes, interactomes};
use rayon::prelude::*;

use crate::{WrongCall, output};

/// Make up networks with known modules, to test and time with
///
/// Without --proteins, this is the paper's benchmark: two networks of four modules. With it, the networks
/// imitate real interactomes, with planted complexes of which some are conserved.
///
/// The networks are named alpha, beta and so on. Each gets NAME.tsv, its true modules as NAME-reference.txt and
/// .gmt, and NAME.gaf. They share hits.m8 and go.obo. A species of --proteomes gets NAME-proteome.txt,
/// NAME-hits.m8 and its true complexes.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  asmodel generate --noise 0.5 -o benchmark\n  \
                        asmodel generate --proteins 6000,17000 -o genomes")]
pub struct Args {
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The share of interactions and links to rewire, keeping every degree
    #[arg(long, value_name = "SHARE", default_value = "0")]
    noise: Fraction,
    /// The number of proteins in each network, separated by commas
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    proteins: Vec<u32>,
    /// The number of proteins in each further species, which has a proteome and no network
    #[arg(long, value_name = "N,...", value_delimiter = ',', requires = "proteins")]
    proteomes: Vec<u32>,
    /// Interactions over all networks [default: 19 per protein]
    #[arg(long, value_name = "N", requires = "proteins")]
    interactions: Option<usize>,
    /// Similarity links over all pairs of networks [default: 4 per protein]
    #[arg(long, value_name = "N", requires = "proteins")]
    links: Option<usize>,
}

pub fn run(args: Args, global: &super::Global) -> anyhow::Result<()> {
    let proteome_sizes: Vec<_> = args.proteomes.iter().map(|&size| size as usize).collect();
    let mut sample = if args.proteins.is_empty() {
        benchmark(global.seed)
    } else {
        let usual = Scale::usual(args.proteins.iter().map(|&size| size as usize).collect());
        let (interactions, links) =
            (args.interactions.unwrap_or(usual.interactions), args.links.unwrap_or(usual.links));
        let scale = Scale { interactions, links, ..usual };
        let sample =
            check_proteome_sizes(&scale, &proteome_sizes).and_then(|()| interactomes(&scale, global.seed));
        sample.map_err(|error| WrongCall(error.to_string()))?
    };
    sample.rewire(args.noise.get(), global.seed);
    sample.add_proteomes(&proteome_sizes, global.seed);
    let paths: Vec<_> = sample.files().into_iter().map(|file| args.output.join(file.name())).collect();
    output::guard([""; 0], &paths)?;
    if let Some(path) = paths.iter().find(|path| path.exists()).filter(|_| !holds_a_sample(&args.output)) {
        return Err(asmodel_pipeline::Error::Foreign(path.clone()).into());
    }
    let folder = args.output.display();
    std::fs::create_dir_all(&args.output).with_context(|| format!("cannot write {folder}"))?;
    sample.files().into_par_iter().try_for_each(|file| {
        output::write(Some(&args.output.join(file.name())), |mut out| Ok(sample.write(file, &mut out)?))
    })?;
    let interactions: usize = sample.networks.iter().map(|network| network.interactions.len()).sum();
    let links =
        sample.links.len() + sample.proteomes.iter().map(|proteome| proteome.links.len()).sum::<usize>();
    let proteins = sample.proteins.len();
    tracing::info!("wrote {proteins} proteins, {interactions} interactions and {links} links to {folder}");
    Ok(())
}

/// Whether this command has written to `folder` before. A user's own `go.obo` or `hits.m8` must not be replaced.
fn holds_a_sample(folder: &Path) -> bool {
    let second_line =
        std::fs::File::open(folder.join("alpha.gaf")).map(|file| BufReader::new(file).lines().nth(1));
    matches!(second_line, Ok(Some(Ok(line))) if line.ends_with("made by asmodel generate"))
}
