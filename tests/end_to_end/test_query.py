"""Checks `query` on the genome case against SciPy, and on random lists."""

import csv
import gzip
import random
from xml.etree import ElementTree

import numpy as np
import pytest
from runs import read_table
from scipy.stats import false_discovery_control, hypergeom, mannwhitneyu, norm, spearmanr

from tools.common.project import DATA, asmodel, read_sets

HUMAN = "human-biogrid-2019"


@pytest.fixture(scope="module")
def proteins():
    return sorted({name for pair in read_sets(DATA / f"{HUMAN}.tsv") for name in pair})


def query(directory, *arguments):
    return list(csv.DictReader(asmodel("query", directory, *arguments).splitlines(), delimiter="\t"))


@pytest.mark.parametrize("others", [None, 6000])
def test_p_and_q_values_are_scipys(genome, proteins, tmp_path, others):
    rows = (row for row in read_table(genome / "complexes.tsv") if row["network"] == HUMAN)
    complexes = {row["complex"]: set(row["proteins"].split(" ")) for row in rows}
    draw = random.Random(1)
    listed = {
        *draw.sample(proteins, 300),
        *(name for all in list(complexes.values())[:40:4] for name in sorted(all)[::2]),
    }
    background = listed | set(draw.sample(proteins, others) if others else proteins)
    (tmp_path / "list.txt").write_text("\n".join(listed))
    (tmp_path / "background.txt").write_text("\n".join(background))
    answer = query(genome, tmp_path / "list.txt", *(["--background", tmp_path / "background.txt"] if others else []))

    tested = {name: members & background for name, members in complexes.items() if members & background}
    p_values = [hypergeom.sf(len(all & listed) - 1, len(background), len(listed), len(all)) for all in tested.values()]
    expected = dict(zip(tested, zip(p_values, false_discovery_control(p_values), strict=True), strict=True))
    assert {row["complex"] for row in answer} == {name for name, members in tested.items() if members & listed}
    for row in answer:
        assert (float(row["p_value"]), float(row["q_value"])) == pytest.approx(
            expected[row["complex"]], rel=1e-6, abs=0
        )
        assert set(row["others"].split()) == complexes[row["complex"]] - listed


def test_random_lists_seldom_hit_anything(genome, proteins, tmp_path):
    def is_hit(seed):
        (tmp_path / "list.txt").write_text("\n".join(random.Random(seed).sample(proteins, (20, 200, 2000)[seed % 3])))
        return any(float(row["q_value"]) <= 0.05 for row in query(genome, tmp_path / "list.txt"))

    assert sum(map(is_hit, range(100))) <= 5


def test_the_preys_of_a_published_pull_down_hit_stripak(genome):
    answer = query(genome, DATA / "evidence/human-hippo-saint.txt.gz")
    assert any({"STRN", "STRN3", "STRN4"} <= set(row["hits"].split()) for row in answer[:5])


def test_nested_sets_form_one_group_and_one_block_of_the_dot_plot(genome, tmp_path):
    saint = DATA / "evidence/human-hippo-saint.txt.gz"
    answer = query(genome, saint, "--dot-plot", tmp_path / "dots.svg")
    stripak = [row for row in answer if {"STRN", "STRN3"} <= set(row["hits"].split())]
    assert len({row["group"] for row in stripak}) == 1
    with gzip.open(saint, "rt") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["PreyGene"] == "STRN4"]
    passing = [row for row in rows if float(row["BFDR"]) <= 0.05]
    index = stripak[0]["hits"].split().index("STRN4")
    assert float(stripak[0]["hit_counts"].split()[index]) == max(float(row["AvgSpec"]) for row in passing)
    assert float(stripak[0]["hit_bfdrs"].split()[index]) == min(float(row["BFDR"]) for row in passing)
    blocks = [
        list(block.itertext()) for block in ElementTree.parse(tmp_path / "dots.svg").iterfind(".//*[@class='complex']")
    ]
    [block] = [texts for texts in blocks if "STRN4" in texts]
    assert "STRN3" in block
    assert all(any(text.startswith(f"STRN4 with {row['Bait']},") for text in block) for row in passing)


