"""Lets a spare core give a long build's warnings and make its review pages, as pages are written.

Whatever becomes of that process, the build then does the same again, and skips what is done.
"""

from __future__ import annotations

import contextlib
import multiprocessing
import sys
from collections.abc import Callable

from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.environment import BuildEnvironment

from proofbook.formats.html.site import IN_SITE
from proofbook.measuring.machine import cores
from proofbook.sphinxext.state import edition_of

_MANY_PAGES = 6  # to read; for fewer, a fork costs more than it saves


def work_ahead(app: Sphinx, work: Callable[[Sphinx], object]) -> None:
    edition = edition_of(app.config)

    def decide(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
        if len(docnames) >= _MANY_PAGES:
            edition.translations.advises = False
            app.connect("write-started", start, priority=900)

    def run() -> None:
        with contextlib.suppress(Exception):  # which the build will meet, and report
            work(app)

    def start(app: Sphinx, builder: Builder) -> None:
        process = multiprocessing.get_context("fork").Process(target=run, daemon=True)
        process.start()
        edition.machine.callback(process.join)
        app.connect("build-finished", lambda app, error: process.join(), priority=590)

    # Only our own workers are known to be safe to fork.
    if app.config[IN_SITE] and sys.platform == "linux" and cores() > 1:
        app.connect("env-before-read-docs", decide, priority=10)
