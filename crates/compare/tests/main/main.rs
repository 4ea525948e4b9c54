//! Comparisons of generated networks in which the truth is known.

use asmodel_compare::{Change, Reason, Side, Status, find_changes};
use asmodel_graph::symmetric;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

const PROTEINS: u32 = 1500;
type Edges = Vec<(u32, u32)>;

/// A hundred complexes of 3 to 12. Each starts at a multiple of 12.
fn complexes() -> Vec<Vec<u32>> {
    (0..100).map(|at| (12 * at..12 * at + 3 + at % 10).collect()).collect()
}

fn noise(seed: u64) -> Edges {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..4 * PROTEINS).map(|_| (random.random_range(0..PROTEINS), random.random_range(0..PROTEINS))).collect()
}

fn network() -> Edges {
    let inside = |members: Vec<u32>| {
        members.clone().into_iter().flat_map(move |u| (members[0]..u).map(move |v| (u, v)))
    };
    complexes().into_iter().flat_map(inside).chain(noise(0)).collect()
}

fn sampled(edges: &Edges, share: f64, seed: u64) -> Edges {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    edges.iter().copied().filter(|_| random.random_bool(share)).collect()
}

/// The interactions of a share of the baits. Each interaction has one end as its bait.
fn with_baits(edges: &Edges, share: f64, seed: u64) -> Edges {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let is_tried: Vec<bool> = (0..PROTEINS).map(|_| random.random_bool(share)).collect();
    edges.iter().copied().filter(|&(bait, _)| is_tried[bait as usize]).collect()
}

fn without(edges: &Edges, is_gone: impl Fn(u32, u32) -> bool) -> Edges {
    edges.iter().copied().filter(|&(u, v)| !is_gone(u, v) && !is_gone(v, u)).collect()
}

fn compared(first: &Edges, second: &Edges) -> Vec<Change> {
    compare_with_coverage([first, second], [None, None], None)
}

fn compare_with_coverage(
    edges: [&Edges; 2],
    baits: [Option<&[u32]>; 2],
    measured: Option<&[u32]>,
) -> Vec<Change> {
    let [first, second] =
        edges.map(|edges| symmetric(PROTEINS as usize, edges.iter().map(|&(u, v)| (u, v, 1.0))));
    let sides = [
        Side { baits: baits[0], ..Side::from(&first) },
        Side { interactions: &second, baits: baits[1], measured },
    ];
    find_changes(sides, [&complexes(), &complexes()], 0.05).0
}

fn find_change(changes: &[Change], first_member: u32) -> &Change {
    changes.iter().find(|change| change.members[0] == first_member).unwrap()
}

fn changed(mut changes: Vec<Change>) -> Vec<Change> {
    changes.retain(|change| matches!(change.status, Status::Rewired | Status::Specific(_)));
    changes.sort_by_key(|change| change.members[0]);
    changes
}

#[test]
fn samples_of_one_network_do_not_differ_at_any_depth() {
    let all = network();
    for draw in [sampled, with_baits] {
        let depths = [(0.85, 0.85), (1.0, 0.3), (0.4, 0.9), (0.5, 0.5)].into_iter().cycle().zip(0..20);
        let calls = depths.map(|((a, b), seed)| {
            changed(compared(&draw(&all, a, 2 * seed + 1), &draw(&all, b, 2 * seed + 2))).len()
        });
        let calls: Vec<usize> = calls.collect();
        // Each of the twenty may call something with a chance of 0.05.
        assert!(calls.iter().sum::<usize>() <= 2, "{calls:?}");
    }
}

#[test]
fn pure_noise_has_no_change() {
    assert_eq!(changed(compared(&noise(1), &noise(2))), []);
    let against_noise = compared(&network(), &noise(2));
    assert!(changed(against_noise.clone()).is_empty());
    assert!(against_noise.iter().filter(|change| change.status == Status::Undecided).count() > 60);
}

#[test]
fn planted_losses_are_found_and_reversing_the_sides_makes_them_gains() {
    let (whole, part, all) = (84..94, 108..120, network());
    let damaged = without(&all, |u, v| {
        whole.contains(&u) && whole.contains(&v) || (108..110).contains(&u) && part.contains(&v)
    });
    for (first, second) in [(1.0, 1.0), (0.85, 0.85), (1.0, 0.7), (0.6, 1.0)] {
        let (first, second) = (sampled(&all, first, 1), sampled(&damaged, second, 2));
        let [gone, rewired] = &changed(compared(&first, &second))[..] else {
            panic!("{:?}", changed(compared(&first, &second)))
        };
        assert_eq!((gone.members[0], gone.status), (84, Status::Specific(0)));
        assert_eq!(
            (rewired.status, &rewired.lost[..], &rewired.gained[..]),
            (Status::Rewired, &[108, 109][..], &[][..])
        );
        let reversed = changed(compared(&second, &first));
        assert_eq!(
            (reversed[0].status, &reversed[1].gained, reversed[1].ln_q),
            (Status::Specific(1), &rewired.lost, rewired.ln_q)
        );
    }
}