def read_complexes(genome):
    rows = (row for row in read_table(genome / "complexes.tsv") if row["network"] == HUMAN)
    return {row["complex"]: row["proteins"].split(" ") for row in rows}


def query_scores(genome, path, scores, *options):
    """Writes `scores` as DESeq2's results are written by `write.csv`, and tests them."""
    rows = "".join(f'"{name}",100,{score!r},NA\n' for name, score in scores.items())
    path.write_text(f'"","baseMean","log2FoldChange","padj"\n{rows}')
    return query(genome, path, "--score-column", "log2FoldChange", *options)


def test_the_rank_test_agrees_with_scipy_and_with_permutations(genome, proteins, tmp_path):
    complexes, generator = read_complexes(genome), np.random.default_rng(1)
    names = [name for name in proteins if generator.random() < 0.8]
    scores = dict(zip(names, generator.standard_t(3, len(names)).tolist(), strict=True))
    large = [name for name in complexes if len(complexes[name]) >= 15]
    shifts = {large[0]: 3, large[-1]: -3}
    for name, shift in shifts.items():
        scores |= {member: scores[member] + shift for member in complexes[name] if member in scores}
    answer = query_scores(genome, tmp_path / "scores.csv", scores, "--correlation", 0)
    assert all(float(row["effect"]) * shifts[row["complex"]] > 0 for row in answer if row["complex"] in shifts)
    assert set(shifts) <= {row["complex"] for row in answer if float(row["q_value"]) < 0.001}

    values = np.array(list(scores.values()))
    quantiles = norm.ppf((values.argsort().argsort() + 1) / (len(values) + 1))
    index_of = {name: index for index, name in enumerate(scores)}
    members = [[index_of[name] for name in complexes[row["complex"]] if name in scores] for row in answer]
    variances = [quantiles.var() / len(own) * (len(values) - len(own)) / (len(values) - 1) for own in members]
    z_values = np.array([quantiles[own].mean() for own in members]) / np.sqrt(variances)
    p_values = 2 * norm.sf(abs(z_values))
    for column, expected in {"p_value": p_values, "q_value": false_discovery_control(p_values)}.items():
        assert [float(row[column]) for row in answer] == pytest.approx(expected, rel=1e-6, abs=0)
    for own, row in list(zip(members, answer, strict=True))[20:200:30]:
        means = generator.choice(quantiles, (100_000, len(own))).mean(axis=1)
        assert np.mean(abs(means) >= abs(float(row["effect"]))) == pytest.approx(float(row["p_value"]), rel=0.15)
    wilcoxon = [mannwhitneyu(values[own], np.delete(values, own)).statistic / len(own) for own in members[::10]]
    assert spearmanr(wilcoxon, [float(row["effect"]) for row in answer[::10]]).statistic > 0.95


@pytest.mark.parametrize("correlation", [0, 0.15])
def test_null_scores_seldom_give_a_call(genome, proteins, tmp_path, correlation):
    complexes = read_complexes(genome)

    def has_call(seed):
        draw = random.Random(seed)
        factors = {name: draw.gauss() for name in complexes}
        shared = {
            member: factors[name]
            for name in sorted(complexes, key=lambda name: len(complexes[name]))
            for member in complexes[name]
        }
        weights = correlation**0.5, (1 - correlation) ** 0.5
        scores = {name: weights[0] * shared.get(name, draw.gauss()) + weights[1] * draw.gauss() for name in proteins}
        return float(query_scores(genome, tmp_path / "scores.csv", scores)[0]["q_value"]) <= 0.05

    # At a rate of 0.05, more than 5 of 40 has a probability of 0.014.
    assert sum(map(has_call, range(40))) <= 5
