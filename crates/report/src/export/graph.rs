//! The nodes, edges and attributes that GraphML and CX2 both hold.

use std::borrow::Cow;

use asmodel_compare::Change;
use asmodel_core::{Cluster, Kind};
use asmodel_graph::edges;
use rayon::prelude::*;
use serde::Serialize;

use crate::figure::{Link, LinkKind, Scene, ScoreScale, shelve};
use crate::merged::Merged;

/// An attribute's value. A missing one is left out of the file.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Value<'a> {
    Text(Cow<'a, str>),
    Integer(u32),
    Real(f32),
    Flag(bool),
}

/// Each attribute's name and type. GraphML and CX2 spell these types alike.
pub const NODE_ATTRIBUTES: [(&str, &str); 17] = [
    ("name", "string"),
    ("label", "string"),
    ("network", "string"),
    ("taxid", "long"),
    ("cluster", "string"),
    ("cluster_name", "string"),
    ("score", "double"),
    ("fdr", "double"),
    ("confidence", "double"),
    ("parent", "string"),
    ("status", "string"),
    ("role", "string"),
    ("support", "double"),
    ("module", "long"),
    ("complexes", "string"),
    ("width", "double"),
    ("value", "double"),
];
pub const EDGE_ATTRIBUTES: [(&str, &str); 4] =
    [("interaction", "string"), ("weight", "double"), ("inside", "boolean"), ("screens", "string")];

pub struct Node<'a> {
    protein: u32,
    /// The cluster in which it is drawn.
    cluster: Cluster<'a>,
    width: f32,
    pub x: f32,
    pub y: f32,
}

pub struct Graph<'a> {
    pub merged: &'a Merged<'a>,
    pub title: String,
    pub nodes: Vec<Node<'a>>,
    pub links: Vec<Link>,
    /// The verdict on each complex, in a comparison.
    pub changes: Option<&'a [Change]>,
    /// The user's scores.
    pub scores: Option<&'a ScoreScale>,
    /// Each node's module, counted from 1, or 0 if it has none.
    modules: Vec<u32>,
    /// The identifiers of each node's complexes, separated by spaces.
    complexes: Vec<String>,
}

