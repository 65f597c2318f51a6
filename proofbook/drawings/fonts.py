"""Fonts for the characters that matplotlib's own lack."""

from __future__ import annotations

import contextlib
import io
import tempfile
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import patch

from fontTools.unicodedata import script
from matplotlib import font_manager
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.ft2font import FT2Font

from proofbook.base.cache import Cache
from proofbook.base.files import digest
from proofbook.base.fonts import emoji_picture
from proofbook.base.languages import Language
from proofbook.base.writing_systems import SHAPED, cjk_fonts, columns, is_cjk, noto_fonts

_EM = 1000
_KEYCAP = "\u20e3"
_EDGE = 60  # of 255: the least change of colour that is drawn as a line
#: Its width, and the points of each closed line.
Glyph = tuple[int, list[list[tuple[int, int]]]]


class MissingGlyph(ValueError):
    def __init__(self, character: str) -> None:
        package = "fonts-noto-cjk" if is_cjk(character) else "fonts-noto-core"
        if unicodedata.category(character) == "So":
            package = "fonts-noto-color-emoji"
        super().__init__(
            f"no installed font has {character!r} (U+{ord(character):04X});"
            f" try `proofbook tools --install`, or Debian's {package}"
        )


def directed(label: str, language: Language) -> str:
    """Marks its direction, which a browser would take to be left to right."""

    def line(text: str) -> str:
        is_backward = any(unicodedata.bidirectional(each) in {"R", "AL"} for each in text)
        return f"\u202b{text}\u202c" if is_backward else text

    return "\n".join(map(line, label.split("\n"))) if language.right_to_left else label


def lacking(characters: set[str], font: FontProperties) -> set[str]:
    glyphs = font_manager.get_font(font_manager.findfont(font))
    seen = (each for each in characters if unicodedata.category(each) != "Cf")
    return {each for each in seen if not glyphs.get_char_index(ord(each))}


def emoji_among(characters: set[str]) -> set[str]:
    symbols = (each for each in characters if unicodedata.category(each) in {"So", "Sk", "Me"})
    return {each for each in symbols if emoji_picture(each)}


def installed_families(characters: set[str], language: Language) -> list[str]:
    """Families that between them have all of these characters."""
    if not characters:
        return []
    chosen, own = [], _own_families(characters)
    preferred = *own, *cjk_fonts(language)
    listed = {font.name for font in fontManager.ttflist}
    if not listed.issuperset(own) or not listed.intersection(cjk_fonts(language)):
        _add_new_fonts()
    known = {font.name for font in fontManager.ttflist if Path(font.fname).exists()}
    # Last Resort has a glyph for every character: a box.
    others = sorted(name for name in known if "Last Resort" not in name)
    for family in [name for name in preferred if name in known] + others:
        still = lacking(characters, FontProperties(family=[family]))
        if still != characters:
            chosen.append(family)
        if not (characters := still):
            return chosen
    raise MissingGlyph(min(characters))


def in_order(usual: list[str], added: list[str], text: str) -> list[str]:
    """DejaVu has only some of Arabic's letters, and a word joins only within one font."""
    first = [family for family in _own_families(set(text)) if family in added]
    return list(dict.fromkeys([*first, *usual, *added]))


def _own_families(characters: set[str]) -> list[str]:
    return [noto_fonts(each)[1] for each in sorted(SHAPED.intersection(map(script, characters)))]


@contextlib.contextmanager
def named_glyphs() -> Iterator[None]:
    """Some fonts name no glyph, and matplotlib then writes a PDF that TeX cannot read."""
    own = FT2Font.get_glyph_name

    def name(font: FT2Font, index: Any) -> str:
        return own(font, index) or f"glyph{index}"

    with patch.object(FT2Font, "get_glyph_name", name):
        yield


@cache
def _add_new_fonts() -> None:
    """Matplotlib lists the machine's fonts once, and never sees those installed later."""
    listed = {font.fname for font in fontManager.ttflist}
    for path in sorted(set(font_manager.findSystemFonts()) - listed):
        try:
            fontManager.addfont(path)
        except (OSError, RuntimeError, NotImplementedError):
            continue  # a bitmap font, or a damaged one


