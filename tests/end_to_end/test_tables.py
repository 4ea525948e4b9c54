"""A run's tables, as pandas, R, a spreadsheet and asmodel itself read them back."""

import csv
import json
from itertools import combinations

import openpyxl
import pandas as pd
import pytest

from tools.common.project import asmodel, read_sets, run
from tools.manual.picture import FIXTURES

NAMES = ["SEPT2", "1E10", "heat shock 70", "a=b", '"quoted', "'5-prime", 'mid"dle']
FORMULA = '=HYPERLINK("x")'
SHEETS = {"Complexes": "complexes.tsv", "Members": "members.tsv", "Conserved": "conserved.tsv"}


def write(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows(rows)


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    write(folder / "alpha.tsv", [*read_sets(FIXTURES / "alpha.tsv"), *combinations(NAMES, 2)])
    write(folder / "known.gmt", [[FORMULA, "na", *NAMES]])
    networks = folder / "alpha.tsv", FIXTURES / "beta.tsv", "--similarity", FIXTURES / "hits.m8"
    go = "--annotations", FIXTURES / "beta.gaf", "--ontology", FIXTURES / "go.obo"
    asmodel("cluster", *networks, *go, "--reference", folder / "known.gmt", "-o", folder / "out")
    return folder / "out"


def frame(path):
    return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)


def test_pandas_reads_every_name_as_it_was_given(out):
    for table in ("modules.tsv", "members.tsv"):
        assert set(NAMES) <= set(pd.read_csv(out / table, sep="\t").protein)
    lists = csv.reader(frame(out / "complexes.tsv").proteins, delimiter=" ")
    assert sorted(NAMES) in list(lists)


def test_r_reads_what_pandas_does(out, tmp_path):
    script = "a <- commandArgs(TRUE); write.csv(read.delim(a[1], colClasses = 'character'), a[2], row.names = FALSE)"
    for path in out.glob("*.tsv"):
        run("Rscript", "-e", script, path, tmp_path / "copy.csv")
        assert pd.read_csv(tmp_path / "copy.csv", dtype=str, keep_default_na=False).equals(frame(path)), path.name


@pytest.mark.parametrize("table", ["alpha.complexes.txt", "complexes.tsv", "members.tsv"])
def test_score_reads_the_same_complex_back(out, table):
    files = "--network", out.parent / "alpha.tsv", "--reference", out.parent / "known.gmt"
    assert json.loads(asmodel("score", out / table, *files, "--json"))["matching_ratio"] == 1


def test_no_cell_starts_a_formula(out):
    assert f"'{FORMULA}" in set(frame(out / "complexes.tsv").name)
    for path in [*out.glob("*.tsv"), *out.glob("*.txt")]:
        with path.open(newline="") as file:
            assert not [cell for row in csv.reader(file, delimiter="\t") for cell in row if cell[:1] in set("=+-@")]


def test_the_workbook_holds_the_tables_with_names_as_text(out):
    book = openpyxl.load_workbook(out / "complexes.xlsx")
    for sheet, table in SHEETS.items():
        with (out / table).open(newline="") as file:
            for cells, texts in zip(book[sheet].rows, csv.reader(file, delimiter="\t"), strict=True):
                for cell, text in zip(cells, texts, strict=True):
                    assert cell.data_type != "f"
                    assert cell.value == (text if cell.data_type == "s" else float(text) if text else None)
    assert set(NAMES) <= {cell.value for cell in book["Members"]["B"]}
    explained = {(sheet, title) for sheet, title, meaning in book["About"].values if meaning}
    assert {(sheet.title, cell.value) for sheet in book.worksheets[:-1] for cell in sheet[1]} <= explained
