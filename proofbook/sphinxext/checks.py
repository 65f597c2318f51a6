"""What must hold before Sphinx reads a book, and before it writes one."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.builders.gettext import I18nBuilder
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from proofbook.base.faults import BookError, Fault, errors
from proofbook.base.files import decode
from proofbook.base.kinds import TYPE, in_order, summed_up, switched_off, warning
from proofbook.book.suppressed import misspelt_kinds
from proofbook.measuring.wording import condition_faults
from proofbook.sphinxext.compat import ignore_compiled_catalogs
from proofbook.sphinxext.extraction import MessageLister, list_messages
from proofbook.sphinxext.pages import pages_of
from proofbook.sphinxext.state import Stop, edition_of
from proofbook.translations.labels import overflows
from proofbook.translations.report import report

logger = logging.getLogger(__name__)


def run_proofs(app: Sphinx) -> None:
    edition = edition_of(app.config)
    edition.extracting = isinstance(app.builder, I18nBuilder | MessageLister)
    ignore_compiled_catalogs(app.builder)
    if edition.extracting:
        return
    try:
        _report(app, edition.book.proofs.ensure(logger.info))
    except BookError as error:
        raise Stop(*error.faults) from None
    edition.machine.enter_context(edition.book.proofs.beside_timed_proofs())


def release_machine(app: Sphinx, error: Exception | None) -> None:
    edition_of(app.config).machine.close()


def check_encodings(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    faults = list[Fault]()
    for path in (Path(env.doc2path(docname)) for docname in docnames):
        try:
            decode(path.read_bytes(), path, app.config.source_encoding)
        except BookError as error:
            faults += error.faults
    _report(app, faults)


def compose_accents(app: Sphinx, docname: str, text: list[str]) -> None:
    """An "é" saved as two characters would give another msgid and another anchor."""
    text[0] = unicodedata.normalize("NFC", text[0])


def compose_included_accents(app: Sphinx, path: Path, docname: str, text: list[str]) -> None:
    text[0] = unicodedata.normalize("NFC", text[0].removeprefix("\ufeff"))


def stop_on_faults(app: Sphinx, builder: Builder) -> None:
    if isinstance(builder, MessageLister):
        return  # `check` lists them, with those of the catalogs
    edition, pages = edition_of(app.config), pages_of(app.env).values()
    if edition.book.reads_catalogs(edition.language) and not edition.report.pages:
        edition.report = report(edition.translations, list_messages(app.env))
    in_catalogs = errors(edition.report.faults)
    if app.config.proofbook_keep_going:
        source = edition.book.source_language.english_name if edition.translated else "English"
        shown = f"{{}} ({source} is shown in its place)".format
        in_catalogs = [warning(f.path, f.line, shown(f.message), "excused") for f in in_catalogs]
    unmet = [] if edition.extracting else list(_unmet(app))
    faults = [*in_catalogs, *unmet, *(fault for page in pages for fault in page.faults)]
    if edition.image_suffix and not errors(faults):
        labels = (page.labels for page in edition.report.pages.values())
        faults += overflows(edition.translations, edition.pictures, labels, edition.image_suffix)
    _report(app, [*faults, *misspelt_kinds(edition.book)])


def _unmet(app: Sphinx) -> Iterator[Fault]:
    edition = edition_of(app.config)
    for use in (use for page in pages_of(app.env).values() for use in page.conditions):
        for fault in condition_faults(edition.book.proofs, *use):
            if fault.excused and app.config.proofbook_keep_going:
                edition.is_provisional = True
                yield replace(fault, message=f"{fault.message} (marked in the book)", warning=True)
            else:
                advice = "; mend the passage, or mark it by building with --keep-going"
                yield replace(fault, message=fault.message + advice * fault.excused)


def _report(app: Sphinx, faults: Iterable[Fault]) -> None:
    edition = edition_of(app.config)
    off = switched_off(edition.book.suppress_warnings, edition.language)
    faults = in_order(fault for fault in faults if fault.kind not in off)
    # The command sums up the warnings of all its editions together.
    is_whole = app.config.verbosity > 0 or edition.cache == edition.book.cache
    for fault in faults if is_whole else summed_up(faults, "-v"):
        if fault.warning:
            place = f"{fault.path}:{fault.line}"
            kind = fault.kind.partition(".")[2] or None
            logger.warning("%s", fault.message, location=place, type=TYPE, subtype=kind)
    if errors(faults):
        release_machine(app, None)
        raise Stop(*errors(faults))
