"""Times `cluster` as the number of species grows, on generated inputs, and prints Markdown tables.

The similarities are given as tables, so no time is DIAMOND's.
"""

import argparse
import json
import tempfile
from pathlib import Path

from tools.common.markdown_table import header, row
from tools.common.project import BINARY, Cost, asmodel, cost

SOURCE_COUNT = 5
SOURCE_SIZE = 6000
PROTEOME_SIZE = 10_000
PROTEOME_COUNTS = (0, 5, 50)
NETWORK_SIZE = 1000
NETWORK_COUNTS = (10, 100)


def format_sizes(size: int, count: int) -> str:
    return ",".join([str(size)] * count)


def time_cluster(directory: Path, arguments: list[object], repeats: int) -> tuple[Cost, float]:
    """The cost of a run, and the seconds of it that went to reading."""
    usage = cost(BINARY, "cluster", *arguments, "-o", directory / "run", repeats=repeats)
    return usage, float(json.loads((directory / "run/run.json").read_text())["seconds"]["read"])


def list_networks(directory: Path) -> list[object]:
    return [*sorted(directory.glob("*.tsv")), "--similarity", directory / "hits.m8"]


def time_proteomes(directory: Path, repeats: int) -> None:
    sources, proteomes = format_sizes(SOURCE_SIZE, SOURCE_COUNT), format_sizes(PROTEOME_SIZE, max(PROTEOME_COUNTS))
    asmodel("generate", "--proteins", sources, "--proteomes", proteomes, "-o", directory)
    names = sorted(path.name.removesuffix("-proteome.txt") for path in directory.glob("*-proteome.txt"))
    header("proteomes", "seconds", "added seconds", "CPU seconds", "seconds reading", "MB")
    baseline = None
    for count in PROTEOME_COUNTS:
        arguments = list_networks(directory)
        for name in names[:count]:
            arguments += ["--proteome", f"{name}={directory / name}-proteome.txt"]
            arguments += ["--similarity", directory / f"{name}-hits.m8"]
        usage, reading = time_cluster(directory, arguments, repeats)
        baseline = baseline or usage.wall
        row(count, usage.wall, usage.wall - baseline, usage.cpu, reading, round(usage.megabytes))


def time_networks(directory: Path, repeats: int) -> None:
    header("species with a network", "links", "seconds", "CPU seconds", "seconds reading", "MB")
    for count in NETWORK_COUNTS:
        sample = directory / str(count)
        asmodel("generate", "--proteins", format_sizes(NETWORK_SIZE, count), "-o", sample)
        usage, reading = time_cluster(sample, list_networks(sample), repeats)
        link_count = json.loads((sample / "run/run.json").read_text())["inputs"]["links"]
        row(count, link_count, usage.wall, usage.cpu, reading, round(usage.megabytes))


def main() -> None:
    parts = {"proteomes": time_proteomes, "networks": time_networks}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--repeats", type=int, default=3, help="runs of each row, of which the median is shown")
    arguments = parser.parse_args()
    for part in arguments.only:
        with tempfile.TemporaryDirectory() as directory:
            parts[part](Path(directory), arguments.repeats)


if __name__ == "__main__":
    main()
