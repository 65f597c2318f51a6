"""What an edition must show. It comes from the sources and catalogs, never from a build."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from proofbook.auditing.code import ShownCode
from proofbook.auditing.setups import proof_wording, table_wording
from proofbook.auditing.text import fold
from proofbook.auditing.wording import code_wording, tidy, values_of, wording
from proofbook.base.languages import Language
from proofbook.book import Book
from proofbook.formats.shared.readback import sign_of
from proofbook.measuring.quoting import MEASURED_ROLE
from proofbook.translations.inline.spans import GAP, Span
from proofbook.translations.lookup import Found, Translations
from proofbook.translations.message import GLOSSARY_TERM, Extraction, Message, Passage


class Label(NamedTuple):
    """Alt text or a toctree's title, with its roles not yet filled in."""

    source: str
    translation: str


class Wording(NamedTuple):
    """A passage in the edition's language."""

    passage: Passage
    words: str  # with signs and gaps
    values: list[str]


@dataclass
class Expected:
    """Of one page."""

    values: Counter[str] = field(default_factory=Counter)
    proofs: Counter[str] = field(default_factory=Counter)
    translated: Counter[str] = field(default_factory=Counter)  # of those, with other words
    labels: list[Label] = field(default_factory=list)
    passages: list[Wording] = field(default_factory=list)


class Expectations:
    def __init__(self, book: Book, found: Extraction, language: Language) -> None:
        self._found, self._proofs = found, book.proofs
        self._is_source = language == book.source_language
        self._translations = Translations(book, language, book.cache)
        self._translations.learn_glossary(found.catalogs)
        self._labels: dict[Path, dict[Message, str]] = {}  # each message with its catalog
        self._homes: dict[str, dict[Path, str]] = {}  # by catalog and included page
        for catalog, messages in found.catalogs.items():
            self._homes[catalog] = {each.path: each.home for each in messages if each.home}
            for message in messages:
                if message.kind == "alt" and MEASURED_ROLE.search(message.text):
                    self._labels.setdefault(message.path, {})[message] = catalog
        self.code = ShownCode(book, found, self._translations)
        self._worded = {page: list(self._passages(page)) for page in found.passages}

    def of(self, format: str) -> dict[str, Expected]:
        return {page: self._page(page, format) for page in self._found.quotes}

    def _page(self, page: str, format: str) -> Expected:
        uses = self._found.quotes[page]
        left_out = Counter(map(tidy, self._found.left_out[format].get(page, ())))
        quoted = Counter(tidy(expression) for expression, _path, _line in uses) - left_out
        expected = Expected(quoted.copy(), Counter(self._found.proofs[page]) - left_out)
        expected.translated = Counter(name for name, _ in self.code.outputs(page)) & expected.proofs
        for path in sorted({path for _target, path, _line in uses}):
            for message, catalog in self._labels.get(path, {}).items():
                # It may be from a part of the file that this page or format leaves out.
                if (targets := Counter(map(tidy, MEASURED_ROLE.findall(message.text)))) <= quoted:
                    expected.values -= targets
                    expected.labels.append(Label(message.text, self._text(catalog, message)))
        for worded, dropped in self._worded[page]:
            if format in worded.passage.formats:
                expected.passages.append(worded)
                expected.values -= dropped
        return expected

    def _text(self, catalog: str, message: Message) -> str:
        translation = None if self._is_source else self._translations.find(catalog, message).text
        return translation or message.text

    def _passages(self, page: str) -> Iterator[tuple[Wording, Counter[str]]]:
        """Each with the values that its translation drops on purpose."""
        catalog, passages = self._found.passages[page]
        entries = (e for each in self._translations.catalogs(catalog) for e in each.entries)
        may_drop_calls = any(entry.deliberate for entry in entries)
        homes = self._homes.get(catalog, {})
        for passage in passages:
            message = passage.message
            if passage.proof:
                claims = self._claims(
                    catalog, passage.proof, replace(message, home=homes.get(message.path, ""))
                )
                yield Wording(passage, claims, []), Counter()
            elif message.kind == "setups":
                words = table_wording(self._proofs, self._translations.words)
                yield Wording(passage, words, []), Counter()
            elif message.kind in {"code", "literal"}:
                code = message.text if message.kind == "code" else self._text(catalog, message)
                if passage.listing and code == message.text:
                    code = self.code.listing(page, passage.listing)
                yield Wording(passage, code_wording(code), []), Counter()
            elif message.kind == "alt" and "`" not in message.text:
                yield Wording(passage, self._text(catalog, message), []), Counter()
            elif message.kind in {"markdown", "rst"} and not (passage.is_called and may_drop_calls):
                yield self._prose(passage, self._translations.find(catalog, message))

    def _prose(self, passage: Passage, found: Found) -> tuple[Wording, Counter[str]]:
        source = found.verdict.source
        spans = source if self._is_source or found.text is None else found.verdict.spans
        words = wording(spans) if _is_as_typed(passage, source) else GAP
        if passage.message.comment == GLOSSARY_TERM:  # its key in the index may follow
            words = words.partition(" : ")[0]
        values = values_of(spans)
        return Wording(passage, words, values), Counter(values_of(source)) - Counter(values)

    def _claims(self, catalog: str, name: str, place: Message) -> str:
        """From their label to the line after them, so that nothing can be added to one."""
        _, script = self._translations.words, self._proofs.get(name)
        record = self._proofs.record(name)
        if script is None or (record is None and self._proofs.state(name) != "unavailable"):
            return GAP  # its output cannot be confirmed either, and that is said
        claims = list(dict.fromkeys(claim.text for claim in script.claims))
        if record:
            claims = [claim for claim in claims if claim in record.claims]
            label, last = _("Checked on every run"), _("Measured on {date}: {machine}")
            last = last.format(date=record.date[:10], machine=GAP)
        else:
            label = _("Predicted, not checked")
            last = _("This script was not measured for this edition. It needs: {needs}.")
            last = last.format(needs=", ".join(self._proofs.needs(name)))
        sentences = [self._text(catalog, replace(place, text=claim)) for claim in claims]
        last += proof_wording(
            self._proofs, name, _, lambda claim: self._text(catalog, replace(place, text=claim))
        )
        return " ".join([label, *sentences, last] if claims else [last])


def _is_as_typed(passage: Passage, source: list[Span]) -> bool:
    """A directive or an extension may show other words than those of the message."""
    words = wording(source)
    for expression in values_of(source):
        words = words.replace(sign_of(expression), GAP)
    read = fold(passage.text, False)
    return all(fold(part, False) in read for part in words.split(GAP))
