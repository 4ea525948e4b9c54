"""Protein complexes from interaction networks, and the eigensolver behind them.

    import asmodel

    result = asmodel.cluster({"yeast": "yeast.tsv", "human": frame}, similarity="hits.m8")
    result.complexes

Each name is imported at its first use, so that the command starts without pandas and `eigsh` needs no scikit-learn.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import VERSION

if TYPE_CHECKING:
    from ._calls import AsmodelWarning
    from ._cluster import Result, cluster, load
    from ._compare import Comparison, compare
    from ._drawing import Drawing
    from ._eigsh import EigshInfo, eigsh
    from ._estimator import SpectralClustering as SpectralClustering
    from ._evaluate import enrich, matches, read_network, score

__version__ = VERSION
# SpectralClustering is left out so that `import *` works without scikit-learn.
__all__ = [
    "AsmodelWarning",
    "Comparison",
    "Drawing",
    "EigshInfo",
    "Result",
    "cluster",
    "compare",
    "eigsh",
    "enrich",
    "load",
    "matches",
    "read_network",
    "score",
]

_HOMES = {
    "AsmodelWarning": "._calls",
    "Comparison": "._compare",
    "Drawing": "._drawing",
    "EigshInfo": "._eigsh",
    "Result": "._cluster",
    "SpectralClustering": "._estimator",
    "cluster": "._cluster",
    "compare": "._compare",
    "eigsh": "._eigsh",
    "enrich": "._evaluate",
    "load": "._cluster",
    "matches": "._evaluate",
    "read_network": "._evaluate",
    "score": "._evaluate",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'asmodel' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    from importlib.util import find_spec

    return [*__all__, "__version__", *(["SpectralClustering"] if find_spec("sklearn") else [])]
