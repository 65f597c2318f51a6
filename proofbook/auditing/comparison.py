"""Holds what one edition shows against what it must show."""

from __future__ import annotations

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice, zip_longest
from pathlib import Path

from proofbook.auditing.code import TRANSLATED, ShownCode, changed_numbers
from proofbook.auditing.expected import Expected, Label
from proofbook.auditing.files import file_of, wrong_scripts
from proofbook.auditing.passages import glued_values, missing_passages
from proofbook.auditing.text import Text
from proofbook.base.faults import BookError, Fault
from proofbook.base.files import decode
from proofbook.base.languages import find_language
from proofbook.building.stamps import Edition
from proofbook.formats.shared.readback import WHOLE, Mark, Readback
from proofbook.measuring.quoting import MEASURED_ROLE, QuoteError, proof_names, quote, unknown_proof

_MOST_MISSED = 50  # passages of one page; looking for one that is not there is slow
_OUR_ENGINE = "xelatex"  # with another, Sphinx's own translator writes the LaTeX
#: A font may have one glyph for all of these hyphens, and name any of them for it.
_HYPHENS = str.maketrans("\u2010\u2011", "--")
#: No format can hold a control character, so its picture stands in.
_PICTURES = {code: 0x2400 + code for code in range(32) if not chr(code).isspace()}
_MARKUP = re.compile(r"\{constant\}|:constant:|[*_`\\]")


@dataclass
class Tally:
    """The numbers count what was looked for."""

    values: int = 0
    outputs: int = 0
    links: int = 0
    unread: int = 0  # passages that cannot be read back from this format
    faults: list[Fault] = field(default_factory=list)


