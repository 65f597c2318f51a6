"""Emoji in a drawing's label, which matplotlib cannot take from a colour font."""

import io

import pytest

from proofbook.base.cache import Cache
from proofbook.base.languages import ENGLISH


@pytest.mark.tools("emoji-font")
@pytest.mark.filterwarnings("error:Glyph")
def test_emoji_are_drawn_with_no_font_but_the_emoji_font(tmp_path):
    from matplotlib.figure import Figure
    from pypdf import PdfReader

    from proofbook.drawings import render

    with render.own_settings():
        figure = Figure(figsize=(2, 1))
        figure.text(0, 0.5, "🍞 👩‍💻 👍🏽 #️⃣")
        page = PdfReader(io.BytesIO(render._save(figure, ENGLISH, ".pdf", Cache(tmp_path)))).pages[
            0
        ]
    fonts = [font.get_object() for font in page["/Resources"]["/Font"].values()]
    (traced,) = (font for font in fonts if "DejaVu" not in font["/BaseFont"])
    outlines = [each.get_object().get_data() for each in traced["/CharProcs"].values()]
    assert "Emoji-" in traced["/BaseFont"]
    assert sum(len(outline) > 1000 for outline in outlines) == 5
