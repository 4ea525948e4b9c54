//! Mutated files through every reader. `PROPTEST_CASES` lengthens a run, and `PROPTEST_RNG_SEED` varies it.

use std::io::Write;
use std::path::Path;

use asmodel_formats::network::{self, Format, Options};
use asmodel_formats::text::{self, Lines};
use asmodel_formats::{Identifier, annotations, fasta, mapping, matrix_market, obo, sets, similarity};
use asmodel_graph::packed::{self, Content, Packed};
use asmodel_inputs::{Reading, load, pack};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};

use crate::biogrid::{self, HUMAN, YEAST};
use crate::harness::*;
use crate::{identifiers, other_networks, real_data};

/// What readers look for, and numbers at the edges of their types. Each ends with `¦`.
const TOKENS: &str = "¦¦¦\t¦\t¦\n¦\n¦\r¦ ¦,¦;¦\"¦\"\"¦|¦#¦!¦%¦:¦(¦)¦>¦.¦-¦\\¦é¦\u{feff}¦\u{a0}¦\u{1a}¦\u{85}¦0¦1¦7¦-1¦0,5¦\
    1e308¦1e-320¦NaN¦inf¦4294967295¦18446744073709551615¦sep=¦# Fields: ¦P04637-2¦sp|¦9606.¦taxid:¦|{¦}|¦physical¦\
    source\ttarget\n¦Orthogroup\t¦y¦h¦";

