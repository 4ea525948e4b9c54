"""Times whole commands on small, real, large and awkward inputs, and prints Markdown tables."""

import argparse
import json
import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tools.common.markdown_table import header, row
from tools.common.project import (
    ANNOTATIONS,
    BINARY,
    CASES,
    DATA,
    ONTOLOGY,
    ROOT,
    Cost,
    asmodel,
    case_arguments,
    cost,
    read_sets,
    run,
)
from tools.generators import string_like

TENFOLD = ["--proteins", "60000,170000", "--interactions", 4_400_000, "--links", 890_000]
YEAST = ["yeast-dip", "yeast-biogrid-2011", "yeast-collins"]
HUMAN = ["human-hprd", "human-string-700"]
NINE_SOURCES = [
    *(f"human-{name}.tsv" for name in ("bioplex-293t", "bioplex-hct116", "opencell", "havugimana", "huri")),
    *(f"evidence/human-{name}.tsv.gz" for name in ("xlms-hek293", "xlms-jurkat", "proteomehd", "depmap")),
]
# The share of its interactions that a sample of a network has.
SAMPLED = 0.85


def cluster(directory: Path, *arguments: object, simd: str = "") -> tuple[Cost, dict[str, Any]]:
    command = ["env", f"ASMODEL_SIMD={simd}", BINARY, "cluster", *arguments, "-o", directory / "run"]
    return cost(*command), json.loads((directory / "run/run.json").read_text())


def pair(directory: Path, similarity: str) -> list[object]:
    return [directory / "alpha.tsv", directory / "beta.tsv", "--similarity", directory / similarity]


def runs(directory: Path, jobs: dict[str, list[object]]) -> None:
    header("input", "modules", "seconds", "MB", "read", "eigensolve", "k-means", "complexes")
    for name, arguments in jobs.items():
        usage, record = cluster(directory, *arguments)
        phases = (f"{record['seconds'][phase]:.2f}" for phase in ("read", "eigensolve", "kmeans", "complexes"))
        row(name, record["modules"], usage.wall, round(usage.megabytes), *phases)


def real(directory: Path) -> None:
    networks = [DATA / f"{name}.tsv" for name in YEAST + HUMAN]
    hits = [word for path in sorted(DATA.glob("*.m8.gz")) for word in ("--similarity", path)]
    jobs = {"fixtures": pair(ROOT / "fixtures", "hits.m8")} | {case: case_arguments(case) for case in CASES}
    jobs |= {"three networks": [networks[0], *networks[3:], *hits], "five networks": [*networks, *hits]}
    jobs["nine human sources"] = [DATA / name for name in NINE_SOURCES]
    runs(directory, jobs | {"genome, `-k 2000`": [*case_arguments("genome"), "-k", 2000]})


def shapes(directory: Path) -> None:
    run(sys.executable, "-m", "tools.generators.shapes", directory / "shapes")
    jobs = {shape.name: pair(shape, "links.tsv") for shape in sorted((directory / "shapes").iterdir())}
    string_like.write(directory / "string.txt")
    runs(directory, jobs | {"hub, `-k 50`": [*jobs["hub"], "-k", 50], "like STRING": [directory / "string.txt"]})


def growth(directory: Path) -> None:
    """Many samples of one network."""
    lines, rng = (DATA / "yeast-dip.tsv").read_text().splitlines(keepends=True), random.Random(0)
    samples = [directory / f"sample{number}.tsv" for number in range(100)]
    for path in samples:
        path.write_text("".join(line for line in lines if rng.random() < SAMPLED))
    runs(directory, {f"{count} samples": [*samples[:count]] for count in (2, 10, 100)})


