//! Symmetric and Hermitian matrices in the Matrix Market exchange format (Boisvert, Pozo & Remington 1996).

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::matrix::builder::{Matrix, MatrixBuilder};
use crate::text::{Error, Input, Line, Lines, excerpt};

/// The number of rows that are formatted in parallel.
const BATCH: usize = 256;
const BANNER: &str = "%%matrixmarket";

pub(crate) fn has_banner(lines: &Lines) -> bool {
    lines.peek().next().is_some_and(|first| first.to_lowercase().starts_with(BANNER))
}

/// Reads the main matrix of a `.tar.gz` of the SuiteSparse collection.
pub(crate) fn read_archive(path: &Path) -> Result<Matrix, Error> {
    let member = main_member(Input::new(path)?.bytes()?);
    let (name, bytes) =
        member.map_err(|error| Error::new(path.display(), format!("cannot be read: {error}")))?;
    read(Input::from_bytes(&path.join(name), bytes.into()).lines()?)
}

/// The name and bytes of `NAME/NAME.mtx`, or else of the only matrix. Beside the former, the collection keeps right
/// sides and coordinates as `NAME_b.mtx` and the like.
fn main_member(archive: impl Read) -> io::Result<(PathBuf, Vec<u8>)> {
    let mut archive = tar::Archive::new(crate::text::inflated(io::BufReader::new(archive))?);
    let (mut last, mut count) = (None, 0);
    for member in archive.entries()? {
        let mut member = member?;
        let name = member.path()?.into_owned();
        // macOS adds a hidden file of attributes for each member.
        if !name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mtx"))
            || name.file_name().is_some_and(|name| name.as_encoded_bytes()[0] == b'.')
        {
            continue;
        }
        let (is_main, mut bytes) = (name.file_stem() == name.parent().and_then(Path::file_name), Vec::new());
        if is_main || count == 0 {
            member.read_to_end(&mut bytes)?;
        }
        (last, count) = (Some((name, bytes)), if is_main { 1 } else { count + 1 });
        if is_main {
            break;
        }
    }
    // The checksum is verified only at the end of the compressed stream.
    io::copy(&mut archive.into_inner(), &mut io::sink())?;
    let error = || {
        io::Error::other(format!(
            "the archive holds {count} .mtx files, and none named NAME/NAME.mtx; Rutherford-Boeing (.rb) and MATLAB archives are not supported"
        ))
    };
    last.filter(|_| count == 1).ok_or_else(error)
}

struct Header {
    /// Entries come without indices, column by column.
    is_array: bool,
    /// Entries come without values, and are 1.
    is_pattern: bool,
    is_complex: bool,
    /// Only one triangle is given.
    is_triangle: bool,
    /// The other triangle holds the conjugates.
    is_hermitian: bool,
}

/// Reads a real, complex, integer or pattern matrix in coordinate or array form. Repeated entries are added.
///
/// # Errors
///
/// A malformed file, and a matrix that is not square, or neither symmetric nor Hermitian.
pub fn read(mut lines: Lines) -> Result<Matrix, Error> {
    let (mut header, mut state, mut entry_count) = (None, None, 0);
    let (mut next_position, mut is_lower) = ((0, 0), None);
    while let Some(line) = lines.next_line()? {
        let text = line.text.trim();
        if text.is_empty() || header.is_some() && text.starts_with('%') {
            continue;
        }
        let Some(header) = &header else {
            header = Some(read_header(&line)?);
            continue;
        };
        let Some((order, declared_count, ref mut builder)) = state else {
            let (shape, declared_count) = read_size(&line, header)?;
            let builder = MatrixBuilder::new(shape, declared_count, header.is_complex)
                .map_err(|message| line.error(message))?;
            state = Some((shape[0], declared_count, builder));
            continue;
        };
        entry_count += 1;
        if entry_count > declared_count {
            return Err(line.error(format!("there are more entries than the {declared_count} announced")));
        }
        let mut fields = text.split_ascii_whitespace();
        let (row, column) = match header.is_array {
            true => next_position,
            false => (parse_index(&line, fields.next(), order)?, parse_index(&line, fields.next(), order)?),
        };
        next_position = if row + 1 < order {
            (row + 1, column)
        } else {
            (usize::from(header.is_triangle) * (column + 1), column + 1)
        };
        let real = if header.is_pattern { 1.0 } else { parse_number(&line, fields.next())? };
        let imaginary = if header.is_complex { parse_number(&line, fields.next())? } else { 0.0 };
        if let Some(extra) = fields.next() {
            return Err(line.error(format!("{} is one value too many", excerpt(extra))));
        }
        builder.push(row, column, [real, imaginary]);
        if header.is_triangle && row != column && [real, imaginary] != [0.0; 2] {
            builder.push(column, row, [real, if header.is_hermitian { -imaginary } else { imaginary }]);
            if *is_lower.get_or_insert(row > column) != (row > column) {
                return Err(line.error("a symmetric file holds one triangle, but this entry is in the other"));
            }
        }
    }
    let (_, declared_count, builder) =
        state.ok_or_else(|| lines.error("ends before the size of the matrix"))?;
    if entry_count < declared_count {
        return Err(lines.error(format!("ends after {entry_count} of its {declared_count} entries")));
    }
    builder.finish().map_err(|message| lines.error(message))
}

