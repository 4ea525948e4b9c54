"""`cluster` and its result."""

import json
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Unpack

import pandas as pd

from . import _data, _native, _options
from ._calls import Call, Progress
from ._compare import Comparison
from ._data import FilePath, Network
from ._drawing import Drawing
from ._export import Exportable, Genes, ListKeywords, convert_genes


class Result(Exportable):
    """What `cluster` found. Each table has the columns of the command's file of that name. It can be pickled."""

    def __init__(self, native: _native.Clustering) -> None:
        self._native: _native.Clustering = native

    @cached_property
    def complexes(self) -> pd.DataFrame:
        """The complexes of each species, best first."""
        return self._table("complexes")

    @cached_property
    def members(self) -> pd.DataFrame:
        """A row for each member of each complex."""
        return self._table("members")

    @cached_property
    def modules(self) -> pd.DataFrame:
        """A row for each protein of each network, with its module."""
        return self._table("modules")

    @cached_property
    def conserved(self) -> pd.DataFrame:
        """The complexes that correspond across species, two to a row."""
        return self._table("conserved")

    @cached_property
    def conservation(self) -> pd.DataFrame:
        """A row for each family of complexes and each species, with its state. It is empty for one species."""
        return self._table("conservation")

    @cached_property
    def interactions(self) -> pd.DataFrame:
        """A row for each interaction of each network, with its proteins, their gene symbols and its weight."""
        return self._table("interactions")

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """Functions proposed for poorly annotated proteins. It is empty without annotations."""
        return self._table("predictions")

    @cached_property
    def record(self) -> dict[str, Any]:
        """The contents of run.json: the inputs, settings, scores, warnings and times."""
        record: dict[str, Any] = json.loads(self._native.record())
        return record

    def _table(self, name: str) -> pd.DataFrame:
        return _data.frame(self._native.table(Call(), name))

    def query(
        self,
        genes: Genes,
        *,
        background: Genes | None = None,
        **options: Unpack[ListKeywords],
    ) -> pd.DataFrame:
        """The complexes that a list of genes hits, or whose scores shift, the most significant first.

        Parameters
        ----------
        genes : list, str, Series, DataFrame or path
            The names, a text of them such as "RRP4, RRP40", or a frame or file with a column of them. Unknown names
            give a warning. A Series of scores indexed by gene gets the rank test.
        background : list, str, DataFrame or path, optional
            All genes that could have been listed. By default, the result's proteins of the list's species.
        **options
            The options of `asmodel query`. `score_column` gives a frame or file the rank test, `bait` chooses among
            the baits of a SAINT table, and `network` looks the names up only in that network's species.
        """
        keywords = _options.keywords("query", ListKeywords, options)
        with Call() as call:
            return _data.frame(self._native.query(call, keywords, convert_genes(genes), convert_genes(background)))

    def dot_plot(self, table: pd.DataFrame | FilePath, **options: Unpack[ListKeywords]) -> Drawing:
        """Draws the baits and preys of a SAINT table, grouped by the complexes that they hit significantly."""
        keywords = _options.keywords("dot_plot", ListKeywords, options)
        with Call() as call:
            return Drawing(self._native.dot_plot(call, keywords, convert_genes(table)).decode())

    def write(self, folder: FilePath, *, threads: int | None = None, progress: Progress = True) -> None:
        """Writes the command's files, report.html among them. An earlier run in the folder is replaced."""
        with Call(threads, progress) as call:
            self._native.write(call, os.path.expanduser(folder))

    def __repr__(self) -> str:
        names = ", ".join(network["name"] for network in self.record["networks"])
        return f"<asmodel.Result of {names}: {len(self.complexes):,} complexes, {self.record['modules']:,} modules>"

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_native": self._native.files(Call())}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = state | {"_native": _native.Clustering.from_files(Call(), state["_native"])}


def cluster(
    networks: Network | Sequence[Network] | Mapping[str, Network],
    similarity: Network | Sequence[Network] | None = None,
    *,
    k: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = True,
    **options: Unpack[_options.Clustering],
) -> Result:
    """Finds the complexes and modules of one, two or more networks, as `asmodel cluster` does.

    Parameters
    ----------
    networks
        One network, a list of them, or a dictionary that names them. A network is a path, a pandas DataFrame, a
        networkx or igraph graph, or a matrix with its names as `(matrix, names)`. A frame is an edge list: two columns
        of proteins and any third of weights, or titled columns as in a file.
    similarity
        The similarities between the networks' proteins, in the same forms or as `(matrix, rows, columns)`.
    k
        The number of modules. By default it is chosen from the networks.
    seed
        The seed of every random choice.
    threads
        By default, one for each core. The result does not depend on it.
    progress
        True shows a bar in a notebook or terminal. A function is called with the task, the count done and the total.
    **options
        The command's other options, with _ for -, such as `reference`, `annotations`, `ontology`, `taxid` and `max_fdr`.
        `proteome={name: proteins}` gives all proteins of a species, as a FASTA file, a file of names or a list.
    """
    keywords = _options.keywords("cluster", _options.Clustering, options, similarity=similarity, k=k, seed=seed)
    with Call(threads, progress) as call:
        return Result(_native.Clustering(call, _data.networks(networks), keywords))


def load(folder: FilePath) -> Result | Any:
    """Opens a folder that `asmodel cluster` or `Result.write` wrote. That of a comparison gives a `Comparison`."""
    if comparison := _native.Comparison.from_directory(Call(), _data.path(folder)):
        return Comparison(comparison)
    return Result(_native.Clustering.from_directory(Call(), _data.path(folder)))
