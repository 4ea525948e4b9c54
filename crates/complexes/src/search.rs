//! The stages of the search, in order.

use asmodel_control::{Cancelled, Control};
use asmodel_graph::Joint;
use rayon::prelude::*;

use crate::assembly::{assign_parents, build_complex, build_views, sort_and_deduplicate};
use crate::candidate_set::CandidateSet;
use crate::conservation::ComplexMatcher;
use crate::evidence::agreement::group_by_agreement;
use crate::evidence::embedding::{AgreementGroup, Walk};
use crate::evidence::interologs::{OrthologMap, SourceNetwork, add_interologs, map_orthologs};
use crate::evidence::merge::MergedNetworks;
use crate::options::{Ingredient, Options};
use crate::paralogs::mark_paralogs;
use crate::result::{Complex, ConservedSet, EmptyReason, Family, MergeSummary, TransferSummary, View};
use crate::scoring::rank_candidates;
use crate::transfer::{Transfers, transfer_to_proteomes};

/// The result of [`find_complexes`].
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct SearchResult {
    /// For each node, the same protein's node in the first network of its species that has it.
    pub representatives: Vec<u32>,
    /// Species by species, and best first within a species.
    pub complexes: Vec<Complex>,
    /// For each network, its view of the complexes, best first. No two have an overlap score above 0.5.
    pub views: Vec<Vec<View>>,
    /// Best first.
    pub conserved: Vec<ConservedSet>,
    /// Empty for a single species.
    pub families: Vec<Family>,
    /// The sources of each species with a proteome.
    pub transfers: Vec<TransferSummary>,
    /// Every network is in exactly one of these.
    pub merges: Vec<MergeSummary>,
    /// `agreement[a][b]`, in [0, 1], is the weight in network `a` of an interaction of network `b`.
    pub agreement: Vec<Vec<f64>>,
}

/// Finds the complexes of every species of a joint graph, and those that correspond across species.
///
/// The result does not depend on the number of threads.
pub fn find_complexes<E: From<Cancelled>>(
    joint: &Joint,
    options: &Options,
    walk: Walk<E>,
    control: &Control,
) -> Result<SearchResult, E> {
    Ok(Search::new(joint, options, walk, control)?.select_complexes(options))
}

/// An upper bound on the bytes that [`find_complexes`] allocates, excluding the joint graph and the embedding.
pub fn estimate_memory(joint: &Joint) -> u64 {
    /// A protein's rows in a dozen graphs, and its part of the candidates.
    const BYTES_PER_NODE: u64 = 1500;
    /// One endpoint of an interaction in the merged network, the evidence and the affinities, and in a random graph.
    const BYTES_PER_ENDPOINT: u64 = 96;
    /// A similarity between species, and its interologs.
    const BYTES_PER_LINK: u64 = 64;
    let [endpoints, links] = [joint.interactions(), joint.similarity()].map(|matrix| matrix.nnz() as u64);
    BYTES_PER_NODE * joint.order() as u64 + BYTES_PER_ENDPOINT * endpoints + BYTES_PER_LINK * links
}

/// The expensive stages of [`find_complexes`], from which lists can be selected under several thresholds or scores.
pub struct Search<'a> {
    joint: &'a Joint,
    merged: MergedNetworks,
    ortholog_maps: Vec<OrthologMap>,
    is_borrowing: bool,
    /// One for each merged network.
    candidate_sets: Vec<CandidateSet>,
}

impl<'a> Search<'a> {
    /// Merges the networks, generates the candidates and the null models, and measures the candidates in the embedding.
    pub fn new<E: From<Cancelled>>(
        joint: &'a Joint,
        options: &Options,
        walk: Walk<E>,
        control: &Control,
    ) -> Result<Self, E> {
        control.check()?;
        let mut merged = MergedNetworks::new(joint, options);
        let ortholog_maps = map_orthologs(joint, &merged, &options.parameters);
        ortholog_maps.iter().for_each(|map| merged.set_agreement(map.networks, map.agreement));
        let is_borrowing = options.is_enabled(Ingredient::Borrowing);
        let mut search = Self { joint, merged, ortholog_maps, is_borrowing, candidate_sets: Vec::new() };
        let build_candidate_set = |index: usize| {
            control.check()?;
            let evidence = add_interologs(&search.merged.list[index].observed, &search.list_sources(index));
            CandidateSet::new(evidence, options, control)
        };
        search.candidate_sets = (0..search.merged.list.len())
            .into_par_iter()
            .map(build_candidate_set)
            .collect::<Result<_, _>>()?;
        if options.is_enabled(Ingredient::Walk) {
            control.check()?;
            search.measure_embedding(walk, options, control)?;
        }
        control.check()?;
        Ok(search)
    }

