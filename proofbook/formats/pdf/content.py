"""The text that a PDF's page draws, in the order in which TeX set it.

pypdf can extract text, but does not say which mark holds it, and works through every glyph.
"""

from __future__ import annotations

import re
import struct
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

_STRING = rb"<[0-9A-Fa-f\s]*>|\((?:\\.|[^\\()]|\([^()]*\))*\)"
_NUMBER = rb"[-+]?[\d.]+"
_TOKEN = re.compile(
    rb"(?<![\w.-])(?:(?P<begin>BT\b)"
    rb"|/(?:(?P<font>[^\s/<>\[\]()]+)\s+(?P<size>%(n)s)\s+Tf"
    rb"|(?P<tag>Measured|Output|Translated|Script|Cell)\s*<<\s*/Target\s*<(?P<target>[0-9A-Fa-f]*)>"
    rb"\s*/Piece\s+(?P<piece>\d+)\s*>>\s*BDC"
    rb"|(?P<span>Span|Backward)\s*<<\s*/(?:ActualText|Alt)\s*<(?P<says>[0-9A-Fa-f]*)>\s*>>\s*BDC)"
    rb"|(?P<x>%(n)s)\s+(?:(?P<mode>Tr)|(?P<y>%(n)s)\s+T(?P<move>[dDm]))"
    rb"|(?P<open>B[DM]C\b)|(?P<close>EMC\b))"
    rb"|(?P<shown>\[(?:%(s)s|[^\]<(])*+\](?=\s*TJ)|(?:%(s)s)(?=\s*Tj))"
    % {b"n": _NUMBER, b"s": _STRING},
    re.DOTALL,
)
_COLOURS = re.compile(rb" (?:[\d.]+ [\d.]+ [\d.]+ (?:RG|rg)|0 [Gg])(?= )")  # half of the bytes
_STRINGS = re.compile(_STRING, re.DOTALL)
_PARTS = re.compile(rb"(%s)|(%s)" % (_STRING, _NUMBER), re.DOTALL)
_ESCAPE = re.compile(rb"\\([0-7]{1,3}|.)", re.DOTALL)
_ESCAPED = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"b": b"\b", b"f": b"\f", b"\n": b""}
_HEX = r"<([0-9A-Fa-f]*)>"
_UNPAINTED = {3, 7}  # rendering modes
_RAISED = 0.7  # of the type's size: less than from one line to the next
_SPACE = 0.12  # of the type's size: more than any kern, and less than a thin space


class Piece(NamedTuple):
    """Of a mark, which may be cut into rows or words."""

    tag: str
    target: str
    number: int


class Font:
    def __init__(self, font: Any) -> None:
        self._font, self._is_wide = font, font.get("/Subtype") == "/Type0"
        self._characters: dict[int, str] = {}
        if "/ToUnicode" in font:
            self._characters = dict(_mappings(font["/ToUnicode"].get_data().decode("latin-1")))

    def codes(self, strings: list[bytes]) -> tuple[int, ...]:
        data = b"".join(map(_unquoted, strings))
        return struct.unpack_from(f">{len(data) // 2}H", data) if self._is_wide else tuple(data)

    def text(self, shown: bytes) -> str:
        known = self._characters
        return "".join([known.get(code, "\ufffd") for code in self.codes(_STRINGS.findall(shown))])

    def width(self, string: bytes) -> float:
        """In thousandths of the size."""
        widths, usual = self._widths
        return sum(widths.get(code, usual) for code in self.codes([string]))

    @cached_property
    def _widths(self) -> tuple[dict[int, float], float]:
        if not self._is_wide:
            given = listed(self._font, "/Widths")
            return dict(enumerate(map(float, given), self._font.get("/FirstChar", 0))), 0
        font, widths = self._font["/DescendantFonts"][0].get_object(), dict[int, float]()
        items = iter(listed(font, "/W"))
        for first in items:
            if isinstance(then := next(items), list):
                widths.update(enumerate(map(float, then), first))
            else:
                widths.update(dict.fromkeys(range(first, then + 1), float(next(items))))
        return widths, float(font.get("/DW", 1000))


