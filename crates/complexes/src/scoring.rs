//! The score of a candidate, and the ranked list of one merged network.

pub mod membership;

use rayon::prelude::*;

use crate::candidate_set::{CandidateSet, EmbeddingSimilarity};
use crate::candidates::Candidate;
use crate::evidence::merge::MergedNetwork;
use crate::filters::remove_redundant;
use crate::graph::{Graph, iter_pairs};
use crate::null_model::fdr::compute_q_values;
use crate::options::Options;
use crate::parameters::Parameters;
use crate::result::{EmptyReason, Subunit};
use crate::{MIN_MEMBERS, count_pairs, logistic};

/// The lower bound on 1 - local FDR, so that sets with a rate of 1 still have an order.
const MIN_TRUE_PROBABILITY: f32 = 1e-3;

/// A complex, in the protein indices of its merged network.
pub struct RankedSet {
    /// Ascending.
    pub members: Vec<u32>,
    /// One for each member.
    pub subunits: Vec<Subunit>,
    /// For a transferred complex, members with the nodes of the homologs that were projected onto them.
    pub homologs: Vec<(u32, u32)>,
    pub score: f64,
    /// The q-value.
    pub fdr: f64,
    pub local_fdr: f64,
    pub confidence: f64,
    /// The fraction of its evidence that comes from its own species.
    pub observed_fraction: f64,
}

/// A candidate with the logarithm of its raw score.
struct ScoredCandidate<'a> {
    candidate: &'a Candidate,
    log_score: f32,
    local_fdr: f64,
}

fn compute_log_score(
    set: &CandidateSet,
    candidate: &Candidate,
    similarity: EmbeddingSimilarity,
    parameters: &Parameters,
) -> f32 {
    let (size, edge_count) = (candidate.members.len(), candidate.edge_count as f32);
    let volume: f32 =
        candidate.members.iter().map(|&node| set.affinities.evidence_degrees[node as usize]).sum();
    let factors = [
        (candidate.mean_affinity(), parameters.affinity_exponent),
        (candidate.evenness, parameters.evenness_exponent),
        ((size as f32 / parameters.large_size as f32).max(1.0), -parameters.size_exponent),
        (edge_count / count_pairs(size), parameters.density_exponent),
        (candidate.internal_evidence / edge_count, parameters.evidence_exponent),
        (candidate.isolation(parameters.external_pseudocount), parameters.isolation_exponent),
        (volume / size as f32, parameters.degree_exponent),
        (similarity.internal + parameters.similarity_pseudocount, parameters.similarity_exponent),
        (similarity.external + parameters.similarity_pseudocount, -1.0),
    ];
    factors.iter().map(|(factor, exponent)| exponent * factor.ln()).sum::<f32>()
        + f32::from(candidate.is_subtree) * parameters.subtree_bonus
        - f32::from(size == MIN_MEMBERS) * parameters.triple_penalty
}

/// The non-redundant candidates, best first. Each raw score is multiplied by 1 - local FDR.
fn score_candidates<'a>(set: &'a CandidateSet, parameters: &Parameters) -> Vec<ScoredCandidate<'a>> {
    let score_candidate = |(candidate, &similarity)| ScoredCandidate {
        candidate,
        log_score: compute_log_score(set, candidate, similarity, parameters),
        local_fdr: 1.0,
    };
    let mut scored: Vec<_> = set.candidates.iter().zip(&set.similarities).map(score_candidate).collect();
    scored.sort_by(|a, b| b.log_score.total_cmp(&a.log_score));
    remove_redundant(&mut scored, set.affinities.all.order(), parameters, |entry| {
        (entry.candidate, entry.log_score)
    });

    let statistic = |entry: &ScoredCandidate| entry.candidate.test_statistic(parameters);
    scored.sort_by(|a, b| statistic(b).total_cmp(&statistic(a)));
    let rates = set.null_model.estimate_local_fdr(&Vec::from_iter(scored.iter().map(statistic)));
    for (entry, rate) in scored.iter_mut().zip(rates) {
        entry.local_fdr = rate;
        entry.log_score += (1.0 - rate as f32).max(MIN_TRUE_PROBABILITY).ln();
    }
    scored.sort_by(|a, b| b.log_score.total_cmp(&a.log_score));
    scored
}

