"""Works on editions in processes of their own, as many at a time as there are cores.

Sphinx keeps a language in module globals, so no process builds two. Where it can, a worker is
forked, and starts with the modules that are already imported.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any

from proofbook.base.faults import BookError, Fault, fault_of
from proofbook.building.stamps import Edition
from proofbook.measuring.machine import cores

FORKS = sys.platform == "linux"  # macOS has fork, but its system libraries are not safe after one


@dataclass
class Task:
    """One process calls `work` with each edition in turn. It may raise BookError."""

    editions: list[Edition]
    work: Callable[[Edition], tuple[Any, list[Fault]]]
    done: Callable[[Edition, Any, list[Fault]], None]  # with None for a result if it failed
    started: Callable[[], None] = lambda: None


def run_tasks(waiting: deque[Task], jobs: int = 0) -> None:
    """Until none waits. A task's callbacks may add more. With no `jobs`, one runs on each core."""
    context: Any = multiprocessing.get_context("fork" if FORKS else "spawn")
    running: dict[Any, tuple[Task, Any]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < (jobs or cores()):
                task = waiting.popleft()
                task.started()
                ours, theirs = context.Pipe(duplex=False)
                process = context.Process(target=_work, args=(task.work, task.editions, theirs))
                process.start()
                theirs.close()
                running[ours] = task, process
            for pipe in wait(list(running)):
                if not _listen(pipe, *running[pipe]):
                    del running[pipe]
    finally:
        for _task, process in running.values():
            process.terminate()
            process.join()


def _listen(pipe: Any, task: Task, process: Any) -> bool:
    """Whether the process is still there."""
    try:
        result, faults = pipe.recv()
    except EOFError:
        process.join()
        message = f"the process that worked on it ended with status {process.exitcode}"
        for edition in task.editions:
            task.done(edition, None, [Fault(edition.output, 0, message)])
        return False
    task.done(task.editions.pop(0), result, faults)
    return True


def _work(work: Callable[[Edition], Any], editions: list[Edition], pipe: Connection) -> None:
    # Ctrl-C reaches every process of the terminal, and one message about it is enough.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(1))
    threading.Thread(target=_end_with_parent, daemon=True).start()
    for edition in editions:
        try:
            pipe.send(work(edition))
        except BookError as error:
            pipe.send((None, list(error.faults)))
        except OSError as error:
            pipe.send((None, [fault_of(error, edition.output)]))


def _end_with_parent() -> None:
    """After a `kill -9` of the build, a worker must not go on writing beside the next one."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
