"""What a link to another page shows where it stands.

Each page's terms, citations, figures, tables and proofs are kept, as they were written, in a
script of the page's own. It is made with the page, and loaded when a reader asks for a preview.
"""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from proofbook.base.files import write_atomically
from proofbook.formats.html import neighbours
from proofbook.formats.html.site import data_script

FOLDER = "_previews"
KEPT = "previews"  # an attribute of the document: a list of ids, each with its HTML


def join_builder(app: Sphinx) -> None:
    app.connect("env-get-updated", neighbours.pages_to_write, priority=900)
    app.connect("html-page-context", _write_previews)


def _write_previews(
    app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    if doctree is None:
        return
    path = Path(app.outdir, FOLDER, f"{name}.js")
    if name in neighbours.neighbours_of(app.builder).targets:
        write_atomically(path, data_script("previews", doctree.attributes.pop(KEPT, [])))
    elif path.is_file():
        path.unlink()
        with contextlib.suppress(OSError):
            for folder in path.parents[: name.count("/") + 1]:
                folder.rmdir()
