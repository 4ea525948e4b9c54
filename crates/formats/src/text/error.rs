//! The error of every reader.

use std::fmt::Display;

use crate::diagnostic::Hint;

/// The most characters of a value that a message repeats: enough to find it, and still one screen line.
const EXCERPT_CHARS: usize = 60;

/// A file that cannot be used, and why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{origin}{}: {message}{}",
    line.map(|line| format!(", line {line}")).unwrap_or_default(),
    hint.as_ref().map(|hint| format!("; {hint}")).unwrap_or_default()
)]
pub struct Error {
    /// The file, followed by the member if it is an archive.
    pub origin: String,
    /// The line at fault, counted from 1.
    pub line: Option<u64>,
    /// What is wrong.
    pub message: String,
    /// What the user can do about it.
    pub hint: Option<Box<Hint>>,
}

impl Error {
    /// A fault of the file as a whole.
    pub fn new(origin: impl Display, message: impl Display) -> Self {
        Self { origin: origin.to_string(), line: None, message: message.to_string(), hint: None }
    }

    /// The same error, with what the user can do about it.
    pub fn with_hint(self, hint: impl Into<Option<Hint>>) -> Self {
        Self { hint: hint.into().map(Box::new), ..self }
    }
}

/// `value` in quotes for a message: shortened, and with control characters escaped.
pub fn excerpt(value: &str) -> String {
    match value.char_indices().nth(EXCERPT_CHARS) {
        Some((end, _)) => format!("{:?}...", &value[..end]),
        None => format!("{value:?}"),
    }
}

/// The first few of `names`, for a message.
pub fn examples(names: &[impl AsRef<str>]) -> String {
    const EXAMPLES: usize = 5;
    let listed: Vec<_> = names.iter().take(EXAMPLES).map(|name| excerpt(name.as_ref())).collect();
    match names.len() - listed.len() {
        0 => listed.join(", "),
        more => format!("{} and {more} more", listed.join(", ")),
    }
}
