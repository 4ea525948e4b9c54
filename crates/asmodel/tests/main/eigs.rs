//! `eigs` and `bench`.

use std::f64::consts::{PI, TAU};
use std::fmt::Write;

use serde_json::Value;

use crate::harness::{Sandbox, TWO_TRIANGLES, assert_mentions, expect, shared};

fn numbers(text: &str) -> Vec<f64> {
    text.lines().map(|line| line.parse().unwrap()).collect()
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], bound: f64) {
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert!((found - expected).abs() <= bound, "{found} is not {expected}");
    }
}

/// The second difference matrix, whose eigenvalues are 2 − 2 cos(jπ / (order + 1)).
fn second_difference(order: usize, scale: f64) -> String {
    let mut text =
        format!("%%MatrixMarket matrix coordinate real symmetric\n{order} {order} {}\n", 2 * order - 1);
    (1..=order).for_each(|i| writeln!(text, "{i} {i} {:e}", 2.0 * scale).unwrap());
    (1..order).for_each(|i| writeln!(text, "{} {i} {:e}", i + 1, -scale).unwrap());
    text
}

#[test]
fn every_solver_finds_the_spectrum_of_a_ring() {
    let ring: String = (0..300).map(|node| format!("p{node}\tp{}\n", (node + 1) % 300)).collect();
    let sandbox = Sandbox::new();
    sandbox.write("ring.tsv", ring);
    let expected = [0.0, 1.0, 1.0, 2.0, 2.0].map(|turns: f64| (turns * TAU / 300.0).cos());
    for solver in ["auto", "lanczos", "plain-lanczos", "lobpcg", "chebyshev", "dense"] {
        let printed = sandbox.ok(&format!("eigs ring.tsv -k 5 --tol 1e-10 --solver {solver}"));
        assert_near(&numbers(&printed.stdout), &expected, 1e-10);
    }
    assert_near(&numbers(&sandbox.ok("eigs ring.tsv -k 1 --smallest").stdout), &[-1.0], 1e-3);
}

#[test]
fn a_matrix_of_any_scale_keeps_its_digits() {
    let sandbox = Sandbox::new();
    for scale in [1e-60, 1e-12, 1.0, 1e12] {
        sandbox.write("m.mtx", second_difference(200, scale));
        let expected = |ranks: [f64; 2]| ranks.map(|j| scale * (2.0 - 2.0 * (j * PI / 201.0).cos()));
        let printed = sandbox.ok("eigs m.mtx -k 2 --smallest --tol 1e-11");
        assert_near(&numbers(&printed.stdout), &expected([1.0, 2.0]), 1e-11 * scale);
        assert_near(&numbers(&sandbox.ok("eigs m.mtx -k 2").stdout), &expected([200.0, 199.0]), 4e-3 * scale);
    }
}

#[test]
fn every_layout_of_a_matrix_gives_one_spectrum() {
    let sandbox = Sandbox::new();
    for body in [
        "coordinate real general\n% note\n\n3 3 4\n1 2 1.0\n2 1 1.0000000001\n2 3 1\n3 2 1D0\n",
        "Coordinate Pattern Symmetric\r\n3 3 2\r\n1 2\r\n2\t3\r\n",
        "coordinate integer symmetric\n3 3 3\n2 1 3\n2 1 -2\n3 2 1",
        "array real general\n3 3\n0\n1\n0\n1\n0\n1\n0\n1\n0\n",
        "array real symmetric\n3 3\n0\n1\n0\n0\n1\n0\n",
    ] {
        let printed =
            sandbox.write("path.txt", format!("%%MatrixMarket matrix {body}")).ok("eigs path.txt -k 3");
        assert_near(&numbers(&printed.stdout), &[2f64.sqrt(), 0.0, -(2f64.sqrt())], 1e-6);
    }
}

