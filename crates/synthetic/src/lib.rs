//! Generated networks with known modules.
//!
//! [`benchmark`] is the small pair behind Figure 2 of Wang & Qian (2014). [`interactomes`] imitates real
//! interactomes at any size. Either gives a [`Sample`], to which [`Sample::rewire`] adds noise, and which
//! [`Sample::files`] writes in the formats that users bring. The same seed gives the same sample.

mod benchmark;
mod files;
mod interactome;
mod names;
mod proteomes;
mod rewire;

pub use benchmark::benchmark;
pub use files::File;
pub use interactome::{Scale, ScaleError, check_proteome_sizes, interactomes};

type Random = rand::rngs::Xoshiro256PlusPlus;

/// Networks, the similarities between their proteins, and the truth about them.
///
/// Proteins are numbered across all networks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sample {
    /// Each protein's name. No two are equal, even in different networks.
    pub proteins: Vec<String>,
    /// The networks.
    pub networks: Vec<Network>,
    /// The species that have no network. Their proteins are numbered after those of the networks.
    pub proteomes: Vec<Proteome>,
    /// Pairs of proteins of different networks, the lower first, with their similarity in (0, 1].
    pub links: Vec<(u32, u32, f32)>,
}

/// One generated network.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Network {
    /// Its proteins' numbers.
    pub nodes: std::ops::Range<u32>,
    /// Distinct pairs of distinct proteins.
    pub interactions: Vec<(u32, u32)>,
    /// The planted modules or complexes. Those conserved between networks have the same name in each.
    pub modules: Vec<Group>,
    /// Larger and looser groups, each of which holds whole complexes and other proteins.
    pub processes: Vec<Group>,
}

/// A generated species with no network.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Proteome {
    /// Its proteins' numbers.
    pub nodes: std::ops::Range<u32>,
    /// Its complexes, each under its name in the networks.
    pub modules: Vec<Group>,
    /// Its protein, a network's protein, and their similarity in (0, 1].
    pub links: Vec<(u32, u32, f32)>,
}

/// A named set of proteins.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    /// An invented name.
    pub name: String,
    /// Its proteins' numbers.
    pub members: Vec<u32>,
}

/// Each pair of `members` once.
fn pairs(members: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    members.iter().enumerate().flat_map(|(i, &v)| members[..i].iter().map(move |&u| (u, v)))
}

/// An undirected pair in its one spelling.
fn ordered(u: u32, v: u32) -> (u32, u32) {
    (u.min(v), u.max(v))
}
