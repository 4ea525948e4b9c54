//! Merges overlapping projections from different origins by a weighted vote.

use super::{Origin, Projection};
use crate::filters::{Overlap, SetIndex};
use crate::graph::Graph;
use crate::null_model::fdr::compute_q_values;
use crate::parameters::Parameters;
use crate::result::Subunit;
use crate::scoring::RankedSet;
use crate::{MIN_MEMBERS, logistic};

/// A projection's part in one consensus.
struct Vote<'a> {
    origin: usize,
    projection: &'a Projection<'a>,
    /// The projection's weight, times its overlap score with the seed.
    weight: f64,
}

/// The consensus complexes of `origins`, best first. `observed` holds the target's own interactions.
///
/// The heaviest unused projection is the seed, and each other origin adds its unused projection that overlaps it most.
pub fn build_consensus(origins: &[Origin], observed: &[&Graph], parameters: &Parameters) -> Vec<RankedSet> {
    let numbered = origins.iter().enumerate();
    let mut projections: Vec<_> =
        numbered.flat_map(|(index, origin)| origin.projections.iter().map(move |x| (index, x))).collect();
    projections.sort_by(|a, b| b.1.weight.total_cmp(&a.1.weight).then_with(|| a.1.members.cmp(&b.1.members)));
    let mut index = SetIndex::new(observed[0].order());
    projections.iter().for_each(|(_, projection)| index.push(&projection.members));

    let (mut is_used, mut sets) = (vec![false; projections.len()], Vec::new());
    for (seed, &(origin, projection)) in projections.iter().enumerate() {
        if is_used[seed] {
            continue;
        }
        let count_covered = |members: &[u32], origin: usize| {
            members.iter().filter(|&&x| origins[origin].is_covered[x as usize]).count()
        };
        let score_overlap = |(other, overlap): (usize, Overlap)| {
            let (other_origin, other_projection) = projections[other];
            let comparable = [
                count_covered(&projection.members, other_origin),
                count_covered(&other_projection.members, origin),
            ];
            (other, overlap.score_among(comparable))
        };
        let overlaps = index
            .find_overlaps(&projection.members)
            .into_iter()
            .filter(|entry| !is_used[entry.0])
            .map(score_overlap);
        let mut matches: Vec<_> =
            overlaps.filter(|&(_, score)| score > f64::from(parameters.min_match_overlap)).collect();
        matches.sort_by(|a, b| {
            projections[a.0].0.cmp(&projections[b.0].0).then(b.1.total_cmp(&a.1)).then(a.0.cmp(&b.0))
        });
        matches.dedup_by_key(|entry| projections[entry.0].0);
        let cast_vote = |(other, overlap_score): (usize, f64)| {
            is_used[other] = true;
            let (origin, projection) = projections[other];
            Vote { origin, projection, weight: projection.weight.max(f64::MIN_POSITIVE) * overlap_score }
        };
        let votes: Vec<Vote> = matches.into_iter().map(cast_vote).collect();
        sets.extend(count_votes(&votes, origins, observed, parameters));
    }
    sets.sort_by(|a, b| b.score.total_cmp(&a.score));
    let q_values = compute_q_values(sets.iter().map(|set| set.local_fdr));
    sets.iter_mut().zip(q_values).for_each(|(set, q_value)| set.fdr = q_value);
    sets
}

