//! `asmodel enrich`, on a path of ten proteins with the one cluster a, b, c.

use crate::harness::{Sandbox, assert_mentions};

const ENRICH: &str = "enrich clusters.txt --network net.tsv --annotations genes.gaf --ontology go.obo";
const TERM: &str = "[Term]\nid: GO:1\nname: target\nnamespace: biological_process\n";
/// The chance that three proteins out of ten are the three that have a term.
const ONE_IN_120: &str = "8.33333333e-3";

/// Each of `rows` is a gene, a qualifier, a term and an evidence code.
fn sandbox(ontology: &str, rows: &[&str]) -> Sandbox {
    let row = |row: &&str| {
        let [gene, qualifier, term, evidence] = row.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        format!(
            "DB\tid-{gene}\t{gene}\t{qualifier}\t{term}\tREF:1\t{evidence}\t\tP\t\t\tprotein\ttaxon:1\t20200101\tDB\n"
        )
    };
    let path: String = ('a'..'j').zip('b'..='j').map(|(u, v)| format!("{u}\t{v}\n")).collect();
    let sandbox = Sandbox::new();
    sandbox.write("net.tsv", path).write("clusters.txt", "a\tb\tc\n").write("go.obo", ontology);
    sandbox.write("genes.gaf", rows.iter().map(row).collect::<String>());
    sandbox
}

/// Each row's term and p-value, and the log.
fn enrich(sandbox: &Sandbox, options: &str) -> (Vec<String>, String) {
    let printed = sandbox.ok(&format!("{ENRICH} {options}"));
    let term_and_p = |line: &str| line.split('\t').skip(1).step_by(3).take(2).collect::<Vec<_>>().join(" ");
    let mut rows = printed.stdout.lines().map(term_and_p);
    assert_eq!(rows.next().unwrap(), "term p_value");
    (rows.collect(), printed.stderr)
}

/// Asserts that a and b, with `more` rows, give the target term a p-value of 1/120, and returns the log.
#[track_caller]
fn assert_one_in_120(more_terms: &str, more: &[&str]) -> String {
    let rows = [&["a enables GO:1 IDA", "b enables GO:1 IEA"], more].concat();
    let (found, log) = enrich(&sandbox(&format!("{TERM}{more_terms}"), &rows), "--min-ic 0");
    assert_eq!(found, [format!("GO:1 {ONE_IN_120}")]);
    log
}

/// <https://github.com/geneontology/go-ontology/issues/20504>
#[test]
fn an_alternative_identifier_is_its_term() {
    assert_one_in_120("alt_id: GO:2\n", &["c enables GO:2 IDA", "a enables GO:2 IMP"]);
}

/// <https://github.com/tanghaibao/goatools/issues/276>
#[test]
fn an_obsolete_term_is_replaced_and_an_unknown_one_counted_once() {
    let obsolete =
        "[Term]\nid: GO:2\nis_obsolete: true\nreplaced_by: GO:1\n[Term]\nid: GO:3\nis_obsolete: true\n";
    let rows = ["c enables GO:2 IDA", "c enables GO:3 IDA", "c enables GO:9 IDA", "d enables GO:9 IDA"];
    assert_mentions(&assert_one_in_120(obsolete, &rows), &["obsolete terms: 1", "ontology lacks: 1"]);
}

/// <https://github.com/Mellandd/GO3/issues/2>
#[test]
fn negated_empty_and_circular_rows_are_left_out() {
    let rows = ["c enables GO:1 IDA", "d NOT|enables GO:1 IDA", "e enables GO:1 ND", "f enables GO:1 IPI"];
    assert_one_in_120("", &rows);
    let (found, _) = enrich(&sandbox(TERM, &rows), "--min-ic 0 --exclude-evidence none");
    assert_eq!(found, ["GO:1 5.33333333e-1"]);
}

/// <https://github.com/tanghaibao/goatools/issues/117>
#[test]
fn terms_rise_along_part_of_but_not_has_part() {
    let child =
        "[Term]\nid: GO:2\nrelationship: part_of GO:1\nrelationship: has_part GO:3\n[Term]\nid: GO:3\n";
    let (found, _) = enrich(&sandbox(&format!("{TERM}{child}"), &["a enables GO:2 IDA"]), "--min-ic 0");
    assert_eq!(found, ["GO:2 3.00000000e-1", "GO:1 3.00000000e-1"]);
}

