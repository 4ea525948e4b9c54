//! The schema of a table with one interaction a row: an edge list, or the preys of pull-downs.

mod measures;

use super::End::{A, B};
use super::endpoints::{Profile, ValueType, find_endpoints};
use super::sample::label_column;
use super::vocabulary::{Meaning, find_column, find_protein_pairs, matches_any};
use super::{Role, Sample, Schema, catalog, header, positional};
use crate::identifier::is_integer;
use crate::options::{Format, Options};
use crate::text::{Error, examples, excerpt, is_number, normalize_header};
use crate::{Diagnostic, Hint, Identifier, Setting};

/// The names of the label column and of the gene column, for the bait and for the prey.
const PULL_DOWN_COLUMNS: [[&str; 2]; 2] = [
    ["bait baits baitid baitname baitlabel baitprotein baitaccession baituniprot*", "baitgene* baitsymbol*"],
    ["prey preys preyid preyname preyprotein preyaccession preyuniprot*", "preygene* preysymbol*"],
];
/// The most readings that an error lists.
const MAX_READINGS: usize = 4;

/// A table whose columns are being assigned their roles.
struct Table<'a> {
    sample: &'a Sample,
    options: &'a Options,
    names: Vec<&'a str>,
    columns: Vec<Profile<'a>>,
    roles: Vec<Role>,
    warnings: Vec<Diagnostic>,
}

/// `known_name` is the name of the format, if the catalog has it.
pub(super) fn infer(
    sample: &Sample,
    options: &Options,
    known_name: Option<&'static str>,
) -> Result<(Format, Schema), Error> {
    let mut warnings = Vec::new();
    let header_index = find_header(sample, options, &mut warnings);
    let first_row = header_index.or_else(|| header::find_first_row(sample)).unwrap_or(0);
    for caption in sample.records[..first_row].iter().filter(|row| !row.is_comment) {
        warnings.push(format!("skipped the title {}", excerpt(caption.fields.join(" ").trim())).into());
    }
    let data: Vec<_> = match header_index {
        Some(_) => sample.list_data(header_index).collect(),
        None => sample.records[first_row..].iter().filter(|row| !row.is_comment).collect(),
    };
    let names = sample.list_column_names(header_index);
    let has_weights = data.iter().any(|row| is_number(row.get(2)));
    let width = match header_index {
        Some(_) => names.len().max(2),
        None => header::find_modal_width(data.iter().copied()).max(2 + usize::from(has_weights)),
    };
    let columns = (0..width).map(|index| Profile::new(names.get(index).copied(), &data, index)).collect();
    let mut table = Table { sample, options, names, columns, roles: vec![Role::Unused; width], warnings };

    let is_pull_down = table.assign_pull_down_roles();
    if options.format == Some(Format::PullDowns) && !is_pull_down {
        return Err(sample.error("has no header with a bait, a prey, and a purification or a BFDR"));
    } else if options.columns.is_some() {
        table.assign_given_columns(is_pull_down)?;
    } else if known_name == Some(catalog::HPRD) && width == positional::HPRD.len() {
        table.roles = positional::HPRD.into();
    } else {
        if !is_pull_down {
            table.assign_endpoints()?;
        }
        table.assign_measures(is_pull_down, known_name)?;
    }
    let has_taxid_prefixes = !is_pull_down && table.assign_taxids();
    let has = |role| table.roles.contains(&role);
    let format = match known_name {
        _ if is_pull_down && has(Role::Purification) && !has(Role::Probability) => "purifications",
        _ if is_pull_down => "SAINT",
        _ if has_taxid_prefixes => catalog::STRING,
        _ if has(Role::EdgeName) => "Cytoscape edge table",
        name => name.unwrap_or("edge list"),
    };
    let is_declared =
        |(column, role): (&Profile, &Role)| *role == Role::Weight && column.meaning == Meaning::Weight;
    let is_width_fixed =
        options.columns.is_none() && (header_index.is_some() || (width < 4 && !options.unweighted));
    let schema = Schema {
        skipped_rows: first_row + usize::from(header_index.is_some()),
        max_width: is_width_fixed.then_some(width),
        is_weight_declared: options.columns.is_some()
            || table.columns.iter().zip(&table.roles).any(is_declared),
        warnings: table.warnings,
        ..Schema::new(format, sample, header_index, table.roles)
    };
    Ok((if is_pull_down { Format::PullDowns } else { Format::Edges }, schema))
}

fn find_header(sample: &Sample, options: &Options, warnings: &mut Vec<Diagnostic>) -> Option<usize> {
    let given = sample.has_header.filter(|&has_header| has_header).or(options.header).or(sample.has_header);
    if given == Some(false) || sample.records.is_empty() {
        return None;
    } else if sample.has_header.is_some() {
        return Some(0);
    } else if let Some(columns) = options.columns.as_ref().filter(|columns| columns.positions(&[]).is_none())
    {
        return sample.list_header_candidates().position(|(_, row)| columns.positions(&row.fields).is_some());
    }
    header::find_by_names(sample).or(header::has_default_names(sample).then_some(0)).or_else(|| {
        let index = header::find_first_row(sample)?;
        let is_inferred = given.is_none() && header::differs_from_data(sample, index);
        let fields = &sample.records[index].fields;
        if is_inferred && find_column(fields, "*weight *score confidence").is_none() {
            let hint = Hint::with_value("{} reads it as data", Setting::Header, "no");
            warnings.push(Diagnostic::new(format!("read {} as a header", excerpt(&fields.join(" "))), hint));
        }
        (is_inferred || given.is_some()).then_some(index)
    })
}

