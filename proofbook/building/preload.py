"""Imports, once, what every forked worker would otherwise import for itself."""

from __future__ import annotations

import gc
import importlib

from proofbook.building.workers import FORKS

_MODULES = (
    "proofbook.building.language",
    "proofbook.sphinxext.events",
    "proofbook.drawings.pictures",
    "myst_parser.sphinx_ext.main",
    "myst_parser.sphinx_ext.directives",
    "myst_parser.sphinx_ext.myst_refs",
    "proofbook.formats.html.extension",
    "proofbook.formats.pdf.extension",
    "proofbook.formats.epub.extension",
)


def preload() -> None:
    if not FORKS:
        return
    from sphinx.application import builtin_extensions

    for name in (*builtin_extensions, *_MODULES):
        importlib.import_module(name)
    gc.freeze()
