//! `pack`, `info`, and the arguments that name inputs.

use std::fs::File;

use serde_json::Value;

use crate::harness::{Sandbox, TWO_TRIANGLES, assert_mentions, expect, shared};

const TWO_SPECIES: &str =
    "protein1 protein2 combined_score\n9606.A 9606.B 900\n9606.B 9606.C 400\n4932.X 4932.Y 800\n";

fn info(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&sandbox.ok(&format!("info --json {arguments}")).stdout).unwrap()
}

#[test]
fn a_packed_file_remembers_its_source_and_filters() {
    let sandbox = Sandbox::new();
    sandbox.write("links.txt", TWO_SPECIES).ok("pack links.txt --taxid 9606 --min-score 700 -o human.asn");
    let (text, packed) =
        (info(&sandbox, "links.txt --taxid 9606 --min-score 700"), info(&sandbox, "human.asn"));
    assert_eq!((&packed["proteins"], &packed["interactions"]), (&2.into(), &1.into()));
    for key in ["file", "sha256", "format", "filters", "dropped", "taxids"] {
        assert_eq!(text[key], packed[key], "{key}");
    }
    assert_eq!(sandbox.ok("info human.asn --edges").stdout, "9606.A\t9606.B\t900\n");
    assert_mentions(&sandbox.fails(2, "info human.asn --min-score 950"), &["pack its source again"]);
}

#[test]
fn several_species_are_listed_and_packed_together() {
    let sandbox = Sandbox::new();
    assert_mentions(&sandbox.write("links.txt", TWO_SPECIES).ok("info links.txt").stdout, &["9606", "4932"]);
    assert_mentions(&sandbox.fails(1, "pack links.txt -o out.asn"), &["--taxid", "9606", "4932"]);
    assert_eq!(sandbox.list(""), ["links.txt"]);
    sandbox.ok("pack links.txt --taxid 9606 --taxid 4932 -o out.asn");
    assert_eq!(info(&sandbox, "out.asn --taxid 4932")["interactions"], 1);
    assert_mentions(&sandbox.fails(1, "info out.asn --taxid 10090"), &["10090", "9606"]);
}

#[test]
fn a_failed_pack_keeps_the_earlier_file_and_the_input() {
    let sandbox = Sandbox::new();
    sandbox
        .write("net.tsv", TWO_TRIANGLES)
        .write("page.tab3.zip", "<html></html>")
        .write("out.asn", "earlier");
    assert_mentions(&sandbox.fails(1, "pack page.tab3.zip -o out.asn"), &["HTML"]);
    assert_mentions(&sandbox.fails(2, "pack net.tsv -o ./net.tsv"), &["would be replaced"]);
    assert_eq!([sandbox.read("out.asn"), sandbox.read("net.tsv")], ["earlier", TWO_TRIANGLES]);
    assert_eq!(sandbox.list("").len(), 3);
}

#[test]
fn a_dash_is_standard_input() {
    let sandbox = Sandbox::new();
    let input = File::open(sandbox.write("net.tsv", TWO_TRIANGLES).path("net.tsv")).unwrap();
    assert_eq!(expect(0, sandbox.command("info - --edges").stdin(input)).stdout, TWO_TRIANGLES);
}

#[test]
fn packed_and_text_inputs_give_identical_modules() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate --noise 0.4 -o .");
    for (text, packed) in [("alpha.tsv", "alpha.asn"), ("beta.tsv", "beta.asn"), ("hits.m8", "hits.asn")] {
        sandbox.ok(&format!("pack {text} -o {packed}"));
    }
    sandbox.ok("cluster alpha.tsv beta.tsv --similarity hits.m8 -k 8 -o text");
    sandbox.ok("cluster alpha.asn beta.asn --similarity hits.asn -k 8 -o packed");
    assert_eq!(sandbox.read("text/modules.tsv"), sandbox.read("packed/modules.tsv"));
}

