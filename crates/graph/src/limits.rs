//! The largest inputs accepted. They keep every position within 32 bits, and a wrong file from filling memory.

/// Distinct names in one file. A proteome has some 20,000, and all of BioGRID under 100,000.
pub const MAX_PROTEINS: usize = 5_000_000;
/// Rows kept from one file, and interactions or links of one run. STRING's human network has 14 million rows.
pub const MAX_PAIRS: usize = 100_000_000;

/// The rows that may be kept from one file under a memory `budget`.
///
/// A million are always let through, since the refusal that follows the reading can say what the whole run needs.
pub fn max_pairs_within(budget: Option<u64>) -> usize {
    /// A pair in a list that grows by doubling, and in the graph that is built beside that.
    const PAIR_BYTES: u64 = 72;
    budget.map_or(MAX_PAIRS, |bytes| (bytes / PAIR_BYTES).clamp(1_000_000, MAX_PAIRS as u64) as usize)
}
