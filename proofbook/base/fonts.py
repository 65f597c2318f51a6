"""The fonts that this machine has, and the pictures in its emoji font."""

from __future__ import annotations

import io
import shutil
import subprocess
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from PIL.Image import Image

_EMOJI_FONTS = "Noto Color Emoji", "Apple Color Emoji"


def has_font(family: str) -> bool:
    return family in _listed(":", "family")


def font_file(pattern: str) -> tuple[str, int] | None:
    """The file that fontconfig's pattern names, and the font's index in it."""
    lines = _listed("--format=%{index} %{file}\n", pattern).splitlines()
    return min(((line.partition(" ")[2], int(line.split()[0])) for line in lines), default=None)


@cache
def harfbuzz_face(file: str, index: int) -> Any:
    import uharfbuzz as harfbuzz

    return harfbuzz.Face(harfbuzz.Blob.from_file_path(file), index)


def emoji_font() -> tuple[str, int] | None:
    return next(filter(None, map(font_file, _EMOJI_FONTS)), None)


def emoji_picture(emoji: str) -> Image | None:
    """A sequence that is newer than the font is shown in its parts, as on a screen."""
    if not (found := emoji_font()):
        return None
    import uharfbuzz as harfbuzz
    from PIL import Image

    font, buffer = harfbuzz.Font(harfbuzz_face(*found)), harfbuzz.Buffer()
    buffer.add_str(emoji)
    buffer.guess_segment_properties()
    buffer.flags = harfbuzz.BufferFlags.REMOVE_DEFAULT_IGNORABLES
    harfbuzz.shape(font, buffer)
    pngs = [font.get_glyph_color_png(each.codepoint).data for each in buffer.glyph_infos or ()]
    if not pngs or not all(pngs):
        return None
    parts = [Image.open(io.BytesIO(png)).convert("RGBA") for png in pngs]
    width, height = parts[0].size
    picture = Image.new("RGBA", (width * len(parts), height))
    for index, part in enumerate(parts):
        picture.paste(part, (width * index, 0))
    return picture


@cache
def _listed(*arguments: str) -> str:
    if not shutil.which("fc-list"):
        return ""
    command = "fc-list", *arguments
    return subprocess.run(command, capture_output=True, check=False, errors="replace").stdout