def stand_in_family(characters: set[str], cache: Cache) -> contextlib.AbstractContextManager[str]:
    """A font of widths alone, to lay out text that the browser will draw with its own fonts."""
    # Shaping takes some letters apart, such as Thai's sara am.
    characters = characters | set(unicodedata.normalize("NFKD", "".join(characters)))

    def glyphs() -> dict[str, Glyph]:
        wide = {c: _EM if columns(c, ambiguous=2) == 2 else _EM * 3 // 5 for c in characters}
        widths = wide | {c: 0 for c in characters if unicodedata.category(c) == "Mn"}
        return {c: (w, [[(0, -100), (0, 800), (w, 800), (w, -100)]]) for c, w in widths.items()}

    return _made_family("Stand-in", characters, glyphs, cache)


def emoji_family(characters: set[str], cache: Cache) -> contextlib.AbstractContextManager[str]:
    """Line drawings of the emoji font's pictures, which matplotlib cannot draw."""
    if _KEYCAP in characters:  # which must be in one font with its digit
        characters = characters | set("0123456789#*")
    return _made_family("Emoji", characters, lambda: {c: _traced(c) for c in characters}, cache)


def _traced(emoji: str) -> Glyph:
    import numpy
    from contourpy import contour_generator
    from PIL import Image, ImageFilter

    picture = emoji_picture(emoji + _KEYCAP * emoji.isascii())
    if not picture or unicodedata.category(emoji) in {"Sk", "Me"}:  # a skin tone, or the keycap
        return 0, []
    width, height = picture.width + 8, picture.height + 8
    ground = Image.new("RGBA", (width, height), (255, 255, 255, 0))
    ground.paste(picture, (4, 4), picture)
    spread = ground.filter(ImageFilter.MaxFilter(5)), ground.filter(ImageFilter.MinFilter(5))
    edges = numpy.subtract(*map(numpy.asarray, spread)).max(axis=2)
    ink = numpy.pad(edges[::-1], 1)
    rings: Any = contour_generator(z=ink, line_type="Separate").lines(_EDGE)
    scale = _EM / height
    outline = [[(round(x * scale), round(y * scale) - 170) for x, y in ring] for ring in rings]
    return round(width * scale), outline


@contextlib.contextmanager
def _made_family(
    kind: str, characters: set[str], glyphs: Callable[[], dict[str, Glyph]], cache: Cache
) -> Iterator[str]:
    name = f"{kind} {digest(''.join(sorted(characters)))[:12]}"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "font.ttf")  # matplotlib takes a font only as a file
        path.write_bytes(cache.remember(name, "", lambda: _font_of(name, glyphs())))
        fontManager.addfont(path)
        try:
            yield name
        finally:
            fontManager.ttflist = [font for font in fontManager.ttflist if font.name != name]


def _font_of(name: str, glyphs: dict[str, Glyph]) -> bytes:
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    names = {each: f"u{ord(each):04X}" for each in sorted(glyphs)}
    named: dict[str, Glyph] = {".notdef": (_EM, [])} | {names[c]: glyphs[c] for c in names}
    drawn, metrics = {}, {}
    for glyph, (width, rings) in named.items():
        pen = TTGlyphPen(None)
        for first, *others in rings:
            pen.moveTo(first)
            for point in others:
                pen.lineTo(point)
            pen.closePath()
        drawn[glyph] = pen.glyph()
        metrics[glyph] = width, min((x for ring in rings for x, _y in ring), default=0)
    builder = FontBuilder(_EM)
    builder.setupGlyphOrder(list(named))
    builder.setupCharacterMap({ord(each): glyph for each, glyph in names.items()})
    builder.setupGlyf(drawn)
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader(ascent=880, descent=-120)
    ps_name = name.replace(" ", "-")
    builder.setupNameTable({"familyName": name, "styleName": "Regular", "psName": ps_name})
    builder.setupOS2(sTypoAscender=880, sTypoDescender=-120)
    builder.setupPost()
    stream = io.BytesIO()
    builder.save(stream)
    return stream.getvalue()
