//! All that a figure shows: a cluster with its homologues, or a complex on both sides of a comparison.

use asmodel_compare::{Change, Status};
use asmodel_core::{Cluster, Kind, Role};
use serde::Serialize;
use strum::VariantArray;

use super::layers::{Layer, Line, layers};
use super::overlay::{Highlight, Overlay};
use super::scene::{LABEL_LETTERS, PANEL_GAP, Panel, Scene, node_width};
use super::style::{Mark, Paint, map_colours};
use super::subgraph::LinkKind;
use crate::merged::{Merged, Set, neighbours_among};
use crate::text::{clipped, counted, grouped};

/// One cluster's drawing.
pub struct Figure<'a> {
    pub(super) graph: &'a Merged<'a>,
    pub(super) title: String,
    pub(super) scene: Scene,
    pub(super) overlay: &'a Overlay,
    /// One for each of the scene's panels.
    pub(super) headings: Vec<Heading<'a>>,
    pub(super) layers: Vec<Layer<'a>>,
    members: Vec<u32>,
    /// The nodes of the candidate subunits, ascending.
    candidates: &'a [u32],
}

pub(super) struct Heading<'a> {
    pub name: &'a str,
    pub note: String,
    pub colours: (&'static str, &'static str),
    /// The only network whose interactions the panel shows, in a comparison.
    side: Option<usize>,
    /// The members that have another mark than [`Mark::Member`] in this panel, ascending. The first that has one decides.
    marked: Vec<(Mark, Vec<u32>)>,
}

/// What the page needs to add a member for which the figure had no room.
#[derive(Serialize)]
pub struct Omitted {
    label: String,
    width: u32,
    /// By the index of each panel that it belongs in.
    panels: std::collections::BTreeMap<usize, OmittedNode>,
}

#[derive(Serialize)]
struct OmittedNode {
    partners: Vec<u32>,
    /// Its mark's caption and look, unless it is a plain member.
    #[serde(skip_serializing_if = "Option::is_none")]
    mark: Option<(&'static str, Paint)>,
}

fn title(cluster: &Cluster) -> String {
    let kind = match cluster.kind {
        Kind::Complex => "Complex",
        Kind::Conserved => "Conserved set",
        Kind::Module => "Module",
    };
    format!("{kind} {}{}{}", cluster.id(), if cluster.name().is_empty() { "" } else { ": " }, cluster.name())
}

fn note(shown: usize, members: usize) -> String {
    match members {
        0 => counted(shown, "homologue") + " of members",
        _ if shown < members => format!("{shown} of {} proteins", grouped(members)),
        _ => counted(members, "protein"),
    }
}

impl<'a> Figure<'a> {
    /// The figure of `cluster`, on both sides if there are `changes`.
    pub fn draw(
        graph: &'a Merged<'a>,
        cluster: Cluster<'a>,
        changes: Option<&[Change]>,
        overlay: &'a Overlay,
    ) -> Self {
        match changes {
            Some(changes) => Self::draw_change(graph, cluster, &changes[cluster.index], overlay),
            None => Self::draw_cluster(graph, cluster, overlay),
        }
    }

