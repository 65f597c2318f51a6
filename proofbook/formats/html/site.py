"""What the languages share: the root page, and the PDFs and EPUBs. It imports no Sphinx."""

from __future__ import annotations

import json
import os
import shutil
from pathlib import Path
from urllib.parse import quote

from proofbook.base.files import keep_only, write_atomically
from proofbook.base.languages import Language
from proofbook.book import Book
from proofbook.formats.html.markup import Html, element, joined, render

ASSETS = "_static/proofbook"
CARD = "edition.json"  # in ASSETS: how an edition presents itself on the root page
EDITIONS_SCRIPT = "editions.js"  # tells pages, which are written earlier, what was built
_DOWNLOADS = "downloads"
_FACES = {  # which an edition has only if it has our theme
    "Book Serif": "_static/fonts/source-serif-4-latin-wght-normal.woff2",
    "Book Sans": "_static/fonts/source-sans-3-latin-wght-normal.woff2",
}


def finish_site(book: Book) -> None:
    """Makes build/html fit to be published alone."""
    site = book.build / "html"
    cards = {each: card for each in book.languages if (card := _card(book, each))}
    if not cards:
        return
    downloads = {each: _publish_downloads(book, each, site) for each in book.languages}
    wanted = {site / _DOWNLOADS / name for files in downloads.values() for name in files.values()}
    keep_only(site / _DOWNLOADS, wanted)
    links = {
        language: {kind: f"{_DOWNLOADS}/{quote(name)}" for kind, name in files.items()}
        for language, files in downloads.items()
    }
    built = {language.folder: links[language] for language in cards}
    write_atomically(site / EDITIONS_SCRIPT, f"window.proofbookEditions = {json.dumps(built)};\n")
    write_atomically(site / "index.html", _root_page(site, cards, links))


def _card(book: Book, language: Language) -> dict[str, str]:
    try:
        return dict(json.loads((book.edition(language, "html") / ASSETS / CARD).read_bytes()))
    except (OSError, ValueError):
        return {}


def _publish_downloads(book: Book, language: Language, site: Path) -> dict[str, str]:
    files = {kind.upper(): book.edition(language, kind) for kind in ("pdf", "epub")}
    files = {kind: path for kind, path in files.items() if path.is_file()}
    for path in files.values():
        _copy_if_changed(path, site / _DOWNLOADS / path.name, book.workshop)
    return {kind: path.name for kind, path in files.items()}


def _copy_if_changed(source: Path, copy: Path, scratch: Path) -> None:
    if copy.is_file() and _look(copy) == _look(source):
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


def _look(path: Path) -> tuple[int, int]:
    stat = path.stat()
    return stat.st_size, stat.st_mtime_ns


def _root_page(
    site: Path, cards: dict[Language, dict[str, str]], links: dict[Language, dict[str, str]]
) -> str:
    homes = {each: f"{quote(each.folder)}/{card['home']}" for each, card in cards.items()}
    rows = []
    for language, files in links.items():
        anchors = [element("a", kind, href=address, download="") for kind, address in files.items()]
        card = cards.get(language, {})
        if card:
            home, tag = homes[language], language.tag
            anchors.insert(0, element("a", card["read"], href=home, hreflang=tag, class_="read"))
        if anchors:
            name = element("h2", language.name, element("small", card.get("title", "")))
            rows.append(element("li", name, element("p", *anchors), lang=language.tag))
    alternates = (
        element("link", rel="alternate", hreflang=language.tag, href=home)
        for language, home in homes.items()
    )
    first, card = next(iter(cards.items()))
    faces = (
        f'@font-face {{ font-family: "{name}"; src: url({path}); font-weight: 200 900; }}'
        for name, file in _FACES.items()
        if (site / (path := f"{first.folder}/{file}")).is_file()
    )
    return render(
        "root.html",
        language=first.tag,
        icon=f"{quote(first.folder)}/{ASSETS}/icon.svg",
        title=card["title"],
        subtitle=card["subtitle"],
        accent=Html(card["accent"]),
        faces=Html("\n".join(faces)),
        alternates=joined(*alternates),
        rows=joined(*rows),
    )
