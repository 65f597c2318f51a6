"""The terms of a book's glossaries, found before Sphinx has read the pages that hold them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from unicodedata import normalize

_GLOSSARY = re.compile(r"\{glossary\}|\.\. glossary::|\{[^{}\n]*\.glossary\b")
_INCLUDE = re.compile(r"(?:\{include\}|\.\. include::) +(\S.*?)\s*$", re.MULTILINE)
#: Lines of one depth, then a deeper one or one that starts with a colon.
_ENTRY = re.compile(
    r"^(?P<depth>[ \t]*)(?P<terms>\S.*\n(?:(?P=depth)\S.*\n)*?)\n?(?P=depth)(?::? +|\t)\S",
    re.MULTILINE,
)


def headwords(page: Path, source_dir: Path) -> Iterator[tuple[str, Path]]:
    """Each with its file. A definition list that follows a glossary is taken for a part of it."""
    files, listing = [page], False
    for path in files:
        try:
            text = normalize("NFC", path.read_text(encoding="utf-8-sig", errors="replace"))
        except OSError:  # Sphinx reports it
            continue
        for name in _INCLUDE.findall(text):
            included = (source_dir / name[1:] if name[0] == "/" else path.parent / name).resolve()
            files += [included] * (included not in files)
        start = _GLOSSARY.search(text)
        if start or listing:
            listing = True
            for entry in _ENTRY.finditer(text, start.end() if start else 0):
                yield from ((term.strip(), path) for term in entry["terms"].splitlines())
