//! Whether columns 11 and 12 of a table of hits behave like an e-value and a bit score.

use crate::text::number;

/// No search reports a hit with a larger e-value.
const LARGEST_EVALUE: f64 = 1000.0;
/// The least bit score of any hit is about 10, whereas an identity may be a fraction.
const MIN_BITS: f64 = 1.0;
/// Hits whose e-values differ by this factor differ in their bit scores by some 30, whatever their lengths.
const CLEAR_RATIO: f64 = 1e10;
/// Such pairs of hits that it takes to tell, and the share of them in which the better hit must score more.
const MIN_PAIRS: usize = 20;
const MIN_AGREEMENT: f64 = 0.9;

/// Whether `bits` holds bit scores in `rows`, judging by the e-values in the column before it.
pub(super) fn has_bit_scores(rows: &[&Vec<String>], bits: usize) -> bool {
    let read = |row: &&Vec<String>| Some((number(row.get(bits - 1)?)?, number(row.get(bits)?)?));
    let hits: Vec<_> = rows.iter().filter_map(read).collect();
    let are_positions = hits.iter().all(|&(evalue, _)| evalue >= 1.0 && evalue.fract() == 0.0);
    if are_positions
        || hits.iter().any(|&(evalue, _)| evalue > LARGEST_EVALUE)
        || hits.iter().all(|&(_, bits)| bits <= MIN_BITS)
    {
        return false;
    }
    let pairs = hits.iter().flat_map(|better| hits.iter().map(move |worse| (better, worse)));
    let clear: Vec<_> =
        pairs.filter(|(better, worse)| better.0 > 0.0 && better.0 * CLEAR_RATIO < worse.0).collect();
    let agreeing = clear.iter().filter(|(better, worse)| better.1 > worse.1).count();
    clear.len() < MIN_PAIRS || agreeing as f64 >= MIN_AGREEMENT * clear.len() as f64
}
