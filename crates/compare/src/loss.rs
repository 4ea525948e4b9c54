//! The test of whether the target side has lost a complex, or some of its subunits.
//!
//! The interactions of one bait, or of one tested subunit, form a beta-binomial group, and groups are independent.

use std::f64::consts::LN_2;

use crate::distribution::{LowerTail, TrialGroup, compute_ln_cdf};
use crate::evidence::{Evidence, Interaction};
use crate::null_model::NullModel;

/// A subunit or a complex is absent if the target has at most this fraction of the expected interactions.
const MAX_ABSENT_FRACTION: f64 = 1.0 / 3.0;
/// A complex as a whole can be called changed up to this fraction. One that splits in two keeps about a half.
const MAX_CHANGED_FRACTION: f64 = 0.6;
/// The fewest interactions that join three proteins in more than a path.
const MIN_REMNANT_EDGES: usize = 3;
/// A smaller deficit, in standard deviations, cannot be an outlier, so its exact tail is not computed.
const MIN_OUTLIER_DEFICIT: f64 = 2.0;

/// The result of one direction's test of a complex.
#[derive(Clone, Debug, Default)]
pub(crate) struct Loss {
    /// ln of the p-value, corrected for the sets of subunits that could have been chosen.
    pub ln_p: f64,
    /// The same without the limit on the effect size. It decides whether the null model is fitted to the complex.
    pub ln_outlier_p: f64,
    /// ln of the smallest attainable p-value, that of a total loss.
    pub ln_min_p: f64,
    /// The number of testable interactions that the target would have of an unchanged complex.
    pub expected: f64,
    /// The subunits that the target lacks, if the test is significant.
    pub subunits: Vec<u32>,
    /// Whether it lacks the whole complex, if the test is significant.
    pub is_total: bool,
    /// Whether it has too few interactions to show that the complex is there.
    pub is_depleted: bool,
    /// The numbers of the source's interactions that were tested, had an unmeasured endpoint, or had an untried bait.
    pub tested_count: usize,
    pub unmeasured_count: usize,
    pub untried_count: usize,
}

/// The interactions of one subunit, or of a set of them, with any members.
#[derive(Clone, Copy, Default)]
struct EdgeCount {
    source: TrialGroup,
    /// The target's. They need not be the source's pairs, since two designs can detect one complex by different pairs.
    observed: usize,
}

impl EdgeCount {
    fn is_at_most(&self, fraction: f64) -> bool {
        self.source.trial_count > 0 && self.observed as f64 <= fraction * self.source.expected
    }
}

fn sum_counts(counts: &[EdgeCount]) -> (usize, f64) {
    (counts.iter().map(|count| count.observed).sum(), counts.iter().map(|count| count.source.expected).sum())
}

/// Counts each edge in the groups that `get_groups` gives for its endpoints.
fn count_edges<I: IntoIterator<Item = usize>>(
    evidence: &Evidence,
    model: &NullModel,
    group_count: usize,
    get_groups: impl Fn([usize; 2]) -> I,
) -> Vec<EdgeCount> {
    let mut counts = vec![EdgeCount::default(); group_count];
    for interaction in &evidence.interactions {
        for group in get_groups(interaction.endpoints) {
            counts[group].source.add_trial(model.predict_probability(interaction));
        }
    }
    for group in evidence.target_edges.iter().copied().flat_map(get_groups) {
        counts[group].observed += 1;
    }
    counts
}

fn group_by_bait(
    evidence: &Evidence,
    model: &NullModel,
    is_counted: impl Fn(&Interaction) -> bool,
) -> Vec<TrialGroup> {
    let make_group = |interactions: &[Interaction]| {
        let mut group = TrialGroup::default();
        for interaction in interactions.iter().filter(|interaction| is_counted(interaction)) {
            group.add_trial(model.predict_probability(interaction));
        }
        group
    };
    evidence.interactions.chunk_by(|a, b| a.bait == b.bait).map(make_group).collect()
}

/// The most significant set of absent subunits.
#[derive(Default)]
struct SubunitLoss {
    ln_p: f64,
    /// All absent subunits, the most significant first. The set is a prefix of them.
    absent: Vec<usize>,
    /// For each subunit of the set, its edges that no earlier one has.
    counts: Vec<EdgeCount>,
}

