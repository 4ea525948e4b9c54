//! The families of complexes, as a row per species and as a matrix.

use asmodel_core::{Clustering, ConservationState, Family, FamilyEntry, Kind};

use super::{names, symbols};
use crate::table::Table;

fn format_state(entry: &FamilyEntry) -> &'static str {
    entry.state.map_or("", ConservationState::name)
}

/// `conservation.tsv`: a row for each family and each species.
pub fn conservation(result: &Clustering) -> Table<'_> {
    let (joint, maps) = (&result.joint, result.maps().maps);
    let family_names: Vec<String> = result.families.iter().map(|family| result.family_name(family)).collect();
    let families = || result.families.iter().enumerate();
    let rows = || {
        families().flat_map(|(index, family)| {
            family.entries.iter().zip(&maps).map(move |(entry, map)| (index, entry, map))
        })
    };
    let entries = || rows().map(|row| row.1);
    Table::default()
        .text("family", rows().map(|row| Family::id(row.0)))
        .text("name", rows().map(|row| family_names[row.0].clone()))
        .text("network", rows().map(|row| row.2.name.clone()))
        .text(
            "complex",
            entries().map(|entry| entry.complex.map(|index| Kind::Complex.id(index)).unwrap_or_default()),
        )
        .text("state", entries().map(format_state))
        .names("proteins", entries().map(|entry| names(joint, &entry.proteins, " ")))
        .names("missing", entries().map(|entry| names(joint, &entry.missing, " ")))
        .text("reference_complex", rows().map(|row| Kind::Complex.id(result.families[row.0].reference)))
        .text("symbols", entries().map(|entry| symbols(result, &entry.proteins)))
}

/// The workbook's matrix of states, with a row for each family and a column for each species.
pub fn conservation_matrix(result: &Clustering) -> Table<'_> {
    let families = || result.families.iter();
    let table = Table::default()
        .text("family", (0..result.families.len()).map(Family::id))
        .text("name", families().map(|family| result.family_name(family)));
    let add_species = |table: Table<'static>, (index, map): (usize, &asmodel_core::Map)| {
        table.text(&map.name, families().map(|family| format_state(&family.entries[index])))
    };
    result.maps().maps.iter().enumerate().fold(table, add_species)
}
