//! Files in a temporary folder, and results in a form that is easy to compare.

use std::fmt::Debug;
use std::io::{Cursor, Write};
use std::path::PathBuf;

use asmodel_formats::network::Options;
use asmodel_graph::packed::{Content, Packed};
use asmodel_graph::{Network, Provenance, edges};
use asmodel_inputs::{Error, Loaded, Reading, Request, Source, load, pack};

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    /// Files named `STEM0.txt`, `STEM1.txt` and so on.
    pub fn write_all(&self, stem: &str, texts: &[&str]) -> Vec<PathBuf> {
        texts
            .iter()
            .enumerate()
            .map(|(number, text)| self.write(&format!("{stem}{number}.txt"), text))
            .collect()
    }

    pub fn request(&self, networks: &[&str], similarity: &[&str]) -> Request {
        let networks = self.write_all("net", networks).into_iter().map(Source::from).collect();
        Request { networks, similarity: self.write_all("hits", similarity), ..Request::default() }
    }
}

pub fn join(networks: &[&str], similarity: &[&str]) -> Result<Loaded, Error> {
    load(&Folder::new().request(networks, similarity))
}

/// The links, as in `y-h:0.5 z-h:1`.
pub fn links(Loaded { joint, .. }: &Loaded) -> String {
    let name = |node: u32| joint.name(node as usize);
    Vec::from_iter(edges(joint.similarity()).map(|(u, v, score)| format!("{}-{}:{score}", name(u), name(v))))
        .join(" ")
}

pub fn warnings(loaded: &Loaded) -> String {
    Vec::from_iter(loaded.summary.warnings.iter().map(ToString::to_string)).join("\n")
}

/// The interactions, as in `a-b b-c` or `a-b:0.5`.
pub fn show(network: &Network) -> String {
    let names: Vec<_> = network.names().collect();
    let edge = |(u, v, weight): (u32, u32, f64)| {
        let weight = if network.is_weighted() { format!(":{weight}") } else { String::new() };
        format!("{}-{}{weight}", names[u as usize], names[v as usize])
    };
    Vec::from_iter(network.edges().map(edge)).join(" ")
}

/// The networks of a file, divided by ` / `, and how it was read.
pub fn read_with(contents: impl AsRef<[u8]>, options: Options) -> Result<(String, Provenance), Error> {
    let reading = Reading { network: options, ..Reading::default() };
    let Packed { content, provenance } = pack(&Folder::new().write("file.txt", contents), &reading)?;
    let Content::Networks(networks) = content else { panic!("not a network") };
    Ok((Vec::from_iter(networks.iter().map(show)).join(" / "), provenance))
}

#[track_caller]
pub fn read(contents: impl AsRef<[u8]>) -> String {
    read_with(contents, Options::default()).unwrap().0
}

pub fn taxids(taxids: &[u32]) -> Options {
    Options { taxids: taxids.into(), ..Options::default() }
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[track_caller]
pub fn assert_fails<T: Debug>(outcome: Result<T, Error>, parts: &[&str]) {
    assert_mentions(&outcome.unwrap_err().to_string(), parts);
}

#[track_caller]
pub fn assert_refused(contents: impl AsRef<[u8]>, parts: &[&str]) {
    assert_fails(read_with(contents, Options::default()), parts);
}

/// A 12-column table from rows of `QUERY SUBJECT BITS`, divided by commas. `~` after a row marks two different
/// sequences of one name.
pub fn hits(rows: &str) -> String {
    let row = |row: &str| {
        let cells: Vec<_> = row.split_whitespace().collect();
        let identity = if cells[0] == cells[1] && cells.len() == 3 { 100.0 } else { 45.5 };
        format!("{}\t{}\t{identity}\t90\t5\t0\t1\t90\t1\t90\t1e-30\t{}\n", cells[0], cells[1], cells[2])
    };
    rows.split(',').map(row).collect()
}

/// A path through `count` proteins named `STEM1`, `STEM2` and so on.
pub fn path(stem: &str, count: usize) -> String {
    (1..count).map(|number| format!("{stem}{number}\t{stem}{}\n", number + 1)).collect()
}

pub fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

pub fn zip(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A tab-separated `table` as spreadsheets, Windows and people save it.
pub fn as_users_save_it(table: &str) -> Vec<(&'static str, Vec<u8>)> {
    let cells = |separator: &str, cell: &dyn Fn(&str) -> String| -> String {
        table.lines().map(|line| Vec::from_iter(line.split('\t').map(cell)).join(separator) + "\n").collect()
    };
    let decimal_comma =
        |cell: &str| if cell.parse::<f64>().is_ok() { cell.replace('.', ",") } else { cell.into() };
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{table}").encode_utf16().flat_map(bytes).collect();
    vec![
        ("byte-order mark", format!("\u{feff}{table}").into()),
        ("UTF-16 LE", utf16(u16::to_le_bytes)),
        ("UTF-16 BE", utf16(u16::to_be_bytes)),
        ("CRLF", table.replace('\n', "\r\n").into()),
        ("bare CR", table.replace('\n', "\r").into()),
        ("no last line end", table.trim_end().into()),
        ("semicolons and decimal commas", cells(";", &decimal_comma).into()),
        ("commas and quotes", cells(",", &|cell| format!("\"{cell}\"")).into()),
        ("tabs and quotes", cells("\t", &|cell| format!("\"{cell}\"")).into()),
        ("stray spaces", cells("\t", &|cell| format!(" {cell}  ")).into()),
        ("blank rows", format!("\n{}", table.replace('\n', "\n\n\t\t\n")).into()),
        ("title", format!("Supplementary Table 2: interactions found in the screen\n\n{table}").into()),
        ("gzip", gzip(table)),
        ("zip", zip(&[("__MACOSX/._table.txt", "\0\0"), ("table.txt", table)])),
    ]
}
