//! CSR construction from entries in any order.

use crate::Csr;

/// The matrix whose `rows` each yield `(column, value)` entries.
///
/// Duplicate entries are combined by `merge(accumulated, next)`, in input order.
///
/// # Panics
///
/// If a column is not below `column_count`, or the entry count exceeds `u32::MAX`.
pub fn from_rows<T: Copy>(
    column_count: usize,
    rows: impl IntoIterator<Item = impl IntoIterator<Item = (u32, T)>>,
    merge: impl Fn(T, T) -> T,
) -> Csr<T> {
    let (mut row_offsets, mut entries) = (vec![0], (Vec::new(), Vec::new()));
    for row in rows {
        entries.extend(row);
        row_offsets.push(u32::try_from(entries.0.len()).expect("the entry count exceeds u32::MAX"));
    }
    canonicalize(column_count, row_offsets, entries, merge)
}

/// As [`from_rows`], for the square matrix of `(row, column, value)` triplets, which are iterated twice.
pub fn from_triplets<T: Copy + Default>(
    order: usize,
    triplets: impl Iterator<Item = (u32, u32, T)> + Clone,
    merge: impl Fn(T, T) -> T,
) -> Csr<T> {
    // While entries are scattered, `row_offsets[row + 1]` is the next free index of `row`.
    let (mut row_offsets, mut entry_count) = (vec![0u32; order + 1], 0u32);
    triplets.clone().for_each(|(row, ..)| row_offsets[row as usize + 1] += 1);
    for offset in &mut row_offsets {
        let end = entry_count.checked_add(*offset).expect("the entry count exceeds u32::MAX");
        *offset = std::mem::replace(&mut entry_count, end);
    }
    let (mut columns, mut values) = (vec![0; entry_count as usize], vec![T::default(); entry_count as usize]);
    triplets.for_each(|(row, column, value)| {
        let index = &mut row_offsets[row as usize + 1];
        (columns[*index as usize], values[*index as usize]) = (column, value);
        *index += 1;
    });
    canonicalize(order, row_offsets, (columns, values), merge)
}

/// Sorts each row by column and merges its duplicates, in place.
fn canonicalize<T: Copy>(
    column_count: usize,
    mut row_offsets: Vec<u32>,
    (mut columns, mut values): (Vec<u32>, Vec<T>),
    merge: impl Fn(T, T) -> T,
) -> Csr<T> {
    let (mut read_offset, mut write_offset, mut row) = (0, 0, Vec::new());
    for end in &mut row_offsets[1..] {
        let range = std::mem::replace(&mut read_offset, *end as usize)..*end as usize;
        if range.start == write_offset && columns[range.clone()].is_sorted_by(|a, b| a < b) {
            write_offset = range.end;
            continue;
        }
        row.clear();
        row.extend(range.map(|index| (columns[index], values[index])));
        row.sort_by_key(|entry| entry.0);
        for duplicates in row.chunk_by(|a, b| a.0 == b.0) {
            let (column, first) = duplicates[0];
            columns[write_offset] = column;
            values[write_offset] = duplicates[1..].iter().fold(first, |merged, entry| merge(merged, entry.1));
            write_offset += 1;
        }
        *end = write_offset as u32;
    }
    columns.truncate(write_offset);
    values.truncate(write_offset);
    columns.shrink_to_fit();
    values.shrink_to_fit();
    Csr::new((row_offsets.len() - 1, column_count), row_offsets, columns, values)
}
