//! Pairs of names that are probably one gene, when no input has synonyms.
//!
//! A gene that was renamed between two screens is in each under a name that the other lacks, with the same partners.
//! So are two subunits that each screen saw one of, so the names must also look like a renaming. The pairs are only
//! reported.

use std::cmp::Reverse;

use asmodel_formats::text::examples;
use asmodel_formats::{Diagnostic, Hint, Setting};
use asmodel_graph::{Adjacency, Member, row, spelling};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::Summary;
use crate::indexed::NetworkIndex;
use crate::overlap::Overlap;

/// The two names have at least this many partners in common.
const MIN_COMMON_PARTNERS: u32 = 3;
/// The least Jaccard index of their partners, among the proteins that both networks have.
const MIN_JACCARD: f64 = 0.3;
/// From this index on, with one more partner, the spelling of the names does not matter.
const CONCLUSIVE_JACCARD: f64 = 0.9;
/// Each network is compared with this many of its species' largest, which keeps the cost linear.
const COMPARED_NETWORK_COUNT: usize = 3;
/// The prefixes of HGNC's provisional symbols, other than `C17orf56`.
const PROVISIONAL_PREFIXES: [&str; 6] = ["KIAA", "FAM", "LOC", "TMEM", "CCDC", "WDR"];

/// Lists the likely pairs in `summary`, and warns of them.
pub(crate) fn report_likely_synonyms(
    overlaps: &[Overlap],
    index: &NetworkIndex,
    members: &[Member],
    interactions: &Adjacency,
    summary: &mut Summary,
) {
    let mut by_size = Vec::from_iter(0..members.len());
    by_size.sort_by_key(|&network| (members[network].species, Reverse(members[network].nodes.len())));
    let by_species = by_size.chunk_by(|&a, &b| members[a].species == members[b].species);
    let largest: HashSet<_> =
        by_species.flat_map(|networks| networks.iter().take(COMPARED_NETWORK_COUNT)).collect();
    let is_compared = |overlap: &&Overlap| {
        let [a, b] = overlap.networks;
        members[a].species == members[b].species && (largest.contains(&a) || largest.contains(&b))
    };
    let find_names = |overlap: &Overlap| {
        let [a, b] = overlap.networks;
        let name = |network: usize, node: usize| {
            &*index.networks[network].proteins[node - members[network].nodes.start].name
        };
        let are_in_one_network = |names: [&str; 2]| {
            let networks =
                index.networks.iter().zip(members).filter(|(_, member)| member.species == members[a].species);
            networks
                .into_iter()
                .any(|(network, _)| names.iter().all(|name| network.lookup.find(name).is_official()))
        };
        let to_names = |(nodes, count, jaccard): ([usize; 2], u32, f64)| {
            let names = [name(a, nodes[0]), name(b, nodes[1])];
            let is_likely =
                looks_renamed(names) || (jaccard >= CONCLUSIVE_JACCARD && count > MIN_COMMON_PARTNERS);
            let are_symbols = !names.iter().any(|name| spelling::is_species_specific(name));
            (is_likely && are_symbols && !are_in_one_network(names))
                .then(|| (Reverse(count), [names[0].min(names[1]), names[0].max(names[1])]))
        };
        find_mutual_best(overlap, members, interactions).into_iter().filter_map(to_names).collect::<Vec<_>>()
    };
    let mut pairs: Vec<_> = overlaps.par_iter().filter(is_compared).flat_map_iter(find_names).collect();
    pairs.sort_unstable();
    let mut seen = HashSet::default();
    summary.likely_synonyms = pairs
        .into_iter()
        .filter(|(_, names)| seen.insert(*names))
        .map(|(_, names)| names.map(String::from))
        .collect();
    if !summary.likely_synonyms.is_empty() {
        let pairs = examples(&Vec::from_iter(summary.likely_synonyms.iter().map(|names| names.join(" = "))));
        let message = format!(
            "names in different networks that have the same partners may be one gene, which then counts twice: {pairs}"
        );
        summary.warn(Diagnostic::new(
            message,
            Hint::new("give a table of symbols and synonyms with {}", Setting::IdMap),
        ));
    }
}

/// The pairs of a node of each network, neither with a copy in the other, whose partners are most alike for both.
/// Each has its number of common partners and their Jaccard index.
fn find_mutual_best(
    overlap: &Overlap,
    members: &[Member],
    interactions: &Adjacency,
) -> Vec<([usize; 2], u32, f64)> {
    let [first, second] = overlap.networks.map(|network| &members[network].nodes);
    let mut copies = [first, second].map(|nodes| vec![None; nodes.len()]);
    for &([u, v], _) in &overlap.pairs {
        (copies[0][u as usize], copies[1][v as usize]) =
            (Some(second.start + v as usize), Some(first.start + u as usize));
    }
    let copy_of = |node: usize| {
        if first.contains(&node) { copies[0][node - first.start] } else { copies[1][node - second.start] }
    };
    let partners = |node: usize| row(interactions, node).0.iter().map(|&partner| partner as usize);
    // For each node of the second network, its partners that the first lacks, and their numbers of shared partners.
    let (mut unmatched_partners, mut degrees) = (vec![Vec::new(); second.len()], vec![0; second.len()]);
    for node in second.clone().filter(|&node| copy_of(node).is_none()) {
        for partner in partners(node).filter(|&partner| copy_of(partner).is_some()) {
            unmatched_partners[partner - second.start].push(node);
            degrees[node - second.start] += 1;
        }
    }
    let mut candidates = Vec::new();
    for u in first.clone().filter(|&node| copy_of(node).is_none()) {
        let (mut counts, mut degree) = (HashMap::<usize, u32>::default(), 0);
        for partner in partners(u).filter_map(copy_of) {
            degree += 1;
            unmatched_partners[partner - second.start]
                .iter()
                .for_each(|&v| *counts.entry(v).or_default() += 1);
        }
        let to_candidate = |(v, count): (usize, u32)| {
            ([u, v], count, f64::from(count) / f64::from(degree + degrees[v - second.start] - count))
        };
        let passing = counts
            .into_iter()
            .map(to_candidate)
            .filter(|&(_, count, jaccard)| count >= MIN_COMMON_PARTNERS && jaccard >= MIN_JACCARD);
        candidates.extend(passing.max_by(|a, b| a.2.total_cmp(&b.2).then(b.0.cmp(&a.0))));
    }
    candidates.sort_by(|a, b| a.0[1].cmp(&b.0[1]).then(b.2.total_cmp(&a.2)));
    candidates.dedup_by_key(|candidate| candidate.0[1]);
    candidates
}

/// Whether one name is provisional, or both have one root and are not just two numbers of a family.
fn looks_renamed(names: [&str; 2]) -> bool {
    const ROOT_LETTERS: usize = 3;
    let split = |name: &str| name.find(|letter: char| letter.is_ascii_digit()).unwrap_or(name.len());
    let is_provisional = |name: &str| {
        (name.starts_with('C') && name.contains("orf"))
            || PROVISIONAL_PREFIXES.contains(&&name[..split(name)])
    };
    let letters = names.map(|name| name.replace(|letter: char| letter.is_ascii_digit(), ""));
    let has_one_root = names[0].get(..ROOT_LETTERS).is_some_and(|root| names[1].starts_with(root));
    let is_numbered_later = names.iter().any(|name| split(name) == name.len());
    is_provisional(names[0]) != is_provisional(names[1])
        || (has_one_root && (letters[0] != letters[1] || is_numbered_later))
}
