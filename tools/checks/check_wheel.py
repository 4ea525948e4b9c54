"""Installs the Python package from its wheel, its source distribution and a git URL, and runs each elsewhere."""

import argparse
import contextlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from tools.common.project import ROOT, run

JOB = """
import asmodel
result = asmodel.cluster(["alpha.tsv", "beta.tsv"], "hits.m8")
result.write("python")
print(result)
"""


def built(pattern: str) -> object:
    """The one file in dist/ that fits."""
    (path,) = (ROOT / "dist").glob(pattern)
    return path


SOURCES: dict[str, Callable[[], object]] = {
    "wheel": lambda: built("*.whl"),
    "sdist": lambda: built("*.tar.gz"),
    "git": lambda: f"git+{ROOT.as_uri()}@{run('git', '-C', ROOT, 'rev-parse', 'HEAD').strip()}",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", nargs="+", choices=SOURCES, default=SOURCES)
    # The builds from source share their dependencies here.
    os.environ.setdefault("CARGO_TARGET_DIR", str(ROOT / "target/install"))
    for source in parser.parse_args().sources:
        with (
            tempfile.TemporaryDirectory() as name,
            contextlib.chdir(shutil.copytree(ROOT / "fixtures", f"{name}/work")),
        ):
            programs = Path(name) / "environment/bin"
            run(sys.executable, "-m", "venv", programs.parent)
            run(programs / "pip", "install", SOURCES[source]())
            found = run(programs / "python", "-c", JOB)
            run(programs / "asmodel", "cluster", "alpha.tsv", "beta.tsv", "--similarity", "hits.m8", "-o", "command")
            assert Path("python/complexes.tsv").read_text() == Path("command/complexes.tsv").read_text()
            assert Path("python/alpha.complexes.txt").read_text() and Path("python/report.html").read_text()
            print(f"{source}: {found}", end="", flush=True)


if __name__ == "__main__":
    main()
