"""How a catalog's `#:` lines name the source, so that a new entry's can do the same."""

from __future__ import annotations

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from proofbook.book import Book
from proofbook.translations.folders import book_path
from proofbook.translations.message import INTERFACE, Message
from proofbook.translations.po import Catalog
from proofbook.translations.po.wrapping import typed_parts

_NUMBERED = re.compile(r"(.+):-?\d+")
_SAMPLES = 50


class Places(NamedTuple):
    #: From where the paths start to the source folder. None is the tool's own way: from the
    #: book's folder, and with no line, which every edit would move.
    prefix: str | None = None
    has_lines: bool = False
    is_shown: bool = True
    one_a_line: bool = False

    def name(self, book: Book, path: Path) -> str:
        if not self.is_shown or not path.is_absolute():  # as that of the tool's own words
            return ""
        if self.prefix is None:
            return book_path(book, path)
        return posixpath.normpath(self.prefix + _from_source(book, path))


OWN = Places()


def places_of(book: Book, catalogs: Iterable[tuple[Catalog, Sequence[Message]]]) -> Places:
    """As in the first of these catalogs, each with its messages, that has entries to go by."""
    for catalog, messages in catalogs:
        current = (entry for entry in catalog.entries if not entry.obsolete)
        entries = [e for e in current if not "".join(e.extracted).startswith(INTERFACE)][:_SAMPLES]
        typed = [each for entry in entries for each in entry.references if "." in each]
        if not typed:
            if entries:
                return Places(is_shown=False)
            continue
        numbered = [found[1] for found in map(_NUMBERED.fullmatch, typed) if found]
        prefix = _prefix(book, numbered or typed, {each.path for each in messages})
        if not numbered and posixpath.normpath(prefix) == book_path(book, book.source):
            return OWN
        lines = [typed_parts(e).get("references", []) for e in entries if len(e.references) > 1]
        apart = bool(lines) and all(len(line.split()) == 2 for each in lines for line in each)
        return Places(prefix, bool(numbered), one_a_line=apart)
    return OWN


def _prefix(book: Book, typed: Sequence[str], files: Iterable[Path]) -> str:
    paths = {_from_source(book, file) for file in files}
    votes = Counter[str]()
    for place in typed:
        starts = [0, *(slash.end() for slash in re.finditer("/", place))]
        votes.update([place[:at] for at in starts if place[at:] in paths][:1])
    if votes:
        return votes.most_common(1)[0][0]
    own = f"{book_path(book, book.source)}/"  # the page has another name, or is conf.py
    climb = re.match(r"(?:\.\./)*", typed[0])
    steps = climb[0] if climb else ""
    return steps + own if not steps or typed[0].startswith(steps + own) else steps


def _from_source(book: Book, path: Path) -> str:
    return Path(os.path.relpath(path, book.source)).as_posix()
