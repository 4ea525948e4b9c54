//! Cytoscape Exchange, version 2, with a style that matches the figures.

use std::io::{self, Write};

use serde::Serializer;
use serde_json::json;
use strum::VariantArray;

use super::elements::write_each;
use super::graph::{EDGE_ATTRIBUTES, Graph, NODE_ATTRIBUTES, Value};
use crate::figure::{LABEL_SIZE, LinkKind, NODE_HEIGHT, map_colours};

/// Edges between modules, which would hide those inside them.
const OUTSIDE_OPACITY: f32 = 0.04;

pub fn write(graph: &Graph, out: &mut dyn Write) -> io::Result<()> {
    let declare = |attributes: &[(&str, &str)]| -> serde_json::Value {
        attributes.iter().map(|&(name, kind)| (name, json!({ "d": kind }))).collect()
    };
    let declarations = json!({
        "networkAttributes": declare(&[("name", "string")]),
        "nodes": declare(&NODE_ATTRIBUTES),
        "edges": declare(&EDGE_ATTRIBUTES),
    });
    let counts = [
        ("attributeDeclarations", 1),
        ("networkAttributes", 1),
        ("nodes", graph.nodes.len()),
        ("edges", graph.links.len()),
        ("visualProperties", 1),
        ("visualEditorProperties", 1),
    ];
    let counts = counts.map(|(name, count)| json!({ "name": name, "elementCount": count }));
    writeln!(out, r#"[{{"CXVersion":"2.0","hasFragments":false}},"#)?;
    writeln!(out, "{},", json!({ "metaData": counts }))?;
    writeln!(out, "{},", json!({ "attributeDeclarations": [declarations] }))?;
    writeln!(out, "{},", json!({ "networkAttributes": [{ "name": graph.title }] }))?;

    // These two are streamed, since they can have millions of elements.
    write!(out, r#"{{"nodes":["#)?;
    write_each(&graph.nodes, out, |id, node, out| {
        write_element(id, format_args!(r#""x":{},"y":{}"#, node.x, node.y), graph.node_values(node), out)
    })?;
    write!(out, "]}},\n{{\"edges\":[")?;
    write_each(&graph.links, out, |id, link, out| {
        write_element(
            id,
            format_args!(r#""s":{},"t":{}"#, link.ends.0, link.ends.1),
            graph.edge_values(link),
            out,
        )
    })?;
    writeln!(out, "]}},\n{},", json!({ "visualProperties": [style(graph)] }))?;
    // Cytoscape can lock a node's width to its height.
    writeln!(out, r#"{{"visualEditorProperties":[{{"properties":{{"nodeSizeLocked":false}}}}]}},"#)?;
    writeln!(out, "{}]", json!({ "status": [{ "error": "", "success": true }] }))
}

fn write_element<'a>(
    id: usize,
    fields: std::fmt::Arguments,
    values: impl Iterator<Item = (&'static str, Value<'a>)>,
    out: &mut Vec<u8>,
) -> io::Result<()> {
    let separator = if id == 0 { "" } else { "," };
    write!(out, "{separator}\n{{\"id\":{id},{fields},\"v\":")?;
    serde_json::Serializer::new(&mut *out).collect_map(values)?;
    write!(out, "}}")
}

fn style(graph: &Graph) -> serde_json::Value {
    let passthrough = |attribute: &str, kind: &str| {
        let definition = json!({ "attribute": attribute, "type": kind });
        json!({ "type": "PASSTHROUGH", "definition": definition })
    };
    let discrete = |attribute: &str, kind: &str, map: Vec<serde_json::Value>| {
        let definition = json!({ "attribute": attribute, "type": kind, "map": map });
        json!({ "type": "DISCRETE", "definition": definition })
    };
    let by_network = |pick: fn((&'static str, &'static str)) -> &'static str| {
        let networks = graph.merged.maps.maps.iter().zip((0..).map(map_colours));
        let map = networks.map(|(network, colours)| json!({ "v": network.name, "vp": pick(colours) }));
        discrete("network", "string", map.collect())
    };
    let by_kind = |pick: fn(LinkKind) -> &'static str| {
        discrete(
            "interaction",
            "string",
            LinkKind::VARIANTS
                .iter()
                .map(|&kind| json!({ "v": <&str>::from(kind), "vp": pick(kind) }))
                .collect(),
        )
    };
    json!({
        "default": {
            "network": { "NETWORK_BACKGROUND_COLOR": "#ffffff" },
            "node": {
                "NODE_SHAPE": "round-rectangle",
                "NODE_HEIGHT": NODE_HEIGHT,
                "NODE_BORDER_WIDTH": 1.0,
                "NODE_LABEL_FONT_SIZE": LABEL_SIZE as u32,
            },
            "edge": { "EDGE_WIDTH": 1.2 },
        },
        "nodeMapping": {
            "NODE_LABEL": passthrough("label", "string"),
            "NODE_WIDTH": passthrough("width", "double"),
            "NODE_BORDER_COLOR": by_network(|(outline, _)| outline),
            "NODE_BACKGROUND_COLOR": by_network(|(_, fill)| fill),
        },
        "edgeMapping": {
            "EDGE_LINE_COLOR": by_kind(LinkKind::colour),
            "EDGE_LINE_STYLE": by_kind(|kind| match kind {
                LinkKind::Observed => "solid",
                LinkKind::Borrowed => "dashed",
                LinkKind::Homology => "dotted",
            }),
            "EDGE_OPACITY": discrete("inside", "boolean", vec![json!({ "v": false, "vp": OUTSIDE_OPACITY })]),
        },
    })
}
