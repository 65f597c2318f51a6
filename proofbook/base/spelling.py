"""Finds a file whose name is spelled another way on the disk than in the text."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable
from pathlib import Path
from unicodedata import normalize


def composed(name: str) -> str:
    return normalize("NFC", name)


def on_disk(path: Path) -> Path:
    """A Mac may write "ü" as two characters, which Linux then takes for another name."""
    return path if str(path).isascii() else _respelled(path, composed)


def with_spaces(path: Path) -> Path:
    """Likewise for a name that has lost its spaces, as a directive's argument does."""
    return _respelled(path, lambda name: "".join(composed(name).split()))


def _respelled(path: Path, key: Callable[[str], str]) -> Path:
    """The path as it is, where no file has the same `key`."""
    if os.path.lexists(path) or path.parent == path:
        return path
    folder, wanted = _respelled(path.parent, key), key(path.name)
    for name in (path.name, normalize("NFD", path.name)):  # which spares most of the listings
        if os.path.lexists(folder / name):
            return folder / name
    with contextlib.suppress(OSError, ValueError):
        if names := [name for name in os.listdir(folder) if key(name) == wanted]:
            return folder / min(names)
    return folder / path.name
