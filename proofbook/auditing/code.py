"""What an edition must show of code and outputs whose words are translated."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from itertools import zip_longest
from pathlib import Path

from proofbook.book import Book
from proofbook.formats.shared.readback import Mark
from proofbook.translations.code import listings, outputs
from proofbook.translations.code.files import Translate, file_listing, finder, script_listing
from proofbook.translations.lookup import Translations
from proofbook.translations.message import COMMENT, Extraction, Listing
from proofbook.translations.rules.code import numbers

TRANSLATED = "translated output"  # a kind of mark


class ShownCode:
    def __init__(self, book: Book, found: Extraction, translations: Translations) -> None:
        self._found, self._proofs, self._translations = found, book.proofs, translations
        is_source = translations.language == book.source_language
        self._messages = {} if is_source else found.catalogs
        kinds = (message.kind for messages in self._messages.values() for message in messages)
        self._has_comments = COMMENT in kinds
        self._pages: dict[str, list[str]] = {}
        for page, names in found.proofs.items():
            for name in dict.fromkeys(names):
                self._pages.setdefault(name, []).append(page)
        self._finder, self.outputs = cache(self._new_finder), cache(self._outputs)

    def _new_finder(self, catalog: str) -> Translate:
        find = partial(self._translations.find, catalog)
        return finder(lambda message: find(message).text, self._messages.get(catalog, ()))

    def forms(self, mark: Mark, helper: Path | None) -> list[str]:
        """What translations make of a part of a proof. Away from its page, any page's will do."""
        name = mark.expression.partition("/")[0]
        pages = self._pages.get(name, [])
        pages = [mark.page] if mark.page in pages else pages
        if mark.kind == TRANSLATED:
            return [text for page in pages for own, text in self.outputs(page) if own == name]
        script = self._proofs.get(name) if mark.kind == "script" else None
        listing = script_listing(script) if script else file_listing(helper) if helper else None
        return [self.listing(page, listing) for page in pages] if listing else []

    def listing(self, page: str, listing: Listing) -> str:
        if not self._has_comments and listing.lines is None:
            return listing.code
        return listings.translated(listing, self._finder(self._found.passages[page][0])).text

    def _outputs(self, page: str) -> list[tuple[str, str]]:
        """The name and the text of each that this page translates."""
        found = []
        for name, _path, _line, phrases in self._found.outputs.get(page, ()):
            record, translate = (
                self._proofs.record(name),
                self._finder(self._found.passages[page][0]),
            )
            if record and (shown := outputs.translated(record.output, name, phrases, translate)):
                found.append((name, shown.text))
        return found


def changed_numbers(translated: str, printed: str) -> Iterator[str]:
    """The build translates with the same code as the audit, so this is checked without it."""
    lines = (text.rstrip("\n").split("\n") for text in (translated, printed))
    for number, pair in enumerate(zip_longest(*lines, fillvalue=""), 1):
        shown, recorded = (Counter(each.strip("-−+.") for each in numbers(line)) for line in pair)
        if shown != recorded:
            yield f"has other numbers in line {number} than the record: {pair[0].strip()!r}"
