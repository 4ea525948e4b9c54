//! Several networks of one species.

use asmodel_complexes::{Options, SearchResult, find_representatives};
use asmodel_graph::Joint;

use crate::{build_clique, run_search};

type Named = Vec<(String, String, f64)>;

/// Thirty cliques of eight, less the proteins and the pairs for which `lacks` holds.
fn build_screen(lacks: impl Fn(u32, u32) -> bool) -> Named {
    let all =
        (0..30).flat_map(|index| build_clique(8 * index..8 * index + 8)).filter(|&(u, v, _)| !lacks(u, v));
    all.map(|(u, v, weight)| (format!("P{u:03}"), format!("P{v:03}"), weight)).collect()
}

fn build_species(screens: &[&Named]) -> Joint {
    let mut builder = Joint::builder();
    for (index, &screen) in screens.iter().enumerate() {
        builder = builder.network(&index.to_string(), screen.clone()).unwrap();
        builder = builder.same_species(["0", &index.to_string()]).unwrap();
    }
    builder.build().unwrap()
}

fn list_names(joint: &Joint, result: &SearchResult) -> Vec<Vec<String>> {
    let named = |nodes: &[u32]| {
        let mut names: Vec<String> = nodes.iter().map(|&node| joint.name(node as usize).into()).collect();
        names.sort();
        names
    };
    result.complexes.iter().map(|complex| named(&complex.members)).collect()
}

#[test]
fn screens_that_each_lack_a_subunit_give_whole_complexes_once() {
    let [one, other] = [0, 7].map(|index| build_screen(|u, v| u % 8 == index || v % 8 == index));
    let joint = build_species(&[&one, &other]);
    let result = run_search(&joint, &Options::default());
    assert_eq!((result.complexes.len(), result.merges.len(), result.conserved.len()), (30, 1, 0));
    assert!(
        result.complexes.iter().all(|complex| complex.members.len() == 8 && complex.observed == 27),
        "{:?}",
        result.complexes[0]
    );
    for (views, network) in result.views.iter().zip(joint.networks()) {
        let proteins: Vec<usize> =
            views.iter().flat_map(|view| &view.members).map(|&node| node as usize).collect();
        assert!(proteins.len() == 210 && proteins.iter().all(|node| network.nodes.contains(node)));
    }
    let swapped = build_species(&[&other, &one]);
    assert_eq!(list_names(&joint, &result), list_names(&swapped, &run_search(&swapped, &Options::default())));
}

#[test]
fn a_screen_that_others_seldom_confirm_counts_for_less() {
    let (clean, mut noisy) = (build_screen(|_, _| false), build_screen(|_, _| false));
    noisy.extend(
        (0..2400).map(|n| (format!("P{:03}", n % 240), format!("P{:03}", (n * n / 7 + n / 240) % 240), 1.0)),
    );
    let result = run_search(&build_species(&[&clean, &noisy, &clean]), &Options::default());
    let reliability = &result.merges[0].reliability;
    assert!(reliability[0] == 1.0 && reliability[1] < 0.7 && reliability[2] == 1.0, "{reliability:?}");
}

#[test]
fn identical_paralogues_stay_two_proteins() {
    let [one, other] =
        ["HHT1", "HHT2"].map(|histone| [("A", "B", 1.0), ("B", "C", 1.0), ("C", histone, 1.0)]);
    let builder = Joint::builder().network("one", one).unwrap().network("other", other).unwrap();
    let builder = builder.similarities(["one", "other"], [("HHT1", "HHT2", 1.0)]).unwrap();
    let joint = builder.same_species(["one", "other"]).unwrap().build().unwrap();
    assert_eq!(find_representatives(&joint), [0, 1, 2, 3, 0, 1, 2, 7]);
}

#[test]
fn a_network_that_is_given_twice_counts_once() {
    let [first, second] = [3, 5].map(|period| build_screen(|u, v| (u * v + u + v) % period == 0));
    let list_scores = |screens: &[&Named]| {
        let joint = build_species(screens);
        let result = run_search(&joint, &Options::default());
        (
            list_names(&joint, &result),
            result.complexes.iter().map(|complex| complex.score).collect::<Vec<_>>(),
        )
    };
    assert_eq!(list_scores(&[&first, &first]), list_scores(&[&first]));
    assert_eq!(list_scores(&[&first, &second, &first]), list_scores(&[&first, &second]));
}
