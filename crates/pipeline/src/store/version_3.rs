//! The third version: the record of the second, followed by proteomes, inferred complexes and families.
//!
//! The record types here are frozen, as in [`version_2`].

use asmodel_core::{Clustering, ConservationState, Family, FamilyEntry};
use serde::{Deserialize, Serialize};

use super::version_2::{self, encode_variant, map_all};

/// The module, the family, whether it is inferred, and the fraction of paralogous pairs.
type ComplexRecord = (Option<usize>, Option<usize>, bool, Option<f64>);
/// The species, the state as an index into [`STATES`], the complex, its proteins and the missing ones.
type EntryRecord = (usize, Option<u32>, Option<usize>, Vec<u32>, Vec<u32>);

const STATES: [ConservationState; 4] = [
    ConservationState::Observed,
    ConservationState::Inferred,
    ConservationState::Partial,
    ConservationState::Absent,
];

/// The body of a file.
#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    base: version_2::Record,
    /// The indices of the networks that have a proteome.
    proteomes: Vec<usize>,
    complexes: Vec<ComplexRecord>,
    families: Vec<(usize, Vec<EntryRecord>)>,
}

impl Record {
    pub fn new(result: &Clustering) -> Self {
        let networks = result.joint.networks();
        let encode_entry = |entry: &FamilyEntry| {
            let state = entry.state.map(|state| encode_variant(&STATES, state));
            (entry.species, state, entry.complex, entry.proteins.clone(), entry.missing.clone())
        };
        Self {
            base: version_2::Record::new(result),
            proteomes: (0..networks.len()).filter(|&network| networks[network].has_proteome).collect(),
            complexes: map_all(&result.complexes, |x| {
                (x.module, x.family, x.is_inferred, x.paralog_fraction)
            }),
            families: map_all(&result.families, |family| {
                (family.reference, map_all(&family.entries, encode_entry))
            }),
        }
    }

    pub fn into_clustering(self) -> Option<Clustering> {
        let mut result = self.base.into_clustering(&self.proteomes)?;
        for (complex, fields) in result.complexes.iter_mut().zip(self.complexes) {
            (complex.module, complex.family, complex.is_inferred, complex.paralog_fraction) = fields;
        }
        let decode_entry = |(species, state, complex, proteins, missing): EntryRecord| {
            let state = state.and_then(|state| STATES.get(state as usize).copied());
            FamilyEntry { species, state, complex, proteins, missing }
        };
        result.families = map_all(self.families, |(reference, entries)| Family {
            reference,
            entries: map_all(entries, decode_entry),
        });
        Some(result)
    }
}