    fn draw_cluster(graph: &'a Merged<'a>, cluster: Cluster<'a>, overlay: &'a Overlay) -> Self {
        let set = graph.set(cluster);
        let scene = Scene::legible(
            graph,
            &set,
            &graph.maps.distinct(&[&overlay.hits[..], &overlay.baits].concat()),
            1,
        );
        let complex = (cluster.kind == Kind::Complex).then(|| &graph.result.complexes[cluster.index]);
        let novelty = complex.and_then(|complex| complex.novelty.as_ref());
        let extension = novelty.filter(|novelty| novelty.status == asmodel_core::Status::Extended);
        let attachments = attachments(graph, &set);
        let is_inferred = |&member: &u32| {
            cluster.kind != Kind::Module
                && neighbours_among(&graph.interactions, member, &set.members).next().is_none()
        };
        let select_inferred = |members: &[u32]| members.iter().copied().filter(is_inferred).collect();
        let marked = vec![
            (Mark::InferredAttachment, select_inferred(&attachments)),
            (Mark::Inferred, select_inferred(&set.members)),
            (Mark::Attachment, attachments),
        ];
        let species_count = graph.list_maps(cluster.members.iter().copied()).len();
        let qualifier = if complex.is_some_and(|complex| complex.is_inferred) {
            let sources = graph.list_maps(cluster.pairs.iter().map(|pair| pair.1));
            let names: Vec<_> = sources.into_iter().map(|map| &*graph.maps.maps[map].name).collect();
            format!(" (inferred{}{})", if names.is_empty() { "" } else { " from " }, names.join(", "))
        } else if species_count > scene.panels.len() {
            format!(" ({} of its {species_count} species)", scene.panels.len())
        } else {
            String::new()
        };
        let heading = |panel: &Panel| {
            let map = &graph.maps.maps[panel.map];
            let note = note(panel.nodes.len(), set.share(&map.proteins).len());
            Heading {
                name: &map.name,
                note,
                colours: map_colours(panel.map),
                side: None,
                marked: marked.clone(),
            }
        };
        Self {
            graph,
            title: title(&cluster) + &qualifier,
            overlay,
            headings: scene.panels.iter().map(heading).collect(),
            layers: layers(graph, &scene),
            candidates: extension.map_or(&[], |novelty| &novelty.uncurated),
            scene,
            members: set.members,
        }
    }

    /// The figure of a compared complex: the same layout twice, each with one side's interactions.
    fn draw_change(
        graph: &'a Merged<'a>,
        cluster: Cluster<'a>,
        change: &Change,
        overlay: &'a Overlay,
    ) -> Self {
        let set = graph.set(cluster);
        let mut scene = Scene::legible(
            graph,
            &set,
            &graph.maps.distinct(&[&change.gained[..], &change.lost, &overlay.hits].concat()),
            2,
        );
        let (count, shift) = (scene.nodes.len(), scene.size.0 + PANEL_GAP);
        scene.nodes.extend_from_within(..);
        scene.nodes[count..].iter_mut().for_each(|node| node.x += shift);
        scene.panels.push(Panel { nodes: count..2 * count, left: shift, ..scene.panels[0] });
        scene.size.0 += shift;

        let names = [0, 1].map(|side| &*graph.result.joint.networks()[side].name);
        let only = |side: usize| Layer {
            caption: format!("Only in {}", names[side]).into(),
            colour: map_colours(side).0,
            screen: Some(side),
            ..Layer::plain(LinkKind::Observed)
        };
        let mut layers = vec![
            only(1),
            only(0),
            Layer { caption: "On both sides".into(), ..Layer::plain(LinkKind::Observed) },
        ];
        for &(u, v) in scene.links.iter().map(|link| &link.ends) {
            let sides = graph.observers(scene.nodes[u].protein, scene.nodes[v].protein);
            for side in sides.clone() {
                let layer = if sides.clone().count() == 2 { 2 } else { 1 - side };
                layers[layer]
                    .lines
                    .push(Line { ends: (u + side * count, v + side * count), bow: (0.0, 0.0) });
            }
        }
        layers.retain(|layer| !layer.lines.is_empty());

        let heading = |side: usize| {
            let shown = if count < set.members.len() {
                format!("; {}", note(count, set.members.len()))
            } else {
                String::new()
            };
            let note = counted(change.observed[side], "interaction") + &shown;
            let marked = [
                (Mark::Unmeasured, &change.unmeasured[side]),
                (Mark::Absent, [&change.gained, &change.lost][side]),
            ];
            let marked = marked.map(|(mark, nodes)| (mark, graph.maps.distinct(nodes))).into();
            Heading { name: names[side], note, colours: map_colours(side), side: Some(side), marked }
        };
        let verdict = match change.status {
            Status::Specific(side) => format!("specific to {}", names[side]),
            status => status.name().into(),
        };
        Self {
            graph,
            title: format!("{} ({verdict})", title(&cluster)),
            overlay,
            headings: vec![heading(0), heading(1)],
            layers,
            candidates: &[],
            scene,
            members: set.members,
        }
    }

