//! Deciding which networks are of one species.

use asmodel_formats::network::same_species;
use asmodel_formats::{Diagnostic, Hint, Setting};
use asmodel_graph::{Match, Tier, spelling};
use rayon::prelude::*;

use crate::indexed::NetworkIndex;
use crate::overlap::Overlap;
use crate::summary::share;
use crate::table::Table;
use crate::{Error, SpeciesChoice, SpeciesDecision, Summary};

/// Lists of one species' proteins have at least this fraction of the shorter list's names in common. The eight
/// yeast and human networks of the benchmarks have 82% or more; distant species share only some gene symbols.
const MIN_SHARED_FRACTION: f64 = 0.4;
/// The same for names that no two species share. Networks of two species can have a few viral proteins in common.
const MIN_SPECIFIC_FRACTION: f64 = 0.05;
/// Fractions so near [`MIN_SHARED_FRACTION`] that the user is asked to check the decision.
const UNCERTAIN_FRACTIONS: std::ops::Range<f64> = 0.1..0.6;

/// Whether two lists, the shorter of `size` names, are of one species if `shared_count` names are in both.
pub(crate) fn is_one_species(shared_count: usize, size: usize) -> bool {
    shared_count as f64 >= MIN_SHARED_FRACTION * size as f64
}

/// Checks that `choice` labels each of `network_count` networks, and optionally each of `proteome_count` further
/// proteomes.
pub(crate) fn check_labels(
    choice: &SpeciesChoice,
    network_count: usize,
    proteome_count: usize,
) -> Result<(), Error> {
    match choice {
        SpeciesChoice::Labels(labels)
            if ![network_count, network_count + proteome_count].contains(&labels.len()) =>
        {
            Err(Error::Request(Diagnostic::new(
                format!(
                    "expected a species for each of the {network_count} networks, but got {}",
                    labels.len()
                ),
                Hint::new(
                    "{} takes same, different, or a label each, as in yeast,yeast,human",
                    Setting::Species,
                ),
            )))
        }
        _ => Ok(()),
    }
}

/// What the species of networks are decided from.
pub(crate) struct SpeciesEvidence<'a> {
    pub index: &'a NetworkIndex,
    pub tables: &'a [Table],
    pub choice: &'a SpeciesChoice,
    /// For each network, the checksum of the FASTA file that was given as its proteome.
    pub proteome_checksums: Vec<Option<&'a str>>,
}

struct Decision {
    is_same: bool,
    /// Whether the user or the files stated it.
    is_stated: bool,
    is_uncertain: bool,
    reason: String,
}

