"""What a worker is asked to do. Importing Sphinx is half of a small build, so it happens here."""

from __future__ import annotations

import functools
import gc
import importlib

from proofbook.base.cache import Cache
from proofbook.base.faults import Fault, errors
from proofbook.building.deferring import deferring
from proofbook.building.patterns import remembered_patterns
from proofbook.building.stamps import Edition, Stamp
from proofbook.building.workers import FORKS
from proofbook.formats import FORMATS

_ALWAYS_USED = (
    "proofbook.building.writing",
    "proofbook.sphinxext.events",
    "proofbook.formats.extension",
    "myst_parser.sphinx_ext.main",
    "myst_parser.sphinx_ext.directives",
    "myst_parser.sphinx_ext.myst_refs",
    "myst_parser.parsers.sphinx_",
)


def preload(cache: Cache) -> None:
    """Imports, once, what every forked worker would otherwise import for itself."""
    if FORKS:
        with remembered_patterns(cache):
            _import_sphinx()
            importlib.import_module("proofbook.formats.html.review.writing")
        gc.freeze()


@functools.cache
def _import_sphinx() -> None:
    with deferring():
        from sphinx.application import builtin_extensions

        formats = (each.extension for each in FORMATS.values())
        for name in (*_ALWAYS_USED, *builtin_extensions, *formats):
            importlib.import_module(name)


def write_edition(
    inputs: str, layout: str, setup: str, keep_going: bool, edition: Edition
) -> tuple[Stamp, list[Fault]]:
    with remembered_patterns(edition.book.cache):
        _import_sphinx()
        from proofbook.building.writing import write_with_sphinx

        return write_with_sphinx(inputs, layout, setup, keep_going, edition)


def typeset_edition(stamp: Stamp, edition: Edition) -> tuple[Stamp | None, list[Fault]]:
    book, typeset = edition.book, edition.format.typeset
    assert typeset
    with book.proofs.beside_timed_proofs():
        faults = typeset(book, edition.language, edition.outdir, edition.output)
    if any(fault.excused for fault in faults):
        stamp.inputs = ""  # the next build must stop on it
    return None if errors(faults) else stamp, faults
