//! Pull-downs: SAINT's output, and tables of purification, bait and prey.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::baits::{KnownGenes, find_replicates, find_stem, has_word};
use super::builder::NameRole;
use super::collector::Collector;
use super::dropped::Dropped;
use super::filters::{Measures, RowFilter};
use super::names::is_contaminant;
use super::weights::Weights;
use crate::identifier::{Identifier, is_missing};
use crate::interner::Interner;
use crate::options::{Format, Options, Setting};
use crate::schema::{End, Role, Schema};
use crate::text::{Error, Location, Numbers, Rows, WholeInput, examples, excerpt, is_number};
use crate::{Diagnostic, Hint};

/// A prey with a lower probability is more likely false than true.
const EVEN_ODDS: f64 = 0.5;

/// A row of a table of pull-downs.
#[derive(Clone, Debug, PartialEq)]
pub struct Observation {
    /// The bait as the table labels it, followed by any condition.
    pub bait_label: String,
    /// The bait's gene if it is known, or else its label.
    pub bait_gene: String,
    /// The prey's gene.
    pub prey_gene: String,
    /// The mean spectral count or intensity.
    pub spectral_count: Option<f64>,
    /// The false discovery rate.
    pub bfdr: Option<f64>,
    /// Whether the row passes the cut-offs.
    pub is_passing: bool,
}

/// A row, with its names as indices into `Table::names`.
struct Entry {
    /// The label, the condition and the purification columns, joined.
    purification: u32,
    label: u32,
    /// The label and the condition, joined.
    full_label: u32,
    prey_gene: u32,
    prey_id: u32,
    measures: Measures,
    weight: Option<f64>,
    dropped: Option<Dropped>,
}

struct Table {
    names: Vec<String>,
    entries: Vec<Entry>,
    /// The gene of each label in `entries`.
    bait_genes: BTreeMap<u32, String>,
}

fn parse(
    rows: &mut Rows,
    schema: &Schema,
    collector: &mut Collector,
    is_known: &dyn Fn(&str) -> bool,
) -> Result<Table, Error> {
    let [[label_column, bait_gene_column], [id_column, gene_column]] = [End::A, End::B]
        .map(|end| [None, Some(Identifier::Symbol)].map(|kind| schema.find_column(Role::Protein(end, kind))));
    let last_column =
        [label_column.or(bait_gene_column), id_column.or(gene_column)].into_iter().flatten().max();
    let purification_columns = Vec::from_iter(
        (0..schema.columns.len()).filter(|&index| schema.columns[index].role == Role::Purification),
    );
    let condition_column = schema.find_column(Role::Condition);
    let mut filter = RowFilter::new(schema, rows.separator(), collector);
    let mut weights = schema.find_column(Role::Weight).map(|index| (index, Weights::new(true, collector)));
    let mut numbers = Numbers::new("weight", rows.separator()).allow_negative(true);
    let (mut names, mut entries, mut stated_genes) = (Interner::default(), Vec::new(), HashMap::default());
    let mut joined = String::new();
    schema.skip_preamble(rows)?;
    while let Some(row) = rows.next_row()? {
        collector.require_one_member(&row)?;
        if !schema.is_data(&row) {
            continue;
        }
        let get = |column: Option<usize>| column.map(|index| row.get(index)).filter(|name| !is_missing(name));
        let [bait_gene, gene] =
            [bait_gene_column, gene_column].map(|column| get(column).filter(|&name| name != "NA"));
        if Some(row.width()) < last_column && !row.is_padded() {
            return Err(row.error(format!("the row {} is cut short", excerpt(row.line.text))));
        } else if entries.len() == row.max_pairs() {
            return Err(row.error(format!("the file is over the limit of {} rows", entries.len())));
        }
        let (Some(label), Some(gene)) = (get(label_column).or(bait_gene), gene.or(get(id_column))) else {
            collector.reject(Dropped::NoInteractor);
            continue;
        };
        let id = get(id_column).unwrap_or(gene);
        let (measures, mut dropped) = filter.apply(&row)?;
        let mut weight = None;
        if let Some((index, weights)) = weights.as_mut().filter(|_| dropped.is_none()) {
            weight = weights.read_score(numbers.read(&row, *index)?, &row)?;
            dropped = weight.is_none().then_some(Dropped::LowScore);
        }
        label.clone_into(&mut joined);
        joined.extend(get(condition_column).into_iter().flat_map(|condition| [" ", condition]));
        let (label, full_label) = (names.number(label, &row)?, names.number(&joined, &row)?);
        joined.extend(purification_columns.iter().flat_map(|&index| ["/", row.get(index)]));
        if let Some(gene) = bait_gene {
            stated_genes.insert(label, names.number(gene, &row)?);
        }
        entries.push(Entry {
            purification: names.number(&joined, &row)?,
            label,
            full_label,
            prey_gene: names.number(gene, &row)?,
            prey_id: names.number(id, &row)?,
            measures,
            weight,
            dropped: dropped.or(is_contaminant(id).then_some(Dropped::NotProtein)),
        });
    }
    drop_improbable_ties(&mut entries, filter.max_fdr);
    filter.finish().and(numbers.finish())?;
    weights.map_or(Ok(()), |(_, weights)| weights.finish(rows))?;
    let names = names.into_names();
    let bait_genes = resolve_baits(&names, &entries, &stated_genes, is_known);
    Ok(Table { names, entries, bait_genes })
}

