//! Tests of the real binary, each in a folder of its own.

mod cluster;
mod cluster_cases;
mod cluster_folder;
mod cluster_maps;
#[cfg(target_os = "linux")]
mod cluster_memory;
mod compare;
mod driver;
mod eigs;
mod enrich;
mod export;
mod generate;
mod harness;
mod packing;
mod query;
mod runs;
mod score;
mod sweep;
