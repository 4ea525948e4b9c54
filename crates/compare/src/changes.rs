//! From two networks and their complexes to a verdict on each complex.

use std::collections::HashSet;

use rayon::prelude::*;

use crate::candidates::{Candidate, pair};
use crate::evidence::{Direction, Evidence};
use crate::loss::{Loss, test_loss};
use crate::null_model::NullModel;
use crate::side::Side;
use crate::verdict::{Change, Depth, Reason, Status};

/// A complex can be shared only if its total loss would have had at most this p-value.
const MAX_DETECTABLE_P: f64 = 0.01;
/// A complex cannot be shared if one side has this many times the other's interactions.
const DEPLETION_RATIO: usize = 3;
/// A complex with a smaller p-value is left out of the null model's fit.
const MAX_OUTLIER_P: f64 = 0.01;
/// The set of outliers converges in a few iterations.
const MAX_FIT_ITERATIONS: usize = 20;

/// Tests the complexes in `lists`, and returns them by significance, with each side's depth.
///
/// Each list must have been found from its own side alone, with members ascending: the test is valid because the
/// choice of a complex is independent of the side that it is tested on.
pub fn find_changes(sides: [Side; 2], lists: [&[Vec<u32>]; 2], max_q: f64) -> (Vec<Change>, [Depth; 2]) {
    let candidates = pair(lists);
    let test = |source: usize| {
        test_direction(&Direction::new(sides[source], sides[1 - source]), &candidates, source)
    };
    let ((forward, forward_depth), (backward, backward_depth)) = rayon::join(|| test(0), || test(1));

    let mut losses: Vec<[Option<Loss>; 2]> = forward.into_iter().zip(backward).map(Into::into).collect();
    for losses in &mut losses {
        let ln_test_count = (losses.iter().flatten().count() as f64).ln();
        for loss in losses.iter_mut().flatten() {
            (loss.ln_p, loss.ln_min_p) =
                ((loss.ln_p + ln_test_count).min(0.0), loss.ln_min_p + ln_test_count);
        }
    }
    let collect_minima = |get_value: fn(&Loss) -> f64| -> Vec<f64> {
        losses.iter().map(|losses| losses.iter().flatten().map(get_value).fold(0.0, f64::min)).collect()
    };
    let ln_p_values = collect_minima(|loss| loss.ln_p);
    let ln_q_values = compute_ln_q_values(&ln_p_values, collect_minima(|loss| loss.ln_min_p));
    let significant = ln_p_values.iter().zip(&ln_q_values).filter(|&(_, &ln_q)| ln_q <= max_q.ln());
    let ln_threshold = significant.map(|(&ln_p, _)| ln_p).fold(f64::NEG_INFINITY, f64::max);

    let make_change =
        |(index, (Candidate { members, .. }, losses)): (usize, (Candidate, [Option<Loss>; 2]))| {
            let observed = sides.map(|side| side.list_internal_edges(&members).len());
            let significant =
                losses.each_ref().map(|loss| loss.as_ref().filter(|loss| loss.ln_p <= ln_threshold));
            let [lost, gained] =
                significant.map(|loss| loss.map(|loss| loss.subunits.clone()).unwrap_or_default());
            let (status, reason) = match significant {
                [Some(loss), None] if loss.is_total => (Status::Specific(0), None),
                [None, Some(loss)] if loss.is_total => (Status::Specific(1), None),
                [None, None] => match find_reason(&losses, observed) {
                    None => (Status::Shared, None),
                    reason => (Status::Undecided, reason),
                },
                _ => (Status::Rewired, None),
            };
            let unmeasured = [0, 1].map(|side| {
                let is_unmeasured =
                    |&member: &u32| !sides[side].is_detected(member) && !was_looked_for(sides, side, member);
                members.iter().copied().filter(is_unmeasured).collect()
            });
            let expected = [1, 0].map(|source| losses[source].as_ref().map(|loss| loss.expected));
            let (ln_p, ln_q) = (ln_p_values[index], ln_q_values[index]);
            Change { members, status, reason, gained, lost, unmeasured, observed, expected, ln_p, ln_q }
        };
    let mut changes: Vec<_> = candidates.into_iter().zip(losses).enumerate().map(make_change).collect();
    changes.sort_by(|a, b| a.ln_q.total_cmp(&b.ln_q).then(a.ln_p.total_cmp(&b.ln_p)));
    (changes, [forward_depth, backward_depth])
}

/// Whether `side` measured `protein` and, if it has baits, tried it or one of its partners on the other side.
fn was_looked_for(sides: [Side; 2], side: usize, protein: u32) -> bool {
    let (side, partners) = (sides[side], sides[1 - side].get_partners(protein));
    side.is_measured(protein)
        && (side.baits.is_none() || partners.iter().chain([&protein]).any(|&bait| side.is_bait(bait)))
}

