//! The HTML report, figures and Cytoscape exports of a run.
//!
//! Everything here is drawn from a [`Clustering`](asmodel_core::Clustering). Layout exists only in Rust: the page holds
//! each cluster's finished SVG, compressed, and its scripts search, sort and show. A figure saved from the page is
//! therefore the figure that `export` writes, but for any searched member that the page added under a full panel.

pub mod export;
mod figure;
mod merged;
mod overview;
mod page;
mod text;

pub use figure::{Dot, DotPlot, Overlay, PreyGroup, ScoreScale};
pub use overview::{Overview, Table};
pub use page::{Figures, write_comparison_page, write_page};
pub use text::{counted, grouped};
