//! `cluster`: its files, its methods and its refusals.

use std::collections::BTreeSet;

use crate::harness::{Sandbox, TWO_TRIANGLES, assert_mentions};
use crate::runs::{PAIR, STANDARDS, edge_list};

const FILES: [&str; 13] = [
    "alpha.complexes.txt",
    "alpha.modules.txt",
    "beta.complexes.txt",
    "beta.modules.txt",
    "clusters.bin",
    "complexes.tsv",
    "complexes.xlsx",
    "conservation.tsv",
    "conserved.tsv",
    "members.tsv",
    "modules.tsv",
    "report.html",
    "run.json",
];

#[test]
fn every_method_writes_every_file_and_places_every_protein_once() {
    let sandbox = Sandbox::with_fixtures();
    for method in ["asmodel", "walk", "ncut", "mcl", "rmcl"] {
        assert_eq!(sandbox.ok(&format!("cluster {PAIR} --method {method} -o {method}")).stdout, "");
        assert_eq!(sandbox.list(method), FILES);
        let rows = sandbox.table(&format!("{method}/modules.tsv"));
        for network in ["alpha", "beta"] {
            let given: BTreeSet<_> = sandbox.sets(&format!("{network}.tsv")).into_iter().flatten().collect();
            let mut own: Vec<_> = rows.iter().filter(|row| row["network"] == network).collect();
            assert!(own.iter().map(|row| &row["protein"]).eq(&given), "{method}");
            own.sort_by_key(|row| row["module"].parse::<u32>().unwrap());
            let modules = own.chunk_by(|a, b| a["module"] == b["module"]);
            let shares: Vec<Vec<_>> =
                modules.map(|rows| rows.iter().map(|row| &*row["protein"]).collect()).collect();
            assert_eq!(sandbox.sets(&format!("{method}/{network}.modules.txt")), shares, "{method}");
        }
    }
}

#[test]
fn the_tables_of_complexes_agree_with_each_other_and_with_the_networks() {
    let sandbox = Sandbox::with_fixtures();
    sandbox.ok(&format!("cluster {PAIR} -o out"));
    let complexes = sandbox.table("out/complexes.tsv");
    let conserved = sandbox.table("out/conserved.tsv");
    assert!(complexes.len() > 20 && !conserved.is_empty());
    for complex in &complexes {
        let (network, members) = (&complex["network"], complex["proteins"].split(' ').collect::<Vec<_>>());
        let is_listed =
            sandbox.sets(&format!("out/{network}.complexes.txt")).iter().any(|set| *set == members);
        let is_parent = complexes.iter().any(|other| other["parent"] == complex["complex"]);
        assert!(is_listed || is_parent || !complex["parent"].is_empty(), "{complex:?}");
        let edges = sandbox.sets(&format!("{network}.tsv"));
        let inside = edges.iter().filter(|ends| ends.iter().all(|end| members.contains(&&**end)));
        assert_eq!(complex["observed"], inside.count().to_string());
    }
    for set in &conserved {
        for (place, side) in ["a", "b"].into_iter().enumerate() {
            let complex =
                complexes.iter().find(|row| row["complex"] == set[&format!("complex_{side}")]).unwrap();
            assert_eq!(complex["proteins"], set[&format!("proteins_{side}")]);
            assert_mentions(&complex["conserved"], &[&set["conserved"]]);
            let mut paired = set["pairs"].split(' ').map(|pair| pair.split('=').nth(place).unwrap());
            assert!(paired.all(|protein| complex["proteins"].split(' ').any(|member| member == protein)));
        }
    }
}

