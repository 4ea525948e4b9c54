//! A graph that a caller has in memory.

use crate::text::{Error, excerpt};

/// Names, and scored pairs of them: interactions or similarities.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pairs {
    /// The names. Equal ones are one protein.
    pub names: Vec<String>,
    /// Two positions in `names` and a score. A pair may be listed in either direction, or in both.
    pub pairs: Vec<(u32, u32, f64)>,
}

impl Pairs {
    /// Each pair by its names. Errors name `origin`.
    pub(crate) fn named(&self, origin: &str) -> impl Iterator<Item = Result<([&str; 2], f64), Error>> {
        self.pairs.iter().map(move |&(u, v, score)| match [u, v].map(|end| self.names.get(end as usize)) {
            [Some(a), Some(b)] => Ok(([a.trim(), b.trim()], score)),
            _ => Err(Error::new(origin, format!("has the pair ({u}, {v}) but {} names", self.names.len()))),
        })
    }
}

/// Refuses a `score` between two `names` that is negative or no number.
pub(crate) fn check_score(origin: &str, names: [&str; 2], score: f64) -> Result<f64, Error> {
    if score.is_finite() && score >= 0.0 {
        return Ok(score);
    }
    let ([a, b], fault) = (names.map(excerpt), if score < 0.0 { "negative" } else { "not a finite number" });
    Err(Error::new(origin, format!("the value {score} between {a} and {b} is {fault}")))
}