/// Benjamini and Hochberg's q-values for discrete tests: at a threshold, only the complexes whose smallest attainable
/// p-value reaches it count as tests (Tarone 1990, Biometrics 46:515). In a real list most complexes are too small.
fn compute_ln_q_values(ln_p_values: &[f64], mut ln_min_p_values: Vec<f64>) -> Vec<f64> {
    ln_min_p_values.sort_unstable_by(f64::total_cmp);
    let mut order: Vec<usize> = (0..ln_p_values.len()).collect();
    order.sort_by(|&a, &b| ln_p_values[a].total_cmp(&ln_p_values[b]));
    let (mut ln_q_values, mut ln_q) = (vec![0.0; order.len()], 0.0f64);
    for (rank, &index) in order.iter().enumerate().rev() {
        let test_count = ln_min_p_values.partition_point(|&ln_min_p| ln_min_p <= ln_p_values[index]);
        ln_q = ln_q.min(ln_p_values[index] + (test_count as f64 / (rank + 1) as f64).ln());
        ln_q_values[index] = ln_q;
    }
    ln_q_values
}

/// Why a complex without a significant change is not shared, or `None` if it is.
fn find_reason(losses: &[Option<Loss>; 2], [first, second]: [usize; 2]) -> Option<Reason> {
    let tests = || losses.iter().flatten();
    let is_depleted =
        tests().any(|loss| loss.is_depleted) || DEPLETION_RATIO * first.min(second) <= first.max(second);
    if !is_depleted && tests().any(|loss| loss.ln_min_p <= MAX_DETECTABLE_P.ln()) {
        return None;
    }
    Some(match tests().find(|loss| loss.unmeasured_count + loss.untried_count >= loss.tested_count.max(1)) {
        Some(loss) if loss.untried_count > loss.unmeasured_count => Reason::BaitsNotTried,
        Some(_) => Reason::NotMeasured,
        None if is_depleted => Reason::NotSignificant,
        None => Reason::LowPower,
    })
}

/// Tests each candidate that side `source` lists.
///
/// Changed complexes would inflate the null model's variance, so fitting alternates with removing outliers. It starts
/// from independent interactions: from the full fit, several large changes would mask each other.
fn test_direction(
    direction: &Direction,
    candidates: &[Candidate],
    source: usize,
) -> (Vec<Option<Loss>>, Depth) {
    let is_listed = |candidate: &Candidate| !candidate.listed[source].is_empty();
    let evidence: Vec<Evidence> = (candidates.par_iter().filter(|candidate| is_listed(candidate)))
        .map(|candidate| direction.collect_evidence(&candidate.members, candidate.listed[source]))
        .collect();
    let test_all = |model: &NullModel| -> Vec<Loss> {
        evidence.par_iter().map(|complex| test_loss(complex, model)).collect()
    };
    let prior = NullModel::from_counts(direction.count_recaptured());
    let (mut model, mut losses) = (prior.clone(), test_all(&prior));
    let (mut earlier_outliers, mut unchanged) = (HashSet::new(), Vec::new());
    for _ in 0..MAX_FIT_ITERATIONS {
        let is_outlier: Vec<bool> =
            losses.iter().map(|loss| loss.ln_outlier_p <= MAX_OUTLIER_P.ln()).collect();
        if !earlier_outliers.insert(is_outlier.clone()) {
            break;
        }
        unchanged = remove_outliers(&evidence, &is_outlier);
        model = prior.fit(&unchanged);
        losses = test_all(&model);
    }

    let interactions = || unchanged.iter().flat_map(|complex| &complex.interactions);
    let recaptured = interactions().filter(|interaction| interaction.is_recaptured).count() as f64
        / interactions().count().max(1) as f64;
    let mut losses = losses.into_iter();
    let losses = candidates.iter().map(|candidate| is_listed(candidate).then(|| losses.next()).flatten());
    (losses.collect(), Depth { recaptured, correlation: model.correlation })
}

/// `evidence` without the interactions of any outlier, which its parts and its parent have too.
fn remove_outliers(evidence: &[Evidence], is_outlier: &[bool]) -> Vec<Evidence> {
    let outliers = evidence.iter().zip(is_outlier).filter(|pair| *pair.1).map(|pair| pair.0);
    let pairs: HashSet<[u32; 2]> = outliers
        .flat_map(|outlier| outlier.interactions.iter().map(|interaction| outlier.get_proteins(interaction)))
        .collect();
    let filter = |complex: &Evidence| {
        let mut filtered = complex.clone();
        filtered.interactions.retain(|interaction| !pairs.contains(&complex.get_proteins(interaction)));
        filtered
    };
    evidence.iter().map(filter).collect()
}
