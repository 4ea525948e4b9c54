"""Scores the complexes that are transferred to a proteome, and prints the tables of docs/proteomes.md."""

import csv
import functools
import itertools
import random
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tools.common.project import DATA, asmodel, read_sets
from tools.quality import community_peers
from tools.quality.quality import MATCH, SCRATCH, Table, print_tables, rewiring, write
from tools.reference.oracle import read_rows, score_clusters

RUN_COUNT = 10
# Leiden's interologs use the homologs with this fraction of the best score of both proteins.
MIN_RELATIVE_SCORE = 0.9
SOURCES = {"yeast": DATA / "evidence/yeast-irefindex.mitab.gz", "human": DATA / "evidence/human-irefindex.tsv.gz"}
FASTAS = {name: DATA / f"{name}.fasta.gz" for name in ("pombe", "yeast", "human")}
REFERENCES = {
    "pombe": "pombe-complexes.txt",
    "worm": "worm-go-complexes.txt",
    "yeast": "yeast-sgd-complexes.txt",
    "human": "human-portal-complexes.txt",
}
# The first species of each pair is in the table's first column.
SIMILARITIES = {
    ("pombe", "yeast"): DATA / "pombe-yeast.blast.gz",
    ("pombe", "human"): DATA / "pombe-human.blast.gz",
    ("yeast", "human"): DATA / "yeast-human.m8.gz",
    ("worm", "human"): DATA / "worm-human-orthologues.tsv",
}


class Case(NamedTuple):
    """A species with a proteome, its own network if any, and the species whose iRefIndex networks are its sources."""

    species: str
    network: str | None
    sources: tuple[str, ...]


CASES = (
    Case("pombe", "pombe-biogrid", ("yeast", "human")),
    Case("pombe", None, ("yeast", "human")),
    Case("worm", "worm-biogrid", ("human",)),
    Case("worm", None, ("human",)),
    Case("yeast", "yeast-dip", ("human",)),
    Case("yeast", None, ("human",)),
    Case("human", None, ("yeast",)),
)


@functools.cache
def find_proteome(species: str) -> Path:
    """The worm has no FASTA, so its proteome is every protein of its network and of its table of orthologs."""
    if species in FASTAS:
        return FASTAS[species]
    names = {row[0] for row in read_rows(SIMILARITIES["worm", "human"])}.union(*read_sets(DATA / "worm-biogrid.tsv"))
    return write("worm.txt", ([name] for name in sorted(names)))


def cluster_species(case: Case, sources: dict[str, Path], similarities: Iterable[Path]) -> list[dict[str, str]]:
    """The rows of `complexes.tsv` that belong to the species of `case`."""
    output_directory = Path(tempfile.mkdtemp(dir=SCRATCH.name))
    networks = sources | ({case.species: DATA / f"{case.network}.tsv"} if case.network else {})
    asmodel(
        "cluster",
        *(f"{name}={path}" for name, path in networks.items()),
        f"--proteome={case.species}={find_proteome(case.species)}",
        *(f"--similarity={path}" for path in similarities),
        *(f"--fasta={FASTAS[name]}" for name in sources if case.species in FASTAS),
        f"--output={output_directory}",
    )
    with (output_directory / "complexes.tsv").open() as file:
        return [row for row in csv.DictReader(file, delimiter="\t") if row["network"] == case.species]


@functools.cache
def run_case(case: Case) -> list[dict[str, str]]:
    similarities = (path for pair, path in SIMILARITIES.items() if {*pair} <= {case.species, *case.sources})
    return cluster_species(case, {name: SOURCES[name] for name in case.sources}, similarities)


def score_sets(sets: Iterable[Iterable[str]], species: str) -> tuple[int, float, int]:
    """The number of sets, F and the number of one-to-one matches, against the whole reference."""
    reference = DATA / REFERENCES[species]
    score = score_clusters(str(write("sets.txt", sets)), str(reference))
    reference_count = len({frozenset(row) for row in read_sets(reference) if len(set(row)) > 2})
    return (
        int(score["predicted"]),
        score["f"],
        round(score["one_to_one_f"] * (score["predicted"] + reference_count) / 2),
    )


