//! The families of complexes, for the page's family-by-species matrix.

use asmodel_core::{ConservationState, Family};
use rayon::prelude::*;
use serde::Serialize;

use crate::merged::Merged;

/// One row of the matrix. Its lists have an item for each map.
#[derive(Serialize)]
pub struct FamilyRow {
    name: String,
    /// The complex whose members the others are compared with.
    reference: usize,
    /// The first letter of each state, or a space where nothing is known.
    states: String,
    complexes: Vec<Option<usize>>,
    /// The homologues of a species that has no complex of the family.
    proteins: Vec<Vec<u32>>,
    /// The members of `reference` that the species lacks. Empty where the family is absent, as they are all missing.
    missing: Vec<Vec<u32>>,
}

pub fn list_families(graph: &Merged) -> Vec<FamilyRow> {
    let convert = |family: &Family| {
        let entries = || family.entries.iter();
        let list_if =
            |is_needed: bool, nodes: &[u32]| if is_needed { graph.maps.distinct(nodes) } else { Vec::new() };
        FamilyRow {
            name: graph.result.family_name(family),
            reference: family.reference,
            states: entries().map(|entry| entry.state.map_or(" ", |state| &state.name()[..1])).collect(),
            complexes: entries().map(|entry| entry.complex).collect(),
            proteins: entries().map(|entry| list_if(entry.complex.is_none(), &entry.proteins)).collect(),
            missing: entries()
                .map(|entry| list_if(entry.state != Some(ConservationState::Absent), &entry.missing))
                .collect(),
        }
    };
    graph.result.families.par_iter().map(convert).collect()
}
