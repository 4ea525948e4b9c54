"""Adapters that enter SciPy, SLEPc, PRIMME and LAPACK in `asmodel bench --external`.

    asmodel bench a.mtx -k 10 --external 'scipy=python adapter.py arpack' \\
                              --external 'slepc=python adapter.py slepc invert=cholmod shift=0'

The first argument is arpack, lobpcg, lapack, slepc or primme. Then come NAME=VALUE options, and `bench` appends the
directory of the problem. Each solver's function lists its own options. These apply to all:

    shift      the shift of solvers that invert, if the request has none (default 0)
    last       the magnitude of the last requested eigenvalue, which converts between relative and absolute tolerances
    precision  float64 or float32
    factors    a pickle of sparse matrices whose product is the matrix, to use in its place
    dense      1 to pass the matrix as an array

The file imports nothing from asmodel, so it can be copied as the start of another adapter.
"""

import ast
import json
import pickle
import signal
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import scipy.io
import scipy.linalg
import scipy.sparse.linalg
from numpy.typing import NDArray

# SciPy's sparse arrays have no type annotations.
Sparse = Any
Array = NDArray[Any]
Solve = Callable[[], tuple[Array, Array]]

# A solve is repeated, up to this many times, while the repeats have taken less than a second.
MAX_REPEATS = 5
MIN_BASIS = 20
# The solvers only estimate their residuals, which `bench` then measures.
TOLERANCE_SAFETY_FACTOR = 0.9


class Task(NamedTuple):
    """The k eigenpairs of the product of `factors` at one `end`, or nearest `sigma`, to a residual of `tolerance`.

    The last eigenvalue is about `last`. Solvers that invert do so at `sigma`, whatever the `end`.
    """

    factors: tuple[Sparse, ...]
    k: int
    tolerance: float
    last: float
    end: str = "largest"
    sigma: float = 0.0
    mass: Sparse = None

    def build_operator(self) -> Sparse:
        if len(self.factors) == 1:
            return self.factors[0]

        def product(x: Array) -> Array:
            for factor in reversed(self.factors):
                x = factor @ x
            return x

        shape, dtype = (self.factors[0].shape[0],) * 2, self.factors[0].dtype
        return scipy.sparse.linalg.LinearOperator(shape, matvec=product, matmat=product, dtype=dtype)

    def choose_basis_size(self, multiple: float) -> int:
        return max(int(multiple * self.k), MIN_BASIS)

    def get_which(self) -> str | float:
        return {"largest": "LA", "smallest": "SA", "largest-magnitude": "LM"}.get(self.end, self.sigma)

    def build_multigrid(self) -> Sparse:
        """A cycle of algebraic multigrid for the matrix shifted to `sigma`."""
        from pyamg import smoothed_aggregation_solver

        return smoothed_aggregation_solver(scipy.sparse.csr_matrix(self.build_shifted())).aspreconditioner()

    def build_shifted(self) -> Sparse:
        matrix = self.factors[0]
        return matrix - self.sigma * (scipy.sparse.eye_array(matrix.shape[0]) if self.mass is None else self.mass)


