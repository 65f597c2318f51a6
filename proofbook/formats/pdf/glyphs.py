"""The characters that no font had, each at the page, catalog or proof that holds it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from proofbook.base.faults import BookError, Fault
from proofbook.base.files import decode, files_below
from proofbook.base.fonts import emoji_font, has_font
from proofbook.base.languages import Language
from proofbook.book import Book

_MISSING = re.compile(r'Missing character: There is no .*?\((?:U\+|")([0-9A-F]+)\) in font (.*)')
_MOST_CHARACTERS = 30
_Source = tuple[Path, str, str]  # a file, its text, and the proof that printed it


def missing_glyphs(book: Book, language: Language, log: Path, said: str) -> list[Fault]:
    codes = dict.fromkeys(int(found[1], 16) for found in _MISSING.finditer(said))
    sources = list(_sources(book, language)) if codes else []
    faults = [_missing(sources, language, log, chr(c)) for c in list(codes)[:_MOST_CHARACTERS]]
    if (more := len(codes) - len(faults)) > 0:
        problem = f"no font of the PDF ({language.folder}) has {more} more characters"
        faults.append(Fault(log, 0, problem, warning=True))
    return faults


def _missing(sources: list[_Source], language: Language, log: Path, character: str) -> Fault:
    name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
    problem = f"no font of the PDF ({language.folder}) has {character!r} ({name})"
    if package := _package(character):
        problem += f"; try `proofbook tools --install`, or Debian's {package}"
    for path, content, owner in sources:
        if character in content:
            line = 0 if owner else content.count("\n", 0, content.index(character)) + 1
            return Fault(path, line, owner + problem, warning=True)
    return Fault(log, 0, problem, warning=True)


def _package(character: str) -> str:
    """One that is not installed, or it would have been used."""
    import regex
    from fontTools.unicodedata import script

    if regex.match(r"\p{Emoji}", character) and not character.isascii():
        return "" if emoji_font() else "fonts-noto-color-emoji"
    if script(character) in {"Zzzz", "Hani"} or has_font("Noto Sans Symbols"):
        return ""
    return "fonts-noto-core"


def _sources(book: Book, language: Language) -> Iterator[_Source]:
    from proofbook.translations.po.read import read_catalog

    proofs = book.proofs
    for path in files_below(folder / language.folder for folder in book.locale_dirs):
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
