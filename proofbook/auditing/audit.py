"""Reads the editions side by side, and holds what each shows against what it must show."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from proofbook.auditing.expected import Expectations, Expected, Label
from proofbook.base.faults import BookError, Fault
from proofbook.book import Book
from proofbook.building.extraction import extract
from proofbook.building.stamps import Edition
from proofbook.building.workers import Task, run_tasks
from proofbook.formats.shared.readback import WHOLE, Mark, Readback
from proofbook.measuring.quoting import MEASURED_ROLE, QuoteError, proof_name, quote

_MARKUP = re.compile(r"\{constant\}|:constant:|[*_`\\]")


@dataclass
class Tally:
    """The numbers count what was looked for."""

    values: int = 0
    outputs: int = 0
    links: int = 0
    faults: list[Fault] = field(default_factory=list)


def audit_editions(book: Book, editions: Sequence[Edition]) -> dict[Edition, Tally]:
    found, tallies = extract(book), {}
    expectations = {each.language: Expectations(book, found, each.language) for each in editions}

    def compare(edition: Edition, readback: Readback | None, faults: list[Fault]) -> None:
        tallies[edition] = Tally(faults=faults)
        if readback:
            expected = expectations[edition.language].of(edition.format.name)
            tallies[edition] = _Comparison(edition, readback).tally(expected)

    slowest_first = sorted(editions, key=lambda each: not each.format.is_printed)
    run_tasks(deque(Task([each], _read, compare) for each in slowest_first))
    return tallies


def _read(edition: Edition) -> tuple[Readback, list[Fault]]:
    try:
        return edition.format.read(edition.output), []
    except BookError:
        raise
    except Exception as error:  # a damaged file can fail anywhere in a reader
        message = f"this file is damaged ({type(error).__name__}: {error})"
        raise BookError(Fault(edition.output, 0, message)) from None


class _Comparison:
    def __init__(self, edition: Edition, readback: Readback) -> None:
        self._edition, self._format, self._readback = edition, edition.format, readback
        self._proofs = edition.book.proofs
        self._tally = Tally(links=readback.links)

    def tally(self, expected: dict[str, Expected]) -> Tally:
        problems, marks = [*self._readback.problems], self._readback.marks
        problems += [(mark.place, each) for mark in marks for each in self._wrong(mark)]
        if self._format.is_printed:
            pages = expected.values()
            values = sum((page.values for page in pages), Counter[str]())
            expected = {WHOLE: Expected(values, sum((p.proofs for p in pages), Counter[str]()))}
        shown = Counter((m.page, m.kind, m.expression) for m in marks if not m.is_copy)
        suffix = self._format.page_suffix
        for page, wanted in expected.items():
            problems += [(page + suffix, each) for each in self._missing(page, wanted, shown)]
        self._tally.faults = [self._fault(*problem) for problem in dict.fromkeys(problems)]
        return self._tally

    def _fault(self, place: str, message: str) -> Fault:
        if self._format.is_site:
            return Fault(self._edition.output / place, 0, message)
        return Fault(self._edition.output, 0, f"{place}: {message}" if place else message)

    def _recorded(self, kind: str, expression: str) -> str:
        """Raises QuoteError."""
        name = proof_name(expression)
        record = self._proofs.record(name)
        if record is None and self._proofs.get(name):
            raise QuoteError(f"{name} has no fresh record")
        if record and kind == "output":
            return record.output
        return quote(self._proofs, expression)

    def _wrong(self, mark: Mark) -> Iterator[str]:
        what = _named(mark.kind, mark.expression)
        try:
            recorded = self._recorded(mark.kind, mark.expression)
        except QuoteError as error:
            yield f"{what} cannot be confirmed: {error}"
            return
        shown, wanted = (self._comparable(mark.kind, text) for text in (mark.text, recorded))
        if shown != wanted:
            same = next(i for i, (a, b) in enumerate(zip_longest(shown, wanted)) if a != b)
            start = max(same - 20, 0)
            shown, wanted = ("…" * bool(start) + text[start:][:50] for text in (shown, wanted))
            yield f"{what} reads {shown!r}, but the record has {wanted!r}"

    def _comparable(self, kind: str, text: str) -> str:
        if self._format.is_printed:
            return _as_printed(text)
        if kind == "value":  # a browser folds its white space
            return " ".join(text.split())
        return "\n".join(line.rstrip() for line in text.split("\n")).strip("\n")

    def _missing(
        self, page: str, wanted: Expected, shown: Counter[tuple[str, str, str]]
    ) -> Iterator[str]:
        outputs = Counter({name: n for name, n in wanted.proofs.items() if self._prints(name)})
        self._tally.values += wanted.values.total()
        self._tally.outputs += outputs.total()
        if page not in self._readback.labels:
            yield "this page is missing"
            return
        for kind, expressions in (("value", wanted.values), ("output", outputs)):
            for expression, count in expressions.items():
                found = shown[page, kind, expression]
                if found < count and not self._is_blank(kind, expression):
                    where = f" in {count - found} of {count} places" if count > 1 else ""
                    yield f"{_named(kind, expression)} is missing{where}"
        for label in wanted.labels:
            yield from self._missing_label(page, label)

    def _prints(self, name: str) -> bool:
        """A proof that this edition could not measure has nothing to show."""
        record = self._proofs.record(name)
        return bool(record.output.strip()) if record else self._proofs.state(name) != "unavailable"

    def _is_blank(self, kind: str, expression: str) -> bool:
        try:
            return not self._recorded(kind, expression).strip()
        except QuoteError:
            return False

    def _missing_label(self, page: str, label: Label) -> Iterator[str]:
        self._tally.values += len(MEASURED_ROLE.findall(label.translation))
        try:
            # English stands in for a faulty translation, in a build that kept going.
            texts = [MEASURED_ROLE.sub(lambda r: self._recorded("value", r[1]), t) for t in label]
        except QuoteError as error:
            yield f"a value in alt text cannot be confirmed: {error}"
            return
        # An EPUB shows a hidden toctree in its contents alone.
        shown = self._readback.labels[page] | self._readback.labels.get("nav", set())
        # A title may follow its chapter's number.
        endings = "|".join(re.escape(_unmarked(text)) for text in texts)
        pattern = re.compile(rf"(?<!\S)(?:{endings})$")
        if not any(map(pattern.search, map(_unmarked, shown))):
            yield f"no alt text or title reads {texts[-1]!r}"


def _named(kind: str, expression: str) -> str:
    return expression if kind == "value" else f"the output of {expression}"


def _unmarked(text: str) -> str:
    return " ".join(_MARKUP.sub("", text).split())


def _as_printed(text: str) -> str:
    """Rows are wrapped to fit, and a font may draw two look-alike characters with one glyph."""
    letters = "".join(unicodedata.normalize("NFKD", text).split())
    return "".join(each for each in letters if unicodedata.category(each) != "Cf")
