"""`SpectralClustering` by scikit-learn's own checks, and against its estimator."""

import warnings

import networkx as nx
import numpy as np
import pytest
from sklearn import cluster, datasets
from sklearn.metrics import adjusted_rand_score, pairwise_distances
from sklearn.utils.estimator_checks import parametrize_with_checks

from asmodel import AsmodelWarning, SpectralClustering


@parametrize_with_checks([SpectralClustering(), SpectralClustering(affinity="nearest_neighbors", n_neighbors=8)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def normalised_cut(affinities, labels):
    graph = nx.from_scipy_sparse_array(affinities)
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    parts = [np.flatnonzero(labels == label).tolist() for label in set(labels)]
    return sum(nx.cut_size(graph, part, weight="weight") / nx.volume(graph, part, "weight") for part in parts)


@pytest.mark.parametrize(("dimensions", "k"), [(2, 10), (2, 40), (8, 10), (8, 40)])
def test_the_cut_is_no_worse_than_scikit_learns(dimensions, k):
    points = np.random.default_rng(dimensions).normal(size=(2000, dimensions))
    ours = SpectralClustering(k, affinity="nearest_neighbors", random_state=0).fit(points)
    theirs = cluster.SpectralClustering(k, affinity="nearest_neighbors", random_state=0).fit(points)
    assert (ours.affinity_matrix_ != theirs.affinity_matrix_).nnz == 0
    assert set(ours.labels_) == set(range(k))
    assert normalised_cut(ours.affinity_matrix_, ours.labels_) <= normalised_cut(ours.affinity_matrix_, theirs.labels_)


def test_every_affinity_finds_two_moons():
    points, truth = datasets.make_moons(400, noise=0.06, random_state=0)
    distances = pairwise_distances(points)
    inputs = {
        "rbf": points,
        "nearest_neighbors": points,
        "precomputed": np.exp(-50 * distances**2),
        "precomputed_nearest_neighbors": distances,
    }
    for affinity, data in inputs.items():
        assert adjusted_rand_score(truth, SpectralClustering(2, affinity=affinity, gamma=50).fit_predict(data)) == 1


@pytest.mark.parametrize(("matrix", "k"), [(-np.ones((4, 4)), 2), (np.ones((4, 3)), 2), (np.ones((4, 4)), 5)])
def test_impossible_requests_raise(matrix, k):
    with pytest.raises(ValueError):
        SpectralClustering(k, affinity="precomputed").fit(matrix)


def test_it_takes_every_parameter_of_scikit_learns():
    assert SpectralClustering().get_params() == cluster.SpectralClustering().get_params()


@pytest.mark.parametrize(
    "parameters", [{"assign_labels": "discretize"}, {"assign_labels": "cluster_qr"}, {"n_components": 3}]
)
def test_parameters_that_change_the_result_agree_with_scikit_learn(parameters):
    points, _ = datasets.make_blobs(600, centers=[[0, 0], [4, 0], [0, 5], [6, 6]], cluster_std=0.8, random_state=0)
    parameters = {"n_clusters": 4, "gamma": 0.5, "random_state": 0} | parameters
    actual, expected = (
        kind(**parameters).fit_predict(points) for kind in (SpectralClustering, cluster.SpectralClustering)
    )
    assert adjusted_rand_score(expected, actual) > 0.97


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "manhattan", "cosine"])
def test_distances_as_affinities_get_a_warning_and_similarities_do_not(metric):
    distances = pairwise_distances(datasets.make_blobs(90, 5, random_state=0)[0], metric=metric)
    np.fill_diagonal(distances, 0)
    with pytest.warns(AsmodelWarning, match="look like distances"):
        SpectralClustering(3, affinity="precomputed").fit(distances)
    for similarities in (np.exp(-distances / distances.mean()), 1 / (1 + distances / distances.max())):
        with warnings.catch_warnings(action="error"):
            SpectralClustering(3, affinity="precomputed").fit(similarities - np.eye(90))


@pytest.mark.parametrize(("gamma", "message"), [(1e6, "not fully connected.*gamma"), (1e-12, "same similarity.*gamma")])
def test_a_degenerate_kernel_names_its_cause(gamma, message):
    with pytest.warns(AsmodelWarning, match=message):
        SpectralClustering(3, gamma=gamma).fit(datasets.make_blobs(90, random_state=0)[0])
