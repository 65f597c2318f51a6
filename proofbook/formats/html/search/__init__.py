"""Search: each page's markup, which the scripts in engine/ look through in the browser.

Nothing is parsed or cut into words here, so the index and the query cannot be cut differently, and
a build pays next to nothing.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from proofbook.base.files import write_atomically
from proofbook.formats.html.search.script import script
from proofbook.formats.shared.templating import render
from proofbook.sphinxext.freshness import notes
from proofbook.sphinxext.pages import in_book_order
from proofbook.sphinxext.state import edition_of

PAGE = "search"
_INDEX = "searchindex.js"  # JavaScript, because a page on file:// may not fetch
_ENGINE = "searchengine.js"
TAG = re.compile(r"<[^>]*>")
# Bulk that the search has no use for. What these miss costs only bytes, since a browser parses it.
_PROGRAM = re.compile(r"<(script|style)[ >].*?</\1>", re.DOTALL)
_TOKEN = re.compile(r'<span class="[a-z][a-z0-9]{0,2}">([^<]*)</span>')
_ATTRIBUTE = re.compile(
    r' (?:(?:href|title|style|srcset|width|height|role|d|data-[\w-]+|aria-\w+)="|src="data:)'
    r'[^"<>]*"(?=[^<>]*>)'
)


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
        "html": "" if hidden else _lightened(context["body"]),
    }
    notes(app).put(*_slot(app, name), _json(page))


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
    index = f"window.proofbookPages = [\n{listed}\n];\nwindow.proofbookNames = {_names(app)};\n"
    write_atomically(Path(app.outdir, _INDEX), index)
    write_atomically(Path(app.outdir, _ENGINE), script(edition_of(app.config)))


def search_page(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    """An ordinary page, since a theme's search.html would load Sphinx's own search."""
    _ = edition_of(app.config).words
    root = "../" * app.builder.get_target_uri(PAGE).count("/")
    scripts = ["_static/proofbook/text.js", _INDEX, _ENGINE]  # a theme may load the first too late
    body = render("search.html", _=_, root=root, scripts=scripts)
    robots = '<meta name="robots" content="noindex">'
    yield PAGE, {"title": _("Search"), "body": body, "metatags": robots, "meta": {}}, "page.html"


def _lightened(body: str) -> str:
    return _ATTRIBUTE.sub("", "".join(_TOKEN.split(_PROGRAM.sub("", body))))


def _slot(app: Sphinx, name: str) -> tuple[str, str]:
    """A page's name in the cache, and as its key the time when the page was read."""
    return f"search {app.builder.name} {app.outdir} {name}", str(app.env.all_docs.get(name))


def _names(app: Sphinx) -> str:
    """What else things are called: each glossary entry in the source, and the term list."""
    glossary: dict[str, list[str]] = {}
    for name, _, kind, page, anchor, _ in sorted(app.env.domains.standard_domain.get_objects()):
        if kind == "term":
            glossary.setdefault(f"{app.builder.get_target_uri(page)}#{anchor}", []).append(name)
    edition = edition_of(app.config)
    terms = edition.translations.terms[0] if edition.translated else []
    listed = [[term.source + term.write, term.never] for term in terms]
    return _json({"glossary": glossary, "terms": listed})


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
