//! Columns of numbers, with a decimal point or a decimal comma.

use super::{Error, Row, Separator, excerpt};

/// Whether `field` is a number, with a decimal point or comma. `NaN` and `inf` count, so that they are refused
/// as values and not mistaken for titles.
pub fn is_number(field: &str) -> bool {
    parse(field).is_some()
}

/// The number in `field`, with a decimal point or comma.
pub(crate) fn parse(field: &str) -> Option<f64> {
    field.parse().ok().or_else(|| field.replacen(',', ".", 1).replace('\u{2212}', "-").parse().ok())
}

/// Reads one column of non-negative numbers, and notices when `1,234` could mean two things.
pub struct Numbers {
    what: &'static str,
    /// Semicolons are what spreadsheets write where the comma is decimal.
    comma_expected: bool,
    point_seen: bool,
    comma_certain: bool,
    first_comma: Option<Error>,
    /// Whether negative values pass, since a cut-off will drop them.
    allows_negative: bool,
}

impl Numbers {
    /// A reader for the column that messages call `what`, in a table divided by `separator`.
    pub fn new(what: &'static str, separator: Separator) -> Self {
        let comma_expected = separator == Separator::Semicolon;
        Self {
            what,
            comma_expected,
            point_seen: false,
            comma_certain: false,
            first_comma: None,
            allows_negative: false,
        }
    }

    /// The same reader, which lets negative numbers pass if `allowed`.
    pub(crate) fn allow_negative(self, allowed: bool) -> Self {
        Self { allows_negative: allowed, ..self }
    }

    /// The finite, non-negative number in the field at `index`.
    #[inline]
    pub fn read(&mut self, row: &Row, index: usize) -> Result<f64, Error> {
        let field = row.get(index);
        match field.parse::<f64>() {
            Ok(value) if value.is_finite() && value >= 0.0 => {
                self.point_seen = self.point_seen || field.contains('.');
                Ok(value)
            }
            _ => self.read_unusual(row, index),
        }
    }

    fn read_unusual(&mut self, row: &Row, index: usize) -> Result<f64, Error> {
        let (what, field) = (self.what, row.get(index));
        let value = match parse(field) {
            Some(value) if value < 0.0 && !self.allows_negative => {
                Err(format!("the {what} {} is negative", excerpt(field)))
            }
            Some(value) if value.is_finite() => Ok(value),
            _ if field.is_empty() => {
                Err(format!("{} has no {what} in column {}", excerpt(row.line.text), index + 1))
            }
            _ => Err(format!("the {what} {} is not a finite number", excerpt(field))),
        };
        let value = value.map_err(|message| row.error(message))?;
        if !field.contains(',') {
            return Ok(value);
        }
        let could_be_thousands = field
            .trim_start_matches(['-', '\u{2212}'])
            .split_once(',')
            .is_some_and(|(whole, part)| (1..=3).contains(&whole.len()) && whole != "0" && part.len() == 3);
        self.comma_certain |= !could_be_thousands;
        self.first_comma.get_or_insert_with(|| row.error(format!("the {what} {}", excerpt(field))));
        Ok(value)
    }

    /// Checks, once the column is read, that its commas were decimal commas.
    pub fn finish(self) -> Result<(), Error> {
        let doubt = if self.point_seen {
            "has a comma where other rows have a decimal point"
        } else if !self.comma_certain && !self.comma_expected {
            "may have a decimal comma or a thousands separator"
        } else {
            return Ok(());
        };
        self.first_comma.map_or(Ok(()), |error| {
            Err(Error {
                message: format!("{} {doubt}; write plain numbers, as in 1234.5", error.message),
                ..error
            })
        })
    }
}
