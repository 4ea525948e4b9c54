//! Sets, annotations, gene lists and identifier mappings.
#![no_main]

use asmodel_formats::gene_list::{self, Lexicon, ListOptions};
use asmodel_formats::text::Lines;
use asmodel_formats::{annotations, mapping, sets};

/// Two thirds of all names are proteins.
fn find_protein(name: &str) -> Option<u32> {
    Some(name.bytes().map(u32::from).sum()).filter(|sum: &u32| !sum.is_multiple_of(3))
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes).replace('\0', "");
    let open = || Lines::from_text(if bytes.len().is_multiple_of(4) { "fuzz.gmt" } else { "fuzz" }, &text);
    let split = |field: &str| field.split([' ', ';']).map(String::from).collect();
    let lexicon = Lexicon { is_known: &|name| find_protein(name).is_some(), split: &split };
    let score_column = bytes.len().is_multiple_of(3).then(|| "2".into());
    let _ = sets::read(open(), &find_protein);
    let _ = annotations::read(open(), &find_protein, |_| ());
    let _ = gene_list::read(open(), &lexicon, &ListOptions { score_column, ..ListOptions::default() });
    let _ = mapping::read(open());
});