def slepc(
    task: Task,
    basis: float | None = None,
    projected: int | None = None,
    absolute: bool = True,
    invert: str | None = None,
) -> Solve:
    """Krylov-Schur, on as many MPI ranks as were started. Each rank returns its own rows of the vectors.

    `invert` names the package whose Cholesky factor serves for shift-invert.
    """
    from petsc4py import PETSc
    from slepc4py import SLEPc

    invert = invert or ("petsc" if task.end == "nearest" else None)

    def distribute(factor: Sparse) -> Any:
        start, end = PETSc.Vec().createMPI(factor.shape[0]).getOwnershipRange()
        rows = factor[start:end].sorted_indices()
        arrays = (rows.indptr.astype(PETSc.IntType), rows.indices.astype(PETSc.IntType), rows.data)
        return PETSc.Mat().createAIJ(size=factor.shape, csr=arrays)

    class Product:
        def __init__(self, left: Any, right: Any) -> None:
            self.left, self.right, self.middle = left, right, right.createVecLeft()

        def mult(self, _: Any, x: Any, y: Any) -> None:
            self.right.mult(x, self.middle)
            self.left.mult(self.middle, y)

    matrix, *rest = map(distribute, task.factors)
    if rest:
        matrix = PETSc.Mat().createPython(task.build_operator().shape, Product(matrix, rest[0]))
        matrix.setUp()
    mass = None if task.mass is None else distribute(task.mass)
    matrix.setOption(PETSc.Mat.Option.SYMMETRIC, True)
    PETSc.Options().setValue("st_pc_factor_mat_ordering_type", "nd" if invert == "petsc" else "external")

    def solve() -> tuple[Array, Array]:
        solver = SLEPc.EPS().create()
        solver.setOperators(matrix, mass)
        solver.setProblemType(SLEPc.EPS.ProblemType.HEP if mass is None else SLEPc.EPS.ProblemType.GHEP)
        ends = SLEPc.EPS.Which
        solver.setWhichEigenpairs(
            {"largest": ends.LARGEST_REAL, "smallest": ends.SMALLEST_REAL}.get(task.end, ends.LARGEST_MAGNITUDE)
        )
        if invert:
            solver.setTarget(task.sigma)
            solver.setWhichEigenpairs(ends.TARGET_MAGNITUDE)
            transform = solver.getST()
            transform.setType(SLEPc.ST.Type.SINVERT)
            transform.getKSP().setType(PETSc.KSP.Type.PREONLY)
            transform.getKSP().getPC().setType(PETSc.PC.Type.CHOLESKY)
            transform.getKSP().getPC().setFactorSolverType(invert)
            transform.setFromOptions()
        vectors = task.k + projected if projected else basis and task.choose_basis_size(basis)
        solver.setDimensions(task.k, vectors, projected)
        solver.setTolerances(task.tolerance / task.last if invert else task.tolerance, 100_000)
        if absolute and not invert:
            solver.setConvergenceTest(SLEPc.EPS.Conv.ABS)
        solver.solve()
        vector, count = matrix.createVecRight(), min(task.k, solver.getConverged())
        values, columns = np.empty(count), np.empty((count, vector.getLocalSize()))
        for index in range(count):
            values[index] = solver.getEigenpair(index, vector).real
            columns[index] = vector.array_r
        return values, columns.T

    return solve


def arpack(task: Task, basis: float = 2.5, invert: str | None = None) -> Solve:
    """`invert` names the ordering of SuperLU's factor for shift-invert."""
    # ARPACK's tolerance is relative to each eigenvalue, and the last converges last.
    options = {
        "M": task.mass,
        "ncv": min(task.choose_basis_size(basis), task.factors[0].shape[0]),
        "tol": task.tolerance / task.last,
    }
    matrix, eigsh = task.build_operator(), scipy.sparse.linalg.eigsh
    invert = invert or ("COLAMD" if task.end == "nearest" else None)
    if not invert:
        return lambda: eigsh(matrix, task.k, which=task.get_which(), **options)
    symmetric = {} if invert == "COLAMD" else {"diag_pivot_thresh": 0, "options": {"SymmetricMode": True}}

    def solve() -> tuple[Array, Array]:
        factor = scipy.sparse.linalg.splu(task.build_shifted().tocsc(), invert, **symmetric)
        inverse = scipy.sparse.linalg.LinearOperator(matrix.shape, factor.solve, dtype=matrix.dtype)
        values, vectors = eigsh(matrix, task.k, sigma=task.sigma, OPinv=inverse, **options)
        return values, vectors

    return solve


def lobpcg(task: Task, multigrid: bool = False) -> Solve:
    operator = task.build_operator()
    start = np.random.default_rng(0).standard_normal((operator.shape[0], task.k)).astype(operator.dtype)
    options = {"tol": task.tolerance, "maxiter": 10_000, "largest": task.end == "largest"}
    return lambda: scipy.sparse.linalg.lobpcg(
        operator, start.copy(), task.mass, task.build_multigrid() if multigrid else None, **options
    )


