"""`proofbook draw`: look at a drawing without building the book."""

from __future__ import annotations

from pathlib import Path

import click

from proofbook.base.faults import BookError, Fault, near_miss, shown_path
from proofbook.base.files import write_atomically
from proofbook.book import Book
from proofbook.cli.options import edition_languages, language_option
from proofbook.drawings.pictures import Pictures
from proofbook.translations.folders import catalog_files
from proofbook.translations.lookup import Translations
from proofbook.translations.message import Message


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@language_option
def draw(names: tuple[str, ...], codes: tuple[str, ...]) -> None:
    """Write drawings as PNG files, from the records that there are.

    With no NAME it draws them all, and with no language, in the source's.
    """
    book, faults = Book.open(Path.cwd()), list[Fault]()
    for language in edition_languages(book, codes or (book.source_language.folder,)):
        pictures = Pictures(book, language, book.cache)
        drawings = pictures.sources.drawings
        faults += pictures.sources.faults
        translations = Translations(book, language, book.cache)
        for name in names or drawings:
            if name not in drawings:
                message = f"no drawing is named {name!r}{near_miss(name, drawings)}"
                faults.append(Fault(book.source / "drawings", 0, message))
                continue
            labels = _labels(translations, drawings[name].labels)
            try:
                picture = pictures.draw(name, labels, ".png")
            except BookError as error:
                faults += error.faults
                continue
            path = book.build / "drawings" / language.folder / f"{name}.png"
            write_atomically(path, picture)
            click.echo(shown_path(path))
    if faults:
        raise BookError(*sorted(set(faults)))


def _labels(translations: Translations, wanted: tuple[str, ...]) -> dict[str, str]:
    """Short labels recur, so the catalog that has most of them is taken for the page's."""
    names = catalog_files(translations.book, translations.language).values()
    found = [
        {
            label: text
            for label in wanted
            if (text := translations.find(name, Message(label, context=context)).text)
        }
        for name in names
        for context in dict.fromkeys(
            [None, *(e.context for c in translations.catalogs(name) for e in c.entries)]
        )
    ]
    return {label: text for each in sorted(found, key=len) for label, text in each.items()}
