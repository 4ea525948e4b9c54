"""Calls on one network: reading it, and scoring any tool's clusters of it."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Unpack

import pandas as pd

from . import _data, _native, _options
from ._calls import Call, Progress
from ._data import FilePath, Network, Sets, Table


def read_network(
    source: Network, *, threads: int | None = None, progress: Progress = True, **options: Unpack[_options.Reading]
) -> pd.DataFrame:
    """Reads a network in any supported format, as in `read_network("BIOGRID-ALL.tab3.zip", taxid=9606)`.

    Returns each interaction once, in the columns protein_a, protein_b and weight. `options` are those of `cluster`.
    """
    keywords = _options.keywords("read_network", _options.Reading, options)
    with Call(threads, progress) as call:
        names, first, second, weights = _native.read_network(call, _data.networks(source), keywords)
    proteins = pd.Index(names)
    return pd.DataFrame({"protein_a": proteins[first], "protein_b": proteins[second], "weight": weights})


def score(
    clusters: Sets,
    reference: Sets | Sequence[Table],
    network: Network | Mapping[str, Network] | None = None,
    *,
    threads: int | None = None,
    **options: Unpack[_options.Scoring],
) -> dict[str, Any]:
    """Scores clusters against known complexes. Returns what `asmodel score --json` prints: precision, recall, f and more.

    Parameters
    ----------
    clusters, reference
        Each is a file, a frame such as `result.complexes`, a dictionary of named sets, or a list of sets.
    network
        The network that was clustered. As `{name: network}`, it also picks one network's rows from a frame of several.
        Without one, the clusters are scored against the whole reference.
    """
    keywords = _options.keywords("score", _options.Scoring, options, reference=reference)
    networks = [] if network is None else _data.networks(network)
    with Call(threads) as call:
        measures, standard = _native.score(call, _data.sets(clusters), networks, keywords)
    return {**json.loads(measures), "standard": json.loads(standard)}


def matches(
    clusters: Sets,
    reference: Sets | Sequence[Table],
    network: Network | Mapping[str, Network] | None = None,
    *,
    threads: int | None = None,
    **options: Unpack[_options.Scoring],
) -> pd.DataFrame:
    """Each cluster's closest known complex, as `asmodel score --matches` gives it. The arguments are those of `score`."""
    keywords = _options.keywords("matches", _options.Scoring, options, reference=reference)
    networks = [] if network is None else _data.networks(network)
    with Call(threads) as call:
        columns = _native.matches(call, _data.sets(clusters), networks, keywords)
    return _data.frame(columns).astype({"affinity": float})


def enrich(
    clusters: Sets,
    annotations: Sets | Sequence[Table],
    network: Network | Mapping[str, Network],
    *,
    ontology: FilePath | None = None,
    max_q: float = 1.0,
    top: int | None = None,
    threads: int | None = None,
    **options: Unpack[_options.Enriching],
) -> pd.DataFrame:
    """Tests clusters for enriched terms, as `asmodel enrich` does. Returns a row for each cluster and term, best first.

    Parameters
    ----------
    clusters, network
        As for `score`.
    annotations
        A GAF or gene2go file, which needs `ontology`, or gene sets in any form that `clusters` may have.
    ontology
        The Gene Ontology, as an OBO file.
    max_q, top
        Keep only rows up to this q-value, and only this many of each cluster.
    """
    named = {"annotations": annotations, "ontology": ontology, "max_q": max_q, "top": top}
    keywords = _options.keywords("enrich", _options.Enriching, options, **named)
    with Call(threads) as call:
        return _data.frame(_native.enrich(call, _data.sets(clusters), _data.networks(network), keywords))
