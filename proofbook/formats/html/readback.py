"""Reads one language's site."""

from __future__ import annotations

from pathlib import Path

from proofbook.base.files import decode
from proofbook.base.languages import find_language
from proofbook.formats.shared.hypertext import SCRIPTS, Document, read_documents
from proofbook.formats.shared.readback import Readback


def read_site(folder: Path) -> Readback:
    def exists(name: str) -> bool:
        steps = name.split("/")
        # Another language is built, and audited, in its own right.
        is_beside = len(steps) > 2 and steps[0] == ".." and steps[1] != folder.name
        return bool(is_beside and find_language(steps[1])) or (folder / name).exists()

    paths = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*.html"))}
    documents = {
        name: Document(decode(path.read_bytes(), path))
        for name, path in paths.items()
        if not name.startswith(("_static/", "_downloads/"))
    }
    readback = read_documents(documents, exists)
    scripts = (path for path in (folder / SCRIPTS).rglob("*") if path.is_file())
    readback.files = {
        path.relative_to(folder / SCRIPTS).as_posix(): path.read_bytes() for path in scripts
    }
    readback.files_place = f"{SCRIPTS}/"
    # Only an EPUB has an appendix, so such a listing is the author's own.
    readback.marks = [mark for mark in readback.marks if mark.kind != "helper"]
    return readback
