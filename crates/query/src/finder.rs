//! From names as people write them to the proteins of a result.

use std::collections::HashSet;

use asmodel_core::{Clustering, Maps, Names};
use asmodel_graph::{Match, Tier};

use crate::error::Error;

/// What spreadsheets, word processors, R and Python put around a name.
const WRAPPERS: &str = "\"'“”‘’`[](){},;";

/// The proteins of a result, by any of their names.
pub struct Finder<'a> {
    pub(crate) result: &'a Clustering,
    pub(crate) maps: Maps,
    names: Names<'a>,
    /// The only map that is searched, if one was chosen.
    only: Option<usize>,
}

/// What became of each name of a list. A protein is its representative node.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resolved {
    /// The number of distinct names.
    pub names: usize,
    /// The proteins that they stand for, ascending.
    pub proteins: Vec<u32>,
    /// The names that no protein has, in the order given.
    pub unknown: Vec<String>,
    /// The names that several proteins of one species have with an equal claim. They are left out.
    pub ambiguous: Vec<String>,
}

impl<'a> Finder<'a> {
    /// Indexes the names of `result`.
    pub fn new(result: &'a Clustering) -> Self {
        Self { result, maps: result.maps(), names: result.names(), only: None }
    }

    /// Looks only among the proteins of the species of the network called `name`.
    pub fn within(self, name: &str) -> Result<Self, Error> {
        let networks = self.result.joint.networks();
        let is_called = |other: &str| other.eq_ignore_ascii_case(name);
        let only = (self.maps.maps.iter()).position(|map| {
            is_called(&map.name) || map.networks.iter().any(|&at| is_called(&networks[at].name))
        });
        let known = networks.iter().map(|network| &*network.name).collect::<Vec<_>>().join(", ");
        Ok(Self { only: Some(only.ok_or(Error::Network { given: name.into(), known })?), ..self })
    }

    /// Each map that knows `name`, with its protein, or with `None` if several have an equal claim.
    /// A synonym counts only if no map has the name as an official one.
    fn find(&self, name: &str) -> Vec<(usize, Option<u32>)> {
        self.find_with_tier(name).into_iter().map(|(_, map, protein)| (map, protein)).collect()
    }

    fn find_with_tier(&self, name: &str) -> Vec<(Tier, usize, Option<u32>)> {
        let upper = name.to_uppercase();
        let in_network = |network: usize| {
            let lookup = self.names.of_network(network);
            let found = Some(lookup.find(name)).filter(|&found| found != Match::None);
            let found = found.unwrap_or_else(|| lookup.find(&upper));
            let first = self.result.joint.networks()[network].nodes.start as u32;
            Some((found.tier()?, found.protein().map(|node| self.result.representative(first + node))))
        };
        let in_map = |map: usize| {
            let found: Vec<_> = self.maps.maps[map].networks.iter().copied().filter_map(in_network).collect();
            let (tier, protein) = found.iter().copied().min()?;
            let is_sure = found.iter().all(|&other| other.0 > tier || other.1 == protein);
            Some((tier, map, protein.filter(|_| is_sure)))
        };
        let searched = (0..self.maps.maps.len()).filter(|&map| self.only.is_none_or(|only| only == map));
        let found: Vec<_> = searched.filter_map(in_map).collect();
        let any_official = found.iter().any(|&(tier, ..)| tier < Tier::Synonym);
        found.into_iter().filter(|&(tier, ..)| (tier < Tier::Synonym) == any_official).collect()
    }

    /// Whether any protein has `name`.
    pub fn knows(&self, name: &str) -> bool {
        !self.find(name).is_empty()
    }

    /// The names in `text`, which spaces, commas or semicolons separate, and quotes or brackets may enclose.
    ///
    /// A word is cut only if it is no protein's name, as ADE5,7 and MF(ALPHA)1 are.
    pub fn split(&self, text: &str) -> Vec<String> {
        fn unwrapped(word: &str) -> &str {
            word.strip_prefix("c(").unwrap_or(word).trim_matches(|letter| WRAPPERS.contains(letter))
        }
        let known = |word: &str| {
            let forms = [word, word.trim_end_matches([',', ';']), unwrapped(word)];
            // One field between bars would otherwise stand for a whole list of such identifiers.
            let is_list = |form: &str| form.contains('|') && form.contains([',', ';', ' ', '\t', '\n']);
            forms.into_iter().find(|form| !is_list(form) && self.knows(form)).map(String::from)
        };
        let of_word = |word: &str| match known(word) {
            Some(name) => vec![name],
            None => word
                .split([',', ';'])
                .map(|part| known(part).unwrap_or_else(|| unwrapped(part).into()))
                .collect(),
        };
        if let Some(name) = known(text.trim()) {
            return vec![name];
        }
        text.split_whitespace().flat_map(of_word).filter(|name| !name.is_empty()).collect()
    }

