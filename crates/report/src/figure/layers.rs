//! A scene's links, sorted into layers of one look. In a map of several screens, each screen has a layer.

use std::borrow::Cow;
use std::cmp::Reverse;

use strum::VariantArray;

use super::scene::{NODE_HEIGHT, Scene};
use super::style::{NEUTRAL, SCREEN_COLOURS};
use super::subgraph::LinkKind;
use crate::merged::Merged;

/// Homology links bow by this share of their length, so as not to run along a row of nodes.
const BOW: f32 = 0.07;
/// Between the control points of the strands of one interaction. Their middles are half as far apart.
const STRAND_GAP: f32 = 5.0;

/// Links that look alike, and have one entry in the legend.
pub struct Layer<'a> {
    pub kind: LinkKind,
    pub caption: Cow<'a, str>,
    pub colour: &'static str,
    /// The network that saw them, where the figure tells screens apart.
    pub screen: Option<usize>,
    pub lines: Vec<Line>,
}

/// A link between two of a scene's nodes, and how far its control point is from its middle.
pub struct Line {
    pub ends: (usize, usize),
    pub bow: (f32, f32),
}

impl Layer<'_> {
    pub fn plain(kind: LinkKind) -> Self {
        Self { kind, caption: kind.caption().into(), colour: kind.colour(), screen: None, lines: Vec::new() }
    }
}

/// The colour of each network that shares its map, unless there are too many for each to have one.
pub fn screen_colours(graph: &Merged) -> Vec<Option<&'static str>> {
    let screens: Vec<_> =
        graph.maps.maps.iter().filter(|map| map.networks.len() > 1).flat_map(|map| &map.networks).collect();
    let mut colours = vec![None; graph.result.joint.networks().len()];
    if screens.len() <= SCREEN_COLOURS.len() {
        screens
            .into_iter()
            .zip(SCREEN_COLOURS)
            .for_each(|(&network, colour)| colours[network] = Some(colour));
    }
    colours
}

/// The layers that have any link, the bottom one first. An interaction has a strand for each screen that saw it.
pub fn layers<'a>(graph: &Merged<'a>, scene: &Scene) -> Vec<Layer<'a>> {
    let mut layers: Vec<_> = LinkKind::VARIANTS.iter().copied().map(Layer::plain).collect();
    let observers = |(u, v): (usize, usize)| graph.observers(scene.nodes[u].protein, scene.nodes[v].protein);
    let mut stranded = Vec::new();
    for link in &scene.links {
        let (from, to) = (&scene.nodes[link.ends.0], &scene.nodes[link.ends.1]);
        if link.kind == LinkKind::Observed && graph.has_screens(from.protein) {
            stranded.push(link.ends);
        } else if let Some(layer) = layers.iter_mut().find(|layer| layer.kind == link.kind) {
            let rise = if link.kind == LinkKind::Homology {
                (BOW * (to.x - from.x)).min(2.0 * NODE_HEIGHT)
            } else {
                0.0
            };
            layer.lines.push(Line { ends: link.ends, bow: (0.0, -rise) });
        }
    }
    if !stranded.is_empty() {
        let layer_of = add_screens(graph, stranded.iter().flat_map(|&ends| observers(ends)), &mut layers);
        let mut strands = Vec::new();
        for ends in stranded {
            strands.clear();
            strands.extend(observers(ends).map(|network| layer_of[network]));
            strands.sort_unstable();
            strands.dedup();
            let (from, to) = (&scene.nodes[ends.0], &scene.nodes[ends.1]);
            let (across, down) = (to.x - from.x, to.y - from.y);
            for (strand, &layer) in strands.iter().enumerate() {
                let shift =
                    STRAND_GAP * (strand as f32 - (strands.len() - 1) as f32 / 2.0) / across.hypot(down);
                layers[layer].lines.push(Line { ends, bow: (-down * shift, across * shift) });
            }
        }
    }
    layers.retain(|layer| !layer.lines.is_empty());
    layers
}

/// Adds a layer for each screen, and returns each network's. Of too many screens, those with most `sightings` in this
/// figure take the colours, and the rest share a layer.
fn add_screens<'a>(
    graph: &Merged<'a>,
    sightings: impl Iterator<Item = usize>,
    layers: &mut Vec<Layer<'a>>,
) -> Vec<usize> {
    let networks = graph.result.joint.networks();
    let mut counts = vec![0usize; networks.len()];
    sightings.for_each(|network| counts[network] += 1);
    let mut colours = screen_colours(graph);
    let mut seeing: Vec<usize> = (0..networks.len()).filter(|&network| counts[network] > 0).collect();
    if colours.iter().all(Option::is_none) {
        seeing.sort_by_key(|&network| Reverse(counts[network]));
        seeing.iter().zip(SCREEN_COLOURS).for_each(|(&network, colour)| colours[network] = Some(colour));
    }

    let mut layer_of = vec![layers.len(); networks.len()];
    layers.push(Layer {
        caption: "Other screens".into(),
        colour: NEUTRAL.0,
        ..Layer::plain(LinkKind::Observed)
    });
    for (network, colour) in seeing.into_iter().rev().filter_map(|network| Some((network, colours[network]?)))
    {
        layer_of[network] = layers.len();
        let caption = networks[network].name.as_str().into();
        layers.push(Layer { caption, colour, screen: Some(network), ..Layer::plain(LinkKind::Observed) });
    }
    layer_of
}
