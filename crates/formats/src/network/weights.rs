//! A column of weights: its cut-off, and whether its values behave like weights.

use super::collector::Collector;
use crate::magnitudes::Magnitudes;
use crate::text::{Error, Location, Rows};
use crate::{Hint, Setting};

/// Scores from 1 up that reach this are counts, per cent or thousandths. A cut-off under 1 is for another scale.
const LARGE_SCALE: f64 = 10.0;

pub(super) struct Weights {
    /// The cut-off, on the scale of the scores.
    pub min_score: Option<f64>,
    is_unweighted: bool,
    /// Whether the user or the title says that the values are weights, however they spread.
    is_stated: bool,
    magnitudes: Magnitudes,
    /// The smallest score that is not 0, and the largest.
    range: [f64; 2],
}

impl Weights {
    pub fn new(is_stated: bool, collector: &mut Collector) -> Self {
        collector.record_options(&[Setting::MinScore]);
        let (min_score, is_unweighted) = (
            collector.options.min_score.map(asmodel_options::NonNegative::get),
            collector.options.unweighted,
        );
        Self {
            min_score,
            is_unweighted,
            is_stated,
            magnitudes: Magnitudes::default(),
            range: [f64::INFINITY, 0.0],
        }
    }

    /// Whether the scores make no difference, and so need not be numbers.
    pub fn are_ignored(&self) -> bool {
        self.is_unweighted && self.min_score.is_none()
    }

    /// The weight of a pair with this `score`, unless that is below the cut-off.
    #[inline]
    pub fn read_score(&mut self, score: f64, location: &impl Location) -> Result<Option<f64>, Error> {
        self.magnitudes.add(score);
        if score != 0.0 {
            self.range = [self.range[0].min(score), self.range[1].max(score)];
        }
        if self.min_score.is_some_and(|min_score| score < min_score) {
            Ok(None)
        } else if self.is_unweighted {
            Ok(Some(1.0))
        } else if score.is_finite() && score >= 0.0 {
            Ok(Some(score))
        } else if score < 0.0 {
            let hint =
                Hint::new("{} drops the rows below a cut-off, and {} ignores the weights", Setting::MinScore);
            Err(location
                .error(format!("the weight {score} is negative"))
                .with_hint(hint.and(Setting::Unweighted)))
        } else {
            Err(location.error(format!("the weight {score} is not a finite number")))
        }
    }

    pub fn finish(self, rows: &Rows) -> Result<(), Error> {
        let [smallest, largest] = self.range;
        if !self.is_stated && !self.are_ignored() && self.magnitudes.are_error_rates() {
            let message = format!(
                "has weights from {smallest:e} to {largest:e}, which behave like p-values or e-values, where the smallest is the best"
            );
            let template = "{} ignores them; if they are weights, name their column third in {}";
            return Err(rows
                .error(message)
                .with_hint(Hint::new(template, Setting::Unweighted).and(Setting::Columns)));
        }
        match self.min_score {
            Some(min_score)
                if min_score > 0.0 && min_score < 1.0 && smallest >= 1.0 && largest >= LARGE_SCALE =>
            {
                let message = format!(
                    "has scores from {smallest} to {largest}, so a cut-off of {min_score} drops nothing"
                );
                Err(rows.error(message).with_hint(Hint::new("give {} on their scale", Setting::MinScore)))
            }
            _ => Ok(()),
        }
    }
}
