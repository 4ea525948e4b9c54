//! The rows of a sweep.

use std::io::Write;
use std::path::Path;

use anyhow::Context;
use asmodel_core::sweep::Step;
use asmodel_evaluation::{Curated, Score};
use asmodel_graph::{Joint, Member};
use asmodel_pipeline::cell::{inert, quoted};

use crate::output;

/// What a sweep varies, and its value.
type Setting = (&'static str, f64);
/// A column's title, and its text in one row.
type Cell = (&'static str, String);

pub struct Table<'a> {
    joint: &'a Joint,
    curated: &'a [Curated],
    folder: Option<&'a Path>,
    inputs: &'a [&'a Path],
    out: &'a mut dyn Write,
    has_header: bool,
    /// Each network's highest F so far.
    best: Vec<Option<(f64, Setting)>>,
}

impl<'a> Table<'a> {
    /// Rows go to `out`, and their modules into `folder`, where they must replace none of `inputs`.
    pub fn new(
        joint: &'a Joint,
        curated: &'a [Curated],
        folder: Option<&'a Path>,
        inputs: &'a [&'a Path],
        out: &'a mut dyn Write,
    ) -> anyhow::Result<Self> {
        if let Some(folder) = folder {
            let writable = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
            writable.with_context(|| format!("cannot write {}", folder.display()))?;
        }
        Ok(Self { joint, curated, folder, inputs, out, has_header: false, best: vec![None; curated.len()] })
    }

    /// Adds a row for each network that the step covers.
    pub fn add(&mut self, &Step { setting, ref nodes, labels, conductance }: &Step) -> anyhow::Result<()> {
        let first = nodes.start;
        for index in self.joint.network_of(first)..=self.joint.network_of(nodes.end - 1) {
            let network = &self.joint.networks()[index];
            let modules = modules(network, |node| labels[node as usize - first]);
            let mut row = vec![
                (setting.0, setting.1.to_string()),
                ("network", quoted(&inert((&network.name).into())).into_owned()),
            ];
            row.extend(conductance.map(|sum| ("conductance", format!("{sum:.4}"))));
            row.extend(sizes(&modules));
            row.extend(self.evaluations(index, setting, &modules));
            let (titles, cells): (Vec<_>, Vec<_>) = row.into_iter().unzip();
            if !std::mem::replace(&mut self.has_header, true) {
                writeln!(self.out, "{}", titles.join("\t"))?;
            }
            writeln!(self.out, "{}", cells.join("\t"))?;
            if let Some(folder) = self.folder {
                self.save(
                    &folder.join(format!("{}.{}{}.txt", network.name, setting.0, setting.1)),
                    &modules,
                )?;
            }
        }
        Ok(self.out.flush()?)
    }

    /// Columns are there if any network has a reference or annotations, and empty for a network without.
    fn evaluations(&mut self, index: usize, setting: Setting, modules: &[Vec<u32>]) -> Vec<Cell> {
        let (Curated { reference, annotations }, mut cells) = (&self.curated[index], Vec::new());
        if self.curated.iter().any(|curated| curated.reference.is_some()) {
            let score = reference.as_ref().map(|reference| reference.score(modules));
            if let Some(&Score { f, .. }) = score.as_ref()
                && self.best[index].is_none_or(|(best, _)| f > best)
            {
                self.best[index] = Some((f, setting));
            }
            cells.extend(scores(score.as_ref()));
        }
        if self.curated.iter().any(|curated| curated.annotations.is_some()) {
            let summary = annotations.as_ref().map(|annotations| annotations.enrich(modules).summary);
            cells.push(count("enriched_clusters", summary.as_ref().map(|summary| summary.enriched_clusters)));
            cells.push(count("enriched_terms", summary.map(|summary| summary.enriched_terms)));
        }
        cells
    }

    fn save(&self, path: &Path, modules: &[Vec<u32>]) -> anyhow::Result<()> {
        output::guard(self.inputs, [path])?;
        let sets = modules.iter().map(Vec::as_slice);
        output::write(Some(path), |out| Ok(asmodel_pipeline::tables::write_sets(self.joint, sets, out)?))
    }

    pub fn log_best(&self) {
        for (network, best) in self.joint.networks().iter().zip(&self.best) {
            if let Some((f, (varied, value))) = best {
                tracing::info!("{}: the best F is {f:.3}, at {varied} = {value}", network.name);
            }
        }
    }
}

/// The network's share of each module, largest first.
fn modules(network: &Member, label: impl Fn(u32) -> u32) -> Vec<Vec<u32>> {
    let mut nodes: Vec<u32> = network.nodes.clone().map(|node| node as u32).collect();
    nodes.sort_by_key(|&node| label(node));
    let mut modules: Vec<_> = nodes.chunk_by(|&u, &v| label(u) == label(v)).map(<[u32]>::to_vec).collect();
    modules.sort_by_key(|module| std::cmp::Reverse(module.len()));
    modules
}

fn sizes(modules: &[Vec<u32>]) -> [Cell; 4] {
    [
        ("modules", modules.len()),
        ("singletons", modules.iter().filter(|module| module.len() == 1).count()),
        ("median_size", modules[modules.len() / 2].len()),
        ("largest_size", modules[0].len()),
    ]
    .map(|(title, value)| count(title, Some(value)))
}

fn scores(score: Option<&Score>) -> [Cell; 10] {
    let share =
        |title, value: Option<f64>| (title, value.map(|value| format!("{value:.4}")).unwrap_or_default());
    [
        count("predicted", score.map(|score| score.predicted)),
        count("matched", score.map(|score| score.matched)),
        share("precision", score.map(|score| score.precision)),
        share("recall", score.map(|score| score.recall)),
        share("f", score.map(|score| score.f)),
        share("matching_ratio", score.map(|score| score.matching_ratio)),
        share("accuracy", score.map(|score| score.accuracy)),
        share("coverage", score.map(|score| score.coverage)),
        share("nmi", score.and_then(|score| score.nmi)),
        share("one_to_one_f", score.map(|score| score.one_to_one_f)),
    ]
}

fn count(title: &'static str, value: Option<usize>) -> Cell {
    (title, value.map(|value| value.to_string()).unwrap_or_default())
}
