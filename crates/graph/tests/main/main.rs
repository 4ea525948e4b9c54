//! Tests of the packed file.

use std::io::Write;

use asmodel_graph::packed::{self, Content, Error, Packed};
use asmodel_graph::{Hits, Network, Protein, Provenance, Scale};
use asmodel_sparse::{Csr, Traversal, from_rows, from_triplets};

/// Written by the first release. They are never regenerated: users' files look like this.
const VERSION_1: [&[u8]; 2] =
    [include_bytes!("version-1-networks.asn"), include_bytes!("version-1-hits.asn")];
/// Where the prelude keeps the version and the checksum, and where the checksummed bytes start.
const VERSION_AT: usize = 8;
const CHECKSUM: std::ops::Range<usize> = 12..16;

/// `symbol` is empty in version 1, which has none.
fn examples(symbol: &str) -> [Packed; 2] {
    let p53 = Protein {
        name: "TP53".into(),
        symbol: symbol.into(),
        aliases: vec!["P04637".into(), "7157".into()],
        synonyms: vec!["P53".into()],
    };
    let proteins = [p53, Protein::named("MDM2"), Protein::named("EP300")];
    let networks = vec![
        Network::new(&proteins, vec![(0, 1, 0.5), (2, 0, 2.0)], Some(9606)),
        Network::new(&proteins, vec![(1, 2, 1.0)], None),
    ];
    let hits =
        Hits::new(&[("y".into(), 200.0), ("h".into(), 0.0)], vec![(0, 1, 100.0), (1, 0, 90.5)], Scale::Bits);
    let provenance = Provenance {
        file: "source.txt".into(),
        bytes: 1234,
        sha256: "ab".repeat(32),
        format: "example".into(),
        rows: 5,
        filters: [("throughput".into(), "low".into())].into(),
        dropped: [("genetic".into(), 2)].into(),
        isolated_proteins: 1,
        warnings: vec!["a warning".into()],
    };
    [Content::Networks(networks), Content::Hits(hits)]
        .map(|content| Packed { content, provenance: provenance.clone() })
}

fn bytes_of(packed: &Packed) -> Vec<u8> {
    let mut bytes = Vec::new();
    packed::write(packed, &mut bytes).unwrap();
    bytes
}

fn open(bytes: &[u8]) -> Result<Packed, Error> {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes).unwrap();
    packed::open(&file)
}

#[test]
fn what_is_written_is_read_back() {
    for example in examples("TP53") {
        assert_eq!(open(&bytes_of(&example)).unwrap(), example);
    }
}

#[test]
fn files_of_version_1_open() {
    assert_eq!(VERSION_1.map(|bytes| open(bytes).unwrap()), examples(""));
}

#[test]
fn every_truncation_and_every_changed_byte_is_an_error() {
    for bytes in VERSION_1 {
        for at in 0..bytes.len() {
            assert!(matches!(open(&bytes[..at]), Err(Error::Truncated(_) | Error::NotPacked)), "cut at {at}");
            let mut changed = bytes.to_vec();
            changed[at] ^= 1;
            assert!(open(&changed).is_err(), "changed at {at}");
        }
    }
}

#[test]
fn a_newer_file_asks_for_an_upgrade() {
    let mut bytes = VERSION_1[0].to_vec();
    bytes[VERSION_AT] = packed::VERSION as u8 + 1;
    assert!(open(&bytes).unwrap_err().to_string().contains("upgrade"));
}

#[test]
fn a_wrong_file_with_a_right_checksum_is_refused_or_consistent() {
    for (bytes, value) in
        VERSION_1.into_iter().flat_map(|bytes| [0, 1, b'\n', 0x7f, 0xff].map(|value| (bytes, value)))
    {
        for at in CHECKSUM.end..bytes.len() {
            let mut changed = bytes.to_vec();
            changed[at] = value;
            let checksum = crc32fast::hash(&changed[CHECKSUM.end..]);
            changed[CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
            let is_valid =
                |order: usize, (u, v, weight): (u32, u32, f64)| (u.max(v) as usize) < order && weight > 0.0;
            match open(&changed).map(|packed| packed.content) {
                Ok(Content::Networks(networks)) => {
                    for network in networks {
                        assert!(network.edges().all(|edge| is_valid(network.proteins().count(), edge)));
                    }
                }
                Ok(Content::Hits(hits)) => {
                    assert!(hits.pairs().all(|pair| is_valid(hits.names().count(), pair)))
                }
                Err(_) => {}
            }
        }
    }
}

#[test]
fn csr_builders_sort_rows_and_merge_duplicates_in_input_order() {
    let triplets = [(2, 1, 1.0), (0, 2, 2.0), (0, 0, 3.0), (0, 2, 4.0), (2, 2, 5.0), (0, 2, 6.0)];
    let append_digit = |merged, next| 10.0 * merged + next;
    let matrix = from_triplets(3, triplets.into_iter(), append_digit);
    assert_eq!(matrix, Csr::new((3, 3), vec![0, 2, 2, 4], vec![0, 2, 1, 2], vec![3.0, 246.0, 1.0, 5.0]));
    let rows =
        (0..3).map(|row| triplets.iter().filter(move |entry| entry.0 == row).map(|entry| (entry.1, entry.2)));
    assert_eq!(from_rows(3, rows, append_digit), matrix);
}

#[test]
fn traversal_reports_discovery_order_components_and_level_width() {
    let neighbors: [&[u32]; 6] = [&[5], &[], &[5], &[5], &[5], &[0, 2, 3, 4]];
    let traversal = Traversal::new(6, |node| neighbors[node].iter().copied());
    assert_eq!(traversal.components().collect::<Vec<_>>(), [&[0, 5, 2, 3, 4][..], &[1]]);
    assert_eq!(traversal.max_level_width, 3);
}