    pub(super) fn get_mark(&self, heading: &Heading, protein: u32) -> Mark {
        let has_protein = |proteins: &[u32]| proteins.binary_search(&protein).is_ok();
        let default = if has_protein(&self.members) { Mark::Member } else { Mark::Homologue };
        heading.marked.iter().find(|(_, proteins)| has_protein(proteins)).map_or(default, |&(mark, _)| mark)
    }

    pub(super) fn has_highlight(&self, protein: u32, highlight: Highlight) -> bool {
        let has_node = |nodes: &[u32]| nodes.binary_search(&self.graph.node(protein)).is_ok();
        let is_member = || self.members.binary_search(&protein).is_ok();
        match highlight {
            Highlight::Hit => has_node(&self.overlay.hits),
            Highlight::Bait => has_node(&self.overlay.baits),
            Highlight::Unscored => {
                self.overlay.scores.is_some() && self.get_score(protein).is_none() && is_member()
            }
            Highlight::Candidate => has_node(self.candidates),
        }
    }

    pub(super) fn get_score(&self, protein: u32) -> Option<f64> {
        self.overlay.scores.as_ref()?.get_score(self.graph.node(protein))
    }

    /// The look of `protein` under `heading`: its mark, then the overlay.
    pub(super) fn compute_paint(&self, heading: &Heading, protein: u32) -> Paint {
        let mut paint = self.get_mark(heading, protein).get_paint(heading.colours);
        if let Some((scale, score)) = self.overlay.scores.as_ref().zip(self.get_score(protein)) {
            paint.fill = scale.compute_colour(score).into();
        }
        for highlight in
            Highlight::VARIANTS.iter().rev().filter(|&&highlight| self.has_highlight(protein, highlight))
        {
            highlight.apply(&mut paint, self.overlay);
        }
        paint
    }

    /// The members that are not shown.
    pub fn omitted(&self) -> Vec<(u32, Omitted)> {
        let Self { graph, scene, .. } = self;
        let of_panel =
            |panel: &Panel| scene.nodes[panel.nodes.clone()].iter().map(|node| node.protein).collect();
        let shown: Vec<Vec<u32>> = scene.panels.iter().map(of_panel).collect();
        let omitted = |&protein: &u32| {
            let partners = |panel: usize| {
                let all = neighbours_among(&graph.interactions, protein, &shown[panel])
                    .map(|(at, _)| shown[panel][at]);
                let side = self.headings[panel].side;
                let is_seen = |&other: &u32| {
                    side.is_none_or(|side| graph.observers(protein, other).any(|seer| seer == side))
                };
                let mark =
                    Some(self.get_mark(&self.headings[panel], protein)).filter(|&mark| mark != Mark::Member);
                let mark = mark.map(|mark| (mark.into(), mark.get_paint(self.headings[panel].colours)));
                (panel, OmittedNode { partners: all.filter(is_seen).collect(), mark })
            };
            let own = (0..shown.len()).filter(|&panel| scene.panels[panel].map == graph.maps.map_of(protein));
            let label = graph.label(protein);
            let (width, label) =
                (node_width(label).ceil() as u32, clipped(label, LABEL_LETTERS).into_owned());
            (protein, Omitted { label, width, panels: own.map(partners).collect() })
        };
        let is_omitted = |protein: &&u32| shown.iter().all(|shown| shown.binary_search(protein).is_err());
        self.members
            .iter()
            .filter(is_omitted)
            .map(omitted)
            .filter(|(_, node)| !node.panels.is_empty())
            .collect()
    }
}

/// The members that are attachments, in a complex or in any complex of a conserved set. Ascending.
fn attachments(graph: &Merged, set: &Set) -> Vec<u32> {
    let result = graph.result;
    let complexes = match set.cluster.kind {
        Kind::Complex => vec![set.cluster.index],
        Kind::Conserved => {
            result.conserved[set.cluster.index].sides.iter().map(|side| side.complex).collect()
        }
        Kind::Module => Vec::new(),
    };
    let members = complexes
        .iter()
        .flat_map(|&at| result.complexes[at].members.iter().zip(&result.complexes[at].subunits));
    let nodes: Vec<u32> =
        members.filter(|(_, subunit)| subunit.role == Role::Attachment).map(|(&node, _)| node).collect();
    graph.maps.distinct(&nodes)
}
