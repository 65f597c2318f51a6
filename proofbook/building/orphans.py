"""Editions of a language that is gone or a title that has changed. The cache has no say in it."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

from proofbook.base.files import remove, write_atomically
from proofbook.base.folders import remove_folder
from proofbook.base.languages import find_language
from proofbook.book import Book
from proofbook.building.stamps import Edition
from proofbook.formats import FORMATS, Format
from proofbook.formats.html.site import ASSETS, CARD

_NAMES = ".editions"  # in build/: the file names that editions have had, one a line


def orphans(book: Book) -> list[Path]:
    known, wanted = _known(book), _wanted(book)
    return [
        path
        for format in FORMATS.values()
        for path in sorted((book.build / format.name).glob("[!.]*"))
        if path not in wanted
        and (path.name in known or _is_edition(book, format, path))
        # Where case or accents do not count, an edition is listed under its former spelling.
        and not any(each.exists() and path.exists() and path.samefile(each) for each in wanted)
    ]


def remove_orphans(book: Book, failed: list[Edition]) -> None:
    """The last good file of an edition that has failed stays, under its former title."""
    endings = tuple(f"-{each.language.folder}.{each.format.name}" for each in failed)
    names = []
    for path in orphans(book):
        if path.name.endswith(endings):
            names.append(path.name)
        elif path.is_dir():
            remove_folder(path, book.build)
        else:
            remove(path)
    # A site shows what it is, but after a change of title only this can tell a PDF from any other.
    files = [format for format in FORMATS.values() if not format.is_site]
    names += (format.output(book, each).name for format in files for each in book.languages)
    write_atomically(book.build / _NAMES, "".join(f"{n}\n" for n in names), scratch=book.scratch)


def _wanted(book: Book) -> set[Path]:
    return {format.output(book, each) for each in book.languages for format in FORMATS.values()}


def _known(book: Book) -> list[str]:
    with contextlib.suppress(OSError):
        return os.fsdecode((book.build / _NAMES).read_bytes()).splitlines()
    return []


def _is_edition(book: Book, format: Format, path: Path) -> bool:
    if format.is_site:
        return (path / ASSETS / CARD).is_file() and find_language(path.name) is not None
    language = find_language(path.stem.removeprefix(f"{book.slug}-"))
    return language is not None and path == format.output(book, language) and path.is_file()
