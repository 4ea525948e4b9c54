//! Faults that users reported of other clustering tools, and what must not change a result.

use std::collections::BTreeSet;

use crate::harness::{Sandbox, TWO_TRIANGLES, assert_mentions, expect};
use crate::runs::{PAIR, edge_list};

/// The modules of one network, such as `abc def`.
fn modules(edges: &str, options: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("net.tsv", edges).ok(&format!("cluster net.tsv {options} -o out"));
    sandbox.sets("out/net.modules.txt").iter().map(|module| module.concat()).collect::<Vec<_>>().join(" ")
}

/// The rows in another order, every other one with its ends swapped.
fn scrambled(edges: &str) -> String {
    let mut rows: Vec<(usize, Vec<&str>)> =
        edges.lines().map(|line| line.split('\t').collect()).enumerate().collect();
    rows.iter_mut().step_by(2).for_each(|(_, cells)| cells.swap(0, 1));
    rows.sort_by_key(|(place, _)| (*place as u32 + 1).wrapping_mul(0x9e37_79b9));
    rows.into_iter().map(|(_, cells)| cells.join("\t") + "\n").collect()
}

fn weighted(edges: &str, weight: impl Fn(usize) -> f64) -> String {
    edges.lines().enumerate().map(|(row, ends)| format!("{ends}\t{}\n", weight(row))).collect()
}

/// Each node joined to the next `reach` around a circle.
fn ring(nodes: usize, reach: usize) -> String {
    let edges = (0..nodes).flat_map(|node| (1..=reach).map(move |step| (node, (node + step) % nodes)));
    edges.map(|(u, v)| format!("n{u}\tn{v}\n")).collect()
}

/// <https://github.com/scikit-learn/scikit-learn/issues/9214>
#[test]
fn components_are_modules_and_too_small_a_k_is_explained() {
    let edges = edge_list("a-b a-c b-c d-e d-f e-f x-y");
    assert_eq!(modules(&edges, "-k 3"), "abc def xy");
    assert_eq!(modules(&edges, "-k 2"), "abc def xy");
    let printed = Sandbox::new().write("net.tsv", edges).ok("cluster net.tsv -k 2 -q -o out").stderr;
    assert_mentions(&printed, &["warning", "component", "3"]);
}

/// <https://github.com/scikit-learn/scikit-learn/issues/14209>
#[test]
fn a_disconnected_graph_gives_the_same_bytes_every_time() {
    for threads in [1, 8].repeat(5) {
        assert_eq!(
            modules(&edge_list("a-b c-d e-f g-h"), &format!("-k 4 --threads {threads}")),
            "ab cd ef gh"
        );
    }
}

/// <https://github.com/scikit-learn/scikit-learn/issues/18083>
#[test]
fn a_clique_still_gives_k_modules() {
    let clique = edge_list("a-b a-c a-d a-e a-f b-c b-d b-e b-f c-d c-e c-f d-e d-f e-f");
    assert_eq!(modules(&clique, "-k 4").split(' ').count(), 4);
    Sandbox::new().write("net.tsv", clique).fails(2, "cluster net.tsv -k 7 -o out");
}

/// <https://github.com/scikit-learn/scikit-learn/issues/10278>
#[test]
fn twin_networks_split_alike_under_noise_and_every_solver() {
    let sandbox = Sandbox::new();
    sandbox
        .write("one.tsv", TWO_TRIANGLES)
        .write("two.tsv", TWO_TRIANGLES.replace('\t', "2\t").replace('\n', "2\n"));
    for noise in [0.0, 1e-9] {
        let links =
            weighted(&edge_list("a-a2 b-b2 c-c2 d-d2 e-e2 f-f2"), |row| 1.0 - noise * (row % 4) as f64);
        sandbox.write("links.tsv", links);
        for solver in ["auto", "lanczos", "lobpcg", "chebyshev", "dense"] {
            sandbox
                .ok(&format!("cluster one.tsv two.tsv --similarity links.tsv -k 2 --solver {solver} -o out"));
            let labels: String = sandbox.table("out/modules.tsv").iter().map(|row| &*row["module"]).collect();
            assert_eq!(labels, "111222111222", "{solver}, noise {noise}");
        }
    }
}

/// <https://github.com/vtraag/leidenalg/issues/71>
#[test]
fn a_cycle_is_cut_at_the_same_places_in_any_row_order() {
    assert_eq!(modules(&ring(12, 1), "-k 3"), modules(&scrambled(&ring(12, 1)), "-k 3"));
}

/// <https://github.com/CWTSLeiden/networkanalysis/issues/18>
#[test]
fn the_unit_of_weights_does_not_merge_modules() {
    for weight in [0.9, 900.0] {
        assert_eq!(modules(&weighted(TWO_TRIANGLES, |_| weight), "-k 2"), "abc def");
    }
}

/// <https://github.com/GuyAllard/markov_clustering/issues/15>
#[test]
fn the_middle_of_a_path_is_in_one_module() {
    for options in ["-k 2", "--method mcl"] {
        let found = modules(&edge_list("a-b b-c c-d d-e"), options);
        assert!(["abc de", "cde ab"].contains(&&*found), "{options}: {found}");
    }
}

/// <https://github.com/GiulioRossetti/cdlib/issues/126>
#[test]
#[ignore = "slow without optimisation"]
fn a_long_ring_is_cut_into_arcs_in_little_memory() {
    const NODES: usize = 20_000;
    let sandbox = Sandbox::new();
    let printed =
        sandbox.write("ring.tsv", ring(NODES, 2)).ok("cluster ring.tsv -k 100 --max-memory 400M -o out");
    assert_mentions(&printed.stderr, &["MB of memory"]);
    let modules = sandbox.sets("out/ring.modules.txt");
    assert_eq!(modules.len(), 100);
    for module in modules {
        let nodes: BTreeSet<usize> = module.iter().map(|name| name[1..].parse().unwrap()).collect();
        assert_eq!(nodes.iter().filter(|&node| !nodes.contains(&((node + 1) % NODES))).count(), 1);
    }
}

/// <https://github.com/BergmannLab/MONET/issues/36>
#[test]
fn the_binary_needs_nothing_of_its_surroundings() {
    let sandbox = Sandbox::with_fixtures();
    expect(0, sandbox.command(&format!("cluster {PAIR} -o out")).env_clear());
    assert_mentions(&sandbox.read("out/report.html"), &["<style>", "function "]);
}

#[test]
fn row_order_edge_direction_unit_and_threads_change_nothing() {
    let sandbox = Sandbox::new();
    // Large enough for an iterative solver, and for work to be split among threads.
    sandbox.ok("generate --proteins 1200,1500 -o .");
    let run = |folder: &str, change: fn(&str) -> String, unit: f64, threads: usize| {
        for network in ["alpha.tsv", "beta.tsv"] {
            let edges = weighted(&sandbox.read(network), |row| unit * (1 + row % 7) as f64);
            sandbox.write(&format!("{folder}/{network}"), change(&edges));
        }
        sandbox.write(&format!("{folder}/hits.m8"), change(&sandbox.read("hits.m8")));
        let mut command = sandbox.command(&format!("cluster {PAIR} -k 80 --threads {threads} -o out"));
        expect(0, command.current_dir(sandbox.path(folder)));
        sandbox.results(&format!("{folder}/out"))
    };
    let plain = run("plain", str::to_owned, 1.0, 1);
    assert!(plain == run("threads", str::to_owned, 1.0, 5), "threads");
    assert!(plain == run("scrambled", scrambled, 1.0, 2), "row order");
    assert!(plain == run("unit", str::to_owned, 0.037, 2), "unit");
}
