"""`proofbook build`, and `site`, which is its last step alone."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from proofbook.base.faults import BookError, Fault, errors, shown_path
from proofbook.book import Book
from proofbook.book.suppressed import still_on
from proofbook.building.build import Result, build_editions
from proofbook.building.stamps import Edition
from proofbook.cli.options import (
    chosen_editions,
    format_option,
    install_option,
    keep_going_option,
    language_option,
)
from proofbook.cli.sphinx_options import Voice, fail_on_warnings, sphinx_options
from proofbook.formats import FORMATS, HTML
from proofbook.formats.html.site import finish_site
from proofbook.translations.folders import translated_source


@click.command()
@language_option
@format_option
@keep_going_option
@install_option
@sphinx_options
def build(
    book: Book,
    voice: Voice,
    codes: tuple[str, ...],
    formats: tuple[str, ...],
    keep_going: bool,
    install: bool,
) -> None:
    """Run the proofs that have no fresh record, then build the editions."""
    editions = chosen_editions(book, codes, formats)
    result = build_editions(book, editions, voice.progress, keep_going=keep_going, install=install)
    unused = [*translated_source(book), *([] if codes else book.language_faults())]
    result.faults += still_on(book, unused)
    voice.faults(result.faults, "-E -v")  # an edition warns only as it is built
    _say_where(editions, result, voice)
    if result.failed or errors(result.faults):
        sys.exit(1)
    fail_on_warnings(book, result.faults)


def _say_where(editions: list[Edition], result: Result, voice: Voice) -> None:
    width = max(len(str(edition)) for edition in editions)
    for edition in sorted(editions, key=lambda edition: [*FORMATS].index(edition.format.name)):
        path = edition.output / "index.html" if edition.format.is_site else edition.output
        place = shown_path(path if path.exists() else edition.output)
        note = " (up to date)" if edition in result.current else ""
        state = "FAILED" if edition in result.failed else place
        voice.progress(f"{edition!s:{width}}  {state}{note}")


@click.command()
def site() -> None:
    """Write the site's first page and downloads for the editions that are in build/.

    `build` does this too. It is for editions that were built on other machines.
    """
    book = Book.open(Path.cwd())
    finish_site(book)
    first_page = book.build / HTML.name / "index.html"
    if not first_page.exists():
        raise BookError(Fault(first_page.parent, 0, "no language's site is here"))
    click.echo(shown_path(first_page))
