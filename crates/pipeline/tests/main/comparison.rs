//! Stored comparisons keep opening.

use asmodel_compare::{Reason, Status};
use asmodel_pipeline::comparison::store;

/// Twenty complexes of eight baits. The second side has lost one, and did not try the baits of another.
const VERSION_1: &[u8] = include_bytes!("comparison-1.bin");

#[test]
fn version_1_opens_whole_and_survives_being_written_again() {
    let comparison = store::read(VERSION_1).unwrap();
    let [lost, untried, ..] = &comparison.changes[..] else { panic!("{:?}", comparison.changes) };
    assert_eq!((lost.status, lost.observed, lost.lost.len()), (Status::Specific(0), [28, 0], 8));
    assert_eq!((untried.reason, untried.expected), (Some(Reason::BaitsNotTried), [None, Some(0.0)]));
    assert_eq!((comparison.clustering.complexes.len(), comparison.found), (20, [20, 18]));
    let mut written = Vec::new();
    store::write(&comparison, &mut written).unwrap();
    assert_eq!(store::read(&written), Some(comparison));
}

#[test]
fn a_damaged_file_is_refused() {
    let mut damaged = VERSION_1.to_vec();
    damaged[100] ^= 1;
    assert_eq!((store::read(&damaged), store::read(&VERSION_1[..500])), (None, None));
}
