"""Writes a network like STRING's unfiltered human one: heavy-tailed degrees, planted modules and integer scores."""

import argparse
from pathlib import Path

import numpy as np
import polars as pl

PROTEINS, PAIRS = 19_000, 6_800_000
IN_COMPLEXES, PATHWAYS = 11_000, 150


def write(path: Path) -> None:
    rng = np.random.default_rng(1)
    weights = rng.lognormal(0, 0.85, PROTEINS)
    weights /= weights.sum()
    groups = []

    def add(members: np.typing.NDArray[np.int64], density: float, least: int, mean: float) -> None:
        pairs = members[np.stack(np.triu_indices(len(members), 1))]
        kept = pairs[:, rng.random(pairs.shape[1]) < density]
        groups.append(np.vstack([kept, least + rng.exponential(mean, len(kept.T)).astype(int)]))

    ends = np.cumsum(np.minimum(80, 3 + 4 * rng.pareto(1.6, PROTEINS)).astype(int))
    for members in np.split(rng.permutation(PROTEINS), ends[ends < IN_COMPLEXES])[:-1]:
        add(members, 0.85, 650, 175)
    for size in rng.integers(100, 400, PATHWAYS):
        add(rng.choice(PROTEINS, size, replace=False, p=weights), 0.3, 150, 180)
    groups.append(
        np.vstack([rng.choice(PROTEINS, (2, PAIRS), p=weights), 150 + rng.exponential(90, PAIRS).astype(int)])
    )
    u, v, scores = np.hstack(groups)
    table = pl.DataFrame(
        {"protein1": np.minimum(u, v), "protein2": np.maximum(u, v), "combined_score": scores.clip(0, 999)}
    )
    names = ("protein1", "protein2")
    table = table.filter(u != v).unique(names, keep="first", maintain_order=True).head(PAIRS).sort(names)
    table.with_columns(pl.col(names).cast(str).str.zfill(11).str.replace("^", "9606.ENSP")).write_csv(
        path, separator=" "
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    write(parser.parse_args().path)