class Run(NamedTuple):
    """Glyphs that are drawn by one operator. A mark's piece starts with an empty one."""

    text: str
    piece: Piece | None
    x: float = 0
    y: float = 0
    size: float = 0
    font: Font | None = None
    shown: bytes = b""
    is_backward: bool = False  # a box of a right-to-left phrase, which XeTeX draws last to first

    @property
    def end(self) -> float:
        font, parts = self.font, _PARTS.findall(self.shown)
        assert font
        width = sum(font.width(string) if string else -float(kern) for string, kern in parts)
        return self.x + width * self.size / 1000

    def touches(self, later: Run) -> bool:
        if (later.x, later.y) == (self.x, self.y):  # with no move, it starts where this ends
            return True
        size = max(self.size, later.size)
        return abs(later.y - self.y) < size / 10 and -size < later.x - self.end < size * _SPACE

    def word(self, index: int) -> str:
        """The first or the last. TeX draws no space, but moves on."""
        assert self.font
        words = [""]
        for string, kern in _PARTS.findall(self.shown):
            if string:
                words[-1] += self.font.text(string)
            elif -float(kern) > _SPACE * 1000:
                words.append("")
        return words[index]


def runs(content: bytes, fonts: Callable[[str], Font]) -> Iterator[Run]:
    drawn = (run for run in _drawn(content, fonts) if run.text or not run.is_backward)
    height = 0.0

    def line(run: Run) -> tuple[bool, float]:
        """A word may begin with a vowel mark, which stands off its line."""
        nonlocal height
        height = height if abs(run.y - height) < run.size * _RAISED else run.y
        return run.is_backward, height

    for (is_backward, _y), group in groupby(drawn, line):
        yield from list(group)[:: -1 if is_backward else 1]


def _drawn(content: bytes, fonts: Callable[[str], Font]) -> Iterator[Run]:
    name, size, x, y, is_painted = "", 0.0, 0.0, 0.0, True
    opened: list[Piece | None] = [None]
    # Shaped glyphs are not their letters, so a span says what it holds. Its first glyph takes that.
    says, depth, is_backward = "", 0, False
    for token in _TOKEN.finditer(_COLOURS.sub(b"", content)):
        kind = token.lastgroup
        if kind == "shown":
            if is_painted and size:
                font, shown = fonts(name), token[0]
                text, says = says if depth else font.text(shown), ""
                yield Run(text, opened[-1], x, y, size, font, shown, is_backward)
        elif kind == "move":
            x, y = (0, 0) if token["move"] == b"m" else (x, y)
            x, y = x + float(token["x"]), y + float(token["y"])
        elif kind == "size":
            name, size = "/" + token["font"].decode("latin-1"), float(token["size"])
        elif kind == "begin":
            x = y = 0
        elif kind == "mode":
            is_painted = float(token["x"]) not in _UNPAINTED
        elif kind == "piece":
            target = bytes.fromhex(token["target"].decode()).decode("utf-8", "replace")
            opened.append(Piece(token["tag"].decode(), target, int(token["piece"])))
            yield Run("", opened[-1])
        elif kind == "open":
            opened.append(opened[-1])
        elif kind == "says":
            opened.append(opened[-1])
            if not depth:
                says = bytes.fromhex(token["says"].decode()).decode("utf-16", "replace")
                depth, is_backward = len(opened), token["span"] == b"Backward"
        elif len(opened) > 1:
            if len(opened) == depth:
                depth, is_backward = 0, False
            opened.pop()


def listed(holder: Any, key: str) -> list[Any]:
    return [each.get_object() for each in holder[key]] if key in holder else []


def _unquoted(string: bytes) -> bytes:
    if string.startswith(b"<"):
        return bytes.fromhex(string[1:-1].decode())

    def unescaped(escape: re.Match[bytes]) -> bytes:
        if escape[1][0] in b"01234567":
            return bytes([int(escape[1], 8) % 256])
        return _ESCAPED.get(escape[1], escape[1])

    return _ESCAPE.sub(unescaped, string[1:-1])


def _mappings(table: str) -> Iterator[tuple[int, str]]:
    def decoded(digits: str) -> str:
        return bytes.fromhex(digits).decode("utf-16-be", "replace")

    for block in re.findall(r"(?s)beginbfchar(.*?)endbfchar", table):
        for code, text in re.findall(rf"{_HEX}\s*{_HEX}", block):
            yield int(code, 16), decoded(text)
    for block in re.findall(r"(?s)beginbfrange(.*?)endbfrange", table):
        ranges = re.findall(rf"{_HEX}\s*{_HEX}\s*(?:{_HEX}|\[([^]]*)\])", block)
        for first, last, start, each in ranges:
            codes = range(int(first, 16), int(last, 16) + 1)
            run = (f"{int(start, 16) + step:0{len(start)}x}" for step in range(len(codes)))
            texts = run if start else re.findall(_HEX, each)
            yield from zip(codes, map(decoded, texts), strict=False)
