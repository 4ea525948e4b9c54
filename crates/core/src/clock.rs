//! Seconds per phase.

use std::time::Instant;

use serde::{Serialize, Serializer};

/// The phases of a run so far. It serialises as a map from each phase, and `total`, to seconds.
#[derive(Clone, Debug)]
pub struct Clock {
    last: Instant,
    phases: Vec<(&'static str, f64)>,
}

impl Clock {
    /// Adds the time since the last call, or since the clock was made, to `phase`.
    pub fn lap(&mut self, phase: &'static str) {
        let began = std::mem::replace(&mut self.last, Instant::now());
        let seconds = (self.last - began).as_secs_f64();
        tracing::debug!("{phase}: {seconds:.3} s");
        match self.phases.iter_mut().find(|(name, _)| *name == phase) {
            Some((_, earlier)) => *earlier += seconds,
            None => self.phases.push((phase, seconds)),
        }
    }

    /// Takes over the phases of a clock that ran since this one's last lap.
    pub fn append(&mut self, later: &Self) {
        self.phases.extend(&later.phases);
        self.last = later.last;
    }

    /// Leaves the time since the last lap out of every phase.
    pub fn resume(&mut self) {
        self.last = Instant::now();
    }

    /// Each phase's name and seconds, in order.
    pub fn phases(&self) -> &[(&'static str, f64)] {
        &self.phases
    }

    /// The seconds of all phases.
    pub fn total(&self) -> f64 {
        self.phases.iter().map(|(_, seconds)| seconds).sum()
    }
}

impl Default for Clock {
    fn default() -> Self {
        Self { last: Instant::now(), phases: Vec::new() }
    }
}

impl PartialEq for Clock {
    fn eq(&self, other: &Self) -> bool {
        self.phases == other.phases
    }
}

impl Serialize for Clock {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.phases.iter().copied().chain([("total", self.total())]))
    }
}
