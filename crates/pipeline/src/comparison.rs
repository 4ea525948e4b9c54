//! A comparison of two conditions as one call, with its table, its report and its record.

mod coverage;
pub mod store;

use std::path::{Path, PathBuf};

use asmodel_compare::{Comparison, Options, Reason, Status};
use asmodel_core::{Clock, Control};
use asmodel_inputs::{Loaded, Summary};
use asmodel_report::{Overview, counted, grouped, write_comparison_page};
use serde::Serialize;

use crate::directory::OutputDirectory;
use crate::job::Job;
use crate::listing::{PROGRAM, RECORD};
use crate::outputs::REPORT;
use crate::overview::{files, left_out, remove_directories, table as text_table};
use crate::record::CuratedFile;
use crate::store::CLUSTERS;
use crate::whole::Inputs;

pub use crate::cluster_tables::build_change_table;
pub use coverage::{Measured, MeasuredSource, prepare_request};
pub use store::COMPARISON;

/// The table of a comparison.
pub const CHANGES: &str = "changes.tsv";
const FILES: [&str; 4] = [CHANGES, COMPARISON, REPORT, RECORD];
/// Below this share of interactions seen again, the loss of a complex of ordinary size is not surprising.
const MIN_USEFUL_RECAPTURE: f64 = 0.25;

