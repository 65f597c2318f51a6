"""Search: each page's whole text, which assets/search.js looks through in the browser.

Nothing is cut into words here, so the index and the query cannot be cut differently.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from html import unescape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from proofbook.base.files import write_atomically
from proofbook.formats.shared.templating import render
from proofbook.sphinxext.freshness import notes
from proofbook.sphinxext.pages import in_book_order
from proofbook.sphinxext.state import edition_of

PAGE = "search"
_INDEX = "searchindex.js"  # JavaScript, because a page on file:// may not fetch
_SECTION = re.compile(r'(?=<(?:section|dt)\b[^>]*?\bid="([^"]*)")')  # a term is found by itself
_HEADING = re.compile(r"<(h[1-6]|dt)\b[^>]*>(.*?)</\1>", re.DOTALL)
_UNSEEN = re.compile(
    r'<!--.*?-->|<(script|style)\b.*?</\1>|<a class="headerlink".*?</a>'
    r'|<p class="proof-files">.*?</p>|<span class="linenos">.*?</span>',
    re.DOTALL,
)
_BLOCK_END = re.compile(r"</(?:p|div|pre|li|d[td]|t[dh]|h[1-6]|summary|caption)>|<br\b[^>]*>")
TAG = re.compile(r"<[^>]*>")


def note_page(
    app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Kept in the cache, for later builds and because `-j` writes pages in other processes."""
    if doctree is None:
        return
    hidden = {"nosearch", "no-search"} & app.env.metadata.get(name, {}).keys()
    page = {
        "address": app.builder.get_target_uri(name),
        "title": app.env.titles[name].astext(),
        "sections": [] if hidden else list(_sections(context["body"])),
    }
    notes(app).put(*_slot(app, name), json.dumps(page, ensure_ascii=False))


def pages_not_noted(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Those that the cache has lost are written again."""
    cache = notes(app)
    return [name for name in env.found_docs if cache.get(*_slot(app, name)) is None]


def write_index(app: Sphinx, error: Exception | None) -> None:
    if error or not isinstance(app.builder, StandaloneHTMLBuilder):
        return
    pages, cache = [], notes(app)
    for name in in_book_order(app.env):
        if page := cache.get(*_slot(app, name)):
            pages.append(page)
        elif name in app.env.found_docs and app.builder.get_outfilename(name).is_file():
            lost = "the search lacks this page, as the cache did not keep its text"
            logging.getLogger(__name__).warning(lost, location=name, type="proofbook")
    listed = ",\n".join(pages)
    write_atomically(Path(app.outdir, _INDEX), f"window.proofbookPages = [\n{listed}\n];\n")


def search_page(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    """An ordinary page, since a theme's search.html would load Sphinx's own search."""
    _ = edition_of(app.config).words
    root = "../" * app.builder.get_target_uri(PAGE).count("/")
    body = render("search.html", _=_, root=root, index=_INDEX)
    robots = '<meta name="robots" content="noindex">'
    yield PAGE, {"title": _("Search"), "body": body, "metatags": robots, "meta": {}}, "page.html"


def _slot(app: Sphinx, name: str) -> tuple[str, str]:
    """A page's name in the cache, and as its key the time when the page was read."""
    return f"search {app.builder.name} {app.outdir} {name}", str(app.env.all_docs.get(name))


def _sections(body: str) -> Iterator[tuple[str, str, str]]:
    """The anchor, heading and text of each, as a reader sees them."""
    parts = ["", *_SECTION.split(_UNSEEN.sub("", body))]
    for anchor, html in zip(parts[::2], parts[1::2], strict=True):
        heading = _HEADING.search(html) if anchor else None
        rest = html[: heading.start()] + html[heading.end() :] if heading else html
        title, text = _plain(heading[2] if heading else ""), _plain(rest)
        if title or text:
            yield unescape(anchor), title, text


def _plain(html: str) -> str:
    return " ".join(unescape(TAG.sub("", _BLOCK_END.sub(" ", html))).split())
