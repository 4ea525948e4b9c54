"""The keywords that several calls share. Each is the command's option of that name, with _ for -."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypedDict

from . import _data
from ._data import Sets, Table


class Reading(TypedDict, total=False):
    """Which interactions are taken, and how tables are read."""

    taxid: int | str | Sequence[int]
    assay: str | Sequence[str]
    exclude_assay: str | Sequence[str]
    throughput: str
    min_publications: int
    min_score: float
    max_bfdr: float
    condition: str | Sequence[str]
    no_expanded: bool
    unweighted: bool
    id: str
    id_map: Table | Sequence[Table]
    keep_isoforms: bool
    columns: str | Sequence[str | int]
    similarity_columns: str | Sequence[str | int]
    header: bool
    network_format: str


class Scoring(Reading, total=False):
    """Those, and how clusters are scored."""

    min_size: int


class Enriching(Reading, total=False):
    """Those, and which GO terms are tested."""

    min_ic: float
    exclude_evidence: str | Sequence[str]


class Shared(Scoring, Enriching, total=False):
    """The further keywords of `cluster` and `compare`."""

    reference: Sets | Sequence[Table]
    annotations: Sets | Sequence[Table]
    ontology: _data.FilePath
    solver: str
    max_memory: int | str


class Clustering(Shared, total=False):
    """The further keywords of `cluster`."""

    fasta: _data.FilePath | Sequence[_data.FilePath]
    proteome: _data.FilePath | Sequence[_data.FilePath] | Mapping[str, _data.FilePath | Iterable[object]]
    search_folder: _data.FilePath
    species: str | Sequence[str]
    cut: float
    max_fdr: float
    method: str
    inflation: float
    without: str | Sequence[str]


def convert_proteomes(value: Any) -> list[tuple[str | None, Any]]:
    """Each proteome's name and input, from a dictionary of paths or lists of proteins, or from paths as NAME=FILE."""
    if isinstance(value, Mapping):
        return [
            (str(name), _data.path(item) if _data.is_path(item) else [str(one) for one in item])
            for name, item in value.items()
        ]
    proteomes: list[tuple[str | None, Any]] = []
    for item in _data.each(value):
        is_named = isinstance(item, str) and "=" in item and not os.path.exists(item)
        name, file = item.split("=", 1) if is_named else (None, item)
        proteomes.append((name, _data.path(file)))
    return proteomes


CONVERSIONS: dict[str, Any] = {
    "annotations": _data.several_sets,
    "fasta": lambda value: [_data.path(item) for item in _data.each(value)],
    "id_map": lambda value: [_data.table(item) for item in _data.each(value)],
    "ontology": _data.path,
    "reference": _data.several_sets,
    "similarity": lambda value: [_data.network(item) for item in _data.each(value)],
}


def keywords(function: str, allowed: Any, options: Mapping[str, object], **named: object) -> dict[str, Any]:
    """The keywords that are not None, with their data converted. `allowed` is the class that lists the `options`."""
    for name in options.keys() - allowed.__optional_keys__:
        raise TypeError(f"{function}() got an unexpected keyword argument {name!r}")
    given = {name: value for name, value in {**options, **named}.items() if value is not None}
    if "proteome" in given:
        given["proteomes"] = convert_proteomes(given.pop("proteome"))
    return {name: CONVERSIONS[name](value) if name in CONVERSIONS else value for name, value in given.items()}
