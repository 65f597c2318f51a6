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

from proofbook.base.cache import Cache
from proofbook.base.files import digest
from proofbook.base.languages import Language
from proofbook.base.writing_systems import (
    BROKEN_BY_DICTIONARY,
    CJK_BLOCKS,
    SHAPED,
    cjk_fonts,
    columns,
    unbreakable,
)
from proofbook.formats.epub.tree import xml_safe
from proofbook.formats.shared.identity import WHITE, Colour
from proofbook.formats.shared.templating import render

WIDTH, HEIGHT, MARGIN = 1200, 1800, 110
_COLUMN = WIDTH - 2 * MARGIN
_INK = Colour(31, 41, 51)
_LEADING, _TALL_LEADING = 1.28, 1.5
#: What stays on one line: a word or an ideograph, with the punctuation around it.
_WORD = rf"[「『（《“]*(?:[^\s{CJK_BLOCKS}]+|\S)[，。、：；！？」』）》”ー]*\s*"
_CLAUSE = re.compile(r"\S.*?(?:[，、：]|[,:]\s|$)")


@dataclass(frozen=True)
class Cover:
    title: str
    subtitle: str
    author: str
    accent: Colour
    language: Language
    drawing: bytes | None

    def file(self, cache: Cache) -> tuple[str, bytes]:
        """The suffix and the content."""
        name, key = f"cover {self.language.folder}", digest(repr(self))
        if content := cache.get(name, key):
            return ".png", content
        layout = _Layout(self)
        fonts = [_font(line, self.language) or _mask(line, self.language) for line in layout.lines]
        if not all(fonts):  # not kept, since the font may be installed later
            return ".svg", _as_svg(self, layout)
        cache.put(name, key, content := _as_png(self, layout, [font for font in fonts if font]))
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
        self.colour = cover.accent.readable_on(WHITE)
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
            top += round(size * (_TALL_LEADING if _scripts(text) & SHAPED else _LEADING))
        return top


def _ems(text: str) -> float:
    """A generous width, since the font of an SVG is the reader's."""

    def width(character: str) -> float:
        if unicodedata.category(character) == "Mn":
            return 0
        if columns(character) == 2 or character in "mwMW":
            return 1.05
        return 0.4 if character in " ,.:;'’!fijlt" else 0.85 if character.isupper() else 0.68

    return sum(map(width, text.strip()))


def _words(text: str) -> list[str]:
    if not _scripts(text) & BROKEN_BY_DICTIONARY:
        return re.findall(_WORD, text)
    return unbreakable(text)


def _wrap(text: str, room: float) -> list[str]:
    """As few lines as fit, broken at commas or else of about one length."""

    def fill(limit: float) -> list[str]:
        lines: list[str] = []
        for word in _words(" ".join(text.split())):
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
    if language.right_to_left or _scripts(line.text) & SHAPED:  # which Pillow may not shape
        return None
    for font in _fonts(line, language):
        box = bytes(font.getmask("\U0010ffff"))
        if all(bytes(font.getmask(each)) != box for each in set(line.text) - {" "}):
            return font
    return None


def _mask(line: _Line, language: Language) -> Image.Image | None:
    from proofbook.drawings.lettering import lettering

    return lettering(line.text, line.size, line.bold, language)


def _scripts(text: str) -> set[str]:
    if text.isascii():
        return set()
    from fontTools.unicodedata import script

    return set(map(script, text))


def _fonts(line: _Line, language: Language) -> Iterator[ImageFont.FreeTypeFont]:
    weight = "Bold" if line.bold else "Regular"
    # Debian has a file for each weight, and Homebrew one for all.
    for collection in (f"NotoSansCJK-{weight}.ttc", "NotoSansCJK.ttc") if language.cjk else ():
        for index in count():
            try:
                font = ImageFont.truetype(collection, line.size, index)
            except OSError:
                break
            if font.getname() == (cjk_fonts(language)[0], weight):
                yield font
                break
    # Matplotlib ships this font, and finding it needs no import.
    package = importlib.util.find_spec("matplotlib")
    name = f"mpl-data/fonts/ttf/DejaVuSans{'-Bold' * line.bold}.ttf"
    if package and package.origin and (path := Path(package.origin).parent / name).is_file():
        yield ImageFont.truetype(path, line.size)


def _as_png(
    cover: Cover, layout: _Layout, fonts: list[ImageFont.FreeTypeFont | Image.Image]
) -> bytes:
    """In greys, which stand for blends of its three colours, and are far quicker to compress."""
    band, shades = 0, {WHITE: 127, _INK: 254}
    image = Image.new("L", (WIDTH, HEIGHT), shades[WHITE])
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, WIDTH, layout.band), band)
    pen.rectangle((0, HEIGHT - 24, WIDTH, HEIGHT), band)
    for line, font in zip(layout.lines, fonts, strict=True):
        if isinstance(font, Image.Image):
            mask = font.resize((min(font.width, _COLUMN), font.height))
            left = WIDTH - MARGIN - mask.width if cover.language.right_to_left else MARGIN
            pen.bitmap((left, line.baseline - 2 * line.size), mask, shades[line.colour])
        else:
            pen.text((MARGIN, line.baseline), line.text, shades[line.colour], font, anchor="ls")
    image.putpalette([*_blends(layout.colour, WHITE), *_blends(WHITE, _INK), *_INK])
    if cover.drawing:
        image = image.convert("RGB")
        with Image.open(io.BytesIO(cover.drawing)) as drawing:
            fitted = drawing.convert("RGBA").resize(layout.box[2:], Image.Resampling.LANCZOS)
        image.paste(fitted, layout.box[:2], fitted)
    stream = io.BytesIO()
    stream.name = "cover.png"  # given the format instead, Pillow imports five
    image.save(stream, compress_level=3)
    return stream.getvalue()


def _blends(start: Colour, end: Colour) -> Iterator[int]:
    pairs = list(zip(start, end, strict=True))
    return (round(a + (b - a) * step / 127) for step in range(127) for a, b in pairs)


def _as_svg(cover: Cover, layout: _Layout) -> bytes:
    sizes = {"width": WIDTH, "height": HEIGHT, "margin": MARGIN}
    drawing = base64.b64encode(cover.drawing or b"").decode("ascii")
    svg = render("cover.svg", cover=cover, layout=layout, drawing=drawing, **sizes)
    return xml_safe(svg).encode()
