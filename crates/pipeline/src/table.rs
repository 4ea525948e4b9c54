//! A table in memory, from which files and data frames are made alike.

use std::borrow::Cow;
use std::f64::consts::LN_10;
use std::fmt::{self, Write as _};
use std::io::{self, Write};

use rayon::prelude::*;

use crate::cell::{inert, quoted};

/// Rows formatted by one task.
const ROWS_PER_TASK: usize = 1024;
/// Rows formatted before any is written, which bounds the text held in memory.
const ROWS_PER_WRITE: usize = 16 * ROWS_PER_TASK;

/// Titled columns of one length.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table<'a> {
    columns: Vec<Column<'a>>,
    rows: usize,
}

/// One column of a [`Table`].
#[derive(Clone, Debug, PartialEq)]
pub struct Column<'a> {
    /// Its title.
    pub title: String,
    /// Its cells.
    pub values: Values<'a>,
}

/// The cells of a column.
#[derive(Clone, Debug, PartialEq)]
pub enum Values<'a> {
    /// Text, which is empty where there is none.
    Text(Vec<Cow<'a, str>>),
    /// Counts.
    Integers(Vec<usize>),
    /// Numbers, which are NaN where there is none.
    Reals(Vec<f64>),
    /// Probabilities, held as their natural logarithms so that none underflows.
    Probabilities(Vec<f64>),
}

impl<'a> Table<'a> {
    /// Adds a column of free text. A cell that would start a spreadsheet formula gets an apostrophe before it.
    pub fn text(self, title: &str, cells: impl Iterator<Item = impl Into<Cow<'a, str>>>) -> Self {
        self.names(title, cells.map(|cell| inert(cell.into())))
    }

    /// Adds a column of proteins' names, exactly as they are. The readers refuse a name that is a formula.
    pub fn names(self, title: &str, cells: impl Iterator<Item = impl Into<Cow<'a, str>>>) -> Self {
        let cells: Vec<_> = cells.map(Into::into).collect();
        self.with(title, cells.len(), Values::Text(cells))
    }

    /// Adds a column of counts.
    pub fn integers(self, title: &str, cells: impl Iterator<Item = usize>) -> Self {
        let cells: Vec<_> = cells.collect();
        self.with(title, cells.len(), Values::Integers(cells))
    }

    /// Adds a column of numbers, cut to the seven or so digits of single precision.
    pub fn reals(self, title: &str, cells: impl Iterator<Item = impl Into<Option<f64>>>) -> Self {
        // By way of the decimal digits, so that a data frame holds the very number that the file shows.
        let short = |number: f64| (number as f32).to_string().parse().ok();
        let cells: Vec<_> = cells.map(|cell| cell.into().and_then(short).unwrap_or(f64::NAN)).collect();
        self.with(title, cells.len(), Values::Reals(cells))
    }

    /// Adds a column of counts, some of which may be missing.
    pub fn counts(self, title: &str, cells: impl Iterator<Item = Option<usize>>) -> Self {
        let cells: Vec<_> = cells.map(|cell| cell.map_or(f64::NAN, |count| count as f64)).collect();
        self.with(title, cells.len(), Values::Reals(cells))
    }

    /// Adds a column of [`Self::integers`] if no value is missing, and otherwise one of [`Self::counts`].
    pub fn optional_integers(self, name: &str, values: impl Iterator<Item = Option<usize>> + Clone) -> Self {
        match values.clone().all(|value| value.is_some()) {
            true => self.integers(name, values.flatten()),
            false => self.counts(name, values),
        }
    }

    /// Adds a column of estimates from 0 to 1, to three decimals.
    pub fn shares(self, title: &str, cells: impl Iterator<Item = Option<f64>>) -> Self {
        let rounded = |share: f64| (share * 1000.0).round() / 1000.0;
        let cells: Vec<_> = cells.map(|cell| cell.map_or(f64::NAN, rounded)).collect();
        self.with(title, cells.len(), Values::Reals(cells))
    }

    /// Adds a column of probabilities, from their natural logarithms.
    pub fn probabilities(self, title: &str, logarithms: impl Iterator<Item = f64>) -> Self {
        let cells: Vec<_> = logarithms.collect();
        self.with(title, cells.len(), Values::Probabilities(cells))
    }

