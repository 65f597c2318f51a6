"""Options that several commands share."""

from __future__ import annotations

from collections.abc import Sequence

import click

from proofbook.base.languages import Language
from proofbook.book import FORMATS, Book
from proofbook.translations.folders import chosen_languages

language_option = click.option(
    "-l", "--language", "codes", multiple=True, metavar="LANG", help="Only this language."
)
format_option = click.option(
    "-f", "--format", "formats", multiple=True, type=click.Choice(FORMATS), help="Default: all."
)
install_option = click.option(
    "--install", is_flag=True, help="Install the proofs' requirements, if a proof has to run."
)


def edition_languages(book: Book, codes: Sequence[str]) -> list[Language]:
    """The languages that these codes name, or all. English is one of them."""
    has_english = not codes or book.source_language in map(book.language, codes)
    return [book.source_language] * has_english + chosen_languages(book, codes)