#[derive(Clone, Debug)]
enum Edit {
    /// Puts a token in place of some bytes.
    Replace(usize, &'static str),
    /// Puts a token in place of the rest of a cell.
    Cell(&'static str),
    /// Repeats some bytes from another place.
    Copy(Index, usize),
    Set(u8),
    EndLine,
    EndFile,
}

fn mutated(samples: Vec<Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    let token = || select(Vec::from_iter(TOKENS.split_terminator('¦')));
    let edit = prop_oneof![
        6 => (0..6usize, token()).prop_map(|(removed, token)| Edit::Replace(removed, token)),
        4 => token().prop_map(Edit::Cell),
        3 => (any::<Index>(), 1..80usize).prop_map(|(from, length)| Edit::Copy(from, length)),
        2 => any::<u8>().prop_map(Edit::Set),
        1 => Just(Edit::EndLine),
        1 => Just(Edit::EndFile),
    ];
    (select(samples), prop::collection::vec((any::<Index>(), edit), 1..6)).prop_map(|(mut bytes, edits)| {
        for (place, edit) in edits {
            let at = place.index(bytes.len() + 1);
            let until = |ends: &[u8]| bytes[at..].iter().take_while(|byte| !ends.contains(byte)).count();
            let (removed, inserted): (usize, Vec<u8>) = match edit {
                Edit::Replace(removed, token) => (removed, token.into()),
                Edit::Cell(token) => (until(b"\t\n ,"), token.into()),
                Edit::Copy(from, length) => {
                    (0, bytes[from.index(bytes.len() + 1)..].iter().take(length).copied().collect())
                }
                Edit::Set(byte) => (1, vec![byte]),
                Edit::EndLine => (until(b"\n"), Vec::new()),
                Edit::EndFile => (bytes.len(), Vec::new()),
            };
            bytes.splice(at..bytes.len().min(at + removed), inserted);
        }
        bytes
    })
}

fn check(files: impl Strategy<Value = Vec<u8>>, test: impl Fn(&[u8])) {
    let mut config = ProptestConfig { failure_persistence: None, ..Default::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(3);
    }
    let outcome = TestRunner::new(config).run(&files, |bytes| {
        test(&bytes);
        Ok(())
    });
    if let Err(proptest::test_runner::TestError::Fail(why, bytes)) = &outcome {
        panic!("{why}, on b\"{}\"", bytes.escape_ascii());
    }
    outcome.unwrap();
}

fn samples() -> Vec<Vec<u8>> {
    let made = [
        other_networks::mitab("uniprotkb:P04637", "uniprotkb:Q00987-2", &[(5, "uniprotkb:TP53(gene name)")]),
        biogrid::table(&[biogrid::row('a', 'b', YEAST), biogrid::row('a', 'b', HUMAN)]),
        hits("y h 50, y y 100, h h 100"),
    ];
    let written = [
        "source,target,weight\n\"y\",b,0.5\nb,h,1\n",
        "Table 1\n\ny;h;0,5\nh;z;2\n",
        "protein1 protein2 combined_score\n9606.A 9606.B 900\n",
        "ABC1\t00007\tNP_1.1\tXYZ2\t00012\tNP_2.1\tin vivo;in vitro\t123,456\n",
        "GeneA\tGeneB\tSymbolA\tSymbolB\tpNI\tpInt\n1\t2\tABC\tXYZ\t0.25\t0.75\n",
        "\"SUID\",\"interaction\",\"name\"\n\"7\",\"pp\",\"y (pp) h\"\n",
        "a pp b c\nd\n",
        other_networks::LEDA,
        "# BLASTP\n# Fields: bit score, query id, subject id\n50\ty\th\n100\ty\ty\n100\th\th\n",
        "Orthogroup\tA\tB\nOG1\ty, z\th\n",
        ">sp|P04637|P53_HUMAN p53 OX=9606 GN=TP53\nMEEPQ\nSDPSV*\n>y PAU8 SGDID:S1\nMVKLT\n",
        "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 1 0.5\n2 1 -1\n",
        "format-version: 1.2\n\n[Term]\nid: GO:0000002\nname: b\nis_a: GO:0000001 ! a\n",
        "!gaf-version: 2.2\nDB\tP04637\tTP53\tenables\tGO:0000002\tPMID:1\tIDA\t\tF\tp53\tP53\tprotein\ttaxon:9606\t1\tDB\n",
        "first\tabout\ta\tb\tc\nsecond\t\tc\td\n",
    ];
    made.into_iter()
        .chain(written.into_iter().chain(identifiers::MAPS).map(String::from))
        .map(Vec::from)
        .collect()
}

fn packed_bytes(packed: &Packed) -> Vec<u8> {
    let mut bytes = Vec::new();
    packed::write(packed, &mut bytes).unwrap();
    bytes
}

fn open(bytes: &[u8]) -> Result<Packed, packed::Error> {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes).unwrap();
    packed::open(&file)
}

/// The packed reader checks every rule of a network and of a table.
fn assert_packs(packed: Packed) {
    assert_eq!(open(&packed_bytes(&packed)).unwrap(), packed);
}

fn through_every_parser(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes).replace('\0', "");
    let lines = || Lines::from_text("mutated", &text);
    let filtered = Options {
        identifier: Some(Identifier::Uniprot),
        min_publications: Some(2),
        min_score: asmodel_options::NonNegative::new(0.4).ok(),
        header: Some(true),
        ..Options::default()
    };
    let by_number = Options { columns: "2,1,3".parse().ok(), ..Options::default() };
    let forced = [Format::Edges, Format::Biogrid, Format::Mitab, Format::Sif, Format::Leda]
        .map(|format| Options { format: Some(format), ..Options::default() });
    for options in [Options::default(), filtered, by_number].iter().chain(&forced) {
        let Ok(network::Contents { networks, provenance, .. }) = network::read(lines(), options) else {
            continue;
        };
        let kept: u64 = networks.iter().map(|network| network.size() as u64).sum();
        assert_eq!(kept + provenance.dropped.values().sum::<u64>(), provenance.rows);
        assert!(networks.iter().flat_map(|network| network.names()).all(|name| name != "-"));
        if kept > 0 {
            assert_packs(Packed { content: Content::Networks(networks), provenance });
        }
    }
    let by_number = "2,1,3".parse().ok();
    let tables = [None, by_number.as_ref()].map(|columns| similarity::read(lines(), columns).ok());
    let sequences =
        fasta::read(lines()).ok().map(|(proteome, provenance)| (proteome.self_scores, provenance));
    for (hits, provenance) in tables.into_iter().chain([sequences]).flatten() {
        assert_packs(Packed { content: Content::Hits(hits), provenance });
    }
    for error in [mapping::read(lines()).err(), matrix_market::read(lines()).err()].into_iter().flatten() {
        assert_eq!(error.origin, "mutated");
    }
}

