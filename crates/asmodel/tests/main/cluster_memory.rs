//! `cluster` under a memory budget, whether it is given or set by `ulimit`. Only Linux tells the peak.

use std::process::Command;

use crate::harness::{Sandbox, assert_mentions, expect};
use crate::runs::PAIR;

const METHODS: [&str; 5] = ["asmodel", "walk", "ncut", "mcl", "rmcl"];

fn pairs(pairs: impl Iterator<Item = (u32, u32)>) -> String {
    pairs.map(|(u, v)| format!("p{u}\tp{v}\n")).collect()
}

/// `count` separate cliques of `size` proteins.
fn cliques(count: u32, size: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..count * size).flat_map(move |u| (u / size * size..u).map(move |v| (u, v)))
}

/// Raises the budget to what each refusal asks for, and checks that the first run to be let through stays within it.
#[track_caller]
fn assert_within_least_budget(sandbox: &Sandbox, arguments: &str) {
    let mut megabytes = 1;
    loop {
        let output = sandbox
            .command(&format!("cluster {arguments} --max-memory {megabytes}M -q -o out"))
            .output()
            .unwrap();
        if output.status.success() {
            break;
        }
        let refusal = String::from_utf8(output.stderr).unwrap();
        let needed =
            refusal.split("needs about ").nth(1).and_then(|rest| rest.split(' ').next()?.parse().ok());
        megabytes = needed.filter(|&needed: &u64| needed > megabytes).unwrap_or_else(|| panic!("{refusal}"));
    }
    let peak = sandbox.record("out")["peak_bytes"].as_u64().unwrap();
    assert!(peak <= megabytes * 1_000_000, "{arguments} took {peak} bytes of {megabytes} MB");
}

#[test]
fn a_budget_that_holds_nothing_is_refused_by_every_method() {
    let sandbox = Sandbox::with_fixtures();
    for method in METHODS {
        let printed = sandbox.fails(1, &format!("cluster {PAIR} --method {method} --max-memory 5M -o out"));
        assert_mentions(&printed, &["needs about", "the budget is 5 MB"]);
    }
}

#[test]
fn a_file_that_would_outgrow_the_budget_is_refused_while_it_is_read() {
    let sandbox = Sandbox::new();
    sandbox.write("large.tsv", pairs(cliques(1, 1500)));
    let printed = sandbox.fails(1, "cluster large.tsv --max-memory 75M -o out");
    assert_mentions(&printed, &["large.tsv", "1041667", "1041666 pairs", "memory budget"]);
}

#[test]
fn a_limit_on_address_space_refuses_a_k_that_would_abort() {
    let sandbox = Sandbox::new();
    sandbox
        .write("ring.tsv", pairs((0..20_000).flat_map(|u| [1, 7].map(|step| (u, (u * step + 1) % 20_000)))));
    let mut shell = Command::new("sh");
    let script = "ulimit -v 600000 && exec \"$0\" cluster ring.tsv -k 9000 --threads 2 -o out";
    shell.args(["-c", script, env!("CARGO_BIN_EXE_asmodel")]).current_dir(sandbox.path(""));
    assert_mentions(&expect(1, &mut shell).stderr, &["k = 9000 needs about", "would fit"]);
}

#[test]
fn no_limit_on_address_space_ends_in_an_abort() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "cliques.tsv",
        pairs(cliques(100, 6).chain((1..100).map(|clique| (6 * clique - 1, 6 * clique)))),
    );
    for kilobytes in [150_000, 220_000, 300_000, 450_000] {
        let script =
            format!("ulimit -v {kilobytes} && exec \"$0\" cluster cliques.tsv --threads 8 -q -o out");
        let mut shell = Command::new("sh");
        let output = shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_asmodel")])
            .current_dir(sandbox.path(""))
            .output()
            .unwrap();
        let is_refused = output.status.code() == Some(1) && output.stderr.starts_with(b"error");
        assert!(output.status.success() || is_refused, "{kilobytes} kB: {output:?}");
    }
}

#[test]
#[ignore = "slow without optimisation"]
fn a_chosen_k_fits_in_the_precision_that_a_chain_needs() {
    let sandbox = Sandbox::new();
    sandbox.write("chain.tsv", pairs((1..10_000).map(|node| (node - 1, node))));
    for megabytes in [58, 80] {
        let printed = sandbox.ok(&format!("cluster chain.tsv --max-memory {megabytes}M -o out")).stderr;
        assert_mentions(&printed, &["does not fit in the memory budget"]);
        assert!(sandbox.record("out")["peak_bytes"].as_u64().unwrap() <= megabytes * 1_000_000);
    }
}

#[test]
#[ignore = "slow without optimisation"]
fn every_method_stays_within_the_least_budget_that_it_accepts_on_awkward_shapes() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate --proteins 3000,3000 -o .");
    sandbox.write("hub.tsv", pairs(cliques(1000, 8).chain((0..8000).map(|node| (8000, node)))));
    sandbox.write("components.tsv", pairs(cliques(8000, 4)));
    let scattered =
        (0..1500).flat_map(|u| (0..u).map(move |v| (u, v))).filter(|(u, v)| (u * u + v * u + v) % 7 == 0);
    sandbox.write("dense.tsv", pairs(cliques(50, 30).chain(scattered)));
    sandbox.write("chain.tsv", pairs((1..3000).map(|node| (node - 1, node))));
    for inputs in [PAIR, "hub.tsv", "components.tsv", "dense.tsv", "chain.tsv"] {
        for method in METHODS {
            assert_within_least_budget(&sandbox, &format!("{inputs} --method {method} --threads 2"));
        }
    }
}
