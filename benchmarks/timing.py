"""Times commands, and finds the most memory that any one of their processes held."""

from __future__ import annotations

import multiprocessing
import os
import runpy
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float = 0
    cpu: float = 0  # seconds, of all its processes

    def __add__(self, other: Cost) -> Cost:
        megabytes = max(self.megabytes, other.megabytes)
        return Cost(self.seconds + other.seconds, megabytes, self.cpu + other.cpu)


def python(folder: Path, *arguments: str | Path) -> Cost:
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, *arguments], cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{arguments} failed:\n{log.read().decode(errors='replace')[-3000:]}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(seconds, megabytes, usage.ru_utime + usage.ru_stime)


def forked(folder: Path, module: str, *arguments: str) -> Cost:
    """CPU only, on one core. What this process has imported costs nothing, and so adds no noise."""
    with tempfile.TemporaryFile() as log:

        def run() -> None:
            # A second process may repeat work of the first, and most of all in the smallest book.
            if sys.platform == "linux":
                os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
            os.chdir(folder)
            os.dup2(log.fileno(), 1)
            os.dup2(log.fileno(), 2)
            sys.argv[1:] = arguments
            runpy.run_module(module, run_name="__main__", alter_sys=True)

        before = os.times()
        process = multiprocessing.get_context("fork").Process(target=run)
        process.start()
        process.join()
        if process.exitcode:
            log.seek(0)
            sys.exit(f"{arguments} failed:\n{log.read().decode(errors='replace')[-3000:]}")
    return Cost(0, cpu=sum(os.times()[2:4]) - sum(before[2:4]))


def proofbook(folder: Path, *arguments: str) -> Cost:
    return python(folder, "-P", "-m", "proofbook", *arguments)


def medians(repeats: int, *sides: Callable[[], Cost]) -> Sequence[Cost]:
    """The sides take turns, so that a drift in the machine's speed touches all alike."""
    rounds = [[side() for side in sides] for _ in range(repeats)]
    return [
        Cost(statistics.median(c.seconds for c in costs), max(c.megabytes for c in costs))
        for costs in zip(*rounds, strict=True)
    ]
