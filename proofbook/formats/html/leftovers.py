"""The images and downloads that an earlier build left in Sphinx's copy of the site."""

from __future__ import annotations

import html
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from proofbook.base.files import keep_only

_LINKING = {".html", ".css", ".js"}


def remove_leftovers(stage: Path, published: Path, folder: str, known: Iterable[str]) -> None:
    """`known` are the files that Sphinx lists. Extensions write others, and tell nobody.

    Such a file stays until the site that used to name it no longer does.
    """
    root = stage / folder
    files = {path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file()}
    others = files - set(known)
    gone = _named(published, folder, others - _named(stage, folder, others))
    gone |= {f"{name}.map" for name in gone}  # Graphviz's
    keep_only(root, {root / name for name in files - gone})


def _named(site: Path, folder: str, names: set[str]) -> set[str]:
    spellings = {
        spelled.encode("utf-8", "surrogateescape"): name
        for name in names
        for spelled in (name, html.escape(name), quote(name, errors="surrogateescape"))
    }
    found, lengths = set[str](), set(map(len, spellings))
    for path in site.rglob("*") if names else ():
        if path.suffix in _LINKING and path.is_file():
            for rest in path.read_bytes().split(f"{folder}/".encode())[1:]:
                found.update(spellings[rest[:n]] for n in lengths if rest[:n] in spellings)
    return found
