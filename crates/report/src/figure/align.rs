//! Matches homologues, so that they can take the same place in each network's panel.

use super::subgraph::{Link, LinkKind};

/// Proteins grouped into slots, with at most one protein of a network in each.
pub struct Alignment {
    /// Each protein's slot.
    pub slots: Vec<usize>,
    /// Each slot's network, or `None` if it holds proteins of several.
    pub networks: Vec<Option<usize>>,
    /// The homology links that join each slot's proteins, and the best link of each protein left alone.
    /// Families of paralogues would bury a figure under the rest.
    pub best: Vec<Link>,
}

/// Matches greedily: the `preferred` pairs first, then by similarity, then between the nearest panels.
pub fn align(networks: &[usize], links: &[Link], preferred: &[(usize, usize)]) -> Alignment {
    let mut candidates: Vec<_> =
        links.iter().filter(|link| link.kind == LinkKind::Homology).copied().collect();
    let span = |link: &Link| networks[link.ends.1] - networks[link.ends.0];
    candidates.sort_by(|a, b| {
        b.weight.unwrap_or(0.0).total_cmp(&a.weight.unwrap_or(0.0)).then(span(a).cmp(&span(b)))
    });
    candidates.sort_by_cached_key(|link| {
        preferred.iter().position(|&ends| ends == link.ends).unwrap_or(usize::MAX)
    });

    let mut group_of: Vec<usize> = (0..networks.len()).collect();
    let mut groups: Vec<Vec<usize>> = group_of.iter().map(|&protein| vec![protein]).collect();
    let mut best = Vec::new();
    for link in &candidates {
        let (kept, merged) = (group_of[link.ends.0], group_of[link.ends.1]);
        if groups[kept].iter().all(|&a| groups[merged].iter().all(|&b| networks[a] != networks[b])) {
            for protein in std::mem::take(&mut groups[merged]) {
                group_of[protein] = kept;
                groups[kept].push(protein);
            }
            best.push(*link);
        }
    }

    let mut linked: Vec<bool> = group_of.iter().map(|&group| groups[group].len() > 1).collect();
    for link in candidates {
        if !(linked[link.ends.0] && linked[link.ends.1]) {
            (linked[link.ends.0], linked[link.ends.1]) = (true, true);
            best.push(link);
        }
    }

    groups.retain(|group| !group.is_empty());
    for (slot, group) in groups.iter().enumerate() {
        group.iter().for_each(|&protein| group_of[protein] = slot);
    }
    let networks = groups.iter().map(|group| (group.len() == 1).then(|| networks[group[0]])).collect();
    Alignment { slots: group_of, networks, best }
}
