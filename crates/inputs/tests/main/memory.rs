//! Inputs in memory, and cancelling.

use asmodel_control::Control;
use asmodel_formats::text::{Frame, FrameColumn, Input};
use asmodel_inputs::{
    Data, Error, OptionFormatter, Pairs, Reading, Request, Setting, curated, load, load_with, read_network,
};

use crate::harness::*;

fn text(text: &str) -> Data {
    Data::Text(text.as_bytes().into())
}

fn pairs(names: &str, pairs: &[(u32, u32, f64)]) -> Data {
    Data::Pairs(Pairs { names: names.split(' ').map(String::from).collect(), pairs: pairs.into() }.into())
}

#[test]
fn text_pairs_and_networks_in_memory_join_as_files_do() {
    let (first, second, table) = ("y z 2\nz P04637-2 1\n", "h i\n", "y h 50\ny y 100\nh h 400\n");
    let expected = join(&[first, second], &[table]).unwrap().joint;
    let network = read_network(&Folder::new().write("first", first), &Reading::default()).unwrap();
    let listed = pairs("z y lone P04637-2", &[(0, 1, 2.0), (1, 0, 2.0), (3, 0, 1.0), (2, 2, 1.0)]);
    for first in [text(first), Data::Text(gzip(first).into()), listed, Data::Network(network.into())] {
        for table in [text(table), pairs("y h", &[(0, 1, 50.0), (0, 0, 100.0), (1, 1, 400.0)])] {
            let mut request = Request::default();
            request.add_network("net0", first.clone());
            request.add_network("net1", text(second));
            request.add_similarity(table);
            assert_eq!(request.paths().count(), 0);
            assert_eq!(load(&request).unwrap().joint, expected);
        }
    }
}

#[test]
fn faulty_pairs_are_refused_by_name() {
    for (pair, fault) in [((0, 1, -1.0), "negative"), ((0, 1, f64::NAN), "finite"), ((0, 2, 1.0), "2 names")]
    {
        let mut request = Request::default();
        request.add_network("mine", pairs("a b", &[pair]));
        assert_fails(load(&request), &["<mine>", fault]);
    }
}

#[test]
fn the_front_end_spells_the_settings() {
    let mut request = Request::default();
    request.reading.option_formatter = OptionFormatter(|setting, _| format!("{setting:?}="));
    request.add_network("one", text("a b\n"));
    request.add_network("two", text("c d\n"));
    let loaded = load(&request).unwrap();
    assert_mentions(&warnings(&loaded), &["give Similarity= or Fasta="]);
    assert_eq!(loaded.summary.warnings[0].hint.as_ref().unwrap().settings[0].0, Setting::Similarity);
    request.add_similarity(text("x y 1\n"));
    assert_fails(load(&request), &["IdMap="]);
}

#[test]
fn cancelling_stops_a_read_at_the_next_block() {
    let (control, table) = (Control::default(), path("G", 100_000));
    let input = Input::from_bytes("long".as_ref(), table.as_bytes().into()).controlled(&control);
    let mut lines = input.lines().unwrap();
    control.cancel();
    let read = std::iter::from_fn(|| lines.next_line().ok().map(|line| assert!(line.is_some()))).count();
    assert!(read < 25_000, "{read}");
    assert!(matches!(load_with(&Folder::new().request(&[&table], &[]), &control), Err(Error::Cancelled)));
}

#[test]
fn a_frame_keeps_its_header_and_missing_values_and_references_may_be_in_memory() {
    let names =
        |codes: [i64; 3]| FrameColumn::Categorical(["a", "b", "c"].map(String::from).into(), codes.into());
    let frame = Frame {
        header: Some(["p", "q", "w"].map(String::from).into()),
        columns: vec![names([0, 1, 0]), names([1, 2, -1]), FrameColumn::Real(vec![1.0, 2.5, 1.0])],
        row_count: 3,
    };
    let mut request = Request::default();
    request.add_network("frame", Data::Frame(frame.into()));
    let asmodel_inputs::Loaded { joint, summary } = load(&request).unwrap();
    assert_eq!((joint.order(), summary.files[0].diagnostics.len()), (3, 0));
    let references = vec![request.reading.hold("known", text("a b c\n"))];
    let known = curated::load(
        &joint,
        &curated::Request {
            scoring: asmodel_inputs::curated::ScoringOptions { references, ..Default::default() },
            ..Default::default()
        },
        &request.reading,
    );
    assert_eq!(known.unwrap()[0].reference.as_ref().unwrap().summary().complexes, 1);
}
