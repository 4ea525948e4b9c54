"""Runs of `cluster` that several tests read."""

import csv
from itertools import combinations
from pathlib import Path

from tools.common.project import asmodel, read_sets
from tools.manual.picture import FIXTURES

MARKUP = ["<img/src=x/onerror=a()>", "</script><b>", "a\"b'c", "{{7*7}}${7*7}", "&amp]]>", "<!--<script>"]
MARKUP_NETWORK = "<i>&\"net'{{7}}"
MARKUP_COMPLEX = "</text><script>a()</script> & {% raw %}"


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def cluster_markup(folder: Path) -> str:
    """Clusters a network whose file, one known complex and its members have markup for names.

    Returns the identifier of the complex that is found for it.
    """
    network, reference = folder / f"{MARKUP_NETWORK}.tsv", folder / "known.gmt"
    edges = map("\t".join, [*read_sets(FIXTURES / "alpha.tsv"), *combinations(MARKUP, 2)])
    network.write_text("\n".join(edges) + "\n")
    reference.write_text("\t".join([MARKUP_COMPLEX, "na", *MARKUP]) + "\n")
    asmodel("cluster", network, "--reference", reference, "-o", folder)
    rows = read_table(folder / "complexes.tsv")
    return next(row["complex"] for row in rows if set(MARKUP) <= set(*csv.reader([row["proteins"]], delimiter=" ")))
