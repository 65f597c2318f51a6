"""Gives Sphinx, its theme and its builders the edition's title and interface words."""

from __future__ import annotations

from gettext import NullTranslations
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config

from proofbook.book.settings import TRANSLATED
from proofbook.sphinxext.compat import load_sphinx_words, set_by_author
from proofbook.sphinxext.state import EditionState
from proofbook.translations.message import Message
from proofbook.translations.po.read import Catalog
from proofbook.translations.words import Words


class _InterfaceWords(NullTranslations):
    def __init__(self, catalogs: list[Catalog], words: Words) -> None:
        super().__init__()
        self._catalogs, self._words = catalogs, words

    def gettext(self, message: str) -> str:
        for catalog in self._catalogs:
            if (entry := catalog.get(message)) and entry.translated:
                return entry.msgstr
        translation = self._words(message)
        return translation if translation != message else super().gettext(message)


def book_messages(config: Config, edition: EditionState) -> list[Message]:
    """The English of conf.py, for proofbook.po. Call it before `translate_interface`."""
    conf = edition.book.conf_dir / "conf.py"
    found = [
        (config[name], f"The setting {name}.")
        for name in TRANSLATED
        if set_by_author(config, name) and isinstance(config[name], str)
    ]
    found += [(word, "A phrase of the book's own directives.") for word in config.proofbook_words]
    if config.proofbook_cover and (
        cover := edition.pictures.sources.drawings.get(config.proofbook_cover)
    ):
        found += [(label, "A label on the cover.") for label in cover.labels]
    return [Message(text, conf, _line(conf, text), "plain", why) for text, why in found if text]


def _line(path: Path, text: str) -> int:
    lines = path.read_text(encoding="utf-8", errors="replace").splitlines() if path.exists() else []
    return next((number for number, line in enumerate(lines, 1) if text in line), 0)


def translate_interface(app: Sphinx, edition: EditionState) -> None:
    catalogs = edition.shelf.catalogs("sphinx") if edition.translated else []
    edition.words.faults += [fault for catalog in catalogs for fault in catalog.faults]
    load_sphinx_words(app, _InterfaceWords(catalogs, edition.words))
    for name in TRANSLATED if edition.translated else ():
        if set_by_author(app.config, name) and isinstance(app.config[name], str):
            app.config[name] = edition.words(app.config[name])
