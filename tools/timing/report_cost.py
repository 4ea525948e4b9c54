"""Measures what the report costs: its size, the seconds that it adds to a run, and the seconds until it is usable.

"Added" is the phases `draw` and `write`, so it includes writing every other file. "Usable" runs from the start of
loading until the first figure is painted, and "search" from typing a protein's name until its figure is.
"""

import argparse
import json
import statistics
import tempfile
import time
from pathlib import Path

from tools.common.browsers import Page, browser
from tools.common.markdown_table import header, row
from tools.common.project import (
    ANNOTATIONS,
    CASES,
    DATA,
    ONTOLOGY,
    REFERENCES,
    asmodel,
    case_arguments,
    read_sets,
    species,
)

REPEATS = 3
# Waiting from outside the page polls too seldom to time with.
SECONDS_WHEN_PAINTED = """(async (selector) => {
  do await new Promise(requestAnimationFrame);
  while (!document.querySelector(selector));
  await new Promise((painted) => setTimeout(painted));
  return performance.now() / 1000;
})(arguments[0])"""


def standard_arguments(case: str) -> list[object]:
    """The references, annotations and ontology of a case's species."""
    arguments: list[object] = ["--ontology", DATA / ONTOLOGY]
    for name in dict.fromkeys(map(species, CASES[case].networks)):
        arguments += ["--reference", DATA / REFERENCES[name], "--annotations", DATA / ANNOTATIONS[name]]
    return arguments


def browse(page: Page, report: Path, protein: str) -> tuple[float, float]:
    """The seconds until the report is usable, and until a search for `protein` is answered."""
    page.open(report)
    usable = page.evaluate(SECONDS_WHEN_PAINTED, "#figure svg")
    started = time.perf_counter()
    page.paste("#search", protein)
    page.evaluate(SECONDS_WHEN_PAINTED, "#figure .hit")
    search = time.perf_counter() - started
    return usable, search


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", default="genome", choices=CASES)
    case = parser.parse_args().case
    header("run", "report, MB", "added, s", "evaluate, s", "whole run, s", "usable, s", "search, s")
    for title, standards in {case: [], f"{case}, with references and GO": standard_arguments(case)}.items():
        with tempfile.TemporaryDirectory() as name:
            folder, report = Path(name), Path(name, "report.html")
            asmodel("cluster", *case_arguments(case), *standards, "-o", folder)
            seconds = json.loads((folder / "run.json").read_text())["seconds"]
            protein = read_sets(folder / f"{CASES[case].networks[-1]}.complexes.txt")[0][0]
            with browser() as page:
                visits = [browse(page, report, protein) for _ in range(REPEATS)]
            figures = [
                report.stat().st_size / 1e6,
                seconds["draw"] + seconds["write"],
                seconds["evaluate"],
                seconds["total"],
                *map(statistics.median, zip(*visits, strict=True)),
            ]
        row(title, *figures, floats=".2f")


if __name__ == "__main__":
    main()
