//! Tests of reading and joining, from files on disk.

mod annotations;
mod archives;
mod biogrid;
mod cells;
mod columns;
mod edge_lists;
mod evidence;
mod filters;
mod fuzz;
mod gene_lists;
mod harness;
mod identifiers;
mod membership;
mod memory;
mod neighbours;
mod other_networks;
mod properties;
mod proteomes;
mod real_data;
mod schemas;
mod similarity;
mod species;
mod synonyms;
