"""From LaTeX's log to a few faults, each at the page, catalog or proof that caused it."""

from __future__ import annotations

import re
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
_VISIBLE_POINTS = 3.0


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
            message = f"LaTeX: {error[1].removeprefix('LaTeX Error: ')}{near}"
            line = int(context[1]) if context else 0
            return [Fault(*self._origin(line), f"{message}\n  log: {shown_path(self._path)}")]
        return []

    def warnings(self) -> list[Fault]:
        widest: dict[tuple[Path, int], float] = {}
        for found in _OVERFULL.finditer(self._text):
            if (points := float(found[1])) > _VISIBLE_POINTS:
                place = self._origin(int(found[2]))
                widest[place] = max(points, widest.get(place, 0))
        edition = self._language.folder
        return missing_glyphs(self._book, self._language, self._path, self._text) + [
            Fault(*place, f"this is {points:.0f} pt too wide for the PDF ({edition})", warning=True)
            for place, points in widest.items()
        ]

    def _origin(self, line: int) -> tuple[Path, int]:
        before = "\n".join(_read(self._document).split("\n")[:line])
        if marks := re.findall(rf"{SOURCE_MARK}(\d+) (\S+)", before):
            return self._book.source / unquote(marks[-1][1]), int(marks[-1][0])
        return self._book.conf_dir / "conf.py", 0  # the preamble is all that comes before a page


def _read(path: Path) -> str:
    """TeX may break a line of its log inside a character."""
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
