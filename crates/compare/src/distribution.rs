//! The distribution of a sum of independent beta-binomial variables, in logarithms.

/// Bernoulli trials with a common success probability and a common pairwise correlation.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TrialGroup {
    pub trial_count: usize,
    /// The sum of the trials' success probabilities.
    pub expected: f64,
}

impl TrialGroup {
    pub fn add_trial(&mut self, probability: f64) {
        self.trial_count += 1;
        self.expected += probability;
    }

    pub fn compute_variance(self, correlation: f64) -> f64 {
        let trial_count = self.trial_count.max(1) as f64;
        self.expected * (1.0 - self.expected / trial_count) * (1.0 + (trial_count - 1.0) * correlation)
    }

    /// ln P(X = 0), ln P(X = 1), ... of the beta-binomial distribution, by Pólya's urn. `correlation` is below 1.
    fn compute_ln_masses(self, correlation: f64) -> impl Iterator<Item = f64> {
        let (trial_count, probability) = (self.trial_count, self.expected / self.trial_count.max(1) as f64);
        let increment = correlation / (1.0 - correlation);
        let weight = move |initial: f64, draw_count: usize| initial + increment * draw_count as f64;
        let ln_first: f64 =
            (0..trial_count).map(|draw| (weight(1.0 - probability, draw) / weight(1.0, draw)).ln()).sum();
        let later = (0..trial_count).scan(ln_first, move |ln_mass, successes| {
            let failures = trial_count - successes;
            let odds = weight(probability, successes) / weight(1.0 - probability, failures - 1);
            *ln_mass += (odds * failures as f64 / (successes + 1) as f64).ln();
            Some(*ln_mass)
        });
        std::iter::once(ln_first).chain(later)
    }
}

/// The probability masses of the total successes of independent groups, from 0 up to `max_successes`.
pub(crate) struct LowerTail {
    ln_masses: Vec<f64>,
    max_successes: usize,
    correlation: f64,
}

impl LowerTail {
    pub fn new(max_successes: usize, correlation: f64) -> Self {
        Self { ln_masses: vec![0.0], max_successes, correlation }
    }

    /// Convolves the distribution with that of `group`.
    pub fn add_group(&mut self, group: TrialGroup) {
        let (previous, limit) = (&self.ln_masses, self.max_successes + 1);
        let added: Vec<f64> = group.compute_ln_masses(self.correlation).take(limit).collect();
        let convolve = |total: usize| {
            let splits = total.saturating_sub(previous.len() - 1)..=total.min(added.len() - 1);
            compute_ln_sum(splits.map(|successes| added[successes] + previous[total - successes]))
        };
        self.ln_masses = (0..limit.min(previous.len() + added.len() - 1)).map(convolve).collect();
    }

    /// ln P(X ≤ `successes`), for `successes` up to `max_successes`.
    pub fn compute_ln_cdf(&self, successes: usize) -> f64 {
        compute_ln_sum(self.ln_masses.iter().copied().take(successes + 1)).min(0.0)
    }
}

/// ln P(X ≤ `successes`) for the total X of `groups`.
pub(crate) fn compute_ln_cdf(groups: &[TrialGroup], correlation: f64, successes: usize) -> f64 {
    let mut tail = LowerTail::new(successes, correlation);
    groups.iter().for_each(|&group| tail.add_group(group));
    tail.compute_ln_cdf(successes)
}

fn compute_ln_sum(ln_terms: impl Iterator<Item = f64> + Clone) -> f64 {
    let ln_max = ln_terms.clone().fold(f64::NEG_INFINITY, f64::max);
    ln_max + ln_terms.map(|ln_term| (ln_term - ln_max).exp()).sum::<f64>().ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn make_group(trial_count: usize, probability: f64) -> TrialGroup {
        TrialGroup { trial_count, expected: trial_count as f64 * probability }
    }

    #[test]
    fn uncorrelated_groups_sum_to_a_binomial() {
        let expected: f64 = 0.15f64.powi(10) + 10.0 * 0.85 * 0.15f64.powi(9);
        let groups = [3, 1, 0, 6].map(|trial_count| make_group(trial_count, 0.85));
        assert!((compute_ln_cdf(&groups, 0.0, 1) - expected.ln()).abs() < 1e-12);
    }

    #[test]
    fn two_uniform_groups_sum_to_a_triangular_distribution() {
        // A probability of 1/2 with a correlation of 1/3 is uniform on 0..=20.
        for successes in 0..=20 {
            let cdf = compute_ln_cdf(&[make_group(20, 0.5); 2], 1.0 / 3.0, successes).exp();
            assert!((cdf - ((successes + 1) * (successes + 2)) as f64 / 882.0).abs() < 1e-12);
        }
    }
}
