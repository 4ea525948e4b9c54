//! All measurements of one merged network, before scoring and thresholding.

use asmodel_control::{Cancelled, Control};
use rayon::prelude::*;

use crate::candidates::{Candidate, generate_candidates};
use crate::evidence::affinity::{Affinities, sparsify};
use crate::graph::{Graph, MIN_ROWS_PER_TASK, with_node_set};
use crate::null_model::NullModel;
use crate::options::Options;

/// The squared cosines around a candidate in the walk's embedding.
#[derive(Clone, Copy)]
pub struct EmbeddingSimilarity {
    /// The mean over the edges between members.
    pub internal: f32,
    /// The sum over the edges to non-members, per member. It is high for a fragment of a larger assembly, which can be
    /// as dense as a whole complex.
    pub external: f32,
}

pub struct CandidateSet {
    pub affinities: Affinities,
    pub candidates: Vec<Candidate>,
    /// One for each candidate.
    pub similarities: Vec<EmbeddingSimilarity>,
    pub null_model: NullModel,
}

impl CandidateSet {
    /// Every candidate has the same similarities until [`Self::set_squared_cosines`].
    pub fn new(evidence: Graph, options: &Options, control: &Control) -> Result<Self, Cancelled> {
        control.check()?;
        let affinities = Affinities::new(sparsify(evidence, options.parameters.max_neighbors), options);
        let candidates = generate_candidates(&affinities, options, control)?;
        let null_model = NullModel::new(&affinities.evidence, &candidates, options, control)?;
        let similarities = vec![EmbeddingSimilarity { internal: 0.5, external: 0.5 }; candidates.len()];
        Ok(Self { affinities, candidates, similarities, null_model })
    }

    /// Computes `similarities` from `squares`, which has the sparsity pattern of the evidence.
    pub fn set_squared_cosines(&mut self, squares: &Graph) {
        let degrees = squares.weighted_degrees();
        let measure_candidate =
            |positions: &mut Vec<u8>, Candidate { members, edge_count, .. }: &Candidate| {
                let mut internal = 0.0;
                with_node_set(positions, members, |set| {
                    squares.visit_internal_edges(set, |u, position| internal += squares.row(u)[position].1)
                });
                let volume: f32 = members.iter().map(|&node| degrees[node as usize]).sum();
                let external = (volume - 2.0 * internal).max(0.0) / members.len() as f32;
                EmbeddingSimilarity { internal: internal / *edge_count as f32, external }
            };
        let candidates = self.candidates.par_iter().with_min_len(MIN_ROWS_PER_TASK);
        self.similarities = candidates.map_init(|| vec![0; degrees.len()], measure_candidate).collect();
    }
}
