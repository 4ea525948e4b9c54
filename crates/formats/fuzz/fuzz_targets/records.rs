//! Similarities, FASTA, OBO, Matrix Market and packed files, and the decoding of bytes into lines.
#![no_main]

use std::io::Write;

use asmodel_formats::text::Lines;
use asmodel_formats::{fasta, matrix_market, obo, similarity};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes).replace('\0', "");
    let open = || Lines::from_text("fuzz", &text);
    let columns = "2,1,3".parse().ok().filter(|_| bytes.len().is_multiple_of(4));
    let _ = similarity::read(open(), columns.as_ref());
    let _ = fasta::read(open());
    let _ = matrix_market::read(open());
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    let _ = obo::read(file.path());
    let _ = asmodel_graph::packed::open(file.as_file());
});
