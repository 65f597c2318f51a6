"""From LaTeX's log to a few faults, each at the page, catalog or proof that caused it."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from proofbook.base.faults import Fault, shown_path
from proofbook.base.languages import Language
from proofbook.book import Book
from proofbook.formats.pdf.glyphs import missing_glyphs

#: Begins a comment in the .tex file, which goes on with a line number and a page's path.
SOURCE_MARK = "%source "
_ERROR = re.compile(r"^(?:! |\S+\.\w+:\d+: )(?!Missing character)(.+)", re.MULTILINE)
_CONTEXT = re.compile(r"^l\.(\d+) (.*)", re.MULTILINE)
_OVERFULL = re.compile(r"^Overfull \\hbox \(([\d.]+)pt too wide\).* lines? (\d+)", re.MULTILINE)
_EVENT = re.compile(rf"^proofbook formula ?(\w*)$|{_ERROR.pattern}", re.MULTILINE)
_TALL = re.compile(
    r"(?m)^(?:Overfull \\vbox \(|.*Float too large for page by )([\d.]+)pt(?:.* line (\d+))?"
)
_PAGE_END = re.compile(r"proofbook page ends at line (\d+)")
_SHRUNK = re.compile(r"proofbook shrinks at line (\d+)")
_NO_TEXT = re.compile(r"$|%|\\(proofbook(number|item)|sphinxstepscope|begin\{proofbooktable)")
_VISIBLE_POINTS = 3.0
_FOOT_POINTS = 14.0  # so much can stand in the bottom margin unnoticed
_FRAME_POINTS = 40.0  # framed overfills a box by its own padding, to try a split and undo it


@dataclass(frozen=True)
class Failure:
    message: str
    line: int  # of the .tex file
    formula: str  # the name of the one that was being set, if any
    is_early: bool  # before the first page


class Log:
    def __init__(self, book: Book, language: Language, document: Path) -> None:
        self._book, self._language, self._document = book, language, document
        self._path = document.with_suffix(".log")
        self._text = _read(self._path)

    def errors(self) -> list[Fault]:
        """The first error, since later ones only follow from it."""
        if error := _ERROR.search(self._text):
            context = _CONTEXT.search(self._text, error.end())
            near = f"\n  near: {context[2].strip()}" if context and context[2].strip() else ""
            message = f"LaTeX: {_reason(error[1])}{near}"
            line = int(context[1]) if context else 0
            return [Fault(*self._origin(line), f"{message}\n  log: {shown_path(self._path)}")]
        return []

    def failures(self) -> list[Failure]:
        failures, formula = [], ""
        first_page = _PAGE_END.search(self._text)
        for event in _EVENT.finditer(self._text):
            if event[2] is None:
                formula = event[1]
                continue
            context = _CONTEXT.search(self._text, event.end(), event.end() + 2000)
            message = _reason(event[2]).rstrip(". ")
            if message == "Undefined control sequence":
                read = self._text[event.end() : event.end() + 200].split("\n")[1]
                message += "".join(f" {each}" for each in re.findall(r"\\\w+", read)[-1:])
            is_early = not first_page or event.start() < first_page.start()
            failures.append(Failure(message, int(context[1]) if context else 0, formula, is_early))
        return failures

    def warnings(self) -> list[Fault]:
        most: dict[tuple[Path, int, str], float] = {}
        for line, points, way in self._overflows():
            key = (*self._origin(line), way)
            most[key] = max(points, most.get(key, 0))
        edition = self._language.folder
        small = f"this formula is so wide that the PDF has it at under half its size ({edition})"
        faults = missing_glyphs(self._book, self._language, self._path, self._text)
        faults += (Fault(*self._origin(int(n)), small, True) for n in _SHRUNK.findall(self._text))
        return faults + [
            Fault(path, line, f"this is {points:.0f} pt too {way} for the PDF ({edition})", True)
            for (path, line, way), points in most.items()
        ]

    def _overflows(self) -> Iterator[tuple[int, float, str]]:
        for found in _OVERFULL.finditer(self._text):
            if (points := float(found[1])) > _VISIBLE_POINTS:
                yield int(found[2]), points, "wide"
        for found in _TALL.finditer(self._text):
            if (points := float(found[1])) > (_FRAME_POINTS if found[2] else _FOOT_POINTS):
                page = _PAGE_END.search(self._text, found.end())
                line = int(found[2]) if found[2] else self._before(int(page[1])) if page else 0
                yield line, points, "tall"

    def _before(self, line: int) -> int:
        """A page is seen to be too full only when the next block begins."""
        earlier = range(min(line, len(self._lines)) - 1, 0, -1)
        return next((each for each in earlier if not _NO_TEXT.match(self._lines[each - 1])), 0)

    @cached_property
    def _lines(self) -> list[str]:
        return _read(self._document).split("\n")

    @cached_property
    def _marks(self) -> list[tuple[int, str, int]]:
        lines = enumerate(self._lines, 1)
        marks = ((number, re.search(rf"{SOURCE_MARK}(\d+) (\S+)", line)) for number, line in lines)
        return [(number, unquote(mark[2]), int(mark[1])) for number, mark in marks if mark]

    def _origin(self, line: int) -> tuple[Path, int]:
        if index := bisect_left(self._marks, (line + 1,)):
            _, page, line = self._marks[index - 1]
            return self._book.source / page, line
        return self._book.conf_dir / "conf.py", 0  # the preamble is all that comes before a page


def _reason(error: str) -> str:
    is_stopped = error.startswith("Interruption")
    return (
        "it went on without end, and was stopped"
        if is_stopped
        else error.removeprefix("LaTeX Error: ")
    )


def _read(path: Path) -> str:
    """TeX may break a line of its log inside a character."""
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
