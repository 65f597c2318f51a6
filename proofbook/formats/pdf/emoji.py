"""Emoji as pictures, since XeTeX cannot draw a colour font."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from pathlib import Path

from proofbook.base.files import mirror, remove
from proofbook.base.fonts import emoji_picture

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
    if pictures := dict(_pictures(names)):
        mirror(latex_folder / _FOLDER, pictures)
    else:
        remove(latex_folder / _FOLDER)


def _pictures(names: set[str]) -> Iterator[tuple[str, bytes]]:
    for name in sorted(names):
        if picture := emoji_picture("".join(chr(int(code)) for code in name.split("-"))):
            picture.save(stream := io.BytesIO(), "PNG")
            yield f"{name}.png", stream.getvalue()
