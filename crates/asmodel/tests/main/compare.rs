//! `compare`. Its statistics are tested in its own crate, and on real networks in `tests/end_to_end/test_compare.py`.

use crate::harness::{Sandbox, assert_mentions};

/// Twenty cliques of eight, less the interactions that are `gone`, and a few more that keep every protein measured.
fn cliques(is_gone: impl Fn(u32, u32) -> bool) -> String {
    let inside = (0..160).flat_map(|u| (u / 8 * 8..u).map(move |v| (v, u))).filter(|&(u, v)| !is_gone(u, v));
    inside.chain((0..160).map(|u| (u, (u + 37) % 160))).map(|(u, v)| format!("P{u:03}\tP{v:03}\n")).collect()
}

#[test]
fn a_lost_complex_and_gained_subunits_are_told_from_the_first_side_to_the_second() {
    let sandbox = Sandbox::new();
    sandbox
        .write("before/net.tsv", cliques(|u, _| (8..10).contains(&u)))
        .write("after/net.tsv", cliques(|u, _| u < 8));
    sandbox.write("known.gmt", "first\tna\tP000\tP001\tP002\tP003\tP004\tP005\n");
    let printed =
        sandbox.ok("compare before=before/net.tsv after=after/net.tsv --reference known.gmt -o out");
    assert_mentions(&printed.stderr, &["1 specific, 1 rewired, 18 shared"]);
    assert_eq!(sandbox.list("out"), ["changes.tsv", "comparison.bin", "report.html", "run.json"]);
    let rows = sandbox.table("out/changes.tsv");
    let cells = |row: usize, titles: [&str; 3]| titles.map(|title| rows[row][title].as_str());
    assert_eq!(cells(0, ["status", "specific_to", "name"]), ["specific", "before", "first"]);
    assert_eq!(cells(1, ["status", "gained", "lost"]), ["rewired", "P008 P009", ""]);
    assert_eq!(cells(0, ["observed_b", "expected_a", "expected_b"]), ["0", "", "27.7"]);

    assert_eq!(
        sandbox.ok("export out -f tsv").stdout,
        std::fs::read_to_string(sandbox.path("out/changes.tsv")).unwrap()
    );
    assert_mentions(
        &sandbox.ok("export out -p P000 -f svg").stdout,
        &["specific to before", "Only in before"],
    );
    assert_mentions(&sandbox.ok("export out -f graphml").stdout, &[">rewired<", ">before+after<"]);
}

#[test]
fn what_cannot_be_compared_is_explained_and_harms_no_file() {
    let sandbox = Sandbox::new();
    sandbox.write("a.tsv", cliques(|_, _| false)).write("b.tsv", cliques(|_, _| false).replace('P', "Q"));
    assert_mentions(&sandbox.fails(1, "compare a.tsv b.tsv -o out"), &["same identifiers"]);
    assert!(!sandbox.path("out").exists());
    sandbox.ok("cluster a.tsv -o out");
    let before = sandbox.snapshot("out");
    assert_mentions(&sandbox.fails(1, "compare a=a.tsv b=a.tsv -o out"), &["finished clustering"]);
    assert_eq!(sandbox.snapshot("out"), before);
}

#[test]
fn a_knock_out_is_tested_if_its_proteins_were_measured() {
    let sandbox = Sandbox::new();
    let intact = cliques(|_, _| false);
    let is_kept = |line: &&str| line.split('\t').all(|name| name > "P007");
    sandbox
        .write("wt.tsv", &intact)
        .write("ko.tsv", Vec::from_iter(intact.lines().filter(is_kept)).join("\n"));
    sandbox.write("proteome.txt", String::from_iter((0..160).map(|protein| format!("P{protein:03}\n"))));
    for (option, expected) in
        [("", ["undecided", "not-measured"]), ("--measured ko=proteome.txt", ["specific", ""])]
    {
        sandbox.ok(&format!("compare wt.tsv ko.tsv -o out {option}"));
        let rows = sandbox.table("out/changes.tsv");
        let row = rows.iter().find(|row| row["proteins"].contains("P000")).unwrap();
        assert_eq!([&row["status"], &row["reason"]], expected);
    }
    assert_mentions(
        &sandbox.fails(1, "compare wt.tsv ko.tsv -o out --measured x=proteome.txt"),
        &["wt and ko"],
    );
}

#[test]
fn two_conditions_of_one_saint_file_tell_a_failed_prey_from_an_untried_bait() {
    // Every protein is a bait. With the drug, the first complex falls apart and the second is not tagged.
    let mut table = String::from("Bait\tPrey\tPreyGene\tAvgSpec\tBFDR\n");
    for (condition, bait, prey) in ["DMSO", "drug"].into_iter().flat_map(|condition| {
        (0..160)
            .flat_map(move |bait| (bait / 8 * 8..bait / 8 * 8 + 8).map(move |prey| (condition, bait, prey)))
    }) {
        let bfdr = if condition == "drug" && bait < 8 { 0.9 } else { 0.0 };
        if bait != prey && !(condition == "drug" && bait / 8 == 1) {
            table += &format!("G{bait}_{condition}\tid{prey}\tG{prey}\t10\t{bfdr}\n");
        }
    }
    let sandbox = Sandbox::new();
    sandbox.write("saint.txt", table).ok("compare saint.txt --condition DMSO,drug -o out");
    let rows = sandbox.table("out/changes.tsv");
    let get_verdict = |gene: &str| {
        let row = rows.iter().find(|row| row["proteins"].split(' ').any(|name| name == gene)).unwrap();
        ["status", "specific_to", "reason"].map(|column| row[column].as_str())
    };
    assert_eq!(get_verdict("G0"), ["specific", "DMSO", ""]);
    assert_eq!(get_verdict("G8"), ["undecided", "", "baits-not-tried"]);
    assert_eq!(get_verdict("G16"), ["shared", "", ""]);
    assert_mentions(&sandbox.fails(2, "compare saint.txt -o other"), &["--condition"]);
}
