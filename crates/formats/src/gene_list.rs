//! Lists of genes: a bare list, a column of a table of results, or the preys of pull-downs.

use std::collections::{BTreeMap, BTreeSet};

mod columns;

pub use crate::network::Observation;

use crate::network::{has_word, read_observations};
use crate::options::{Format, Options, Setting};
use crate::schema::{End, Role, Sample, Schema, catalog, infer_network};
use crate::text::{Error, Lines, Rows, Separator, examples, excerpt, number};
use columns::{GeneSchema, infer_genes};

/// More than any genome has genes, even with a row for each of several contrasts.
const MAX_ROWS: usize = 2_000_000;

/// The proteins that a list is matched against.
pub struct Lexicon<'a> {
    /// Whether a name is that of a protein.
    pub is_known: &'a dyn Fn(&str) -> bool,
    /// The names in a field.
    pub split: &'a dyn Fn(&str) -> Vec<String>,
}

/// How a file of genes is read.
#[derive(Clone, Debug, Default)]
pub struct ListOptions {
    /// The name or number of the column of genes; by default, the one with the most known names.
    pub column: Option<String>,
    /// The name or number of a column of scores to read with the genes.
    pub score_column: Option<String>,
    /// The baits of pull-downs whose preys are taken, by gene, label or condition; by default, all.
    pub baits: Vec<String>,
    /// The largest Bayesian false discovery rate of a prey; by default 0.05. At 1, every prey is taken.
    pub max_bfdr: Option<f64>,
}

/// The genes of a file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GeneList {
    /// Their names. A protein group is represented by its first known member.
    pub names: Vec<String>,
    /// The columns that they are from, if the table has others.
    pub columns: Vec<String>,
    /// The names or numbers of the other columns that hold numbers.
    pub numeric_columns: Vec<String>,
    /// Each name with its value in the score column. Values may be infinite.
    pub scores: Vec<(String, f64)>,
    /// The rows whose score is missing.
    pub missing_score_count: usize,
    /// For pull-downs, the passing preys of each bait.
    pub baits: BTreeMap<String, Vec<String>>,
    /// For pull-downs, every row of the selected baits, passing or not.
    pub observations: Vec<Observation>,
}

/// Reads a list to its end.
pub fn read(lines: Lines, lexicon: &Lexicon, options: &ListOptions) -> Result<GeneList, Error> {
    let mut rows = Rows::detect_with_lists(lines)?;
    let preview = Sample::peek(&rows);
    catalog::require_table(&preview, "a list of genes")?;
    let max_bfdr = options.max_bfdr.and_then(|rate| asmodel_options::Fraction::new(rate).ok());
    let network_options = Options { max_bfdr, unweighted: true, ..Options::default() };
    let pull_downs =
        infer_network(&preview, &network_options).ok().filter(|(format, _)| *format == Format::PullDowns);
    let has_fdr = pull_downs.as_ref().is_some_and(|(_, schema)| schema.find_column(Role::Fdr).is_some());
    let is_filtered = options.max_bfdr.is_some_and(|rate| rate < 1.0);
    match pull_downs {
        _ if is_filtered && !has_fdr => {
            let hint = crate::Hint::new("{} does not apply to it", Setting::MaxBfdr);
            Err(rows.error("is no table of baits, preys and their BFDR").with_hint(hint))
        }
        Some((_, schema)) if options.score_column.is_none() => {
            check_prey_column(&schema, options).map_err(|message| rows.error(message))?;
            let observations = read_observations(&mut rows, &schema, &network_options, lexicon.is_known)?;
            select_preys(observations, lexicon, options).map_err(|message| rows.error(message))
        }
        _ if is_filtered || !options.baits.is_empty() => Err(rows
            .error("is not read as a SAINT table, so it has no baits to choose from or BFDR to filter by")),
        _ => {
            let mut sample = Sample::read(&mut rows, MAX_ROWS)?;
            join_groups(&mut sample, lexicon);
            parse_table(&sample, &infer_genes(&sample, lexicon, options)?, lexicon)
        }
    }
}

/// In a single column with protein groups such as `A;B`, the semicolons were taken for the separator. Undoes that.
fn join_groups(sample: &mut Sample, lexicon: &Lexicon) {
    let mut all_but_last = sample.records.iter().rev().skip(1);
    if sample.separator == Separator::Semicolon
        && all_but_last.any(|row| row.fields.len() == 1 && !row.is_padded && (lexicon.is_known)(row.get(0)))
    {
        sample.records.iter_mut().for_each(|row| row.fields = vec![row.fields.join(";")]);
    }
}

