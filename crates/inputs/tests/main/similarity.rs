//! From hits to links.

use asmodel_inputs::{Request, load};

use crate::harness::*;

const NETWORKS: [&str; 2] = ["y z\n", "h i\n"];

#[track_caller]
fn linked(tables: &[&str]) -> String {
    links(&join(&NETWORKS, tables).unwrap())
}

/// <https://github.com/inbalpaz/CLANS/issues/1>
#[test]
fn a_pair_keeps_its_best_hit_in_any_order() {
    let mut rows = ["y h 100", "y h 40", "h y 90", "y y 200", "h h 200"];
    for _ in 0..rows.len() {
        rows.rotate_left(1);
        assert_eq!(linked(&[&hits(&rows.join(","))]), "y-h:0.5");
    }
}

#[test]
fn scores_are_divided_by_the_geometric_mean_and_capped() {
    let loaded =
        join(&NETWORKS, &[&hits("y h 100, y y 100, h h 400, z i 60, z z 50, i i 50, y z 9, y q 9")]).unwrap();
    assert_eq!(links(&loaded), "y-h:0.5 z-i:1");
    let account = &loaded.summary.similarity[0];
    assert_eq!((account.linking_pairs, account.capped_pairs), (2, 1));
    assert_eq!(account.dropped_pairs, [("not in the networks", 1), ("within one network", 1)].into());
}

#[test]
fn every_way_of_saving_gives_the_same_links() {
    let folder = Folder::new();
    for table in [hits("y h 50.5, y y 101, h h 101"), "y\th\t0.5\n".into()] {
        for (form, bytes) in as_users_save_it(&table) {
            let request =
                Request { similarity: vec![folder.write("saved", bytes)], ..folder.request(&NETWORKS, &[]) };
            assert_eq!(
                links(&load(&request).unwrap_or_else(|error| panic!("{form}: {error}"))),
                "y-h:0.5",
                "{form}"
            );
        }
    }
}

#[test]
fn self_scores_may_be_in_other_files() {
    assert_eq!(linked(&[&hits("y h 100"), &hits("y y 200"), &hits("h h 200")]), "y-h:0.5");
}

#[test]
fn self_hits_need_not_be_identical() {
    assert_eq!(linked(&[&hits("y h 100, y y 200 ~, h h 200 ~")]), "y-h:0.5");
}

/// <https://github.com/bbuchfink/diamond/issues/972>
#[test]
fn a_hit_without_a_self_score_is_dropped_and_counted() {
    let loaded = join(&NETWORKS, &[&hits("y h 100, y y 200, y i 100, i i 200")]).unwrap();
    assert_eq!(links(&loaded), "y-i:0.5");
    assert_eq!(loaded.summary.similarity[0].dropped_pairs["no self score"], 1);
    assert_mentions(&warnings(&loaded), &["self score"]);
    assert_fails(join(&NETWORKS, &[&hits("y h 100")]), &["`fasta", "diamond blastp"]);
}

#[test]
fn sequences_give_the_self_scores_that_hits_lack() {
    let folder = Folder::new();
    let fasta = folder.write_all("proteins", &[">y first\nWWWWW\nwwwww\n>h\nAAAA\n"]);
    let loaded = load(&Request { fasta, ..folder.request(&NETWORKS, &[&hits("y h 20, h h 100")]) }).unwrap();
    // Ten tryptophans score 110 in BLOSUM62, which is 46.98 bits.
    assert!((loaded.joint.similarity().data()[0] - 20.0 / (46.98f64 * 100.0).sqrt()).abs() < 1e-4);
}

#[test]
fn three_columns_are_similarities_or_bit_scores() {
    assert_eq!(linked(&["y h 0.25\nz i 1\n"]), "y-h:0.25 z-i:1");
    assert_eq!(linked(&["y h 50\ny y 100\nh h 400\n"]), "y-h:0.25");
    assert_fails(join(&NETWORKS, &["y h 0.5\nz i -1\n"]), &["line 2", "negative"]);
}

#[test]
fn commented_blast_tables_follow_their_fields() {
    let table = "# BLASTP 2.15\n# Fields: evalue, bit score, subject id, query id\n\
                 0\t50\th\ty\n0\t100\th\th\n0\t100\ty\ty\n";
    assert_eq!(linked(&[table]), "y-h:0.5");
}

#[test]
fn orthologues_link_every_pair_of_a_group() {
    assert_eq!(linked(&["Orthogroup\tYeast\tHuman\r\nOG1\ty, z\th\r\n"]), "y-h:1 z-h:1");
}

#[test]
fn three_networks_have_links_between_every_pair() {
    let loaded = join(&["y z\n", "h i\n", "m n\n"], &["y h 0.5\nh m 0.25\nn z 1\n"]).unwrap();
    assert_eq!(links(&loaded), "y-h:0.5 z-n:1 h-m:0.25");
}

#[test]
fn hits_that_link_nothing_show_names_from_both_sides() {
    for networks in [NETWORKS, ["y z\n", "y z\n"]] {
        assert_fails(
            join(&networks, &[&hits("Q1 Q2 50")]),
            &["link no protein", "\"Q1\"", "\"y\"", "`id-map"],
        );
    }
    assert_fails(join(&NETWORKS, &[""]), &["link no protein"]);
}

#[test]
fn hits_are_never_taken_for_a_network() {
    let table = hits("y h 50, y y 100, h h 100");
    let titles = "Query Target Identity Length Mismatches Gaps QStart QEnd TStart TEnd E-value Bits\n";
    let mut tables = as_users_save_it(&table);
    tables.extend([
        ("a header", (titles.replace(' ', "\t") + &table).into()),
        ("whole numbers with a point", table.replace("\t90\t", "\t90.0\t").into()),
        ("a gap in the first row", table.replacen("45.5", "", 1).into()),
    ]);
    for (variant, bytes) in tables {
        let folder = Folder::new();
        let found = asmodel_inputs::pack(&folder.write("hits", bytes), &Default::default()).unwrap();
        assert_eq!(found.provenance.format, "sequence-search hits", "{variant}");
    }
}
