//! One module per subcommand.

mod bench;
mod cluster;
mod compare;
mod completions;
mod eigs;
mod enrich;
mod export;
mod generate;
mod info;
mod pack;
mod query;
mod score;
mod sweep;

use std::num::NonZero;

use clap::Subcommand;

/// The subcommands in `--help`, by the user that they serve.
const GROUPS: [(&str, &[&str]); 5] = [
    ("Find and explore complexes", &["cluster", "query", "compare", "export"]),
    ("Prepare inputs", &["info", "pack"]),
    ("Evaluate a clustering", &["score", "enrich", "sweep", "generate"]),
    ("Solve eigenproblems", &["eigs", "bench"]),
    ("Set up the shell", &["completions"]),
];

/// The top-level help, with the subcommands under [`GROUPS`]. clap itself lists them under one heading.
pub fn format_help_template() -> String {
    let command = Command::augment_subcommands(clap::Command::new("asmodel"));
    let (header, literal) = (command.get_styles().get_header(), command.get_styles().get_literal());
    let mut template = String::from("{about}\n\n{usage-heading} {usage}\n");
    for (heading, names) in GROUPS {
        template += &format!("\n{header}{heading}:{header:#}\n");
        for subcommand in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let (name, about) = (subcommand.get_name(), subcommand.get_about().unwrap_or_default());
            template += &format!("  {literal}{name:13}{literal:#}{about}\n");
        }
    }
    template + &format!("\n{header}Options:{header:#}\n{{options}}{{after-help}}")
}

/// Options that every subcommand takes.
#[derive(clap::Args)]
#[command(next_help_heading = "General", about = None, long_about = None)]
pub struct Global {
    /// Worker threads [default: one per core]
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<NonZero<usize>>,
    /// Seed of every random choice
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Print only warnings and errors
    #[arg(short, long, global = true, conflicts_with = "verbose")]
    pub quiet: bool,
    /// Print the details of each step
    #[arg(short, long, global = true)]
    pub verbose: bool,
}

#[derive(Subcommand)]
#[expect(clippy::large_enum_variant, reason = "a process has one")]
pub enum Command {
    Cluster(cluster::Args),
    Query(query::Args),
    Compare(compare::Args),
    Pack(pack::Args),
    Info(info::Args),
    Eigs(eigs::Args),
    Bench(bench::Args),
    Score(score::Args),
    Enrich(enrich::Args),
    Sweep(sweep::Args),
    Export(export::Args),
    Generate(generate::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        match self {
            Self::Cluster(args) => cluster::run(args, global),
            Self::Query(args) => query::run(args),
            Self::Compare(args) => compare::run(args, global),
            Self::Pack(args) => pack::run(args, global),
            Self::Info(args) => info::run(args, global),
            Self::Eigs(args) => eigs::run(args, global),
            Self::Bench(args) => bench::run(args, global),
            Self::Score(args) => score::run(args, global),
            Self::Enrich(args) => enrich::run(args, global),
            Self::Sweep(args) => sweep::run(args, global),
            Self::Export(args) => export::run(args),
            Self::Generate(args) => generate::run(args, global),
            Self::Completions(args) => completions::run(args),
        }
    }
}
