"""The headings' face: the Latin part of Noto Sans CJK, with one character to each glyph.

The whole font draws several characters with one glyph, and a PDF then has the last for all of them:
a hyphen would be copied, and searched for, as U+2011. LuaTeX is also slow to load it.
"""

from __future__ import annotations

from functools import partial

from proofbook.base.cache import Cache
from proofbook.base.files import digest
from proofbook.base.fonts import font_file, harfbuzz_face

#: Of the regional fonts, the Japanese has quotation marks of Latin width.
_PATTERN = "Noto Sans CJK JP:style={}:variable=false"
_FIRST_CJK = 0x2E80
_LEFT_OUT = {0x2026, 0x22EF}  # its ellipsis stands at mid height, so another font's is borrowed


def sans_files(cache: Cache) -> dict[str, bytes]:
    """Both weights by file name, or nothing on a machine without them."""
    files = {}
    for style in ("Regular", "Bold"):
        found = font_file(_PATTERN.format(style))
        if not found or found[1] > 0xFFFF:  # which is an instance of a variable font
            return {}
        name = f"proofbook-sans-{style}.otf"
        files[name] = cache.remember(name, digest(str(found)), partial(_latin_part, *found))
    return files


def _latin_part(file: str, index: int) -> bytes:
    import uharfbuzz as harfbuzz

    face, wanted = harfbuzz_face(file, index), harfbuzz.SubsetInput()
    font = harfbuzz.Font(face)
    codes = (code for code in range(_FIRST_CJK, 0, -1) if code not in _LEFT_OUT)
    lowest = {glyph: code for code in codes if (glyph := font.get_nominal_glyph(code))}
    wanted.unicode_set.update(set(lowest.values()) - set(range(0x1100, 0x1200)))  # Hangul's jamo
    return bytes(harfbuzz.subset(face, wanted).blob.data)
