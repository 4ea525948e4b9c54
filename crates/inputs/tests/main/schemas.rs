//! Every column of a table is accounted for: a changed table gives the same network or an error.

use asmodel_formats::network::Options;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::biogrid::{self, Evidence, HUMAN, YEAST};
use crate::harness::*;
use crate::other_networks::mitab;

/// The pairs of genes in every table. The last two fail the filters of the formats that have any.
const PAIRS: [(char, char); 8] =
    [('a', 'b'), ('a', 'c'), ('b', 'c'), ('c', 'd'), ('d', 'e'), ('b', 'e'), ('a', 'f'), ('e', 'g')];

/// A table in a known format.
#[derive(Clone, Debug)]
struct Table {
    rows: Vec<Vec<String>>,
    /// The columns without which the table is a valid table of other data, such as its only weight.
    essential: &'static str,
}

/// `format_row` takes the two genes, a weight, and whether the row passes the filters.
fn build_table(
    header: &str,
    essential: &'static str,
    format_row: impl Fn(char, char, usize, bool) -> String,
) -> Table {
    let rows = PAIRS.iter().enumerate().map(|(index, &(a, b))| format_row(a, b, 91 + index, index < 6));
    let split = |line: String| line.trim_end_matches('\n').split('\t').map(String::from).collect();
    Table { rows: std::iter::once(header.to_owned()).chain(rows).map(split).collect(), essential }
}

fn list_tables() -> Vec<Table> {
    let biogrid_row = |a, b, _, passes| {
        let assay = if passes || a == 'e' { "Two-hybrid" } else { "Synthetic Lethality" };
        let taxids = [HUMAN, if b == 'g' { YEAST } else { HUMAN }];
        let text =
            biogrid::table(&[Evidence { assay, taxids, paper: u32::from(a), ..biogrid::row(a, b, HUMAN) }]);
        text.lines().nth(1).unwrap().to_owned()
    };
    let mitab_row = |a, b, _, passes| {
        let kind =
            if passes { "psi-mi:\"MI:0915\"(physical association)" } else { "psi-mi:\"MI:2402\"(genetic)" };
        let row = mitab(
            &format!("x:GENE{a}"),
            &format!("x:GENE{b}"),
            &[(3, "y:other"), (9, &format!("pubmed:{}", u32::from(a))), (12, kind)],
        );
        Vec::from_iter(row.split('\t').take(15)).join("\t")
    };
    let fdr = |passes| if passes { 0.01 } else { 0.5 };
    vec![
        build_table("source\ttarget\tweight", "weight", |a, b, weight, _| {
            format!("GENE{a}\tGENE{b}\t0.{weight}")
        }),
        build_table("Gene A\tGene B\tmethod\tPMID\tscore", "score", |a, b, weight, _| {
            format!("GENE{a}\tGENE{b}\tY2H\t1642{weight}26\t0.{weight}")
        }),
        build_table("protein1\tprotein2\texperiments\ttextmining\tcombined_score", "", |a, b, weight, _| {
            format!("9606.GENE{a}\t9606.GENE{b}\t0\t{weight}\t{weight}0")
        }),
        build_table("GeneA\tGeneB\tSymbolA\tSymbolB\tpW\tpNI\tpInt", "", |a, b, weight, _| {
            format!("{}\t{}\tGENE{a}\tGENE{b}\t1e-6\t0.01\t0.{weight}", u32::from(a), u32::from(b))
        }),
        build_table("SUID\tinteraction\tname\tweight", "weight", |a, b, weight, _| {
            format!("{weight}\tpp\tGENE{a} (pp) GENE{b}\t0.{weight}")
        }),
        build_table(
            "Bait\tPrey\tPreyGene\tAvgSpec\tAvgP\tFoldChange\tBFDR",
            "BFDR PreyGene",
            |a, b, weight, passes| {
                format!("GENE{a}\tid{b}\tGENE{b}\t{weight}\t0.{weight}\t3.5\t{}", fdr(passes))
            },
        ),
        build_table(
            "purification\tbait\tprey\tspectral_count",
            "purification spectral_count",
            |a, b, weight, passes| format!("IP{a}\tGENE{a}\tGENE{b}\t{}", if passes { weight } else { 0 }),
        ),
        build_table(
            biogrid::table(&[]).trim_end(),
            "Pubmed_ID Organism_Interactor_A Organism_Interactor_B",
            biogrid_row,
        ),
        build_table(
            "#ID(s) interactor A\tID(s) interactor B\tAlt. ID(s) interactor A\tAlt. ID(s) interactor B\t\
             Alias(es) interactor A\tAlias(es) interactor B\tInteraction detection method(s)\tPublication 1st author(s)\t\
             Publication Identifier(s)\tTaxid interactor A\tTaxid interactor B\tInteraction type(s)\tSource database(s)\t\
             Interaction identifier(s)\tConfidence value(s)",
            "",
            mitab_row,
        ),
    ]
}

