"""Our own stylesheets as they are published, which is the same for every book."""

from __future__ import annotations

from functools import partial
from importlib.util import cache_from_source
from pathlib import Path

from proofbook.base.cache import Cache
from proofbook.formats.html import reading, theme


def stylesheets(cache: Cache) -> dict[str, str]:
    """Only the package changes them, so they are also kept with its bytecode, if it has any."""
    installed = Cache(Path(cache_from_source(__file__)).parent)
    shared = partial(installed.remember, __name__, "", _lowered)
    return cache.remember("stylesheets", "", shared if installed.folder.is_dir() else _lowered)


def _lowered() -> dict[str, str]:
    from proofbook.formats.html.lowering import lowered

    shipped = Path(__file__).with_name("assets").glob("[!.]*.css")
    files = {path.name: path.read_text("utf-8") for path in shipped}
    files |= {"content.css": reading.stylesheet(), "theme.css": theme.stylesheet()}
    return {name: lowered(css) for name, css in files.items()}