    /// The sources of interologs for the merged network `target`.
    fn list_sources(&self, target: usize) -> Vec<SourceNetwork<'_>> {
        let agreeing = self.ortholog_maps.iter().filter(|map| self.is_borrowing && map.agreement > 0.0);
        agreeing.filter_map(|map| map.as_source(&self.merged, target)).collect()
    }

    fn measure_embedding<E: From<Cancelled>>(
        &mut self,
        walk: Walk<E>,
        options: &Options,
        control: &Control,
    ) -> Result<(), E> {
        let MergedNetworks { agreement, list, .. } = &self.merged;
        let is_agreeing = |a: usize, b: usize| {
            list[a].networks.iter().any(|&x| list[b].networks.iter().any(|&y| agreement[x][y] > 0.0))
        };
        let mut groups = group_by_agreement(list.len(), is_agreeing);
        let candidate_set = |index: u32| &self.candidate_sets[index as usize];
        // A group with no significant candidate needs no ranking, and so no eigensolve.
        groups.retain(|group| {
            group.iter().any(|&index| {
                list[index as usize].has_edges
                    && candidate_set(index).null_model.min_fdr() <= options.max_fdr.get()
            })
        });
        let with_evidence = |&index: &u32| (&list[index as usize], &candidate_set(index).affinities.evidence);
        let members: Vec<AgreementGroup> =
            groups.iter().map(|group| group.iter().map(with_evidence).collect()).collect();
        let squares = walk.compute_squared_cosines(self.joint, &members)?;
        for (&index, squares) in groups.iter().flatten().zip(squares) {
            control.check()?;
            self.candidate_sets[index as usize].set_squared_cosines(&squares);
        }
        Ok(())
    }

    /// Scores, thresholds and matches the candidates. It reads the two thresholds of `options`, and the parameters of
    /// the score, the threshold, the members and the filters.
    pub fn select_complexes(&self, options: &Options) -> SearchResult {
        let (Self { joint, merged, candidate_sets, .. }, parameters) = (self, &options.parameters);
        let rank_all = |options: &Options| -> Vec<_> {
            let each = candidate_sets.par_iter().zip(&merged.list);
            each.map(|(set, network)| rank_candidates(set, network, options)).collect()
        };
        let mut lists = rank_all(options);
        let mut transfers = Transfers::default();
        if self.is_borrowing && merged.list.iter().any(|network| network.has_proteome) {
            let unlimited =
                rank_all(&options.without_thresholds()).into_iter().map(Result::unwrap_or_default);
            transfers = transfer_to_proteomes(
                merged,
                &self.ortholog_maps,
                &Vec::from_iter(unlimited),
                &mut lists,
                options,
            );
        }
        let (mut entries, mut merges) = (Vec::new(), Vec::new());
        for (index, (network, list)) in merged.list.iter().zip(lists).enumerate() {
            merges.push(MergeSummary {
                networks: network.networks.clone(),
                reliability: network.reliability.clone(),
                empty_reason: list
                    .as_ref()
                    .err()
                    .map(|&reason| if network.has_edges { reason } else { EmptyReason::NoTransfer }),
            });
            entries.extend(list.into_iter().flatten().map(|set| (index, set)));
        }
        sort_and_deduplicate(merged, &mut entries);

        let list_sources = |target: usize| {
            let used = self
                .ortholog_maps
                .iter()
                .filter(|map| transfers.is_accepted(map).unwrap_or(self.is_borrowing && map.agreement > 0.0));
            used.filter_map(|map| map.as_source(merged, target)).collect::<Vec<_>>()
        };
        let sources: Vec<_> = (0..merged.list.len()).map(list_sources).collect();
        let mut complexes: Vec<_> =
            entries.par_iter().map(|entry| build_complex(joint, merged, &sources[entry.0], entry)).collect();
        assign_parents(merged, &entries, &mut complexes, parameters);
        mark_paralogs(joint, merged, &entries, &mut complexes);

        let matcher = ComplexMatcher { joint, merged, entries: &entries, parameters };
        let is_valid = |map: &&OrthologMap| {
            transfers.is_accepted(map).or(map.overlap.test_agreement(parameters)).unwrap_or(true)
        };
        SearchResult {
            representatives: merged.representatives.clone(),
            conserved: matcher.find_conserved_sets(&self.ortholog_maps, &mut complexes),
            families: matcher
                .find_families(&Vec::from_iter(self.ortholog_maps.iter().filter(is_valid)), &mut complexes),
            views: build_views(joint, merged, &entries, options.min_score.get()),
            complexes,
            merges,
            transfers: transfers.summarize(merged),
            agreement: merged.agreement.clone(),
        }
    }
}
