//! The parameters of the search.

use serde::{Deserialize, Serialize};

/// Declares [`Parameters`] with each default beside its field.
macro_rules! declare_parameters {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $default:expr,)*) => {
        /// The parameters of the search, stage by stage. `docs/complexes.md` places each in its formula, and
        /// `just calibrate` cross-validates the fitted ones by taxon.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Parameters {
            $($(#[$doc])* pub $name: $type,)*
        }

        impl Default for Parameters {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }
    };
}

declare_parameters! {
    // Evidence
    /// The exponent applied to an edge weight, in units of the network's median weight.
    weight_exponent: f32 = 1.5,
    /// The result is clamped to `1 / max_weight..=max_weight`. Weights such as peptide counts span orders of
    /// magnitude, which the probability of sharing a complex does not.
    max_weight: f32 = 4.0,
    /// In a nearly complete network, a pair is an interaction if its weight is this many robust standard deviations above
    /// the median.
    min_weight_z_score: f64 = 3.0,
    /// `max_weight` in a merge of several networks, where confirmation is more informative than a weight.
    max_merged_weight: f32 = 2.0,
    /// The median weight of a merge of several networks is scaled to this value.
    merged_median_weight: f32 = 0.85,
    /// Two networks agree if they share more than this multiple of the edges expected from their degrees. Rewired
    /// partners reach 1.4, since homologs have similar degrees; real ones reach 5 and more.
    min_agreement_ratio: f64 = 2.0,
    /// An ortholog has at least this fraction of the best similarity of both proteins.
    min_relative_similarity: f32 = 0.7,
    /// A protein with more co-orthologs than this in one species transfers no interaction.
    max_co_orthologs: usize = 8,
    /// An edge is dropped if both endpoints have this many heavier edges.
    max_neighbors: usize = 80,
    /// In an edge affinity, the edge itself counts as this many common neighbors.
    direct_edge_weight: f32 = 0.4,
    /// Added to each squared row norm, so that one common neighbor of two counts less than five of ten.
    neighbor_pseudocount: f32 = 2.0,
    /// The exponent of an affinity's ratio to the largest affinities of its endpoints.
    local_scaling_exponent: f32 = 0.4,

    // Candidates
    /// Candidates follow only affinities of at least this fraction of the largest at either endpoint.
    min_relative_affinity: f32 = 0.08,
    /// The exponent of the density in the objective of a tight core.
    core_density_exponent: f32 = 0.8,
    /// Growth is quadratic in the size, so larger sets are left to the dendrogram.
    max_core_size: usize = 30,
    /// A loose core is discarded at this multiple of its tight core's size. In a uniformly dense graph it would
    /// never stop growing.
    max_core_growth: usize = 3,
    /// Few curated complexes have this many members.
    large_size: usize = 20,
    /// The density, and the isolation, from which a set is a quasi-clique.
    quasi_clique_density: f32 = 0.75,

    // Null model
    /// The geometric null model is rejected if the mean excess degree is above this multiple of the model's.
    max_overdispersion: f64 = 1.25,
    /// It is also rejected if the network's modularity exceeds the model's by this.
    max_excess_modularity: f32 = 0.07,

    // Score
    /// The exponent of the mean affinity between two members.
    affinity_exponent: f32 = 0.6,
    /// The exponent of the fraction of member pairs with evidence.
    density_exponent: f32 = 1.0,
    /// The exponent of the mean evidence of those pairs.
    evidence_exponent: f32 = 0.7,
    /// The exponent of the fraction of the members' affinity that is internal.
    isolation_exponent: f32 = 1.9,
    /// External affinity added for each member, so that a sparsely sampled region does not appear isolated.
    external_pseudocount: f32 = 0.8,
    /// The exponent of the members' mean weighted degree in the evidence.
    degree_exponent: f32 = 1.1,
    /// The exponent of the evenness of the members' internal weighted degrees.
    evenness_exponent: f32 = 1.5,
    /// The score falls with this power of the size above `large_size`.
    size_exponent: f32 = 1.0,
    /// The exponent of the internal similarity in the embedding.
    similarity_exponent: f32 = 0.6,
    /// Added to the internal and the external similarity, which bounds the gain from having no external neighbor.
    similarity_pseudocount: f32 = 0.08,
    /// Added to the log score of a subtree of the dendrogram.
    subtree_bonus: f32 = 0.4,
    /// Subtracted from the log score of a set of three.
    triple_penalty: f32 = 0.4,

    // Threshold
    /// The ranks, from 0, whose mean log score is the reference level. The first are skipped, so that no single
    /// complex moves the threshold far.
    reference_ranks: std::ops::Range<usize> = 2..14,
    /// The log threshold at a reference level of 0.
    threshold_intercept: f32 = -3.9,
    /// The slope of the log threshold in the reference level.
    threshold_slope: f32 = 0.9,
    /// The largest log threshold: an isolated triangle is kept among complexes of any strength.
    max_log_threshold: f32 = 0.5,
    /// The threshold of a merge of n > 2 networks is multiplied by this power of n / 2, since each adds weak sets of its own.
    network_count_exponent: f32 = 0.35,
    /// The largest n that counts, which is that of the largest merge that was scored.
    max_counted_networks: usize = 9,

    // Members
    /// A hub subunit has at least this multiple of the median member's degree.
    hub_degree_ratio: f32 = 3.0,
    /// It is adjacent to at least this fraction of the members.
    hub_adjacent_fraction: f32 = 0.95,
    /// It is adjacent to at least this many members; any hub has fewer edges to many sets.
    hub_min_edges: usize = 4,
    /// Its mean affinity to the members is at least this fraction of their mean affinity.
    hub_relative_affinity: f32 = 0.3,
    /// A core member has at least this geometric mean of its relative internal degree and weighted degree.
    min_core_degree: f32 = 0.6,
    /// The log odds of a member's support: the intercept, and the coefficients of the logarithms of its adjacent
    /// fraction and its relative internal weighted degree.
    support: [f32; 3] = [1.45, 1.05, 1.25],
    /// The log odds of a complex's confidence: the intercept, and the coefficients of the logarithm of its score over
    /// the threshold and of its corroboration.
    confidence: [f32; 3] = [0.67, 0.67, 0.61],

    // Transfer
    /// A member is projected onto the homologs with at least this fraction of its best similarity.
    min_projected_similarity: f32 = 0.85,
    /// Those must also have this fraction of their own best similarity, or they are paralogs of a lost gene.
    min_reverse_similarity: f32 = 0.5,
    /// A source's complexes are projected down to this score, so that several weak ones can corroborate each other.
    min_source_score: f64 = 0.02,
    /// The factor on a source's score, chosen on S. pombe: F is within 2% of its best from 0.2 to 0.4.
    transfer_weight: f64 = 0.3,
    /// That weight suits a sum over two or more sources. The only source of a species counts this many times.
    sole_source_factor: f64 = 2.0,
    /// Two complexes of different origins match above this overlap score.
    min_match_overlap: f32 = 0.25,
    /// A member of a consensus has at least this fraction of the weight of the origins that cover it.
    min_vote_fraction: f64 = 0.5,
    /// A subunit of this degree has an observed edge inside its complex with a probability of one half.
    detection_degree: f64 = 30.0,
    /// The log odds of a projection's confidence: the intercept, and the coefficients of the source's log odds and of
    /// the logarithm of the fraction of members with a homolog.
    transfer_confidence: [f32; 3] = [-0.5, 1.0, 0.7],
    /// Two networks can be shown to disagree if their degrees predict at least this many shared edges.
    min_expected_shared: f64 = 2.0,

    // Filters
    /// A subcomplex that ranks below its parent has at least this multiple of the parent's mean affinity.
    subcomplex_affinity_ratio: f32 = 1.1,
    /// Its log score is within this distance of the parent's. Any complex has a few members that are denser by chance.
    subcomplex_log_score_range: f32 = 2.6,
    /// At least this fraction of the pairs between a subcomplex and the rest of its parent interact.
 min_parent_cut_density: f64 = 0.05,
 /// In corresponding complexes, at least this fraction of the members with any ortholog in the other species are
    /// matched. The others have diverged too far for a sequence search, as most of Mediator has.
    min_matched_fraction: f64 = 0.5,
}