#[test]
fn a_faulty_matrix_is_refused_with_its_fault() {
    let sandbox = Sandbox::new();
    for (body, fault) in [
        ("real general\n2 3 1\n1 1 1\n", "line 2: the matrix is 2 by 3, not square"),
        ("real general\n2 2 2\n1 2 1\n2 1 3\n", "not symmetric: entry (1, 2) is 1.0 but (2, 1) is 3.0"),
        ("real general\n2 2 1\n2 1 3\n", "not symmetric"),
        ("real symmetric\n2 2 2\n1 2 1\n2 1 1\n", "line 4: a symmetric file holds one triangle"),
        ("real symmetric\n2 2 2\n1 1 1\n", "ends after 1 of its 2 entries"),
        ("real symmetric\n2 2 1\n1 1 1\n2 2 1\n", "line 4: there are more entries"),
        ("real symmetric\n2 2 1\n0 1 1\n", "line 3: the index \"0\" is not from 1 to 2"),
        ("real symmetric\n2 2 1\n1 1 NaN\n", "line 3: the value \"NaN\""),
        ("real symmetric\n9000000000 9000000000 1\n", "over the limit"),
        ("complex symmetric\n2 2 1\n2 1 1 1\n", "not Hermitian"),
        ("real skew-symmetric\n2 2 0\n", "skew-symmetric"),
    ] {
        sandbox.write("m.mtx", format!("%%MatrixMarket matrix coordinate {body}"));
        assert_mentions(&sandbox.fails(1, "eigs m.mtx -k 1 --vectors v.npy"), &["m.mtx", fault]);
        assert_eq!(sandbox.list(""), ["m.mtx"]);
    }
}

#[test]
fn wrong_calls_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("tt.tsv", TWO_TRIANGLES).write("m.mtx", second_difference(3, 1.0));
    for call in
        ["tt.tsv", "tt.tsv -k 0", "tt.tsv -k 2 --tol 0", "tt.tsv m.mtx -k 1", "m.mtx --export-matrix x"]
    {
        sandbox.fails(2, &format!("eigs {call}"));
    }
    assert_mentions(&sandbox.fails(1, "eigs tt.tsv -k 7"), &["6", "7"]);
}

#[test]
fn the_exported_matrix_has_the_spectrum_of_the_walk() {
    let sandbox = Sandbox::new();
    sandbox
        .write("x.tsv", TWO_TRIANGLES)
        .write("y.tsv", "p\tq\nq\tr\ns\tt\n")
        .write("s.tsv", "a\tp\t0.9\ne\tr\t0.4\n");
    let direct = sandbox
        .ok("eigs x.tsv y.tsv --similarity s.tsv -k 11 --tol 1e-12 --export-matrix m.mtx --rows rows.tsv");
    assert_near(
        &numbers(&sandbox.ok("eigs m.mtx -k 11 --tol 1e-12").stdout),
        &numbers(&direct.stdout),
        1e-11,
    );
    assert_eq!(sandbox.read("rows.tsv").lines().nth(7), Some("y\tp"));
}

#[test]
fn a_run_at_its_limit_fails_and_prints_what_converged() {
    let sandbox = Sandbox::new();
    sandbox.write("m.mtx", second_difference(2000, 1.0).replace("\n1 1 2e0", "\n1 1 50"));
    let printed =
        expect(1, &mut sandbox.command("eigs m.mtx -k 5 --tol 1e-9 --max-applications 900 --vectors v.npy"));
    assert_near(&numbers(&printed.stdout), &[50.0 + 1.0 / 48.0], 1e-7);
    assert_mentions(&printed.stderr, &["1 of 5"]);
    assert_eq!(sandbox.list(""), ["m.mtx"]);
}

#[test]
fn a_walk_at_its_limit_tells_how_far_each_pair_came() {
    let sandbox = Sandbox::new();
    sandbox.write("chain.tsv", (1..3000).map(|node| format!("p{}\tp{node}\n", node - 1)).collect::<String>());
    let call = "eigs chain.tsv -k 5 --tol 1e-10 --solver plain-lanczos --max-applications 900 --json";
    let answer = json(&expect(1, &mut sandbox.command(call)).stdout);
    let [values, residuals, further] =
        ["eigenvalues", "residuals", "unconverged"].map(|key| answer[key].as_array().unwrap());
    assert!(answer["converged"] == false && values.len() == residuals.len(), "{answer}");
    assert!(values.len() + further.len() == 5 && further[0]["residual"].as_f64() > Some(1e-10), "{answer}");
}

