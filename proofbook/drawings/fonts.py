"""Fonts for the characters that matplotlib's own lack."""

from __future__ import annotations

import io
import unicodedata
from functools import cache
from pathlib import Path

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties, fontManager

from proofbook.base.files import digest, write_atomically
from proofbook.base.languages import Language

# Han characters are shaped differently in each of these, so the language's own font comes first.
_CJK_FONTS = {
    "zh_CN": ("Noto Sans CJK SC", "Source Han Sans SC", "PingFang SC", "Microsoft YaHei"),
    "zh_TW": ("Noto Sans CJK TC", "Source Han Sans TC", "PingFang TC", "Microsoft JhengHei"),
    "ja": ("Noto Sans CJK JP", "Source Han Sans", "Hiragino Sans", "Yu Gothic"),
    "ko": ("Noto Sans CJK KR", "Source Han Sans K", "Apple SD Gothic Neo", "Malgun Gothic"),
}
_EM = 1000


class MissingGlyph(ValueError):
    def __init__(self, character: str) -> None:
        super().__init__(
            f"no installed font has {character!r} (U+{ord(character):04X});"
            " for Chinese, Japanese and Korean, install the Noto CJK fonts"
        )


def cjk_families(language: Language) -> tuple[str, ...]:
    return _CJK_FONTS.get(language.sphinx) or _CJK_FONTS.get(language.base) or _CJK_FONTS["zh_CN"]


def lacking(characters: set[str], font: FontProperties) -> set[str]:
    glyphs = font_manager.get_font(font_manager.findfont(font))
    return {each for each in characters if not glyphs.get_char_index(ord(each))}


def installed_families(characters: set[str], language: Language) -> list[str]:
    """Families that between them have all of these characters."""
    chosen, preferred = [], cjk_families(language)
    if not {font.name for font in fontManager.ttflist}.intersection(preferred):
        _add_new_fonts()
    known = {font.name for font in fontManager.ttflist if Path(font.fname).exists()}
    # Last Resort has a glyph for every character: a box.
    others = sorted(name for name in known if "Last Resort" not in name and "Stand-in" not in name)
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


def stand_in_family(characters: set[str], folder: Path) -> str:
    """A font of widths alone, to lay out text that the browser will draw with its own fonts."""
    name = f"Stand-in {digest(''.join(sorted(characters)))[:12]}"
    if all(font.name != name for font in fontManager.ttflist):
        path = folder / f"{name}.ttf"
        if not path.exists():
            write_atomically(path, _stand_in_font(name, characters))
        fontManager.addfont(path)
    return name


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
    wide = {each for each in characters if unicodedata.east_asian_width(each) in "WFA"}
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
