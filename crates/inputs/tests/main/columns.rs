//! Columns whose values are not what their position or title suggests.

use asmodel_formats::network::Options;

use crate::harness::*;

fn columns(columns: &str) -> Options {
    Options { columns: Some(columns.parse().unwrap()), ..Options::default() }
}

#[test]
fn chances_never_become_strengths() {
    let rows = "a\tb\t1e-80\nb\tc\t3e-12\nc\td\t0.002\nd\te\t0.04\n";
    for header in ["", "source\ttarget\tscore\n"] {
        assert_refused(format!("{header}{rows}"), &["p-values or e-values", "`unweighted`"]);
    }
    let table = |name: &str, values: [f64; 2]| {
        format!("source\ttarget\t{name}\na\tb\t{}\nb\tc\t{}\n", values[0], values[1])
    };
    for name in ["p", "P-value", "padj", "FDR", "E_value"] {
        assert_eq!(read(table(name, [0.05, 1e-9])), "a-b b-c", "{name}");
        assert_refused(
            table(name, [0.01, 0.25]),
            &["line 3", name, "`max-bfdr = 0.05`", "`columns = source,target`"],
        );
        let filtered = Options { max_bfdr: "0.05".parse().ok(), ..Options::default() };
        assert_eq!(read_with(table(name, [0.01, 0.25]), filtered).unwrap().0, "a-b", "{name}");
    }
    for name in ["PMID", "year"] {
        assert_eq!(read(table(name, [2001.0, 2002.0])), "a-b b-c", "{name}");
    }
    assert_refused(table("distance", [0.5, 0.25]), &["distance", "`columns = source,target`"]);
    assert_eq!(read("source\ttarget\t-log10(p)\na\tb\t8\nb\tc\t2\n"), "a-b:8 b-c:2");
    assert!(read_with(rows, columns("1,2,3")).unwrap().0.ends_with("d-e:0.04"));
    for table in ["y h 0.0\nz i 1e-50\ny i 0.3\n", "query subject evalue\ny h 0.01\n"] {
        assert_fails(join(&["y z\n", "h i\n"], &[table]), &["e-values"]);
    }
}

#[test]
fn a_third_column_that_is_no_weight_is_left_out() {
    for thirds in [["Y2H", "AP-MS", "Y2H"], ["1999", "2006", "2021"], ["16429126", "16554755", "11805837"]] {
        let text = format!("a\tb\t{}\nb\tc\t{}\nc\td\t{}\n", thirds[0], thirds[1], thirds[2]);
        let (network, provenance) = read_with(text, Options::default()).unwrap();
        assert_eq!(network, "a-b b-c c-d");
        assert_mentions(&provenance.warnings.concat(), &["third column"]);
    }
}

#[test]
fn a_bit_score_must_behave_like_one() {
    let longer = "y\th\t70\t90\t90\t90\t5\t0\t1\t90\t1\t90\t1e-30\t100\n";
    assert_fails(join(&["y z\n", "h i\n"], &[longer]), &["columns 13 and 14", "`similarity-columns`"]);
    let appended = hits("y h 100, y y 200, h h 200").replace('\n', "\t90\t95\n");
    assert_eq!(links(&join(&["y z\n", "h i\n"], &[&appended]).unwrap()), "y-h:0.5");
}

#[test]
fn a_saved_index_is_no_protein() {
    for text in [
        ",source,target,weight\n0,a,b,2\n1,b,c,3\n",
        ",0,1,2\n0,a,b,2\n1,b,c,3\n",
        "Unnamed: 0,left,right,weight\n7,a,b,2\n9,b,c,3\n",
        "\"from\" \"to\" \"weight\"\n\"1\" \"a\" \"b\" 2\n\"2\" \"b\" \"c\" 3\n",
        "0\ta\tb\t2\n1\tb\tc\t3\n",
        "0,1,2\na,b,2\nb,c,3\n",
    ] {
        assert_eq!(read(text), "a-b:2 b-c:3", "{text}");
    }
}

