//! Queries of results that are put together by hand.

mod lists;
mod ranked;

use asmodel_core::{Clustering, Complex, Identities, Joint};
use asmodel_graph::{Network, Protein};
use asmodel_query::{Error, Finder};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

/// A network whose `proteins` form a chain.
fn chain(proteins: &[Protein]) -> Network {
    Network::new(proteins, (1..proteins.len() as u32).map(|node| (node - 1, node, 1.0)).collect(), None)
}

fn numbered(letter: char, numbers: std::ops::Range<u32>) -> Vec<Protein> {
    numbers.map(|number| Protein::named(format!("{letter}{number:04}"))).collect()
}

fn complex(networks: &[usize], members: std::ops::Range<u32>) -> Complex {
    Complex { networks: networks.into(), members: members.collect(), ..Complex::default() }
}

/// H0000 to H0999, of which the first 600 are in complexes of 3 to 22.
fn human() -> Clustering {
    let joint = Joint::builder().add("human", chain(&numbered('H', 0..1000))).unwrap().build().unwrap();
    let complexes = (0..60).map(|at| complex(&[0], 10 * at..(10 * at + 3 + at % 20).min(600))).collect();
    Clustering { complexes, ..Clustering::empty(joint) }
}

fn names(numbers: impl IntoIterator<Item = u32>) -> Vec<String> {
    numbers.into_iter().map(|number| format!("H{number:04}")).collect()
}

#[test]
fn a_whole_complex_has_the_exact_chance_and_every_name_is_accounted_for() {
    let result = human();
    let list = [names([0, 1, 2, 999]), vec!["nobody".into(), "h0001".into()]].concat();
    let answer = Finder::new(&result).query(&list, None).unwrap();
    let [hit] = &answer.complexes[..] else { panic!("{answer:?}") };
    let exact = 4.0 * 3.0 * 2.0 / (1000.0 * 999.0 * 998.0);
    assert!(
        (hit.ln_p.exp() / exact - 1.0).abs() < 1e-9 && (hit.ln_q.exp() / (60.0 * exact) - 1.0).abs() < 1e-9
    );
    assert_eq!((&answer.list.unknown, &answer.in_no_complex), (&vec!["nobody".to_owned()], &vec![999]));
}

#[test]
fn a_background_takes_the_place_of_the_run() {
    let result = human();
    let (finder, list) = (Finder::new(&result), names([10, 11]));
    let answer = finder
        .query(&list, Some(&[names([11, 12]), names(900..907), vec!["nobody".into()]].concat()))
        .unwrap();
    let hit = &answer.complexes[0];
    assert_eq!((hit.tested_size, hit.background_size, answer.tests), (3, 10, 1));
    assert!((hit.ln_p.exp() - 3.0 / 45.0).abs() < 1e-12);
    assert_eq!(answer.background.map(|found| (found.unknown, found.added)), Some((1, vec![10])));
    assert_eq!(finder.query(&list, Some(&["nobody".into()])), Err(Error::Background("human".into())));
}

#[test]
fn random_lists_have_no_more_hits_than_their_q_values_allow() {
    let (result, mut random) = (human(), Xoshiro256PlusPlus::seed_from_u64(1));
    let (finder, all) = (Finder::new(&result), names(0..1000));
    let mut least = |size| {
        let list: Vec<_> = all.sample(&mut random, size).collect();
        finder.query(&list, None).unwrap().complexes.first().map_or(1.0, |hit| hit.ln_q.exp())
    };
    let q_values: Vec<f64> = (0..600).map(|trial| least([5, 30, 200][trial % 3])).collect();
    for level in [0.01, 0.05, 0.25] {
        assert!(q_values.iter().filter(|&&q| q <= level).count() as f64 <= level * 600.0, "at {level}");
    }
}

#[test]
fn a_name_of_two_species_goes_to_the_one_that_knows_the_list() {
    let with_rad51 = |letter| chain(&[numbered(letter, 0..9), vec![Protein::named("RAD51")]].concat());
    let joint =
        Joint::builder().add("human", with_rad51('H')).unwrap().add("yeast", with_rad51('A')).unwrap();
    let result = Clustering::empty(joint.build().unwrap());
    let finder = Finder::new(&result);
    assert_eq!(finder.resolve(&["RAD51", "H0001"]).proteins, [1, 9]);
    assert_eq!(finder.resolve(&["rad51"]).proteins, [9, 19]);
    assert_eq!(finder.within("yeast").unwrap().resolve(&["RAD51", "H0001"]).proteins, [19]);
}

#[test]
fn screens_of_one_species_count_each_protein_once() {
    let joint = Joint::builder().add("one", chain(&numbered('H', 0..10))).unwrap();
    let joint = joint.add("two", chain(&numbered('H', 5..20))).unwrap().same_species(["one", "two"]).unwrap();
    let identities = Identities::new((0..10).chain(5..10).chain(15..25).collect()).unwrap();
    let complexes = vec![Complex { members: vec![8, 9, 15], ..complex(&[0, 1], 0..0) }];
    let result = Clustering { identities, complexes, ..Clustering::empty(joint.build().unwrap()) };
    let answer = Finder::new(&result).query(&names([9, 10]), None).unwrap();
    let hit = &answer.complexes[0];
    assert_eq!((&hit.hits, hit.list_size, hit.background_size), (&vec![9, 15], 2, 20));
}
