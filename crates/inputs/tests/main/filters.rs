//! Filters do what they say, or are refused.

use asmodel_formats::network::Options;

use crate::biogrid::{Evidence, HUMAN, row, table};
use crate::harness::*;
use crate::other_networks::mitab;

/// BioGRID's systems, with the method and the type that its MITAB gives them.
const SYSTEMS: [(&str, &str, &str); 6] = [
    ("Two-hybrid", "MI:0018\"(two hybrid)", "MI:0407\"(direct interaction)"),
    (
        "Affinity Capture-MS",
        "MI:0004\"(affinity chromatography technology)",
        "MI:0915\"(physical association)",
    ),
    ("Co-fractionation", "MI:0401\"(biochemical)", "MI:0403\"(colocalization)"),
    ("Co-localization", "MI:0428\"(imaging technique)", "MI:0403\"(colocalization)"),
    ("PCA", "MI:0090\"(protein complementation assay)", "MI:0407\"(direct interaction)"),
    ("Synthetic Lethality", "MI:0254\"(genetic interference)", "MI:0794\"(synthetic genetic interaction)"),
];

fn assays(keep: &[&str], drop: &[&str]) -> Options {
    let [assays, excluded_assays] = [keep, drop].map(|names| names.iter().map(|&name| name.into()).collect());
    Options { assays, excluded_assays, unweighted: true, ..Options::default() }
}

#[test]
fn tab_and_mitab_of_the_same_evidence_are_filtered_alike() {
    let rows = || ('b'..).zip(SYSTEMS);
    let tab =
        table(&Vec::from_iter(rows().map(|(gene, (assay, ..))| Evidence { assay, ..row('a', gene, HUMAN) })));
    let id = |gene: char| format!("biogrid:{}|entrez gene/locuslink:GENE{gene}", u32::from(gene));
    let psi = String::from_iter(rows().map(|(gene, (_, method, kind))| {
        mitab(&id('a'), &id(gene), &[(7, &format!("psi-mi:\"{method}")), (12, &format!("psi-mi:\"{kind}"))])
    }));
    for (options, partners) in [
        (assays(&[], &[]), "bcdef"),
        (assays(&["genetic"], &[]), "g"),
        (assays(&["physical"], &["Two-hybrid"]), "cdef"),
        (assays(&["Co-fractionation"], &[]), "d"),
        (assays(&["MI:0407"], &[]), "bf"),
        (assays(&[], &["affinity chromatography technology"]), "bdef"),
    ] {
        let expected = Vec::from_iter(partners.chars().map(|gene| format!("GENEa-GENE{gene}"))).join(" ");
        for text in [&tab, &psi] {
            assert_eq!(read_with(text, options.clone()).unwrap().0, expected, "{options:?}");
        }
    }
}

#[test]
fn an_assay_includes_its_kinds() {
    let methods =
        ["MI:0397\"(two hybrid array)", "MI:0437\"(protein three hybrid)", "MI:0007\"(anti tag coip)"];
    let row = |(b, method)| mitab("x:a", b, &[(7, &format!("psi-mi:\"{method}"))]);
    let text = String::from_iter(["x:b", "x:c", "x:d"].into_iter().zip(methods).map(row));
    assert_eq!(read_with(&text, assays(&["two hybrid"], &[])).unwrap().0, "a-b a-c");
    assert_eq!(read_with(&text, assays(&[], &["MI:0018"])).unwrap().0, "a-d");
    assert_eq!(read_with(&text, assays(&["coimmunoprecipitation"], &[])).unwrap().0, "a-d");
}

#[test]
fn a_filter_without_its_column_is_refused() {
    let short = Vec::from_iter(mitab("x:a", "x:b", &[]).split('\t').take(15)).join("\t");
    for options in [
        Options { no_expanded: true, ..Options::default() },
        Options { min_score: asmodel_options::NonNegative::new(0.4).ok(), ..Options::default() },
        Options { min_publications: Some(2), ..Options::default() },
        assays(&["two hybrid"], &[]),
    ] {
        assert!(read_with(&short, options.clone()).is_err(), "{options:?}");
        assert_fails(read_with("a b\n", options), &["does not apply"]);
    }
}

#[test]
fn a_cut_off_must_be_on_the_scores_scale() {
    let at_least =
        |score| Options { min_score: asmodel_options::NonNegative::new(score).ok(), ..Options::default() };
    assert_fails(read_with("a b 900\nb c 300\n", at_least(0.7)), &["from 300 to 900", "their scale"]);
    assert_eq!(read_with("a b 0.9\nb c -0.9\n", at_least(0.5)).unwrap().0, "a-b:0.9");
    let actions =
        "item_id_a\titem_id_b\tmode\tscore\n9606.A\t9606.B\tbinding\t900\n9606.A\t9606.C\tbinding\t300\n";
    assert_eq!(read_with(actions, at_least(0.7)).unwrap().0, "9606.A-9606.B:900");
    let website = "#node1\tnode2\tcombined_score\nA\tB\t0.9\nA\tC\t0.3\n";
    assert_eq!(read_with(website, at_least(700.0)).unwrap().0, "A-B:0.9");
}

#[test]
fn a_strain_and_its_species_are_one() {
    let row = |b, taxid| mitab("x:a", b, &[(10, "taxid:284812"), (11, taxid)]);
    let text = row("x:b", "taxid:284812") + &row("x:c", "taxid:4896");
    for wanted in [&[][..], &[4896], &[284_812]] {
        assert_eq!(read_with(&text, Options { unweighted: true, ..taxids(wanted) }).unwrap().0, "a-b a-c");
    }
}
