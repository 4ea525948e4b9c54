//! `export`. That other programs read its files is tested in `tests/end_to_end/test_export.py`.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::harness::{Sandbox, assert_mentions, expect};
use crate::runs::PAIR;

fn finished_run() -> Sandbox {
    let sandbox = Sandbox::with_fixtures();
    sandbox.ok(&format!("cluster {PAIR} -k 40 -o out"));
    sandbox
}

/// <https://github.com/cytoscape/py4cytoscape/issues/92>
#[test]
fn one_cluster_comes_alone_with_positions_networks_and_edge_types() {
    let sandbox = finished_run();
    let set = &sandbox.table("out/conserved.tsv")[0];
    let aspects: Vec<Value> = serde_json::from_str(&sandbox.ok("export out -c s1 -f cx2").stdout).unwrap();
    let aspect = |name: &str| aspects.iter().find_map(|aspect| aspect[name].as_array()).unwrap();
    let text = |element: &Value, name: &str| element["v"][name].as_str().unwrap().to_owned();
    for side in ["a", "b"] {
        let nodes =
            aspect("nodes").iter().filter(|node| text(node, "network") == set[&format!("network_{side}")]);
        assert!(nodes.map(|node| text(node, "name")).eq(set[&format!("proteins_{side}")].split(' ')));
    }
    let places: BTreeSet<_> =
        aspect("nodes").iter().map(|node| (node["x"].as_i64(), node["y"].as_i64())).collect();
    assert_eq!(places.len(), aspect("nodes").len());
    let kinds: BTreeSet<_> = aspect("edges").iter().map(|edge| text(edge, "interaction")).collect();
    assert!(kinds.contains("observed") && kinds.contains("homology"));
}

#[test]
fn gene_sets_are_the_runs_sets() {
    let sandbox = finished_run();
    for (kind, file) in [("complex", "complexes"), ("module", "modules")] {
        sandbox.ok(&format!("export out --kind {kind} -o sets.GMT"));
        let sets = sandbox.sets("sets.GMT").into_iter().filter(|set| set[0].ends_with("_beta"));
        assert!(sets.map(|set| set[2..].to_vec()).eq(sandbox.sets(&format!("out/beta.{file}.txt"))));
    }
}

#[test]
fn a_protein_brings_its_complexes_or_else_its_module() {
    let sandbox = finished_run();
    let complexes = sandbox.sets("out/alpha.complexes.txt");
    let loner =
        sandbox.sets("alpha.tsv").concat().into_iter().find(|name| !complexes.concat().contains(name));
    for (protein, letter) in [(complexes[0][0].clone(), "C"), (loner.unwrap(), "M")] {
        let sets = sandbox.ok(&format!("export out --protein {} -f gmt", protein.to_lowercase())).stdout;
        assert!(
            sets.starts_with(letter) && sets.lines().next().unwrap().split('\t').any(|cell| cell == protein)
        );
    }
}

#[test]
fn what_cannot_be_exported_is_explained_and_leaves_no_file() {
    let sandbox = finished_run();
    let mut stored = fs::read(sandbox.path("out/clusters.bin")).unwrap();
    stored[100] ^= 1;
    sandbox.write("damaged/clusters.bin", stored);
    let cases: [(&str, i32, &str); 5] = [
        ("out -o x.png", 2, "graphml"),
        ("out -c 12 -o x.svg", 1, "M1 to M40"),
        ("out -p NOBODY -o x.svg", 1, "NOBODY"),
        (". -o x.svg", 1, "no finished run"),
        ("damaged -o x.svg", 1, "is damaged"),
    ];
    for (arguments, code, part) in cases {
        assert_mentions(&sandbox.fails(code, &format!("export {arguments}")), &[part]);
    }
    assert!(!sandbox.path("x.svg").exists());
}

#[test]
fn a_closed_pipe_is_success() {
    let sandbox = finished_run();
    for format in ["cx2", "graphml", "gmt", "svg"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(expect(0, sandbox.command(&format!("export out -f {format}")).stdout(writer)).stderr, "");
    }
}

#[test]
fn a_table_has_the_rows_of_the_confident_complexes() {
    let sandbox = finished_run();
    let mut expected = sandbox.table("out/complexes.tsv");
    let threshold = expected[5]["confidence"].clone();
    expected.retain(|row| row["confidence"].parse::<f64>().unwrap() >= threshold.parse().unwrap());
    sandbox.ok(&format!("export out --min-confidence {threshold} -o confident.tsv"));
    assert_eq!(sandbox.table("confident.tsv"), expected);
    assert_mentions(&sandbox.fails(1, "export out -c C1,M1 -f tsv"), &["one kind"]);
}

#[test]
fn scores_choose_and_colour_the_complexes_that_shift_and_are_no_list_of_hits() {
    let sandbox = finished_run();
    let complexes = sandbox.sets("out/alpha.complexes.txt");
    let shifted = complexes.iter().max_by_key(|members| members.len()).unwrap();
    let proteins = BTreeSet::from_iter(sandbox.sets("out/alpha.modules.txt").concat());
    let format_row = |(index, name): (usize, &String)| {
        let score = if shifted.contains(name) { -5.0 } else { (index * 7919 % 200) as f64 / 100.0 - 1.0 };
        format!("{name}\t{score}\t0.5\n")
    };
    sandbox.write(
        "limma.tsv",
        format!("logFC\tP.Value\n{}", String::from_iter(proteins.iter().enumerate().map(format_row))),
    );
    assert_mentions(&sandbox.fails(1, "query out limma.tsv"), &["--score-column", "logFC"]);
    sandbox.ok("query out limma.tsv --score-column logFC -o shifts.tsv");
    let best = &sandbox.table("shifts.tsv")[0];
    assert!(best["effect"].starts_with('-') && best["size"] == shifted.len().to_string());
    let figure = sandbox.ok("export out --scores limma.tsv --score-column logFC -f svg").stdout;
    assert_mentions(&figure, &[&format!("Complex {}", best["complex"]), "logFC, -"]);
    let node = figure.lines().find(|line| line.contains(&format!("<title>{}: -5<", shifted[0]))).unwrap();
    assert_mentions(node, &[r##"fill="#4393c3""##]);
}
