//! A cluster in pixels: one panel for each map, side by side, with homologues at the same height.

use super::align::align;
use super::pack::pack;
use super::subgraph::{self, Link, LinkKind};
use crate::merged::{Merged, Set};
use crate::text::{clipped, width};

pub const NODE_HEIGHT: f32 = 20.0;
pub const LABEL_SIZE: f32 = 12.0;
/// Longer than any usual identifier. The whole name is in the node's tooltip.
pub const LABEL_LETTERS: usize = 22;
const LABEL_PADDING: f32 = 7.0;
const MIN_NODE_WIDTH: f32 = 34.0;
/// One unit of the layout, in node widths and heights. Two nodes a unit apart cannot overlap as long as
/// the reciprocal squares of these sum to less than 1.
const UNIT: (f32, f32) = (1.15, 2.3);
/// Keeps the edges of a cluster with short names visible.
const MIN_UNIT_WIDTH: f32 = 56.0;
/// Panels that share a row are made taller than wide.
const PANEL_TALLNESS: f32 = 1.3;
/// A figure grows downwards to stay about this wide, at which its labels can be read on a page or beside the table.
const PAGE_WIDTH: f32 = 900.0;
/// Any taller, and most lines would run along each other.
const MAX_TALLNESS: f32 = 4.0;
/// The width of a round layout, in its units, over the root of the node count.
const DIAMETER: f32 = 1.3;
const PANEL_PADDING: f32 = 16.0;
pub const PANEL_GAP: f32 = 28.0;
/// Room for a panel's heading.
const MIN_PANEL_WIDTH: f32 = 170.0;
const HEADING_HEIGHT: f32 = 40.0;
/// Between the drawings on a sheet.
const SHEET_GAP: f32 = 40.0;

#[derive(Clone)]
pub struct Node {
    pub protein: u32,
    pub x: f32,
    pub y: f32,
    pub width: f32,
}

pub struct Panel {
    pub map: usize,
    /// Its places in [`Scene::nodes`].
    pub nodes: std::ops::Range<usize>,
    pub left: f32,
    pub width: f32,
}

pub struct Scene {
    pub nodes: Vec<Node>,
    pub links: Vec<Link>,
    pub panels: Vec<Panel>,
    pub size: (f32, f32),
}

impl Scene {
    /// Every member and every link among them.
    pub fn complete(graph: &Merged, set: &Set) -> Self {
        Self::place(graph, set, &set.members, 1.0).0
    }

    /// As much as a reader can take in, when it is shown in so many `copies` side by side.
    pub fn legible(graph: &Merged, set: &Set, wanted: &[u32], copies: usize) -> Self {
        let proteins = subgraph::legible(graph, set, wanted);
        let (mut scene, best_homologies) =
            Self::place(graph, set, &proteins, tallness(graph, &proteins, copies));
        scene.links.retain(|link| link.kind != LinkKind::Homology);
        scene.links.extend(best_homologies);
        scene
    }

    fn place(graph: &Merged, set: &Set, proteins: &[u32], tallness: f32) -> (Self, Vec<Link>) {
        let maps: Vec<_> = proteins.iter().map(|&protein| graph.maps.map_of(protein)).collect();
        let links = subgraph::links(graph, set, proteins);
        let preferred: Vec<_> =
            set.pairs.iter().filter_map(|&pair| subgraph::places(proteins, pair)).collect();
        let alignment = align(&maps, &links, &preferred);
        let slots = &alignment.slots;
        let shaping = links.iter().filter(|link| link.kind != LinkKind::Homology).chain(&alignment.best);
        let edges: Vec<_> = shaping.map(|link| (slots[link.ends.0], slots[link.ends.1])).collect();
        let points = pack(&alignment.networks, &edges, tallness);

        let mut nodes: Vec<_> = (proteins.iter().zip(slots))
            .map(|(&protein, &slot)| Node {
                protein,
                x: points.x[slot],
                y: points.y[slot] * UNIT.1 * NODE_HEIGHT + HEADING_HEIGHT + PANEL_PADDING + NODE_HEIGHT / 2.0,
                width: node_width(graph.label(protein)),
            })
            .collect();

        let mut panels: Vec<Panel> = Vec::new();
        for run in maps.chunk_by(usize::eq) {
            let (start, left) =
                panels.last().map_or((0, 0.0), |last| (last.nodes.end, last.left + last.width + PANEL_GAP));
            let places = start..start + run.len();
            let width = fill_panel(&mut nodes[places.clone()], left);
            panels.push(Panel { map: run[0], nodes: places, left, width });
        }
        let width = panels.last().map_or(0.0, |last| last.left + last.width);
        let height = nodes.iter().map(|node| node.y).fold(0.0, f32::max) + NODE_HEIGHT / 2.0 + PANEL_PADDING;
        (Self { nodes, links, panels, size: (width, height) }, alignment.best)
    }
}

