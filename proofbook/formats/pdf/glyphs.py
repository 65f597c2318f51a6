"""The characters that a PDF page draws inside proofbook's marks.

pypdf can extract text, but does not say which mark holds it, and works through every glyph.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

_STRING = rb"<[0-9A-Fa-f\s]*>|\((?:\\.|[^\\()]|\([^()]*\))*\)"
_FONT = rb"(?P<font>/[^\s/<>\[\]()]+)\s+[\d.]+\s+Tf"
_MARK = (
    rb"/(?P<kind>Measured|Output)\s*<<\s*/Target\s*<(?P<target>[0-9A-Fa-f]*)>"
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


class Piece(NamedTuple):
    kind: str
    target: str
    number: int
    text: str


class Font:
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


def pieces(content: bytes, font_named: Callable[[str], Font]) -> Iterator[Piece]:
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
                text.append(font_named(font).text(_codes(token["string"])))
            else:
                depth += 1 if token["open"] else -1
        target = bytes.fromhex(mark["target"].decode()).decode("utf-8", "replace")
        kind = "value" if mark["kind"] == b"Measured" else "output"
        yield Piece(kind, target, int(mark["piece"]), "".join(text))


def _codes(string: bytes) -> bytes:
    if string.startswith(b"<"):
        return bytes.fromhex(string[1:-1].decode())

    def unescaped(escape: re.Match[bytes]) -> bytes:
        if escape[1][0] in b"01234567":
            return bytes([int(escape[1], 8) % 256])
        return _ESCAPED.get(escape[1], escape[1])

    return _ESCAPE.sub(unescaped, string[1:-1])
