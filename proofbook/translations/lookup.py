"""One language's catalogs, each read once, straight from its .po file."""

from __future__ import annotations

from pathlib import Path

from proofbook.base.languages import Language
from proofbook.book import Book
from proofbook.translations.folders import catalog_paths
from proofbook.translations.po.read import Catalog, read_catalog


class Shelf:
    def __init__(self, book: Book, language: Language) -> None:
        self._book, self._language = book, language
        self._read: dict[Path, Catalog | None] = {}
        #: The book's glossaries and the files that they come from, once a page has needed them.
        self.glossary: tuple[dict[str, str], set[Path]] | None = None

    def paths(self, name: str) -> list[Path]:
        return catalog_paths(self._book, self._language, name)

    def catalogs(self, name: str) -> list[Catalog]:
        for path in self.paths(name):
            if path not in self._read:
                self._read[path] = read_catalog(path) if path.is_file() else None
        found = (self._read[path] for path in self.paths(name))
        return [catalog for catalog in found if catalog is not None]
