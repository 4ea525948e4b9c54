"""Lists of genes as arguments, and the methods that write chosen clusters of a result or a comparison."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, Unpack

import pandas as pd

from . import _data, _native, _options
from ._calls import Call
from ._data import FilePath
from ._drawing import Drawing

if TYPE_CHECKING:
    import networkx

Genes: TypeAlias = Iterable[object] | FilePath
Scores: TypeAlias = "pd.Series[float] | pd.DataFrame | FilePath"


class ListKeywords(TypedDict, total=False):
    """How a list of genes or a table of scores is read. Each is the option of `asmodel query` of that name."""

    column: str | int
    score_column: str | int
    correlation: float
    bait: str | Sequence[str]
    max_bfdr: float
    network: str


class SelectionKeywords(ListKeywords, total=False):
    """Those, and the further options of `asmodel export`."""

    cluster: str | Iterable[str]
    kind: str
    min_confidence: float


def is_score_series(value: object) -> bool:
    """Whether `value` is a Series of scores indexed by gene. Whole numbers on a numeric index are Entrez genes."""
    if not isinstance(value, pd.Series) or value.dtype.kind not in "fiu":
        return False
    return not pd.api.types.is_numeric_dtype(value.index) or bool((value.dropna() % 1 != 0).any())


def convert_names(values: Iterable[object]) -> list[str]:
    return pd.Series(list(values)).dropna().convert_dtypes().astype(str).tolist()


def convert_genes(value: Any) -> dict[str, Any] | None:
    """A list of genes or of scores, as the compiled code takes it."""
    if value is None:
        return None
    if isinstance(value, os.PathLike) or (isinstance(value, str) and os.path.isfile(os.path.expanduser(value))):
        return {"file": _data.path(value)}
    if isinstance(value, str):
        return {"text": value}
    if isinstance(value, pd.DataFrame):
        has_genes = value.index.inferred_type == "string" or value.index.name is not None
        return {"frame": _data.table(value.reset_index(drop=not has_genes, allow_duplicates=True))}
    if is_score_series(value):
        scored = value[value.index.notna()].dropna()
        return {"scores": list(zip(convert_names(scored.index), scored.astype(float), strict=True))}
    return {"names": convert_names(value)}


class Exportable:
    """The methods that a result and a comparison share."""

    _native: _native.Clustering | _native.Comparison

    def _render(
        self,
        call: Call,
        clusters: Sequence[Any],
        protein: Genes | None,
        scores: object,
        keywords: dict[str, Any],
        path: FilePath | None = None,
    ) -> bytes:
        """The chosen clusters in the format of `keywords`, or nothing if they are written to `path`."""
        scores = next(filter(is_score_series, [scores, *clusters, protein]), scores)
        if isinstance(scores, pd.Series) and scores.name is not None:
            keywords.setdefault("score_column", str(scores.name))
        groups = [group for group in (*clusters, keywords.pop("cluster", ())) if group is not scores]
        if identifiers := [name for group in groups for name in ([group] if isinstance(group, str) else group)]:
            keywords["cluster"] = identifiers
        elif any(not isinstance(group, tuple) for group in groups):
            raise ValueError("the list of clusters is empty")
        hits = None if protein is scores else convert_genes(protein)
        output_path = None if path is None else os.path.expanduser(path)
        return self._native.export(call, keywords, (hits, convert_genes(scores), output_path))

    def draw(
        self,
        *clusters: "str | Iterable[str] | pd.Series[float]",
        protein: Genes | None = None,
        scores: "Scores | None" = None,
        **options: Unpack[SelectionKeywords],
    ) -> Drawing:
        """Draws clusters by their identifiers, as in `draw("C3")`, or proteins' complexes, as in `draw(protein="RRP4")`.

        C1 is a complex, S1 a conserved set and M1 a module. `protein` may be a list in any form that `query` takes, and
        its proteins are marked. `scores` colours the proteins: a Series indexed by gene, or a table with its
        `score_column`. With nothing else, as in `draw(series)`, it draws the complexes that shift significantly.
        """
        keywords = _options.keywords("draw", SelectionKeywords, options, format="svg")
        if not clusters and protein is None and scores is None and not options:
            raise TypeError('say what to draw, as in draw("C1") or draw(protein="RRP4")')
        with Call() as call:
            return Drawing(self._render(call, clusters, protein, scores, keywords).decode())

    def export(
        self,
        path: FilePath,
        *clusters: str | Iterable[str],
        format: str | None = None,
        protein: Genes | None = None,
        scores: "Scores | None" = None,
        **options: Unpack[SelectionKeywords],
    ) -> None:
        """Writes the clusters that `draw` would choose, or else all, as `asmodel export` does.

        `format` is cx2, graphml, gmt, svg or tsv. By default it is the extension of `path`.
        """
        keywords = _options.keywords("export", SelectionKeywords, options, format=format)
        with Call() as call:
            self._render(call, clusters, protein, scores, keywords, path)

    def to_networkx(
        self,
        *clusters: str | Iterable[str],
        protein: Genes | None = None,
        scores: "Scores | None" = None,
        **options: Unpack[SelectionKeywords],
    ) -> "networkx.Graph":
        """The clusters that `draw` would choose, or else all complexes, as one graph whose nodes are gene names.

        A name that two proteins share is followed by its network, as in "RAD51 (yeast)". A node has the attributes
        `protein`, `network`, `clusters` and, with `scores`, `score`. An edge has `interaction` and `weight`.
        """
        import networkx

        keywords = _options.keywords("to_networkx", SelectionKeywords, options, format="cx2")
        if not clusters and protein is None and scores is None and "cluster" not in keywords:
            keywords.setdefault("kind", "complex")
        with Call() as call:
            document = json.loads(self._render(call, clusters, protein, scores, keywords))
        aspects = {name: elements for aspect in document for name, elements in aspect.items()}
        nodes = {node["id"]: node["v"] for node in aspects["nodes"]}
        proteins = {(node["label"], node["network"], node["name"]) for node in nodes.values()}
        label_counts = Counter(label for label, _, _ in proteins)
        counts_by_network = Counter((label, network) for label, network, _ in proteins)

        def get_key(node: dict[str, Any]) -> str:
            label, network = node["label"], node["network"]
            qualifier = network if counts_by_network[label, network] == 1 else f"{network}, {node['name']}"
            return str(label) if label_counts[label] == 1 else f"{label} ({qualifier})"

        graph = networkx.Graph()
        for node in nodes.values():
            score = {"score": node["value"]} if "value" in node else {}
            graph.add_node(get_key(node), protein=node["name"], network=node["network"], **score)
            attributes = graph.nodes[get_key(node)]
            attributes["clusters"] = f"{attributes.get('clusters', '')} {node['cluster']}".lstrip()
        for edge in aspects["edges"]:
            attributes = {name: value for name, value in edge["v"].items() if name != "inside"}
            graph.add_edge(get_key(nodes[edge["s"]]), get_key(nodes[edge["t"]]), **attributes)
        return graph
