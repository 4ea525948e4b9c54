//! Numbered lines.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use super::blocks::Block;
use super::{Error, Frame};

type Blocks = Box<dyn Iterator<Item = Result<Block, Error>> + Send>;

/// One line, without its line end.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// The text.
    pub text: &'a str,
    /// Its number within the file or zip member, from 1.
    pub number: u64,
    /// The file, followed by the member if it is a zip.
    pub origin: &'a str,
    /// Which zip member it is from, counted from 0.
    pub member: usize,
}

impl Line<'_> {
    /// An error that points at this line.
    pub fn error(&self, message: impl Display) -> Error {
        Error { line: Some(self.number), ..Error::new(self.origin, message) }
    }
}

/// The lines of a file. Damage to an archive shows only at its end, so read to the end before using any.
pub struct Lines {
    blocks: Blocks,
    block: Block,
    current: Range<usize>,
    next: usize,
    number: u64,
    /// The most pairs that a reader may keep from them.
    pub(super) max_pairs: usize,
    /// The table that [`Rows`](super::Rows) reads instead of text.
    pub(super) frame: Option<Arc<Frame>>,
}

impl Lines {
    pub(super) fn new(origin: &str, mut blocks: Blocks, max_pairs: usize) -> Result<Self, Error> {
        let Some(block) = blocks.find(|block| !block.as_ref().is_ok_and(|block| block.text.is_empty()))
        else {
            return Ok(Self::from_text(origin, ""));
        };
        let block = block?;
        let start =
            block.text.trim_start().chars().take("<!doctype".len()).collect::<String>().to_lowercase();
        if ["<!doctype", "<html", "<head", "<body"].iter().any(|tag| start.starts_with(tag)) {
            let message = "is an HTML page, not data; the download probably saved an error or login page";
            return Err(Error::new(&block.origin, message));
        }
        Ok(Self { blocks, block, current: 0..0, next: 0, number: 0, max_pairs, frame: None })
    }

    /// The lines of `text`. Errors name `origin`.
    pub fn from_text(origin: &str, text: &str) -> Self {
        let block = Block { text: text.into(), origin: origin.into(), member: 0 };
        Self {
            blocks: Box::new(std::iter::empty()),
            block,
            current: 0..0,
            next: 0,
            number: 0,
            max_pairs: asmodel_graph::limits::MAX_PAIRS,
            frame: None,
        }
    }

    /// A source of the rows of `frame`, which has no lines of text. Errors name `origin`.
    pub fn from_frame(origin: &str, frame: Arc<Frame>) -> Self {
        Self { frame: Some(frame), ..Self::from_text(origin, "") }
    }

    /// The same source, whose parsing ends with an error once its pairs would exceed a memory `budget`.
    pub fn within(self, budget: Option<u64>) -> Self {
        Self { max_pairs: asmodel_graph::limits::max_pairs_within(budget), ..self }
    }

    /// The next lines, without consuming them: at the start of a file, its first 256 KiB.
    pub fn peek(&self) -> impl Iterator<Item = &str> + Clone {
        let mut start = self.next;
        std::iter::from_fn(move || {
            let (line, next) = line_at(&self.block.text, start)?;
            start = next;
            Some(&self.block.text[line])
        })
    }

    /// The next line, blank or not.
    pub fn next_line(&mut self) -> Result<Option<Line<'_>>, Error> {
        Ok(self.advance()?.then(|| self.line()))
    }

    /// An error about the file as a whole.
    pub fn error(&self, message: impl Display) -> Error {
        Error::new(&self.block.origin, message)
    }

    #[inline]
    pub(super) fn advance(&mut self) -> Result<bool, Error> {
        loop {
            if let Some((line, next)) = line_at(&self.block.text, self.next) {
                (self.current, self.next) = (line, next);
                self.number += 1;
                return Ok(true);
            }
            let Some(block) = self.blocks.next().transpose()? else { return Ok(false) };
            if block.member != self.block.member {
                self.number = 0;
            }
            (self.block, self.current, self.next) = (block, 0..0, 0);
        }
    }

    #[inline]
    pub(super) fn line(&self) -> Line<'_> {
        let Block { text, origin, member } = &self.block;
        Line { text: &text[self.current.clone()], number: self.number, origin, member: *member }
    }
}

/// The line that begins at `start`, and where the next begins.
#[inline]
fn line_at(text: &str, start: usize) -> Option<(Range<usize>, usize)> {
    let rest = text.as_bytes().get(start..).filter(|rest| !rest.is_empty())?;
    let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
    let ending = if rest[length..].starts_with(b"\r\n") { 2 } else { 1 };
    // Joining two files that each have a byte-order mark leaves one inside.
    let mark = if rest.starts_with("\u{feff}".as_bytes()) { "\u{feff}".len() } else { 0 };
    Some((start + mark..start + length, start + length + ending))
}
