//! `asmodel score`.

use serde_json::Value;

use crate::harness::{Sandbox, TWO_TRIANGLES, assert_mentions, expect, shared};

const SCORE: &str = "score clusters.txt --reference known.txt --network net.tsv";

fn sandbox(clusters: &str, reference: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("net.tsv", TWO_TRIANGLES).write("clusters.txt", clusters).write("known.txt", reference);
    sandbox
}

fn score(clusters: &str, reference: &str, options: &str) -> Value {
    serde_json::from_str(&sandbox(clusters, reference).ok(&format!("{SCORE} --json {options}")).stdout)
        .unwrap()
}

#[test]
fn every_measure_has_its_value_by_hand() {
    let score = score("a\tb\tc\td\ne\tf\n", "a b c\nd e f\n", "");
    let close =
        |key: &str, value: f64| assert!((score[key].as_f64().unwrap() - value).abs() < 1e-12, "{key}");
    close("matched", 1.0);
    close("precision", 1.0);
    close("recall", 0.5);
    close("f", 2.0 / 3.0);
    close("matching_ratio", 9.0 / 12.0 / 2.0);
    close("accuracy", (4.0 / 6.0 * 3.0 / 4.0f64).sqrt());
    close("coverage", 4.0 / 6.0);
    let entropy = |counts: &[f64]| counts.iter().map(|count| -count / 6.0 * (count / 6.0).ln()).sum::<f64>();
    close("nmi", 2.0 - 2.0 * entropy(&[3.0, 1.0, 2.0]) / (entropy(&[4.0, 2.0]) + entropy(&[3.0, 3.0])));
}

/// <https://github.com/GiulioRossetti/f1-communities/issues/1>
#[test]
fn overlapping_sets_all_count() {
    let score = score("a b c\na d e\n", "a b c\na d e\nc b a\n", "");
    assert_eq!((score["f"].as_f64(), score["reference"].as_u64()), (Some(1.0), Some(2)));
    assert!(score["nmi"].is_null());
}

#[test]
fn an_affinity_of_exactly_a_quarter_is_no_match() {
    assert_eq!(score("a\tb\n", "a\tf\n", "--min-size 2")["matched"], 0);
    assert_eq!(score("a\tb\n", "a\tb\tf\n", "--min-size 2")["matched"], 1);
}

/// <https://github.com/GiulioRossetti/cdlib/issues/173>
#[test]
fn a_reference_protein_outside_the_network_is_left_out_and_counted() {
    let printed = sandbox("a b c\n", "a b c z\n").ok(SCORE);
    assert_mentions(&printed.stdout, &["F               1.000", "3 of 4 proteins"]);
    assert_mentions(&printed.stderr, &["left out of their complexes"]);
}

#[test]
fn no_clusters_score_zero() {
    let score = score("", "a b c\n", "");
    assert_eq!((score["f"].as_f64(), score["matching_ratio"].as_f64()), (Some(0.0), Some(0.0)));
}

#[test]
fn matches_name_each_clusters_complex() {
    let printed = sandbox("d e f\na b\n", "Left\tna\ta\tb\tc\nRight\tna\tc\td\te\tf\n")
        .ok(&format!("{SCORE} --matches"));
    let rows: Vec<_> = printed.stdout.lines().skip(1).collect();
    assert_eq!(rows, ["1\t3\tRight\t4\t3\t0.7500\tyes", "2\t2\tLeft\t3\t2\t0.6667\tno"]);
}

#[test]
fn a_reference_is_joined_by_the_species_and_identifiers_that_fit() {
    let corum = "ComplexName\tOrganism\tsubunits(UniProt IDs)\tsubunits(Gene name)\n\
                 Mouse\tMouse\tP10001;P10002;P10003\tD;E;F\nHuman\tHuman\tP20001;P20002;P20003\ta;b;c\n";
    let score = score("a b c\n", corum, "");
    assert_eq!((score["f"].as_f64(), score["standard"]["other_species"].as_u64()), (Some(1.0), Some(1)));
}

#[test]
fn files_that_share_no_name_are_an_error_showing_both_sides() {
    assert_mentions(&sandbox("a b c\n", "X1 X2 X3\n").fails(1, SCORE), &["known.txt", "\"X1\"", "\"a\""]);
    assert_mentions(&sandbox("X1 X2 X3\n", "a b c\n").fails(1, SCORE), &["clusters.txt", "\"X1\"", "\"a\""]);
    assert_mentions(&sandbox("", "").fails(2, "score clusters.txt --network net.tsv"), &["--reference"]);
}

#[test]
#[ignore = "needs the real data"]
fn published_references_are_read_as_downloaded() {
    let identifiers = shared("data/human-ids.tsv.gz");
    let cases = [
        ("corum/allComplexes_2018.txt", "human-hprd"),
        ("corum/allComplexes_partymavlov.txt", "human-hprd"),
        ("complex_portal/igvf_9606_example.tsv", "human-biogrid-2019"),
        ("gmt/h.all.v7.0.symbols.gmt", "human-hprd"),
        ("gmt/enrichr.GO_BP_2021.gmt", "human-biogrid-2019"),
        ("cyc2008/cyc2008_complex_extract.tab", "yeast-dip"),
    ];
    for (reference, network) in cases {
        let (sandbox, reference) = (Sandbox::new(), shared("formats").join(reference));
        let mut command = sandbox.command("score --json");
        command.arg(&reference).arg("--reference").arg(&reference);
        command.arg("--network").arg(shared(&format!("data/{network}.tsv")));
        if reference.to_string_lossy().contains("portal") {
            command.arg("--id-map").arg(&identifiers);
        }
        let score: Value = serde_json::from_str(&expect(0, &mut command).stdout).unwrap();
        let count = |key: &str| score["standard"][key].as_u64().unwrap();
        assert_eq!(score["f"], 1.0, "{reference:?}");
        assert!(2 * count("proteins_in_network") > count("proteins"), "{reference:?}: {score}");
    }
}

#[test]
fn without_a_network_the_whole_reference_counts() {
    let sandbox = Sandbox::new();
    sandbox
        .write("clusters.txt", "a\tb\tc\tx\nu\tv\tw\n")
        .write("lines.txt", "a\tb\tc\nd\te\tf\ng\th\ti\nj\tk\n");
    sandbox.write("named.gmt", "first\tna\ta\tb\tc\nsecond\tna\td\te\tf\nthird\tna\tg\th\ti\n");
    let score = |clusters: &str, reference: &str| {
        let json: serde_json::Value = serde_json::from_str(
            &sandbox.ok(&format!("score {clusters} --reference {reference} --json")).stdout,
        )
        .unwrap();
        ["predicted", "reference", "matched", "covered"].map(|key| json[key].as_u64().unwrap())
    };
    assert_eq!(score("clusters.txt", "lines.txt"), [2, 3, 1, 7]);
    assert_eq!(score("clusters.txt", "named.gmt"), [2, 3, 1, 7]);
    sandbox.write("table.tsv", "complex\tname\tproteins\nC1\tfirst\ta b c x\nC2\tsecond\tu v w\n");
    assert_eq!(score("table.tsv", "named.gmt"), [2, 3, 1, 7]);
    assert_eq!(score("named.gmt", "named.gmt"), [3, 3, 3, 9]);
    sandbox.write("other.txt", "P1\tP2\tP3\n");
    assert!(
        sandbox.fails(1, "score other.txt --reference lines.txt").contains("no protein of the reference")
    );
}
