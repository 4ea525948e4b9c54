"""Times the paper's 30-value sweep against its parts: one eigensolve at the largest k, and 30 k-means runs.

The parts are timed inside a second sweep, which starts every k-means afresh. They leave out reading, conductances and
scores; the whole commands include them.
"""

import argparse
import csv
import re
import subprocess
import time
from typing import NamedTuple

from tools.common.markdown_table import header, row
from tools.common.project import BINARY, CASES, DATA, REFERENCES, case_arguments, species


class Sweep(NamedTuple):
    whole: float
    eigensolve: float
    kmeans: float
    # The sum of conductances at each k.
    conductances: list[float]


def sweep(*arguments: object) -> Sweep:
    started = time.perf_counter()
    done = subprocess.run([BINARY, "sweep", "-v", *map(str, arguments)], capture_output=True, text=True, check=True)
    whole = time.perf_counter() - started

    def seconds(phase: str) -> float:
        return sum(map(float, re.findall(rf"^{phase}.*: ([\d.]+) s$", done.stderr, re.MULTILINE)))

    by_k = {row["k"]: float(row["conductance"]) for row in csv.DictReader(done.stdout.splitlines(), delimiter="\t")}
    return Sweep(whole, seconds("eigensolve"), seconds("kmeans"), list(by_k.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", default="yeast", choices=CASES)
    parser.add_argument("-k", default="100:3000:100")
    args = parser.parse_args()
    references = {f"--reference={DATA / REFERENCES[species(network)]}" for network in CASES[args.case].networks}
    inputs = [*case_arguments(args.case), *sorted(references), "-k", args.k]
    fresh, default = sweep(*inputs, "--independent"), sweep(*inputs)
    header("command", "whole, s", "eigensolve, s", "k-means, s", "whole / parts")
    for name, run in [("sweep --independent", fresh), ("sweep", default)]:
        ratio = run.whole / (fresh.eigensolve + fresh.kmeans)
        row(f"`{name}`", run.whole, run.eigensolve, run.kmeans, f"{ratio:.2f}", floats=".1f")
    pairs = zip(default.conductances, fresh.conductances, strict=True)
    # With no more modules than components, no walk leaves a module.
    excess = max((ours / theirs - 1 for ours, theirs in pairs if theirs), default=0)
    print(f"\nStarting from the k before raises the sum of conductances by at most {excess:.2%}.")


if __name__ == "__main__":
    main()