impl<'a> Graph<'a> {
    /// Each cluster as an island. A protein appears once for each of them that holds it.
    pub fn of_clusters(merged: &'a Merged<'a>, clusters: &[Cluster<'a>]) -> Self {
        let result = merged.result;
        let scenes: Vec<_> =
            clusters.par_iter().map(|&cluster| Scene::complete(merged, &merged.set(cluster))).collect();
        let (corners, _) = shelve(&scenes.iter().map(|scene| scene.size).collect::<Vec<_>>());
        let (mut nodes, mut links) = (Vec::new(), Vec::new());
        for ((scene, (left, top)), &cluster) in scenes.into_iter().zip(corners).zip(clusters) {
            let first = nodes.len();
            links.extend(
                scene
                    .links
                    .iter()
                    .map(|&link| Link { ends: (first + link.ends.0, first + link.ends.1), ..link }),
            );
            nodes.extend(scene.nodes.iter().map(|node| Node {
                protein: node.protein,
                cluster,
                width: node.width.round(),
                x: (left + node.x).round(),
                y: (top + node.y).round(),
            }));
        }

        let mut modules = vec![0; result.joint.order()];
        for (module, number) in result.of_kind(Kind::Module).zip(1..) {
            module.members.iter().for_each(|&protein| modules[protein as usize] = number);
        }
        let mut complexes = vec![Vec::new(); result.joint.order()];
        for complex in result.of_kind(Kind::Complex) {
            let nodes = complex.members.iter().flat_map(|&member| result.copies(member));
            nodes.for_each(|node| complexes[node as usize].push(complex.id()));
        }
        let complexes = complexes.iter().map(|ids| ids.join(" ")).collect();

        let names: Vec<_> = result.joint.networks().iter().map(|network| &*network.name).collect();
        let title = match clusters {
            [only] => format!("{} {}", only.id(), only.name()).trim_end().to_owned(),
            _ => names.join(" + "),
        };
        Self { merged, title, nodes, links, changes: None, scores: None, modules, complexes }
    }

    /// The modules, and the edges between them. The networks must be `separate`.
    pub fn of_run(separate: &'a Merged<'a>) -> Self {
        let result = separate.result;
        let mut graph = Self::of_clusters(separate, &result.of_kind(Kind::Module).collect::<Vec<_>>());
        let mut places = vec![0; result.joint.order()];
        graph.nodes.iter().enumerate().for_each(|(place, node)| places[node.protein as usize] = place);
        for (layer, kind) in LinkKind::layers(separate) {
            let between = edges(layer).filter(|&(u, v, _)| {
                let [a, b] = [u, v].map(|node| graph.modules[node as usize]);
                a != b && a.min(b) > 0
            });
            graph.links.extend(between.map(|(u, v, weight)| Link {
                ends: (places[u as usize], places[v as usize]),
                kind,
                weight: Some(weight as f32),
            }));
        }
        graph
    }

    /// The attributes that `node` has, by name.
    pub fn node_values(&self, node: &Node<'a>) -> impl Iterator<Item = (&'static str, Value<'_>)> {
        let (merged, protein, cluster) = (self.merged, node.protein, node.cluster);
        let (first, map) = (merged.node(protein), &merged.maps.maps[merged.maps.map_of(protein)]);
        let complex = (cluster.kind == Kind::Complex).then(|| &merged.result.complexes[cluster.index]);
        let change = self.changes.map(|changes| &changes[cluster.index]);
        let subunit =
            complex.and_then(|complex| complex.subunits.get(complex.members.binary_search(&first).ok()?));
        let module = if cluster.kind == Kind::Module {
            cluster.index as u32 + 1
        } else {
            self.modules[first as usize]
        };
        let text = |text| (!str::is_empty(text)).then_some(Value::Text(Cow::Borrowed(text)));
        let real = |number: f64| Value::Real(number as f32);
        let values = [
            text(merged.name(protein)),
            text(merged.label(protein)),
            text(&map.name),
            map.networks
                .iter()
                .find_map(|&network| merged.result.joint.networks()[network].taxid)
                .map(Value::Integer),
            Some(Value::Text(node.cluster.id().into())),
            text(node.cluster.name()),
            node.cluster.score.filter(|_| change.is_none()).map(real),
            node.cluster.fdr.filter(|_| change.is_none()).map(real),
            complex.and_then(|complex| complex.confidence).map(real),
            complex
                .and_then(|complex| complex.parent)
                .map(|parent| Value::Text(Kind::Complex.id(parent).into())),
            match change {
                Some(change) => text(change.status.name()),
                None => complex.and_then(|complex| text(complex.novelty.as_ref()?.status.name())),
            },
            subunit.and_then(|subunit| text(subunit.role.name())),
            subunit.map(|subunit| real(subunit.support)),
            (module > 0).then_some(Value::Integer(module)),
            text(&self.complexes[first as usize]),
            Some(Value::Real(node.width)),
            self.scores
                .and_then(|scale| scale.get_score(first))
                .filter(|&score| (score as f32).is_finite())
                .map(real),
        ];
        named(NODE_ATTRIBUTES, values)
    }

    /// The attributes that `link` has, by name.
    pub fn edge_values(&self, link: &Link) -> impl Iterator<Item = (&'static str, Value<'_>)> {
        let [a, b] = [link.ends.0, link.ends.1].map(|end| &self.nodes[end].cluster);
        let [u, v] = [link.ends.0, link.ends.1].map(|end| self.nodes[end].protein);
        let screens = (link.kind == LinkKind::Observed && self.merged.has_screens(u)).then(|| {
            let names = self
                .merged
                .observers(u, v)
                .map(|network| &*self.merged.result.joint.networks()[network].name);
            Value::Text(names.collect::<Vec<_>>().join("+").into())
        });
        let inside = (a.kind, a.index) == (b.kind, b.index);
        let values = [
            Some(Value::Text(<&str>::from(link.kind).into())),
            link.weight.map(Value::Real),
            Some(Value::Flag(inside)),
            screens,
        ];
        named(EDGE_ATTRIBUTES, values)
    }
}

fn named<'a, const N: usize>(
    attributes: [(&'static str, &'static str); N],
    values: [Option<Value<'a>>; N],
) -> impl Iterator<Item = (&'static str, Value<'a>)> {
    attributes.into_iter().zip(values).filter_map(|((name, _), value)| Some((name, value?)))
}
