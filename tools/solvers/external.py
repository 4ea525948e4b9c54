"""One configuration of a peer, timed and verified by `asmodel bench --external`."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

from tools.common.project import BINARY

CORES = os.cpu_count() or 1
ADAPTER = Path(__file__).with_name("adapter.py")


class Configuration(NamedTuple):
    peer: str
    options: dict[str, Any]
    ranks: int = 1
    threads: int = CORES

    def build_command(self, **extra_options: object) -> list[object]:
        """The adapter's command. Open MPI is to use shared memory only, and to start as root in a container."""
        mpi = ["env", "OMPI_MCA_btl=self,sm", "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1"]
        launcher = [Path(sys.executable).with_name("mpiexec"), "-n", self.ranks] if self.ranks > 1 else []
        options = [f"{name}={value}" for name, value in (extra_options | self.options).items()]
        return [*mpi, *launcher, sys.executable, ADAPTER, self.peer, *options]


class Timing(NamedTuple):
    """The time of a verified result, or the time limit and the reason why there was none."""

    seconds: float
    is_verified: bool
    error: str = ""

    def __str__(self) -> str:
        if self.is_verified or not self.error:
            return f"{self.seconds:.3g}" if self.is_verified else f"> {self.seconds:.3g}"
        return self.error


def run_bench(*arguments: object) -> list[dict[str, Any]]:
    """The rows of `asmodel bench`, including those that failed."""
    command = [str(word) for word in (BINARY, "bench", *arguments, "--json")]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    if not process.stdout:
        raise RuntimeError(f"{shlex.join(command)} failed:\n{process.stderr}")
    return list(json.loads(process.stdout)["runs"])


def time_peer(command: list[object], threads: int, arguments: list[object], limit: float, cpu: bool = False) -> Timing:
    """Times `command` on the problem that `arguments` give to `bench`, for at most `limit` seconds."""
    external = "peer=" + shlex.join(map(str, command))
    # On a busy machine, a solve within the limit on CPU time can take several times as long.
    options = ["--thread-counts", threads, "--repeats", 1, "--time-limit", 4 * limit if cpu else limit]
    row = run_bench(*arguments, *options, "--no-built-in", "--external", external)[0]
    if row["fault"] is None:
        return Timing(row["cpu_seconds" if cpu else "seconds"], True)
    return Timing(
        limit,
        False,
        "" if "time limit" in row["fault"] or re.search("SIGALRM|status: 142", row["fault"]) else row["fault"],
    )
