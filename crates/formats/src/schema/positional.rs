//! The schemas of formats whose publishers fix the order of the columns.

use super::End::{A, B};
use super::Role::{
    self, Aliases, Assay, InteractionType, Organism, Protein, Publication, RowId, Taxid, Throughput, Unused,
};
use super::vocabulary::{find_column, is_protein_name, matches_any};
use super::{Sample, Schema};
use crate::Identifier::{Biogrid, Entrez, Refseq, Symbol, Systematic, Uniprot};
use crate::options::Options;
use crate::text::{Error, examples, excerpt, normalize_header};
use crate::{Hint, Setting};

/// The columns of BioGRID's TAB 3.0 in order, each with the patterns of its names. TAB 2.0 shares the first 20.
#[rustfmt::skip]
const BIOGRID: [(Role, &str); 37] = [
    (RowId, "biogridinteractionid"),
    (Protein(A, Some(Entrez)), "entrezgeneinteractora"), (Protein(B, Some(Entrez)), "entrezgeneinteractorb"),
    (Protein(A, Some(Biogrid)), "biogrididinteractora"), (Protein(B, Some(Biogrid)), "biogrididinteractorb"),
    (Protein(A, Some(Systematic)), "systematicnameinteractora"), (Protein(B, Some(Systematic)), "systematicnameinteractorb"),
    (Protein(A, Some(Symbol)), "officialsymbolinteractora"), (Protein(B, Some(Symbol)), "officialsymbolinteractorb"),
    (Aliases(A), "synonym*interactora"), (Aliases(B), "synonym*interactorb"),
    (Assay, "experimentalsystem"), (InteractionType, "experimentalsystemtype"),
    (Unused, "author"), (Publication, "publicationsource pubmedid"),
    (Taxid(A), "organismidinteractora organisminteractora"), (Taxid(B), "organismidinteractorb organisminteractorb"),
    (Throughput, "throughput"), (Unused, "score"), (Unused, "modification"), (Unused, "qualifications phenotypes"),
    (Unused, "tags"), (Unused, "sourcedatabase"),
    (Protein(A, Some(Uniprot)), "swissprotaccessionsinteractora"), (Unused, "trembl*"), (Protein(A, Some(Refseq)), "refseqaccessionsinteractora"),
    (Protein(B, Some(Uniprot)), "swissprotaccessionsinteractorb"), (Unused, "trembl*"), (Protein(B, Some(Refseq)), "refseqaccessionsinteractorb"),
    (Unused, "ontology*"), (Unused, "ontology*"), (Unused, "ontology*"), (Unused, "ontology*"), (Unused, "ontology*"), (Unused, "ontology*"),
    (Organism(A), "organismnameinteractora"), (Organism(B), "organismnameinteractorb"),
];
const BIOGRID_SHARED_WIDTH: usize = 20;

/// The columns of PSI-MITAB that are read, each with its index and the patterns of its names.
#[rustfmt::skip]
const MITAB: [(usize, Role, &str); 13] = [
    (0, Protein(A, None), "id*a uida unique*a"), (1, Protein(B, None), "id*b uidb unique*b"),
    (2, Aliases(A), "alt*a"), (3, Aliases(B), "alt*b"), (4, Aliases(A), "alias*a"), (5, Aliases(B), "alias*b"),
    (6, Assay, "*detectionmethod* method"), (8, Publication, "publicationid* pmid pmids"),
    (9, Taxid(A), "tax*a ncbitax*a"), (10, Taxid(B), "tax*b ncbitax*b"), (11, InteractionType, "interactiontype*"),
    (14, Role::Probability, "confidence*"), (35, InteractionType, "negative"),
];

/// HPRD's binary interactions: the symbol, HPRD identifier and RefSeq accession of each end.
#[rustfmt::skip]
pub(super) const HPRD: [Role; 8] = [
    Protein(A, Some(Symbol)), Protein(A, None), Protein(A, Some(Refseq)),
    Protein(B, Some(Symbol)), Protein(B, None), Protein(B, Some(Refseq)), Unused, Unused,
];

fn find_header(sample: &Sample, patterns: &str) -> Option<usize> {
    sample.list_header_candidates().position(|(_, row)| find_column(&row.fields, patterns).is_some())
}

