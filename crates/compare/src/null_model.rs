//! The null model: how the target side detects the interactions of an unchanged complex.
//!
//! The detection probability is a logistic regression on the interaction's features. Interactions of one bait or one
//! prey are missed together, so their correlation is estimated too.

use crate::evidence::{Evidence, FEATURE_COUNT, Interaction};

/// An intercept and a slope for each feature.
const TERM_COUNT: usize = FEATURE_COUNT + 1;
/// The precision of the Gaussian prior on each coefficient. It matters only where there are few complexes.
const RIDGE: f64 = 1.0;
/// No experiment is more reproducible than this, even if two files are identical.
const MAX_PROBABILITY: f64 = 0.99;
/// The beta-binomial distribution is undefined at 1.
const MAX_CORRELATION: f64 = 0.99;
/// Newton's method needs about six steps.
const MAX_NEWTON_STEPS: usize = 25;
const TOLERANCE: f64 = 1e-6;

/// The fitted model of one direction.
#[derive(Clone, Debug)]
pub(crate) struct NullModel {
    coefficients: [f64; TERM_COUNT],
    feature_means: [f64; FEATURE_COUNT],
    /// The correlation of the detection of two interactions that share a bait or a protein, whichever is larger.
    pub correlation: f64,
    /// The number of interactions that the prior was estimated from.
    sample_size: usize,
}

fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

impl NullModel {
    /// The model in which each interaction is detected independently, at the rate of `recaptured` in `total`.
    pub fn from_counts((total, recaptured): (usize, usize)) -> Self {
        let mut coefficients = [0.0; TERM_COUNT];
        coefficients[0] = ((recaptured as f64 + 0.5) / ((total - recaptured) as f64 + 0.5)).ln();
        Self { coefficients, feature_means: [0.0; FEATURE_COUNT], correlation: 0.0, sample_size: total }
    }

    /// The model of the `unchanged` complexes, with this one as its prior.
    pub fn fit(&self, unchanged: &[Evidence]) -> Self {
        let interactions = || unchanged.iter().flat_map(|evidence| &evidence.interactions);
        let count = interactions().count().max(1) as f64;
        let feature_means = std::array::from_fn(|feature| {
            interactions().map(|interaction| interaction.features[feature]).sum::<f64>() / count
        });
        let mut model = Self { feature_means, ..*self };
        for _ in 0..MAX_NEWTON_STEPS {
            let step = model.compute_newton_step(interactions(), &self.coefficients);
            // A full step can overshoot where nearly all interactions are recaptured.
            let norm = step.iter().fold(0.0, |norm: f64, component| norm.max(component.abs()));
            for (coefficient, component) in model.coefficients.iter_mut().zip(step) {
                *coefficient += component / norm.max(1.0);
            }
            if norm < TOLERANCE {
                break;
            }
        }
        model.correlation = model.estimate_correlation(unchanged);
        model
    }

    /// The correlation to test with. The error of the estimated probability is common to all trials, and adds to it.
    pub fn get_test_correlation(&self) -> f64 {
        (self.correlation + 1.0 / (self.sample_size + 1) as f64).min(MAX_CORRELATION)
    }

    fn compute_terms(&self, interaction: &Interaction) -> [f64; TERM_COUNT] {
        std::array::from_fn(|term| {
            term.checked_sub(1)
                .map_or(1.0, |feature| interaction.features[feature] - self.feature_means[feature])
        })
    }

    fn compute_log_odds(&self, terms: &[f64; TERM_COUNT]) -> f64 {
        terms.iter().zip(&self.coefficients).map(|(term, coefficient)| term * coefficient).sum()
    }

    /// The probability that the target detects `interaction`.
    pub fn predict_probability(&self, interaction: &Interaction) -> f64 {
        logistic(self.compute_log_odds(&self.compute_terms(interaction))).min(MAX_PROBABILITY)
    }

