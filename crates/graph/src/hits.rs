//! A table of similarities between named sequences, before it is joined to any network.

use asmodel_sparse::from_triplets;

use crate::array::Array;
use crate::named_matrix::{NamedMatrix, rank_names};

/// What the scores of a [`Hits`] table are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Bit scores, to be divided by the geometric mean of the two self scores.
    Bits,
    /// Similarities in (0, 1], used as they are.
    Unit,
}

/// The best score of each query against each subject. Sequences are sorted by name.
///
/// Direction is kept because it tells apart two species' proteins that are spelled alike.
#[derive(Clone, Debug, PartialEq)]
pub struct Hits {
    /// What the scores are.
    pub scale: Scale,
    pub(crate) matrix: NamedMatrix,
    pub(crate) own: Array<f64>,
}

impl Hits {
    /// The table of `pairs`, each `(query, subject, score)`, among `sequences`.
    ///
    /// Each sequence has a distinct name, and its score against itself or 0. Other scores must be positive.
    pub fn new(sequences: &[(String, f64)], mut pairs: Vec<(u32, u32, f64)>, scale: Scale) -> Self {
        let (order, ranks) =
            rank_names(sequences.iter().map(|(name, _)| &**name).enumerate(), sequences.len());
        for (query, subject, _) in &mut pairs {
            (*query, *subject) = (ranks[*query as usize], ranks[*subject as usize]);
        }
        let scores = from_triplets(order.len(), pairs.iter().copied(), f64::max);
        let names = order.iter().map(|&sequence| &sequences[sequence].0).collect();
        let own = order.iter().map(|&sequence| sequences[sequence].1).collect();
        Self { scale, matrix: NamedMatrix::new(names, scores), own }
    }

    /// The names of the sequences.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.matrix.names.iter()
    }

    /// Each sequence's score against itself, or 0 if the table has none.
    pub fn self_scores(&self) -> &[f64] {
        &self.own
    }

    /// The number of [`Self::pairs`].
    pub fn size(&self) -> usize {
        self.matrix.columns.len()
    }

    /// The subjects of `query` in ascending order, and their scores.
    pub fn row(&self, query: usize) -> (&[u32], &[f64]) {
        let span = self.matrix.row_offsets[query] as usize..self.matrix.row_offsets[query + 1] as usize;
        (&self.matrix.columns[span.clone()], &self.matrix.values[span])
    }

    /// The score of `sequence` against one of the same name that is not identical to it.
    pub fn namesake_score(&self, sequence: usize) -> Option<f64> {
        let (subjects, scores) = self.row(sequence);
        subjects.binary_search(&(sequence as u32)).ok().map(|at| scores[at])
    }

    /// Every `(query, subject, score)` other than self scores, in ascending order.
    ///
    /// Query and subject are equal where two sequences that differ bear one name.
    pub fn pairs(&self) -> impl Iterator<Item = (u32, u32, f64)> {
        self.matrix.entries()
    }
}
