"""What several commands share: options, and the layout of a table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

import click

from proofbook.base.languages import Language
from proofbook.base.writing_systems import columns
from proofbook.book import Book
from proofbook.building.stamps import Edition
from proofbook.formats import FORMATS
from proofbook.translations.folders import chosen_languages

language_option = click.option(
    "-l", "--language", "codes", multiple=True, metavar="LANG", help="Only this language."
)
format_option = click.option(
    "-f", "--format", "formats", multiple=True, type=click.Choice([*FORMATS]), help="Default: all."
)
keep_going_option = click.option(
    "--keep-going", is_flag=True, help="Show the source where a catalog is faulty."
)
install_option = click.option(
    "--install", is_flag=True, help="Install the proofs' requirements, if a proof has to run."
)


def edition_languages(book: Book, codes: Sequence[str]) -> list[Language]:
    """The languages that these codes name, or all. The source's is one of them."""
    has_source = not codes or book.source_language in map(book.language, codes)
    return [book.source_language] * has_source + chosen_languages(book, codes)


def chosen_editions(book: Book, codes: Sequence[str], names: Sequence[str]) -> list[Edition]:
    """Language by language, in the formats that are named, or in all."""
    formats = [format for name, format in FORMATS.items() if name in names or not names]
    return [Edition(book, *pair) for pair in product(edition_languages(book, codes), formats)]


def table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(columns, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = zip(row, widths, strict=True)
        yield "  ".join(cell + " " * (width - columns(cell)) for cell, width in cells).rstrip()
