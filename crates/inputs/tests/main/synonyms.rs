//! One gene under two names.

use asmodel_inputs::load;

use crate::harness::*;
use crate::proteomes::{format_members, request, text};

#[test]
fn an_outdated_symbol_is_replaced_only_if_it_is_one_genes_synonym() {
    let with_table = |networks: &[(&str, &str)], table: &str| {
        let mut request = request(networks, &[], &[]);
        request.reading.id_maps = vec![request.reading.hold("synonyms", text(table))];
        format_members(&load(&request).unwrap())
    };
    let table = "symbol\tsynonyms\nNEW\tOLD|TWICE|B\nB\tTWICE\nC\tTWICE\nD\tTWICE\n";
    assert_eq!(
        with_table(&[("one", "A B\nB OLD\nA TWICE\n"), ("two", "A B\nB NEW\n")], table),
        "one: A B NEW TWICE; two: A B NEW"
    );
    assert_eq!(with_table(&[("one", "A OLD\nB NEW\nOLD NEW\n")], table), "one: A B NEW");
}

#[test]
fn without_synonyms_a_likely_pair_is_reported_and_not_joined() {
    let network =
        |name: &str| ["A", "B", "C"].map(|partner| format!("{name} {partner}\n{partner} D\n")).concat();
    let load_pair = |names: [&str; 2]| {
        load(&request(&[("one", &network(names[0])), ("two", &network(names[1]))], &[], &[])).unwrap()
    };
    let renamed = load_pair(["C17orf56", "TEPSIN"]);
    assert_mentions(&warnings(&renamed), &["C17orf56 = TEPSIN", "id-map"]);
    assert_eq!(links(&renamed), "A-A:1 B-B:1 C-C:1 D-D:1");
    assert_eq!(warnings(&load_pair(["EXOSC2", "EXOSC3"])), "");
}

#[test]
fn the_networks_check_a_table_that_lists_only_genes_with_synonyms() {
    let filler: String = (1..=1000).map(|number| format!("G{number}\tS{number}\n")).collect();
    // MBD3 and AAK1 are current symbols that the table lacks. SEPT2 is a synonym of two genes.
    let table =
        format!("symbol\tsynonyms\nDPEP3\tMBD3\nLOC1\tAAK1\nSEPTIN2\tSEPT2\nSEPTIN6\tSEPT2|SEPT6\n{filler}");
    let old = format!("{}MBD3\tAAK1\nSEPT2\tSEPT6\n", path("G", 50));
    let current = format!("{}MBD3\tDPEP3\nAAK1\tSEPTIN2\nSEPTIN2\tSEPTIN6\n", path("G", 300));
    let mut request = request(&[("old", &old), ("current", &current)], &[], &[]);
    request.reading.id_maps = vec![request.reading.hold("synonyms", text(&table))];
    let loaded = load(&request).unwrap();
    assert_mentions(&warnings(&loaded), &["2 names were replaced", "a table of every gene"]);
    let joint = loaded.joint;
    let names =
        joint.networks()[0].nodes.clone().map(|node| joint.name(node)).filter(|name| !name.starts_with('G'));
    assert_eq!(Vec::from_iter(names), ["AAK1", "MBD3", "SEPTIN2", "SEPTIN6"]);
}

#[test]
fn two_genes_are_not_joined_because_one_is_a_synonym_of_the_other() {
    let mut request =
        request(&[("one", "A B\nB APC\nA C1ORF2\n"), ("two", "A B\nB PROC\nA NEW\n")], &[], &[]);
    let table = "symbol\tsynonyms\nAPC\tDP2\nPROC\tAPC\nNEW\tC1orf2\n";
    request.reading.id_maps = vec![request.reading.hold("synonyms", text(table))];
    assert_eq!(links(&load(&request).unwrap()), "A-A:1 B-B:1 NEW-NEW:1");
}
