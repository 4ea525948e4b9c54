//! `clusters.bin`, the file in which a run leaves its result for later commands.
//!
//! It holds a signature that ends in the format's version, the CRC-32 of the rest, and the result in bincode.
//! Weights are kept in single precision. The statistics, scores and warnings are in `run.json` instead.

mod version_1;
mod version_2;
mod version_3;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use asmodel_core::Clustering;

/// The file's name in a run's folder.
pub const CLUSTERS: &str = "clusters.bin";

/// The number changes whenever a stored type does, and the types of the version before are then frozen.
const VERSION_3: &[u8] = b"asmodel clusters 3\n";
const VERSION_2: &[u8] = b"asmodel clusters 2\n";
const VERSION_1: &[u8] = b"asmodel clusters 1\n";

/// Why stored bytes give no result.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    /// The signature is unknown.
    #[error("it was not written by this version of asmodel or an earlier one; run `cluster` again")]
    Foreign,
    /// The checksum or the encoding is wrong.
    #[error("it is damaged; run `cluster` again")]
    Damaged,
}

/// Why a folder gives no result.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    /// The file cannot be read.
    #[error("{} holds no finished run: cannot read {}", .0.display(), .0.join(CLUSTERS).display())]
    Missing(PathBuf, #[source] io::Error),
    /// Its contents are wrong.
    #[error("cannot use {}", .0.display())]
    Unusable(PathBuf, #[source] ReadError),
}

/// The result of the run in `directory`.
pub fn open_run(directory: &Path) -> Result<Clustering, OpenError> {
    crate::directory::OutputDirectory::recover(directory);
    let path = directory.join(CLUSTERS);
    let bytes = std::fs::read(&path).map_err(|error| OpenError::Missing(directory.to_owned(), error))?;
    read(&bytes).map_err(|error| OpenError::Unusable(path, error))
}

/// Writes `result` in the present version.
pub fn write(result: &Clustering, out: &mut dyn Write) -> io::Result<()> {
    let body = bincode::serde::encode_to_vec(version_3::Record::new(result), bincode::config::standard())
        .map_err(io::Error::other)?;
    out.write_all(VERSION_3)?;
    out.write_all(&crc32fast::hash(&body).to_le_bytes())?;
    out.write_all(&body)
}

/// Reads what [`write()`] wrote, in this version or an earlier one.
pub fn read(bytes: &[u8]) -> Result<Clustering, ReadError> {
    let (signature, rest) = bytes.split_at_checked(VERSION_2.len()).ok_or(ReadError::Foreign)?;
    let decode = match signature {
        VERSION_1 => version_1::decode,
        VERSION_2 => |body: &[u8]| decode_body::<version_2::Record>(body)?.into_clustering(&[]),
        VERSION_3 => |body: &[u8]| decode_body::<version_3::Record>(body)?.into_clustering(),
        _ => return Err(ReadError::Foreign),
    };
    let intact =
        |(checksum, body): &(&[u8; 4], &[u8])| u32::from_le_bytes(**checksum) == crc32fast::hash(body);
    rest.split_first_chunk().filter(intact).and_then(|(_, body)| decode(body)).ok_or(ReadError::Damaged)
}

/// One value that fills `body`.
fn decode_body<T: serde::de::DeserializeOwned>(body: &[u8]) -> Option<T> {
    let (value, length) = bincode::serde::decode_from_slice(body, bincode::config::standard()).ok()?;
    (length == body.len()).then_some(value)
}
