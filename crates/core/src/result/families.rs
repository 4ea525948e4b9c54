//! The names that families give and take, and the species behind a complex's evidence.

use super::{Clustering, Complex, Family};

/// A family without a name is called after this many members.
const MEMBERS_PER_NAME: usize = 3;

impl Clustering {
    /// The name of the family's reference complex, or of another of its complexes, or else a list of members.
    pub fn family_name(&self, family: &Family) -> String {
        let indices =
            [family.reference].into_iter().chain(family.entries.iter().filter_map(|entry| entry.complex));
        let mut complexes = indices.map(|index| &self.complexes[index].description);
        let is_curated = |description: &&super::Description| {
            !description.known.is_empty() || !description.findings.is_empty()
        };
        let named = complexes.clone().filter(is_curated).chain(&mut complexes).find(|x| !x.name.is_empty());
        named.map_or_else(
            || {
                let members = self.complexes[family.reference].members.iter().take(MEMBERS_PER_NAME);
                members.map(|&member| self.label(member)).collect::<Vec<_>>().join("–")
            },
            |description| description.name.clone(),
        )
    }

    /// The other species whose evidence `complex` uses, each by its first network, ascending.
    pub fn source_species(&self, complex: &Complex) -> Vec<usize> {
        self.list_species(complex.homologues.iter().map(|pair| pair.1))
    }

    pub(super) fn list_species(&self, nodes: impl Iterator<Item = u32>) -> Vec<usize> {
        let species_of = |node: u32| self.joint.networks()[self.joint.network_of(node as usize)].species;
        let mut species: Vec<usize> = nodes.map(species_of).collect();
        species.sort_unstable();
        species.dedup();
        species
    }

    /// Gives each complex of a species without annotations the name of its family, if an annotated species names that.
    /// `is_annotated` takes the index of a network.
    pub(crate) fn inherit_family_names(&mut self, is_annotated: impl Fn(usize) -> bool) {
        let mut used_names = std::collections::HashSet::new();
        for family in &self.families {
            let indices =
                [family.reference].into_iter().chain(family.entries.iter().filter_map(|entry| entry.complex));
            let (donors, recipients): (Vec<usize>, Vec<usize>) = indices.partition(|&index| {
                self.complexes[index].networks.iter().any(|&network| is_annotated(network))
            });
            let descriptions = donors.iter().map(|&index| &self.complexes[index].description);
            let mut curated =
                descriptions.filter(|x| !x.name.is_empty() && !(x.known.is_empty() && x.findings.is_empty()));
            let Some(name) = curated.next().map(|description| description.name.clone()) else { continue };
            for index in recipients {
                // No two complexes of a species share a name.
                if used_names.insert((self.complexes[index].networks[0], name.clone())) {
                    self.complexes[index].description.name.clone_from(&name);
                }
            }
        }
    }
}
