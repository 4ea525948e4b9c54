//! Numbers whose range is checked on construction.

/// A value that is not a number in the range that this describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {0}")]
pub struct OutOfRange(&'static str);

macro_rules! validated_numbers {
    ($($name:ident($number:ty), $description:literal, |$value:ident| $is_valid:expr;)*) => {$(
        #[doc = concat!("Holds ", $description, ".")]
        #[derive(Clone, Copy, Debug, PartialEq, PartialOrd, serde::Serialize)]
        pub struct $name($number);

        impl $name {
            /// The value, if it is in range.
            pub const fn new($value: $number) -> Result<Self, OutOfRange> {
                if $is_valid { Ok(Self($value)) } else { Err(OutOfRange($description)) }
            }

            /// A value that is written in the source. Panics if it is out of range.
            pub const fn literal(value: $number) -> Self {
                let Ok(value) = Self::new(value) else { panic!(concat!("expected ", $description)) };
                value
            }

            /// The number.
            pub const fn get(self) -> $number {
                self.0
            }
        }

        impl std::str::FromStr for $name {
            type Err = OutOfRange;

            fn from_str(text: &str) -> Result<Self, OutOfRange> {
                Self::new(text.trim().parse().map_err(|_| OutOfRange($description))?)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                self.0.fmt(formatter)
            }
        }
    )*};
}

validated_numbers! {
    Count(usize), "a whole number of 1 or more", |value| value > 0;
    NonNegative(f64), "a number of 0 or more", |value| value >= 0.0 && value.is_finite();
    Fraction(f64), "a number from 0 to 1", |value| value >= 0.0 && value <= 1.0;
    PositiveFraction(f64), "a number above 0, up to 1", |value| value > 0.0 && value <= 1.0;
    SignificanceLevel(f64), "a number between 0 and 1", |value| value > 0.0 && value < 1.0;
    Inflation(f64), "a number from 1.1 to 30", |value| value >= 1.1 && value <= 30.0;
}