#[derive(Clone, Debug)]
enum Edit {
    Swap(Index, Index),
    Rename(Index, &'static str),
    /// A position, a name, and the value in the row with an index.
    Add(Index, &'static str, fn(usize) -> String),
    Drop(Index),
}

fn generate_edit() -> impl Strategy<Value = Edit> {
    let name = || prop::sample::select(vec!["extra", "value", "my column", "Z9"]);
    let values: Vec<fn(usize) -> String> =
        vec![|row| format!("0.{}", 7 * row % 10), |row| (row * row % 5).to_string(), |row| {
            format!("note {}", row % 2)
        }];
    prop_oneof![
        any::<(Index, Index)>().prop_map(|(first, second)| Edit::Swap(first, second)),
        (any::<Index>(), name()).prop_map(|(column, name)| Edit::Rename(column, name)),
        (any::<Index>(), name(), prop::sample::select(values))
            .prop_map(|(column, name, value)| Edit::Add(column, name, value)),
        any::<Index>().prop_map(Edit::Drop),
    ]
}

impl Table {
    fn apply(&mut self, edit: &Edit) {
        let width = self.rows[0].len();
        let is_essential = |name: &String| self.essential.split(' ').any(|own| own == name.replace(' ', "_"));
        match *edit {
            Edit::Swap(first, second) => {
                self.rows.iter_mut().for_each(|row| row.swap(first.index(width), second.index(width)))
            }
            // Without this name, the table is a weighted edge list with a column of remarks.
            Edit::Rename(column, _) if self.rows[0][column.index(width)] == "purification" => {}
            Edit::Rename(column, name) => self.rows[0][column.index(width)] = name.into(),
            Edit::Add(column, name, value) => {
                for (index, row) in self.rows.iter_mut().enumerate() {
                    row.insert(column.index(width + 1), if index == 0 { name.into() } else { value(index) });
                }
            }
            Edit::Drop(column) if is_essential(&self.rows[0][column.index(width)]) => {}
            Edit::Drop(column) => self.rows.iter_mut().for_each(|row| drop(row.remove(column.index(width)))),
        }
    }

    fn format(&self) -> String {
        self.rows.iter().map(|row| row.join("\t") + "\n").collect()
    }
}

/// The interactions by the genes' letters, since dropping a column of symbols leaves their other names to be shown.
fn read_edges(text: &str) -> Option<Vec<String>> {
    let to_letter = |name: &str| match name.parse::<u8>() {
        Ok(code) => char::from(code),
        Err(_) => name.chars().last().unwrap(),
    };
    let convert = |edge: &str| {
        let (pair, weight) = edge.split_once(':').unwrap_or((edge, "1"));
        let mut letters = Vec::from_iter(pair.split('-').map(to_letter));
        letters.sort_unstable();
        format!("{}:{weight}", String::from_iter(letters))
    };
    let mut edges = Vec::from_iter(read_with(text, Options::default()).ok()?.0.split(' ').map(convert));
    edges.sort_unstable();
    Some(edges)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(24), failure_persistence: None, ..Default::default() })]

    #[test]
    fn edited_columns_give_the_same_network_or_an_error(
        mut table in prop::sample::select(list_tables()), swaps in prop::collection::vec(any::<(Index, Index)>(), 0..3), edit in generate_edit(),
    ) {
        let expected = read_edges(&table.format()).unwrap();
        swaps.into_iter().for_each(|(first, second)| table.apply(&Edit::Swap(first, second)));
        table.apply(&edit);
        if let Some(actual) = read_edges(&table.format()) {
            prop_assert_eq!(actual, expected, "\n{}", table.format());
        }
    }
}

#[test]
fn columns_may_be_in_any_order_where_they_are_named() {
    for mut table in list_tables().into_iter().filter(|table| !table.rows[0][0].starts_with("#ID")) {
        let expected = read_edges(&table.format()).unwrap();
        table.rows.iter_mut().for_each(|row| row.reverse());
        assert_eq!(read_edges(&table.format()), Some(expected), "{}", table.format());
    }
}

fn with_columns(columns: &str) -> Options {
    Options { columns: columns.parse().ok(), ..Options::default() }
}