#[test]
fn an_untitled_index_before_numbered_proteins_is_refused_in_any_order() {
    let table = |row: fn(usize) -> String| (0..60).map(row).collect::<String>();
    let indexed: [fn(usize) -> String; 4] = [
        |row| format!("{row},{},{}\n", row % 20, (row * 7 + 1) % 19),
        |row| format!("{},{},{}\n", 3 * row + 2, row % 20, (row * 7 + 1) % 19),
        |row| format!("{},{},{}\n", row * 37 % 60, row % 20, (row * 7 + 1) % 19),
        |row| format!("{},{},{},0.5\n", row * 37 % 60, row % 20, (row * 7 + 1) % 19),
    ];
    indexed.into_iter().for_each(|row| assert_refused(table(row), &["saved index"]));
    let counted = table(|row| format!("{},{},{}\n", row * 37 % 60, row * 11 % 61 + 1, row % 5 + 1));
    assert!(read(counted).contains("12-37:2"));
}

#[test]
fn a_square_matrix_is_an_adjacency_matrix() {
    for text in [
        ",a,b,c\na,0,2,0\nb,2,0,3\nc,0,3,0\n",
        "gene\tc\ta\tb\na\t0\t1\t2\nb\t3\t2\t1\nc\t1\t0\t3\n",
        "\"a\" \"b\" \"c\"\n\"a\" 0 2 0\n\"b\" NA 0 3\n\"c\" NA NA 0\n",
        ",A,B,C\na,0,2,0\nb,2,0,3\nc,0,3,0\n",
        "a,b,c\n0,2,0\n2,0,3\n0,3,0\n",
    ] {
        assert_eq!(read(text), "a-b:2 b-c:3", "{text}");
    }
    assert_eq!(
        read("0.0e+00 2.0e+00 0.0e+00\n2.0e+00 0.0e+00 3.0e+00\n0.0e+00 3.0e+00 0.0e+00\n"),
        "0-1:2 1-2:3"
    );
    assert_refused(",a,b,c\na,0,2,0\nb,2,0,high\nc,0,3,0\n", &["line 3", "high"]);
    assert_refused(",a,b,c\na,0,2,0\nz,2,0,3\nc,0,3,0\n", &["line 3", "matches no column"]);
    assert_refused("gene,s1,s2,s3\na,0.5,1.5,2.5\nb,0.1,0.2,0.3\n", &["where a second protein should be"]);
}

/// A matrix of 14 proteins, which is as wide as a table of hits.
fn matrix(label: fn(i32) -> String, entry: fn(i32) -> i32) -> String {
    let row = |u: i32| {
        label(u) + &Vec::from_iter((0..14).map(|v: i32| entry((u - v).abs()).to_string())).join(",") + "\n"
    };
    (0..14).map(row).collect()
}

#[test]
fn a_wide_matrix_is_neither_hits_nor_distances() {
    let labels: [fn(i32) -> String; 2] = [|_| String::new(), |u| format!("G{u},")];
    for label in labels {
        assert_eq!(read(matrix(label, |apart| i32::from(apart == 1))).split(' ').count(), 13);
        assert_refused(matrix(label, |apart| apart), &["distances", "`network-format = matrix`"]);
        assert_eq!(
            read(matrix(label, |apart| if apart > 0 { 100 / apart } else { 0 })).split(' ').count(),
            91
        );
    }
}

#[test]
fn networkx_is_read_as_it_writes() {
    assert_eq!(read("a b {'weight': 2.0}\nb c {'kind': 'x', 'weight': np.float64(3.0)}\n"), "a-b:2 b-c:3");
    assert_eq!(read("a b {}\nb c {}\n"), "a-b b-c");
    assert_eq!(read("#script.py\n# GMT Mon Jan  1 00:00:00 2024\n# \na b c\nb c\nc\n"), "a-b a-c b-c");
}
