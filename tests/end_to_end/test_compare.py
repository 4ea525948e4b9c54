"""Checks `compare` on real networks with planted changes or none, and its report."""

import random
from collections import Counter
from itertools import combinations

import pytest
from pages import drawn, listed, shown
from runs import read_table

from tools.common.project import DATA, read_sets
from tools.quality.planted_changes import changes, empty_complexes, sampled, without

# Two complexes whose subunits have other partners too, so that they stay measured when their own interactions go.
EXOCYST = {"YER008C", "YDR166C", "YIL068C", "YPR055W", "YLR166C", "YGL233W", "YJL085W", "YBR102C"}
ARP23 = {"YDL029W", "YJR065C", "YBR234C", "YNR035C", "YLR370C", "YKL013C", "YIL062C"}
APC = {"YBL084C", "YDR118W", "YGL240W", "YHR166C", "YKL022C", "YLR102C", "YLR127C", "YNL172W", "YOR249C"}


@pytest.mark.parametrize("network", ["yeast-collins", "yeast-dip", "human-bioplex-hct116"])
@pytest.mark.parametrize("shares", [(0.85, 0.85), (1, 0.4)])
def test_samples_of_one_network_hardly_differ(tmp_path, network, shares):
    rows = read_sets(DATA / f"{network}.tsv")
    assert len(changes(tmp_path, sampled(rows, shares[0], 1), sampled(rows, shares[1], 2))) <= 2


def test_a_side_with_half_of_the_baits_has_lost_nothing(tmp_path):
    rows = read_sets(DATA / "human-bioplex-293t.tsv")
    degrees, draw = Counter(name for row in rows for name in row[:2]), random.Random(1)
    tried = {name for name in sorted(degrees) if draw.random() < 0.5}
    # The file does not say which end was the bait. It is usually the one with more partners.
    assert len(changes(tmp_path, rows, [row for row in rows if max(row[:2], key=degrees.get) in tried])) <= 2


@pytest.mark.parametrize("share", [1, 0.85])
def test_planted_losses_are_found(tmp_path, share):
    rows, subunits = read_sets(DATA / "yeast-biogrid-2011.tsv"), {"YLR370C", "YKL013C"}
    kept = without(without(rows, EXOCYST, EXOCYST), ARP23, subunits)
    found = changes(tmp_path, sampled(rows, share, 1), sampled(kept, share, 2))
    assert all(set(row["proteins"].split()) & (EXOCYST | ARP23) for row in found)
    assert any(row["specific_to"] == "a" and len(EXOCYST & set(row["lost"].split())) >= 6 for row in found)
    assert any(row["status"] == "rewired" and set(row["lost"].split()) == subunits for row in found)


def test_a_complex_that_keeps_4_of_its_interactions_is_not_shared(tmp_path):
    rows = read_sets(DATA / "yeast-collins.tsv")
    inside = [row for row in rows if set(row[:2]) <= APC]
    for seed in range(5):
        found = changes(tmp_path, rows, without(rows, APC, APC) + random.Random(seed).sample(inside, 4))
        overlaps = [len(APC & set(row["proteins"].split())) for row in found]
        assert min(overlaps) >= 2 and max(overlaps) >= 7


def test_most_of_20_emptied_complexes_are_called_between_two_cell_lines(tmp_path):
    called, _ = empty_complexes(tmp_path, 8, 0)
    assert int(called.split()[0]) >= 14
    shared = [row for row in read_table(tmp_path / "intact.tsv") if row["status"] == "shared"]
    counts = [sorted(int(row[f"observed_{side}"]) for side in "ab") for row in shared]
    assert all(3 * fewer > more for fewer, more in counts)


def test_the_report_draws_both_sides(page, tmp_path):
    names = [f"P{number:03}" for number in range(160)]
    inside = [pair for start in range(0, 160, 8) for pair in combinations(names[start : start + 8], 2)]
    rows = inside + [(name, names[at - 37]) for at, name in enumerate(names)]
    [change] = changes(
        tmp_path, rows, [row for row in rows if "P002" not in row and (row not in inside or row[0] > "P001")]
    )
    assert (change["lost"], change["unmeasured_b"]) == ("P000 P001", "P002")
    page.open(tmp_path / "out/report.html")
    shown(page, change["complex"])
    assert drawn(page) == 2 * names[:8]
    assert len(page.texts("#figure .links path")) == 28 + 10
    assert {"Measured, but not in the complex", "Not measured", "Only in a"} <= set(page.texts("#figure .legend text"))
    assert {"Lost in b", "Not measured in b"} <= set(page.texts("#evidence h3"))
    page.find("#status").send_keys("Rewired")
    assert listed(page) == [change["complex"]]
