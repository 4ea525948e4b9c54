"""Our default solve against the fastest configuration of any peer, on each matrix of the suite, to six digits."""

import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io

from tools.common.markdown_table import header, row
from tools.solvers.external import CORES, Configuration, Timing, run_bench, time_peer
from tools.solvers.matrix_suite import SUITE, Case

# Until a peer has finished, each gets this multiple of our time, then four times that, up to the limit in seconds.
INITIAL_TIME_FACTOR, MAX_SECONDS = 5, 120
MAX_DENSE_ORDER = 3000


def list_configurations(case: Case, order: int, threads: int) -> Iterator[tuple[str, Configuration]]:
    """The configurations to try, the likeliest winners first. One thread is best for all but the dense products."""

    def serial(peer: str, **options: Any) -> Configuration:
        return Configuration(peer, options, threads=1)

    if case.end != "largest":
        for ordering in ("MMD_AT_PLUS_A", "COLAMD"):
            yield "ARPACK shift-invert", serial("arpack", basis=2.5, invert=ordering)
        for package in ("cholmod", "petsc", "mumps"):
            yield "SLEPc shift-invert", serial("slepc", basis=2.5, invert=package)
    if case.end != "nearest":
        if order <= MAX_DENSE_ORDER and not case.mass:
            yield "LAPACK", Configuration("lapack", {"driver": "evr"}, threads=threads)
        yield "ARPACK", Configuration("arpack", {"basis": 2}, threads=threads)
        yield "ARPACK", serial("arpack", basis=4)
        yield "SLEPc", Configuration("slepc", {"basis": 2.5}, ranks=1 if case.mass else threads, threads=1)
    yield "PRIMME", serial("primme", method="DYNAMIC", block=1)
    yield "PRIMME", Configuration("primme", {"method": "DEFAULT_MIN_TIME", "block": min(case.k, 4)}, threads=threads)
    if case.end == "smallest":
        yield "LOBPCG with AMG", Configuration("lobpcg", {"multigrid": True}, threads=threads)
        yield "PRIMME with AMG", serial("primme", method="DEFAULT_MIN_MATVECS", block=1, multigrid=True)


def write_problem(case: Case, directory: Path) -> tuple[list[object], bool]:
    """Writes the matrices, and returns the arguments of `bench` and whether the matrix is dense."""
    matrix = case.matrix()
    scipy.io.mmwrite(directory / "a.mtx", matrix, symmetry="symmetric")
    arguments: list[object] = [directory / "a.mtx", "-k", case.k]
    arguments += {"nearest": ["--sigma", str(case.sigma)], "smallest": ["--smallest"], "largest": []}[case.end]
    if case.mass:
        scipy.io.mmwrite(directory / "b.mtx", case.mass(), symmetry="symmetric")
        arguments += ["--mass", directory / "b.mtx"]
    return arguments, matrix.nnz > matrix.shape[0] ** 2 / 2


def find_best_peer(
    name: str, run: dict[str, Any], arguments: list[object], is_dense: bool, cpu: bool
) -> tuple[Timing, str]:
    """The fastest configuration whose result `bench` verifies against the eigenvalues of our `run`."""
    case, values = SUITE[name], np.array(run["eigenvalues"])
    last = abs(values[-1])
    # Peers that invert are given what we must find out: a shift just outside the requested end.
    shift = values.min() - 0.01 * (np.ptp(values) or last)
    best = Timing(INITIAL_TIME_FACTOR * run["cpu_seconds" if cpu else "seconds"] + 0.2, False), "none"
    while True:
        for label, configuration in list_configurations(case, run["order"], 1 if cpu else CORES):
            dense = int(is_dense and configuration.peer != "slepc")
            command = configuration.build_command(last=last, shift=shift, dense=dense)
            # A first solve is slower than its repeats.
            timing = time_peer(command, configuration.threads, arguments, 1.3 * best[0].seconds + 0.05, cpu)
            if timing.is_verified and (timing < best[0] or not best[0].is_verified):
                best = timing, label
            print(f"{name}: {configuration}: {timing}", file=sys.stderr, flush=True)
        if best[0].is_verified or best[0].seconds >= MAX_SECONDS:
            return best
        best = Timing(min(4 * best[0].seconds, MAX_SECONDS), False), "none"


def compare(names: list[str], cpu: bool) -> None:
    header("matrix", "order", "requested", "our solver", "asmodel", "best peer", "its time", "lead")
    leads = []
    for name in names:
        case = SUITE[name]
        with tempfile.TemporaryDirectory() as directory:
            arguments, is_dense = write_problem(case, Path(directory))
            run = run_bench(*arguments, "--solver", "auto", "--thread-counts", 1 if cpu else CORES, "--repeats", 5)[0]
            if run["fault"]:
                raise RuntimeError(f"{name}: {run['fault']}")
            reference = Path(directory) / "reference.txt"
            np.savetxt(reference, run["eigenvalues"])
            timing, label = find_best_peer(name, run, [*arguments, "--reference", reference], is_dense, cpu)
        seconds = run["cpu_seconds" if cpu else "seconds"]
        leads.append(timing.seconds / seconds)
        requested = f"{case.k} {case.end}" + (f" {case.sigma}" if case.end == "nearest" else "")
        lead = Timing(round(leads[-1], 1), timing.is_verified)
        row(name, f"{run['order']:,}", requested, run["statistics"]["solver"], seconds, label, timing, lead)
    print(f"\nThe geometric mean of the leads is {statistics.geometric_mean(leads):.1f}.")
