//! Matches complexes across species: strictly into conserved sets, and by orthology alone into families.

mod families;
mod sets;

use asmodel_graph::Joint;
use rayon::prelude::*;

use crate::assembly::Entry;
use crate::evidence::interologs::OrthologMap;
use crate::evidence::merge::MergedNetworks;
use crate::parameters::Parameters;

/// Matches the complexes of all species, which it identifies by their indices in `entries`.
pub struct ComplexMatcher<'a> {
    pub joint: &'a Joint,
    pub merged: &'a MergedNetworks,
    pub entries: &'a [Entry],
    pub parameters: &'a Parameters,
}

impl ComplexMatcher<'_> {
    fn species_of(&self, complex: usize) -> usize {
        self.merged.list[self.entries[complex].0].species
    }

    fn members_of(&self, complex: usize) -> &[u32] {
        &self.entries[complex].1.members
    }

    /// The square root of the smaller size over the larger. As a factor of a match's score, it ranks a whole complex
    /// above a fragment in which a larger fraction of the members is matched.
    fn compare_sizes(&self, complexes: [usize; 2]) -> f64 {
        let [a, b] = complexes.map(|complex| self.members_of(complex).len() as f64);
        (a.min(b) / a.max(b)).sqrt()
    }

    /// Groups of two or more complexes, at most one per species, ordered by their best match.
    ///
    /// `score_match` is called for each two complexes that an ortholog of `maps` links. The matches are united by
    /// descending score, unless their group would contain a species twice.
    fn group_complexes(
        &self,
        maps: &[&OrthologMap],
        score_match: impl Fn(&OrthologMap, [usize; 2]) -> Option<f64> + Sync,
    ) -> Vec<Vec<usize>> {
        let mut complexes_of: Vec<_> =
            self.merged.list.iter().map(|network| vec![Vec::new(); network.copies.len()]).collect();
        for (index, (network, set)) in self.entries.iter().enumerate() {
            set.members.iter().for_each(|&protein| complexes_of[*network][protein as usize].push(index));
        }
        let list_matches = |a: usize| {
            let (network, set) = &self.entries[a];
            let mut matches = Vec::new();
            for map in maps.iter().filter(|map| map.networks[0] == *network) {
                let orthologs = set.members.iter().flat_map(|&protein| map.orthologs[0].row(protein));
                let others =
                    orthologs.flat_map(|ortholog| &complexes_of[map.networks[1]][ortholog.0 as usize]);
                let mut others: Vec<usize> = others.copied().collect();
                others.sort_unstable();
                others.dedup();
                matches.extend(others.into_iter().filter_map(|b| Some(([a, b], score_match(map, [a, b])?))));
            }
            matches
        };
        let mut matches: Vec<_> =
            (0..self.entries.len()).into_par_iter().flat_map_iter(list_matches).collect();
        // A projection resembles every set that it came from, and must not decide which of those belong together.
        let is_projection = |&complex: &usize| !self.merged.list[self.entries[complex].0].has_edges;
        let has_projection = |pair: &[usize; 2]| pair.iter().any(is_projection);
        matches.par_sort_by(|a, b| has_projection(&a.0).cmp(&has_projection(&b.0)).then(b.1.total_cmp(&a.1)));

        let species = Vec::from_iter((0..self.entries.len()).map(|complex| self.species_of(complex)));
        let mut groups: Vec<Vec<usize>> = (0..self.entries.len()).map(|complex| vec![complex]).collect();
        let (mut group_of, mut seeds) = (Vec::from_iter(0..groups.len()), Vec::new());
        for ([a, b], _) in matches {
            let [kept, removed] = [group_of[a], group_of[b]];
            if groups[kept].iter().all(|&x| groups[removed].iter().all(|&y| species[x] != species[y])) {
                let moved = std::mem::take(&mut groups[removed]);
                moved.iter().for_each(|&complex| group_of[complex] = kept);
                groups[kept].extend(moved);
                seeds.push(a);
            }
        }
        let ordered = seeds.into_iter().map(|complex| std::mem::take(&mut groups[group_of[complex]]));
        ordered.filter(|group| !group.is_empty()).collect()
    }
}
