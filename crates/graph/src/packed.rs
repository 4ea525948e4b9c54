//! The packed `.asn` file: a small bincode header, then aligned arrays that are mapped and used in place.
//!
//! `docs/packed-format.md` specifies the bytes. A released version is never changed: a new layout gets a new
//! version number and a reader of its own.
//!
//! Every array is checked when the file is opened, so a damaged file is an [`Error`]. What no check can prevent
//! is another process truncating the file while it is mapped, which ends this one with `SIGBUS`. Replace a
//! packed file by renaming another over it, as `asmodel pack` does.

mod header;
mod read;
mod write;

pub use read::{is_packed, open};
pub use write::write;

use crate::{Hits, Network, Provenance};

/// The version that [`write()`] produces, and the newest that [`open`] reads.
pub const VERSION: u32 = 2;

/// As in PNG, the first byte is not text and the last four show a transfer that rewrote line ends.
const MAGIC: [u8; 8] = *b"\x89ASN\r\n\x1a\n";
/// Arrays start at multiples of this: a cache line, and a multiple of any element's alignment.
const ALIGNMENT: usize = 64;

#[cfg(target_endian = "big")]
compile_error!("packed files are little-endian and are used in place");

/// The fixed start of a file. Only `magic` and `version` are common to all versions.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Prelude {
    magic: [u8; 8],
    version: u32,
    /// CRC-32 of everything after this field.
    checksum: u32,
    file_bytes: u64,
    header_bytes: u64,
}

const CHECKSUM_FROM: usize = std::mem::offset_of!(Prelude, file_bytes);

/// What a packed file holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// One network, or one for each of several species.
    Networks(Vec<Network>),
    /// A table of similarities.
    Hits(Hits),
}

/// The whole of a packed file.
#[derive(Clone, Debug, PartialEq)]
pub struct Packed {
    /// The networks or hits.
    pub content: Content,
    /// The text file that they were read from.
    pub provenance: Provenance,
}

/// Why a packed file cannot be opened. Messages continue a sentence that begins with the file's name.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The system could not read or map it.
    #[error("cannot be read: {0}")]
    Io(std::io::Error),
    /// It does not begin as a packed file does.
    #[error("is not a packed file")]
    NotPacked,
    /// A later release wrote it.
    #[error(
        "is packed in format {0}, and this asmodel reads up to {VERSION}; upgrade, or pack its source again"
    )]
    Newer(u32),
    /// It has fewer bytes than it says.
    #[error("is truncated, to {0} bytes; copy it again, or pack its source again")]
    Truncated(u64),
    /// Its bytes have changed, or break a rule of the format.
    #[error("is corrupt ({0}); pack its source again")]
    Corrupt(&'static str),
}
