//! Validated option values, and the memory budget.
//!
//! An option is defined once, as a field of a library struct that derives `clap::Args`. The command flattens that
//! struct into its arguments, and the Python package parses its keywords with the same definition. The field's type
//! holds the valid range, so neither front end repeats it.

mod memory;
mod numbers;
pub mod process;

use clap::builder::{PossibleValuesParser, TypedValueParser};

pub use memory::{MemoryBudget, available_memory};
pub use numbers::{Count, Fraction, Inflation, NonNegative, OutOfRange, PositiveFraction, SignificanceLevel};

/// Parses one of `values` by its `name`, and lists the names in help and completions.
pub fn one_of<T: Copy + Send + Sync>(
    values: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(values.iter().map(|&value| name(value))).map(move |text| {
        let value = values.iter().find(|&&value| name(value).eq_ignore_ascii_case(&text));
        *value.expect("the text is one of the possible values")
    })
}
