"""Reads a PDF: the glyphs inside its marks, and where its links and bookmarks lead.

pypdf can extract text, but does not say which mark holds it, and works through every glyph.
"""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from pypdf import PdfReader

from proofbook.formats.shared.readback import WHOLE, Mark, Readback

_STRING = rb"<[0-9A-Fa-f\s]*>|\((?:\\.|[^\\()]|\([^()]*\))*\)"
_FONT = rb"(?P<font>/[^\s/<>\[\]()]+)\s+[\d.]+\s+Tf"
_MARK = (
    rb"/(?P<kind>Measured|Output)\s*<<\s*/Target\s*<(?P<expression>[0-9A-Fa-f]*)>"
    rb"\s*/Piece\s+(?P<piece>\d+)\s*>>\s*BDC"
)
_OUTSIDE = re.compile(_FONT + b"|" + _MARK)
_INSIDE = re.compile(
    _FONT + rb"|(?P<open>(?:<<.*?>>\s*)?\bB[DM]C\b)|(?P<close>EMC\b)|(?P<string>" + _STRING + b")",
    re.DOTALL,
)
_ESCAPE = re.compile(rb"\\([0-7]{1,3}|.)", re.DOTALL)
_ESCAPED = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"b": b"\b", b"f": b"\f", b"\n": b""}
_HEX = r"<([0-9A-Fa-f]*)>"


def read_pdf(path: Path) -> Readback:
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # damage is reported once, as a fault
    reader, readback = PdfReader(path), Readback(labels={WHOLE: set()})
    readback.marks = _marks(reader)
    root: Any = reader.root_object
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


def _marks(reader: PdfReader) -> list[Mark]:
    @cache
    def font(number: int) -> _Font:
        return _Font(reader.get_object(number))

    def font_of(page: Any, name: str) -> _Font:
        return font(page["/Resources"]["/Font"].raw_get(name).idnum)

    marks: list[Mark] = []
    # A running head or a footnote can come between two pieces, and hold the same value itself.
    awaited: dict[tuple[str, str, int], list[int]] = {}
    for number, page in enumerate(reader.pages, 1):
        content = b"" if (stream := page.get_contents()) is None else stream.get_data()
        for kind, expression, piece, text in _pieces(content, cache(partial(font_of, page))):
            if earlier := awaited.get((kind, expression, piece)):
                index = earlier.pop()
                marks[index] = marks[index]._replace(text=marks[index].text + text)
            else:
                index = len(marks)
                marks.append(Mark(kind, expression, text, WHOLE, f"page {number}"))
            awaited.setdefault((kind, expression, piece + 1), []).append(index)
    return marks


def _pieces(content: bytes, fonts: Callable[[str], _Font]) -> Iterator[tuple[str, str, int, str]]:
    """The kind, expression, number and text of each piece of a mark that a page draws."""
    font, position = "", 0
    while mark := _OUTSIDE.search(content, position):
        position = mark.end()
        if mark["font"]:
            font = mark["font"].decode("latin-1")
            continue
        depth, text = 1, []
        while depth and (token := _INSIDE.search(content, position)):
            position = token.end()
            if token["font"]:
                font = token["font"].decode("latin-1")
            elif token["string"]:
                text.append(fonts(font).text(_codes(token["string"])))
            else:
                depth += 1 if token["open"] else -1
        expression = bytes.fromhex(mark["expression"].decode()).decode("utf-8", "replace")
        kind = "value" if mark["kind"] == b"Measured" else "output"
        yield kind, expression, int(mark["piece"]), "".join(text)


def _codes(string: bytes) -> bytes:
    if string.startswith(b"<"):
        return bytes.fromhex(string[1:-1].decode())

    def unescaped(escape: re.Match[bytes]) -> bytes:
        if escape[1][0] in b"01234567":
            return bytes([int(escape[1], 8) % 256])
        return _ESCAPED.get(escape[1], escape[1])

    return _ESCAPE.sub(unescaped, string[1:-1])


class _Font:
    def __init__(self, font: Any) -> None:
        self._width = 2 if font.get("/Subtype") == "/Type0" else 1
        self._characters: dict[int, str] = {}
        if "/ToUnicode" in font:
            self._characters = dict(_mappings(font["/ToUnicode"].get_data().decode("latin-1")))

    def text(self, codes: bytes) -> str:
        starts = range(0, len(codes), self._width)
        numbers = (int.from_bytes(codes[start : start + self._width]) for start in starts)
        return "".join(self._characters.get(number, "\ufffd") for number in numbers)


def _mappings(table: str) -> Iterator[tuple[int, str]]:
    def decoded(digits: str) -> str:
        return bytes.fromhex(digits).decode("utf-16-be", "replace")

    for block in re.findall(r"(?s)beginbfchar(.*?)endbfchar", table):
        for code, text in re.findall(rf"{_HEX}\s*{_HEX}", block):
            yield int(code, 16), decoded(text)
    for block in re.findall(r"(?s)beginbfrange(.*?)endbfrange", table):
        ranges = re.findall(rf"{_HEX}\s*{_HEX}\s*(?:{_HEX}|\[([^]]*)\])", block)
        for first, last, start, listed in ranges:
            codes = range(int(first, 16), int(last, 16) + 1)
            run = (f"{int(start, 16) + step:0{len(start)}x}" for step in range(len(codes)))
            texts = run if start else re.findall(_HEX, listed)
            yield from zip(codes, map(decoded, texts), strict=False)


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
