//! One list of complexes from the two sides' own lists.

use std::collections::BTreeMap;

/// Two complexes are one if their affinity, |A ∩ B|² / (|A| |B|), is above this. Six subunits of which two are
/// exchanged have 0.44, and two complexes that share half their members have 0.25.
const SAME_AFFINITY: f64 = 1.0 / 3.0;

/// A complex that one side or both have found.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Candidate<'a> {
    /// Its members as each side has them, ascending. Empty for a side that did not find it.
    pub listed: [&'a [u32]; 2],
    /// The members of either, ascending.
    pub members: Vec<u32>,
}

/// Pairs the two `lists` one to one, the most alike first. The first list's order is kept, and the rest follow.
pub(crate) fn pair(lists: [&[Vec<u32>]; 2]) -> Vec<Candidate<'_>> {
    let mut holders: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
    for (second, complex) in lists[1].iter().enumerate() {
        complex.iter().for_each(|&protein| holders.entry(protein).or_default().push(second));
    }
    let mut pairs = Vec::new();
    for (first, complex) in lists[0].iter().enumerate() {
        let mut others: Vec<usize> =
            complex.iter().filter_map(|protein| holders.get(protein)).flatten().copied().collect();
        others.sort_unstable();
        for run in others.chunk_by(usize::eq) {
            let affinity = run.len().pow(2) as f64 / (complex.len() * lists[1][run[0]].len()) as f64;
            pairs.extend((affinity > SAME_AFFINITY).then_some((affinity, first, run[0])));
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut listed: Vec<[&[u32]; 2]> = lists[0].iter().map(|complex| [&complex[..], &[]]).collect();
    let mut unpaired: Vec<_> = lists[1].iter().map(Some).collect();
    for (_, first, second) in pairs {
        if listed[first][1].is_empty()
            && let Some(complex) = unpaired[second].take()
        {
            listed[first][1] = complex;
        }
    }
    listed.extend(unpaired.into_iter().flatten().map(|complex| [&[], &complex[..]]));
    listed.into_iter().map(Candidate::new).collect()
}

impl<'a> Candidate<'a> {
    fn new(listed: [&'a [u32]; 2]) -> Self {
        let mut members = listed.concat();
        members.sort_unstable();
        members.dedup();
        Self { listed, members }
    }
}
