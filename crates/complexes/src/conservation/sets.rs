//! Complexes that correspond across species, member by member, by each species' observed interactions.

use rayon::prelude::*;

use super::ComplexMatcher;
use crate::MIN_MEMBERS;
use crate::evidence::interologs::OrthologMap;
use crate::graph::iter_pairs;
use crate::result::{Complex, ConservedSet, Side};

/// Two members, in the protein indices of their merged networks, and their similarity.
type HomologPair = ([u32; 2], f64);

impl ComplexMatcher<'_> {
    /// The sets of corresponding complexes, best first. Enters each set in its `complexes`; a complex is in at most one.
    pub fn find_conserved_sets(&self, maps: &[OrthologMap], complexes: &mut [Complex]) -> Vec<ConservedSet> {
        let has_edges =
            |map: &&OrthologMap| map.networks.iter().all(|&network| self.merged.list[network].has_edges);
        let maps: Vec<_> = maps.iter().filter(has_edges).collect();
        let groups = self.group_complexes(&maps, |map, pair| self.score_match(map, pair));
        let sets: Vec<_> = groups.into_par_iter().map(|group| self.build_set(group, complexes)).collect();
        for (index, set) in sets.iter().enumerate() {
            for side in &set.sides {
                let complex = &mut complexes[side.complex];
                complex.conserved.push(index);
                let directed = set.pairs.iter().flat_map(|&(u, v)| [(u, v), (v, u)]);
                complex
                    .homologues
                    .splice(..0, directed.filter(|pair| complex.members.binary_search(&pair.0).is_ok()));
            }
        }
        sets
    }

    /// The score of two `complexes`, one in each network of `map`, if they correspond.
    ///
    /// Interologs can create a complex in a species that has no evidence for it. So on each side, n matched members
    /// need n - 1 observed interactions.
    fn score_match(&self, map: &OrthologMap, complexes: [usize; 2]) -> Option<f64> {
        let homologs = self.match_members(complexes);
        let (mut member_count, mut comparable_count) = (0, 0);
        for (side, complex) in complexes.into_iter().enumerate() {
            let matched: Vec<u32> = homologs.iter().map(|pair| pair.0[side]).collect();
            if matched.len() < MIN_MEMBERS || self.count_observed(complex, &matched) + 1 < matched.len() {
                return None;
            }
            let members = &self.entries[complex].1.members;
            let is_comparable =
                |protein: &&u32| matched.contains(protein) || map.orthologs[side].degree(**protein) > 0;
            member_count += members.len();
            comparable_count += members.iter().filter(is_comparable).count();
        }
        let matched_count = 2.0 * homologs.len() as f64;
        (matched_count >= self.parameters.min_matched_fraction * comparable_count as f64)
            .then(|| matched_count * matched_count / member_count as f64 * self.compare_sizes(complexes))
    }

    fn is_observed(&self, complex: usize, pair: (u32, u32)) -> bool {
        self.merged.list[self.entries[complex].0].observed.has_edge(pair)
    }

    fn count_observed(&self, complex: usize, members: &[u32]) -> usize {
        iter_pairs(members).filter(|&pair| self.is_observed(complex, pair)).count()
    }

    /// Matches the members of two `complexes` one to one, greedily by similarity. A member with no observed interaction
    /// inside its complex is skipped.
    fn match_members(&self, complexes: [usize; 2]) -> Vec<HomologPair> {
        let [a, b] = complexes.map(|complex| {
            let (network, set) = &self.entries[complex];
            let is_adjacent = |&&u: &&u32| set.members.iter().any(|&v| self.is_observed(complex, (u, v)));
            let copies =
                |&u: &u32| self.merged.list[*network].copies[u as usize].iter().map(move |&node| (u, node));
            set.members.iter().filter(is_adjacent).flat_map(copies).collect::<Vec<_>>()
        });
        let to_pair = |(u, x): (u32, u32), (v, y): (u32, u32)| {
            self.joint.similarity().get(x as usize, y as usize).map(|&similarity| ([u, v], similarity))
        };
        let mut pairs: Vec<_> =
            a.iter().flat_map(|&u| b.iter().filter_map(move |&v| to_pair(u, v))).collect();
        pairs.sort_by(|x, y| y.1.total_cmp(&x.1));
        let mut matching: Vec<HomologPair> = Vec::new();
        for pair in pairs {
            if matching.iter().all(|(matched, _)| matched[0] != pair.0[0] && matched[1] != pair.0[1]) {
                matching.push(pair);
            }
        }
        matching
    }

    fn build_set(&self, mut group: Vec<usize>, complexes: &[Complex]) -> ConservedSet {
        group.sort_unstable();
        let (mut pairs, mut matched, mut observed) = (Vec::new(), vec![Vec::new(); group.len()], 0);
        for (first, second) in iter_pairs(&Vec::from_iter(0..group.len())) {
            let [a, b] = [group[first], group[second]];
            let homologs = self.match_members([a, b]);
            for (index, &([u, x], similarity)) in homologs.iter().enumerate() {
                let is_shared =
                    |&&([v, y], _): &&HomologPair| self.is_observed(a, (u, v)) && self.is_observed(b, (x, y));
                observed += homologs[..index].iter().filter(is_shared).count();
                let to_node = |complex: usize, protein| self.merged.to_node(self.entries[complex].0, protein);
                pairs.push(((to_node(a, u), to_node(b, x)), similarity));
                matched[first].push(u);
                matched[second].push(x);
            }
        }
        pairs.sort_unstable_by_key(|pair| pair.0);
        let (pairs, similarities) = pairs.into_iter().unzip();
        let build_side = |(&complex, mut matched): (&usize, Vec<u32>)| {
            matched.sort_unstable();
            matched.dedup();
            Side { complex, paired: matched.len(), observed: self.count_observed(complex, &matched) }
        };
        let sides: Vec<Side> = group.iter().zip(matched).map(build_side).collect();
        let mut members: Vec<u32> =
            group.iter().flat_map(|&complex| &complexes[complex].members).copied().collect();
        members.sort_unstable();
        ConservedSet {
            score: sides.iter().map(|side| side.paired).sum::<usize>() as f64 / members.len() as f64,
            borrowed: group.iter().flat_map(|&complex| &complexes[complex].borrowed).copied().collect(),
            sides,
            members,
            pairs,
            similarities,
            observed,
            ..ConservedSet::default()
        }
    }
}
