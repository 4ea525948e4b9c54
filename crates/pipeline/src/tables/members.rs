//! The table of each complex's members.

use std::collections::HashMap;

use asmodel_core::{Clustering, Complex, Kind, Novelty, Observed, Status, Subunit};
use asmodel_graph::Member;
use rayon::prelude::*;

use super::{format_evidence, format_species};
use crate::table::Table;

/// One member of one complex.
struct Row<'a> {
    index: usize,
    complex: &'a Complex,
    protein: u32,
    subunit: Option<Subunit>,
    observed: Observed,
}

/// `members.tsv`: a row for each member of each complex, the best supported first.
///
/// `curated` needs a reference, and `prediction` annotations that give one.
pub fn members(result: &Clustering) -> Table<'_> {
    let (joint, rows) = (&result.joint, rows(result));
    let seen_by = |row: &Row| {
        let observers = row.observed.networks.iter().filter(|&&(_, partners)| partners > 0);
        joint.joined_names(&observers.map(|&(network, _)| network).collect::<Vec<_>>())
    };
    let mut table = Table::default()
        .text("complex", rows.iter().map(|row| Kind::Complex.id(row.index)))
        .names("protein", rows.iter().map(|row| joint.name(row.protein as usize)))
        .text("symbol", rows.iter().map(|row| result.label(row.protein)))
        .text("role", rows.iter().map(|row| row.subunit.map_or("", |subunit| subunit.role.name())))
        .shares("support", rows.iter().map(|row| row.subunit.map(|subunit| subunit.support)))
        .text("network", rows.iter().map(|row| joint.map_label(&row.complex.networks)))
        .integers("observed", rows.iter().map(|row| row.observed.partners))
        .integers("borrowed", rows.iter().map(|row| row.observed.borrowed))
        .text("seen_by", rows.iter().map(seen_by));
    let has_edges = |network: &Member| network.nodes.clone().any(|node| joint.is_networked(node));
    for (index, network) in joint.networks().iter().enumerate().filter(|(_, network)| has_edges(network)) {
        let partners = |row: &Row| {
            row.observed.networks.iter().find(|&&(network, _)| network == index).map(|&(_, count)| count)
        };
        table = table.counts(&format!("observed_{}", network.name), rows.iter().map(partners));
    }
    if result.has_reference() {
        let curated = |row: &Row| row.complex.novelty.as_ref().map_or("", |of| curated(of, row.protein));
        table = table.text("curated", rows.iter().map(curated));
    }
    if !result.predictions.is_empty() {
        let mut predicted = HashMap::<_, Vec<&str>>::new();
        for prediction in &result.predictions {
            let term = &result.terms[prediction.term as usize].name;
            predicted.entry((prediction.complex, prediction.protein)).or_default().push(term);
        }
        let of = |row: &Row| predicted.get(&(row.index, row.protein)).map(|terms| terms.join("; "));
        table = table.text("prediction", rows.iter().map(|row| of(row).unwrap_or_default()));
    }
    let maps = result.maps().maps;
    table
        .text("evidence", rows.iter().map(|row| format_evidence(row.observed.partners == 0)))
        .text("sources", rows.iter().map(|row| format_species(&maps, &row.observed.sources)))
}

fn rows<'a>(result: &'a Clustering) -> Vec<Row<'a>> {
    let of_complex = |(index, complex): (usize, &'a Complex)| {
        let row = |(place, observed): (usize, Observed)| Row {
            index,
            complex,
            protein: complex.members[place],
            subunit: complex.subunits.get(place).copied(),
            observed,
        };
        let mut rows: Vec<_> = result.observed(complex).into_iter().enumerate().map(row).collect();
        let support = |row: &Row| row.subunit.map_or(0.0, |subunit| subunit.support);
        rows.sort_by(|a, b| support(b).total_cmp(&support(a)));
        rows
    };
    result.complexes.par_iter().enumerate().flat_map_iter(of_complex).collect()
}

/// Where the reference has a member: in the complex's counterpart, only in other complexes, or in none.
fn curated(novelty: &Novelty, protein: u32) -> &'static str {
    if novelty.uncurated.contains(&protein) {
        "nowhere"
    } else if novelty.status == Status::Novel || novelty.added.contains(&protein) {
        "elsewhere"
    } else {
        "here"
    }
}
