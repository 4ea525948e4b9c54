//! Schema inference and every parser of networks. The input's length selects the options.
#![no_main]

use asmodel_formats::network::{self, Format, Options};
use asmodel_formats::text::Lines;

const FORMATS: [Format; 8] = [
    Format::Edges,
    Format::Biogrid,
    Format::Mitab,
    Format::PullDowns,
    Format::Matrix,
    Format::Networkx,
    Format::Sif,
    Format::Leda,
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes).replace('\0', "");
    let variant = match bytes.len() % (FORMATS.len() + 3) {
        0 => Options { columns: "2,1,3".parse().ok(), ..Options::default() },
        1 => Options { min_score: "0.4".parse().ok(), max_bfdr: "0.2".parse().ok(), ..Options::default() },
        2 => Options { header: Some(true), unweighted: true, ..Options::default() },
        index => Options { format: Some(FORMATS[index - 3]), ..Options::default() },
    };
    for options in [Options::default(), variant] {
        if let Ok(contents) = network::read(Lines::from_text("fuzz", &text), &options) {
            assert!(contents.networks.iter().flat_map(|network| network.edges()).all(|edge| edge.2 > 0.0));
        }
    }
});
