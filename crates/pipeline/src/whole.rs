//! A run in memory: its inputs, its result and its record.

use std::io::{self, Write};
use std::path::Path;

use asmodel_core::{Clock, Clustering, Config, Control, SolverOptions, Warning};
use asmodel_inputs::Loaded;
use asmodel_options::process::read_peak_memory;
use asmodel_report::Figures;
use rayon::prelude::*;

use crate::directory::OutputDirectory;
use crate::error::Error;
use crate::job::Job;
use crate::listing::RECORD;
use crate::outputs::{self, Contents, Output, REPORT, Sheets};
use crate::overview::overview;
use crate::record::{CuratedFile, Record};

/// All that a run reads.
pub struct Inputs {
    /// The joint graph, and how it came about.
    pub loaded: Loaded,
    /// The job's configuration, with its references and annotations loaded and its memory budget resolved.
    pub config: Config,
    /// The files of the references and annotations.
    pub curated_files: Vec<CuratedFile>,
    /// The time that reading took, as the phase `read`.
    pub clock: Clock,
}

impl Inputs {
    /// Reads the files of `job`. The tables of a DIAMOND search are kept in `search_directory`.
    pub fn read(job: &Job, search_directory: Option<&Path>, control: &Control) -> Result<Self, Error> {
        let mut clock = Clock::default();
        let memory_budget = job.config.solver.memory_budget.resolve();
        if let Some(bytes) =
            memory_budget.limit().filter(|_| memory_budget != job.config.solver.memory_budget)
        {
            tracing::debug!("the limits of the process leave a memory budget of {} MB", bytes / 1_000_000);
        }
        let search_directory = search_directory.map(Path::to_owned);
        let mut request =
            asmodel_inputs::Request { search_directory, searches_paralogs: true, ..job.inputs.clone() };
        request.reading.memory_budget = memory_budget;
        let loaded = asmodel_inputs::load_with(&request, control)?;
        let (curated, curated_files) = rayon::join(
            || asmodel_inputs::curated::load(&loaded.joint, &job.standards, &request.reading),
            || job.standards.paths().map(CuratedFile::new).collect(),
        );
        clock.lap("read");
        let solver = SolverOptions { memory_budget, ..job.config.solver };
        Ok(Self {
            loaded,
            config: Config { solver, curated: curated?, ..job.config.clone() },
            curated_files,
            clock,
        })
    }
}

/// A finished clustering and its account, which need not have been written.
#[derive(Clone, Debug)]
pub struct Run {
    /// The result.
    pub clustering: Clustering,
    /// What went in and what was done.
    pub record: Record,
}

impl Run {
    /// Clusters `inputs` with the settings of `job`, whose files and folder it does not touch.
    pub fn new(inputs: Inputs, job: &Job, control: &Control) -> Result<Self, Error> {
        let Inputs { loaded: Loaded { joint, summary }, config, curated_files, mut clock } = inputs;
        let clustering = asmodel_core::cluster(joint, &config, control)?;
        clock.append(&clustering.statistics.seconds);
        let record = Record::new(job, &clustering, &config, summary, curated_files, clock);
        Ok(Self { clustering, record })
    }

    /// The names of the files that [`Self::write`] makes.
    pub fn file_names(&self) -> Vec<String> {
        outputs::names(&self.clustering.joint, self.annotated())
    }

    fn annotated(&self) -> impl Iterator<Item = bool> {
        self.record.networks.iter().map(|network| network.annotations.is_some())
    }

    /// Replaces the earlier run in `directory`, and returns the record as written.
    pub fn write(&self, directory: &OutputDirectory, control: &Control) -> Result<Record, Error> {
        directory.check(&self.file_names(), [])?;
        let (record, temporary_files) =
            self.produce(control, |name, fill| directory.write_file(name, fill))?;
        directory.publish(&temporary_files, &record.outputs)?;
        Ok(record)
    }

    /// The name and bytes of each file of [`Self::write`], with `run.json` last.
    pub fn render(&self, control: &Control) -> Result<Vec<(String, Vec<u8>)>, Error> {
        let file = |name: &str, fill: Fill| {
            let mut bytes = Vec::new();
            fill(&mut bytes).map_err(Error::writing(Path::new(name)))?;
            Ok((name.to_owned(), bytes))
        };
        Ok(self.produce(control, file)?.1)
    }

    /// Makes each file by `make`, which is given its name and the means to fill it.
    fn produce<T: Send>(
        &self,
        control: &Control,
        make: impl Fn(&str, Fill) -> Result<T, Error> + Sync,
    ) -> Result<(Record, Vec<T>), Error> {
        let mut record = Record { outputs: self.file_names(), ..self.record.clone() };
        record.seconds.resume();
        let figures = Figures::draw(&self.clustering, control);
        control.check()?;
        let figures = &figures.map_err(Error::writing(Path::new(REPORT)))?;
        record.seconds.lap("draw");

        let (result, overview) = (&self.clustering, &overview(&record, &self.clustering));
        let contents = Contents { result, figures, overview, sheets: Sheets::new(result) };
        let file = |(output, name): (Output, &String)| {
            control.check()?;
            make(name, &|out| output.write(&contents, out))
        };
        let outputs = Output::all(&result.joint, self.annotated()).into_par_iter().zip(&record.outputs);
        let mut files: Vec<_> = outputs.with_max_len(1).map(file).collect::<Result<_, _>>()?;
        record.seconds.lap("write");
        record.peak_bytes = read_peak_memory();
        files.push(make(RECORD, &|out| record.write(out))?);
        control.check()?;
        Ok((record, files))
    }
}

/// What writes the contents of one file.
type Fill<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

/// Emits `warning` as a `tracing` event, with the setting that bears on it in the field `setting`.
pub fn log(warning: &Warning) {
    tracing::warn!(setting = warning.setting(), "{warning}");
}
