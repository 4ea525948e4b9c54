"""Scores the complexes of default runs on the real networks, and prints the tables of docs/quality.md."""

import argparse
import functools
import gzip
import itertools
import json
import random
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean, median
from typing import Any

from tools.common import markdown_table
from tools.common.project import DATA, REFERENCES, asmodel, read_sets
from tools.quality import community_peers, rows
from tools.quality.rows import Inputs, Row, path_of

# Networks that were never scored alone, or at all, while the constants were chosen.
UNSEEN = {
    "human-bioplex-hct116": "human-portal-complexes.txt",
    "human-pips": "human-portal-complexes.txt",
    "yeast-biogrid-2011": "yeast-sgd-complexes.txt",
}
# The shares of yeast's publications that stand for thinly studied species, and how often each is drawn.
THINNED, DRAWS = (0.3, 0.1, 0.03), 5
CLIQUES = (20, 40, 140)
SWAPS_PER_INTERACTION = 5
# A busy subunit interacts with this share of the others, and has this many times their median number of partners.
BUSY_CONTACTS, BUSY_PARTNERS = 0.75, 3
MATCH = 0.25
SCRATCH = tempfile.TemporaryDirectory()

Table = Iterator[Sequence[object]]
Sets = list[frozenset[str]]


def write(name: str, lines: Iterable[Iterable[str]]) -> Path:
    path = Path(tempfile.mkdtemp(dir=SCRATCH.name)) / name
    path.write_text("".join("\t".join(line) + "\n" for line in lines))
    return path


@functools.cache
def cluster(inputs: Inputs, *options: str) -> Path:
    folder = Path(tempfile.mkdtemp(dir=SCRATCH.name))
    asmodel("cluster", *inputs.arguments(), *options, "-o", folder)
    return folder


def listed(inputs: Inputs, network: str | None, *options: str) -> Sets:
    """One network's list, or the map of them all."""
    folder = cluster(inputs, *options)
    if network:
        return [frozenset(line) for line in read_sets(folder / f"{path_of(network).stem}.complexes.txt")]
    header, *lines = read_sets(folder / "members.tsv")
    members = defaultdict(set)
    for line in lines:
        members[line[header.index("complex")]].add(line[header.index("protein")])
    return [frozenset(names) for names in members.values()]


def score(sets: Iterable[Iterable[str]], reference: str, network: Path) -> dict[str, Any]:
    found = write("found.txt", (members for members in map(sorted, sets) if len(members) > 2))
    figures: dict[str, Any] = json.loads(
        asmodel("score", found, "--reference", DATA / reference, "--network", network, "--json")
    )
    return figures


@functools.cache
def scored(row: Row) -> dict[str, Any]:
    return score(listed(row.inputs, row.network), row.reference, path_of(str(row.network)))


def figures(chosen: list[Row]) -> Table:
    yield "network", "partner", "complexes", "one-to-one F", "F", "best tuned peer", "F / peer"
    for row in chosen:
        own = scored(row)
        yield row.network, row.partner, own["predicted"], own["one_to_one_f"], own["f"], row.peer, own["f"] / row.peer
    means = (mean(scored(row)[key] for row in chosen) for key in ("one_to_one_f", "f"))
    yield "mean", "", "", *means, "", mean(scored(row)["f"] / row.peer for row in chosen)


def alone() -> Table:
    return figures(rows.alone())


def partnered() -> Table:
    return figures(rows.partnered())


def cases() -> Table:
    return figures(rows.cases())


def peers() -> Table:
    """MCL and Leiden, rerun, each at the setting that the reference likes best."""
    yield "network", "asmodel", "MCL, tuned", "Leiden, tuned"
    for row in rows.alone() + [Row(Inputs((name,)), name, reference, 0) for name, reference in UNSEEN.items()]:
        network = path_of(str(row.network))
        grids = community_peers.mcl(network), community_peers.leiden(network)
        best = (max(score(sets, row.reference, network)["f"] for sets in grid) for grid in grids)
        yield row.network, scored(row)["f"], *best


def human_map() -> Table:
    row = rows.human_map()
    union = write("union.tsv", (line[:2] for name in row.inputs.networks for line in read_sets(path_of(name))))
    lists = {
        "default": listed(row.inputs, None),
        "the first 4,658 with `--cut 0 --max-fdr 1`": listed(row.inputs, None, "--cut=0", "--max-fdr=1")[:4658],
    }
    yield "list", "complexes", "F", "one-to-one F", "matching ratio"
    for name, sets in lists.items():
        yield name, *map(score(sets, row.reference, union).get, ("predicted", "f", "one_to_one_f", "matching_ratio"))


