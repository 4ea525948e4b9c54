//! Readers for the text formats of protein interaction research.

pub mod annotations;
pub mod atomic;
mod diagnostic;
pub mod fasta;
pub mod gene_list;
mod identifier;
mod interner;
mod magnitudes;
pub mod mapping;
pub mod matrix;
pub mod matrix_market;
pub mod network;
pub mod npy;
pub mod obo;
mod options;
mod pairs;
mod records;
pub mod schema;
pub mod sets;
pub mod similarity;
pub mod text;

pub use diagnostic::{Diagnostic, Hint, OptionFormatter};
pub use identifier::Identifier;
pub use options::{FILTER_HEADING, LAYOUT_HEADING, Setting};
pub use pairs::Pairs;
