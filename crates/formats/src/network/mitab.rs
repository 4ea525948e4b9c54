//! PSI-MITAB 2.5 to 2.8, as IntAct, DIP, iRefIndex and BioGRID write it (<https://github.com/HUPO-PSI/miTab>).

mod fields;

use asmodel_graph::spelling;

use super::assays::Assay;
use super::builder::{Builder, NameRole};
use super::collector::Collector;
use super::dropped::Dropped;
use super::vocabulary::{
    self, ASSOCIATION, BIOCHEMICAL, COLOCALIZATION, GENETIC, GENETIC_INTERFERENCE, PROXIMITY,
};
use crate::identifier::is_integer;
use crate::schema::Schema;
use crate::text::{Error, Row, Rows, excerpt, normalize_header};
use crate::{Identifier, Setting};
use fields::{Field, fields};

// Columns, from 0. Those that describe an interactor come in pairs, of which this is the first.
const IDS: usize = 0;
const OTHER_IDS: usize = 2;
const ALIASES: usize = 4;
const METHOD: usize = 6;
const PUBLICATIONS: usize = 8;
const TAXIDS: usize = 9;
const TYPES: usize = 11;
const SOURCE: usize = 12;
const CONFIDENCE: usize = 14;
const EXPANSION: usize = 15;
const MOLECULES: usize = 20;
const NEGATIVE: usize = 35;

/// Molecule types: protein and peptide.
const PROTEINS: [&str; 2] = ["MI:0326", "MI:0327"];
/// Databases of molecules other than proteins.
const NOT_PROTEINS: [&str; 8] =
    ["chebi", "pubchem", "drugbank", "chembl", "rnacentral", "mirbase", "complex", "complex portal"];

fn is_header(taxid_a: &str, taxid_b: &str) -> bool {
    [taxid_a, taxid_b].iter().all(|cell| !cell.contains(':') && normalize_header(cell).contains("tax"))
}

pub(super) fn read(rows: &mut Rows, schema: &Schema, collector: &mut Collector) -> Result<(), Error> {
    schema.skip_preamble(rows)?;
    let options = collector.options;
    for name in options.assays.iter().chain(&options.excluded_assays) {
        if let Some(term) = vocabulary::find_shared_term(name) {
            return Err(rows.error(format!(
                "is MITAB, which files {} and other assays alike under {term}; name that term, or use BioGRID's TAB 3.0",
                excerpt(name)
            )));
        }
    }
    // Each of these filters applies only if some row has its column.
    let (mut lacks_scores, mut lacks_expansion) =
        (options.min_score.map(asmodel_options::NonNegative::get).is_some(), options.no_expanded);
    let mut started = false;
    while let Some(row) = rows.next_row()? {
        // A title above the table has too few cells to be a row of it.
        let is_title = !started && row.width() <= TAXIDS;
        if is_title || row.is_comment() || is_header(row.get(TAXIDS), row.get(TAXIDS + 1)) {
            continue;
        }
        started = true;
        if row.width() <= TYPES {
            let found = excerpt(row.line.text);
            return Err(row.error(format!("the row {found} has {} of MITAB's 15 columns", row.width())));
        }
        if lacks_scores && row.get(CONFIDENCE).contains("miscore") {
            collector.record_options(&[Setting::MinScore]);
            lacks_scores = false;
        }
        if lacks_expansion && (row.width() > NEGATIVE || is_expanded(&row)) {
            collector.record_options(&[Setting::NoExpanded]);
            lacks_expansion = false;
        }
        let organisms = [taxid(&row, 0)?, taxid(&row, 1)?];
        let taxids = organisms.map(|organism| organism.map(|(taxid, _)| taxid));
        collector.count_species(taxids, &row, |end| organisms[end].map_or("", |(_, name)| name).into())?;
        let keys = [key(&row, 0), key(&row, 1)];
        let verdict = verdict(&row, keys[0].is_some_and(is_biogrid), collector);
        let (Some(a), Some(b), None) = (keys[0], keys[1], verdict) else {
            collector.reject(verdict.filter(|_| !keys.contains(&None)).unwrap_or(Dropped::NoInteractor));
            continue;
        };
        if is_biogrid(a) && collector.shown.is_empty() {
            collector.shown = vec![Identifier::Symbol];
        }
        let builder = match collector.builder(taxids) {
            Ok(builder) => builder,
            Err(reason) => {
                collector.reject(reason);
                continue;
            }
        };
        let ends = [builder.protein(&qualified(a), &row)?, builder.protein(&qualified(b), &row)?];
        for (end, protein) in ends.into_iter().enumerate() {
            describe(builder, protein, [IDS, OTHER_IDS, ALIASES].map(|column| row.get(column + end)));
        }
        builder.edge(ends, 1.0, &row)?;
        // The other identifiers in the cell name the same papers again.
        let cited = fields(row.get(PUBLICATIONS));
        let is_pubmed =
            |field: &Field| ["pubmed", "pmid"].iter().any(|name| name.eq_ignore_ascii_case(field.database));
        let mut pubmed = cited.clone().filter(|field| is_pubmed(field) && is_integer(field.value)).peekable();
        if pubmed.peek().is_none() {
            builder.cite(ends, cited.map(|field| field.value).next().unwrap_or_default());
        }
        pubmed.for_each(|field| builder.cite(ends, field.value));
    }
    Ok(())
}

