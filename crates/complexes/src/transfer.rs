//! Transfers whole complexes to a species with a proteome.
//!
//! Each source's complexes are projected onto their closest homologs. The projections and the species' own complexes
//! that overlap are then merged into a consensus, whose score is the sum of their independent evidence.

mod consensus;
mod validation;

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::MIN_MEMBERS;
use crate::evidence::interologs::OrthologMap;
use crate::evidence::merge::MergedNetworks;
use crate::graph::Graph;
use crate::options::Options;
use crate::parameters::Parameters;
use crate::result::{EmptyReason, SourceStatus, Subunit, TransferSummary};
use crate::scoring::RankedSet;

/// A complex of any species, in the protein indices of the target species.
struct Projection<'a> {
    /// Ascending.
    members: Vec<u32>,
    /// For each member, the evidence for it in `original`, and its homolog's node if `original` is another species'.
    subunits: Vec<(Subunit, Option<u32>)>,
    original: &'a RankedSet,
    /// Its term in the score of a consensus.
    weight: f64,
    /// The fraction of the members of `original` that have a homolog in the target.
    coverage: f64,
}

/// The complexes of one merged network, which may be the target's own.
struct Origin<'a> {
    projections: Vec<Projection<'a>>,
    /// For each protein of the target, whether a projection from this origin could contain it.
    is_covered: Vec<bool>,
}

/// The status of each source, by the merged networks of the target and of the source.
#[derive(Default)]
pub struct Transfers(BTreeMap<[usize; 2], SourceStatus>);

impl Transfers {
    /// Whether the homology of `map` passed its test, if either of its networks was a source for the other.
    pub fn is_accepted(&self, map: &OrthologMap) -> Option<bool> {
        let [a, b] = map.networks;
        self.0.get(&[a, b]).or(self.0.get(&[b, a])).map(|status| status.is_accepted())
    }

    pub fn summarize(&self, merged: &MergedNetworks) -> Vec<TransferSummary> {
        let summarize_source = |(&[target, source], &status): (&[usize; 2], _)| TransferSummary {
            species: merged.list[target].species,
            source_networks: merged.list[source].networks.clone(),
            status,
        };
        self.0.iter().map(summarize_source).collect()
    }
}

/// Replaces the `lists` of each species with a proteome by the consensus complexes that pass the thresholds of `options`.
/// `unlimited` has the complexes of every merged network, with no threshold.
pub fn transfer_to_proteomes(
    merged: &MergedNetworks,
    maps: &[OrthologMap],
    unlimited: &[Vec<RankedSet>],
    lists: &mut [Result<Vec<RankedSet>, EmptyReason>],
    options: &Options,
) -> Transfers {
    let is_target = |&index: &usize| {
        merged.list[index].has_proteome && merged.list[index].networks[0] == merged.list[index].species
    };
    let transfer =
        |target| (target, transfer_complexes(merged, maps, unlimited, target, &options.parameters));
    let results: Vec<_> = (0..lists.len()).into_par_iter().filter(is_target).map(transfer).collect();
    let mut transfers = Transfers::default();
    for (target, (mut sets, statuses)) in results {
        sets.retain(|set| set.score >= options.min_score.get() && set.fdr <= options.max_fdr.get());
        if !sets.is_empty() {
            let own =
                (0..lists.len()).filter(|&index| merged.list[index].species == merged.list[target].species);
            own.for_each(|index| lists[index] = Ok(Vec::new()));
            lists[target] = Ok(sets);
        }
        transfers.0.extend(statuses.into_iter().map(|(source, status)| ([target, source], status)));
    }
    transfers
}

