"""Each drawing is drawn once for its code, its labels, and the records and files that it read."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from proofbook.base.cache import Cache
from proofbook.base.files import digest, file_digest, files_below
from proofbook.base.languages import Language
from proofbook.base.numbers import marks_of
from proofbook.book import Book
from proofbook.drawings.find import Sources
from proofbook.drawings.fit import Layout, new_troubles
from proofbook.drawings.reading import EVERY_NAME, WatchedRecords, files_read

#: The records that were read, a digest of their values, the files that were read, the picture,
#: and how its labels lie.
_Kept = tuple[set[str], str, dict[str, str], bytes, Layout]


class Pictures:
    def __init__(self, book: Book, language: Language, cache: Cache) -> None:
        self._book, self._language, self.cache = book, language, cache
        self._code: dict[Path, str] = {}
        self._drawn: dict[object, _Kept] = {}
        self.files: dict[str, str] = {}  # all that the pictures so far read, with digests

    @cached_property
    def sources(self) -> Sources:
        folder = self._book.source / "drawings"
        files = (f"{path} {file_digest(path)}" for path in files_below([folder]))
        return self.cache.remember("drawings", digest(*files), lambda: Sources(folder))

    def draw(self, name: str, labels: Mapping[str, str], suffix: str) -> bytes:
        """An .svg, .pdf or .png. `labels` holds the translations that there are."""
        return self._kept(name, labels, suffix)[3]

    def overflows(self, name: str, labels: Mapping[str, str], suffix: str) -> dict[str, str]:
        """By label: how its translation fails to fit, where the source's did."""
        layout = self._kept(name, labels, suffix)[4]
        if not any(each.is_troubled for each in layout):
            return {}  # and the source need not be drawn
        return new_troubles(self._kept(name, {}, suffix)[4], layout, labels)

    def _kept(self, name: str, labels: Mapping[str, str], suffix: str) -> _Kept:
        key = name, suffix, *labels.items()
        if key not in self._drawn:
            self._drawn[key] = self._draw(name, labels, suffix)
        return self._drawn[key]

    def _draw(self, name: str, labels: Mapping[str, str], suffix: str) -> _Kept:
        drawing = self.sources.drawings[name]
        if drawing.path not in self._code:
            self._code[drawing.path] = digest(*map(file_digest, self.sources.files[drawing.path]))
        # With no label translated, every language with the same number marks gets the same file.
        language = self._language if labels else self._book.source_language
        marks = self._book.marks_language(self._language)
        slot = (
            f"drawing {name}{suffix} {language.tag} {json.dumps([dict(labels), marks_of(marks)])}"
        )
        kept: _Kept | None = self.cache.get(slot, self._code[drawing.path])
        if kept and kept[1] == self._values(kept[0]) and kept[2] == self._digests(kept[2]):
            return kept
        from proofbook.drawings.render import render

        records = WatchedRecords(self._book.proofs)
        with files_read(self._book) as paths:
            drawn = render(drawing, records, labels, language, marks, suffix, self.cache)
        files = self._digests(os.path.relpath(path, self._book.root) for path in paths)
        kept = records.read, self._values(records.read), files, *drawn
        self.cache.put(slot, self._code[drawing.path], kept)
        return kept

    def _digests(self, names: Iterable[str]) -> dict[str, str]:
        """By names from the book's root, so that a book that has moved keeps its pictures."""
        paths = {name: os.path.normpath(self._book.root / name) for name in names}
        for path in {*paths.values()} - self.files.keys():
            self.files[path] = file_digest(path)
        return {name: self.files[path] for name, path in paths.items()}

    def _values(self, read: set[str]) -> str:
        proofs = self._book.proofs
        names = proofs.names() if EVERY_NAME in read else sorted(read)
        return digest(json.dumps([(n, (r := proofs.record(n)) and r.values) for n in names]))
