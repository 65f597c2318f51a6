"""A first build has an idle core while it imports Sphinx. That core makes what needs no book."""

from __future__ import annotations

import contextlib
import multiprocessing
import signal
from collections.abc import Iterable, Iterator

from proofbook.base.cache import Cache
from proofbook.base.children import end_with_parent
from proofbook.building.patterns import remembered_patterns
from proofbook.building.workers import FORKS
from proofbook.formats import Format
from proofbook.measuring.machine import cores


@contextlib.contextmanager
def preparing(cache: Cache, formats: Iterable[Format]) -> Iterator[None]:
    """Nothing waits for it: a worker makes whatever is not yet in the cache."""
    due = [each for each in formats if each.prepare and not cache.get(_slot(each))]
    with contextlib.ExitStack() as stack:
        if due and FORKS and cores() > 1:
            process = multiprocessing.get_context("fork").Process(target=_try, args=(cache, due))
            process.start()
            stack.callback(process.join)
        yield


def _try(cache: Cache, formats: list[Format]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    end_with_parent()
    with contextlib.suppress(Exception):  # which a worker will meet, and report
        prepare(cache, formats)


def prepare(cache: Cache, formats: list[Format]) -> None:
    with remembered_patterns(cache):
        from pygments.lexers.python import PythonLexer

        PythonLexer()  # Sphinx's for a block that names none
    for format in formats:
        if format.prepare:
            format.prepare(cache)
        cache.put(_slot(format), "", True)


def _slot(format: Format) -> str:
    return f"prepared {format.name}"