    /// The proteins that `names` stand for.
    ///
    /// A name that several species have goes to the one that knows most of the list, so that RAD51 in a human list is
    /// not also yeast's. Species that know as many all get it.
    pub fn resolve(&self, names: &[impl AsRef<str>]) -> Resolved {
        let mut seen = HashSet::new();
        let distinct = names
            .iter()
            .map(|name| name.as_ref().trim())
            .filter(|name| !name.is_empty() && seen.insert(*name));
        let found: Vec<_> = distinct.map(|name| (name, self.find(name))).collect();
        let mut votes = vec![0usize; self.maps.maps.len()];
        found.iter().flat_map(|(_, maps)| maps).for_each(|&(map, _)| votes[map] += 1);

        let mut resolved = Resolved { names: found.len(), ..Resolved::default() };
        for (name, maps) in found {
            let max_votes = maps.iter().map(|&(map, _)| votes[map]).max();
            let before = resolved.proteins.len();
            resolved.proteins.extend(
                maps.iter().filter_map(|&(map, protein)| protein.filter(|_| Some(votes[map]) == max_votes)),
            );
            if maps.is_empty() {
                resolved.unknown.push(name.into());
            } else if resolved.proteins.len() == before {
                resolved.ambiguous.push(name.into());
            }
        }
        resolved.proteins.sort_unstable();
        resolved.proteins.dedup();
        resolved
    }

    /// As [`Self::resolve`], but a list without any known name is an error.
    pub fn resolve_some(&self, names: &[impl AsRef<str>]) -> Result<Resolved, Error> {
        let resolved = self.resolve(names);
        if resolved.proteins.is_empty() { Err(self.explain_no_match(names)) } else { Ok(resolved) }
    }

    /// Matches the rows of a whole table to the species that knows most of their `names`, as pairs of a protein and a
    /// row. A synonym does not count if another row has the protein's official name: it is then another gene's name.
    pub(crate) fn match_rows(&self, names: &[&str]) -> (Resolved, Vec<(u32, usize)>) {
        let mut matches: Vec<_> = names.iter().map(|name| self.find_with_tier(name.trim())).collect();
        let mut votes = vec![0usize; self.maps.maps.len()];
        let mut is_official = vec![false; self.result.joint.order()];
        for &(tier, map, protein) in matches.iter().flatten() {
            votes[map] += 1;
            protein.into_iter().for_each(|protein| is_official[protein as usize] |= tier < Tier::Synonym);
        }
        let max_votes = votes.iter().copied().max();
        let (mut resolved, mut seen, mut pairs) = (Resolved::default(), HashSet::new(), Vec::new());
        for (row, (name, matches)) in names.iter().map(|name| name.trim()).zip(&mut matches).enumerate() {
            matches.retain(|&(tier, map, protein)| {
                let is_superseded =
                    tier == Tier::Synonym && protein.is_some_and(|protein| is_official[protein as usize]);
                Some(votes[map]) == max_votes && !is_superseded
            });
            let pair_count = pairs.len();
            pairs.extend(matches.iter().filter_map(|&(.., protein)| Some((protein?, row))));
            if seen.insert(name) && pairs.len() == pair_count {
                if matches.is_empty() { &mut resolved.unknown } else { &mut resolved.ambiguous }
                    .push(name.into());
            }
        }
        resolved.names = seen.len();
        resolved.proteins = pairs.iter().map(|&(protein, _)| protein).collect();
        resolved.proteins.sort_unstable();
        resolved.proteins.dedup();
        (resolved, pairs)
    }

    /// The error for `names` of which none is a protein's.
    pub(crate) fn explain_no_match(&self, names: &[impl AsRef<str>]) -> Error {
        const EXAMPLES: usize = 3;
        if names.iter().all(|name| name.as_ref().trim().is_empty()) {
            return Error::Empty;
        }
        let given: Vec<_> = names.iter().take(EXAMPLES).map(|name| format!("{:?}", name.as_ref())).collect();
        let searched =
            self.maps.maps.iter().enumerate().filter(|&(map, _)| self.only.is_none_or(|only| only == map));
        let example =
            |proteins: &std::ops::Range<usize>| self.maps.nodes[proteins.start.midpoint(proteins.end)];
        let known: Vec<_> =
            searched.map(|(_, map)| self.result.joint.name(example(&map.proteins) as usize)).collect();
        Error::NoneKnown { given: given.join(", "), known: known.join(" and ") }
    }

    /// Every protein that any of `names` stands for, in any species.
    pub(crate) fn all_called(&self, names: &[String]) -> impl Iterator<Item = Vec<u32>> {
        names
            .iter()
            .map(|name| self.find(name.trim()).into_iter().filter_map(|(_, protein)| protein).collect())
    }

    pub(crate) fn map_of(&self, node: u32) -> usize {
        self.maps.map_of(self.maps.proteins[node as usize])
    }
}
