//! Which nodes of one species' networks are the same protein.

use asmodel_graph::spelling::shorter;
use asmodel_graph::{Joint, Protein, row};
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

/// What two nodes with a similarity of 1 have in common, most reliable first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MatchKind {
    Name,
    Alias,
    /// A synonym, or an identifier without its prefix, isoform or version.
    Variant,
    /// Identical paralogs have this too, so it counts only between networks with different kinds of identifier.
    Sequence,
}

/// For each node, the same protein's node in the first network of its species that has it.
pub fn find_representatives(joint: &Joint) -> Vec<u32> {
    let mut representatives: Vec<u32> = (0..joint.order() as u32).collect();
    for (_, network) in
        joint.networks().iter().enumerate().filter(|(index, network)| network.species != *index)
    {
        let list_matches = |node: usize| {
            let (others, values) = row(joint.similarity(), node);
            let earlier =
                others.iter().zip(values).take_while(|link| (*link.0 as usize) < network.nodes.start);
            earlier.filter(|link| *link.1 == 1.0).filter_map(move |(&other, _)| {
                let other_network = joint.network_of(other as usize);
                let [first, second] = [node, other as usize].map(|node| &joint.proteins()[node]);
                (joint.networks()[other_network].species == network.species)
                    .then(|| (classify_match(first, second), other_network, node, other))
            })
        };
        let mut matches: Vec<_> = network.nodes.clone().into_par_iter().flat_map_iter(list_matches).collect();
        // For each earlier network, the matches by sequence alone minus the matches by identifier.
        let mut sequence_excess = HashMap::<usize, i64>::new();
        for &(kind, other_network, ..) in &matches {
            *sequence_excess.entry(other_network).or_default() +=
                if kind == MatchKind::Sequence { 1 } else { -1 };
        }
        matches.retain(|(kind, other, ..)| *kind != MatchKind::Sequence || sequence_excess[other] > 0);
        matches.sort_by_key(|entry| entry.0);
        let mut matched = HashSet::new();
        for (.., node, other) in matches {
            if representatives[node] as usize == node && matched.insert(representatives[other as usize]) {
                representatives[node] = representatives[other as usize];
            }
        }
    }
    representatives
}

fn classify_match(first: &Protein, second: &Protein) -> MatchKind {
    fn list_variants(protein: &Protein) -> Vec<&str> {
        let names = protein.official_names().chain(protein.synonyms.iter().map(String::as_str));
        names.flat_map(|name| shorter(name).into_iter().chain([name])).collect()
    }
    let intersects =
        |a: Vec<&str>, b: Vec<&str>| a.iter().any(|x| b.iter().any(|y| x.eq_ignore_ascii_case(y)));
    if first.name == second.name {
        MatchKind::Name
    } else if intersects(first.official_names().collect(), second.official_names().collect()) {
        MatchKind::Alias
    } else if intersects(list_variants(first), list_variants(second)) {
        MatchKind::Variant
    } else {
        MatchKind::Sequence
    }
}
