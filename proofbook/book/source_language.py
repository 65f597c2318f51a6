"""Which language a book's pages are written in."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from proofbook.base.faults import BookError
from proofbook.base.languages import ENGLISH, Language, find_language
from proofbook.book.conf import run_conf

SETTING = "proofbook_source_language"
_OF_NO_PAGE = {"proofbook.po", "sphinx.po"}


def source_language(
    conf: Path, setting: Callable[[str], Any], locale_dirs: Sequence[Path]
) -> Language | None:
    """None if the setting names no language."""
    if named := setting(SETTING):
        return find_language(str(named))
    language = find_language(_without_environment(conf, str(setting("language") or "en")))
    if language is None or language.base == "en":
        return ENGLISH
    return ENGLISH if any(page_catalogs(locale_dirs, language)) else language


def page_catalogs(locale_dirs: Sequence[Path], language: Language) -> Iterable[Path]:
    """In every spelling of the language. The source too may give the tool's words, or Sphinx's."""
    for folder in (folder for each in locale_dirs for folder in sorted(each.glob("[!._]*"))):
        if (found := find_language(folder.name)) and found.code == language.code:
            paths = sorted(folder.rglob("[!.]*.po"))
            yield from (path for path in paths if path.name not in _OF_NO_PAGE)


def _without_environment(conf: Path, language: str) -> str:
    """A variable that sets `language` chooses an edition, as `-D` does, so conf.py runs without."""

    def base(code: str) -> str:
        return code.replace("-", "_").partition("_")[0].lower()

    chosen = {name: value for name, value in os.environ.items() if base(value) == base(language)}
    text = conf.read_bytes() if chosen and conf.is_file() else b""
    chosen = {name: value for name, value in chosen.items() if os.fsencode(name) in text}
    if not chosen:
        return language
    try:
        for name in chosen:
            del os.environ[name]
        with contextlib.suppress(BookError):  # it has no default
            language = str(run_conf(conf)[0].get("language") or "en")
    finally:
        os.environ.update(chosen)
    return language