/// The fraction of the members of `candidate` that have an interolog with another member: an edge that is heavier in
/// `evidence` than in `observed`.
fn compute_corroboration(evidence: &Graph, observed: &Graph, candidate: &Candidate) -> f32 {
    let members = &candidate.members;
    let has_interolog = |&&u: &&u32| members.iter().any(|&v| evidence.weight(u, v) > observed.weight(u, v));
    members.iter().filter(has_interolog).count() as f32 / members.len() as f32
}

/// The complexes that pass the thresholds of `options`, best first, or the reason why none does.
pub fn rank_candidates(
    set: &CandidateSet,
    network: &MergedNetwork,
    options: &Options,
) -> Result<Vec<RankedSet>, EmptyReason> {
    let (parameters, observed) = (&options.parameters, &network.observed);
    if set.candidates.is_empty() {
        return Err(EmptyReason::NoCycles);
    }
    let scored = score_candidates(set, parameters);
    let q_values = compute_q_values(scored.iter().map(|entry| entry.local_fdr));
    let count_significant = |max_fdr: f64| q_values.partition_point(|&q_value| q_value <= max_fdr);

    let significant = scored[..count_significant(Options::DEFAULT_MAX_FDR).max(1)].iter();
    let ordinary = significant
        .filter(|entry| !entry.candidate.is_isolated_quasi_clique(set.affinities.all.order(), parameters));
    let mut reference: Vec<_> = ordinary.take(parameters.reference_ranks.end).collect();
    reference.drain(..parameters.reference_ranks.start.min(reference.len().saturating_sub(1)));
    let level = reference.iter().map(|entry| entry.log_score).sum::<f32>() / reference.len() as f32;
    // With no reference the level is NaN, and `min` returns the limit.
    let threshold = (parameters.threshold_intercept + parameters.threshold_slope * level)
        .min(parameters.max_log_threshold);
    let network_count = network.distinct_networks.len().clamp(2, parameters.max_counted_networks);
    let threshold = threshold + parameters.network_count_exponent * (network_count as f32 / 2.0).ln();

    let score =
        |entry: &ScoredCandidate| Options::DEFAULT_MIN_SCORE * f64::from(entry.log_score - threshold).exp();
    let significant_count = count_significant(options.max_fdr.get());
    let length = scored[..significant_count].partition_point(|entry| score(entry) >= options.min_score.get());
    let corroboration =
        |entry: &ScoredCandidate| compute_corroboration(&set.affinities.evidence, observed, entry.candidate);
    let default_length =
        scored[..count_significant(Options::DEFAULT_MAX_FDR)].partition_point(|x| x.log_score >= threshold);
    let corroborations: Vec<f32> = scored[..default_length].par_iter().map(corroboration).collect();
    let mean_corroboration = corroborations.iter().sum::<f32>() / default_length.max(1) as f32;
    let to_ranked = |(entry, &fdr): (&ScoredCandidate, &f64)| {
        let [intercept, by_score, by_corroboration] = parameters.confidence;
        let confidence = logistic(
            intercept
                + by_score * (entry.log_score - threshold)
                + by_corroboration * (corroboration(entry) - mean_corroboration),
        );
        let members = membership::add_hub_subunits(&set.affinities, entry.candidate, parameters);
        let subunits = membership::describe_subunits(&set.affinities, &members, parameters);
        let observed_evidence: f32 =
            iter_pairs(&entry.candidate.members).filter_map(|(u, v)| observed.weight(u, v)).sum();
        let observed_fraction = f64::from(observed_evidence / entry.candidate.internal_evidence).min(1.0);
        let (score, local_fdr, homologs) = (score(entry), entry.local_fdr, Vec::new());
        RankedSet { members, subunits, homologs, score, fdr, local_fdr, confidence, observed_fraction }
    };
    match (significant_count, length) {
        (0, _) if set.null_model.is_geometric => Err(EmptyReason::Geometric),
        (0, _) => Err(EmptyReason::NotSignificant),
        (_, 0) => Err(EmptyReason::BelowCut),
        _ => Ok(scored[..length].par_iter().zip(&q_values).map(to_ranked).collect()),
    }
}
