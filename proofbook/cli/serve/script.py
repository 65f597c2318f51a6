"""What the server adds to each page. None of it is ever written into a site."""

from __future__ import annotations

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

from proofbook.book import Book

_PAGE = Path(__file__).with_name("page")
#: They share one scope, and each uses those before it while it starts.
_PARTS = ("base", "drafts", "form", "editor", "saving", "passages", "list", "faults", "reload")


@cache
def script() -> str:
    body = "\n".join((_PAGE / f"{name}.js").read_text("utf-8") for name in _PARTS)
    styles = json.dumps((_PAGE / "editor.css").read_text("utf-8"))
    return f'(() => {{\n"use strict";\nconst styles = {styles};\n{body}}})();\n'


def settings_script(book: Book, folder: str) -> str:
    """The script's phrases for the site in this folder, and whether that is a translation."""
    from proofbook.formats.html.reading import phrases_in
    from proofbook.translations.lookup import Translations

    book = replace(book)  # which forgets the languages that it had found
    source = book.source_language
    language = next((each for each in book.languages if each.folder == folder), source)
    words = Translations(book, language, book.cache).words
    settings = {
        "language": language.folder if language != source else "",
        "languages": [each.folder for each in book.languages[1:]],
        "here": {"lang": language.tag, "dir": language.direction},
        "source": {"lang": source.tag, "dir": source.direction},
        "phrases": {each: words(each) for each in phrases_in(script())},
    }
    return f"window.proofbookServed = {json.dumps(settings)};\n"
