"""What a book's `suppress_warnings` asks, outside Sphinx."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from proofbook.base.faults import Fault
from proofbook.base.kinds import SETTING, misspelt, switched_off, warning
from proofbook.book import Book


def still_on(book: Book, faults: Iterable[Fault]) -> list[Fault]:
    """Of faults that belong to no translation, those that the book has not switched off."""
    off = switched_off(book.suppress_warnings, book.source_language)
    return [fault for fault in faults if fault.kind not in off]


def misspelt_kinds(book: Book) -> Iterator[Fault]:
    for name, why in misspelt(book.suppress_warnings, book.languages):
        line = book.line_in_conf(name) or book.line_in_conf(SETTING)
        problem = f"{name!r} in {SETTING} switches nothing off: {why}"
        yield warning(book.conf_dir / "conf.py", line, problem, "setting")
