"""Measures how many planted losses `compare` finds between two real experiments.

Each trial removes every interaction inside 20 disjoint complexes of BioPlex's HCT116 network, and compares it with the
293T network. The complexes are drawn from those that the two intact networks share.
"""

import argparse
import csv
import random
import tempfile
from pathlib import Path

from tools.common.markdown_table import header, row
from tools.common.project import DATA, asmodel, read_sets

CELL_LINES = ["human-bioplex-293t", "human-bioplex-hct116"]
EMPTIED_COUNT = 20
Rows = list[list[str]]


def sampled(rows: Rows, share: float, seed: int) -> Rows:
    draw = random.Random(seed)
    return [row for row in rows if draw.random() < share]


def without(rows: Rows, members: set[str], subunits: set[str]) -> Rows:
    """The network in which `subunits` no longer touch any of `members`."""
    return [row for row in rows if not (set(row[:2]) <= members and set(row[:2]) & subunits)]


def changes(directory: Path, first: Rows, second: Rows) -> list[dict[str, str]]:
    """The rows of `changes.tsv` that call a change."""
    for name, rows in (("a", first), ("b", second)):
        (directory / f"{name}.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    asmodel("compare", directory / "a.tsv", directory / "b.tsv", "-o", directory / "out")
    with (directory / "out/changes.tsv").open() as file:
        return [row for row in csv.DictReader(file, delimiter="\t") if row["status"] in ("specific", "rewired")]


def empty_complexes(directory: Path, min_size: int, seed: int) -> list[str]:
    """Empties complexes of HCT116 that 293T has too. Returns how many are called, and the number of other calls."""
    first, second = (read_sets(DATA / f"{network}.tsv") for network in CELL_LINES)
    if not (directory / "intact.tsv").exists():
        changes(directory, first, second)
        (directory / "out/changes.tsv").rename(directory / "intact.tsv")
    with (directory / "intact.tsv").open() as file:
        shared = [row for row in csv.DictReader(file, delimiter="\t") if row["status"] == "shared"]
    candidates = [set(row["proteins"].split()) for row in shared if int(row["size"]) >= min_size]
    emptied: list[set[str]] = []
    for members in random.Random(seed).sample(candidates, len(candidates)):
        if len(emptied) < EMPTIED_COUNT and all(members.isdisjoint(other) for other in emptied):
            emptied.append(members)
            second = without(second, members, members)
    calls = [set(change["proteins"].split()) for change in changes(directory, first, second)]
    called = sum(any(2 * len(members & call) > len(members) for call in calls) for members in emptied)
    others = sum(all(len(members & call) < 2 for members in emptied) for call in calls)
    return [f"{called} of {len(emptied)}", str(others)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--min-sizes", type=int, nargs="+", default=[6, 8])
    parser.add_argument("--trials", type=int, default=3)
    arguments = parser.parse_args()
    header("smallest complex", "seed", "emptied complexes called", "other calls")
    with tempfile.TemporaryDirectory() as directory:
        for min_size in arguments.min_sizes:
            for seed in range(arguments.trials):
                row(str(min_size), str(seed), *empty_complexes(Path(directory), min_size, seed))


if __name__ == "__main__":
    main()
