"""A book's messages. Sphinx is imported only when the sources have changed."""

from __future__ import annotations

from proofbook.base.files import digest
from proofbook.book import Book
from proofbook.building.conditions import open_tables, record_faults
from proofbook.building.stamps import Inputs, dependencies_hold
from proofbook.translations.inline import has_parser
from proofbook.translations.message import Extraction


def extract(book: Book) -> Extraction:
    key = Inputs(book).sources
    found: Extraction | None
    known = None if book.overrides.fresh_env else book.cache.get("messages", key)
    found, dependencies = known or (None, {})
    messages = (each for page in found.catalogs.values() for each in page) if found else ()
    if not (found and dependencies_hold(dependencies) and all(map(has_parser, messages))):
        from proofbook.building.sphinx_run import read_source

        found, dependencies = read_source(book)
        found.key = digest(key, repr(sorted(dependencies.items())))
        book.cache.put("messages", key, (found, dependencies))
    found.faults = sorted({*found.faults, *record_faults(book, found)})
    open_tables(book, found)
    return found
