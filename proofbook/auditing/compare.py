"""Holds what an edition shows against what it must show."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import TYPE_CHECKING

from proofbook.auditing.expected import Expected, Label
from proofbook.base.faults import Fault
from proofbook.building.stamps import Edition
from proofbook.formats.shared.readback import WHOLE, Mark, Seen
from proofbook.measuring.quoting import MEASURED_ROLE, QuoteError, proof_name, quote

if TYPE_CHECKING:
    from proofbook.measuring import Proofs

_MARKUP = re.compile(r"\{constant\}|:constant:|[*_`\\]")


@dataclass
class Verdict:
    """The numbers count what was looked for."""

    values: int = 0
    outputs: int = 0
    links: int = 0
    faults: list[Fault] = field(default_factory=list)


def judge(target: Edition, seen: Seen, expected: dict[str, Expected]) -> Verdict:
    return _Judge(target, seen).verdict(expected)


class _Judge:
    def __init__(self, target: Edition, seen: Seen) -> None:
        self._target, self._seen = target, seen
        self._proofs: Proofs = target.book.proofs
        self._printed = target.format == "pdf"
        self._verdict = Verdict(links=seen.links)

    def verdict(self, expected: dict[str, Expected]) -> Verdict:
        problems = [*self._seen.problems]
        problems += [(mark.place, each) for mark in self._seen.marks for each in self._wrong(mark)]
        if self._printed:
            pages = expected.values()
            values = sum((page.values for page in pages), Counter[str]())
            expected = {WHOLE: Expected(values, sum((p.proofs for p in pages), Counter[str]()))}
        shown = Counter((m.page, m.kind, m.target) for m in self._seen.marks if not m.is_copy)
        suffix = {"html": ".html", "epub": ".xhtml"}.get(self._target.format, "")
        for page, wanted in expected.items():
            problems += [(page + suffix, each) for each in self._missing(page, wanted, shown)]
        self._verdict.faults = [self._fault(*problem) for problem in dict.fromkeys(problems)]
        return self._verdict

    def _fault(self, place: str, message: str) -> Fault:
        if self._target.format == "html":
            return Fault(self._target.output / place, 0, message)
        return Fault(self._target.output, 0, f"{place}: {message}" if place else message)

    def _recorded(self, kind: str, target: str) -> str:
        """Raises QuoteError."""
        name = proof_name(target)
        record = self._proofs.record(name)
        if record is None and self._proofs.get(name):
            raise QuoteError(f"{name} has no fresh record")
        if record and kind == "output":
            return record.output
        return quote(self._proofs, target)

    def _wrong(self, mark: Mark) -> Iterator[str]:
        what = mark.target if mark.kind == "value" else f"the output of {mark.target}"
        try:
            recorded = self._recorded(mark.kind, mark.target)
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
        if self._printed:
            return _as_printed(text)
        if kind == "value":  # a browser folds its white space
            return " ".join(text.split())
        return "\n".join(line.rstrip() for line in text.split("\n")).strip("\n")

    def _missing(
        self, page: str, wanted: Expected, shown: Counter[tuple[str, str, str]]
    ) -> Iterator[str]:
        outputs = Counter({name: n for name, n in wanted.proofs.items() if self._prints(name)})
        self._verdict.values += wanted.values.total()
        self._verdict.outputs += outputs.total()
        if page not in self._seen.labels:
            yield "this page is missing"
            return
        for kind, targets in (("value", wanted.values), ("output", outputs)):
            for target, count in targets.items():
                found = shown[page, kind, target]
                if found < count and not self._is_blank(kind, target):
                    what = target if kind == "value" else f"the output of {target}"
                    yield f"{what} is missing" + f" in {count - found} of {count} places" * (
                        count > 1
                    )
        for label in wanted.labels:
            yield from self._missing_label(page, label)

    def _prints(self, name: str) -> bool:
        """A proof that this edition could not measure has nothing to show."""
        record = self._proofs.record(name)
        return bool(record.output.strip()) if record else self._proofs.state(name) != "unavailable"

    def _is_blank(self, kind: str, target: str) -> bool:
        try:
            return not self._recorded(kind, target).strip()
        except QuoteError:
            return False

    def _missing_label(self, page: str, label: Label) -> Iterator[str]:
        self._verdict.values += len(MEASURED_ROLE.findall(label.translation))
        try:
            # English stands in for a faulty translation, in a build that kept going.
            texts = [MEASURED_ROLE.sub(lambda r: self._recorded("value", r[1]), t) for t in label]
        except QuoteError as error:
            yield f"a value in alt text cannot be confirmed: {error}"
            return
        # An EPUB shows a hidden toctree in its contents alone.
        shown = self._seen.labels[page] | self._seen.labels.get("nav", set())
        # A title may follow its chapter's number.
        endings = "|".join(re.escape(_unmarked(text)) for text in texts)
        pattern = re.compile(rf"(?<!\S)(?:{endings})$")
        if not any(map(pattern.search, map(_unmarked, shown))):
            yield f"no alt text or title reads {texts[-1]!r}"


def _unmarked(text: str) -> str:
    return " ".join(_MARKUP.sub("", text).split())


def _as_printed(text: str) -> str:
    """Rows are wrapped to fit, and a font may draw two look-alike characters with one glyph."""
    letters = "".join(unicodedata.normalize("NFKD", text).split())
    return "".join(each for each in letters if unicodedata.category(each) != "Cf")