/// SAINT's BFDR of a row averages only the rows with a strictly higher probability, so the first improbable rows
/// inherit the BFDR of the good ones. Drops those whose rate exceeds `max_fdr` once they are counted themselves.
fn drop_improbable_ties(entries: &mut [Entry], max_fdr: f64) {
    let passing = entries.iter_mut().filter(|entry| entry.dropped.is_none() && entry.measures.fdr.is_some());
    let mut passing: Vec<_> =
        passing.filter_map(|entry| Some((entry.measures.probability?, &mut entry.dropped))).collect();
    passing.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let (mut row_count, mut expected_errors) = (0.0, 0.0);
    for ties in passing.chunk_by_mut(|a, b| a.0 == b.0) {
        let probability = ties[0].0;
        row_count += ties.len() as f64;
        expected_errors += ties.len() as f64 * (1.0 - probability);
        let fdr = if probability == 0.0 { 1.0 } else { expected_errors / row_count };
        if probability < EVEN_ODDS && fdr > max_fdr {
            ties.iter_mut().for_each(|(_, dropped)| **dropped = Some(Dropped::LowScore));
        }
    }
}

fn resolve_baits(
    names: &[String],
    entries: &[Entry],
    stated_genes: &HashMap<u32, u32>,
    is_known: &dyn Fn(&str) -> bool,
) -> BTreeMap<u32, String> {
    let name = |index: u32| &*names[index as usize];
    let labels: BTreeSet<_> = entries.iter().map(|entry| entry.label).collect();
    let preys: HashSet<_> = entries.iter().map(|entry| [entry.prey_id, entry.prey_gene]).collect();
    let passing = entries.iter().filter(|entry| entry.dropped.is_none());
    let own_preys: HashSet<_> = passing.map(|entry| (entry.label, name(entry.prey_gene))).collect();
    let genes = KnownGenes::new(
        preys.iter().map(|prey| prey.map(name)),
        labels.iter().map(|&label| name(label)),
        is_known,
    );
    let resolve = |label: u32| match stated_genes.get(&label) {
        Some(&gene) => name(gene),
        None => genes.resolve(name(label), |gene| own_preys.contains(&(label, gene))),
    };
    let resolved: BTreeMap<_, _> = labels.iter().map(|&label| (label, resolve(label))).collect();
    let is_unresolved = |label: u32| resolved[&label] == name(label) && genes.find(name(label)).is_none();
    let unresolved: HashSet<_> = labels.iter().filter(|&&label| is_unresolved(label)).collect();
    let mut preys_by_label = HashMap::<_, Vec<_>>::default();
    for (label, prey) in own_preys.iter().filter(|(label, _)| unresolved.contains(label)) {
        preys_by_label.entry(name(*label)).or_default().push(*prey);
    }
    let replicates = HashSet::from_iter(find_replicates(&preys_by_label));
    let to_gene = |gene: &str| if replicates.contains(gene) { find_stem(gene) } else { gene }.to_owned();
    resolved.into_iter().map(|(label, gene)| (label, to_gene(gene))).collect()
}

impl Table {
    fn get_name(&self, index: u32) -> &str {
        &self.names[index as usize]
    }

    fn warn_of_labels(&self, collector: &mut Collector) {
        let genes: BTreeMap<_, _> =
            self.bait_genes.iter().map(|(&label, gene)| (self.get_name(label), gene)).collect();
        let (kept, reduced): (Vec<_>, Vec<_>) =
            genes.into_iter().partition(|(label, gene)| gene.eq_ignore_ascii_case(label));
        if reduced.is_empty() {
            return;
        }
        let reduced = Vec::from_iter(reduced.iter().map(|(label, gene)| format!("{label} as {gene}")));
        collector.warn(format!("baits were read as their genes: {}", examples(&reduced)));
        let kept = Vec::from_iter(kept.iter().map(|(label, _)| label).filter(|label| label.contains('_')));
        if !kept.is_empty() {
            let message = format!("baits with no known gene keep their labels: {}", examples(&kept));
            collector.warn(Diagnostic::new(message, Hint::new("give their genes with {}", Setting::IdMap)));
        }
    }

