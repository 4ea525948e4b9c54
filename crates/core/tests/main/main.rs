//! The core, through its public calls.

mod flow;
mod in_memory;
mod ncut;
mod one_map;
mod spectral;
mod what_is_new;
