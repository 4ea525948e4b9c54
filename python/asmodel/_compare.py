"""`compare` and its result."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, TypeAlias, Unpack

import pandas as pd

from . import _data, _native, _options
from ._calls import Call, Progress
from ._data import FilePath, Network
from ._export import Exportable, convert_names

Proteins: TypeAlias = Iterable[object] | FilePath


class Comparison(Exportable):
    """What `compare` found. It can be pickled."""

    def __init__(self, native: _native.Comparison) -> None:
        self._native: _native.Comparison = native

    @cached_property
    def changes(self) -> pd.DataFrame:
        """A row for each complex of either condition, the most significant change first, as in changes.tsv."""
        return _data.frame(self._native.changes(Call()))

    def write(self, folder: FilePath, *, threads: int | None = None, progress: Progress = True) -> None:
        """Writes the command's files, report.html among them. An earlier comparison in the folder is replaced."""
        with Call(threads, progress) as call:
            self._native.write(call, os.path.expanduser(folder))

    def __repr__(self) -> str:
        return f"<asmodel.Comparison: {self._native.tally()}>"

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_native": (self._native.files(Call()),)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        *parts, files = state["_native"]
        self.__dict__ = state | {"_native": _native.Comparison.from_files(Call(), files, parts)}


def _convert_measured(proteins: Any) -> str | list[str]:
    if isinstance(proteins, pd.DataFrame):
        raise TypeError("measured takes a list of proteins or a file; give one column of the DataFrame, or its index")
    return _data.path(proteins) if _data.is_path(proteins) else convert_names(proteins)


def compare(
    a: Network | Mapping[str, Network],
    b: Network | None = None,
    *,
    max_q: float = 0.05,
    measured: Proteins | Mapping[str, Proteins] | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = True,
    **options: Unpack[_options.Shared],
) -> Comparison:
    """Tells which complexes are shared, rewired or specific between two conditions, as `asmodel compare` does.

    Parameters
    ----------
    a, b
        Two networks of one species, in any form that `cluster` takes, or one dictionary that names both. Subunits are
        gained or lost in the second. One table of pull-downs will do, with `condition=[first, second]`.
    max_q
        A complex counts as changed up to this q-value.
    measured
        The proteins that were looked for, as a list or a file, so that their absence counts as a loss. A dictionary
        gives them for the networks that it names.
    seed, threads, progress, **options
        As for `cluster`.
    """
    keywords = _options.keywords("compare", _options.Shared, options, max_q=max_q, seed=seed)
    if measured is not None:
        lists = measured.items() if isinstance(measured, Mapping) else [(None, measured)]
        keywords["measured"] = [(side, _convert_measured(proteins)) for side, proteins in lists]
    with Call(threads, progress) as call:
        return Comparison(_native.Comparison(call, _data.networks(a) + _data.networks(b), keywords))
