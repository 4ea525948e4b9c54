//! The user's settings of the search.

use asmodel_options::{NonNegative, PositiveFraction, one_of};
use serde::Serialize;

use crate::parameters::Parameters;

/// A part of the method that can be disabled, to measure its contribution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ingredient {
    /// The joint walk's part of the score.
    Walk,
    /// The interactions of the other networks, of the same species or another.
    Borrowing,
    /// The weighting of edges by common neighbors.
    Partners,
    /// The cores grown from single edges.
    Cores,
    /// The weights of interactions.
    Weights,
}

impl Ingredient {
    /// Every ingredient.
    pub const ALL: [Self; 5] = [Self::Walk, Self::Borrowing, Self::Partners, Self::Cores, Self::Weights];

    /// The name by which a user calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Walk => "walk",
            Self::Borrowing => "borrowing",
            Self::Partners => "partners",
            Self::Cores => "cores",
            Self::Weights => "weights",
        }
    }
}

/// The settings of [`find_complexes`](crate::find_complexes).
#[derive(Clone, Debug, PartialEq, Serialize, clap::Args)]
#[command(about = None, long_about = None)]
#[group(skip)]
pub struct Options {
    /// Keep complexes down to this score; a lower one gives a longer list
    #[arg(long = "cut", value_name = "SCORE", allow_negative_numbers = true, default_value_t = Self::default().min_score)]
    pub min_score: NonNegative,
    /// Keep complexes only up to this estimated false discovery rate
    #[arg(long, value_name = "RATE", default_value_t = Self::default().max_fdr)]
    pub max_fdr: PositiveFraction,
    /// Seeds the random graphs from which false discovery rates are estimated.
    #[arg(skip)]
    pub seed: u64,
    /// Leave this out of the search for complexes, to measure what it adds
    #[arg(long, value_name = "INGREDIENT", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = one_of(&Ingredient::ALL, Ingredient::name))]
    pub without: Vec<Ingredient>,
    /// The parameters. Only their cross-validation changes them.
    #[serde(skip)]
    #[arg(skip)]
    pub parameters: Parameters,
}

impl Options {
    /// The default of [`Self::min_score`]. Sets below it are mostly not random, but seldom known complexes.
    pub const DEFAULT_MIN_SCORE: f64 = 0.2;
    /// The default of [`Self::max_fdr`].
    pub const DEFAULT_MAX_FDR: f64 = 0.1;

    /// The same options with no threshold on the score or the false discovery rate.
    pub(crate) fn without_thresholds(&self) -> Self {
        Self { min_score: NonNegative::literal(0.0), max_fdr: PositiveFraction::literal(1.0), ..self.clone() }
    }

    pub(crate) fn is_enabled(&self, ingredient: Ingredient) -> bool {
        !self.without.contains(&ingredient)
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            min_score: NonNegative::literal(Self::DEFAULT_MIN_SCORE),
            max_fdr: PositiveFraction::literal(Self::DEFAULT_MAX_FDR),
            seed: 0,
            without: Vec::new(),
            parameters: Parameters::default(),
        }
    }
}