#[test]
fn bench_verifies_every_combination() {
    let sandbox = Sandbox::new();
    sandbox.write("m.mtx", second_difference(200, 3.0));
    let call = "bench m.mtx -k 2,9 --solver lanczos,dense --tol 1e-3,1e-9 --thread-counts 1,2 --repeats 2";
    let record: Value =
        serde_json::from_str(&sandbox.ok(&format!("{call} --json --plot p.svg")).stdout).unwrap();
    let runs = record["runs"].as_array().unwrap();
    assert_eq!(runs.len(), 16);
    for run in runs {
        assert!(
            run["fault"].is_null() && run["seconds"].is_f64() && run["history"][0]["residual"].is_f64(),
            "{run}"
        );
        assert_near(&[run["eigenvalues"][0].as_f64().unwrap()], &[6.0 + 6.0 * (PI / 201.0).cos()], 0.012);
    }
    assert_mentions(&sandbox.read("p.svg"), &["k = 9, tolerance 1e-9", "dense, threads: 2"]);
    let table = sandbox.ok(&format!("{call} --tsv")).stdout;
    assert!(table.lines().count() == 17 && table.lines().all(|line| line.split('\t').count() == 21));
}

#[test]
fn bench_gives_no_time_for_a_failed_solve() {
    let sandbox = Sandbox::new();
    sandbox.write("m.mtx", second_difference(400, 1.0));
    let printed =
        expect(1, &mut sandbox.command("bench m.mtx -k 5 --solver lobpcg --tol 1e-9 --max-applications 200"));
    assert_eq!(printed.stdout.lines().nth(1).unwrap().split_whitespace().nth(5), Some("-"));
}

