//! Splitting a line into fields.
//!
//! The `csv` crate does not serve here: MITAB and BioGRID put unbalanced quotes inside unquoted fields, other
//! tables quote every field, and a reader cannot know which it has. So a field counts as quoted only if the
//! quotes enclose all of it.

use wide::u8x32;

/// What separates the fields of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    /// One tab.
    Tab,
    /// One semicolon.
    Semicolon,
    /// One comma.
    Comma,
    /// One vertical bar.
    Bar,
    /// Any run of spaces and tabs.
    Spaces,
}

impl Separator {
    /// The separator that most of `lines` use. Blank lines and comments have no say.
    pub fn detect<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> Self {
        let lines = lines.map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['#', '!']));
        let uses = |separator: Self| lines.clone().filter(|line| separator.divides(line)).count();
        let counts = [Self::Tab, Self::Semicolon, Self::Comma, Self::Spaces, Self::Bar].map(|s| (s, uses(s)));
        let most = counts.iter().map(|&(_, count)| count).max().unwrap_or(0);
        // The earlier ones are rarer inside fields, so they win if half as many lines have them.
        counts.into_iter().find(|&(_, count)| 2 * count >= most).map_or(Self::Tab, |(separator, _)| separator)
    }

    fn divides(self, line: &str) -> bool {
        let mut unquoted = line.split('"').step_by(2);
        if self == Self::Comma && line.contains(' ') {
            // In `ADE5,7 ADE8 0,5` the commas belong to the fields.
            let separates = |w: &[u8]| w[1] == b',' && !(w[0].is_ascii_digit() && w[2].is_ascii_digit());
            return unquoted.any(|part| format!(" {part} ").as_bytes().windows(3).any(separates));
        }
        unquoted.any(|part| part.as_bytes().contains(&self.byte()))
            || (self == Self::Tab && line.matches('\t').count() > 1)
    }

    /// The fields of one line, trimmed and unquoted, without the empty ones at its end.
    pub fn split(self, line: &str) -> Vec<String> {
        let mut fields = Fields::default();
        fields.split(line, self, usize::MAX);
        (0..fields.len(line)).map(|index| fields.get(line, index).to_owned()).collect()
    }

    fn byte(self) -> u8 {
        match self {
            Self::Tab => b'\t',
            Self::Semicolon => b';',
            Self::Comma => b',',
            Self::Bar => b'|',
            Self::Spaces => b' ',
        }
    }

    fn matches(self, c: char) -> bool {
        c == char::from(self.byte()) || (self == Self::Spaces && c == '\t')
    }
}

/// Bytes compared at once: two SSE2 or NEON registers.
const STRIDE: usize = 32;

/// The bytes of `line` from `start`, padded with zeros, which no text has.
#[inline]
fn stride(line: &[u8], start: usize) -> u8x32 {
    u8x32::from(line[start..].first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; STRIDE];
        padded[..line.len() - start].copy_from_slice(&line[start..]);
        padded
    }))
}

/// Where the fields of a line end. The buffers are reused from line to line.
#[derive(Default)]
pub(super) struct Fields {
    ends: Vec<u32>,
    count: usize,
    /// The fields, one byte apart, if they are not slices of the line.
    rewritten: String,
    is_rewritten: bool,
    /// Whether the last field opens a quote that the line does not close.
    pub unclosed: bool,
}

impl Fields {
    /// Finds at least the first `field_limit` fields of `line`.
    #[inline]
    pub fn split(&mut self, line: &str, separator: Separator, field_limit: usize) {
        let (bytes, mark) = (line.as_bytes(), separator.byte());
        if self.ends.len() <= bytes.len() {
            self.ends.resize(bytes.len() + 1, 0);
        }
        (self.is_rewritten, self.unclosed) = (false, false);
        let is_spaced = separator == Separator::Spaces;
        // One bit a byte. A field may begin at the line's start, and after a separator or a space.
        let (mut count, mut may_begin, mut start) = (0, 1, 0);
        while start < bytes.len() && count < field_limit {
            let stride = stride(bytes, start);
            let find = |byte: u8| stride.simd_eq(u8x32::splat(byte)).to_bitmask();
            let (mut marks, mut unusual) = (find(mark), find(b'"'));
            let gaps = marks | find(b' ');
            if is_spaced {
                unusual |= marks;
            }
            if unusual & (gaps << 1 | may_begin) != 0 || (is_spaced && find(b'\t') != 0) {
                return self.rewrite(line, separator);
            }
            while marks != 0 {
                self.ends[count] = start as u32 + marks.trailing_zeros();
                count += 1;
                marks &= marks - 1;
            }
            (may_begin, start) = (gaps >> (STRIDE - 1), start + STRIDE);
        }
        self.ends[count] = bytes.len() as u32;
        self.count = count + 1;
        // A spreadsheet may have put a line break into a field further on.
        if separator != Separator::Tab && bytes.get(start..).is_some_and(|rest| rest.contains(&b'"')) {
            self.rewrite(line, separator);
        }
    }

