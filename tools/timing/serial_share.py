"""Measures each phase's serial time and parallel loops, on the genome case. It needs Linux's perf, as root.

A run on two threads is sampled. Whenever a thread is not sampled at useful work, the other works alone, so a phase's
serial time is twice its duration less its active time. That includes load imbalance and the latency of waking a thread.
Each parallel loop ends in a synchronisation point; a probe counts them in a run on one thread.
"""

import argparse
import itertools
import json
import re
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from tools.common.markdown_table import header, row
from tools.common.project import BINARY, case_arguments, run

SAMPLE_SECONDS = 250e-6
# Where rayon's threads look for work.
IDLE_SYMBOL = re.compile(r"wait_until_cold|find_work|crossbeam_|sched_yield|yield_now|rayon_core::sleep|^syscall$")
# rayon calls this at the start of each parallel loop.
LOOP_SYMBOL = re.compile(r"\w+10rayon_core19current_num_threads")
PROBE = "asmodel:parallel_loop"
PROJECTED_CORES = 16


class Sample(NamedTuple):
    phase: str
    thread: str
    is_kernel: bool
    symbol: str


def record(events: list[object], thread_count: int, arguments: list[object]) -> tuple[dict[str, float], list[Sample]]:
    """Runs `cluster` under perf, and returns the phases' durations and the samples."""
    with tempfile.TemporaryDirectory() as name:
        data, output = Path(name, "perf.data"), Path(name, "run")
        command = [BINARY, "cluster", *arguments, "--threads", thread_count, "-o", output]
        run("perf", "record", "--quiet", "--output", data, *events, *command)
        durations = json.loads((output / "run.json").read_text())["seconds"]
        lines = run("perf", "script", "--input", data, "--fields", "tid,time,ip,sym").splitlines()
    del durations["total"]
    ends = list(zip(durations, itertools.accumulate(durations.values()), strict=True))
    samples, start = [], float(lines[0].split()[1].rstrip(":"))
    for line in lines:
        thread, time, address, symbol = line.split(maxsplit=3)
        elapsed = float(time.rstrip(":")) - start
        if phase := next((phase for phase, end in ends if elapsed < end), None):
            samples.append(Sample(phase, thread, address.startswith("ffff"), symbol))
    return durations, samples


def select_active(samples: list[Sample]) -> list[Sample]:
    """The samples of useful work. One in the kernel is of the same kind as its thread's last in user space."""
    is_idle: dict[str, bool] = {}
    active = []
    for sample in samples:
        if not sample.is_kernel:
            is_idle[sample.thread] = bool(IDLE_SYMBOL.search(sample.symbol))
        if not is_idle.get(sample.thread):
            active.append(sample)
    return active


def count_loops(arguments: list[object]) -> Counter[str]:
    (symbol,) = LOOP_SYMBOL.findall(run("nm", BINARY))
    run("perf", "probe", "--no-demangle", "--exec", BINARY, "--add", f"{PROBE}={symbol}")
    try:
        return Counter(sample.phase for sample in record(["--event", PROBE], 1, arguments)[1])
    finally:
        run("perf", "probe", "--del", PROBE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("arguments", nargs="*", help="arguments of `cluster`, in place of the genome case")
    arguments = parser.parse_args().arguments or case_arguments("genome")
    durations, samples = record(["--event", "cpu-clock", "--count", round(SAMPLE_SECONDS * 1e9)], 2, arguments)
    active_counts, loop_counts = Counter(sample.phase for sample in select_active(samples)), count_loops(arguments)
    durations["total"], active_counts["total"] = sum(durations.values()), active_counts.total()
    loop_counts["total"] = loop_counts.total()
    work = active_counts["total"] * SAMPLE_SECONDS
    header("phase", "two threads, s", "work, s", "serial, s", "share of all work", "parallel loops")
    for phase, duration in durations.items():
        active = active_counts[phase] * SAMPLE_SECONDS
        serial = max(0, 2 * duration - active)
        row(phase, duration, active, serial, f"{serial / work:.1%}", loop_counts[phase])
    speedup = work / (serial + (work - serial) / PROJECTED_CORES)
    print(f"\nBy Amdahl's law, {PROJECTED_CORES} cores are {speedup:.1f} times as fast as one.")


if __name__ == "__main__":
    main()
