//! The hypergeometric tail and its correction for multiple tests, in logarithms so that nothing underflows.

/// The chances of drawing from one population without replacement.
#[derive(Clone, Debug)]
pub struct Population {
    ln_factorials: Vec<f64>,
}

impl Population {
    /// A population of `size` members.
    pub fn new(size: usize) -> Self {
        // Kahan's summation: the plain sum loses the seventh digit of a p-value in a population of a million.
        let (mut sum, mut lost) = (0.0f64, 0.0);
        let ln_factorials = (0..=size).map(|n| {
            let term = (n.max(1) as f64).ln() - lost;
            let next = sum + term;
            (sum, lost) = (next, (next - sum) - term);
            sum
        });
        Self { ln_factorials: ln_factorials.collect() }
    }

    /// The number of its members.
    pub fn size(&self) -> usize {
        self.ln_factorials.len() - 1
    }

    fn ln_choose(&self, n: usize, k: usize) -> f64 {
        self.ln_factorials[n] - self.ln_factorials[k] - self.ln_factorials[n - k]
    }

    /// ln P(X ≥ `hits`), where X counts the `marked` members among `drawn` (equation 15).
    pub fn ln_tail(&self, marked: usize, drawn: usize, hits: usize) -> f64 {
        let unmarked = self.size() - marked;
        if hits <= drawn.saturating_sub(unmarked) {
            0.0
        } else if hits * self.size() > marked * drawn {
            self.ln_falling_tail(marked, drawn, hits)
        } else {
            (-self.ln_falling_tail(unmarked, drawn, drawn - hits + 1).exp()).ln_1p()
        }
    }

    /// The tail from above the mean, where each term is smaller than the last.
    fn ln_falling_tail(&self, marked: usize, drawn: usize, hits: usize) -> f64 {
        let unmarked = self.size() - marked;
        let (mut term, mut sum) = (1.0, 1.0);
        for x in hits..marked.min(drawn) {
            term *= ((marked - x) * (drawn - x)) as f64 / ((x + 1) * (unmarked + x + 1 - drawn)) as f64;
            sum += term;
            if term < sum * f64::EPSILON {
                break;
            }
        }
        let ways = self.ln_choose(marked, hits) + self.ln_choose(unmarked, drawn - hits);
        (ways - self.ln_choose(self.size(), drawn) + sum.ln()).min(0.0)
    }
}

/// Benjamini-Hochberg q-values for the smallest p-values, ascending, of `tests` tests. The others have p = 1.
pub fn ln_q_values(ln_p_values: &[f64], tests: usize) -> Vec<f64> {
    let mut ln_q_values = vec![0.0; ln_p_values.len()];
    let mut least = 0.0f64;
    for (rank, ln_p) in ln_p_values.iter().enumerate().rev() {
        least = least.min(ln_p + (tests as f64 / (rank + 1) as f64).ln());
        ln_q_values[rank] = least;
    }
    ln_q_values
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choose(n: usize, k: usize) -> u128 {
        if k > n { 0 } else { (0..k).fold(1, |ways, i| ways * (n - i) as u128 / (i + 1) as u128) }
    }

    #[test]
    fn every_tail_of_a_small_population_equals_the_exact_sum() {
        let population = Population::new(40);
        for (marked, drawn) in (0..=40).flat_map(|marked| (0..=40).map(move |drawn| (marked, drawn))) {
            for hits in 0..=marked.min(drawn) {
                let ways: u128 =
                    (hits..=drawn).map(|x| choose(marked, x) * choose(40 - marked, drawn - x)).sum();
                let exact = (ways as f64 / choose(40, drawn) as f64).ln();
                assert!(
                    (population.ln_tail(marked, drawn, hits) - exact).abs() < 1e-11,
                    "{marked} {drawn} {hits}"
                );
            }
        }
    }

    #[test]
    fn a_tail_far_below_the_smallest_float_keeps_its_digits() {
        let exact: f64 = (0..500).map(|i| (f64::from(500 - i) / f64::from(20_000 - i)).ln()).sum();
        assert!((Population::new(20_000).ln_tail(500, 500, 500) - exact).abs() < 1e-9);
    }

    #[test]
    fn q_values_never_fall_as_p_values_rise() {
        let q_values = ln_q_values(&[0.01f64, 0.011, 0.09, 0.9].map(f64::ln), 10);
        for (ln_q, expected) in q_values.iter().zip([0.055, 0.055, 0.3, 1.0]) {
            assert!((ln_q.exp() - expected).abs() < 1e-12);
        }
    }
}