impl<'a> Table<'a> {
    fn list_unassigned(&self, predicate: impl Fn(&Profile) -> bool) -> Vec<usize> {
        let is_listed = |&index: &usize| self.roles[index] == Role::Unused && predicate(&self.columns[index]);
        (0..self.columns.len()).filter(is_listed).collect()
    }

    fn find_meaning(&self, meaning: Meaning) -> Option<usize> {
        self.list_unassigned(|column| column.meaning == meaning).first().copied()
    }

    fn assign(&mut self, index: Option<usize>, role: Role) {
        index.into_iter().for_each(|index| self.roles[index] = role);
    }

    /// Assigns the roles of a table of pull-downs, and returns whether it is one. A bait, a prey and a weight are
    /// an edge list. The filters apply even if the table is to be read as an edge list.
    fn assign_pull_down_roles(&mut self) -> bool {
        let ends = PULL_DOWN_COLUMNS.map(|end| end.map(|patterns| find_column(&self.names, patterns)));
        let rates = self.list_unassigned(|column| column.meaning == Meaning::Fdr);
        let fdr =
            find_column(&self.names, "bfdr *bfdr*").or(rates.first().copied().filter(|_| rates.len() == 1));
        let probability = find_column(&self.names, "*saintscore saint avgp");
        let is_scored = fdr.or(probability).is_some();
        let has_weight = self.find_meaning(Meaning::Weight).or(self.find_meaning(Meaning::Score)).is_some();
        let purification = self.find_meaning(Meaning::Purification);
        let is_declared = self.options.format == Some(Format::PullDowns);
        self.assign(find_column(&self.names, "*bfdr*"), Role::Fdr);
        if ends.contains(&[None; 2]) || !(is_scored || is_declared || (purification.is_some() && !has_weight))
        {
            return false;
        }
        self.assign(fdr, Role::Fdr);
        self.assign(probability, Role::Probability);
        if self.options.format == Some(Format::Edges) {
            return false;
        }
        for (end, [label, gene]) in [A, B].into_iter().zip(ends) {
            self.assign(label, Role::Protein(end, None));
            self.assign(gene, Role::Protein(end, Some(Identifier::Symbol)));
        }
        for index in self.list_unassigned(|column| column.meaning == Meaning::Purification) {
            self.roles[index] = Role::Purification;
        }
        self.assign(self.find_meaning(Meaning::Condition), Role::Condition);
        let is_count = |column: &Profile| {
            column.meaning == Meaning::Count
                && column.is_numeric()
                && !matches_any("ctrl* control*", &normalize_header(column.name))
        };
        let counts = self.list_unassigned(is_count);
        let mean =
            find_column(&self.names, "avgspec avgintensity specsum").filter(|index| counts.contains(index));
        self.assign(mean.or(counts.first().copied().filter(|_| counts.len() == 1)), Role::Count);
        true
    }

    /// Applies `Options::columns`, which overrides the proteins and the weight but no filter.
    fn assign_given_columns(&mut self, is_pull_down: bool) -> Result<(), Error> {
        let Some(given) = &self.options.columns else { return Ok(()) };
        let names: Vec<_> = self.names.iter().map(|&name| name.to_owned()).collect();
        let width =
            self.sample.records.iter().map(|row| row.fields.len()).max().unwrap_or(0).max(names.len());
        let Some(indices) =
            given.positions(&names).filter(|all| all.iter().all(|&index| index < width.max(3)))
        else {
            return Err(self.sample.error(format!("does not have the columns {}", given.0.join(", "))));
        };
        self.roles.resize(
            self.roles.len().max(width).max(indices.iter().max().map_or(0, |last| last + 1)),
            Role::Unused,
        );
        for (end, index) in [A, B].into_iter().zip(&indices) {
            // A gene column keeps its identifier column, which marks contaminants.
            if !(is_pull_down && self.roles[*index] == Role::Protein(end, Some(Identifier::Symbol))) {
                let others =
                    self.roles.iter_mut().filter(|role| matches!(role, Role::Protein(own, _) if *own == end));
                others.for_each(|role| *role = Role::Unused);
                self.roles[*index] = Role::Protein(end, None);
            }
        }
        if let Some(&index) = indices.get(2) {
            if self.roles[index] == Role::Fdr {
                return Err(self
                    .sample
                    .error(format!("the column {} is an error rate, not a weight", excerpt(&given.0[2]))));
            }
            self.roles[index] = Role::Weight;
        }
        if self.options.max_bfdr.is_some() {
            self.assign_error_rates()?;
        }
        Ok(())
    }

