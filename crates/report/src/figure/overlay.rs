//! The user's own data on a figure: scores as colours, and hits and baits as marks.

use std::collections::HashMap;

use super::style::{INK, NEUTRAL, Paint};

/// The ends and the middle of ColorBrewer's RdBu scale, which colour-blind readers can use. Labels stay legible on all.
const SCALE_COLOURS: [[f64; 3]; 3] = [[67.0, 147.0, 195.0], [247.0, 247.0, 247.0], [214.0, 96.0, 77.0]];
/// The scale ends at this quantile of the absolute scores, so that a few outliers do not wash out the rest.
const SCALE_QUANTILE: f64 = 0.99;
const CANDIDATE_OUTLINE: &str = "#aa4499";
const HIT_FILL: &str = "#f8ee7a";
const UNSCORED_FILL: &str = "#c3c9d2";

/// A score for each of some proteins.
#[derive(Clone, Debug)]
pub struct ScoreScale {
    pub(super) caption: String,
    scores: HashMap<u32, f64>,
    /// The scores at the ends of the scale. 0 is always white.
    pub(super) range: (f64, f64),
}

impl ScoreScale {
    /// `scores` are by representative node. `caption` names them in the legend.
    pub fn new(caption: &str, scores: impl IntoIterator<Item = (u32, f64)>) -> Self {
        let scores: HashMap<u32, f64> = scores.into_iter().collect();
        let mut magnitudes: Vec<f64> =
            scores.values().map(|score| score.abs()).filter(|&size| size.is_normal()).collect();
        magnitudes.sort_unstable_by(f64::total_cmp);
        let quantile = magnitudes.get((SCALE_QUANTILE * magnitudes.len() as f64) as usize).unwrap_or(&1.0);
        let limit: f64 = format!("{quantile:.1e}").parse().unwrap_or(1.0);
        let reaches =
            |sign: f64| if scores.values().any(|score| sign * score > 0.0) { sign * limit } else { 0.0 };
        Self { caption: caption.into(), range: (reaches(-1.0), reaches(1.0)), scores }
    }

    pub(crate) fn get_score(&self, node: u32) -> Option<f64> {
        self.scores.get(&node).copied()
    }

    pub(super) fn compute_colour(&self, score: f64) -> String {
        let limit = self.range.1.max(-self.range.0).max(f64::MIN_POSITIVE);
        let (fraction, end) =
            ((score.abs() / limit).min(1.0), SCALE_COLOURS[if score < 0.0 { 0 } else { 2 }]);
        let [red, green, blue] = [0, 1, 2].map(|channel| {
            (SCALE_COLOURS[1][channel] + fraction * (end[channel] - SCALE_COLOURS[1][channel])).round() as u8
        });
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

/// What the user brought, by representative node.
#[derive(Clone, Debug, Default)]
pub struct Overlay {
    /// The listed proteins, ascending. A figure shows them even if it cannot show all members.
    pub hits: Vec<u32>,
    /// The baits of a pull-down, ascending.
    pub baits: Vec<u32>,
    /// The scores that colour the proteins.
    pub scores: Option<ScoreScale>,
}

/// A further mark on a protein. It converts to its caption in the legend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr)]
pub enum Highlight {
    #[strum(to_string = "In your list")]
    Hit,
    Bait,
    #[strum(to_string = "No score")]
    Unscored,
    /// A member of an extended complex that the reference has in no complex.
    #[strum(to_string = "Candidate subunit")]
    Candidate,
}

impl Highlight {
    /// Changes `paint`. Where scores take the fill, a hit is marked by its outline alone.
    pub(super) fn apply(self, paint: &mut Paint, overlay: &Overlay) {
        match self {
            Self::Hit if overlay.scores.is_some() => (paint.stroke, paint.stroke_width) = (INK, Some(2)),
            Self::Hit => (paint.fill, paint.stroke_width) = (HIT_FILL.into(), Some(2)),
            Self::Bait => (paint.stroke, paint.stroke_width, paint.rx) = (INK, Some(2), 0),
            Self::Unscored => (paint.fill, paint.stroke) = (UNSCORED_FILL.into(), NEUTRAL.0),
            Self::Candidate => (paint.stroke, paint.stroke_width) = (CANDIDATE_OUTLINE, Some(3)),
        }
    }
}
