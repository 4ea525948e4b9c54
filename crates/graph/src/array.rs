//! Arrays that are either owned or part of a mapped file.

use std::fmt::{self, Debug};
use std::ops::{Deref, Range};
use std::sync::Arc;

use bytemuck::Pod;
use memmap2::Mmap;

#[derive(Clone)]
pub(crate) enum Array<T> {
    Owned(Vec<T>),
    /// A range of bytes that has been checked to be in bounds, aligned, and a whole number of elements.
    Mapped(Arc<Mmap>, Range<usize>),
}

impl<T: Pod> Deref for Array<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Owned(values) => values,
            Self::Mapped(map, bytes) => bytemuck::cast_slice(&map[bytes.clone()]),
        }
    }
}

impl<T> FromIterator<T> for Array<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self::Owned(values.into_iter().collect())
    }
}

impl<T: Pod + PartialEq> PartialEq for Array<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Pod + Debug> Debug for Array<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(formatter)
    }
}

/// A list of strings stored as one UTF-8 text, each followed by a line feed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Strings(pub Array<u8>);

impl Strings {
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        // The text was checked when it was built or opened.
        str::from_utf8(&self.0).unwrap_or_default().split_terminator('\n')
    }
}

impl<S: AsRef<str>> FromIterator<S> for Strings {
    fn from_iter<I: IntoIterator<Item = S>>(strings: I) -> Self {
        let mut text = Vec::new();
        for string in strings {
            text.extend(string.as_ref().bytes().filter(|&byte| byte != b'\n').chain(*b"\n"));
        }
        Self(Array::Owned(text))
    }
}
