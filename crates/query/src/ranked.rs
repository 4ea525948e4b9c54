//! The signed rank test of each complex against a score for every gene.
//!
//! Scores are replaced by their normal scores (van der Waerden 1952), so only their order matters. Under the null, the
//! members of a complex are a random sample of the scored proteins, except that any two have a common correlation,
//! which inflates the variance of their mean as in CAMERA (Wu & Smyth 2012, Nucleic Acids Res 40:e133).

use std::f64::consts::{SQRT_2, TAU};

use asmodel_evaluation::hypergeometric::ln_q_values;
use statrs::function::erf::{erfc, erfc_inv};

use crate::error::Error;
use crate::finder::{Finder, Resolved};
use crate::groups::find_group_leaders;

/// One scored member says nothing of its complex.
const MIN_SCORED_MEMBERS: usize = 2;
/// The lower limit of the estimated correlation: CAMERA's default.
const MIN_CORRELATION: f64 = 0.01;
/// Its upper limit. One column of scores cannot tell correlation from shifts of most complexes, as in a screen for
/// essential genes, and an unlimited estimate would hide them all.
const MAX_CORRELATION: f64 = 0.3;
/// With fewer complexes, the median that estimates the correlation is too noisy, and the lower limit is used.
const MIN_COMPLEXES_FOR_ESTIMATE: usize = 30;
/// The median of the chi-squared distribution with one degree of freedom.
const CHI_SQUARED_MEDIAN: f64 = 0.454_936_423_119_572_7;
/// `erfc` underflows a little above this z.
const MAX_EXACT_Z: f64 = 36.0;

/// The scores of a table, joined to the proteins of a result. A protein is its representative node.
#[derive(Clone, Debug, PartialEq)]
pub struct ProteinScores {
    /// What became of each name. Only the species that knows the most names counts.
    pub names: Resolved,
    /// The score of each of `names.proteins`: the median of its rows.
    pub values: Vec<f64>,
    /// The number of proteins that had several rows.
    pub repeated_count: usize,
}

impl ProteinScores {
    /// The score of `protein`, if it has one.
    pub fn get(&self, protein: u32) -> Option<f64> {
        self.names.proteins.binary_search(&protein).ok().map(|index| self.values[index])
    }
}

/// The result of the rank test.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranking {
    /// Every complex with at least two scored members, the most significant first.
    pub complexes: Vec<Shift>,
    /// The correlation of two members' normal scores under the null.
    pub correlation: f64,
}

/// How the scores of one complex differ from those of the other proteins.
#[derive(Clone, Debug, PartialEq)]
pub struct Shift {
    /// Its index in the result.
    pub complex: usize,
    /// The index of the most significant complex that it is nested with and that shifts the same way, or its own.
    pub group: usize,
    /// Its scored members, the most shifted first.
    pub members: Vec<u32>,
    /// The mean normal score of those members: their shift in standard deviations of all proteins.
    pub effect: f64,
    /// The median of their scores.
    pub median_score: f64,
    /// The number of scored proteins of its species.
    pub background_size: usize,
    /// The natural logarithm of the two-sided p-value.
    pub ln_p: f64,
    /// The natural logarithm of the q-value.
    pub ln_q: f64,
}

