//! Damaged downloads.

use asmodel_formats::network::Options;

use crate::harness::*;

/// <https://github.com/bio2bel/bio2bel/issues/31>
#[test]
fn a_saved_web_page_is_named() {
    assert_refused("<html></html>", &["HTML"]);
}

#[test]
fn a_damaged_archive_never_gives_part_of_a_network() {
    let table = path("G", 40);
    let whole = read(&table);
    for archive in [gzip(&table), zip(&[("table.txt", &table)])] {
        for at in 0..archive.len() {
            assert!(read_with(&archive[..at], Options::default()).is_err(), "cut at {at}");
            let mut changed = archive.clone();
            changed[at] ^= 0x10;
            // Some bytes, such as the date, carry no data.
            if let Ok((network, _)) = read_with(changed, Options::default()) {
                assert_eq!(network, whole, "changed at {at}");
            }
        }
    }
}

#[test]
fn damage_past_the_first_block_is_found() {
    let archive = gzip(&path("G", 100_000));
    assert_refused(&archive[..archive.len() - 5], &["damaged or incomplete"]);
}

#[test]
fn every_member_of_a_gzip_file_is_read() {
    assert_eq!(read([gzip("a b\n"), gzip("b c\n")].concat()), "a-b b-c");
}

#[test]
fn edge_lists_in_one_zip_are_not_merged() {
    assert_refused(zip(&[("one.txt", "a b\n"), ("two.txt", "c d\n")]), &["several files"]);
}

#[test]
fn lines_are_numbered_across_blocks() {
    assert_refused(path("G", 100_001).replace('\n', "\r\n") + "lone\r\n", &["line 100001", "lone"]);
}
