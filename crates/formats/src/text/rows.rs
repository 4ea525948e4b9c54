//! The rows of a table.

use std::fmt::Display;

use super::fields::Fields;
use super::{Error, Line, Lines, Location, Separator, excerpt};

/// Lines looked at to tell the separator: far more than any title or preamble has.
const DETECTION_LINES: usize = 400;
/// The most lines that one quoted field may span. CORUM's longest comments take a few dozen.
const MAX_FIELD_LINES: usize = 200;

/// A table's rows, without the blank ones. Comments are left to the caller, as some headers begin with `#`.
pub struct Rows {
    lines: Lines,
    separator: Separator,
    field_limit: usize,
    fields: Fields,
    /// The lines of a row that spans several.
    joined: String,
    /// The index of the next row of a frame.
    frame_row: usize,
}

impl Rows {
    /// The rows of `lines`, whose fields `separator` divides.
    pub fn new(lines: Lines, separator: Separator) -> Self {
        Self {
            lines,
            separator,
            field_limit: usize::MAX,
            fields: Fields::default(),
            joined: String::new(),
            frame_row: 0,
        }
    }

    /// The rows of `lines`, divided by the separator that its first lines use or that Excel's `sep=` names.
    pub fn detect(mut lines: Lines) -> Result<Self, Error> {
        if lines.peek().next().is_some_and(|first| first.trim_matches('"').starts_with("sep=")) {
            lines.advance()?;
        }
        let separator = Separator::detect(lines.peek().filter(|line| !line.is_empty()).take(DETECTION_LINES));
        Ok(Self::new(lines, separator))
    }

    /// As [`Self::detect`], for a table whose rows may be single names and whose fields may be lists such as `A;B`.
    pub(crate) fn detect_with_lists(lines: Lines) -> Result<Self, Error> {
        let data = lines.peek().filter(|line| !line.starts_with('#') && !line.trim().is_empty());
        let count_commas =
            |line: &str| line.split('"').step_by(2).map(|part| part.matches(',').count()).sum::<usize>();
        let below = data
            .clone()
            .take(DETECTION_LINES)
            .skip_while(|line| count_commas(line) == 0 || line.contains(';'));
        let header_commas = below.clone().next().map(count_commas);
        let has_tabs = data.clone().any(|line| line.trim().contains('\t'));
        let is_csv = below.clone().any(|line| line.contains(';'))
            && below.clone().map(count_commas).all(|count| Some(count) == header_commas);
        drop((data, below));
        match (has_tabs, is_csv) {
            (true, _) => Ok(Self::new(lines, Separator::Tab)),
            (_, true) => Ok(Self::new(lines, Separator::Comma)),
            _ => Self::detect(lines),
        }
    }

    /// Whether the first row is a header, if the source is a frame.
    pub(crate) fn frame_has_header(&self) -> Option<bool> {
        self.lines.frame.as_ref().map(|frame| frame.header.is_some())
    }

    /// The most pairs that a reader may keep.
    pub(crate) fn max_pairs(&self) -> usize {
        self.lines.max_pairs
    }

    /// What divides the fields.
    pub fn separator(&self) -> Separator {
        self.separator
    }

    /// The lines not yet read.
    pub fn lines(&self) -> &Lines {
        &self.lines
    }

    pub(crate) fn into_lines(self) -> Lines {
        self.lines
    }

    /// Saves the work of splitting fields past the first `count`. They may then run together.
    pub fn only_first(&mut self, count: usize) {
        self.field_limit = count;
    }

    /// A copy of at least the next `count` rows, if that many are buffered.
    pub(crate) fn preview(&self, count: usize) -> Self {
        let text: Vec<_> = self.lines.peek().filter(|line| !line.is_empty()).take(2 * count).collect();
        let mut lines = Lines::from_text("", &text.join("\n"));
        lines.frame.clone_from(&self.lines.frame);
        Self { frame_row: self.frame_row, ..Self::new(lines, self.separator) }
    }

    /// The fields of up to `count` coming rows, which are not consumed.
    pub fn peek(&self, count: usize) -> Vec<Vec<String>> {
        let mut copy = self.preview(count);
        // A faulty row ends the sample. It is reported, with its line, when it is read.
        std::iter::from_fn(|| Some(copy.next_row().ok()??.iter().map(String::from).collect()))
            .take(count)
            .collect()
    }

