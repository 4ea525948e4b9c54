//! The verdict on one complex.

use strum::IntoStaticStr;

/// What became of a complex. Sides are numbered 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    /// Both sides observe it, they do not differ significantly, and its loss would have been detected.
    Shared,
    /// Both sides have it, but one has significantly lost subunits or interactions.
    Rewired,
    /// Only this side has it, although the other measured its proteins.
    Specific(usize),
    /// The data show neither a change nor its absence. [`Change::reason`] says why.
    Undecided,
}

impl Status {
    /// Its name in tables.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Why a complex is [`Status::Undecided`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Reason {
    /// At least half of its interactions involve a protein that the other side did not measure.
    NotMeasured,
    /// At least half of its interactions come from baits that the other side did not try.
    BaitsNotTried,
    /// One side has a third of the other's interactions or fewer, but the deficit is not significant.
    NotSignificant,
    /// Both sides observe it, but even its total loss would have had a p-value above 0.01.
    LowPower,
}

/// The verdict on one complex. Lists of proteins ascend.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// Its members on either side.
    pub members: Vec<u32>,
    /// What became of it.
    pub status: Status,
    /// Why it is undecided, if it is.
    pub reason: Option<Reason>,
    /// The subunits that it has only on the second side, although the first measured them.
    pub gained: Vec<u32>,
    /// The subunits that it has only on the first side, although the second measured them.
    pub lost: Vec<u32>,
    /// The members that each side has no interaction of, and is not known to have looked for.
    pub unmeasured: [Vec<u32>; 2],
    /// Each side's number of interactions among the members.
    pub observed: [usize; 2],
    /// How many of the other side's interactions each side would have if the complex were unchanged. `None` if the
    /// other side did not find the complex.
    pub expected: [Option<f64>; 2],
    /// The natural logarithm of the p-value of a difference.
    pub ln_p: f64,
    /// The natural logarithm of the q-value, over all complexes.
    pub ln_q: f64,
}

/// How well the other side repeats one side's interactions inside unchanged complexes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Depth {
    /// The fraction of the testable ones that it detects.
    pub recaptured: f64,
    /// The correlation of the detection of two that share a protein.
    pub correlation: f64,
}