/// The height over width of a layout at which the panels of `proteins` together fit [`PAGE_WIDTH`].
fn tallness(graph: &Merged, proteins: &[u32], copies: usize) -> f32 {
    let map_of = |protein: &u32| graph.maps.map_of(*protein);
    let (mut needed, mut available, mut panels) = (0.0, PAGE_WIDTH, 0);
    for panel in proteins.chunk_by(|a, b| map_of(a) == map_of(b)) {
        let unit = unit_width(panel.iter().map(|&protein| node_width(graph.label(protein))));
        needed += copies as f32 * DIAMETER * unit * (panel.len() as f32).sqrt();
        available -= copies as f32 * (unit + PANEL_GAP);
        panels += copies;
    }
    (needed / available.max(1.0)).powi(2).clamp(if panels > 1 { PANEL_TALLNESS } else { 1.0 }, MAX_TALLNESS)
}

/// One unit of the layout across a panel whose nodes have these `widths`.
fn unit_width(widths: impl Iterator<Item = f32>) -> f32 {
    widths.map(|width| width * UNIT.0).fold(MIN_UNIT_WIDTH, f32::max)
}

pub fn node_width(label: &str) -> f32 {
    (width(&clipped(label, LABEL_LETTERS), LABEL_SIZE) + 2.0 * LABEL_PADDING).max(MIN_NODE_WIDTH)
}

/// Turns the nodes' `x` into pixels, centred in a panel that starts at `left`, and returns its width.
fn fill_panel(nodes: &mut [Node], left: f32) -> f32 {
    let unit = unit_width(nodes.iter().map(|node| node.width));
    let least = nodes.iter().map(|node| node.x * unit - node.width / 2.0).fold(f32::INFINITY, f32::min);
    let most = nodes.iter().map(|node| node.x * unit + node.width / 2.0).fold(f32::NEG_INFINITY, f32::max);
    let width = (most - least + 2.0 * PANEL_PADDING).max(MIN_PANEL_WIDTH);
    nodes.iter_mut().for_each(|node| node.x = node.x * unit - (least + most) / 2.0 + left + width / 2.0);
    width
}

/// Arranges boxes in rows on a roughly square sheet. Returns each one's top left corner, and the sheet's size.
pub fn shelve(sizes: &[(f32, f32)]) -> (Vec<(f32, f32)>, (f32, f32)) {
    let side = sizes.iter().map(|size| (size.0 + SHEET_GAP) * (size.1 + SHEET_GAP)).sum::<f32>().sqrt();
    let (mut x, mut y, mut sheet) = (0.0, 0.0, (0.0f32, 0.0f32));
    let place = |&(width, height): &(f32, f32)| {
        if x >= side {
            (x, y) = (0.0, sheet.1 + SHEET_GAP);
        }
        let corner = (x, y);
        sheet = (sheet.0.max(x + width), sheet.1.max(y + height));
        x += width + SHEET_GAP;
        corner
    };
    (sizes.iter().map(place).collect(), sheet)
}