#[test]
fn each_reading_of_an_ambiguous_table_has_its_option() {
    let text = "gene1\tgene2\tscore\tcount\na\tb\t0.5\t3\nb\tc\t0.25\t4\n";
    assert_refused(
        text,
        &["`columns = gene1,gene2,score`", "`columns = gene1,gene2,count`", "`columns = gene1,gene2`"],
    );
    for (columns, expected) in [("gene1,gene2,count", "a-b:3 b-c:4"), ("gene1,gene2", "a-b b-c")] {
        assert_eq!(read_with(text, with_columns(columns)).unwrap().0, expected);
    }
    assert_refused("source,target,significant\na,b,TRUE\nb,c,FALSE\n", &["significant"]);
    assert_refused("experiment,bait,prey,log2FC,FDR\ne1,A,B,-5,0.01\n", &["log2FC", "`columns = bait,prey`"]);
    assert_refused("protein_id,peptide_id,filename,intensity\nP1,MKETA,run1,5.5\n", &["elution"]);
    for (name, values) in [("is_decoy", ["0", "0"]), ("label", ["positive", "negative"]), ("hit", ["1", "0"])]
    {
        assert_refused(format!("from,to,weight,{name}\na,b,2,{}\nb,c,3,{}\n", values[0], values[1]), &[name]);
    }
    for text in ["MYCBP\tMYC binding protein\n", "a\tGO:0000001\n", "a pp b 5\nb pp c 2\n"] {
        assert_refused(text, &["which two"]);
    }
    assert_refused("gene_id,s1,s2\n7157,10,12\n4193,3,0\n", &["where a second protein should be"]);
    assert_eq!(read("edge,node1,node2\n1,a,b\n2,b,c\n"), "a-b b-c");
    assert_refused("gene,pathway\na,ring\nb,ring\n", &["which two"]);
    assert_refused("version https://git-lfs.github.com/spec/v1\noid sha256:4d\nsize 12\n", &["Git LFS"]);
}

#[test]
fn a_tree_with_integer_nodes_and_weights_is_an_edge_list() {
    let tree = String::from_iter((1..60).map(|node| format!("{node} {} {}\n", (node - 1) / 2, node % 7 + 1)));
    assert_eq!(read(&tree).split(' ').count(), 59);
    assert!(read(&tree).starts_with("0-1:2 0-2:3"));
}

#[test]
fn a_header_may_start_with_a_hash_and_a_quoted_name_is_no_comment() {
    assert_eq!(read("#Bait\tPrey\tBFDR\tboosted_by\nA1\tB1\t0\t\nA1\tC1\t0.5\t\n"), "A1-B1");
    assert_eq!(read("\"A1\"\t\"B1\"\n\"#1\"\t\"A1\"\n"), "#1-A1 A1-B1");
}

#[test]
fn a_matrix_may_order_its_columns_differently_from_its_rows() {
    assert_eq!(read(",30,10,20\n10,0,0,2\n20,3,2,0\n30,0,0,3\n"), "10-20:2 20-30:3");
    assert_eq!(read("c,b,a,\n0,2,0,a\n3,0,2,b\n0,3,0,c\n"), "a-b:2 b-c:3");
    assert_eq!(read("c a b\na 0 0 2\nb 3 2 0\nc 0 0 3\n"), "a-b:2 b-c:3");
}

#[test]
fn pull_downs_keep_their_filters_under_named_columns() {
    let text = "Bait\tPrey\tPreyGene\tAvgP\tBFDR\nB1\tP1\tG1\t1\t0\nB1\tCON__P2\tALB\t1\t0\nB1\tP3\tG3\t0\t0\nB1\tP4\tG4\t0.9\t0.5\n";
    for options in [Options::default(), with_columns("Bait,PreyGene"), with_columns("Bait,PreyGene,AvgP")] {
        assert_eq!(read_with(text, options).unwrap().0, "B1-G1");
    }
    assert_eq!(read("Bait\tPrey\tAvgSpec\tBFDR\nB1\tG1\t\t0\nB1\tG2\t0\t0\n"), "B1-G1");
}

#[test]
fn conditions_of_a_bait_are_selectable() {
    let text = "Bait\tPrey\tBFDR\nKRAS_WT\tKRAS\t0\nKRAS_WT\tRAF1\t0\nKRAS-G12D\tBRAF\t0\nSARS-CoV2 nsp1\tPOLA1\t0\n";
    assert_eq!(read(text).replace(":1", "").split(' ').count(), 4);
    let select = |word: &str| {
        read_with(text, Options { conditions: vec![word.into()], unweighted: true, ..Options::default() })
    };
    assert_eq!(select("g12d").unwrap().0, "BRAF-KRAS");
    assert_eq!(select("nsp1").unwrap().0, "POLA1-SARS-CoV2 nsp1");
    assert_fails(select("G12"), &["no bait with the condition", "KRAS-G12D"]);
}

#[test]
fn replicates_of_an_unknown_gene_are_one_bait() {
    let rows =
        (1..=3).flat_map(|replicate| ["X", "Y", "Z"].map(|prey| format!("AB1-{replicate}\t{prey}\t0\n")));
    let text = format!("Bait\tPrey\tBFDR\n{}", String::from_iter(rows));
    assert_eq!(
        read_with(text, Options { unweighted: true, ..Options::default() }).unwrap().0,
        "AB1-X AB1-Y AB1-Z"
    );
}
