"""Emoji as pictures, since XeTeX cannot draw a colour font."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from pathlib import Path

from proofbook.base.files import mirror, remove
from proofbook.formats.pdf.tools import emoji_font

_FOLDER = "_emoji"
#: A symbol gets its picture too, in case no text font has it.
_WANTED = re.compile(
    r"\\proofbook(?:emoji\{([\d-]+)\}|char\{([\u2300-\u2bff\U0001f000-\U0001ffff])\})"
)


def write_pictures(latex_folder: Path) -> None:
    """Of the emoji that the folder's documents hold."""
    files = [*latex_folder.glob("*.tex"), latex_folder / "proofbook.cfg"]
    texts = (path.read_text("utf-8", "replace") for path in files if path.is_file())
    names = {found[1] or str(ord(found[2])) for text in texts for found in _WANTED.finditer(text)}
    if names and (font := emoji_font()):
        mirror(latex_folder / _FOLDER, dict(_pictures(names, font)))
    else:
        remove(latex_folder / _FOLDER)


def _pictures(names: set[str], file: str) -> Iterator[tuple[str, bytes]]:
    import uharfbuzz as harfbuzz
    from PIL import Image

    font = harfbuzz.Font(harfbuzz.Face(harfbuzz.Blob.from_file_path(file)))
    for name in sorted(names):
        buffer = harfbuzz.Buffer()
        buffer.add_codepoints([int(code) for code in name.split("-")])
        buffer.guess_segment_properties()
        buffer.flags = harfbuzz.BufferFlags.REMOVE_DEFAULT_IGNORABLES
        harfbuzz.shape(font, buffer)
        # A sequence that is newer than the font is shown in its parts, as on a screen.
        pngs = [font.get_glyph_color_png(each.codepoint).data for each in buffer.glyph_infos]
        if not pngs or not all(pngs):
            continue
        parts = [Image.open(io.BytesIO(png)).convert("RGBA") for png in pngs]
        width, height = parts[0].size
        picture, stream = Image.new("RGBA", (width * len(parts), height)), io.BytesIO()
        for index, part in enumerate(parts):
            picture.paste(part, (width * index, 0))
        picture.save(stream, "PNG")
        yield f"{name}.png", stream.getvalue()
