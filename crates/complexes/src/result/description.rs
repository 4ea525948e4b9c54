//! What references and annotations say of a cluster.

use serde::Serialize;

/// What references and annotations say of a cluster. Without them it is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Description {
    /// Its best known complex or GO term, or empty.
    pub name: String,
    /// The reference complex that it resembles most in each network that has one, best first.
    pub known: Vec<Known>,
    /// Its best enriched GO terms, best first.
    pub findings: Vec<Finding>,
    /// Every enriched term, as an index in the result's terms, ascending.
    pub terms: Vec<u32>,
}

/// A reference complex that a cluster resembles.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Known {
    /// The index of the network whose reference it is. For a complex, the first network of its species.
    pub network: usize,
    /// Empty where the reference has no names.
    pub name: String,
    /// Its position in the reference, from 1.
    pub number: usize,
    /// The neighbourhood affinity of the two sets.
    pub affinity: f64,
    /// The number of proteins in both.
    pub shared: usize,
    /// The number of proteins in the reference complex.
    pub size: usize,
}

/// A GO term enriched in one network's view of a cluster.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    /// The index of the network. For a complex, the first network of its species.
    pub network: usize,
    /// The index in the result's terms.
    pub term: u32,
    /// The number of members that have the term.
    pub count: u32,
    /// The decimal logarithm of the q-value, which itself can underflow.
    pub log_q: f32,
}

/// A GO term.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Term {
    /// Such as `GO:0000502`.
    pub id: String,
    /// Such as `proteasome complex`.
    pub name: String,
}

/// How a complex differs from the reference complex that it matches, or is mostly a piece of.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Novelty {
    /// Its relation to the reference.
    pub status: Status,
    /// The name of that reference complex, or else `#` and its position in the reference. A novel complex has none.
    pub reference: String,
    /// Its members that are in no reference complex at all, ascending.
    pub uncurated: Vec<u32>,
    /// Its members that the reference complex lacks, ascending. A novel complex has none.
    pub added: Vec<u32>,
    /// The reference complex's proteins in the networks that it lacks, ascending. A novel complex has none.
    pub missing: Vec<u32>,
}

/// Whether the reference has a complex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    /// It matches a reference complex or is a piece of one, and adds no member.
    Known,
    /// The same, but it adds members.
    Extended,
    /// It is neither a match nor a piece.
    Novel,
}

impl Status {
    /// Every status.
    pub const ALL: [Self; 3] = [Self::Known, Self::Extended, Self::Novel];

    /// Its name in tables.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A function proposed for a poorly annotated protein, because the other members of its complex have it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Prediction {
    /// The protein.
    pub protein: u32,
    /// The index of the complex.
    pub complex: usize,
    /// The index in the result's terms.
    pub term: u32,
    /// The number of members that have the term.
    pub count: u32,
    /// The number of members that have any informative term of its aspect.
    pub annotated: u32,
    /// The decimal logarithm of the term's q-value in the complex.
    pub log_q: f32,
}
