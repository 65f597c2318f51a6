"""What the style files need to know of this book and language, as LaTeX definitions."""

from __future__ import annotations

import os
import re
from datetime import UTC, datetime
from functools import partial

from sphinx.config import Config
from sphinx.locale import _ as sphinx_words

from proofbook.base.faults import BookError, Fault, near_miss
from proofbook.base.languages import Language
from proofbook.formats.pdf import text
from proofbook.sphinxext.state import EditionState, Stop, edition_of

COVER_FILE = "proofbook-cover.pdf"
#: Charter has the letters of these languages, and of the English inside a CJK edition.
_CHARTER = {"en", "af", "da", "de", "es", "eu", "fi", "fr", "gl", "id", "is", "it", "ms", "nb"}
_CHARTER |= {"nl", "nn", "no", "pt", "sv", "sw", "ja", "ko", "zh"}
_PATTERNS = {"de": "ngerman", "el": "monogreek", "nb": "bokmal", "nn": "nynorsk", "no": "bokmal"}


def identity(config: Config, edition: EditionState, *, has_charter: bool) -> str:
    _, language = edition.words, edition.language
    escape = partial(text.escape, any_font=not language.cjk)
    copyrights = [config.copyright] if isinstance(config.copyright, str) else config.copyright
    definitions = {
        "accent": _accent(config),
        "subtitle": escape(config.proofbook_subtitle),
        "copyright": r"\par ".join(escape(f"© {each}") for each in copyrights if each),
        "art": COVER_FILE if config.proofbook_cover else "",
        "tag": language.tag,
        "languagename": escape(language.name) if edition.translated else "",
        "patterns": _patterns(language),
        "serif": "charter" if has_charter and language.base in _CHARTER else "free",
        "region": text.noto_region(language),
        "cjk": language.base if language.cjk else "",
        "contents": escape(str(sphinx_words(_("Contents")))),
        "bibliography": escape(_("Bibliography")),
        "see": escape(str(sphinx_words("see"))),
        "authorsetup": config.latex_elements.get("sphinxsetup", ""),
    }
    return "".join(f"\\def\\pb@{name}{{{value}}}\n" for name, value in definitions.items())


def long_date(language: Language) -> str:
    from babel.dates import format_date

    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    moment = datetime.fromtimestamp(float(epoch), UTC) if epoch else datetime.now()
    # Narrow and non-breaking spaces are missing from many fonts.
    return " ".join(format_date(moment, "long", language.tag.replace("-", "_")).split())


def cover_art(config: Config) -> bytes | None:
    if not (name := config.proofbook_cover):
        return None
    edition = edition_of(config)
    drawings = edition.pictures.sources.drawings
    if name not in drawings:
        message = f"proofbook_cover: no function in drawings/ is named {name!r}"
        raise Stop(Fault(edition.book.conf_dir / "conf.py", 0, message + near_miss(name, drawings)))
    translations = ((label, edition.words(label)) for label in drawings[name].labels)
    try:
        return edition.pictures.draw(name, {a: b for a, b in translations if a != b}, ".pdf")
    except BookError as error:
        raise Stop(*error.faults) from None


def _accent(config: Config) -> str:
    colour: str = config.proofbook_accent
    if not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        from matplotlib.colors import to_hex

        try:
            colour = to_hex(colour)
        except ValueError:
            message = f"proofbook_accent: {colour!r} is no colour; write it like '#1f6f8b'"
            raise Stop(Fault(edition_of(config).book.conf_dir / "conf.py", 0, message)) from None
    return colour[1:].upper()


def _patterns(language: Language) -> str:
    """TeX's name for the language's hyphenation."""
    if language.cjk:
        return "english"
    return _PATTERNS.get(language.base) or re.split("[^a-z]", language.english_name.lower())[0]
