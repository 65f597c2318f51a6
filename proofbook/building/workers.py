"""Works on editions in processes of their own, as many at a time as there are cores.

Sphinx keeps a language in module globals, so no process builds two. Where it can, a worker is
forked, and starts with the modules that are already imported.
"""

from __future__ import annotations

import contextlib
import gc
import multiprocessing
import os
import signal
import sys
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from proofbook.base.children import end_with_parent
from proofbook.base.faults import BookError, Fault, fault_of
from proofbook.base.files import is_installed
from proofbook.building.stamps import Edition
from proofbook.measuring.machine import cores

FORKS = sys.platform == "linux"  # macOS has fork, but its system libraries are not safe after one
_MOST_WAITING = 4  # workers, of about 100 MB each
_MOST_TASKS = 100  # for one worker, since each Sphinx run leaves a little behind
_MOST_KILOBYTES = 250_000  # past this, a new worker takes the next edition
_TIME_TO_END = 5  # seconds
_GIVING_WAY = 10  # as `nice` counts
_Work = Callable[[Edition], tuple[Any, list[Fault]]]


@dataclass
class Task:
    """One process calls `work` with each edition in turn. It may raise BookError."""

    editions: list[Edition]
    work: _Work
    done: Callable[[Edition, Any, list[Fault]], None]  # with None for a result if it failed
    started: Callable[[], None] = lambda: None
    kind: str = ""  # a worker may be kept for the next task of the same kind
    gives_way: bool = False  # to the others, which have more to do


class _Worker:
    def __init__(self, task: Task, stays: bool) -> None:
        context: Any = multiprocessing.get_context("fork" if FORKS else "spawn")
        self.pipe, theirs = context.Pipe()
        self.stays, self.tasks, self.born = stays, 1, time.time_ns()
        self.is_spent = False  # it ends, and leaves the task's other editions to a new one
        self.modules: list[str] = []  # the author's, which it cannot import again
        arguments = task.work, task.editions, theirs, stays
        self.process = context.Process(target=_work, args=arguments, name=__name__)
        self.process.start()
        theirs.close()
        if task.gives_way and FORKS and not stays:
            with contextlib.suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self.process.pid, os.nice(0) + _GIVING_WAY)

    def takes(self, task: Task) -> bool:
        with contextlib.suppress(OSError):
            is_current = all(os.stat(file).st_ctime_ns < self.born for file in self.modules)
            if is_current and self.tasks < _MOST_TASKS and self.process.is_alive():
                self.pipe.send((task.work, task.editions, dict(os.environ)))
                self.tasks += 1
                return True
        return False

    def end(self) -> None:
        _end(self.process)
        self.pipe.close()


def _end(process: BaseProcess) -> None:
    while process.is_alive():  # a finalizer may have swallowed the exception that ends it
        process.terminate()
        process.join(_TIME_TO_END)


class Crew(contextlib.AbstractContextManager["Crew"]):
    """Workers that wait between builds. One that has built a book takes half as long again."""

    def __init__(self) -> None:
        self._waiting: dict[str, _Worker] = {}

    def give(self, task: Task) -> _Worker:
        if worker := self._waiting.pop(task.kind, None):
            if worker.takes(task):
                return worker
            worker.end()
        return _Worker(task, stays=True)

    def keep(self, kind: str, worker: _Worker) -> None:
        self._waiting[kind] = worker
        if len(self._waiting) > _MOST_WAITING:
            self._waiting.pop(next(iter(self._waiting))).end()

    def __exit__(self, *error: object) -> None:
        while self._waiting:
            self._waiting.popitem()[1].end()


def run_tasks(waiting: deque[Task], jobs: int = 0, crew: Crew | None = None) -> None:
    """Until none waits. A task's callbacks may add more. With no `jobs`, one runs on each core."""
    running: dict[Any, tuple[Task, _Worker]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < (jobs or cores()):
                task = waiting.popleft()
                task.started()
                worker = crew.give(task) if crew and task.kind else _Worker(task, stays=False)
                running[worker.pipe] = task, worker
            for pipe in wait(list(running)):
                task, worker = running[pipe]
                if not _listen(task, worker):
                    del running[pipe]
                    if worker.is_spent and task.editions:
                        waiting.appendleft(replace(task, started=lambda: None))
                elif crew and worker.stays and not task.editions:
                    crew.keep(task.kind, running.pop(pipe)[1])
    except BaseException:  # Ctrl-C may come while a worker is in neither `running` nor the crew
        for process in multiprocessing.active_children():
            if process.name == __name__:
                _end(process)
        raise


def _listen(task: Task, worker: _Worker) -> bool:
    """Whether the process is still there."""
    try:
        result, faults, worker.modules, worker.is_spent = worker.pipe.recv()
    except (EOFError, ConnectionError):
        worker.process.join()
        message = f"the process that worked on it ended with status {worker.process.exitcode}"
        for edition in () if worker.is_spent else task.editions:
            task.done(edition, None, [Fault(edition.output, 0, message)])
        return False
    task.done(task.editions.pop(0), result, faults)
    return True


def _work(work: _Work, editions: list[Edition], pipe: Connection, stays: bool) -> None:
    # Ctrl-C reaches every process of the terminal, and one message about it is enough.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent()
    while True:
        signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(1))
        for edition in editions:
            outcome = _attempt(work, edition)
            is_spent = FORKS and not stays and _has_grown()
            pipe.send((*outcome, _own_modules(*sys.modules) if stays else [], is_spent))
            if is_spent:
                return
        if not stays:
            return
        # There is nothing to clear up now, and a collection would swallow the exception.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        if not pipe.poll(0.3):  # once the page has been served
            gc.collect()
        try:
            work, editions, environment = pipe.recv()
        except EOFError:
            return
        os.environ.update(environment)


def _has_grown() -> bool:
    """Python gives little of a large book's memory back."""
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > _MOST_KILOBYTES


def _attempt(work: _Work, edition: Edition) -> tuple[Any, list[Fault]]:
    try:
        return work(edition)
    except BookError as error:
        return None, list(error.faults)
    except OSError as error:
        return None, [fault_of(error, edition.output)]


@lru_cache(maxsize=1)
def _own_modules(*names: str) -> list[str]:
    """Such as those that autodoc has imported."""
    files = (getattr(sys.modules.get(name), "__dict__", {}).get("__file__") for name in names)
    return [file for file in files if isinstance(file, str) and not is_installed(file)]