impl SpeciesEvidence<'_> {
    /// For each network, the first network of its species. `overlaps` has every pair of networks, ascending.
    pub fn assign_species(&self, overlaps: &[Overlap], summary: &mut Summary) -> Vec<usize> {
        let decisions: Vec<_> = overlaps.par_iter().map(|overlap| self.decide(overlap)).collect();
        let pairs = || overlaps.iter().zip(&decisions);
        let separated: Vec<_> = pairs()
            .filter(|(_, decision)| decision.is_stated && !decision.is_same)
            .map(|(overlap, _)| overlap.networks)
            .collect();
        // The largest overlaps merge first, and a network without a taxid never merges two species into one.
        let mut merges: Vec<_> = pairs().filter(|(_, decision)| decision.is_same).collect();
        merges.sort_by(|(a, _), (b, _)| b.fraction().total_cmp(&a.fraction()));
        let merge = |admits_uncertain: bool| {
            let mut species: Vec<_> = (0..self.index.networks.len()).collect();
            for (overlap, _) in
                merges.iter().filter(|(_, decision)| admits_uncertain || !decision.is_uncertain)
            {
                let [a, b] = overlap.networks.map(|network| species[network]);
                let is_separated =
                    |pair: &[usize; 2]| [[a, b], [b, a]].contains(&pair.map(|network| species[network]));
                if a != b && !separated.iter().any(is_separated) {
                    species
                        .iter_mut()
                        .filter(|first| **first == a.max(b))
                        .for_each(|first| *first = a.min(b));
                }
            }
            species
        };
        let (species, certain_species) = (merge(true), merge(false));
        for (overlap, mut decision) in overlaps.iter().zip(decisions) {
            let [a, b] = overlap.networks;
            decision.is_uncertain &= certain_species[a] != certain_species[b];
            report(overlap, decision, &species, summary);
        }
        species
    }

    fn decide(&self, overlap: &Overlap) -> Decision {
        let ([a, b], networks) = (overlap.networks, &self.index.networks);
        let stated = |is_same, reason| Decision { is_same, is_stated: true, is_uncertain: false, reason };
        let inferred =
            |is_same, is_uncertain, reason| Decision { is_same, is_stated: false, is_uncertain, reason };
        let shared = format!("{} identifiers are shared", share(overlap.shared_count, overlap.smaller_order));
        let has_two_proteomes =
            self.proteome_checksums[a].zip(self.proteome_checksums[b]).is_some_and(|(a, b)| a != b);
        match (self.choice, networks[a].taxid.zip(networks[b].taxid)) {
            (SpeciesChoice::Labels(labels), _) => stated(labels[a] == labels[b], "as stated".into()),
            (SpeciesChoice::Same | SpeciesChoice::Different, _) => {
                stated(*self.choice == SpeciesChoice::Same, "as stated".into())
            }
            (_, Some((a, b))) => stated(same_species(a, b), format!("taxids {a} and {b}")),
            _ if overlap.pairs.is_empty() => inferred(false, false, shared),
            _ if self.shares_accessions(overlap) => {
                inferred(true, false, format!("{shared}, of a kind that no two species share"))
            }
            _ if has_two_proteomes => stated(false, "each has its own proteome".into()),
            _ if self.do_sequences_differ(overlap) || self.do_self_scores_differ(overlap) => {
                inferred(false, false, format!("{shared}, by sequences that differ"))
            }
            _ => inferred(
                is_one_species(overlap.shared_count, overlap.smaller_order),
                UNCERTAIN_FRACTIONS.contains(&overlap.fraction()),
                shared,
            ),
        }
    }

    fn shares_accessions(&self, overlap: &Overlap) -> bool {
        let [a, b] = overlap.networks.map(|network| &self.index.networks[network]);
        let is_specific = |&&([u, v], _): &&([u32; 2], Tier)| {
            a.proteins[u as usize].official_names().any(|name| {
                spelling::is_species_specific(&name.to_uppercase())
                    && b.lookup.find(name).protein() == Some(v)
            })
        };
        let min_count = (MIN_SPECIFIC_FRACTION * overlap.smaller_order as f64).ceil() as usize;
        overlap.pairs.iter().filter(is_specific).take(min_count).count() == min_count
    }

    /// Whether most shared names hit a sequence of that name that is not identical, as orthologues named alike do.
    fn do_sequences_differ(&self, overlap: &Overlap) -> bool {
        // Without self scores, such hits may be self hits of masked sequences.
        let has_self_scores =
            self.tables.iter().any(|table| table.hits.self_scores().iter().any(|&own| own > 0.0));
        let differs = |table: &Table| {
            let is_shared = |&sequence: &usize| {
                overlap.networks.iter().all(|&network| table.find_match(sequence, network).is_official())
            };
            let shared = || (0..table.len()).filter(is_shared);
            2 * shared().filter(|&sequence| table.hits.namesake_score(sequence).is_some()).count()
                > shared().count()
        };
        let names_both =
            |table: &&Table| overlap.networks.iter().all(|&network| table.matched_counts[network] > 0);
        has_self_scores && self.tables.iter().filter(names_both).any(differs)
    }

    /// Whether most proteins that share only an alias have sequences of their own that differ.
    fn do_self_scores_differ(&self, overlap: &Overlap) -> bool {
        /// Copies of one sequence differ by less, as with and without a stop symbol.
        const TOLERANCE: f64 = 0.01;
        let fastas = || self.tables.iter().filter(|table| table.is_sequence_list());
        if fastas().next().is_none() {
            return false;
        }
        let [first, second] = overlap.networks.map(|network| {
            let mut scores = vec![None; self.index.networks[network].proteins.len()];
            for table in fastas().filter(|table| table.matched_counts[network] > 0) {
                for (sequence, &score) in
                    table.hits.self_scores().iter().enumerate().filter(|&(_, &score)| score > 0.0)
                {
                    if let Match::One(protein, Tier::Name) = table.find_match(sequence, network) {
                        scores[protein as usize] = Some(score);
                    }
                }
            }
            scores
        });
        let ratios =
            overlap.pairs.iter().filter_map(|&([u, v], _)| Some(first[u as usize]? / second[v as usize]?));
        2 * ratios.filter(|ratio| (ratio - 1.0).abs() > TOLERANCE).count() > overlap.pairs.len()
    }
}

fn report(overlap: &Overlap, decision: Decision, species: &[usize], summary: &mut Summary) {
    /// Past this many networks, the log names only those that are of one species.
    const MAX_LOGGED_NETWORKS: usize = 5;
    let [a, b] = overlap.networks;
    let same = species[a] == species[b];
    let networks = overlap.networks.map(|network| summary.networks[network].name.clone());
    let reason =
        if same == decision.is_same { decision.reason } else { "judging by the other networks".into() };
    let (kind, opposite) = if same { ("one species", "different") } else { ("different species", "same") };
    let message = format!("{} and {} are {kind} ({reason})", networks[0], networks[1]);
    if decision.is_uncertain {
        summary.warn(Diagnostic::new(
            message,
            Hint::with_value("if that is wrong, give {}", Setting::Species, opposite),
        ));
    } else if same && overlap.pairs.is_empty() {
        let hint = Hint::new("{} joins different kinds of name", Setting::IdMap);
        summary.warn(Diagnostic::new(format!("{message}, but share no identifier"), hint));
    } else if species[a] == a && (same || (species[b] == b && species.len() <= MAX_LOGGED_NETWORKS)) {
        // The other decisions follow from those on each species' first network.
        tracing::info!("{message}");
    }
    summary.species.push(SpeciesDecision {
        networks,
        same,
        reason,
        shared_identifiers: overlap.shared_count,
    });
}
