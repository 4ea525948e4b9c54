"""Reads what `export` writes with networkx, ndex2 and an XML parser."""

import json
from collections import Counter
from xml.etree import ElementTree

import networkx
import pytest
from ndex2.cx2 import RawCX2NetworkFactory
from runs import MARKUP, MARKUP_COMPLEX, MARKUP_NETWORK, cluster_markup, read_table

from tools.common.project import asmodel, read_sets
from tools.manual.picture import FIXTURES


def from_graphml(*arguments):
    graph = networkx.parse_graphml(asmodel("export", *arguments, "--format", "graphml"))
    assert type(graph) is networkx.Graph
    return dict(graph.nodes(data=True)), list(graph.edges(data=True))


def from_cx2(*arguments):
    network = RawCX2NetworkFactory().get_cx2network(json.loads(asmodel("export", *arguments, "--format", "cx2")))
    assert network.get_visual_properties()["nodeMapping"]["NODE_LABEL"]["definition"]["attribute"] == "label"
    nodes = {key: {**node["v"], "x": node["x"], "y": node["y"]} for key, node in network.get_nodes().items()}
    return nodes, [(edge["s"], edge["t"], edge["v"]) for edge in network.get_edges().values()]


readers = pytest.mark.parametrize("read", [from_graphml, from_cx2])


def pairs(nodes, edges, kind):
    ends = ((nodes[u], nodes[v]) for u, v, values in edges if values["interaction"] == kind)
    return Counter(frozenset((end["network"], end["name"]) for end in both) for both in ends)


def interactions():
    rows = ((name, ends) for name in ("alpha", "beta") for ends in read_sets(FIXTURES / f"{name}.tsv"))
    return Counter(frozenset((name, end) for end in ends) for name, ends in rows)


@readers
def test_a_run_is_every_protein_and_edge_once(run, read):
    nodes, edges = read(run)
    modules = [(row["network"], row["protein"], int(row["module"])) for row in read_table(run / "modules.tsv")]
    assert sorted((node["network"], node["name"], node["module"]) for node in nodes.values()) == sorted(modules)
    assert len({(node["x"], node["y"]) for node in nodes.values()}) == len(nodes)
    assert pairs(nodes, edges, "observed") == interactions()
    assert pairs(nodes, edges, "homology").total() == json.loads((run / "run.json").read_text())["inputs"]["links"]
    assert all(values["inside"] == (nodes[u]["module"] == nodes[v]["module"]) for u, v, values in edges)
    assert all(0 < values["weight"] <= 1 for *_, values in edges)


@readers
def test_a_complex_has_its_members_and_evidence(run, read):
    row = max(read_table(run / "complexes.tsv"), key=lambda row: int(row["borrowed"]))
    nodes, edges = read(run, "--cluster", row["complex"])
    assert [node["name"] for node in nodes.values()] == row["proteins"].split(" ")
    for node in nodes.values():
        assert (node["network"], node["cluster"], node["cluster_name"]) == (row["network"], row["complex"], row["name"])
        assert (node["score"], node["fdr"]) == pytest.approx((float(row["score"]), float(row["fdr"])))
    observed, borrowed = (pairs(nodes, edges, kind) for kind in ("observed", "borrowed"))
    assert observed.total() == int(row["observed"]) and observed <= interactions()
    assert borrowed.total() == int(row["borrowed"]) > 0 and not borrowed & interactions()


@readers
def test_markup_in_names_stays_text_in_graphs(tmp_path, read):
    nodes, _ = read(tmp_path, "--cluster", cluster_markup(tmp_path))
    assert set(MARKUP) <= {node["name"] for node in nodes.values()}
    assert {(node["network"], node["cluster_name"]) for node in nodes.values()} == {(MARKUP_NETWORK, MARKUP_COMPLEX)}


def test_markup_in_names_stays_text_in_figures(tmp_path):
    figure = ElementTree.fromstring(asmodel("export", tmp_path, "-c", cluster_markup(tmp_path), "-f", "svg"))
    assert {element.tag.split("}")[1] for element in figure.iter()} == {"svg", "g", "rect", "path", "text", "title"}
    texts = set(figure.itertext())
    assert {*MARKUP, MARKUP_NETWORK} <= texts
    assert any(text.endswith(MARKUP_COMPLEX) for text in texts)
