"""sitemap.xml, for one language or the whole site. It imports no Sphinx."""

from __future__ import annotations

import html
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from proofbook.base.files import remove, write_atomically
from proofbook.book import Book

SITEMAP = "sitemap.xml"
_HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n<!-- Written by proofbook. -->\n'


def sitemap(addresses: Iterable[str], *, of_sitemaps: bool = False) -> str:
    root, item = ("sitemapindex", "sitemap") if of_sitemaps else ("urlset", "url")
    items = "".join(f"<{item}><loc>{html.escape(each)}</loc></{item}>\n" for each in addresses)
    return (
        f'{_HEAD}<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{items}</{root}>\n'
    )


def write_for_site(book: Book, site: Path, cards: Sequence[Mapping[str, Any]]) -> None:
    """Where the languages have sitemaps of the author's, it only points to those."""
    path = site / SITEMAP
    theirs = [card["sitemap"] for card in cards if card.get("sitemap")]
    pages = [page for card in cards for page in card.get("pages", ())]
    if theirs or pages:
        text = sitemap(theirs or pages, of_sitemaps=bool(theirs))
        write_atomically(path, text, scratch=book.scratch)
    elif path.is_file() and path.read_bytes().startswith(_HEAD.encode()):
        remove(path)
