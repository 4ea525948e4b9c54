//! Edge lists as people write them.

use asmodel_formats::network::Options;
use asmodel_formats::text::MAX_LINE_BYTES;

use crate::harness::*;

#[test]
fn every_way_of_saving_gives_the_same_network() {
    for header in ["", "protein1\tprotein2\tweight\n"] {
        let table = format!("{header}TP53\tMDM2\t0.5\nMDM2\tMDM4\t1.25\nTP53\tEP300\t2\n");
        for (form, bytes) in as_users_save_it(&table) {
            assert_eq!(read(bytes), "EP300-TP53:2 MDM2-MDM4:1.25 MDM2-TP53:0.5", "{form}");
        }
    }
}

#[test]
fn a_header_never_becomes_a_protein() {
    let headers =
        ["protein1 protein2", "source target", "#node1 node2", "Bait Prey", "GeneA GeneB", "from to", "u v"];
    for header in headers {
        assert_eq!(
            read(format!("{header}\nYAL001C YBR123C\nYDR362C YGR047C\n")),
            "YAL001C-YBR123C YDR362C-YGR047C"
        );
    }
}

#[test]
fn a_first_row_of_data_is_no_header() {
    assert_eq!(read("a b\nb c\n"), "a-b b-c");
    assert_eq!(read("protein1 protein2\nprotein2 protein3\n"), "protein1-protein2 protein2-protein3");
    assert_eq!(read("NA nan\nnan NULL\n"), "NA-nan NULL-nan");
}

#[test]
fn repeats_keep_the_largest_weight_and_all_drops_are_counted() {
    let (network, provenance) = read_with("a b 1\nb a 3\nc c 1\n- a 1\nb d 0\n", Options::default()).unwrap();
    assert_eq!(network, "a-b:3");
    let reasons = ["missing interactor", "repeated", "self-loop", "zero weight"];
    assert_eq!(provenance.dropped, reasons.map(|reason| (reason.into(), 1)).into());
    assert_eq!((provenance.rows, provenance.isolated_proteins), (5, 2));
}

/// <https://github.com/GuyAllard/markov_clustering/issues/1>
#[test]
fn a_bad_weight_is_refused_with_its_line() {
    for weight in ["-0.3", "NaN", "inf", "high"] {
        let text = format!("c d 1\nd a 2\na b {weight}\n");
        assert_refused(&text, &["file.txt, line 3", weight]);
        assert_eq!(
            read_with(&text, Options { unweighted: true, ..Options::default() }).unwrap().0,
            "a-b a-d c-d"
        );
    }
    assert_refused("a b -0.3\n", &["line 1", "negative"]);
    assert_refused("a b NaN\n", &["line 1", "NaN"]);
    assert_refused("a\tb\t1,234\nb\tc\t2,500\n", &["line 1", "thousands separator"]);
}

#[test]
fn columns_are_named_where_no_header_does() {
    let table = "14\tAAMP\t6293\tVPS52\n14\tAAMP\t8553\tBHLHE40\n";
    assert_refused(table, &["`columns"]);
    let options = Options { columns: Some("2,4".parse().unwrap()), ..Options::default() };
    assert_eq!(read_with(table, options).unwrap().0, "AAMP-BHLHE40 AAMP-VPS52");
}

#[test]
fn a_list_of_proteins_and_measurements_is_no_network() {
    assert_refused("protein1,score\nTP53,0.51\nMDM2,0.98\n", &["\"0.98\" in column 2", "`columns"]);
    assert_eq!(read("562.1 562.2\n"), "562.1-562.2");
}

#[test]
fn a_row_of_one_quoted_line_break_is_blank() {
    assert_eq!(read("a,b\n\"\n\"\nb,c\n"), "a-b b-c");
}

#[test]
fn an_empty_network_is_refused() {
    for text in ["", "\n\n", "# nothing\n", "protein1\tprotein2\n", "a\ta\n"] {
        assert_refused(text, &["file.txt", "no interactions"]);
    }
}

/// <https://github.com/GangLiLab/genekitr/issues/14>
#[test]
fn a_symbol_turned_into_a_date_is_kept_with_a_warning() {
    let (network, provenance) = read_with("2-Sep\tSEPT7\n", Options::default()).unwrap();
    assert_eq!(network, "2-Sep-SEPT7");
    assert_mentions(&provenance.warnings.concat(), &["2-Sep", "dates"]);
}

/// <https://github.com/opentargets/issues/issues/3905>
#[test]
fn isoforms_are_their_parent_but_yeast_genes_stay_apart() {
    assert_eq!(read("P04637-1 Q00987\nP04637-2 Q00987\nP04637-1 P04637-2\n"), "P04637-Q00987");
    assert_eq!(read("YAL019W YAL019W-A\n"), "YAL019W-YAL019W-A");
}

#[test]
fn names_that_differ_in_one_byte_stay_apart_at_every_length() {
    let names = (1..40).flat_map(|length| {
        (0..length).map(move |at| format!("{}Z{}", "A".repeat(at), "A".repeat(length - at - 1)))
    });
    let table: String = names.map(|name| format!("HUB\t{name}\n")).collect();
    assert_eq!(read(&table).split(' ').count(), table.lines().count());
}

#[test]
fn overlong_lines_and_names_are_refused() {
    assert_refused("a".repeat(MAX_LINE_BYTES + 1), &["a line over the limit"]);
    assert_refused(format!("a b\nb {}\n", "c".repeat(1001)), &["line 2", "over the limit"]);
}

#[test]
fn other_files_are_refused_by_name() {
    assert_refused(">P1\nMKV\n", &["FASTA"]);
    assert_refused("a\tb\tc\td\te\nf\tg\th\ti\nj\tk\tl\nm\tn\n", &["list of clusters"]);
    assert_refused(b"a\tb\n\xe9\tb\n", &["line 2", "UTF-8"]);
}
