"""Installs the last commit from a git URL, and the checkout from its packages, and runs each binary elsewhere."""

import contextlib
import json
import shutil
import tarfile
import tempfile
from pathlib import Path

from tools.common.project import ROOT, run

# Both installs share their dependencies here. It is not the usual folder, since an install takes the binary away.
TARGET = ROOT / "target/install"


def from_git(_: Path) -> list[object]:
    return ["--git", ROOT.as_uri(), "--rev", run("git", "-C", ROOT, "rev-parse", "HEAD").strip(), "asmodel"]


def from_packages(folder: Path) -> list[object]:
    """The packages stand in for each other as they would on a registry."""
    options = ["--locked", "--no-verify", "--allow-dirty", "--target-dir", folder]
    run("cargo", "package", "--manifest-path", ROOT / "Cargo.toml", *options)
    arguments: list[object] = []
    for package in (folder / "package").glob("*.crate"):
        with tarfile.open(package) as archive:
            archive.extractall(folder, filter="data")
        name, path = package.stem.rsplit("-", 1)[0], folder / package.stem
        arguments += ["--path", path] if name == "asmodel" else ["--config", f"patch.crates-io.{name}.path='{path}'"]
    return arguments


def main() -> None:
    for source in (from_git, from_packages):
        with tempfile.TemporaryDirectory() as name, contextlib.chdir(name):
            folder = Path(name)
            run("cargo", "install", "--locked", "--root", folder, "--target-dir", TARGET, *source(folder))
            with contextlib.chdir(shutil.copytree(ROOT / "fixtures", folder / "work")):
                run(folder / "bin/asmodel", "cluster", "alpha.tsv", "beta.tsv", "--similarity", "hits.m8", "-o", "out")
                assert Path("out/alpha.complexes.txt").read_text() and Path("out/report.html").read_text()
                print(f"{source.__name__}: {json.loads(Path('out/run.json').read_text())['modules']} modules")


if __name__ == "__main__":
    main()
