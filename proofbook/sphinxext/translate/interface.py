"""Gives Sphinx, its theme and its builders the edition's title and interface words."""

from __future__ import annotations

import unicodedata
from functools import cache, partial
from gettext import NullTranslations

from sphinx.application import Sphinx
from sphinx.config import Config

from proofbook.base.languages import Language
from proofbook.book.settings import TRANSLATED
from proofbook.sphinxext.compat import load_sphinx_words, set_by_author, wrap_stock_words
from proofbook.sphinxext.state import EditionState
from proofbook.translations.message import SPHINX_WORDS, Message
from proofbook.translations.rules.allowed import for_templates


class _InterfaceWords(NullTranslations):
    def __init__(self, edition: EditionState) -> None:
        super().__init__()
        self._own = cache(partial(_own_words, edition))  # each heading asks for some

    def gettext(self, message: str) -> str:
        return self._own(message) or super().gettext(message)


def _own_words(edition: EditionState, message: str) -> str | None:
    if not edition.book.reads_catalogs(edition.language):
        return None
    own = edition.translations.find(SPHINX_WORDS, Message(message)).text
    translation = own or edition.translations.exact_words(message)
    return for_templates(message, translation) if own or translation != message else None


class _InScript(NullTranslations):
    """gettext falls back from sr_Latn to sr, whose words are in another script."""

    def __init__(self, language: Language, words: NullTranslations) -> None:
        import icu

        super().__init__()
        self.add_fallback(words)
        script = language.sphinx.rpartition("_")[2]
        self._own = icu.UnicodeSet(f"[:sc={script}:]")
        is_serbian = language.sphinx == "sr_Latn"  # whose two alphabets match letter for letter
        self._latin = is_serbian and icu.Transliterator.createInstance("Serbian-Latin/BGN")

    def gettext(self, message: str) -> str:
        return self._mend(super().gettext(message), message)

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return self._mend(super().ngettext(msgid1, msgid2, n), msgid1 if n == 1 else msgid2)

    def _mend(self, text: str, english: str) -> str:
        if self._latin:
            return unicodedata.normalize("NFC", self._latin.transliterate(text))
        return text if any(map(self._own.contains, text)) else english


def _in_script(language: Language, words: NullTranslations) -> NullTranslations:
    is_right = language.is_usual_script or isinstance(words, _InScript)
    return words if is_right else _InScript(language, words)


def book_messages(config: Config, edition: EditionState) -> list[Message]:
    """The text of conf.py, for proofbook.po. Call it before `translate_interface`."""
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
    in_script = partial(_in_script, edition.language)
    load_sphinx_words(app, _InterfaceWords(edition), in_script)
    app.connect("builder-inited", lambda app: wrap_stock_words(in_script), priority=900)
    for name in TRANSLATED if edition.translated else ():
        if set_by_author(app.config, name) and isinstance(app.config[name], str):
            app.config[name] = edition.words(app.config[name])
