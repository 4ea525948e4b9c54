//! The one place where a file becomes numbered lines, and lines become fields.
//!
//! [`open`] takes plain, gzipped and zipped files, in UTF-8 or in UTF-16 with a byte-order mark, with any line
//! end. [`Rows`] splits the lines of a table.
//!
//! ```
//! use asmodel_formats::text::{Lines, Rows};
//!
//! let mut rows = Rows::detect(Lines::from_text("example", "a;\"b\"\r\n\r\nc; d"))?;
//! let mut seconds = Vec::new();
//! while let Some(row) = rows.next_row()? {
//!     seconds.push(format!("{} on line {}", row.get(1), row.line.number));
//! }
//! assert_eq!(seconds, ["b on line 1", "d on line 3"]);
//! # Ok::<(), asmodel_formats::text::Error>(())
//! ```

mod blocks;
mod error;
mod fields;
mod frame;
mod input;
mod lines;
mod location;
mod numbers;
mod rows;

pub use blocks::MAX_LINE_BYTES;
pub(crate) use blocks::inflated;
pub use error::{Error, examples, excerpt};
pub use fields::Separator;
pub use frame::{Frame, FrameColumn};
pub use input::Input;
pub use lines::{Line, Lines};
pub(crate) use location::{Location, WholeInput};
pub(crate) use numbers::parse as number;
pub use numbers::{Numbers, is_number};
pub use rows::{Row, Rows};

/// The lines of the file at `path`. Those of a zip's members follow one another.
pub fn open(path: &std::path::Path) -> Result<Lines, Error> {
    Input::new(path)?.lines()
}

/// A column name reduced to its letters and digits, in lower case, so that spellings of it compare equal.
pub fn normalize_header(header: &str) -> String {
    header.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
