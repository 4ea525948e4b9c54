//! The table of each cluster's closest reference complex.

use asmodel_evaluation::{MATCH_AFFINITY, Match, Reference};
use asmodel_inputs::curated::Clusters;

use crate::table::Table;

/// The table of `score --matches`: each of any tool's `clusters`, beside the complex that it resembles most.
pub fn matches<'a>(reference: &Reference, clusters: &'a Clusters) -> Table<'a> {
    let matches: Vec<Match> =
        reference.best_matches(&clusters.members).into_iter().map(Option::unwrap_or_default).collect();
    let sizes = || clusters.members.iter().map(Vec::len);
    let name = |best: &Match| best.name.clone().or((best.shared > 0).then(|| best.number.to_string()));
    let counts = |(best, size): (&Match, usize)| {
        best.affinity > MATCH_AFFINITY && size >= reference.summary().min_size
    };
    Table::default()
        .text("cluster", clusters.labels.iter())
        .integers("cluster_size", sizes())
        .text("complex", matches.iter().map(|best| name(best).unwrap_or_default()))
        .integers("complex_size", matches.iter().map(|best| best.size))
        .integers("shared", matches.iter().map(|best| best.shared))
        .text("affinity", matches.iter().map(|best| format!("{:.4}", best.affinity)))
        .text("match", matches.iter().zip(sizes()).map(|row| if counts(row) { "yes" } else { "no" }))
}
