//! Precision and recall of each prefix of a species' list against its reference, and the cut with the best F.

use std::collections::HashSet;

use asmodel_core::{Clustering, Maps};
use serde::Serialize;

#[derive(Serialize)]
pub struct ReferenceCurve {
    /// The index of the map.
    network: usize,
    precision: Vec<f32>,
    recall: Vec<f32>,
    /// That of the whole list.
    f: f32,
    best: BestCut,
}

#[derive(Serialize)]
struct BestCut {
    cut: f64,
    count: usize,
    f: f32,
    is_whole_list: bool,
}

/// The precision and recall of each prefix of `matches`, which are as in `Score::matches_by_cluster`.
fn compute_prefix_scores<'a>(
    matches: impl Iterator<Item = &'a Option<Vec<usize>>>,
    reference_count: usize,
) -> Vec<(f32, f32)> {
    let (mut cluster_count, mut match_count, mut recovered) = (0usize, 0usize, HashSet::<usize>::new());
    let score_prefix = |matches: &Option<Vec<usize>>| {
        if let Some(matches) = matches {
            cluster_count += 1;
            match_count += usize::from(!matches.is_empty());
            recovered.extend(matches);
        }
        (
            match_count as f32 / cluster_count.max(1) as f32,
            recovered.len() as f32 / reference_count.max(1) as f32,
        )
    };
    matches.map(score_prefix).collect()
}

fn compute_f((precision, recall): (f32, f32)) -> f32 {
    if recall > 0.0 { 2.0 * precision * recall / (precision + recall) } else { 0.0 }
}

/// The number with the fewest decimals, at least two, that is at most `kept` and above `dropped`.
fn round_cut(kept: f64, dropped: f64) -> f64 {
    let mut rounded = (2..12).map(|decimals| (kept * 10f64.powi(decimals)).floor() / 10f64.powi(decimals));
    rounded.find(|&cut| cut > dropped && cut <= kept).unwrap_or(kept)
}

/// A curve for each species of which any complex matches the reference.
pub fn compute_curves(result: &Clustering, maps: &Maps) -> Vec<ReferenceCurve> {
    let curves = result.scores.iter().filter_map(|(first_network, score)| {
        let network = maps.maps.iter().position(|map| map.networks.contains(first_network))?;
        let complexes = result
            .complexes
            .iter()
            .filter(|complex| maps.maps[network].networks.contains(&complex.networks[0]));
        let by_rank = compute_prefix_scores(score.matches_by_cluster.iter(), score.reference);
        let mut scored: Vec<_> =
            complexes.map(|complex| complex.score).zip(&score.matches_by_cluster).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let by_score = compute_prefix_scores(scored.iter().map(|&(_, matches)| matches), score.reference);
        let get_next_score = |index: usize| scored.get(index + 1).map_or(f64::NEG_INFINITY, |next| next.0);
        let (last, f) = (by_score.iter().enumerate())
            .filter(|&(index, _)| scored[index].0 > get_next_score(index))
            .map(|(index, &scores)| (index, compute_f(scores)))
            .max_by(|a, b| a.1.total_cmp(&b.1))?;
        let cut = round_cut(scored[last].0, get_next_score(last));
        let best = BestCut { cut, count: last + 1, f, is_whole_list: last + 1 == scored.len() };
        let round = |value: f32| (value * 1000.0).round() / 1000.0;
        let (precision, recall) =
            by_rank.iter().map(|&(precision, recall)| (round(precision), round(recall))).unzip();
        (f > 0.0).then_some(ReferenceCurve { network, precision, recall, f: score.f as f32, best })
    });
    curves.collect()
}
