"""`score`, `enrich` and `--method mcl` on real data, against independent implementations."""

import csv
import io
import json
import sys

import numpy as np
import pytest
from goatools.ratio import get_terms
from scipy.stats import false_discovery_control, hypergeom
from sklearn.metrics import normalized_mutual_info_score

from tools.common.project import ANNOTATIONS, DATA, ONTOLOGY, REFERENCES, asmodel, read_sets, run, species
from tools.timing.compare_goatools import informative, load_study, unpack
from tools.timing.compare_mcl import compare, labels


@pytest.fixture(scope="module", params=["yeast-dip", "human-hprd"])
def clustered(request, tmp_path_factory):
    """A network, and the real mcl's clusters of it."""
    network, clusters = DATA / f"{request.param}.tsv", tmp_path_factory.mktemp("mcl") / "clusters.txt"
    run("mcl", network, "--abc", "-I", 2.5, "-o", clusters)
    return network, clusters


def score(clusters, reference, network, *options):
    return json.loads(asmodel("score", clusters, "--reference", reference, "--network", network, "--json", *options))


def test_score_agrees_with_the_oracle(clustered):
    network, clusters = clustered
    reference = DATA / REFERENCES[species(network.name)]
    for predicted, known in [(clusters, reference), (reference, clusters), (reference, reference)]:
        ours = score(predicted, known, network)
        oracle = json.loads(run(sys.executable, "-m", "tools.reference.oracle", "score", predicted, known, network))
        for key in ("predicted", "matched", "precision", "recall", "f", "matching_ratio"):
            assert ours[key] == pytest.approx(oracle[key], rel=1e-12), key


def test_nmi_agrees_with_scikit_learn(clustered, tmp_path):
    network, clusters = clustered
    run("mcl", network, "--abc", "-I", 4, "-o", tmp_path / "finer.txt")
    expected = normalized_mutual_info_score(labels(clusters), labels(tmp_path / "finer.txt"))
    assert score(clusters, tmp_path / "finer.txt", network)["nmi"] == pytest.approx(expected, rel=1e-9)


def test_enrich_has_the_counts_of_goatools_and_the_tails_of_scipy(clustered, tmp_path):
    network, clusters = clustered
    gaf, obo = DATA / ANNOTATIONS[species(network.name)], DATA / ONTOLOGY
    table = asmodel("enrich", clusters, "--network", network, "--annotations", gaf, "--ontology", obo)
    rows = list(csv.DictReader(io.StringIO(table), delimiter="\t", quoting=csv.QUOTE_NONE))

    study = load_study(network, unpack(gaf, tmp_path), unpack(obo, tmp_path))
    tested = informative(study)
    expected = {
        (str(number), term): (len(carriers), len(cluster), len(study.go2popitems[term]), study.pop_n, carriers)
        for number, cluster in enumerate(read_sets(clusters), 1)
        for term, carriers in get_terms("study", cluster, study.assoc, study.obo_dag, None).items()
        if term in tested
    }
    columns = ("count", "cluster_size", "network_count", "network_size")
    counts = np.array([[int(row[column]) for column in columns] for row in rows])
    found = {
        (row["cluster"], row["term"]): (*numbers, set(row["proteins"].split()))
        for row, numbers in zip(rows, counts.tolist(), strict=True)
    }
    assert len(found) == len(rows) > 10_000
    assert not {key for key in found.keys() | expected.keys() if found.get(key) != expected.get(key)}

    tables, table_of_row = np.unique(counts, axis=0, return_inverse=True)
    hits, drawn, marked, population = tables.T
    p_values = hypergeom.sf(hits - 1, population, marked, drawn)[table_of_row]
    np.testing.assert_allclose([float(row["p_value"]) for row in rows], p_values, rtol=1e-6)
    first = np.array([row["cluster"] == "1" for row in rows])
    q_values = false_discovery_control(np.pad(p_values[first], (0, len(tested) - first.sum()), constant_values=1))
    np.testing.assert_allclose([float(row["q_value"]) for row in rows[: first.sum()]], q_values[: first.sum()], 1e-6)


@pytest.mark.parametrize("network", ["yeast-collins", "yeast-dip"])
def test_mcl_agrees_with_the_real_one(network, tmp_path):
    assert compare(DATA / f"{network}.tsv", 2.0, 2, tmp_path).nmi >= 0.95
