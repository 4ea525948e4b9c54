"""Compares `--method mcl` with the real mcl: agreement, and time on the same threads."""

import argparse
import os
import tempfile
from pathlib import Path
from typing import NamedTuple

from sklearn.metrics import normalized_mutual_info_score

from tools.common.markdown_table import header, row
from tools.common.project import DATA, Seconds, asmodel, read_sets, run, timed

YEAST = ["yeast-collins", "yeast-dip", "yeast-biogrid-2011", "yeast-biogrid-2019"]


class Comparison(NamedTuple):
    nmi: float
    # `sweep` at one inflation, which does the job of mcl and no more.
    ours: Seconds
    # `cluster`, which goes on to find complexes and draw the report.
    whole: Seconds
    theirs: Seconds


def labels(path: Path) -> list[int]:
    """Each protein's cluster, in the order of their names."""
    return [label for _, label in sorted((p, label) for label, row in enumerate(read_sets(path)) for p in row)]


def compare(network: Path, inflation: float, threads: int, folder: Path) -> Comparison:
    """Each time is of a whole command, from the text file to the output."""
    options = [f"ours={network}", "--method", "mcl", "--inflation", inflation, "--threads", threads]
    ours = timed(asmodel, "sweep", *options, "--modules", folder)
    whole = timed(asmodel, "cluster", *options, "-o", folder / "run")
    theirs = timed(run, "mcl", network, "--abc", "-I", inflation, "-te", threads, "-o", folder / "theirs.txt")
    nmi = normalized_mutual_info_score(labels(folder / "run/ours.modules.txt"), labels(folder / "theirs.txt"))
    return Comparison(nmi, ours, whole, theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", type=Path, default=[DATA / f"{name}.tsv" for name in YEAST])
    parser.add_argument("--inflation", type=float, default=2.0)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--cpu", action="store_true", help="compare CPU time, as on a busy machine")
    args = parser.parse_args()
    header("network", "NMI", "mcl, s", "`sweep`, s", "ratio", "`cluster`, s", "ratio")
    for network in args.networks:
        with tempfile.TemporaryDirectory() as folder:
            nmi, *times = compare(network, args.inflation, args.threads, Path(folder))
        ours, whole, theirs = (seconds.cpu if args.cpu else seconds.wall for seconds in times)
        row(
            network.stem,
            f"{nmi:.4f}",
            theirs,
            ours,
            f"{theirs / ours:.1f}",
            whole,
            f"{theirs / whole:.1f}",
            floats=".2f",
        )


if __name__ == "__main__":
    main()
