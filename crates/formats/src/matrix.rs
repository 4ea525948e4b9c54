//! Real symmetric and complex Hermitian matrices, from any supported file format.

pub(crate) mod builder;

use std::path::Path;

pub use self::builder::{MAX_ENTRIES, MAX_ORDER, Matrix};
use crate::text::{self, Error, Lines};
use crate::{matrix_market, npy};

/// The extensions of the Harwell-Boeing and Rutherford-Boeing formats.
const HARWELL_BOEING_EXTENSIONS: [&str; 8] = ["hb", "rb", "rsa", "rua", "psa", "pua", "csa", "cha"];

/// Whether `path` is named or begins as a matrix file. A pipe is judged by its name alone.
pub fn is_matrix_file(path: &Path) -> bool {
    let is_named = has_extension(path, &["mtx", "tar", "tgz", "npy", "npz"])
        || has_extension(path, &HARWELL_BOEING_EXTENSIONS);
    is_named
        || path.is_file()
            && text::open(path)
                .is_ok_and(|lines| matrix_market::has_banner(&lines) || is_harwell_boeing(&lines))
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let uncompressed =
        [".gz", ".bz2", ".xz", ".zst", ".zip"].iter().find_map(|suffix| name.strip_suffix(suffix));
    uncompressed
        .unwrap_or(&name)
        .rsplit_once('.')
        .is_some_and(|(_, extension)| extensions.contains(&extension))
}

/// The third line of such a file holds a three-letter type and the sizes, and the fourth Fortran formats.
fn is_harwell_boeing(lines: &Lines) -> bool {
    let mut header = lines.peek().skip(2).map(|line| line.trim().to_lowercase());
    let is_type = |line: String| {
        matches!(
            line.as_bytes(),
            [b'r' | b'c' | b'p' | b'i', b's' | b'u' | b'h' | b'z' | b'r', b'a' | b'e', b' ', ..]
        )
    };
    header.next().is_some_and(is_type) && header.next().is_some_and(|line| line.starts_with('('))
}

/// Reads a Matrix Market file, a `.tar.gz` of the SuiteSparse collection, NumPy's `.npy` or SciPy's `.npz`.
///
/// # Errors
///
/// A malformed file, another format, and a matrix that is not square, or neither symmetric nor Hermitian.
pub fn open(path: &Path) -> Result<Matrix, Error> {
    if has_extension(path, &["npy"]) {
        return npy::read_dense_matrix(path);
    } else if has_extension(path, &["npz"]) {
        return npy::read_sparse_matrix(path);
    } else if has_extension(path, &["tar", "tgz"]) {
        return matrix_market::read_archive(path);
    }
    let lines = text::open(path)?;
    if !matrix_market::has_banner(&lines)
        && (is_harwell_boeing(&lines) || has_extension(path, &HARWELL_BOEING_EXTENSIONS))
    {
        return Err(lines.error("is in the Harwell-Boeing or Rutherford-Boeing format, which is not supported; convert it to Matrix Market"));
    }
    matrix_market::read(lines)
}
