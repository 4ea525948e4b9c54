//! Cells that stand where a protein should, and are not one.

use asmodel_formats::network::Options;

use crate::harness::*;

#[test]
fn a_group_of_proteins_counts_as_one_of_them() {
    for group in ["OLD1;MED29", "MED29; OLD1", "OLD1,MED29", "OLD1 /// MED29", "OLD1|MED29", "CON__P1;MED29"]
    {
        let text = format!("MED4\tMED29\nMED6\t{group}\n");
        let (network, provenance) = read_with(text, Options::default()).unwrap();
        assert_eq!(network, "MED29-MED4 MED29-MED6", "{group}");
        assert_mentions(&provenance.warnings.concat(), &["group of proteins"]);
    }
    assert_eq!(
        read("ADE5,7\tsp|P04637|P53_HUMAN\nNav 1.5\tADE5,7\n"),
        "ADE5,7-Nav 1.5 ADE5,7-sp|P04637|P53_HUMAN"
    );
}

#[test]
fn a_weight_among_the_names_is_refused() {
    for text in
        ["a\tb 0.5\nb\tc 0.25\n", "a b:0.5\nb c:0.25\n", "a\tb\nb\tc\nc\ta,0.5\n", "a\tb (0.5)\nb\tc (0.7)\n"]
    {
        assert_refused(text, &["a number attached"]);
    }
}

#[test]
fn chemicals_are_left_out() {
    let text = "KA\tin-complex-with\tKB\nKA\tcontrols-production-of\tatp\nKB\tinteracts-with\tCHEBI:15422\nKB\tin-complex-with\tKC\n";
    let options = Options { format: Some(asmodel_formats::network::Format::Sif), ..Options::default() };
    let (network, provenance) = read_with(text, options).unwrap();
    assert_eq!((&*network, provenance.dropped["not a protein"]), ("KA-KB KB-KC", 2));
    let extended = "PARTICIPANT_A\tINTERACTION_TYPE\tPARTICIPANT_B\tSOURCE\nKA\tinteracts-with\tKB\tx\n\
                    KA\tchemical-affects\tCHEBI:1\tx\n\nPARTICIPANT\tPARTICIPANT_TYPE\tNAME\nKA\tProteinReference\tKA_HUMAN\n";
    assert_eq!(read(extended), "KA-KB");
    assert_eq!(read("KA\tKB\nKB\tCHEMBL25\nCID:2244\tKA\n"), "KA-KB");
}

#[test]
fn ends_in_two_kinds_of_identifier_are_refused() {
    assert_refused(
        "bait\tprey\nTP53\tQ00987\nMDM2\tP04637\n",
        &["symbols", "UniProt accessions", "`columns`"],
    );
    assert_refused("ENSG00000141510\tMDM2\nENSG00000135679\tTP53\n", &["Ensembl genes", "symbols"]);
}

#[test]
fn a_name_that_starts_a_formula_is_damage() {
    for name in ["=1+1", "+A1", "-A1", "@SUM(A1)", "#NAME?"] {
        assert_refused(format!("a\tb\nb\t{name}\n"), &["line 2", name, "damaged"]);
        assert_refused(format!("a pp b\nb pp {name}\n"), &["line 2", name, "damaged"]);
    }
    assert_eq!(read("a=b\tc+d\n"), "a=b-c+d");
}
