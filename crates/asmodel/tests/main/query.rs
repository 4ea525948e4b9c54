//! `query`, and the lists that `export` shares with it. SciPy checks its numbers in `tests/end_to_end/test_query.py`.

use crate::harness::{Sandbox, assert_mentions};

/// A run, and the members of its first complex.
fn finished_run() -> (Sandbox, Vec<String>) {
    let sandbox = Sandbox::with_fixtures();
    sandbox.ok("cluster alpha.tsv -k 20 -o out");
    let members = sandbox.table("out/complexes.tsv")[0]["proteins"].split(' ').map(String::from).collect();
    (sandbox, members)
}

#[test]
fn a_list_gives_one_answer_however_it_was_saved() {
    let (sandbox, members) = finished_run();
    let listed = [&members[1..], &["NOBODY".into()]].concat();
    let lines = |line: &dyn Fn(usize, &str) -> String| {
        (1..).zip(&listed).map(|(at, name)| line(at, name)).collect::<String>()
    };
    let plain = sandbox.write("plain.txt", listed.join("\n")).ok("query out plain.txt -o answer.tsv");
    let best = &sandbox.table("answer.tsv")[0];
    assert_eq!(
        [&best["complex"], &best["hits"], &best["others"]],
        ["C1", &members[1..].join(" "), &members[0]]
    );
    assert_mentions(&plain.stderr, &["1 name unknown in this run: NOBODY"]);

    let utf16 = "\u{feff}Gene\r\n".to_owned() + &listed.join("\r\n");
    let files = [
        listed.join(", ").to_lowercase().into_bytes(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ("\"\",\"x\"\n".to_owned() + &lines(&|at, name| format!("\"{at}\",\"{name}\"\n"))).into_bytes(),
        ("My screen;;\n\nrank;symbol;logFC\n".to_owned() + &lines(&|at, name| format!("{at};{name};1,5\n")))
            .into_bytes(),
    ];
    for file in files {
        let printed = sandbox.write("list.csv", &file).ok("query out list.csv");
        assert_eq!(printed.stdout, sandbox.read("answer.tsv"));
        assert_mentions(&printed.stderr, &["1 name unknown"]);
    }
    assert_eq!(sandbox.ok(&format!("query out {}", listed.join(","))).stdout, sandbox.read("answer.tsv"));
}

#[test]
fn a_saint_table_gives_the_preys_that_pass() {
    let (sandbox, members) = finished_run();
    let row = |(at, prey): (usize, &String)| {
        format!("{}\tP{at}\t{prey}\t{}\n", ["ONE", "TWO"][at % 2], if at == 0 { 0.3 } else { 0.01 })
    };
    let rows: String = members.iter().enumerate().map(row).collect();
    sandbox
        .write("saint.txt", format!("Bait\tPrey\tPreyGene\tBFDR\n{rows}"))
        .ok("query out saint.txt -o all.tsv");
    let best = &sandbox.table("all.tsv")[0];
    assert_eq!([&best["complex"], &best["others"]], ["C1", &members[0]]);
    let counts = [format!("ONE:{}", (members.len() - 1) / 2), format!("TWO:{}", members.len() / 2)];
    assert_mentions(&best["baits"], &[&counts[0], &counts[1]]);
    sandbox.ok("query out saint.txt --bait two -o two.tsv");
    assert_eq!(sandbox.table("two.tsv")[0]["count"], (members.len() / 2).to_string());
    assert_mentions(&sandbox.fails(1, "query out saint.txt --bait three"), &["ONE, TWO"]);
}

#[test]
fn export_takes_the_same_lists_and_goes_on_past_an_unknown_name() {
    let (sandbox, members) = finished_run();
    sandbox.write("list.txt", format!("gene\nNOBODY\n{}\n", members[0]));
    for list in ["list.txt".into(), format!("NOBODY,{}", members[0]), format!("NOBODY -p {}", members[0])] {
        let printed = sandbox.ok(&format!("export out -f gmt -p {list}"));
        assert!(printed.stdout.starts_with("C1_alpha") && printed.stderr.contains("NOBODY"), "{list}");
    }
}

#[test]
fn what_cannot_be_queried_is_explained_and_harms_no_file() {
    let (sandbox, members) = finished_run();
    sandbox
        .write("list.txt", members.join("\n"))
        .write("other.txt", "TP53\nBRCA1\n")
        .write("header.txt", "gene\n");
    let cases = [
        ("out other.txt", 1, "TP53"),
        ("out header.txt", 1, "empty"),
        ("out missing.txt", 1, "cannot be read"),
        (". list.txt", 1, "no finished run"),
        ("out list.txt --background other.txt", 1, "background"),
        ("out list.txt --network beta", 2, "alpha"),
        ("out list.txt -o list.txt", 2, "is an input"),
        ("out list.txt -o out/complexes.tsv", 2, "finished run"),
    ];
    for (arguments, code, part) in cases {
        assert_mentions(&sandbox.fails(code, &format!("query {arguments}")), &[part]);
    }
}
