//! `cluster`: one list for each species, its members, and what is new in it.

use std::collections::{BTreeMap, BTreeSet};

use crate::harness::{Sandbox, assert_mentions};
use crate::runs::{PAIR, STANDARDS};

fn words(cell: &str) -> BTreeSet<&str> {
    cell.split_whitespace().collect()
}

#[test]
fn two_screens_of_one_species_give_one_list_whose_members_say_who_saw_them() {
    let sandbox = Sandbox::with_fixtures();
    let edges = sandbox.sets("alpha.tsv");
    let screens = [("one", 0), ("two", 1)].map(|(name, dropped)| {
        let kept: Vec<_> =
            edges.iter().enumerate().filter(|(line, _)| line % 5 != dropped).map(|row| row.1).collect();
        sandbox.write(
            &format!("{name}.tsv"),
            kept.iter().map(|ends| ends.join("\t") + "\n").collect::<String>(),
        );
        (name, kept)
    });
    let printed = sandbox
        .ok("cluster one.tsv two.tsv beta.tsv --similarity hits.m8 --reference alpha-reference.gmt -o out");
    assert_mentions(&printed.stderr, &["one+two: ", "two holds "]);
    let (complexes, members) = (sandbox.table("out/complexes.tsv"), sandbox.table("out/members.tsv"));
    assert_eq!(BTreeSet::from_iter(complexes.iter().map(|row| &*row["network"])), ["beta", "one+two"].into());
    let conserved = sandbox.table("out/conserved.tsv");
    assert!(!conserved.is_empty());
    assert!(conserved.iter().all(|row| row["network_a"] == "one+two" && row["network_b"] == "beta"));

    for complex in complexes.iter().filter(|row| row["network"] == "one+two") {
        let (proteins, rows) = (words(&complex["proteins"]), || {
            members.iter().filter(|row| row["complex"] == complex["complex"])
        });
        assert_eq!(BTreeSet::from_iter(rows().map(|row| &*row["protein"])), proteins);
        assert_eq!(rows().count().to_string(), complex["size"]);
        for (row, (name, edges)) in rows().flat_map(|row| screens.iter().map(move |screen| (row, screen))) {
            let own: Vec<_> = edges.iter().filter(|ends| ends.contains(&row["protein"])).collect();
            let inside = own.iter().filter(|ends| ends.iter().all(|end| proteins.contains(&**end))).count();
            let expected = if own.is_empty() { String::new() } else { inside.to_string() };
            assert_eq!(
                (&row[&format!("observed_{name}")], row["seen_by"].contains(name)),
                (&expected, inside > 0)
            );
            assert!(row["observed_beta"].is_empty() && ["core", "attachment"].contains(&&*row["role"]));
            assert!((0.0..=1.0).contains(&row["support"].parse::<f64>().unwrap()));
        }
    }
}

#[test]
fn added_and_missing_lead_from_each_complex_to_its_reference() {
    let sandbox = Sandbox::with_fixtures();
    // Every other reference complex loses a member, and every fifth is left out.
    let mut known = BTreeMap::new();
    for (place, set) in
        sandbox.sets("alpha-reference.gmt").into_iter().enumerate().filter(|row| row.0 % 5 != 4)
    {
        known.insert(set[0].clone(), set[2 + place % 2..].join("\t"));
    }
    sandbox.write(
        "known.gmt",
        known.iter().map(|(name, set)| format!("{name}\tna\t{set}\n")).collect::<String>(),
    );
    sandbox.ok("cluster alpha.tsv --reference known.gmt -o out");
    let mut counts = BTreeMap::<String, usize>::new();
    for row in sandbox.table("out/complexes.tsv") {
        let [proteins, added, missing] = ["proteins", "added", "missing"].map(|title| words(&row[title]));
        if row["status"] == "novel" {
            assert!(added.is_empty() && missing.is_empty() && row["reference"].is_empty());
        } else {
            assert_eq!(&(&proteins - &added) | &missing, words(&known[&row["reference"]]));
            assert_eq!(row["status"], if added.is_empty() { "known" } else { "extended" });
        }
        *counts.entry(row["status"].clone()).or_default() += 1;
    }
    assert_eq!(counts.len(), 3);
    assert_eq!(sandbox.record("out")["species"][0]["status"], serde_json::json!(counts));
}

#[test]
fn annotations_give_symbols_distinct_names_and_predictions() {
    let sandbox = Sandbox::with_fixtures();
    sandbox.ok(&format!("cluster {PAIR} {STANDARDS} -o whole"));
    let complexes = sandbox.table("whole/complexes.tsv");
    let named: Vec<_> = complexes
        .iter()
        .filter(|row| !row["name"].is_empty())
        .map(|row| [&row["network"], &row["name"]])
        .collect();
    assert_eq!(BTreeSet::from_iter(&named).len(), named.len());

    // The best complex's first member loses its annotations, and the other genes get symbols of their own.
    let hidden = complexes[0]["proteins"].split(' ').next().unwrap();
    let rows = sandbox.sets("alpha.gaf").into_iter().filter(|row| row.len() > 2 && row[2] != hidden);
    let renamed = rows.map(|row| format!("DB\t{0}\tSYM-{0}\t{1}\n", row[2], row[3..].join("\t")));
    sandbox.write("alpha.gaf", renamed.collect::<String>()).ok(&format!("cluster {PAIR} {STANDARDS} -o out"));
    let members = sandbox.table("out/members.tsv");
    assert!(members.iter().any(|row| row["symbol"] == format!("SYM-{}", row["protein"])));
    let predictions = sandbox.table("out/predictions.tsv");
    let predicted = predictions.iter().find(|row| row["protein"] == hidden).unwrap();
    assert_mentions(&predicted["statement"], &["Predicted", hidden, &predicted["name"]]);
    assert!(
        members.iter().any(|row| row["protein"] == hidden && row["prediction"].contains(&predicted["name"]))
    );
    let terms = sandbox.table("whole/alpha.complexes.go.tsv");
    assert!(
        terms.iter().any(|row| row["term"] == predicted["term"] && words(&row["proteins"]).contains(hidden))
    );
}

#[test]
fn the_report_gives_the_filters_and_what_was_left_out_of_the_reference() {
    let sandbox = Sandbox::with_fixtures();
    let weighted = sandbox.read("alpha.tsv").replace('\n', "\t0.9\n") + "x\ty\t0.1\n";
    let known = sandbox.read("alpha-reference.gmt") + "other\tna\tx\ty\tz\n";
    sandbox.write("alpha.tsv", weighted).write("known.gmt", known);
    sandbox.ok("cluster alpha.tsv --min-score 0.5 --reference known.gmt -o out");
    assert_mentions(
        &sandbox.read("out/report.html"),
        &["min-score = 0.5", "for alpha, proteins that the network lacks"],
    );
}