#[test]
fn without_diamond_the_command_to_run_is_printed() {
    let sandbox = Sandbox::new();
    sandbox
        .write("y.tsv", "y z\n")
        .write("h.tsv", "h i\n")
        .write("y.fa", ">y\nMKV\n")
        .write("h's.fa", ">h\nMKL\n");
    let printed =
        expect(1, sandbox.command("cluster y.tsv h.tsv --fasta y.fa --fasta h's.fa -o out").env("PATH", ""));
    assert_mentions(
        &printed.stderr,
        &[r"makedb --in 'h'\''s.fa'", "blastp --query y.fa", "--similarity hits1.m8"],
    );
}

#[test]
#[ignore = "needs the real data"]
fn diamond_is_run_once_and_its_table_kept() {
    let sandbox = Sandbox::new();
    let proteins = "MSEQVLKRAWDTHYFNGPICEMKLDRSAVWHTQYENFGPLICKMDSERVATHWQYNLFGIPCEDKRMSVTA";
    sandbox.write("y.tsv", "y z\n").write("h.tsv", "h i\n").write("y.fa", format!(">y\n{proteins}*\n"));
    sandbox.write("h.fa", format!(">h\n{}\n", proteins.replace('K', "R")));
    let line = "cluster y.tsv h.tsv --fasta y.fa --fasta h.fa -k 2 -o out";
    assert_mentions(&sandbox.ok(line).stderr, &["with DIAMOND", "1 links"]);
    assert_mentions(&expect(0, sandbox.command(line).env("PATH", "")).stderr, &["reusing", "1 links"]);
}

#[test]
#[ignore = "needs the real data"]
fn strings_ids_become_symbols() {
    let [links, names] = ["physical.links.full", "info"]
        .map(|kind| shared(&format!("formats/string/224308.protein.{kind}.v12.0.txt")));
    let sandbox = Sandbox::new();
    let printed = expect(0, sandbox.command("info --edges --id symbol --id-map").args([names, links]));
    assert_mentions(&printed.stdout, &["dnaA\tdnaN\t682\n"]);
}

/// A sandbox with two networks, their sequences, and a `diamond` that runs `script` when it is to search.
#[cfg(unix)]
fn with_mock_diamond(script: &str) -> (Sandbox, std::process::Command) {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new();
    sandbox.write("y.tsv", "y z\n").write("h.tsv", "h i\n").write("tmp/.keep", "");
    sandbox.write("y.fa", ">unused\nMKVW\n>y a protein\nMKV\n>z\n").write("h.fa", ">h\nMKL\n>other\nMKLW\n");
    sandbox.write("bin/diamond", format!("#!/bin/sh\n[ $1 = blastp ] || exit 0\n{script}\n"));
    std::fs::set_permissions(sandbox.path("bin/diamond"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = sandbox.command("cluster y.tsv h.tsv --fasta y.fa --fasta h.fa -k 2 -o out");
    command
        .env("PATH", format!("{}:/bin:/usr/bin", sandbox.path("bin").display()))
        .env("TMPDIR", sandbox.path("tmp"));
    (sandbox, command)
}

#[test]
#[cfg(unix)]
fn diamond_searches_only_the_networks_proteins() {
    let script =
        "cat query.fasta database.fasta >../../searched; echo $* >>../../searched; echo y h 5 >hits.m8";
    let (sandbox, mut command) = with_mock_diamond(script);
    expect(0, &mut command);
    assert_mentions(&sandbox.read("searched"), &[">y\nMKV\n>h\nMKL\nblastp", "--dbsize 7 "]);
}

#[test]
#[cfg(unix)]
fn an_interrupt_during_the_search_leaves_no_temporary_folder() {
    use std::os::unix::process::ExitStatusExt;
    let (sandbox, mut command) = with_mock_diamond("kill -TERM $PPID; exec sleep 60");
    assert_eq!(command.output().unwrap().status.signal(), Some(15));
    assert_eq!(sandbox.list("tmp"), [".keep"]);
}
