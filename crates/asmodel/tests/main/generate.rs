//! `asmodel generate`.

use crate::harness::{Sandbox, assert_mentions};

#[test]
fn the_files_fit_one_another() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate --proteins 200,300 --interactions 1500 -o .");
    assert_eq!(sandbox.read("alpha.tsv").lines().count() + sandbox.read("beta.tsv").lines().count(), 1500);
    let score = sandbox.ok("score beta-reference.txt --reference beta-reference.gmt --network beta.tsv");
    assert_mentions(&score.stdout, &["F               1.000"]);
    let enrich = sandbox.ok("enrich beta-reference.gmt --network beta.tsv --annotations beta.gaf --ontology go.obo --top 1 --min-ic 0");
    for row in enrich.stdout.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>()) {
        assert_eq!(row[0], row[2], "a complex's best term is its own");
    }
}

#[test]
fn impossible_requests_are_wrong_calls() {
    let sandbox = Sandbox::new();
    assert_mentions(&sandbox.fails(2, "generate --noise 50 -o out"), &["from 0 to 1"]);
    assert_mentions(&sandbox.fails(2, "generate --proteins 100 --interactions 9000 -o out"), &["at most"]);
    assert!(sandbox.list(".").is_empty());
}

#[test]
fn only_an_earlier_sample_is_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write("own/go.obo", "mine");
    assert!(sandbox.fails(2, "generate -o own").contains("go.obo"));
    assert_eq!((sandbox.list("own").len(), &*sandbox.read("own/go.obo")), (1, "mine"));
    sandbox.ok("generate -o sample");
    let first = sandbox.read("sample/alpha.tsv");
    sandbox.ok("generate --seed 1 -o sample");
    assert_ne!(sandbox.read("sample/alpha.tsv"), first);
}

#[test]
fn a_proteome_leaves_the_networks_unchanged() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate --proteins 200,300 -o two");
    sandbox.ok("generate --proteins 200,300 --proteomes 150 -o three");
    for name in sandbox.list("two") {
        assert_eq!(sandbox.read(&format!("two/{name}")), sandbox.read(&format!("three/{name}")), "{name}");
    }
    let proteome = sandbox.read("three/gamma-proteome.txt");
    let proteins: std::collections::BTreeSet<_> = proteome.lines().collect();
    assert_eq!(proteins.len(), 150);
    assert!(
        sandbox.read("three/gamma-reference.txt").split_whitespace().all(|member| proteins.contains(member))
    );
}
