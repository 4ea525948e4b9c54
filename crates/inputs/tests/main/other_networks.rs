//! MITAB, STRING, HPRD, BioPlex, SIF, LEDA and Cytoscape's table.

use asmodel_formats::network::Options;

use crate::harness::*;

fn at_least(score: f64) -> Options {
    Options { min_score: asmodel_options::NonNegative::new(score).ok(), ..Options::default() }
}

/// <https://github.com/RBVI/stringApp/issues/13>
#[test]
fn strings_cut_off_is_inclusive_on_either_scale() {
    let both_ways = |(other, score)| format!("9606.A 9606.{other} {score}\n9606.{other} 9606.A {score}\n");
    let text = "protein1 protein2 combined_score\n".to_owned()
        + &[("B", 699), ("C", 700), ("D", 701)].map(both_ways).concat();
    for cut_off in [700.0, 0.7] {
        assert_eq!(read_with(&text, at_least(cut_off)).unwrap().0, "9606.A-9606.C:700 9606.A-9606.D:701");
    }
}

/// <https://github.com/opentargets/issues/issues/1509>
#[test]
fn strings_layouts_give_one_graph() {
    let detailed = "neighborhood fusion cooccurence coexpression experimental database textmining ";
    let full = "homology experiments experiments_transferred database database_transferred textmining textmining_transferred ";
    for channels in ["", detailed, full] {
        let zeros = "0 ".repeat(channels.matches(' ').count());
        assert_eq!(
            read(format!("protein1 protein2 {channels}combined_score\n9606.A 9606.B {zeros}900\n")),
            "9606.A-9606.B:900"
        );
    }
}

/// A MITAB 2.7 row between human interactors, with the cells in `changes` by column from 1.
pub fn mitab(a: &str, b: &str, changes: &[(usize, &str)]) -> String {
    let mut cells = ["-"; 42];
    (cells[0], cells[1], cells[11]) = (a, b, "psi-mi:\"MI:0915\"(physical association)");
    cells[9..11].fill("taxid:9606(human)|taxid:9606(\"Homo sapiens (Human)\")");
    changes.iter().for_each(|&(column, cell)| cells[column - 1] = cell);
    cells.join("\t") + "\n"
}

#[test]
fn mitab_keeps_positive_physical_evidence_between_proteins() {
    let p53 = "uniprotkb:P04637";
    let text = [
        mitab(
            "DIP-368N|uniprotkb:P04637-2",
            "uniprotkb:Q00987",
            &[(15, "author-score:high|intact-miscore:0.9")],
        ),
        mitab(
            p53,
            "uniprotkb:Q09472",
            &[(15, "intact-miscore:0.4"), (16, "psi-mi:\"MI:1060\"(spoke expansion)")],
        ),
        mitab(p53, "uniprotkb:P38398", &[(36, "true")]),
        mitab(p53, "chebi:\"CHEBI:28304\"", &[]),
        mitab(p53, "-", &[(11, "-")]),
        mitab(p53, "uniprotkb:P51587", &[(12, "psi-mi:\"MI:0403\"(colocalization)")]),
        mitab(p53, "uniprotkb:P23804", &[(11, "taxid:10090(mouse)")]),
    ]
    .concat();
    let (network, provenance) = read_with(&text, Options::default()).unwrap();
    assert_eq!(network, "P04637-Q00987:0.990234375 P04637-Q09472:0.990234375");
    let reasons = ["negative result", "not a protein", "missing interactor", "not physical", "cross-species"];
    assert_eq!(provenance.dropped, reasons.map(|reason| (reason.into(), 1)).into());
    for options in [at_least(0.45), Options { no_expanded: true, ..Options::default() }] {
        assert_eq!(read_with(&text, options).unwrap().0, "P04637-Q00987");
    }
}

#[test]
fn hprd_joins_the_two_symbols() {
    assert_eq!(read("ABC1\t00007\tNP_1.1\tXYZ2\t00012\tNP_2.1\tin vivo;in vitro\t123,456\n"), "ABC1-XYZ2");
    let wider = "A\t7\tN1\tB\t12\tN2\tin vivo\t1\n".to_owned() + &"A\t7\tN1\tB\t12\tN2\tx\ty\t1\n".repeat(2);
    assert_refused(wider, &["`columns"]);
}

#[test]
fn bioplex_is_weighted_by_its_probability() {
    let header = "GeneA\tGeneB\tUniprotA\tUniprotB\tSymbolA\tSymbolB\tpW\tpNI\tpInt\n";
    assert_eq!(read(format!("{header}1\t2\tP00001-2\tP00002\tABC\tXYZ\t1e-6\t0.25\t0.75\n")), "ABC-XYZ:0.75");
}

#[test]
fn sif_has_any_number_of_targets() {
    assert_eq!(read("lone\na pp b c\nc pd d\n"), "a-b a-c c-d");
    assert_eq!(read("big one\tpp\tsmall one\n"), "big one-small one");
}

pub const LEDA: &str = "LEDA.GRAPH\nvoid\nvoid\n-2\n3\n|{a}|\n|{b}|\n|{c}|\n2\n1 2 0 |{}|\n3 2 0 |{}|\n";

#[test]
fn leda_is_held_to_its_counts() {
    assert_eq!(read(LEDA), "a-b b-c");
    assert_eq!(read(LEDA.replace("-2\n", "")), "a-b b-c");
    assert_refused(LEDA.replace("3 2 0 |{}|\n", ""), &["ends before all its edges"]);
    assert_refused(LEDA.replace("3 2 0", "4 2 0"), &["line 11", "from 1 to 3"]);
}

#[test]
fn cytoscapes_ends_are_inside_the_edge_name() {
    let text = "\"SUID\",\"interaction\",\"name\"\n\"7\",\"pp\",\"MF(ALPHA)1 (pp) ADE5,7\"\n";
    assert_eq!(read(text), "ADE5,7-MF(ALPHA)1");
}
