//! `asmodel sweep`, mostly on the paper's benchmark.

use std::collections::HashMap;

use crate::harness::{Sandbox, assert_mentions};

const SWEEP: &str = "sweep alpha.tsv beta.tsv --similarity hits.m8";

fn benchmark(noise: f64) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("generate --noise {noise} -o ."));
    sandbox
}

fn rows(sandbox: &Sandbox, options: &str) -> Vec<HashMap<String, String>> {
    let table = sandbox.ok(&format!("{SWEEP} {options}")).stdout;
    let mut lines = table.lines().map(|line| line.split('\t').map(String::from).collect::<Vec<_>>());
    let header = lines.next().unwrap();
    lines.map(|cells| header.iter().cloned().zip(cells).collect()).collect()
}

#[test]
fn every_spectral_method_peaks_at_the_planted_count() {
    let sandbox = benchmark(0.1);
    for method in ["asmodel", "walk", "ncut"] {
        let rows = rows(&sandbox, &format!("-k 2:8:2 --reference alpha-reference.txt --method {method}"));
        let (alpha, beta): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row["network"] == "alpha");
        let perfect: Vec<_> =
            alpha.iter().filter(|row| row["nmi"] == "1.0000").map(|row| &row["k"]).collect();
        assert_eq!(perfect[0], "4", "{method}");
        assert!(alpha.is_sorted_by_key(|row| row["conductance"].parse::<f64>().unwrap()));
        assert!(beta.len() == 4 && beta.iter().all(|row| row["f"].is_empty()));
    }
}

#[test]
fn conductance_is_the_share_of_the_walk_that_leaves_each_module() {
    let sandbox = Sandbox::new();
    sandbox.write("net.tsv", crate::harness::TWO_TRIANGLES);
    // Each triangle has a volume of 7 and one edge out.
    assert_mentions(&sandbox.ok("sweep net.tsv -k 2").stdout, &["2\tnet\t0.2857\t2\t0\t3\t3"]);
}

#[test]
fn saved_modules_score_as_their_row_says() {
    let sandbox = benchmark(0.3);
    for (options, file) in [("-k 3,9", "k9"), ("--method mcl --inflation 2,2.6", "inflation2.6")] {
        let rows = rows(&sandbox, &format!("{options} --reference beta-reference.txt --modules saved"));
        let line =
            format!("score saved/beta.{file}.txt --reference beta-reference.txt --network beta.tsv --json");
        let score: serde_json::Value = serde_json::from_str(&sandbox.ok(&line).stdout).unwrap();
        assert_eq!(format!("{:.4}", score["nmi"].as_f64().unwrap()), rows[3]["nmi"]);
    }
}

#[test]
fn the_default_list_shrinks_to_a_small_input_and_ignores_the_thread_count() {
    let sandbox = benchmark(0.3);
    let rows_on = |threads| rows(&sandbox, &format!("--threads {threads}"));
    let table = rows_on(1);
    assert_eq!((table.len(), &*table[0]["k"], &*table[59]["k"]), (60, "4", "120"));
    assert_eq!(table, rows_on(3));
}

#[test]
fn a_large_k_started_from_the_last_is_as_good_as_a_fresh_one() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate --proteins 700,800 --interactions 5000 -o .");
    let [started, fresh] = ["", "--independent"].map(|option| {
        rows(&sandbox, &format!("-k 1000,1050 {option}"))[2]["conductance"].parse::<f64>().unwrap()
    });
    assert!(started != fresh && (started / fresh - 1.0).abs() < 0.005, "{started} {fresh}");
}

#[test]
fn impossible_lists_are_wrong_calls() {
    let sandbox = benchmark(0.0);
    assert_mentions(&sandbox.fails(2, &format!("{SWEEP} -k 4,241")), &["241", "proteins, 240"]);
    assert_mentions(&sandbox.fails(2, &format!("{SWEEP} -k 4 --method mcl")), &["--inflation"]);
    assert_mentions(&sandbox.fails(2, &format!("{SWEEP} --inflation 0.5 --method mcl")), &["1.1 to 30"]);
}
