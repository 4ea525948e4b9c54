//! A typed table in memory, such as a pandas DataFrame.

use std::fmt::Write;

/// A table whose header, fields and missing values are known, so that none is inferred from text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    /// The names of the columns, if they have any.
    pub header: Option<Vec<String>>,
    /// The columns.
    pub columns: Vec<FrameColumn>,
    /// The number of rows. A shorter column is missing in the remaining rows.
    pub row_count: usize,
}

/// A column of a [`Frame`].
#[derive(Clone, Debug, PartialEq)]
pub enum FrameColumn {
    /// The distinct values, and each row's index among them. An index out of range is a missing value.
    Categorical(Vec<String>, Vec<i64>),
    /// Numbers. NaN is a missing value.
    Real(Vec<f64>),
}

impl Frame {
    /// The number of rows, including the header.
    pub(super) fn len(&self) -> usize {
        self.row_count + usize::from(self.header.is_some())
    }

    /// Appends the field at `row` and `column` to `buffer`. The header, if any, is row 0.
    pub(super) fn write_field(&self, row: usize, column: usize, buffer: &mut String) {
        let Some(row) = row.checked_sub(self.header.is_some().into()) else {
            return buffer.extend(self.header.iter().flat_map(|names| names.get(column)).map(String::as_str));
        };
        match &self.columns[column] {
            FrameColumn::Categorical(values, codes) => {
                buffer.extend(codes.get(row).and_then(|&code| values.get(code as usize)).map(String::as_str));
            }
            FrameColumn::Real(numbers) => {
                // pandas converts integer identifiers to floats if one is missing. Writing to a string cannot fail.
                let _ = match numbers.get(row).filter(|number| !number.is_nan()) {
                    Some(number) if number.fract() == 0.0 => write!(buffer, "{number}"),
                    Some(number) => write!(buffer, "{number:?}"),
                    None => Ok(()),
                };
            }
        }
    }
}
