//! Families of complexes, and the state of each family in every species.

use hashbrown::HashMap;
use rayon::prelude::*;

use super::ComplexMatcher;
use crate::MIN_MEMBERS;
use crate::assembly::classify_evidence;
use crate::evidence::interologs::OrthologMap;
use crate::filters::Overlap;
use crate::graph::iter_pairs;
use crate::result::{Complex, ConservationState, Family, FamilyEntry};

/// The usable ortholog maps from a merged network to a species, each with the side of the former.
type MapsByPair<'a> = HashMap<(usize, usize), Vec<(&'a OrthologMap, usize)>>;

impl ComplexMatcher<'_> {
    /// The families of `complexes` under the orthologs of `maps`, those in most species first. Every complex of a species
    /// with a network is in exactly one, which is entered in `complexes`.
    pub fn find_families(&self, maps: &[&OrthologMap], complexes: &mut [Complex]) -> Vec<Family> {
        let mut species: Vec<usize> = self.merged.list.iter().map(|network| network.species).collect();
        species.sort_unstable();
        species.dedup();
        if species.len() < 2 {
            return Vec::new();
        }
        let mut groups = self.group_complexes(maps, |map, pair| self.score_orthology(map, pair));
        let mut is_grouped = vec![false; complexes.len()];
        groups.iter().flatten().for_each(|&complex| is_grouped[complex] = true);
        groups.extend(
            (0..complexes.len()).filter(|&complex| !is_grouped[complex]).map(|complex| vec![complex]),
        );
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));

        let mut maps_by_pair = MapsByPair::new();
        for (&map, side) in maps.iter().flat_map(|map| [(map, 0), (map, 1)]) {
            let key = (map.networks[side], self.merged.list[map.networks[1 - side]].species);
            maps_by_pair.entry(key).or_default().push((map, side));
        }
        let build_family = |group: Vec<usize>| {
            let networked =
                group.iter().filter(|&&complex| self.merged.list[self.entries[complex].0].has_edges);
            let reference =
                *networked.max_by_key(|&&index| (complexes[index].observed, std::cmp::Reverse(index)))?;
            let build_entry = |&species: &usize| {
                let complex = group.iter().copied().find(|&complex| self.species_of(complex) == species);
                let maps =
                    maps_by_pair.get(&(self.entries[reference].0, species)).map_or(&[][..], Vec::as_slice);
                self.build_entry(reference, species, complex.map(|index| (index, &complexes[index])), maps)
            };
            Some(Family { reference, entries: species.iter().map(build_entry).collect() })
        };
        let families: Vec<Family> = groups.into_par_iter().filter_map(build_family).collect();
        for (index, family) in families.iter().enumerate() {
            family
                .entries
                .iter()
                .filter_map(|entry| entry.complex)
                .for_each(|complex| complexes[complex].family = Some(index));
        }
        families
    }

    /// The score of two complexes, one in each network of `map`, if their members with any ortholog match.
    fn score_orthology(&self, map: &OrthologMap, complexes: [usize; 2]) -> Option<f64> {
        let [(shared_a, comparable_a), (shared_b, comparable_b)] = [0, 1].map(|side| {
            let rows =
                self.members_of(complexes[side]).iter().map(|&protein| map.orthologs[side].row(protein));
            let others = self.members_of(complexes[1 - side]);
            let shared = rows
                .clone()
                .filter(|row| row.iter().any(|ortholog| others.binary_search(&ortholog.0).is_ok()));
            (shared.count(), rows.filter(|row| !row.is_empty()).count())
        });
        let shared = shared_a.min(shared_b);
        let [size, other_size] = complexes.map(|complex| self.members_of(complex).len());
        let overlap_score = Overlap { size, other_size, shared }.score_among([comparable_a, comparable_b]);
        (overlap_score > f64::from(self.parameters.min_match_overlap))
            .then(|| shared as f64 * overlap_score.sqrt() * self.compare_sizes(complexes))
    }

    /// Whether the species to which `maps` lead has too few interactions among the nodes `proteins` to observe a complex.
    fn is_inferred(&self, maps: &[(&OrthologMap, usize)], proteins: &[u32]) -> bool {
        maps.iter().all(|&(map, side)| {
            let network = &self.merged.list[map.networks[1 - side]];
            let indices = proteins.iter().filter_map(|&node| {
                let index = self.merged.local_indices[node as usize];
                network.copies.get(index as usize)?.contains(&node).then_some(index)
            });
            let indices: Vec<u32> = indices.collect();
            classify_evidence(
                iter_pairs(&indices).filter(|&pair| network.observed.has_edge(pair)),
                proteins.len(),
            )
            .is_inferred
        })
    }

    /// The entry of `species`, whose complex in the family is `complex`. `maps` lead to it from the `reference` complex.
    fn build_entry(
        &self,
        reference: usize,
        species: usize,
        complex: Option<(usize, &Complex)>,
        maps: &[(&OrthologMap, usize)],
    ) -> FamilyEntry {
        let (mut orthologs, mut missing) = (Vec::new(), Vec::new());
        for &protein in self.members_of(reference).iter().filter(|_| !maps.is_empty()) {
            let start = orthologs.len();
            for &(map, side) in maps {
                let nodes = map.orthologs[side]
                    .row(protein)
                    .iter()
                    .map(|x| self.merged.to_node(map.networks[1 - side], x.0));
                orthologs.extend(
                    nodes.filter(|node| complex.is_none_or(|(_, complex)| complex.members.contains(node))),
                );
            }
            missing.extend(
                (orthologs.len() == start).then(|| self.merged.to_node(self.entries[reference].0, protein)),
            );
        }
        missing.sort_unstable();
        orthologs.sort_unstable();
        orthologs.dedup();
        let is_mostly_present = 2 * missing.len() <= self.members_of(reference).len();
        let state = match complex {
            Some((_, complex)) if !complex.is_inferred => Some(ConservationState::Observed),
            None if maps.is_empty() => None,
            None if is_mostly_present && !self.is_inferred(maps, &orthologs) => {
                Some(ConservationState::Observed)
            }
            None if orthologs.is_empty() => Some(ConservationState::Absent),
            _ if is_mostly_present && (complex.is_some() || orthologs.len() >= MIN_MEMBERS) => {
                Some(ConservationState::Inferred)
            }
            _ => Some(ConservationState::Partial),
        };
        let proteins = complex.map_or(orthologs, |(_, complex)| complex.members.clone());
        FamilyEntry { species, state, complex: complex.map(|(index, _)| index), proteins, missing }
    }
}
