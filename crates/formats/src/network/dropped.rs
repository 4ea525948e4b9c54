//! Counting the rows that a network leaves out.

use std::collections::BTreeMap;

use strum::{EnumCount, VariantNames};

/// Why a row gave no new interaction. The names are keys in `run.json` and in packed files.
#[derive(Clone, Copy, EnumCount, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Dropped {
    #[strum(to_string = "missing interactor")]
    NoInteractor,
    #[strum(to_string = "negative result")]
    Negative,
    Genetic,
    #[strum(to_string = "RNA assay")]
    Rna,
    #[strum(to_string = "not physical")]
    NotPhysical,
    #[strum(to_string = "not a protein")]
    NotProtein,
    #[strum(to_string = "assay not chosen")]
    Assay,
    #[strum(to_string = "throughput not chosen")]
    Throughput,
    #[strum(to_string = "expanded from a complex")]
    Expanded,
    #[strum(to_string = "score below the cut-off")]
    LowScore,
    #[strum(to_string = "BFDR above the cut-off")]
    HighBfdr,
    #[strum(to_string = "not detected")]
    ZeroCount,
    #[strum(to_string = "other condition")]
    Condition,
    #[strum(to_string = "cross-species")]
    CrossSpecies,
    #[strum(to_string = "other species")]
    OtherSpecies,
    #[strum(to_string = "unknown species")]
    UnknownSpecies,
    #[strum(to_string = "self-loop")]
    SelfLoop,
    #[strum(to_string = "zero weight")]
    ZeroWeight,
    #[strum(to_string = "too few publications")]
    FewPublications,
    Repeated,
}

#[derive(Default)]
pub(super) struct Tally([u64; Dropped::COUNT]);

impl Tally {
    pub fn add(&mut self, reason: Dropped, rows: u64) {
        self.0[reason as usize] += rows;
    }

    pub fn merge(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(total, rows)| *total += rows);
    }

    pub fn by_reason(&self) -> BTreeMap<String, u64> {
        let dropped = Dropped::VARIANTS.iter().zip(self.0).filter(|&(_, rows)| rows > 0);
        dropped.map(|(&reason, rows)| (reason.into(), rows)).collect()
    }

    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }
}
