//! From the joint graph to one weighted graph of evidence for each species.

pub mod affinity;
pub mod agreement;
pub mod embedding;
pub mod identity;
pub mod interologs;
pub mod merge;