def primme(task: Task, method: str = "DYNAMIC", block: int = 1, multigrid: bool = False) -> Solve:
    from primme import eigsh

    options = {"tol": task.tolerance, "aNorm": 1.0, "method": f"PRIMME_{method}", "maxBlockSize": block}
    return lambda: eigsh(
        task.build_operator(),
        task.k,
        task.mass,
        which=task.get_which(),
        OPinv=task.build_multigrid() if multigrid else None,
        **options,
    )


def lapack(task: Task, driver: str = "evr") -> Solve:
    dense = task.factors[0] if isinstance(task.factors[0], np.ndarray) else task.factors[0].toarray()
    first = len(dense) - task.k if task.end == "largest" else 0
    subset = (first, first + task.k - 1)
    return lambda: scipy.linalg.eigh(dense, driver=driver, subset_by_index=subset, check_finite=False)


SOLVERS: dict[str, Callable[..., Solve]] = {
    solver.__name__: solver for solver in (slepc, arpack, lobpcg, primme, lapack)
}


def parse_value(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text


def read_task(directory: Path, request: dict[str, Any], options: dict[str, Any]) -> Task:
    """The task of `request`. The options that apply to all solvers are removed from `options`."""

    def read(name: str) -> Sparse:
        return scipy.sparse.csr_array(scipy.io.mmread(directory / name))

    path, precision = options.pop("factors", None), options.pop("precision", None)
    factors = pickle.loads(Path(path).read_bytes()) if path else [read(request["matrix"])]
    factors = [factor.astype(precision or factor.dtype) for factor in factors]
    factors = [factors[0].toarray()] if options.pop("dense", False) else factors
    last = options.pop("last", request["norm"] * (1 if request["tolerance"] else 1e-4))
    tolerance = request["tolerance"] * request["norm"] if request["tolerance"] else request["relative_error"] * last
    shift = options.pop("shift", 0.0)
    sigma = shift if request["sigma"] is None else request["sigma"]
    mass = read(request["mass"]) if request["mass"] else None
    return Task(tuple(factors), request["k"], TOLERANCE_SAFETY_FACTOR * tolerance, last, request["which"], sigma, mass)


def main() -> None:
    warnings.simplefilter("ignore")
    if len(sys.argv) < 3 or sys.argv[1] not in SOLVERS:
        sys.exit(__doc__)
    name, *assignments, directory_name = sys.argv[1:]
    directory = Path(directory_name)
    options = {key: parse_value(value) for key, value in (assignment.split("=", 1) for assignment in assignments)}
    request = json.loads((directory / "request.json").read_text())
    solve, world = SOLVERS[name](read_task(directory, request, options), **options), None
    if name == "slepc":
        from mpi4py import MPI

        world = MPI.COMM_WORLD
    times: list[tuple[float, float]] = []
    while len(times) < MAX_REPEATS and sum(seconds for seconds, _ in times) < 1:
        # The alarm ends the process.
        signal.setitimer(signal.ITIMER_REAL, request["time_limit"] or 0)
        started = time.perf_counter(), time.process_time()
        values, vectors = solve()
        elapsed = time.perf_counter() - started[0], time.process_time() - started[1]
        signal.setitimer(signal.ITIMER_REAL, 0)
        times.append((world.bcast(elapsed[0]), world.allreduce(elapsed[1])) if world else elapsed)
    vectors = np.vstack(world.allgather(vectors)) if world else vectors
    if not world or world.rank == 0:
        np.save(directory / "values.npy", values)
        np.save(directory / "vectors.npy", vectors)
        seconds, cpu_seconds = np.median(times, axis=0)
        (directory / "result.json").write_text(json.dumps({"seconds": seconds, "cpu_seconds": cpu_seconds}))


if __name__ == "__main__":
    main()
