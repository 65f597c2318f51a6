"""A MyST-NB page is run by the first language to read it, and the others show that run."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from proofbook.base.faults import Fault
from proofbook.base.files import digest, file_digest, files_below
from proofbook.base.occasion import occasion
from proofbook.book import Book
from proofbook.measuring.locks import Locks
from proofbook.sphinxext.compat import around_notebook_runs
from proofbook.sphinxext.pages import current_page
from proofbook.sphinxext.state import edition_of

_PAGES = {".md", ".rst", ".ipynb"}
_FROM_RUN = "language_info", "widgets"  # in a notebook's metadata


def register(app: Sphinx) -> None:
    app.connect("config-inited", _share_runs)


def _share_runs(app: Sphinx, config: Config) -> None:
    if "myst_nb" in app.extensions:
        around_notebook_runs(app, _run_once)


def _run_once(env: BuildEnvironment, client: Any, run: Callable[[], None]) -> None:
    """MyST-NB's own cache has no lock, and would also run a notebook that has its outputs."""
    edition, notebook, settings = edition_of(env.config), client.notebook, client.nb_config
    if settings.execution_mode == "inline":
        if edition.extracting and len(edition.book.languages) > 1:
            problem = (
                'in the mode "inline" each language runs this notebook, and numbers may differ'
            )
            current_page(env).faults.append(Fault(client.path, 1, problem, warning=True))
        return run()
    code = [(cell.source, cell.metadata.get("tags")) for cell in _cells(client)]
    limits = settings.execution_allow_errors, settings.execution_in_temp, settings.execution_timeout
    key = json.dumps([code, notebook.metadata.get("kernelspec"), limits])
    slot, now = f"notebook {client.path}", occasion()
    with Locks(client.path).running(client.logger.info):
        kept = edition.cache.get(slot, key)
        is_of_this_build = kept and now.token and kept["token"] == now.token
        if is_of_this_build or (kept and not now.afresh and kept["data"] == _data(edition.book)):
            for cell, ran in zip(_cells(client), kept["cells"], strict=True):
                cell.update(outputs=ran["outputs"], execution_count=ran["execution_count"])
            notebook.metadata.update(kept["metadata"])
            client.exec_metadata = kept["result"]
            if not kept["result"]["succeeded"]:
                problem = f"Executing notebook failed: {kept['result']['error']}"
                client.logger.warning(problem, subtype="exec")
            return None
        run()
        metadata, result = client.notebook.metadata, client.exec_metadata
        kept = {
            "token": now.token,
            # After the run, which may write files. A failure is tried again by the next build.
            "data": _data(edition.book) if result["succeeded"] else "",
            "cells": _cells(client),
            "metadata": {name: metadata[name] for name in _FROM_RUN if name in metadata},
            "result": result,
        }
        return edition.cache.put(slot, key, kept)


def _cells(client: Any) -> list[Any]:
    return [cell for cell in client.notebook.cells if cell.cell_type == "code"]


def _data(book: Book) -> str:
    """What a notebook may read or import: the files among the pages that are no pages."""
    files = files_below([book.source], [book.build, book.proofs_dir, *book.locale_dirs])
    found = (path for path in files if path.suffix not in _PAGES and path.is_file())
    return digest(*(f"{path} {_digest(path, path.stat().st_ctime_ns)}" for path in found))


@cache
def _digest(path: Path, changed: int) -> str:
    return file_digest(path)
