"""Times our eigensolvers and their peers, solve against solve, on walks and on the suite of other matrices.

Every configuration tried goes to standard error, and the best to Markdown tables on standard output.
"""

import argparse
import pickle
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tools.common.markdown_table import header, row
from tools.common.project import BINARY, CASES, case_arguments
from tools.reference.walk_matrix import factors
from tools.solvers import matrix_peers
from tools.solvers.external import CORES, Configuration, Timing, run_bench, time_peer
from tools.solvers.matrix_suite import SUITE

PEERS = {
    "slepc": "SLEPc",
    "arpack": "ARPACK",
    "primme": "PRIMME",
    "lobpcg": "SciPy LOBPCG",
    "lapack": "LAPACK",
    "faer": "faer",
}
PROBLEMS = [(10, 1e-3), (100, 1e-3), (1000, 1e-3), (3000, 1e-3), (100, 1e-10), (1000, 1e-10)]
# No configuration is stopped sooner than this.
MIN_SECONDS = 2.0


def list_configurations(k: int) -> Iterator[Configuration]:
    """The configurations to try. A large k has few, with small bases and wide blocks, since each takes long.

    Peers get the walk as a product of two sparse factors, unless `factors` is None.
    """
    bases = [3, 2, 5] if k < 100 else [2, 3] if k < 1000 else [1.5]
    for basis in bases:
        yield Configuration("slepc", {"basis": basis}, ranks=CORES, threads=1)
    if k >= 1000:
        yield Configuration("slepc", {"projected": 300}, ranks=CORES, threads=1)
    for basis in bases:
        yield Configuration("arpack", {"basis": basis})
    yield Configuration("primme", {"method": "DEFAULT_MIN_TIME", "block": 8 if k < 1000 else 64})
    yield Configuration("lobpcg", {})
    for basis in bases if k < 1000 else [2]:
        yield Configuration("faer", {"basis": basis})
    if k >= 1000:
        yield Configuration("lapack", {"driver": "evr", "factors": None})
        return
    yield Configuration("slepc", {"basis": bases[0], "factors": None}, ranks=CORES, threads=1)
    yield Configuration("slepc", {"basis": bases[0]})
    yield Configuration("arpack", {"basis": bases[0], "factors": None})
    yield Configuration("arpack", {"basis": bases[0]}, threads=1)
    yield Configuration("faer", {"basis": bases[0]}, threads=1)
    for method, block in [("DYNAMIC", 1), ("DEFAULT_MIN_MATVECS", 1), ("DEFAULT_MIN_MATVECS", 4)]:
        yield Configuration("primme", {"method": method, "block": block})


class Problem:
    """One case, k and tolerance, with our verified result."""

    def __init__(self, case: str, directory: Path, k: int, tolerance: float, solver: str) -> None:
        self.inputs, self.directory, self.k, self.tolerance = case_arguments(case), directory, k, tolerance
        self.arguments = [*self.inputs, "-k", k, "--tol", tolerance]
        repeats = 1 if solver == "lobpcg" or k >= 3000 else 3 if k >= 1000 else 5
        run = run_bench(*self.arguments, "--solver", solver, "--repeats", repeats)[0]
        if run["fault"]:
            raise RuntimeError(f"{case}, k = {k}: {run['fault']}")
        self.seconds, self.last = run["seconds"], run["eigenvalues"][-1]
        (directory / "reference.txt").write_text("\n".join(map(str, run["eigenvalues"])))

    def time_peer(self, configuration: Configuration, limit: float) -> Timing:
        if configuration.peer == "faer":
            command = [BINARY.parent / "examples/faer-peer", configuration.options["basis"], *self.inputs]
        else:
            precision = "float64" if configuration.peer == "slepc" or self.tolerance < 1e-5 else "float32"
            command = configuration.build_command(
                last=self.last, precision=precision, factors=self.directory / "factors"
            )
        arguments = [*self.arguments, "--reference", self.directory / "reference.txt"]
        return time_peer(command, configuration.threads, arguments, limit)


def find_best_timings(problem: Problem, peers: list[str], time_factor: float) -> dict[str, Timing]:
    """The timing of each peer's fastest verified configuration, or else of its first."""
    best: dict[str, Timing] = {}
    for configuration in (each for each in list_configurations(problem.k) if each.peer in peers):
        limit, previous = max(MIN_SECONDS, time_factor * problem.seconds), best.get(configuration.peer)
        timing = problem.time_peer(configuration, min(limit, previous.seconds + 0.5) if previous else limit)
        print(f"k = {problem.k}, tolerance {problem.tolerance}: {configuration}: {timing}", file=sys.stderr, flush=True)
        if not previous or timing.is_verified and (timing < previous or not previous.is_verified):
            best[configuration.peer] = timing
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="*", default=["yeast", "human"], choices=CASES, help="the walks")
    parser.add_argument("--matrices", nargs="*", default=list(SUITE), choices=SUITE, help="the other matrices")
    parser.add_argument("--cpu", action="store_true", help="time those on one thread's clock, for a busy machine")
    parser.add_argument("--peers", nargs="+", default=list(PEERS), choices=PEERS)
    parser.add_argument("-k", nargs="+", type=int, help="only the problems with these k")
    parser.add_argument(
        "--patience", dest="time_factor", type=float, default=3, help="stop a peer at this multiple of our time"
    )
    parser.add_argument("--lobpcg", action="store_true", help="compare our LOBPCG with SciPy's, and nothing else")
    args = parser.parse_args()
    peers = ["lobpcg"] if args.lobpcg else args.peers
    if args.matrices and not args.lobpcg:
        matrix_peers.compare(args.matrices, args.cpu)
    if args.cases:
        header("case", "k", "tolerance", "asmodel", *(PEERS[peer] for peer in peers), "lead")
    for case in args.cases:
        with tempfile.TemporaryDirectory() as directory:
            Path(directory, "factors").write_bytes(pickle.dumps(factors(case, largest_component=True)))
            for k, tolerance in PROBLEMS:
                if args.k and k not in args.k or args.lobpcg and (k not in (100, 1000) or tolerance < 1e-3):
                    continue
                problem = Problem(case, Path(directory), k, tolerance, "lobpcg" if args.lobpcg else "auto")
                best = find_best_timings(problem, peers, args.time_factor)
                winner = min(best.values())
                lead = Timing(round(winner.seconds / problem.seconds, 1), winner.is_verified)
                row(case, k, tolerance, problem.seconds, *(best.get(peer, "") for peer in peers), lead)


if __name__ == "__main__":
    main()