def command_lines(directory: Path, first: Path, second: Path, reference: Path, *terms: Path) -> dict[str, list[object]]:
    """Every command, on two networks of one species, in an order in which each finds its inputs."""
    out, genes, packed = directory / "run", directory / "genes.txt", directory / "first.asn"
    genes.write_text("\n".join(line[0] for line in read_sets(first)[::50]))
    proteins, rng = sorted({name for line in read_sets(first) for name in line[:2]}), random.Random(0)
    scores, proteome = directory / "scores.tsv", directory / "proteome.txt"
    scores.write_text("gene\tstat\n" + "".join(f"{name}\t{rng.gauss():.3f}\n" for name in proteins))
    proteome.write_text("\n".join(proteins))
    clusters = [out / f"{first.stem}.complexes.txt", "--network", first]
    return {
        "pack": ["pack", first, "-o", packed],
        "info": ["info", packed],
        "cluster": ["cluster", first, second, "-o", out],
        "query": ["query", out, genes],
        "query --score-column": ["query", out, scores, "--score-column", "stat"],
        "export --format tsv": ["export", out, "--format", "tsv", "-o", directory / "table.tsv"],
        "export --cluster C1": ["export", out, "--cluster", "C1", "-o", directory / "one.svg"],
        "export -o all.cx2": ["export", out, "-o", directory / "all.cx2"],
        "compare": ["compare", first, second, "-o", directory / "changes"],
        "compare --measured": ["compare", first, second, "--measured", proteome, "-o", directory / "measured"],
        "export a comparison": ["export", directory / "changes", "-o", directory / "changes.cx2"],
        "score": ["score", *clusters, "--reference", reference],
        "enrich": ["enrich", *clusters, "--annotations", terms[0], "--ontology", terms[1]],
        "sweep": ["sweep", first, "-k", "10,20,40", "--reference", reference],
        "eigs -k 100": ["eigs", first, "-k", 100],
        "eigs --interval 0.6,0.7": ["eigs", first, "--interval", "0.6,0.7"],
        "bench -k 10": ["bench", first, "-k", 10, "--solver", "auto"],
        "generate": [
            "generate",
            "--proteins",
            ",".join([str(len(read_sets(first)) // 5)] * 2),
            "-o",
            directory / "made",
        ],
    }


def commands(directory: Path) -> None:
    fixtures, half = ROOT / "fixtures", directory / "half.tsv"
    half.write_text("".join((fixtures / "alpha.tsv").read_text().splitlines(keepends=True)[::2]))
    small = [
        fixtures / "alpha.tsv",
        half,
        *(fixtures / name for name in ("alpha-reference.gmt", "alpha.gaf", "go.obo")),
    ]
    names = "human-bioplex-293t.tsv", "human-bioplex-hct116.tsv", "human-portal-complexes.txt"
    large = [DATA / name for name in (*names, ANNOTATIONS["human"], ONTOLOGY)]
    costs = [
        {
            name: cost(BINARY, *words)
            for name, words in command_lines(Path(tempfile.mkdtemp(dir=directory)), *files).items()
        }
        for files in (small, large)
    ]
    header("command", "fixtures, s", "BioPlex, s", "MB")
    for name, usage in costs[1].items():
        row(f"`{name}`", costs[0][name].wall, usage.wall, round(usage.megabytes))


def tenfold(directory: Path) -> None:
    asmodel("generate", *TENFOLD, "-o", directory / "tenfold")
    large = pair(directory / "tenfold", "hits.m8")
    jobs = {"genome, `-k 1000`": [*case_arguments("genome"), "-k", 1000], "tenfold, `-k 1000`": [*large, "-k", 1000]}
    runs(directory, jobs | {"tenfold": large})
    for name in ("alpha", "beta"):
        truth = [
            "--reference",
            directory / f"tenfold/{name}-reference.txt",
            "--network",
            directory / f"tenfold/{name}.tsv",
        ]
        print(f"\n{name}:", asmodel("score", directory / f"run/{name}.complexes.txt", *truth, "--json"))


def threads(directory: Path) -> None:
    """A phase that takes t1 on one thread and t2 on two has at most 2 t2 - t1 of serial work."""

    def phases(count: int, simd: str = "") -> dict[str, float]:
        record = cluster(directory, *case_arguments("genome"), "--threads", count, simd=simd)[1]
        modules.add((directory / "run/modules.tsv").read_bytes())
        solver = {f"eigensolve: {name}": time for name, time in record["solver"][0]["seconds"].items()}
        return {**solver, **record["seconds"]}

    modules: set[bytes] = set()
    one, two, narrow = phases(1), phases(2), phases(2, "avx2")
    header("phase", "one thread", "two", "ratio", "serial share of the run", "two, AVX2")
    for name, time in two.items():
        row(name, one[name], time, one[name] / time, f"{max(0, 2 * time - one[name]) / two['total']:.1%}", narrow[name])
    print(f"\nThe three runs gave {len(modules)} distinct partition(s).")


def mcl(directory: Path) -> None:
    networks = (DATA / f"{name}.tsv" for name in CASES["genome"].networks)
    theirs = sum(cost("mcl", network, "--abc", "-I", 2, "-o", directory / "mcl.txt").wall for network in networks)
    ours = cluster(directory, *case_arguments("genome"))[0]
    header("asmodel, s", "MB", "mcl, s", "ratio")
    row(ours.wall, round(ours.megabytes), theirs, theirs / ours.wall)


PARTS: dict[str, Callable[[Path], None]] = {
    part.__name__: part for part in (real, shapes, growth, commands, threads, tenfold, mcl)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    for part in parser.parse_args().only:
        with tempfile.TemporaryDirectory() as directory:
            PARTS[part](Path(directory))


if __name__ == "__main__":
    main()
