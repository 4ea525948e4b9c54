//! Which files a run writes.

use std::io::{self, Write};

use asmodel_core::{Clustering, Kind};
use asmodel_graph::Joint;
use asmodel_report::{Figures, Overview, write_page};

use crate::listing::RECORD;
use crate::table::Table;
use crate::{store, tables, workbook};

pub use crate::store::CLUSTERS;

/// The page to look at.
pub const REPORT: &str = "report.html";

/// A file of a run, other than its record. The numbers are those of networks.
#[derive(Clone, Copy)]
pub(crate) enum Output {
    Report,
    Workbook,
    Store,
    Modules,
    Complexes,
    Members,
    Conserved,
    Conservation,
    Predictions,
    Sets(usize, Kind),
    Terms(usize, Kind),
}

/// All that the files are written from.
pub(crate) struct Contents<'a> {
    pub result: &'a Clustering,
    pub figures: &'a Figures,
    pub overview: &'a Overview,
    pub sheets: Sheets<'a>,
}

/// The tables that are written twice: as text, and in the workbook.
pub(crate) struct Sheets<'a> {
    complexes: Table<'a>,
    members: Table<'a>,
    conserved: Table<'a>,
    conservation_matrix: Table<'a>,
    predictions: Table<'a>,
}

impl<'a> Sheets<'a> {
    pub fn new(result: &'a Clustering) -> Self {
        let (members, (complexes, conserved)) = rayon::join(
            || tables::members(result),
            || (tables::complexes(result), tables::conserved(result)),
        );
        Self {
            complexes,
            members,
            conserved,
            conservation_matrix: tables::conservation_matrix(result),
            predictions: tables::predictions(result),
        }
    }

    /// Those of the workbook, by name.
    fn named(&self) -> Vec<(&'static str, &Table<'a>)> {
        let optional = [
            ("Conserved", &self.conserved),
            ("Conservation", &self.conservation_matrix),
            ("Predictions", &self.predictions),
        ];
        let filled = optional.into_iter().filter(|(_, table)| table.rows() > 0);
        [("Complexes", &self.complexes), ("Members", &self.members)].into_iter().chain(filled).collect()
    }
}

/// The names of [`Output::all`], then that of the record.
pub(crate) fn names(joint: &Joint, annotated: impl Iterator<Item = bool>) -> Vec<String> {
    Output::all(joint, annotated).iter().map(|output| output.name(joint)).chain([RECORD.into()]).collect()
}

impl Output {
    /// The files of a run, the slowest to write first. `annotated` says of each network whether it has annotations.
    pub fn all(joint: &Joint, annotated: impl Iterator<Item = bool>) -> Vec<Self> {
        let annotated: Vec<_> = annotated.collect();
        let mut all = vec![Self::Workbook, Self::Report, Self::Store];
        all.extend([Self::Modules, Self::Complexes, Self::Members, Self::Conserved]);
        all.extend(joint.networks().iter().any(|network| network.species > 0).then_some(Self::Conservation));
        all.extend(annotated.contains(&true).then_some(Self::Predictions));
        for (network, is_annotated) in annotated.into_iter().enumerate() {
            for kind in [Kind::Module, Kind::Complex] {
                all.push(Self::Sets(network, kind));
                all.extend(is_annotated.then_some(Self::Terms(network, kind)));
            }
        }
        all
    }

    fn name(self, joint: &Joint) -> String {
        let of = |network: usize, kind, extension| {
            let sets = if kind == Kind::Module { "modules" } else { "complexes" };
            format!("{}.{sets}.{extension}", joint.networks()[network].name)
        };
        match self {
            Self::Report => REPORT.into(),
            Self::Workbook => "complexes.xlsx".into(),
            Self::Store => CLUSTERS.into(),
            Self::Modules => "modules.tsv".into(),
            Self::Complexes => "complexes.tsv".into(),
            Self::Members => "members.tsv".into(),
            Self::Conserved => "conserved.tsv".into(),
            Self::Conservation => "conservation.tsv".into(),
            Self::Predictions => "predictions.tsv".into(),
            Self::Sets(network, kind) => of(network, kind, "txt"),
            Self::Terms(network, kind) => of(network, kind, "go.tsv"),
        }
    }

    pub fn write(
        self,
        &Contents { result, figures, overview, ref sheets }: &Contents,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        match self {
            Self::Report => write_page(result, figures, overview, out),
            Self::Workbook => workbook::write(&sheets.named(), &overview.methods, out),
            Self::Store => store::write(result, out),
            Self::Modules => tables::modules(result).write_tsv(out),
            Self::Complexes => sheets.complexes.write_tsv(out),
            Self::Members => sheets.members.write_tsv(out),
            Self::Conserved => sheets.conserved.write_tsv(out),
            Self::Conservation => tables::conservation(result).write_tsv(out),
            Self::Predictions => sheets.predictions.write_tsv(out),
            Self::Sets(network, Kind::Complex) if result.joint.networks()[network].has_proteome => {
                let own = result.complexes.iter().filter(|complex| complex.networks.contains(&network));
                tables::write_sets(&result.joint, own.map(|complex| &*complex.members), out)
            }
            Self::Sets(network, kind) => {
                let views = result.views_of(network, kind);
                tables::write_sets(&result.joint, views.iter().map(|view| &*view.members), out)
            }
            Self::Terms(network, kind) => tables::terms_of_run(result, network, kind).write_tsv(out),
        }
    }
}
