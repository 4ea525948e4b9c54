"""Times the Python package against the command, SciPy's eigsh and scikit-learn's SpectralClustering."""

import argparse
import io
import multiprocessing
import pickle
import statistics
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp
import scipy.sparse.linalg as sla
from sklearn import cluster, datasets, neighbors
from threadpoolctl import threadpool_limits

import asmodel
from tools.common.markdown_table import header, row
from tools.common.project import ANNOTATIONS, BINARY, CASES, DATA, ONTOLOGY, REFERENCES, ROOT, run
from tools.reference.walk_matrix import factors

POINTS = 50_000
FIXTURES = ROOT / "fixtures"


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def medians(repeats: int, *works: Callable[[], Any]) -> list[float]:
    """The works take turns, so that a slow spell of the machine falls on all alike."""
    rounds = [[timed(work)[0] for work in works] for _ in range(repeats)]
    return [statistics.median(seconds) for seconds in zip(*rounds, strict=True)]


def within(limit: float, work: Callable[[], Any]) -> tuple[float, Any]:
    """As `timed`, in a process that is stopped at `limit`. The result is then None."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(warnings.simplefilter, ("ignore",))
        try:
            return pool.apply_async(timed, (work,)).get(limit)
        except multiprocessing.TimeoutError:
            return limit, None


def command(options: argparse.Namespace) -> None:
    header("case", "command", "call on paths, with `write`", "ratio", "call on frames, with `write`", "ratio")
    for case in options.cases:
        paths, hits = [DATA / f"{name}.tsv" for name in CASES[case].networks], DATA / CASES[case].similarity
        frames = {path.stem: pd.read_csv(path, sep="\t", header=None) for path in paths}
        with tempfile.TemporaryDirectory() as directory:

            def whole(networks: object, similarity: object, directory: str = directory) -> object:
                result = asmodel.cluster(networks, similarity)
                result.write(directory)
                return result.complexes, result.members, result.modules, result.conserved

            binary, by_path, by_frame = medians(
                options.repeats,
                partial(run, BINARY, "cluster", *paths, "--similarity", hits, "-o", directory),
                partial(whole, paths, hits),
                partial(whole, frames, pd.read_csv(hits, sep="\t", header=None)),
            )
        row(case, binary, by_path, by_path / binary, by_frame, by_frame / binary)


def time_calls(
    networks: list[Path], hits: Path, reference: Path, annotations: Path, ontology: Path
) -> dict[str, float]:
    first, seconds = networks[0], {}
    seconds["cluster"], result = timed(lambda: asmodel.cluster(networks, hits))
    seconds["read_network"], frame = timed(lambda: asmodel.read_network(first))
    seconds["compare"], comparison = timed(lambda: asmodel.compare(first, frame.sample(frac=0.8, random_state=0)))
    seconds["the four tables"] = timed(lambda: (result.complexes, result.members, result.modules, result.conserved))[0]
    seconds["pickle.dumps"], pickled = timed(lambda: pickle.dumps(result))
    found, network = result.complexes, {first.stem: first}
    proteins = pd.concat([frame.protein_a, frame.protein_b]).unique()
    scores = pd.Series(np.random.default_rng(0).normal(size=len(proteins)), index=proteins)
    with tempfile.TemporaryDirectory() as directory:
        works = {
            "pickle.loads": lambda: pickle.load(io.BytesIO(pickled)),
            "Result.query": lambda: result.query(frame.protein_a.unique()[:100]),
            "Result.draw": lambda: result.draw("C1"),
            "Result.query, scores": lambda: result.query(scores),
            "Result.draw, scores": lambda: result.draw("C1", scores=scores),
            "Result.interactions": lambda: result.interactions,
            "Result.conservation": lambda: result.conservation,
            "Result.to_networkx": result.to_networkx,
            "Result.export": lambda: result.export(Path(directory) / "all.cx2"),
            "Result.write": lambda: result.write(directory),
            "load": lambda: asmodel.load(directory),
            "Comparison.write": lambda: comparison.write(Path(directory) / "changes"),
            "score": lambda: asmodel.score(found, reference, network),
            "matches": lambda: asmodel.matches(found, reference, network),
            "enrich": lambda: asmodel.enrich(found, annotations, network, ontology=ontology),
        }
        return seconds | {name: timed(work)[0] for name, work in works.items()}


def calls(_: argparse.Namespace) -> None:
    pair = [FIXTURES / "alpha.tsv", FIXTURES / "beta.tsv"]
    small = time_calls(pair, *(FIXTURES / name for name in ("hits.m8", "alpha-reference.gmt", "alpha.gaf", "go.obo")))
    names, hits = CASES["genome"]
    others = hits, REFERENCES["human"], ANNOTATIONS["human"], ONTOLOGY
    large = time_calls([DATA / f"{name}.tsv" for name in reversed(names)], *(DATA / name for name in others))
    header("call", "fixtures", "genome")
    for name in small:
        row(name, small[name], large[name])


def eigsh(options: argparse.Namespace) -> None:
    left, right = factors("yeast", largest_component=True)
    forms = {
        "sparse matrix": (left @ right).tocsr(),
        "operator": sla.aslinearoperator(left) @ sla.aslinearoperator(right),
    }
    header("yeast walk as", "k", "tol", "asmodel", "SciPy", "ratio", "largest difference")
    for form, k, tol in ((form, k, tol) for form in options.forms for k in options.k for tol in (0, 1e-3)):
        ours, (values, _) = timed(partial(asmodel.eigsh, forms[form], k, which="LA", tol=tol))
        peers = []
        for threads in options.blas_threads:
            with threadpool_limits(threads):
                peers.append(timed(partial(sla.eigsh, forms[form], k, which="LA", tol=tol, rng=0)))
        theirs, (expected, _) = min(peers, key=lambda peer: peer[0])
        row(form, k, tol, ours, theirs, theirs / ours, float(abs(values - expected).max()))


def normalised_cut(graph: Any, labels: Any) -> float:
    members = sp.csr_array((np.ones(len(labels)), (np.arange(len(labels)), labels)))
    between = members.T @ (graph - sp.diags_array(graph.diagonal())) @ members
    return float((1 - between.diagonal() / between.sum(axis=1)).sum())


def estimator(options: argparse.Namespace) -> None:
    clouds = {
        "roll": datasets.make_swiss_roll(POINTS, noise=0.1, random_state=0)[0],
        "blobs": datasets.make_blobs(POINTS, 6, centers=200, cluster_std=1.5, random_state=0)[0],
    }
    header("points", "clusters", "solver", "seconds", "ratio to asmodel", "normalised cut")
    for cloud in options.clouds:
        near = neighbors.kneighbors_graph(clouds[cloud], 10, include_self=True, n_jobs=-1)
        graph = 0.5 * (near + near.T)
        for k in options.clusters:
            settings = {"n_clusters": k, "affinity": "precomputed", "random_state": 0}
            ours, labels = timed(partial(asmodel.SpectralClustering(**settings).fit_predict, graph))
            row(cloud, k, "asmodel", ours, "", normalised_cut(graph, labels), floats=".4g")
            for solver in options.solvers:
                peer = cluster.SpectralClustering(eigen_solver=solver, **settings)
                theirs, labels = within(options.limit, partial(peer.fit_predict, graph))
                if labels is None:
                    row(cloud, k, solver, f"> {theirs:.0f}", f"> {theirs / ours:.3g}", "")
                else:
                    row(cloud, k, solver, theirs, theirs / ours, normalised_cut(graph, labels), floats=".4g")


def main() -> None:
    parts = {part.__name__: part for part in (command, calls, eigsh, estimator)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=["yeast", "genome"])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--forms", nargs="+", default=["sparse matrix", "operator"])
    parser.add_argument("-k", nargs="+", type=int, default=[100])
    parser.add_argument("--blas-threads", nargs="+", type=int, default=[1, 2], help="SciPy gets the best of these")
    parser.add_argument("--clouds", nargs="+", default=["roll", "blobs"])
    parser.add_argument("--clusters", nargs="+", type=int, default=[10, 200])
    parser.add_argument("--solvers", nargs="+", default=["amg", "lobpcg", "arpack"])
    parser.add_argument("--limit", type=float, default=300, help="seconds after which scikit-learn is stopped")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    for part in options.parts:
        parts[part](options)


if __name__ == "__main__":
    main()
