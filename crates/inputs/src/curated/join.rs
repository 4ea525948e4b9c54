//! Deciding which network a file speaks of, and which of its species.

use std::path::Path;

use asmodel_formats::network::species_of;
use asmodel_formats::text::{Error, excerpt};
use asmodel_formats::{Hint, Setting};
use asmodel_graph::{Joint, Lookup, Member, Protein, Tier};
use rayon::prelude::*;

/// A file serves another species than the one that it fits best only if it names at least this much as large a
/// share of that network. Yeast and human have about a sixth as many gene symbols in common.
const SECOND_FIT: f64 = 0.5;
/// Identifiers shown from each side of a failed join.
const EXAMPLES: usize = 3;

/// One network's proteins, by name.
pub struct Network<'a> {
    pub member: &'a Member,
    pub proteins: &'a [Protein],
    pub lookup: Lookup,
}

pub fn networks(joint: &Joint) -> Vec<Network<'_>> {
    joint.networks().par_iter().map(|member| Network::new(joint, member)).collect()
}

/// The node that `name` stands for in the first of `networks` that has it.
pub fn find(networks: &[Network], name: &str) -> Option<u32> {
    networks.iter().find_map(|network| Some(network.node(network.lookup.find(name).protein()?)))
}

impl<'a> Network<'a> {
    pub fn new(joint: &'a Joint, member: &'a Member) -> Self {
        let proteins = &joint.proteins()[member.nodes.clone()];
        Self { member, proteins, lookup: Lookup::new(proteins) }
    }

    /// The joint graph's node for a position in this network.
    pub fn node(&self, position: u32) -> u32 {
        self.member.nodes.start as u32 + position
    }

    /// Whether rows of the species `taxid` can be about this network.
    pub fn admits(&self, taxid: Option<u32>) -> bool {
        self.member.taxid.is_none() || taxid.is_none() || same_species(self.member.taxid, taxid)
    }
}

/// Whether two rows are of one species, or both of none given. A strain counts as its species.
pub fn same_species(a: Option<u32>, b: Option<u32>) -> bool {
    a.map(species_of) == b.map(species_of)
}

/// How well part of a file fits a network. Larger is better.
///
/// Mouse and human symbols differ only in letter case, so matches that keep the case count first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    in_same_case: usize,
    pub proteins: usize,
}

impl Fit {
    /// The fit of `matches`, each a protein's position and how it was found.
    pub fn of(matches: impl Iterator<Item = (u32, Tier)>) -> Self {
        let mut matches = super::distinct(matches.collect());
        matches.dedup_by_key(|found| found.0);
        Self {
            in_same_case: matches.iter().filter(|found| found.1 != Tier::Case).count(),
            proteins: matches.len(),
        }
    }

    /// Warns when the join rests on ignoring letter case.
    pub fn warn_of_case(self, path: &Path, network: &Network) {
        if 2 * self.in_same_case < self.proteins {
            let (path, name) = (path.display(), &network.member.name);
            tracing::warn!(
                "{path} names the proteins of {name} in another letter case; check that the species agree"
            );
        }
    }
}

/// Which networks a file serves, given its fit to each.
pub fn served(networks: &[Network], fits: &[Fit]) -> Vec<bool> {
    let share = |index: usize| fits[index].proteins as f64 / networks[index].proteins.len() as f64;
    let best = (0..networks.len()).max_by(|&a, &b| share(a).total_cmp(&share(b))).unwrap_or_default();
    let alike = |index: usize| networks[index].member.species == networks[best].member.species;
    (0..networks.len())
        .map(|i| fits[i].proteins > 0 && (alike(i) || share(i) >= SECOND_FIT * share(best)))
        .collect()
}

/// The error for a file that fits no network, with identifiers from both sides.
pub fn mismatch<'a>(
    path: &Path,
    mut ids: impl Iterator<Item = &'a str>,
    taxids: &[u32],
    networks: &[Network],
) -> Error {
    let list =
        |ids: &mut dyn Iterator<Item = &str>| ids.take(EXAMPLES).map(excerpt).collect::<Vec<_>>().join(", ");
    let theirs = list(&mut ids);
    if theirs.is_empty() {
        return Error::new(path.display(), "names no proteins");
    }
    let ours = |network: &Network| {
        let taxid = network.member.taxid.map(|taxid| format!(" (taxid {taxid})")).unwrap_or_default();
        format!(
            "{}{taxid} has {}",
            network.member.name,
            list(&mut network.proteins.iter().map(|protein| &*protein.name))
        )
    };
    let ours = networks.iter().map(ours).collect::<Vec<_>>().join("; ");
    let taxids: Vec<_> = taxids.iter().take(EXAMPLES).map(u32::to_string).collect();
    let species = if taxids.is_empty() { String::new() } else { format!(" (taxid {})", taxids.join(", ")) };
    Error::new(
        path.display(),
        format!("does not name the network's proteins: it has {theirs}{species}; {ours}"),
    )
    .with_hint(Hint::new("if the species is the same, give {} to translate the identifiers", Setting::IdMap))
}