def write_interologs(case: Case) -> Path:
    """The species' own interactions, and the sources' between reciprocal best homologs, weighted by publications."""
    weights: dict[tuple[str, ...], float] = defaultdict(float)
    for row in read_sets(DATA / f"{case.network}.tsv") if case.network else ():
        weights[tuple(sorted(row[:2]))] += 1
    for source in case.sources:
        pair = next(pair for pair in SIMILARITIES if {*pair} == {case.species, source})
        rows = [row for row in read_rows(SIMILARITIES[pair]) if row[0] != row[1] or len(row) == 3]
        best: dict[tuple[int, str], float] = defaultdict(float)
        for row, side in itertools.product(rows, (0, 1)):
            best[side, row[side]] = max(best[side, row[side]], float(row[-1]))
        homologs = defaultdict(set)
        for row in rows:
            if float(row[-1]) >= MIN_RELATIVE_SCORE * max(best[0, row[0]], best[1, row[1]]):
                homologs[row[pair.index(source)]].add(row[pair.index(case.species)])
        for row in read_rows(SOURCES[source]):
            for u, v in itertools.product(*(homologs.get(name.removeprefix("sgd:"), ()) for name in row[:2])):
                weights[tuple(sorted((u, v)))] += float(row[2]) if len(row) == 3 else 1
    return write("interologs.tsv", ((u, v, str(weights[u, v])) for u, v in sorted(weights) if u != v))


def tabulate_scores() -> Table:
    yield "species", "own network", "sources", "complexes", "F", "matches", "F of tuned Leiden", "its matches"
    for case in CASES:
        ours = score_sets((row["proteins"].split() for row in run_case(case)), case.species)
        grid = (score_sets(sets, case.species) for sets in community_peers.leiden(write_interologs(case)))
        yield case.species, case.network or "none", ", ".join(case.sources), *ours, *max(grid, key=lambda x: x[1])[1:]


def tabulate_confidence() -> Table:
    """The inferred complexes that their reference can judge, in thirds by `confidence`."""
    outcomes = []
    for case in CASES:
        reference = [frozenset(row) for row in read_sets(DATA / REFERENCES[case.species]) if len(set(row)) > 2]
        curated = frozenset().union(*reference)
        for row in run_case(case):
            members = set(row["proteins"].split())
            if row["evidence"] == "inferred" and len(members & curated) >= max(3, len(members) / 2):
                is_match = any(len(members & known) ** 2 > MATCH * len(members) * len(known) for known in reference)
                outcomes.append((float(row["confidence"]), is_match))
    yield "third", "complexes", "mean `confidence`", "fraction that match"
    for number, third in enumerate(np.array_split(np.array(sorted(outcomes)), 3), 1):
        yield number, len(third), *third.mean(axis=0)


def tabulate_noise() -> Table:
    """Pombe's inferred complexes from two small sources, whose homology is shuffled or whose edges are rewired."""
    sources = {"yeast": DATA / "yeast-dip.tsv", "human": DATA / "human-opencell.tsv"}

    def shuffle_homologs(source: str, seed: int) -> Path:
        rows = read_rows(SIMILARITIES["pombe", source])
        names = sorted({row[0] for row in rows})
        permutation = dict(zip(names, random.Random(f"{source}{seed}").sample(names, len(names)), strict=True))
        return write("shuffled.m8", ([permutation[row[0]], *row[1:]] for row in rows))

    yield "own network", "noise", "runs", "runs with an inferred complex"
    for network in ("pombe-biogrid", None):
        case, seeds = Case("pombe", network, ()), range(RUN_COUNT)
        runs = {
            "shuffled homology": [
                cluster_species(case, sources, [shuffle_homologs(name, seed) for name in sources]) for seed in seeds
            ],
            "rewired source": [
                cluster_species(case, {"yeast": Path(rewiring("yeast-dip", seed))}, [SIMILARITIES["pombe", "yeast"]])
                for seed in seeds
            ],
        }
        for noise, results in runs.items():
            count = sum(any(row["evidence"] == "inferred" and row["sources"] for row in rows) for rows in results)
            yield network or "none", noise, RUN_COUNT, count


TABLES = {"scores": tabulate_scores, "confidence": tabulate_confidence, "noise": tabulate_noise}


if __name__ == "__main__":
    print_tables(__doc__, TABLES)