/// The species of one end, and its name. Negative taxids stand for synthetic and unknown origins.
fn taxid<'a>(row: &Row<'a>, end: usize) -> Result<Option<(u32, &'a str)>, Error> {
    let cell = row.get(TAXIDS + end);
    let Some(first) = fields(cell).next() else { return Ok(None) };
    match first.value.parse::<i64>() {
        Ok(taxid) => Ok(u32::try_from(taxid).ok().map(|taxid| (taxid, first.note))),
        Err(_) => Err(row.error(format!("{} in column {} is not a taxid", excerpt(cell), TAXIDS + end + 1))),
    }
}

fn is_expanded(row: &Row) -> bool {
    ["spoke", "matrix", "bipartite", "MI:1060", "MI:1061", "MI:1062"]
        .iter()
        .any(|word| row.get(EXPANSION).contains(word))
}

fn is_biogrid(field: Field) -> bool {
    matches!(field.database, "biogrid" | "GRID" | "BIOGRID")
}

fn is_uniprot(field: Field) -> bool {
    field.database.get(.."uniprot".len()).is_some_and(|start| start.eq_ignore_ascii_case("uniprot"))
        && spelling::is_accession(spelling::parent(field.value))
}

/// What identifies one end: UniProt's accession, BioGRID's gene, or else the first identifier given.
fn key<'a>(row: &Row<'a>, end: usize) -> Option<Field<'a>> {
    let ids = fields(row.get(IDS + end));
    let first = ids.clone().next()?;
    let biogrid = || ids.clone().chain(fields(row.get(OTHER_IDS + end))).find(|&field| is_biogrid(field));
    Some(ids.clone().find(|&field| is_uniprot(field)).or_else(biogrid).unwrap_or(first))
}

/// The value, with its database unless that is evident.
fn qualified(field: Field<'_>) -> std::borrow::Cow<'_, str> {
    let is_entrez = Identifier::of_title(field.database) == Some(Identifier::Entrez);
    if is_biogrid(field) {
        Identifier::Biogrid.alias(field.value).into()
    } else if field.value.starts_with(|c: char| c.is_ascii_digit())
        && !field.database.is_empty()
        && !is_entrez
    {
        format!("{}:{}", field.database, field.value).into()
    } else {
        field.value.into()
    }
}

/// What the cells of the method, the type and the source database say.
fn assay(cells: [&str; 3], from_biogrid: bool) -> Assay<'_> {
    let [methods, types] = [0, 1].map(|cell| {
        Vec::from_iter(fields(cells[cell]).map(|term| {
            vocabulary::list_lineage(term.value, if term.note.is_empty() { term.value } else { term.note })
        }))
    });
    let has = |term| methods.iter().chain(&types).any(|lineage| lineage.contains(&term));
    // BioGRID counts co-fractionation and co-localization as physical, and exports both as colocalization.
    let from_biogrid = from_biogrid || fields(cells[2]).any(|source| source.value == "MI:0463");
    let is_fractionation = methods.iter().any(|lineage| lineage.first() == Some(&BIOCHEMICAL));
    let is_physical =
        has(ASSOCIATION) || has(PROXIMITY) || (has(COLOCALIZATION) && (from_biogrid || is_fractionation));
    let default = match () {
        () if is_physical => None,
        () if has(GENETIC) || has(GENETIC_INTERFERENCE) => Some(Dropped::Genetic),
        // iRefIndex leaves the type empty in many rows of physical evidence.
        () if types.is_empty() => None,
        () => Some(Dropped::NotPhysical),
    };
    let written = cells[..2].iter().flat_map(|cell| fields(cell)).flat_map(|term| [term.value, term.note]);
    let systems =
        methods.iter().filter_map(|method| vocabulary::find_method_system(method, has(COLOCALIZATION)));
    let mut names: Vec<_> = written.filter(|name| !name.is_empty()).collect();
    systems.for_each(|system| names.push(system));
    Assay { names, terms: [methods, types].concat().concat(), default }
}