fn read_header(line: &Line) -> Result<Header, Error> {
    let banner = line.text.to_lowercase();
    let words: Vec<&str> = banner.split_ascii_whitespace().collect();
    match words[..] {
        [BANNER, "matrix", _, _, "skew-symmetric"] => {
            Err(line.error("the matrix is skew-symmetric, not symmetric"))
        }
        [
            BANNER,
            "matrix",
            layout @ ("coordinate" | "array"),
            field @ ("real" | "double" | "integer" | "unsigned-integer" | "pattern" | "complex"),
            symmetry @ ("general" | "symmetric" | "hermitian"),
        ] => Ok(Header {
            is_array: layout == "array",
            is_pattern: field == "pattern",
            is_complex: field == "complex",
            is_triangle: symmetry != "general",
            is_hermitian: symmetry == "hermitian",
        }),
        _ => Err(line.error(format!(
            "expected a banner such as \"%%MatrixMarket matrix coordinate real symmetric\", not {}",
            excerpt(line.text)
        ))),
    }
}

/// The shape and the number of entries.
fn read_size(line: &Line, header: &Header) -> Result<([usize; 2], usize), Error> {
    let numbers: Result<Vec<usize>, _> = line.text.split_ascii_whitespace().map(str::parse).collect();
    let (rows, columns, entries) = match (numbers.as_deref(), header.is_array) {
        (Ok(&[rows, columns, entries]), false) => (rows, columns, entries),
        (Ok(&[rows, columns]), true) if header.is_triangle => {
            (rows, columns, rows.saturating_mul(rows.saturating_add(1)) / 2)
        }
        (Ok(&[rows, columns]), true) => (rows, columns, rows.saturating_mul(columns)),
        _ => return Err(line.error(format!("{} is not the size of the matrix", excerpt(line.text)))),
    };
    Ok(([rows, columns], entries))
}

fn parse_index(line: &Line, word: Option<&str>, order: usize) -> Result<usize, Error> {
    let word = word.unwrap_or_default();
    let index = word.parse::<usize>().ok().filter(|index| (1..=order).contains(index));
    Ok(index.ok_or_else(|| line.error(format!("the index {} is not from 1 to {order}", excerpt(word))))? - 1)
}

fn parse_number(line: &Line, word: Option<&str>) -> Result<f64, Error> {
    let word = word.ok_or_else(|| line.error(format!("{} has no value", excerpt(line.text))))?;
    // Fortran writes the exponent of a double with a D.
    let value = word.parse().or_else(|_| word.replacen(['d', 'D'], "e", 1).parse::<f64>());
    (value.ok().filter(|value| value.is_finite()))
        .ok_or_else(|| line.error(format!("the value {} is not a finite number", excerpt(word))))
}

/// Writes the symmetric matrix whose row `i` has the columns and values of `row(i)`, in ascending order.
///
/// Rows are asked for twice, to count and to write, so the matrix is never held whole.
pub fn write<I>(out: &mut dyn Write, order: usize, row: impl Fn(usize) -> I + Sync) -> io::Result<()>
where
    I: Iterator<Item = (usize, f64)>,
{
    let lower = |i: usize| row(i).take_while(move |&(j, _)| j <= i);
    let entries: usize = (0..order).into_par_iter().map(|i| lower(i).count()).sum();
    writeln!(out, "%%MatrixMarket matrix coordinate real symmetric\n{order} {order} {entries}")?;
    for first in (0..order).step_by(BATCH) {
        let format = |i| {
            let mut text = Vec::new();
            lower(i).try_for_each(|(j, value)| writeln!(text, "{} {} {value:e}", i + 1, j + 1)).map(|()| text)
        };
        let texts: io::Result<Vec<_>> =
            (first..order.min(first + BATCH)).into_par_iter().map(format).collect();
        out.write_all(&texts?.concat())?;
    }
    Ok(())
}

/// Writes `matrix`, which may be complex.
pub fn write_matrix(out: &mut dyn Write, matrix: &Matrix) -> io::Result<()> {
    let entries = |index| {
        let (columns, values) = asmodel_sparse::row(matrix.entries.view(), index);
        columns.iter().map(|&column| column as usize).zip(values.iter().copied())
    };
    if !matrix.is_complex {
        return write(out, matrix.order(), entries);
    }
    // Row 2 i of the real form holds the real parts of row i, and its imaginary parts negated.
    let parts = (0..matrix.order()).flat_map(|i| {
        entries(2 * i)
            .map(move |(j, value)| (i, j / 2, if j % 2 == 0 { [value, 0.0] } else { [0.0, -value] }))
    });
    let parts: Vec<_> = parts.filter(|&(i, j, _)| j <= i).collect();
    let lower = || parts.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
    writeln!(
        out,
        "%%MatrixMarket matrix coordinate complex hermitian\n{0} {0} {1}",
        matrix.order(),
        lower().count()
    )?;
    lower().try_for_each(|parts| {
        let [real, imaginary] = [0, 1].map(|index| parts.iter().map(|part| part.2[index]).sum::<f64>());
        writeln!(out, "{} {} {real:e} {imaginary:e}", parts[0].0 + 1, parts[0].1 + 1)
    })
}
