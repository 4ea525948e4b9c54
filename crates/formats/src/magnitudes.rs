//! Telling e-values and p-values from strengths, by how they spread.

/// Binary exponents of `f64`.
const EXPONENTS: usize = 2048;
/// BLAST reports hits up to an e-value of 10.
const MAX_ERROR_RATE: f64 = 10.0;
/// A quarter of a column of chances lies under 2⁻¹³, about 1e-4. No score on a scale up to 10 has so many there.
const SMALL: i32 = -13;
/// Chances spread over many orders of magnitude, here 2⁷ between the quartiles. Weights in a tiny unit do not.
const SPREAD: i32 = 7;

/// P-values that passed the usual test end just under 0.05, and reach this many binary orders below.
const SIGNIFICANT: std::ops::RangeInclusive<f64> = 0.03..=0.05;
const SIGNIFICANT_SPREAD: i32 = 3;

/// How many values of a column have each order of magnitude.
pub(crate) struct Magnitudes {
    counts: Box<[u32; EXPONENTS]>,
    largest: f64,
}

impl Default for Magnitudes {
    fn default() -> Self {
        Self { counts: Box::new([0; EXPONENTS]), largest: 0.0 }
    }
}

impl Magnitudes {
    #[inline]
    pub fn add(&mut self, value: f64) {
        self.counts[(value.to_bits() >> (f64::MANTISSA_DIGITS - 1)) as usize % EXPONENTS] += 1;
        self.largest = self.largest.max(value);
    }

    /// Whether the values behave like e-values or p-values, of which the smallest is the best.
    pub fn are_error_rates(&self) -> bool {
        let exponent = |index: usize| index as i32 - (f64::MAX_EXP - 1);
        // A zero is an e-value that underflowed only if some others are nearly as small.
        let least = (1..EXPONENTS).find(|&index| self.counts[index] > 0).map_or(0, exponent);
        let counts = || self.counts.iter().enumerate().skip(usize::from(least > 2 * SMALL));
        let total: u64 = counts().map(|(_, &count)| u64::from(count)).sum();
        let of_rank = |rank: u64| {
            let mut seen = 0;
            let reaches = |&(_, &count): &(usize, &u32)| {
                seen += u64::from(count);
                seen > rank
            };
            counts().find(reaches).map_or(0, |(index, _)| exponent(index))
        };
        let margin = total.saturating_sub(1) / 4;
        let (lower, upper) = (of_rank(margin), of_rank(total.saturating_sub(1 + margin)));
        let are_spread = lower < SMALL && (upper - lower >= SPREAD || lower == exponent(0));
        let are_significant = SIGNIFICANT.contains(&self.largest) && upper - least >= SIGNIFICANT_SPREAD;
        (self.largest <= MAX_ERROR_RATE && are_spread) || are_significant
    }
}

#[cfg(test)]
mod tests {
    fn are_error_rates(values: &[f64]) -> bool {
        let mut magnitudes = super::Magnitudes::default();
        values.iter().for_each(|&value| magnitudes.add(value));
        magnitudes.are_error_rates()
    }

    #[test]
    fn chances_spread_and_strengths_do_not() {
        assert!(are_error_rates(&[0.0, 1e-150, 3e-90, 1e-5, 0.5, 8.0]));
        assert!(are_error_rates(&[0.0, 0.0, 0.0, 0.0, 0.0, 1e-80]));
        assert!(are_error_rates(&[1e-8, 0.04]));
        assert!(are_error_rates(&[0.001, 0.01, 0.02, 0.049]));
        for strengths in [
            &[][..],
            &[0.0, 0.0, 0.5, 1.0],
            &[1e-9, 3e-9, 8e-9],
            &[0.02, 0.03, 0.045],
            &[1e-9, 0.5, 0.6, 0.7, 0.9],
            &[1e-6, 1e-5, 500.0],
        ] {
            assert!(!are_error_rates(strengths), "{strengths:?}");
        }
    }
}
