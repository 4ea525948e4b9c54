//! Lists of values such as `50,100:300:100`.

use std::str::FromStr;

use asmodel_options::OutOfRange;

/// Far more than a plot can show; a longer list comes from a mistyped step.
const MAX_VALUE_COUNT: usize = 10_000;
/// Values are rounded to six decimals, so that 1.2 + 0.1 is 1.3.
const ROUNDING: f64 = 1e6;

/// At least one value, ascending, without repeats.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid<T>(pub Vec<T>);

impl<T: FromStr<Err = OutOfRange>> FromStr for Grid<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut values = Vec::new();
        for item in text.split(',') {
            let numbers: Option<Vec<f64>> =
                item.split(':').map(|number| number.trim().parse().ok()).collect();
            let (first, last, step) = match numbers.as_deref() {
                Some(&[value]) => (value, value, 1.0),
                Some(&[first, last, step]) if first <= last && step > 0.0 => (first, last, step),
                _ => {
                    return Err(format!("expected a number or an ascending FIRST:LAST:STEP, found {item:?}"));
                }
            };
            let value = |steps: usize| ((first + steps as f64 * step) * ROUNDING).round() / ROUNDING;
            values.push(first);
            values.extend((1..=MAX_VALUE_COUNT).map(value).take_while(|&value| value <= last));
            if values.len() > MAX_VALUE_COUNT {
                return Err(format!("that is over the limit of {MAX_VALUE_COUNT} values"));
            }
        }
        values.sort_by(f64::total_cmp);
        values.dedup();
        let validate =
            |value: &f64| value.to_string().parse().map_err(|error| format!("{error}, found {value}"));
        values.iter().map(validate).collect::<Result<_, _>>().map(Self)
    }
}

#[cfg(test)]
mod tests {
    use asmodel_options::{Count, Inflation};

    use super::*;

    #[test]
    fn ranges_include_their_ends_and_merge_with_values() {
        assert_eq!(
            Grid::<Count>::from_str("300, 100:300:100,50").unwrap().0,
            [50, 100, 200, 300].map(Count::literal)
        );
        assert_eq!(
            Grid::<Inflation>::from_str("1.2:1.5:0.1").unwrap().0,
            [1.2, 1.3, 1.4, 1.5].map(Inflation::literal)
        );
    }

    #[test]
    fn invalid_lists_are_refused() {
        for text in ["", "0", "2.5", "nan", "9:1:1", "1:9:0", "1:9", "1:99999:1", "1-9"] {
            assert!(Grid::<Count>::from_str(text).is_err(), "{text}");
        }
    }
}
