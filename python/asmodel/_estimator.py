"""`SpectralClustering`, a scikit-learn estimator."""

import warnings
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any, Self

import numpy as np

from . import _native
from ._calls import AsmodelWarning, Call

try:
    from sklearn.base import BaseEstimator, ClusterMixin
    from sklearn.cluster import KMeans
    from sklearn.metrics.pairwise import pairwise_kernels
    from sklearn.neighbors import kneighbors_graph
    from sklearn.utils import check_random_state, check_scalar
    from sklearn.utils.validation import check_non_negative, check_symmetric, validate_data

    from ._affinities import assign_by_pivoted_qr, assign_by_rotation, build_graph, diagnose
except ImportError as error:
    raise ImportError("SpectralClustering needs scikit-learn 1.6 or later: pip install scikit-learn") from error

CHOICES = {"assign_labels": ("kmeans", "discretize", "cluster_qr"), "eigen_solver": (None, "arpack", "lobpcg", "amg")}
PRECOMPUTED = ("precomputed", "precomputed_nearest_neighbors")


class SpectralClustering(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """Divides points, or the nodes of a graph, so that the normalised cut is small.

    It takes the place of `sklearn.cluster.SpectralClustering`, with asmodel's eigensolver and k-means.

    Parameters
    ----------
    n_clusters : int
        The number of clusters. With the default `assign_labels` and `n_components`, there are exactly this many.
    affinity : str or callable
        "nearest_neighbors" joins each point to its nearest ones. With "precomputed", X is the matrix of affinities,
        and with "precomputed_nearest_neighbors" that of distances. Anything else is a kernel of
        `sklearn.metrics.pairwise_kernels`, whose matrix is dense.
    n_neighbors : int
        The number of a point's nearest neighbours, itself among them.
    gamma, degree, coef0, kernel_params
        The kernel's parameters.
    n_components : int, optional
        The number of eigenvectors; by default, `n_clusters`.
    assign_labels : {"kmeans", "discretize", "cluster_qr"}
        How labels come from the eigenvectors. The last two give up to `n_components` clusters, as in scikit-learn.
    eigen_solver, eigen_tol, n_init
        Hints. The solver and its tolerance are chosen from the graph. `n_init` counts the k-means runs only if
        `n_components` differs from `n_clusters`; otherwise a local search on the cut replaces repeated runs.
    verbose : bool
        Prints the name of the label assignment.
    random_state : int, RandomState or None
        The source of the seed.
    n_jobs : int, optional
        The number of threads; by default, and if negative, one for each core.

    Attributes
    ----------
    labels_ : array of shape (n_samples,)
        Each point's cluster. Clusters are numbered from 0 by their first points.
    affinity_matrix_ : array or sparse matrix of shape (n_samples, n_samples)
        The affinities that were cut. The diagonal is not used.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        affinity: str | Callable[..., float] = "rbf",
        n_neighbors: int = 10,
        gamma: float = 1.0,
        degree: float = 3,
        coef0: float = 1,
        kernel_params: dict[str, Any] | None = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
        n_components: int | None = None,
        assign_labels: str = "kmeans",
        eigen_solver: str | None = None,
        eigen_tol: float | str = "auto",
        n_init: int = 10,
        verbose: bool = False,
    ) -> None:
        self.n_clusters = n_clusters
        self.affinity = affinity
        self.n_neighbors = n_neighbors
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.kernel_params = kernel_params
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.n_components = n_components
        self.assign_labels = assign_labels
        self.eigen_solver = eigen_solver
        self.eigen_tol = eigen_tol
        self.n_init = n_init
        self.verbose = verbose

    def fit(self, X: Any, y: object = None) -> Self:
        """Clusters the rows of X, which are points or, if the affinity is precomputed, their pairs. `y` is not used."""
        check_scalar(self.n_clusters, "n_clusters", Integral, min_val=1)
        check_scalar(self.gamma, "gamma", Real, min_val=0)
        check_scalar(self.n_init, "n_init", Integral, min_val=1)
        dimension = self.n_clusters if self.n_components is None else self.n_components
        check_scalar(dimension, "n_components", Integral, min_val=1)
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise ValueError(f"{name} must be one of {choices}, but it is {getattr(self, name)!r}")
        X = validate_data(self, X, accept_sparse=["csr", "csc", "coo"], dtype=np.float64, ensure_min_samples=2)
        self.affinity_matrix_ = self._compute_affinities(X)
        check_non_negative(self.affinity_matrix_, "SpectralClustering as affinities")
        graph = build_graph(check_symmetric(self.affinity_matrix_))
        if message := diagnose(self.affinity_matrix_, graph, self.affinity, self.n_clusters):
            warnings.warn(message, AsmodelWarning, stacklevel=2)
        if self.verbose:
            print(f"Computing label assignment using {self.assign_labels}")
        edges = graph.row.astype(np.uint32), graph.col.astype(np.uint32), graph.data.astype(np.float64, copy=False)
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        as_embedding = self.assign_labels != "kmeans" or dimension != self.n_clusters
        with Call(None if self.n_jobs is None or self.n_jobs < 0 else self.n_jobs, progress=True) as call:
            result = _native.spectral_labels(call, X.shape[0], edges, dimension, seed, as_embedding)
        if as_embedding:
            result = self._assign_labels(result.reshape(-1, dimension).astype(np.float64), graph, seed)
        self.labels_ = result.astype(np.int32)
        return self

    def _assign_labels(self, vectors: Any, graph: Any, seed: int) -> Any:
        """Labels from the eigenvectors of the normalised Laplacian, numbered by their first points."""
        degrees = np.ravel(graph.sum(axis=0)) + np.ravel(graph.sum(axis=1))
        vectors /= np.sqrt(np.where(degrees > 0, degrees, 1))[:, None]
        if self.assign_labels == "kmeans":
            labels = KMeans(self.n_clusters, n_init=self.n_init, random_state=seed).fit_predict(vectors)
        else:
            labels = (assign_by_rotation if self.assign_labels == "discretize" else assign_by_pivoted_qr)(vectors)
        _, first_indices, inverse = np.unique(labels, return_index=True, return_inverse=True)
        return np.argsort(np.argsort(first_indices))[inverse]

    def _compute_affinities(self, X: Any) -> Any:
        if self.affinity == "precomputed":
            return X
        if self.affinity in ("nearest_neighbors", "precomputed_nearest_neighbors"):
            metric = "precomputed" if self.affinity in PRECOMPUTED else "minkowski"
            near = kneighbors_graph(X, self.n_neighbors, metric=metric, include_self=True, n_jobs=self.n_jobs or -1)
            return 0.5 * (near + near.T)
        named = {} if callable(self.affinity) else {"gamma": self.gamma, "degree": self.degree, "coef0": self.coef0}
        return pairwise_kernels(X, metric=self.affinity, filter_params=True, **(self.kernel_params or {}) | named)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.affinity in PRECOMPUTED
        return tags
