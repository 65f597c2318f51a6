"""What the languages share: the root page, and the PDFs and EPUBs. It imports no Sphinx."""

from __future__ import annotations

import filecmp
import json
import os
import shutil
from itertools import product
from pathlib import Path
from urllib.parse import quote

from proofbook.base.files import keep_only, write_atomically
from proofbook.base.languages import Language
from proofbook.book import Book
from proofbook.formats import FORMATS, HTML

ASSETS = "_static/proofbook"
CARD = "edition.json"  # in ASSETS: how an edition presents itself on the root page
EDITIONS_FILE = "editions.js"  # tells pages, which are written earlier, what was built
DOWNLOADS = "downloads"
_FACES = {  # which an edition has only if it has our theme
    "Book Serif": "_static/fonts/source-serif-4-latin-wght-normal.woff2",
    "Book Sans": "_static/fonts/source-sans-3-latin-wght-normal.woff2",
}


def finish_site(book: Book) -> None:
    """Makes build/html fit to be published alone."""
    site = HTML.output(book, book.source_language).parent
    cards = {each: card for each in book.languages if (card := _card(book, each))}
    if not cards:
        return
    links: dict[Language, dict[str, str]] = {language: {} for language in book.languages}
    copies = set()
    for language, format in product(book.languages, FORMATS.values()):
        if not format.is_site and (file := format.output(book, language)).is_file():
            _copy_if_changed(file, copy := site / DOWNLOADS / file.name, book.workshop)
            copies.add(copy)
            links[language][format.name.upper()] = f"{DOWNLOADS}/{quote(file.name)}"
    keep_only(site / DOWNLOADS, copies)
    built = {language.folder: links[language] for language in cards}
    write_atomically(site / EDITIONS_FILE, f"window.proofbookEditions = {json.dumps(built)};\n")
    first = next(iter(cards))
    faces = {name: file for name, file in _FACES.items() if (site / first.folder / file).is_file()}
    context = {"cards": cards, "links": links, "first": first, "faces": faces, "assets": ASSETS}

    def root_page() -> str:
        # Imported late, so that a build with nothing to do never pays for Jinja.
        from proofbook.formats.shared.templating import keep_compiled, render

        keep_compiled(book.cache)
        return render("root.html", **context)

    write_atomically(site / "index.html", book.cache.remember("root", repr(context), root_page))


def _card(book: Book, language: Language) -> dict[str, str]:
    try:
        return dict(json.loads((HTML.output(book, language) / ASSETS / CARD).read_bytes()))
    except (OSError, ValueError):
        return {}


def _copy_if_changed(source: Path, copy: Path, scratch: Path) -> None:
    if copy.is_file() and filecmp.cmp(source, copy):
        return
    copy.parent.mkdir(parents=True, exist_ok=True)
    scratch.mkdir(parents=True, exist_ok=True)
    # Not beside the copy, where a build that ends at the same moment would clear it away.
    temporary = scratch / f".{copy.name}.{os.getpid()}.tmp"
    try:
        shutil.copy2(source, temporary)
        shutil.move(temporary, copy)
    finally:
        temporary.unlink(missing_ok=True)