impl Finder<'_> {
    /// Joins `rows` of a name and a score to the proteins. Rows whose score is NaN are ignored.
    pub fn resolve_scores(&self, rows: &[(String, f64)]) -> Result<ProteinScores, Error> {
        let rows: Vec<_> = rows.iter().filter(|(_, score)| !score.is_nan()).collect();
        let names: Vec<&str> = rows.iter().map(|(name, _)| name.as_str()).collect();
        let (resolved, mut matches) = self.match_rows(&names);
        if matches.is_empty() {
            return Err(self.explain_no_match(&names));
        }
        matches.sort_unstable();
        let mut scores = ProteinScores { names: resolved, values: Vec::new(), repeated_count: 0 };
        for own in matches.chunk_by(|a, b| a.0 == b.0) {
            scores.values.push(compute_median(own.iter().map(|&(_, row)| rows[row].1).collect()));
            scores.repeated_count += usize::from(own.len() > 1);
        }
        Ok(scores)
    }

    /// Tests each complex for a shift of its members' `scores`. Without a `correlation`, it is estimated from them.
    pub fn rank_complexes(&self, scores: &ProteinScores, correlation: Option<f64>) -> Result<Ranking, Error> {
        if let Some(value) = correlation.filter(|value| !(0.0..=1.0).contains(value)) {
            return Err(Error::Correlation(value.to_string()));
        }
        let mut by_map = vec![Vec::new(); self.maps.maps.len()];
        for (&protein, &score) in scores.names.proteins.iter().zip(&scores.values) {
            by_map[self.map_of(protein)].push((score, protein));
        }
        let mut normal_scores = vec![f64::NAN; self.result.joint.order()];
        let variances: Vec<f64> =
            by_map.iter_mut().map(|own| assign_normal_scores(own, &mut normal_scores)).collect();

        // Each complex with its squared z-statistic for independent members.
        let mut tests = Vec::new();
        for (complex, members) in self.result.complexes.iter().map(|complex| &complex.members).enumerate() {
            let get_normal = |member: u32| normal_scores[member as usize];
            let mut members: Vec<u32> =
                members.iter().copied().filter(|&member| !get_normal(member).is_nan()).collect();
            if members.len() < MIN_SCORED_MEMBERS {
                continue;
            }
            let (map, size) = (self.map_of(members[0]), members.len() as f64);
            let background_size = by_map[map].len();
            if members.len() == background_size {
                continue;
            }
            let effect = members.iter().map(|&member| get_normal(member)).sum::<f64>() / size;
            let variance =
                variances[map] / size * (background_size as f64 - size) / (background_size - 1) as f64;
            members.sort_by(|&a, &b| (get_normal(b) * effect).total_cmp(&(get_normal(a) * effect)));
            let median_score =
                compute_median(members.iter().filter_map(|&member| scores.get(member)).collect());
            let shift = Shift {
                complex,
                group: complex,
                members,
                effect,
                median_score,
                background_size,
                ln_p: 0.0,
                ln_q: 0.0,
            };
            tests.push((shift, effect * effect / variance));
        }
        if tests.is_empty() {
            return Err(Error::TooFewScores(scores.values.len()));
        }

        let correlation = correlation.unwrap_or_else(|| estimate_correlation(&tests));
        let test = |(shift, z_squared): (Shift, f64)| {
            let inflation = 1.0 + (shift.members.len() - 1) as f64 * correlation;
            Shift { ln_p: compute_ln_two_sided_p((z_squared / inflation).sqrt()), ..shift }
        };
        let mut complexes: Vec<Shift> = tests.into_iter().map(test).collect();
        complexes.sort_by(|a, b| a.ln_p.total_cmp(&b.ln_p));
        let ln_p_values: Vec<f64> = complexes.iter().map(|shift| shift.ln_p).collect();
        let sign_members =
            |shift: &Shift| shift.members.iter().map(|&member| (member, shift.effect > 0.0)).collect();
        let leaders = find_group_leaders(&complexes.iter().map(sign_members).collect::<Vec<_>>());
        for (index, ln_q) in ln_q_values(&ln_p_values, complexes.len()).into_iter().enumerate() {
            (complexes[index].ln_q, complexes[index].group) = (ln_q, complexes[leaders[index]].complex);
        }
        Ok(Ranking { complexes, correlation })
    }
}

/// Writes the normal score of each of one species' `scores` into `normal_scores`, and returns their variance.
///
/// Tied proteins get the mean of their normal scores. The variance is that without ties, which keeps the normal
/// approximation conservative when most scores are equal.
fn assign_normal_scores(scores: &mut [(f64, u32)], normal_scores: &mut [f64]) -> f64 {
    scores.sort_by(|a, b| a.0.total_cmp(&b.0));
    let count = scores.len() as f64;
    let mut quantiles = (1..).map(|rank: u32| -SQRT_2 * erfc_inv(2.0 * f64::from(rank) / (count + 1.0)));
    let mut square_sum = 0.0;
    for ties in scores.chunk_by(|a, b| a.0 == b.0) {
        let own = quantiles.by_ref().take(ties.len()).inspect(|quantile| square_sum += quantile * quantile);
        let mean = own.sum::<f64>() / ties.len() as f64;
        ties.iter().for_each(|&(_, protein)| normal_scores[protein as usize] = mean);
    }
    square_sum / count
}

/// The correlation at which half of the complexes have a p-value under 1/2, within its limits.
fn estimate_correlation(tests: &[(Shift, f64)]) -> f64 {
    if tests.len() < MIN_COMPLEXES_FOR_ESTIMATE {
        return MIN_CORRELATION;
    }
    let solve = |(shift, z_squared): &(Shift, f64)| {
        (z_squared / CHI_SQUARED_MEDIAN - 1.0) / (shift.members.len() - 1) as f64
    };
    compute_median(tests.iter().map(solve).collect()).clamp(MIN_CORRELATION, MAX_CORRELATION)
}

/// The median of `values`, which are not empty. That of both infinities is 0.
fn compute_median(mut values: Vec<f64>) -> f64 {
    values.sort_unstable_by(f64::total_cmp);
    let median = values[(values.len() - 1) / 2].midpoint(values[values.len() / 2]);
    if median.is_nan() { 0.0 } else { median }
}

/// ln P(|Z| ≥ `z`) for a standard normal Z, by the asymptotic series where the probability would underflow.
fn compute_ln_two_sided_p(z: f64) -> f64 {
    if z < MAX_EXACT_Z {
        return erfc(z / SQRT_2).ln();
    }
    -z * z / 2.0 + (2.0 / (z * TAU.sqrt())).ln() + (3.0 / z.powi(4) - 1.0 / (z * z)).ln_1p()
}
