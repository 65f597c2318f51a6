"""What a worker does to make an edition. A language's formats share one reading of its pages."""

from __future__ import annotations

import gc
import importlib
import logging
import shutil

from sphinx.application import Sphinx, builtin_extensions

from proofbook.base.faults import BookError, Fault, errors
from proofbook.building.sphinx_run import dependencies_of, sphinx_app
from proofbook.building.stamps import Edition, Stamp
from proofbook.building.workers import FORKS
from proofbook.formats import FORMATS
from proofbook.sphinxext.compat import remembered_highlighting, speed_up_tree_walks
from proofbook.sphinxext.state import edition_of


def preload() -> None:
    """Imports, once, what every forked worker would otherwise import for itself."""
    if not FORKS:
        return
    from myst_parser.sphinx_ext import directives, main, myst_refs  # noqa: F401

    import proofbook.formats.html.review.pages
    import proofbook.sphinxext.events  # noqa: F401

    for extension in (*builtin_extensions, *(each.extension for each in FORMATS.values())):
        importlib.import_module(extension)
    gc.freeze()


def write_edition(
    inputs: str, layout: str, setup: str, keep_going: bool, edition: Edition
) -> tuple[Stamp, list[Fault]]:
    """The digests are those of `Inputs`, taken before the build began."""
    speed_up_tree_walks()
    logging.disable(logging.INFO)  # nobody reads Sphinx's chatter here, and making it takes time
    book, format, warnings = edition.book, edition.format, list[Fault]()
    doctrees = edition.workshop / "doctrees"
    # Sphinx does not notice a change to an extension's code, so such a change empties them.
    if not book.cache.get(f"doctrees {edition.language.folder}", setup):
        shutil.rmtree(doctrees, ignore_errors=True)
        book.cache.put(f"doctrees {edition.language.folder}", setup, True)
    # Only a site is written in part, and only when no file could be left over.
    from_nothing = not format.is_site or edition.stamp().layout != layout
    settings = {"language": edition.language.folder, "proofbook_keep_going": keep_going}
    try:
        with (
            remembered_highlighting(book.cache, setup),
            sphinx_app(book, format.builder, edition.outdir, doctrees, warnings, **settings) as app,
        ):
            if from_nothing:
                app.connect("write-started", _empty_output, priority=100)
            app.build(force_all=from_nothing)
            if format.finish:
                format.finish(app, edition.output)
            # What --keep-going let pass must stop the next build.
            let_pass = errors(edition_of(app.config).report.faults)
            stamp = Stamp("" if let_pass else inputs, layout, dependencies_of(app))
    except BookError as error:
        raise BookError(*warnings, *error.faults) from None
    return stamp, warnings


def _empty_output(app: Sphinx, builder: object) -> None:
    shutil.rmtree(app.outdir, ignore_errors=True)
    app.outdir.mkdir(parents=True, exist_ok=True)


def typeset_edition(stamp: Stamp, edition: Edition) -> tuple[Stamp | None, list[Fault]]:
    book, typeset = edition.book, edition.format.typeset
    assert typeset
    try:
        with book.proofs.beside_timed_proofs():
            faults = typeset(book, edition.language, edition.outdir, edition.output)
    except OSError as error:
        faults = [Fault(edition.output, 0, error.strerror or str(error))]
    return None if errors(faults) else stamp, faults
