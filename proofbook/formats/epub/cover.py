"""The cover: a PNG, which every library shows, or an SVG where this machine lacks the letters."""

from __future__ import annotations

import base64
import importlib.util
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from proofbook.base.cache import tool_digest
from proofbook.base.files import digest, write_atomically
from proofbook.base.languages import Language
from proofbook.formats.epub.templating import render
from proofbook.formats.shared.accent import WHITE, Colour, css, readable

WIDTH, HEIGHT, MARGIN = 1200, 1800, 110
_COLUMN = WIDTH - 2 * MARGIN
_INK: Colour = (31, 41, 51)
_LEADING = 1.28
_CJK_FACES = {"zh_CN": "SC", "zh_TW": "TC", "ja": "JP", "ko": "KR"}
_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
#: What stays on one line: a word or an ideograph, with the punctuation around it.
_WORD = re.compile(rf"[「『（《“]*(?:[{_WIDE}]|[^\s{_WIDE}]+)[，。、：；！？」』）》”ー]*\s*")
_CLAUSE = re.compile(r"\S.*?(?:[，、：]|[,:]\s|$)")


@dataclass(frozen=True)
class Cover:
    title: str
    subtitle: str
    author: str
    accent: Colour
    language: Language
    drawing: bytes | None

    def file(self, cache: Path) -> tuple[str, bytes]:
        """The suffix and the content."""
        drawing = self.drawing or b""
        cached = cache / f"cover-{digest(tool_digest(), repr(self), drawing)}.png"
        if cached.is_file():
            return ".png", cached.read_bytes()
        layout = _Layout(self)
        fonts = [_font(line, self.language) for line in layout.lines]
        if not all(fonts):
            return ".svg", _as_svg(self, layout, drawing)
        content = _as_png(self, layout, [font for font in fonts if font])
        write_atomically(cached, content)
        return ".png", content


@dataclass(frozen=True)
class _Line:
    text: str
    baseline: int
    size: int
    bold: bool
    colour: Colour


class _Layout:
    """The title on a band of the accent; below it, the drawing and the author."""

    def __init__(self, cover: Cover) -> None:
        self.lines: list[_Line] = []
        self.colour = readable(cover.accent, WHITE)
        bottom = self._set(cover.title, 150 if cover.drawing else 380, 150, 3, WHITE, bold=True)
        bottom = self._set(cover.subtitle, bottom + 36, 54, 3, WHITE)
        self.band = max(bottom + 110, 0 if cover.drawing else 1280)
        self._set(cover.author, HEIGHT - 170, 46, 2, _INK)
        self.box = (0, 0, 0, 0)
        if cover.drawing:
            with Image.open(io.BytesIO(cover.drawing)) as image:
                width, height = image.size
            room = HEIGHT - 280 - self.band
            scale = min(_COLUMN / width, room / height)
            width, height = max(round(width * scale), 1), max(round(height * scale), 1)
            self.box = (WIDTH - width) // 2, self.band + 70 + (room - height) // 2, width, height

    def _set(
        self, text: str, top: int, largest: int, most: int, colour: Colour, bold: bool = False
    ) -> int:
        """Sets the text as large as fits in the height of `most` lines. Returns where it ends."""
        for size in range(largest, 10, -4):
            room = _COLUMN / size
            lines = _wrap(text, room)
            if len(lines) * size <= most * largest and all(_ems(each) <= room for each in lines):
                break
        for line in lines:
            self.lines.append(_Line(line, top + size, size, bold, colour))
            top += round(size * _LEADING)
        return top


def _ems(text: str) -> float:
    """A generous width, since the font of an SVG is the reader's."""

    def width(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF" or character in "mwMW":
            return 1.05
        return 0.4 if character in " ,.:;'’!fijlt" else 0.85 if character.isupper() else 0.68

    return sum(map(width, text.strip()))


def _wrap(text: str, room: float) -> list[str]:
    """As few lines as fit, broken at commas or else of about one length."""

    def fill(limit: float) -> list[str]:
        lines: list[str] = []
        for word in _WORD.findall(" ".join(text.split())):
            if lines and _ems(lines[-1] + word) <= limit:
                lines[-1] += word
            else:
                lines.append(word)
        return [line.strip() for line in lines]

    fewest = len(fill(room))
    clauses = [clause.strip() for clause in _CLAUSE.findall(text)]
    if len(clauses) == fewest and all(_ems(clause) <= room for clause in clauses):
        return clauses
    tries = (fill(room * step / 20) for step in range(10, 21))
    return next((lines for lines in tries if len(lines) == fewest), fill(room))


def _font(line: _Line, language: Language) -> ImageFont.FreeTypeFont | None:
    if language.right_to_left:  # Pillow may have been built without text shaping
        return None
    for font in _fonts(line, language):
        box = bytes(font.getmask("\U0010ffff"))
        if all(bytes(font.getmask(each)) != box for each in set(line.text) - {" "}):
            return font
    return None


def _fonts(line: _Line, language: Language) -> Iterator[ImageFont.FreeTypeFont]:
    if face := _CJK_FACES.get(language.sphinx) or _CJK_FACES.get(language.base):
        collection = f"NotoSansCJK-{'Bold' if line.bold else 'Regular'}.ttc"
        for index in count():
            try:
                font = ImageFont.truetype(collection, line.size, index)
            except OSError:
                break
            if font.getname()[0] == f"Noto Sans CJK {face}":
                yield font
                break
    # Matplotlib ships this font, and finding it needs no import.
    package = importlib.util.find_spec("matplotlib")
    name = f"mpl-data/fonts/ttf/DejaVuSans{'-Bold' * line.bold}.ttf"
    if package and package.origin and (path := Path(package.origin).parent / name).is_file():
        yield ImageFont.truetype(path, line.size)


def _as_png(cover: Cover, layout: _Layout, fonts: list[ImageFont.FreeTypeFont]) -> bytes:
    image = Image.new("RGB", (WIDTH, HEIGHT), WHITE)
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, WIDTH, layout.band), layout.colour)
    pen.rectangle((0, HEIGHT - 24, WIDTH, HEIGHT), layout.colour)
    for line, font in zip(layout.lines, fonts, strict=True):
        pen.text((MARGIN, line.baseline), line.text, line.colour, font, anchor="ls")
    if cover.drawing:
        with Image.open(io.BytesIO(cover.drawing)) as drawing:
            fitted = drawing.convert("RGBA").resize(layout.box[2:], Image.Resampling.LANCZOS)
        image.paste(fitted, layout.box[:2], fitted)
    stream = io.BytesIO()
    image.save(stream, "PNG", compress_level=3)
    return stream.getvalue()


def _as_svg(cover: Cover, layout: _Layout, drawing: bytes) -> bytes:
    sizes = {"width": WIDTH, "height": HEIGHT, "margin": MARGIN}
    encoded = base64.b64encode(drawing).decode("ascii")
    return render(
        "cover.svg", cover=cover, layout=layout, drawing=encoded, css=css, **sizes
    ).encode()
