"""Paths, frames, matrices and graphs, in the forms that the compiled code takes."""

import os
import sys
from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ._native import Data

FilePath: TypeAlias = str | os.PathLike[str]
Table: TypeAlias = FilePath | pd.DataFrame
# Also a networkx or igraph graph, or a sparse matrix with its names. Those packages need not be installed.
Network: TypeAlias = Table | tuple[Any, ...] | Any
Sets: TypeAlias = Table | Mapping[Any, Collection[Any]] | Iterable[Collection[Any]]
Input: TypeAlias = str | Data


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def path(value: FilePath) -> str:
    """The path of a file that exists."""
    expanded = os.path.expanduser(value)
    os.stat(expanded)
    return expanded


def table(value: Any) -> Input:
    """A file, or a frame that is read as the same table in a file would be."""
    if is_path(value):
        return path(value)
    if not isinstance(value, pd.DataFrame):
        raise TypeError(f"expected a path or a pandas DataFrame, but got a {type(value).__name__}")
    has_header = not all(isinstance(name, int | np.integer) for name in value.columns)
    header = [str(name) for name in value.columns] if has_header else None
    return Data.table(header, [_column(cells) for _, cells in value.items()], len(value))


def _column(cells: "pd.Series[Any]") -> Any:
    if cells.dtype.kind == "f":
        return np.ascontiguousarray(cells.to_numpy(np.float64, na_value=np.nan))
    try:
        codes, distinct = cells.factorize()
    except TypeError:
        return _column(cells.map(lambda cell: " ".join(map(str, cell)) if pd.api.types.is_list_like(cell) else cell))
    return _texts(distinct.tolist()), codes.astype(np.int64)


def _texts(values: Iterable[object]) -> list[str]:
    return [str(value) for value in values]


def network(value: Any) -> Input:
    """A network, or the similarities between networks."""
    networkx, igraph = sys.modules.get("networkx"), sys.modules.get("igraph")
    if networkx and isinstance(value, networkx.Graph):
        indices = {node: index for index, node in enumerate(value)}
        edges = [(indices[u], indices[v], weight) for u, v, weight in value.edges(data="weight", default=1)]
        return _pairs(value, *np.array(edges, dtype=np.float64).reshape(-1, 3).T)
    if igraph and isinstance(value, igraph.Graph):
        labels = [value.vs[key] for key in ("name", "_nx_name") if key in value.vs.attributes()]
        weights = value.es["weight"] if value.is_weighted() else np.ones(value.ecount())
        first, second = np.array(value.get_edgelist()).reshape(-1, 2).T
        return _pairs(labels[0] if labels else range(value.vcount()), first, second, weights)
    if _is_named_matrix(value):
        return _matrix(*value)
    if isinstance(value, pd.DataFrame):
        # A matrix has its names in the index, and so no column of names.
        is_numeric = all(pd.api.types.is_numeric_dtype(kind) for kind in value.dtypes)
        if is_numeric and value.index.nlevels > 1:
            return table(value.reset_index())
        is_square = len(value) == value.shape[1] > 3 and set(value.index) == set(value.columns)
        if is_numeric and (is_square or value.index.inferred_type == "string"):
            return _matrix(value.fillna(0).to_numpy(np.float64), value.index, value.columns)
    elif not is_path(value):
        raise TypeError(
            "expected a path, a pandas DataFrame, a networkx or igraph graph, or a matrix with its names as "
            f"(matrix, names), but got a {type(value).__name__}"
        )
    return table(value)


def _is_named_matrix(value: Any) -> bool:
    is_matrix = isinstance(value, tuple) and len(value) in (2, 3) and getattr(value[0], "ndim", 0) == 2
    return is_matrix and not isinstance(value[0], pd.DataFrame)


def _matrix(matrix: Any, rows: Collection[object], columns: Collection[object] | None = None) -> Data:
    columns = rows if columns is None else columns
    if matrix.shape != (len(rows), len(columns)):
        raise ValueError(f"the matrix has shape {matrix.shape}, but there are {len(rows)} by {len(columns)} names")
    if hasattr(matrix, "tocsr"):
        entries = matrix.tocsr().tocoo()
        first, second, weights = (array[entries.data != 0] for array in (entries.row, entries.col, entries.data))
    else:
        first, second = np.nonzero(matrix)
        weights = np.asarray(matrix)[first, second]
    return _pairs([*rows, *columns], first, second + len(rows), weights)


def _pairs(names: Iterable[object], first: Any, second: Any, weights: Any) -> Data:
    ends = first.astype(np.uint32), second.astype(np.uint32)
    return Data.pairs(_texts(names), *ends, np.ascontiguousarray(weights, dtype=np.float64))


def each(value: Any) -> list[Any]:
    """One input or several, as a list."""
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple) and not _is_named_matrix(value) else [value]


def networks(value: Any) -> list[tuple[str | None, Input]]:
    """One network, a list of them or a dictionary of them, each with any name that it was given."""
    if isinstance(value, Mapping):
        return [(str(name), network(item)) for name, item in value.items()]
    return [(None, network(item)) for item in each(value)]


def sets(value: Any) -> Input:
    """Clusters, reference complexes or gene sets: a table, a dictionary of named sets, or a list of sets."""
    if is_path(value) or isinstance(value, pd.DataFrame):
        return table(value)
    named = list(value.items() if hasattr(value, "items") else enumerate(value, start=1))
    for name, members in named:
        if not pd.api.types.is_list_like(members):
            raise TypeError(f"each set must be a list of proteins, but set {name} is {members!r}")
    rows = [(name, member) for name, members in named for member in members]
    return table(pd.DataFrame(rows, columns=["complex", "protein"]))


def several_sets(value: Any) -> list[Input]:
    """As `sets`, for an argument that may also be a list of tables."""
    is_several = all(is_path(item) or isinstance(item, pd.DataFrame | Mapping) for item in each(value))
    return [sets(item) for item in (each(value) if is_several else [value])]


def frame(columns: dict[str, Any]) -> pd.DataFrame:
    """A table of the compiled code."""
    typed = {
        title: pd.Series(cells, dtype=str) if isinstance(cells, list) else cells for title, cells in columns.items()
    }
    return pd.DataFrame(typed)
