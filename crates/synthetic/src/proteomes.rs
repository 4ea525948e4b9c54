//! Species that have a proteome and no network.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};

use crate::interactome::{FAMILY_SIMILARITY, ORTHOLOGUE_SIMILARITY, SUBUNIT_LOSS};
use crate::{Group, Proteome, Random, Sample, names};

/// The probability that a species has a complex that several networks have, and one that a single network has.
const RETENTION: [f64; 2] = [0.9, 0.3];
/// The largest fraction of a proteome that is in complexes.
const MAX_IN_COMPLEXES: f64 = 0.6;
/// A complex keeps at least this many subunits.
const MIN_SUBUNITS: usize = 3;

/// The subunits of a complex by their names without a species' mark, each with its nodes in the networks.
type Subunits = BTreeMap<String, Vec<u32>>;

impl Sample {
    /// Adds a species for each of `sizes`, with that many proteins and no interaction.
    ///
    /// It has orthologues of most conserved complexes and of some others. Each protein also has, in each network,
    /// about as many weak similarities as the sample has links per protein. The networks do not change.
    pub fn add_proteomes(&mut self, sizes: &[usize], seed: u64) {
        let mut random = Random::seed_from_u64(!seed);
        let mut complexes = BTreeMap::<String, (usize, Subunits)>::new();
        for Group { name, members } in self.networks.iter().flat_map(|network| &network.modules) {
            let (network_count, subunits) = complexes.entry(name.clone()).or_default();
            *network_count += 1;
            members.iter().for_each(|&node| {
                subunits.entry(names::remove_mark(self.name(node))).or_default().push(node)
            });
        }
        let weak_link_count = self.links.len().div_ceil(self.proteins.len());
        // Past the stems of the networks, which have at most one for each protein and process.
        let first_stem = 2 * self.proteins.len();
        for &size in sizes {
            let (species, first_node) =
                (self.networks.len() + self.proteomes.len(), self.proteins.len() as u32);
            let mut proteome =
                Proteome { nodes: first_node..first_node + size as u32, ..Proteome::default() };
            let mut nodes = BTreeMap::new();
            for (name, (network_count, subunits)) in &complexes {
                let is_full = (nodes.len() + subunits.len()) as f64 > MAX_IN_COMPLEXES * size as f64;
                if !random.random_bool(RETENTION[usize::from(*network_count == 1)]) || is_full {
                    continue;
                }
                let mut members = Vec::new();
                for (subunit, orthologues) in subunits {
                    if members.len() >= MIN_SUBUNITS && random.random_bool(SUBUNIT_LOSS) {
                        continue;
                    }
                    let node = *nodes.entry(subunit).or_insert_with(|| {
                        self.proteins.push(names::add_mark(subunit, species));
                        self.proteins.len() as u32 - 1
                    });
                    proteome.links.extend(
                        orthologues
                            .iter()
                            .map(|&other| (node, other, random.random_range(ORTHOLOGUE_SIMILARITY))),
                    );
                    members.push(node);
                }
                proteome.modules.push(Group { name: name.clone(), members });
            }
            self.proteins.extend(
                (nodes.len()..size).map(|index| names::protein(&names::stem(first_stem + index), species, 1)),
            );
            for (node, network) in proteome
                .nodes
                .clone()
                .flat_map(|node| self.networks.iter().map(move |network| (node, network)))
            {
                for _ in 0..random.random_range(0..=2 * weak_link_count) {
                    proteome.links.push((
                        node,
                        random.random_range(network.nodes.clone()),
                        random.random_range(FAMILY_SIMILARITY),
                    ));
                }
            }
            // The sort is stable, so an orthologue's link is the one kept.
            proteome.links.sort_by_key(|&(u, v, _)| (u, v));
            proteome.links.dedup_by_key(|&mut (u, v, _)| (u, v));
            self.proteomes.push(proteome);
        }
    }
}
