"""What the languages share: the root page, and the PDFs and EPUBs. It imports no Sphinx."""

from __future__ import annotations

import filecmp
import json
import os
from itertools import product
from pathlib import Path
from typing import Any
from urllib.parse import quote

from proofbook.base.files import keep_only, remove, write_atomically
from proofbook.base.languages import Language
from proofbook.book import Book
from proofbook.formats import FORMATS, HTML
from proofbook.formats.html.sitemap import write_for_site

ASSETS = "_static/proofbook"
CARD = "edition.json"  # in ASSETS: how an edition presents itself on the root page
EDITIONS_FILE = "editions.js"  # tells pages, which are written earlier, what was built
DOWNLOADS = "downloads"
#: A setting that only `proofbook build` gives: this edition becomes a folder of the whole site.
IN_SITE = "proofbook_in_site"
_FACES = {  # which an edition has only if it has our theme
    "Book Serif": "_static/fonts/source-serif-4-latin-wght-normal.woff2",
    "Book Sans": "_static/fonts/source-sans-3-latin-wght-normal.woff2",
}


def data_script(name: str, data: object) -> str:
    """Gives its element this property, since a page on file:// may not fetch."""
    # The mark says UTF-8 to any server and page.
    return f"\ufeffdocument.currentScript.{name} = {json.dumps(data, ensure_ascii=False)};\n"


def finish_site(book: Book) -> None:
    """Makes build/html fit to be published alone."""
    site = HTML.output(book, book.source_language).parent
    cards = {each: card for each in book.languages if (card := _card(book, each))}
    write_for_site(book, site, list(cards.values()))
    if not cards:
        if (site / EDITIONS_FILE).is_file():  # the last language's site has gone
            for name in (DOWNLOADS, "index.html", EDITIONS_FILE):
                remove(site / name)
        return
    links: dict[Language, dict[str, str]] = {language: {} for language in book.languages}
    copies = set()
    for language, format in product(book.languages, FORMATS.values()):
        if not format.is_site and (file := format.output(book, language)).is_file():
            _copy_if_changed(file, copy := site / DOWNLOADS / file.name, book.scratch)
            copies.add(copy)
            links[language][format.name.upper()] = f"{DOWNLOADS}/{quote(file.name)}"
    built = {language.folder: links[language] for language in cards}
    script = f"window.proofbookEditions = {json.dumps(built)};\n"
    write_atomically(site / EDITIONS_FILE, script, scratch=book.scratch)
    first = next(iter(cards))
    faces = {name: file for name, file in _FACES.items() if (site / first.folder / file).is_file()}
    context = {"cards": cards, "links": links, "first": first, "faces": faces, "assets": ASSETS}
    context["base"] = cards[first].get("base", "")

    def root_page() -> str:
        # Imported late, so that a build with nothing to do never pays for Jinja.
        from proofbook.formats.shared.templating import keep_compiled, render

        keep_compiled(book.cache)
        return render("root.html", **context)

    page = book.cache.remember("root", repr(context), root_page)
    write_atomically(site / "index.html", page, scratch=book.scratch)
    keep_only(site / DOWNLOADS, copies)  # now that nothing links to the others


def _card(book: Book, language: Language) -> dict[str, Any]:
    try:
        return dict(json.loads((HTML.output(book, language) / ASSETS / CARD).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _copy_if_changed(source: Path, copy: Path, scratch: Path) -> None:
    if copy.is_file() and filecmp.cmp(source, copy):
        return
    write_atomically(copy, source.read_bytes(), scratch=scratch)
    stat = source.stat()
    os.utime(copy, ns=(stat.st_atime_ns, stat.st_mtime_ns))  # so the next comparison reads neither
