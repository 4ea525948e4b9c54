//! What a table of pull-downs adds to a query: the baits, counts and BFDR of the hits, and the dot plot.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use asmodel_core::{Clustering, Kind, MAX_Q};
use asmodel_formats::gene_list::Observation;
use asmodel_options::Fraction;
use asmodel_query::{Answer, Finder, Hit};
use asmodel_report::{Dot, DotPlot, PreyGroup};

use super::{Error, List, QueryOptions};
use crate::table::Table;

/// The cut-off that the readers apply by default.
const DEFAULT_MAX_BFDR: f64 = 0.05;
/// The complexes that the plot shows if none is significant.
const FALLBACK_COMPLEX_COUNT: usize = 3;

/// The rows of `list` by their prey.
fn index_observations<'a>(finder: &Finder, list: &'a List) -> HashMap<u32, Vec<&'a Observation>> {
    let mut by_name = BTreeMap::<&str, Vec<&Observation>>::new();
    list.observations.iter().for_each(|row| by_name.entry(&row.prey_gene).or_default().push(row));
    let mut by_protein = HashMap::<u32, Vec<&Observation>>::new();
    for (name, rows) in by_name {
        for protein in finder.resolve(&[name]).proteins {
            by_protein.entry(protein).or_default().extend(&rows);
        }
    }
    by_protein
}

/// Adds the baits that brought each complex's hits down, and each hit's largest count and smallest BFDR.
pub(super) fn add_columns<'a>(table: Table<'a>, finder: &Finder, list: &List, answer: &Answer) -> Table<'a> {
    let mut baits_by_prey = HashMap::<u32, Vec<&str>>::new();
    for (bait, preys) in &list.baits {
        finder
            .resolve(preys)
            .proteins
            .into_iter()
            .for_each(|prey| baits_by_prey.entry(prey).or_default().push(bait));
    }
    let format_baits = |hit: &Hit| {
        let mut baits: Vec<_> =
            hit.hits.iter().filter_map(|member| baits_by_prey.get(member)).flatten().collect();
        baits.sort_unstable();
        let mut runs: Vec<_> = baits.chunk_by(|a, b| a == b).collect();
        runs.sort_by_key(|run| Reverse(run.len()));
        Vec::from_iter(runs.iter().map(|run| format!("{}:{}", run[0], run.len()))).join(" ")
    };
    let observations = &index_observations(finder, list);
    let format_values = |get_value: fn(&Observation) -> Option<f64>, pick: fn(f64, f64) -> f64| {
        answer.complexes.iter().map(move |hit| {
            let format_best = |protein| {
                let passing = observations.get(protein).into_iter().flatten().filter(|row| row.is_passing);
                passing
                    .filter_map(|row| get_value(row))
                    .reduce(pick)
                    .map_or("NA".into(), |value| value.to_string())
            };
            Vec::from_iter(hit.hits.iter().map(format_best)).join(" ")
        })
    };
    table
        .text("baits", answer.complexes.iter().map(format_baits))
        .text("hit_counts", format_values(|row| row.spectral_count, f64::max))
        .text("hit_bfdrs", format_values(|row| row.bfdr, f64::min))
}

/// The dot plot of the significant complexes of `answer`. Nested ones share a block, and a prey has one row.
pub fn build_dot_plot(
    result: &Clustering,
    finder: &Finder,
    list: &List,
    answer: &Answer,
    options: &QueryOptions,
) -> Result<DotPlot, Error> {
    if list.observations.is_empty() || answer.complexes.is_empty() {
        return Err(Error::NoPullDown);
    }
    let mut shown_count = answer.complexes.partition_point(|hit| hit.ln_q <= MAX_Q.ln());
    if shown_count == 0 {
        tracing::warn!("no complex has q ≤ {MAX_Q}, so the dot plot shows the best ones");
        shown_count = FALLBACK_COMPLEX_COUNT.min(answer.complexes.len());
    }
    let (shown, observations) = (&answer.complexes[..shown_count], index_observations(finder, list));
    let (mut blocks, mut drawn) = (Vec::new(), BTreeSet::new());
    for leader in shown.iter().filter(|hit| hit.group == hit.complex) {
        let group = || shown.iter().filter(|hit| hit.group == leader.complex);
        let hits = group().flat_map(|hit| &hit.hits).copied();
        let preys: Vec<u32> =
            hits.filter(|prey| observations.contains_key(prey) && drawn.insert(*prey)).collect();
        let identifiers = Vec::from_iter(group().map(|hit| Kind::Complex.id(hit.complex))).join(", ");
        let title = format!("{identifiers} {}", result.complexes[leader.complex].description.name);
        blocks.extend((!preys.is_empty()).then(|| (title.trim_end().to_owned(), preys)));
    }

    // Baits are ordered by the block in which they have the most hits, which puts the hits on a diagonal.
    let mut hit_counts = BTreeMap::<&str, Vec<usize>>::new();
    for (block, (_, preys)) in blocks.iter().enumerate() {
        for row in preys.iter().flat_map(|prey| &observations[prey]).filter(|row| row.is_passing) {
            hit_counts.entry(&row.bait_label).or_insert_with(|| vec![0; blocks.len()])[block] += 1;
        }
    }
    let mut baits: Vec<&str> = hit_counts.keys().copied().collect();
    baits.sort_by_cached_key(|bait| {
        hit_counts[bait].iter().copied().map(Reverse).enumerate().min_by_key(|&(_, count)| count)
    });
    let make_dot = |row: &&Observation| {
        let bait = baits.iter().position(|&bait| bait == row.bait_label)?;
        Some(Dot { bait, count: row.spectral_count, bfdr: row.bfdr, is_passing: row.is_passing })
    };
    let make_row = |prey: u32| {
        (result.label(prey).to_owned(), observations[&prey].iter().filter_map(make_dot).collect())
    };
    let groups = blocks
        .into_iter()
        .map(|(title, preys)| PreyGroup { title, preys: preys.into_iter().map(make_row).collect() });
    Ok(DotPlot {
        groups: groups.collect(),
        baits: baits.iter().map(|&bait| bait.into()).collect(),
        max_bfdr: options.max_bfdr.map_or(DEFAULT_MAX_BFDR, Fraction::get),
    })
}