    fn with(mut self, title: &str, rows: usize, values: Values<'a>) -> Self {
        assert!(self.columns.is_empty() || rows == self.rows, "the column {title} has another length");
        self.columns.push(Column { title: title.into(), values });
        Self { rows, ..self }
    }

    /// The table of the rows at these `indices`, in their order.
    pub fn select_rows(&self, indices: &[usize]) -> Self {
        fn gather<T: Clone>(values: &[T], indices: &[usize]) -> Vec<T> {
            indices.iter().map(|&index| values[index].clone()).collect()
        }
        let select = |Column { title, values }: &Column<'a>| {
            let values = match values {
                Values::Text(values) => Values::Text(gather(values, indices)),
                Values::Integers(values) => Values::Integers(gather(values, indices)),
                Values::Reals(values) => Values::Reals(gather(values, indices)),
                Values::Probabilities(values) => Values::Probabilities(gather(values, indices)),
            };
            Column { title: title.clone(), values }
        };
        Self { columns: self.columns.iter().map(select).collect(), rows: indices.len() }
    }

    /// The columns, in order.
    pub fn columns(&self) -> &[Column<'a>] {
        &self.columns
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Writes the titles and the rows, separated by tabs.
    pub fn write_tsv(&self, out: &mut dyn Write) -> io::Result<()> {
        let titles: Vec<_> = self.columns.iter().map(|column| quoted(&column.title)).collect();
        writeln!(out, "{}", titles.join("\t"))?;
        self.write_rows(out)
    }

    /// Writes the rows alone, to continue a file with the same columns.
    pub fn write_rows(&self, out: &mut dyn Write) -> io::Result<()> {
        for first in (0..self.rows).step_by(ROWS_PER_WRITE) {
            let starts =
                (first..self.rows.min(first + ROWS_PER_WRITE)).into_par_iter().step_by(ROWS_PER_TASK);
            let texts: Result<Vec<_>, _> = starts.map(|start| self.format_from(start)).collect();
            texts.map_err(io::Error::other)?.iter().try_for_each(|text| out.write_all(text.as_bytes()))?;
        }
        Ok(())
    }

    fn format_from(&self, start: usize) -> Result<String, fmt::Error> {
        let mut text = String::new();
        for row in start..self.rows.min(start + ROWS_PER_TASK) {
            for column in &self.columns {
                match &column.values {
                    Values::Text(cells) => text.push_str(&quoted(&cells[row])),
                    Values::Integers(cells) => write!(text, "{}", cells[row])?,
                    Values::Reals(cells) if cells[row].is_nan() => {}
                    Values::Reals(cells) => write!(text, "{}", cells[row])?,
                    Values::Probabilities(cells) => write!(text, "{}", FromLn(cells[row]))?,
                }
                text.push('\t');
            }
            text.pop();
            text.push('\n');
        }
        Ok(text)
    }
}

/// Prints a probability from its logarithm, to nine digits and with any exponent.
struct FromLn(f64);

impl fmt::Display for FromLn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNIT: u64 = 100_000_000;
        let mut exponent = (self.0 / LN_10).floor();
        let mut digits = ((self.0 - exponent * LN_10).exp() * UNIT as f64).round() as u64;
        if digits == 10 * UNIT {
            (digits, exponent) = (UNIT, exponent + 1.0);
        }
        match (digits, exponent as i64) {
            (UNIT, 0) => f.write_str("1"),
            (_, exponent) => write!(f, "{}.{:08}e{exponent}", digits / UNIT, digits % UNIT),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probabilities_print_from_their_logarithms() {
        let cases = [
            (0.0, "1"),
            (-1e-12, "1"),
            (-(120f64.ln()), "8.33333333e-3"),
            (0.001f64.ln(), "1.00000000e-3"),
            (2.5f64.ln() - 1000.0 * LN_10, "2.50000000e-1000"),
        ];
        for (ln, text) in cases {
            assert_eq!(FromLn(ln).to_string(), text);
        }
    }
}