/// Tests the most depleted one, two, three... subunits together. Sets of size s get 2^-(s + 1) of the error rate.
fn test_subunits(evidence: &Evidence, model: &NullModel) -> SubunitLoss {
    let (order, correlation) = (evidence.proteins.len(), model.get_test_correlation());
    let mut absent: Vec<(f64, usize)> =
        (count_edges(evidence, model, order, |endpoints| endpoints).iter().zip(0..))
            .filter(|(count, _)| count.is_at_most(MAX_ABSENT_FRACTION))
            .map(|(count, subunit)| (compute_ln_cdf(&[count.source], correlation, count.observed), subunit))
            .collect();
    absent.sort_by(|a, b| a.0.total_cmp(&b.0));
    let absent: Vec<usize> = absent.into_iter().map(|(_, subunit)| subunit).collect();
    let mut ranks = vec![usize::MAX; order];
    absent.iter().enumerate().for_each(|(rank, &subunit)| ranks[subunit] = rank);
    let get_rank = |[u, v]: [usize; 2]| Some(ranks[u].min(ranks[v])).filter(|&rank| rank < absent.len());
    let mut counts = count_edges(evidence, model, absent.len(), get_rank);

    let mut tail = LowerTail::new(sum_counts(&counts).0, correlation);
    let (mut ln_penalty, mut observed) = (LN_2, 0);
    let (mut ln_p, mut best_size, mut best_ln_penalty) = (0.0, 0, 0.0);
    for (size, count) in (1..).zip(&counts) {
        ln_penalty += ((order + 1 - size) as f64 / size as f64).ln() + LN_2;
        observed += count.observed;
        tail.add_group(count.source);
        let ln_corrected = tail.compute_ln_cdf(observed) + ln_penalty;
        if ln_corrected < ln_p {
            (ln_p, best_size, best_ln_penalty) = (ln_corrected, size, ln_penalty);
        }
    }
    counts.truncate(best_size);
    // One failed bait takes several subunits with it, so the set must also be significant when grouped by bait.
    let is_counted =
        |interaction: &Interaction| get_rank(interaction.endpoints).is_some_and(|rank| rank < best_size);
    let ln_p_by_bait =
        compute_ln_cdf(&group_by_bait(evidence, model, is_counted), correlation, sum_counts(&counts).0);
    SubunitLoss { ln_p: ln_p.max(ln_p_by_bait + best_ln_penalty).min(0.0), absent, counts }
}

/// Tests the whole complex, with half of the error rate, and its sets of subunits, with the other half.
pub(crate) fn test_loss(evidence: &Evidence, model: &NullModel) -> Loss {
    let &Evidence { unmeasured_count, untried_count, .. } = evidence;
    let (groups, correlation) = (group_by_bait(evidence, model, |_| true), model.get_test_correlation());
    let (tested_count, observed) = (evidence.interactions.len(), evidence.target_edges.len());
    // `sum` of no floats is -0, which a table would show.
    let expected = groups.iter().fold(0.0, |sum, group| sum + group.expected);
    let total = EdgeCount { source: TrialGroup { trial_count: tested_count, expected }, observed };
    let compute_ln_p = |observed| (compute_ln_cdf(&groups, correlation, observed) + LN_2).min(0.0);

    // Unmeasured members are no evidence of a change, but they count in how much of the complex is there.
    let extrapolation = 1.0 + unmeasured_count as f64 / tested_count.max(1) as f64;
    let is_changed = total.is_at_most(MAX_CHANGED_FRACTION * extrapolation);
    let variance: f64 = groups.iter().map(|group| group.compute_variance(correlation)).sum();
    let is_outlier = expected - observed as f64 > MIN_OUTLIER_DEFICIT * variance.sqrt();
    let ln_total_p = if is_changed || is_outlier { compute_ln_p(observed) } else { 0.0 };

    let SubunitLoss { ln_p: ln_subunit_p, mut absent, counts } = test_subunits(evidence, model);
    let (subunit_observed, subunit_expected) = sum_counts(&counts);
    let remnant = observed - subunit_observed;
    let has_remnant = !counts.is_empty()
        && remnant >= MIN_REMNANT_EDGES
        && remnant as f64 > MAX_CHANGED_FRACTION * (expected - subunit_expected);
    let is_depleted = observed == 0 || total.is_at_most(MAX_ABSENT_FRACTION * extrapolation);
    let is_total = is_depleted && !has_remnant;
    if !is_total && !counts.is_empty() {
        absent.truncate(counts.len());
    }
    absent.sort_unstable();
    let ln_p = if is_changed { ln_subunit_p.min(ln_total_p) } else { ln_subunit_p };
    Loss {
        ln_p,
        ln_outlier_p: ln_subunit_p.min(ln_total_p),
        ln_min_p: compute_ln_p(0).min(ln_p),
        expected,
        subunits: absent.into_iter().map(|subunit| evidence.proteins[subunit]).collect(),
        is_total,
        is_depleted,
        tested_count,
        unmeasured_count,
        untried_count,
    }
}