pub(super) fn infer_biogrid(sample: &Sample) -> Result<Schema, Error> {
    let header_index = find_header(sample, "experimentalsystemtype biogridinteractionid");
    let names = sample.list_column_names(header_index);
    let find_role = |name: &&str| {
        let key = normalize_header(name);
        BIOGRID.iter().find(|(_, patterns)| matches_any(patterns, &key)).map(|&(role, _)| role)
    };
    let roles: Vec<_> = if header_index.is_some() {
        names.iter().map(|name| find_role(name).unwrap_or(Unused)).collect()
    } else {
        let is_tab3 = sample.records.iter().any(|row| row.fields.len() >= BIOGRID.len());
        BIOGRID
            .iter()
            .take(if is_tab3 { BIOGRID.len() } else { BIOGRID_SHARED_WIDTH })
            .map(|entry| entry.0)
            .collect()
    };
    let has_both = |&kind: &_| [A, B].iter().all(|&end| roles.contains(&Protein(end, Some(kind))));
    if !roles.contains(&InteractionType) || ![Biogrid, Entrez, Systematic, Symbol].iter().any(has_both) {
        let hint =
            Hint::with_value("to read every row, genetic or not, give {}", Setting::NetworkFormat, "edges");
        let message = "this BioGRID header lacks the interactors or the Experimental System Type";
        return Err(sample.error(message).with_hint(hint));
    }
    // A renamed column would silently disable its filter.
    let unknown: Vec<_> = names.iter().filter(|name| !name.is_empty() && find_role(name).is_none()).collect();
    let absent = [Assay, Publication, Taxid(A), Taxid(B)].into_iter().find(|role| !roles.contains(role));
    if let Some(role) = absent.filter(|_| !unknown.is_empty()) {
        let unknown = examples(&unknown);
        return Err(sample.error(format!(
            "has no BioGRID column for the {role}, and has the unknown columns {unknown}; restore BioGRID's column \
             names, or remove those columns"
        )));
    }
    let is_tab3 = roles.contains(&Protein(A, Some(Uniprot)));
    Ok(Schema::new(if is_tab3 { "BioGRID TAB 3.0" } else { "BioGRID TAB 2.0" }, sample, header_index, roles))
}

pub(super) fn infer_mitab(sample: &Sample) -> Result<Schema, Error> {
    let is_header = |row: &super::Record| !row.fields.iter().any(|field| field.contains("taxid:"));
    let header_index =
        find_header(sample, "tax*a ncbitax*a").filter(|&index| is_header(&sample.records[index]));
    let names = header_index.map_or(&[][..], |index| &sample.records[index].fields);
    let width = sample.records.iter().map(|row| row.fields.len()).max().unwrap_or(0);
    let mut roles = vec![Unused; width];
    for (expected, role, patterns) in MITAB {
        let is_in_position =
            names.get(expected).is_some_and(|name| matches_any(patterns, &normalize_header(name)));
        if let Some(actual) = find_column(names, patterns).filter(|_| !is_in_position) {
            let (name, actual, expected) = (excerpt(&names[actual]), actual + 1, expected + 1);
            return Err(
                sample.error(format!("has {name} in column {actual}, but MITAB has it in column {expected}"))
            );
        }
        roles.iter_mut().skip(expected).take(1).for_each(|own| *own = role);
    }
    Ok(Schema::new("PSI-MITAB", sample, header_index, roles))
}

/// Pathway Commons' extended SIF has a header and one target a row. Plain SIF has any number of targets.
pub(super) fn infer_sif(sample: &Sample, options: &Options) -> Schema {
    let first = sample.records.iter().position(|row| !row.is_comment);
    let is_extended = first.is_some_and(|index| sample.records[index].get(1) == "INTERACTION_TYPE");
    let is_header = |row: &super::Record| {
        is_protein_name(row.get(0)) && is_protein_name(row.get(2)) && row.get(1) != "pp"
    };
    let header_index = first
        .filter(|&index| options.header.unwrap_or_else(|| is_header(&sample.records[index]) || is_extended));
    let roles = vec![Protein(A, None), InteractionType, Protein(B, None)];
    Schema { max_width: is_extended.then_some(3), ..Schema::new("SIF", sample, header_index, roles) }
}

/// networkx's `write_adjlist` starts with the command, the time and the graph's name.
pub(super) fn is_adjacency_list(sample: &Sample) -> bool {
    sample.lines.get(1).is_some_and(|line| line.starts_with("# GMT "))
}

pub(super) fn infer_networkx(sample: &Sample) -> Schema {
    let is_list = is_adjacency_list(sample);
    let format = if is_list { "networkx adjacency list" } else { "networkx edge list" };
    Schema { max_width: (!is_list).then_some(2), ..Schema::new(format, sample, None, Vec::new()) }
}
