//! Families of complexes across species.

use serde::Serialize;

/// Complexes of different species whose members are orthologs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Family {
    /// The index of its complex with the most observed interactions, with which every species is compared.
    pub reference: usize,
    /// One entry for each species, in the order of their first networks.
    pub entries: Vec<FamilyEntry>,
}

impl Family {
    /// The identifier of the family at `index`: F1 for the first.
    pub fn id(index: usize) -> String {
        format!("F{}", index + 1)
    }
}

/// A family in one species.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FamilyEntry {
    /// The index of the first network of the species.
    pub species: usize,
    /// `None` if no usable similarity links the species to that of the reference complex.
    pub state: Option<ConservationState>,
    /// The index of the species' complex in the family.
    pub complex: Option<usize>,
    /// The members of that complex or, without one, the orthologs of the reference complex's members. Ascending.
    pub proteins: Vec<u32>,
    /// The members of the reference complex that have no ortholog in `proteins`, ascending.
    pub missing: Vec<u32>,
}

/// The evidence for a family in one species.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ConservationState {
    /// The species' own interactions support a complex of the family.
    Observed,
    /// It has orthologs of at least half of the reference complex's members.
    Inferred,
    /// It has orthologs of fewer members.
    Partial,
    /// It has no ortholog of any member.
    Absent,
}

impl ConservationState {
    /// Its name in tables.
    pub fn name(self) -> &'static str {
        self.into()
    }
}
