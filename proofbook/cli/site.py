"""`proofbook site`: join editions that were built apart."""

from __future__ import annotations

from pathlib import Path

import click

from proofbook.base.faults import BookError, Fault, shown_path
from proofbook.book import Book
from proofbook.formats.html.site import finish_site


@click.command()
def site() -> None:
    """Write the site's first page and downloads for the editions that are in build/.

    `build` does this too. It is for editions that were built on other machines.
    """
    book = Book.open(Path.cwd())
    finish_site(book)
    first_page = book.build / "html" / "index.html"
    if not first_page.exists():
        raise BookError(Fault(first_page.parent, 0, "no language's site is here"))
    click.echo(shown_path(first_page))
