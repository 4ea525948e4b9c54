//! Prints the joint graph of two networks and their hits, an edge a line, and the time that loading took.
//!
//! `cargo run --release --example joint_graph -- FIRST SECOND HITS`

use std::error::Error;
use std::io::{BufWriter, Write, stderr, stdout};
use std::time::Instant;

use asmodel_graph::edges;
use asmodel_inputs::{Loaded, Request, Source, load};

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths: Vec<_> = std::env::args_os().skip(1).collect();
    let similarity = paths.pop().ok_or("expected networks, then a table of hits")?;
    let networks = paths.into_iter().map(Source::from).collect();
    let start = Instant::now();
    let Loaded { joint, .. } =
        load(&Request { networks, similarity: vec![similarity.into()], ..Request::default() })?;
    writeln!(stderr(), "{} proteins loaded in {:.3?}", joint.order(), start.elapsed())?;

    let mut out = BufWriter::new(stdout().lock());
    for (kind, matrix) in [("interaction", joint.interactions()), ("link", joint.similarity())] {
        for (u, v, weight) in edges(matrix) {
            writeln!(out, "{kind}\t{u}\t{v}\t{weight}")?;
        }
    }
    Ok(out.flush()?)
}
