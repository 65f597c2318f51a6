"""Our own scripts and stylesheets, as they are published."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from proofbook.base.cache import Cache
from proofbook.formats.html import reading, theme

if TYPE_CHECKING:
    from proofbook.sphinxext.state import EditionState
    from proofbook.translations.lookup import Words

_ASSETS = Path(__file__).with_name("assets")


def shipped_files(edition: EditionState, has_our_theme: bool) -> dict[str, str]:
    cache, slot = edition.cache, f"scripts {edition.language.folder}"
    key = edition.translations.words_digest()
    files = cache.remember(slot, key, partial(_scripts, edition.words))
    files |= stylesheets(cache)
    return {name: text for name, text in files.items() if has_our_theme or name != "theme.css"}


def stylesheets(cache: Cache) -> dict[str, str]:
    return cache.remember("stylesheets", "", _stylesheets)


def _scripts(words: Words) -> dict[str, str]:
    return _assets("js") | {"reading.js": reading.script(words)}


def _stylesheets() -> dict[str, str]:
    from proofbook.formats.html.lowering import lowered

    files = _assets("css") | {"content.css": reading.stylesheet(), "theme.css": theme.stylesheet()}
    return {name: lowered(css) for name, css in files.items()}


def _assets(suffix: str) -> dict[str, str]:
    return {path.name: path.read_text("utf-8") for path in _ASSETS.glob(f"[!.]*.{suffix}")}
