"""Words that belong to no page: the tool's own, and the book's title and metadata."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from proofbook.base.faults import Fault
from proofbook.base.languages import Language
from proofbook.book import Book
from proofbook.translations.folders import catalog_path
from proofbook.translations.message import Message
from proofbook.translations.po.read import read_catalog

CATALOG = "proofbook"
_SHIPPED = Path(__file__).parent / "locale"
_COMPLETE = "zh_CN"  # a test keeps it complete, so it serves as the template


@cache
def shipped(language: Language) -> Mapping[str, str]:
    """The package's translations of its own words."""
    folders = [_SHIPPED / language.base, _SHIPPED / language.sphinx]
    catalogs = [read_catalog(path) for folder in folders for path in sorted(folder.glob("*.po"))]
    return {entry.msgid: entry.msgstr for each in catalogs for entry in each.entries if entry.msgid}


def interface_messages() -> list[Message]:
    """The tool's own words, for a book to translate into a language that is not shipped."""
    return [
        Message(entry.msgid, Path(CATALOG), 0, "plain", f"Interface: {path.stem}")
        for path in sorted((_SHIPPED / _COMPLETE).glob("*.po"))
        for entry in read_catalog(path).entries
        if entry.msgid
    ]


class Words:
    """Translates a phrase by the book's proofbook.po, and failing that by the package's."""

    def __init__(self, book: Book, language: Language) -> None:
        self.faults: list[Fault] = []
        self._words: dict[str, str] = {}
        if language == book.source_language:
            return
        self._words.update(shipped(language))
        path = catalog_path(book, language, CATALOG)
        if path.is_file():
            self._add(path)

    def _add(self, path: Path) -> None:
        from proofbook.translations.inline.markdown import make_parser, tidy
        from proofbook.translations.rules.compare import compare

        catalog, parser = read_catalog(path), make_parser(())
        self.faults += catalog.faults
        for entry in catalog.entries:
            if catalog.get(entry.msgid) is not entry or not entry.translated:
                continue
            faults = compare(Message(entry.msgid, path, 0, "plain"), entry, path, parser)
            self.faults += faults
            if all(fault.warning for fault in faults):
                self._words[entry.msgid] = tidy(entry.msgstr, "plain")

    def __call__(self, english: str) -> str:
        return self._words.get(english) or english
