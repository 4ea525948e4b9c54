//! GraphML 1.0.

use std::io::{self, Write};

use super::elements::write_each;
use super::graph::{EDGE_ATTRIBUTES, Graph, NODE_ATTRIBUTES, Value};
use crate::text::Xml;

pub fn write(graph: &Graph, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
    writeln!(out, r#"<key id="title" for="graph" attr.name="name" attr.type="string"/>"#)?;
    let position = [("x", "double"), ("y", "double")];
    for (owner, attributes) in
        [("node", &NODE_ATTRIBUTES[..]), ("node", &position), ("edge", &EDGE_ATTRIBUTES)]
    {
        for (name, kind) in attributes {
            writeln!(out, r#"<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>"#)?;
        }
    }
    writeln!(out, r#"<graph edgedefault="undirected"><data key="title">{}</data>"#, Xml(&graph.title))?;
    write_each(&graph.nodes, out, |id, node, out| {
        write!(out, r#"<node id="n{id}">"#)?;
        write_values(
            graph.node_values(node).chain([("x", Value::Real(node.x)), ("y", Value::Real(node.y))]),
            out,
        )?;
        writeln!(out, "</node>")
    })?;
    write_each(&graph.links, out, |_, link, out| {
        write!(out, r#"<edge source="n{}" target="n{}">"#, link.ends.0, link.ends.1)?;
        write_values(graph.edge_values(link), out)?;
        writeln!(out, "</edge>")
    })?;
    writeln!(out, "</graph>\n</graphml>")
}

fn write_values<'a>(
    values: impl Iterator<Item = (&'static str, Value<'a>)>,
    out: &mut Vec<u8>,
) -> io::Result<()> {
    for (name, value) in values {
        let value: &dyn std::fmt::Display = match &value {
            Value::Text(text) => &Xml(text),
            Value::Integer(number) => number,
            Value::Real(number) => number,
            Value::Flag(flag) => flag,
        };
        write!(out, r#"<data key="{name}">{value}</data>"#)?;
    }
    Ok(())
}
