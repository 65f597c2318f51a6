"""Fonts for the characters that matplotlib's own lack."""

from __future__ import annotations

import contextlib
import io
import tempfile
import unicodedata
from collections.abc import Iterator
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
from proofbook.base.languages import Language
from proofbook.base.writing_systems import SHAPED, cjk_fonts, columns, is_cjk, noto_fonts

_EM = 1000


class MissingGlyph(ValueError):
    def __init__(self, character: str) -> None:
        package = "fonts-noto-cjk" if is_cjk(character) else "fonts-noto-core"
        if unicodedata.category(character) == "So":  # matplotlib cannot draw a colour font
            package = "fonts-symbola"
        super().__init__(
            f"no installed font has {character!r} (U+{ord(character):04X}); try Debian's {package}"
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


@contextlib.contextmanager
def stand_in_family(characters: set[str], cache: Cache) -> Iterator[str]:
    """A font of widths alone, to lay out text that the browser will draw with its own fonts."""
    # Shaping takes some letters apart, such as Thai's sara am.
    characters = characters | set(unicodedata.normalize("NFKD", "".join(characters)))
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

    widths = {".notdef": _EM, "wide": _EM, "narrow": _EM * 3 // 5, "mark": 0}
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
    kinds = {ord(c): "wide" if c in wide else "narrow" for c in characters}
    marks = {ord(c): "mark" for c in characters if unicodedata.category(c) == "Mn"}
    builder.setupCharacterMap(kinds | marks)
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics({glyph: (width, 0) for glyph, width in widths.items()})
    builder.setupHorizontalHeader(ascent=880, descent=-120)
    builder.setupNameTable({"familyName": name, "styleName": "Regular", "psName": "StandIn"})
    builder.setupOS2(sTypoAscender=880, sTypoDescender=-120)
    builder.setupPost()
    stream = io.BytesIO()
    builder.save(stream)
    return stream.getvalue()