    fn assign_endpoints(&mut self) -> Result<(), Error> {
        let pairs = find_protein_pairs(&self.names);
        for (indices, stem) in &pairs {
            let is_entrez = stem == "gene" && self.columns[indices[0]].is_numeric();
            let kind = Identifier::of_title(stem).or(is_entrez.then_some(Identifier::Entrez));
            [A, B]
                .into_iter()
                .zip(indices)
                .for_each(|(end, &index)| self.roles[index] = Role::Protein(end, kind));
        }
        let edge_name = find_column(&self.names, "name sharedname");
        let edge_type = find_column(&self.names, "interaction sharedinteraction");
        let [bait, prey] = PULL_DOWN_COLUMNS
            .map(|[label, gene]| find_column(&self.names, gene).or(find_column(&self.names, label)));
        if !pairs.is_empty() {
            // `Bait, Prey, PreyGene` pairs a bait's gene with the prey's gene, not with its accession.
            if let ([([first, second], _)], Some(prey)) =
                (&pairs[..], prey.filter(|_| bait == Some(pairs[0].0[0])))
                && !self.columns[*first].overlaps(&self.columns[*second])
            {
                self.roles.swap(*second, prey);
            }
            return Ok(());
        } else if edge_name.is_some() && edge_type.is_some() {
            self.assign(edge_name, Role::EdgeName);
            self.assign(edge_type, Role::InteractionType);
            return Ok(());
        }
        let (is_certain, readings) = match bait.zip(prey) {
            Some(pair) => (true, vec![pair.into()]),
            None => find_endpoints(&self.columns, !self.names.is_empty()),
        };
        // With a column of purifications, it matters which protein is the bait.
        if !is_certain || (bait.zip(prey).is_none() && self.find_meaning(Meaning::Purification).is_some()) {
            return Err(self.refuse_endpoints(&readings));
        }
        if self.names.is_empty() && readings[0][0] > 0 {
            self.warnings.push("the first column counts the rows, and was left out".into());
        }
        [A, B]
            .into_iter()
            .zip(readings[0])
            .for_each(|(end, index)| self.roles[index] = Role::Protein(end, None));
        Ok(())
    }

    fn refuse_endpoints(&self, readings: &[[usize; 2]]) -> Error {
        if readings == [[0, 1], [1, 2]] && self.columns[0].is_numeric() {
            let weighted = ("for two proteins and a weight", vec![0, 1, 2]);
            let indexed = ("for a saved index and two proteins", vec![1, 2]);
            return self.refuse("has a first column of distinct integers".into(), [weighted, indexed]);
        }
        let second = 1 + self.columns.iter().take_while(|column| column.meaning == Meaning::Index).count();
        let message = match self
            .columns
            .get(second)
            .filter(|column| readings.is_empty() && column.is_numeric())
        {
            Some(Profile { values, .. }) => {
                let (value, number) = (excerpt(values[values.len() / 2]), second + 1);
                format!("has numbers such as {value} in column {number}, where a second protein should be")
            }
            None => {
                let get_heading =
                    |column: &Profile<'a>| column.values.first().filter(|_| self.names.is_empty()).copied();
                let first_row = self.columns.iter().map(|column| get_heading(column).unwrap_or(column.name));
                format!(
                    "does not show which two of its columns hold proteins: {}",
                    examples(&Vec::from_iter(first_row))
                )
            }
        };
        let readings = if readings.is_empty() { &[[0, 1]] } else { readings };
        self.refuse(message, readings.iter().map(|pair| ("if those are the two proteins", pair.to_vec())))
    }

    /// The error for a table with several `readings`, each a description and the value of `Options::columns`.
    fn refuse(&self, message: String, readings: impl IntoIterator<Item = (&'a str, Vec<usize>)>) -> Error {
        let (mut templates, mut settings) = (Vec::new(), Vec::new());
        for (description, indices) in readings.into_iter().take(MAX_READINGS + 1) {
            let labels = Vec::from_iter(indices.iter().map(|&index| label_column(&self.names, index)));
            templates.push(format!("{{}} {description}"));
            settings.push((Setting::Columns, Some(labels.join(","))));
        }
        let hint = Hint::with_settings(format!("give {}", templates.join(", or ")), settings);
        self.sample.error(message).with_hint(hint)
    }

    /// Assigns the columns of taxids. Returns whether the proteins have STRING's taxid prefix instead.
    fn assign_taxids(&mut self) -> bool {
        let has_prefix = |name: &&str| {
            name.split_once('.')
                .is_some_and(|(taxid, id)| is_integer(taxid) && taxid.len() > 2 && !is_number(id))
        };
        let key = self
            .roles
            .iter()
            .position(|role| matches!(role, Role::Protein(..)))
            .and_then(|index| self.columns.get(index));
        if key.is_some_and(|key| !key.values.is_empty() && key.values.iter().all(has_prefix)) {
            return true;
        }
        let taxids = self.list_unassigned(|column| {
            column.meaning == Meaning::Taxid && column.value_type == ValueType::Integer
        });
        if taxids.len() <= 2 {
            [A, B].into_iter().zip(taxids).for_each(|(end, index)| self.roles[index] = Role::Taxid(end));
        }
        false
    }
}
