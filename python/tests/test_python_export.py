"""Scores, interactions, graphs and exports in Python. The command is the truth."""

import pickle
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from fixture_files import ALPHA, BETA, HITS

import asmodel
from tools.common.project import asmodel as run_command


@pytest.fixture(scope="module")
def result():
    return asmodel.cluster({"alpha": ALPHA, "beta": BETA}, HITS)


@pytest.fixture(scope="module")
def directory(result, tmp_path_factory):
    path = tmp_path_factory.mktemp("run")
    result.write(path)
    return path


@pytest.fixture(scope="module")
def scores(result):
    proteins = result.modules.query("network == 'alpha'")["protein"]
    values = pd.Series(np.random.default_rng(0).normal(size=len(proteins)), index=proteins, name="logFC")
    values[result.complexes["proteins"][0].split()] += 4
    return values


def test_a_series_a_frame_and_the_command_give_one_rank_test(result, directory, scores, tmp_path):
    shifts = result.query(scores)
    assert (shifts["group"][0], shifts["effect"][0] > 1) in {(name, True) for name in shifts["complex"][:3]}
    assert shifts.set_index("complex")["q_value"]["C1"] < 0.01
    pd.testing.assert_frame_equal(result.query(scores.to_frame(), score_column="logFC"), shifts)
    scores.to_csv(tmp_path / "scores.csv")
    run_command("query", directory, tmp_path / "scores.csv", "--score-column", "logFC", "-o", tmp_path / "shifts.tsv")
    assert pd.read_table(tmp_path / "shifts.tsv")["q_value"].tolist() == pytest.approx(shifts["q_value"].tolist())
    with pytest.raises(ValueError, match="score_column"):
        result.query(scores.to_frame())
    arguments = ["--scores", tmp_path / "scores.csv", "--score-column", "logFC", "--format", "svg"]
    assert result.draw(scores).svg == run_command("export", directory, *arguments)
    assert result.draw("C2", scores=scores).svg == run_command("export", directory, "--cluster", "C2", *arguments)


def test_a_bait_is_chosen_in_a_frame_and_marked(result):
    first, last = (
        members.split() for members in result.complexes.query("network == 'alpha'")["proteins"].iloc[[0, -1]]
    )
    rows = [(members[0], prey, prey, 7.5, 0.0) for members in (first, last) for prey in members[1:]]
    saint = pd.DataFrame(rows, columns=["Bait", "Prey", "PreyGene", "AvgSpec", "BFDR"])
    answer = result.query(saint, bait=first[0])
    assert answer["list_size"][0] == len(first) - 1 and set(answer["hit_counts"][0].split()) == {"7.5"}
    assert ">Bait<" in result.draw(protein=saint, bait=first[0]).svg
    assert f"with {first[0]}, count 7.5, BFDR 0" in result.dot_plot(saint).svg


def test_the_interactions_are_the_networks(result):
    own = result.interactions.query("network == 'alpha'")
    expected = asmodel.read_network(ALPHA)
    assert set(map(frozenset, own[["protein_a", "protein_b"]].values)) == set(map(frozenset, expected.values[:, :2]))


def test_a_graph_has_the_members_and_their_interactions(result):
    members = set(result.complexes["proteins"][0].split())
    graph = result.to_networkx("C1")
    assert set(graph) == set(result.complexes["symbols"][0].split())
    inside = result.interactions[["protein_a", "protein_b"]].isin(members).all(axis=1)
    assert sum(kind == "observed" for *_, kind in graph.edges(data="interaction")) == inside.sum()
    assert len(result.to_networkx()) == len(result.members.drop_duplicates(["network", "protein"]))


@pytest.mark.parametrize("extension", ["tsv", "gmt", "cx2", "graphml", "svg"])
def test_export_writes_the_commands_file(result, directory, tmp_path, extension):
    path, threshold = tmp_path / f"confident.{extension}", result.complexes["confidence"][3]
    result.export(path, min_confidence=threshold)
    assert path.read_text() == run_command("export", directory, "--min-confidence", threshold, "--format", extension)
    with pytest.raises(OSError, match="run"):
        result.export(directory / "complexes.tsv")


def test_conservation_is_the_commands_table(result, directory):
    expected = pd.read_table(directory / "conservation.tsv", keep_default_na=False)
    assert result.conservation.values.tolist() == expected.values.tolist() != []


def test_a_comparison_takes_measured_proteins_and_is_loaded_and_exported(tmp_path):
    names = [f"P{number:03}" for number in range(160)]
    intact = pd.DataFrame(pair for start in range(0, 160, 8) for pair in combinations(names[start : start + 8], 2))
    comparison = asmodel.compare({"wt": intact, "ko": intact[28:]}, measured={"ko": names})
    assert comparison.changes["specific_to"][0] == "wt"
    comparison.write(tmp_path / "out")
    for restored in (asmodel.load(tmp_path / "out"), pickle.loads(pickle.dumps(comparison))):
        pd.testing.assert_frame_equal(restored.changes, comparison.changes)
        assert restored.draw("C1") == comparison.draw("C1")
    comparison.export(tmp_path / "changes.tsv")
    assert (tmp_path / "changes.tsv").read_text() == (tmp_path / "out/changes.tsv").read_text()