fn in_every_role(bytes: &[u8]) {
    let folder = Folder::new();
    let file = folder.write("mutated", bytes);
    let find =
        |name: &str| Some(name.bytes().map(u32::from).sum()).filter(|sum: &u32| !sum.is_multiple_of(3));
    let open = || asmodel_formats::text::open(&file);
    let errors = [
        open().and_then(|lines| sets::read(lines, &find)).err(),
        obo::read(&file).err(),
        open().and_then(|lines| annotations::read(lines, &find, |_| ())).err(),
    ];
    errors.iter().flatten().for_each(|error| assert_mentions(&error.origin, &["mutated"]));
    let request = folder.request(&["y z\n", "h TP53\n"], &["y h 1\n"]);
    let mut requests = [(); 4].map(|()| request.clone());
    requests[0].networks.push((&file).into());
    requests[1].similarity.push(file.clone());
    requests[2].reading.id_maps.push(file.clone());
    requests[3].fasta.push(file);
    for request in requests {
        match load(&request) {
            Ok(loaded) => {
                let weights = [loaded.joint.interactions().data(), loaded.joint.similarity().data()].concat();
                assert!(weights.iter().all(|&weight| weight > 0.0 && weight <= 1.0));
            }
            Err(error) => assert_mentions(&error.to_string(), &["mutated"]),
        }
    }
}

#[test]
fn every_parser_refuses_mutated_text_or_accounts_for_it() {
    check(mutated(samples()), through_every_parser);
}

#[test]
fn a_mutated_file_or_archive_is_read_or_refused_in_every_role() {
    let archives = [gzip("y h 1\n"), zip(&[("table.txt", "y h 1\n")])];
    check(mutated([samples(), archives.into()].concat()), in_every_role);
}

/// The checksum is made right again, so that the checks behind it are reached.
#[test]
fn a_mutated_packed_file_is_read_or_refused_in_every_role() {
    const CHECKSUM: std::ops::Range<usize> = 12..16;
    let folder = Folder::new();
    let packed = |bytes| pack(&folder.write("sample", bytes), &Reading::default()).ok();
    let files: Vec<_> =
        samples().into_iter().filter_map(packed).map(|packed| packed_bytes(&packed)).collect();
    let byte = prop_oneof![any::<u8>(), 0..4u8, select(&b"\n\t\x7f\xf0\xff"[..])];
    let files = (select(files), prop::collection::vec((any::<Index>(), byte), 1..4));
    let mutate = |(mut bytes, edits): (Vec<u8>, Vec<(Index, u8)>)| {
        edits.into_iter().for_each(|(place, byte)| *place.get_mut(&mut bytes[CHECKSUM.end..]) = byte);
        let mut checksum = flate2::Crc::new();
        checksum.update(&bytes[CHECKSUM.end..]);
        bytes[CHECKSUM].copy_from_slice(&checksum.sum().to_le_bytes());
        bytes
    };
    check(files.prop_map(mutate), |bytes| {
        if open(bytes).is_ok() {
            in_every_role(bytes);
        }
    });
}

#[test]
#[ignore = "needs the real data"]
fn the_first_lines_of_real_files_survive_mutation() {
    let files_in = |folder: &Path| folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        files_in(&real_data::shared("formats")).flat_map(|folder| files_in(&folder)).collect();
    files.sort();
    let first_lines =
        |file: &Path| Vec::from_iter(text::open(file).unwrap().peek().take(6)).join("\n").into();
    check(mutated(files.iter().map(|file| first_lines(file)).collect()), through_every_parser);
}