fn mode(j: f64, order: usize) -> f64 {
    2.0 - 2.0 * (j * PI / (order + 1) as f64).cos()
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn a_stiff_matrix_has_six_digits_by_default_and_a_given_tolerance_keeps_its_meaning() {
    let sandbox = Sandbox::new();
    sandbox.write("m.mtx", second_difference(900, 1.0).replace("\n1 1 2e0", "\n1 1 1e13"));
    let answer = json(&sandbox.ok("eigs m.mtx -k 2 --smallest --json").stdout);
    let found =
        [0, 1].map(|rank| answer["eigenvalues"][rank].as_f64().unwrap() / mode(1.0 + rank as f64, 899));
    assert_near(&found, &[1.0, 1.0], 5e-7);
    assert!(
        answer["proven"] == true
            && answer["norm"].as_f64() > Some(0.99e13)
            && answer["residuals"][1].is_f64()
    );
    let table = sandbox.ok("bench m.mtx -k 2 --smallest --solver lanczos --tol 1e-3 --repeats 1").stdout;
    assert_mentions(&table, &["only 0 digits"]);
}

#[test]
fn a_shift_a_mass_a_magnitude_and_a_start() {
    let sandbox = Sandbox::new();
    let mass: String = (1..=300).map(|i| format!("{i} {i} 4\n")).collect();
    sandbox.write("b.mtx", format!("%%MatrixMarket matrix coordinate real symmetric\n300 300 300\n{mass}"));
    sandbox.write("m.mtx", second_difference(300, -1.0)).write("bad.mtx", second_difference(3, 1.0));
    let solve = |options: &str| numbers(&sandbox.ok(&format!("eigs m.mtx -k 2 {options}")).stdout);
    assert_near(&solve("--sigma -1e0"), &[100.0, 101.0].map(|j| -mode(j, 300)), 1e-7);
    assert_near(&solve("--largest-magnitude --vectors v.npy"), &[300.0, 299.0].map(|j| -mode(j, 300)), 1e-7);
    assert_near(&solve("--mass b.mtx --start v.npy"), &[1.0, 2.0].map(|j| -mode(j, 300) / 4.0), 1e-11);
    sandbox.ok("bench m.mtx -k 2 --mass b.mtx --sigma -0.3 --repeats 1");
    assert_mentions(&sandbox.fails(1, "eigs m.mtx -k 2 --mass m.mtx"), &["positive definite"]);
    assert_mentions(&sandbox.fails(1, "eigs bad.mtx -k 2 --start v.npy"), &["v.npy", "(300,2)", "3 rows"]);
    assert_mentions(&sandbox.fails(1, "eigs m.mtx -k 2 --sigma -1 --solver lobpcg"), &["shift-invert"]);
    for call in ["--sigma 1 --smallest", "--vectors m.mtx", "--mass b.mtx --vectors b.mtx"] {
        sandbox.fails(2, &format!("eigs m.mtx -k 2 {call}"));
    }
}

#[test]
fn no_output_replaces_an_input() {
    let sandbox = Sandbox::new();
    sandbox.write("in.tsv", "A\tB\nB\tC\n");
    for output in ["eigs --rows", "eigs --vectors", "eigs --export-matrix", "bench --plot", "bench -o"] {
        sandbox.fails(2, &format!("{output} in.tsv in.tsv -k 1"));
        assert_eq!(sandbox.read("in.tsv"), "A\tB\nB\tC\n");
    }
}

#[test]
fn bench_goes_on_past_a_bad_matrix_a_slow_solver_and_a_wrong_reference() {
    let sandbox = Sandbox::new();
    let mut archive = tar::Builder::new(Vec::new());
    for (name, text) in [("a/a_b.mtx", second_difference(2, 1.0)), ("a/a.mtx", second_difference(50, 1.0))] {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        archive.append_data(&mut header, name, text.as_bytes()).unwrap();
    }
    sandbox.write("a.tar", archive.into_inner().unwrap()).write("bad.mtx", "nonsense");
    sandbox.write("a.txt", (1..=50).map(|j| format!("{}\n", mode(j.into(), 50))).collect::<String>());
    sandbox.write("b.mtx", second_difference(50, 1.0001)).write("long.mtx", second_difference(20_000, 1.0));
    let references = "--reference a.txt ".repeat(3);
    let call = format!("bench a.tar bad.mtx b.mtx -k 3 --solver auto {references} --json --profile p.svg");
    let runs = json(&expect(1, &mut sandbox.command(&call)).stdout)["runs"].take();
    assert!(runs[0]["relative_error"].as_f64().unwrap() < 1e-12 && runs[0]["cpu_seconds"].is_f64(), "{runs}");
    assert_mentions(runs[1]["fault"].as_str().unwrap(), &["bad.mtx", "banner"]);
    assert_mentions(runs[2]["fault"].as_str().unwrap(), &["relative error of 1.0e-4"]);
    assert_mentions(&sandbox.read("p.svg"), &["3 problems", "auto, threads"]);
    let call = "bench long.mtx -k 3 --solver lobpcg --reference a.txt --time-limit 0.01";
    assert_mentions(&expect(1, &mut sandbox.command(call)).stdout, &["time limit of 10ms"]);
}

#[test]
#[ignore = "needs the real data"]
fn the_real_spectra_match_dense_solves() {
    for (case, inputs) in [
        ("yeast", "yeast-dip.tsv yeast-biogrid-2011.tsv --similarity yeast-yeast.m8.gz"),
        ("human", "human-hprd.tsv human-pips.tsv --similarity human-human.m8.gz"),
        ("cross", "yeast-dip.tsv human-hprd.tsv --similarity yeast-human.m8.gz"),
        ("weighted", "yeast-collins.tsv yeast-dip.tsv --similarity yeast-yeast.m8.gz"),
        ("hprd-alone", "human-hprd.tsv"),
    ] {
        let truth = numbers(&std::fs::read_to_string(shared(&format!("data/spectra/{case}.txt"))).unwrap());
        for (k, tolerance, bound) in [(1000, "1e-3", 1e-4), (3000, "1e-3", 1e-4), (200, "1e-10", 1e-8)] {
            let mut command = Sandbox::new().command(&format!("eigs {inputs} -k {k} --tol {tolerance}"));
            let printed = expect(0, command.current_dir(shared("data")));
            assert_near(&numbers(&printed.stdout), &truth[..k], bound);
        }
    }
}