/// The consensus of `votes`, if it has the size of a complex.
///
/// A protein is a member if it has at least half of the weight of the origins that cover it. So the target's own data
/// adds the subunits that have no homolog, and outvotes a weaker source on the others. It also
/// removes a projected member of high degree that interacts with none of the rest.
fn count_votes(
    votes: &[Vote],
    origins: &[Origin],
    observed: &[&Graph],
    parameters: &Parameters,
) -> Option<RankedSet> {
    let mut ballots = Vec::new();
    for vote in votes {
        ballots.extend(
            vote.projection
                .members
                .iter()
                .zip(&vote.projection.subunits)
                .map(|(&x, subunit)| (x, vote.weight, subunit)),
        );
    }
    ballots.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    let mut nominees: Vec<u32> = ballots.iter().map(|ballot| ballot.0).collect();
    nominees.dedup();
    let (mut members, mut subunits, mut homologs) = (Vec::new(), Vec::new(), Vec::new());
    for ballots in ballots.chunk_by(|a, b| a.0 == b.0) {
        let (protein, _, (heaviest, _)) = ballots[0];
        let weight: f64 = ballots.iter().map(|ballot| ballot.1).sum();
        let covering = votes.iter().filter(|vote| origins[vote.origin].is_covered[protein as usize]);
        let total = covering.map(|vote| vote.weight).sum::<f64>().max(weight);
        let is_contradicted = ballots.iter().all(|(.., (_, homolog))| homolog.is_some())
            && compute_detection_probability(protein, observed, parameters) > 0.5
            && !is_adjacent(protein, &nominees, observed);
        if weight >= parameters.min_vote_fraction * total && !is_contradicted {
            let support =
                ballots.iter().map(|(_, weight, (subunit, _))| weight * subunit.support).sum::<f64>() / total;
            members.push(protein);
            subunits.push(Subunit { role: heaviest.role, support });
            homologs.extend(ballots.iter().filter_map(|(.., (_, homolog))| Some((protein, (*homolog)?))));
        }
    }
    let total: f64 = votes.iter().map(|vote| vote.weight).sum();
    let mean = |field: &dyn Fn(&Projection) -> f64| {
        votes.iter().map(|x| x.weight * field(x.projection)).sum::<f64>() / total
    };
    let is_transferred = |projection: &Projection| projection.subunits[0].1.is_some();
    let transferred_fraction = mean(&|projection| f64::from(is_transferred(projection)));
    let consistency = compute_consistency(&members, observed, parameters);
    let [intercept, by_confidence, by_coverage] = parameters.transfer_confidence;
    let confidence = mean(&|projection| {
        let confidence = projection.original.confidence;
        let log_odds = (confidence / (1.0 - confidence)).ln() as f32;
        match is_transferred(projection) {
            true => logistic(
                intercept
                    + by_confidence * log_odds
                    + by_coverage * (projection.coverage * consistency).ln() as f32,
            ),
            false => confidence,
        }
    });
    (members.len() >= MIN_MEMBERS).then(|| RankedSet {
        members,
        subunits,
        homologs,
        score: total * (1.0 - transferred_fraction * (1.0 - consistency)),
        fdr: 1.0,
        local_fdr: mean(&|projection| projection.original.local_fdr),
        confidence,
        observed_fraction: 1.0 - transferred_fraction,
    })
}

/// The number of `members` with an observed edge to another, over the number that their degrees predict, at most 1.
///
/// It is 1 for members that nobody studied, and low where the target's own data contradicts a transferred complex.
fn compute_consistency(members: &[u32], observed: &[&Graph], parameters: &Parameters) -> f64 {
    let expected: f64 =
        members.iter().map(|&protein| compute_detection_probability(protein, observed, parameters)).sum();
    let actual = members.iter().filter(|&&protein| is_adjacent(protein, members, observed)).count();
    ((actual as f64 + 1.0) / (expected + 1.0)).min(1.0).powi(2)
}

/// The probability that `observed` has an edge from `protein` to another member of its complex.
fn compute_detection_probability(protein: u32, observed: &[&Graph], parameters: &Parameters) -> f64 {
    let degree = observed.iter().map(|graph| graph.degree(protein)).sum::<usize>() as f64;
    degree / (degree + parameters.detection_degree)
}

fn is_adjacent(protein: u32, others: &[u32], observed: &[&Graph]) -> bool {
    observed.iter().any(|graph| others.iter().any(|&other| graph.has_edge((protein, other))))
}
