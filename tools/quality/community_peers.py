"""MCL and Leiden on a network file, over the grids of settings from which each gets its best."""

import random
from collections.abc import Iterator
from pathlib import Path

import igraph

from tools.common.project import read_sets, run

INFLATIONS = (1.8, 2.0, 2.5, 3.0, 4.0)
RESOLUTIONS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)

Clusters = list[list[str]]


def mcl(network: Path) -> Iterator[Clusters]:
    for inflation in INFLATIONS:
        lines = run("mcl", network, "--abc", "-I", inflation, "-te", 2, "-o", "-").splitlines()
        yield [line.split("\t") for line in lines]


def leiden(network: Path) -> Iterator[Clusters]:
    """The constant Potts model, without the weights and, if there are any, with them in units of their mean."""
    rows = read_sets(network)
    graph = igraph.Graph.TupleList(row[:2] for row in rows)
    choices: list[list[float] | None] = [None]
    if len(rows[0]) > 2:
        mean = sum(float(row[2]) for row in rows) / len(rows)
        choices.append([float(row[2]) / mean for row in rows])
    names = graph.vs["name"]
    for weights in choices:
        for resolution in RESOLUTIONS:
            random.seed(0)
            communities = graph.community_leiden("CPM", weights, resolution)
            yield [[names[node] for node in community] for community in communities]