/// The one name that stands for the protein group `names`.
fn pick_member(mut names: Vec<String>, lexicon: &Lexicon) -> Option<String> {
    let index = names.iter().position(|name| (lexicon.is_known)(name)).unwrap_or(0);
    (!names.is_empty()).then(|| names.swap_remove(index))
}

fn parse_table(sample: &Sample, schema: &GeneSchema, lexicon: &Lexicon) -> Result<GeneList, Error> {
    let mut list = GeneList {
        columns: schema.gene_labels.clone(),
        numeric_columns: schema.numeric_labels.clone(),
        ..GeneList::default()
    };
    for row in sample.list_data(schema.header_index) {
        let first = list.names.len();
        for field in schema
            .genes
            .iter()
            .map(|&index| row.get(index))
            .filter(|field| !matches!(*field, "" | "NA" | "-"))
        {
            // pandas writes Entrez numbers as `5037.0` in a column with gaps.
            let field =
                field.strip_suffix(".0").filter(|id| crate::identifier::is_integer(id)).unwrap_or(field);
            let names = (lexicon.split)(&field.replace("///", ";"));
            let is_group =
                !schema.gene_labels.is_empty() || (sample.records.len() > 1 && field.contains([';', '/']));
            list.names.extend(if is_group { Vec::from_iter(pick_member(names, lexicon)) } else { names });
        }
        let Some(field) = schema.score.map(|index| row.get(index)) else { continue };
        match number(field) {
            _ if crate::schema::matrix::is_blank(field) => list.missing_score_count += 1,
            Some(score) => list.scores.extend(list.names[first..].iter().map(|name| (name.clone(), score))),
            None => return Err(sample.error_at(row, format!("the score {} is not a number", excerpt(field)))),
        }
    }
    Ok(list)
}

/// In a table of pull-downs, only a column of preys can be the column of genes.
fn check_prey_column(schema: &Schema, options: &ListOptions) -> Result<(), String> {
    let Some(given) = &options.column else { return Ok(()) };
    let preys = schema.list_protein_columns(End::B);
    let name = |index: usize| &schema.columns[index].name;
    if preys
        .iter()
        .any(|&(index, _)| name(index).eq_ignore_ascii_case(given) || given.parse() == Ok(index + 1))
    {
        return Ok(());
    }
    let names = examples(&Vec::from_iter(preys.iter().map(|&(index, _)| name(index))));
    Err(format!("is a table of pull-downs whose preys are in {names}, not in {}", excerpt(given)))
}

fn select_preys(
    mut observations: Vec<Observation>,
    lexicon: &Lexicon,
    options: &ListOptions,
) -> Result<GeneList, String> {
    let labels: BTreeSet<_> =
        observations.iter().map(|row| (row.bait_label.clone(), row.bait_gene.clone())).collect();
    let mut selected = BTreeMap::new();
    for name in &options.baits {
        let exact = labels
            .iter()
            .filter(|(label, gene)| label.eq_ignore_ascii_case(name) || gene.eq_ignore_ascii_case(name));
        let mut matches: Vec<_> = exact.collect();
        if matches.is_empty() {
            matches.extend(labels.iter().filter(|(label, _)| has_word(label, name)));
        }
        if matches.is_empty() {
            let known = Vec::from_iter(labels.iter().map(|(label, _)| &**label)).join(", ");
            return Err(format!("has no bait {name:?}; it has {known}"));
        }
        // A bait that was selected by its label is reported by its label.
        selected.extend(
            matches
                .into_iter()
                .map(|(label, gene)| (label, if gene.eq_ignore_ascii_case(name) { gene } else { label })),
        );
    }
    observations.retain(|row| options.baits.is_empty() || selected.contains_key(&row.bait_label));
    let mut baits = BTreeMap::<String, BTreeSet<String>>::new();
    for row in &mut observations {
        if row.prey_gene.contains(';') {
            row.prey_gene = pick_member((lexicon.split)(&row.prey_gene), lexicon).unwrap_or_default();
        }
        if row.is_passing || options.max_bfdr == Some(1.0) {
            let bait = selected.get(&row.bait_label).copied().unwrap_or(&row.bait_gene);
            baits.entry(bait.clone()).or_default().insert(row.prey_gene.clone());
        }
    }
    if baits.is_empty() {
        return Err("has no prey of the selected baits that passes the cut-off".into());
    }
    let names = BTreeSet::from_iter(baits.values().flatten()).into_iter().cloned().collect();
    let baits = baits.into_iter().map(|(bait, preys)| (bait, Vec::from_iter(preys))).collect();
    Ok(GeneList { names, baits, observations, ..GeneList::default() })
}
