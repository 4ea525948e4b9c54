"""`proteome`, and scores against a whole reference."""

from pathlib import Path

import pytest

import asmodel

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
NETWORKS = [FIXTURES / "alpha.tsv", FIXTURES / "beta.tsv"]
HITS = [FIXTURES / "hits.m8", FIXTURES / "gamma-hits.m8"]
PROTEOME = FIXTURES / "gamma-proteome.txt"


def find_gamma_complexes(proteome):
    complexes = asmodel.cluster(NETWORKS, HITS, proteome=proteome).complexes
    return complexes[complexes["network"] == "gamma"]


def test_a_proteome_is_a_file_or_a_list_and_gets_complexes():
    expected = find_gamma_complexes({"gamma": PROTEOME})
    assert asmodel.score(expected, FIXTURES / "gamma-reference.gmt")["f"] > 0.7
    for proteome in [{"gamma": PROTEOME.read_text().split()}, f"gamma={PROTEOME}"]:
        assert find_gamma_complexes(proteome).equals(expected)


def test_a_proteome_that_does_not_name_its_networks_proteins_is_refused():
    with pytest.raises(ValueError, match="names only 0.*`id_map`"):
        asmodel.cluster(NETWORKS[0], proteome={"alpha": PROTEOME})
