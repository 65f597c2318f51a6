"""`proofbook build`: run the proofs that have no fresh record, then build the editions."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from proofbook.base.faults import errors, shown_path
from proofbook.book import FORMATS, Book
from proofbook.building.build import Result, build_editions
from proofbook.building.stamps import Edition
from proofbook.cli.options import edition_languages, format_option, install_option, language_option


@click.command()
@language_option
@format_option
@click.option("--keep-going", is_flag=True, help="Show English where a catalog is faulty.")
@install_option
def build(
    codes: tuple[str, ...], formats: tuple[str, ...], keep_going: bool, install: bool
) -> None:
    """Run the proofs that have no fresh record, then build the editions."""
    book = Book.open(Path.cwd())
    # The PDF comes first, as TeX can then work while the other formats are written.
    wanted = [each for each in ("pdf", "html", "epub") if each in (formats or FORMATS)]
    languages = edition_languages(book, codes)
    targets = [Edition(book, language, each) for language in languages for each in wanted]
    result = build_editions(book, targets, click.echo, keep_going=keep_going, install=install)
    if not codes:
        result.faults += book.language_faults()
    for fault in sorted(set(result.faults)):
        click.echo(str(fault), err=True)
    _say_where(book, targets, result)
    if result.failed or errors(result.faults):
        sys.exit(1)


def _say_where(book: Book, targets: list[Edition], result: Result) -> None:
    width = max(len(str(target)) for target in targets)
    for target in sorted(targets, key=lambda target: FORMATS.index(target.format)):
        path = target.output / "index.html" if target.format == "html" else target.output
        place = shown_path(path if path.exists() else target.output)
        note = " (up to date)" if target in result.current else ""
        click.echo(f"{target!s:{width}}  {'FAILED' if target in result.failed else place}{note}")
