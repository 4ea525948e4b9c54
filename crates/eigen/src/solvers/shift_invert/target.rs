//! The eigenvalues that one solve computes.

/// Where the requested eigenvalues lie.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Target {
    /// At an end of the spectrum, from which this sign points inwards.
    End(f64),
    /// Next to a value, on the side of this sign.
    Beside(f64, f64),
    /// Nearest a value.
    Around(f64),
}

impl Target {
    /// The direction in which they lie from the shift, or 0 for both.
    pub fn side(self) -> f64 {
        match self {
            Self::End(side) | Self::Beside(_, side) => side,
            Self::Around(_) => 0.0,
        }
    }

    /// A number that is smallest for the first requested eigenvalue, and infinite for one on the wrong side.
    pub fn rank(self, value: f64) -> f64 {
        match self {
            Self::End(side) => side * value,
            Self::Beside(centre, side) if (value >= centre) == (side > 0.0) => side * (value - centre),
            Self::Beside(..) => f64::INFINITY,
            Self::Around(centre) => (value - centre).abs(),
        }
    }

    /// The interval that holds every value up to `rank`, and for one side reaches back to the `shift`.
    pub fn interval(self, rank: f64, shift: f64) -> [f64; 2] {
        let far = match self {
            Self::End(side) => side * rank,
            Self::Beside(centre, side) => centre + side * rank,
            Self::Around(centre) => return [centre - rank, centre + rank],
        };
        if self.side() > 0.0 { [shift, far] } else { [far, shift] }
    }
}