    /// Drops the rows whose label and condition do not have the word `condition`.
    fn select_condition(&mut self, condition: &str, rows: &Rows) -> Result<(), Error> {
        let labels: BTreeSet<_> = self.entries.iter().map(|entry| entry.full_label).collect();
        let selected: HashSet<_> =
            labels.iter().filter(|&&label| has_word(self.get_name(label), condition)).collect();
        if selected.is_empty() {
            let labels = examples(&Vec::from_iter(labels.iter().map(|&label| self.get_name(label))));
            return Err(
                rows.error(format!("has no bait with the condition {}; it has {labels}", excerpt(condition)))
            );
        }
        for entry in self.entries.iter_mut().filter(|entry| !selected.contains(&entry.full_label)) {
            entry.dropped = Some(Dropped::Condition);
        }
        Ok(())
    }
}

/// Returns the genes or labels of all baits that were tried, including those without a passing prey.
pub(super) fn read(
    rows: &mut Rows,
    schema: &Schema,
    collector: &mut Collector,
) -> Result<Vec<String>, Error> {
    let options = collector.options;
    let mut table =
        parse(rows, schema, collector, &|name| options.known_genes.contains(&name.to_uppercase()))?;
    collector.record_options(&[Setting::NoExpanded, Setting::Condition]);
    match &options.conditions[..] {
        [] => {}
        [condition] => table.select_condition(condition, rows)?,
        _ => {
            let hint = Hint::new("give {} once, or once for each file", Setting::Condition);
            return Err(rows.error("was given several conditions").with_hint(hint));
        }
    }
    table.warn_of_labels(collector);
    let origin = rows.error("").origin;
    let location = WholeInput { origin: &origin };
    // Unresolved labels with one stem stay distinct proteins, but are no independent evidence for a pair of preys.
    let prey_genes: HashSet<_> = table.entries.iter().map(|entry| table.get_name(entry.prey_gene)).collect();
    let mut groups = Interner::default();
    let mut group_of = HashMap::default();
    for (&label, gene) in &table.bait_genes {
        let stem = if prey_genes.contains(&**gene) { gene } else { find_stem(gene) };
        group_of.insert(label, groups.number(&stem.to_uppercase(), &location)?);
    }
    let mut baits = BTreeSet::new();
    collector.only_builder().max_prey_pairs = rows.max_pairs();
    for entry in &table.entries {
        let (bait, gene, id) =
            (&table.bait_genes[&entry.label], table.get_name(entry.prey_gene), table.get_name(entry.prey_id));
        baits.extend((!matches!(entry.dropped, Some(Dropped::Condition))).then_some(bait));
        if let Some(reason) = entry.dropped {
            collector.reject(reason);
            continue;
        }
        let builder = collector.only_builder();
        let ends = [builder.protein(bait, &location)?, builder.protein(gene, &location)?];
        match entry.weight {
            Some(weight) => builder.edge(ends, weight, &location)?,
            None => builder.purified(entry.purification, group_of[&entry.label], ends, &location)?,
        }
        if gene != id && builder.is_new_description(ends[1], entry.prey_id) {
            builder.name(ends[1], NameRole::Official(Identifier::Symbol), gene);
            // A GI number would be mistaken for an Entrez gene.
            if !is_number(id) {
                builder.name(ends[1], NameRole::of_identifier(id), id);
            }
        }
    }
    Ok(baits.into_iter().cloned().collect())
}

/// Every row of a table of pull-downs. `is_known` tells the genes that a bait's label may be reduced to.
pub(crate) fn read_observations(
    rows: &mut Rows,
    schema: &Schema,
    options: &Options,
    is_known: &dyn Fn(&str) -> bool,
) -> Result<Vec<Observation>, Error> {
    let table = parse(rows, schema, &mut Collector::new(Format::PullDowns, options), is_known)?;
    let convert = |entry: &Entry| Observation {
        bait_label: table.get_name(entry.full_label).into(),
        bait_gene: table.bait_genes[&entry.label].clone(),
        prey_gene: table.get_name(entry.prey_gene).into(),
        spectral_count: entry.measures.count,
        bfdr: entry.measures.fdr,
        is_passing: entry.dropped.is_none(),
    };
    Ok(table
        .entries
        .iter()
        .filter(|entry| !is_contaminant(table.get_name(entry.prey_id)))
        .map(convert)
        .collect())
}
