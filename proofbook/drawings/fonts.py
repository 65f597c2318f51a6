"""Fonts for the characters that matplotlib's own lack."""

from __future__ import annotations

import contextlib
import io
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties, fontManager

from proofbook.base.cache import Cache
from proofbook.base.files import digest
from proofbook.base.languages import Language
from proofbook.base.writing_systems import cjk_fonts, columns

_EM = 1000


class MissingGlyph(ValueError):
    def __init__(self, character: str) -> None:
        super().__init__(
            f"no installed font has {character!r} (U+{ord(character):04X});"
            " for Chinese, Japanese and Korean, install the Noto CJK fonts"
        )


def lacking(characters: set[str], font: FontProperties) -> set[str]:
    glyphs = font_manager.get_font(font_manager.findfont(font))
    return {each for each in characters if not glyphs.get_char_index(ord(each))}


def installed_families(characters: set[str], language: Language) -> list[str]:
    """Families that between them have all of these characters."""
    chosen, preferred = [], cjk_fonts(language)
    if not {font.name for font in fontManager.ttflist}.intersection(preferred):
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


@cache
def _add_new_fonts() -> None:
    """Matplotlib lists the machine's fonts once, and never sees those installed later."""
    listed = {font.fname for font in fontManager.ttflist}
    for path in sorted(set(font_manager.findSystemFonts()) - listed):
        try:
            fontManager.addfont(path)
        except (OSError, RuntimeError, NotImplementedError):
            continue  # a bitmap font, or a damaged one


@contextlib.contextmanager
def stand_in_family(characters: set[str], cache: Cache) -> Iterator[str]:
    """A font of widths alone, to lay out text that the browser will draw with its own fonts."""
    name = f"Stand-in {digest(''.join(sorted(characters)))[:12]}"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "font.ttf")  # matplotlib takes a font only as a file
        path.write_bytes(cache.remember(name, "", lambda: _stand_in_font(name, characters)))
        fontManager.addfont(path)
        try:
            yield name
        finally:
            fontManager.ttflist = [font for font in fontManager.ttflist if font.name != name]


def _stand_in_font(name: str, characters: set[str]) -> bytes:
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    widths = {".notdef": _EM, "wide": _EM, "narrow": _EM * 3 // 5}
    glyphs = {}
    for glyph, width in widths.items():
        pen = TTGlyphPen(None)
        pen.moveTo((0, -100))
        for corner in ((0, 800), (width, 800), (width, -100)):
            pen.lineTo(corner)
        pen.closePath()
        glyphs[glyph] = pen.glyph()
    wide = {each for each in characters if columns(each, ambiguous=2) == 2}
    builder = FontBuilder(_EM)
    builder.setupGlyphOrder(list(widths))
    builder.setupCharacterMap({ord(c): "wide" if c in wide else "narrow" for c in characters})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics({glyph: (width, 0) for glyph, width in widths.items()})
    builder.setupHorizontalHeader(ascent=880, descent=-120)
    builder.setupNameTable({"familyName": name, "styleName": "Regular", "psName": "StandIn"})
    builder.setupOS2(sTypoAscender=880, sTypoDescender=-120)
    builder.setupPost()
    stream = io.BytesIO()
    builder.save(stream)
    return stream.getvalue()
