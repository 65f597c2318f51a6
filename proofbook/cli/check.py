"""`proofbook check`"""

from __future__ import annotations

import sys

import click

from proofbook.base.faults import errors
from proofbook.book import Book
from proofbook.book.suppressed import misspelt_kinds, still_on
from proofbook.building.errands import errand_faults
from proofbook.building.extraction import extract
from proofbook.cli.options import language_option
from proofbook.cli.sphinx_options import Voice, always_keeps_going, fail_on_warnings, sphinx_options
from proofbook.drawings.pictures import Pictures
from proofbook.measuring.advice import header_warnings
from proofbook.measuring.setups import setups_of
from proofbook.translations.folders import chosen_languages
from proofbook.translations.labels import Labels, failures, overflows
from proofbook.translations.lookup import Translations
from proofbook.translations.refusals import refusals
from proofbook.translations.report import report, source_faults


@click.command()
@language_option
@always_keeps_going
@sphinx_options
def check(book: Book, voice: Voice, codes: tuple[str, ...]) -> None:
    """List every fault in the sources and catalogs."""
    languages = chosen_languages(book, codes)
    extraction = extract(book)
    faults = {*extraction.faults, *source_faults(book, extraction)}
    faults |= {*book.proofs.faults(), *book.proofs.record_faults(), *header_warnings(book.proofs)}
    faults.update(setups_of(book.proofs).faults())
    faults.update(errand_faults(book, extraction, voice.progress))
    if not codes:
        faults.update(book.language_faults())
    faults = {*still_on(book, faults), *misspelt_kinds(book)}
    pictures, labels = Pictures(book, book.source_language, book.cache), list[Labels]()
    for language in languages:
        progress = report(translations := Translations(book, language, book.cache), extraction)
        faults.update(progress.faults, refusals(translations, extraction, progress.pages))
        labels = [page.labels for page in progress.pages.values()]
        pictures = Pictures(book, language, book.cache)
        faults.update(overflows(translations, pictures, labels))
    # One language shows whether they can be drawn, but only once the proofs have run.
    if all(book.proofs.state(name) in {"fresh", "unavailable"} for name in book.proofs.names()):
        faults.update(failures(pictures, extraction.drawings, labels))
    voice.faults(faults, err=False)
    failed = len(errors(faults))
    voice.progress(f"{_counted(failed, 'error')}, {_counted(len(faults) - failed, 'warning')}.")
    if failed:
        sys.exit(1)
    fail_on_warnings(book, faults)


def _counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"