    /// Splits a line with quoted fields, or with runs of spaces between fields.
    fn rewrite(&mut self, line: &str, separator: Separator) {
        (self.is_rewritten, self.count) = (true, 0);
        self.rewritten.clear();
        let mut rest = Some(line);
        while let Some(text) = rest {
            let text = text.trim_start_matches(|c| c == ' ' || (c == '\t' && separator == Separator::Spaces));
            let end = match quoted(text, separator) {
                Quote::Encloses { close, end } => {
                    for (index, part) in text[1..close].split("\"\"").enumerate() {
                        self.rewritten.extend([if index == 0 { "" } else { "\"" }, part]);
                    }
                    end
                }
                quote => {
                    self.unclosed |= quote == Quote::Unclosed;
                    let other = if separator == Separator::Spaces { b'\t' } else { separator.byte() };
                    let end = memchr::memchr2(separator.byte(), other, text.as_bytes()).unwrap_or(text.len());
                    self.rewritten.push_str(&text[..end]);
                    end
                }
            };
            self.ends[self.count] = self.rewritten.len() as u32;
            self.count += 1;
            self.rewritten.push('\t');
            rest = text.get(end + 1..);
        }
    }

    /// Takes `count` fields from `write`, which appends the one at an index.
    pub fn fill(&mut self, count: usize, mut write: impl FnMut(usize, &mut String)) {
        (self.is_rewritten, self.count) = (true, count);
        self.rewritten.clear();
        self.ends.clear();
        for index in 0..count {
            self.rewritten.extend((index > 0).then_some('\t'));
            write(index, &mut self.rewritten);
            self.ends.push(self.rewritten.len() as u32);
        }
    }

    /// The fields of the last [`Self::fill`], separated by tabs.
    pub fn as_text(&self) -> &str {
        &self.rewritten
    }

    /// The field at `index` of `line`, which must be the line last split. Empty if the line is shorter.
    #[inline(always)]
    pub fn get<'a>(&'a self, line: &'a str, index: usize) -> &'a str {
        if index >= self.count {
            return "";
        }
        let start = if index == 0 { 0 } else { self.ends[index - 1] as usize + 1 };
        let field =
            &(if self.is_rewritten { &self.rewritten } else { line })[start..self.ends[index] as usize];
        let ends = [field.as_bytes().first(), field.as_bytes().last()];
        if ends.iter().all(|end| end.is_some_and(u8::is_ascii_graphic)) { field } else { trim(field) }
    }

    /// The number of fields, not counting empty ones at the end.
    #[inline]
    pub fn len(&self, line: &str) -> usize {
        (0..self.count).rfind(|&index| !self.get(line, index).is_empty()).map_or(0, |last| last + 1)
    }
}

/// `field` without spaces, invisible characters, or the end-of-file mark of DOS.
#[cold]
fn trim(field: &str) -> &str {
    field.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | '\x1a'))
}

#[derive(PartialEq)]
enum Quote {
    /// The field is a quoted string: where its closing quote is, and where the field ends.
    Encloses { close: usize, end: usize },
    /// The field may go on in the next line.
    Unclosed,
    /// Any quotes are part of the text.
    Literal,
}

fn quoted(text: &str, separator: Separator) -> Quote {
    let bytes = text.as_bytes();
    if bytes.first() != Some(&b'"') {
        return Quote::Literal;
    }
    let mut from = 1;
    while let Some(close) = memchr::memchr(b'"', &bytes[from..]).map(|offset| from + offset) {
        if bytes.get(close + 1) == Some(&b'"') {
            from = close + 2;
            continue;
        }
        let after = text[close + 1..].trim_start_matches(|c| c == ' ' && separator != Separator::Spaces);
        let ends_field = after.chars().next().is_none_or(|c| separator.matches(c));
        return if ends_field {
            Quote::Encloses { close, end: text.len() - after.len() }
        } else {
            Quote::Literal
        };
    }
    // Spreadsheets put line breaks in quoted fields, but not tabs.
    if separator == Separator::Spaces || text.contains('\t') { Quote::Literal } else { Quote::Unclosed }
}
