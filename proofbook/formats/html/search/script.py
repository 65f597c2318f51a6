"""The search's script: the parts in engine/, with what they need to know of the language."""

from __future__ import annotations

import json
import tomllib
from functools import partial
from importlib import import_module
from pathlib import Path

import sphinx.search

from proofbook.formats.html.reading import phrases_in
from proofbook.sphinxext.state import EditionState

_HERE = Path(__file__).parent
_PARTS = [
    "sections", "book", "unspaced", "korean", "spelling", "numbers", "glossary", "query", "rank",
    "search", "results", "page",
]  # fmt: skip
_SNOWBALL = {
    "ar": "Arabic", "ca": "Catalan", "da": "Danish", "de": "German", "el": "Greek",
    "en": "English", "eo": "Esperanto", "es": "Spanish", "et": "Estonian", "eu": "Basque",
    "fi": "Finnish", "fr": "French", "ga": "Irish", "hi": "Hindi", "hu": "Hungarian",
    "hy": "Armenian", "id": "Indonesian", "it": "Italian", "lt": "Lithuanian", "nb": "Norwegian",
    "ne": "Nepali", "nl": "Dutch", "nn": "Norwegian", "no": "Norwegian", "pt": "Portuguese",
    "ro": "Romanian", "ru": "Russian", "sr": "Serbian", "sv": "Swedish", "ta": "Tamil",
    "tr": "Turkish", "yi": "Yiddish",
}  # fmt: skip


def script(edition: EditionState) -> str:
    key = edition.translations.words_digest()
    return edition.cache.remember(f"search {edition.language.folder}", key, partial(_join, edition))


def _join(edition: EditionState) -> str:
    languages = [edition.language, edition.book.source_language]  # some text is not translated
    codes = [each.base for each in languages] + ["en" for each in languages if each.cjk]
    codes = list(dict.fromkeys(codes))
    body = "".join((_HERE / f"engine/{name}.js").read_text("utf-8") for name in _PARTS)
    known = {
        "tag": edition.language.tag,
        "hasStemmer": edition.language.cjk or edition.language.base in _SNOWBALL,
        "small": " ".join(sorted({word for code in codes for word in _small_words(code)})),
        "sounds": _sounds() if "zh" in codes else {},
        "phrases": {phrase: edition.words(phrase) for phrase in phrases_in(body)},
    }
    names = list(dict.fromkeys(_SNOWBALL[code] for code in codes if code in _SNOWBALL))
    folder = Path(sphinx.search.__file__).with_name("minified-js")
    files = [folder / f"{name.lower()}-stemmer.js" for name in ["base", *names]]
    stemmers = "\n".join(file.read_text("utf-8") for file in files)
    made = ", ".join(f"new {name}Stemmer()" for name in names)
    return (
        "(() => {\n// The stemmers are Snowball's (BSD licence), as Sphinx ships them.\n"
        f"const stemmers = (() => {{\nvar BaseStemmer;\n{stemmers}\nreturn [{made}];\n}})();\n"
        f"const language = {json.dumps(known, ensure_ascii=False)};\n"
        f'(() => {{\n"use strict";\n{body}}})();\n}})();\n'
    )


def _small_words(code: str) -> set[str]:
    ours: dict[str, str] = tomllib.loads((_HERE / "small_words.toml").read_text("utf-8"))
    theirs = sphinx.search.languages.get({"nb": "no", "nn": "no"}.get(code, code))
    if code in {"zh", "ja"}:  # Sphinx has no lists for them, and would load a dictionary
        theirs = None
    elif isinstance(theirs, str):
        module, _, name = theirs.rpartition(".")
        theirs = getattr(import_module(module), name)
    return {*ours.get(code, "").split(), *getattr(theirs, "stopwords", ())}


def _sounds() -> dict[str, str]:
    """From a table of our own, since pypinyin takes half a second to import."""
    lines = (_HERE / "sounds.txt").read_text("utf-8").splitlines()
    return dict(line.split() for line in lines if not line.startswith("#"))
