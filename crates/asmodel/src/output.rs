//! Where a command's result goes. Commands never use `println!`, which panics on a closed pipe.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::Context;
use asmodel_pipeline::atomic::TemporaryFile;
/// Every command passes all its input and output files to this before it does any work.
pub use asmodel_pipeline::guard::check as guard;

/// Matches a Linux pipe's capacity.
const BUFFER_BYTES: usize = 1 << 16;

/// Sends what `fill` writes to the file at `path`, or to standard output when that is `None` or `-`.
///
/// A file appears whole or not at all, and an earlier one survives any failure. The file is opened before
/// `fill` runs, so work done inside `fill` is not wasted on an unwritable path. A closed pipe is success.
pub fn write(
    path: Option<&Path>,
    fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let Some(path) = path.filter(|&path| path != Path::new("-")) else {
        return stream(io::stdout().lock(), "standard output", fill);
    };
    let name = path.display().to_string();
    let cannot_write = || format!("cannot write {name}");
    // A device or a named pipe must be written through, not replaced.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return stream(File::create(path).with_context(cannot_write)?, &name, fill);
    }
    let file = TemporaryFile::new(path).with_context(cannot_write)?;
    stream(file.file(), &name, fill)?;
    file.publish().with_context(cannot_write)
}

fn stream(
    sink: impl Write,
    name: &str,
    fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut buffer = BufWriter::with_capacity(BUFFER_BYTES, Watched { sink, failure: None });
    let outcome = fill(&mut buffer).and_then(|()| Ok(buffer.flush()?));
    match buffer.get_ref().failure {
        Some(io::ErrorKind::BrokenPipe) => Ok(()),
        Some(_) => outcome.with_context(|| format!("cannot write {name}")),
        None => outcome,
    }
}

/// Remembers how its sink failed, since serialisers wrap I/O errors in types of their own.
struct Watched<W> {
    sink: W,
    failure: Option<io::ErrorKind>,
}

impl<W: Write> Write for Watched<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sink.write(bytes).inspect_err(|error| self.failure = Some(error.kind()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush().inspect_err(|error| self.failure = Some(error.kind()))
    }
}
