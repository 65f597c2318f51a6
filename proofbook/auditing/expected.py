"""What an edition must show. It comes from the sources and catalogs, never from a build."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from proofbook.base.languages import Language
from proofbook.book import Book
from proofbook.measuring.quoting import MEASURED_ROLE
from proofbook.translations.lookup import Translations
from proofbook.translations.message import Extraction, Message


class Label(NamedTuple):
    """Alt text or a toctree's title, with its roles not yet filled in."""

    english: str
    translation: str


@dataclass
class Expected:
    """Of one page."""

    values: Counter[str] = field(default_factory=Counter)
    proofs: Counter[str] = field(default_factory=Counter)
    labels: list[Label] = field(default_factory=list)


class Expectations:
    def __init__(self, book: Book, found: Extraction, language: Language) -> None:
        self._found = found
        self._translations = Translations(book, language, book.cache)
        self._labels: dict[Path, dict[Message, str]] = {}  # each message with its catalog
        for catalog, messages in found.catalogs.items():
            for message in messages:
                if message.kind == "alt" and MEASURED_ROLE.search(message.text):
                    self._labels.setdefault(message.path, {})[message] = catalog

    def of(self, format: str) -> dict[str, Expected]:
        return {page: self._page(page, format) for page in self._found.quotes}

    def _page(self, page: str, format: str) -> Expected:
        uses = self._found.quotes[page]
        left_out = Counter(map(_tidy, self._found.left_out[format].get(page, ())))
        quoted = Counter(_tidy(expression) for expression, _path, _line in uses) - left_out
        expected = Expected(quoted.copy(), Counter(self._found.proofs[page]) - left_out)
        for path in sorted({path for _target, path, _line in uses}):
            for message, catalog in self._labels.get(path, {}).items():
                # It may be from a part of the file that this page or format leaves out.
                if (targets := Counter(map(_tidy, MEASURED_ROLE.findall(message.text)))) <= quoted:
                    expected.values -= targets
                    expected.labels.append(Label(message.text, self._translated(message, catalog)))
        return expected

    def _translated(self, message: Message, name: str) -> str:
        return self._translations.find(name, message).text or message.text


def _tidy(expression: str) -> str:
    return expression.replace("\n", " ").strip()
