//! A cluster's drawing, in steps: choose what to show, align the species, place it, sort its links, and write SVG.

mod align;
mod dot_plot;
mod drawing;
mod layers;
mod layout;
mod overlay;
mod pack;
mod scene;
mod style;
mod subgraph;
mod svg;

pub use dot_plot::{Dot, DotPlot, PreyGroup};
pub use overlay::{Overlay, ScoreScale};

pub(crate) use drawing::Figure;
pub(crate) use layers::screen_colours;
pub(crate) use scene::{LABEL_SIZE, NODE_HEIGHT, Scene, shelve};
pub(crate) use style::{NEUTRAL, map_colours};
pub(crate) use subgraph::{Link, LinkKind};
pub(crate) use svg::write_sheet;
