"""What the scripts and their tests share: the binary, the data and the benchmark cases."""

import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("ASMODEL", ROOT / "target/release/asmodel")).resolve()
SHARED = Path(os.environ.get("ASMODEL_SHARED", ROOT.parent / "shared")).resolve()
DATA = SHARED / "data"


class Case(NamedTuple):
    """Networks that are clustered together, by name, and the file of their similarities."""

    networks: tuple[str, str]
    similarity: str


CASES = {
    "yeast": Case(("yeast-dip", "yeast-biogrid-2011"), "yeast-yeast.m8.gz"),
    "human": Case(("human-hprd", "human-pips"), "human-human.m8.gz"),
    "cross": Case(("yeast-dip", "human-hprd"), "yeast-human.m8.gz"),
    "weighted": Case(("yeast-collins", "yeast-dip"), "yeast-yeast.m8.gz"),
    "genome": Case(("yeast-biogrid-2019", "human-biogrid-2019"), "yeast-human.m8.gz"),
}
REFERENCES = {"yeast": "yeast-sgd-complexes.txt", "human": "human-corum-complexes.txt"}
ANNOTATIONS = {"yeast": "yeast.gaf.zip", "human": "human.gaf.gz"}
ONTOLOGY = "go.obo.gz"


class Seconds(NamedTuple):
    """Time on the clock, and on all cores together."""

    wall: float
    cpu: float


class Cost(NamedTuple):
    """A program's seconds on the clock and on all cores together, and its peak memory."""

    wall: float
    cpu: float
    megabytes: float


def case_arguments(case: str) -> list[object]:
    """The inputs of a case, as a command takes them."""
    networks, similarity = CASES[case]
    return [*(DATA / f"{name}.tsv" for name in networks), "--similarity", DATA / similarity]


def species(network: str) -> str:
    return network.split("-")[0]


def run(*command: object) -> str:
    """Runs a program, which must succeed, and returns its standard output."""
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{' '.join(words)} failed:\n{done.stderr}")
    return done.stdout


def asmodel(*arguments: object) -> str:
    return run(BINARY, *arguments)


def timed(work: Callable[..., object], *arguments: object) -> Seconds:
    """Times `work`, with the programs that it runs."""

    def now() -> Seconds:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return Seconds(time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime)

    start = now()
    work(*arguments)
    end = now()
    return Seconds(end.wall - start.wall, end.cpu - start.cpu)


def cost(*command: object, repeats: int = 1) -> Cost:
    """The run of median time. GNU time measures memory, since a child of Python starts with Python's peak."""

    def once() -> Cost:
        with tempfile.NamedTemporaryFile("r") as record:
            seconds = timed(run, "time", "--format", "%M", "--output", record.name, *command)
            return Cost(*seconds, int(record.read()) * 1024 / 1e6)

    return sorted(once() for _ in range(repeats))[repeats // 2]


def read_sets(path: Path) -> list[list[str]]:
    """The cells of each line of a tab-separated file."""
    return [line.split("\t") for line in path.read_text().splitlines()]
