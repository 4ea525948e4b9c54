//! One reference for all networks of a species.

use super::{Reference, ReferenceSummary};
use crate::{Species, distinct};

/// Each complex's members and name, in the order given.
type Listing = Vec<(Vec<u32>, Option<String>)>;

impl Reference {
    /// Puts together what `parts`, the references of the networks of `species`, hold of each complex.
    pub(crate) fn pooled(parts: &[&Self], species: &Species) -> Option<Self> {
        // Networks that were given the same listing have the same complex at each position.
        let mut listings: Vec<(&ReferenceSummary, Listing)> = Vec::new();
        for part in parts {
            let names = || part.listing.iter().map(|(_, name)| name);
            let same = listings.iter().position(|(summary, listing)| {
                summary.files == part.summary.files && listing.iter().map(|(_, name)| name).eq(names())
            });
            let place = same.unwrap_or_else(|| {
                listings.push((&part.summary, names().map(|name| (Vec::new(), name.clone())).collect()));
                listings.len() - 1
            });
            for ((members, _), (nodes, _)) in listings[place].1.iter_mut().zip(&part.listing) {
                members.extend(nodes.iter().map(|&node| species.representatives[node as usize]));
            }
        }
        let listed = listings.into_iter().flat_map(|(_, listing)| listing);
        let complexes: Vec<_> = listed.map(|(members, name)| (distinct(members), name)).collect();
        let found = distinct(complexes.iter().flat_map(|(members, _)| members).collect()).len();
        let fullest = parts.iter().max_by_key(|part| part.summary.proteins)?;
        let summary = ReferenceSummary {
            listed: complexes.len(),
            complexes: 0,
            proteins: fullest.summary.proteins.max(found),
            proteins_in_network: found,
            ..fullest.summary.clone()
        };
        Some(Self::new(complexes, species.proteins, summary))
    }
}
