"""Writes pairs of networks with awkward shapes, to time and test with.

Each shape gets a folder with alpha.tsv, beta.tsv and links.tsv, a three-column similarity file.
"""

import argparse
import itertools
import random
from collections.abc import Callable, Iterable
from pathlib import Path

Pairs = list[tuple[int, int]]
# The interactions of each network, and the links between them.
Shape = tuple[Pairs, Pairs, Pairs]


def one_to_one(count: int) -> Pairs:
    return [(node, node) for node in range(count)]


def blocks(rng: random.Random, count: int, size: int, density: float) -> Pairs:
    """Separate groups, each connected by a path and with `density` of its other pairs joined."""
    groups = (range(first, first + size) for first in range(0, count * size, size))
    pairs = itertools.chain.from_iterable(itertools.combinations(group, 2) for group in groups)
    return [(u, v) for u, v in pairs if v == u + 1 or rng.random() < density]


def dense(rng: random.Random) -> Shape:
    """3,000 proteins a network, a fifth of all pairs interacting, over 100 planted modules."""
    alpha, beta = (blocks(rng, 1, 3000, 0.2) + blocks(rng, 100, 30, 0.8) for _ in range(2))
    return alpha, beta, one_to_one(3000)


def hub(rng: random.Random) -> Shape:
    """One protein with 20,000 neighbours and 5,000 homologues; all others sit in modules of ten."""
    spokes = [(20_000, node) for node in range(20_000)]
    ring = [(first, (first + 11) % 5000) for first in range(0, 5000, 10)]
    links = one_to_one(5000) + spokes[:5000]
    return blocks(rng, 2000, 10, 0.4) + spokes, blocks(rng, 500, 10, 0.4) + ring, links


def components(rng: random.Random) -> Shape:
    """5,000 components of four proteins a network, half of them linked to one in the other network."""
    return blocks(rng, 5000, 4, 0.5), blocks(rng, 5000, 4, 0.5), one_to_one(10_000)


def chain(_: random.Random) -> Shape:
    """Two paths of 20,000 proteins, with every second one linked to its counterpart."""
    path = list(itertools.pairwise(range(20_000)))
    return path, path, one_to_one(20_000)[::2]


SHAPES: dict[str, Callable[[random.Random], Shape]] = {
    shape.__name__: shape for shape in (dense, hub, components, chain)
}


def write(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=SHAPES, default=list(SHAPES))
    args = parser.parse_args()
    for name in args.only:
        rng = random.Random(0)
        alpha, beta, links = SHAPES[name](rng)
        folder = args.folder / name
        folder.mkdir(parents=True, exist_ok=True)
        write(folder / "alpha.tsv", (f"A{u}\tA{v}" for u, v in sorted(set(alpha))))
        write(folder / "beta.tsv", (f"B{u}\tB{v}" for u, v in sorted(set(beta))))
        write(folder / "links.tsv", (f"A{u}\tB{v}\t{rng.uniform(0.3, 0.9):.3f}" for u, v in links))


if __name__ == "__main__":
    main()
