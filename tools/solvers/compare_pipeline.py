"""Compares whole `eigs` and `cluster` commands with SLEPc at its defaults, then scikit-learn's KMeans.

The peers' times leave out reading the files and building the matrix; ours include them.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from tools.common.markdown_table import header, row
from tools.common.project import BINARY, CASES, Cost, asmodel, case_arguments, cost
from tools.reference.walk_matrix import factors
from tools.solvers.adapter import Task, slepc

REPEATS = 3


def compare(job: str, ours: Cost, theirs: float) -> None:
    row(job, f"{ours.wall:.2f}", round(ours.megabytes), theirs, theirs / ours.wall, floats=".1f")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", default="yeast", choices=CASES)
    parser.add_argument("-k", type=int, default=1000)
    args = parser.parse_args()
    inputs, matrix = case_arguments(args.case), factors(args.case, largest_component=False)
    header("job", "asmodel, s", "MB", "peer, s", "ratio")

    for k in (args.k // 10, args.k):
        solve = slepc(Task(matrix, k, 1e-3, 1.0), absolute=False)
        started = time.perf_counter()
        solve()
        solving = time.perf_counter() - started
        compare(f"`eigs -k {k}` against SLEPc", cost(BINARY, "eigs", *inputs, "-k", k, repeats=REPEATS), solving)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ours = cost(BINARY, "cluster", *inputs, "-k", args.k, "-o", folder, repeats=REPEATS)
        asmodel("eigs", *inputs, "-k", args.k, "--vectors", folder / "vectors.npy")
        points = normalize(np.load(folder / "vectors.npy"))
        started = time.perf_counter()
        peer = KMeans(args.k, n_init=1, random_state=0).fit(points)
        clustering = time.perf_counter() - started
        compare(f"`cluster -k {args.k}` against SLEPc, then KMeans", ours, solving + clustering)

        # Our modules, judged on the very points that KMeans had.
        labels = np.loadtxt(folder / "modules.tsv", usecols=2, skiprows=1, delimiter="\t", dtype=int)
        inertia = sum(points[labels == label].var(axis=0).sum() * (labels == label).sum() for label in set(labels))
        reported = json.loads((folder / "run.json").read_text())["solver"][0]["inertia"]
        print(f"\nInertia: ours {inertia:.0f} ({reported:.0f} in run.json), KMeans {peer.inertia_:.0f}.")


if __name__ == "__main__":
    main()