    /// The next row that has any text.
    #[inline]
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>, Error> {
        if self.lines.frame.is_some() {
            return Ok(self.next_frame_row());
        }
        while self.lines.advance()? {
            let Line { text, number, .. } = self.lines.line();
            self.fields.split(text, self.separator, self.field_limit);
            if self.fields.unclosed && !text.starts_with(['#', '!']) {
                self.join_lines()?;
                if self.fields.len(&self.joined) == 0 {
                    continue;
                }
                let line = Line { text: &self.joined, number, ..self.lines.line() };
                return Ok(Some(Row {
                    line,
                    fields: &self.fields,
                    max_pairs: self.lines.max_pairs,
                    is_typed: false,
                }));
            }
            if !self.fields.get(text, 0).is_empty() || self.fields.len(text) > 0 {
                return Ok(Some(Row {
                    line: self.lines.line(),
                    fields: &self.fields,
                    max_pairs: self.lines.max_pairs,
                    is_typed: false,
                }));
            }
        }
        Ok(None)
    }

    fn next_frame_row(&mut self) -> Option<Row<'_>> {
        let frame = self.lines.frame.as_deref()?;
        while self.frame_row < frame.len() {
            self.fields.fill(frame.columns.len(), |column, buffer| {
                frame.write_field(self.frame_row, column, buffer)
            });
            self.frame_row += 1;
            if self.fields.len("") > 0 {
                let line =
                    Line { text: self.fields.as_text(), number: self.frame_row as u64, ..self.lines.line() };
                return Some(Row {
                    line,
                    fields: &self.fields,
                    max_pairs: self.lines.max_pairs,
                    is_typed: true,
                });
            }
        }
        None
    }

    #[cold]
    fn join_lines(&mut self) -> Result<(), Error> {
        let first = self.lines.line();
        let error = first.error(format!("a quote in {} is never closed", excerpt(first.text)));
        first.text.clone_into(&mut self.joined);
        for _ in 0..MAX_FIELD_LINES {
            let Some(line) = self.lines.next_line()? else { break };
            // Text between the quotes that looks like whole rows means a stray quote, not a long field.
            if line.text.split('"').next().is_some_and(|inside| inside.contains('\t')) {
                break;
            }
            self.joined.extend(["\n", line.text]);
            self.fields.split(&self.joined, self.separator, self.field_limit);
            if !self.fields.unclosed {
                let closed = (0..self.fields.len(&self.joined)).all(|index| {
                    let field = self.fields.get(&self.joined, index);
                    !(field.starts_with('"')
                        && self.joined.contains(field)
                        && field.matches('"').count() == 1)
                });
                return if closed { Ok(()) } else { Err(error) };
            }
        }
        Err(error)
    }

    /// An error about the file as a whole.
    pub fn error(&self, message: impl Display) -> Error {
        self.lines.error(message)
    }
}

/// One row of a table. Its fields are trimmed and unquoted.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// The row as written.
    pub line: Line<'a>,
    fields: &'a Fields,
    max_pairs: usize,
    /// Whether the row is from a frame, where an empty field is a missing value.
    pub(crate) is_typed: bool,
}

impl<'a> Row<'a> {
    /// The field at `index`, from 0. Empty if the row is shorter.
    #[inline(always)]
    pub fn get(&self, index: usize) -> &'a str {
        self.fields.get(self.line.text, index)
    }

    /// The number of fields, not counting empty ones at the end.
    #[inline]
    pub fn width(&self) -> usize {
        self.fields.len(self.line.text)
    }

    /// The first [`Self::width`] fields.
    pub fn iter(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let row = *self;
        (0..self.width()).map(move |index| row.get(index))
    }

    /// Whether the line ends in a separator, so that the fields after [`Self::width`] are empty and not cut off.
    pub(crate) fn is_padded(&self) -> bool {
        self.line.text.trim_end_matches([' ', '"']).ends_with(['\t', ',', ';'])
    }

    /// Whether the row begins with `#`, `%` or `!`. A quoted name such as `"#1"` and an error such as `#N/A` do not count.
    #[inline]
    pub fn is_comment(&self) -> bool {
        let first = self.get(0);
        let is_quoted = || self.is_typed || self.line.text.trim_start().starts_with('"');
        first.starts_with(['#', '%', '!'])
            && !matches!(first, "#N/A" | "#NAME?" | "#REF!" | "#VALUE!" | "#DIV/0!")
            && !(is_quoted() && self.width() > 1 && first.len() > 1 && !first.contains(' '))
    }

    /// An error that points at this row.
    pub fn error(&self, message: impl Display) -> Error {
        self.line.error(message)
    }
}

impl Location for Row<'_> {
    fn error(&self, message: impl Display) -> Error {
        self.line.error(message)
    }

    fn max_pairs(&self) -> usize {
        self.max_pairs
    }
}