#[test]
fn information_content_is_a_natural_logarithm() {
    let child = "[Term]\nid: GO:2\nnamespace: biological_process\nis_a: GO:1\n";
    let others: Vec<_> = ('b'..='h').map(|gene| format!("{gene} enables GO:1 IDA")).collect();
    let tested = |count: usize| {
        let rows: Vec<_> = others[..count].iter().map(String::as_str).chain(["a enables GO:2 IDA"]).collect();
        enrich(&sandbox(&format!("{TERM}{child}"), &rows), "").0.len()
    };
    // ln 7 < 2 < ln 8.
    assert_eq!((tested(6), tested(7)), (0, 1));
}

#[test]
fn rows_can_be_limited_and_summarised() {
    let rows = ["a enables GO:1 IDA", "b enables GO:1 IDA", "c enables GO:1 IDA", "c enables GO:2 IDA"];
    let sandbox = sandbox(&format!("{TERM}[Term]\nid: GO:2\n"), &rows);
    let best =
        format!("1\tGO:1\ttarget\tbiological_process\t{ONE_IN_120}\t1.66666667e-2\t3\t3\t3\t10\ta b c");
    for limit in ["--top 1", "--max-q 0.05"] {
        let table = sandbox.ok(&format!("{ENRICH} --min-ic 0 {limit}")).stdout;
        assert_eq!(table.lines().skip(1).collect::<Vec<_>>(), [&best]);
    }
    let json: serde_json::Value =
        serde_json::from_str(&sandbox.ok(&format!("{ENRICH} --min-ic 0 --json")).stdout).unwrap();
    assert_eq!((&json["best"][0]["term"], &json["enriched_terms"]), (&"GO:1".into(), &0.into()));
}

#[test]
fn gene2go_is_joined_within_one_species() {
    let sandbox = sandbox(TERM, &[]);
    let path: String = (1..10).map(|gene| format!("{gene}\t{}\n", gene + 1)).collect();
    let rows = [(7, 4), (9606, 1), (9606, 2), (9606, 3)]
        .map(|(taxid, gene)| format!("{taxid}\t{gene}\tGO:1\tIDA\t-\n"));
    sandbox.write("net.tsv", path).write("clusters.txt", "1\t2\t3\n").write("genes.gaf", rows.concat());
    assert_eq!(enrich(&sandbox, "--min-ic 0").0, [format!("GO:1 {ONE_IN_120}")]);
}

#[test]
fn files_that_do_not_belong_together_are_an_error_and_write_nothing() {
    let to_file = format!("{ENRICH} -o table.tsv");
    let foreign = sandbox(TERM, &["XYZ enables GO:1 IDA"]);
    assert_mentions(&foreign.fails(1, &to_file), &["genes.gaf", "\"XYZ\"", "\"a\""]);
    assert!(!foreign.path("table.tsv").exists());
    assert_mentions(&sandbox(TERM, &["a enables GO:7 IDA"]).fails(1, &to_file), &["go.obo", "\"GO:7\""]);
}

#[test]
fn a_synonym_counts_only_where_it_is_no_other_genes_name() {
    let sandbox = sandbox(TERM, &[]);
    let genes = [("a", "d"), ("B1", "b"), ("c", ""), ("X1", "c|e"), ("X2", "e")];
    let row = |(gene, others)| format!("DB\tid{gene}\t{gene}\t\tGO:1\tREF:1\tNO_MAPPING\t\tP\t\t{others}\n");
    sandbox.write("genes.gaf", genes.map(row).concat());
    let (found, log) = enrich(&sandbox, "--min-ic 0");
    assert_eq!(found, [format!("GO:1 {ONE_IN_120}")]);
    assert_mentions(&log, &["synonym of several genes: 1"]);
}

#[test]
fn another_species_with_some_of_the_same_symbols_is_refused() {
    let rows: Vec<_> = (900..2000).map(|gene| format!("G{gene} enables GO:1 IDA")).collect();
    let sandbox = sandbox(TERM, &rows.iter().map(String::as_str).collect::<Vec<_>>());
    let path: String = (0..1000).map(|gene| format!("G{gene}\tG{}\n", gene + 1)).collect();
    sandbox.write("net.tsv", path).write("clusters.txt", "G901\tG902\n");
    assert_mentions(&sandbox.fails(1, ENRICH), &["genes.gaf", "if the species is the same"]);
}
