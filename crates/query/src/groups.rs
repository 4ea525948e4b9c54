//! Grouping nested complexes, so that one finding is not counted several times.

use std::collections::HashMap;

/// For each of `sets`, which are ordered by significance, the index of the first set of its group.
///
/// A set joins the group of the first earlier one with which it shares over half of the smaller of the two.
pub(crate) fn find_group_leaders<K: Copy + Eq + std::hash::Hash>(sets: &[Vec<K>]) -> Vec<usize> {
    let (mut leaders, mut sets_by_element) = (Vec::<usize>::new(), HashMap::<K, Vec<usize>>::new());
    for (index, set) in sets.iter().enumerate() {
        let mut earlier: Vec<usize> =
            set.iter().filter_map(|element| sets_by_element.get(element)).flatten().copied().collect();
        earlier.sort_unstable();
        let nested = earlier
            .chunk_by(usize::eq)
            .find(|shared| 2 * shared.len() > set.len().min(sets[shared[0]].len()));
        leaders.push(nested.map_or(index, |shared| leaders[shared[0]]));
        set.iter().for_each(|&element| sets_by_element.entry(element).or_default().push(index));
    }
    leaders
}
