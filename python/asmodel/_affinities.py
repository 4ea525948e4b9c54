"""Diagnostics of an affinity matrix, and the label assignments of scikit-learn that are not k-means."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components

# An edge below this fraction of both of its ends' degrees changes no eigenvector in double precision.
NEGLIGIBLE_WEIGHT = 1e-14
# The number of random triangles in the test for distances.
TRIANGLE_COUNT = 2000
MAX_ROTATION_STEPS = 30


def build_graph(affinities: Any) -> Any:
    """The strict upper triangle of symmetric `affinities` in COO form, without negligible edges."""
    upper = sparse.triu(sparse.csr_array(affinities), k=1, format="csr").tocoo()
    degrees = sum(np.bincount(ends, upper.data, upper.shape[0]) for ends in (upper.row, upper.col))
    degrees = np.asarray(degrees)
    upper.data[upper.data <= NEGLIGIBLE_WEIGHT * np.minimum(degrees[upper.row], degrees[upper.col])] = 0
    upper.eliminate_zeros()
    return upper


def diagnose(affinities: Any, graph: Any, affinity: object, n_clusters: int) -> str | None:
    """Why the clusters of `graph` may be meaningless, with the parameter to change."""
    order = graph.shape[0]
    is_nearly_complete = order > 3 and graph.nnz >= 0.45 * order * (order - 1)
    if affinity == "precomputed" and is_nearly_complete and _is_like_distances(affinities):
        return (
            "The precomputed affinities look like distances: the diagonal is zero and the triangle inequality holds. "
            "Affinities must be similarities, large for points that belong together. Convert them, as with "
            "np.exp(-(D / scale) ** 2), or use affinity='precomputed_nearest_neighbors'."
        )
    is_kernel = not (isinstance(affinity, str) and affinity.startswith(("precomputed", "nearest")))
    component_count = connected_components(graph, directed=False, return_labels=False)
    if component_count > 1:
        advice = "Lower gamma or scale the features" if is_kernel else "Raise n_neighbors"
        advice = "Add affinities between them" if affinity == "precomputed" else advice
        result = (
            f"The {n_clusters - 1} largest become clusters, and the others share the last one"
            if component_count > n_clusters
            else "No cluster spans two of them"
        )
        return f"Graph is not fully connected: it has {component_count} components. {result}. {advice} to connect them."
    if is_kernel and np.median(graph.tocsr().maximum(graph.T).max(axis=1).toarray()) < 1e-12 * np.median(
        affinities.diagonal()
    ):
        return "Most points have almost no similarity to any other. Lower gamma or scale the features."
    if (
        is_nearly_complete
        and n_clusters > 1
        and np.ptp(graph.data) < 1e-6 * graph.data.max()
        and 2 * graph.nnz == order * (order - 1)
    ):
        advice = " Raise gamma or scale the features." if is_kernel else ""
        return f"All pairs have nearly the same similarity, so the clusters are arbitrary.{advice}"
    return None


def _is_like_distances(matrix: Any) -> bool:
    """Whether the diagonal is zero and the square roots obey the triangle inequality, as squared distances do too."""
    if matrix.diagonal().any():
        return False
    matrix = matrix.tocsr() if sparse.issparse(matrix) else matrix
    corners = np.random.default_rng(0).integers(matrix.shape[0], size=(3, TRIANGLE_COUNT))
    sides = np.sort([np.sqrt(np.ravel(matrix[corners[side - 1], corners[side]])) for side in range(3)], axis=0)
    is_metric = np.all(sides[2] <= (sides[0] + sides[1]) * (1 + 1e-6))
    # Similarities within a narrow range obey it too. Among distances, two close points are about equally far from a
    # third, so the two longest sides of a triangle differ less than the two shortest do.
    is_proper = sides[0] > 0
    return bool(is_metric and np.sum((sides[2] - sides[1])[is_proper]) <= np.sum((sides[1] - sides[0])[is_proper]))


def assign_by_pivoted_qr(vectors: NDArray[np.float64]) -> NDArray[np.intp]:
    """Labels from the rotation that aligns the axes with the most independent rows (Damle, Minden & Ying 2019)."""
    pivots = linalg.qr(vectors.T, mode="r", pivoting=True)[1][: vectors.shape[1]]
    left, _, right = np.linalg.svd(vectors[pivots].T)
    return np.asarray(abs(vectors @ (left @ right)).argmax(axis=1))


def assign_by_rotation(vectors: NDArray[np.float64]) -> NDArray[np.intp]:
    """Labels from the rotation of the unit rows that is closest to a partition (Yu & Shi 2003)."""
    rows = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), np.finfo(float).tiny)
    labels, indices = assign_by_pivoted_qr(rows), np.arange(len(rows))
    for _ in range(MAX_ROTATION_STEPS):
        indicators = sparse.csr_array((np.ones(len(rows)), (labels, indices)), shape=rows.shape[::-1])
        left, _, right = np.linalg.svd(indicators @ rows)
        previous, labels = labels, (rows @ (left @ right).T).argmax(axis=1)
        if np.array_equal(previous, labels):
            break
    return labels
