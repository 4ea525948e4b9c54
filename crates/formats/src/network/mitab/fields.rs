//! The fields of a MITAB cell.

use crate::identifier::is_missing;

/// One `database:value(note)` of a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Field<'a> {
    pub database: &'a str,
    pub value: &'a str,
    pub note: &'a str,
}

/// The first `wanted` outside quotes. Inside them, a quote is escaped with a backslash.
fn find_unquoted(text: &str, wanted: u8) -> Option<usize> {
    let (mut quoted, mut escaped) = (false, false);
    text.bytes().position(|byte| {
        quoted ^= byte == b'"' && !escaped;
        escaped = byte == b'\\';
        byte == wanted && !quoted
    })
}

fn split_unquoted(text: &str, separator: u8) -> (&str, Option<&str>) {
    find_unquoted(text, separator).map_or((text, None), |at| (&text[..at], Some(&text[at + 1..])))
}

pub(super) fn fields(cell: &str) -> impl Iterator<Item = Field<'_>> + Clone {
    let mut rest = Some(cell);
    let next = move || {
        let text;
        (text, rest) = split_unquoted(rest?, b'|');
        let text = text.trim();
        let (database, tail) = match split_unquoted(text, b':') {
            // DIP writes `MI:0218` where others write `psi-mi:"MI:0218"`.
            (database, Some(tail)) if database != "MI" && !database.contains('(') => (database, tail),
            _ => ("", text),
        };
        // BioGRID leaves `MF(ALPHA)1` unquoted, so a note must end the field.
        let (value, note) = match split_unquoted(tail, b'(') {
            (value, Some(note)) if note.ends_with(')') => (value, &note[..note.len() - 1]),
            _ => (tail, ""),
        };
        let [database, value, note] = [database, value, note].map(|part| part.trim().trim_matches('"'));
        Some(Field { database, value, note })
    };
    std::iter::from_fn(next).filter(|field| !is_missing(field.value))
}
