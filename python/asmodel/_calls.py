"""What every call shares: its threads, its progress, its messages and its warnings."""

import logging
import operator
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any, Self, TypeAlias

Progress: TypeAlias = bool | Callable[[str, int, int], object]

LOG = logging.getLogger("asmodel")
# A call that ends within this many seconds shows no bar.
BAR_DELAY_SECONDS = 0.5


class AsmodelWarning(UserWarning):
    """Something to know before trusting a result. The command prints the same warnings."""


class Call:
    """Surrounds one call of the compiled code, which reports to it on the caller's own thread."""

    def __init__(self, threads: int | None = None, progress: Progress = False) -> None:
        if threads is not None and operator.index(threads) < 1:
            raise ValueError(f"threads must be 1 or more, but it is {threads}")
        self.threads = threads
        self._bar = Bar()
        self._observer = progress if callable(progress) else self._bar.show if progress else None
        self._last: tuple[str, int, int] | None = None
        self._warnings: list[str] = []

    def progress(self, task: str, done: int, total: int) -> None:
        if self._observer and self._last != (task, done, total):
            self._last = task, done, total
            self._observer(task, done, total)

    def inform(self, message: str) -> None:
        LOG.info("%s", message)

    def warn(self, message: str) -> None:
        self._warnings.append(message)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.clear()
        for message in self._warnings:
            # Level 3 is the line that called the public function.
            warnings.warn(message, AsmodelWarning, stacklevel=3)


class Bar:
    """Progress as a notebook's own bar, or as one line of a terminal. A log file gets none."""

    def __init__(self) -> None:
        self._due = time.monotonic() + BAR_DELAY_SECONDS
        self._display: Any = None
        self._has_line = False

    def show(self, task: str, done: int, total: int) -> None:
        if time.monotonic() < self._due:
            return
        text = f"{task}: {done:,} of {total:,}"
        ipython = sys.modules.get("IPython")
        if ipython and hasattr(ipython.get_ipython(), "kernel"):
            bar = {"text/html": f'<progress value="{done}" max="{total}"></progress> {text}', "text/plain": text}
            if self._display:
                self._display.update(bar, raw=True)
            else:
                self._display = ipython.display.display(bar, raw=True, display_id=True)
        elif sys.stderr and sys.stderr.isatty():
            self._write(text)

    def clear(self) -> None:
        if self._display:
            self._display.update({"text/html": "", "text/plain": ""}, raw=True)
        if self._has_line:
            self._write("")

    def _write(self, text: str) -> None:
        print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)
        self._has_line = True
