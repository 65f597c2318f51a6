"""Reads a PDF: its text and marks, its attachments, and where its links and bookmarks lead."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from pypdf import PdfReader

from proofbook.formats.pdf.cells import with_whole_cells
from proofbook.formats.pdf.content import Font, Piece, Run, listed, runs
from proofbook.formats.shared.readback import LINE_END, PAGE_END, WHOLE, Mark, Readback, sign_of

_KINDS = {"Measured": "value", "Output": "output", "Script": "script"}
_KINDS |= {"Translated": "translated output"}


def read_pdf(path: Path) -> Readback:
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # damage is reported once, as a fault
    reader, readback = PdfReader(path), Readback(labels={WHOLE: set()}, files_place="attachment ")
    drawn = with_whole_cells(_pages(reader))
    readback.marks = _marks(drawn)
    readback.texts[WHOLE] = PAGE_END.join("".join(_text(page)) for page in drawn)
    root: Any = reader.root_object
    if "/Lang" in root:
        readback.languages[WHOLE] = str(root["/Lang"])
    attached = _names(root["/Names"].get("/EmbeddedFiles")) if "/Names" in root else ()
    readback.files = {str(n): each.get_object()["/EF"]["/F"].get_data() for n, each in attached}
    named = dict(_names(root["/Names"].get("/Dests"))) if "/Names" in root else {}
    pages = {page.indirect_reference.idnum for page in reader.pages if page.indirect_reference}
    for place, destination in _links(reader):
        readback.links += 1
        is_name = isinstance(destination, str | bytes)
        target = named.get(destination) if is_name else destination
        target = target and target.get_object()
        target = target["/D"] if isinstance(target, dict) else target
        if not target or getattr(target[0], "idnum", None) not in pages:
            name = f"to {destination}" if is_name else "here"
            readback.problems.append((place, f"the link {name} is broken: no such destination"))
    return readback


def _pages(reader: PdfReader) -> Iterator[list[Run]]:
    @cache
    def font(number: int) -> Font:
        return Font(reader.get_object(number))

    def font_of(page: Any, name: str) -> Font:
        fonts = page["/Resources"]["/Font"]
        number = getattr(fonts.raw_get(name), "idnum", None)
        return font(number) if number else Font(fonts[name])

    for page in reader.pages:
        content = b"" if (stream := page.get_contents()) is None else stream.get_data()
        yield list(runs(content, cache(partial(font_of, page))))


def _text(page: list[Run]) -> Iterator[str]:
    height = 0.0
    for index, run in enumerate(page):
        if run.font and run.y != height:
            height = run.y
            yield LINE_END
        if run.piece is None:
            yield run.text
        elif run.font and run.piece.tag == "Measured" and not run.piece.number:
            yield "" if page[index - 1].font else sign_of(run.piece.target)


def _marks(pages: list[list[Run]]) -> list[Mark]:
    marks: list[Mark] = []
    # A running head or a footnote can come between two pieces, and hold the same value itself.
    awaited: dict[Piece, list[int]] = {}
    for number, page in enumerate(pages, 1):
        for piece, text, before, after in _pieces(page):
            if earlier := awaited.get(piece):
                index = earlier.pop()
                marks[index] = marks[index]._replace(text=marks[index].text + text, after=after)
            else:
                index, kind, place = len(marks), _KINDS[piece.tag], f"page {number}"
                marks.append(Mark(kind, piece.target, text, WHOLE, place, False, before, after))
            awaited.setdefault(piece._replace(number=piece.number + 1), []).append(index)
    return marks


def _pieces(page: list[Run]) -> Iterator[tuple[Piece, str, str, str]]:
    """Each piece of a mark, its text, and the words that touch it if it is a value's."""
    for start, opening in enumerate(page):
        if opening.piece is None or opening.font:
            continue
        end = start + 1
        while end < len(page) and page[end].font and page[end].piece is opening.piece:
            end += 1
        inside, before, after = page[start + 1 : end], "", ""
        if inside and opening.piece.tag == "Measured":
            if start and (run := page[start - 1]).font and run.touches(inside[0]):
                before = run.word(-1)
            if end < len(page) and (run := page[end]).font and inside[-1].touches(run):
                after = run.word(0)
        yield opening.piece, "".join(run.text for run in inside), before, after


def _names(tree: Any) -> Iterator[tuple[Any, Any]]:
    tree = tree.get_object() if tree else {}
    if "/Names" in tree:
        yield from zip(tree["/Names"][::2], tree["/Names"][1::2], strict=True)
    for branch in listed(tree, "/Kids"):
        yield from _names(branch)


def _links(reader: PdfReader) -> Iterator[tuple[str, Any]]:
    for number, page in enumerate(reader.pages, 1):
        for annotation in listed(page, "/Annots"):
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
