"""The report of a comparison: its verdicts, knock-outs and long names."""

from itertools import combinations
from xml.etree import ElementTree

import pytest
from pages import drawn, highlighted, listed, shown
from runs import read_table

from tools.common.project import asmodel

NAMES = [f"P{number:03}" for number in range(400)]
CONDITIONS = [f"HEK293T_cells_in_suspension_whole-cell_{treatment}" for treatment in ("DMSO", "rapamycin")]
# The members of the second complex, one of the third, and the least connected one of the large complex.
KNOCKED_OUT = {*NAMES[8:16], "P016", "P399"}


@pytest.fixture(scope="module")
def comparison(tmp_path_factory):
    """Forty complexes of 8 and one of 80. The treatment empties the first, and removes some proteins altogether."""
    directory = tmp_path_factory.mktemp("private-directory")
    inside = [pair for start in range(0, 320, 8) for pair in combinations(NAMES[start : start + 8], 2)]
    inside += [pair for pair in combinations(NAMES[320:], 2) if pair[1] != "P399" or pair[0] < "P390"]
    outside = [(name, NAMES[index - 37]) for index, name in enumerate(NAMES[:320]) if index >= 37]
    outside += [(name, NAMES[index + 100]) for index, name in enumerate(NAMES[:37])]
    treated = [pair for pair in inside if pair[1] > "P007"] + outside
    sides = [inside + outside + [("P100/P101", "P200")], [pair for pair in treated if KNOCKED_OUT.isdisjoint(pair)]]
    for condition, edges in zip(CONDITIONS, sides, strict=True):
        (directory / f"{condition}.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in edges))
    asmodel("compare", *(directory / f"{condition}.tsv" for condition in CONDITIONS), "-o", directory / "out")
    return directory / "out"


def find_complex(comparison, protein):
    return next(row for row in read_table(comparison / "changes.tsv") if protein in row["proteins"].split())


def test_a_knock_out_follows_the_changes_and_each_verdict_has_its_grounds(page, comparison):
    lost, knocked_out, shared = (find_complex(comparison, name)["complex"] for name in ("P000", "P008", "P040"))
    page.open(comparison / "report.html")
    assert listed(page)[0] == lost and knocked_out in listed(page)[1:3]
    assert page.text(f"tr[data-cluster={knocked_out}] .missing") == "all 8 missing in …rapamycin"
    for name, grounds in {lost: "would be expected", knocked_out: "knock-out", shared: "would have been seen"}.items():
        page.click(f"tr[data-cluster={name}]")
        shown(page, name)
        assert grounds in page.text("#verdict")
    assert {"shared", "undecided", "not measured"} <= set(page.texts(".definitions dt"))


def test_long_names_of_sides_stay_distinct(page, comparison):
    page.open(comparison / "report.html")
    first, second = page.texts("#figure .panel + text")
    assert first.endswith("DMSO") and second.endswith("rapamycin") and "…" in second


def test_a_protein_that_is_added_under_a_figure_keeps_its_state(page, comparison):
    page.open(comparison / "report.html", "#" + find_complex(comparison, "P399")["complex"])
    assert "P399" not in drawn(page)
    page.paste("#search", "P399")
    assert highlighted(page) == ["P399", "P399"]
    for text in (page.download("#save"), asmodel("export", comparison, "--protein", "P399", "--format", "svg")):
        figure = ElementTree.fromstring(text)
        nodes = [node for node in figure.iterfind(".//*[@data-protein]") if node[0].text == "P399"]
        assert [node[1].get("stroke-dasharray") for node in nodes] == [None, "1 3"]
        assert {"Not measured", "In your list"} <= set(figure.itertext())


def test_a_pasted_list_keeps_the_q_value_of_the_change(page, comparison):
    page.open(comparison / "report.html")
    page.paste("#search", " ".join(NAMES[:4]))
    assert page.texts("#rows th")[-2:] == ["List q", "Change q"]
    expected = float(find_complex(comparison, "P000")["q_value"])
    assert float(page.text("#rows tbody td:last-child")) == pytest.approx(expected, rel=0.05, abs=0)


def test_warnings_name_no_directory(page, comparison):
    assert "private-directory" in (comparison / "run.json").read_text().partition('"warnings"')[2].partition("]")[0]
    assert "private-directory" not in (comparison / "report.html").read_text()
    page.open(comparison / "report.html")
    assert f"{CONDITIONS[0]}.tsv" in page.text("#warnings")
