//! The rank test. `tests/end_to_end/test_query.py` compares it with SciPy on a real run.

use asmodel_core::{Clustering, Joint};
use asmodel_graph::{Network, Protein};
use asmodel_query::{Error, Finder, Ranking};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use crate::{chain, complex, human, names, numbered};

fn rank(finder: &Finder, scores: impl IntoIterator<Item = f64>) -> Ranking {
    let rows: Vec<_> = names(0..10_000).into_iter().zip(scores).collect();
    finder.rank_complexes(&finder.resolve_scores(&rows).unwrap(), None).unwrap()
}

fn sample_normal(random: &mut impl Rng) -> f64 {
    (0..12).map(|_| random.random::<f64>()).sum::<f64>() - 6.0
}

#[test]
fn planted_shifts_have_their_sign_and_only_the_order_of_scores_matters() {
    let (result, mut random) = (human(), Xoshiro256PlusPlus::seed_from_u64(1));
    let shift = |protein| match protein {
        50..58 => 2.5,
        260..269 => -2.5,
        _ => 0.0,
    };
    let scores: Vec<f64> = (0..1000).map(|protein| shift(protein) + sample_normal(&mut random)).collect();
    let finder = Finder::new(&result);
    let ranking = rank(&finder, scores.iter().copied());
    let summarise = |ranking: &Ranking| {
        let significant = ranking.complexes.iter().filter(|shift| shift.ln_q < 0.01f64.ln());
        let mut calls: Vec<_> = significant.map(|shift| (shift.complex, shift.effect > 0.0)).collect();
        calls.sort_unstable();
        calls
    };
    assert_eq!(summarise(&ranking), [(5, true), (26, false)]);
    let transformed = rank(&finder, scores.iter().map(|score| -score.exp()));
    assert_eq!(summarise(&transformed), [(5, false), (26, true)]);
    assert!((transformed.complexes[0].ln_p - ranking.complexes[0].ln_p).abs() < 1e-6);
}

#[test]
fn null_scores_give_no_more_calls_than_their_q_values_allow() {
    let joint = Joint::builder().add("human", chain(&numbered('H', 0..3000))).unwrap().build().unwrap();
    let complexes = (0..250).map(|index| complex(&[0], 12 * index..12 * index + 3 + index % 10)).collect();
    let result = Clustering { complexes, ..Clustering::empty(joint) };
    let (finder, mut random) = (Finder::new(&result), Xoshiro256PlusPlus::seed_from_u64(2));
    // Independent scores, scores that are correlated within complexes, and scores of which 98% are tied.
    for (correlation, tie_limit) in [(0.0f64, f64::MIN), (0.2, f64::MIN), (0.0, 2.0)] {
        let has_call = |_: &u32| {
            let shared: Vec<f64> =
                (0..250).map(|_| correlation.sqrt() * sample_normal(&mut random)).collect();
            let score = |protein: usize| {
                shared[protein / 12] + (1.0 - correlation).sqrt() * sample_normal(&mut random)
            };
            let scores: Vec<f64> = (0..3000).map(score).map(|score| score.max(tie_limit)).collect();
            rank(&finder, scores).complexes[0].ln_q <= 0.1f64.ln()
        };
        // Of 40 trials at 0.1, more than 8 have a call with a probability of 0.015.
        assert!((0..40).filter(has_call).count() <= 8, "correlation {correlation}");
    }
}

#[test]
fn repeated_rows_give_their_median_and_a_synonym_yields_to_the_official_name() {
    let mut proteins = numbered('H', 0..4);
    proteins[0] = Protein { synonyms: vec!["OLD".into()], ..proteins[0].clone() };
    let network: Network = chain(&proteins);
    let result = Clustering::empty(Joint::builder().add("human", network).unwrap().build().unwrap());
    let rows =
        [("H0000", 1.0), ("OLD", 9.0), ("H0001", 1.0), ("H0001", 8.0), ("H0001", 2.0), ("H0002", f64::NAN)];
    let finder = Finder::new(&result);
    let scores = finder.resolve_scores(&rows.map(|(name, score)| (name.into(), score))).unwrap();
    assert_eq!((&scores.values[..], scores.repeated_count), (&[1.0, 2.0][..], 1));
    assert_eq!(finder.rank_complexes(&scores, None), Err(Error::TooFewScores(2)));
}

#[test]
fn nested_complexes_form_one_group() {
    let complexes = [0..6, 0..12, 6..12, 20..26].map(|members| complex(&[0], members)).into();
    let result = Clustering { complexes, ..human() };
    let answer = Finder::new(&result).query(&names((0..11).chain(20..23)), None).unwrap();
    let groups: Vec<_> = answer.complexes.iter().map(|hit| (hit.complex, hit.group)).collect();
    assert_eq!(groups, [(1, 1), (0, 1), (2, 1), (3, 3)]);
}