def evidence() -> Table:
    """The default weights against none, on a MITAB file, on random shares of its publications and on purifications."""

    def both(*paths: Path) -> list[float]:
        edges = [line.split("\t")[:2] for path in paths for line in asmodel("info", path, "--edges").splitlines()]
        inputs, union = Inputs(tuple(map(str, paths)), species="same"), write("union.tsv", edges)
        scores = [
            score(listed(inputs, None, *options), REFERENCES["yeast"], union) for options in ([], ["--unweighted"])
        ]
        return [own[key] for key in ("f", "one_to_one_f") for own in scores]

    def thinned(share: float, seed: int) -> Path:
        rng = random.Random(seed)
        kept = {paper for paper in sorted({line[8] for line in lines}) if rng.random() < share}
        return write("thin.mitab", (line for line in lines if line[8] in kept))

    whole = DATA / "evidence/yeast-irefindex.mitab.gz"
    lines = [line.split("\t") for line in gzip.decompress(whole.read_bytes()).decode().splitlines()]
    yield "input", "F", "unweighted", "one-to-one F", "unweighted"
    yield "yeast iRefIndex", *both(whole)
    for share in THINNED:
        draws = [both(thinned(share, seed)) for seed in range(DRAWS)]
        yield f"{share:.0%} of its publications", *map(mean, zip(*draws, strict=True))
    yield "three sets of purifications", *both(*sorted(DATA.glob("evidence/*-purifications.tsv.gz")))


def subunits() -> Table:
    """Busy subunits of curated complexes that were found, and how many of them are in no match of their complex."""
    yield "network", "busy subunits", "lost"
    totals = [0, 0]
    for row in rows.alone() + rows.cases()[-2:]:
        partners = defaultdict(set)
        for one, other, *_ in read_sets(path_of(str(row.network))):
            partners[one].add(other)
            partners[other].add(one)
        found, kept = listed(row.inputs, row.network), []
        for curated in {frozenset(line) & frozenset(partners) for line in read_sets(DATA / row.reference)}:
            matches = [own for own in found if len(own & curated) ** 2 > MATCH * len(own) * len(curated)]
            for name in curated if len(curated) > 4 and matches else ():
                others = curated - {name}
                is_busy = len(partners[name]) >= BUSY_PARTNERS * median(len(partners[other]) for other in others)
                if is_busy and len(partners[name] & others) >= BUSY_CONTACTS * len(others):
                    kept.append(any(name in own for own in matches))
        totals = [totals[0] + len(kept), totals[1] + kept.count(False)]
        yield row.network, len(kept), kept.count(False)
    yield "all", *totals


def cliques() -> Table:
    """The share of a list that is unchanged, among those before or after, when a separate clique is added."""
    yield "network", *(f"clique of {size}" for size in CLIQUES)
    for row in rows.alone():
        lines, before = read_sets(path_of(str(row.network))), set(listed(row.inputs, row.network))
        weight = [str(max(float(line[2]) for line in lines))] if len(lines[0]) > 2 else []
        shares = []
        for size in CLIQUES:
            names = [f"CLIQUE{number}" for number in range(size)]
            path = str(write("with.tsv", [*lines, *([*pair, *weight] for pair in itertools.combinations(names, 2))]))
            after = set(listed(Inputs((path,)), path)) - {frozenset(names)}
            shares.append(len(before & after) / max(len(before), len(after)))
        yield row.network, *shares


def rewiring(network: str, seed: int = 0) -> str:
    """The path of a copy in which the ends of two interactions at a time are swapped, so every degree is kept."""
    lines = read_sets(path_of(network))
    present = {frozenset(line[:2]) for line in lines}
    rng = random.Random(seed)
    for _ in range(SWAPS_PER_INTERACTION * len(lines)):
        one, other, end = rng.choice(lines), rng.choice(lines), rng.getrandbits(1)
        new = {frozenset((one[0], other[end])), frozenset((one[1], other[1 - end]))}
        if len({*one[:2], *other[:2]}) == 4 and present.isdisjoint(new):
            present ^= new | {frozenset(one[:2]), frozenset(other[:2])}
            one[1], other[end] = other[end], one[1]
    return str(write("rewired.tsv", lines))


def rewired() -> Table:
    yield "network", "rewired partner", "complexes alone", "of them unchanged", "complexes of the partner"
    for row in rows.partnered():
        first, partner = row.inputs.networks[0], rewiring(row.inputs.networks[1])
        both, before = row.inputs._replace(networks=(first, partner)), listed(Inputs((first,)), first)
        yield first, row.partner, len(before), len({*before} & {*listed(both, first)}), len(listed(both, partner))


TABLES = {
    table.__name__: table for table in (alone, partnered, cases, peers, human_map, evidence, subunits, cliques, rewired)
}


def print_tables(description: str | None, tables: Mapping[str, Callable[[], Table]]) -> None:
    """Prints those of `tables` that the command line selects."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--only", nargs="+", choices=tables, default=list(tables))
    for name in parser.parse_args().only:
        header, *records = tables[name]()
        print(f"{name}\n\n{markdown_table.table(header, records, '.3f')}\n", flush=True)


if __name__ == "__main__":
    print_tables(__doc__, TABLES)