#[test]
fn the_record_says_what_was_done() {
    let sandbox = Sandbox::new();
    sandbox.write("net.tsv", TWO_TRIANGLES.to_owned() + "a\ta\n");
    let printed = sandbox.ok("cluster net.tsv -k 2 --seed 7 --solver dense -o out").stderr;
    assert_mentions(&printed, &["2 modules", "report.html"]);
    assert!(!printed.contains('\u{1b}'), "a progress bar is for terminals");
    let record = sandbox.record("out");
    assert_eq!(record["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!((&record["seed"], &record["parameters"]["k"]), (&7.into(), &2.into()));
    assert_eq!(record["solver"][0]["solver"], "dense");
    // From `sha256sum`.
    assert_mentions(
        &record["inputs"].to_string(),
        &["97d28e5dfc7b57e1985923d6f20ead02ef9a777208448dfa893fcc77d4cf6c7f", "self"],
    );
    let seconds = |phase: &str| record["seconds"][phase].as_f64().unwrap();
    let phases = ["read", "eigensolve", "kmeans", "complexes", "evaluate", "draw", "write"];
    assert!((phases.map(seconds).iter().sum::<f64>() - seconds("total")).abs() < 1e-9);
    let quiet = sandbox.ok("cluster net.tsv -k 2 -q -o out").stderr;
    assert!(quiet.starts_with("warning: net: no complex") && quiet.lines().count() == 1, "{quiet}");
}

#[test]
fn scores_and_terms_of_a_run_are_those_of_score_and_enrich() {
    let sandbox = Sandbox::with_fixtures();
    sandbox.ok(&format!("cluster {PAIR} {STANDARDS} -o out"));
    let record = sandbox.record("out");
    for kind in ["complexes", "modules"] {
        let clusters = format!("out/beta.{kind}.txt --network beta.tsv");
        let score = sandbox.ok(&format!("score {clusters} --reference beta-reference.gmt --json")).stdout;
        let score: serde_json::Value = serde_json::from_str(&score).unwrap();
        assert_eq!(record["networks"][1]["reference"][kind]["f"], score["f"]);

        sandbox.ok(&format!("enrich {clusters} --annotations beta.gaf --ontology go.obo -o terms.tsv"));
        let significant = |name: &str| -> Vec<_> {
            let rows =
                sandbox.table(name).into_iter().filter(|row| row["q_value"].parse::<f64>().unwrap() <= 0.05);
            rows.map(|row| (row["term"].clone(), row["p_value"].clone())).collect()
        };
        assert!(!significant("terms.tsv").is_empty());
        assert_eq!(significant(&format!("out/beta.{kind}.go.tsv")), significant("terms.tsv"));
    }
    let known = sandbox.sets("alpha-reference.gmt");
    let best = &sandbox.table("out/complexes.tsv")[0];
    assert!(known.iter().any(|set| set[0] == best["name"]), "{best:?}");
}

#[test]
fn ncut_divides_each_network_into_k() {
    let sandbox = Sandbox::new();
    sandbox.write("one.tsv", TWO_TRIANGLES).write("two.tsv", TWO_TRIANGLES);
    sandbox.ok("cluster one.tsv two.tsv --method ncut -k 2 -o out");
    assert_eq!(sandbox.record("out")["modules"], 4);
    assert_eq!(sandbox.read("out/two.modules.txt"), "a\tb\tc\nd\te\tf\n");
}

#[test]
fn every_k_works_on_small_graphs() {
    let sandbox = Sandbox::new();
    sandbox.write("triangles.tsv", TWO_TRIANGLES).write("star.tsv", edge_list("h-p h-q h-r h-s"));
    sandbox.write("edge.tsv", edge_list("x-y")).write("links.tsv", "a\th\t1\nf\tp\t0.5\n");
    let cases = [
        ("edge.tsv", 2),
        ("star.tsv", 5),
        ("triangles.tsv", 6),
        ("triangles.tsv star.tsv --similarity links.tsv", 11),
    ];
    for (inputs, proteins) in cases {
        for k in 1..=proteins {
            sandbox.ok(&format!("cluster {inputs} -k {k} -o out"));
            let rows = sandbox.table("out/modules.tsv");
            let modules: BTreeSet<usize> = rows.iter().map(|row| row["module"].parse().unwrap()).collect();
            assert_eq!((rows.len(), modules), (proteins, (1..=k).collect()), "{inputs}");
        }
        sandbox.ok(&format!("cluster {inputs} -o out"));
    }
}

#[test]
fn bad_calls_and_inputs_are_explained_and_leave_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("net.tsv", TWO_TRIANGLES).write("other.tsv", edge_list("p-q q-r")).write("empty.tsv", "");
    for weight in ["-0.3", "NaN", "high"] {
        sandbox.write(&format!("{weight}/w.tsv"), format!("a\tc\t1\nb\tc\t2\na\tb\t{weight}\n"));
    }
    let hit = |query, subject| format!("{query}\t{subject}\t90\t100\t0\t0\t1\t100\t1\t100\t1e-50\t200\n");
    sandbox.write("hits.m8", hit("Y1", "H1") + &hit("Y1", "Y1") + &hit("H1", "H1"));
    let cases: [(&str, i32, &[&str]); 14] = [
        ("net.tsv -k 0", 2, &["-k"]),
        ("net.tsv -k 7", 2, &["7", "6"]),
        ("net.tsv --cut -1", 2, &["--cut"]),
        ("net.tsv --max-fdr 2", 2, &["--max-fdr"]),
        ("net.tsv --method mcl --inflation 1", 2, &["--inflation"]),
        ("net.tsv --max-memory 8", 2, &["8G"]),
        ("net.tsv -k 2 --max-memory 1M", 1, &["MB", "fit"]),
        ("absent.tsv", 1, &["absent.tsv"]),
        ("empty.tsv", 1, &["empty.tsv"]),
        ("./-0.3/w.tsv", 1, &["w.tsv", "3", "-0.3"]),
        ("NaN/w.tsv", 1, &["w.tsv", "3", "NaN"]),
        ("high/w.tsv", 1, &["w.tsv", "3", "high"]),
        ("net.tsv other.tsv --similarity hits.m8", 1, &["hits.m8", "Y1"]),
        ("net.tsv --reference other.tsv", 1, &["other.tsv"]),
    ];
    for (arguments, code, parts) in cases {
        assert_mentions(&sandbox.fails(code, &format!("cluster {arguments} -o new/out")), parts);
        assert!(!sandbox.path("new").exists(), "{arguments}");
    }
}

#[test]
fn a_tight_budget_lowers_a_chosen_k_and_refuses_a_given_one() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate --proteins 3000,3000 -o .");
    let estimate = |k: usize| -> usize {
        let refusal = sandbox.fails(1, &format!("cluster {PAIR} -k {k} --max-memory 1M -o out"));
        refusal.rsplit("needs about ").next().unwrap().split(' ').next().unwrap().parse().unwrap()
    };
    let budget = format!("--max-memory {}M", estimate(20));
    assert_mentions(&sandbox.ok(&format!("cluster {PAIR} {budget} -o out")).stderr, &["does not fit"]);
    let record = sandbox.record("out");
    assert_mentions(&record["warnings"].to_string(), &["does not fit"]);
    let fits = format!("k = {} would fit", record["parameters"]["k"]);
    assert_mentions(&sandbox.fails(1, &format!("cluster {PAIR} -k 2000 {budget} -o out")), &[&fits]);
}
