"""Reruns the experiments of Wang & Qian (2014), and writes docs/paper.md with its plots."""

import argparse
import csv
import io
import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tools.common.project import ANNOTATIONS, CASES, DATA, ONTOLOGY, REFERENCES, ROOT, asmodel, species
from tools.manual import paper_page
from tools.manual.paper_page import Grid, Noise, Result

NOISE_LEVELS = [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8]
PAIRS = 30
PLANTED_MODULES = 4
# The paper counts clusters of two.
PROTOCOL = ["--min-size", 2]
GRIDS = {
    "coarse": Grid("100:1000:100,1250,1500,2000", "1.4:2:0.2,2.5,3,3.5,4,5"),
    "paper": Grid("100:3000:100", "1.2:5:0.1"),
}
# Each case with its methods. Those that ignore the other network are not repeated across species.
PLAN = {
    "yeast": ["asmodel", "walk", "ncut", "mcl", "rmcl"],
    "human": ["asmodel", "walk", "ncut", "mcl", "rmcl"],
    "cross": ["asmodel", "walk"],
}


def rows(table: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(table), delimiter="\t"))


def figure_2(levels: list[float], folder: Path) -> Noise:
    """For each method and noise level, each pair's NMI: the mean of its two networks'."""
    results: Noise = {method: {level: [] for level in levels} for method in ("asmodel", "walk", "ncut")}
    inputs: list[object] = [folder / "alpha.tsv", folder / "beta.tsv", "--similarity", folder / "hits.m8"]
    inputs += [f"--reference={folder / name}-reference.txt" for name in ("alpha", "beta")]
    for level in levels:
        for seed in range(PAIRS):
            asmodel("generate", "--noise", level, "--seed", seed, "-o", folder)
            for method, by_level in results.items():
                alpha, beta = rows(asmodel("sweep", *inputs, "-k", PLANTED_MODULES, "--method", method))
                by_level[level].append((float(alpha["nmi"]) + float(beta["nmi"])) / 2)
    return results


def saved_figure_2(work: Path) -> Noise:
    saved = work / "noise.json"
    if not saved.exists():
        saved.write_text(json.dumps(figure_2(NOISE_LEVELS, work / "synthetic")))
    by_method = json.loads(saved.read_text())
    return {method: {float(level): nmi for level, nmi in levels.items()} for method, levels in by_method.items()}


def judge(clusters: Path, network: str, data: Path, case: str, method: str, setting: str) -> Result:
    subject = [clusters, "--network", data / f"{network}.tsv", "--json"]
    score = json.loads(asmodel("score", *subject, "--reference", data / REFERENCES[species(network)], *PROTOCOL))
    go = ["--annotations", data / ANNOTATIONS[species(network)], "--ontology", data / ONTOLOGY]
    enrichment = json.loads(asmodel("enrich", *subject, *go))
    curve = sorted((-best["log10_p"] for best in enrichment["best"] if best["size"] > 1), reverse=True)
    label = f"{method}-cross" if case == "cross" else method
    counts = score["predicted"], score["covered"], score["matched"], score["f"]
    return Result(network, label, setting, *counts, enrichment["enriched_terms"], curve)


def run_case(case: str, grid: Grid, data: Path, work: Path) -> Iterator[Result]:
    """Each method's clustering of highest F for each network, and the complexes of a default run."""
    networks, similarity = CASES[case]
    inputs = [*(data / f"{network}.tsv" for network in networks), "--similarity", data / similarity]
    references = [f"--reference={data / REFERENCES[name]}" for name in sorted(set(map(species, networks)))]
    for method in PLAN[case]:
        folder, table = work / f"{case}-{method}", work / f"{case}-{method}.tsv"
        if not table.exists():
            print(f"{case}: {method}", file=sys.stderr)
            # The paper tunes every method but RMCL.
            values = {"mcl": ["--inflation", grid.inflation], "rmcl": ["--inflation", "2"]}.get(method, ["-k", grid.k])
            options = ["--method", method, *values, *references, *PROTOCOL, "--modules", folder]
            asmodel("sweep", *inputs, *options, "-o", table)
        for network in networks:
            own = [row for row in rows(table.read_text()) if row["network"] == network]
            varied, value = next(iter(max(own, key=lambda row: float(row["f"])).items()))
            clusters = folder / f"{network}.{varied}{value}.txt"
            at_end = len(own) > 1 and value in (own[0][varied], own[-1][varied])
            yield judge(clusters, network, data, case, method, f"{varied} = {value}{' †' * at_end}")
    folder = work / f"{case}-complexes"
    if not (folder / "run.json").exists():
        asmodel("cluster", *inputs, "-o", folder)
    for network in networks:
        yield judge(folder / f"{network}.complexes.txt", network, data, case, "complexes", "defaults")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=DATA, help="the folder of networks, hits and standards")
    parser.add_argument("--grid", default="coarse", choices=GRIDS, help="the k and inflations to try")
    parser.add_argument("--work", type=Path, help="keep the clusterings in this folder, and reuse those already there")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        grid, work = GRIDS[args.grid], (args.work or Path(name)) / args.grid
        work.mkdir(parents=True, exist_ok=True)
        results = [result for case in PLAN for result in run_case(case, grid, args.data, work)]
        paper_page.write(saved_figure_2(work), results, grid, ROOT / "docs")


if __name__ == "__main__":
    main()