class Comparison:
    def __init__(self, edition: Edition, readback: Readback, engine: str, code: ShownCode) -> None:
        self._code = code
        self._edition, self._format, self._readback = edition, edition.format, readback
        self._proofs = edition.book.proofs
        self._tally = Tally(links=readback.links)
        self._is_ours = not self._format.is_printed or engine == _OUR_ENGINE
        marks = (mark for mark in readback.marks if not mark.is_copy)
        self._shown = Counter((mark.page, mark.kind, mark.expression) for mark in marks)
        self._lost: set[tuple[str, str]] = set()  # values that are missing, with their pages

    def tally(self, expected: dict[str, Expected]) -> Tally:
        marks, suffix = self._readback.marks, self._format.page_suffix
        problems = [*self._other_language(expected), *self._readback.problems]
        problems += [(mark.place, each) for mark in marks for each in self._wrong(mark)]
        passages = [each for page in expected.values() for each in page.passages]
        problems += glued_values(passages, marks)
        values = sum((page.values for page in expected.values()), Counter[str]())
        proofs = sum((page.proofs for page in expected.values()), Counter[str]())
        translated = sum((page.translated for page in expected.values()), Counter[str]())
        whole = Expected(values, proofs, translated)
        pages = {WHOLE: whole} if self._format.is_printed else expected
        for page, wanted in pages.items():
            problems += [(page + suffix, each) for each in self._missing(page, wanted)]
        printed = {name for _page, kind, name in self._shown if kind == "output"}
        for name in translated.keys() - printed:
            problems.append((WHOLE, f"the output of {name} as it was printed is missing"))
        problems += self._missing_passages(expected)
        if self._is_ours:
            problems += self._missing_scripts(list(proofs))
        self._tally.faults = [self._fault(*problem) for problem in dict.fromkeys(problems)]
        return self._tally

    def _fault(self, place: str, message: str) -> Fault:
        if self._format.is_site:
            return Fault(self._edition.output / place, 0, message)
        return Fault(file_of(self._edition), 0, f"{place}: {message}" if place else message)

    def _other_language(self, expected: dict[str, Expected]) -> Iterator[tuple[str, str]]:
        """An edition with nothing translated yet differs from another in little else."""
        ours = self._edition.language
        for place, tag in self._readback.languages.items():
            is_page = place.removesuffix(self._format.page_suffix) in expected
            theirs = find_language(tag) if tag and (is_page or not self._format.is_site) else None
            if theirs and theirs.sphinx != ours.sphinx and theirs.tag != ours.base:
                yield place, f"this is in {theirs.english_name}, not {ours.english_name}"

    def _missing_passages(self, expected: dict[str, Expected]) -> Iterator[tuple[str, str]]:
        is_printed, readback = self._format.is_printed, self._readback
        texts = {page: Text(text, is_printed) for page, text in readback.texts.items()}
        for name, wanted in expected.items():
            legible = wanted.passages if self._is_ours else []
            self._tally.unread += len(wanted.passages) - len(legible)
            if (page := WHOLE if is_printed else name) in texts:
                shown = texts[page], readback.labels[page]
                missed = missing_passages(legible, *shown, is_printed, partial(self._placed, page))
                place = page + self._format.page_suffix
                yield from ((place, problem) for problem in islice(missed, _MOST_MISSED))

    def _placed(self, page: str, expression: str) -> str | None:
        """None for a value whose fault has been told."""
        try:
            return (
                None
                if (page, expression) in self._lost
                else self._recorded("value", expression).strip()
            )
        except QuoteError:
            return None

    def _missing_scripts(self, names: list[str]) -> Iterator[tuple[str, str]]:
        readback = self._readback
        if readback.files is not None:
            for file, problem in wrong_scripts(self._proofs, names, readback.files):
                yield readback.files_place + file, problem
        if self._format.is_site:  # where each stands with its proof
            return
        listed = {(kind, expression) for _page, kind, expression in self._shown}
        for name in filter(self._proofs.get, names):
            wanted = [("script", name)] + [
                ("helper", helper)
                for helper, path in self._helpers(name).items()
                if path.suffix == ".py" and 0 < path.stat().st_size <= readback.largest_helper
            ]
            for each in wanted:
                if each not in listed and not self._is_blank(*each):
                    yield WHOLE, f"{_named(*each)} is missing"

    def _helpers(self, name: str) -> dict[str, Path]:
        script, *others = self._proofs.files(name)
        return {f"{name}/{Path(os.path.relpath(p, script.parent)).as_posix()}": p for p in others}

    def _recorded(self, kind: str, expression: str) -> str:
        """Raises QuoteError."""
        if kind == "value":
            marks = self._edition.book.marks_language(self._edition.language)
            try:
                return quote(self._proofs, expression, marks)
            except QuoteError:
                for name in proof_names(expression):
                    self._recorded("output", name)  # which may know a better reason
                raise
        name = expression.partition("/")[0]
        if (script := self._proofs.get(name)) and kind == "script":
            return script.source
        if script and kind == "helper":
            if path := self._helpers(name).get(expression):
                try:
                    return decode(path.read_bytes(), path)
                except BookError:
                    raise QuoteError("it is not UTF-8") from None
            raise QuoteError(f"{name} uses no such file")
        record = self._proofs.record(name)
        if record is None:
            unknown = unknown_proof(self._proofs, name)
            raise QuoteError(f"{name} has no fresh record" if script else unknown)
        return record.output

    def _wrong(self, mark: Mark) -> Iterator[str]:
        what = _named(mark.kind, mark.expression)
        try:
            recorded = self._recorded(mark.kind, mark.expression)
        except QuoteError as error:
            yield f"{what} cannot be confirmed: {error}"
            return
        name = mark.expression.partition("/")[0]
        helper = self._helpers(name)[mark.expression] if mark.kind == "helper" else None
        shown, forms = self._comparable(mark.kind, mark.text), self._code.forms(mark, helper)
        if mark.kind == TRANSLATED:
            yield from (
                f"{what} {each}" for form in forms for each in changed_numbers(form, recorded)
            )
        right = [self._comparable(mark.kind, form) for form in forms or [recorded]]
        if shown not in right:
            same, wanted = max((_first_difference(shown, each), each) for each in right)
            start = max(same - 20, 0)
            shown, wanted = ("…" * bool(start) + text[start:][:50] for text in (shown, wanted))
            source = "record" if mark.kind in {"value", "output", TRANSLATED} else "file"
            yield f"{what} reads {shown!r}, but the {source} has {wanted!r}"

    def _comparable(self, kind: str, text: str) -> str:
        text = text.translate(_PICTURES)
        if self._format.is_printed:
            return _as_printed(text)
        if kind == "value":  # a browser folds its white space
            return " ".join(text.split())
        return "\n".join(line.rstrip() for line in text.split("\n")).strip("\n")

    def _missing(self, page: str, wanted: Expected) -> Iterator[str]:
        outputs = Counter({name: n for name, n in wanted.proofs.items() if self._prints(name)})
        self._tally.values += wanted.values.total()
        self._tally.outputs += outputs.total()
        if page not in self._readback.labels:
            yield "this page is missing"
            return
        scripts = wanted.proofs if self._format.is_site else Counter()
        for kind, expressions in (
            ("value", wanted.values),
            # Only a site has the output as printed beside its translation.
            ("output", outputs if self._format.is_site else outputs - wanted.translated),
            (TRANSLATED, wanted.translated),
            ("script", scripts),
        ):
            for expression, count in expressions.items():
                found = self._shown[page, kind, expression]
                if found < count and not self._is_blank(kind, expression):
                    self._lost.add((page, expression))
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
            # The source stands in for a faulty translation, in a build that kept going.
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


def _first_difference(one: str, other: str) -> int:
    return next(i for i, (a, b) in enumerate(zip_longest(one, other)) if a != b)


def _named(kind: str, expression: str) -> str:
    if kind == "helper":
        return "the file {2} of {0}".format(*expression.partition("/"))
    return expression if kind == "value" else f"the {kind} of {expression}"


def _unmarked(text: str) -> str:
    return " ".join(_MARKUP.sub("", text).split())


def _as_printed(text: str) -> str:
    """Rows are wrapped to fit, and a font may draw two look-alike characters with one glyph."""
    letters = "".join(unicodedata.normalize("NFKD", text).translate(_HYPHENS).split())
    return "".join(each for each in letters if unicodedata.category(each) != "Cf")
