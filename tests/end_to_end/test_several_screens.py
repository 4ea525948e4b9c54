"""Runs the commands of the page on several screens, on the real screens."""

import gzip

from runs import read_table
from test_tutorial import follow

from tools.common.project import DATA

SCREENS = {
    "293T": "bioplex-293t",
    "HCT116": "bioplex-hct116",
    "opencell": "opencell",
    "fractions": "havugimana",
    "huri": "huri",
}


def read_rows(name):
    return [line.split("\t") for line in gzip.decompress((DATA / name).read_bytes()).decode().splitlines()[1:]]


def test_the_map_has_each_gene_once_under_its_current_symbol(tmp_path):
    for name, screen in SCREENS.items():
        (tmp_path / f"{name}.tsv").symlink_to(DATA / f"human-{screen}.tsv")
    synonyms = {row[0]: "-" for row in read_rows("human-ids.tsv.gz")} | dict(read_rows("human-synonyms.tsv.gz"))
    with gzip.open(tmp_path / "Homo_sapiens.gene_info.gz", "wt") as gene_info:
        gene_info.write("#tax_id\tGeneID\tSymbol\tLocusTag\tSynonyms\n")
        gene_info.writelines(f"9606\t0\t{symbol}\t-\t{names}\n" for symbol, names in synonyms.items())
    follow("several-screens.md", tmp_path)
    complexes = read_table(tmp_path / "map/complexes.tsv")
    assert {row["network"] for row in complexes} == {"293T+4"}
    members = {name for row in complexes for name in row["proteins"].split()}
    assert {"TEPSIN", "SEPTIN2", "MBD3"} <= members
    assert not {"C17orf56", "SEPT2", "DPEP3"} & members
