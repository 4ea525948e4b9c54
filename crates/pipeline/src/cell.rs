//! Text inside the cells of a table.

use std::borrow::Cow;

/// `text` as a cell of a TSV. It is quoted, as RFC 4180 has it, only if pandas or R would otherwise misread it.
pub fn quoted(text: &str) -> Cow<'_, str> {
    quoted_if(text, |byte| matches!(byte, b'\t' | b'\n' | b'\r'))
}

/// `name` as an item of a list whose items spaces separate, and in which `=` can join two of them.
pub(crate) fn item(name: &str) -> Cow<'_, str> {
    quoted_if(name, |byte| matches!(byte, b' ' | b'='))
}

fn quoted_if(text: &str, is_separator: impl Fn(u8) -> bool) -> Cow<'_, str> {
    if text.bytes().any(|byte| byte == b'"' || is_separator(byte)) {
        format!("\"{}\"", text.replace('"', "\"\"")).into()
    } else {
        text.into()
    }
}

/// `text` with an apostrophe before it if a spreadsheet would take it for a formula.
pub fn inert(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}").into() } else { text }
}
