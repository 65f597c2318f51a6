"""Sphinx's own translating, and its words."""

from __future__ import annotations

from collections.abc import Callable
from gettext import NullTranslations

from sphinx import locale, package_dir
from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.transforms.i18n import Locale
from sphinx.util.nodes import _clean_extracted_message


def message_id(source: str) -> str:
    """The msgid that Sphinx extracts from a paragraph's source."""
    return _clean_extracted_message(source)


def remove_stock_translation(app: Sphinx) -> None:
    app.registry.transforms.remove(Locale)


def ignore_compiled_catalogs(builder: Builder) -> None:
    """Catalogs are read as .po files, so Sphinx has no .mo to make, or to fail at making."""
    vars(builder).update(use_message_catalog=False, compile_catalogs=lambda catalogs, message: None)


def load_sphinx_words(
    app: Sphinx, words: NullTranslations, wrap: Callable[[NullTranslations], NullTranslations]
) -> None:
    """Put `words` before Sphinx's own, for the language that is set now.

    Sphinx loads its words before any extension runs, by the folder's spelling and from .mo files.
    """
    locale.translators.pop(("general", "sphinx"), None)
    builtin, _ = locale.init([str(package_dir / "locale")], app.config.language)
    words.add_fallback(wrap(builtin))
    app.translator = locale.translators["general", "sphinx"] = words


def wrap_stock_words(wrap: Callable[[NullTranslations], NullTranslations]) -> None:
    """Those that themes and extensions have loaded so far."""
    for key, words in locale.translators.items():
        if key[0] == "general" and key[1] != "sphinx":
            locale.translators[key] = wrap(words)