/// The consensus complexes of the species whose first merged network is `target`, best first and with no threshold, and
/// the status of each source's merged network. `lists` has the complexes of every merged network, with no threshold.
fn transfer_complexes(
    merged: &MergedNetworks,
    maps: &[OrthologMap],
    lists: &[Vec<RankedSet>],
    target: usize,
    parameters: &Parameters,
) -> (Vec<RankedSet>, Vec<(usize, SourceStatus)>) {
    let order = merged.list[target].copies.len();
    let project_source = |(index, map): (usize, &OrthologMap)| {
        let side = 1 - map.networks.iter().position(|&network| network == target)?;
        let (source, homologs) = (map.networks[side], &map.closest_homologs[side]);
        let is_usable = |set: &&RankedSet| {
            set.fdr <= Options::DEFAULT_MAX_FDR && set.score >= parameters.min_source_score
        };
        let project =
            |set| project_complex(set, homologs, |protein| merged.to_node(source, protein), parameters);
        let projections: Vec<_> = lists[source].iter().filter(is_usable).filter_map(project).collect();
        let mut is_covered = vec![false; order];
        (0..homologs.order() as u32)
            .flat_map(|x| homologs.row(x))
            .for_each(|homolog| is_covered[homolog.0 as usize] = true);
        (!projections.is_empty()).then_some(((source, index), Origin { projections, is_covered }))
    };
    let (sources, origins): (Vec<_>, Vec<_>) = maps.par_iter().enumerate().filter_map(project_source).unzip();
    let statuses = validation::validate_sources(
        &Vec::from_iter(sources.iter().map(|source| &maps[source.1])),
        &origins,
        order,
        parameters,
    );
    let accepted = origins.into_iter().zip(&statuses).filter(|(_, status)| status.is_accepted());
    let mut origins: Vec<Origin> = accepted.map(|(origin, _)| origin).collect();

    if let [sole_source] = &mut origins[..] {
        sole_source
            .projections
            .iter_mut()
            .for_each(|projection| projection.weight *= parameters.sole_source_factor);
    }

    let own: Vec<_> =
        (merged.list.iter().zip(lists)).filter(|x| x.0.species == merged.list[target].species).collect();
    let has_sources = !origins.is_empty();
    origins.extend(own.iter().map(|(network, list)| Origin {
        projections: list.iter().map(|set| keep_complex(set, has_sources)).collect(),
        is_covered: network.observed.map_rows(|row| !row.is_empty()),
    }));
    let observed: Vec<&Graph> = own.iter().map(|(network, _)| &network.observed).collect();
    let consensus = consensus::build_consensus(&origins, &observed, parameters);
    (consensus, sources.iter().map(|source| source.0).zip(statuses).collect())
}

/// The image of `set` under `homologs`, if it has the size of a complex. `to_node` maps a member of `set` to its node.
fn project_complex<'a>(
    set: &'a RankedSet,
    homologs: &Graph,
    to_node: impl Fn(u32) -> u32,
    parameters: &Parameters,
) -> Option<Projection<'a>> {
    let mut images = Vec::new();
    for (&protein, &subunit) in set.members.iter().zip(&set.subunits) {
        images.extend(
            homologs.row(protein).iter().map(|homolog| (homolog.0, (subunit, Some(to_node(protein))))),
        );
    }
    images.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.0.support.total_cmp(&a.1.0.support)));
    images.dedup_by_key(|image| image.0);
    let mapped_count = set.members.iter().filter(|&&protein| homologs.degree(protein) > 0).count();
    // The co-orthologs of a single protein are paralogs, and no interaction between them is known.
    (mapped_count >= 2 && (MIN_MEMBERS..=u8::MAX.into()).contains(&images.len())).then(|| {
        let (members, subunits) = images.into_iter().unzip();
        let weight = parameters.transfer_weight * set.score;
        Projection {
            members,
            subunits,
            original: set,
            weight,
            coverage: mapped_count as f64 / set.members.len() as f64,
        }
    })
}

/// A complex of the target itself. If the target `has_sources`, its interologs are discounted: they count in the
/// sources' projections.
fn keep_complex(set: &RankedSet, has_sources: bool) -> Projection<'_> {
    Projection {
        members: set.members.clone(),
        subunits: set.subunits.iter().map(|&subunit| (subunit, None)).collect(),
        original: set,
        weight: set.score * if has_sources { set.observed_fraction } else { 1.0 },
        coverage: 1.0,
    }
}