#[test]
fn what_was_not_measured_is_not_lost() {
    let all = network();
    let changes = compared(&all, &without(&all, |u, _| (84..94).contains(&u) || (108..110).contains(&u)));
    let of = |first| changes.iter().find(|change| change.members[0] == first).unwrap();
    assert_eq!((of(84).status, of(84).unmeasured[1].len()), (Status::Undecided, 10));
    assert_eq!((of(108).status, &of(108).unmeasured[1][..]), (Status::Shared, &[108, 109][..]));
    assert!(changes.iter().all(|change| change.lost.is_empty() && change.ln_q == 0.0));
}

#[test]
fn a_complex_is_not_excused_or_shared_because_some_members_vanish_with_it() {
    // Members from 88 on have no partner outside their complex.
    let (whole, lonely) = (84..94, 88..94);
    let all = without(&network(), |u, v| lonely.contains(&u) && !whole.contains(&v));
    let status = |kept: &[(u32, u32)]| {
        let mut damaged = without(&all, |u, v| whole.contains(&u) && whole.contains(&v));
        damaged.extend(kept);
        compared(&all, &damaged).into_iter().find(|change| change.members[0] == 84).unwrap().status
    };
    assert_eq!(status(&[]), Status::Specific(0));
    assert_eq!(status(&[(88, 89), (90, 91)]), Status::Specific(0));

    let pair_only = without(&all, |u, _| (84..92).contains(&u));
    let remnant = compared(&all, &pair_only).into_iter().find(|change| change.members[0] == 84).unwrap();
    assert_eq!((remnant.observed[1], remnant.status), (1, Status::Undecided));
}

#[test]
fn a_knock_out_is_a_loss_only_if_its_proteins_were_measured() {
    let (all, proteome) = (network(), Vec::from_iter(0..PROTEINS));
    let knock_out = without(&all, |u, _| (84..94).contains(&u) || u == 108);
    assert_eq!(find_change(&compared(&all, &knock_out), 84).reason, Some(Reason::NotMeasured));
    let edges = [&sampled(&all, 0.95, 1), &sampled(&knock_out, 0.95, 2)];
    let changes = compare_with_coverage(edges, [None, None], Some(&proteome));
    assert_eq!(find_change(&changes, 84).status, Status::Specific(0));
    assert_eq!(find_change(&changes, 84).unmeasured, [vec![], vec![]]);
    assert_eq!(find_change(&changes, 108).lost, [108]);
    assert_eq!(changed(changes).len(), 2);
}

#[test]
fn a_complex_is_lost_only_if_its_baits_were_tried() {
    let (all, baits) = (network(), Vec::from_iter(0..PROTEINS));
    let emptied = without(&all, |u, v| (84..94).contains(&u) && (84..94).contains(&v));
    let compare = |tried: &[u32]| compare_with_coverage([&all, &emptied], [Some(&baits), Some(tried)], None);
    assert_eq!(find_change(&compare(&baits), 84).status, Status::Specific(0));
    let changes = compare(&Vec::from_iter((0..84).chain(94..PROTEINS)));
    let change = find_change(&changes, 84);
    assert_eq!((change.reason, change.expected[1]), (Some(Reason::BaitsNotTried), Some(0.0)));
}

#[test]
fn several_partial_losses_do_not_mask_each_other() {
    // Ten complexes of twelve are split in two, and ten of eleven lose a third of their interactions.
    let is_removed = |u: u32, v: u32| match (u / 12 == v / 12 && u < 1200).then_some(u / 12 % 10) {
        Some(9) => u % 2 != v % 2,
        Some(8) => (u + v).is_multiple_of(3),
        _ => false,
    };
    let changes = changed(compared(&network(), &without(&network(), is_removed)));
    assert_eq!(Vec::from_iter(changes.iter().map(|change| change.members.len())), [12; 10]);
}

#[test]
fn a_shared_complex_keeps_over_a_third_of_its_interactions_and_any_other_has_a_reason() {
    let changes = compared(&sampled(&network(), 0.8, 2), &sampled(&network(), 0.6, 1));
    for Change { status, reason, observed, .. } in &changes {
        assert_eq!(reason.is_some(), *status == Status::Undecided);
        assert!(*status != Status::Shared || 3 * observed[1] > observed[0]);
    }
    assert!(changes.iter().any(|change| change.status == Status::Shared));
    assert!(changes.iter().any(|change| change.reason == Some(Reason::LowPower)));
}