/// Why the row is not evidence of the kind wanted, if it is not.
fn verdict(row: &Row, from_biogrid: bool, collector: &mut Collector) -> Option<Dropped> {
    let cells = [METHOD, TYPES, SOURCE].map(|column| row.get(column));
    let assay = collector.assays.get_drop_reason((cells, from_biogrid), || assay(cells, from_biogrid));

    // Private layouts put other things past column 15, so a cell counts only if it holds what it should.
    let is_other_molecule = |end: usize| {
        let kind = fields(row.get(MOLECULES + end)).next().filter(|kind| kind.value.starts_with("MI:"));
        let database = fields(row.get(IDS + end)).next().map_or("", |id| id.database);
        kind.is_some_and(|kind| !PROTEINS.contains(&kind.value))
            || NOT_PROTEINS.iter().any(|other| other.eq_ignore_ascii_case(database))
    };
    let is_low = |least: f64| {
        let mut scores = fields(row.get(CONFIDENCE)).filter(|score| score.database.ends_with("miscore"));
        !scores.any(|score| score.value.parse::<f64>().is_ok_and(|score| score >= least))
    };
    let options = collector.options;
    (row.get(NEGATIVE).eq_ignore_ascii_case("true").then_some(Dropped::Negative))
        .or(assay)
        .or_else(|| (0..2).any(is_other_molecule).then_some(Dropped::NotProtein))
        .or_else(|| (options.no_expanded && is_expanded(row)).then_some(Dropped::Expanded))
        .or_else(|| {
            options
                .min_score
                .map(asmodel_options::NonNegative::get)
                .is_some_and(is_low)
                .then_some(Dropped::LowScore)
        })
}

/// Records the names in an interactor's three cells.
fn describe(builder: &mut Builder, protein: u32, cells: [&str; 3]) {
    if !builder.is_new_description(protein, cells) {
        return;
    }
    let has_accession = fields(cells[0]).any(is_uniprot);
    let mut has_symbol = false;
    for (cell, field) in
        cells.iter().enumerate().flat_map(|(index, cell)| fields(cell).map(move |f| (index, f)))
    {
        let role = match (field.note, Identifier::of_title(field.database)) {
            ("gene name", _) => NameRole::Official(Identifier::Symbol),
            ("locus name" | "orf name", _) => NameRole::Official(Identifier::Systematic),
            (note, _) if note.contains("synonym") => NameRole::Synonym,
            (note, _) if note.starts_with("display") || field.database.ends_with("rogid") => continue,
            // BioGRID files the symbol, and then the systematic name, under Entrez's prefix.
            (_, Some(Identifier::Entrez)) if !is_integer(field.value) => {
                NameRole::Official(if std::mem::replace(&mut has_symbol, true) {
                    Identifier::Systematic
                } else {
                    Identifier::Symbol
                })
            }
            // Further accessions are secondary ones, and must not be shown in place of the primary.
            (_, Some(Identifier::Uniprot)) if !is_uniprot(field) || (has_accession && cell > 0) => {
                NameRole::Other
            }
            (_, Some(kind)) => NameRole::Official(kind),
            (_, None) => {
                builder.name(protein, NameRole::Other, &qualified(field));
                continue;
            }
        };
        builder.name(protein, role, field.value);
    }
}
