"""A list or table that is pasted into the report, with `query` as the truth."""

import csv
import json
from itertools import combinations, pairwise
from pathlib import Path

import pytest
from pages import listed
from runs import read_table
from test_report_search import CLIQUES, EXOSOME

from tools.common.project import asmodel, read_sets

CASES = json.loads((Path(__file__).parent / "list_cases.json").read_text())
CHAIN = [f"X{number}" for number in range(3000)]


@pytest.fixture(scope="module")
def human(tmp_path_factory):
    directory = tmp_path_factory.mktemp("lists")
    edges = [*(pair for members in CLIQUES.values() for pair in combinations(members, 2)), *pairwise(CHAIN)]
    (directory / "net.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in edges))
    aliases = (f"{name}\tP{11111 * number}\tENSP{number:011}\n" for number, name in enumerate(EXOSOME, 1))
    (directory / "ids.tsv").write_text("".join(aliases))
    asmodel("cluster", directory / "net.tsv", "--id-map", directory / "ids.tsv", "-k", 10, "-o", directory)
    return directory


def run_query(*arguments):
    return list(csv.DictReader(asmodel("query", *arguments).splitlines(), delimiter="\t"))


def assert_same_answer(page, expected):
    saved = csv.DictReader(page.download("#save-table", "tsv").splitlines(), delimiter="\t")
    actual = {row["complex"]: float(row["list_q_value"]) for row in saved}
    assert actual == pytest.approx({row["complex"]: float(row["q_value"]) for row in expected}, rel=1e-6, abs=0)


@pytest.mark.parametrize("case", CASES)
def test_a_pasted_list_gets_the_q_values_of_query(page, human, tmp_path, case):
    (tmp_path / "list.txt").write_bytes(CASES[case].encode())
    page.open(human / "report.html")
    page.paste("#search", CASES[case])
    assert_same_answer(page, run_query(human, tmp_path / "list.txt"))


def test_the_species_filter_narrows_the_test(page, run):
    names = ",".join(name for species in ("alpha", "beta") for name in read_sets(run / f"{species}.complexes.txt")[0])
    page.open(run / "report.html")
    page.paste("#search", names)
    page.find("#network").send_keys("beta")
    assert_same_answer(page, run_query(run, names, "--network", "beta"))


def test_a_table_of_scores_is_not_tested_as_hits(page, human):
    page.open(human / "report.html")
    rows = "".join(f"{name}\t{number / 100}\n" for number, name in enumerate(EXOSOME + CHAIN[:1600]))
    page.paste("#search", f"gene\tlog2FoldChange\n{rows}")
    assert listed(page) == []
    assert "--score-column" in page.text("#scores") and "log2FoldChange" in page.text("#scores")


def test_a_long_list_puts_few_links_before_the_tabs(page, human):
    page.open(human / "report.html")
    page.paste("#search", " ".join(EXOSOME + CHAIN[:1000]))
    assert len(page.texts("#answer a, #answer button")) < 20
    page.click("#alone .unfold")
    assert len(page.texts("#alone a")) == 1000


def test_a_low_screen_shows_rows_under_a_pasted_list(page, human):
    page.open(human / "report.html", width=844, height=390)
    page.paste("#search", " ".join([*EXOSOME, "PSMA1", "RELA", *CHAIN[:300], *(f"NO{number}" for number in range(99))]))
    first_rows = (
        "[...document.querySelectorAll('#rows tr')].slice(0, 4).reduce((sum, row) => sum + row.offsetHeight, 0)"
    )
    assert page.evaluate(first_rows) <= page.find("#rows").get_property("clientHeight")


def test_the_listed_rows_are_saved_as_export_writes_them(page, run):
    page.open(run / "report.html")
    page.click("#sort-size")
    page.paste("#least-size", "5")
    for tab in ("complex", "conserved", "module"):
        page.click(f"#tab-{tab}")
        assert page.download("#save-table", "tsv") == asmodel("export", run, "-c", ",".join(listed(page)), "-f", "tsv")


def test_a_filter_compares_the_values_that_are_shown(page, run):
    page.open(run / "report.html")
    displayed = dict(zip(listed(page), page.texts("#rows tbody td:nth-child(4)"), strict=True))
    rounded_up = [row for row in read_table(run / "complexes.tsv") if row["complex"] in displayed]
    limit = next(shown for row in rounded_up if float(shown := displayed[row["complex"]]) > float(row["confidence"]))
    page.paste("#least-confidence", limit)
    assert set(listed(page)) == {name for name, confidence in displayed.items() if float(confidence) >= float(limit)}
