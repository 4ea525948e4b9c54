//! Target-decoy estimates of false discovery rates.

/// The statistics of equal sets differ by less than this factor, which must not rank a target above its own copy.
pub const ROUNDING_FACTOR: f32 = 1.0 - 1e-4;

/// For each of `targets`, the number of `decoys` that are at least as large. Both are sorted descending.
pub fn count_exceeding(targets: &[f32], decoys: &[f32]) -> Vec<usize> {
    targets.iter().map(|target| decoys.partition_point(|&decoy| decoy >= target * ROUNDING_FACTOR)).collect()
}

/// Bounds on the expectation of a Poisson `count`: (√count ∓ 1)², about two standard errors away.
fn compute_poisson_bounds(count: usize) -> [f64; 2] {
    [-1.0, 1.0].map(|sign: f64| ((count as f64).sqrt() + sign).max(0.0).powi(2))
}

/// The local false discovery rate of each target, from its `decoy_counts` in `sample_count` random graphs.
///
/// The upper Poisson bound is used, so a target that exceeds every decoy has a rate that reflects `sample_count`.
pub fn compute_local_fdr(decoy_counts: &[usize], sample_count: usize) -> Vec<f64> {
    let expected = decoy_counts.iter().map(|&count| compute_poisson_bounds(count)[1] / sample_count as f64);
    isotonic_regression(expected).map(|rate| rate.min(1.0)).collect()
}

/// A lower bound on the smallest local rate that `max_samples` random graphs can give, after `sample_count` of them.
pub fn bound_min_fdr(decoy_counts: &[usize], sample_count: usize, max_samples: usize) -> f64 {
    let best_case = |[low, high]: [f64; 2]| (high / max_samples as f64).max(low / sample_count as f64);
    isotonic_regression(decoy_counts.iter().copied().map(compute_poisson_bounds).map(best_case))
        .next()
        .unwrap_or(1.0)
}

/// For each rank of a list with these `local_rates`, the smallest mean rate of a prefix that includes it.
pub fn compute_q_values(local_rates: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut sum = 0.0;
    let running_mean = |(rate, length): (f64, u32)| {
        sum += rate;
        sum / f64::from(length)
    };
    let mut q_values: Vec<f64> = local_rates.zip(1..).map(running_mean).collect();
    (1..q_values.len()).rev().for_each(|rank| q_values[rank - 1] = q_values[rank - 1].min(q_values[rank]));
    q_values
}

/// The non-decreasing least-squares fit to the increments of `cumulative_sums`, by pooling adjacent violators.
fn isotonic_regression(cumulative_sums: impl Iterator<Item = f64>) -> impl Iterator<Item = f64> {
    let (mut blocks, mut previous): (Vec<(f64, usize)>, f64) = (Vec::new(), 0.0);
    for total in cumulative_sums {
        let (mut sum, mut count) = (total - std::mem::replace(&mut previous, total), 1);
        while let Some(last) = blocks.pop_if(|last| last.0 * count as f64 > sum * last.1 as f64) {
            (sum, count) = (sum + last.0, count + last.1);
        }
        blocks.push((sum, count));
    }
    blocks.into_iter().flat_map(|(sum, count)| std::iter::repeat_n(sum / count as f64, count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decreasing_increments_are_averaged() {
        let fit: Vec<_> = isotonic_regression([0.0, 3.0, 4.0, 6.0, 11.0].into_iter()).collect();
        assert_eq!(fit, [0.0, 2.0, 2.0, 2.0, 5.0]);
    }

    #[test]
    fn the_last_q_value_is_the_fraction_of_null_targets() {
        let decoys: Vec<f32> = (1..=1000u16).rev().map(f32::from).collect();
        let targets = [vec![1e9; 3000], decoys.clone()].concat();
        let q_values =
            compute_q_values(compute_local_fdr(&count_exceeding(&targets, &decoys), 1).into_iter());
        assert!(q_values.is_sorted() && (q_values[3999] - 0.25).abs() < 0.01, "{}", q_values[3999]);
    }

    #[test]
    fn sampling_stops_early_only_if_decoys_are_distributed_as_targets() {
        let targets: Vec<f32> = (1..=1000u16).rev().map(f32::from).collect();
        let decoys: Vec<f32> = targets.iter().flat_map(|&statistic| [statistic; 3]).collect();
        assert!(bound_min_fdr(&count_exceeding(&targets, &decoys), 3, 100) > 0.1);
        assert!(bound_min_fdr(&count_exceeding(&[vec![1e9], targets].concat(), &decoys), 3, 100) <= 0.1);
    }

    #[test]
    fn the_sample_count_bounds_every_rate_from_below() {
        assert_eq!(compute_local_fdr(&count_exceeding(&[1e9; 4], &[1.0]), 5), [1.0 / 20.0; 4]);
    }
}
