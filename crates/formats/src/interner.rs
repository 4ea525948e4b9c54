//! Numbering names in the order they are met.

use asmodel_graph::limits::{MAX_PAIRS, MAX_PROTEINS};
use foldhash::HashMap;

use crate::text::{Error, Location};

#[derive(Default)]
pub(crate) struct Interner {
    names: Vec<String>,
    /// Nearly all names are short. Held in the table itself, they are found without following a pointer.
    short: HashMap<Short, u32>,
    long: HashMap<Box<str>, u32>,
    /// The start of the first long name. Most long names share it, as STRING's `9606.ENSP…` do, and count as short.
    stem: [u8; SHORT],
    /// Whether results show the names.
    are_shown: bool,
}

/// The most bytes of a short name.
const SHORT: usize = 16;

/// A short name, as its first bytes, its last bytes and its length.
type Short = (u64, u64, u8);

#[inline]
fn short(whole: &[u8], stem: &[u8; SHORT]) -> Option<Short> {
    let (start, name) = whole.split_at(whole.len().saturating_sub(SHORT));
    if !start.is_empty() && !stem.starts_with(start) {
        return None;
    }
    let (first, last) = match name.first_chunk().zip(name.last_chunk()) {
        Some((&first, &last)) => (u64::from_le_bytes(first), u64::from_le_bytes(last)),
        None => match name.first_chunk().zip(name.last_chunk()) {
            Some((&first, &last)) => (u32::from_le_bytes(first).into(), u32::from_le_bytes(last).into()),
            None => (name.iter().fold(0, |bytes, &byte| bytes << 8 | u64::from(byte)), 0),
        },
    };
    Some((first, last, whole.len() as u8))
}

impl Interner {
    /// An interner of names that results show.
    pub fn of_proteins() -> Self {
        Self { are_shown: true, ..Self::default() }
    }

    /// The number of `name`, which is in `row`.
    #[inline]
    pub fn number(&mut self, name: &str, row: &impl Location) -> Result<u32, Error> {
        match short(name.as_bytes(), &self.stem)
            .map_or_else(|| self.long.get(name), |key| self.short.get(&key))
        {
            Some(&number) => Ok(number),
            None => self.add(name, row),
        }
    }

    #[cold]
    fn add(&mut self, name: &str, row: &impl Location) -> Result<u32, Error> {
        row.check_name(name)?;
        if self.are_shown {
            row.check_protein(name)?;
        }
        if self.names.len() == MAX_PROTEINS {
            return Err(row.error(format!("the file is over the limit of {MAX_PROTEINS} proteins")));
        }
        if self.stem == [0; SHORT] && name.len() > SHORT {
            self.stem.copy_from_slice(&name.as_bytes()[..SHORT]);
        }
        let number = self.names.len() as u32;
        match short(name.as_bytes(), &self.stem) {
            Some(key) => self.short.insert(key, number),
            None => self.long.insert(name.into(), number),
        };
        self.names.push(name.into());
        Ok(number)
    }

    /// The names so far, by number.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The names, by number.
    pub fn into_names(self) -> Vec<String> {
        self.names
    }
}

/// Adds the `pair` that `row` states, unless the file has too many.
#[inline]
pub(crate) fn push_pair(
    pairs: &mut Vec<(u32, u32, f64)>,
    pair: (u32, u32, f64),
    row: &impl Location,
) -> Result<(), Error> {
    if pairs.len() == row.max_pairs() {
        let cause = if pairs.len() < MAX_PAIRS { " that the memory budget sets" } else { "" };
        return Err(row.error(format!("the file is over the limit of {} pairs{cause}", pairs.len())));
    }
    pairs.push(pair);
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_of_any_length_keep_their_numbers() {
        let names = (1..40).rev().flat_map(|length| {
            (0..=length)
                .map(move |odd| String::from_iter((0..length).map(|at| if at == odd { 'b' } else { 'a' })))
        });
        let (mut interner, location) = (super::Interner::default(), crate::text::WholeInput { origin: "" });
        for (name, number) in names.clone().zip(0..).chain(names.zip(0..)) {
            assert_eq!(interner.number(&name, &location), Ok(number), "{name}");
        }
    }
}