/// Why a comparison gave no result.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Reading or writing failed.
    #[error(transparent)]
    Files(#[from] crate::error::Error),
    /// The comparison was refused, failed or was cancelled.
    #[error(transparent)]
    Comparison(#[from] asmodel_compare::Error),
    /// A list of measured proteins cannot be read.
    #[error(transparent)]
    MeasuredFile(#[from] asmodel_formats::text::Error),
    /// A list of measured proteins has none of the networks' proteins.
    #[error("cannot use the list of measured proteins")]
    Measured(#[source] asmodel_query::Error),
    /// A list of measured proteins is for neither network.
    #[error("the measured proteins are for {given:?}, but the networks are {sides}")]
    UnknownSide {
        /// The name that the list was given for.
        given: String,
        /// The networks' names.
        sides: String,
    },
    /// The folder holds a clustering, whose report and record would be replaced.
    #[error("{} holds a finished clustering; choose another folder for the comparison", .0.display())]
    HoldsRun(PathBuf),
}

/// A finished comparison and its account, which need not have been written.
#[derive(Clone, Debug, Serialize)]
pub struct Compared {
    /// The result.
    #[serde(skip)]
    pub comparison: Comparison,
    program: &'static str,
    version: &'static str,
    seed: u64,
    max_q: asmodel_core::SignificanceLevel,
    /// What the user should know.
    pub warnings: Vec<String>,
    /// The time of each phase.
    pub seconds: Clock,
    inputs: Summary,
    standards: Vec<CuratedFile>,
    outputs: [&'static str; 4],
}

/// Opens the folder of `job` for a comparison. Call it before any work.
pub fn open_directory(job: &Job) -> Result<OutputDirectory, Error> {
    let directory = OutputDirectory::open(&job.output_directory)?;
    if job.output_directory.join(CLUSTERS).exists() {
        return Err(Error::HoldsRun(job.output_directory.clone()));
    }
    directory.check(&FILES.map(String::from), job.paths())?;
    Ok(directory)
}

impl Compared {
    /// Compares the two networks of `inputs`. It writes no file.
    pub fn new(
        inputs: Inputs,
        max_q: asmodel_core::SignificanceLevel,
        measured: &[Measured],
        control: &Control,
    ) -> Result<Self, Error> {
        let Inputs { loaded: Loaded { joint, summary }, config, curated_files, mut clock } = inputs;
        let options =
            Options { config, max_q, coverage: coverage::read_coverage(&joint, &summary, measured)? };
        let comparison = asmodel_compare::compare(joint, &options, control)?;
        clock.append(&comparison.clustering.statistics.seconds);
        Ok(Self {
            program: PROGRAM,
            version: env!("CARGO_PKG_VERSION"),
            seed: options.config.seed,
            max_q,
            warnings: summary.warnings.iter().map(ToString::to_string).chain(warnings(&comparison)).collect(),
            seconds: clock,
            inputs: summary,
            standards: curated_files,
            outputs: FILES,
            comparison,
        })
    }

    /// The name and contents of each file that [`Self::write`] makes.
    pub fn render(&self, control: &Control) -> Result<Vec<(String, Vec<u8>)>, Error> {
        let render = |name: &str| {
            let mut out = Vec::new();
            let written = match name {
                CHANGES => build_change_table(&self.comparison.clustering, &self.comparison.changes)
                    .write_tsv(&mut out),
                COMPARISON => store::write(&self.comparison, &mut out),
                REPORT => write_comparison_page(&self.comparison, &self.overview(), control, &mut out),
                _ => {
                    serde_json::to_writer_pretty(&mut out, self).map(|()| out.push(b'\n')).map_err(Into::into)
                }
            };
            control.check()?;
            written.map_err(crate::error::Error::writing(Path::new(name)))?;
            Ok::<_, crate::error::Error>((name.into(), out))
        };
        Ok(FILES.into_iter().map(render).collect::<Result<_, _>>()?)
    }

    /// Replaces an earlier comparison in `directory`.
    pub fn write(&self, directory: &OutputDirectory, control: &Control) -> Result<(), Error> {
        let (names, contents): (Vec<_>, Vec<_>) = self.render(control)?.into_iter().unzip();
        let temporary_files = names
            .iter()
            .zip(contents)
            .map(|(name, bytes)| directory.write_file(name, |out| out.write_all(&bytes)));
        Ok(directory.publish(&temporary_files.collect::<Result<Vec<_>, _>>()?, &names)?)
    }

    fn overview(&self) -> Overview {
        let Self { comparison, inputs, .. } = self;
        let side = |side: usize| {
            let (network, depth) = (&inputs.networks[side], comparison.depths[side]);
            let [proteins, interactions, found] =
                [network.proteins, network.interactions, comparison.found[side]].map(grouped);
            let recaptured = format!("{:.0}%", 100.0 * depth.recaptured);
            [
                network.name.clone(),
                proteins,
                interactions,
                found,
                recaptured,
                format!("{:.2}", depth.correlation),
            ]
        };
        let note = format!(
            "Both measured {}. \"Seen again\" is the share of this side's interactions in unchanged complexes that the \
             other side has too. The correlation says how far it misses those of one protein together.",
            counted(comparison.common, "protein")
        );
        let columns = ["Network", "Proteins", "Interactions", "Complexes alone", "Seen again", "Correlation"];
        Overview {
            version: self.version.into(),
            warnings: remove_directories(&self.warnings, inputs, &self.standards),
            tables: vec![
                text_table("The two sides", note, columns, (0..2).map(side)),
                files(inputs, &self.standards),
                left_out(inputs),
            ],
            spectra: Vec::new(),
            phases: self.seconds.phases().to_vec(),
            methods: self.methods(),
            downloads: crate::cluster_tables::render_tables(
                &comparison.clustering,
                Some(&comparison.changes),
            ),
        }
    }

    fn methods(&self) -> String {
        let Self { comparison, version, seed, max_q, .. } = self;
        let [first, second] = [0, 1].map(|side| {
            let network = &self.inputs.networks[side];
            format!(
                "{} ({}, {})",
                network.name,
                counted(network.proteins, "protein"),
                counted(network.interactions, "interaction")
            )
        });
        format!(
            "The protein interaction networks {first} and {second} were clustered separately with asmodel {version} (seed \
             {seed}), and their complexes matched into {}. Each complex of one network was tested for the loss, in the \
             other, of all or some of its subunits, among the interactions that both could have detected. Their number \
             was compared with a sum of beta-binomial distributions, one for each bait, whose mean and correlation were \
             fitted to the unchanged complexes, allowing for each protein's depth. Changes were called at a false \
             discovery rate of {max_q} (Benjamini-Hochberg, with Tarone's count of tests), which gave {}.",
            counted(comparison.changes.len(), "complex"),
            tally(comparison),
        )
    }
}

/// Such as "2 specific, 1 rewired, 80 shared and 3 undecided".
pub fn tally(comparison: &Comparison) -> String {
    let [specific, rewired, shared, undecided] =
        [Status::Specific(0), Status::Rewired, Status::Shared, Status::Undecided].map(|status| {
            let count =
                comparison.changes.iter().filter(|change| change.status.name() == status.name()).count();
            format!("{} {}", grouped(count), status.name())
        });
    format!("{specific}, {rewired}, {shared} and {undecided}")
}

/// What the user should know of `comparison`, apart from its inputs.
pub fn warnings(comparison: &Comparison) -> Vec<String> {
    let names = [0, 1].map(|side| &comparison.clustering.joint.networks()[side].name);
    let mut warnings = Vec::new();
    let untried_count =
        comparison.changes.iter().filter(|change| change.reason == Some(Reason::BaitsNotTried)).count();
    if untried_count > 0 {
        warnings.push(format!(
            "{} cannot be compared, because one side did not try the baits",
            counted(untried_count, "complex")
        ));
    }
    for (side, name) in names.into_iter().enumerate() {
        warnings.extend(comparison.warnings[side].iter().map(|warning| format!("{name}: {warning}")));
        let recaptured = comparison.depths[side].recaptured;
        // With no bait in common, no interaction is tested.
        let is_tested = comparison.found[side] > 0 && (recaptured > 0.0 || untried_count == 0);
        if is_tested && recaptured < MIN_USEFUL_RECAPTURE {
            warnings.push(format!(
                "{} has only {:.0}% of the interactions in the complexes of {name}, so few losses from those can be told from chance",
                names[1 - side],
                100.0 * recaptured
            ));
        }
    }
    warnings
}
