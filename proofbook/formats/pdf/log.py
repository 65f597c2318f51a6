"""From LaTeX's log to a few faults, each at the page, catalog or proof that caused it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from proofbook.base.faults import BookError, Fault, shown_path
from proofbook.base.files import decode, files_below
from proofbook.base.languages import Language
from proofbook.book import Book

#: Begins a comment in the .tex file, which goes on with a line number and a page's path.
SOURCE_MARK = "%source "
_MISSING = re.compile(r'Missing character: There is no .*?\((?:U\+|")([0-9A-F]+)\) in font (.*)')
_ERROR = re.compile(r"^(?:! |\S+\.\w+:\d+: )(?!Missing character)(.+)", re.MULTILINE)
_CONTEXT = re.compile(r"^l\.(\d+) (.*)", re.MULTILINE)
_OVERFULL = re.compile(r"^Overfull \\hbox \(([\d.]+)pt too wide\).* lines? (\d+)", re.MULTILINE)
_VISIBLE_POINTS = 3.0
_MOST_CHARACTERS = 10


class Log:
    def __init__(self, book: Book, language: Language, document: Path) -> None:
        self._book, self._language, self._document = book, language, document
        self._path = document.with_suffix(".log")
        self._text = _read(self._path)

    def errors(self) -> list[Fault]:
        """The first error, since later ones only follow from it; or else the missing glyphs."""
        if error := _ERROR.search(self._text):
            context = _CONTEXT.search(self._text, error.end())
            near = f"\n  near: {context[2].strip()}" if context and context[2].strip() else ""
            message = f"LaTeX: {error[1].removeprefix('LaTeX Error: ')}{near}"
            line = int(context[1]) if context else 0
            return [Fault(*self._origin(line), f"{message}\n  log: {shown_path(self._path)}")]
        codes = dict.fromkeys(int(found[1], 16) for found in _MISSING.finditer(self._text))
        return [self._missing(chr(code)) for code in list(codes)[:_MOST_CHARACTERS]]

    def warnings(self) -> list[Fault]:
        widest: dict[tuple[Path, int], float] = {}
        for found in _OVERFULL.finditer(self._text):
            if (points := float(found[1])) > _VISIBLE_POINTS:
                place = self._origin(int(found[2]))
                widest[place] = max(points, widest.get(place, 0))
        edition = self._language.folder
        return [
            Fault(*place, f"this is {points:.0f} pt too wide for the PDF ({edition})", warning=True)
            for place, points in widest.items()
        ]

    def _origin(self, line: int) -> tuple[Path, int]:
        before = "\n".join(_read(self._document).split("\n")[:line])
        if marks := re.findall(rf"{SOURCE_MARK}(\d+) (\S+)", before):
            return self._book.source / unquote(marks[-1][1]), int(marks[-1][0])
        return self._book.conf_dir / "conf.py", 0  # the preamble is all that comes before a page

    def _missing(self, character: str) -> Fault:
        name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
        problem = f"no font of the PDF ({self._language.folder}) has {character!r} ({name})"
        for path, content, owner in self._sources():
            if character in content:
                line = 0 if owner else content.count("\n", 0, content.index(character)) + 1
                return Fault(path, line, owner + problem)
        return Fault(self._path, 0, problem)

    def _sources(self) -> Iterator[tuple[Path, str, str]]:
        from proofbook.translations.po.read import read_catalog

        book, proofs = self._book, self._book.proofs
        for path in files_below(folder / self._language.folder for folder in book.locale_dirs):
            if path.suffix == ".po":
                # Each translation stands on its entry's line, whatever the file's charset.
                used = {e.line: e.msgstr for e in read_catalog(path).entries if e.translated}
                lines = (used.get(n, "") for n in range(1, max(used, default=0) + 1))
                yield path, "\n".join(line.replace("\n", " ") for line in lines), ""
        pages = files_below([book.source], [book.build, book.proofs_dir, *book.locale_dirs])
        others = []
        for path in pages:
            if path.suffix in {".md", ".rst"}:
                yield path, _text_of(path), ""
            else:
                others.append(path)
        for proof in filter(None, map(proofs.get, proofs.names())):
            yield proof.path, proof.source, ""
            if record := proofs.record(proof.name):
                yield proof.path, f"{record.output}{record.values}", f"proof {proof.name}: "
        for path in [book.conf_dir / "conf.py", *others]:
            yield path, _text_of(path), ""


def _text_of(path: Path) -> str:
    try:
        return decode(path.read_bytes(), path)
    except (BookError, OSError):  # an image, or a file that no page was made from
        return ""


def _read(path: Path) -> str:
    """TeX may break a line of its log inside a character."""
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