    fn compute_newton_step<'a>(
        &self,
        interactions: impl Iterator<Item = &'a Interaction>,
        prior: &[f64; TERM_COUNT],
    ) -> [f64; TERM_COUNT] {
        let mut gradient: [f64; TERM_COUNT] =
            std::array::from_fn(|term| RIDGE * (prior[term] - self.coefficients[term]));
        let mut hessian = [[0.0; TERM_COUNT]; TERM_COUNT];
        (0..TERM_COUNT).for_each(|term| hessian[term][term] = RIDGE);
        for interaction in interactions {
            let terms = self.compute_terms(interaction);
            let probability = logistic(self.compute_log_odds(&terms));
            for ((slope, curvatures), term) in gradient.iter_mut().zip(&mut hessian).zip(terms) {
                *slope += (f64::from(interaction.is_recaptured) - probability) * term;
                for (curvature, other) in curvatures.iter_mut().zip(terms) {
                    *curvature += probability * (1.0 - probability) * term * other;
                }
            }
        }
        solve_positive_definite(hessian, gradient)
    }

    fn estimate_correlation(&self, unchanged: &[Evidence]) -> f64 {
        let (mut by_bait, mut by_protein) = (Vec::new(), Vec::new());
        for evidence in unchanged {
            let offset = by_protein.len();
            by_protein.resize(offset + evidence.proteins.len(), GroupMoments::default());
            for group in evidence.interactions.chunk_by(|a, b| a.bait == b.bait) {
                let mut moments = GroupMoments::default();
                for interaction in group {
                    let (probability, outcome) =
                        (self.predict_probability(interaction), interaction.is_recaptured);
                    moments.add_trial(probability, outcome);
                    for endpoint in interaction.endpoints {
                        by_protein[offset + endpoint].add_trial(probability, outcome);
                    }
                }
                by_bait.push(moments);
            }
        }
        pool_correlation(&by_bait).max(pool_correlation(&by_protein))
    }
}

/// Sums over the trials of one group, and over its pairs of trials.
#[derive(Clone, Default)]
struct GroupMoments {
    trial_count: usize,
    residual_sum: f64,
    deviation_sum: f64,
    residual_products: f64,
    deviation_products: f64,
}

impl GroupMoments {
    fn add_trial(&mut self, probability: f64, outcome: bool) {
        let (residual, deviation) =
            (f64::from(outcome) - probability, (probability * (1.0 - probability)).sqrt());
        self.trial_count += 1;
        self.residual_products += self.residual_sum * residual;
        self.deviation_products += self.deviation_sum * deviation;
        self.residual_sum += residual;
        self.deviation_sum += deviation;
    }
}

/// The moment estimate of the intraclass correlation. A group is weighted by its size, not by its number of pairs.
fn pool_correlation(groups: &[GroupMoments]) -> f64 {
    let (mut covariance, mut variance) = (0.0, 0.0);
    for group in groups.iter().filter(|group| group.trial_count > 1) {
        covariance += group.residual_products / (group.trial_count - 1) as f64;
        variance += group.deviation_products / (group.trial_count - 1) as f64;
    }
    if variance > 0.0 { (covariance / variance).clamp(0.0, 1.0) } else { 0.0 }
}

/// Gauss-Jordan elimination, which needs no pivoting for a positive definite `matrix`.
fn solve_positive_definite(
    mut matrix: [[f64; TERM_COUNT]; TERM_COUNT],
    mut right: [f64; TERM_COUNT],
) -> [f64; TERM_COUNT] {
    for pivot in 0..TERM_COUNT {
        let (pivot_row, pivot_right) = (matrix[pivot], right[pivot]);
        for row in (0..TERM_COUNT).filter(|&row| row != pivot) {
            let factor = matrix[row][pivot] / pivot_row[pivot];
            matrix[row].iter_mut().zip(pivot_row).for_each(|(value, above)| *value -= factor * above);
            right[row] -= factor * pivot_right;
        }
    }
    std::array::from_fn(|row| right[row] / matrix[row][row])
}
