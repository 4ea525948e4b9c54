//! From stored bytes to blocks of whole lines, on a thread of its own.

use std::io::{self, BufRead, BufReader, Read, Seek};
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use super::Error;

/// The longest line accepted. A cluster of every human protein on one line takes under 1 MB.
pub const MAX_LINE_BYTES: usize = 16 << 20;
/// Large enough to recognise a format by, small enough to be in the cache still when it is parsed.
pub(super) const BLOCK_BYTES: usize = 256 << 10;
/// How far the reading thread may run ahead; it evens out the two threads' paces.
const BLOCKS_AHEAD: usize = 16;
/// How a gzip stream begins (RFC 1952). No text does.
const GZIP: &[u8] = b"\x1f\x8b";

/// Whole lines of one file or zip member.
pub(super) struct Block {
    pub text: String,
    pub origin: Arc<str>,
    /// Which zip member it is from, counted from 0.
    pub member: usize,
}

/// The bytes of a file, wherever they are.
pub(super) trait Stored: Read + Seek + Send {}

impl<T: Read + Seek + Send> Stored for T {}

type Sender = SyncSender<Result<Block, Error>>;

pub(super) fn read_ahead(
    file: Box<dyn Stored>,
    origin: String,
) -> Result<impl Iterator<Item = Result<Block, Error>> + Send, Error> {
    let (sender, receiver) = sync_channel(BLOCKS_AHEAD);
    let name = origin.clone();
    let read = move || {
        if let Err(error) = send_file(file, &name, &sender) {
            // Sending fails only if the parser has stopped, with an error of its own.
            let _ = sender.send(Err(error));
        }
    };
    let mut thread =
        Some(std::thread::Builder::new().spawn(read).map_err(|error| Error::new(&origin, error))?);
    // A reader that died must not pass for the end of the file.
    let outcome = move || thread.take()?.join().err().map(|_| Err(damaged(&origin, "decompression failed")));
    Ok(receiver.into_iter().chain(std::iter::from_fn(outcome)))
}

fn damaged(origin: &str, cause: impl std::fmt::Display) -> Error {
    Error::new(origin, format!("is damaged or incomplete ({cause}); download it again"))
}

fn send_file(file: Box<dyn Stored>, origin: &str, sender: &Sender) -> Result<(), Error> {
    let unreadable = |error| Error::new(origin, format!("cannot be read: {error}"));
    let mut file = BufReader::with_capacity(BLOCK_BYTES, file);
    let start = file.fill_buf().map_err(unreadable)?;
    if start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06") {
        return send_members(file, origin, sender);
    }
    send_text(file, origin.into(), 0, sender)
}

fn send_members(file: impl Stored, origin: &str, sender: &Sender) -> Result<(), Error> {
    let mut archive = zip::ZipArchive::new(file).map_err(|error| damaged(origin, error))?;
    if archive.index_for_name("[Content_Types].xml").or(archive.index_for_name("content.xml")).is_some() {
        return Err(Error::new(
            origin,
            "is a spreadsheet workbook; save the sheet as CSV or tab-separated text",
        ));
    }
    let mut member = 0;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|error| match error {
            zip::result::ZipError::Io(_) | zip::result::ZipError::InvalidArchive(_) => damaged(origin, error),
            _ => Error::new(origin, format!("cannot be unzipped here ({error}); unzip it first")),
        })?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        if entry.is_file() && holds_data(&name) {
            let origin = format!("{origin} ({})", name.escape_debug());
            send_text(BufReader::new(entry), origin.into(), member, sender)?;
            member += 1;
        }
    }
    Ok(())
}

/// Archives also carry notes, and the hidden files that macOS adds.
fn holds_data(member: &str) -> bool {
    let name = member.rsplit('/').next().unwrap_or(member).to_lowercase();
    ![".", "readme", "license", "licence"].iter().any(|prefix| name.starts_with(prefix))
}

/// The bytes of `stored`, inflated if they are gzip.
pub(crate) fn inflated<'a>(mut stored: impl BufRead + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let is_gzip = stored.fill_buf()?.starts_with(GZIP);
    Ok(if is_gzip { Box::new(MultiGzDecoder::new(stored)) } else { Box::new(stored) })
}

fn send_text(stored: impl BufRead, origin: Arc<str>, member: usize, sender: &Sender) -> Result<(), Error> {
    let bytes = inflated(stored).map_err(|error| damaged(&origin, error))?;
    let mut text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    let mut buffer = Vec::new();
    loop {
        let more = fill(&mut text, &mut buffer).map_err(|error| damaged(&origin, error))?;
        if memchr::memchr(0, &buffer).is_some() {
            let fault = "is binary, or UTF-16 without a byte-order mark; expected text, gzip or zip \
                         (unpack xz, bzip2 and zstd first)";
            return Err(Error::new(&origin, fault));
        }
        // Only the first line can have begun in an earlier block.
        if memchr::memchr2(b'\n', b'\r', &buffer).unwrap_or(buffer.len()) > MAX_LINE_BYTES {
            return Err(Error::new(&origin, format!("has a line over the limit of {MAX_LINE_BYTES} bytes")));
        }
        let Some(end) = (if more { end_of_last_line(&buffer) } else { Some(buffer.len()) }) else { continue };
        let rest = buffer.split_off(end);
        // Stray bytes in free text do no harm. Readers refuse them in names.
        let text = String::from_utf8(std::mem::replace(&mut buffer, rest))
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        if sender.send(Ok(Block { text, origin: origin.clone(), member })).is_err() || !more {
            return Ok(());
        }
    }
}

/// Appends a block's worth to `buffer`, and says whether more may follow.
fn fill(reader: &mut impl Read, buffer: &mut Vec<u8>) -> io::Result<bool> {
    // Inflating is fastest into one large slice, and `read_to_end` starts with small ones.
    let mut filled = buffer.len();
    buffer.resize(filled + BLOCK_BYTES, 0);
    while filled < buffer.len() {
        match reader.read(&mut buffer[filled..])? {
            0 => {
                buffer.truncate(filled);
                return Ok(false);
            }
            count => filled += count,
        }
    }
    Ok(true)
}

/// A carriage return at the very end is left for the next block, where its line feed may be.
fn end_of_last_line(buffer: &[u8]) -> Option<usize> {
    memchr::memrchr2(b'\n', b'\r', buffer.strip_suffix(b"\r").unwrap_or(buffer)).map(|last| last + 1)
}
