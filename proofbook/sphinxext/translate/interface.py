"""Gives Sphinx, its theme and its builders the edition's title and interface words."""

from __future__ import annotations

from gettext import NullTranslations

from sphinx.application import Sphinx
from sphinx.config import Config

from proofbook.book.settings import TRANSLATED
from proofbook.sphinxext.compat import load_sphinx_words, set_by_author
from proofbook.sphinxext.state import EditionState
from proofbook.translations.message import SPHINX_WORDS, Message
from proofbook.translations.rules.allowed import for_templates


class _InterfaceWords(NullTranslations):
    def __init__(self, edition: EditionState) -> None:
        super().__init__()
        self._edition = edition

    def gettext(self, message: str) -> str:
        edition = self._edition
        own = edition.translated and edition.translations.find(SPHINX_WORDS, Message(message)).text
        translation = own or edition.words(message)
        if own or translation != message:
            return for_templates(message, translation)
        return super().gettext(message)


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
    return [
        Message(text, conf, edition.book.line_in_conf(text), "plain", why)
        for text, why in found
        if text
    ]


def translate_interface(app: Sphinx, edition: EditionState) -> None:
    load_sphinx_words(app, _InterfaceWords(edition))
    for name in TRANSLATED if edition.translated else ():
        if set_by_author(app.config, name) and isinstance(app.config[name], str):
            app.config[name] = edition.words(app.config[name])
