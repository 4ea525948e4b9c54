//! Weights from publications and purifications.

use asmodel_formats::network::Options;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::biogrid::{Evidence, HUMAN, row, table};
use crate::harness::*;
use crate::other_networks::mitab;

fn weight(network: &str, pair: &str) -> f64 {
    network
        .split(' ')
        .find_map(|edge| edge.strip_prefix(pair)?.strip_prefix(':')?.parse().ok())
        .unwrap_or(0.0)
}

#[test]
fn a_pair_counts_each_publication_once() {
    let cite = |a, b, paper, assay| Evidence { paper, assay, ..row(a, b, HUMAN) };
    let text = table(&[
        cite('a', 'b', 1, "PCA"),
        cite('b', 'a', 1, "FRET"),
        cite('b', 'a', 2, "PCA"),
        cite('c', 'd', 2, "PCA"),
    ]);
    assert_eq!(read(&text), "GENEa-GENEb:2 GENEc-GENEd:1");
    let unweighted = Options { unweighted: true, ..Options::default() };
    assert_eq!(read_with(&text, unweighted).unwrap().0, "GENEa-GENEb GENEc-GENEd");
}

#[test]
fn a_bait_with_hundreds_of_preys_counts_for_less_than_one_with_five() {
    let preys = |bait: &'static str, count| {
        (0..count).map(move |prey| mitab(bait, &format!("x:P{prey}"), &[(9, "pubmed:1")]))
    };
    let network = read(String::from_iter(preys("x:FEW", 5).chain(preys("x:MANY", 300))));
    assert!((weight(&network, "FEW-P0") - (50.0f64 / 54.0).sqrt()).abs() < 1e-3);
    assert!((weight(&network, "MANY-P0") - (50.0f64 / 349.0).sqrt()).abs() < 1e-3);
}

#[test]
fn tab_and_mitab_of_the_same_evidence_give_the_same_weights_in_any_order() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut draw = || Evidence {
        paper: random.random_range(1..6),
        ..row(random.random_range('a'..'m'), random.random_range('a'..'m'), HUMAN)
    };
    let rows: Vec<_> = (0..150).map(|_| draw()).collect();
    let as_mitab = |row: &Evidence| {
        let [a, b] =
            row.genes.map(|gene| format!("biogrid:{}|entrez gene/locuslink:GENE{gene}", u32::from(gene)));
        mitab(&b, &a, &[(9, &format!("imex:IM-{0}|pubmed:{0}", row.paper))])
    };
    assert_eq!(read(table(&rows)), read(String::from_iter(rows.iter().rev().map(as_mitab))));
}

pub const SAINT: &str = "Bait\tPrey\tPreyGene\tSpec\tAvgP\tSaintScore\tBFDR\n\
    Kin1_HeLa\tP11111\tADA1\t4|5\t1\t1\t0\n\
    Kin1_HeLa\tP22222\tKIN1\t9|9\t0.2\t0.2\t0.3\n\
    BirA_KIN1\tP11111\tADA1\t4|3\t0.9\t0.9\t0.01\n\
    ADA1\tP33333\tSCA2\t2|3\t0.75\t0.75\t0.05\n\
    ADA1\tP44444\tHSP9\t2|0\t0.5\t0.5\t0.06\n";

#[test]
fn saint_is_filtered_by_bfdr_and_a_baits_conditions_add_up() {
    for (form, bytes) in as_users_save_it(SAINT) {
        assert_eq!(read(bytes), "ADA1-KIN1:2 ADA1-SCA2:1", "{form}");
    }
    let with = |options| read_with(SAINT, Options { unweighted: true, ..options }).unwrap().0;
    assert_eq!(
        with(Options { max_bfdr: asmodel_options::Fraction::new(0.1).ok(), ..Options::default() }),
        "ADA1-HSP9 ADA1-KIN1 ADA1-SCA2"
    );
    assert_eq!(
        with(Options { min_score: asmodel_options::NonNegative::new(0.8).ok(), ..Options::default() }),
        "ADA1-KIN1"
    );
    assert_refused(SAINT.replace("0.06", "6"), &["line 6", "above 1"]);
}

/// Purifications of 150 baits with preys drawn at random. A `stickiness` above 1 makes the first preys common.
fn random_purifications(seed: u64, stickiness: i32, repeats: usize) -> String {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut text = "purification\tbait\tprey\n".to_owned();
    for bait in 0..150 {
        let size = 3 + (120.0 * random.random::<f64>().powi(4)) as usize;
        let preys: Vec<_> =
            (0..size).map(|_| (800.0 * random.random::<f64>().powi(stickiness)) as usize).collect();
        for repeat in 0..if bait < 10 { repeats } else { 1 } {
            text.extend(preys.iter().map(|prey| format!("{bait}.{repeat}\tB{bait}\tP{prey}\n")));
        }
    }
    text
}

fn prey_pairs(text: &str, options: Options) -> Vec<String> {
    let network = read_with(text, Options { unweighted: true, ..options }).unwrap().0;
    network.split(' ').filter(|edge| !edge.starts_with('B')).map(String::from).collect()
}

#[test]
fn random_purifications_pair_no_preys() {
    for (seed, (stickiness, repeats)) in (0..).zip([(1, 1), (3, 1), (8, 1), (1, 12), (4, 12)]) {
        let pairs = prey_pairs(&random_purifications(seed, stickiness, repeats), Options::default());
        assert!(pairs.is_empty(), "stickiness {stickiness}, {repeats} repeats: {pairs:?}");
    }
}

#[test]
fn preys_that_come_down_with_the_same_baits_are_paired() {
    let planted =
        (20..27).flat_map(|bait| ["X", "Y", "Z"].map(|prey| format!("{bait}.0\tB{bait}\t{prey}\n")));
    let text = random_purifications(7, 2, 1) + &String::from_iter(planted);
    assert_eq!(prey_pairs(&text, Options::default()), ["X-Y", "X-Z", "Y-Z"]);
    assert!(prey_pairs(&text, Options { no_expanded: true, ..Options::default() }).is_empty());
    let (header, rows) = text.split_once('\n').unwrap();
    assert_eq!(read(&text), read(format!("{header}\n{}", Vec::from_iter(rows.lines().rev()).join("\n"))));
}
