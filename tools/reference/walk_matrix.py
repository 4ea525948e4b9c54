"""A case's matrix M for other eigensolvers, built from the oracle's reading of the files."""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from tools.common.project import CASES, DATA
from tools.reference import oracle
from tools.reference.oracle import Sparse


def factors(case: str, largest_component: bool) -> tuple[Sparse, Sparse]:
    """L and R with M = L R. Together they are about as sparse as the graph."""
    names, blocks = zip(*(oracle.read_network(DATA / f"{name}.tsv") for name in CASES[case].networks), strict=True)
    a = sp.block_diag(blocks, format="csr")
    s = oracle.build_homology(list(names), oracle.read_similarity(DATA / CASES[case].similarity))
    if largest_component:
        labels = connected_components(a + s, directed=False)[1]
        keep = np.flatnonzero(labels == np.bincount(labels).argmax())
        a, s = a[keep][:, keep], s[keep][:, keep]
    identity = sp.eye_array(a.shape[0])
    first = oracle.normalize_rows(sp.hstack([oracle.normalize_rows(a), oracle.normalize_rows(s)], format="csr"))
    second = sp.vstack([oracle.normalize_rows(s + identity), oracle.normalize_rows(a + identity)], format="csr")
    root = np.sqrt(oracle.solve_stationary(first @ second))
    first, second = sp.diags_array(root) @ first, second @ sp.diags_array(1 / root)
    return sp.hstack([first, second.T], format="csr") / 2, sp.vstack([second, first.T], format="csr")
