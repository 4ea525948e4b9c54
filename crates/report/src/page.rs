//! `report.html`: one file that needs no network.
//!
//! Users' text reaches the page only as JSON, which the scripts put into text nodes, and as escaped SVG.

mod curves;
mod data;
mod families;

use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use asmodel_compare::{Change, Comparison};
use asmodel_core::{Cluster, Clustering, Control, Kind};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use rayon::prelude::*;

use crate::figure::{Figure, Overlay, write_sheet};
use crate::merged::Merged;
use crate::overview::Overview;
use data::Data;

const HEAD: &str = include_str!("../page/head.html");
const STYLES: [&str; 3] = [
    include_str!("../page/base.css"),
    include_str!("../page/explorer.css"),
    include_str!("../page/overview.css"),
];
const BODY: &str = include_str!("../page/body.html");
/// They run as one module, in this order.
const SCRIPTS: &[&str] = &[
    include_str!("../page/typed/conservation.js"),
    include_str!("../page/typed/downloads.js"),
    include_str!("../page/typed/folding.js"),
    include_str!("../page/typed/lookup.js"),
    include_str!("../page/typed/marks.js"),
    include_str!("../page/typed/pasted-table.js"),
    include_str!("../page/typed/reference-plot.js"),
    include_str!("../page/typed/relevance.js"),
    include_str!("../page/typed/verdicts.js"),
    include_str!("../page/dom.js"),
    include_str!("../page/data.js"),
    include_str!("../page/query.js"),
    include_str!("../page/search.js"),
    include_str!("../page/answer.js"),
    include_str!("../page/columns.js"),
    include_str!("../page/list.js"),
    include_str!("../page/figure.js"),
    include_str!("../page/detail.js"),
    include_str!("../page/news.js"),
    include_str!("../page/plots.js"),
    include_str!("../page/overview.js"),
    include_str!("../page/view.js"),
    include_str!("../page/main.js"),
];

/// Enough to compress well, and few enough to unpack unnoticed when one of them is shown.
const FIGURES_PER_BUNDLE: usize = 16;
/// The lowest level that builds Huffman codes for the data.
const COMPRESSION_LEVEL: u32 = 2;
/// Larger data are compressed. Those of two genome-wide networks are not.
const MAX_PLAIN_DATA_BYTES: usize = 4 << 20;
/// Figures are stored for this many complexes of species without a network. The page draws the others' members itself,
/// since 50 proteomes would need tens of megabytes.
const MAX_NETWORKLESS_FIGURES: usize = 1000;

/// Every cluster's SVG, in bundles that are in zlib's format and in base64.
///
/// A bundle holds, for each cluster, its SVG, the byte 1, the members that it omits as JSON, and the byte 0.
pub struct Figures(Vec<String>);

impl Figures {
    /// Draws all clusters, in parallel.
    pub fn draw(result: &Clustering, control: &Control) -> io::Result<Self> {
        Self::of(&Merged::new(result), None, control)
    }

    fn of(graph: &Merged, changes: Option<&[Change]>, control: &Control) -> io::Result<Self> {
        let (drawn, all) = (Mutex::new(0), graph.result.clusters().collect::<Vec<_>>());
        // Reporting under the lock keeps the counts in order, so the last one ends the bar.
        let advance = |count| {
            let mut done = drawn.lock().unwrap_or_else(PoisonError::into_inner);
            *done += count;
            control.report("figures", *done, all.len());
        };
        // Compressors are reused. Each is a large aligned block, whose place glibc fails to use again.
        let spare = Mutex::new(Vec::new());
        let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
        let compressor = || ZlibEncoder::new(Vec::new(), Compression::new(COMPRESSION_LEVEL));
        let overlay = Overlay::default();
        let is_networkless = |cluster: &&Cluster| {
            cluster.kind == Kind::Complex
                && !graph.has_network(graph.maps.map_of(graph.protein(cluster.members[0])))
        };
        let first_skipped =
            all.iter().filter(is_networkless).nth(MAX_NETWORKLESS_FIGURES).map(|cluster| cluster.index);
        let bundle = |clusters: &[Cluster]| {
            let mut documents = Vec::new();
            for &cluster in clusters {
                control.check().map_err(io::Error::other)?;
                if first_skipped.is_some_and(|first| cluster.index >= first) && is_networkless(&&cluster) {
                    documents.extend(b"\x01[]\0");
                    continue;
                }
                let figure = Figure::draw(graph, cluster, changes, &overlay);
                write_sheet(std::slice::from_ref(&figure), &mut documents)?;
                documents.push(1);
                serde_json::to_writer(&mut documents, &figure.omitted())?;
                documents.push(0);
            }
            advance(clusters.len());
            let mut compressor = spare().pop().unwrap_or_else(compressor);
            compressor.write_all(&documents)?;
            let packed = compressor.reset(Vec::new())?;
            spare().push(compressor);
            Ok(BASE64_STANDARD.encode(packed))
        };
        // The largest clusters come together, so each bundle is a task of its own.
        all.par_chunks(FIGURES_PER_BUNDLE).with_max_len(1).map(bundle).collect::<io::Result<_>>().map(Self)
    }
}

/// Writes the report of a clustering.
pub fn write_page(
    result: &Clustering,
    figures: &Figures,
    overview: &Overview,
    out: &mut dyn Write,
) -> io::Result<()> {
    write(&Data::new(&Merged::new(result), None, overview, FIGURES_PER_BUNDLE), figures, overview, out)
}

/// Draws and writes the report of a comparison.
pub fn write_comparison_page(
    comparison: &Comparison,
    overview: &Overview,
    control: &Control,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (graph, changes) = (Merged::new(&comparison.clustering), Some(&comparison.changes[..]));
    write(
        &Data::new(&graph, changes, overview, FIGURES_PER_BUNDLE),
        &Figures::of(&graph, changes, control)?,
        overview,
        out,
    )
}

fn write_compressed(id: &str, bytes: &[u8], out: &mut dyn Write) -> io::Result<()> {
    let mut compressor = ZlibEncoder::new(Vec::new(), Compression::new(COMPRESSION_LEVEL));
    compressor.write_all(bytes)?;
    writeln!(
        out,
        r#"<script type="text/plain" id="{id}">{}</script>"#,
        BASE64_STANDARD.encode(compressor.finish()?)
    )
}

fn write(data: &Data, figures: &Figures, overview: &Overview, out: &mut dyn Write) -> io::Result<()> {
    let data = serde_json::to_string(data)?;
    write!(out, "{HEAD}<style>\n{}</style>\n{BODY}", STYLES.join("\n"))?;
    if data.len() > MAX_PLAIN_DATA_BYTES {
        write_compressed("data", data.as_bytes(), out)?;
    } else {
        // Nothing can end a script element, or open a comment in it, without a "<".
        writeln!(
            out,
            r#"<script type="application/json" id="data">{}</script>"#,
            data.replace('<', "\\u003c")
        )?;
    }
    for bundle in &figures.0 {
        writeln!(out, r#"<script type="text/plain" class="bundle">{bundle}</script>"#)?;
    }
    for (kind, table) in &overview.downloads {
        write_compressed(&format!("table-{}", kind.name()), table, out)?;
    }
    writeln!(out, "<script type=\"module\">\n{}</script>", SCRIPTS.join("\n"))
}
