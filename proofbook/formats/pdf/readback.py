"""Reads a PDF: the glyphs inside its marks, and where its links and bookmarks lead."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from pypdf import PdfReader

from proofbook.formats.pdf.glyphs import Font, pieces
from proofbook.formats.shared.readback import WHOLE, Mark, Seen


def read_pdf(path: Path) -> Seen:
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # damage is reported once, as a fault
    reader, seen = PdfReader(path), Seen(labels={WHOLE: set()})
    seen.marks = _marks(reader)
    root: Any = reader.root_object
    named = dict(_names(root["/Names"].get("/Dests"))) if "/Names" in root else {}
    pages = {page.indirect_reference.idnum for page in reader.pages if page.indirect_reference}
    for place, destination in _links(reader):
        seen.links += 1
        is_name = isinstance(destination, str | bytes)
        target = named.get(destination) if is_name else destination
        target = target and target.get_object()
        target = target["/D"] if isinstance(target, dict) else target
        if not target or getattr(target[0], "idnum", None) not in pages:
            name = f"to {destination}" if is_name else "here"
            seen.problems.append((place, f"the link {name} is broken: no such destination"))
    return seen


def _marks(reader: PdfReader) -> list[Mark]:
    @cache
    def font(number: int) -> Font:
        return Font(reader.get_object(number))

    def font_of(page: Any, name: str) -> Font:
        return font(page["/Resources"]["/Font"].raw_get(name).idnum)

    marks: list[Mark] = []
    # A running head or a footnote can come between two pieces, and hold the same value itself.
    awaited: dict[tuple[str, str, int], list[int]] = {}
    for number, page in enumerate(reader.pages, 1):
        for piece in pieces(_content(page), cache(partial(font_of, page))):
            kind, target = piece.kind, piece.target
            if earlier := awaited.get((kind, target, piece.number)):
                index = earlier.pop()
                marks[index] = marks[index]._replace(text=marks[index].text + piece.text)
            else:
                index = len(marks)
                marks.append(Mark(kind, target, piece.text, WHOLE, f"page {number}"))
            awaited.setdefault((kind, target, piece.number + 1), []).append(index)
    return marks


def _content(page: Any) -> bytes:
    contents = page["/Contents"].get_object() if "/Contents" in page else []
    streams = contents if isinstance(contents, list) else [contents]
    return b"\n".join(stream.get_object().get_data() for stream in streams)


def _names(tree: Any) -> Iterator[tuple[Any, Any]]:
    tree = tree.get_object() if tree else {}
    if "/Names" in tree:
        yield from zip(tree["/Names"][::2], tree["/Names"][1::2], strict=True)
    for branch in _listed(tree, "/Kids"):
        yield from _names(branch)


def _links(reader: PdfReader) -> Iterator[tuple[str, Any]]:
    for number, page in enumerate(reader.pages, 1):
        for annotation in _listed(page, "/Annots"):
            yield from ((f"page {number}", each) for each in _destination(annotation))
    root: Any = reader.root_object
    waiting, visited = [root.get("/Outlines")], {None}
    while waiting:
        if (reference := waiting.pop()) not in visited:
            visited.add(reference)
            bookmark = reference.get_object()
            waiting += bookmark.get("/Next"), bookmark.get("/First")
            yield from (("bookmarks", each) for each in _destination(bookmark))


def _destination(link: Any) -> Iterator[Any]:
    if "/Dest" in link:
        yield link["/Dest"]
    elif "/A" in link and link["/A"].get("/S") == "/GoTo":
        yield link["/A"]["/D"]


def _listed(holder: Any, key: str) -> list[Any]:
    return [each.get_object() for each in holder[key]] if key in holder else []
