"""Our own scripts and stylesheets, as they are published."""

from __future__ import annotations

import os
from functools import partial
from importlib.util import cache_from_source
from pathlib import Path

from proofbook.base.cache import Cache
from proofbook.base.files import digest
from proofbook.formats.html import reading, theme
from proofbook.sphinxext.state import EditionState
from proofbook.translations.lookup import Words
from proofbook.translations.message import WORDS

_ASSETS = Path(__file__).with_name("assets")


def package_cache(books: Cache) -> Cache:
    """For what only the package changes: beside its bytecode, if it has any that we may write."""
    folder = Path(cache_from_source(__file__)).parent
    return Cache(folder) if os.access(folder, os.W_OK) else books


def shipped_files(edition: EditionState, has_our_theme: bool) -> dict[str, str]:
    cache, slot = edition.cache, f"scripts {edition.language.folder}"
    key = digest(edition.translations.digest(WORDS), edition.book.source_language.folder)
    files = cache.remember(slot, key, partial(_scripts, edition.words))
    files |= package_cache(cache).remember("stylesheets", "", _stylesheets)
    return {name: text for name, text in files.items() if has_our_theme or name != "theme.css"}


def _scripts(words: Words) -> dict[str, str]:
    return _assets("js") | {"reading.js": reading.script(words)}


def _stylesheets() -> dict[str, str]:
    from proofbook.formats.html.lowering import lowered

    files = _assets("css") | {"content.css": reading.stylesheet(), "theme.css": theme.stylesheet()}
    return {name: lowered(css) for name, css in files.items()}


def _assets(suffix: str) -> dict[str, str]:
    return {path.name: path.read_text("utf-8") for path in _ASSETS.glob(f"[!.]*.{suffix}")}
