//! Maximum-weight matching in a sparse bipartite graph, by shortest augmenting paths.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The weight of a maximum-weight matching, and the dual solution that proves it.
pub struct Matching {
    pub weight: f64,
    pub row_duals: Vec<f64>,
    pub column_duals: Vec<f64>,
}

/// Finds a maximum-weight matching. `rows[r]` lists row `r`'s columns, under `columns`, with positive weights.
///
/// Rows enter one at a time. Every edge keeps `row_duals[row] + column_duals[column] >= weight`, with equality on matched
/// edges, so Dijkstra's search over the slacks finds the best change. Column `columns + r` has weight 0 and
/// stands for leaving row `r` unmatched, which ends each search within the row's own neighbourhood.
pub fn find_max_weight_matching(rows: &[Vec<(usize, f64)>], columns: usize) -> Matching {
    let width = columns + rows.len();
    let edges_of = |row: usize| rows[row].iter().copied().chain([(columns + row, 0.0)]);
    let mut column_duals = vec![0.0; width];
    let mut row_duals = vec![0.0; rows.len()];
    let mut row_of: Vec<Option<usize>> = vec![None; width];
    let mut column_of = vec![0; rows.len()];
    let mut distance = vec![f64::INFINITY; width];
    let mut reached_from = vec![0; width];

    for start in 0..rows.len() {
        row_duals[start] =
            edges_of(start).map(|(column, weight)| weight - column_duals[column]).fold(0.0, f64::max);
        let (mut queue, mut touched) = (BinaryHeap::new(), Vec::new());
        let (mut row, mut length) = (start, 0.0);
        let mut end = loop {
            for (column, weight) in edges_of(row) {
                let through = length + (row_duals[row] + column_duals[column] - weight).max(0.0);
                if through < distance[column] {
                    touched.push(column);
                    (distance[column], reached_from[column]) = (through, row);
                    // Non-negative floats order as their bits do. Among equals, a free column ends the search.
                    queue.push(Reverse((through.to_bits(), row_of[column].is_some(), column)));
                }
            }
            let Reverse((_, _, nearest)) = std::iter::from_fn(|| queue.pop())
                .find(|&Reverse((bits, _, column))| bits == distance[column].to_bits())
                .expect("the starting row's own column is free");
            length = distance[nearest];
            match row_of[nearest] {
                Some(next) => row = next,
                None => break nearest,
            }
        };

        row_duals[start] -= length;
        for column in touched {
            let gain = length - std::mem::replace(&mut distance[column], f64::INFINITY);
            if let Some(row) = row_of[column].filter(|_| gain > 0.0) {
                column_duals[column] += gain;
                row_duals[row] -= gain;
            }
        }
        loop {
            let row = reached_from[end];
            row_of[end] = Some(row);
            end = std::mem::replace(&mut column_of[row], end);
            if row == start {
                break;
            }
        }
    }
    let weight =
        |row: usize| edges_of(row).find(|&(column, _)| column == column_of[row]).map_or(0.0, |edge| edge.1);
    Matching {
        weight: (0..rows.len()).map(weight).fold(0.0, |total, weight| total + weight),
        row_duals,
        column_duals,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    fn search_exhaustively(rows: &[Vec<(usize, f64)>], taken: u32) -> f64 {
        let Some((first, rest)) = rows.split_first() else { return 0.0 };
        let free = first.iter().filter(|(column, _)| taken >> column & 1 == 0);
        free.map(|(column, weight)| weight + search_exhaustively(rest, taken | 1 << column))
            .fold(search_exhaustively(rest, taken), f64::max)
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_matching_is_heavier(rows in prop::collection::vec(prop::collection::btree_map(0..6usize, 1..8u8, 0..5), 0..8)) {
            let weigh = |(column, sevenths)| (column, f64::from(sevenths) / 7.0);
            let rows: Vec<Vec<_>> = rows.into_iter().map(|row| row.into_iter().map(weigh).collect()).collect();
            prop_assert!((super::find_max_weight_matching(&rows, 6).weight - search_exhaustively(&rows, 0)).abs() < 1e-12);
        }
    }
}
