"""A line of any script as a picture. matplotlib shapes text on every machine; Pillow does not."""

from __future__ import annotations

from typing import Any

from fontTools.unicodedata import script
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties
from PIL import Image

from proofbook.base.languages import Language
from proofbook.base.writing_systems import SHAPED
from proofbook.drawings import fonts
from proofbook.drawings.render import own_settings

_Canvas: Any = RendererAgg  # which has no types
_DPI = 72  # so that a point is a pixel


def lettering(text: str, size: int, is_bold: bool, language: Language) -> Image.Image | None:
    """A mask, three times as high as the size, with its baseline at two. None if a font lacks."""
    text = fonts.directed(text, language)
    own = {each for each in text if script(each) in SHAPED}  # so that every line gets one font
    with own_settings():
        font = FontProperties(family=["DejaVu Sans"], size=size, weight=700 if is_bold else 400)
        try:
            others = fonts.installed_families(own | fonts.lacking(set(text), font), language)
        except fonts.MissingGlyph:
            return None
        font.set_family(fonts.in_order(font.get_family(), others, text))
        width = _Canvas(1, 1, _DPI).get_text_width_height_descent(text, font, False)[0]
        box = int(width) + 2 * size, 3 * size
        canvas = _Canvas(*box, _DPI)
        canvas.draw_text(canvas.new_gc(), size, 2 * size, text, font, 0)
    mask = Image.frombytes("RGBA", box, bytes(canvas.buffer_rgba())).getchannel("A")
    left, _top, right, _bottom = mask.getbbox() or (0, 0, 1, 0)
    return mask.crop((left, 0, right, mask.height))
