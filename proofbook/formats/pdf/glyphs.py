"""The characters that no font had, each at the page, catalog or proof that holds it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from proofbook.base.faults import BookError, Fault
from proofbook.base.files import decode, files_below
from proofbook.base.languages import Language
from proofbook.book import Book

_MISSING = re.compile(r'Missing character: There is no .*?\((?:U\+|")([0-9A-F]+)\) in font (.*)')
_MOST_CHARACTERS = 10


def missing_glyphs(book: Book, language: Language, log: Path, said: str) -> list[Fault]:
    codes = dict.fromkeys(int(found[1], 16) for found in _MISSING.finditer(said))
    return [_missing(book, language, log, chr(code)) for code in list(codes)[:_MOST_CHARACTERS]]


def _missing(book: Book, language: Language, log: Path, character: str) -> Fault:
    name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
    problem = f"no font of the PDF ({language.folder}) has {character!r} ({name})"
    for path, content, owner in _sources(book, language):
        if character in content:
            line = 0 if owner else content.count("\n", 0, content.index(character)) + 1
            return Fault(path, line, owner + problem)
    return Fault(log, 0, problem)


def _sources(book: Book, language: Language) -> Iterator[tuple[Path, str, str]]:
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
