"""The tool's own words, and the translations of them that it ships."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from proofbook.base.languages import Language
from proofbook.book import Book
from proofbook.translations.message import INTERFACE, WORDS, Message
from proofbook.translations.po.read import read_catalog

_SHIPPED = Path(__file__).parent / "locale"
_COMPLETE = "zh_CN"  # a test keeps it complete, so it serves as the template
_NEAREST = {"pt": "pt_BR"}
BY_MODEL = (
    "This edition is model-translated, and no person has reviewed it. Corrections are welcome."
)
#: For a book that is written in English and has that file.
BY_MODEL_WITH_GUIDE = (
    "This edition is model-translated from the English, and no person has reviewed it."
    " Corrections are welcome: CONTRIBUTING.md in the book's source shows how."
)
#: Once a person has reviewed some of it, and how much follows.
BY_MODEL_REVIEWED = "This edition is model-translated. Corrections are welcome."
#: What stands for each of these phrases in a book that is written in English.
_NAMING_ENGLISH = {
    "This page is partly translated. The rest is shown in the original language.": (
        "This page is partly translated. The rest is shown in English."
    ),
    "This page is not translated yet, and is shown in the original language.": (
        "This page is not translated yet, and is shown in English."
    ),
    "The original and its translation, side by side, with measured values in place.": (
        "English and its translation, side by side, with measured values in place."
    ),
    "Original": "English",
    "What changed in the original": "What changed in the English",
}


def is_by_model(book: Book, codes: Iterable[str], language: Language) -> bool:
    """`codes` are those of `proofbook_model_translated`, in any spelling."""
    return any(each and each.code == language.code for each in map(book.language, codes))


def for_source(phrase: str, source: Language) -> str:
    return _NAMING_ENGLISH.get(phrase, phrase) if source.base == "en" else phrase


@cache
def shipped(language: Language) -> Mapping[str, str]:
    """The package's translations of its own words. English has them as they are."""
    if language.base == "en":
        return {message.text: message.text for message in _all_messages()}
    nearest = _NEAREST.get(language.base, language.base)
    names = dict.fromkeys([nearest, language.sphinx]) if language.is_usual_script else ()
    paths = [path for name in names for path in sorted((_SHIPPED / name).glob("[!.]*.po"))]
    entries = (entry for path in paths for entry in read_catalog(path).entries)
    return {entry.msgid: entry.msgstr for entry in entries if entry.msgid}


def interface_messages(source: Language | None = None) -> list[Message]:
    """For a book to translate into a language that is not shipped: those that its source needs."""
    if source is None:
        return list(_all_messages())
    is_english = source.base == "en"
    unused = {*_NAMING_ENGLISH} if is_english else {*_NAMING_ENGLISH.values(), BY_MODEL_WITH_GUIDE}
    return [message for message in _all_messages() if message.text not in unused]


@cache
def _all_messages() -> Sequence[Message]:
    return [
        Message(entry.msgid, Path(WORDS), comment=INTERFACE + path.stem)
        for path in sorted((_SHIPPED / _COMPLETE).glob("[!.]*.po"))
        for entry in read_catalog(path).entries
        if entry.msgid
    ]
