"""Gives a part of a long build to a second process.

Whatever becomes of that process, the build then does what it left undone, and gives any warning.
"""

from __future__ import annotations

import logging
import multiprocessing
import sys
from collections.abc import Callable, Set
from functools import partial

from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.environment import BuildEnvironment
from sphinx.util.logging import LogCollector, suppress_logging

from proofbook.base.children import end_with_parent
from proofbook.base.occasion import occasion
from proofbook.formats.html.site import IN_SITE
from proofbook.measuring.machine import cores
from proofbook.sphinxext.compat import instead_of_writing, resolve_unwritten
from proofbook.sphinxext.state import Stop, edition_of

_Step = Callable[[Sphinx], object]
_MANY_PAGES = 6  # for fewer, a fork costs more than it saves


def review_in_time(app: Sphinx, review: _Step, share: _Step) -> None:
    """Calls `review` at the end, or beside the writing if many pages were read.

    Where another language has highlighted the code, the writing is the shorter of the two. This
    process then does a `share` of the review first.
    """
    waits: list[Callable[[], bool]] = []

    def decide(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
        if len(docnames) >= _MANY_PAGES:
            edition_of(app.config).translations.advises = False
            app.connect("write-started", start, priority=900)

    def start(app: Sphinx, builder: Builder) -> None:
        waits.append(_start(app, partial(review, app)))
        if occasion().languages > 1:
            share(app)

    def finish(app: Sphinx, error: Exception | None) -> None:
        if not any(wait() for wait in waits) and error is None:
            review(app)

    app.connect("build-finished", finish, priority=600)
    if _may_fork(app):
        app.connect("env-before-read-docs", decide, priority=10)


def share_rewriting(app: Sphinx) -> None:
    """A new heading has one page read and all written. A cold build has no core to spare."""

    def decide(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
        if len(docnames) < _MANY_PAGES:
            instead_of_writing(app.builder, write_halves)

    def write_halves(write: Callable[[Set[str]], None], docnames: Set[str]) -> None:
        if len(docnames) < _MANY_PAGES:
            return write(docnames)
        first, *rest = sorted(docnames)
        write({first})  # which loads the templates for both
        wait = _start(app, partial(write, theirs := set(rest[::2])))
        write(docnames - theirs - {first})
        with suppress_logging():  # if there is a warning, they are written again below
            resolve_unwritten(app.builder, theirs)
        return None if wait() else write(theirs)

    # conf.py's own handlers have no way to say that they are safe.
    is_safe = all(each.parallel_write_safe for each in app.extensions.values())
    if _may_fork(app) and is_safe and not app.config.setup:
        app.connect("env-before-read-docs", decide)


def _may_fork(app: Sphinx) -> bool:
    """Only our own workers are known to be safe to fork."""
    return bool(app.config[IN_SITE]) and sys.platform == "linux" and cores() > 1


def _start(app: Sphinx, work: Callable[[], object]) -> Callable[[], bool]:
    """What it returns waits, and says whether the work was done with no warning."""

    def run() -> None:
        end_with_parent()
        try:
            with (collector := LogCollector()).collect():
                work()
        except (Exception, Stop):  # which the build will meet, and report
            sys.exit(1)
        sys.exit(any(each.levelno >= logging.WARNING for each in collector.logs))

    def wait() -> bool:
        process.join()
        return process.exitcode == 0

    process = multiprocessing.get_context("fork").Process(target=run, daemon=True)
    process.start()
    edition_of(app.config).machine.callback(process.join)
    return wait
