"""A pytest plugin that replaces SciPy's `eigsh` and scikit-learn's `SpectralClustering` by asmodel's.

Of the collected tests it reports only those that call a replacement, as lines of `outcome<TAB>id` in $PEER_SUITE_REPORT.
"""

import functools
import importlib
import os

import asmodel

EIGSH_MODULES = [
    "scipy.sparse.linalg",
    "scipy.sparse.linalg._eigen",
    "scipy.sparse.linalg._eigen.arpack",
    "scipy.sparse.linalg._eigen._svds",
]
calls = []


@functools.wraps(asmodel.eigsh)
def counting_eigsh(*arguments, **keywords):
    calls.append("eigsh")
    return asmodel.eigsh(*arguments, **keywords)


class SpectralClustering(asmodel.SpectralClustering):
    def fit(self, X, y=None):
        calls.append("fit")
        return super().fit(X, y)


for name in EIGSH_MODULES:
    importlib.import_module(name).eigsh = counting_eigsh
importlib.import_module("sklearn.cluster").SpectralClustering = SpectralClustering


def pytest_runtest_logreport(report):
    if report.when == "call" and calls and not report.skipped:
        with open(os.environ["PEER_SUITE_REPORT"], "a") as out:
            print(report.outcome, report.nodeid, sep="\t", file=out)
    if report.when == "teardown":
        calls.clear()
