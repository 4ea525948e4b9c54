"""The paper's Figure 2, and the verdicts of its page."""

from statistics import mean

from tools.manual.paper import figure_2
from tools.manual.paper_page import outcome, verdict


def test_asmodel_withstands_more_noise_than_the_plain_walk_and_ncut(tmp_path):
    noise = figure_2([0.5, 0.6], tmp_path)
    for level, pairs in noise["asmodel"].items():
        assert mean(pairs) > max(mean(noise["walk"][level]), mean(noise["ncut"][level]))


def test_a_narrow_lead_is_not_a_win():
    assert [outcome(ours, 100) for ours in (90, 98, 102, 110)] == ["behind", "level", "level", "ahead"]


def test_a_claim_holds_only_if_every_comparison_bears_it_out():
    assert verdict(["ahead", "ahead"]) == verdict(["ahead", "level"], level_is_enough=True) == "holds"
    assert verdict(["ahead", "level"]) == verdict(["ahead", "behind"]) == "holds in part"
    assert verdict(["level", "behind"]) == "does not hold"
