"""The CPU time of `asmodel.eigsh` relative to SciPy's, on the kinds of input where a drop-in replacement is weakest."""

import argparse
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import scipy.sparse as sp
import scipy.sparse.linalg as sla
from threadpoolctl import threadpool_limits

import asmodel
from tools.common.markdown_table import header, row
from tools.solvers.matrix_suite import anderson, assemble_elements, grid

# A call is repeated until the repeats have taken this many seconds.
MIN_TOTAL_SECONDS = 0.5


def build_power_law_graph(order: int, exponent: float = 2.5, mean_degree: int = 8) -> Any:
    """A Chung-Lu graph, in which every node also has one edge to an earlier node."""
    rng = np.random.default_rng(0)
    weights = np.arange(1, order + 1) ** (-1 / (exponent - 1))
    ends = rng.choice(order, (2, order * (mean_degree - 2) // 2), p=weights / weights.sum())
    ends = np.hstack([ends, [np.arange(1, order), rng.integers(np.arange(1, order))]])
    half = sp.csr_array((np.ones(ends.shape[1]), tuple(ends)), (order, order))
    return sp.csr_array(half + half.T)


def build_random_matrix(order: int) -> Any:
    half = sp.random_array((order, order), density=5 / order, rng=0)
    return sp.csr_array(half + half.T)


def as_matvec(matrix: Any) -> Any:
    return sla.LinearOperator(matrix.shape, matrix.dot, dtype=matrix.dtype)


def list_cases() -> Iterator[tuple[str, Any, dict[str, Any]]]:
    rng = np.random.default_rng(0)
    graph, sparse = build_power_law_graph(40_000), build_random_matrix(20_000)
    yield "power-law Laplacian, 40,000, SM", sp.csr_array(sp.csgraph.laplacian(graph)), {"k": 2, "which": "SM"}
    normalised = sp.csr_array(sp.csgraph.laplacian(graph, normed=True))
    yield "the same, normalised", normalised, {"k": 6, "which": "SM"}
    yield "power-law adjacency, 40,000", graph, {"k": 6}
    factor = rng.normal(size=(4000, 400)) * 0.5 ** np.arange(400)
    gram = sla.LinearOperator((4000, 4000), lambda x: factor @ (factor.T @ x), dtype=float)
    yield "matvec only, decaying spectrum, k = 2", gram, {"k": 2}
    yield "matvec only, sparse, 20,000, k = 2", as_matvec(sparse), {"k": 2}
    yield "matvec only, sparse, 20,000, k = 30", as_matvec(sparse), {"k": 30}
    yield "operator, sparse, 20,000, k = 6", sla.aslinearoperator(sparse), {"k": 6}
    yield "operator, sparse, 20,000, k = 12", sla.aslinearoperator(sparse), {"k": 12}
    points = rng.normal(size=(2500, 2500))
    yield "dense float32, random, 2,500", (points + points.T).astype(np.float32), {"k": 6}
    covariance = (points * 0.8 ** np.arange(2500)) @ points.T
    covariance = (covariance + covariance.T) / 2
    yield "dense float32, decaying, 2,500", covariance.astype(np.float32), {"k": 6}
    yield "dense float64, decaying, 2,500", covariance, {"k": 6}
    for order in (30, 150, 500):
        yield f"sparse, order {order}", build_random_matrix(order), {"k": 6}
    yield "sparse, order 150, k = 1", build_random_matrix(150), {"k": 1}
    yield "dense, order 150, k = 3", covariance[:150, :150].copy(), {"k": 3}
    yield "grid, 150, sigma = 0", grid(10, 15), {"k": 6, "sigma": 0}
    phases = sp.diags_array(np.exp(2j * np.pi * rng.random(20_000)))
    yield "complex, sparse, 20,000", sp.csr_array(phases @ sparse @ phases.conj()), {"k": 6}
    phases = sp.diags_array(np.exp(2j * np.pi * rng.random(10_000)))
    lattice = anderson(100, 100, disorder=2)
    yield "complex lattice, 10,000, sigma = 0.3", sp.csr_array(phases @ lattice @ phases.conj()), {"k": 6, "sigma": 0.3}
    yield "lattice, 10,000, sigma = 0.3", lattice, {"k": 6, "sigma": 0.3}
    stiffness, mass = assemble_elements(100, 100)
    yield "finite elements, 10,000, sigma = 0", stiffness, {"k": 6, "M": mass, "sigma": 0}
    inverse = sla.LinearOperator(stiffness.shape, sla.splu(stiffness.tocsc()).solve, dtype=float)
    yield "the same with OPinv", stiffness, {"k": 6, "M": mass, "sigma": 0, "OPinv": inverse}


def measure_cpu_seconds(call: Callable[[], object]) -> float:
    times: list[float] = []
    while sum(times) < MIN_TOTAL_SECONDS:
        started = time.process_time()
        call()
        times.append(time.process_time() - started)
    return float(np.median(times))


def compare(name: str, matrix: Any, arguments: dict[str, Any]) -> None:
    actual = measure_cpu_seconds(lambda: asmodel.eigsh(matrix, **arguments))
    # Idle BLAS threads would add to SciPy's CPU time.
    with threadpool_limits(1):
        expected = measure_cpu_seconds(lambda: sla.eigsh(matrix, rng=0, **arguments))
    info = asmodel.eigsh(matrix, return_info=True, **arguments)[2]
    row(name, info.solver, info.applications, f"{actual:.3g}", f"{expected:.3g}", f"{actual / expected:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", help="only the cases whose name contains one of these")
    patterns = parser.parse_args().patterns or [""]
    header("input", "solver", "products", "asmodel", "SciPy", "ratio")
    for name, matrix, arguments in list_cases():
        if any(pattern in name for pattern in patterns):
            compare(name, matrix, arguments)


if __name__ == "__main__":
    main()
