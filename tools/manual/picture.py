"""Takes the README's picture of the report, from the fixtures: `python -m tools.manual.picture`."""

import tempfile
from pathlib import Path

from tools.common.browsers import browser
from tools.common.project import ROOT, asmodel

FIXTURES = ROOT / "fixtures"


def cluster_fixtures(folder: Path) -> None:
    """Clusters the fixtures, with their references and annotations."""
    arguments: list[object] = ["--similarity", FIXTURES / "hits.m8", "--ontology", FIXTURES / "go.obo"]
    for name in ("alpha", "beta"):
        arguments += [FIXTURES / f"{name}.tsv", "--annotations", FIXTURES / f"{name}.gaf"]
        arguments += ["--reference", FIXTURES / f"{name}-reference.gmt"]
    asmodel("cluster", *arguments, "-o", folder)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, browser() as page:
        cluster_fixtures(Path(folder))
        page.open(Path(folder, "report.html"), width=1360, height=720)
        page.driver.save_screenshot(ROOT / "docs/images/report.png")


if __name__ == "__main__":
    main()
